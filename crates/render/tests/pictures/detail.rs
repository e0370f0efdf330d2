//! Leaving out the mip levels that a picture cannot show.

use std::sync::Arc;

use glam::{Affine2, Mat4, Vec2, Vec3};
use tangentry_maps::{BitDepth, Format, Image, encode};
use tangentry_render::{Backend, Renderer, Shot, Workload};
use tangentry_scene::{Background, Filter, ImageData, ImageSource, Material, Pass, Projection, Scene, Sky, Texture};

use crate::support::*;

/// Every mip level of it differs from the next.
fn grain(width: usize, height: usize, depth: BitDepth) -> Texture {
    texture(width, height, depth, |x, y| {
        [1, 3, 7].map(|shift| ((x >> (shift / 2)) * 7919 + (y >> (shift / 3)) * 104_729 + x * y) as f32 % 17.0 / 16.0)
    })
}

fn showing(texture: Texture) -> Scene {
    let material = Material {
        color_texture: Some(texture),
        ..Material::default()
    };
    scene_of(quad(), material, Pass::Color)
}

fn thrifty() -> Renderer {
    Renderer::new(Backend::Cpu, Workload::Stills).unwrap()
}

#[track_caller]
fn assert_as_with_every_level(renderer: &mut Renderer, scene: &Scene, side: usize) {
    let shot = Shot::new(side, side);
    let expected = shoot(&mut Renderer::default(), scene, shot);
    assert!(largest_difference(&shoot(renderer, scene, shot), &expected) <= 1.0);
}

#[test]
fn a_picture_is_the_same_without_the_levels_that_it_cannot_show() {
    let mut scene = showing(grain(2048, 2048, BitDepth::U8));
    assert_as_with_every_level(&mut thrifty(), &scene, 64);
    scene.camera = camera([2.0, 1.0, 1.5], [0.0; 3], Projection::Perspective { fov: 90.0 });
    assert_as_with_every_level(&mut thrifty(), &scene, 200);
}

#[test]
fn a_fine_pattern_in_a_jpeg_keeps_its_brightness() {
    let stripes = Image::from_fn(2048, 2048, BitDepth::U8, |x, _| [(x / 2 % 2) as f32; 3]);
    let file = ImageData::Embedded(encode(&stripes, Format::Jpeg).unwrap().into());
    let scene = showing(ImageSource::new("stripes.jpg", file, Default::default()).into());
    assert_as_with_every_level(&mut thrifty(), &scene, 64);
}

#[test]
fn odd_sides_and_16_bits_are_halved_as_the_whole_chain_halves_them() {
    assert_as_with_every_level(&mut thrifty(), &showing(grain(2051, 1100, BitDepth::U16)), 64);
}

#[test]
fn whatever_magnifies_a_texture_keeps_its_detail() {
    let grain = grain(2048, 2048, BitDepth::U8);
    let changes: [fn(&mut Scene); 5] = [
        |scene| scene.objects[0].world_from_object = Mat4::from_scale(Vec3::new(30.0, 1.0, 1.0) * 4.0),
        |scene| scene.camera = camera([0.0, 0.0, 0.05], [0.0; 3], Projection::Perspective { fov: 60.0 }),
        |scene| {
            scene.materials[0].color_texture.as_mut().unwrap().image_from_uv = Affine2::from_scale(Vec2::splat(0.02))
        },
        |scene| Arc::make_mut(&mut scene.objects[0].mesh).uvs[0].fill([0.3, 0.3]),
        |scene| scene.settings.filter = Some(Filter::Nearest),
    ];
    for change in changes {
        let mut scene = showing(grain.clone());
        let mut renderer = thrifty();
        // What it has kept from a picture that needed less must not be used.
        shoot(&mut renderer, &scene, Shot::new(64, 64));
        change(&mut scene);
        assert_as_with_every_level(&mut renderer, &scene, 64);
    }
}

#[test]
fn a_sky_behind_the_model_keeps_the_detail_that_shows() {
    let mut scene = scene_of(quad(), Material::default(), Pass::Shaded);
    scene.environment.sky = Sky::Image(grain(6 * 1024, 1024, BitDepth::U8).image);
    scene.camera = camera([0.0, 0.0, 20.0], [0.0; 3], Projection::Perspective { fov: 20.0 });
    let mut renderer = thrifty();
    shoot(&mut renderer, &scene, Shot::new(64, 64));
    scene.settings.background = Background::Environment;
    assert_as_with_every_level(&mut renderer, &scene, 64);
}
