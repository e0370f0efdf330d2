//! Image files to pixels and back.

mod animation;
mod bcn;
mod blocks;
mod bytes;
mod common;
mod dds;
mod exr;
mod extras;
mod format;
mod hdr;
mod ifd;
mod invert;
mod jpeg;
mod ktx2;
mod palette;
mod png;
mod psd;
mod reduced;
mod rewrite;
mod surface;
mod texture;
mod tiff;

use std::io::{Cursor, Read, Seek, Write};
use std::path::Path;

use strum::VariantArray;
use tangentry_io::Limits;
use tangentry_io::memory::{Reservation, reserve};

pub use animation::{Animation, AnimationFormat};
pub use extras::Extras;
pub use format::{Format, is_image_path};
pub use reduced::{Reduced, decode_reduced};
pub use rewrite::{RewrittenTexture, rewrite_texture};
pub use texture::{
    DdsHeader, Encoding, Storage, TextureHeader, TextureKind, encode_texture, encode_to as encode_texture_to,
};

use crate::{BitDepth, Error, Image};

/// Why a codec gave up, before the file's name is added.
type Fault = Box<dyn std::error::Error + Send + Sync>;

const TRUNCATED: &str = "the file ends before its pixels do; copy or export it again";

/// Accepts the size that a header claims, before memory is taken for it.
fn check_size(width: u64, height: u64, limits: &Limits) -> Result<(usize, usize), Fault> {
    limits.check_image(width, height)?;
    if width == 0 || height == 0 {
        return Err("it has no pixels".into());
    }
    Ok((width.try_into()?, height.try_into()?))
}

/// Room for a copy of `image` as an encoder takes it, and for a file as large in a buffer that grows by doubling.
fn reserve_for_encoding(image: &Image, depth: BitDepth) -> std::io::Result<Reservation> {
    let bytes = image.width * image.height * image.channels.max(3) * depth.bytes();
    Ok(reserve(3 * bytes)?)
}

/// The image that a decoder fills. Call it once the file is known to be long enough.
fn allocate(width: usize, height: usize, channels: usize, depth: BitDepth) -> Result<Image, Fault> {
    let _memory = reserve(width * height * channels * depth.bytes())?;
    Ok(Image::new(width, height, channels, depth))
}

/// Decompresses a Zstandard frame of at most `max_length` bytes onto `data`, which grows only as they arrive.
fn unzstd(frame: &[u8], max_length: usize, data: &mut Vec<u8>) -> Result<(), Fault> {
    // A growing vector may have twice its length.
    let _memory = reserve(max_length.saturating_mul(2))?;
    ruzstd::decoding::StreamingDecoder::new(frame)?
        .take(max_length as u64)
        .read_to_end(data)?;
    Ok(())
}

/// Reads an image file.
pub fn read(path: impl AsRef<Path>, limits: &Limits) -> Result<Image, Error> {
    let path = path.as_ref();
    decode(&tangentry_io::read(path)?, &path.to_string_lossy(), limits)
}

/// Decodes the bytes of an image file. `name` appears in errors, and its extension identifies a format that
/// has no signature.
pub fn decode(bytes: &[u8], name: &str, limits: &Limits) -> Result<Image, Error> {
    decode_halved(bytes, name, 0, limits)
}

/// The image, halved up to `max_halvings` times where that saves work.
fn decode_halved(bytes: &[u8], name: &str, max_halvings: u32, limits: &Limits) -> Result<Image, Error> {
    let decoded = match identify(bytes, name)? {
        Format::Png => png::decode(bytes, limits),
        Format::Jpeg => jpeg::decode(bytes, max_halvings, limits),
        Format::Hdr => hdr::decode(bytes, max_halvings, limits),
        Format::Exr => exr::decode(bytes, max_halvings, limits),
        Format::Tiff => tiff::decode(bytes, limits),
        Format::Psd => psd::decode(bytes, limits),
        format if format.is_texture() => texture::decode(bytes, format, max_halvings, limits).map(|[image]| image),
        format => common::decode(bytes, format, limits),
    };
    decoded.map_err(|fault| undecodable(name, fault))
}

