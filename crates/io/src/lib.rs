//! What every job shares: limits on input, reading and writing files safely, progress, cancellation and reports.
//!
//! It depends on no other Tangentry crate.

mod batch;
mod error;
mod limits;
mod outputs;
mod progress;
mod read;
mod report;
mod write;

pub use batch::in_order;
pub use error::Error;
pub use limits::{Limits, OverLimit};
pub use outputs::{Outputs, Overwrite, identity, plain_name, unused_path};
pub use progress::{Cancelled, Progress, Stage};
pub use read::{extension, files_under, folders_under, is_lfs_pointer, open, read};
pub use report::{lossy_path, lossy_paths};
pub use write::{Staged, write, write_with};
