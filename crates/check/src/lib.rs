//! Says what is wrong with a normal map, from its mesh and its pixels together, and repairs it.
//!
//! ```no_run
//! use tangentry_check::{CheckOptions, check_path};
//!
//! let report = check_path("crate.glb".as_ref(), &CheckOptions::default());
//! for finding in &report.findings {
//!     println!("{} {}: {} ({})", finding.severity, finding.code, finding.message, finding.place);
//! }
//! ```
//!
//! `inspect` gathers the materials that share a map into a `case`. `mesh` samples the meshes that wear it,
//! `orientation` weighs that with the curl of the pixels, and each of the `rules` words one family of findings
//! and attaches the steps that `repair` carries out.
//!
//! It may depend on `bake`, `render` and `formats`, and on what they depend on.

mod axes;
mod baseline;
mod batch;
mod case;
mod code;
mod error;
mod finding;
mod fix;
mod html;
mod inspect;
mod mesh;
mod options;
mod orientation;
mod place;
mod repair;
mod rules;
mod wanted;
mod words;

pub use baseline::Baseline;
pub use batch::{Batch, Exclude, Summary, check_paths};
pub use code::{Code, Severity};
pub use error::Error;
pub use finding::{Finding, MapVerdict, Report};
pub use fix::{FixWarning, Fixed, fix_file, fix_image};
pub use html::Page;
pub use inspect::{check_image, check_opened, check_path, check_scene};
pub use options::{CheckOptions, Flipped, Selector, Turned};
pub use place::{MaterialName, Patch, Place};
pub use words::counted;
