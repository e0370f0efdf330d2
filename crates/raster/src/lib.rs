//! Triangles to pixels, in screen space or UV space.
//!
//! A [`Viewport`] projects, clips and culls a mesh into [`TriangleBatch`]es of fixed-point [`Triangle`]s.
//! [`Bins`] sorts those into tiles, and [`Visibility`] finds the nearest triangle at each sample of one tile. Edges
//! are exact and follow the top-left rule, so triangles that share an edge cover each sample along it exactly once.
//!
//! Clip space is WebGPU's, with reversed depth: `z / w` is 1 at the near plane and falls to 0 far away.
//!
//! It may depend on `lanes`.

mod bins;
mod clip;
mod samples;
mod spans;
mod triangle;
pub mod uv;
mod viewport;
mod visibility;

pub use bins::{Bins, TriangleBatch};
pub use samples::{SUBPIXELS, Sample, sample_pattern};
pub use triangle::Triangle;
pub use viewport::{Cull, Viewport};
pub use visibility::{BLOCKS, NOTHING, TILE, Visibility, pixel_of};
