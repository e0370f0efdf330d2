//! What the pixels of a map say about it: what it holds, and which way its axes point.
//!
//! Everything that reads a normal map asks here, so all agree: a [`Survey`] for its kind and packing, and then the
//! [`Curl`] of the [restored](Survey::restored) pixels for its convention.

mod cells;
mod corners;
mod curl;
mod sample;
mod strata;
mod survey;
mod tally;
mod thresholds;
mod tiling;
mod zones;

pub use curl::{Curl, Mixture, curl_by_label};
pub use sample::is_normalised_black;
pub use survey::{BlueFault, Kind, Survey};
pub use tally::{Reading, Tally};
pub use thresholds::VERDICT_RELIABILITY;
pub use tiling::{edges, tiles};
pub use zones::Zones;
