//! Crease normals on a torus: `cargo bench -p tangentry-scene --bench normals -- [TRIANGLES] [soup] [rough]`.
//!
//! `soup` gives each triangle its own vertices, as STL does, and `rough` puts a crease at most vertices.

use std::f32::consts::TAU;
use std::time::Instant;

use tangentry_scene::Mesh;

fn torus(side: u32, roughness: f32) -> Mesh {
    let point = |vertex: u32| {
        let [(sin_u, cos_u), (sin_v, cos_v)] =
            [vertex / side, vertex % side].map(|i| (i as f32 / side as f32 * TAU).sin_cos());
        let radius = 0.4 + roughness / side as f32 * (vertex.wrapping_mul(0x9E37_79B9) >> 24) as f32 / 256.0;
        [cos_u * (1.0 + radius * cos_v), sin_u * (1.0 + radius * cos_v), radius * sin_v]
    };
    let cell = |vertex: u32| {
        let at = |i: u32, j: u32| (vertex / side + i) % side * side + (vertex + j) % side;
        [at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1)]
    };
    let (positions, indices) = ((0..side * side).map(point).collect(), (0..side * side).flat_map(cell).collect());
    Mesh { positions, indices, ..Mesh::default() }
}

fn main() {
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    let triangles: u32 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1_000_000);
    for _ in 0..3 {
        let mut mesh = torus((triangles / 2).isqrt(), if has("rough") { 10.0 } else { 0.1 });
        if has("soup") {
            mesh = mesh.remapped(&mesh.indices, (0..mesh.indices.len() as u32).collect());
        }
        let start = Instant::now();
        let mesh = mesh.with_crease_normals(40.0);
        println!("{} triangles on {} vertices: {:.1?}", mesh.triangles().len(), mesh.positions.len(), start.elapsed());
    }
}