/// The width and height of what [`decode`] would give, from the header alone. No limit is applied.
///
/// The start of a file is enough if it holds the header, which in a TIFF may come last.
pub fn image_size(bytes: &[u8], name: &str) -> Result<[usize; 2], Error> {
    let size = match identify(bytes, name)? {
        Format::Png => png::size(bytes),
        Format::Jpeg => jpeg::size(bytes),
        Format::Hdr => hdr::size(bytes),
        Format::Exr => exr::size(bytes),
        Format::Tiff => tiff::size(bytes),
        Format::Psd => psd::size(bytes),
        Format::Dds => dds::size(bytes),
        Format::Ktx2 => ktx2::size(bytes),
        format => common::size(bytes, format),
    };
    let size = size.map_err(|fault| undecodable(name, fault))?;
    Ok(size.map(|side| side.try_into().unwrap_or(usize::MAX)))
}

fn identify(bytes: &[u8], name: &str) -> Result<Format, Error> {
    if tangentry_io::is_lfs_pointer(bytes) {
        return Err(Error::LfsPointer { name: name.into() });
    }
    if bytes.is_empty() {
        return Err(undecodable(name, "the file is empty".into()));
    }
    Format::of_file(bytes, name).ok_or_else(|| {
        let formats = Format::list(Format::VARIANTS.iter().copied());
        undecodable(name, format!("it is in none of the formats {formats}").into())
    })
}

/// Decodes the faces +X, -X, +Y, -Y, +Z and -Z of a DDS or KTX2 cube map.
pub fn decode_cube_map(bytes: &[u8], name: &str, limits: &Limits) -> Result<[Image; 6], Error> {
    let format = Format::of_file(bytes, name).filter(|format| format.is_texture());
    let format = format.ok_or_else(|| undecodable(name, "only DDS and KTX2 hold cube maps".into()))?;
    texture::decode(bytes, format, 0, limits).map_err(|fault| undecodable(name, fault))
}

fn undecodable(name: &str, fault: Fault) -> Error {
    let name = name.into();
    if let Some(&kind) = fault.downcast_ref() {
        return Error::NotSingle { name, kind };
    }
    match fault.downcast() {
        Ok(cause) => Error::OverLimit { name, cause: *cause },
        Err(cause) => Error::Unreadable {
            name,
            cause: cause.to_string(),
        },
    }
}

/// The bytes of a file that holds `image`, at the nearest depth that the format has and without alpha if it has
/// none. They are the same on any number of threads.
pub fn encode(image: &Image, format: Format) -> Result<Vec<u8>, Error> {
    let mut file = Cursor::new(Vec::new());
    encode_to(image, format, &mut file).map_err(|cause| unwritable(format, cause))?;
    Ok(file.into_inner())
}

/// Writes `image` in the format that the extension of `path` names, whole or not at all.
pub fn write(path: impl AsRef<Path>, image: &Image) -> Result<(), Error> {
    let path = path.as_ref();
    let format = Format::from_path(path)?;
    Ok(tangentry_io::write_with(path, |file| encode_to(image, format, file))?)
}

fn unwritable(format: impl ToString, cause: impl ToString) -> Error {
    Error::Unwritable {
        format: format.to_string(),
        cause: cause.to_string(),
    }
}

/// A file, or bytes in memory.
pub trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

/// Writes the bytes that [`encode`] gives, without holding them all.
pub fn encode_to(image: &Image, format: Format, file: &mut dyn Sink) -> std::io::Result<()> {
    encode_with_chunks(image, format, &[], file)
}

/// `chunks` go in a PNG, each as its type and then its data.
fn encode_with_chunks(image: &Image, format: Format, chunks: &[Vec<u8>], file: &mut dyn Sink) -> std::io::Result<()> {
    if image.width == 0 || image.height == 0 {
        return Err(std::io::Error::other("it has no pixels"));
    }
    let _memory = reserve_for_encoding(image, format.nearest_depth(image.depth()))?;
    let image = image.to_layout(
        format.nearest_channels(image.channels),
        format.nearest_depth(image.depth()),
    );
    let encoded = match format {
        Format::Png => png::encode(&image, chunks, file),
        Format::Exr => exr::encode(&image, file),
        Format::Tiff => tiff::encode(&image, file),
        Format::Psd => Err("it can only be read".into()),
        Format::Dds | Format::Ktx2 => return texture::encode_to(&[&image], None, format, &Storage::default(), file),
        _ => common::encode(&image, format, file),
    };
    encoded.map_err(std::io::Error::other)
}
