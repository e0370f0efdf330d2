//! `.mat` files: those of the standard shaders of each pipeline, and of other shaders as far as names tell.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2, Vec4};
use tangentry_formats::Slot;
use tangentry_io::extension;
use tangentry_scene::{Alpha, Channel};

use super::index::{Index, MAX_VARIANT_DEPTH};
use super::yaml::{Guid, Reference, Value, documents};
use crate::material::{ProjectMaterial, linear_color, names_color, names_normal_map, names_secondary_map};
use crate::{Project, TextureImport, TextureSet, TextureType};

const MATERIAL_CLASS: u32 = 21;

/// The asset that holds the built-in pipeline's shaders, and the file IDs of Standard's three setups in it.
const BUILTIN_SHADERS: Guid = Guid(0xf000000000000000);
const STANDARD_SHADERS: [i64; 3] = [45, 46, 47];

/// URP's Lit and Simple Lit.
const URP_SHADERS: [Guid; 2] = [
    Guid(0x933532a4fcc9baf4fa0491de14d08ed7),
    Guid(0x8d2bb70cbf9db8d4da26e15b26e74248),
];

/// The base colour's texture in URP, HDRP and the built-in pipeline.
const MAIN_MAPS: [&str; 3] = ["_BaseMap", "_BaseColorMap", "_MainTex"];

/// The normal map's strength in the built-in pipeline and URP, and in HDRP.
const STRENGTHS: [&str; 2] = ["_BumpScale", "_NormalScale"];

/// A normal map that was dropped into one of these is not drawn as one.
const OTHER_STANDARD_MAPS: [&str; 7] = [
    "_MainTex",
    "_BaseMap",
    "_ParallaxMap",
    "_OcclusionMap",
    "_MetallicGlossMap",
    "_SpecGlossMap",
    "_EmissionMap",
];

/// A smoothness map is in alpha, which no slot of a scene reads inverted. This stands for its average.
const TYPICAL_SMOOTHNESS: f32 = 0.5;

/// A material's saved properties, followed by those that it inherits.
struct Properties<'a> {
    entries: Vec<(&'a str, Value<'a>)>,
    index: &'a Index,
}

pub fn read(path: &Path, index: &Index, project: &Project) -> Option<ProjectMaterial> {
    let mut material = ProjectMaterial::new(path);
    let mut texts = vec![project.read_text(path)];
    while texts.len() < MAX_VARIANT_DEPTH
        && let Some(parent) = body(texts.last()?)?.get("m_Parent").reference()
        && let Some(parent) = index.path(parent.asset).filter(|path| extension(path) == "mat")
    {
        texts.push(project.read_text(parent));
        material.files.push(parent.into());
    }
    let own = body(&texts[0])?;
    let shader = own.get("m_Shader").reference();
    let entries = texts
        .iter()
        .filter_map(|text| body(text))
        .flat_map(saved_properties)
        .collect();
    let mut properties = Properties { entries, index };
    properties.keep_those_of(shader, project);

    let keywords = [own.get("m_ShaderKeywords").text(), own.get("m_ValidKeywords").text()];
    let has_keyword = |keyword| {
        keywords
            .iter()
            .any(|list| list.split_whitespace().any(|word| word == keyword))
    };
    let is_standard = shader.is_some_and(|shader| {
        URP_SHADERS.contains(&shader.asset)
            || (shader.asset == BUILTIN_SHADERS && STANDARD_SHADERS.contains(&shader.file_id))
    });

    let color = properties.color_map();
    material.add_map(Slot::Color, color.and_then(|map| properties.image(map)), Channel::Red);
    let main = color.or_else(|| properties.first(&MAIN_MAPS));
    material.image_from_uv = main.and_then(tiling).unwrap_or(Affine2::IDENTITY);
    // A variant's keywords are made again from what it inherits.
    if !is_standard || has_keyword("_NORMALMAP") || texts.len() > 1 {
        material.add_map(Slot::Normal, properties.normal_map(project), Channel::Red);
    }
    material.normal_strength = properties.number(&STRENGTHS).unwrap_or(1.0);
    material.add_map(
        Slot::Occlusion,
        properties.named_image(&["_OcclusionMap"]),
        Channel::Green,
    );
    material.add_map(
        Slot::Metallic,
        properties.named_image(&["_MetallicGlossMap", "_MaskMap"]),
        Channel::Red,
    );
    if has_keyword("_EMISSION") {
        material.add_map(Slot::Emission, properties.named_image(&["_EmissionMap"]), Channel::Red);
        // The inspector's HDR colours are stored as they are used.
        let emission = properties.color(&["_EmissionColor"]).unwrap_or_default();
        material.factors.emission = emission.max(Vec4::ZERO).truncate();
    }

    let has_metallic_map = material.has(Slot::Metallic);
    let factors = &mut material.factors;
    factors.color = linear_color(properties.color(&["_BaseColor", "_Color"]).unwrap_or(Vec4::ONE));
    let smoothness = if has_metallic_map {
        factors.metallic = 1.0;
        TYPICAL_SMOOTHNESS * properties.number(&["_Smoothness", "_GlossMapScale"]).unwrap_or(1.0)
    } else {
        factors.metallic = properties.number(&["_Metallic"]).unwrap_or(0.0).clamp(0.0, 1.0);
        properties
            .number(&["_Smoothness", "_Glossiness"])
            .unwrap_or(TYPICAL_SMOOTHNESS)
    };
    factors.roughness = 1.0 - smoothness.clamp(0.0, 1.0);
    factors.double_sided = properties.number(&["_Cull", "_CullMode"]) == Some(0.0);
    if has_keyword("_ALPHATEST_ON") {
        factors.alpha = Alpha::Mask(properties.number(&["_Cutoff", "_AlphaCutoff"]).unwrap_or(0.5));
    } else if ["_ALPHABLEND_ON", "_ALPHAPREMULTIPLY_ON", "_SURFACE_TYPE_TRANSPARENT"]
        .into_iter()
        .any(has_keyword)
    {
        factors.alpha = Alpha::Blend;
    }
    Some(material)
}

