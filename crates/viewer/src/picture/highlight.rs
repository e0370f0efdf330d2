//! An outline round some of a scene's triangles.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use tangentry_maps::Image;
use tangentry_render::{Bounds, frame};
use tangentry_scene::{Background, Camera, Fit, Material, Mesh, Object, Projection, Scene, Settings, Shading};

use crate::camera::OrbitCamera;

/// The outline, in sRGB: a colour that few materials and no normal maps have.
pub const TINT: Vec3 = Vec3::new(0.7, 1.0, 0.1);
/// How much nearer than the surface the mask is drawn, as a fraction of its distance.
const LIFT: f32 = 5e-4;

/// The pixels across the outline.
const OUTLINE_WIDTH: usize = 2;

/// Triangles whose mean normal is shorter than this face every way, and are seen as well from where the camera is.
const MIN_ALIGNMENT: f32 = 0.3;
/// It leaves the surroundings in view.
const CLOSE_UP_MARGIN: f32 = 0.25;

/// Some triangles of some of a scene's objects.
#[derive(Default)]
pub struct Highlight(Vec<Part>);

/// A highlight equals only itself: triangles are not compared.
impl PartialEq for Highlight {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

struct Part {
    objects: Vec<usize>,

    triangles: Vec<u32>,
    mesh: Arc<Mesh>,
}

fn some_of(whole: &Mesh, triangles: &[u32]) -> Arc<Mesh> {
    let corners = triangles
        .iter()
        .filter_map(|&triangle| whole.triangles().get(triangle as usize));
    Arc::new(Mesh {
        positions: whole.positions.clone(),
        normals: whole.normals.clone(),
        indices: corners.flatten().copied().collect(),
        ..Mesh::default()
    })
}

impl Highlight {
    /// Adds triangles of the mesh that these objects have in common.
    pub fn add(&mut self, scene: &Scene, objects: Vec<usize>, triangles: Vec<u32>) {
        let Some(first) = objects.first().and_then(|&index| scene.objects.get(index)) else {
            return;
        };
        self.0.push(Part {
            objects,
            mesh: some_of(&first.mesh, &triangles),
            triangles,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The scene's camera, moved to face the triangles and to hold them in a picture of this aspect.
    pub fn close_up(&self, scene: &Scene, aspect: f32, time: f32) -> Camera {
        let mut marked = Scene {
            objects: self.objects(scene, time, Mat4::IDENTITY),
            ..Scene::default()
        };
        let mut normal = Vec3::ZERO;
        let mut area = 0.0;
        for object in &marked.objects {
            let transform = object.world_from_object;
            for triangle in object.mesh.triangles() {
                let [a, b, c] =
                    triangle.map(|vertex| transform.transform_point3(object.mesh.positions[vertex as usize].into()));
                let cross = (b - a).cross(c - a) * transform.determinant().signum();
                normal += cross;
                area += cross.length();
            }
        }
        let mut camera = scene.camera;
        if normal.length() > MIN_ALIGNMENT * area {
            camera.eye = Some(normal / area);
            camera.target = Some(Vec3::ZERO);
        }
        marked.camera = OrbitCamera::of(camera).auto_framed(2.0 * Bounds::of_scene(&marked, 0.0).radius());
        marked.camera.margin = CLOSE_UP_MARGIN;
        marked.camera.fit = Fit::All;
        Camera {
            fit: scene.camera.fit,
            margin: scene.camera.margin,
            ..frame(&marked, aspect, 0.0)
        }
    }

    /// The triangles where they are at `time`, with a material after the scene's last.
    fn objects(&self, scene: &Scene, time: f32, moved: Mat4) -> Vec<Object> {
        let is_playing = scene.playback.clip.is_some();
        let scene = scene.at(time);
        let mut objects = Vec::new();
        for part in &self.0 {
            for object in part.objects.iter().filter_map(|&object| scene.objects.get(object)) {
                let mesh = if is_playing {
                    some_of(&object.mesh, &part.triangles)
                } else {
                    part.mesh.clone()
                };
                objects.push(Object {
                    world_from_object: moved * object.world_from_object_at(time),
                    ..Object::new(mesh, scene.materials.len())
                });
            }
        }
        objects
    }

    /// The marked triangles of one object.
    pub fn triangles_of(&self, object: usize) -> impl Iterator<Item = u32> {
        let parts = self.0.iter().filter(move |part| part.objects.contains(&object));
        parts.flat_map(|part| part.triangles.iter().copied())
    }

    /// The scene in black, with white copies of the triangles. They are moved along the lines of sight, so that they
    /// cover the same pixels and lie in front.
    pub fn mask(&self, scene: &Scene, time: f32) -> Scene {
        let view = OrbitCamera::of(scene.camera);
        let eye = scene.camera.eye.unwrap_or_default();
        let lift = match scene.camera.projection {
            Projection::Perspective { .. } => Mat4::from_translation(eye * LIFT) * Mat4::from_scale(Vec3::ONE - LIFT),
            Projection::Orthographic { .. } => {
                Mat4::from_translation(view.world_from_view().z_axis * view.distance() * LIFT)
            }
        };
        let flat = |color: Vec3, double_sided| Material {
            shading: Some(Shading::Unlit),
            color: color.extend(1.0),
            double_sided,
            ..Material::default()
        };
        let mut mask = scene.clone();
        mask.settings = Settings {
            background: Background::Color(Vec3::ZERO),
            ..Settings::default()
        };
        mask.projectors.clear();
        for material in &mut mask.materials {
            *material = flat(Vec3::ZERO, material.double_sided);
        }
        mask.materials.push(flat(Vec3::ONE, true));
        mask.objects.extend(self.objects(scene, time, lift));
        mask
    }
}

/// Draws a line round what is white in `mask`, just outside it so that nothing of the place is hidden. Both pictures are
/// 8-bit RGBA of one size.
pub fn outline(picture: &mut Image, mask: &Image) {
    let (width, height) = (mask.width, mask.height);
    let marks = mask.bytes().as_chunks::<4>().0;
    let is_marked = |x: usize, y: usize| marks[y * width + x][0] > u8::MAX / 2;
    let around = |at: usize, radius: usize, side: usize| at.saturating_sub(radius)..(at + radius + 1).min(side);
    let color = TINT.extend(1.0).to_array().map(|value| (value * 255.0).round() as u8);
    let pixels = picture.bytes_mut().as_chunks_mut::<4>().0;
    for y in 0..height {
        for x in (0..width).filter(|&x| is_marked(x, y)) {
            let is_inside =
                around(x, 1, width).all(|x| is_marked(x, y)) && around(y, 1, height).all(|y| is_marked(x, y));
            if is_inside {
                continue;
            }
            for y in around(y, OUTLINE_WIDTH, height) {
                for x in around(x, OUTLINE_WIDTH, width).filter(|&x| !is_marked(x, y)) {
                    pixels[y * width + x] = color;
                }
            }
        }
    }
}
