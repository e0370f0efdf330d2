//! What the window starts with.

use std::path::PathBuf;
use std::sync::Arc;

use tangentry_formats::{Opened, ReadOptions};
use tangentry_render::Backend;

use crate::Error;

/// Changes the first input each time that it is read, as the flags of `tangentry view` do.
pub type Adjust = Arc<dyn Fn(&mut Opened) -> Result<(), Error> + Send + Sync>;

/// What the window starts with.
#[derive(Clone)]
pub struct ViewOptions {
    /// A model, a scene file, an image or `demo:NAME`.
    pub input: PathBuf,
    /// A second file for the right of the split view. An image beside a model is tried as its normal map.
    pub compare: Option<PathBuf>,
    /// How the input is read. The limits and texture folders hold for later files too.
    pub read: ReadOptions,
    /// Changes to the input.
    pub adjust: Option<Adjust>,
    /// What draws the picture.
    pub backend: Backend,
    /// The window's width and height, before the display's scaling.
    pub size: [usize; 2],
    /// Where screenshots go. A name that is taken gets a number, and the extension picks the format.
    pub screenshot: PathBuf,
    /// Whether a moving scene starts at rest.
    pub paused: bool,
}

impl Default for ViewOptions {
    /// The gallery.
    fn default() -> Self {
        Self {
            input: "demo:gallery".into(),
            compare: None,
            read: ReadOptions::default(),
            adjust: None,
            backend: Backend::Auto,
            size: [1280, 720],
            screenshot: "tangentry-screenshot.png".into(),
            paused: false,
        }
    }
}
