//! UDIM links, which name an image for each unit square of UV space. Each tile gets a material of its own, and the
//! triangles that lie in it, so nothing that draws or checks a scene needs to know of them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};
use tangentry_scene::{ImageData, ImageSource, Material, Mesh, Object, Scene, Texture, Wrap};

use crate::polygons::separate;
use crate::{Reader, Slot, TextureUse};

const TOKEN: &str = "<udim>";
const FIRST_TILE: u32 = 1001;
/// Tiles count along u in rows of ten, and then up the image, as far as 2000.
const GRID: IVec2 = IVec2::new(10, 100);
/// The tile of a triangle that lies outside the grid.
const NO_TILE: u32 = u32::MAX;

/// The images that stand for UDIM links until the tiles are known, by their addresses. Each is named by its link, and
/// comes with the folder that a model's link starts from, or with `None` if the user gave its path.
#[derive(Default)]
pub struct UdimLinks(HashMap<usize, (Arc<ImageSource>, Option<PathBuf>)>);

pub fn is_udim(reference: &str) -> bool {
    reference.to_ascii_lowercase().contains(TOKEN)
}

impl UdimLinks {
    pub fn add(&mut self, reference: &str, from: Option<PathBuf>) -> Arc<ImageSource> {
        let image = ImageSource::new(reference, ImageData::Embedded(Default::default()), Default::default());
        self.0.insert(Arc::as_ptr(&image).addr(), (image.clone(), from));
        image
    }

    fn get(&self, texture: &Texture) -> Option<&Option<PathBuf>> {
        self.0.get(&Arc::as_ptr(&texture.image).addr()).map(|(_, from)| from)
    }
}

