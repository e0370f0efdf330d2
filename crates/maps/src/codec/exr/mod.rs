//! OpenEXR, block by block on the shared thread pool.

mod zip;

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::block::chunk::{Chunk, CompressedBlock, CompressedScanLineBlock};
use exr::block::lines::LineRef;
use exr::block::writer::ChunksWriter;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{Compression, Text, Vec2};
use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use tangentry_io::Limits;

use super::reduced::{exact_halvings, sum_runs};
use super::{Fault, Sink, TRUNCATED, allocate, check_size};
use crate::{BitDepth, Image};

/// Blocks that are held in memory at once.
const BATCH_BLOCKS: usize = 32;
/// The lines in a block of ZIP compression.
pub(super) const ZIP_LINES: usize = 16;

/// The first layer that holds a picture, and its [`picture_channels`].
fn picture(meta: &MetaData) -> Result<(usize, Vec<usize>), Fault> {
    let mut layers = meta.headers.iter().map(picture_channels).enumerate();
    let found = layers.find(|(_, sources)| !sources.is_empty());
    Ok(found.ok_or("it has neither R, G and B channels nor a single grey one")?)
}

pub(super) fn size(bytes: &[u8]) -> Result<[u64; 2], Fault> {
    let meta = exr::block::read(Cursor::new(bytes), false)?.into_meta_data();
    let size = meta.headers[picture(&meta)?.0].layer_size;
    Ok([size.0 as u64, size.1 as u64])
}

pub(super) fn decode(bytes: &[u8], max_halvings: u32, limits: &Limits) -> Result<Image, Fault> {
    let meta = exr::block::read(Cursor::new(bytes), false)?.into_meta_data();
    let (layer, sources) = picture(&meta)?;
    let header = &meta.headers[layer];
    let (width, height) = check_size(header.layer_size.0 as u64, header.layer_size.1 as u64, limits)?;
    // Each block has an entry of 8 bytes in the table of offsets.
    if meta.headers.iter().map(|header| header.chunk_count).sum::<usize>() > bytes.len() / 8 {
        return Err(TRUNCATED.into());
    }
    let read_chunks = || {
        exr::block::read(Cursor::new(bytes), false)?.filter_chunks(false, |_, _, block| {
            block.layer == layer && (block.level.0, block.level.1) == (0, 0)
        })
    };
    // A first pass finds missing blocks before memory is taken.
    read_chunks()?.try_for_each(|chunk| chunk.map(drop))?;
    let mut chunks = read_chunks()?;
    // No mean may span two tiles of a row.
    let halvings = exact_halvings([width, height], max_halvings).min(header.max_block_pixel_size().0.trailing_zeros());
    let mut image = allocate(width >> halvings, height >> halvings, sources.len(), BitDepth::F32)?;
    loop {
        let batch = chunks.by_ref().take(BATCH_BLOCKS).collect::<Result<Vec<_>, _>>()?;
        if batch.is_empty() {
            return Ok(image);
        }
        let patches = batch.into_par_iter().map(|chunk| {
            let block = UncompressedBlock::decompress_chunk(unzipped(chunk, header)?, &meta, false)?;
            Ok(Patch::of(&block, header, &sources, halvings))
        });
        for patch in patches.collect::<Result<Vec<_>, Fault>>()? {
            patch.put_in(&mut image, halvings > 0);
        }
    }
}

/// The chunk without compression if it has ZIP's.
fn unzipped(mut chunk: Chunk, header: &Header) -> Result<Chunk, Fault> {
    let indices = header.get_block_data_indices(&chunk.compressed_block)?;
    let length = header.get_absolute_block_pixel_coordinates(indices)?.size.area() * header.channels.bytes_per_pixel;
    let stored = match &mut chunk.compressed_block {
        CompressedBlock::ScanLine(block) => &mut block.compressed_pixels_le,
        CompressedBlock::Tile(block) => &mut block.compressed_pixels_le,
        _ => return Ok(chunk),
    };
    if matches!(header.compression, Compression::ZIP1 | Compression::ZIP16) && stored.len() != length {
        *stored = zip::decompress(stored, length)?;
    }
    Ok(chunk)
}

/// What one block gives to a rectangle of the image.
struct Patch {
    corner: [usize; 2],
    /// The values in one of its rows.
    row_length: usize,
    values: Vec<f32>,
}

impl Patch {
    fn of(block: &UncompressedBlock, header: &Header, sources: &[usize], halvings: u32) -> Self {
        let Vec2(left, top) = block.index.pixel_position;
        let Vec2(width, height) = block.index.pixel_size;
        let corner = [left >> halvings, top >> halvings];
        let rows = (top + height).div_ceil(1 << halvings) - corner[1];
        let mut line_values = vec![0.0; width];
        let mut line_sums = vec![0.0; width >> halvings];
        let row_length = line_sums.len() * sources.len();
        let mut values = vec![0.0; rows * row_length];
        for line in block.lines(&header.channels) {
            let Some(channel) = sources.iter().position(|&source| source == line.location.channel) else {
                continue;
            };
            let row = (line.location.position.1 >> halvings) - corner[1];
            let pixels = values[row * row_length..][..row_length].chunks_exact_mut(sources.len());
            read_line(
                line,
                header.channels.list[sources[channel]].sample_type,
                &mut line_values,
            );
            if halvings == 0 {
                pixels
                    .zip(&line_values)
                    .for_each(|(pixel, &value)| pixel[channel] = value);
            } else {
                weigh_finite(&mut line_values, 0.25_f32.powi(halvings as i32));
                sum_runs(&line_values, &mut line_sums);
                pixels.zip(&line_sums).for_each(|(pixel, sum)| pixel[channel] += sum);
            }
        }
        Self {
            corner,
            row_length,
            values,
        }
    }

