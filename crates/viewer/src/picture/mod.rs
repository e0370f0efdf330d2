//! Pictures of the scene, drawn on a thread of their own.

mod colors;
mod highlight;
mod order;
mod probe;
mod quality;
mod screen;
mod uv_layout;
mod worker;

pub use colors::legend;
pub use highlight::Highlight;
pub use order::{Order, Side};
pub use probe::{Reading, Spot};
pub use quality::Pace;
pub use screen::{Screen, Tally};
pub use uv_layout::MapOrder;
