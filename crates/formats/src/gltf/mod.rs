//! glTF 2.0 and GLB, after the Khronos specification and its registry of extensions.

mod accessor;
mod container;
mod document;
#[cfg(feature = "draco")]
mod draco;
mod geometry;
mod json;
mod layers;
mod material;
mod nodes;
mod pose;
mod remainder;
mod rig;
mod scene;
mod schema;
mod unshown;
mod write;

pub use container::split;
pub use document::Document;
pub use remainder::remainder;
pub use scene::{PrimitiveId, scene};
pub use write::layers_in;
#[cfg(feature = "meshopt")]
pub use write::quantized;
pub use write::{export, rewrite};
