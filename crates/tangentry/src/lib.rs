//! See, check, fix and make normal maps.
//!
//! This crate gathers the others under one name and holds the command.

pub mod bake;
pub mod cli;
pub mod render;

pub use tangentry_check as check;
pub use tangentry_formats as formats;
pub use tangentry_io as io;
pub use tangentry_maps as maps;
pub use tangentry_scene as scene;
pub use tangentry_tangents as tangents;
#[cfg(feature = "viewer")]
pub use tangentry_viewer as viewer;
