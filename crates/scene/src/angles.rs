//! Angles between directions.

use glam::Vec3;

/// The angle between two vectors of any length. Unlike [`Vec3::angle_between`], it is accurate near 0° and 180°.
pub fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    a.cross(b).length().atan2(a.dot(b)).to_degrees()
}
