//! What an image file holds besides its pixels, and carrying that into another file.
//!
//! Each format has a module that lists a file's extras, turns [`Metadata`] into its own blocks, and attaches blocks to
//! an encoded file. Within one format a block is copied as it is.

mod exr;
mod jpeg;
mod others;
mod photoshop;
mod png;
mod tiff;
mod webp;

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, Write};

use tangentry_io::memory::reserve;

use super::{Fault, Format, Sink, Storage, encode, encode_with_chunks, texture};
use crate::orient::Orientation;
use crate::{Image, Packing};

/// What several formats can hold.
#[derive(Clone, Debug)]
enum Metadata {
    /// Under one of PNG's keywords, where one fits.
    Text {
        key: String,
        value: String,
    },
    Exif(Vec<u8>),
    Xmp(Vec<u8>),
    IccProfile(Vec<u8>),
    PixelsPerMetre([f64; 2]),
}

const INCHES_PER_METRE: f64 = 1.0 / 0.0254;

/// A chunk, segment, field or line, as one format stores it.
type Block = Vec<u8>;

/// What an extra is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// Something that a person or a program put there.
    Content,
    /// The colour space of the values, which says nothing about a map that is derived from them.
    Color,
    /// A default or a storage detail, kept where it can be and otherwise not worth a word.
    Hint,
}

#[derive(Clone, Debug)]
struct Extra {
    /// What messages call it.
    name: String,
    role: Role,
    block: Option<Block>,
    metadata: Option<Metadata>,
    /// The size of pixel that its block is true of.
    pixel_bytes: Option<usize>,
    /// Whether it repeats a text of the EXIF data, for the formats that hold none.
    is_in_exif: bool,
}

impl Extra {
    /// One that no file of ours can hold, until it is given a block or metadata.
    fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            role: Role::Content,
            block: None,
            metadata: None,
            pixel_bytes: None,
            is_in_exif: false,
        }
    }

    fn with_block(self, block: impl Into<Block>) -> Self {
        Self {
            block: Some(block.into()),
            ..self
        }
    }

    fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    fn text(key: &str, value: &[u8]) -> Self {
        let value = String::from_utf8_lossy(value).trim_end_matches('\0').trim().to_owned();
        let role = if value.is_empty() { Role::Hint } else { Role::Content };
        Self::from(Metadata::Text { key: key.into(), value }).with_role(role)
    }

    /// A text of a format that has no keys, which may start with one as [`comment`] writes it.
    fn comment(text: &[u8]) -> Self {
        match text.strip_prefix(b"Copyright: ") {
            Some(value) => Self::text("Copyright", value),
            None => Self::text("Comment", text),
        }
    }
}

/// A text for a format that has no keys.
fn comment(key: &str, value: &str) -> String {
    if key == "Comment" {
        value.into()
    } else {
        format!("{key}: {value}")
    }
}

impl From<Metadata> for Extra {
    fn from(metadata: Metadata) -> Self {
        let (name, role) = match &metadata {
            Metadata::Text { key, .. } => (format!("the text {key:?}"), Role::Content),
            Metadata::Exif(_) => ("EXIF data".into(), Role::Content),
            Metadata::Xmp(_) => ("XMP data".into(), Role::Content),
            Metadata::IccProfile(_) => ("the colour profile".into(), Role::Color),
            Metadata::PixelsPerMetre(_) => ("the print resolution".into(), Role::Hint),
        };
        Self {
            role,
            metadata: Some(metadata),
            ..Self::named(name)
        }
    }
}

/// What an image file holds besides the pixels that [`decode`](crate::decode) gives: text, EXIF and XMP data, a colour
/// profile, and further pages, frames, layers or channels. The default is nothing.
///
/// A job that rewrites an image asks [`Extras::lost_in`] what it would lose. If there is anything, it refuses to
/// replace the file, or names it when writing another. It then writes through [`Extras::encode_to`].
#[derive(Clone, Debug, Default)]
pub struct Extras {
    format: Option<Format>,
    /// Kept within one format, for readers that ignore it.
    orientation: Orientation,
    list: Vec<Extra>,
}

/// What becomes of the extras in one format.
#[derive(Default)]
struct Carried {
    blocks: Vec<Block>,
    lost: Vec<String>,
}

impl Extras {
    /// The extras of a file. `name` identifies a format that has no signature.
    pub fn read(bytes: &[u8], name: &str) -> Self {
        let mut extras = Self {
            format: Format::of_file(bytes, name),
            ..Self::default()
        };
        let read = match extras.format {
            Some(Format::Png) => png::read,
            Some(Format::Jpeg) => jpeg::read,
            Some(Format::Webp) => webp::read,
            Some(Format::Tiff) => tiff::read,
            Some(Format::Exr) => exr::read,
            Some(Format::Ktx2) => others::read_ktx2,
            Some(Format::Psd) => others::read_psd,
            Some(Format::Tga) => others::read_tga,
            Some(Format::Bmp) => others::read_bmp,
            Some(Format::Ppm) => others::read_ppm,
            Some(Format::Hdr) => others::read_hdr,
            Some(Format::Dds) => others::read_dds,
            None => return extras,
        };
        if read(bytes, &mut extras).is_none() {
            extras.push(Extra::named("damaged metadata"));
        }
        extras
    }

    fn push(&mut self, extra: impl Into<Extra>) {
        self.list.push(extra.into());
    }

