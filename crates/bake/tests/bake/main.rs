//! Bakes, conversions and padding, against answers known in closed form.

mod convert;
mod padding;

use glam::Vec3;
use tangentry_maps::Image;

/// The vector that a texel of a normal map holds.
fn vector(map: &Image, x: usize, y: usize) -> Vec3 {
    Vec3::from_slice(&map.pixel(x, y)) * 2.0 - 1.0
}

/// The column and row of every texel.
fn texels(map: &Image) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = map.width;
    (0..width * map.height).map(move |index| (index % width, index / width))
}
