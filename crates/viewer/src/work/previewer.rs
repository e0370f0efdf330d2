//! Working a preview out in the background: first a draft, and the real thing once the user lets go.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Context;
use tangentry_io::options::CommandLine;
use tangentry_io::{Limits, Progress};
use tangentry_jobs::map::Drafts;
use tangentry_scene::Scene;

use super::Job;
use super::preview::{self, BakeOverlays, Finished, ModelPreview, Preview};
use crate::files::{FileStamp, Watcher};
use crate::task::{Task, job_context};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Draft,
    Full,
    /// It has failed or been cancelled, and waits for a change.
    Stopped,
}

/// Keeps a preview in step with a job and with its files.
#[derive(Default)]
pub struct Previewer {
    pub preview: Option<Preview>,
    pub warnings: Vec<String>,
    pub error: Option<String>,
    pub overlays: BakeOverlays,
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
        let job = job.clone();
        let drafts = self.drafts.clone();
        let window = ctx.clone();
        self.task = Some(Task::spawn(ctx, move |progress| {
            let context = job_context(limits, progress);
            let is_draft = stage == Stage::Draft;
            match job {
                Job::Map(input, job, green) => {
                    let drafts = is_draft.then_some(&*drafts);
                    preview::of_map(&window, &input, *job, green, drafts, &context)
                }
                Job::Bake(job) if is_draft => preview::of_bake(&job.draft(), &context),
                Job::Bake(job) => preview::of_bake(&job, &context),
                Job::Reduce(input, job) => preview::of_reduction(&input, *job, is_draft, &context),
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
        match self.preview.as_ref()? {
            Preview::Map(map) => map.on_shape(scene),
            Preview::Model(model) => Some(model.in_place_of(scene, self.overlays)),
        }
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
