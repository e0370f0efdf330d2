//! Running a job to its files.

use std::path::PathBuf;

use eframe::egui::Context;
use tangentry_io::options::CommandLine;
use tangentry_io::{Limits, Overwrite, Progress};

use super::job::{Job, Written};
use crate::Error;
use crate::task::{Task, job_context};

/// A job with all that the command would be told.
#[derive(Clone)]
pub struct Export {
    pub job: Job,
    pub output: PathBuf,
    pub overwrite: Overwrite,
    pub limits: Limits,
}

/// A job whose files have been written.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Exported {
    /// The files.
    #[serde(serialize_with = "tangentry_io::lossy_paths")]
    pub files: Vec<PathBuf>,
    /// The command line that writes the same bytes.
    pub command: String,
}

#[derive(Default)]
pub struct Exports {
    running: Option<(Export, Option<Task<Written>>)>,
    /// An export that waits for leave to replace this file, whose name the user did not choose.
    pub blocked: Option<(Export, PathBuf)>,
    pub last: Option<(Export, Written)>,
}

impl Export {
    pub fn new(job: Job, output: PathBuf, limits: Limits) -> Self {
        Self {
            job,
            output,
            overwrite: Overwrite::default(),
            limits,
        }
    }

    pub fn command_line(&self) -> CommandLine {
        let line = self.job.command_line().output(&self.output);
        line.options(&self.overwrite).options(&self.limits)
    }
}

impl Exports {
    pub fn start(&mut self, ctx: &Context, export: Export) {
        let copy = export.clone();
        let task = Task::spawn(ctx, move |progress| {
            let context = tangentry_io::Context {
                overwrite: copy.overwrite,
                ..job_context(copy.limits, progress)
            };
            copy.job.write(&copy.output, &context)
        });
        self.running = Some((export, Some(task)));
    }

    pub fn progress(&self) -> Option<&Progress> {
        Some(&self.running.as_ref()?.1.as_ref()?.progress)
    }

    /// Nothing is written.
    pub fn cancel(&mut self) {
        self.running = None;
    }

    /// Takes in an export that has ended.
    pub fn poll(&mut self) -> Result<Option<Exported>, Error> {
        match self.running.as_mut().and_then(|(_, task)| Task::take_finished(task)) {
            Some(result) => self.end(result),
            None => Ok(None),
        }
    }

    /// Waits for an export that is under way.
    pub fn finish(&mut self) -> Result<Option<Exported>, Error> {
        match self.running.as_mut().and_then(|(_, task)| task.take()) {
            Some(task) => self.end(Ok(task.wait()?)),
            None => Ok(None),
        }
    }

    fn end(&mut self, result: Result<Written, Error>) -> Result<Option<Exported>, Error> {
        let Some((export, _)) = self.running.take() else {
            return Ok(None);
        };
        if let Err(Error::Job(tangentry_jobs::Error::Io(tangentry_io::Error::WouldReplace(file)))) = result {
            self.blocked = Some((export, file));
            return Ok(None);
        }
        let written = result?;
        let exported = Exported {
            files: written.files.clone(),
            command: export.command_line().to_string(),
        };
        self.last = Some((export, written));
        Ok(Some(exported))
    }
}
