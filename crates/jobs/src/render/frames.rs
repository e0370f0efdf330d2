//! One input to a picture, or to a sequence of them, in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use tangentry_io::{Context, Limits, Progress};
use tangentry_maps::Image;
use tangentry_render::{Pose, Renderer, Shot, Workload, frame_poses, orbited};
use tangentry_scene::Sky;
use tangentry_scene::rig::ClipSummary;
use tangentry_scene_file::{ImagePreview, Opened, open, open_image};

use super::output::{Output, PixelEncoding};
use super::{Colors, RenderOptions};
use crate::memory::reserve_for;
use crate::{Error, Input, JobReport, Warning};

/// What a render job drew.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rendered {
    /// The file of each frame, or of the whole animation.
    #[serde(serialize_with = "tangentry_io::lossy_paths")]
    pub outputs: Vec<PathBuf>,
    /// Width and height.
    pub size: [usize; 2],
    /// How many frames were drawn.
    pub frames: usize,
    /// The clip that played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub animation: Option<ClipSummary>,
    /// What drew them: `cpu` and its instruction set, or a GPU's name.
    pub backend: String,
    /// How the input was taken, if it was an image file.
    #[serde(rename = "swatch", skip_serializing_if = "Option::is_none")]
    pub preview: Option<ImagePreview>,
}

/// Draws a model, a scene, an image on a shape, or `demo:NAME`, and returns the frames.
///
/// A data pass is floats, unless a range is stated. The limit on pixels is for all frames together.
pub fn render(
    input: impl Into<Input>,
    colors: Colors,
    options: &RenderOptions,
    context: &Context,
) -> Result<(Vec<Image>, JobReport<Rendered>), Error> {
    options.check_within(&context.limits)?;
    let [width, height] = options.size.map(|side| side as u64);
    Limits {
        max_side: u64::MAX,
        ..context.limits
    }
    .check_image(width, height * options.frame_count() as u64)?;
    let drawing = Drawing::open(input.into(), options, options.overrides.sky(context)?.as_ref(), context)?;
    let encoding = PixelEncoding::in_memory(&drawing.opened.scene.settings, colors, options.range);
    let mut renderer = drawing.renderer()?;
    let mut frames = Vec::new();
    let report = drawing.draw(&mut renderer, encoding, &context.progress, |_, frame| {
        frames.push(frame);
        Ok(None)
    })?;
    Ok((frames, report))
}

/// An input that is ready to draw.
pub(super) struct Drawing<'a> {
    name: PathBuf,
    options: &'a RenderOptions,
    pub opened: Opened,
    pub frames: usize,
}

impl<'a> Drawing<'a> {
    pub fn open(input: Input, options: &'a RenderOptions, sky: Option<&Sky>, context: &Context) -> Result<Self, Error> {
        let name = input.name().to_owned();
        let mut open_options = options.open.clone();
        open_options.read.rigs = options.overrides.rigs();
        let mut opened = match input {
            Input::File(path) => open(path, &open_options, context)?,
            Input::Image(image) => open_image(image, &options.open),
            Input::Scene(scene) => Opened {
                scene: Arc::unwrap_or_clone(scene),
                ..Opened::default()
            },
        };
        if let Err(cause) = options.overrides.apply(&mut opened, sky) {
            return Err(Error::NotInScene { input: name, cause });
        }
        Ok(Self {
            name,
            options,
            opened,
            frames: options.frame_count(),
        })
    }

    /// Takes as many frames as its clip has, if the output is meant for a sequence and no number was given.
    pub fn fit_frames_to(&mut self, output: &Output) {
        if output.is_sequence
            && let Some(clip) = self.opened.scene.clip()
        {
            self.frames = self.options.frames_in_clip(clip.seconds).unwrap_or(self.frames);
        }
    }

    /// The back end that suits these frames.
    pub fn renderer(&self) -> Result<Renderer, Error> {
        let shot = self.options.shot(self.opened.scene.settings.pass, Default::default());
        let workload = Workload::Frames(self.frames, shot);
        Renderer::new(self.options.backend, workload).map_err(cannot_draw(&self.name))
    }

    /// Passes each frame to `keep`, with its number. If that gives the frame back, its memory is used again.
    pub fn draw(
        self,
        renderer: &mut Renderer,
        encoding: PixelEncoding,
        progress: &Progress,
        mut keep: impl FnMut(usize, Image) -> Result<Option<Image>, Error> + Send,
    ) -> Result<JobReport<Rendered>, Error> {
        let Opened {
            mut scene,
            warnings,
            preview,
            ..
        } = self.opened;
        let is_empty = scene.visible().all(|object| object.mesh.indices.is_empty());
        if is_empty && tangentry_formats::is_model_path(&self.name) {
            return Err(Error::NothingToDraw(self.name));
        }
        let poses = self.options.poses(self.frames);
        let shot = self.options.shot(scene.settings.pass, encoding.precision());
        let camera = frame_poses(&scene, shot.aspect(), &poses);
        let mut warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();

        progress.begin("rendering", poses.len() as u64)?;
        let mut draw = |pose: &Pose, spare: Option<Image>| {
            if let Some(spare) = spare {
                renderer.recycle(spare);
            }
            scene.camera = orbited(camera, pose.orbit);
            let picture = renderer.render(
                &scene,
                &Shot {
                    time: pose.time,
                    ..shot
                },
            );
            let picture = picture.map_err(cannot_draw(&self.name))?;
            for warning in picture.warnings.iter().map(ToString::to_string) {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
            Ok::<_, Error>(picture.image)
        };
        let mut next = Some(draw(&poses[0], None)?);
        let mut spare = None;
        for index in 0..poses.len() {
            progress.check()?;
            let frame = next.take().expect("each pose has been drawn before it is kept");
            // Some encoders use one thread, so the next frame is drawn meanwhile.
            let (kept, drawn) = rayon::join(
                || {
                    let memory = reserve_for(&self.name, encoding.conversion_bytes(shot.size))?;
                    let converted = encoding.convert(frame);
                    drop(memory);
                    keep(index, converted)
                },
                || poses.get(index + 1).map(|pose| draw(pose, spare.take())),
            );
            spare = kept?;
            progress.advance(1)?;
            next = drawn.transpose()?;
        }
        let rendered = Rendered {
            outputs: Vec::new(),
            size: shot.size,
            frames: poses.len(),
            animation: scene.clip(),
            backend: renderer.name(),
            preview,
        };
        Ok(JobReport::new(
            self.name,
            rendered,
            warnings.into_iter().map(Warning::Picture).collect(),
        ))
    }
}

pub(super) fn cannot_draw(input: &Path) -> impl FnOnce(tangentry_render::Error) -> Error {
    |cause| Error::Draw {
        input: input.into(),
        cause,
    }
}
