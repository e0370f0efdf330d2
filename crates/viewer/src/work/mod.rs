//! The jobs that the user sets up: their options, their previews and their export.

mod export;
mod job;
mod preview;
mod previewer;
mod recipe;

pub use export::{Export, Exported, Exports};
pub use job::Job;
pub use preview::{ModelPreview, Preview};
pub use previewer::Previewer;
pub use recipe::{ImageKind, Recipe};
