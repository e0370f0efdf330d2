//! The passes of a picture: shadow maps, the faces of probes, and the picture itself.

use glam::{Mat3, Mat4, Vec3};
use tangentry_maps::srgb_to_linear;
use tangentry_scene::{
    self as scene, Anchor, Background, CubeMap, LightValues, LightingSpace, Projection, Shading, ToneMap,
};
use tangentry_shading::uniforms::{Output, View};

use super::lights::Lighting;
use super::{Backdrop, Deferred, Draw, Encoding, Layer, Pass, Planner, Target, TransmittedScene};
use crate::lens::Lens;
use crate::{Bounds, Precision};

/// The largest value of a half-precision float, which is what a GPU draws unclipped light into.
const MAX_HALF_FLOAT: f32 = 65504.0;

/// The brightest light that shows through a transmissive surface, in units of the picture's white. With 16 bits, the
/// steps below that are still finer than those of the picture's darkest greys.
const MAX_TRANSMITTED: f32 = 8.0;

fn output(pass: scene::Pass) -> Output {
    let is = |other| (pass == other).into();
    Output {
        color: is(scene::Pass::Color),
        normal: is(scene::Pass::Normal),
        geometry_normal: is(scene::Pass::GeometryNormal),
        tangent: is(scene::Pass::Tangent),
        bitangent: is(scene::Pass::Bitangent),
        handedness: is(scene::Pass::Handedness),
        uv: is(scene::Pass::Uv),
        position: is(scene::Pass::Position),
        depth: is(scene::Pass::Depth),
    }
}

