//! Vector arithmetic that rounds as the reference does: nothing is fused, so every CPU gives the same bits.

use tangentry_lanes::{Number, Scalar, V3};

/// One vector.
pub type Vector = V3<Scalar>;

/// A vector shorter than this loses bits when it is squared.
pub const MIN_LENGTH: f32 = 1e-18;

#[inline(always)]
pub fn dot<F: Number>(a: V3<F>, b: V3<F>) -> F {
    a.x * b.x + a.y * b.y + a.z * b.z
}

/// The magnitude of the largest component.
#[inline(always)]
pub fn max_abs<F: Number>(vector: V3<F>) -> F {
    vector.x.abs().max(vector.y.abs()).max(vector.z.abs())
}

/// The unit vector in this direction. Zero stays zero.
#[inline(always)]
pub fn unit<F: Number>(vector: V3<F>) -> V3<F> {
    let factor = dot(vector, vector).sqrt().recip();
    vector.scale(F::select(
        max_abs(vector).above(f32::MIN_POSITIVE),
        factor,
        factor.constant(1.0),
    ))
}

/// The unit vector in this direction, unless its squared length is out of the normal range. Unlike [`unit`], it
/// turns a vector along an axis into exactly that axis.
#[inline(always)]
pub fn quick_direction(vector: Vector) -> Option<[f32; 3]> {
    let square = dot(vector, vector).0;
    square
        .is_normal()
        .then(|| <[f32; 3]>::from(vector).map(|component| component / square.sqrt()))
}

/// The part of `vector` in the plane of a unit `normal`.
#[inline(always)]
pub fn project_to_plane<F: Number>(vector: V3<F>, normal: V3<F>) -> V3<F> {
    vector - normal.scale(dot(normal, vector))
}

/// The unit vector in this direction, however long or short it is, unless it is zero or not finite.
pub fn direction(vector: Vector) -> Option<Vector> {
    let [x, y, z] = <[f32; 3]>::from(vector).map(f64::from);
    let length = (x * x + y * y + z * z).sqrt();
    length
        .is_normal()
        .then(|| [x, y, z].map(|component| (component / length) as f32).into())
}

/// A tangent along `vector` or, if that has no direction, any that is perpendicular to `normal`.
pub fn tangent_along(vector: Vector, normal: Vector, w: f32) -> [f32; 4] {
    let [x, y, z] = direction(vector).unwrap_or_else(|| perpendicular(normal)).into();
    [x, y, z, w]
}

fn perpendicular(normal: Vector) -> Vector {
    let normal = direction(normal).unwrap_or([0.0, 0.0, 1.0].into());
    // Any axis will do that is well away from the normal.
    let axis = if normal.x.0.abs() < 0.9 {
        [1.0, 0.0, 0.0]
    } else {
        [0.0, 1.0, 0.0]
    };
    unit(project_to_plane(axis.into(), normal))
}
