//! What every job shares: limits on input, reading and writing files safely, progress and cancellation.
//!
//! It depends on no other Tangentry crate.

mod batch;
mod error;
mod limits;
mod outputs;
mod progress;
mod read;
mod write;

pub use batch::in_order;
pub use error::Error;
pub use limits::{Limits, OverLimit};
pub use outputs::{Outputs, Overwrite, identity, plain_name, unused_path};
pub use progress::{Cancelled, Progress, Stage};
pub use read::{extension, files_under, open, read};
pub use write::{Staged, write, write_with};
