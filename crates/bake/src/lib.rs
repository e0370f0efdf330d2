//! High-poly detail onto a low-poly mesh, normal maps from one space to another, and padding.
//!
//! A [`Baker`] rasterizes the low mesh's UV layout with the renderer's rasterizer, traces a packet of rays for each
//! block of texels, and encodes the normals that they find with the inverse of the renderer's decode. Neighbouring
//! packets share one search of the high mesh.
//!
//! It may depend on `scene`, `raster` and `shading`, and on what they depend on.

#[macro_use]
mod packet;

mod baked;
mod baker;
mod band;
mod borders;
mod bvh;
mod closest;
mod convert;
mod dither;
mod error;
mod face;
mod fit;
mod gap;
mod high;
mod layout;
mod low;
pub mod memory;
mod options;
mod owners;
mod padding;
mod parts;
mod texture_sets;
mod trace;
mod transform;
mod vectors;

pub use baked::{Baked, BakedTextureSet, Measures, Texels};
pub use baker::{Baker, bake};
pub use borders::inner_vertices;
pub use closest::ClosestPoints;
pub use convert::{Basis, convert};
pub use error::{Error, Warning, rounded};
pub use layout::Layout;
pub use options::{IdSource, Map, Matching, Options, Preset, Space, UpAxis};
pub use owners::extent_within;
pub use padding::pad;
pub use parts::{Role, Suffixes};
pub use tangentry_maps::profile::Bitangent;
pub use texture_sets::TextureSet;
