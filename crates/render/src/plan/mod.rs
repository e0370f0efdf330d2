//! The passes that make one picture, and everything that they read, whichever back end runs them.
//!
//! A plan's world is the scene's, moved so that its origin is at the camera's eye or target. A small model far from
//! the scene's own origin thus keeps its precision.

mod contact_shadow;
mod decodes;
mod detail;
mod draws;
mod ground;
mod layers;
mod lights;
mod material;
mod memory;
mod metering;
mod overlays;
mod parallax;
mod passes;
mod poses;
mod ribbons;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use tangentry_io::memory::reserve;
use tangentry_lanes::SimdLevel;
use tangentry_maps::{BitDepth, Image};
use tangentry_raster::Cull;
use tangentry_scene::rig::MeshPose;
use tangentry_scene::{Filter, Mesh, Scene};
use tangentry_shading::{Slot, UV_SETS, uniforms};

use crate::assets::{Assets, SkyLight};
use crate::lens::{Lens, check_projection};
use crate::texture::MipChain;
use crate::{Bounds, Error, Shot, Warning, frame};
pub use lights::key_light;

#[derive(Default)]
pub(crate) struct Plan {
    pub materials: Vec<MaterialPlan>,
    pub draws: Vec<Draw>,
    pub lights: Vec<uniforms::Light>,
    pub projected_textures: Vec<Binding>,
    /// The sky, if it is seen or reflected, and its light, if that falls on anything.
    pub sky: Option<Arc<MipChain>>,
    pub sky_light: Option<SkyLight>,
    /// Shadow maps, then the faces of the probes, then the picture.
    pub passes: Vec<Pass>,
    /// Drawn just before the picture, if that shows a transmissive surface.
    pub transmitted: Option<TransmittedScene>,
    pub warnings: Vec<Warning>,
}

/// What shows through transmissive surfaces: the picture without them.
pub(crate) struct TransmittedScene {
    pub pass: Pass,
    /// How many mip levels the roughest of them needs.
    pub levels: usize,
}

/// A texture and how it is filtered.
#[derive(Clone)]
pub(crate) struct Binding {
    pub mip_chain: Arc<MipChain>,
    pub filter: Filter,
}

/// The order in which surfaces are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Layer {
    #[default]
    Opaque,
    /// Opaque, with holes.
    Masked,
    /// Blended, and leaving depth as it is.
    Blended,
}

#[derive(Clone, Default)]
pub(crate) struct MaterialPlan {
    pub uniforms: uniforms::Material,
    pub textures: [Option<Binding>; Slot::COUNT],
    /// The mesh's UV sets that the uniforms call 0, 1 and 2.
    pub uv_sets: [Option<usize>; UV_SETS],
    pub layer: Layer,
    /// For each slot, whether it holds normals that were made here from heights, and so are green-up.
    pub from_heights: [bool; Slot::COUNT],
}

