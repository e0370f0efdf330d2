//! What lies under the pointer.

use glam::Vec2;
use tangentry_formats::label;
use tangentry_maps::Image;
use tangentry_render::Inspection;
use tangentry_scene::{Scene, Texture};

/// A pixel of one side of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbePoint {
    pub side: usize,
    pub pixel: [usize; 2],
}

/// The surface at a [`ProbePoint`].
#[derive(Clone, Debug)]
pub struct ProbeResult {
    pub point: ProbePoint,
    pub surface: Inspection,
    pub material: usize,
    pub material_label: String,
    pub texel: Option<Texel>,
}

/// The texel of a normal map that a point lies in.
#[derive(Clone, Copy, Debug)]
pub struct Texel {
    /// Its column and row.
    pub position: [usize; 2],
    /// The point, with the image as the unit square.
    pub point: Vec2,
    /// As the file stores it, from 0 to 1.
    pub value: [f32; 4],
    /// What the file stores for 1.
    pub full_scale: f32,
}

impl ProbeResult {
    pub fn new(scene: &Scene, point: ProbePoint, surface: Inspection) -> Self {
        let object = &scene.objects[surface.object];
        let material = &scene.materials[object.material];
        let texture = material.relief.as_ref().map(|relief| &relief.texture);
        let texture = texture.filter(|texture| object.mesh.uv_set(texture.uv_set).is_some());
        Self {
            point,
            surface,
            material: object.material,
            material_label: label(object.material, &material.name),
            texel: texture.and_then(|texture| Texel::at(texture, surface.uv)),
        }
    }
}

impl Texel {
    fn at(texture: &Texture, uv: Vec2) -> Option<Self> {
        let image = texture.image.image().ok()?;
        let point = texture.sampler.wrapped(texture.image_from_uv.transform_point2(uv));
        let position @ [x, y] = texel_at(&image, point);
        let full_scale = [255.0, 65535.0, 1.0][image.depth() as usize];
        Some(Self {
            position,
            point,
            value: image.pixel(x, y),
            full_scale,
        })
    }
}

/// The column and row at a point of the unit square.
pub fn texel_at(image: &Image, point: Vec2) -> [usize; 2] {
    [(point.x, image.width), (point.y, image.height)].map(|(at, side)| ((at * side as f32) as usize).min(side - 1))
}
