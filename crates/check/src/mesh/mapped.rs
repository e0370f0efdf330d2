//! One mesh that uses the map, with what every test of it needs.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};
use tangentry_lanes::Scalar;
use tangentry_maps::Target;
use tangentry_scene::{Cut, Islands, Mesh, MeshImport, Relief, Scene, SourceFormat, TangentRecipe, Texture};
use tangentry_shading::Frame;
use tangentry_tangents::Method;

use super::texels::index_at;
use crate::axes::Axes;

/// The mean agreement with MikkTSpace, from -1 to 1, below which an island's tangents or their w oppose it.
const OPPOSED: f32 = -0.5;

/// A mesh with UVs, and the texture that one material lays on it.
pub(crate) struct MappedMesh {
    /// Its position among the map's meshes.
    pub index: usize,
    /// The scene's objects that are this mesh in this material.
    pub objects: Vec<usize>,
    pub material: usize,
    /// The mesh at rest, with the target's cuts through its quads, and flat normals if it had none.
    pub mesh: Arc<Mesh>,
    pub format: SourceFormat,
    pub texture: Texture,
    /// The material's.
    pub strength: f32,
    pub islands: Islands,
    /// The number of its first island among those of all the map's meshes.
    pub first_island: u32,
    pub cuts: Vec<Cut>,
    /// The area of each triangle in the world, over all instances.
    pub areas: Vec<f32>,
    /// For each island, what the stored tangents do to a texel that MikkTSpace would not.
    pub inversions: Vec<Axes>,
    /// The MikkTSpace tangent of each corner, which follows the picture through its texture transform.
    pub(super) generated: Vec<[f32; 4]>,
    /// The size of the picture in texels.
    pub size: [usize; 2],

    /// The area of each triangle as a fraction of the picture's.
    area_fractions: Vec<f32>,
}

/// A point on a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Frames {
    /// The frame of the stored tangents without their inversion, or of MikkTSpace if they are absent or broken.
    pub own: TexelFrame,
    /// The frame of MikkTSpace.
    pub mikk: TexelFrame,
}

/// A tangent frame as the glTF profile forms it.
#[derive(Clone, Copy)]
pub(crate) struct TexelFrame(Frame<Scalar>);

impl TexelFrame {
    pub fn decode(self, texel: Vec3) -> Vec3 {
        <[f32; 3]>::from(self.0.decode(texel.to_array().into())).into()
    }

    pub fn encode(self, normal: Vec3) -> Vec3 {
        <[f32; 3]>::from(self.0.encode(normal.to_array().into())).into()
    }

    pub fn normal(self) -> Vec3 {
        Vec3::from(<[f32; 3]>::from(self.0.normal)).normalize_or_zero()
    }
}

