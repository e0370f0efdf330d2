//! A scene as plain data: meshes, materials, lights, a camera, an environment and how to draw them.
//!
//! Everything here is in glTF's conventions: right-handed, +Y up, metres, counter-clockwise front faces, and
//! UVs from the top left of the image. Readers and writers convert at the border.
//!
//! It may depend on `tangents`, `maps`, `shading`, `lanes` and `io`.

mod angles;
mod background;
mod camera;
mod disagreement;
mod disjoint_sets;
mod environment;
mod frames;
mod import;
mod islands;
mod light;
mod material;
mod mesh;
mod normals;
mod object;
mod relief;
pub mod rig;
mod scene;
mod settings;
mod shapes;
mod sky;
mod tangents;
mod texture;

pub use angles::degrees_between;
pub use background::{Background, color_from_hex};
pub use camera::{Camera, Fit, Projection};
pub use disagreement::{Disagreement, EngineNormals, SurfaceSamples};
pub use disjoint_sets::connected_groups;
pub use environment::{Anchor, Environment, Sky};
pub use frames::{EngineFrames, MapUse};
pub use glam;
pub use import::{MeshImport, TangentSource};
pub use islands::{Cut, Islands};
pub use light::{Falloff, Light, LightKind, Projector, ProjectorMode};
pub use material::{Alpha, Material, Reflects, Relief, ReliefKind, UnshownUse, Workflow};
pub use mesh::Mesh;
pub use object::{Object, SourceFormat, Spin, Variant};
pub use relief::NormalSpace;
pub use scene::Scene;
pub use settings::{LightValues, LightingSpace, Pass, Settings, SettingsOverrides, Shading, ToneMap};
pub use shapes::Shape;
pub use sky::{CubeMap, SkyError, SkyFaces};
pub use tangents::TangentRecipe;
pub use texture::{Channel, Filter, ImageData, ImageSource, Sampler, Texture, Wrap, spare_levels};