impl Planner<'_> {
    pub(super) fn add_passes(&mut self, lighting: &Lighting, bounds: Bounds) {
        let mut picture = self.picture(lighting, bounds);
        self.plan.transmitted = self.transmitted_scene(&picture);
        if self.plan.transmitted.is_some() {
            picture.view.has_transmitted_scene = true.into();
            picture.view.transmitted_size = picture.size.map(|side| side as f32);
            picture.view.transmitted_white = MAX_TRANSMITTED / picture.view.exposure;
        }
        let shadows = lighting.shadows.iter().map(|view| {
            self.depth_pass(view.clip_from_world, lighting.shadow_side, |object| {
                Some(object) != view.excluded
            })
        });
        let mirrors = picture
            .draws
            .iter()
            .map(|&draw| &self.plan.draws[draw])
            .filter(|draw| draw.probe.is_some());
        let faces = mirrors.flat_map(|mirror| (0..6).map(move |face| (mirror, face)));
        let faces = faces.map(|(mirror, face)| self.probe_face(mirror, face, lighting, bounds));
        self.plan.passes = shadows.chain(faces).collect();
        self.plan.passes.push(picture);
    }

    /// A colour as the picture shows it, in the values that lighting works on.
    pub(super) fn working_color(&self, shown: Vec3) -> Vec3 {
        if self.scene.settings.light_values == LightValues::Gamma {
            shown
        } else {
            shown.map(srgb_to_linear)
        }
    }

    /// A pass with one sample that draws what `keep` accepts and its view can see.
    fn pass(
        &self,
        target: Target,
        size: [usize; 2],
        view: View,
        clip_from_world: Mat4,
        keep: impl Fn(&Draw) -> bool,
    ) -> Pass {
        let draws = &self.plan.draws;
        let seen = |&index: &usize| keep(&draws[index]) && !draws[index].bounds.is_outside(clip_from_world);
        let mut order: Vec<usize> = (0..draws.len()).filter(seen).collect();
        let rank = |index: usize| {
            let draw = &draws[index];
            let layer = self.plan.materials[draws[index].material].layer;
            let depth_order = match (layer, draw.object) {
                (Layer::Blended, Some(_)) => -draw.bounds.center().dot(view.forward),
                // The contact shadow lies under everything.
                (Layer::Blended, None) => f32::NEG_INFINITY,
                _ => 0.0,
            };
            ((layer, self.scene.settings.deferred && !draw.deferrable), depth_order)
        };
        order.sort_by(|&a, &b| {
            let a = rank(a);
            let b = rank(b);
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        let view = View {
            clip_from_world: clip_from_world.into(),
            ..view
        };
        Pass {
            target,
            size,
            samples: 1,
            has_alpha: true,
            view,
            clip_from_world,
            backdrop: Backdrop::Flat([0.0; 4]),
            draws: order,
            deferred: None,
        }
    }

    /// The uniforms of a view of unclipped light.
    fn view(&self, lens: &Lens, height: usize, lighting: &Lighting) -> View {
        let settings = &self.scene.settings;
        let environment = &self.scene.environment;
        let anchor = if environment.anchor == Anchor::Camera {
            self.lens.world_from_view.transpose()
        } else {
            Mat3::IDENTITY
        };
        let left_handed = Mat3::from_diagonal(Vec3::new(1.0, 1.0, -1.0));
        let sky_side = self.plan.sky.as_ref().map_or(1, |sky| sky.size[0]);
        let light = self.plan.sky_light.as_ref();
        View {
            origin: self.origin,
            eye: lens.eye,
            forward: lens.forward(),
            orthographic: lens.is_orthographic().into(),
            ray_from_device: lens.world_from_view * Mat3::from_diagonal(lens.backdrop_extent().extend(-1.0)),
            pixel_size: 2.0 * lens.half_extent().y / height as f32,
            lit: (settings.pass == scene::Pass::Shaded).into(),
            output: output(settings.pass),
            light_count: self.plan.lights.len() as f32,
            has_decals: lighting.has_decals.into(),
            ambient: lighting.ambient,
            tangent_space: (settings.lighting_space == LightingSpace::Tangent && !settings.deferred).into(),
            gamma: (settings.light_values == LightValues::Gamma).into(),
            parallax: true.into(),
            sky_from_world: left_handed * Mat3::from_rotation_y(-environment.rotation.to_radians()) * anchor,
            sky_intensity: environment.intensity * lighting.gain,
            sky_light: light.is_some().into(),
            sky_level: (sky_side as f32 * lens.backdrop_extent().y / height as f32)
                .log2()
                .max(0.0),
            glossy_last_level: light.map_or(0.0, |light| light.glossy.levels() as f32 - 1.0),
            irradiance: light.map(|light| light.irradiance).unwrap_or_default(),
            exposure: 1.0,
            max_value: MAX_HALF_FLOAT,
            ..View::default()
        }
    }

    /// The depths of the solid surfaces of those objects that `casts` accepts by their index.
    pub(super) fn depth_pass(&self, clip_from_world: Mat4, side: usize, casts: impl Fn(usize) -> bool) -> Pass {
        // Only masked surfaces are shaded here, and only for their alpha.
        let view = View {
            output: output(scene::Pass::Color),
            ..View::default()
        };
        let keep = |draw: &Draw| draw.object.is_some_and(&casts) && self.plan.materials[draw.material].casts_shadows();
        self.pass(Target::Shadow, [side; 2], view, clip_from_world, keep)
    }

    fn probe_face(&self, mirror: &Draw, face: usize, lighting: &Lighting, bounds: Bounds) -> Pass {
        // A small picture without antialiasing is a preview, which gets a smaller probe.
        let is_preview = self.shot.size[1] <= 720 && self.shot.samples == 1;
        let side = if is_preview { 256 } else { 512 };
        let forward = CubeMap::direction(face, 0.0, 0.0);
        let up = CubeMap::direction(face, 0.0, -1.0) - forward;
        let lens = Lens::new(
            mirror.bounds.center(),
            forward,
            up,
            Projection::Perspective { fov: 90.0 },
            1.0,
        );
        let target = Target::Probe {
            probe: mirror.probe.expect("a mirror has a probe"),
            face,
        };
        let others = |draw: &Draw| draw.object.is_some() && draw.object != mirror.object;
        let pass = self.pass(
            target,
            [side; 2],
            self.view(&lens, side, lighting),
            lens.clip_from_world(bounds),
            others,
        );
        Pass {
            backdrop: Backdrop::Sky,
            ..pass
        }
    }

    /// What shows through the picture's transmissive surfaces, if it has any.
    fn transmitted_scene(&self, picture: &Pass) -> Option<TransmittedScene> {
        let material = |draw: &Draw| &self.plan.materials[draw.material];
        let depth = |draw: &Draw| draw.bounds.center().dot(picture.view.forward);
        let draws = picture.draws.iter().map(|&draw| &self.plan.draws[draw]);
        let glass = draws.filter(|draw| material(draw).is_transmissive());
        let nearest = glass.clone().map(depth).reduce(f32::min)?;
        let blur = |draw| {
            let uniforms = &material(draw).uniforms;
            uniforms.roughness.clamp(0.0, 1.0) * uniforms.layers.transmission.roughness_scale
        };
        let last_level = (picture.size[0] as f32).log2() * glass.map(blur).fold(0.0, f32::max);

        let view = View {
            exposure: picture.view.exposure / MAX_TRANSMITTED,
            neutral: false.into(),
            max_value: 1.0,
            ..picture.view
        };
        let shows_through = |draw: &Draw| match (material(draw).layer, draw.object) {
            _ if material(draw).is_transmissive() => false,
            // One in front of the glass would show twice.
            (Layer::Blended, Some(_)) => depth(draw) >= nearest,
            // The contact shadow does, and overlays do not.
            (layer, None) => layer == Layer::Blended,
            (_, Some(_)) => true,
        };
        let backdrop = match picture.backdrop {
            Backdrop::Flat([r, g, b, a]) => Backdrop::Flat((Vec3::new(r, g, b) / MAX_TRANSMITTED).extend(a).into()),
            Backdrop::Sky => Backdrop::Sky,
        };
        let pass = Pass {
            samples: if picture.samples == 1 { 1 } else { 4 },
            backdrop,
            ..self.pass(
                Target::Transmitted,
                picture.size,
                view,
                picture.clip_from_world,
                shows_through,
            )
        };
        Some(TransmittedScene {
            pass,
            levels: last_level.ceil() as usize + 1,
        })
    }

    fn picture(&self, lighting: &Lighting, bounds: Bounds) -> Pass {
        let settings = &self.scene.settings;
        let shot = self.shot;
        let gamma = settings.light_values == LightValues::Gamma;
        let encoding = match shot.precision {
            _ if settings.pass.is_data() => Encoding::Float,
            Precision::Float => Encoding::Float,
            Precision::Display | Precision::Opaque if gamma => Encoding::Plain8,
            Precision::Display | Precision::Opaque => Encoding::Srgb8,
        };
        let neutral = match settings.tone_map {
            ToneMap::Auto => settings.shading == Shading::Pbr && encoding == Encoding::Srgb8,
            tone_map => tone_map == ToneMap::Neutral,
        };
        let view = View {
            probes: true.into(),
            exposure: settings.exposure.exp2(),
            neutral: neutral.into(),
            max_value: if encoding == Encoding::Float {
                MAX_HALF_FLOAT
            } else {
                1.0
            },
            ..self.view(&self.lens, shot.size[1], lighting)
        };
        let backdrop = match settings.background {
            _ if settings.pass.is_data() => Backdrop::Flat([0.0; 4]),
            Background::Transparent => Backdrop::Flat([0.0; 4]),
            Background::Color(color) => Backdrop::Flat(self.working_color(color).extend(1.0).into()),
            Background::Environment => Backdrop::Sky,
        };
        let pass = self.pass(
            Target::Picture(encoding),
            shot.size,
            view,
            self.lens.clip_from_world(bounds),
            |_| true,
        );
        let deferrable = pass
            .draws
            .iter()
            .take_while(|&&draw| self.plan.draws[draw].deferrable)
            .count();
        let deferred =
            (settings.deferred && settings.pass == scene::Pass::Shaded && deferrable > 0).then(|| Deferred {
                draw_count: deferrable,
                material: self.plan.draws[pass.draws[0]].material,
            });
        Pass {
            samples: shot.samples,
            has_alpha: encoding == Encoding::Float || shot.precision != Precision::Opaque,
            backdrop,
            deferred,
            ..pass
        }
    }
}