impl MappedMesh {
    /// That of objects that share a mesh and a material, or `None` if the mesh lacks the texture's UVs.
    /// Its picture is one texel until it is given a size.
    pub fn new(scene: &Scene, objects: &[usize], material: usize, relief: &Relief, target: Target) -> Option<Self> {
        let format = scene.objects[objects[0]].format;
        let texture = if format == SourceFormat::Gltf && !target.profile().rotates_textures {
            relief.texture.unrotated()
        } else {
            relief.texture.clone()
        };
        let recipe = TangentRecipe::of_texture(&texture);
        let mut mesh = scene.objects[objects[0]].mesh_at_rest().clone();
        mesh.uv_set(texture.uv_set)?;
        if let Cow::Owned(cut) = MeshImport::new(&target.profile(), &mesh, format, recipe).cut(&mesh) {
            mesh = Arc::new(cut);
        }
        if mesh.normals.is_empty() {
            mesh = Arc::new(Arc::unwrap_or_clone(mesh).with_flat_normals());
        }
        let (generated, (islands, cuts)) = rayon::join(
            || mesh.generated_corner_tangents(recipe, Method::MikkTSpace),
            || rayon::join(|| mesh.islands(texture.uv_set), || mesh.cuts(texture.uv_set)),
        );
        let mut mapped = Self {
            index: 0,
            objects: objects.to_vec(),
            material,
            areas: Self::areas_of(scene, objects),
            mesh,
            format,
            texture,
            strength: relief.strength,
            islands: islands?,
            first_island: 0,
            cuts: cuts?,
            inversions: Vec::new(),
            generated: generated?,
            size: [1; 2],
            area_fractions: Vec::new(),
        };
        let fraction = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a).abs() / 2.0;
        mapped.area_fractions = (0..mapped.areas.len())
            .map(|triangle| fraction(mapped.corners(triangle)))
            .collect();
        mapped.inversions = mapped.find_inversions();
        Some(mapped)
    }

    /// The area in the world of each triangle of the objects' one mesh, summed over them.
    fn areas_of(scene: &Scene, objects: &[usize]) -> Vec<f32> {
        let scale_of = |&object: &usize| {
            scene.objects[object]
                .world_from_object
                .determinant()
                .abs()
                .powf(2.0 / 3.0)
        };
        let (scale, mesh) = (
            objects.iter().map(scale_of).sum::<f32>(),
            &scene.objects[objects[0]].mesh,
        );
        mesh.triangles()
            .iter()
            .map(|triangle| vector_area(mesh, triangle).length() * scale)
            .collect()
    }

    /// The model matrix of one instance. They take turns, so that points which are numbered meet them all.
    pub fn placement(&self, scene: &Scene, turn: usize) -> Mat4 {
        scene.objects[self.objects[turn % self.objects.len()]].world_from_object
    }

    /// A triangle's island among those of all the map's meshes.
    pub fn island(&self, triangle: usize) -> u32 {
        self.first_island + self.islands.of_triangle[triangle]
    }

    /// A triangle's corners in the picture, in texels from the top left. One that is not finite is a point.
    pub fn corners(&self, triangle: usize) -> [Vec2; 3] {
        let (uvs, size) = (
            &self.mesh.uvs[self.texture.uv_set],
            Vec2::from(self.size.map(|side| side as f32)),
        );
        let position = |vertex: u32| self.texture.image_from_uv.transform_point2(uvs[vertex as usize].into()) * size;
        let corners = self.mesh.triangles()[triangle].map(position);
        if corners.iter().all(|corner| corner.abs().cmplt(1e8 * size).all()) {
            corners
        } else {
            [Vec2::ZERO; 3]
        }
    }

    /// A triangle's area in texels.
    pub fn texel_area(&self, triangle: usize) -> f32 {
        self.area_fractions[triangle] * (self.size[0] * self.size[1]) as f32
    }

    /// The index of the texel at a point of the picture.
    pub fn texel_index(&self, point: Vec2) -> usize {
        index_at(point, self.size, self.texture.sampler.wrap)
    }

    /// The unit normal of a triangle's plane.
    pub fn face_normal(&self, triangle: usize) -> Vec3 {
        vector_area(&self.mesh, &self.mesh.triangles()[triangle]).normalize_or_zero()
    }

    /// The point of a triangle whose corners have these weights.
    pub fn frames(&self, triangle: usize, weights: Vec3) -> Frames {
        let mikk = self.frame(
            triangle,
            weights,
            [0, 1, 2].map(|at| self.generated[3 * triangle + at]),
            Axes::SAME,
        );
        if self.mesh.tangents.is_empty() || self.defect(triangle).is_some() {
            return Frames { own: mikk, mikk };
        }
        let stored = self.mesh.triangles()[triangle].map(|vertex| self.mesh.tangents[vertex as usize]);
        let inversion = self.inversions[self.islands.of_triangle[triangle] as usize];
        Frames {
            own: self.frame(triangle, weights, stored, inversion),
            mikk,
        }
    }

    /// The frame at that point, given the corners' tangents and an inversion of them to undo.
    pub fn frame(&self, triangle: usize, weights: Vec3, tangents: [[f32; 4]; 3], inversion: Axes) -> TexelFrame {
        let blend = |values: [Vec3; 3]| {
            (0..3)
                .map(|at| values[at].normalize_or_zero() * weights[at])
                .sum::<Vec3>()
        };
        let normal = blend(self.mesh.triangles()[triangle].map(|vertex| self.mesh.normals[vertex as usize].into()));
        let (tangent, signs) = (
            blend(tangents.map(|it| Vec4::from(it).truncate())),
            inversion.apply(Vec3::ONE),
        );
        let w = Scalar(tangents[0][3].signum() * signs.x * signs.y);
        TexelFrame(Frame::new(
            normal.to_array().into(),
            (tangent * signs.x).to_array().into(),
            w,
        ))
    }

    /// Whether the stored tangents of a triangle's island oppose its UVs.
    pub fn is_inverted(&self, triangle: usize) -> bool {
        self.inversions[self.islands.of_triangle[triangle] as usize] != Axes::SAME
    }

    fn find_inversions(&self) -> Vec<Axes> {
        // For each island, the agreement of its tangents and of their w, and the weight of both.
        let mut sums = vec![Vec3::ZERO; self.islands.count];
        for (triangle, vertices) in self
            .mesh
            .triangles()
            .iter()
            .enumerate()
            .filter(|_| !self.mesh.tangents.is_empty())
        {
            let agreement = |at: usize| {
                let [stored, generated] = [
                    self.mesh.tangents[vertices[at] as usize],
                    self.generated[3 * triangle + at],
                ]
                .map(Vec4::from);
                let along = stored.truncate().normalize_or_zero().dot(generated.truncate());
                Vec3::new(along, if stored.w * generated.w < 0.0 { -1.0 } else { 1.0 }, 1.0)
            };
            sums[self.islands.of_triangle[triangle] as usize] +=
                (0..3).map(agreement).sum::<Vec3>() * self.texel_area(triangle);
        }
        let inversion = |sum: Vec3| {
            let [is_reversed, is_mirrored] = [sum.x, sum.y].map(|agreement| agreement < OPPOSED * sum.z);
            Axes {
                swap: false,
                flip: [is_reversed, is_reversed != is_mirrored],
            }
        };
        sums.into_iter().map(inversion).collect()
    }
}

fn vector_area(mesh: &Mesh, triangle: &[u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
    (b - a).cross(c - a) / 2.0
}
