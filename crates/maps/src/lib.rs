//! Images, normal maps and height maps: conventions, filters, mips, codecs and evidence from pixels.
//!
//! An [`Image`] holds the values that its file stores: no gamma or colour profile is ever applied.
//!
//! It may depend on `lanes` and `io`.

/// Runs a block of plain loops compiled for the widest vectors that this CPU has.
macro_rules! vectorized {
    ($body:expr) => {
        tangentry_lanes::dispatch!(tangentry_lanes::SimdLevel::best(), _simd => $body)
    };
}

pub mod adjust;
mod blend;
mod codec;
mod convention;
mod edge;
mod error;
pub mod evidence;
pub mod height;
mod image;

mod mips;
pub mod names;
pub mod orient;
mod packing;
pub mod profile;
mod resample;
mod rows;
mod seamless;
mod srgb;

pub use crate::image::{BitDepth, Image, Samples};
pub use blend::{Detail, blend};
pub use codec::{Animation, AnimationFormat, DdsHeader, Encoding, Format, Storage};
pub use codec::{
    Extras, Reduced, RewrittenTexture, TextureHeader, TextureKind, decode, decode_cube_map, decode_reduced, encode,
    encode_texture, encode_texture_to, encode_to, image_size, is_image_path, read, rewrite_texture, write,
};
pub use convention::Green;
pub use edge::Edge;
pub use error::Error;
pub use mips::{mips, resize, roughness_mips};
pub use packing::{Packing, is_grey};
pub use profile::Target;
pub use resample::{Resampler, Sampling};
pub use rows::Row;
pub use seamless::{OVERLAP, seamless};
pub use srgb::{Curve, linear_to_srgb, srgb_to_linear};
pub use tangentry_lanes::zeros;
