//! How large a texture can appear on a mesh.

use glam::{Mat4, Vec2, Vec3};
use tangentry_scene::{Filter, Mesh};

use crate::Bounds;
use crate::texture::max_taps;

/// This fraction of a surface may be stretched further than its scale says. Nearly every mesh has a few such triangles.
const IGNORED_AREA: f32 = 1.0 / 200.0;
/// A positive float without this many of its low bits is its logarithm, in quarters of an octave.
const BIN_SHIFT: u32 = 21;

#[derive(Clone, Copy)]
pub(crate) struct UvScale {
    /// The longest that one unit of UV is on the mesh, as far as that selects a mip level.
    pub units_per_uv: f32,
    pub bounds: Bounds,
}

/// The larger eigenvalue of a 2×2 matrix whose eigenvalues are real.
pub(crate) fn larger_eigenvalue(trace: f32, determinant: f32) -> f32 {
    trace / 2.0 + (trace * trace / 4.0 - determinant).max(0.0).sqrt()
}

impl UvScale {
    /// `None` if the mesh lacks that UV set.
    pub fn of(mesh: &Mesh, uv_set: usize) -> Option<Self> {
        let uvs = mesh.uv_set(uv_set)?;
        // A footprint's sides may lie at 45° to the directions of most and least stretch.
        let max_ratio_squared = 2.0 * max_taps(Filter::Anisotropic).powi(2);
        // The area at each squared rate of UV per unit length.
        let mut areas = [0.0_f32; 1 << (31 - BIN_SHIFT)];
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let corner = |index: usize| {
                let vertex = triangle[index] as usize;
                Some((Vec3::from(*mesh.positions.get(vertex)?), Vec2::from(*uvs.get(vertex)?)))
            };
            let (origin, uv_origin) = corner(0)?;
            let [(first, first_uv), (second, second_uv)] =
                [corner(1)?, corner(2)?].map(|(position, uv)| (position - origin, uv - uv_origin));
            let area_squared = first.cross(second).length_squared();
            if !area_squared.is_normal() {
                continue;
            }
            // The squared singular values of the map from the triangle's plane to UV space.
            let trace = second.length_squared() * first_uv.length_squared()
                + first.length_squared() * second_uv.length_squared()
                - 2.0 * first.dot(second) * first_uv.dot(second_uv);
            let determinant = first_uv.perp_dot(second_uv).powi(2) / area_squared;
            let most = larger_eigenvalue(trace / area_squared, determinant);
            let rate_squared = (determinant / most).max(most / max_ratio_squared).max(0.0);
            areas[(rate_squared.abs().to_bits() >> BIN_SHIFT) as usize] += area_squared.sqrt();
        }
        let mut ignored = IGNORED_AREA * areas.iter().sum::<f32>();
        let bin = areas.iter().position(|area| {
            ignored -= area;
            ignored < 0.0
        });
        Some(Self {
            units_per_uv: f32::from_bits((bin.unwrap_or(0) as u32) << BIN_SHIFT).sqrt().recip(),
            bounds: Bounds::of_mesh(mesh, Mat4::IDENTITY),
        })
    }
}
