//! Writing PNG in parallel.
//!
//! On real normal maps and renders this takes 28 to 67% of the CPU time of the `png` crate's fast mode, which is
//! serial, and the files are 4 to 38% smaller.
//!
//! Bands of rows are filtered and deflated on their own. Each ends on a byte boundary, so that together they are
//! one zlib stream, whose checksum is combined from theirs. A band's size depends on the image alone.

use std::io::Write;
use std::ops::Range;

use adler32furious::Adler32;
use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
use png::chunk;
use rayon::prelude::*;

use super::deflate::deflate;
use super::filter::filter_rows;
use crate::codec::Fault;
use crate::{BitDepth, Image};

/// About how many bytes of pixels go in a band: few enough to stay in a core's cache.
const BAND_BYTES: usize = 1 << 18;
/// Bands that are held in memory at once.
const BATCH_BANDS: usize = 64;
/// DEFLATE with a window of 32 KiB, at the fastest level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];

pub fn encode(image: &Image, chunks: &[Vec<u8>], file: &mut dyn Write) -> Result<(), Fault> {
    let mut writer = start(image, file)?;
    for (&kind, data) in chunks.iter().filter_map(|chunk| chunk.split_first_chunk()) {
        writer.write_chunk(chunk::ChunkType(kind), data)?;
    }
    deflate_pixels(image, |data| Ok(writer.write_chunk(chunk::IDAT, &data)?))?;
    Ok(writer.finish()?)
}

/// Writes the signature and the header.
pub fn start<W: Write>(image: &Image, file: W) -> Result<png::Writer<W>, png::EncodingError> {
    let mut encoder = png::Encoder::new(file, image.width as u32, image.height as u32);
    encoder.set_color([Grayscale, GrayscaleAlpha, Rgb, Rgba][image.channels - 1]);
    if image.depth() == BitDepth::U16 {
        encoder.set_depth(png::BitDepth::Sixteen);
    }
    encoder.write_header()
}

/// Hands the zlib stream of an 8-bit or 16-bit image's filtered rows to `emit`, piece by piece.
pub fn deflate_pixels(image: &Image, mut emit: impl FnMut(Vec<u8>) -> Result<(), Fault>) -> Result<(), Fault> {
    let line = 1 + image.row_bytes();
    let rows = BAND_BYTES.div_ceil(line);
    let bands: Vec<_> = (0..image.height)
        .step_by(rows)
        .map(|top| top..image.height.min(top + rows))
        .collect();
    let mut checksum = Adler32::new();
    for batch in bands.chunks(BATCH_BANDS) {
        let deflated: Vec<_> = batch
            .par_iter()
            .map_init(Vec::new, |buffer, band| deflate_band(image, band, buffer))
            .collect();
        for (band, (mut data, band_checksum)) in batch.iter().zip(deflated) {
            checksum.combine(band_checksum, (band.len() * line) as u64);
            if band.start == 0 {
                data.splice(..0, ZLIB_HEADER);
            }
            if band.end == image.height {
                data.extend(checksum.checksum().to_be_bytes());
            }
            emit(data)?;
        }
    }
    Ok(())
}

fn deflate_band(image: &Image, rows: &Range<usize>, filtered: &mut Vec<u8>) -> (Vec<u8>, Adler32) {
    filter_rows(image, rows.clone(), filtered);
    let mut checksum = Adler32::new();
    checksum.update(filtered);
    (deflate(filtered, rows.end == image.height), checksum)
}
