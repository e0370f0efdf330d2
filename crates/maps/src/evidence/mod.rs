//! What the pixels of a map say about it: what it holds, and which way its axes point.

mod curl;
mod survey;
mod tally;

pub use curl::{curl, curl_by_label};
pub use survey::{Kind, Survey, tiles};
pub use tally::{Reading, Tally, Verdict, confidence};
