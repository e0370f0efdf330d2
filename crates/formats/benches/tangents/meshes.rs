//! Meshes to time.

use std::f32::consts::TAU;

/// Triangles with v pointing up.
#[derive(Clone, Default)]
pub struct Triangles {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub indices: Option<Vec<u32>>,
}

impl Triangles {
    /// A bumpy torus of `around` by `across` cells, two triangles to each.
    pub fn torus(around: u32, across: u32) -> Self {
        let mut mesh = Self::default();
        for (i, j) in (0..=around).flat_map(|i| (0..=across).map(move |j| (i, j))) {
            let (u, v) = (i as f32 / around as f32, j as f32 / across as f32);
            let ((sin_u, cos_u), (sin_v, cos_v)) = ((u * TAU).sin_cos(), (v * TAU).sin_cos());
            let (normal, radius) = (
                [cos_v * cos_u, cos_v * sin_u, sin_v],
                0.4 + 0.01 * (9.0 * (u + v) * TAU).sin(),
            );
            mesh.positions.push([
                cos_u + radius * normal[0],
                sin_u + radius * normal[1],
                radius * normal[2],
            ]);
            mesh.normals.push(normal);
            mesh.uvs.push([u, v]);
        }
        let cells = (0..around * across).map(|cell| cell + cell / across);
        mesh.indices = Some(
            cells
                .flat_map(|a| [a, a + across + 1, a + across + 2, a, a + across + 2, a + 1])
                .collect(),
        );
        mesh
    }

    /// A disc whose triangles all meet in the middle.
    pub fn fan(triangles: u32) -> Self {
        let rim = (0..triangles).map(|spoke| (spoke as f32 / triangles as f32 * TAU).sin_cos());
        let uvs: Vec<_> = std::iter::once([0.0; 2])
            .chain(rim.map(|(sin, cos)| [cos, sin]))
            .collect();
        let indices = Some(
            (1..=triangles)
                .flat_map(|spoke| [0, spoke, spoke % triangles + 1])
                .collect(),
        );
        let positions = uvs.iter().map(|&[u, v]| [u, v, 0.0]).collect();
        Self {
            positions,
            normals: vec![[0.0, 0.0, 1.0]; uvs.len()],
            uvs,
            indices,
        }
    }

    /// The same triangles in a random order.
    pub fn shuffled(mut self, seed: u64) -> Self {
        let triangles = self.indices.as_deref_mut().unwrap_or_default().as_chunks_mut::<3>().0;
        for (last, random) in (1..triangles.len()).rev().zip(random(seed)) {
            triangles.swap(last, random % (last + 1));
        }
        self
    }

    /// The same triangles with each UV at a random one of `steps` by `steps` places. Few places collapse many triangles.
    pub fn scattered(mut self, steps: usize, seed: u64) -> Self {
        self.uvs
            .as_flattened_mut()
            .iter_mut()
            .zip(random(seed))
            .for_each(|(uv, random)| *uv = (random % steps) as f32);
        self
    }

    /// The same triangles with three vertices each.
    pub fn unindexed(&self) -> Self {
        let vertices = self.indices.iter().flatten().map(|&index| index as usize);
        Self {
            positions: vertices.clone().map(|vertex| self.positions[vertex]).collect(),
            normals: vertices.clone().map(|vertex| self.normals[vertex]).collect(),
            uvs: vertices.map(|vertex| self.uvs[vertex]).collect(),
            indices: None,
        }
    }

    pub fn count(&self) -> usize {
        self.indices.as_ref().map_or(self.positions.len(), Vec::len) / 3
    }
}

fn random(seed: u64) -> impl Iterator<Item = usize> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(next(&seed), next).map(|state| (state >> 33) as usize)
}
