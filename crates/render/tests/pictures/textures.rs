//! Filtering, wrapping and colour curves.

use glam::{Affine2, Mat4, Vec2, Vec3};
use tangentry_maps::{BitDepth, srgb_to_linear};
use tangentry_render::{Precision, Shot};
use tangentry_scene::{Filter, Material, Pass, Sampler, Scene, Texture, Wrap};

use crate::support::*;

fn showing(texture: Texture) -> Scene {
    scene_of(
        quad(),
        Material {
            color_texture: Some(texture),
            ..Material::default()
        },
        Pass::Color,
    )
}

#[test]
fn every_8_bit_colour_comes_back_as_it_went_in() {
    let byte = |x: usize, y: usize| (y * 16 + x) as f32 / 255.0;
    let texel = |x, y| [byte(x, y), byte(15 - x, y), byte(y, x)];
    let scene = showing(texture(16, 16, BitDepth::U8, texel));
    everywhere(|renderer| {
        let (shown, linear) = (shoot(renderer, &scene, Shot::new(16, 16)), floats(renderer, &scene, 16));
        for [x, y] in pixels(&shown) {
            assert_eq!(rgb(&shown, x, y), Vec3::from(texel(x, y)));
            assert_color(rgb(&linear, x, y), Vec3::from(texel(x, y)).map(srgb_to_linear));
        }
    });
}

#[test]
fn sixteen_bit_colours_are_srgb_and_floats_are_linear() {
    everywhere(|renderer| {
        assert_color(
            middle(renderer, &showing(texture(3, 5, BitDepth::U16, |_, _| [0.5; 3]))),
            Vec3::splat(0.214),
        );
        assert_color(
            middle(renderer, &showing(texture(3, 5, BitDepth::F32, |_, _| [0.5; 3]))),
            Vec3::splat(0.5),
        );
    });
}

#[test]
fn a_sixteen_bit_normal_map_keeps_its_precision() {
    let normal = Vec3::new(0.003, 0.001, 1.0).normalize();
    let relief = texture(4, 4, BitDepth::U16, |_, _| (normal / 2.0 + 0.5).to_array()).into();
    let scene = scene_of(
        quad(),
        Material {
            relief: Some(relief),
            ..Material::default()
        },
        Pass::Normal,
    );
    everywhere(|renderer| assert!(tangentry_testing::degrees_between(middle(renderer, &scene), normal) < 0.005));
}

#[test]
fn each_wrap_mode_continues_the_picture_its_own_way() {
    let expected = [
        (Wrap::Repeat, [0, 1, 0, 1, 0, 1]),
        (Wrap::Clamp, [0, 0, 0, 1, 1, 1]),
        (Wrap::Mirror, [1, 0, 0, 1, 1, 0]),
    ];
    everywhere(|renderer| {
        for ((wrap, expected), filter) in expected
            .into_iter()
            .flat_map(|case| [(case, Filter::Nearest), (case, Filter::Trilinear)])
        {
            let image_from_uv = Affine2::from_scale_angle_translation(Vec2::splat(3.0), 0.0, Vec2::NEG_ONE);
            let corners = texture(2, 2, BitDepth::U8, |x, y| [x as f32, y as f32, 0.0]);
            let picture = floats(
                renderer,
                &showing(Texture {
                    image_from_uv,
                    sampler: Sampler {
                        filter,
                        wrap: [wrap; 2],
                    },
                    ..corners
                }),
                6,
            );
            for [x, y] in pixels(&picture) {
                assert_color(
                    rgb(&picture, x, y),
                    Vec3::new(expected[x] as f32, expected[y] as f32, 0.0),
                );
            }
        }
    });
}

#[test]
fn texels_blend_in_linear_light_and_nearest_does_not_blend() {
    let checker = texture(64, 64, BitDepth::U8, |x, y| [((x + y) % 2) as f32]);
    everywhere(|renderer| {
        assert_color(middle(renderer, &showing(checker.clone())), Vec3::splat(0.5));
        let mut scene = showing(texture(2, 1, BitDepth::U8, |x, _| [x as f32]));
        assert_color(rgb(&floats(renderer, &scene, 8), 3, 4), Vec3::splat(0.375));
        scene.settings.filter = Some(Filter::Nearest);
        assert_eq!(rgb(&floats(renderer, &scene, 8), 3, 4), Vec3::ZERO);
    });
}

#[test]
fn anisotropic_filtering_keeps_the_stripes_that_trilinear_blurs() {
    // The quad is squashed along the stripes, which are two pixels wide.
    let mut scene = showing(texture(64, 64, BitDepth::U8, |x, _| [(x / 2 % 2) as f32]));
    scene.objects[0].world_from_object = Mat4::from_scale(Vec3::new(1.0, 0.125, 1.0));
    everywhere(|renderer| {
        let mut contrast = |filter| {
            let mut scene = scene.clone();
            scene.settings.filter = Some(filter);
            let picture = floats(renderer, &scene, 64);
            rgb(&picture, 34, 32).x - rgb(&picture, 32, 32).x
        };
        assert!(contrast(Filter::Trilinear).abs() < 0.02);
        assert!(contrast(Filter::Anisotropic) > 0.7);
    });
}

#[test]
fn each_texture_reads_its_own_uv_set() {
    let mut mesh = quad();
    mesh.uvs
        .extend([vec![[0.75, 0.5]; 4], vec![[0.25, 0.5]; 4], vec![[0.75, 0.5]; 4]]);
    let halves = |uv_set, left: [f32; 3], right| Texture {
        uv_set,
        ..texture(2, 1, BitDepth::U8, move |x, _| [left, right][x])
    };
    let (color, emission) = (
        halves(2, [0.0, 1.0, 0.0], [0.0; 3]),
        halves(3, [0.0; 3], [0.0, 0.0, 1.0]),
    );
    let material = Material {
        color_texture: Some(color),
        emission: Vec3::ONE,
        emission_texture: Some(emission),
        ..Material::default()
    };
    everywhere(|renderer| {
        assert_color(
            middle(renderer, &scene_of(mesh.clone(), material.clone(), Pass::Color)),
            Vec3::Y,
        );
        assert_color(
            middle(renderer, &scene_of(mesh.clone(), material.clone(), Pass::Shaded)),
            Vec3::Z,
        );
    });
}

#[test]
fn an_opaque_picture_is_the_same_without_its_alpha() {
    let mut scene = showing(texture(16, 16, BitDepth::U8, |x, y| {
        [x as f32 / 16.0, y as f32 / 16.0, 0.3]
    }));
    scene.objects[0].world_from_object = Mat4::from_scale(Vec3::splat(0.4));
    scene.settings.background = tangentry_scene::Background::Color(Vec3::new(0.1, 0.5, 0.9));
    everywhere(|renderer| {
        for samples in [1, 3, 4] {
            let shot = Shot {
                samples,
                ..Shot::new(141, 75)
            };
            let rgba = shoot(renderer, &scene, shot);
            let rgb = shoot(
                renderer,
                &scene,
                Shot {
                    precision: Precision::Opaque,
                    ..shot
                },
            );
            assert!(rgb == *rgba.to_layout(3, BitDepth::U8));
        }
    });
}
