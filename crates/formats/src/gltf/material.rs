//! Materials, textures and images.

use std::path::Path;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use tangentry_io::Files;
use tangentry_scene::{
    Alpha, Channel, Filter, ImageData, ImageSource, Material, Sampler, Shading, Texture, Workflow, Wrap,
};

use super::document::Document;
use super::schema::{self, CLAMP_TO_EDGE, MIRRORED_REPEAT, NEAREST, TextureInfo};
use super::{container, layers};
use crate::{Fault, ListedImage, Reader, Slot, TextureUse, Warning, damaged, item};

/// The document's materials, in its order.
pub fn materials(document: &Document, reader: &mut Reader) -> Result<Vec<Material>, Fault> {
    let root = &document.root;
    let mut textures = Textures {
        document,
        reader,
        embedded: vec![None; root.images.len()],
    };
    let convert = |(index, source): (usize, &schema::Material)| {
        let mut texture = |info: &TextureInfo, slot| textures.texture(info, TextureUse::new(index, &source.name, slot));
        let mut material = material(source, |info, slot| {
            info.as_ref().map_or(Ok(None), |info| texture(info, slot))
        })?;
        if let Some((relief, info)) = material.relief.as_mut().zip(source.normal_texture.as_ref()) {
            let sources = || root.textures[info.index].sources();
            relief.has_other_encoding = sources().min() != sources().max();
        }
        for member in layers::read(&source.extensions.others, &mut material, texture)? {
            textures.reader.warn(Warning::UnreadableStatement {
                material: crate::label(index, &source.name),
                statement: member.into(),
            });
        }
        Ok(material)
    };
    let materials = root.materials.iter().enumerate().map(convert).collect();
    let listed = |(image, embedded): (&schema::Image, _)| ListedImage {
        name: image.name.clone(),
        embedded,
    };
    reader.listed_images = root.images.iter().zip(textures.embedded).map(listed).collect();
    // Images that only an ignored extension uses belong to the model too.
    for reference in image_references(root, reader.path, &reader.context.files) {
        reader.refer_to_image(reader.folder(), &reference);
    }
    materials
}

/// The references to image files in the document at `path`.
fn image_references(root: &schema::Root, path: &Path, files: &Files) -> Vec<String> {
    root.images
        .iter()
        .filter_map(|image| image.uri.as_ref())
        .filter(|uri| !uri.starts_with("data:"))
        .map(|uri| container::path_of(uri, path, files))
        .collect()
}

/// The material of a primitive that names none.
pub fn default_material() -> Material {
    Material {
        metallic: 1.0,
        roughness: 1.0,
        ..Material::default()
    }
}

fn material(
    source: &schema::Material,
    mut texture: impl FnMut(&Option<TextureInfo>, Slot) -> Result<Option<Texture>, Fault>,
) -> Result<Material, Fault> {
    let extensions = &source.extensions;
    let pbr = &source.pbr_metallic_roughness;
    let reflectance = if let Some(glossy) = &extensions.specular_glossiness {
        Material {
            workflow: Workflow::SpecularGlossiness,
            color: glossy.diffuse_factor.map_or(Vec4::ONE, Vec4::from),
            color_texture: texture(&glossy.diffuse_texture, Slot::Color)?,
            specular: glossy.specular_factor.map_or(Vec3::ONE, Vec3::from),
            specular_texture: texture(&glossy.specular_glossiness_texture, Slot::Specular)?,
            roughness: 1.0 - glossy.glossiness_factor.unwrap_or(1.0),
            ..Material::default()
        }
    } else {
        let packed = texture(&pbr.metallic_roughness_texture, Slot::MetallicRoughness)?;
        Material {
            color: pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from),
            color_texture: texture(&pbr.base_color_texture, Slot::Color)?,
            metallic: pbr.metallic_factor.unwrap_or(1.0),
            metallic_texture: packed.clone().map(|texture| (texture, Channel::Blue)),
            roughness: pbr.roughness_factor.unwrap_or(1.0),
            roughness_texture: packed.map(|texture| (texture, Channel::Green)),
            ..Material::default()
        }
    };
    let normal_map = source
        .normal_texture
        .as_ref()
        .zip(texture(&source.normal_texture, Slot::Normal)?);
    Ok(Material {
        name: source.name.clone(),
        shading: extensions.unlit.map(|_| Shading::Unlit),
        alpha: match source.alpha_mode.as_str() {
            "MASK" => Alpha::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: source.double_sided,
        relief: normal_map.map(|(info, texture)| info.relief(texture)),
        occlusion_strength: source
            .occlusion_texture
            .as_ref()
            .and_then(|info| info.strength)
            .unwrap_or(1.0),
        occlusion_texture: texture(&source.occlusion_texture, Slot::Occlusion)?.map(|texture| (texture, Channel::Red)),
        emission: Vec3::from(source.emissive_factor) * extensions.emissive_strength.emissive_strength.unwrap_or(1.0),
        emission_texture: texture(&source.emissive_texture, Slot::Emission)?,
        ..reflectance
    })
}

struct Textures<'a, 'r> {
    document: &'a Document,
    reader: &'a mut Reader<'r>,
    embedded: Vec<Option<Arc<ImageSource>>>,
}

impl Textures<'_, '_> {
    fn texture(&mut self, info: &TextureInfo, user: TextureUse) -> Result<Option<Texture>, Fault> {
        let root = &self.document.root;
        let texture = item(&root.textures, info.index, "texture")?;
        let Some(source) = texture.sources().next() else {
            return Ok(None);
        };
        let sampler = texture
            .sampler
            .map(|sampler| item(&root.samplers, sampler, "sampler"))
            .transpose()?;
        Ok(self.image(source, user)?.map(|image| Texture {
            image,
            uv_set: info.uv_set(),
            image_from_uv: info.image_from_uv(),
            sampler: sampler.map(convert_sampler).unwrap_or_default(),
        }))
    }

    fn image(&mut self, index: usize, user: TextureUse) -> Result<Option<Arc<ImageSource>>, Fault> {
        let image = item(&self.document.root.images, index, "image")?;
        if self.embedded[index].is_none() {
            let bytes = match (image.buffer_view, &image.uri) {
                (Some(view), _) => self.document.image_view(view)?,
                (None, Some(uri)) => match container::data_of(uri) {
                    Some(data) => data?.into(),
                    None => {
                        let reference = container::path_of(uri, self.reader.path, &self.reader.context.files);
                        return Ok(self.reader.linked_image(self.reader.folder(), &reference, user));
                    }
                },
                (None, None) => return Err(damaged!("image {index} has no data")),
            };
            self.document.expand(bytes.len())?;
            let name = match &*image.name {
                "" => format!("image {index}"),
                name => name.into(),
            };
            self.embedded[index] = Some(ImageSource::new(
                name,
                ImageData::Embedded(bytes),
                self.reader.context.limits,
            ));
        }
        Ok(self.embedded[index].clone())
    }
}

fn convert_sampler(sampler: &schema::Sampler) -> Sampler {
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|wrap| match wrap {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let filter = match sampler.mag_filter {
        NEAREST => Filter::Nearest,
        _ => Filter::default(),
    };
    Sampler { filter, wrap }
}
