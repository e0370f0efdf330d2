//! A scene's lights and projectors as uniforms, and the views that their shadows are drawn from.

use glam::{Mat3, Mat4, Vec3};
use tangentry_scene::{Camera, Falloff, Light, LightKind, Pass, Projection, Projector, ProjectorMode, Wrap};
use tangentry_shading::uniforms;

use super::ground::Ground;
use super::material::{color_curve, usable};
use super::{Binding, Draw, Planner};
use crate::assets::{Assets, Decoded, FULL_SIZE, Usage};
use crate::lens::{Lens, orientation};
use crate::texture::Curve;
use crate::{Bounds, Error};

/// A shadow map's side follows the picture's height between these.
const MIN_SHADOW_SIDE: usize = 1024;
const MAX_SHADOW_SIDE: usize = 2048;
/// In degrees. A spot light's shadow map is a perspective view, which cannot span 180.
const MAX_SPOT_FOV: f32 = 170.0;

/// The light of a scene that names none, for a camera with an eye and a target: from the upper left, far
/// enough round to rake across the relief, and high enough that the top of a box is brighter than its front.
pub fn key_light(camera: &Camera) -> Light {
    let forward = camera.target.unwrap_or_default() - camera.eye.unwrap_or(Vec3::Z);
    key_light_of(orientation(forward, camera.up))
}

fn key_light_of(world_from_view: Mat3) -> Light {
    let direction = world_from_view * Vec3::new(0.56, -0.7, -0.44).normalize();
    Light {
        ambient: Vec3::ONE,
        ..LightKind::Directional { direction }.into()
    }
}

/// Whether it is the key light, from whichever direction.
pub(super) fn is_key_light(light: &Light) -> bool {
    let key = Light {
        kind: light.kind,
        ..key_light_of(Mat3::IDENTITY)
    };
    matches!(light.kind, LightKind::Directional { .. }) && *light == key
}

#[derive(Clone, Copy)]
pub(super) struct ShadowView {
    pub clip_from_world: Mat4,
    /// An object that is left out of the map.
    pub excluded: Option<usize>,
}

/// What the passes need to know of the lights.
#[derive(Default)]
pub(super) struct Lighting {
    pub ambient: Vec3,
    /// Scales the lights and the sky.
    pub gain: f32,
    pub has_decals: bool,
    pub shadows: Vec<ShadowView>,
    pub shadow_side: usize,
    origin: Vec3,
}

impl Lighting {
    fn set_frustum(&mut self, light: &mut uniforms::Light, lens: Lens, bounds: Bounds, shadows: bool) {
        let clip_from_world = lens.clip_from_world(bounds);
        light.clip_from_world = clip_from_world.into();
        if shadows {
            light.shadows = true.into();
            light.shadow_index = self.shadows.len() as f32;
            light.shadow_step = 1.0 / self.shadow_side as f32;
            light.shadow_texel = 2.0 * lens.half_extent().max_element() * light.shadow_step;
            self.shadows.push(ShadowView {
                clip_from_world,
                excluded: None,
            });
        }
    }

    fn light(&mut self, light: &Light, bounds: Bounds, draws: &[Draw], eye: Vec3) -> uniforms::Light {
        self.ambient += light.ambient;
        let mut uniforms = uniforms::Light {
            positional: true.into(),
            diffuse: light.diffuse * light.intensity * self.gain,
            specular: light.specular * light.intensity * self.gain,
            inverse_square: (light.falloff == Falloff::InverseSquare).into(),
            ..Default::default()
        };
        match light.kind {
            LightKind::Point { position } => uniforms.position = position - self.origin,
            LightKind::Directional { direction } => {
                uniforms.position = -direction.normalize_or(Vec3::NEG_Y);
                uniforms.positional = false.into();
                let ground = light.shadows.then(|| Ground::of(draws, eye, direction)).flatten();
                let bounds = ground.map_or(bounds, |ground| ground.others);
                self.set_frustum(
                    &mut uniforms,
                    orthographic_fit(bounds, direction),
                    bounds,
                    light.shadows,
                );
                if let Some(ground) = ground
                    && let Some(view) = self.shadows.last_mut()
                {
                    view.excluded = Some(ground.object);
                }
            }
            LightKind::Spot {
                position,
                direction,
                inner_angle,
                outer_angle,
            } => {
                let [inner, outer] = [inner_angle, outer_angle].map(|degrees| degrees.to_radians().cos());
                let cone_scale = (inner - outer).max(1e-3).recip();
                uniforms.position = position - self.origin;
                uniforms.spot = true.into();
                uniforms.cone_axis = -direction.normalize_or_zero() * cone_scale;
                uniforms.cone_offset = -outer * cone_scale;
                let projection = Projection::Perspective {
                    fov: (2.0 * outer_angle).clamp(1.0, MAX_SPOT_FOV),
                };
                let lens = Lens::new(
                    uniforms.position,
                    direction.normalize_or(Vec3::NEG_Z),
                    Vec3::Y,
                    projection,
                    1.0,
                );
                self.set_frustum(&mut uniforms, lens, bounds, light.shadows);
            }
        }
        uniforms
    }

