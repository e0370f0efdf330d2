//! MikkTSpace against the C reference.

use std::hash::{DefaultHasher, Hasher};
use std::process::Command;

use proptest::prelude::*;
use tangentry_tangents::Method;
use tangentry_testing::{degrees_between, seeded};

use crate::meshes::{self, LATTICE, fan, scattered, sheet};
use crate::reference::{Polygons, assert_matches};

fn compare(mesh: &Polygons) -> usize {
    assert_matches(&mesh.tangents(Method::MikkTSpace), &mesh.reference(), "the mesh")
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn mirrored_sheets_of_triangles_and_quads_match(mesh in meshes::sheets()) {
        // The reference has no direction only at the rare corner whose angle rounds to zero.
        prop_assert!(compare(&mesh) * 10 >= mesh.triangulate().0.len() * 9);
    }

    #[test]
    fn degenerate_faces_and_collapsed_uvs_match(mesh in meshes::pinched_sheets()) {
        compare(&mesh);
    }

    #[test]
    fn non_manifold_meshes_with_exact_ties_match(mesh in meshes::tangles(LATTICE)) {
        compare(&mesh);
    }

    #[test]
    fn non_manifold_meshes_in_general_position_match(mesh in meshes::tangles(&[-2.3, -0.71, 0.013, 0.4, 0.97, 1.1, 5.9])) {
        compare(&mesh);
    }

    #[test]
    fn unwelded_meshes_match(mesh in meshes::all()) {
        compare(&mesh.unwelded());
    }
}

#[test]
fn scattered_uvs_match_whether_few_or_most_collapse() {
    for places in [2, 3, 16, 4096] {
        for quads in [0, 3] {
            let mesh = scattered(sheet(40, |cell| cell % 7 < quads), places);
            assert!(compare(&mesh) > 9000);
        }
    }
}

/// Rings on either side of the longest that is summed in SIMD, with collapsed triangles among the others.
#[test]
fn scattered_fans_match() {
    for triangles in 3..40 {
        for places in [2, 3, 5] {
            compare(&scattered(fan(triangles, 1.0), places));
        }
    }
}

#[test]
fn fans_of_every_size_match() {
    for triangles in (3..70).chain([255, 256]) {
        for turns in [1.0, -1.0, 2.0, 3.0] {
            let mut mesh = fan(triangles, turns);
            compare(&mesh);
            mesh.faces.remove(1);
            compare(&mesh);
        }
    }
    assert_eq!(compare(&fan(2000, 1.0)), 6000);
}

#[test]
fn two_closed_fans_on_one_vertex_stay_apart() {
    let mut mesh = fan(3, 1.0);
    for [u, v] in mesh.uvs.clone().split_off(1) {
        mesh.push([u - 0.5 * v, v + 0.5 * u, 0.0], [0.0, 0.0, 1.0], [u, v]);
    }
    mesh.faces.extend([vec![0, 4, 5], vec![0, 5, 6], vec![0, 6, 4]]);
    let tangents = mesh.tangents(Method::MikkTSpace);
    assert!(tangents[0][1].abs() < 1e-6 && tangents[9][1] > 0.4, "{tangents:?}");
    compare(&mesh);
}

#[test]
fn a_mesh_large_enough_for_threads_matches_on_any_number_of_them() {
    let mut mesh = sheet(150, |cell| cell % 3 == 0);
    for vertex in (1..mesh.uvs.len()).step_by(5) {
        mesh.uvs[vertex] = mesh.uvs[vertex - 1];
    }
    mesh.positions[500] = mesh.positions[501];
    compare(&mesh);
    let [one, two, seven] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            mesh.tangents(Method::MikkTSpace)
                .into_flattened()
                .into_iter()
                .map(f32::to_bits)
                .collect::<Vec<_>>()
        })
    });
    assert!(one == two && one == seven);
}

/// A process picks its instruction set once, so the test runs itself again for each.
#[test]
fn every_simd_width_gives_the_same_bits() {
    let mesh = sheet(21, |cell| cell % 3 == 0);
    let meshes = [scattered(mesh.clone(), 2), scattered(mesh.clone(), 4096), mesh];
    let tangents = meshes.map(|mesh| mesh.tangents(Method::MikkTSpace)).concat();
    let mut hasher = DefaultHasher::new();
    tangents
        .as_flattened()
        .iter()
        .for_each(|value| hasher.write_u32(value.to_bits()));
    let digest = hasher.finish().to_string();
    if let Ok(expected) = std::env::var("EXPECTED_DIGEST") {
        return assert_eq!(digest, expected);
    }
    for level in tangentry_lanes::SimdLevel::all() {
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.arg("every_simd_width")
            .env("TANGENTRY_SIMD", level.name())
            .env("EXPECTED_DIGEST", &digest);
        let report = String::from_utf8(test.output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{}: {report}", level.name());
    }
}

#[test]
fn a_large_unindexed_mesh_matches_however_many_of_its_vertices_weld() {
    let mut mesh = sheet(100, |_| false).unwelded();
    compare(&mesh);
    for (vertex, uv) in mesh.uvs.iter_mut().enumerate() {
        uv[0] += (vertex / 6) as f32;
    }
    compare(&mesh);
}

/// A quadratic step would take minutes on either mesh.
#[test]
fn huge_rings_finish() {
    for [x, y, z, w] in fan(200_000, 1.0).tangents(Method::MikkTSpace).into_iter().step_by(3) {
        assert!(degrees_between([x, y, z], [1.0, 0.0, 0.0]) < 0.01 && w == 1.0);
    }
    let pile = Polygons {
        faces: [vec![0, 1, 2], vec![2, 1, 0]]
            .into_iter()
            .cycle()
            .take(200_000)
            .collect(),
        ..meshes::square()
    };
    for (corner, tangent) in pile.unwelded().tangents(Method::MikkTSpace).into_iter().enumerate() {
        assert_eq!(tangent, [1.0, 0.0, 0.0, if corner % 6 < 3 { 1.0 } else { -1.0 }]);
    }
}
