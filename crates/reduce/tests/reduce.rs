//! Reductions of shapes whose right result is known, and of anything at all.
#![cfg(feature = "meshopt")]

use std::collections::HashMap;

use glam::{Mat4, Vec2, Vec3, Vec4};
use proptest::prelude::*;
use tangentry_io::{Context, Progress};
use tangentry_maps::{BitDepth, Image, linear_to_srgb};
use tangentry_reduce::{Options, Reduced, reduce, unwrap};
use tangentry_scene::{Alpha, ImageSource, Material, Mesh, Object, Scene, SourceFormat, Texture};
use tangentry_testing::seeded;

/// A grid of quads, given the position at each point of the unit square, which is also its UV.
fn grid(side: u32, position: impl Fn(Vec2) -> Vec3) -> Mesh {
    let uv = |index: u32| [index % (side + 1), index / (side + 1)].map(|step| step as f32 / side as f32);
    let uvs: Vec<_> = (0..(side + 1).pow(2)).map(uv).collect();
    let firsts = (0..side * side).map(|quad| quad / side * (side + 1) + quad % side);
    Mesh {
        positions: uvs.iter().map(|&uv| position(uv.into()).into()).collect(),
        uvs: vec![uvs],
        indices: firsts
            .flat_map(|first| [0, 1, side + 2, 0, side + 2, side + 1].map(|step| first + step))
            .collect(),
        ..Mesh::default()
    }
}

fn scene(objects: impl IntoIterator<Item = Object>) -> Scene {
    Scene {
        objects: objects.into_iter().collect(),
        materials: vec![Material::default(); 3],
        ..Scene::default()
    }
}

fn budget(triangles: usize) -> Options {
    Options {
        triangles: Some(triangles),
        size: 256,
        ..Options::default()
    }
}

fn reduced(source: Scene, options: &Options) -> Reduced {
    let mut reduction = reduce(source, SourceFormat::Gltf, options, &Context::default()).unwrap();
    assert_eq!(reduction.warnings, []);
    reduction.levels.remove(0)
}

#[test]
fn a_cube_of_six_loose_sides_keeps_its_corners_and_has_a_seam_on_each_hard_edge() {
    let side = |index: usize| {
        let sign = if index < 3 { 1.0 } else { -1.0 };
        let mesh = grid(32, |uv| {
            let mut point = [(2.0 * uv.x - 1.0) * sign, 2.0 * uv.y - 1.0, sign];
            point.rotate_left(index % 3);
            point.into()
        });
        Object::new(mesh, 0)
    };
    let options = Options {
        error: Some(1e-3),
        size: 256,
        ..Options::default()
    };
    let result = reduced(scene((0..6).map(side)), &options);
    assert_eq!((result.statistics.triangles, result.statistics.islands), (12, 6));
    assert!(result.statistics.difference.degrees < 0.5, "{:?}", result.statistics);
    // Six squares in rows of three fill two thirds, less their gaps.
    assert!(result.statistics.map_used > 0.6, "{:?}", result.statistics);
    let mesh = &result.scene.objects[0].mesh;
    let mut normals_at_uvs = HashMap::new();
    for (vertex, &normal) in mesh.normals.iter().enumerate() {
        assert!(Vec3::from(mesh.positions[vertex]).abs().abs_diff_eq(Vec3::ONE, 1e-3));
        assert!(Vec3::from(normal).abs().max_element() > 0.9999);
        assert_eq!(
            *normals_at_uvs
                .entry(mesh.uvs[0][vertex].map(f32::to_bits))
                .or_insert(normal),
            normal
        );
    }
}

