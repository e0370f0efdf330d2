//! Giving a DDS or KTX2 file new pixels, while its header, its encoding and its number of levels stay.

use std::ops::Range;

use ::dds::PixelInfo;
use rayon::prelude::*;
use tangentry_io::Limits;

use super::invert::invert_blocks;
use super::surface::{self, TexelFormat};
use super::{Fault, Format, TextureHeader, dds, ktx2, reserve, texture, unwritable};
use crate::orient::Orientation;
use crate::{Error, Image, Packing, Row, Sampling, mips};

/// The side of a block in BC1 to BC7.
const BLOCK_SIDE: usize = 4;

/// A GPU texture with new pixels.
pub struct RewrittenTexture {
    /// The file.
    pub bytes: Vec<u8>,
    /// Its encoding, if blocks had to be compressed again, which loses detail.
    pub recompressed_as: Option<String>,
}

/// The DDS or KTX2 `file` with `image` for its pixels. `packing` is that of a normal map.
///
/// If `image` is the old one with channels inverted, so is each mip, and BC1 to BC5 lose nothing. Otherwise the mips
/// are made anew, and the blocks that change are compressed again.
pub fn rewrite_texture(
    file: &[u8],
    format: Format,
    image: &Image,
    packing: Option<Packing>,
    limits: &Limits,
) -> Result<RewrittenTexture, Error> {
    rewrite(file, format, image, packing, limits).map_err(|cause| unwritable(format, cause))
}

fn rewrite(
    file: &[u8],
    format: Format,
    image: &Image,
    packing: Option<Packing>,
    limits: &Limits,
) -> Result<RewrittenTexture, Fault> {
    let [old] = texture::decode(file, format, 0, limits)?;
    let header = TextureHeader::parse(file, format)?;
    let encoding = match header.format {
        TexelFormat::Dds(encoding) if encoding.encoding_support().is_some() => encoding,
        other => return Err(format!("{other} can be read but not written; write a .png, and compress that").into()),
    };
    if (old.width, old.height) != (image.width, image.height) {
        return Err("the new pixels have another size; write a .png".into());
    }
    if old.channels < 3 && image.channels > old.channels {
        return Err(format!(
            "{} has too few channels for the new pixels; write a .png",
            header.format
        )
        .into());
    }
    // The levels and the new file, and the mips with the deeper means that they are made from.
    let _memory = reserve(3 * surface::byte_length(encoding, old.width, old.height) + 4 * image.bytes().len())?;

    let size_of = |level: u32| texture::level_size([old.width, old.height], level);
    let count = header.levels.min(old.width.max(old.height).ilog2() + 1);
    let sizes: Vec<_> = (0..count).map(size_of).collect();
    let lengths: Vec<_> = sizes
        .iter()
        .map(|&[width, height]| surface::byte_length(encoding, width, height))
        .collect();
    let (mut levels, orientation) = match format {
        Format::Dds => (dds::levels(file, &lengths)?, Orientation::default()),
        _ => ktx2::levels(file, &lengths)?,
    };

    let mut is_encoded_again = false;
    if let Some(inversion) = Inversion::between(
        &old,
        image,
        header.has_two_channels() || encoding == ::dds::Format::BC3_UNORM_NORMAL,
    ) {
        for (level, &[width, height]) in levels.iter_mut().zip(&sizes) {
            if !invert_blocks(level, encoding, inversion.channels) {
                let mut pixels = header.format.decode(level, 0, width, height)?;
                inversion.apply(&mut pixels);
                *level = surface::encode_as(&pixels, encoding)?;
                is_encoded_again = true;
            }
        }
    } else {
        let old = orientation.to_stored(old);
        let new = orientation.to_stored(image.clone());
        let mut top = surface::encode_as(&new, encoding)?;
        keep_unchanged_blocks(&mut top, &levels[0], [&old, &new], encoding);
        levels[0] = top;
        if levels.len() > 1 {
            for (level, mip) in levels[1..].iter_mut().zip(mips(&new, packing, Sampling::default())) {
                *level = surface::encode_as(&mip, encoding)?;
            }
        }
        is_encoded_again = true;
    }
    Ok(RewrittenTexture {
        bytes: match format {
            Format::Dds => dds::with_levels(file, &levels)?,
            _ => ktx2::with_levels(file, levels)?,
        },
        recompressed_as: (is_encoded_again && header.is_compressed()).then(|| header.encoding()),
    })
}

/// Some channels mirrored about the middle of their range.
struct Inversion {
    channels: [bool; 4],
    /// What a value and its inverse add up to.
    sum: f32,
}

impl Inversion {
    /// The one that makes `new` of `old`, if any does.
    fn between(old: &Image, new: &Image, is_blue_derived: bool) -> Option<Self> {
        /// Above the rounding of floats, and below a step of 16 bits.
        const TOLERANCE: f32 = 1e-6;
        if old.channels != new.channels || old.channels < 3 {
            return None;
        }
        let sum = if Packing::detect(old) == Packing::Signed {
            0.0
        } else {
            1.0
        };
        let holds = |channel: usize, expected: &(dyn Fn(f32) -> f32 + Sync)| {
            let in_row = |[old_row, new_row]: &mut [Row; 2], y| {
                old.read_row(y, old_row);
                new.read_row(y, new_row);
                let mut pairs = old_row[channel].iter().zip(&new_row[channel]);
                pairs.all(|(&old, &new)| (expected(old) - new).abs() < TOLERANCE)
            };
            (0..old.height)
                .into_par_iter()
                .map_init(Default::default, in_row)
                .all(|holds| holds)
        };
        let mut channels = [false; 4];
        for channel in (0..old.channels).filter(|&channel| channel != 2 || !is_blue_derived) {
            if !holds(channel, &|value| value) {
                channels[channel] = holds(channel, &|value| sum - value).then_some(true)?;
            }
        }
        Some(Self { channels, sum })
    }

    fn apply(&self, image: &mut Image) {
        image.change_rows(|_, row| {
            for (plane, _) in row
                .iter_mut()
                .zip(self.channels)
                .filter(|&(_, is_inverted)| is_inverted)
            {
                plane.iter_mut().for_each(|value| *value = self.sum - *value);
            }
        });
    }
}

/// Puts back the blocks whose texels are as they were, since compressing those again would only wear them.
fn keep_unchanged_blocks(level: &mut [u8], old_level: &[u8], [old, new]: [&Image; 2], encoding: ::dds::Format) {
    let block_bytes = surface::byte_length(encoding, 1, 1);
    let has_square_blocks = matches!(encoding.into(), PixelInfo::Block(_))
        && surface::byte_length(encoding, BLOCK_SIDE, BLOCK_SIDE) == block_bytes;
    if !has_square_blocks || (old.channels, old.depth()) != (new.channels, new.depth()) {
        return;
    }
    let columns = old.width.div_ceil(BLOCK_SIDE);
    let span = |block: usize, side: usize| block * BLOCK_SIDE..side.min((block + 1) * BLOCK_SIDE);
    let blocks = level.chunks_mut(block_bytes).zip(old_level.chunks(block_bytes));
    for (index, (block, old_block)) in blocks.enumerate() {
        let Range { start, end } = span(index % columns, old.width);
        let bytes = start * old.pixel_bytes()..end * old.pixel_bytes();
        if span(index / columns, old.height).all(|y| old.row(y)[bytes.clone()] == new.row(y)[bytes.clone()]) {
            block.copy_from_slice(old_block);
        }
    }
}
