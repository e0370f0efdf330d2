//! The triangles that use one picture.

use glam::{Affine2, Mat4, Vec3};
use rayon::prelude::*;
use tangentry_maps::{Image, Target};
use tangentry_scene::{EngineFrames, MapUse, Mesh, SourceFormat};
use tangentry_shading::Decoder;

use crate::face::Face;
use crate::owners::Owners;

/// The triangles that use one repeating picture, with their tangent frames.
///
/// Where triangles overlap, a texel belongs to one in the unit square before one outside it, to an unmirrored one
/// before a mirrored one, and otherwise to the first.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(crate) faces: Vec<Face>,
    /// For each mesh, the number of faces up to its end, and its decode.
    decoders: Vec<(usize, Decoder)>,
}

impl Layout {
    /// The layout of meshes in one of their UV sets, in object space; a mesh without that set is left out. Stored
    /// tangents are used, and a mesh that has none gets MikkTSpace's.
    pub fn new<'a>(meshes: impl IntoIterator<Item = &'a Mesh>, uv_set: usize) -> Self {
        let map = MapUse::plain(uv_set);
        let profile = Target::Gltf.profile();
        let frames = |mesh| EngineFrames::of_mesh(mesh, SourceFormat::Other, Mat4::IDENTITY, map, &profile);
        Self::of_frames(meshes.into_iter().filter_map(frames))
    }

    /// The layout of meshes with the frames that an engine gives them.
    pub fn of_frames<'a>(meshes: impl IntoIterator<Item = EngineFrames<'a>>) -> Self {
        let mut faces = Vec::new();
        let mut decoders = Vec::new();
        for engine in meshes {
            let triangles = (0..engine.mesh.triangles().len()).into_par_iter();
            faces.par_extend(triangles.map(|triangle| Face::new(&engine, triangle)));
            decoders.push((faces.len(), engine.decoder));
        }
        Self { faces, decoders }
    }

    pub(crate) fn decoder(&self, face: usize) -> &Decoder {
        &self.decoders[self.decoders.partition_point(|&(end, _)| end <= face)].1
    }

    /// The layout moved by a texture transform. The frames stay as they are.
    pub fn transformed(mut self, image_from_uv: Affine2) -> Self {
        for face in &mut self.faces {
            *face = face.at(face.uvs.map(|uv| image_from_uv.transform_point2(uv)));
        }
        self
    }

    /// For each texel of a picture of `size`, row by row, whether a triangle covers its centre.
    pub fn coverage(&self, size: [usize; 2]) -> Vec<bool> {
        Owners::new(&self.faces, size).coverage()
    }

    /// How well a map agrees with the mesh's own normals when it is read in tangent space, and in object space: the
    /// mean cosine between the two, which is near 1 for the right reading.
    pub fn agreement(&self, map: &Image) -> [f32; 2] {
        const SIDE: usize = 128;
        let owners = Owners::new(&self.faces, [SIDE; 2]);
        let cosines = (0..SIDE * SIDE).filter_map(|index| {
            let normal = self.faces[owners.of(index)?.face]
                .normals
                .iter()
                .sum::<Vec3>()
                .normalize_or_zero();
            let middle = |cell: usize, side: usize| (2 * cell + 1) * side / (2 * SIDE);
            let texel = map.pixel(middle(index % SIDE, map.width), middle(index / SIDE, map.height));
            let texel = (Vec3::from_slice(&texel) * 2.0 - 1.0).normalize_or_zero();
            Some(Vec3::new(texel.z, texel.dot(normal), 1.0))
        });
        let sum = cosines.sum::<Vec3>();
        (sum.truncate() / sum.z.max(1.0)).into()
    }
}
