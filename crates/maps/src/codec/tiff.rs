//! TIFF, with the deep grey images that height maps come in.

use std::borrow::Cow;
use std::io::Cursor;

use bytemuck::{Pod, pod_read_unaligned};
use half::f16;
use rayon::prelude::*;
use sirocco::deflate::Level;
use tangentry_io::Limits;
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingSampleType};

use super::ifd::{Directory, Field};
use super::{Fault, Sink, TRUNCATED, check_size, reserve, unzstd};
use crate::orient::Orientation;
use crate::packing::change_xyz;
use crate::{BitDepth, Image, Samples};

const IMAGE_WIDTH: u16 = 256;
const IMAGE_LENGTH: u16 = 257;
pub(super) const BITS_PER_SAMPLE: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
pub(super) const ORIENTATION: u16 = 274;
const SAMPLES_PER_PIXEL: u16 = 277;
const ROWS_PER_STRIP: u16 = 278;
pub(super) const RESOLUTION: [u16; 2] = [282, 283];
pub(super) const RESOLUTION_UNIT: u16 = 296;
pub(super) const EXTRA_SAMPLES: u16 = 338;
const SAMPLE_FORMAT: u16 = 339;
/// The tags of the offsets and the lengths of strips, and of tiles.
const CHUNK_TAGS: [[u16; 2]; 2] = [[273, 279], [324, 325]];

const UNCOMPRESSED: usize = 1;
const DEFLATE: usize = 8;
const PACK_BITS: usize = 32773;
const ZSTD: usize = 50000;
const BLACK_IS_ZERO: usize = 1;
const RGB: usize = 2;
const YCBCR: usize = 6;

/// The channels that are read, and those that the file has. The first beyond its colours is alpha, as in Unity, even
/// if the file does not say so.
pub(super) fn channel_counts(directory: &Directory) -> (usize, usize) {
    let colors = if matches!(directory.number(PHOTOMETRIC), Some(RGB | YCBCR)) {
        3
    } else {
        1
    };
    let stored = directory.number(SAMPLES_PER_PIXEL).unwrap_or(1);
    (stored.min(colors + 1), stored)
}

pub(super) fn orientation(directory: &Directory) -> Orientation {
    let code = directory.number(ORIENTATION).unwrap_or(1);
    Orientation {
        transposed: matches!(code, 5..=8),
        mirrored: [matches!(code, 2 | 3 | 6 | 7), matches!(code, 3 | 4 | 7 | 8)],
    }
}

pub(super) fn size(bytes: &[u8]) -> Result<[u64; 2], Fault> {
    let directory = Directory::read(bytes).ok_or(TRUNCATED)?;
    let (width, height) = Decoder::new(Cursor::new(bytes))?.dimensions()?;
    let mut size = [width.into(), height.into()];
    if orientation(&directory).transposed {
        size.reverse();
    }
    Ok(size)
}

