//! The KTX2 container.

use std::borrow::Cow;
use std::io::{self, Write};

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{ColorModel, Format, Header, Index, LevelIndex, Reader, SupercompressionScheme, TransferFunction, dfd};
use rayon::prelude::*;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::blocks::BlockFormat;
use super::surface::{self, TexelFormat};
use super::texture::level_size;
use super::{Encoding, Fault, TRUNCATED, TextureHeader, TextureKind, reserve, unzstd};
use crate::orient::Orientation;
use crate::{Image, Samples};

/// Pairs each format of the `dds` crate with the Vulkan formats that have it. The first of those is the one written.
macro_rules! formats {
    ($($surface_format:ident: $($vulkan:ident)|+,)*) => {
        &[$((dds::Format::$surface_format, &[$(Format::$vulkan),+])),*]
    };
}

const FORMATS: &[(dds::Format, &[Format])] = formats! {
    R8_UNORM: R8_UNORM | R8_SRGB,
    R8_SNORM: R8_SNORM,
    R8G8_UNORM: R8G8_UNORM | R8G8_SRGB,
    R8G8_SNORM: R8G8_SNORM,
    R8G8B8_UNORM: R8G8B8_UNORM | R8G8B8_SRGB,
    B8G8R8_UNORM: B8G8R8_UNORM | B8G8R8_SRGB,
    R8G8B8A8_UNORM: R8G8B8A8_UNORM | R8G8B8A8_SRGB,
    R8G8B8A8_SNORM: R8G8B8A8_SNORM,
    B8G8R8A8_UNORM: B8G8R8A8_UNORM | B8G8R8A8_SRGB,
    R10G10B10A2_UNORM: A2B10G10R10_UNORM_PACK32,
    R16_UNORM: R16_UNORM,
    R16_SNORM: R16_SNORM,
    R16G16_UNORM: R16G16_UNORM,
    R16G16B16A16_SNORM: R16G16B16A16_SNORM,
    R16G16_SNORM: R16G16_SNORM,
    R16G16B16A16_UNORM: R16G16B16A16_UNORM,
    R16_FLOAT: R16_SFLOAT,
    R16G16_FLOAT: R16G16_SFLOAT,
    R16G16B16A16_FLOAT: R16G16B16A16_SFLOAT,
    R32_FLOAT: R32_SFLOAT,
    R32G32_FLOAT: R32G32_SFLOAT,
    R32G32B32_FLOAT: R32G32B32_SFLOAT,
    R32G32B32A32_FLOAT: R32G32B32A32_SFLOAT,
    R11G11B10_FLOAT: B10G11R11_UFLOAT_PACK32,
    R9G9B9E5_SHAREDEXP: E5B9G9R9_UFLOAT_PACK32,
    BC1_UNORM: BC1_RGBA_UNORM_BLOCK | BC1_RGBA_SRGB_BLOCK | BC1_RGB_UNORM_BLOCK | BC1_RGB_SRGB_BLOCK,
    BC2_UNORM: BC2_UNORM_BLOCK | BC2_SRGB_BLOCK,
    BC3_UNORM: BC3_UNORM_BLOCK | BC3_SRGB_BLOCK,
    BC4_UNORM: BC4_UNORM_BLOCK,
    BC4_SNORM: BC4_SNORM_BLOCK,
    BC5_UNORM: BC5_UNORM_BLOCK,
    BC5_SNORM: BC5_SNORM_BLOCK,
    BC6H_UF16: BC6H_UFLOAT_BLOCK,
    BC6H_SF16: BC6H_SFLOAT_BLOCK,
    BC7_UNORM: BC7_UNORM_BLOCK | BC7_SRGB_BLOCK,
    ASTC_4X4_UNORM: ASTC_4x4_UNORM_BLOCK | ASTC_4x4_SRGB_BLOCK,
    ASTC_5X5_UNORM: ASTC_5x5_UNORM_BLOCK | ASTC_5x5_SRGB_BLOCK,
    ASTC_6X6_UNORM: ASTC_6x6_UNORM_BLOCK | ASTC_6x6_SRGB_BLOCK,
    ASTC_8X8_UNORM: ASTC_8x8_UNORM_BLOCK | ASTC_8x8_SRGB_BLOCK,
    ASTC_10X10_UNORM: ASTC_10x10_UNORM_BLOCK | ASTC_10x10_SRGB_BLOCK,
    ASTC_12X12_UNORM: ASTC_12x12_UNORM_BLOCK | ASTC_12x12_SRGB_BLOCK,
};

