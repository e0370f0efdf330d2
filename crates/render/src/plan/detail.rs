//! How many texels of each image the picture can show, so that finer mip levels need not be made.

use std::collections::HashMap;

use glam::Vec2;
use tangentry_scene::{Filter, Object, Reflects};
use tangentry_shading::Slot;

use super::Planner;
use super::material::TextureRequest;
use crate::assets::{Assets, FULL_SIZE, UvScale, larger_eigenvalue};

/// Smaller images are kept whole. They cost little, and may be palettes, whose mips mix unrelated colours.
const MIN_SIDE: usize = 256;

/// The side of the sky's cube from which its light and its glossy reflections are filtered.
const MIN_SKY_SIDE: usize = 256;

impl Planner<'_> {
    /// Whether the picture is all that can see the scene. A mirror may be nearer to an object than the camera is.
    fn may_skip_detail(&self, assets: &Assets) -> bool {
        let materials = &self.scene.materials;
        assets.skips_unseen_detail && materials.iter().all(|material| material.reflects != Reflects::Scene)
    }

    /// The side that the sky's cube needs. It `is_sharp` in a background or a perfect mirror.
    pub(super) fn sky_side(&self, is_sharp: bool, assets: &Assets) -> usize {
        if !self.may_skip_detail(assets) {
            FULL_SIZE
        } else if is_sharp {
            MIN_SKY_SIDE.max((self.shot.size[1] as f32 / self.lens.backdrop_extent().y) as usize)
        } else {
            MIN_SKY_SIDE
        }
    }

    /// For each request, with the index of its material, the shorter side that its image needs.
    pub(super) fn texture_sides(
        &self,
        requests: &[(usize, TextureRequest)],
        objects: &[(usize, &Object)],
        assets: &mut Assets,
    ) -> Vec<usize> {
        if !self.may_skip_detail(assets) {
            return vec![FULL_SIZE; requests.len()];
        }
        let mut uv_sets = vec![Vec::new(); self.scene.materials.len()];
        for (material, request) in requests {
            if !uv_sets[*material].contains(&request.texture.uv_set) {
                uv_sets[*material].push(request.texture.uv_set);
            }
        }
        let mut users = Vec::new();
        let mut meshes = Vec::new();
        for &(index, object) in objects {
            for &uv_set in &uv_sets[object.material] {
                users.push((index, object, uv_set));
                meshes.push((&object.mesh, uv_set));
            }
        }
        let scales = assets
            .uv_scales
            .fetch(&meshes, |mesh, uv_set| UvScale::of(mesh, uv_set));
        let mut pixels_per_uv: HashMap<(usize, usize), f32> = HashMap::new();
        for ((index, object, uv_set), scale) in users.into_iter().zip(scales) {
            let most = pixels_per_uv.entry((object.material, uv_set)).or_default();
            *most = most.max(scale.map_or(0.0, |scale| self.pixels_per_uv(index, object, scale)));
        }

        let side = |(material, request): &(usize, TextureRequest)| {
            let texture = request.texture;
            let filter = self.scene.settings.filter.unwrap_or(texture.sampler.filter);
            if filter == Filter::Nearest || request.slot == Slot::Height {
                return FULL_SIZE;
            }
            // The determinant over the largest stretch is the smallest.
            let matrix = texture.image_from_uv.matrix2;
            let max_stretch = max_stretch_squared(matrix.x_axis, matrix.y_axis).sqrt();
            let side = pixels_per_uv[&(*material, texture.uv_set)] * max_stretch / matrix.determinant().abs();
            if side.is_finite() {
                MIN_SIDE.max(side.ceil() as usize)
            } else {
                FULL_SIZE
            }
        };
        requests.iter().map(side).collect()
    }

    /// The most pixels that one unit of UV spans on an object.
    fn pixels_per_uv(&self, index: usize, object: &Object, scale: UvScale) -> f32 {
        if self.mesh_poses.contains_key(&index) {
            return f32::INFINITY;
        }
        let world_from_object = object.world_from_object_at(self.shot.time);
        let axis_lengths = [0, 1, 2].map(|axis| world_from_object.col(axis).length());
        let metres_per_uv = scale.units_per_uv * axis_lengths.into_iter().fold(0.0, f32::max);

        let half_extent = self.lens.half_extent();
        let mut pixel_size = 2.0 * half_extent.y / self.shot.size[1] as f32;
        if !self.lens.is_orthographic() {
            let eye = self.origin + self.lens.eye;
            let depth = |corner| (world_from_object.transform_point3(corner) - eye).dot(self.lens.forward());
            let nearest = scale
                .bounds
                .corners()
                .map(depth)
                .into_iter()
                .fold(f32::INFINITY, f32::min);
            // Perspective stretches what lies towards the corners of the picture.
            pixel_size *= nearest.max(0.0) / half_extent.extend(1.0).length();
        }
        if pixel_size > 0.0 {
            metres_per_uv / pixel_size
        } else {
            f32::INFINITY
        }
    }
}

/// The square of the larger singular value of the matrix with these columns.
fn max_stretch_squared(first: Vec2, second: Vec2) -> f32 {
    larger_eigenvalue(
        first.length_squared() + second.length_squared(),
        first.perp_dot(second).powi(2),
    )
}
