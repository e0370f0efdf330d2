//! An FBX mesh as polygons at rest, and its default pose.

use std::borrow::Cow;

use glam::Vec3;
use tangentry_scene::Mesh;

use super::{matrix, vector};
use crate::polygons::Polygons;
use crate::vertices::{MAX_UV_SETS, Welded, linearize};
use crate::{Fault, damaged};

/// The attributes of each corner. Those that the mesh lacks are `None`.
struct Corners<'a> {
    normals: Option<&'a ufbx::VertexVec3>,
    frames: Option<[&'a ufbx::VertexVec3; 2]>,
    colors: Option<&'a ufbx::VertexVec4>,
    uv_sets: Vec<&'a ufbx::VertexVec2>,
}

impl<'a> Corners<'a> {
    fn new(mesh: &'a ufbx::Mesh) -> Self {
        let has_smoothing = !mesh.face_smoothing.is_empty() || !mesh.edge_smoothing.is_empty();
        let normals =
            Some(&mesh.vertex_normal).filter(|layer| layer.exists && (has_smoothing || !mesh.generated_normals));
        let frames = Some([&mesh.vertex_tangent, &mesh.vertex_bitangent]);
        Self {
            normals,
            frames: frames.filter(|frame| frame.iter().all(|layer| layer.exists) && normals.is_some()),
            colors: Some(&mesh.vertex_color).filter(|colors| colors.exists),
            uv_sets: uv_sets(mesh).map(|set| &set.vertex_uv).collect(),
        }
    }

    fn normal(&self, corner: usize) -> Option<[f32; 3]> {
        self.normals
            .map(|normals| vector(at_corner(&normals.values, &normals.indices, corner)).into())
    }

    /// FBX stores the bitangent itself, pointing up the image.
    fn tangent(&self, corner: usize) -> Option<[f32; 4]> {
        let [tangent, bitangent] = self
            .frames?
            .map(|vectors| vector(at_corner(&vectors.values, &vectors.indices, corner)));
        let mirrored = Vec3::from(self.normal(corner)?).cross(tangent).dot(bitangent) < 0.0;
        Some(tangent.extend(if mirrored { -1.0 } else { 1.0 }).into())
    }

    fn color(&self, corner: usize) -> Option<[f32; 4]> {
        self.colors
            .map(|colors| at_corner(&colors.values, &colors.indices, corner))
            .map(|layer| [layer.x, layer.y, layer.z, layer.w].map(|value| value as f32))
    }

    fn same(&self, a: usize, b: usize) -> bool {
        self.normal(a) == self.normal(b)
            && self.uv_sets.iter().all(|set| uv(set, a) == uv(set, b))
            && self.tangent(a) == self.tangent(b)
            && self.color(a) == self.color(b)
    }
}

/// The UV sets that are read, each of which is as long as the mesh.
pub fn uv_sets(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::UvSet> {
    mesh.uv_sets.iter().filter(|set| set.vertex_uv.exists).take(MAX_UV_SETS)
}

fn uv(set: &ufbx::VertexVec2, corner: usize) -> [f32; 2] {
    let uv = at_corner(&set.values, &set.indices, corner);
    [uv.x as f32, uv.y as f32]
}

/// A layer's value at a corner, or zero where it has none.
fn at_corner<T: Copy + Default>(values: &[T], indices: &[u32], corner: usize) -> T {
    values.get(indices[corner] as usize).copied().unwrap_or_default()
}

/// The polygons of `mesh`, whose parts are its material slots, in the space of `node`'s geometry.
pub fn polygons(mesh: &ufbx::Mesh, node: &ufbx::Node) -> Result<Polygons, Fault> {
    let corners = Corners::new(mesh);
    let points = &*mesh.vertex_indices;
    if points.iter().any(|&point| point as usize >= mesh.vertices.len()) {
        return Err(damaged!(
            "a polygon of {:?} uses a vertex that it lacks",
            &*node.element.name
        ));
    }
    let welded = Welded::new(mesh.vertices.len(), points.iter().copied(), |a, b| corners.same(a, b));
    let firsts = || welded.corners.iter().map(|&corner| corner as usize);
    let indices = |face: &ufbx::Face| &welded.indices[face.index_begin as usize..][..face.num_indices as usize];
    let mut built = Mesh {
        positions: welded.attribute(|corner| vector(mesh.vertices[points[corner] as usize]).into()),
        normals: firsts().map_while(|corner| corners.normal(corner)).collect(),
        tangents: firsts().map_while(|corner| corners.tangent(corner)).collect(),
        uvs: corners
            .uv_sets
            .iter()
            .map(|set| welded.attribute(|corner| uv(set, corner)))
            .collect(),
        colors: firsts().map_while(|corner| corners.color(corner)).collect(),
        indices: mesh.faces.iter().flat_map(indices).copied().collect(),
        ..Mesh::default()
    };
    linearize(&mut built.colors);
    if is_deformed(mesh) {
        built.rig_vertices = welded.attribute(|corner| points[corner]);
    }
    let has_materials = mesh.face_material.len() == mesh.faces.len();
    Ok(Polygons {
        mesh: built,
        sizes: mesh.faces.iter().map(|face| face.num_indices).collect(),
        parts: if has_materials {
            mesh.face_material.to_vec()
        } else {
            Vec::new()
        },
    })
}

pub fn is_deformed(mesh: &ufbx::Mesh) -> bool {
    !mesh.skin_deformers.is_empty() || !mesh.blend_deformers.is_empty()
}

/// How far blend shapes move each control point in the default pose. It is empty if none has a weight.
pub fn default_offsets(mesh: &ufbx::Mesh) -> Vec<ufbx::Vec3> {
    let mut offsets = Vec::new();
    for blend in &mesh.blend_deformers {
        if blend.channels.iter().any(|channel| channel.weight != 0.0) {
            offsets.resize(mesh.vertices.len(), ufbx::Vec3::default());
            ufbx::add_blend_vertex_offsets(blend, &mut offsets, 1.0);
        }
    }
    offsets
}

/// A part of `mesh` in the default pose, unless nothing poses it. ufbx's own evaluation would replace the authored
/// normals.
pub fn posed(rest: &Mesh, mesh: &ufbx::Mesh, node: &ufbx::Node, offsets: &[ufbx::Vec3]) -> Option<Mesh> {
    let mut posed = Cow::Borrowed(rest);
    let points = || rest.rig_vertices.iter().map(|&point| point as usize);
    if !offsets.is_empty() {
        for (position, point) in posed.to_mut().positions.iter_mut().zip(points()) {
            *position = (Vec3::from(*position) + vector(offsets[point])).into();
        }
    }
    let object_from_world = matrix(&node.geometry_to_world).inverse();
    if let Some(skin) = mesh.skin_deformers.first()
        && object_from_world.is_finite()
    {
        let posed = posed.to_mut();
        for (vertex, point) in points().enumerate().filter(|&(_, point)| point < skin.vertices.len()) {
            let world_from_vertex = matrix(&skin.get_skin_vertex_matrix(point, &node.geometry_to_world));
            posed.transform_vertex(vertex, object_from_world * world_from_vertex);
        }
    }
    match posed {
        Cow::Borrowed(_) => None,
        Cow::Owned(posed) => Some(posed),
    }
}
