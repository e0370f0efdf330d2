//! Reading JPEG.

use tangentry_io::Limits;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::reduced::exact_halvings;
use super::{Fault, TRUNCATED, check_size, reserve};
use crate::{BitDepth, Image};

type Decoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// A decoder that has read the headers, and the size that they give.
fn open(bytes: &[u8]) -> Result<(Decoder<'_>, [u64; 2]), Fault> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let (width, height) = decoder.dimensions().ok_or(TRUNCATED)?;
    Ok((decoder, [width as u64, height as u64]))
}

pub(super) fn size(bytes: &[u8]) -> Result<[u64; 2], Fault> {
    Ok(open(bytes)?.1)
}

pub(super) fn decode(bytes: &[u8], max_halvings: u32, limits: &Limits) -> Result<Image, Fault> {
    let (mut decoder, [width, height]) = open(bytes)?;
    let (width, height) = check_size(width, height, limits)?;
    // Each block of 64 pixels takes a bit at the very least. The decoder would fill what is missing with grey.
    if width * height / 512 > bytes.len() || !has_end(bytes) {
        return Err(TRUNCATED.into());
    }
    let color = match decoder.input_colorspace() {
        Some(color @ (ColorSpace::Luma | ColorSpace::LumaA | ColorSpace::RGBA)) => color,
        _ => ColorSpace::RGB,
    };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(color));
    // The inverse DCT to half the size is slower than the full one, which alone is vectorised.
    let scale = match exact_halvings([width, height], max_halvings) {
        0 | 1 => None,
        2 => Some(JpegScale::Quarter),
        _ => Some(JpegScale::Eighth),
    };
    let scaled = scale.and_then(|scale| Some((scale, decoder.scaled_dimensions(scale)?)));
    let (new_width, new_height) = scaled.map_or((width, height), |(_, size)| size);
    let channels = color.num_components();
    let coefficients = if decoder.buffers_all_coefficients() == Some(true) {
        width * height * (channels + 1) * size_of::<i16>()
    } else {
        0
    };
    // A scaled image is first made as planes.
    let _memory = reserve(coefficients + 2 * new_width * new_height * channels)?;
    let mut image = Image::new(new_width, new_height, channels, BitDepth::U8);
    match scaled {
        Some((scale, _)) => decoder.decode_scaled_into(scale, image.bytes_mut()),
        None => decoder.decode_into(image.bytes_mut()),
    }?;
    Ok(image)
}

/// Whether an end-of-image marker follows the first scan. One in an earlier segment belongs to a thumbnail.
fn has_end(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    loop {
        rest = match *rest {
            [0xFF, 0xDA, ..] => return rest.windows(2).rev().any(|pair| pair == [0xFF, 0xD9]),
            [0xFF, 0xC0..=0xFE, high, low, ..] => rest
                .get(2 + usize::from(u16::from_be_bytes([high, low]))..)
                .unwrap_or_default(),
            [_, ..] => &rest[1..],
            [] => return false,
        }
    }
}
