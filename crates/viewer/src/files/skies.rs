//! The skies that the user can pick.

use std::path::PathBuf;

use eframe::egui::Context;
use glam::Vec3;
use tangentry_io::Limits;
use tangentry_scene::Sky;
use tangentry_scene_file::demos;

use super::watch::{FileStamp, Watcher};
use crate::Error;
use crate::task::{Task, job_context};

/// The generated sky.
const LAKE: &str = "lake_sky.exr";

/// A sky that the user picked.
#[derive(Clone, Debug, PartialEq)]
pub enum SkyChoice {
    Studio,
    Lake,
    White,
    File(PathBuf),
}

impl SkyChoice {
    pub const BUILT_IN: [(&str, Self); 3] = [("studio", Self::Studio), ("lake", Self::Lake), ("white", Self::White)];

    /// What the list of skies calls one.
    pub fn name_of(sky: &Sky) -> &str {
        match (sky, sky.images().first()) {
            (_, Some(image)) if image.name.starts_with(demos::PREFIX) && image.name.contains("lake") => "lake",
            (_, Some(image)) => &image.name,
            (Sky::Uniform(Vec3::ONE), _) => "white",
            (Sky::Uniform(_), _) => "one colour",
            _ => "studio",
        }
    }

    fn load(&self, context: &tangentry_io::Context) -> Result<Sky, Error> {
        Ok(match self {
            Self::Studio => Sky::Studio,
            Self::Lake => demos::image(LAKE).map_or(Sky::Studio, Sky::Image),
            Self::White => Sky::Uniform(Vec3::ONE),
            Self::File(path) => {
                // A sky that cannot be drawn must not replace one that can.
                let sky = Sky::from_path(path, context)?;
                sky.cube_map()?;
                sky
            }
        })
    }
}

/// A picked sky, which is loaded in the background and again whenever its files change.
pub struct LiveSky {
    choice: SkyChoice,
    limits: Limits,
    loading: Option<Task<Sky>>,
    watcher: Option<Watcher>,
}

impl LiveSky {
    pub fn new(ctx: &Context, choice: SkyChoice, limits: Limits) -> Self {
        let mut sky = Self {
            choice,
            limits,
            loading: None,
            watcher: None,
        };
        sky.load(ctx);
        sky
    }

    fn load(&mut self, ctx: &Context) {
        let choice = self.choice.clone();
        let limits = self.limits;
        self.loading = Some(Task::spawn(ctx, move |progress| {
            choice.load(&job_context(limits, progress))
        }));
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// The sky, each time that it has been loaded.
    pub fn poll(&mut self, ctx: &Context) -> Option<Result<Sky, Error>> {
        if self.watcher.as_ref().is_some_and(Watcher::has_changes) {
            self.load(ctx);
        }
        let loaded = Task::take_finished(&mut self.loading)?;
        if let Ok(sky) = &loaded {
            let files = sky.images().iter().filter_map(|image| image.path()).map(FileStamp::of);
            self.watcher = Some(Watcher::new(ctx, files.collect()));
        }
        Some(loaded)
    }
}
