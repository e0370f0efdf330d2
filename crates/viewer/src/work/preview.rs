//! What a job will make, worked out in the background: first a draft, and the real thing once the user lets go.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use glam::Vec4;
use tangentry_bake::{Map, Measures, Texels};
use tangentry_check::counted;
use tangentry_io::options::CommandLine;
use tangentry_io::{Limits, Progress};
use tangentry_jobs::JobReport;
use tangentry_jobs::bake::{self, BakeJob};
use tangentry_jobs::map::{self, Drafts, MapJob};
use tangentry_jobs::reduce::{ReduceJob, reduce};
use tangentry_maps::{BitDepth, Edge, Green, Image, Resampler, Sampling, resize};
use tangentry_scene::{Alpha, ImageSource, Material, Object, Relief, Scene, Shading, Texture};
use tangentry_scene_file::ImagePreview;

use super::Job;
use crate::Error;
use crate::files::{FileStamp, Watcher};
use crate::task::Task;

/// The longer side of the flat picture, which is never shown larger.
const MAX_FLAT_SIDE: usize = 1024;
/// The side of the maps in the draft of a reduction.
const REDUCED_DRAFT_SIDE: usize = 256;

/// A blue through which the model shows.
const SHELL_COLOR: Vec4 = Vec4::new(0.15, 0.4, 1.0, 0.25);

/// What a job will make.
pub enum Preview {
    Map(MapPreview),
    Model(Box<ModelPreview>),
}

pub struct MapPreview {
    image: Arc<ImageSource>,
    green: Green,
    /// The map's own colours, which repeat.
    pub flat: TextureHandle,
}

pub struct ModelPreview {
    low: Scene,
    /// What it should look like, unless that is the scene that is open.
    pub high: Option<Scene>,
    /// The materials that show where rays missed, if any did.
    pub misses: Option<Vec<Material>>,
    shell: Vec<Object>,
    pub measures: Option<Measures>,
    /// How it went, in a sentence.
    pub summary: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Draft,
    Full,
    /// It has failed or been cancelled, and waits for a change.
    Stopped,
}

struct Finished {
    preview: Preview,
    warnings: Vec<String>,
    /// The files that it was made from, where the job names them.
    sources: Vec<PathBuf>,
}

/// Keeps a preview in step with a job and with its files.
#[derive(Default)]
pub struct Previewer {
    pub preview: Option<Preview>,
    pub warnings: Vec<String>,
    pub error: Option<String>,
    pub shows_shell: bool,
    pub hides_misses: bool,
    /// The job that was last started.
    asked: Option<(CommandLine, Stage)>,
    task: Option<Task<Finished>>,
    drafts: Arc<Drafts>,
    watched: Vec<PathBuf>,
    watcher: Option<Watcher>,
}

impl Previewer {
    /// Starts whatever is due. Only drafts are made while `is_hurried`.
    pub fn update(&mut self, ctx: &Context, job: &Job, limits: Limits, is_hurried: bool) {
        if self.watcher.as_ref().is_some_and(Watcher::has_changes) {
            self.restart();
        }
        let line = job.command_line();
        let is_running = self.task.is_some();
        let stage = match &self.asked {
            Some((asked, Stage::Draft)) if *asked == line && !is_running && !is_hurried => Stage::Full,
            Some((asked, _)) if *asked == line => return,
            // Were each draft given up for the next, none would be seen during a drag.
            Some((_, Stage::Draft)) if is_running && is_hurried => return,
            _ => Stage::Draft,
        };
        self.watch(ctx, named_files(job));
        self.asked = Some((line, stage));
        let (job, drafts, window) = (job.clone(), self.drafts.clone(), ctx.clone());
        self.task = Some(Task::spawn(ctx, move |progress| {
            let context = tangentry_io::Context {
                limits,
                progress: progress.clone(),
                ..Default::default()
            };
            let is_draft = stage == Stage::Draft;
            match job {
                Job::Map(input, job, green) => {
                    let drafts = is_draft.then_some(&*drafts);
                    of_map(&window, &input, *job, green, drafts, &context)
                }
                Job::Bake(job) if is_draft => of_bake(&job.draft(), &context),
                Job::Bake(job) => of_bake(&job, &context),
                Job::Reduce(input, job) => of_reduction(&input, *job, is_draft, &context),
                Job::Fix(..) => unreachable!("the findings preview a fix"),
            }
        }));
    }

