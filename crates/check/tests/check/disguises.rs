//! What looks like a fault and is none, and faults that look like others.

use glam::{Mat4, Vec3};
use tangentry_check::{CheckOptions, Code, Severity, check_image};
use tangentry_maps::adjust::Axis;
use tangentry_maps::{BitDepth, Curve, Green, Image, Target};
use tangentry_scene::{Mesh, Scene};

use crate::images::{flipped, for_target};
use crate::planting::bakes::{Body, Recipe};
use crate::planting::faults::{islands, plant_in_island};
use crate::planting::{map, with_map};
use crate::{BALL, CRATE, assert_repaired, check, faults, hill_heights, hills};

fn each_pixel(image: &Image, change: impl Fn([f32; 4]) -> [f32; 3] + Sync) -> Image {
    Image::from_fn(image.width, image.height, BitDepth::U8, |x, y| {
        change(image.pixel(x, y))
    })
}

#[test]
fn a_bake_that_only_undoes_bent_normals_is_read_by_its_mesh() {
    let recipe = Recipe {
        studs: 0,
        size: 256,
        ..Recipe::new(Body::Crate)
    };
    let mut low = recipe.low();
    let in_cross = |(&[x, y, z], &face): (&[f32; 3], &[f32; 3])| {
        let [across, up] = match face {
            [0.0, 0.0, 1.0] => [x, y],
            [0.0, 0.0, _] => [4.0 - x, y],
            [side, 0.0, _] => [side * (2.0 - z), y],
            [_, side, _] => [x, side * (2.0 - z)],
        };
        [(across + 3.5) / 9.0, (4.5 - up) / 9.0]
    };
    low.uvs[0] = low.positions.iter().zip(&low.normals).map(in_cross).collect();
    low.normals = low
        .positions
        .iter()
        .map(|&point| Vec3::from(point).normalize().into())
        .collect();
    let scene = recipe.bake_onto(low.with_tangents(0).unwrap());
    let report = check(&scene);
    assert_eq!((faults(&report), report.maps[0].green), (Vec::new(), Some(Green::Up)));
    for (axis, code, green) in [
        (Axis::Y, Code::GreenFlipped, Green::Down),
        (Axis::X, Code::RedFlipped, Green::Up),
    ] {
        let wrong = with_map(&scene, "map", flipped(pixels(&scene), axis));
        assert_eq!(check(&wrong).maps[0].green, Some(green));
        assert_repaired(&wrong, &[(code, Severity::Error)], &scene);
    }
}

#[test]
fn one_flipped_face_of_a_plain_bevelled_cube_is_found() {
    let scene = Recipe {
        studs: 0,
        size: 256,
        seed: 2,
        ..Recipe::new(Body::Crate)
    }
    .bake();
    for island in &islands(&scene) {
        assert_repaired(
            &plant_in_island(&scene, island, false),
            &[(Code::MixedGreen, Severity::Error)],
            &scene,
        );
    }
}

fn pixels(scene: &Scene) -> Image {
    Image::clone(&map(scene))
}

#[test]
fn exchanged_red_and_blue_are_put_back() {
    let bgr = |image: &Image| each_pixel(image, |[r, g, b, _]| [b, g, r]);
    for scene in [&*CRATE, &*BALL] {
        assert_repaired(
            &with_map(scene, "map", bgr(&pixels(scene))),
            &[(Code::AxesSwapped, Severity::Error)],
            scene,
        );
    }
    let report = check_image("wall_normal.png", bgr(&hills()), &CheckOptions::default());
    assert!(report.repaired_image(bgr(&hills())) == hills());
}

#[test]
fn a_map_flipped_after_a_colour_curve_is_not_normalised() {
    let encoded = each_pixel(&hills(), |[r, g, b, _]| {
        [r, g, b].map(|value| Curve::SrgbDecoded.undo(value))
    });
    let wrong = flipped(encoded.clone(), Axis::Y);
    let report = check_image("wall_normal.png", wrong.clone(), &for_target(Target::Gltf));
    // A flip alone would leave the curve for a second fix, so none is made.
    assert!(report.fails() && report.repaired_image(wrong.clone()) == wrong);
}

#[test]
fn a_mask_in_the_one_grey_of_unit_length_is_no_normal_map() {
    let mask = Image::from_fn(64, 64, tangentry_maps::BitDepth::U8, |x, _| match x % 8 {
        0 => [0.2, 0.3, 0.5],
        _ => [201.0 / 255.0; 3],
    });
    let report = crate::check(&crate::planted::on_shape(tangentry_scene::Shape::Quad, mask));
    assert_eq!(crate::faults(&report), [(Code::NotANormalMap, Severity::Error)]);
}

#[test]
fn tinted_textures_and_lavender_artwork_get_no_error() {
    for tint in [[120.0, 130.0, 240.0], [188.0, 188.0, 255.0], [55.0, 55.0, 255.0]] {
        let texture = each_pixel(&hill_heights(), |[shade, ..]| {
            tint.map(|value| value / 255.0 * (0.9 + 0.2 * shade))
        });
        for target in [Target::Gltf, Target::Unreal] {
            let report = check_image("cloth.png", texture.clone(), &for_target(target));
            let codes: Vec<_> = report
                .findings
                .iter()
                .map(|finding| (finding.code, finding.severity))
                .collect();
            assert_eq!(codes, [(Code::NoNormalMap, Severity::Note)]);
        }
    }
    let button = Image::from_fn(64, 32, BitDepth::U8, |_, _| [0.74, 0.74, 1.0]);
    let report = check_image("button_normal.png", button, &CheckOptions::default());
    assert_eq!(faults(&report), []);
}

#[test]
fn meshes_that_share_an_atlas_are_judged_apart() {
    let size = pixels(&BALL).width;
    let halves = [pixels(&BALL), pixels(&CRATE)];
    let atlas = |halves: [Image; 2]| {
        let joined = Image::from_fn(2 * size, size, BitDepth::U16, |x, y| {
            halves[x / size].pixel(x % size, y)
        });
        let mut scene = with_map(&BALL, "map", joined);
        scene.objects = vec![BALL.objects[0].clone(), CRATE.objects[0].clone()];
        for (side, object) in scene.objects.iter_mut().enumerate() {
            let mut mesh = Mesh::clone(&object.mesh);
            mesh.uvs[0]
                .iter_mut()
                .for_each(|uv| uv[0] = (uv[0] + side as f32) / 2.0);
            object.mesh = mesh.into();
            object.world_from_object = Mat4::from_translation(Vec3::X * 3.0 * side as f32);
        }
        scene.materials[0].occlusion_texture = None;
        scene
    };
    let wrong = atlas([halves[0].clone(), flipped(halves[1].clone(), Axis::Y)]);
    assert_repaired(&wrong, &[(Code::MixedGreen, Severity::Error)], &atlas(halves));
}
