//! Where a mesh is cut before it is flattened: at its hard edges, and into pieces that threads can share.

use std::collections::HashMap;

use glam::Vec3;
use tangentry_scene::{Mesh, connected_groups};
use tangentry_tangents::topology::Weld;

use crate::surface::split_in_half;

/// The cosine of five degrees, beyond which two normals at one point make a hard edge.
const SAME_NORMAL: f32 = 0.996;
/// The cosine of a quarter of a degree, within which two triangles are of one flat face.
const SAME_PLANE: f32 = 0.999_99;
/// The library gives all the large charts of one mesh to one thread, so a mesh with more flat faces is halved. Each
/// cut adds a few islands.
const MAX_PIECE_SIZE: usize = 3000;
/// How often a mesh is halved at most.
const MAX_HALVINGS: u32 = 3;
/// A mesh with an edge longer than this fraction of its diagonal stays whole. A cut among long triangles would leave
/// islands with whiskers, which pack badly.
const MAX_EDGE: f32 = 0.2;

/// How the triangles of a mesh meet.
pub(super) struct Edges {
    /// For each triangle, whether the edge that leaves each corner is hard. One side of an edge is marked.
    is_hard: Vec<[bool; 3]>,
    /// The two triangles at each hard edge.
    pub across_hard: Vec<[usize; 2]>,
    /// For each triangle, a number for each edge, which it shares only with a neighbour in its plane.
    in_plane: Vec<[u32; 3]>,
}

/// Some triangles of a mesh.
pub(super) struct Piece {
    /// Their numbers.
    pub triangles: Vec<usize>,
    pub indices: Vec<[u32; 3]>,
    pub is_hard: Vec<[bool; 3]>,
}

/// The triangles of a flat face, after the mean of their corners.
type FlatFace = (Vec3, Vec<usize>);

impl Edges {
    pub fn of(mesh: &Mesh) -> Self {
        let triangles = mesh.triangles();
        let mut edges = Self {
            is_hard: vec![[false; 3]; triangles.len()],
            across_hard: Vec::new(),
            in_plane: vec![[0; 3]; triangles.len()],
        };
        let points = Weld::new(mesh.positions.len(), mesh.indices.len(), |vertex| {
            mesh.positions[vertex]
        })
        .numbers;
        let normal = |vertex: u32| Vec3::from(mesh.normals[vertex as usize]).normalize_or_zero();
        let flat_normal = |triangle: usize| {
            let [a, b, c] = corners(mesh, triangle);
            (b - a).cross(c - a).normalize_or_zero()
        };
        let mut first_sides = HashMap::new();
        for (index, triangle) in triangles.iter().enumerate() {
            for corner in 0..3 {
                let mut ends = [triangle[corner], triangle[(corner + 1) % 3]];
                ends.sort_by_key(|&vertex| points[vertex as usize]);
                let edge = ends.map(|vertex| points[vertex as usize]);
                let side = 3 * index + corner;
                let (other_side, other_ends) = *first_sides.entry(edge).or_insert((side, ends));
                let other = other_side / 3;
                let is_flat = other != index && flat_normal(index).dot(flat_normal(other)) > SAME_PLANE;
                edges.in_plane[index][corner] = if is_flat { other_side } else { side } as u32;
                let breaks = |end: usize| normal(ends[end]).dot(normal(other_ends[end])) < SAME_NORMAL;
                if other != index && !mesh.normals.is_empty() && (breaks(0) || breaks(1)) {
                    edges.is_hard[index][corner] = true;
                    edges.across_hard.push([index, other]);
                }
            }
        }
        edges
    }

    /// The mesh in pieces of about one size, each of whose flat faces is whole.
    pub fn pieces(&self, mesh: &Mesh) -> Vec<Piece> {
        let all = (0..self.in_plane.len()).collect();
        let with_centre = |triangles: Vec<usize>| {
            let sum: Vec3 = triangles.iter().flat_map(|&triangle| corners(mesh, triangle)).sum();
            (sum / (3 * triangles.len()) as f32, triangles)
        };
        let faces = connected_groups(all, |&triangle| self.in_plane[triangle]);
        let mut faces: Vec<_> = faces.into_iter().map(with_centre).collect();
        let piece = |triangles: Vec<usize>| Piece {
            indices: triangles.iter().map(|&triangle| mesh.triangles()[triangle]).collect(),
            is_hard: triangles.iter().map(|&triangle| self.is_hard[triangle]).collect(),
            triangles,
        };
        let halvings = if has_long_edge(mesh) { 0 } else { MAX_HALVINGS };
        halved(&mut faces, halvings).into_iter().map(piece).collect()
    }
}

fn corners(mesh: &Mesh, triangle: usize) -> [Vec3; 3] {
    mesh.triangles()[triangle].map(|vertex| mesh.positions[vertex as usize].into())
}

fn has_long_edge(mesh: &Mesh) -> bool {
    let points = || mesh.positions.iter().copied().map(Vec3::from);
    let size = points().fold(Vec3::NEG_INFINITY, Vec3::max) - points().fold(Vec3::INFINITY, Vec3::min);
    let mut triangles = (0..mesh.triangles().len()).map(|triangle| corners(mesh, triangle));
    triangles.any(|[a, b, c]| a.distance(b).max(b.distance(c)).max(c.distance(a)) > MAX_EDGE * size.length())
}

/// The triangles of some faces, which are cut across their longest extent until they are small enough.
fn halved(faces: &mut [FlatFace], halvings: u32) -> Vec<Vec<usize>> {
    if faces.len() <= MAX_PIECE_SIZE || halvings == 0 {
        let mut triangles: Vec<_> = faces.iter().flat_map(|(_, triangles)| triangles).copied().collect();
        triangles.sort_unstable();
        return vec![triangles];
    }
    let [before, after] = split_in_half(faces);
    [halved(before, halvings - 1), halved(after, halvings - 1)].concat()
}
