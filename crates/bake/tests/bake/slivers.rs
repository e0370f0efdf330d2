//! Long, thin triangles that lie across the axes, for which the tree turns its boxes.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec2, Vec3};
use proptest::prelude::*;
use tangentry_bake::{Baked, ClosestPoints, Map, Options, bake};
use tangentry_scene::{Mesh, Object};
use tangentry_testing::seeded;

use crate::meshes::*;
use crate::{errors, map_of, sized, texels};

const RADIUS: f32 = 0.1;
const LOW_SIDES: u32 = 16;

/// A pipe of two units along Y, whose triangles run its whole length. Its UVs are one strip.
fn pipe(sides: u32) -> Mesh {
    let mut mesh = Mesh {
        uvs: vec![Vec::new()],
        ..Mesh::default()
    };
    for side in 0..=sides {
        let (x, z) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
        for v in [0.0, 1.0] {
            mesh.positions.push([RADIUS * x, 1.0 - 2.0 * v, RADIUS * z]);
            mesh.normals.push([x, 0.0, z]);
            mesh.uvs[0].push([side as f32 / sides as f32, v]);
        }
    }
    let quad = |side: u32| [0, 1, 3, 0, 3, 2].map(|corner| 2 * side + corner);
    mesh.indices = (0..sides).flat_map(quad).collect();
    mesh
}

/// A pipe that is baked with a second one beside it, whose axis is three radii along X.
fn baked_pipe(rotation: Quat) -> Baked {
    let at = |mesh: Mesh, x: f32| Object {
        world_from_object: Mat4::from_quat(rotation) * Mat4::from_translation(Vec3::X * x),
        ..Object::new(mesh, 0)
    };
    let options = Options {
        maps: vec![Map::Height, Map::Occlusion, Map::Thickness],
        high_scale: Some(1.0),
        front: Some(0.01),
        rear: Some(0.01),
        height_range: Some(0.004),
        occlusion_distance: Some(1.0),
        thickness_distance: Some(0.2),
        skew_correction: Some(0.0),
        size: [128, 32],
        ..sized(0)
    };
    let high = scene_of([at(pipe(640), 0.0), at(pipe(640), 3.0 * RADIUS)]);
    bake(&scene_of([at(pipe(LOW_SIDES), 0.0)]), &high, &options).unwrap()
}

#[test]
fn a_slanted_pipe_bakes_to_its_closed_form() {
    let baked = baked_pipe(Quat::from_scaled_axis(Vec3::new(0.7, 0.3, 0.8)));
    assert_eq!(baked.texture_sets[0].texels.missed, 0);
    // Rays and the low mesh's own normals both lead away from the axis.
    assert!(errors(map_of(&baked, Map::Normal), |_| Some(Vec3::Z)).1 < 0.1);
    let height = map_of(&baked, Map::Height);
    for (x, y) in texels(height) {
        let (sin, cos) = (TAU / LOW_SIDES as f32 / 2.0).sin_cos();
        let across = ((x as f32 + 0.5) / 8.0).fract() * 2.0 - 1.0;
        let expected = RADIUS * (1.0 - Vec2::new(across * sin, cos).length());
        assert!(((height.pixel(x, y)[0] * 2.0 - 1.0) * 0.004 - expected).abs() < 3e-5);
    }
    // An endless cylinder whose axis is two radii away hides half of the sky. The far side sees all of its own.
    let occlusion = map_of(&baked, Map::Occlusion);
    assert!((occlusion.pixel(32, 16)[0] - 0.5).abs() < 0.04);
    assert_eq!(occlusion.pixel(96, 16)[0], 1.0);

    let upright = baked_pipe(Quat::IDENTITY);
    for map in [Map::Occlusion, Map::Thickness] {
        let [one, other] = [&baked, &upright].map(|baked| map_of(baked, map));
        let differences = texels(one).map(|(x, y)| (one.pixel(x, y)[0] - other.pixel(x, y)[0]).abs());
        assert!(differences.sum::<f32>() / (128.0 * 32.0) < 0.01, "{map}");
    }
}

#[test]
fn the_gap_to_a_slanted_pipe_is_the_height_of_its_arcs() {
    let [low, high] = [LOW_SIDES, 640].map(|sides| {
        scene_of([Object {
            world_from_object: Mat4::from_quat(Quat::from_scaled_axis(Vec3::new(0.7, 0.3, 0.8))),
            ..Object::new(pipe(sides), 0)
        }])
    });
    let gap = RADIUS * (1.0 - (TAU / LOW_SIDES as f32 / 2.0).cos());
    let rear = bake(&low, &high, &sized(8)).unwrap().measures.rear;
    assert!((rear / (2.0 * gap) - 1.0).abs() < 1e-3, "{rear}");
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn the_nearest_point_among_bundles_of_slivers_is_that_of_the_nearest_sliver(
        bundles in prop::collection::vec((prop::array::uniform3(-3.0f32..3.0), prop::array::uniform3(-1.0f32..1.0)), 1..5),
        points in prop::collection::vec(prop::array::uniform3(-1.5f32..1.5), 10),
    ) {
        let mesh = pipe(100);
        let mut positions: Vec<[f32; 3]> = Vec::new();
        let mut triangles = Vec::new();
        for (turn, shift) in bundles {
            let first = positions.len() as u32;
            triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|vertex| vertex + first)));
            let place = |&point: &[f32; 3]| Quat::from_scaled_axis(turn.into()) * Vec3::from(point) + Vec3::from(shift);
            positions.extend(mesh.positions.iter().map(|point| place(point).to_array()));
        }
        let distance = |triangles: &[[u32; 3]], point: Vec3| {
            let (index, weights) = ClosestPoints::new(&positions, triangles).find(point, Vec3::Y, 10.0)?;
            let corners = triangles[index].map(|vertex| Vec3::from(positions[vertex as usize]));
            Some(point.distance((0..3).map(|corner| corners[corner] * weights[corner]).sum()))
        };
        for point in points.into_iter().map(Vec3::from) {
            let least = triangles.chunks(1).filter_map(|one| distance(one, point)).fold(f32::MAX, f32::min);
            prop_assert!((distance(&triangles, point).unwrap() - least).abs() < 1e-5);
        }
    }
}
