//! Model files to and from a [`Scene`](tangentry_scene::Scene): glTF, GLB, OBJ, FBX, PLY and STL.
//!
//! Readers convert to the scene's conventions. They decode no image and generate no tangent: both wait until
//! something needs them.
//!
//! It may depend on `scene`, `maps`, `tangents` and `io`.

mod classic;
pub mod demos;
mod error;
mod fbx;
mod gltf;
mod hidden;
mod input;
mod links;
mod obj;
mod options;
mod ply;
mod polygons;
mod read;
mod reader;
mod scene_file;
mod stl;
mod swatch;
mod text;
mod triangulate;
mod vertices;
mod warning;

pub use error::{Error, Fault};
pub use input::{Opened, open};
pub use options::{NormalMapOverride, ReadOptions};
pub use read::{Format, Loaded, is_model_path, read_model};
pub use scene_file::{Description, color_from_hex};
pub use swatch::{MapRole, Swatch};
pub use warning::{Slot, TextureUse, Warning};
