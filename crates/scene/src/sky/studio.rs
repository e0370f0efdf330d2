//! The default sky: a grey photographic studio with four soft boxes.

use std::sync::{Arc, OnceLock};

use glam::{FloatExt, Vec3};
use tangentry_maps::{Image, Samples};

use super::CubeMap;

const SIDE: usize = 128;

/// An emissive rectangle one metre from the origin.
struct SoftBox {
    toward: Vec3,
    half_width: f32,
    half_height: f32,
    radiance: f32,
}

/// A key at the upper left of the default view, a strip on the right, a rim light behind and a panel overhead.
const SOFT_BOXES: [SoftBox; 4] = [
    SoftBox {
        toward: Vec3::new(-0.5, 0.6, 0.62),
        half_width: 0.44,
        half_height: 0.34,
        radiance: 4.4,
    },
    SoftBox {
        toward: Vec3::new(0.96, 0.22, 0.12),
        half_width: 0.19,
        half_height: 0.6,
        radiance: 2.6,
    },
    SoftBox {
        toward: Vec3::new(-0.62, 0.28, -0.73),
        half_width: 0.16,
        half_height: 0.55,
        radiance: 2.6,
    },
    SoftBox {
        toward: Vec3::new(0.2, 0.92, -0.34),
        half_width: 0.5,
        half_height: 0.22,
        radiance: 2.0,
    },
];

/// Scales the whole studio so that, with the key light, white paper is about white and keeps its shading.
const EXPOSURE: f32 = 0.6;

/// The width of a soft box's blurred edge in metres.
const EDGE: f32 = 0.07;

pub(super) fn cube_map() -> CubeMap {
    static STUDIO: OnceLock<CubeMap> = OnceLock::new();
    // Made outside the lock: a thread that waits for parallel work may pick up another job that asks for it.
    STUDIO.get().cloned().unwrap_or_else(|| {
        let made = CubeMap::from_faces(SIDE, |face| Arc::new(face_image(face)));
        STUDIO.get_or_init(|| made).clone()
    })
}

fn face_image(face: usize) -> Image {
    let mut texels = Vec::with_capacity(SIDE * SIDE);
    let across: [f32; SIDE] = std::array::from_fn(|column| CubeMap::texel_center(column, SIDE));
    for v in across {
        let start = CubeMap::direction(face, 0.0, v);
        let step = CubeMap::direction(face, 1.0, v) - start;
        let mut row = across.map(|u| room((start + step * u) / (1.0 + u * u + v * v).sqrt()));
        for soft_box in &SOFT_BOXES {
            soft_box.add_to(&mut row, &across, start, step);
        }
        texels.extend(row.map(|radiance| [radiance * EXPOSURE; 3]));
    }
    Image {
        width: SIDE,
        height: SIDE,
        channels: 3,
        samples: Samples::F32(texels.into_flattened()),
    }
}

/// A dark floor that sweeps up into walls, which are palest on the camera's side so that flat metal shows.
#[inline(always)]
fn room(direction: Vec3) -> f32 {
    let wall = (direction.y * 3.0 + 0.6).smoothstep(0.0, 1.0);
    let front = (0.5 + 0.2 * direction.x + 0.45 * direction.z).powi(2);
    let floor = 0.14 + 0.06 * direction.y * direction.y;
    floor + wall * 0.08 + front * (0.1 + 0.24 * wall)
}

impl SoftBox {
    /// Adds its light to a row of texels, which look along `start + step * u` for each `u` in `across`.
    fn add_to(&self, row: &mut [f32; SIDE], across: &[f32; SIDE], start: Vec3, step: Vec3) {
        let forward = self.toward.normalize();
        let right = forward.cross(Vec3::Y).normalize();
        let in_box = |world: Vec3| Vec3::new(world.dot(right), world.dot(right.cross(forward)), world.dot(forward));
        let (start, step) = (in_box(start), in_box(step));
        if start.z + step.z.abs() <= 0.0 {
            return;
        }
        for (radiance, &u) in row.iter_mut().zip(across) {
            let ray = start + step * u;
            // A ray that points away is sent far off the box's edge.
            let inverse_depth = 1.0 / if ray.z > 1e-3 { ray.z } else { 1e-3 };
            let x = (ray.x * inverse_depth).abs() + (ray.z.abs() - ray.z) * 1e3;
            let y = (ray.y * inverse_depth).abs();
            let inside = fade_in(self.half_width - x) * fade_in(self.half_height - y);
            *radiance += self.radiance * inside * (1.15 - x * x - y * y);
        }
    }
}

/// How much of a soft box's light there is at this distance inside its edge.
#[inline(always)]
fn fade_in(distance: f32) -> f32 {
    (distance * EDGE.recip()).smoothstep(0.0, 1.0)
}