/// The `ktx2` crate panics on a description of blocks that are 256 texels wide, which no format has.
pub(super) fn reader(bytes: &[u8]) -> Result<Reader<&[u8]>, Fault> {
    const SIZE_AT: usize = 6;
    const DIMENSIONS: std::ops::Range<usize> = 12..16;
    let index = Header::from_bytes(bytes.first_chunk().ok_or(TRUNCATED)?)?.index;
    let from_description = bytes.get(index.dfd_byte_offset as usize..).ok_or(TRUNCATED)?;
    // Its blocks follow its own length.
    let mut blocks = from_description
        .get(size_of::<u32>()..index.dfd_byte_length as usize)
        .ok_or(TRUNCATED)?;
    while let Some(&[low, high, ..]) = blocks.get(SIZE_AT..) {
        let size = usize::from(u16::from_le_bytes([low, high])).max(dfd::BlockHeader::LENGTH);
        let is_basic = blocks.starts_with(&[0; 4]);
        if is_basic && blocks.get(DIMENSIONS).is_some_and(|sides| sides.contains(&u8::MAX)) {
            return Err("its description of the texels is damaged".into());
        }
        blocks = blocks.get(size..).unwrap_or_default();
    }
    Ok(Reader::new(bytes)?)
}

pub(super) fn kind(bytes: &[u8]) -> Result<Option<TextureKind>, Fault> {
    let header = Header::from_bytes(bytes.first_chunk().ok_or(TRUNCATED)?)?;
    Ok(if header.pixel_depth > 1 {
        Some(TextureKind::Volume)
    } else if header.layer_count > 1 {
        Some(TextureKind::Array)
    } else {
        (header.face_count > 1).then_some(TextureKind::CubeMap)
    })
}

pub(super) fn read_header(bytes: &[u8]) -> Result<TextureHeader, Fault> {
    let reader = reader(bytes)?;
    let header = reader.header();
    let format = match header.format {
        Some(format) => texel_format(format)?,
        None => basis_format(&reader)?,
    };
    Ok(TextureHeader {
        format,
        size: [header.pixel_width, header.pixel_height.max(1)],
        levels: header.level_count.max(1),
        zstd: header.supercompression_scheme == Some(SupercompressionScheme::Zstandard),
        is_srgb: reader.transfer_function() == Some(TransferFunction::SRGB),
    })
}

fn texel_format(vulkan: Format) -> Result<TexelFormat, Fault> {
    if let Some(&(format, _)) = FORMATS.iter().find(|(_, formats)| formats.contains(&vulkan)) {
        return Ok(TexelFormat::Dds(format));
    }
    Ok(TexelFormat::Blocks(match vulkan {
        Format::R16G16B16_UNORM => return Ok(TexelFormat::Rgb16),
        Format::R16G16B16_SFLOAT => return Ok(TexelFormat::Rgb16Float),
        Format::ETC2_R8G8B8_UNORM_BLOCK | Format::ETC2_R8G8B8_SRGB_BLOCK => BlockFormat::Etc2Rgb,
        Format::ETC2_R8G8B8A1_UNORM_BLOCK | Format::ETC2_R8G8B8A1_SRGB_BLOCK => BlockFormat::Etc2Rgba1,
        Format::ETC2_R8G8B8A8_UNORM_BLOCK | Format::ETC2_R8G8B8A8_SRGB_BLOCK => BlockFormat::Etc2Rgba8,
        Format::EAC_R11_UNORM_BLOCK => BlockFormat::EacR11,
        Format::EAC_R11_SNORM_BLOCK => BlockFormat::EacR11Snorm,
        Format::EAC_R11G11_UNORM_BLOCK => BlockFormat::EacRg11,
        Format::EAC_R11G11_SNORM_BLOCK => BlockFormat::EacRg11Snorm,
        _ => return Err(format!("its texels are {vulkan:?}; save it as RGBA or in a BC format").into()),
    }))
}

