//! The formats that the `image` crate reads and writes for us: WebP, TGA, PPM and BMP. It also writes JPEG and HDR.

use std::io::{Cursor, Read};

use image::codecs::{bmp, hdr, jpeg, pnm, tga, webp};
use image::{ExtendedColorType, ImageDecoder, ImageEncoder};
use tangentry_io::Limits;

use super::{Fault, Format, Sink, TRUNCATED, check_size, reserve};
use crate::{BitDepth, Image};

const JPEG_QUALITY: u8 = 95;
pub(super) const TGA_HEADER: usize = 18;

fn open(bytes: &[u8], format: Format) -> Result<Box<dyn ImageDecoder + '_>, Fault> {
    let file = Cursor::new(bytes);
    Ok(match format {
        Format::Webp => Box::new(webp::WebPDecoder::new(file)?),
        Format::Tga => Box::new(tga::TgaDecoder::new(
            Cursor::new(tga_header(bytes)).chain(bytes.get(TGA_HEADER..).unwrap_or_default()),
        )?),
        Format::Bmp => Box::new(bmp::BmpDecoder::new(file)?),
        _ => Box::new(pnm::PnmDecoder::new(file)?),
    })
}

pub(super) fn size(bytes: &[u8], format: Format) -> Result<[u64; 2], Fault> {
    let (width, height) = open(bytes, format)?.dimensions();
    Ok([width.into(), height.into()])
}

pub(super) fn decode(bytes: &[u8], format: Format, limits: &Limits) -> Result<Image, Fault> {
    let decoder = open(bytes, format)?;
    let (width, height) = decoder.dimensions();
    let (width, height) = check_size(width.into(), height.into(), limits)?;
    if is_cut_short(bytes, format, width * height) {
        return Err(TRUNCATED.into());
    }
    let color = decoder.color_type();
    let depth = match color.bytes_per_pixel() / color.channel_count() {
        1 => BitDepth::U8,
        2 => BitDepth::U16,
        _ => BitDepth::F32,
    };
    // These decoders keep a copy of their own, and that of WebP its coefficients too.
    let copies = if format == Format::Webp { 4 } else { 2 };
    let _memory = reserve(decoder.total_bytes().saturating_mul(copies))?;
    let mut image = Image::new(width, height, color.channel_count().into(), depth);
    decoder.read_image(image.bytes_mut())?;
    Ok(image)
}

/// A TGA file's header without its count of alpha bits, which writers often get wrong, where the depth implies it.
fn tga_header(bytes: &[u8]) -> Vec<u8> {
    let mut header = bytes[..TGA_HEADER.min(bytes.len())].to_vec();
    if let [.., 24 | 32, descriptor] = &mut header[..] {
        *descriptor &= 0xF0;
    }
    header
}

/// Finds truncation that a decoder would find only after taking memory.
fn is_cut_short(bytes: &[u8], format: Format, pixels: usize) -> bool {
    match format {
        Format::Webp => u32::from_le_bytes([bytes[4], bytes[5], bytes[6], bytes[7]]) as usize > bytes.len(),
        // A run of up to 255 pixels takes two bytes.
        Format::Tga | Format::Bmp => pixels / 128 > bytes.len(),
        _ => pixels / 8 > bytes.len(),
    }
}

pub(super) fn encode(image: &Image, format: Format, mut file: &mut dyn Sink) -> Result<(), Fault> {
    use ExtendedColorType::{L8, La8, Rgb8, Rgb32F, Rgba8};
    let bytes = image.bytes();
    let width = image.width as u32;
    let height = image.height as u32;
    let color = [L8, La8, Rgb8, Rgba8][image.channels - 1];
    match format {
        Format::Jpeg => {
            jpeg::JpegEncoder::new_with_quality(file, JPEG_QUALITY).write_image(bytes, width, height, color)
        }
        Format::Webp => webp::WebPEncoder::new_lossless(file).write_image(bytes, width, height, color),
        Format::Tga => return encode_tga(image, color, file),
        Format::Bmp => bmp::BmpEncoder::new(&mut file).write_image(bytes, width, height, color),
        Format::Hdr => hdr::HdrEncoder::new(file).write_image(bytes, width, height, Rgb32F),
        _ => return Ok(encode_ppm(image, file)?),
    }?;
    Ok(())
}

/// Encodes each row on its own, since a run may not cross rows and the `image` crate lets it.
fn encode_tga(image: &Image, color: ExtendedColorType, file: &mut dyn Sink) -> Result<(), Fault> {
    const HEIGHT: std::ops::Range<usize> = 14..16;
    let height = u16::try_from(image.height)?;
    for y in 0..image.height {
        let mut row = Vec::new();
        tga::TgaEncoder::new(&mut row).write_image(image.row(y), image.width as u32, 1, color)?;
        row[HEIGHT].copy_from_slice(&height.to_le_bytes());
        file.write_all(&row[if y == 0 { 0 } else { TGA_HEADER }..])?;
    }
    Ok(())
}

fn encode_ppm(image: &Image, file: &mut dyn Sink) -> std::io::Result<()> {
    let max = if image.depth() == BitDepth::U8 { 255 } else { 65535 };
    write!(file, "P6\n{} {}\n{max}\n", image.width, image.height)?;
    if image.depth() == BitDepth::U8 {
        return file.write_all(image.bytes());
    }
    let mut row = Vec::new();
    (0..image.height).try_for_each(|y| file.write_all(super::png::big_endian_row(image, y, &mut row)))
}
