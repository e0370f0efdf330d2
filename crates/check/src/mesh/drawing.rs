//! The normals that one engine draws on the meshes of a map.

use std::borrow::Cow;

use glam::{Mat4, Vec3, Vec4};
use tangentry_lanes::Scalar;
use tangentry_maps::profile::Profile;
use tangentry_scene::{MapUse, MeshImport, TangentSource};
use tangentry_shading::Decoder;
use tangentry_tangents::Method;

use super::mapped::MappedMesh;

/// A map's meshes under one profile. Unlike `EngineFrames` it copies no mesh, and generates tangents only where they
/// are not those that the check has already.
pub(crate) struct Drawing<'a> {
    profile: Profile,
    meshes: Vec<DrawnMesh<'a>>,
}

struct DrawnMesh<'a> {
    mapped: &'a MappedMesh,
    usage: MapUse,
    source: TangentSource,
    /// The tangent of each corner, if the engine generates them.
    generated: Cow<'a, [[f32; 4]]>,
    in_object_space: Decoder,
}

/// A point on one of a map's meshes, and its texel.
#[derive(Clone, Copy)]
pub(crate) struct SurfacePoint {
    /// The [index](MappedMesh::index) of the mesh.
    pub mesh: usize,
    pub triangle: usize,
    /// Those of the triangle's corners.
    pub weights: Vec3,
    /// With green up.
    pub texel: Vec3,
}

impl SurfacePoint {
    pub fn new(mapped: &MappedMesh, triangle: usize, weights: Vec3, texel: Vec3) -> Self {
        Self {
            mesh: mapped.index,
            triangle,
            weights,
            texel,
        }
    }
}

impl<'a> Drawing<'a> {
    /// `strength` gives the one that a mesh is drawn with.
    pub fn new(meshes: &'a [MappedMesh], profile: Profile, strength: impl Fn(&MappedMesh) -> f32) -> Self {
        let draw = |mapped: &'a MappedMesh| {
            let usage = MapUse {
                image_from_uv: mapped.texture.image_from_uv.matrix2,
                strength: strength(mapped),
                ..MapUse::plain(mapped.texture.uv_set)
            };
            let MeshImport { source, recipe, .. } =
                MeshImport::new(&profile, &mapped.mesh, mapped.format, usage.recipe());
            let generated = match source {
                TangentSource::Generated(Method::MikkTSpace) if recipe == usage.recipe() => {
                    Cow::Borrowed(&mapped.generated[..])
                }
                TangentSource::Generated(method) => Cow::Owned(
                    mapped
                        .mesh
                        .generated_corner_tangents(recipe, method)
                        .unwrap_or_default(),
                ),
                _ => Cow::Borrowed(&[][..]),
            };
            DrawnMesh {
                mapped,
                usage,
                source,
                generated,
                in_object_space: usage.decoder(&profile, source, Mat4::IDENTITY),
            }
        };
        Self {
            meshes: meshes.iter().map(draw).collect(),
            profile,
        }
    }

    /// Whether some mesh is drawn without tangents.
    pub fn uses_derivatives(&self) -> bool {
        self.meshes.iter().any(|mesh| mesh.source == TangentSource::Derivatives)
    }

    /// The normal at a point of a mesh that no node has moved.
    pub fn object_normal(&self, point: &SurfacePoint) -> Vec3 {
        let mesh = &self.meshes[point.mesh];
        mesh.normal(&mesh.in_object_space, point)
    }

    /// The normal at a point of one instance of a mesh.
    pub fn world_normal(&self, point: &SurfacePoint, world_from_object: Mat4) -> Vec3 {
        let mesh = &self.meshes[point.mesh];
        mesh.normal(
            &mesh.usage.decoder(&self.profile, mesh.source, world_from_object),
            point,
        )
    }
}

impl DrawnMesh<'_> {
    fn normal(&self, decoder: &Decoder, point: &SurfacePoint) -> Vec3 {
        let mesh = &self.mapped.mesh;
        let mut corners = mesh.corners(mesh.triangles()[point.triangle], self.usage.uv_set);
        for (at, corner) in corners.iter_mut().enumerate() {
            if let Some(&tangent) = self.generated.get(3 * point.triangle + at) {
                corner.tangent = Vec4::from(tangent);
            } else if self.source == TangentSource::Orthogonalized {
                corner.tangent = corner
                    .tangent
                    .truncate()
                    .reject_from(corner.normal)
                    .extend(corner.tangent.w);
            }
        }
        let frame = decoder.frame(
            &decoder.triangle(corners),
            [point.weights.y, point.weights.z].map(Scalar),
        );
        Vec3::from_array(decoder.normal(frame, point.texel.to_array().into()).into())
    }
}