    /// Those that still hold for a map of another kind, derived from the image.
    pub fn for_derived_map(mut self) -> Self {
        self.list
            .retain(|extra| extra.role != Role::Color && extra.pixel_bytes.is_none());
        self
    }

    /// The names of those that a file of `image` in `format` will not have.
    pub fn lost_in(&self, image: &Image, format: Format) -> Vec<String> {
        self.sort_out(image, format).lost
    }

    fn sort_out(&self, image: &Image, format: Format) -> Carried {
        // These formats hold one text under each key.
        let has_unique_keys = matches!(
            format,
            Format::Tiff | Format::Webp | Format::Exr | Format::Ktx2 | Format::Tga
        ) && self.format != Some(format);
        let mut carried = Carried::default();
        let mut kept = HashSet::new();
        let mut named = HashSet::new();
        let holds_exif = matches!(format, Format::Png | Format::Jpeg | Format::Webp | Format::Tiff);
        for extra in self.list.iter().filter(|extra| !(extra.is_in_exif && holds_exif)) {
            match self.block_of(extra, image, format) {
                Some(block) if kept.insert(&extra.name) || !has_unique_keys => carried.blocks.push(block),
                _ if extra.role != Role::Hint && named.insert(&extra.name) => carried.lost.push(extra.name.clone()),
                _ => {}
            }
        }
        carried
    }

    fn block_of(&self, extra: &Extra, image: &Image, format: Format) -> Option<Block> {
        let channels = format.nearest_channels(image.channels);
        if let Some(Metadata::IccProfile(profile)) = &extra.metadata {
            const COLOR_SPACE: std::ops::Range<usize> = 16..20;
            if profile.get(COLOR_SPACE)? != if channels < 3 { b"GRAY" } else { b"RGB " } {
                return None;
            }
        }
        if let Some(block) = extra.block.as_ref().filter(|_| self.format == Some(format)) {
            let pixel_bytes = channels * format.nearest_depth(image.depth()).bytes();
            return extra
                .pixel_bytes
                .is_none_or(|own| own == pixel_bytes)
                .then(|| block.clone());
        }
        let metadata = extra.metadata.as_ref()?;
        match format {
            Format::Png => png::block(metadata),
            Format::Jpeg => jpeg::block(metadata),
            Format::Webp => webp::block(metadata),
            Format::Tiff => tiff::block(metadata),
            Format::Exr => exr::block(metadata),
            _ => others::block(metadata, format),
        }
    }

    /// `image` with its rows in the order that the blocks state.
    fn oriented<'a>(&self, image: &'a Image, format: Format) -> Cow<'a, Image> {
        if self.format == Some(format) && self.orientation != Orientation::default() {
            Cow::Owned(self.orientation.to_stored(image.clone()))
        } else {
            Cow::Borrowed(image)
        }
    }

    /// [`encode_to`](crate::encode_to), with every extra that the format can hold.
    pub fn encode_to(&self, image: &Image, format: Format, file: &mut dyn Sink) -> io::Result<()> {
        if format.is_texture() {
            return self.encode_texture_to(&[image], None, format, &Storage::default(), file);
        }
        let blocks = self.sort_out(image, format).blocks;
        if blocks.is_empty() || format == Format::Png {
            return encode_with_chunks(image, format, &blocks, file);
        }
        // A reoriented copy, or the file as it grows.
        let stored_bytes = image.width
            * image.height
            * format.nearest_channels(image.channels)
            * format.nearest_depth(image.depth()).bytes();
        let _memory = reserve(2 * stored_bytes).map_err(io::Error::other)?;
        let plain = encode(&self.oriented(image, format), format).map_err(io::Error::other)?;
        let attached: Result<_, Fault> = match format {
            Format::Jpeg => Ok(jpeg::attach(plain, &blocks)),
            Format::Webp => webp::attach(plain, &blocks, image),
            Format::Tiff => tiff::attach(plain, &blocks),
            Format::Exr => exr::attach(plain, &blocks, image),
            _ => Ok(others::attach(plain, &blocks, format)),
        };
        file.write_all(&attached.map_err(io::Error::other)?)
    }

    /// [`encode_texture_to`](crate::encode_texture_to), with every extra that the format can hold.
    pub fn encode_texture_to(
        &self,
        levels: &[&Image],
        packing: Option<Packing>,
        format: Format,
        storage: &Storage,
        file: &mut dyn Write,
    ) -> io::Result<()> {
        let blocks = levels
            .first()
            .map_or(Vec::new(), |image| self.sort_out(image, format).blocks);
        let levels: Vec<_> = levels.iter().map(|level| self.oriented(level, format)).collect();
        let levels: Vec<_> = levels.iter().map(Cow::as_ref).collect();
        texture::encode_with_keys(&levels, packing, format, storage, blocks, file)
    }
}

/// `file` with `blocks` put in at `offset`.
fn insert(mut file: Vec<u8>, offset: usize, blocks: &[Block]) -> Vec<u8> {
    let bytes = blocks.concat();
    file.reserve_exact(bytes.len());
    file.splice(offset..offset, bytes);
    file
}

/// The bytes before the first `separator`, and those after it.
fn split_once(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let index = bytes.iter().position(|&byte| byte == separator)?;
    Some((&bytes[..index], &bytes[index + 1..]))
}