#[test]
fn a_hard_edge_that_ends_within_a_surface_is_a_seam() {
    let fin = grid(120, |uv| {
        let height = (1.0 - 9.0 * (uv.x - 0.5).powi(2)).max(0.0) * 0.04;
        uv.extend((height - (uv.y - 0.5).abs()).max(0.0))
    });
    let result = reduced(scene([Object::new(fin, 0)]), &budget(150));
    let mesh = &result.scene.objects[0].mesh;
    let mut sides = HashMap::new();
    let mut hard_edges = 0;
    for &[a, b, c] in mesh.triangles() {
        for edge in [[a, b], [b, c], [c, a]] {
            let [from, to] = edge.map(|vertex| vertex as usize);
            let key = |ends: [usize; 2]| ends.map(|vertex| mesh.positions[vertex].map(f32::to_bits));
            sides.insert(key([from, to]), from);
            let Some(&twin) = sides.get(&key([to, from])) else {
                continue;
            };
            if Vec3::from(mesh.normals[to]).dot(mesh.normals[twin].into()) < 0.9 {
                hard_edges += 1;
                assert!(Vec2::from(mesh.uvs[0][to]).distance(mesh.uvs[0][twin].into()) > 1.9 / 256.0);
            }
        }
    }
    assert!(hard_edges > 0);
}

#[test]
fn a_noisy_open_sheet_keeps_its_border() {
    let noisy = grid(200, |uv| {
        uv.extend(0.05 * (6.0 * uv.x).sin() + 3e-4 * (9e4 * uv.x * uv.y).sin())
    });
    let result = reduced(scene([Object::new(noisy, 0)]), &budget(300));
    let mesh = &result.scene.objects[0].mesh;
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| Vec2::from_slice(&mesh.positions[vertex as usize]));
        (b - a).perp_dot(c - a) / 2.0
    };
    assert!(mesh.triangles().len() <= 300);
    assert!((mesh.triangles().iter().map(area).sum::<f32>() - 1.0).abs() < 0.005);
}

#[test]
fn the_border_of_a_disc_lies_across_the_circle_and_not_within_it() {
    let disc = grid(100, |uv| {
        let square = uv * 2.0 - 1.0;
        (square.normalize_or_zero() * square.abs().max_element()).extend(0.0)
    });
    let result = reduced(scene([Object::new(disc, 0)]), &budget(30));
    let mesh = &result.scene.objects[0].mesh;
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| Vec2::from_slice(&mesh.positions[vertex as usize]));
        (b - a).perp_dot(c - a) / 2.0
    };
    // A polygon of 32 corners on the circle would lack 0.6% of it.
    let fraction = mesh.triangles().iter().map(area).sum::<f32>() / std::f32::consts::PI;
    assert!((fraction - 1.0).abs() < 0.002, "{fraction}");
}

#[test]
fn a_mesh_that_is_unwrapped_in_pieces_keeps_its_triangles_and_an_even_density() {
    let sheet = grid(64, |uv| {
        uv.extend((0.5 - uv.x).max(0.0) * 0.1 * (20.0 * uv.x).sin() * (20.0 * uv.y).cos())
    });
    let mut object = Object::new(sheet.clone(), 0);
    unwrap(&mut [&mut object], 0, 512, &Progress::default()).unwrap();
    let corners = |mesh: &Mesh| Vec::from_iter(mesh.indices.iter().map(|&vertex| mesh.positions[vertex as usize]));
    assert!(corners(&object.mesh) == corners(&sheet));
    let area_in_map = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| Vec2::from(object.mesh.uvs[0][vertex as usize]));
        (b - a).perp_dot(c - a).abs()
    };
    let areas: Vec<_> = object.mesh.triangles().iter().map(area_in_map).collect();
    let mean = areas.iter().sum::<f32>() / areas.len() as f32;
    assert!(areas.iter().all(|area| (0.5..2.0).contains(&(area / mean))));
}

