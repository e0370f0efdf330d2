//! The crate's tests, in one binary.

mod adjusting;
mod animations;
mod blending;
mod codecs;
mod evidence;
mod foreign;
mod heights;
mod reduced;
mod reshaping;
mod rewriting;
mod textures;

use std::f32::consts::TAU;

use tangentry_maps::height::{ToNormals, to_normals};
use tangentry_maps::{BitDepth, Image};

/// A repeatable value from 0 to 1 for each `key`.
fn noise(key: usize) -> f32 {
    let mixed = (key as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as f32 / (1 << 24) as f32
}

/// An image with smooth parts, flat parts and noise.
fn varied(width: usize, height: usize, channels: usize, depth: BitDepth) -> Image {
    let value = |x: usize, y: usize, channel: usize| match y / 9 % 3 {
        0 => noise((y * width + x) * 4 + channel),
        1 => (x + 2 * y + 20 * channel) as f32 % 97.0 / 97.0,
        _ => 0.25,
    };
    let image = Image::from_fn(width, height, depth, |x, y| {
        [0, 1, 2, 3].map(|channel| value(x, y, channel))
    });
    image.to_layout(channels, depth).into_owned()
}

/// The vector that a texel holds.
fn normal(image: &Image, x: usize, y: usize) -> [f32; 3] {
    let [r, g, b, _] = image.pixel(x, y);
    [r, g, b].map(|value| 2.0 * value - 1.0)
}

/// Every column and row of an image.
fn places(image: &Image) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = image.width;
    (0..width * image.height).map(move |index| (index % width, index / width))
}

/// Smooth hills that tile, with heights from 0 to 1.
fn hills(width: usize, height: usize) -> Image {
    Image::from_fn(width, height, BitDepth::F32, |x, y| {
        let (u, v) = ((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
        let waves = [(1.0, 2.0), (3.0, -1.0), (-2.0, 5.0), (6.0, 4.0), (7.0, -3.0)]
            .into_iter()
            .enumerate();
        [0.5 + waves
            .map(|(key, (a, b))| 0.1 * ((a * u + b * v + noise(key)) * TAU).sin())
            .sum::<f32>()]
    })
}

/// The OpenGL normal map of [`hills`] whose white is 5% of its width high.
fn hill_normals(width: usize, height: usize, bits: BitDepth) -> Image {
    to_normals(
        &hills(width, height),
        &ToNormals {
            depth: 0.05,
            bits,
            ..ToNormals::default()
        },
    )
}

/// The mean and the greatest angle between the vectors of two maps, in degrees.
fn angles(a: &Image, b: &Image) -> (f64, f64) {
    assert_eq!((a.width, a.height), (b.width, b.height));
    let all: Vec<_> = places(a)
        .map(|(x, y)| tangentry_testing::degrees_between(normal(a, x, y), normal(b, x, y)))
        .collect();
    (
        all.iter().sum::<f64>() / all.len() as f64,
        all.into_iter().fold(0.0, f64::max),
    )
}

/// A float map of the vectors that `vector` gives.
fn vectors(width: usize, height: usize, vector: impl Fn(usize, usize) -> [f32; 3] + Sync) -> Image {
    Image::from_fn(width, height, BitDepth::F32, |x, y| {
        vector(x, y).map(|value| 0.5 + value / 2.0)
    })
}