    /// Takes in a preview that has been finished.
    pub fn poll(&mut self, ctx: &Context) {
        match Task::take_finished(&mut self.task) {
            None => {}
            Some(Ok(finished)) => {
                self.preview = Some(finished.preview);
                self.warnings = finished.warnings;
                self.error = None;
                self.watch(ctx, finished.sources);
            }
            Some(Err(error)) => {
                self.preview = None;
                self.warnings.clear();
                self.error = Some(error.to_string());
                self.cancel();
            }
        }
    }

    fn watch(&mut self, ctx: &Context, mut files: Vec<PathBuf>) {
        files.retain(|file| !self.watched.contains(file));
        if !files.is_empty() {
            self.watched.append(&mut files);
            let stamps = self.watched.iter().map(|file| FileStamp::of(file));
            self.watcher = Some(Watcher::new(ctx, stamps.collect()));
        }
    }

    /// Reads the files again, and starts with a draft.
    pub fn restart(&mut self) {
        self.asked = None;
        self.drafts = Arc::default();
    }

    /// Stops until the job or one of its files changes.
    pub fn cancel(&mut self) {
        self.task = None;
        if let Some((_, stage)) = &mut self.asked {
            *stage = Stage::Stopped;
        }
    }

    /// Gives up a full-size preview that is under way, until the window is no longer hurried.
    pub fn postpone(&mut self) {
        if let Some((_, stage @ Stage::Full)) = &mut self.asked
            && self.task.take().is_some()
        {
            *stage = Stage::Draft;
        }
    }

    pub fn is_stopped(&self) -> bool {
        matches!(self.asked, Some((_, Stage::Stopped)))
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }

    pub fn model(&self) -> Option<&ModelPreview> {
        match &self.preview {
            Some(Preview::Model(model)) => Some(model),
            _ => None,
        }
    }

    /// The result in place of what `scene` holds, with that scene's camera, lights and settings.
    pub fn scene(&self, scene: &Scene) -> Option<Scene> {
        let model = match self.preview.as_ref()? {
            Preview::Map(map) => return map.on_shape(scene),
            Preview::Model(model) => model,
        };
        let mut shown = model.low.clone();
        if let Some(misses) = model.misses.as_ref().filter(|_| !self.hides_misses) {
            shown.materials = misses.clone();
        }
        if self.shows_shell {
            let material = shown.materials.len();
            let shell = model.shell.iter().cloned();
            shown.objects.extend(shell.map(|object| Object { material, ..object }));
            shown.materials.push(Material {
                shading: Some(Shading::Lambert),
                color: SHELL_COLOR,
                alpha: Alpha::Blend,
                ..Material::default()
            });
        }
        shown.set_settings(scene.settings.clone());
        shown.camera = scene.camera;
        shown.lights = scene.lights.clone();
        shown.environment = scene.environment.clone();
        Some(shown)
    }
}

impl MapPreview {
    /// The scene of a loose image, with this map alone on its shape.
    fn on_shape(&self, scene: &Scene) -> Option<Scene> {
        let mut scene = scene.clone();
        let material = scene.materials.first_mut()?;
        let texture = Texture {
            image: self.image.clone(),
            ..material.textures().next()?.clone()
        };
        *material = Material {
            color: ImagePreview::COLOR,
            roughness: ImagePreview::ROUGHNESS,
            double_sided: material.double_sided,
            relief: Some(Relief {
                green: self.green,
                ..texture.into()
            }),
            ..Material::default()
        };
        Some(scene)
    }
}

/// The files that a job names, which are watched even if it fails.
fn named_files(job: &Job) -> Vec<PathBuf> {
    match job {
        Job::Map(input, job, _) => {
            let detail = job.tuning().and_then(|tuning| tuning.detail.as_ref()?.path());
            detail.into_iter().chain([input.as_path()]).map(Into::into).collect()
        }
        Job::Bake(job) => {
            let models = job.high.iter().chain(&job.low).chain(&job.cages);
            models.map(|model| model.name().into()).collect()
        }
        Job::Fix(input, _) | Job::Reduce(input, _) => vec![input.clone()],
    }
}

fn warnings_of<T>(report: &JobReport<T>) -> Vec<String> {
    report.warnings.iter().map(ToString::to_string).collect()
}