pub(crate) struct Draw {
    pub mesh: Arc<Mesh>,
    /// An index into [`Plan::materials`].
    pub material: usize,
    pub uniforms: uniforms::Object,
    pub world_from_object: Mat4,
    /// In world space.
    pub bounds: Bounds,
    pub cull: Cull,
    /// The probe that it reflects.
    pub probe: Option<usize>,
    /// Whether the G-buffer can hold it.
    pub deferrable: bool,
    /// Its index among the scene's objects. Markers and overlays have none.
    pub object: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// The next shadow map.
    Shadow,
    /// One face of a probe, in linear floats.
    Probe {
        probe: usize,
        face: usize,
    },
    /// The [`TransmittedScene`], as premultiplied linear values from 0 to 1.
    Transmitted,
    Picture(Encoding),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// 8 bits, after the sRGB curve.
    Srgb8,
    /// 8 bits of values that are already gamma-encoded.
    Plain8,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Backdrop {
    /// Premultiplied RGBA, in the values that the pass works on.
    Flat([f32; 4]),
    Sky,
}

impl Backdrop {
    /// What lies behind everything that is drawn, the sky included.
    #[inline(always)]
    pub fn clear_color(self) -> [f32; 4] {
        match self {
            Self::Flat(rgba) => rgba,
            Self::Sky => [0.0; 4],
        }
    }
}

pub(crate) struct Pass {
    pub target: Target,
    pub size: [usize; 2],
    pub samples: usize,
    /// Only an 8-bit picture may lack it.
    pub has_alpha: bool,
    pub view: uniforms::View,
    pub clip_from_world: Mat4,
    pub backdrop: Backdrop,
    /// Indices into [`Plan::draws`], layer by layer, with blended ones from back to front.
    pub draws: Vec<usize>,
    /// The draws that go through the G-buffer, if any do.
    pub deferred: Option<Deferred>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Deferred {
    /// How many of the pass's first draws go to the G-buffer.
    pub draw_count: usize,
    /// The material whose shading model then lights it.
    pub material: usize,
}

/// What the parts of the planner share.
struct Planner<'a> {
    /// The scene at the time of the shot, but for `mesh_poses`, which go by the index of an object.
    scene: &'a Scene,
    mesh_poses: &'a HashMap<usize, MeshPose>,
    /// The same scene in its default pose, for what must not move with it.
    unposed: &'a Scene,
    shot: &'a Shot,
    /// The point of the scene that is the plan's origin.
    origin: Vec3,
    lens: Lens,
    level: SimdLevel,
    plan: Plan,
}

impl Plan {
    pub fn new(scene: &Scene, shot: &Shot, assets: &mut Assets, level: SimdLevel) -> Result<Self, Error> {
        shot.check()?;
        check_projection(scene.camera.projection)?;
        let camera = frame(scene, shot.aspect(), shot.time);
        let (eye, target) = camera
            .eye
            .zip(camera.target)
            .expect("a framed camera has an eye and a target");
        if (target - eye).try_normalize().is_none() {
            return Err(Error::Camera("the eye and the target must be two different points"));
        }
        // Either may be far off: the eye of a narrow view, or a target that only gives a direction.
        let origin = if eye.length() < target.length() { eye } else { target };
        let lens = Lens::new(eye - origin, target - eye, camera.up, camera.projection, shot.aspect());
        let posed = scene.posed(shot.time);
        let mut planner = Planner {
            scene: &posed.scene,
            mesh_poses: &posed.meshes,
            unposed: scene,
            shot,
            origin,
            lens,
            level,
            plan: Plan::default(),
        };

        let mut memory = reserve(Self::draw_bytes(scene))?;
        let geometries = planner.add_objects(assets)?;
        let boxes = planner.plan.draws.iter().map(|draw| draw.bounds);
        let bounds = boxes.fold(Bounds::EMPTY, Bounds::join).or_unit();
        let lighting = planner.add_lights(assets, bounds)?;
        planner.add_contact_shadow(&geometries)?;
        planner.add_overlays(&geometries, bounds);
        memory.grow(planner.plan.pass_bytes(&lighting))?;
        planner.add_passes(&lighting, bounds);
        Ok(planner.plan)
    }

    /// The sky's sharp cube and its glossy one, where they are used.
    pub fn cubes(&self) -> [Option<&Arc<MipChain>>; 2] {
        [self.sky.as_ref(), self.sky_light.as_ref().map(|light| &light.glossy)]
    }

    /// The passes of the shadow maps, and those of the probes' faces.
    pub fn maps(&self) -> (&[Pass], &[Pass]) {
        let maps = &self.passes[..self.passes.len() - 1];
        maps.split_at(maps.partition_point(|pass| pass.target == Target::Shadow))
    }

    pub fn picture(&self) -> &Pass {
        self.passes.last().expect("a plan ends with its picture")
    }
}

impl Pass {
    /// An image to draw this picture into: `spare`, if that fits.
    pub fn blank_picture(&self, spare: Option<Image>) -> Image {
        let [width, height] = self.size;
        let channels = if self.has_alpha { 4 } else { 3 };
        let depth = if self.target == Target::Picture(Encoding::Float) {
            BitDepth::F32
        } else {
            BitDepth::U8
        };
        let fits = |image: &Image| {
            (image.width, image.height, image.channels, image.depth()) == (width, height, channels, depth)
        };
        spare
            .filter(fits)
            .unwrap_or_else(|| Image::new(width, height, channels, depth))
    }

    /// Both sides of a surface block light, whichever of them can be seen.
    pub fn cull(&self, draw: &Draw) -> Cull {
        if self.target == Target::Shadow {
            Cull::None
        } else {
            draw.cull
        }
    }
}
