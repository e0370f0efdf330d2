//! The application segments and comments of a JPEG.

use super::{Block, Extra, Extras, INCHES_PER_METRE, Metadata, Role, comment, photoshop, tiff};
use crate::codec::bytes::Bytes;

const APP0: u8 = 0xE0;
const APP1: u8 = 0xE1;
const APP2: u8 = 0xE2;
const APP11: u8 = 0xEB;
const APP12: u8 = 0xEC;
const APP13: u8 = 0xED;
/// Says how the colours are encoded, which the encoder chooses anew.
const ADOBE: u8 = 0xEE;
const COMMENT: u8 = 0xFE;
const START_OF_SCAN: u8 = 0xDA;
const JFIF: &[u8] = b"JFIF\0";
pub(super) const EXIF: &[u8] = b"Exif\0\0";
const XMP: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const EXTENDED_XMP: &[u8] = b"http://ns.adobe.com/xmp/extension/\0";
const PHOTOSHOP: &[u8] = b"Photoshop 3.0\0";
const ICC: &[u8] = b"ICC_PROFILE\0";
/// Where the JFIF segment that the encoder writes lies.
const OWN_JFIF: std::ops::Range<usize> = 2..20;

pub(super) fn read(file: &[u8], extras: &mut Extras) -> Option<()> {
    let mut bytes = Bytes::big_endian(file).after(2)?;
    let mut profile = Vec::new();
    loop {
        let marker = match *bytes.rest {
            [0xFF, START_OF_SCAN, ..] => break,
            [0xFF, marker @ 0xC0..=COMMENT, ..] => marker,
            _ => {
                bytes.take(1)?;
                continue;
            }
        };
        let segment = bytes.take(2 + bytes.after(2)?.number(2)?)?;
        let data = segment.get(4..)?;
        let extra = match marker {
            APP0 if data.starts_with(JFIF) => {
                let header = &data[JFIF.len()..];
                extras.list.extend(resolution(header).map(Extra::from));
                continue;
            }
            // After the piece's number and the count of pieces.
            APP2 if data.starts_with(ICC) => {
                let piece = &data[ICC.len()..];
                profile.extend(piece.get(2..)?);
                continue;
            }
            APP2 if data.starts_with(b"MPF\0") => {
                extras.push(Extra::named("further images"));
                continue;
            }
            APP1 if data.starts_with(EXIF) => {
                extras.list.extend(tiff::exif(&data[EXIF.len()..], segment.into()));
                continue;
            }
            APP1 if data.starts_with(XMP) => Metadata::Xmp(data[XMP.len()..].into()).into(),
            APP1 if data.starts_with(EXTENDED_XMP) => Extra::named("extended XMP data"),
            APP11 if data.starts_with(b"JP") => Extra::named("the Content Credentials"),
            APP12 if data.starts_with(b"Ducky") => Extra::named("the settings of Save for Web").with_role(Role::Hint),
            APP13 if data.starts_with(PHOTOSHOP) => photoshop::settings(&data[PHOTOSHOP.len()..]),
            COMMENT => Extra::comment(data),
            ADOBE | ..APP0 => continue,
            APP0 => Extra::named("the thumbnail").with_role(Role::Hint),
            _ => Extra::named("another program's private data"),
        };
        extras.push(extra.with_block(segment));
    }
    if !profile.is_empty() {
        extras.push(Metadata::IccProfile(profile));
    }
    Some(())
}

fn resolution(jfif: &[u8]) -> Option<Metadata> {
    let mut bytes = Bytes::big_endian(jfif).after(2)?;
    let per_metre = match bytes.number(1)? {
        1 => INCHES_PER_METRE,
        2 => 100.0,
        _ => return None,
    };
    Some(Metadata::PixelsPerMetre(
        [bytes.number(2)?, bytes.number(2)?].map(|count| count as f64 * per_metre),
    ))
}

fn segment(marker: u8, parts: &[&[u8]]) -> Option<Block> {
    let data = parts.concat();
    let length = u16::try_from(data.len() + 2).ok()?;
    Some([&[0xFF, marker][..], &length.to_be_bytes(), &data].concat())
}

pub(super) fn block(metadata: &Metadata) -> Option<Block> {
    match metadata {
        Metadata::Text { key, value } => segment(COMMENT, &[comment(key, value).as_bytes()]),
        Metadata::Exif(data) => segment(APP1, &[EXIF, data]),
        Metadata::Xmp(xml) => segment(APP1, &[XMP, xml]),
        Metadata::IccProfile(profile) => {
            let pieces = profile.chunks(usize::from(u16::MAX) - ICC.len() - 4);
            let count = u8::try_from(pieces.len()).ok()?;
            let segments = (1..=count)
                .zip(pieces)
                .map(|(number, piece)| segment(APP2, &[ICC, &[number, count], piece]));
            Some(segments.collect::<Option<Vec<_>>>()?.concat())
        }
        Metadata::PixelsPerMetre(counts) => {
            let per_inch = counts.map(|count| ((count / INCHES_PER_METRE).round() as u16).max(1).to_be_bytes());
            // Version 1.2, inches, and no thumbnail.
            segment(APP0, &[JFIF, &[1, 2, 1], per_inch.as_flattened(), &[0, 0]])
        }
    }
}

pub(super) fn attach(mut file: Vec<u8>, blocks: &[Block]) -> Vec<u8> {
    let (jfif, others): (Vec<_>, Vec<_>) = blocks
        .iter()
        .cloned()
        .partition(|block| block[1] == APP0 && block[4..].starts_with(JFIF));
    if let Some(jfif) = jfif.first() {
        file[OWN_JFIF].copy_from_slice(jfif);
    }
    super::insert(file, OWN_JFIF.end, &others)
}
