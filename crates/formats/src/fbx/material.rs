//! FBX materials. ufbx maps each vendor's shader to one set of physically based parameters.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use tangentry_io::file_name;
use tangentry_scene::{Channel, ImageData, ImageSource, Material, Relief, ReliefKind, Sampler, Texture, Wrap};
use ufbx::{MaterialMap, ShaderType};

use super::matrix;
use crate::classic::{bare_material, flip_transform, plain_material, set_opacity};
use crate::image_file::TextureChannel;
use crate::{Reader, Slot, TextureUse};

/// Of a material that states none, such as a Lambert one.
const DEFAULT_ROUGHNESS: f32 = 0.8;

/// The materials that are in use, in order of first use.
#[derive(Default)]
pub struct MaterialTable {
    pub list: Vec<Material>,
    /// By ufbx's number, or for a surface that has none by whether it has vertex colours.
    indices: HashMap<Result<u32, bool>, usize>,
    /// By where ufbx holds their bytes.
    embedded: HashMap<*const u8, Arc<ImageSource>>,
}

impl MaterialTable {
    /// The scene's index of a material. Its UV sets are named, and are looked up in the first mesh to use it.
    pub fn index(&mut self, source: Option<&ufbx::Material>, mesh: &ufbx::Mesh, reader: &mut Reader) -> usize {
        let is_colored = mesh.vertex_color.exists;
        let key = source.map(|source| source.element.typed_id).ok_or(is_colored);
        let index = *self.indices.entry(key).or_insert(self.list.len());
        if index == self.list.len() {
            let embedded = &mut self.embedded;
            self.list.push(match source {
                Some(source) => Converter {
                    source,
                    index,
                    mesh,
                    embedded,
                    reader,
                }
                .material(),
                None => bare_material(reader, is_colored),
            });
        }
        index
    }
}

struct Converter<'a, 'r> {
    source: &'a ufbx::Material,
    index: usize,
    mesh: &'a ufbx::Mesh,
    embedded: &'a mut HashMap<*const u8, Arc<ImageSource>>,
    reader: &'a mut Reader<'r>,
}

fn number(map: &MaterialMap) -> Option<f32> {
    Some(map.value_vec4.x as f32).filter(|number| map.has_value && number.is_finite())
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let color = if map.value_components == 1 { [x; 3] } else { [x, y, z] };
    let color = glam::DVec3::from(color).as_vec3();
    (map.has_value && color.is_finite()).then(|| color.max(Vec3::ZERO))
}

/// The colour that multiplies a texture, which in FBX replaces the colour.
fn factor(texture: &Option<Texture>, tint: &MaterialMap, weight: &MaterialMap) -> Option<Vec3> {
    Some(texture.as_ref().map(|_| Vec3::ONE).or(color(tint))? * number(weight).unwrap_or(1.0).max(0.0))
}

impl Converter<'_, '_> {
    fn material(mut self) -> Material {
        let ufbx::Material { fbx, pbr, .. } = self.source;
        let mut material = Material {
            name: self.source.element.name.to_string(),
            ..plain_material()
        };
        material.color_texture = self.texture(&[&pbr.base_color, &fbx.diffuse_color], Slot::Color);
        material.emission_texture = self.texture(&[&pbr.emission_color], Slot::Emission);
        material.specular_texture = self.texture(&[&fbx.specular_color], Slot::Specular);
        let base = factor(&material.color_texture, &pbr.base_color, &pbr.base_factor);
        material.color = base.or(color(&fbx.diffuse_color)).unwrap_or(Vec3::ONE).extend(1.0);
        let emission = factor(&material.emission_texture, &pbr.emission_color, &pbr.emission_factor);
        material.emission = emission.unwrap_or_default();
        let specular = factor(&material.specular_texture, &fbx.specular_color, &fbx.specular_factor);
        material.specular = specular.unwrap_or(material.specular).min(Vec3::ONE);
        material.shininess = number(&fbx.specular_exponent).map_or(material.shininess, |exponent| exponent.max(1.0));
        // A Phong material's texture in this slot holds its exponent, which runs the other way.
        if self.source.shader_type != ShaderType::FbxPhong {
            material.roughness_texture = self.grey(&[&pbr.roughness], Slot::Roughness);
        }
        material.metallic_texture = self.grey(&[&pbr.metalness], Slot::Metallic);
        material.occlusion_texture = self.grey(&[&pbr.ambient_occlusion], Slot::Occlusion);
        let value = |texture: &Option<_>, map| texture.as_ref().map(|_| 1.0).or(number(map));
        material.roughness = value(&material.roughness_texture, &pbr.roughness)
            .unwrap_or(DEFAULT_ROUGHNESS)
            .clamp(0.0, 1.0);
        material.metallic = value(&material.metallic_texture, &pbr.metalness)
            .unwrap_or(0.0)
            .clamp(0.0, 1.0);
        let cutout = self.grey(
            &[&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor],
            Slot::Opacity,
        );
        let opacity = if cutout.is_some() { 1.0 } else { self.opacity() };
        set_opacity(&mut material, opacity, cutout);
        material.relief = self.relief();
        material
    }

