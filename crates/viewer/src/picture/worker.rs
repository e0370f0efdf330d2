//! The thread that draws. It skips every request but the newest, and refines a rough picture once the requests stop.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use eframe::egui::{ColorImage, Context};

use super::colors;
use super::probe::{ProbePoint, ProbeResult};
use super::quality::{AdaptiveQuality, Motion, Quality};
use super::request::PictureRequest;
use super::screenshot::screenshot;
use crate::Error;
use crate::task::{guarded, wake};

/// How long things must stand still before a rough picture is refined.
const REFINE_DELAY: Duration = Duration::from_millis(150);

pub enum Command {
    Draw(Arc<PictureRequest>, Motion),
    /// Look at this point of the newest request, and of those that follow.
    Probe(Option<ProbePoint>),
    /// Write a picture under this name or a numbered one, with its sides meeting at the divider.
    Screenshot(PictureRequest, PathBuf, f32),
}

pub enum Reply {
    Drawn {
        request: Arc<PictureRequest>,
        motion: Motion,
        quality: Quality,
        backend: String,
        images: Result<Vec<ColorImage>, Error>,
    },
    Probed(ProbePoint, Option<ProbeResult>),
    Saved(Result<PathBuf, Error>),
}

/// Serves commands until their sender is dropped.
pub fn serve(ctx: &Context, commands: &Receiver<Command>, replies: &Sender<Reply>) {
    let reply = |reply| {
        if replies.send(reply).is_ok() {
            wake(ctx);
        }
    };
    let mut adaptive = AdaptiveQuality::default();
    let mut quality = Quality::BEST;
    let mut newest = None;
    let mut probe = None;
    loop {
        let timeout = if quality == Quality::BEST {
            Duration::MAX
        } else {
            REFINE_DELAY
        };
        let (first, mut due) = match commands.recv_timeout(timeout) {
            Ok(first) => (Some(first), None),
            Err(RecvTimeoutError::Timeout) => (None, Some(Motion::Still)),
            Err(RecvTimeoutError::Disconnected) => return,
        };
        for command in first.into_iter().chain(commands.try_iter()) {
            match command {
                Command::Draw(request, motion) => {
                    newest = Some(request);
                    due = Some(motion);
                }
                Command::Probe(point) => probe = point,
                Command::Screenshot(request, path, divider) => {
                    reply(Reply::Saved(guarded(|| screenshot(&request, path, divider))))
                }
            }
        }
        let Some(request) = &newest else { continue };
        if let Some(motion) = due {
            quality = adaptive.choose(motion);
            let start = Instant::now();
            let images = guarded(|| Ok(request.draw(quality)?.iter().map(colors::for_window).collect()));
            if motion != Motion::Still {
                adaptive.record(quality, start.elapsed().as_secs_f32());
            }
            reply(Reply::Drawn {
                request: request.clone(),
                motion,
                quality,
                backend: request.backend(),
                images,
            });
        }
        if let Some(point) = probe {
            // What stops a probe stops the picture too, and is reported there.
            let reading = guarded(|| request.probe(point)).unwrap_or_default();
            reply(Reply::Probed(point, reading));
        }
    }
}
