//! A scene's textures as image files that other programs read.

use std::path::PathBuf;
use std::sync::Arc;

use bytes::Bytes;
use tangentry_io::Files;
use tangentry_maps::{BitDepth, Error, Green, Image, Row, encode, linear_to_srgb};
use tangentry_scene::{Channel, ImageData, ImageSource, NormalSpace, Relief, ReliefKind, Texture};

use crate::link_kind::{file_media_type, media_type};
use crate::{Format, Output};

/// An image file that exists, or the bytes of one.
pub enum ImageFile {
    Existing(PathBuf, Files),
    New { name: String, bytes: Bytes },
}

/// Whether the values of an image are colours, which are sRGB unless they are floats.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Color,
    Data,
}

/// One channel of a texture, as a material holds it.
pub type TextureChannel = Option<(Texture, Channel)>;

/// How an image file is made from a material's textures.
#[derive(Clone, Copy)]
pub enum Recipe<'a> {
    Copy(&'a ImageSource, Content),
    /// A green-up tangent-space map.
    NormalMap(&'a Relief),
    /// A name, and red, green and blue data or an RGBA colour. A missing channel is white.
    Packed(&'a str, &'a [TextureChannel]),
}

impl Recipe<'_> {
    /// Equal for recipes that make the same file.
    pub fn key(self) -> String {
        match self {
            Self::Copy(source, _) => format!("{source:p}"),
            Self::NormalMap(relief) => format!("{:p} {:?} {:?}", relief.texture.image, relief.kind, relief.green),
            Self::Packed(_, channels) => channels
                .iter()
                .map(|channel| match channel {
                    Some((texture, channel)) => format!("{:p} {channel:?} ", texture.image),
                    None => "white ".into(),
                })
                .collect(),
        }
    }

    /// The file, or `None` after a warning: one broken texture does not stop a conversion.
    pub fn make(self, output: &mut Output) -> Option<ImageFile> {
        let file = match self {
            Self::Copy(source, content) => ImageFile::copy(source, content, output.format),
            Self::NormalMap(relief) if relief.kind == ReliefKind::Object => {
                let what = format!("the object-space map {}", relief.texture.image.name);
                output.not_carried(what, "the format has only tangent-space maps");
                return None;
            }
            Self::NormalMap(relief) => ImageFile::normal_map(relief, output.format),
            Self::Packed(name, channels @ [_, _, _]) => ImageFile::packed::<3>(name, channels, Content::Data),
            Self::Packed(name, channels) => ImageFile::packed::<4>(name, channels, Content::Color),
        };
        file.map_err(|error| output.not_carried("a texture", error)).ok()
    }
}

impl ImageFile {
    /// An image with its own bytes if a model of this format can use them, and otherwise as a PNG.
    pub fn copy(source: &ImageSource, content: Content, format: Format) -> Result<Self, Error> {
        let is_portable = |media_type| matches!(media_type, Some("image/png" | "image/jpeg"));
        match &source.data {
            ImageData::File(path) if format == Format::Obj || is_portable(file_media_type(source.files(), path)) => {
                Ok(Self::Existing(path.clone(), source.files().clone()))
            }
            ImageData::Embedded(bytes) if is_portable(media_type(bytes)) => Ok(Self::New {
                name: source.name.clone(),
                bytes: bytes.clone(),
            }),
            _ => {
                let mut image = source.image_once()?;
                if image.depth() == BitDepth::F32 && content == Content::Color {
                    let srgb = |y, row: &mut Row| read_stored_row(&image, y, content, row);
                    image = Image::from_rows(image.width, image.height, 4, BitDepth::U16, srgb).into();
                }
                Self::png(&source.name, &image)
            }
        }
    }

    fn png(name: &str, image: &Image) -> Result<Self, Error> {
        Ok(Self::New {
            name: name.into(),
            bytes: encode(image, tangentry_maps::Format::Png)?.into(),
        })
    }

    fn normal_map(relief: &Relief, format: Format) -> Result<Self, Error> {
        let source = &relief.texture.image;
        // A map that needs no conversion is known by the address of its pixels, which are not kept past this call.
        let stored = source.image_once()?;
        let mut decoded = relief.clone();
        decoded.texture.image = ImageSource::new(&source.name, ImageData::Pixels(stored.clone()), Default::default());
        match decoded.normals()? {
            (normals, NormalSpace::Tangent(Green::Down)) => Self::png(&source.name, &with_green_flipped(&normals)),
            (normals, _) if Arc::ptr_eq(&stored, &normals) => Self::copy(source, Content::Data, format),
            (normals, _) => Self::png(&source.name, &normals),
        }
    }

    /// One image of `N` channels, as large as the largest of their textures.
    fn packed<const N: usize>(name: &str, channels: &[TextureChannel], content: Content) -> Result<Self, Error> {
        let mut decoded = std::collections::HashMap::new();
        let mut sources = [const { None }; N];
        for (source, channel) in sources.iter_mut().zip(channels) {
            let Some((Texture { image, .. }, channel)) = channel else {
                continue;
            };
            let pixels = decoded
                .remove(&Arc::as_ptr(image))
                .map_or_else(|| image.image_once(), Ok)?;
            decoded.insert(Arc::as_ptr(image), pixels.clone());
            *source = Some((pixels, *channel as usize));
        }
        let sizes = sources.iter().flatten().map(|(image, _)| (image.width, image.height));
        let (width, height) = sizes.max_by_key(|(width, height)| width * height).unwrap_or((1, 1));
        let fill = |y: usize, row: &mut Row| {
            let mut stored = Row::default();
            for (index, (values, source)) in row.iter_mut().zip(&sources).enumerate() {
                let Some((image, channel)) = source else {
                    values.fill(1.0);
                    continue;
                };
                let is_alpha = index == Channel::Alpha as usize;
                let content = if is_alpha { Content::Data } else { content };
                read_stored_row(image, nearest(y, height, image.height), content, &mut stored);
                if image.width == width {
                    values.copy_from_slice(&stored[*channel]);
                    continue;
                }
                for (x, value) in values.iter_mut().enumerate() {
                    *value = stored[*channel][nearest(x, width, image.width)];
                }
            }
        };
        Self::png(name, &Image::from_rows(width, height, N, BitDepth::U8, fill))
    }

    /// The file's path from the output's folder, where it is saved if it is new.
    pub fn reference(self, output: &mut Output) -> String {
        match self {
            Self::Existing(path, _) => output.reference_to(&path),
            Self::New { name, bytes } => {
                let is_jpeg = media_type(&bytes) == Some("image/jpeg");
                output.companion(&name, if is_jpeg { "jpg" } else { "png" }, bytes)
            }
        }
    }
}

pub fn with_green_flipped(normals: &Image) -> Image {
    Image::from_rows(normals.width, normals.height, 3, normals.depth(), |y, row| {
        normals.read_row(y, row);
        row[1].iter_mut().for_each(|green| *green = 1.0 - *green);
    })
}

/// Among `count` pixels, the one under the centre of pixel `index` of `total`.
fn nearest(index: usize, total: usize, count: usize) -> usize {
    (2 * index + 1) * count / (2 * total)
}

/// A row as an image of integers stores it, with colours in sRGB.
fn read_stored_row(image: &Image, y: usize, content: Content, row: &mut Row) {
    image.read_row(y, row);
    if image.depth() == BitDepth::F32 && content == Content::Color {
        for value in row[..3].iter_mut().flatten() {
            *value = linear_to_srgb(*value);
        }
    }
}
