//! Between single vectors and vectors of any [`Number`].

use glam::{Mat3, Vec3};
use tangentry_lanes::{Number, V3};
use tangentry_maps::{BitDepth, Green};
use tangentry_scene::NormalSpace;
pub(crate) use tangentry_shading::{interpolate, splat};

/// An eighth of a step, within which a component counts as zero.
pub(crate) const NOISE_AT_8_BITS: f32 = 1e-3;

/// A vector times a matrix.
#[inline(always)]
pub(crate) fn transform_vector<F: Number>(matrix: Mat3, V3 { x, y, z }: V3<F>) -> V3<F> {
    let partial = splat(x, matrix.y_axis).scale_add(y, splat(x, matrix.z_axis).scale(z));
    splat(x, matrix.x_axis).scale_add(x, partial)
}

/// The greatest absolute component.
#[inline(always)]
pub(crate) fn max_magnitude<F: Number>(V3 { x, y, z }: V3<F>) -> F {
    x.abs().max(y.abs()).max(z.abs())
}

/// What turns a vector into a texel of this space, and back.
pub(crate) fn texel_signs(space: NormalSpace) -> Vec3 {
    match space {
        NormalSpace::Tangent(Green::Down) => Vec3::new(1.0, -1.0, 1.0),
        _ => Vec3::ONE,
    }
}

/// A unit vector's component as a channel value.
///
/// Zero lies midway between two integers, so rounding noise would speckle a flat map with both. Components within
/// an eighth of a step of zero, or within the noise, count as zero.
#[inline(always)]
pub(crate) fn to_channel(component: f32, depth: BitDepth) -> f32 {
    let noise = if depth == BitDepth::U8 { NOISE_AT_8_BITS } else { 1e-4 };
    if component.abs() < noise {
        0.5
    } else {
        component * 0.5 + 0.5
    }
}
