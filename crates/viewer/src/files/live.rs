//! A document that follows its files.

use std::time::Instant;

use eframe::egui::Context;
use tangentry_io::Progress;
use tangentry_render::Renderer;

use super::document::Document;
use super::edits;
use super::source::Source;
use super::watch::{FileStamp, Watcher};
use crate::Error;
use crate::task::Task;

/// What a newly loaded document takes from the one that it replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    /// The user's changes, but for the camera.
    Edits,
    Everything,
}

/// A document that is loaded in the background, and again whenever one of its files changes.
pub struct LiveFile {
    pub document: Option<Document>,
    /// What was last asked for, which may have failed to load.
    pub wanted: Source,
    /// When it was asked for.
    pub started: Instant,
    keep: Keep,
    loading: Option<Task<Document>>,
    watcher: Watcher,
    ctx: Context,
    /// Each document gets a sibling of it.
    renderer: Renderer,
}

impl LiveFile {
    pub fn new(ctx: &Context, renderer: &Renderer, source: Source) -> Self {
        let mut file = Self {
            document: None,
            wanted: source.clone(),
            started: Instant::now(),
            keep: Keep::Nothing,
            loading: None,
            watcher: Watcher::new(ctx, Vec::new()),
            ctx: ctx.clone(),
            renderer: renderer.sibling(),
        };
        file.open(source, Keep::Nothing);
        file
    }

    pub fn open(&mut self, source: Source, keep: Keep) {
        if self.document.is_none() {
            self.watcher = Watcher::new(&self.ctx, vec![FileStamp::of(&source.input)]);
        }
        self.wanted = source.clone();
        self.started = Instant::now();
        self.keep = keep;
        let renderer = self.renderer.sibling();
        self.loading = Some(Task::spawn(&self.ctx, |progress| {
            Document::load(source, renderer, progress)
        }));
    }

    /// The source of what is shown, or else of what is wanted.
    pub fn source(&self) -> &Source {
        self.document.as_ref().map_or(&self.wanted, |document| &document.source)
    }

    /// The source of what is being loaded, or else of what is shown.
    pub fn latest_source(&self) -> &Source {
        if self.loading.is_some() {
            &self.wanted
        } else {
            self.source()
        }
    }

    /// Reads the input again in another way, and keeps what the user has changed.
    pub fn reopen(&mut self, change: impl FnOnce(&mut Source)) {
        let mut source = self.latest_source().clone();
        change(&mut source);
        let keep = if self.loading.is_some() {
            self.keep
        } else {
            Keep::Everything
        };
        self.open(source, keep);
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.loading.as_ref().map(|task| &task.progress)
    }

    pub fn cancel(&mut self) {
        self.loading = None;
    }

    /// Starts a load if the files have changed, and takes in one that has finished. After an error, the old document
    /// stays.
    pub fn poll(&mut self) -> Option<Result<Keep, Error>> {
        let outcome = Task::take_finished(&mut self.loading).map(|loaded| loaded.map(|new| self.replace(new)));
        if self.loading.is_none() && self.watcher.has_changes() {
            self.open(self.source().clone(), Keep::Everything);
        }
        outcome
    }

    fn replace(&mut self, mut new: Document) -> Keep {
        self.watcher = Watcher::new(&self.ctx, std::mem::take(&mut new.stamps));
        let mut kept = Keep::Nothing;
        if let Some(old) = &self.document
            && self.keep != Keep::Nothing
        {
            kept = self.keep;
            edits::carry_over(&old.pristine, &old.opened.scene, &mut new.opened.scene);
            // A model's own camera goes on following its clip.
            let has_model_camera =
                old.opened.scene.playback.camera.is_some() && new.opened.scene.playback.camera.is_some();
            if kept == Keep::Everything && !has_model_camera {
                new.move_camera(old.opened.scene.camera);
            }
        }
        self.document = Some(new);
        kept
    }
}