fn basis_format(reader: &Reader<&[u8]>) -> Result<TexelFormat, Fault> {
    /// The channel types RGBA and RRRG of a UASTC sample.
    const WITH_ALPHA: [u8; 2] = [3, 5];
    let samples = reader.basic_dfd().map_or(&[][..], |basic| &basic.sample_information);
    let has_alpha = samples.iter().any(|sample| WITH_ALPHA.contains(&sample.channel_type));
    match reader.color_model() {
        Some(ColorModel::ETC1S) => Ok(TexelFormat::Etc1s),
        Some(ColorModel::UASTC) if has_alpha => Ok(TexelFormat::Blocks(BlockFormat::UastcRgba)),
        Some(ColorModel::UASTC) => Ok(TexelFormat::Blocks(BlockFormat::UastcRgb)),
        _ => Err(
            "it holds Basis Universal data other than ETC1S and UASTC, such as UASTC HDR or XUASTC; \
                  convert it with `ktx transcode`"
                .into(),
        ),
    }
}

pub(super) fn size(bytes: &[u8]) -> Result<[u64; 2], Fault> {
    let header = Header::from_bytes(bytes.first_chunk().ok_or(TRUNCATED)?)?;
    Ok([header.pixel_width.into(), header.pixel_height.max(1).into()])
}

/// Decodes one level of each face, upright and with its swizzle applied.
pub(super) fn decode(
    bytes: &[u8],
    format: TexelFormat,
    full_size: [usize; 2],
    index: u32,
    faces: usize,
) -> Result<Vec<Image>, Fault> {
    let reader = reader(bytes)?;
    let [width, height] = level_size(full_size, index);
    let face_length = format.byte_length(width, height);
    let stored = if format == TexelFormat::Etc1s {
        Cow::default()
    } else {
        level(&reader, index as usize, face_length.saturating_mul(faces))?
    };
    let decode_face = |face: usize| {
        let mut image = match format {
            TexelFormat::Etc1s => decode_etc1s(bytes, index, face, width, height)?,
            _ => format.decode(&stored, face * face_length, width, height)?,
        };
        if let Some(swizzle) = value_of(&reader, "KTXswizzle") {
            image = swizzled(image, swizzle)?;
        }
        Ok(orientation(&reader).to_upright(image))
    };
    (0..faces).map(decode_face).collect()
}

fn level<'a>(reader: &'a Reader<&[u8]>, index: usize, length: usize) -> Result<Cow<'a, [u8]>, Fault> {
    let stored = reader.levels().nth(index).ok_or(TRUNCATED)?.data;
    Ok(match reader.header().supercompression_scheme {
        None => stored.into(),
        Some(SupercompressionScheme::ZLIB) => {
            let _memory = reserve(length.saturating_mul(2))?;
            sirocco::decompress(sirocco::Format::Zlib, stored, length)?.into()
        }
        Some(SupercompressionScheme::Zstandard) => {
            let mut data = Vec::new();
            unzstd(stored, length, &mut data)?;
            data.into()
        }
        Some(scheme) => return Err(format!("it is compressed with {scheme:?}; save it with Zstandard or none").into()),
    })
}

