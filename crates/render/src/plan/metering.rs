//! Setting the default lights for how dark the subject is, as a photographer would.
//!
//! Under one fixed light a dark model sinks into the background, and a white one loses its relief to tone mapping.
//! The meter reads base colours and not the picture, so a turntable, a clip or another normal map does not move it.

use glam::{Vec2, Vec3, Vec4};
use tangentry_scene::{Alpha, Object, Shading, Sky, ToneMap};
use tangentry_shading::Slot;

use super::Planner;
use super::lights::is_key_light;
use super::material::shading_of;
use crate::Precision;
use crate::subject::Floor;

/// About this many objects are read, and in each about this many triangles.
const OBJECT_COUNT: usize = 64;
const TRIANGLE_COUNT: usize = 48;
/// The fraction of the surface that may be brighter than the reading. The rest must not be burnt out.
const BRIGHT_FRACTION: f32 = 0.2;
/// Readings from middle grey to light grey get the lights as they are.
const MIN_ALBEDO: f32 = 0.2;
const MAX_ALBEDO: f32 = 0.5;
/// Less than 1, so that a darker model still comes out darker.
const COMPENSATION: f32 = 0.6;
/// More would make black plastic look like metal.
const MAX_GAIN: f32 = 2.5;

/// A point of the surface.
struct Sample {
    /// The largest channel of the base colour.
    albedo: f32,
    /// The area that it stands for.
    area: f32,
}

impl Planner<'_> {
    /// The factor for the key light and the studio. It is 1 if the scene has lighting or tone mapping of its own, and
    /// in a picture of floats.
    pub(super) fn metered_gain(&self) -> f32 {
        let scene = self.unposed;
        let has_default_lights = match scene.lights.as_deref() {
            None => true,
            Some([light]) => is_key_light(light),
            Some(_) => false,
        };
        let is_automatic = scene.settings.tone_map == ToneMap::Auto && self.shot.precision != Precision::Float;
        if !(has_default_lights && is_automatic && scene.environment.sky == Sky::Studio) {
            return 1.0;
        }
        let draws = self.plan.draws.iter();
        let mut boxes: Vec<_> = draws.filter_map(|draw| Some((draw.object?, draw.bounds))).collect();
        if let Some(floor) = Floor::of(scene, &boxes) {
            boxes.retain(|&(object, _)| !floor.has(object));
        }
        let mut samples = Vec::new();
        for &(object, _) in boxes.iter().step_by(boxes.len().div_ceil(OBJECT_COUNT).max(1)) {
            self.sample_surface(&scene.objects[object], &mut samples);
        }
        reading(samples).map_or(1.0, |albedo| {
            let wanted = albedo.clamp(MIN_ALBEDO, MAX_ALBEDO);
            (wanted / albedo).powf(COMPENSATION).min(MAX_GAIN)
        })
    }

    fn sample_surface(&self, object: &Object, samples: &mut Vec<Sample>) {
        let material = &self.unposed.materials[object.material];
        if shading_of(material, &self.unposed.settings) != Shading::Pbr {
            return;
        }
        let mesh = &object.mesh;
        let bound = self.plan.materials[object.material].textures[Slot::Color as usize].as_ref();
        let texture = bound.zip(material.color_texture.as_ref());
        let step = mesh.triangles().len().div_ceil(TRIANGLE_COUNT).max(1);
        for triangle in mesh.triangles().iter().step_by(step) {
            let corners = triangle.map(|vertex| vertex as usize);
            let mut color = material.color;
            if !mesh.colors.is_empty() {
                color *= corners
                    .map(|vertex| Vec4::from(mesh.colors[vertex]))
                    .iter()
                    .sum::<Vec4>()
                    / 3.0;
            }
            if let Some((binding, texture)) = texture
                && let Some(uvs) = mesh.uv_set(texture.uv_set)
            {
                let uv = corners.map(|vertex| Vec2::from(uvs[vertex])).iter().sum::<Vec2>() / 3.0;
                color *= binding
                    .mip_chain
                    .blurred_texel(texture.image_from_uv.transform_point2(uv));
            }
            let [a, b, c] = corners.map(|vertex| Vec3::from(mesh.positions[vertex]));
            let [first, second] = [b - a, c - a].map(|edge| object.world_from_object.transform_vector3(edge));
            let coverage = if material.alpha == Alpha::Opaque { 1.0 } else { color.w };
            samples.push(Sample {
                albedo: color.truncate().max_element(),
                area: first.cross(second).length() * step as f32 * coverage,
            });
        }
    }
}

/// The albedo that [`BRIGHT_FRACTION`] of the area is above.
fn reading(mut samples: Vec<Sample>) -> Option<f32> {
    samples.retain(|sample| sample.area.is_finite() && sample.area > 0.0 && sample.albedo.is_finite());
    samples.sort_by(|a, b| b.albedo.total_cmp(&a.albedo));
    let mut bright_area = BRIGHT_FRACTION * samples.iter().map(|sample| sample.area).sum::<f32>();
    let last_bright = samples.iter().find(|sample| {
        bright_area -= sample.area;
        bright_area <= 0.0
    });
    last_bright.map(|sample| sample.albedo.clamp(f32::MIN_POSITIVE, 1.0))
}
