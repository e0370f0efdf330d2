//! UVs for meshes that have none: the `uvunwrap` crate cuts and flattens them, and [`pack`] lays the pieces out.

mod edges;
mod pack;
mod page;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use tangentry_io::{Progress, memory};
use tangentry_scene::Object;
use uvunwrap::{Density, MeshInput, OutputMesh};

use crate::Error;
use edges::{Edges, Piece};
use pack::Charts;

/// Roughly the most triangles in a chart, as larger ones take much longer to flatten. A lighter mesh has no limit, which
/// would part its large faces from their bevels.
const CHART_TRIANGLES: f32 = 500.0;
/// The side of a square as large as the surface, on the library's own page. That is thrown away, so it is coarse.
const SCRATCH_SIDE: f32 = 64.0;
/// The library's working memory for each triangle.
const TRIANGLE_BYTES: usize = 1500;
/// As many as engines and file formats hold.
const MAX_UV_SETS: usize = 8;

/// How an unwrapping came out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atlas {
    /// The number of UV islands.
    pub islands: usize,
    /// The fraction of the map that they cover.
    pub used: f32,
}

/// Gives some objects new UVs in the set `uv_set`, in which each has its own room in a map of `size` texels square.
///
/// Texel density is even, no island is mirrored, and every hard edge is a UV seam. Tangents and quads are dropped.
pub fn unwrap(objects: &mut [&mut Object], uv_set: usize, size: usize, progress: &Progress) -> Result<Atlas, Error> {
    if uv_set >= MAX_UV_SETS {
        return Err(Error::Unwrap(format!("a mesh has at most {MAX_UV_SETS} UV sets")));
    }
    let triangles: usize = objects.iter().map(|object| object.mesh.triangles().len()).sum();
    let _memory = memory::reserve(triangles * TRIANGLE_BYTES)?;
    progress.begin("unwrapping", 0)?;
    let (charts, sources) = flatten(objects, triangles, progress)?;
    let packing = charts
        .pack(size, progress)?
        .map_err(|islands| Error::TooManyIslands { islands })?;
    let mut island_of = vec![None; triangles];
    for (index, island) in packing.islands.iter().enumerate() {
        for &triangle in &island.triangles {
            island_of[triangle] = Some(index);
        }
    }
    let mut placed = charts.triangles.iter().zip(island_of);
    for object in objects {
        let mut numbers = HashMap::new();
        let mut source_vertices = Vec::new();
        let mut uvs = Vec::new();
        let mut indices = Vec::new();
        for (corners, island) in placed.by_ref().take(object.mesh.triangles().len()) {
            for &vertex in corners {
                indices.push(*numbers.entry((vertex, island)).or_insert_with(|| {
                    let in_map = |island: usize| {
                        packing.islands[island]
                            .map_from_chart
                            .transform_point2(charts.uvs[vertex as usize])
                    };
                    let uv = island.map_or(Vec2::ZERO, in_map);
                    source_vertices.push(sources[vertex as usize]);
                    // In charts v points up.
                    uvs.push([uv.x, 1.0 - uv.y]);
                    uvs.len() as u32 - 1
                }));
            }
        }
        let mut mesh = object.mesh.remapped(&source_vertices, indices);
        mesh.tangents.clear();
        mesh.quads.clear();
        mesh.uvs.resize(mesh.uvs.len().max(uv_set + 1), Vec::new());
        mesh.uvs[uv_set] = uvs;
        object.mesh = Arc::new(mesh);
    }
    Ok(Atlas {
        islands: packing.islands.len(),
        used: packing.used,
    })
}