fn body(text: &str) -> Option<Value<'_>> {
    documents(text)
        .find(|document| document.class == MATERIAL_CLASS)
        .map(|document| document.body)
}

/// Unity's v runs upwards.
fn tiling(map: Value) -> Option<Affine2> {
    let pair = |key| {
        Some(Vec2::new(
            map.get(key).field("x").number()?,
            map.get(key).field("y").number()?,
        ))
    };
    let scale = pair("m_Scale")?;
    let offset = pair("m_Offset")?;
    Some(Affine2::from_scale_angle_translation(
        scale,
        0.0,
        Vec2::new(offset.x, 1.0 - scale.y - offset.y),
    ))
}

fn saved_properties(material: Value<'_>) -> Vec<(&str, Value<'_>)> {
    let mut entries = Vec::new();
    let mut name = "";
    for (key, value) in material.get("m_SavedProperties").entries() {
        // Before Unity 5.6, a property was a pair of `first: name:` and `second:`.
        match key {
            "name" => name = value.text().trim(),
            "second" => entries.push((name, value)),
            "first" | "data" => {}
            _ if key.starts_with("m_") => {}
            _ => entries.push((key, value)),
        }
    }
    entries
}

/// The images that the material in `text` takes for colours.
pub fn color_maps(text: &str) -> impl Iterator<Item = Guid> {
    let properties = body(text).into_iter().flat_map(saved_properties);
    let colors =
        properties.filter(|(name, _)| MAIN_MAPS.contains(name) || *name == "_EmissionMap" || names_color(name));
    colors.filter_map(|(_, map)| Some(map.get("m_Texture").reference()?.asset))
}

