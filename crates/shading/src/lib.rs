//! Every shading formula, written once over [`Number`](tangentry_lanes::Number).
//!
//! A back end supplies a [`Context`], which reads [`uniforms`] and samples textures, and calls the [`stages`].
//! The CPU renderer does so in SIMD lanes; [`wgsl::module`] does so with a recorder and returns the GPU's
//! shaders. The baker and the checker use a [`Decoder`] and [`Frame`], the same decode and its inverse.
//!
//! It may depend on `lanes`.

mod brdf;
mod context;
mod decode;
mod decoder;
mod display;
mod environment;
mod footprint;
mod frame;
mod incident_light;
mod layers;
mod lighting;
mod material;
mod normal_matrix;
mod parallax;
pub mod stages;
mod surface;
mod texture_units;
pub mod uniforms;
pub mod wgsl;

pub use context::{Block, Context, Cube, Slot, UV_SETS, Uv};
pub use decode::{NormalTangent, Steps};
pub use decoder::{Corner, Decoder, TriangleFrames, interpolate, splat};
pub use environment::sh_basis;
pub use footprint::Footprint;
pub use frame::Frame;
pub use material::slot_uv;
pub use normal_matrix::{normal_from_object, with_unit_longest_column};
pub use parallax::{Hit, uv_gradients};
pub use surface::{Fragment, Surface};
pub use texture_units::TextureUnits;