impl Reader<'_> {
    /// The scene with its UDIM links followed, if it has any. A material keeps its index for its first tile.
    pub(crate) fn split_tiles(&mut self, whole: &Scene) -> Option<Scene> {
        let links = std::mem::take(&mut self.udim_links);
        let tiled_texture = |material: usize| {
            whole.materials[material]
                .textures()
                .find(|texture| links.get(texture).is_some())
        };
        (0..whole.materials.len()).find_map(tiled_texture)?;
        let mut scene = whole.clone();
        let mut meshes = HashMap::new();
        let mut materials = HashMap::<_, HashMap<_, _>>::new();
        for object in std::mem::take(&mut scene.objects) {
            let Some(texture) = tiled_texture(object.material) else {
                scene.objects.push(object);
                continue;
            };
            let key = (Arc::as_ptr(&object.mesh), object.material);
            let (posed, at_rest) = meshes.entry(key).or_insert_with(|| {
                let at_rest = object.rest_mesh.iter().flat_map(|rest| split(rest, texture));
                (split(&object.mesh, texture), at_rest.collect::<HashMap<_, _>>())
            });
            for (tile, mesh) in posed {
                let tiles = materials.entry(object.material).or_default();
                let is_first = tiles.is_empty();
                let material = *tiles.entry(*tile).or_insert_with(|| {
                    let mut index = object.material;
                    if !is_first {
                        index = scene.materials.len();
                        scene.materials.push(whole.materials[object.material].clone());
                    }
                    self.follow_tile(&links, &mut scene.materials[index], index, *tile);
                    index
                });
                scene.objects.push(Object {
                    mesh: mesh.clone(),
                    rest_mesh: at_rest.get(tile).cloned(),
                    material,
                    ..object.clone()
                });
            }
        }
        for (index, material) in scene.materials.iter_mut().enumerate() {
            // In a material that nothing uses, the links are still there.
            self.follow_tile(&links, material, index, NO_TILE);
        }
        Some(scene)
    }

    /// Gives a material the images of one tile in place of its UDIM links, or no texture where there is none.
    fn follow_tile(&mut self, links: &UdimLinks, material: &mut Material, index: usize, tile: u32) {
        let name = material.name.clone();
        let mut is_missing = |texture: &mut Texture, slot| {
            let Some(from) = links.get(texture) else { return false };
            if tile == NO_TILE {
                return true;
            }
            let mut reference = texture.image.name.clone();
            while let Some(start) = reference.to_ascii_lowercase().find(TOKEN) {
                reference.replace_range(start..start + TOKEN.len(), &(FIRST_TILE + tile).to_string());
            }
            let user = TextureUse::new(index, &name, slot);
            let image = match from {
                Some(from) => self.follow_image(from, &reference, user),
                None => Some(self.image_file(reference.as_ref())),
            };
            let Some(image) = image else { return true };
            texture.image = image;
            let columns = GRID.x as u32;
            texture.image_from_uv.translation += Vec2::new(-((tile % columns) as f32), (tile / columns) as f32);
            texture.sampler.wrap = [Wrap::Clamp; 2];
            false
        };
        for (relief, slot) in [
            (&mut material.relief, Slot::Normal),
            (&mut material.clearcoat_relief, Slot::ClearcoatNormal),
        ] {
            relief.take_if(|relief| is_missing(&mut relief.texture, slot));
        }
        for (texture, slot) in [
            (&mut material.color_texture, Slot::Color),
            (&mut material.specular_texture, Slot::Specular),
            (&mut material.height_texture, Slot::Height),
            (&mut material.specular_color_texture, Slot::SpecularColor),
            (&mut material.sheen_color_texture, Slot::SheenColor),
            (&mut material.anisotropy_texture, Slot::Anisotropy),
        ] {
            texture.take_if(|texture| is_missing(texture, slot));
        }
        if material
            .emission_texture
            .take_if(|texture| is_missing(texture, Slot::Emission))
            .is_some()
        {
            material.emission = Vec3::ZERO;
        }
        for (channel, slot) in [
            (&mut material.opacity_texture, Slot::Opacity),
            (&mut material.metallic_texture, Slot::Metallic),
            (&mut material.roughness_texture, Slot::Roughness),
            (&mut material.occlusion_texture, Slot::Occlusion),
            (&mut material.specular_strength_texture, Slot::SpecularStrength),
            (&mut material.clearcoat_texture, Slot::Clearcoat),
            (&mut material.clearcoat_roughness_texture, Slot::ClearcoatRoughness),
            (&mut material.sheen_roughness_texture, Slot::SheenRoughness),
            (&mut material.iridescence_texture, Slot::Iridescence),
            (&mut material.iridescence_thickness_texture, Slot::IridescenceThickness),
            (&mut material.transmission_texture, Slot::Transmission),
            (&mut material.thickness_texture, Slot::Thickness),
        ] {
            channel.take_if(|(texture, _)| is_missing(texture, slot));
        }
    }
}

/// The triangles of each tile, counted from 0, that their centres lie in.
fn split(mesh: &Mesh, texture: &Texture) -> Vec<(u32, Arc<Mesh>)> {
    let tile = |triangle: &[u32; 3]| {
        let uvs = mesh.uv_set(texture.uv_set)?;
        let center = triangle
            .iter()
            .map(|&vertex| Vec2::from(uvs[vertex as usize]))
            .sum::<Vec2>()
            / 3.0;
        let corner = texture.image_from_uv.transform_point2(center).floor();
        // v points down the image.
        let cell = Vec2::new(corner.x, -corner.y).as_ivec2();
        let is_in_grid = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(GRID).all();
        is_in_grid.then(|| (cell.x + GRID.x * cell.y) as u32)
    };
    let mut tiles: Vec<_> = mesh
        .triangles()
        .iter()
        .map(|triangle| tile(triangle).unwrap_or(NO_TILE))
        .collect();
    for &first_half in &mesh.quads {
        tiles[first_half as usize + 1] = tiles[first_half as usize];
    }
    separate(mesh.clone(), &tiles)
        .into_iter()
        .map(|(tile, mesh)| (tile, mesh.into()))
        .collect()
}