    fn put_in(&self, image: &mut Image, adds: bool) {
        let Image { width, channels, .. } = *image;
        let [left, top] = self.corner;
        for (y, values) in (top..).zip(self.values.chunks_exact(self.row_length.max(1))) {
            let targets = &mut image.floats_mut()[(y * width + left) * channels..][..values.len()];
            if adds {
                targets.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            } else {
                targets.copy_from_slice(values);
            }
        }
    }
}

/// Scales values for a mean, which one that is not finite would swamp. Infinity is usually a sun that overflowed.
fn weigh_finite(values: &mut [f32], weight: f32) {
    vectorized!(for value in values {
        let number = if value.is_nan() { 0.0 } else { *value };
        let finite = if number.is_infinite() {
            f16::MAX.to_f32_const().copysign(number)
        } else {
            number
        };
        *value = weight * finite;
    })
}

/// The indices of the channels that make a picture: RGB, XYZ or one grey channel, then alpha if there is one.
pub(super) fn picture_channels(header: &Header) -> Vec<usize> {
    let names: Vec<_> = header
        .channels
        .list
        .iter()
        .map(|channel| channel.name.to_string())
        .collect();
    let find = |name: &str| names.iter().position(|other| other.eq_ignore_ascii_case(name));
    let prefixes = names
        .iter()
        .map(|name| &name[..name.rfind('.').map_or(0, |dot| dot + 1)]);
    let colour = std::iter::once("").chain(prefixes).find_map(|prefix| {
        let all = |letters: &[&str]| {
            letters
                .iter()
                .map(|letter| find(&format!("{prefix}{letter}")))
                .collect::<Option<Vec<_>>>()
        };
        let colour = all(&["R", "G", "B"])
            .or_else(|| all(&["X", "Y", "Z"]))
            .or_else(|| all(&["Y"]));
        Some(colour?.into_iter().chain(find(&format!("{prefix}A"))).collect())
    });
    let grey = || (names.len() == 1).then(|| vec![0]);
    colour.or_else(grey).filter(|_| !header.deep).unwrap_or_default()
}

fn read_line(line: LineRef, sample_type: SampleType, values: &mut [f32]) {
    let words = values.iter_mut().zip(line.value.as_chunks().0);
    match sample_type {
        SampleType::F32 => words.for_each(|(value, &word)| *value = f32::from_ne_bytes(word)),
        SampleType::U32 => words.for_each(|(value, &word)| *value = u32::from_ne_bytes(word) as f32),
        SampleType::F16 => {
            let halves = line.value.as_chunks().0.iter().copied().map(f16::from_ne_bytes);
            let halves: Vec<_> = halves.collect();
            halves.convert_to_f32_slice(&mut values[..halves.len()]);
        }
    }
}

pub(super) fn encode(image: &Image, file: &mut dyn Sink) -> Result<(), Fault> {
    // A file lists its channels in alphabetical order, which is the reverse of ours.
    let names: &[&str] = [&["Y"][..], &["A", "Y"], &["B", "G", "R"], &["A", "B", "G", "R"]][image.channels - 1];
    let channels = names
        .iter()
        .map(|&name| ChannelDescription::named(name, SampleType::F32))
        .collect();
    let mut header = Header::new(Text::from("image"), (image.width, image.height), channels).with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;
    exr::block::write(file, std::iter::once(header).collect(), true, |_, writer| {
        let length = ZIP_LINES * image.width * image.channels;
        for (batch, values) in image.floats().chunks(BATCH_BLOCKS * length).enumerate() {
            let blocks: Vec<_> = values
                .par_chunks(length)
                .map(|lines| zip::compress(planar(lines, image)))
                .collect();
            for (index, compressed_pixels_le) in (batch * BATCH_BLOCKS..).zip(blocks) {
                let block = CompressedScanLineBlock {
                    y_coordinate: (index * ZIP_LINES) as i32,
                    compressed_pixels_le,
                };
                writer.write_chunk(
                    index,
                    Chunk {
                        layer_index: 0,
                        compressed_block: CompressedBlock::ScanLine(block),
                    },
                )?;
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// Some lines of `image` as a block holds them: within each, one channel after another.
fn planar(lines: &[f32], image: &Image) -> Vec<u8> {
    let mut plain = Vec::with_capacity(lines.len());
    for line in lines.chunks(image.width * image.channels) {
        for channel in (0..image.channels).rev() {
            plain.extend(
                line[channel..]
                    .iter()
                    .step_by(image.channels)
                    .map(|value| value.to_le_bytes()),
            );
        }
    }
    plain.into_flattened()
}