    fn projector(&mut self, projector: &Projector, index: usize, size: [usize; 2], bounds: Bounds) -> uniforms::Light {
        let [width, height] = size.map(|side| side as f32);
        let forward = projector.target - projector.position;
        let projection = Projection::Perspective { fov: projector.fov };
        let lens = Lens::new(
            projector.position - self.origin,
            forward,
            projector.up,
            projection,
            width / height,
        );
        let is_decal = projector.mode == ProjectorMode::Paste;
        self.has_decals |= is_decal;
        let mut uniforms = uniforms::Light {
            position: lens.eye,
            positional: true.into(),
            diffuse: Vec3::splat(projector.intensity),
            specular: Vec3::splat(projector.intensity),
            projects: true.into(),
            is_decal: is_decal.into(),
            projected_index: index as f32,
            projected_texel: 2.0 * lens.half_extent().y / height,
            ..Default::default()
        };
        self.set_frustum(&mut uniforms, lens, bounds, projector.shadows);
        uniforms
    }
}

/// The orthographic view along `direction` that just holds a box.
fn orthographic_fit(bounds: Bounds, direction: Vec3) -> Lens {
    let world_from_view = orientation(direction, Vec3::Y);
    let seen = bounds.transformed(Mat4::from_mat3(world_from_view.transpose()));
    let size = (seen.max - seen.min).max(Vec3::splat(bounds.radius() * 0.01)) * 1.02;
    let eye = world_from_view * (seen.center() + Vec3::Z * (size.z + bounds.radius() * 0.1));
    Lens::new(
        eye,
        direction,
        Vec3::Y,
        Projection::Orthographic { height: size.y },
        size.x / size.y,
    )
}

impl Planner<'_> {
    pub(super) fn add_lights(&mut self, assets: &mut Assets, bounds: Bounds) -> Result<Lighting, Error> {
        let scene = self.scene;
        let level = self.level;
        let shadow_side = self.shot.size[1]
            .next_power_of_two()
            .clamp(MIN_SHADOW_SIDE, MAX_SHADOW_SIDE);
        let mut lighting = Lighting {
            gain: 1.0,
            shadow_side,
            origin: self.origin,
            ..Lighting::default()
        };
        if scene.projectors.len() > Projector::MAX_COUNT {
            return Err(Error::Projectors(scene.projectors.len()));
        }
        if scene.settings.pass != Pass::Shaded {
            return Ok(lighting);
        }
        lighting.gain = self.metered_gain();
        let key = [key_light_of(self.lens.world_from_view)];
        let lights = scene.lights.as_deref().unwrap_or(&key).iter();
        self.plan.lights = lights
            .map(|light| lighting.light(light, bounds, &self.plan.draws, self.lens.eye))
            .collect();

        let usage = Usage {
            curve: color_curve(&scene.settings, Curve::Color),
            wrap: [Wrap::Clamp; 2],
            relief: None,
        };
        let requests: Vec<_> = scene
            .projectors
            .iter()
            .map(|projector| (&projector.texture.image, usage))
            .collect();
        let images = assets
            .images
            .fetch(&requests, &[FULL_SIZE; Projector::MAX_COUNT], level);
        for (projector, image) in scene.projectors.iter().zip(images) {
            if let Some(Decoded { mip_chain, .. }) = usable(image, &mut self.plan.warnings)? {
                let light = lighting.projector(projector, self.plan.projected_textures.len(), mip_chain.size, bounds);
                let filter = projector.texture.sampler.filter;
                self.plan.lights.push(light);
                self.plan.projected_textures.push(Binding { mip_chain, filter });
            }
        }
        Ok(lighting)
    }
}