/// The map of a draft, or without `drafts` the whole one.
fn of_map(
    window: &Context,
    input: &Path,
    mut job: MapJob,
    green: Green,
    drafts: Option<&Drafts>,
    context: &tangentry_io::Context,
) -> Result<Finished, Error> {
    // How a texture file is stored has no bearing on a map in memory.
    let storage = ["format", "mips", "mip-filter", "header", "zstd"];
    for mut field in job.fields() {
        if storage.contains(&field.declaration.name().as_str()) {
            field.clear();
        }
    }
    let (image, warnings) = match drafts {
        Some(drafts) => drafts.make(&job, input, context),
        None => map::run(&job, input, context),
    }
    .map(|(image, report)| (image, warnings_of(&report)))?;
    let preview = Preview::Map(MapPreview {
        flat: window.load_texture("flat", flat(&image), TextureOptions::LINEAR_REPEAT),
        image: ImageSource::from_pixels("the new map", image),
        green,
    });
    Ok(Finished {
        preview,
        warnings,
        sources: Vec::new(),
    })
}

fn flat(image: &Image) -> ColorImage {
    let shrink = image.width.max(image.height).div_ceil(MAX_FLAT_SIDE);
    let size = [image.width, image.height].map(|side| side.div_ceil(shrink));
    let colors = image.to_layout(3, BitDepth::U8);
    if shrink == 1 {
        return ColorImage::from_rgb(size, colors.bytes());
    }
    let sampling = Sampling {
        filter: Resampler::Triangle,
        edges: [Edge::Clamp; 2],
    };
    ColorImage::from_rgb(size, resize(&colors, None, size, sampling).bytes())
}

fn of_bake(job: &BakeJob, context: &tangentry_io::Context) -> Result<Finished, Error> {
    let (mut baked, report) = bake::preview(job, context)?;
    if !job.options.maps.contains(&Map::Color) {
        paint_like(
            &mut baked.high,
            baked.low.materials.first().unwrap_or(&Material::default()),
        );
    }
    let texels: Texels = report.sheets.iter().map(|sheet| sheet.texels).sum();
    let [width, height] = job.options.size;
    let missed = match texels.missed {
        0 => "no ray missed".into(),
        missed => format!("rays missed in {}", counted(missed as usize, "texel")),
    };
    let model = ModelPreview {
        low: baked.low,
        high: Some(baked.high),
        misses: (texels.missed + texels.inside_out > 0).then_some(baked.misses),
        shell: baked.shell,
        measures: report.measures,
        summary: format!("Baked at {width} x {height}; {missed}."),
    };
    Ok(Finished {
        preview: Preview::Model(model.into()),
        warnings: warnings_of(&report),
        sources: baked.sources,
    })
}

/// Leaves a high mesh nothing of its own but its relief. Its colours are often IDs, which would look like misses.
fn paint_like(high: &mut Scene, low: &Material) {
    for material in &mut high.materials {
        *material = Material {
            color: if low.color_texture.is_some() {
                ImagePreview::COLOR
            } else {
                low.color
            },
            roughness: low.roughness,
            double_sided: material.double_sided,
            relief: material.relief.take(),
            ..Material::default()
        };
    }
    for object in high.objects.iter_mut().filter(|object| !object.mesh.colors.is_empty()) {
        Arc::make_mut(&mut object.mesh).colors.clear();
    }
}

fn of_reduction(
    input: &Path,
    mut job: ReduceJob,
    is_draft: bool,
    context: &tangentry_io::Context,
) -> Result<Finished, Error> {
    job.options.lods.clear();
    if is_draft {
        job.options.size = job.options.size.min(REDUCED_DRAFT_SIDE);
    }
    let (mut scenes, report) = reduce(input, &job, context)?;
    let level = &report.levels[0];
    let model = ModelPreview {
        low: scenes.swap_remove(0),
        high: None,
        misses: None,
        shell: Vec::new(),
        measures: None,
        summary: format!(
            "{} from {}. With maps of {size} x {size}, the shading is {:.1}° from the original's.",
            counted(level.triangles, "triangle"),
            report.source_triangles,
            level.difference.degrees,
            size = level.size
        ),
    };
    Ok(Finished {
        preview: Preview::Model(model.into()),
        warnings: warnings_of(&report),
        sources: Vec::new(),
    })
}
