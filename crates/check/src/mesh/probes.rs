//! Points spread evenly over the part of a map that is used.

use glam::{Vec2, Vec3};

use super::drawing::SurfacePoint;
use super::mapped::{Frames, MappedMesh};
use super::sampling::Spacing;
use super::texels::Texels;

const MAX_PROBES: usize = 6000;
/// The least area in texels for each probe, so that no two tell the same story.
const MIN_AREA: f64 = 16.0;

/// A point on a mesh and on its map.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub mapped: &'a MappedMesh,
    pub triangle: usize,
    /// Those of the triangle's corners.
    pub weights: Vec3,
    /// The point in texels from the picture's top left.
    pub point: Vec2,
    pub frames: Frames,
}

impl Probe<'_> {
    pub fn with_texel(&self, texel: Vec3) -> SurfacePoint {
        SurfacePoint::new(self.mapped, self.triangle, self.weights, texel)
    }

    /// The index of the texel that lies `offset` texels right of and above the probe.
    pub fn texel_index(&self, offset: Vec2) -> usize {
        self.mapped.texel_index(self.point + Vec2::new(offset.x, -offset.y))
    }
}

pub(crate) fn probes(meshes: &[MappedMesh]) -> Vec<Probe<'_>> {
    let triangles = meshes
        .iter()
        .flat_map(|mapped| (0..mapped.areas.len()).map(move |triangle| (mapped, triangle)));
    let total: f64 = triangles
        .clone()
        .map(|(mapped, triangle)| f64::from(mapped.texel_area(triangle)))
        .sum();
    // Even a map of one texel gets a few.
    let mut spacing = Spacing::new(total, MAX_PROBES, MIN_AREA.min(total / 64.0).max(1e-9));
    let mut probes = Vec::new();
    for (mapped, triangle) in triangles {
        for _ in spacing.take(mapped.texel_area(triangle)) {
            let (weights, [a, b, c]) = (scattered_weights(probes.len()), mapped.corners(triangle));
            let point = a * weights.x + b * weights.y + c * weights.z;
            probes.push(Probe {
                mapped,
                triangle,
                weights,
                point,
                frames: mapped.frames(triangle, weights),
            });
        }
    }
    probes
}

/// Points spread over the whole of a map, in texels.
pub(crate) fn scattered_points(texels: Texels) -> impl Iterator<Item = Vec2> + use<> {
    let size = Vec2::from(texels.size().map(|side| side as f32));
    (0..MAX_PROBES).map(move |index| Vec2::from(scattered(index)) * size)
}

/// The nth point of Roberts's R2 sequence, in the unit square.
fn scattered(index: usize) -> [f32; 2] {
    [0.754_877_666_2, 0.569_840_291_0].map(|step: f64| (0.5 + step * index as f64).fract() as f32)
}

/// The corners' weights at the nth scattered point, folded into a triangle.
fn scattered_weights(index: usize) -> Vec3 {
    let [s, t] = scattered(index);
    if s + t > 1.0 {
        Vec3::new(s + t - 1.0, 1.0 - s, 1.0 - t)
    } else {
        Vec3::new(1.0 - s - t, s, t)
    }
}
