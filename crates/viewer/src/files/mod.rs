//! Loading inputs, and loading them again when they change on disk.

mod document;
mod edits;
mod live;
mod recent;
mod skies;
mod source;
mod watch;

pub use document::Document;
pub use live::{Keep, LiveFile};
pub use recent::Recent;
pub use skies::{LiveSky, SkyChoice};
pub use source::{Source, require};
pub use watch::{FileStamp, Watcher};
