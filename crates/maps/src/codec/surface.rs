//! One level of a GPU texture to pixels and back, in parallel strips.

use std::io;

use dds::{Channels, ColorFormat, ImageView, ImageViewMut, PixelInfo, Precision, Size};
use half::f16;
use rayon::prelude::*;

use super::bcn::{bc4, bc7};
use super::blocks::BlockFormat;
use super::invert::with_falling_colors;
use super::{Encoding, Fault, TRUNCATED, allocate};
use crate::packing::{change_xyz, rebuilt_z};
use crate::rows::Row;
use crate::{BitDepth, Image, Packing, Samples};

/// Rows that one task decodes: a multiple of the height of every kind of block.
const STRIP: usize = 120;

fn size(width: usize, height: usize) -> Size {
    Size::new(width as u32, height as u32)
}

/// The bytes in a level of this size.
pub(super) fn byte_length(format: dds::Format, width: usize, height: usize) -> usize {
    let length = PixelInfo::from(format).surface_bytes(size(width, height));
    length.and_then(|length| length.try_into().ok()).unwrap_or(usize::MAX)
}

/// How the texels of a level are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum TexelFormat {
    #[strum(to_string = "{0:?}")]
    Dds(dds::Format),
    #[strum(to_string = "{0}")]
    Blocks(BlockFormat),
    #[strum(to_string = "R16G16B16_UNORM")]
    Rgb16,
    #[strum(to_string = "R16G16B16_FLOAT")]
    Rgb16Float,
    /// Decoded from the whole file, whose levels have one codebook.
    #[strum(to_string = "ETC1S")]
    Etc1s,
}

impl TexelFormat {
    /// The bytes in one face of a level.
    pub fn byte_length(self, width: usize, height: usize) -> usize {
        match self {
            Self::Dds(format) => byte_length(format, width, height),
            Self::Blocks(format) => width.div_ceil(4) * height.div_ceil(4) * format.block_bytes(),
            Self::Rgb16 | Self::Rgb16Float => width * height * 6,
            Self::Etc1s => 0,
        }
    }

    pub fn has_two_channels(self) -> bool {
        use dds::Format::*;
        matches!(
            self,
            Self::Dds(
                BC5_UNORM
                    | BC5_SNORM
                    | R8G8_UNORM
                    | R8G8_SNORM
                    | R16G16_UNORM
                    | R16G16_SNORM
                    | R16G16_FLOAT
                    | R32G32_FLOAT
            ) | Self::Blocks(BlockFormat::EacRg11 | BlockFormat::EacRg11Snorm)
        )
    }

    /// Decodes the level that starts at `offset`. A format of two channels is taken for a normal map, and blue gets
    /// the z that they imply.
    pub fn decode(self, data: &[u8], offset: usize, width: usize, height: usize) -> Result<Image, Fault> {
        let data = data
            .get(offset..)
            .and_then(|data| data.get(..self.byte_length(width, height)))
            .ok_or(TRUNCATED)?;
        let mut image = match self {
            Self::Dds(format) => decode_dds(data, format, width, height)?,
            Self::Blocks(format) => format.decode(data, width, height)?,
            Self::Rgb16 | Self::Rgb16Float => decode_rgb16(data, self == Self::Rgb16Float, width, height)?,
            Self::Etc1s => return Err("ETC1S needs its codebook".into()),
        };
        if self.has_two_channels() {
            let (scale, offset) = Packing::detect(&image).scale_and_offset();
            let blue = |r: f32, g: f32| (rebuilt_z(r * scale + offset, g * scale + offset) - offset) / scale;
            image.change_rows(|_, row| change_xyz(row, |[r, g, _]| [r, g, blue(r, g)]));
        }
        Ok(image)
    }
}

fn decode_rgb16(data: &[u8], is_float: bool, width: usize, height: usize) -> Result<Image, Fault> {
    let mut image = allocate(width, height, 3, if is_float { BitDepth::F32 } else { BitDepth::U16 })?;
    let stored = data.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    if let Samples::U16(values) = &mut image.samples {
        values.iter_mut().zip(stored).for_each(|(value, bits)| *value = bits);
    } else {
        image
            .floats_mut()
            .iter_mut()
            .zip(stored)
            .for_each(|(value, bits)| *value = f16::from_bits(bits).into());
    }
    Ok(image)
}

