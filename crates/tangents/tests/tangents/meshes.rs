//! Meshes for the tests.

use std::f32::consts::TAU;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tangentry_tangents::{Geometry, Method};

use crate::reference::Polygons;

impl Polygons {
    pub fn geometry(&self) -> Geometry<'_> {
        Geometry::new(&self.positions, &self.normals, &self.uvs)
    }

    pub fn tangents(&self, method: Method) -> Vec<[f32; 4]> {
        let (indices, quads) = self.triangulate();
        self.geometry()
            .indices(&indices)
            .quads(&quads)
            .corner_tangents(method)
            .unwrap()
    }

    /// A copy of each listed vertex, and no faces.
    pub fn copies_of(&self, vertices: &[u32]) -> Self {
        let mut copy = Self::default();
        for vertex in vertices.iter().map(|&vertex| vertex as usize) {
            copy.push(self.positions[vertex], self.normals[vertex], self.uvs[vertex]);
        }
        copy
    }

    /// The same faces, each with vertices of its own.
    pub fn unwelded(&self) -> Self {
        let mut next = 0..;
        let faces = self
            .faces
            .iter()
            .map(|face| next.by_ref().take(face.len()).collect())
            .collect();
        Self {
            faces,
            ..self.copies_of(&self.faces.concat())
        }
    }

    pub fn push(&mut self, position: [f32; 3], normal: [f32; 3], uv: [f32; 2]) {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs.push(uv);
    }
}

fn unit(vector: [f32; 3]) -> [f32; 3] {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    vector.map(|value| value / length)
}

/// A unit square in the XY plane that faces +Z, with its picture upright.
pub fn square() -> Polygons {
    let uvs = vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let positions = uvs.iter().map(|&[u, v]| [u, v, 0.0]).collect();
    Polygons {
        positions,
        normals: vec![[0.0, 0.0, 1.0]; 4],
        uvs,
        faces: vec![vec![0, 1, 2], vec![0, 2, 3]],
    }
}

/// A wavy sheet of `side` by `side` cells, each a quad or two triangles, with u mirrored about the middle.
pub fn sheet(side: u32, is_quad: impl Fn(u32) -> bool) -> Polygons {
    let mut mesh = Polygons::default();
    for vertex in 0..(side + 1) * (side + 1) {
        let (x, y) = ((vertex % (side + 1)) as f32, (vertex / (side + 1)) as f32);
        let normal = unit([-0.5 * x.cos() * y.cos(), 0.5 * x.sin() * y.sin(), 1.0]);
        mesh.push(
            [x, y, 0.5 * x.sin() * y.cos()],
            normal,
            [(x - (side / 2) as f32).abs() / 8.0, y / 8.0],
        );
    }
    for cell in 0..side * side {
        let a = cell + cell / side;
        let [b, c, d] = [a + 1, a + side + 2, a + side + 1];
        mesh.faces.extend(if is_quad(cell) {
            vec![vec![a, b, c, d]]
        } else {
            vec![vec![a, b, c], vec![a, c, d]]
        });
    }
    mesh
}

/// A closed fan in the XY plane whose UVs go round its middle `turns` times.
pub fn fan(triangles: u32, turns: f32) -> Polygons {
    let mut mesh = Polygons::default();
    mesh.push([0.0; 3], [0.0, 0.0, 1.0], [0.0; 2]);
    for spoke in 0..triangles {
        let angle = spoke as f32 / triangles as f32 * TAU;
        mesh.push(
            [angle.cos(), angle.sin(), 0.0],
            [0.0, 0.0, 1.0],
            [(angle * turns).cos(), (angle * turns).sin()],
        );
        mesh.faces.push(vec![0, spoke + 1, (spoke + 1) % triangles + 1]);
    }
    mesh
}

/// The mesh with each UV at a random one of `places` by `places`. Few places collapse many triangles.
pub fn scattered(mut mesh: Polygons, places: u64) -> Polygons {
    let mut state = mesh.uvs.len() as u64;
    for value in mesh.uvs.as_flattened_mut() {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        *value = ((state >> 33) % places) as f32;
    }
    mesh
}

/// Sheets with shaken vertices, at several scales, with holes and with their faces in any order.
pub fn sheets() -> impl Strategy<Value = Polygons> {
    let shake = (
        vec(prop::array::uniform8(-1.0f32..1.0), 64),
        select(vec![0.0, 0.02, 0.3, 2.0]),
    );
    let scale = select(vec![1e-6, 1.0, 1.0, 1e6]);
    (2u32..8, any::<u64>(), shake, scale, 0usize..4).prop_flat_map(|(side, quads, (noise, amount), scale, holes)| {
        let mut mesh = sheet(side, |cell| quads >> cell & 1 == 1);
        for (vertex, noise) in noise.iter().enumerate().take(mesh.positions.len()) {
            mesh.positions[vertex] = [0, 1, 2].map(|i| (mesh.positions[vertex][i] + noise[i] * amount) * scale);
            mesh.normals[vertex] = unit([0, 1, 2].map(|i| mesh.normals[vertex][i] + noise[3 + i] * amount));
            mesh.uvs[vertex] = [0, 1].map(|i| mesh.uvs[vertex][i] + noise[6 + i] * amount / 8.0);
        }
        Just(mesh.faces.clone()).prop_shuffle().prop_map(move |faces| Polygons {
            faces: faces[holes..].to_vec(),
            ..mesh.clone()
        })
    })
}

/// Sheets in which some vertices have the position or the UV of the vertex before them.
pub fn pinched_sheets() -> impl Strategy<Value = Polygons> {
    (sheets(), vec((1usize..64, 1u8..4), 1..24)).prop_map(|(mut mesh, pinches)| {
        for (vertex, what) in pinches {
            let vertex = 1 + vertex % (mesh.positions.len() - 1);
            mesh.positions[vertex] = mesh.positions[vertex - usize::from(what & 1)];
            mesh.uvs[vertex] = mesh.uvs[vertex - usize::from(what >> 1)];
        }
        mesh
    })
}

/// Any faces over a few vertices made of `values`: edges with many faces, repeated faces, and exact ties.
pub fn tangles(values: &'static [f32]) -> impl Strategy<Value = Polygons> {
    let normal = select(vec![
        [0.0, 0.0, 1.0],
        [-0.0, 0.0, 1.0],
        [1.0, 0.0, 0.0],
        [0.0, -0.6, 0.8],
        [0.0, 0.0, 2.0],
    ]);
    let vertices = vec((prop::array::uniform5(select(values)), normal), 3..12);
    (vertices, vec(vec(0u32..1000, 3..=4), 1..80)).prop_map(|(vertices, mut faces)| {
        faces
            .iter_mut()
            .flatten()
            .for_each(|index| *index %= vertices.len() as u32);
        let mut mesh = Polygons {
            faces,
            ..Polygons::default()
        };
        vertices
            .into_iter()
            .for_each(|([x, y, z, u, v], normal)| mesh.push([x, y, z], normal, [u, v]));
        mesh
    })
}

/// Small whole numbers, with both zeros.
pub const LATTICE: &[f32] = &[-1.0, -0.0, 0.0, 1.0, 2.0];

/// Every kind of finite mesh.
pub fn all() -> impl Strategy<Value = Polygons> {
    prop_oneof![sheets(), pinched_sheets(), tangles(LATTICE)]
}
