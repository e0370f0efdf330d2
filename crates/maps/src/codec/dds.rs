//! The DDS container.

use std::io::{self, Write};

use dds::header::{Caps2, Dx9PixelFormat, FourCC, Header, ParseOptions, PixelFormatFlags};

use super::surface::TexelFormat;
use super::texture::level_size;
use super::{DdsHeader, Encoding, Fault, TRUNCATED, TextureHeader, TextureKind};
use crate::Image;

/// ATI's name for BC5 with x first, which is the order of `ATI2` as every tool now writes it.
const A2XY: FourCC = FourCC(u32::from_le_bytes(*b"A2XY"));

pub(super) fn parse(bytes: &[u8]) -> Result<Header, Fault> {
    Ok(parse_with_padding(bytes)?.0)
}

/// The header, and whether its alpha is only padding. The crate knows formats such as X8B8G8R8 by their twins with alpha.
fn parse_with_padding(mut bytes: &[u8]) -> Result<(Header, bool), Fault> {
    let mut header = Header::read(&mut bytes, &ParseOptions::new_permissive(None))?;
    let is_known = dds::Format::from_header(&header).is_ok();
    let Header::Dx9(legacy) = &mut header else {
        return Ok((header, false));
    };
    let mut is_padded = false;
    match &mut legacy.pixel_format {
        Dx9PixelFormat::FourCC(code) if *code == A2XY => *code = FourCC::ATI2,
        Dx9PixelFormat::Mask(masks) if !is_known && masks.flags == PixelFormatFlags::RGB => {
            let all_bits = u32::MAX >> (u32::BITS - u32::from(masks.rgb_bit_count));
            masks.a_bit_mask = all_bits & !(masks.r_bit_mask | masks.g_bit_mask | masks.b_bit_mask);
            masks.flags = PixelFormatFlags::RGBA;
            is_padded = true;
        }
        _ => {}
    }
    Ok((header, is_padded))
}

pub(super) fn kind(bytes: &[u8]) -> Result<Option<TextureKind>, Fault> {
    let header = parse(bytes)?;
    let lacks_faces = matches!(&header, Header::Dx9(legacy) if !legacy.caps2.contains(Caps2::CUBE_MAP_ALL_FACES));
    Ok(if header.depth() > Some(1) {
        Some(TextureKind::Volume)
    } else if header.array_size() > 1 || header.is_cube_map() && lacks_faces {
        Some(TextureKind::Array)
    } else {
        header.is_cube_map().then_some(TextureKind::CubeMap)
    })
}

pub(super) fn read_header(bytes: &[u8]) -> Result<TextureHeader, Fault> {
    let header = parse(bytes)?;
    Ok(TextureHeader {
        format: TexelFormat::Dds(dds::Format::from_header(&header)?),
        size: [header.width(), header.height()],
        levels: header.mipmap_count().get(),
        zstd: false,
        is_srgb: header.is_srgb(),
    })
}

pub(super) fn size(bytes: &[u8]) -> Result<[u64; 2], Fault> {
    let header = parse(bytes)?;
    Ok([header.width().into(), header.height().into()])
}

/// Decodes one level of each face.
pub(super) fn decode(
    bytes: &[u8],
    format: TexelFormat,
    full_size: [usize; 2],
    level: u32,
    faces: usize,
) -> Result<Vec<Image>, Fault> {
    let (header, is_padded) = parse_with_padding(bytes)?;
    let length_of = |levels: u32| -> usize {
        let sizes = (0..levels.min(u32::BITS)).map(|level| level_size(full_size, level));
        sizes.map(|[width, height]| format.byte_length(width, height)).sum()
    };
    let start = first_level_offset(&header) + length_of(level);
    // Each face is followed by its mips.
    let stride = length_of(header.mipmap_count().get());
    let [width, height] = level_size(full_size, level);
    let decode_face = |face| {
        let mut image = format.decode(bytes, start + face * stride, width, height)?;
        if is_padded {
            image.change_rows(|_, [.., alpha]| alpha.fill(1.0));
        }
        Ok(image)
    };
    (0..faces).map(decode_face).collect()
}

fn first_level_offset(header: &Header) -> usize {
    b"DDS ".len() + header.byte_len()
}

/// The first levels of a single image, which have these `lengths`.
pub(super) fn levels(bytes: &[u8], lengths: &[usize]) -> Result<Vec<Vec<u8>>, Fault> {
    let mut rest = bytes.get(first_level_offset(&parse(bytes)?)..).ok_or(TRUNCATED)?;
    let next = |&length: &usize| Ok(rest.split_off(..length).ok_or(TRUNCATED)?.to_vec());
    lengths.iter().map(next).collect()
}

/// The file with other bytes for the [`levels`] that it gave.
pub(super) fn with_levels(bytes: &[u8], levels: &[Vec<u8>]) -> Result<Vec<u8>, Fault> {
    let mut file = bytes.to_vec();
    let mut rest = &mut file[first_level_offset(&parse(bytes)?)..];
    for level in levels {
        rest.write_all(level)?;
    }
    Ok(file)
}

pub(super) fn write(
    [width, height]: [u32; 2],
    encoding: Encoding,
    surfaces: Vec<Vec<u8>>,
    kind: Option<DdsHeader>,
    mut file: &mut dyn Write,
) -> io::Result<()> {
    let dx10 = Header::new_image(width, height, encoding.surface_format()).with_mipmap_count(surfaces.len() as u32);
    // More readers know ATI's names for these two than Microsoft's.
    let legacy = dx10.to_dx9().map(|header| match encoding {
        Encoding::Bc4 => header.with_pixel_format(Dx9PixelFormat::FourCC(FourCC::ATI1)),
        Encoding::Bc5 => header.with_pixel_format(Dx9PixelFormat::FourCC(FourCC::ATI2)),
        _ => header,
    });
    let header = match (kind, legacy) {
        (Some(DdsHeader::Dx10), _) | (None, None) => dx10,
        (_, Some(legacy)) => Header::Dx9(legacy),
        (_, None) => {
            return Err(io::Error::other(format!(
                "a legacy header cannot describe {encoding}; use dx10"
            )));
        }
    };
    header.write(&mut file)?;
    surfaces.iter().try_for_each(|surface| file.write_all(surface))
}
