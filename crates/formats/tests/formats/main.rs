//! The crate's integration tests.

mod scene_file;
mod swatch;
mod tangents;
