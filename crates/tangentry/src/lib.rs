//! See, check, fix and make normal maps.
//!
//! | To | Use |
//! |---|---|
//! | Read or write a model or a scene file | [`formats::open`], [`formats::write_scene`] |
//! | Draw it | [`render::render_file`], or a [`render::Renderer`] for pictures in memory |
//! | Find and repair faults | [`check::check_path`], [`check::check_scene`], [`check::fix_file`] |
//! | Bake | [`bake::bake_files`] |
//! | Work on images | [`maps`], and [`maps::jobs`] from file to file |
//! | Generate tangents | [`tangents::generate`], or [`formats::add_tangents`] from file to file |
//!
//! Jobs never print. They return typed errors and warnings, keep to [`io::Limits`], and can be watched and cancelled
//! through [`io::Progress`]. They run on rayon's current thread pool.
//!
//! This plants a fault in a demo, finds it and repairs it:
//!
//! ```
//! use tangentry::check::{CheckOptions, Code, check_scene};
//! use tangentry::maps::Green;
//!
//! let mut scene = tangentry::formats::open("demo:cube".as_ref(), &Default::default())?.scene;
//! for relief in scene.materials.iter_mut().filter_map(|material| material.relief.as_mut()) {
//!     relief.green = Green::Down;
//! }
//! let report = check_scene(&scene, &CheckOptions::default());
//! assert_eq!(report.findings[0].code, Code::GreenFlipped);
//!
//! let after = check_scene(&report.repaired(&scene)?, &CheckOptions::default());
//! assert!(after.findings.iter().all(|finding| finding.code != Code::GreenFlipped));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Unoptimised, the SIMD code is far slower. To keep a debug build quick, put this in your manifest:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 2
//! ```
//!
//! The features `gpu` and `viewer` are on by default. Without them nothing graphical is built.

pub mod bake;
pub mod cli;
pub mod render;

pub use tangentry_check as check;
pub use tangentry_formats as formats;
pub use tangentry_io as io;
pub use tangentry_maps as maps;
pub use tangentry_scene as scene;
pub use tangentry_tangents as tangents;
#[cfg(feature = "viewer")]
pub use tangentry_viewer as viewer;
