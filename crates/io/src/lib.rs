//! What every job shares: its context, the declaration of options, reading through one resolver of links, planning
//! batches, and writing safely.
//!
//! It depends on no other Tangentry crate.

pub mod batch;
mod cache;
mod context;
mod error;
mod files;
mod limits;
mod links;
mod listing;
pub mod memory;
mod named;
pub mod options;
mod outputs;
mod paths;
mod progress;
mod roots;
mod write;

pub use cache::BatchCache;
pub use context::Context;
pub use error::Error;
pub use files::{Files, holds, is_lfs_pointer, open, read};
pub use limits::{Limits, OverLimit};
pub use links::{Link, Resolver};
pub use listing::Listing;
pub use outputs::{Outputs, Overwrite};
pub use paths::{
    extension, file_name, folder_of, identity, lossy_path, lossy_paths, plain_name, real_folder_of, unused_path, way_to,
};
pub use progress::{Cancelled, Progress, Stage};
pub use roots::texture_folders_in;
pub use write::{Staged, write, write_with};