pub(super) fn decode(bytes: &[u8], limits: &Limits) -> Result<Image, Fault> {
    let directory = Directory::read(bytes).ok_or(TRUNCATED)?;
    let mut decoder = Decoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions()?;
    let (width, height) = check_size(width.into(), height.into(), limits)?;
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let (chunk_width, chunk_height) = check_size(chunk_width.into(), chunk_height.min(height as u32).into(), limits)?;
    let color = decoder.colortype()?;
    let (channels, stored_channels) = channel_counts(&directory);
    match color {
        ColorType::Gray(8..)
        | ColorType::Multiband { bit_depth: 8.., .. }
        | ColorType::RGB(8..)
        | ColorType::RGBA(8..)
        | ColorType::YCbCr(8) => {}
        _ => {
            return Err(format!("its pixels are {color:?}; save it as grey, RGB or RGBA of 8 bits or more").into());
        }
    }
    let pixel_bytes = stored_channels * usize::from(color.bit_depth()).div_ceil(8);
    let file = simplified(
        bytes,
        &directory,
        width * height * pixel_bytes,
        chunk_width * chunk_height * pixel_bytes,
    )?;
    let mut decoder = Decoder::new(Cursor::new(&*file))?.with_limits(tiff::decoder::Limits::unlimited());
    let layout = decoder.image_buffer_layout()?;
    let count = width * height * stored_channels;
    if layout.complete_len < count * usize::from(color.bit_depth()).next_power_of_two() / 8 {
        return Err(format!("it has {} bits a channel; save it with 8, 16 or 32", color.bit_depth()).into());
    }
    // The stored values, a strip of them on its way, and the image.
    let _memory = reserve(layout.complete_len.saturating_mul(3))?;
    let mut stored = vec![0; layout.complete_len];
    decoder.read_image_bytes(&mut stored)?;
    let stored = Stored {
        bytes: stored,
        pixels: width * height,
        channels,
        stored_channels,
        planes: layout.planes,
    };
    let samples = match layout.sample_type {
        Some(DecodingSampleType::U8) => Samples::U8(stored.values(|value| value)),
        Some(DecodingSampleType::U16) => Samples::U16(stored.values(|value| value)),
        // Signed heights keep their order and their steps, with zero in the middle.
        Some(DecodingSampleType::I16) => Samples::U16(stored.values(|value: u16| value ^ 0x8000)),
        Some(DecodingSampleType::U32) => Samples::F32(stored.values(|value: u32| value as f32 / u32::MAX as f32)),
        Some(DecodingSampleType::F16) => Samples::F32(stored.values(|bits| f16::from_bits(bits).into())),
        Some(DecodingSampleType::F32) => Samples::F32(stored.values(|value| value)),
        Some(DecodingSampleType::F64) => Samples::F32(stored.values(|value: f64| value as f32)),
        _ => return Err("its number format is not supported; save it as unsigned integers or floats".into()),
    };
    drop(stored);
    let mut image = Image {
        width,
        height,
        channels,
        samples,
    };
    if matches!(color, ColorType::YCbCr(_)) {
        image.change_rows(|_, row| change_xyz(row, rgb_from_ycbcr));
    }
    Ok(orientation(&directory).to_upright(image))
}

/// The file in a form that the `tiff` crate reads rightly, once it is known to be long enough for `length` bytes of
/// pixels. The crate needs a library in C for Zstandard, and applies the predictor wrongly beside extra channels
/// that it does not return.
fn simplified<'a>(
    bytes: &'a [u8],
    directory: &Directory,
    length: usize,
    chunk_length: usize,
) -> Result<Cow<'a, [u8]>, Fault> {
    let [offsets_tag, lengths_tag] = CHUNK_TAGS[usize::from(directory.get(CHUNK_TAGS[0][0]).is_none())];
    let ranges = directory.numbers(offsets_tag).zip(directory.numbers(lengths_tag));
    // Some writers overstate the length of the last chunk.
    let chunks = ranges.map(|(offset, length)| bytes.get(offset..).map(|rest| &rest[..length.min(rest.len())]));
    let chunks: Vec<_> = chunks.collect::<Option<_>>().ok_or(TRUNCATED)?;
    let compression = directory.number(COMPRESSION).unwrap_or(UNCOMPRESSED);
    let max_ratio = match compression {
        UNCOMPRESSED => 1,
        PACK_BITS => 64,
        ZSTD => 1 << 15,
        _ => 1 << 12,
    };
    if length / max_ratio > chunks.iter().map(|chunk| chunk.len()).sum() {
        return Err(TRUNCATED.into());
    }
    let has_extra_channels = directory.number(PHOTOMETRIC) == Some(RGB) && channel_counts(directory).1 > 3;
    if compression != ZSTD && !has_extra_channels {
        return Ok(bytes.into());
    }

    let stored_length = |chunk: &&[u8]| if compression == ZSTD { chunk_length } else { chunk.len() };
    let _memory = reserve(
        chunks
            .iter()
            .map(stored_length)
            .fold(0, usize::saturating_add)
            .saturating_mul(2),
    )?;
    let mut directory = directory.clone();
    if compression == ZSTD {
        directory.set(Field::shorts(COMPRESSION, &[UNCOMPRESSED as u16]));
    }
    if has_extra_channels {
        directory.set(Field::shorts(PHOTOMETRIC, &[BLACK_IS_ZERO as u16]));
    }
    let append = |chunk: &[u8], file: &mut Vec<u8>| {
        if compression == ZSTD {
            return unzstd(chunk, chunk_length, file);
        }
        file.extend(chunk);
        Ok(())
    };
    Ok(assemble(directory, [offsets_tag, lengths_tag], chunks, append)?.into())
}

/// Full-range Rec. 601, as in JPEG.
#[inline(always)]
fn rgb_from_ycbcr([luma, blue, red]: [f32; 3]) -> [f32; 3] {
    let [blue, red] = [blue, red].map(|chroma| chroma - 128.0 / 255.0);
    [
        luma + 1.402 * red,
        luma - 0.344_136 * blue - 0.714_136 * red,
        luma + 1.772 * blue,
    ]
}

