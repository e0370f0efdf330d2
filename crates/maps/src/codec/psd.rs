//! The merged image of a Photoshop document, after Adobe's "Photoshop File Formats Specification".
//!
//! `zune-psd` reads no 32-bit or PSB file, none with a fifth channel, and no packed 16-bit one.

use tangentry_io::Limits;

use super::bytes::Bytes;
use super::{Fault, TRUNCATED, allocate, check_size};
use crate::{BitDepth, Image};

/// The resource whose fifth byte says whether the merged image is real, or only white.
const VERSION_INFO: usize = 1057;

/// The number and the data of each image resource. JPEG and TIFF files hold these too.
pub(super) fn resources(section: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut bytes = Bytes::big_endian(section);
    std::iter::from_fn(move || {
        let _signature = bytes.take(4)?;
        let id = bytes.number(2)?;
        // The name, with its length, and the data are each padded to an even size.
        let name = bytes.counted(1)?;
        bytes.take(1 - name.len() % 2)?;
        let data = bytes.counted(4)?;
        let _padding = bytes.take(data.len() % 2);
        Some((id, data))
    })
}

/// The sections of a file.
pub(super) struct Document<'a> {
    /// PSB, in which some lengths take twice the bytes.
    is_large: bool,
    pub stored_channels: usize,
    size: [usize; 2],
    bits: usize,
    mode: usize,
    resources: &'a [u8],
    layers: &'a [u8],
    pixels: Bytes<'a>,
}

impl<'a> Document<'a> {
    pub fn read(file: &'a [u8]) -> Option<Self> {
        let mut bytes = Bytes::big_endian(file).after(b"8BPS".len())?;
        let is_large = bytes.number(2)? == 2;
        let _reserved = bytes.take(6)?;
        let stored_channels = bytes.number(2)?;
        let height = bytes.number(4)?;
        let width = bytes.number(4)?;
        let bits = bytes.number(2)?;
        let mode = bytes.number(2)?;
        let _palette = bytes.counted(4)?;
        let resources = bytes.counted(4)?;
        let layers = bytes.counted(if is_large { 8 } else { 4 })?;
        Some(Self {
            is_large,
            stored_channels,
            size: [width, height],
            bits,
            mode,
            resources,
            layers,
            pixels: bytes,
        })
    }

    /// The data of an image resource.
    pub fn resource(&self, wanted: usize) -> Option<&'a [u8]> {
        resources(self.resources).find_map(|(id, data)| (id == wanted).then_some(data))
    }

    /// The channels that are read: the colours, and the next as alpha.
    pub fn channels(&self) -> Result<usize, Fault> {
        let name = match (self.mode, self.stored_channels) {
            (1, stored @ 1..) => return Ok(stored.min(2)),
            (3, stored @ 3..) => return Ok(stored.min(4)),
            (0, _) => "Bitmap",
            (2, _) => "Indexed",
            (4, _) => "CMYK",
            (7, _) => "Multichannel",
            (8, _) => "Duotone",
            (9, _) => "Lab",
            _ => "unknown",
        };
        Err(format!("its colour mode is {name}; save it as RGB or Grayscale").into())
    }

    /// The number of layers, negated if alpha is their transparency and no channel of the artist's.
    pub fn layer_count(&self) -> i16 {
        // At 16 and 32 bits the layers are in a tagged block, after the empty list of 8-bit ones.
        let is_deep_tag = |tag: &[u8]| matches!(tag, b"8BIMLr16" | b"8BIMLr32" | b"8B64Lr16" | b"8B64Lr32");
        let deep = (self.bits > 8)
            .then(|| self.layers.windows(8).position(is_deep_tag))
            .flatten();
        let mut bytes = Bytes::big_endian(&self.layers[deep.map_or(0, |tag| tag + 8)..]);
        let list = bytes.counted(if self.is_large { 8 } else { 4 });
        list.and_then(<[u8]>::first_chunk)
            .map_or(0, |&count| i16::from_be_bytes(count))
    }
}

