//! PNG. The `png` crate reads and writes its headers; the pixels take quicker paths of our own.

mod decode;
mod deflate;
mod encode;
mod filter;
mod unfilter;

pub(super) use decode::{chunks, decode, size};
pub(super) use encode::{deflate_pixels, encode, start};
pub(super) use filter::big_endian_row;