#[test]
fn materials_are_merged_by_their_alpha_and_keep_their_values() {
    let sheet = |material: usize| Object {
        world_from_object: Mat4::from_translation(Vec3::X * 2.0 * material as f32),
        ..Object::new(grid(8, |uv| uv.extend(0.0)), material)
    };
    let mut source = scene((0..3).map(sheet));
    let tilted = Image::from_fn(4, 4, BitDepth::U16, |_, _| [0.8, 0.5, 0.9]);
    source.materials[0].relief = Some(Texture::from(ImageSource::from_pixels("", tilted)).into());
    source.materials[0].roughness = 0.2;
    source.materials[1].metallic = 1.0;
    source.materials[1].emission = Vec3::new(4.0, 1.0, 0.0);
    source.materials[2].alpha = Alpha::Blend;
    source.materials[2].color = Vec4::new(0.1, 0.2, 0.8, 0.6);
    let result = reduced(source.clone(), &budget(12));
    assert!(result.statistics.difference.degrees < 0.5, "{:?}", result.statistics);
    assert_eq!(result.scene.objects.len(), 2);
    for object in &result.scene.objects {
        let (mesh, found) = (&object.mesh, &result.scene.materials[object.material]);
        for triangle in mesh.triangles() {
            let uv = triangle
                .iter()
                .map(|&vertex| Vec2::from(mesh.uvs[0][vertex as usize]))
                .sum::<Vec2>()
                / 3.0;
            let texel = |texture: &Texture| {
                Vec4::from(
                    texture
                        .image
                        .image()
                        .unwrap()
                        .pixel((uv.x * 256.0) as usize, (uv.y * 256.0) as usize),
                )
            };
            let expected = &source.materials[(mesh.positions[triangle[0] as usize][0] / 2.0 + 0.25) as usize];
            assert_eq!(found.alpha, expected.alpha);
            let color = expected.color.truncate().map(linear_to_srgb).extend(expected.color.w);
            assert!(texel(found.color_texture.as_ref().unwrap()).abs_diff_eq(color, 0.004));
            let data = texel(&found.roughness_texture.as_ref().unwrap().0);
            assert!(Vec2::new(data.y, data.z).abs_diff_eq(Vec2::new(expected.roughness, expected.metallic), 0.004));
            let emission = (expected.emission / found.emission).map(linear_to_srgb);
            assert!(
                texel(found.emission_texture.as_ref().unwrap())
                    .truncate()
                    .abs_diff_eq(emission, 0.004)
            );
        }
    }
}

#[test]
fn a_model_far_from_the_origin_keeps_its_place_and_its_detail() {
    let wavy = grid(100, |uv| uv.extend(0.01 * (30.0 * uv.x).sin())).with_crease_normals(60.0);
    let [near, far] = [0.0, 4e6].map(|x| {
        let object = Object {
            world_from_object: Mat4::from_translation(Vec3::X * x),
            ..Object::new(wavy.clone(), 0)
        };
        reduced(scene([object]), &budget(200))
    });
    assert_eq!(far.scene.objects[0].world_from_object.w_axis.x, 4e6);
    assert!(near.scene.objects[0].mesh == far.scene.objects[0].mesh);
    assert!(far.statistics.difference.degrees < 0.5, "{:?}", far.statistics);
}

/// Triangles among a few points of a grid, so that many are degenerate, doubled or non-manifold.
fn soup() -> impl Strategy<Value = Mesh> {
    let points = prop::collection::vec(prop::array::uniform3(-3i8..=3), 24);
    (points, prop::collection::vec(prop::array::uniform3(0u32..24), 1..120)).prop_map(|(points, triangles)| Mesh {
        positions: points.iter().map(|point| point.map(f32::from)).collect(),
        indices: triangles.into_flattened(),
        ..Mesh::default()
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_triangles_give_a_model_within_its_budget_or_an_error(
        meshes in prop::collection::vec((soup(), 0usize..3), 1..3),
        scale in prop::sample::select(vec![1e-6, 1.0, -1.0, 1e6]),
        triangles in 4usize..100,
        compress: bool,
    ) {
        let world_from_object = Mat4::from_scale(Vec3::splat(scale));
        let mut source = scene(meshes.into_iter().map(|(mesh, material)| Object { world_from_object, ..Object::new(mesh, material) }));
        source.materials[2].alpha = Alpha::Mask(0.5);
        let options = Options { size: 64, compress, ..budget(triangles) };
        let levels = reduce(source, SourceFormat::Gltf, &options, &Context::default()).unwrap_or_default().levels;
        for level in levels {
            prop_assert!((1..=triangles).contains(&level.statistics.triangles));
            for object in &level.scene.objects {
                prop_assert!(object.mesh.positions.as_flattened().iter().all(|value| value.is_finite()));
                prop_assert!(object.mesh.uvs[0].as_flattened().iter().all(|value| (0.0..=1.0).contains(value)));
            }
        }
    }
}
