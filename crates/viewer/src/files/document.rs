//! An input that is ready to draw.

use std::sync::{Arc, Mutex};

use tangentry_formats::{LooseTexture, is_model_path, label, loose_textures};
use tangentry_io::Progress;
use tangentry_maps::Green;
use tangentry_render::{Bounds, Pose, Renderer, Shot, frame_poses};
use tangentry_scene::rig::ClipSummary;
use tangentry_scene::{Camera, Projection, Scene};
use tangentry_scene_file::Opened;

use super::source::Source;
use super::watch::FileStamp;
use crate::Error;
use crate::task::job_context;

/// The aspect that the demos are composed for.
const DEMO_ASPECT: f32 = 16.0 / 9.0;

/// In a picture that is narrower still, the demo is cropped, since it would be too small to see.
const MAX_WIDENING: f32 = 2.0;
/// How many moments of a clip the camera is fitted to.
const FRAMED_MOMENTS: usize = 12;

/// An input that is ready to draw.
pub struct Document {
    pub source: Source,
    /// Its scene has the user's changes.
    pub opened: Opened,
    /// The scene without them.
    pub pristine: Arc<Scene>,
    /// It holds this scene's tangents and mips.
    pub renderer: Arc<Mutex<Renderer>>,
    pub bounds: Bounds,
    pub triangles: usize,
    pub clips: Vec<ClipSummary>,
    pub warnings: Vec<String>,
    /// The images beside a model that suit its empty slots.
    pub loose: Vec<LooseTexture>,
    /// Until the user moves the camera: the one that it is framed from, and the aspect that it was last framed for.
    pub framing: Option<(Camera, f32)>,
    /// A demo's own camera, which is composed for a wide picture.
    composed: Option<Camera>,
    pub(super) stamps: Vec<FileStamp>,
}

impl Document {
    pub(super) fn load(source: Source, mut renderer: Renderer, progress: &Progress) -> Result<Self, Error> {
        let input = &source.input;
        let mut stamps = vec![FileStamp::of(input)];
        let context = job_context(source.limits, progress);
        let (mut opened, rig_warning) = source.open(&context)?;
        let own_camera = opened.scene.camera;
        let sky = source.overrides.sky(&context)?;
        if let Err(cause) = source.overrides.apply(&mut opened, sky.as_ref()) {
            let input = input.clone();
            return Err(tangentry_jobs::Error::NotInScene { input, cause }.into());
        }
        for file in &opened.files {
            if file != input {
                stamps.push(FileStamp::of(file));
            }
        }
        let scene = &opened.scene;
        let triangles = scene.visible().map(|object| object.mesh.triangles().len()).sum();
        if triangles == 0 && is_model_path(input) {
            return Err(Error::Empty(input.clone()));
        }

        let mut loose = Vec::new();
        if is_model_path(input) {
            loose = loose_textures(input, scene, &opened.files, &source.open.read, &context.files);
        }

        // A small picture makes the renderer decode the textures, and shows whether the scene can be drawn at all.
        progress.begin("preparing textures", 0)?;
        let trial = renderer.render(scene, &Shot::new(8, 8));
        let trial = trial.map_err(|cause| Error::Draw {
            input: input.clone(),
            cause,
        })?;
        let read_warnings = opened.warnings.iter().map(ToString::to_string).chain(rig_warning);
        Ok(Self {
            warnings: read_warnings
                .chain(trial.warnings.iter().map(ToString::to_string))
                .collect(),
            pristine: Arc::new(scene.clone()),
            renderer: Arc::new(Mutex::new(renderer)),
            bounds: Bounds::of_scene(scene, 0.0),
            framing: Some((scene.camera, 0.0)),
            composed: source.is_demo().then_some(own_camera),
            clips: scene.clips(),
            triangles,
            loose,
            stamps,
            source,
            opened,
        })
    }

    /// Places a camera that the user has not moved, so that the scene fits a picture of this size. A model's own
    /// camera goes where its clip takes it.
    pub fn fit(&mut self, [width, height]: [usize; 2], time: f32) {
        let aspect = width as f32 / height as f32;
        let clip_seconds = self.clip().map(|clip| clip.seconds);
        if let Some((camera, framed_for)) = &mut self.framing
            && *framed_for != aspect
        {
            let scene = &mut self.opened.scene;
            scene.camera = if self.composed == Some(*camera) {
                widened(*camera, aspect)
            } else {
                *camera
            };
            let moments = match clip_seconds {
                Some(seconds) => Vec::from_iter((0..=FRAMED_MOMENTS).map(|index| moment(index, seconds))),
                None => vec![Pose { time, orbit: 0.0 }],
            };
            scene.camera = frame_poses(scene, aspect, &moments);
            *framed_for = aspect;
        }
        self.opened.scene.camera = self.opened.scene.camera_at(time);
    }

    /// The clip that plays.
    pub fn clip(&self) -> Option<&ClipSummary> {
        let name = self.opened.scene.playback.clip.as_ref()?;
        self.clips.iter().find(|clip| clip.name == *name)
    }

    /// Plays another clip, or none. A camera that the user has not moved is fitted to it.
    pub fn play(&mut self, clip: Option<String>) {
        self.opened.scene.playback.clip = clip;
        if let Some((_, framed_for)) = &mut self.framing {
            *framed_for = 0.0;
        }
    }

    pub fn move_camera(&mut self, camera: Camera) {
        self.opened.scene.camera = camera;
        self.opened.scene.playback.camera = None;
        self.framing = None;
    }

    /// Whether anything in the scene moves with time.
    pub fn moves(&self) -> bool {
        self.opened.scene.moves()
    }

    /// The green and the strength of each material's normal map, which the user can change.
    pub fn relief_edits(&self) -> Vec<Option<(Green, f32)>> {
        let reliefs = self
            .opened
            .scene
            .materials
            .iter()
            .map(|material| material.relief.as_ref());
        reliefs
            .map(|relief| relief.map(|relief| (relief.green, relief.strength)))
            .collect()
    }

    /// What a user calls a material.
    pub fn material_label(&self, index: usize) -> Option<String> {
        Some(label(index, &self.opened.scene.materials.get(index)?.name))
    }
}

fn moment(index: usize, clip_seconds: f32) -> Pose {
    Pose {
        time: clip_seconds * (index as f32 / FRAMED_MOMENTS as f32),
        orbit: 0.0,
    }
}

/// A camera that shows as much from side to side in a narrower picture as it does at [`DEMO_ASPECT`].
fn widened(mut camera: Camera, aspect: f32) -> Camera {
    let factor = (DEMO_ASPECT / aspect).clamp(1.0, MAX_WIDENING);
    match &mut camera.projection {
        Projection::Perspective { fov } => {
            let slope = (fov.to_radians() / 2.0).tan() * factor;
            *fov = 2.0 * slope.atan().to_degrees();
        }
        Projection::Orthographic { height } => *height *= factor,
    }
    camera
}
