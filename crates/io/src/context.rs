//! What a job is given besides its inputs and options.

use std::path::Path;
use std::sync::Arc;

use crate::{BatchCache, Files, Limits, Overwrite, Progress};

/// What a job is given besides its inputs and options.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The largest input that is accepted.
    pub limits: Limits,
    /// Which existing files may be replaced.
    pub overwrite: Overwrite,
    /// Where inputs, and the files that they link to, are read from.
    pub files: Files,
    /// Lets another thread watch the job and cancel it.
    pub progress: Progress,
    /// What the items of a batch share. Leave it at its default.
    pub cache: BatchCache,
}

impl Context {
    /// The context of one item of a batch: it is cancelled with this one, but its stages do not show here.
    pub fn for_item(&self) -> Self {
        self.for_batch().with_progress(&self.progress.for_item())
    }

    /// The same context for work on many files, which share what is worked out about their folders and projects.
    pub fn for_batch(&self) -> Self {
        self.with_cache(self.cache.for_batch())
    }

    /// The same context within the batch that `cache` belongs to, if any.
    pub fn with_cache(&self, cache: BatchCache) -> Self {
        let mut files = self.files.clone();
        files.batch_listings = Arc::downgrade(&cache.get_or_make(Path::new(""), Default::default));
        Self {
            files,
            cache,
            ..self.clone()
        }
    }

    /// The same context, watched through another handle.
    pub fn with_progress(&self, progress: &Progress) -> Self {
        Self {
            progress: progress.clone(),
            ..self.clone()
        }
    }
}
