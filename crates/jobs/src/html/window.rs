//! A square view of a scene under a raking light.

use glam::{Mat3, Mat4, Vec2, Vec3};
use tangentry_maps::{BitDepth, Image};
use tangentry_render::{Renderer, Shot, orientation};
use tangentry_scene::{Camera, Light, LightKind, Projection, Scene};

use super::spot::Spot;

/// The side of a picture in pixels.
pub(super) const SIDE: usize = 384;
/// The way that light travels in the camera's axes: from the upper left, 24° above the surface, so that a flip of
/// either red or green shows.
const RAKING: Vec3 = Vec3::new(0.55, -0.73, -0.41);
/// The strength of a light from the camera, which keeps the far side from being black.
const FILL: f32 = 0.1;
/// How far above the surface a close-up starts, in its widths. What lies farther out would hide the spot.
pub(super) const CLEARANCE: f32 = 0.5;
/// The same for a spot that lies just beneath something else.
pub(super) const CUTAWAY_CLEARANCE: f32 = 0.005;
/// The width of an outline in pixels.
pub(super) const OUTLINE_WIDTH: usize = 2;
const FRAME_COLOR: Vec3 = Vec3::new(0.1, 0.9, 1.0);

/// A square that is seen along parallel rays.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub world_from_view: Mat3,
    /// Its middle in the view's axes. Nothing behind that shows.
    pub centre: Vec3,
    pub span: f32,
}

impl Window {
    pub fn on(spot: &Spot, clearance: f32) -> Self {
        /// Beyond this a surface is a floor or a ceiling, on which up is no direction.
        const MAX_UPRIGHT_Y: f32 = 0.95;
        let up = if spot.normal.y.abs() < MAX_UPRIGHT_Y {
            Vec3::Y
        } else {
            Vec3::NEG_Z
        };
        let world_from_view = orientation(-spot.normal, up);
        let centre = world_from_view.transpose() * spot.position + Vec3::Z * clearance * spot.span;
        Self {
            world_from_view,
            centre,
            span: spot.span,
        }
    }

    /// The least and the greatest corner of what a scene shows, in the view's axes.
    fn bounds(&self, scene: &Scene) -> [Vec3; 2] {
        let mut bounds = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        for object in scene.visible() {
            let view_from_object = Mat4::from_mat3(self.world_from_view.transpose()) * object.world_from_object;
            for &vertex in &object.mesh.indices {
                let point = view_from_object.transform_point3(object.mesh.positions[vertex as usize].into());
                if point.is_finite() {
                    bounds = [bounds[0].min(point), bounds[1].max(point)];
                }
            }
        }
        bounds
    }

    /// The window on a whole scene from the same side.
    pub fn around(&self, scene: &Scene) -> Self {
        const MARGIN: f32 = 1.06;
        let [low, high] = self.bounds(scene).map(Vec3::truncate);
        let span = MARGIN * (high - low).max_element();
        Self {
            centre: low.midpoint(high).extend(self.centre.z + CLEARANCE * span),
            span,
            ..*self
        }
    }

    /// Shrinks and moves it until a flat scene fills it.
    pub fn keep_on(&mut self, scene: &Scene) {
        let [low, high] = self.bounds(scene).map(Vec3::truncate);
        self.span = self.span.min((high - low).min_element());
        let centre = self
            .centre
            .truncate()
            .max(low + self.span / 2.0)
            .min(high - self.span / 2.0);
        self.centre = centre.extend(self.centre.z);
    }

    pub fn render(&self, scene: &Scene, renderer: &mut Renderer) -> Option<Image> {
        let eye = self.world_from_view * self.centre;
        let camera = Camera {
            eye: Some(eye),
            target: Some(eye - self.world_from_view.z_axis * self.span),
            up: self.world_from_view.y_axis,
            projection: Projection::Orthographic { height: self.span },
            ..Camera::default()
        };
        let light = Light {
            ambient: Vec3::ONE,
            ..LightKind::Directional {
                direction: self.world_from_view * RAKING,
            }
            .into()
        };
        let fill = Light {
            intensity: FILL,
            ..LightKind::Directional {
                direction: -self.world_from_view.z_axis,
            }
            .into()
        };
        let scene = Scene {
            camera,
            lights: Some(vec![light, fill]),
            ..scene.clone()
        };
        let shot = Shot {
            samples: 4,
            ..Shot::new(SIDE, SIDE)
        };
        Some(renderer.render(&scene, &shot).ok()?.image)
    }

    /// A picture through this window, with the border of an `inner` one drawn on it.
    pub fn with_frame_of(&self, inner: &Self, picture: &Image) -> Image {
        /// Half the side of the smallest frame that can be found, in pixels.
        const MIN_RADIUS: f32 = 4.0;
        let pixels_per_unit = SIDE as f32 / self.span;
        let centre =
            (inner.centre - self.centre).truncate() * Vec2::new(1.0, -1.0) * pixels_per_unit + SIDE as f32 / 2.0;
        let radius = (inner.span * pixels_per_unit / 2.0).max(MIN_RADIUS);
        let border = radius - OUTLINE_WIDTH as f32..radius;
        Image::from_fn(SIDE, SIDE, BitDepth::U8, |x, y| {
            let distance = (Vec2::new(x as f32, y as f32) + 0.5 - centre).abs().max_element();
            if border.contains(&distance) {
                FRAME_COLOR
            } else {
                Vec3::from_slice(&picture.pixel(x, y))
            }
            .to_array()
        })
    }
}
