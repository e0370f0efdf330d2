//! The mesh that receives a bake: its faces in the world, and the way that rays leave each.

mod cage;
mod directions;

use std::collections::HashMap;

use glam::Vec3;
use rayon::prelude::*;
use tangentry_io::Progress;
use tangentry_scene::{EngineFrames, MapUse, Object, Scene};
use tangentry_shading::Decoder;

use crate::borders::inner_vertices;
use crate::bvh::{Bvh, Triangle, flat_normal, gather};
use crate::face::Face;
use crate::owners::unindexed;
use crate::parts::Part;
use crate::trace::MAX_SMOOTH_CHANGE;
use crate::transform::Transform;
use crate::{Error, Options, Warning};
use directions::Creases;

/// The cosine of one degree, the bend at which the way that a quad is split starts to show.
const PLANAR: f32 = 0.999_848;

/// A triangle of the low mesh, counter-clockwise from the front.
#[derive(Clone, Debug)]
pub(crate) struct LowFace {
    pub face: Face,
    pub positions: [Vec3; 3],
    /// The flat normal, on the side that the vertex normals are on.
    pub normal: Vec3,
    /// The way out at each corner: to the cage if there is one, and otherwise of unit length.
    pub directions: [Vec3; 3],
    pub object: usize,
    /// Whether it touches no border, seam or hard edge.
    pub is_inner: bool,
    /// Whether its normals and rays change little across a texel.
    pub is_gentle: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct LowObject {
    pub material: usize,
    pub part: Part,
    /// The target engine's decode.
    pub decoder: Decoder,
    /// Equal for objects of one name, which are the pieces that a node's materials cut it into.
    node: usize,
}

/// The low mesh, placed.
#[derive(Debug)]
pub(crate) struct Low {
    pub faces: Vec<LowFace>,
    pub objects: Vec<LowObject>,
    pub bvh: Bvh,
    /// If any skew is corrected.
    pub creases: Option<Creases>,
    /// From 0 to 1.
    pub skew_correction: f32,
    pub has_cage: bool,
}

impl Low {
    /// The visible objects of `scene`, which belong to `parts`, as seen from `centre`.
    pub fn new(
        scene: &Scene,
        cage: Option<&Scene>,
        parts: Vec<Part>,
        centre: Vec3,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let profile = options.profile();
        let map = MapUse::plain(options.uv_set);
        let mut faces = Vec::new();
        let mut objects = Vec::new();
        let mut nodes = HashMap::new();
        for (index, (object, &part)) in scene.visible().zip(&parts).enumerate() {
            progress.check()?;
            let transform = Transform::of(object, centre);
            let node = *nodes.entry(&object.name).or_insert(index);

            let source = map.import(&profile, object).source;
            objects.push(LowObject {
                material: object.material,
                part,
                decoder: map.decoder(&profile, source, object.world_from_object),
                node,
            });
            if let Some(engine) = EngineFrames::new(object, map, &profile) {
                let triangles = (0..engine.mesh.triangles().len()).into_par_iter().with_min_len(1024);
                let is_inner = inner_vertices(engine.mesh.triangles(), engine.mesh.positions.len());
                faces.par_extend(triangles.map(|triangle| LowFace {
                    is_inner: gather(&is_inner, engine.mesh.triangles()[triangle]) == [true; 3],
                    ..LowFace::new(&engine, triangle, &transform, index)
                }));
            }
        }
        if faces.is_empty() && scene.visible().any(|object| !object.mesh.indices.is_empty()) {
            return Err(Error::NoUvs { uv_set: options.uv_set });
        }
        let joints = directions::Joints::new(&faces, &objects);
        joints.smooth(&mut faces);
        if let Some(cage) = cage {
            cage::aim(&mut faces, &joints, scene, cage, centre, options)?;
        }
        for face in &mut faces {
            face.is_gentle = face.greatest_change(options.size) < MAX_SMOOTH_CHANGE;
        }
        // A cage is the artist's own word on where rays go.
        let skew_correction = options
            .skew_correction
            .unwrap_or(if cage.is_some() { 0.0 } else { 1.0 });
        let creases = (skew_correction > 0.0).then(|| joints.creases(&faces, parts.clone()));
        let triangles = unindexed(faces.len()).into_iter().zip(&faces);
        let triangles = triangles
            .map(|(corners, face)| Triangle {
                corners,
                object: face.object as u32,
            })
            .collect();
        let bvh = Bvh::new(positions(&faces), triangles, parts);
        Ok(Self {
            faces,
            objects,
            bvh,
            creases,
            skew_correction,
            has_cage: cage.is_some(),
        })
    }
}

impl LowFace {
    fn new(engine: &EngineFrames, triangle: usize, transform: &Transform, object: usize) -> Self {
        let mut face = Face::new(engine, triangle);
        if transform.mirrors {
            face = face.reversed();
        }
        let corners = transform.wound(engine.mesh.triangles()[triangle]);
        let positions = corners.map(|vertex| transform.point(engine.mesh.positions[vertex as usize]));
        let mut normal = flat_normal(positions);
        if normal.dot(face.normals.iter().sum()) < 0.0 {
            normal = -normal;
        }
        Self {
            face,
            positions,
            normal,
            directions: face.normals,
            object,
            is_inner: false,
            is_gentle: false,
        }
    }

    /// The most that a component of its normal or ray direction changes across a texel.
    fn greatest_change(&self, size: [usize; 2]) -> f32 {
        let changes = [self.face.normals, self.directions].map(|corners| {
            let [along_row, along_column] = self.face.change_per_texel(corners.map(Vec3::normalize_or_zero), size);
            (along_row.abs() + along_column.abs()).max_element()
        });
        changes[0].max(changes[1])
    }

    /// The sides of a texel on this face, along a row and along a column.
    #[inline(always)]
    pub fn texel_edges(&self, size: [usize; 2]) -> [Vec3; 2] {
        self.face.change_per_texel(self.positions, size)
    }

    /// The side of a square as large as one texel is on this face.
    pub fn texel_size(&self, size: [usize; 2]) -> f32 {
        let [along_row, along_column] = self.texel_edges(size);
        along_row.as_dvec3().cross(along_column.as_dvec3()).length().sqrt() as f32
    }
}

/// The position of every corner.
fn positions(faces: &[LowFace]) -> Vec<Vec3> {
    faces.iter().flat_map(|face| face.positions).collect()
}

/// What the user should know about a scene that is baked onto.
pub(crate) fn warnings(scene: &Scene, uv_set: usize) -> Vec<Warning> {
    let (mapped, bare): (Vec<_>, Vec<_>) = scene.visible().partition(|object| object.mesh.uv_set(uv_set).is_some());
    let mut warnings = Vec::new();
    if !bare.is_empty() {
        let objects = bare.iter().map(|object| object.name.clone()).collect();
        warnings.push(Warning::WithoutUvs { objects });
    }
    let count = mapped.into_iter().map(bent_quads).sum();
    if count > 0 {
        warnings.push(Warning::NonPlanarQuads { count });
    }
    warnings
}

fn bent_quads(Object { mesh, .. }: &Object) -> usize {
    let corners = |triangle: u32| gather(&mesh.positions, mesh.triangles()[triangle as usize]).map(Vec3::from);
    let halves = mesh
        .quads
        .iter()
        .map(|&first| [first, first + 1].map(|half| flat_normal(corners(half))));
    halves
        .filter(|halves| !halves.contains(&Vec3::ZERO) && halves[0].dot(halves[1]) < PLANAR)
        .count()
}