/// The levels of a single image, which have these `lengths`, and the order of their rows and columns.
pub(super) fn levels(bytes: &[u8], lengths: &[usize]) -> Result<(Vec<Vec<u8>>, Orientation), Fault> {
    let reader = reader(bytes)?;
    let swizzle = value_of(&reader, "KTXswizzle").unwrap_or_default();
    let moves_channels = |(letter, own): (&u8, &u8)| letter != own && !letter.is_ascii_digit();
    if swizzle.iter().zip(b"rgba").any(moves_channels) {
        return Err("its KTXswizzle moves channels; write a .png, and compress that".into());
    }
    if reader.header().supercompression_scheme == Some(SupercompressionScheme::ZLIB) {
        return Err("it is compressed with zlib; save it with Zstandard or none".into());
    }
    if reader.levels().len() != lengths.len() {
        return Err("it has more levels than its size allows".into());
    }
    let read =
        |(index, &length): (usize, &usize)| Ok(level(&reader, index, length)?.get(..length).ok_or(TRUNCATED)?.to_vec());
    let levels = lengths.iter().enumerate().map(read).collect::<Result<_, Fault>>()?;
    Ok((levels, orientation(&reader)))
}

/// The file with other bytes for its [`levels`]. Its format's description and its keys stay as they are.
pub(super) fn with_levels(bytes: &[u8], levels: Vec<Vec<u8>>) -> Result<Vec<u8>, Fault> {
    let is_compressed = reader(bytes)?.header().supercompression_scheme.is_some();
    let table = Header::LENGTH..Header::LENGTH + levels.len() * LevelIndex::LENGTH;
    let entries = bytes.get(table.clone()).ok_or(TRUNCATED)?.as_chunks().0;
    let mut entries: Vec<_> = entries.iter().map(LevelIndex::from_bytes).collect();
    let mut file = bytes.to_vec();
    if !is_compressed {
        for (entry, level) in entries.iter().zip(&levels) {
            (&mut file[entry.byte_offset as usize..]).write_all(level)?;
        }
        return Ok(file);
    }
    // The levels come last, the smallest first.
    let first_offset = entries.iter().map(|entry| entry.byte_offset as usize).min();
    file.truncate(first_offset.unwrap_or_default().max(table.end));
    let compress = |level: Vec<u8>| compress_to_vec(&level[..], CompressionLevel::Fastest);
    let compressed: Vec<_> = levels.into_par_iter().map(compress).collect();
    for (entry, stored) in entries.iter_mut().zip(compressed).rev() {
        entry.byte_offset = file.len() as u64;
        entry.byte_length = stored.len() as u64;
        file.extend(stored);
    }
    file.splice(table, entries.iter().flat_map(LevelIndex::as_bytes));
    Ok(file)
}

fn decode_etc1s(bytes: &[u8], level: u32, face: usize, width: usize, height: usize) -> Result<Image, Fault> {
    let damaged = |_| "its ETC1S data is damaged";
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    // RGBA, and then a copy without alpha.
    let _memory = reserve(width * height * 7)?;
    let texels = transcoder.transcode_image(level, 0, face as u32, TargetFormat::Rgba32, DecodeFlags::NONE);
    let image = Image {
        width,
        height,
        channels: 4,
        samples: Samples::U8(texels.map_err(damaged)?),
    };
    Ok(if transcoder.has_alpha() {
        image
    } else {
        image.to_layout(3, image.depth()).into_owned()
    })
}

fn value_of<'a>(reader: &'a Reader<&[u8]>, wanted: &str) -> Option<&'a [u8]> {
    reader
        .key_value_data()
        .find(|&(key, _)| key == wanted)
        .map(|(_, value)| value)
}

/// The value's letters say which way columns and rows advance: right or left, and down or up.
pub(super) fn orientation(reader: &Reader<&[u8]>) -> Orientation {
    let value = value_of(reader, "KTXorientation").unwrap_or_default();
    Orientation {
        transposed: false,
        mirrored: [value.first() == Some(&b'l'), value.get(1) == Some(&b'u')],
    }
}