    fn opacity(&self) -> f32 {
        let ufbx::Material { fbx, pbr, .. } = self.source;
        let stated = self
            .source
            .element
            .props
            .find_prop("Opacity")
            .map(|prop| prop.value_vec4.x as f32);
        let transparency = || Some(number(&fbx.transparency_factor)? * color(&fbx.transparency_color)?.max_element());
        number(&pbr.opacity)
            .or(stated)
            .or_else(|| Some(1.0 - transparency()?))
            .unwrap_or(1.0)
    }

    fn relief(&mut self) -> Option<Relief> {
        let ufbx::Material { fbx, pbr, .. } = self.source;
        // Blender keeps the strength of a normal map in the bump factor; other programs leave any value there.
        let is_blender = self.source.shader_type == ShaderType::BlenderPhong;
        let factor = number(&fbx.bump_factor).filter(|&factor| factor != 0.0).unwrap_or(1.0);
        if let Some(texture) = self.texture(&[&fbx.normal_map], Slot::Normal) {
            return Some(Relief {
                strength: if is_blender { factor } else { 1.0 },
                ..texture.into()
            });
        }
        // The other slots hold heights as often as normals.
        let texture = self.texture(&[&pbr.normal_map, &fbx.bump], Slot::Normal)?;
        Some(Relief {
            kind: ReliefKind::Bump,
            ..texture.into()
        })
    }

    fn grey(&mut self, maps: &[&MaterialMap], slot: Slot) -> TextureChannel {
        self.texture(maps, slot).map(|texture| (texture, Channel::Red))
    }

    /// The first image file that feeds one of `maps`, through any layers and shader nodes.
    fn texture(&mut self, maps: &[&MaterialMap], slot: Slot) -> Option<Texture> {
        let connected = maps
            .iter()
            .filter(|map| map.texture_enabled)
            .filter_map(|map| map.texture.as_deref());
        let mut textures =
            connected.flat_map(|texture| texture.file_textures.iter().map(|file| &**file).chain([texture]));
        let source = textures.find(|texture| !reference(texture).is_empty() || !texture.content.is_empty())?;
        let wrap = |mode| match mode {
            ufbx::WrapMode::Clamp => Wrap::Clamp,
            ufbx::WrapMode::Repeat => Wrap::Repeat,
        };
        Some(Texture {
            image: self.image(source, slot)?,
            uv_set: super::mesh::uv_sets(self.mesh)
                .position(|set| *set.name == *source.uv_set)
                .unwrap_or(0),
            image_from_uv: self.image_from_uv(source),
            sampler: Sampler {
                wrap: [source.wrap_u, source.wrap_v].map(wrap),
                ..Sampler::default()
            },
        })
    }

    /// A scaling of 4 tiles the image four times, as in 3ds Max, Maya and three.js.
    fn image_from_uv(&self, texture: &ufbx::Texture) -> Affine2 {
        let mut transform = texture.uv_transform;
        // Since version 2.8, Blender writes the reciprocal of its scale and the opposite of its rotation.
        if self.source.shader_type == ShaderType::BlenderPhong {
            transform.scale.x = transform.scale.x.recip();
            transform.scale.y = transform.scale.y.recip();
            transform.rotation.z = -transform.rotation.z;
        }
        let transform = matrix(&ufbx::transform_to_matrix(&transform));
        let [x, y, offset] = [0, 1, 3].map(|column| Vec2::from_slice(transform.col(column).as_ref()));
        if texture.has_uv_transform && x.perp_dot(y) != 0.0 {
            flip_transform(Affine2::from_cols(x, y, offset))
        } else {
            Affine2::IDENTITY
        }
    }

    fn image(&mut self, source: &ufbx::Texture, slot: Slot) -> Option<Arc<ImageSource>> {
        if source.content.is_empty() {
            let user = TextureUse::new(self.index, &self.source.element.name, slot);
            return self.reader.linked_image(self.reader.folder(), reference(source), user);
        }
        let image = self.embedded.entry(source.content.as_ptr()).or_insert_with(|| {
            let data = ImageData::Embedded(source.content.to_vec().into());
            ImageSource::new(file_name(reference(source)), data, self.reader.context.limits)
        });
        Some(image.clone())
    }
}

pub fn reference(texture: &ufbx::Texture) -> &str {
    // 3ds Max's OSL bitmaps name their file in an input.
    let inputs = texture.shader.iter().flat_map(|shader| shader.inputs.iter());
    let named = inputs
        .filter(|input| input.name == "Filename")
        .map(|input| &input.value_str);
    let mut references = [&texture.relative_filename, &texture.absolute_filename]
        .into_iter()
        .chain(named);
    references
        .find(|reference| !reference.is_empty())
        .map_or("", |reference| reference)
}
