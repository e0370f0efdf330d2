//! Model files to and from a [`Scene`](tangentry_scene::Scene): glTF, GLB, OBJ, FBX, PLY and STL.
//!
//! Readers convert to the scene's conventions. They generate no tangent, and decode no image but an MTL's
//! displacement map: both wait until something needs them.
//!
//! It may depend on `scene`, `maps`, `tangents` and `io`.

mod classic;
mod edits;
mod error;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod hidden;
mod image_file;
mod link_kind;
mod loose_textures;
mod material_setting;
mod model;
mod obj;
mod options;
mod output;
mod ply;
mod polygons;
mod read;
mod reader;
mod references;
mod remainder;
mod retangent;
mod rope;
mod stl;
mod text;
mod texture_names;
mod triangulate;
mod udim;
mod vertices;
mod warning;
mod write;

pub use edits::{Edits, MapEdit, MapSlot, ReliefEdit, TangentEdit};
pub use error::{Error, Fault};
use error::{damaged, item};
pub use gltf::layers_in;
#[cfg(feature = "meshopt")]
pub use gltf::quantized;
pub use link_kind::is_image;
pub use loose_textures::{LooseTexture, loose_textures};
pub use material_setting::{MaterialSetting, MaterialValue};
pub use model::Model;
pub use options::{NormalMapOverride, ReadOptions, Rigs, label};
use output::Output;
pub use output::{TangentCounts, Written};
pub use read::{Format, ListedImage, Loaded, is_model_path, read_model};
pub use reader::Reader;
pub use references::mentioned_files;
pub use texture_names::{MapName, MapRole};
pub use warning::{Slot, TextureUse, Warning};
pub use write::{check_output_format, stage_scene, write_scene};
