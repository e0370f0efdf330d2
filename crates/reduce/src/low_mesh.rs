//! A simplified surface as objects that can receive a bake.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use tangentry_io::Progress;
use tangentry_scene::{Material, Mesh, Object, Scene, SourceFormat};

use crate::materials::GROUPS;
use crate::surface::Surface;
use crate::{Atlas, Error, unwrap};

/// Degrees of bend from which an edge is hard. A normal map makes up for less without steep gradients.
const CREASE_ANGLE: f32 = 75.0;
/// Vertices for each point, once hard edges have split them, above which a mesh counts as hard-surface.
const HARD_SURFACE: f32 = 1.2;

/// One level of detail before its bake.
pub(crate) struct LowMesh {
    /// An object named `GROUP_low` for each group of materials, whose index is its material.
    pub scene: Scene,
    /// The source without the detail that is too fine for the occlusion map, and that would slow its rays.
    pub occluders: Scene,
    pub atlas: Atlas,
    /// Texels along each side of its maps.
    pub size: usize,
    /// Whether it has many hard edges, and so flat faces on which skew would show.
    pub is_hard_surface: bool,
}

impl LowMesh {
    /// Gives normals and UVs to the `light` surface. Both are seen from `origin`.
    pub fn new(
        light: &Surface,
        thinned: &Surface,
        origin: Vec3,
        size: usize,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let mut scene = scene_of(light, origin, "low");
        let vertices: usize = scene.objects.iter().map(|object| object.mesh.positions.len()).sum();
        let atlas = unwrap(&mut Vec::from_iter(&mut scene.objects), 0, size, progress)?;
        Ok(Self {
            scene,
            occluders: scene_of(thinned, origin, "high"),
            atlas,
            size,
            is_hard_surface: vertices as f32 > HARD_SURFACE * light.positions.len() as f32,
        })
    }

    /// Makes the meshes what an engine will find in a glTF file, so that the bake is right for that.
    pub fn prepare_for_gltf(&mut self, compress: bool) {
        let stored = |mesh: Mesh| match compress {
            #[cfg(feature = "meshopt")]
            true => tangentry_formats::quantized(&mesh),
            _ => mesh,
        };
        for object in &mut self.scene.objects {
            let mesh = stored(Mesh::clone(&object.mesh));
            object.mesh = Arc::new(stored(mesh.with_tangents(0).expect("the mesh has UVs")));
            object.format = SourceFormat::Gltf;
        }
    }

    pub fn triangles(&self) -> usize {
        self.scene
            .objects
            .iter()
            .map(|object| object.mesh.triangles().len())
            .sum()
    }
}

/// An object named `GROUP_ROLE` for each group of a surface, with normals.
fn scene_of(surface: &Surface, origin: Vec3, role: &str) -> Scene {
    let mut objects = Vec::new();
    for (group, name) in GROUPS.into_iter().enumerate() {
        let mut triangles = surface.triangles.clone();
        triangles.retain(|triangle| usize::from(surface.groups[triangle[0] as usize]) == group);
        if triangles.is_empty() {
            continue;
        }
        let part = surface.with_only(triangles);
        let mesh = Mesh {
            positions: part.positions,
            indices: part.triangles.into_flattened(),
            ..Mesh::default()
        };
        objects.push(Object {
            name: format!("{name}_{role}"),
            world_from_object: Mat4::from_translation(origin),
            ..Object::new(mesh.with_crease_normals(CREASE_ANGLE), group)
        });
    }
    Scene {
        objects,
        materials: vec![Material::default(); GROUPS.len()],
        ..Scene::default()
    }
}
