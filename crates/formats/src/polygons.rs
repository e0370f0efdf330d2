//! Polygons, as OBJ, FBX, PLY and STL hold them, to meshes.

use std::ops::Range;

use tangentry_io::Progress;
use tangentry_scene::Mesh;

use crate::triangulate::Triangles;
use crate::vertices::{NONE, all_finite, replace_non_finite};
use crate::{Fault, Reader};

/// Where a file has neither normals nor smoothing groups, faces that meet at more than this stay sharp.
const CREASE_DEGREES: f32 = 45.0;

/// Polygons over shared vertices.
#[derive(Default)]
pub struct Polygons {
    /// The vertices, with v pointing up. Its `indices` are the corners of each polygon, one after another.
    pub mesh: Mesh,
    /// The number of corners of each polygon. It may be empty if all are triangles.
    pub sizes: Vec<u32>,
    /// The part that each polygon belongs to. It may be empty if all are in part 0.
    pub parts: Vec<u32>,
}

/// The polygons that gave no triangles.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub has_points_or_lines: bool,
    pub non_finite_triangles: usize,
}

/// The corners of each polygon.
pub fn ranges(sizes: &[u32]) -> impl Iterator<Item = Range<usize>> {
    sizes.iter().scan(0, |start, &size| {
        let range = *start..*start + size as usize;
        *start = range.end;
        Some(range)
    })
}

pub fn triangle_count(sizes: &[u32]) -> u64 {
    sizes.iter().map(|size| u64::from(size.saturating_sub(2))).sum()
}

impl Polygons {
    /// One mesh for each part that has triangles, in order. Missing normals are made before the parts are
    /// separated, so that no line shows between them.
    pub fn into_meshes(self, reader: &mut Reader) -> Result<Vec<(u32, Mesh)>, Fault> {
        let mut losses = Losses::default();
        let meshes = self.build(&reader.context.progress, &mut losses);
        reader.note_losses(losses);
        meshes
    }

    /// The same on a thread that has no reader.
    pub fn build(mut self, progress: &Progress, losses: &mut Losses) -> Result<Vec<(u32, Mesh)>, Fault> {
        progress.check()?;
        if self.sizes.iter().any(|&size| size != 3) || !all_finite(&self.mesh.positions) {
            self.triangulate(losses);
        }
        let Self { mut mesh, sizes, parts } = self;
        drop(sizes);
        if mesh.indices.is_empty() {
            return Ok(Vec::new());
        }
        for [_, v] in mesh.uvs.iter_mut().flatten() {
            *v = 1.0 - *v;
        }
        // Exporters that have no normals to write sometimes write zeros.
        if mesh.normals.iter().all(|normal| *normal == [0.0; 3]) {
            mesh = mesh.with_crease_normals(CREASE_DEGREES);
        }
        progress.check()?;
        let first = parts.first().copied().unwrap_or(0);
        Ok(if parts.iter().all(|&part| part == first) {
            vec![(first, mesh)]
        } else {
            separate(mesh, &parts)
        })
    }

    /// Leaves triangles in the mesh, and the part of each in `parts`.
    fn triangulate(&mut self, losses: &mut Losses) {
        let mesh = &mut self.mesh;
        let all_are_finite = all_finite(&mesh.positions);
        let is_finite = |&vertex: &u32| all_finite(&[mesh.positions[vertex as usize]]);
        if self.sizes.is_empty() {
            self.sizes = vec![3; mesh.triangles().len()];
        }
        let mut triangles = Triangles::default();
        let mut parts = Vec::new();
        triangles.indices.reserve(triangle_count(&self.sizes) as usize * 3);
        for (number, corners) in ranges(&self.sizes).enumerate() {
            let polygon = &mesh.indices[corners];
            if polygon.len() < 3 {
                losses.has_points_or_lines = true;
            } else if all_are_finite || polygon.iter().all(is_finite) {
                triangles.add(mesh, polygon);
            } else {
                losses.non_finite_triangles += polygon.len() - 2;
            }
            if let Some(&part) = self.parts.get(number) {
                parts.resize(triangles.indices.len() / 3, part);
            }
        }
        mesh.indices = triangles.indices;
        mesh.quads = triangles.quads;
        self.parts = parts;
        if !all_are_finite {
            replace_non_finite(mesh);
        }
    }
}

/// Splits a mesh by the part of each triangle.
pub fn separate(mut mesh: Mesh, parts: &[u32]) -> Vec<(u32, Mesh)> {
    let mut starts_quad = vec![false; parts.len()];
    for triangle in mesh.quads.drain(..) {
        starts_quad[triangle as usize] = true;
    }
    let part_of = |&triangle: &u32| parts[triangle as usize];
    let mut order: Vec<u32> = (0..parts.len() as u32).collect();
    order.sort_by_key(part_of);
    let mut renumbered = vec![NONE; mesh.positions.len()];
    let mut meshes = Vec::new();
    for triangles in order.chunk_by(|a, b| part_of(a) == part_of(b)) {
        let mut vertices = Vec::new();
        let mut part = Triangles::default();
        for (index, &triangle) in (0..).zip(triangles) {
            if starts_quad[triangle as usize] {
                part.quads.push(index);
            }
            for vertex in mesh.triangles()[triangle as usize] {
                let number = &mut renumbered[vertex as usize];
                if *number == NONE {
                    *number = vertices.len() as u32;
                    vertices.push(vertex);
                }
                part.indices.push(*number);
            }
        }
        for &vertex in &vertices {
            renumbered[vertex as usize] = NONE;
        }
        let mesh = Mesh {
            quads: part.quads,
            ..mesh.remapped(&vertices, part.indices)
        };
        meshes.push((part_of(&triangles[0]), mesh));
    }
    meshes
}
