//! The fields of a TIFF that do not describe its pixels. A block is a TIFF of such fields alone, as EXIF data is.

use super::{Block, Extra, Extras, Fault, INCHES_PER_METRE, Metadata, Role, photoshop};
use crate::codec::ifd::{ASCII, BYTE, Directory, Field, POINTERS, UNDEFINED};
use crate::codec::tiff::{
    BITS_PER_SAMPLE, EXTRA_SAMPLES, ORIENTATION, RESOLUTION, RESOLUTION_UNIT, channel_counts, orientation,
};

/// The tags of texts, and their keys.
const TEXTS: [(u16, &str); 6] = [
    (269, "Title"),
    (270, "Description"),
    (305, "Software"),
    (306, "Creation Time"),
    (315, "Author"),
    (33432, "Copyright"),
];
/// The camera's make and model, which go with its EXIF directory.
const CAMERA: [u16; 2] = [271, 272];
const INCH: u16 = 2;
const SUB_IMAGES: u16 = 330;
const XMP: u16 = 700;
const IPTC: u16 = 33723;
const PHOTOSHOP_RESOURCES: u16 = 34377;
const ICC_PROFILE: u16 = 34675;
const PHOTOSHOP_LAYERS: u16 = 37724;

/// Whether a tag says how pixels are stored, which the encoder decides.
fn is_structural(tag: u16) -> bool {
    matches!(tag, 254..=266 | 273 | ORIENTATION | 277..=281 | 284 | 288..=293 | 317 | 320 | 322..=325 | EXTRA_SAMPLES..=341 | 347 | 512..=532)
}

fn block_of(fields: Vec<Field>) -> Option<Block> {
    let directory = Directory {
        fields,
        ..Directory::default()
    };
    directory.append_to(directory.header())
}

pub(super) fn read(file: &[u8], extras: &mut Extras) -> Option<()> {
    let directory = Directory::read(file)?;
    let (channels, stored_channels) = channel_counts(&directory);
    extras.orientation = orientation(&directory);
    if directory.has_next {
        extras.push(Extra::named("further pages"));
    }
    if stored_channels > channels {
        extras.push(Extra::named("further channels"));
    }
    let mut exif = Vec::new();
    for field in &directory.fields {
        let name = || Extra::named(format!("the TIFF tag {}", field.tag));
        let extra = match field.tag {
            SUB_IMAGES => {
                extras.push(Extra::named("further pages"));
                continue;
            }
            PHOTOSHOP_LAYERS => {
                extras.push(Extra::named("layers"));
                continue;
            }
            tag if POINTERS.contains(&tag) || CAMERA.contains(&tag) => {
                exif.push(field.clone());
                continue;
            }
            ORIENTATION | RESOLUTION_UNIT => name().with_role(Role::Hint),
            tag if RESOLUTION.contains(&tag) => name().with_role(Role::Hint),
            // What alpha means.
            EXTRA_SAMPLES if field.numbers().count() == 1 => {
                let pixel_bytes = 4 * directory.number(BITS_PER_SAMPLE)?.min(32) / 8;
                Extra {
                    pixel_bytes: Some(pixel_bytes),
                    ..name().with_role(Role::Hint)
                }
            }
            tag if is_structural(tag) => continue,
            XMP => Metadata::Xmp(field.data.clone()).into(),
            ICC_PROFILE => Metadata::IccProfile(field.data.clone()).into(),
            IPTC => photoshop::iptc(&field.data),
            PHOTOSHOP_RESOURCES => photoshop::settings(&field.data),
            tag => match TEXTS.iter().find(|text| text.0 == tag) {
                Some((_, key)) => Extra::text(key, &field.data),
                None => name(),
            },
        };
        extras.push(extra.with_block(block_of(vec![field.clone()])?));
    }
    if !exif.is_empty() {
        extras.push(Metadata::Exif(block_of(exif)?));
    }
    // The fields themselves are copied to another TIFF.
    if let Some(resolution) = resolution(&directory) {
        extras.push(Extra::from(resolution).with_block(block_of(Vec::new())?));
    }
    Some(())
}

/// The extras of EXIF data that a file stores as `block`. Its texts count on their own, since more formats hold those.
pub(super) fn exif(data: &[u8], block: Block) -> Vec<Extra> {
    let fields = Directory::read(data).unwrap_or_default().fields;
    let key_of = |field: &Field| TEXTS.iter().find(|text| text.0 == field.tag).map(|text| text.1);
    let mut whole = Extra::from(Metadata::Exif(data.into())).with_block(block);
    if !fields.is_empty() && fields.iter().all(|field| key_of(field).is_some()) {
        whole.role = Role::Hint;
    }
    let texts = fields.iter().filter_map(|field| {
        Some(Extra {
            is_in_exif: true,
            ..Extra::text(key_of(field)?, &field.data)
        })
    });
    std::iter::once(whole).chain(texts).collect()
}

fn resolution(directory: &Directory) -> Option<Metadata> {
    let per_metre = match directory.number(RESOLUTION_UNIT) {
        None | Some(2) => INCHES_PER_METRE,
        Some(3) => 100.0,
        _ => return None,
    };
    let [across, down] = RESOLUTION.map(|tag| {
        let mut ratio = directory.numbers(tag);
        Some(per_metre * ratio.next()? as f64 / ratio.next()?.max(1) as f64)
    });
    Some(Metadata::PixelsPerMetre([across?, down?]))
}

pub(super) fn block(metadata: &Metadata) -> Option<Block> {
    block_of(match metadata {
        Metadata::Text { key, value } => {
            let &(tag, _) = TEXTS.iter().find(|text| text.1 == key)?;
            vec![Field::new(tag, ASCII, format!("{value}\0"))]
        }
        Metadata::Exif(data) => {
            let mut fields = Directory::read(data)?.fields;
            fields.retain(|field| !is_structural(field.tag) && field.tag != SUB_IMAGES);
            fields
        }
        Metadata::Xmp(xml) => vec![Field::new(XMP, BYTE, &xml[..])],
        Metadata::IccProfile(profile) => vec![Field::new(ICC_PROFILE, UNDEFINED, &profile[..])],
        Metadata::PixelsPerMetre(counts) => {
            const DENOMINATOR: u32 = 100;
            let mut fields = vec![Field::shorts(RESOLUTION_UNIT, &[INCH])];
            for (tag, count) in RESOLUTION.into_iter().zip(counts) {
                let numerator = (count / INCHES_PER_METRE * f64::from(DENOMINATOR)).round() as u32;
                fields.push(Field::rational(tag, numerator, DENOMINATOR));
            }
            fields
        }
    })
}

/// Adds the fields of blocks to a directory.
pub(super) fn merge<'a>(directory: &mut Directory, blocks: impl Iterator<Item = &'a [u8]>) {
    for field in blocks.filter_map(Directory::read).flat_map(|block| block.fields) {
        directory.set(field);
    }
}

pub(super) fn attach(file: Vec<u8>, blocks: &[Block]) -> Result<Vec<u8>, Fault> {
    let mut directory = Directory::read(&file).ok_or("its directory cannot be read")?;
    merge(&mut directory, blocks.iter().map(Vec::as_slice));
    Ok(directory.append_to(file).ok_or("it is over 4 GiB")?)
}
