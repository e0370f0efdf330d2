//! Images, normal maps and height maps: conventions, filters, mips, codecs and evidence from pixels.
//!
//! It may depend on `lanes` and `io`.

mod codec;
mod convention;
mod error;
mod image;

pub use crate::image::{Image, Samples};
pub use codec::{decode, read};
pub use convention::Green;
pub use error::Error;
