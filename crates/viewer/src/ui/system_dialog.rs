//! Choosing a file in the system's own dialog.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

use eframe::egui::Context;
use rfd::{AsyncFileDialog, FileHandle};
use tangentry_io::{folder_of, unused_path};

use super::questions::ask;
use super::{Browser, Purpose};
use crate::Viewer;
use crate::action::Action;
use crate::task::wake;

/// The library answers alike when the user cancels and when there is no dialog service. Nobody cancels this soon.
const MIN_CANCEL_TIME: Duration = Duration::from_millis(400);

/// The system's dialogs filter by extension. Each purpose takes those of these that it lists.
const EXTENSIONS: &str =
    "glb gltf obj fbx ply stl toml png jpg jpeg tga tif tiff bmp webp psd exr hdr dds ktx2 ppm pgm pbm pam";

/// A dialog that is open, in a window of its own.
pub struct SystemDialog {
    purpose: Purpose,
    start: PathBuf,
    opened: Instant,
    answer: Receiver<Vec<PathBuf>>,
}

impl SystemDialog {
    /// Whether there may be a dialog service. On Linux that is the desktop's portal, on the session's bus.
    pub fn is_available() -> bool {
        let socket = std::env::var_os("XDG_RUNTIME_DIR").map(|folder| Path::new(&folder).join("bus"));
        cfg!(any(windows, target_os = "macos"))
            || std::env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
            || socket.is_some_and(|socket| socket.exists())
    }

    /// It starts in the folder of `start`. For saving, it suggests that name, or a numbered one that is free.
    pub fn open(ctx: &Context, purpose: Purpose, start: &Path) -> Self {
        let start = std::path::absolute(start).unwrap_or(start.into());
        let listed = EXTENSIONS
            .split(' ')
            .filter(|name| purpose.lists(&Path::new("a").with_extension(name)));
        let extensions: Vec<_> = listed.flat_map(|name| [name.to_owned(), name.to_uppercase()]).collect();
        let dialog = AsyncFileDialog::new()
            .set_title(purpose.words().0)
            .set_directory(folder_of(&start));
        let filtered = dialog.clone().add_filter("Files that can be used", &extensions);
        // macOS wants a dialog to be made on the window's thread. Its answer may be awaited on any.
        let chosen: Pin<Box<dyn Future<Output = Option<Vec<FileHandle>>> + Send>> = match purpose {
            Purpose::Open => Box::pin(filtered.pick_files()),
            Purpose::TextureFolder => Box::pin(as_list(dialog.pick_folder())),
            _ if purpose.is_save() => {
                let name = super::widgets::file_name(&unused_path(&start));
                Box::pin(as_list(dialog.set_file_name(name).save_file()))
            }
            _ => Box::pin(as_list(filtered.pick_file())),
        };
        let (sender, answer) = mpsc::channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            let files = pollster::block_on(chosen).unwrap_or_default();
            let _ = sender.send(files.iter().map(|file| file.path().into()).collect());
            wake(&ctx);
        });
        Self {
            purpose,
            start,
            opened: Instant::now(),
            answer,
        }
    }

    fn action_for(&self, mut paths: Vec<PathBuf>) -> Action {
        if paths.len() > 1 {
            return Action::Drop(paths);
        }
        let mut path = paths.swap_remove(0);
        if self.purpose.is_save() && path.extension().is_none() {
            // The dialog has not asked about a file of this name.
            path = unused_path(&path.with_extension(self.start.extension().unwrap_or_default()));
        }
        Action::Take(self.purpose.clone(), path)
    }
}

async fn as_list(file: impl Future<Output = Option<FileHandle>>) -> Option<Vec<FileHandle>> {
    file.await.map(|file| vec![file])
}

impl Viewer {
    /// Waits for the system's dialog, and offers the window's own in case that never shows.
    pub(super) fn await_system_dialog(&mut self, ctx: &Context) {
        let Some(dialog) = &self.system_dialog else { return };
        let needs_own = match dialog.answer.try_recv() {
            Ok(paths) if paths.is_empty() => dialog.opened.elapsed() < MIN_CANCEL_TIME,
            Ok(paths) => {
                self.actions.push(dialog.action_for(paths));
                false
            }
            Err(TryRecvError::Disconnected) => true,
            Err(TryRecvError::Empty) => {
                let text = "Choose in the dialog that has opened. If there is none, choose here.";
                match ask(ctx, &dialog.purpose.words().0, text, &["Choose here", "Cancel"]) {
                    Some(answer) => answer != "Cancel",
                    None => return,
                }
            }
        };
        if needs_own {
            self.uses_own_dialogs = true;
            self.browser = Some(Browser::new(dialog.purpose.clone(), &dialog.start));
        }
        self.system_dialog = None;
        wake(ctx);
    }
}
