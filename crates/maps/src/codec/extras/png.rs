//! The ancillary chunks of a PNG. A block is a chunk's type and data.

use sirocco::deflate::Level;

use super::{Block, Extra, Extras, Metadata, Role, split_once, tiff};
use crate::codec::bytes::Bytes;
use crate::codec::png::chunks;

const XMP_KEYWORD: &str = "XML:com.adobe.xmp";
/// The most that a file's compressed text and profile may expand to, in all.
const MAX_INFLATED: usize = 64 << 20;

pub(super) fn read(file: &[u8], extras: &mut Extras) -> Option<()> {
    let mut budget = MAX_INFLATED;
    let mut pixel_bytes = 0;
    for chunk in chunks(file) {
        let (chunk, _checksum) = chunk?;
        let (kind, data) = chunk.split_first_chunk::<4>()?;
        let name = format!("the chunk {}", kind.escape_ascii());
        let extra = match kind {
            b"IEND" => break,
            b"IHDR" => {
                // By colour type. No file of ours has a palette.
                let channels = [1, 0, 3, 0, 2, 0, 4].get(usize::from(*data.get(9)?))?;
                pixel_bytes = channels * usize::from(data[8] / 8);
                continue;
            }
            // The pixels, and what only helps to decode or to quantise them.
            b"IDAT" | b"PLTE" | b"tRNS" | b"hIST" | b"sPLT" | b"iDOT" | b"acTL" | b"fcTL" => continue,
            b"fdAT" => {
                extras.push(Extra::named("further frames"));
                continue;
            }
            b"tEXt" | b"zTXt" | b"iTXt" | b"iCCP" => keyed(kind, data, &mut budget).unwrap_or(Extra::named(name)),
            b"eXIf" => {
                extras.list.extend(tiff::exif(data, chunk.into()));
                continue;
            }
            b"pHYs" => resolution(data)
                .map_or(Extra::named(name), Extra::from)
                .with_role(Role::Hint),
            b"gAMA" | b"cHRM" | b"sRGB" | b"cICP" | b"mDCV" | b"cLLI" => {
                Extra::named("the colour space").with_role(Role::Color)
            }
            b"bKGD" | b"sBIT" => Extra {
                pixel_bytes: Some(pixel_bytes),
                ..Extra::named(name).with_role(Role::Hint)
            },
            b"tIME" => Extra::named(name).with_role(Role::Hint),
            b"sCAL" | b"pCAL" | b"sTER" => Extra::named(name),
            // Small letters here say that an unknown chunk is ancillary, and still holds once pixels change.
            [b'a'..=b'z', .., b'a'..=b'z'] => Extra::named(name),
            // Such as Fireworks' layers.
            _ => {
                extras.push(Extra::named(name));
                continue;
            }
        };
        extras.push(extra.with_block(chunk));
    }
    Some(())
}

/// A chunk that starts with a keyword.
fn keyed(kind: &[u8; 4], data: &[u8], budget: &mut usize) -> Option<Extra> {
    let latin1 = |bytes: &[u8]| String::from_iter(bytes.iter().copied().map(char::from));
    let mut inflate = |stream: &[u8]| {
        // A stream that fails may have used all of the budget.
        let allowed = std::mem::take(budget);
        let data = sirocco::decompress(sirocco::Format::Zlib, stream, allowed).ok()?;
        *budget = allowed - data.len();
        Some(data)
    };
    let (key, rest) = split_once(data, 0)?;
    let text = match kind {
        b"iCCP" => return Some(Metadata::IccProfile(inflate(rest.get(1..)?)?).into()),
        b"tEXt" => latin1(rest).into(),
        b"zTXt" => latin1(&inflate(rest.get(1..)?)?).into(),
        _ => {
            let (_language, translated) = split_once(rest.get(2..)?, 0)?;
            let (_keyword, text) = split_once(translated, 0)?;
            if rest[0] == 0 { text.into() } else { inflate(text)? }
        }
    };
    Some(match &*latin1(key) {
        XMP_KEYWORD => Metadata::Xmp(text).into(),
        key => Extra::text(key, &text),
    })
}

fn resolution(data: &[u8]) -> Option<Metadata> {
    let mut bytes = Bytes::big_endian(data);
    let counts = [bytes.number(4)? as f64, bytes.number(4)? as f64];
    (bytes.rest == [1]).then_some(Metadata::PixelsPerMetre(counts))
}

pub(super) fn block(metadata: &Metadata) -> Option<Block> {
    const MAX_KEYWORD: usize = 79;
    let (kind, data) = match metadata {
        Metadata::Text { key, .. } if !(1..=MAX_KEYWORD).contains(&key.len()) || !key.is_ascii() => return None,
        Metadata::Text { key, value } if value.is_ascii() => (b"tEXt", format!("{key}\0{value}").into()),
        // Not compressed, and with no language or translated keyword.
        Metadata::Text { key, value } => (b"iTXt", format!("{key}\0\0\0\0\0{value}").into()),
        Metadata::Xmp(xml) => (b"iTXt", [XMP_KEYWORD.as_bytes(), &[0; 5], xml].concat()),
        Metadata::Exif(data) => (b"eXIf", data.clone()),
        Metadata::IccProfile(profile) => {
            let stream = sirocco::compress(sirocco::Format::Zlib, Level::DEFAULT, profile);
            (b"iCCP", [&b"ICC profile\0\0"[..], &stream].concat())
        }
        Metadata::PixelsPerMetre(counts) => (
            b"pHYs",
            [
                counts.map(|count| (count.round() as u32).to_be_bytes()).as_flattened(),
                &[1],
            ]
            .concat(),
        ),
    };
    Some([&kind[..], &data].concat())
}
