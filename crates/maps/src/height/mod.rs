//! Heights to normals and back. White is high.

mod kernel;
mod to_normals;

pub use kernel::Kernel;
pub use to_normals::{BUMP_DEPTH, Source, ToNormals, to_normals};
