//! Unity and Godot projects, in which the material that binds a map to a mesh is not in the model file.
//!
//! [`Project`] finds the project that holds a file, [`apply_project`] makes a model look as that engine draws it, and
//! [`TextureImport`] reads and changes an image's import settings. A project file that is damaged or of an unknown
//! form says nothing, so the model keeps its own materials. Each project is indexed once for a batch.
//!
//! It may depend on `formats`, `scene`, `maps` and `io`.

mod binding;
mod godot;
mod material;
mod model;
mod project;
mod swizzle;
mod texture;
mod texture_set;
mod unity;

pub use model::{apply_green_flips, apply_materials, apply_project};
pub use project::{Engine, Project};
pub use texture::{TextureImport, TextureType};
pub use texture_set::TextureSet;
