//! Work that is done away from the window's thread.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use eframe::egui::Context;
use tangentry_io::{Limits, Progress};

use crate::Error;

/// A running job. Dropping it cancels the job.
pub struct Task<T> {
    pub progress: Progress,
    result: Receiver<Result<T, Error>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &Context, job: impl FnOnce(&Progress) -> Result<T, Error> + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let progress = Progress::default();
        let task = Self {
            progress: progress.clone(),
            result,
        };
        let ctx = ctx.clone();
        // A pool of its own, so that a picture never queues behind a long step of this job.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(rayon::current_num_threads())
            .build();
        std::thread::spawn(move || {
            let job = || guarded(|| job(&progress));
            let result = pool
                .map_err(|error| Error::Crashed(error.to_string()))
                .and_then(|pool| pool.install(job));
            if sender.send(result).is_ok() {
                wake(&ctx);
            }
        });
        task
    }

    pub fn wait(self) -> Result<T, Error> {
        self.result
            .recv()
            .unwrap_or_else(|error| Err(Error::Crashed(error.to_string())))
    }

    /// The result of the task in `slot` once there is one, which empties the slot.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T, Error>> {
        let result = slot.as_ref()?.result.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// The context of a job that a task runs.
pub fn job_context(limits: Limits, progress: &Progress) -> tangentry_io::Context {
    tangentry_io::Context {
        limits,
        progress: progress.clone(),
        ..Default::default()
    }
}

/// Runs a job whose panic must not take the window with it.
pub fn guarded<T>(job: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| Err(Error::Crashed(panic_message(&*panic))))
}

pub fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    text.unwrap_or("no reason was given").into()
}

/// Has the window drawn once more. With no delay at all, egui would draw it twice.
pub fn wake(ctx: &Context) {
    ctx.request_repaint_after(Duration::from_nanos(1));
}