pub(super) fn size(bytes: &[u8]) -> Result<[u64; 2], Fault> {
    const HEIGHT_AT: usize = 14;
    let mut fields = Bytes::big_endian(bytes).after(HEIGHT_AT).ok_or(TRUNCATED)?;
    let (height, width) = fields.number(4).zip(fields.number(4)).ok_or(TRUNCATED)?;
    Ok([width as u64, height as u64])
}

pub(super) fn decode(bytes: &[u8], limits: &Limits) -> Result<Image, Fault> {
    let document = Document::read(bytes).ok_or(TRUNCATED)?;
    let (width, height) = check_size(document.size[0] as u64, document.size[1] as u64, limits)?;
    let channels = document.channels()?;
    let depth = match document.bits {
        8 => BitDepth::U8,
        16 => BitDepth::U16,
        32 => BitDepth::F32,
        bits => return Err(format!("it has {bits} bits a channel; save it with 8, 16 or 32").into()),
    };
    if document.resource(VERSION_INFO).and_then(|info| info.get(4)) == Some(&0) {
        return Err("it has no merged image; save it with Maximize Compatibility".into());
    }
    let mut pixels = document.pixels;
    let is_packed = match pixels.number(2).ok_or(TRUNCATED)? {
        0 => false,
        1 => true,
        _ => return Err("its merged image is compressed with ZIP; save it again with Photoshop".into()),
    };
    let size = depth.bytes();
    let rows = stored_rows(&document, pixels, is_packed, channels * height, width * size).ok_or(TRUNCATED)?;
    let mut image = allocate(width, height, channels, depth)?;
    let row_bytes = image.row_bytes();
    let mut unpacked = Vec::new();
    for (index, mut row) in rows.into_iter().enumerate() {
        if is_packed {
            unpack_bits(row, width * size, &mut unpacked).ok_or("one of its rows is damaged")?;
            row = &unpacked;
        }
        let channel = index / height;
        let target = &mut image.bytes_mut()[index % height * row_bytes..][..row_bytes];
        for (pixel, value) in target.chunks_exact_mut(channels * size).zip(row.chunks_exact(size)) {
            let target = &mut pixel[channel * size..][..size];
            target.copy_from_slice(value);
            if cfg!(target_endian = "little") {
                target.reverse();
            }
        }
    }
    if image.has_alpha() && document.layer_count() < 0 {
        remove_white_matte(&mut image);
    }
    Ok(image)
}

/// The first `count` rows, channel after channel, if the file is long enough for rows of `length` bytes.
fn stored_rows<'a>(
    document: &Document,
    mut pixels: Bytes<'a>,
    is_packed: bool,
    count: usize,
    length: usize,
) -> Option<Vec<&'a [u8]>> {
    if !is_packed {
        return (0..count).map(|_| pixels.take(length)).collect();
    }
    let count_size = if document.is_large { 4 } else { 2 };
    let mut lengths = Bytes::big_endian(pixels.take(document.stored_channels * document.size[1] * count_size)?);
    // A run of up to 128 bytes takes two.
    (0..count)
        .map(|_| {
            pixels
                .take(lengths.number(count_size)?)
                .filter(|row| 64 * row.len() >= length)
        })
        .collect()
}

/// Decodes PackBits into exactly `length` bytes.
fn unpack_bits(mut packed: &[u8], length: usize, row: &mut Vec<u8>) -> Option<()> {
    row.clear();
    while row.len() < length {
        match usize::from(*packed.split_off_first()?) {
            header @ ..128 => row.extend(packed.split_off(..header + 1)?),
            128 => {}
            header => row.resize(row.len() + 257 - header, *packed.split_off_first()?),
        }
    }
    (row.len() == length).then_some(())
}

/// Where layers are transparent, the merged colours are those over white.
fn remove_white_matte(image: &mut Image) {
    image.change_rows(|_, [colors @ .., alphas]| {
        for (color, &alpha) in colors.iter_mut().flat_map(|plane| plane.iter_mut().zip(&*alphas)) {
            if alpha > 0.0 && alpha < 1.0 {
                *color = (*color - (1.0 - alpha)) / alpha;
            }
        }
    });
}