/// The triangles of all objects in order, and for each of their vertices the one of its object that it came from.
fn flatten(objects: &[&mut Object], triangles: usize, progress: &Progress) -> Result<(Charts, Vec<u32>), Error> {
    let placed: Vec<_> = objects.iter().map(|object| scaled_positions(object)).collect();
    let edges: Vec<_> = objects.iter().map(|object| Edges::of(&object.mesh)).collect();
    let pieces: Vec<_> = objects
        .iter()
        .zip(&edges)
        .map(|(object, edges)| edges.pieces(&object.mesh))
        .collect();
    let mut inputs = Vec::new();
    let mut area = 0.0;
    for (index, object) in objects.iter().enumerate() {
        inputs.extend(pieces[index].iter().map(|piece| MeshInput {
            seams: Some(&piece.is_hard),
            ..MeshInput::new(&placed[index], piece.indices.as_flattened())
        }));
        for triangle in object.mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| Vec3::from(placed[index][vertex as usize]).as_dvec3());
            area += (b - a).cross(c - a).length() / 2.0;
        }
    }
    let area = area as f32;
    if !area.is_normal() {
        return Err(Error::Empty);
    }
    let options = uvunwrap::Options {
        density: Density::Fixed {
            texels_per_unit: SCRATCH_SIDE / area.sqrt(),
            page_size: None,
        },
        padding: 0,
        packing: uvunwrap::Packing::Fast,
        max_chart_area: area * CHART_TRIANGLES / triangles as f32,
        ..Default::default()
    };
    let atlas = uvunwrap::generate_with_progress(&inputs, &options, |_| progress.check().is_ok());
    progress.check()?;
    let atlas = atlas.map_err(|error| Error::Unwrap(error.to_string()))?;
    let page = Vec2::new(atlas.width as f32, atlas.height as f32);
    let mut charts = Charts {
        uvs: Vec::new(),
        triangles: Vec::new(),
    };
    let mut sources = Vec::new();
    let mut flattened = atlas.meshes.into_iter();
    for (pieces, edges) in pieces.iter().zip(&edges) {
        let mut mesh = joined(pieces, flattened.by_ref());
        separate(&mut mesh, &edges.across_hard);
        let first = sources.len() as u32;
        sources.extend(mesh.vertices.iter().map(|vertex| vertex.xref));
        charts
            .uvs
            .extend(mesh.vertices.iter().map(|vertex| Vec2::from(vertex.uv) * page));
        let corners = mesh.indices.as_chunks::<3>().0.iter();
        charts
            .triangles
            .extend(corners.map(|corners| corners.map(|vertex| vertex + first)));
    }
    Ok((charts, sources))
}

/// One mesh from those that its pieces gave, with its triangles in their first order.
fn joined(pieces: &[Piece], flattened: impl Iterator<Item = OutputMesh>) -> OutputMesh {
    let mut whole = OutputMesh::default();
    whole.indices = vec![0; pieces.iter().map(|piece| 3 * piece.triangles.len()).sum()];
    for (piece, mesh) in pieces.iter().zip(flattened) {
        let first = whole.vertices.len() as u32;
        for (&triangle, corners) in piece.triangles.iter().zip(mesh.indices.as_chunks::<3>().0) {
            whole.indices[3 * triangle..][..3].copy_from_slice(&corners.map(|vertex| vertex + first));
        }
        whole.vertices.extend(mesh.vertices);
    }
    whole
}

/// Where a chart has grown round the end of a hard edge and closed it again, takes the triangle on one side out.
fn separate(mesh: &mut OutputMesh, neighbours: &[[usize; 2]]) {
    for &[one, other] in neighbours {
        let chart_of = |triangle: usize| mesh.vertices[mesh.indices[3 * triangle] as usize].chart;
        if chart_of(one).is_some() && chart_of(one) == chart_of(other) {
            for index in &mut mesh.indices[3 * one..][..3] {
                let mut copy = mesh.vertices[*index as usize];
                copy.chart = None;
                *index = mesh.vertices.len() as u32;
                mesh.vertices.push(copy);
            }
        }
    }
}

/// The positions at their size in the world.
fn scaled_positions(object: &Object) -> Vec<[f32; 3]> {
    let place = |&position: &[f32; 3]| object.world_from_object.transform_vector3(position.into()).to_array();
    object.mesh.positions.iter().map(place).collect()
}