fn decode_dds(data: &[u8], format: dds::Format, width: usize, height: usize) -> Result<Image, Fault> {
    if matches!(PixelInfo::from(format), PixelInfo::BiPlanar(_)) {
        return Err(format!("{format:?} is a format for video").into());
    }
    let color = format.color();
    let depth = match color.precision {
        Precision::U8 => BitDepth::U8,
        Precision::U16 => BitDepth::U16,
        Precision::F32 => BitDepth::F32,
    };
    let mut image = allocate(width, height, color.channels.count().into(), depth)?;
    let length = image.row_bytes();
    let strips = image
        .bytes_mut()
        .par_chunks_mut(STRIP * length)
        .zip(data.par_chunks(byte_length(format, width, STRIP)));
    let is_bc3 = matches!(
        format,
        dds::Format::BC3_UNORM
            | dds::Format::BC3_UNORM_PREMULTIPLIED_ALPHA
            | dds::Format::BC3_UNORM_RXGB
            | dds::Format::BC3_UNORM_NORMAL
    );
    strips.try_for_each(|(pixels, data)| {
        let reordered = is_bc3.then(|| with_falling_colors(data));
        let mut data = reordered.as_deref().unwrap_or(data);
        let size = size(width, pixels.len() / length);
        let view = ImageViewMut::new(pixels, size, color).expect("the strip has this size");
        dds::decode(&mut data, view, format, &dds::DecodeOptions::default())
    })?;
    Ok(image)
}

/// Encodes a level. Given its packing, a normal map is normalised for an encoding that leaves out z.
pub(super) fn encode(image: &Image, packing: Option<Packing>, encoding: Encoding) -> io::Result<Vec<u8>> {
    let read = |y: usize, row: &mut Row| {
        let y = y.min(image.height - 1);
        let Some(packing) = packing.filter(|_| encoding.holds_xy_only()) else {
            return image.read_row(y, row);
        };
        packing.read_normals(image, y, row);
        let stored = if encoding == Encoding::Dxt5nm {
            Packing::Dxt5nm
        } else {
            Packing::Rgb
        };
        stored.encode_row(row);
    };
    let format = encoding.surface_format();
    let mut data = vec![0; byte_length(format, image.width, image.height)];
    let strips = data.par_chunks_mut(byte_length(format, image.width, 4)).enumerate();
    strips.try_for_each_init(<[Row; 4]>::default, |rows, (strip, data)| {
        for (y, row) in rows.iter_mut().enumerate() {
            read(4 * strip + y, row);
            if encoding == Encoding::Bc1 {
                // It would store a transparent texel as black.
                row[3].fill(1.0);
            }
        }
        match encoding {
            Encoding::Bc4 => encode_bc4(rows, 1, false, data),
            Encoding::Bc5 | Encoding::Bc5s => encode_bc4(rows, 2, encoding == Encoding::Bc5s, data),
            Encoding::Bc7 => bc7::encode_rows(rows, data.as_chunks_mut().0),
            _ => return encode_other(&rows[..4.min(image.height - 4 * strip)], format, data),
        }
        Ok(())
    })?;
    Ok(data)
}

/// Encodes a level's values as they are, in any format that has an encoder.
pub(super) fn encode_as(image: &Image, format: dds::Format) -> io::Result<Vec<u8>> {
    match format {
        dds::Format::BC4_UNORM => return encode(image, None, Encoding::Bc4),
        dds::Format::BC5_UNORM => return encode(image, None, Encoding::Bc5),
        dds::Format::BC5_SNORM => return encode(image, None, Encoding::Bc5s),
        dds::Format::BC7_UNORM => return encode(image, None, Encoding::Bc7),
        _ => {}
    }
    let mut data = vec![0; byte_length(format, image.width, image.height)];
    let strips = data.par_chunks_mut(byte_length(format, image.width, 4)).enumerate();
    strips.try_for_each(|(strip, mut data)| {
        let height = 4.min(image.height - 4 * strip);
        let pixels = Image::from_rows(image.width, height, 4, BitDepth::F32, |y, row| {
            image.read_row(4 * strip + y, row)
        });
        let view = ImageView::new(pixels.bytes(), size(image.width, height), ColorFormat::RGBA_F32)
            .expect("the strip has this size");
        dds::encode(&mut data, view, format, None, &dds::EncodeOptions::default()).map_err(io::Error::other)
    })?;
    Ok(data)
}

fn encode_bc4(rows: &[Row; 4], channels: usize, is_signed: bool, data: &mut [u8]) {
    let blocks = data.as_chunks_mut().0;
    for channel in 0..channels {
        let planes = rows.each_ref().map(|row| &row[channel][..]);
        bc4::encode_rows(planes, is_signed, &mut blocks[channel..], channels);
    }
}

fn encode_other(rows: &[Row], format: dds::Format, mut data: &mut [u8]) -> io::Result<()> {
    let mut strip = Image::new(rows[0][0].len(), rows.len(), 4, BitDepth::U16);
    let layout = strip.row_format();
    for (bytes, row) in strip.bytes_mut().chunks_mut(layout.row_bytes()).zip(rows) {
        layout.pack(row, bytes);
    }
    let color = ColorFormat::new(Channels::Rgba, Precision::U16);
    let view = ImageView::new(strip.bytes(), size(strip.width, strip.height), color).expect("the strip has this size");
    dds::encode(&mut data, view, format, None, &dds::EncodeOptions::default()).map_err(io::Error::other)
}
