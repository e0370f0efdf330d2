//! Scenes to pictures.
//!
//! A [`Renderer`] keeps what it derives from a scene (`assets`: tangents, mips, prefiltered skies), makes a `plan` of
//! passes for each [`Shot`] (shadow maps, cube faces, the picture), and hands that to a back end, `cpu` or `gpu`.
//! Neither back end decides what is drawn or holds a shading formula.
//!
//! It may depend on `scene`, `raster` and `shading`, and on what they depend on.

mod adapters;
mod assets;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod bounds;
mod cpu;
mod difference;
mod error;
mod framing;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(not(feature = "gpu"))]
#[path = "no_gpu.rs"]
mod gpu;
mod inspect;
mod lens;
mod plan;
mod renderer;
mod shot;
mod subject;
mod texture;

pub use bounds::Bounds;
pub use error::{Error, Warning};
pub use framing::{Pose, frame, frame_poses, orbited};
pub use inspect::Inspection;
pub use lens::orientation;
pub use plan::key_light;
pub use renderer::{Backend, Renderer, Workload};
pub use shot::{Picture, Precision, Shot};
pub use tangentry_lanes::SimdLevel;
