//! Pictures of the scene, drawn on a thread of their own.

mod colors;
mod highlight;
mod probe;
mod quality;
mod request;
mod screen;
mod screenshot;
mod uv_layout;
mod worker;

pub use colors::legend;
pub use highlight::Highlight;
pub use probe::{ProbePoint, ProbeResult};
pub use quality::Motion;
pub use request::{PictureRequest, Side};
pub use screen::{Screen, Statistics};
pub use uv_layout::MapRequest;
pub use worker::Command;