/// Takes each channel from the one that its letter names, or fills it with 0 or 1.
fn swizzled(image: Image, swizzle: &[u8]) -> Result<Image, Fault> {
    let letters = *swizzle
        .first_chunk::<4>()
        .filter(|letters| letters.iter().all(|letter| b"rgba01".contains(letter)))
        .ok_or("its KTXswizzle is not four of the letters rgba01")?;
    if letters == *b"rgba" {
        return Ok(image);
    }
    let channels = if letters[3] == b'1' { 3 } else { 4 };
    let _memory = reserve(image.width * image.height * channels * image.depth().bytes())?;
    Ok(Image::from_rows(
        image.width,
        image.height,
        channels,
        image.depth(),
        |y, row| {
            image.read_row(y, row);
            *row = letters.map(|letter| match b"rgba".iter().position(|&name| name == letter) {
                Some(channel) => row[channel].clone(),
                None => vec![f32::from(letter == b'1'); image.width],
            });
        },
    ))
}

pub(super) fn write(
    [pixel_width, pixel_height]: [u32; 2],
    encoding: Encoding,
    mut surfaces: Vec<Vec<u8>>,
    zstd: bool,
    mut pairs: Vec<Vec<u8>>,
    file: &mut dyn Write,
) -> io::Result<()> {
    let surface_format = encoding.surface_format();
    let format = FORMATS
        .iter()
        .find(|(other, _)| *other == surface_format)
        .expect("every encoding is in the table")
        .1[0];
    let (description, type_size) = dfd::Basic::from_format(format).map_err(io::Error::other)?;
    let description = dfd::Block::Basic(description).to_vec();
    let description = with_length(&description, description.len() + 4);
    let writer = concat!("KTXwriter\0Tangentry ", env!("CARGO_PKG_VERSION"), "\0");
    pairs.push(writer.into());
    pairs.sort();
    let mut keys = Vec::new();
    for pair in pairs {
        keys.extend(with_length(&pair, pair.len()));
        keys.resize(keys.len().next_multiple_of(4), 0);
    }

    let lengths: Vec<_> = surfaces.iter().map(Vec::len).collect();
    if zstd {
        surfaces
            .par_iter_mut()
            .for_each(|surface| *surface = compress_to_vec(&surface[..], CompressionLevel::Fastest));
    }
    let description_at = Header::LENGTH + surfaces.len() * LevelIndex::LENGTH;
    let keys_at = description_at + description.len();
    // Levels are stored smallest first, each on a multiple of its block's size unless it is compressed.
    let first_at = (keys_at + keys.len()).next_multiple_of(if zstd {
        1
    } else {
        surface::byte_length(surface_format, 1, 1)
    });
    let index = Index {
        dfd_byte_offset: description_at as u32,
        dfd_byte_length: description.len() as u32,
        kvd_byte_offset: keys_at as u32,
        kvd_byte_length: keys.len() as u32,
        sgd_byte_offset: 0,
        sgd_byte_length: 0,
    };
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width,
        pixel_height,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 1,
        level_count: surfaces.len() as u32,
        supercompression_scheme: zstd.then_some(SupercompressionScheme::Zstandard),
        index,
    };
    let mut start = header.as_bytes().to_vec();
    let mut offset = first_at + surfaces.iter().map(Vec::len).sum::<usize>();
    for (stored, length) in surfaces.iter().zip(lengths) {
        offset -= stored.len();
        let level = LevelIndex {
            byte_offset: offset as u64,
            byte_length: stored.len() as u64,
            uncompressed_byte_length: length as u64,
        };
        start.extend(level.as_bytes());
    }
    start.extend(description);
    start.extend(keys);
    start.resize(first_at, 0);
    file.write_all(&start)?;
    surfaces.iter().rev().try_for_each(|stored| file.write_all(stored))
}

fn with_length(data: &[u8], length: usize) -> Vec<u8> {
    [&(length as u32).to_le_bytes(), data].concat()
}