/// The images in those of a material's slots that may be for tangent-space maps. Shader Graph's own names, such as
/// `Texture2D_3239A1E`, tell nothing. HDRP ends those for object space in `OS`.
///
/// Each comes with the material's other textures, unless it is a detail map or the like.
pub fn normal_maps(text: &str) -> Vec<(Guid, Option<TextureSet<Guid>>)> {
    let is_normal_slot = |name: &str| {
        let lower = name.to_lowercase();
        ["bump", "normal", "texture2d"].iter().any(|word| lower.contains(word)) && !name.ends_with("OS")
    };
    let properties = body(text).map(saved_properties).unwrap_or_default();
    let images = || {
        let image = |&(name, map): &(_, Value)| Some((name, map.get("m_Texture").reference()?.asset));
        properties.iter().filter_map(image)
    };
    let image_in = |is_slot: fn(&str) -> bool| Some(images().find(|(name, _)| is_slot(name))?.1);
    let strength = properties.iter().find(|(name, _)| STRENGTHS.contains(name));
    let set = TextureSet {
        color: image_in(|name| MAIN_MAPS.contains(&name) || names_color(name)),
        heights: image_in(|name| matches!(name, "_ParallaxMap" | "_HeightMap")),
        occlusion: image_in(|name| name == "_OcclusionMap"),
        strength: strength.and_then(|(_, value)| value.number()).unwrap_or(1.0),
    };
    let normals = images().filter(|(name, _)| is_normal_slot(name));
    normals
        .map(|(name, image)| (image, (!names_secondary_map(name)).then(|| set.clone())))
        .collect()
}

impl<'a> Properties<'a> {
    /// A material keeps the properties of every shader that it has had.
    fn keep_those_of(&mut self, shader: Option<Reference>, project: &Project) {
        let Some(shader) = shader else {
            return;
        };
        if shader.asset == BUILTIN_SHADERS {
            let of_other_pipelines = [
                "_BaseMap",
                "_BaseColorMap",
                "_BaseColor",
                "_Smoothness",
                "_MaskMap",
                "_Cull",
            ];
            self.entries.retain(|(name, _)| !of_other_pipelines.contains(name));
        } else if let Some(path) = self.index.path(shader.asset).filter(|path| extension(path) == "shader") {
            let source = project.read_text(path);
            self.entries
                .retain(|(name, _)| source.is_empty() || source.contains(name));
        }
    }

    /// The value of the first of `names` that is there.
    fn first(&self, names: &[&str]) -> Option<Value<'a>> {
        let named = |name: &&str| self.entries.iter().find(|(key, _)| key == name);
        names.iter().find_map(named).map(|(_, value)| *value)
    }

    fn number(&self, names: &[&str]) -> Option<f32> {
        self.first(names)?.number()
    }

    fn color(&self, names: &[&str]) -> Option<Vec4> {
        let color = self.first(names)?;
        let [red, green, blue, alpha] = ["r", "g", "b", "a"].map(|channel| color.field(channel).number());
        Some(Vec4::new(red?, green?, blue?, alpha?))
    }

    fn image(&self, map: Value) -> Option<PathBuf> {
        let path = self.index.path(map.get("m_Texture").reference()?.asset)?;
        // These hold textures that are drawn or computed as the game runs.
        let is_generated = matches!(&*extension(path), "rendertexture" | "asset" | "cubemap" | "sbsar");
        if is_generated { None } else { Some(path.into()) }
    }

    fn filled(&self, names: &[&str]) -> Option<Value<'a>> {
        names
            .iter()
            .filter_map(|name| self.first(&[name]))
            .find(|map| self.image(*map).is_some())
    }

    fn named_image(&self, names: &[&str]) -> Option<PathBuf> {
        self.image(self.filled(names)?)
    }

    fn color_map(&self) -> Option<Value<'a>> {
        let custom = || {
            self.entries
                .iter()
                .find(|(name, map)| names_color(name) && self.image(*map).is_some())
        };
        self.filled(&MAIN_MAPS).or_else(|| Some(custom()?.1))
    }

    /// Shader Graph makes up the names of its properties, so there only the import settings tell a normal map.
    fn normal_map(&self, project: &Project) -> Option<PathBuf> {
        let images = || {
            self.entries
                .iter()
                .filter_map(|(name, map)| Some((*name, self.image(*map)?)))
        };
        let is_marked = |image: &Path| {
            let imports = TextureImport::beside(image, &project.files);
            imports
                .iter()
                .any(|import| import.texture_type == TextureType::NormalMap)
        };
        let is_main = |name: &str| !names_secondary_map(name) && !OTHER_STANDARD_MAPS.contains(&name);
        self.named_image(&["_BumpMap", "_NormalMap"]).or_else(|| {
            let named = images().find(|(name, _)| names_normal_map(name));
            let marked = || images().find(|(name, image)| is_main(name) && is_marked(image));
            Some(named.or_else(marked)?.1)
        })
    }
}
