//! The parts of a glTF document that are read. A rewrite edits the JSON itself, so it keeps the rest too.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use serde::de::IgnoredAny;

use super::json::objects;

/// Accessors by the names of their attributes.
pub type Attributes = BTreeMap<String, usize>;

objects! {
    struct Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        extensions: RootExtensions,
    }
    struct RootExtensions {
        #[serde(rename = "KHR_materials_variants")]
        variants: VariantNames,
    }
    struct VariantNames { variants: Vec<VariantName> }
    struct VariantName { name: String }
    struct Asset { version: String }
    struct Scene { nodes: Vec<usize> }
    struct Node {
        name: String,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f32>>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        extensions: NodeExtensions,
    }
    struct NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Visibility,
    }
    struct Instancing { attributes: Attributes }
    struct Visibility { visible: Option<bool> }
    struct Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    struct Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<f32> }
    struct Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
        #[serde(rename = "KHR_materials_variants")]
        variants: Variants,
    }
    struct Variants { mappings: Vec<Mapping> }
    struct Mapping { material: usize, variants: Vec<usize> }
    struct Draco { buffer_view: usize, attributes: BTreeMap<String, u32> }
    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    struct Sparse { count: usize, indices: SparsePart, values: SparsePart }
    struct SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    struct View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: ViewExtensions,
    }
    struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    struct Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    struct Buffer { uri: Option<String>, byte_length: usize, extensions: BufferExtensions }
    struct BufferExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: MeshoptBuffer,
    }
    struct MeshoptBuffer { fallback: bool }
    struct Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<TextureInfo>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    struct MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive_strength: EmissiveStrength,
        #[serde(flatten)]
        others: serde_json::Map<String, serde_json::Value>,
    }
    struct SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureInfo>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureInfo>,
    }
    struct EmissiveStrength { emissive_strength: Option<f32> }
    struct TextureInfo {
        index: usize,
        tex_coord: usize,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureInfoExtensions,
    }
    struct TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: Transform,
    }
    struct Transform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<usize> }
    struct Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    struct TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: OtherSource,
        #[serde(rename = "MSFT_texture_dds")]
        dds: OtherSource,
        #[serde(rename = "KHR_texture_basisu")]
        basisu: OtherSource,
    }
    struct OtherSource { source: Option<usize> }
    struct Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    struct Image { name: String, uri: Option<String>, buffer_view: Option<usize> }
}

// The OpenGL constants that glTF borrows.
pub const TRIANGLES: u32 = 4;
pub const TRIANGLE_STRIP: u32 = 5;
pub const TRIANGLE_FAN: u32 = 6;
pub const ARRAY_BUFFER: u32 = 34962;
pub const ELEMENT_ARRAY_BUFFER: u32 = 34963;
pub const REPEAT: u32 = 10497;
pub const NEAREST: u32 = 9728;
pub const CLAMP_TO_EDGE: u32 = 33071;
pub const MIRRORED_REPEAT: u32 = 33648;

impl Texture {
    /// Its image in each encoding, the plainest first.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        let TextureExtensions { webp, dds, basisu } = &self.extensions;
        [self.source, webp.source, dds.source, basisu.source]
            .into_iter()
            .flatten()
    }
}

impl TextureInfo {
    /// Its texture as a normal map.
    pub fn relief(&self, texture: tangentry_scene::Texture) -> tangentry_scene::Relief {
        tangentry_scene::Relief {
            strength: self.scale.unwrap_or(1.0),
            ..texture.into()
        }
    }

    pub fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    pub fn image_from_uv(&self) -> Affine2 {
        let transform = &self.extensions.transform;
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        // The extension's angle is counter-clockwise in an image whose v points down.
        Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into())
    }
}