/// Decoded values, interleaved or one plane after another.
struct Stored {
    bytes: Vec<u8>,
    pixels: usize,
    /// The first so many are wanted.
    channels: usize,
    stored_channels: usize,
    planes: usize,
}

impl Stored {
    fn values<From: Pod, To>(&self, convert: impl Fn(From) -> To) -> Vec<To> {
        let size = size_of::<From>();
        let value = |index: usize| convert(pod_read_unaligned(&self.bytes[index * size..][..size]));
        let indices = 0..self.pixels * self.channels;
        if self.planes == 1 && self.channels == self.stored_channels {
            return indices.map(value).collect();
        }
        let (pixel_stride, channel_stride) = if self.planes == 1 {
            (self.stored_channels, 1)
        } else {
            (1, self.pixels)
        };
        indices
            .map(|index| value(index / self.channels * pixel_stride + index % self.channels * channel_stride))
            .collect()
    }
}

/// Writes strips that are deflated in parallel, in this machine's byte order.
pub(super) fn encode(image: &Image, file: &mut dyn Sink) -> Result<(), Fault> {
    const STRIP_BYTES: usize = 1 << 18;
    const UNSIGNED: u16 = 1;
    const FLOAT: u16 = 3;
    const NO_UNIT: u16 = 1;
    const UNASSOCIATED_ALPHA: u16 = 2;
    let strip_rows = STRIP_BYTES.div_ceil(image.row_bytes());
    let strips = image.bytes().par_chunks(strip_rows * image.row_bytes());
    let deflate = |strip| sirocco::compress(sirocco::Format::Zlib, Level::new(1), strip);
    let strips: Vec<_> = strips.map(deflate).collect();

    let each_channel = |value: u16| vec![value; image.channels];
    let sample_format = if image.depth() == BitDepth::F32 {
        FLOAT
    } else {
        UNSIGNED
    };
    let photometric = if image.channels < 3 { BLACK_IS_ZERO } else { RGB };
    let mut directory = Directory {
        fields: vec![
            Field::longs(IMAGE_WIDTH, &[image.width.try_into()?]),
            Field::longs(IMAGE_LENGTH, &[image.height.try_into()?]),
            Field::shorts(BITS_PER_SAMPLE, &each_channel(8 * image.depth().bytes() as u16)),
            Field::shorts(COMPRESSION, &[DEFLATE as u16]),
            Field::shorts(PHOTOMETRIC, &[photometric as u16]),
            Field::shorts(SAMPLES_PER_PIXEL, &[image.channels as u16]),
            Field::longs(ROWS_PER_STRIP, &[strip_rows as u32]),
            Field::rational(RESOLUTION[0], 1, 1),
            Field::rational(RESOLUTION[1], 1, 1),
            Field::shorts(RESOLUTION_UNIT, &[NO_UNIT]),
            Field::shorts(SAMPLE_FORMAT, &each_channel(sample_format)),
        ],
        is_big_endian: cfg!(target_endian = "big"),
        has_next: false,
    };
    if image.has_alpha() {
        directory.set(Field::shorts(EXTRA_SAMPLES, &[UNASSOCIATED_ALPHA]));
    }
    let append = |strip: Vec<u8>, file: &mut Vec<u8>| {
        file.extend(strip);
        Ok(())
    };
    Ok(file.write_all(&assemble(directory, CHUNK_TAGS[0], strips, append)?)?)
}

/// A file of `chunks`, as `append` stores each, and of a directory that lists them under these tags.
fn assemble<T>(
    mut directory: Directory,
    [offsets_tag, lengths_tag]: [u16; 2],
    chunks: Vec<T>,
    append: impl Fn(T, &mut Vec<u8>) -> Result<(), Fault>,
) -> Result<Vec<u8>, Fault> {
    const TOO_LONG: &str = "it is over 4 GiB";
    let mut file = directory.header();
    let mut offsets = Vec::new();
    let mut lengths = Vec::new();
    for chunk in chunks {
        let offset = file.len() as u32;
        append(chunk, &mut file)?;
        offsets.push(offset);
        lengths.push(u32::try_from(file.len()).or(Err(TOO_LONG))? - offset);
    }
    directory.set(Field::longs(offsets_tag, &offsets));
    directory.set(Field::longs(lengths_tag, &lengths));
    Ok(directory.append_to(file).ok_or(TOO_LONG)?)
}
