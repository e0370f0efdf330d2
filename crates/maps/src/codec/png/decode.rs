//! Reading PNG.

use std::io::Cursor;

use png::{ColorType, Decoder, Info, Transformations};
use sirocco::inflate;
use tangentry_io::Limits;

use super::unfilter::{BAND_ROWS, Band};
use crate::codec::bytes::Bytes;
use crate::codec::{Fault, TRUNCATED, allocate, check_size};
use crate::{BitDepth, Image, Samples};

const SIGNATURE: usize = 8;
/// The most that DEFLATE can shrink its input.
const DEFLATE_RATIO: usize = 1032;
const ZLIB_HEADER: usize = 2;
/// The most bytes that are inflated at a time: few enough to stay in a core's cache.
const WINDOW: usize = 256 << 10;

pub fn size(bytes: &[u8]) -> Result<[u64; 2], Fault> {
    let (width, height) = Decoder::new(Cursor::new(bytes)).read_header_info()?.size();
    Ok([width.into(), height.into()])
}

pub fn decode(bytes: &[u8], limits: &Limits) -> Result<Image, Fault> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info()?;
    let (width, height) = check_size(header.width.into(), header.height.into(), limits)?;
    if header.raw_bytes() / DEFLATE_RATIO > bytes.len() {
        return Err(TRUNCATED.into());
    }
    let mut reader = decoder.read_info()?;
    let (color, bits) = reader.output_color_type();
    let depth = if bits == png::BitDepth::Sixteen {
        BitDepth::U16
    } else {
        BitDepth::U8
    };
    let mut image = allocate(width, height, color.samples(), depth)?;
    if is_plain(reader.info()) {
        read_plain_pixels(bytes, &mut image)?;
    } else {
        reader.next_frame(image.bytes_mut())?;
    }
    if let Samples::U16(values) = &mut image.samples {
        vectorized!(values.iter_mut().for_each(|value| *value = u16::from_be(*value)));
    }
    Ok(image)
}

/// Whether the stored rows are the image's own, as in nearly every texture.
fn is_plain(info: &Info) -> bool {
    info.bit_depth as u8 >= 8 && info.color_type != ColorType::Indexed && info.trns.is_none() && !info.interlaced
}

/// Each chunk's type and data, with its checksum if the file holds that. `None` is a chunk that is cut short.
pub fn chunks(file: &[u8]) -> impl Iterator<Item = Option<(&[u8], Option<usize>)>> {
    let mut bytes = Bytes::big_endian(file.get(SIGNATURE..).unwrap_or_default());
    std::iter::from_fn(move || {
        if bytes.rest.is_empty() {
            return None;
        }
        let chunk = bytes.number(4).and_then(|length| bytes.take(length.checked_add(4)?));
        let checksum = chunk.and_then(|_| bytes.number(4));
        if checksum.is_none() {
            bytes.rest = &[];
        }
        Some(chunk.map(|chunk| (chunk, checksum)))
    })
}

fn read_plain_pixels(file: &[u8], image: &mut Image) -> Result<(), Fault> {
    let row_bytes = image.row_bytes();
    let mut band = Band::new(row_bytes, image.pixel_bytes());
    let mut window = vec![0; image.bytes().len().clamp(inflate::MIN_BUFFER_LEN, WINDOW)];
    let mut rest = image.bytes_mut();
    // The chunks' checksums cover the stream, so zlib's own is not read.
    let mut inflater = Box::new(inflate::Decoder::new(sirocco::Format::Deflate));
    let mut header_left = ZLIB_HEADER;
    for chunk in chunks(file) {
        let (chunk, checksum) = chunk.ok_or(TRUNCATED)?;
        let Some(data) = chunk.strip_prefix(b"IDAT") else {
            continue;
        };
        if checksum.ok_or(TRUNCATED)? != crc32fast::hash(chunk) as usize {
            return Err("its pixels do not match their checksum; copy or export it again".into());
        }
        let (header, mut data) = data.split_at(header_left.min(data.len()));
        header_left -= header.len();
        loop {
            let progress = inflater.decompress(data, &mut window, false)?;
            let mut stream = progress.output;
            while band.fill(&mut stream, BAND_ROWS.min(rest.len() / row_bytes)) {
                let (pixels, after) = rest.split_at_mut(rest.len().min(BAND_ROWS * row_bytes));
                band.unfilter_into(pixels)?;
                rest = after;
                if rest.is_empty() {
                    return Ok(());
                }
            }
            if progress.done {
                return Err(TRUNCATED.into());
            }
            if !progress.full {
                break;
            }
            data = &data[progress.consumed..];
            inflater.make_room(&mut window);
        }
    }
    Err(TRUNCATED.into())
}
