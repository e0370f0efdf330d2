//! The mesh that a bake takes its detail from.

mod normal_map;
mod paint;
mod sampler;

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, Vec3A};
use rayon::prelude::*;
use tangentry_io::Progress;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, V3};
use tangentry_scene::{Mesh, Scene};

use crate::borders::inner_vertices;
use crate::bvh::{Bvh, Hits, Triangle, gather};
use crate::packet::{Distinct, Vectors};
use crate::parts::Part;
use crate::transform::Transform;
use crate::vectors::{interpolate, splat};
use crate::{Error, Map, Options, UpAxis};
use normal_map::{NormalMaps, PlacedMap};
use paint::{Paint, paints};

/// Vertices or triangles in the smallest piece of parallel work.
const MIN_TASK_SIZE: usize = 1 << 14;

/// The high mesh, placed.
pub(crate) struct High {
    pub bvh: Bvh,
    /// For each vertex; zero where its mesh has none.
    normals: Vec<Vec3>,
    /// For each vertex, whether all that is baked goes on round it without a break, and follows from the normals.
    is_continuous: Vec<bool>,
    objects: Vec<HighObject>,
}

/// What one object adds to its shape.
struct HighObject {
    /// Empty unless its UVs or vertex colours matter.
    mesh: Arc<Mesh>,
    /// The number of its first vertex among those of all objects.
    first_vertex: u32,
    normal_map: Option<PlacedMap>,
    paints: Vec<Paint>,
}

impl High {
    /// The visible objects of `scene`, which belong to `parts`, as seen from `centre`.
    pub fn new(
        scene: &Scene,
        parts: Vec<Part>,
        centre: Vec3,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let mut positions = Vec::new();
        let mut normals = Vec::new();
        let mut is_continuous = Vec::new();
        let mut triangles = Vec::new();
        let mut objects = Vec::new();
        let normal_maps = NormalMaps::new(scene)?;
        let correction = Mat4::from_scale_rotation_translation(
            Vec3::splat(options.high_scale.unwrap_or(1.0)),
            options.high_up.map_or(Quat::IDENTITY, UpAxis::rotation),
            Vec3::ZERO,
        );
        for (index, (object, paints)) in scene.visible().zip(paints(scene, options)?).enumerate() {
            progress.check()?;
            let mut object = object.clone();
            object.world_from_object = correction * object.world_from_object;
            let transform = Transform::of(&object, centre);
            let first = positions.len();
            let (normal_map, mesh) = normal_maps.place(&object).unzip();
            let mesh = mesh.unwrap_or(object.mesh);
            positions.par_extend(
                mesh.positions
                    .par_iter()
                    .with_min_len(MIN_TASK_SIZE)
                    .map(|&it| transform.point(it)),
            );
            normals.par_extend(
                mesh.normals
                    .par_iter()
                    .with_min_len(MIN_TASK_SIZE)
                    .map(|&it| transform.normal(it)),
            );
            normals.resize(positions.len(), Vec3::ZERO);
            triangles.par_extend(
                mesh.triangles()
                    .par_iter()
                    .with_min_len(MIN_TASK_SIZE)
                    .map(|corners| Triangle {
                        corners: transform.wound(corners.map(|vertex| vertex + first as u32)),
                        object: index as u32,
                    }),
            );
            let needs_mesh = normal_map.is_some() || paints.iter().any(|paint| paint.varies_on(&mesh));
            if !needs_mesh && !mesh.normals.is_empty() {
                is_continuous.extend(inner_vertices(mesh.triangles(), mesh.positions.len()));
            }
            is_continuous.resize(positions.len(), false);
            objects.push(HighObject {
                mesh: if needs_mesh { mesh } else { Arc::default() },
                first_vertex: first as u32,
                normal_map,
                paints,
            });
        }
        Ok(Self {
            bvh: Bvh::new(positions, triangles, parts),
            normals,
            is_continuous,
            objects,
        })
    }

    /// The normals at a triangle's corners, unless it has a texture or touches a border, a seam or a hard edge.
    #[inline(always)]
    pub fn continuous_normals(&self, triangle: usize) -> Option<[Vec3A; 3]> {
        let corners = self.bvh.triangles[triangle].corners;
        let [a, b, c] = gather(&self.normals, corners);
        let is_continuous = gather(&self.is_continuous, corners) == [true; 3];
        (is_continuous && a != Vec3::ZERO).then_some([a.into(), b.into(), c.into()])
    }

    /// The unit normal of each hit triangle. Lanes without one get `otherwise`.
    #[inline(always)]
    pub fn flat_normals<S: Simd>(&self, hits: &Hits<S>, otherwise: Vectors<S>) -> Vectors<S> {
        let mut normals = otherwise;
        for (triangle, lanes) in Distinct::<S>(hits.triangles, hits.found()) {
            normals = V3::select(lanes, splat(hits.t, self.bvh.normal(triangle)), normals);
        }
        normals
    }

    /// The point of each hit. Lanes without one get `otherwise`.
    #[inline(always)]
    pub fn positions<S: Simd>(&self, hits: &Hits<S>, otherwise: Vectors<S>) -> Vectors<S> {
        let mut positions = otherwise;
        for (triangle, lanes) in Distinct::<S>(hits.triangles, hits.found()) {
            positions = V3::select(lanes, interpolate(self.bvh.corners(triangle), hits.weights), positions);
        }
        positions
    }

    /// The unit normal at each hit, with the mesh's own normal map applied. Lanes without one get `otherwise`.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S, hits: &Hits<S>, otherwise: Vectors<S>) -> Vectors<S> {
        let mut normals = otherwise;
        for (index, lanes) in Distinct::<S>(hits.triangles, hits.found()) {
            let Triangle { corners, object } = self.bvh.triangles[index];
            let at_corners = gather(&self.normals, corners);
            let mut normal = if at_corners[0] == Vec3::ZERO {
                splat(hits.t, self.bvh.normal(index))
            } else {
                interpolate(at_corners, hits.weights)
            };
            let object = &self.objects[object as usize];
            if let Some(map) = &object.normal_map {
                let corners = object.own_vertices(corners);
                normal = outlined!(simd, map.normal(&object.mesh, corners, hits.weights, lanes, normal));
            }
            normals = V3::select(lanes, normal, normals);
        }
        normals.normalize_or(otherwise)
    }

    /// The value of a painted map at each hit, in linear light. Lanes without one get black.
    pub fn paint<S: Simd>(&self, simd: S, map: Map, hits: &Hits<S>) -> Vectors<S> {
        outlined!(simd, {
            let mut values = V3::splat(Lanes::splat(simd, 0.0));
            for (index, lanes) in Distinct::<S>(hits.triangles, hits.found()) {
                let Triangle { corners, object } = self.bvh.triangles[index];
                let object = &self.objects[object as usize];
                if let Some(paint) = object.paints.iter().find(|paint| paint.map == map) {
                    let value = paint.at(&object.mesh, object.own_vertices(corners), hits.weights, lanes);
                    values = V3::select(lanes, value, values);
                }
            }
            values
        })
    }
}

impl HighObject {
    /// A triangle's corners as indices in this object's mesh.
    #[inline(always)]
    fn own_vertices(&self, [a, b, c]: [u32; 3]) -> [u32; 3] {
        [a - self.first_vertex, b - self.first_vertex, c - self.first_vertex]
    }
}
