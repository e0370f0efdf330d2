//! Pictures of models, scene files, loose images and demos.
//!
//! [`render_file`] and [`render_folder`] are what `tangentry render` runs. For pictures in memory, use a
//! [`Renderer`]:
//!
//! ```
//! use tangentry::formats::{ReadOptions, open};
//! use tangentry::render::{Renderer, Shot};
//! use tangentry::scene::Pass;
//!
//! let mut scene = open("demo:wall".as_ref(), &ReadOptions::default())?.scene;
//! scene.settings.pass = Pass::Normal;
//! let picture = Renderer::default().render(&scene, &Shot::new(64, 64))?;
//! let [_, _, z, coverage] = picture.image.pixel(32, 32);
//! assert!(z > 0.0 && coverage == 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod file;
mod folder;
mod memory;
mod options;
mod output;
mod overrides;
mod toggles;

pub use error::RenderError;
pub use file::{RenderWarning, Rendered, render_file};
pub use folder::render_folder;
pub use memory::render_frames;
pub use options::RenderOptions;
pub use overrides::Overrides;
pub use tangentry_render::*;
pub use toggles::Toggles;
