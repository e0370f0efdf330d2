//! What the pixels of a map say about it: what it holds, and which way its axes point.

mod cells;
mod curl;
mod mixture;
mod survey;
mod tally;
mod tiling;

pub use curl::{curl, curl_and_mixture, curl_by_label};
pub use mixture::Mixture;
pub use survey::{Kind, Survey};
pub use tally::{Reading, Tally, Verdict, confidence};
pub use tiling::{edges, tiles};
