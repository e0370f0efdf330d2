//! Checking images, models, scenes and folders.

mod baseline;
mod batch;
mod companion_names;
pub(crate) mod import;
pub(crate) mod subject;
pub(crate) mod summary;
mod surroundings;

use baseline::Baseline;
pub use batch::{CheckBatch, check_paths};
pub use subject::{CheckJob, check, check_opened};
pub use summary::Summary;
