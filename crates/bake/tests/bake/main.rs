//! Bakes, conversions and padding, against answers known in closed form.

mod convert;
mod defaults;
mod faults;
mod layouts;
mod maps;
mod mesh_maps;
mod meshes;
mod normals;
mod padding;
mod random;
mod rays;
mod sampling;
mod slivers;

use glam::{Vec2, Vec3};
use tangentry_bake::{Baked, Map, Options, bake};
use tangentry_maps::{BitDepth, Image};
use tangentry_scene::Scene;
use tangentry_testing::degrees_between;

/// The vector that a texel of a normal map holds.
fn vector(map: &Image, x: usize, y: usize) -> Vec3 {
    Vec3::from_slice(&map.pixel(x, y)) * 2.0 - 1.0
}

/// The column and row of every texel.
fn texels(map: &Image) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = map.width;
    (0..width * map.height).map(move |index| (index % width, index / width))
}

fn uv_of(map: &Image, (x, y): (usize, usize)) -> Vec2 {
    (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(map.width as f32, map.height as f32)
}

/// Options for a square 16-bit map.
fn sized(side: usize) -> Options {
    Options {
        size: [side; 2],
        bits: Some(BitDepth::U16),
        ..Options::default()
    }
}

fn map_of(baked: &Baked, map: Map) -> &Image {
    baked.texture_sets[0].map(map).unwrap()
}

/// The first normal map of a bake in which no ray may miss.
#[track_caller]
fn normal_map(low: &Scene, high: &Scene, options: &Options) -> Image {
    let baked = bake(low, high, options).unwrap();
    assert_eq!(baked.texture_sets[0].texels.missed, 0);
    map_of(&baked, Map::Normal).clone()
}

/// The mean and the greatest angle between a map and the normals expected at its UVs.
fn errors(map: &Image, expected: impl Fn(Vec2) -> Option<Vec3>) -> (f64, f64) {
    let error = |(x, y)| expected(uv_of(map, (x, y))).map(|normal| degrees_between(vector(map, x, y), normal));
    let all: Vec<f64> = texels(map).filter_map(error).collect();
    (
        all.iter().sum::<f64>() / all.len() as f64,
        all.into_iter().fold(0.0, f64::max),
    )
}

#[track_caller]
fn assert_texel(map: &Image, [x, y]: [usize; 2], expected: Vec3) {
    assert!(
        degrees_between(vector(map, x, y), expected) < 0.5,
        "{} is not {expected}",
        vector(map, x, y)
    );
}

const LEFT: Vec3 = Vec3::new(-0.6, 0.0, 0.8);
const RIGHT: Vec3 = Vec3::new(0.6, 0.0, 0.8);
const UP: Vec3 = Vec3::new(0.0, 0.6, 0.8);
