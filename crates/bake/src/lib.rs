//! High-poly detail onto a low-poly mesh, normal maps from one space to another, and padding.
//!
//! Maps are encoded with the inverse of the renderer's decode, over the renderer's rasterizer.
//!
//! It may depend on `scene`, `raster` and `shading`, and on what they depend on.

mod convert;
mod face;
mod layout;
mod padding;
mod placement;
mod vectors;

pub use convert::{Basis, convert};
pub use face::Bitangent;
pub use layout::Layout;
pub use padding::pad;
