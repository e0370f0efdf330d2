//! Which files a render goes to, and the values that they hold.

use std::path::{Path, PathBuf};

use tangentry_maps::{AnimationFormat, BitDepth, Format, Image};
use tangentry_render::Precision;
use tangentry_scene::{Background, Pass, Settings};

use crate::{Error, memory};

/// The files of one render.
pub(super) struct Output {
    /// One for each frame, or one for the whole animation.
    pub paths: Vec<PathBuf>,
    /// For an animation, PNG stands for what its frames can hold.
    pub format: Format,
    pub animation: Option<AnimationFormat>,
    /// Whether the name itself asks for many frames: it is a GIF's, or has a place for their numbers.
    pub is_sequence: bool,
}

impl Output {
    /// `given` is the end of the file's name that the user chose. Only there can `#` stand for a frame's number.
    pub fn new(path: &Path, given: &str, frames: usize) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // One `#` may be part of an ordinary name, unless there are frames to number. A GIF holds them all.
        let numbers = frames > 1 && AnimationFormat::from_path(path) != Some(AnimationFormat::Gif);
        if let Some(last) = name
            .rfind('#')
            .filter(|_| given.contains(if numbers { "#" } else { "##" }))
        {
            let (before, after) = (name[..last].trim_end_matches('#'), &name[last + 1..]);
            let digits = last + 1 - before.len();
            let numbered = |frame: usize| path.with_file_name(format!("{before}{frame:0digits$}{after}"));
            return Ok(Self {
                paths: (0..frames).map(numbered).collect(),
                format: Format::from_path(path)?,
                animation: None,
                is_sequence: true,
            });
        }
        let (format, animation) = match (Format::from_path(path), AnimationFormat::from_path(path)) {
            (Ok(format), _) if frames == 1 => (format, None),
            (_, Some(animation)) => (Format::Png, Some(animation)),
            (Ok(_), None) => {
                return Err(Error::bad_output(
                    path,
                    "can hold only one frame; put #### in its name for the frame's number, or write a .gif or a .png",
                ));
            }
            (Err(unknown), None) => return Err(unknown.into()),
        };
        Ok(Self {
            paths: vec![path.into()],
            format,
            animation,
            is_sequence: animation == Some(AnimationFormat::Gif),
        })
    }
}

/// What the colours of a picture in memory are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colors {
    /// 8-bit sRGB, as a PNG holds them.
    #[default]
    Display,
    /// Linear floats, as an EXR holds them.
    Linear,
}

/// How the renderer's values become those of the result.
#[derive(Clone, Copy)]
pub(super) enum PixelEncoding {
    /// 8-bit sRGB, with or without alpha.
    Display { alpha: bool },
    /// Linear floats, premultiplied as OpenEXR has it.
    Light,
    /// Floats as they are.
    Raw,
    /// 16 bits, with these values as black and white.
    Ranged([f32; 2]),
}

impl PixelEncoding {
    /// The encoding of a picture that is returned in memory.
    pub fn in_memory(settings: &Settings, colors: Colors, range: Option<[f32; 2]>) -> Self {
        match (settings.pass.is_data(), colors, range) {
            (true, Colors::Display, Some(range)) => Self::Ranged(range),
            (true, ..) => Self::Raw,
            (false, Colors::Linear, _) => Self::Light,
            (false, Colors::Display, _) => Self::Display {
                alpha: settings.background == Background::Transparent,
            },
        }
    }

    /// The encoding that suits a file, if it can hold the picture.
    pub fn of_file(settings: &Settings, output: &Output, range: Option<[f32; 2]>) -> Result<Self, Error> {
        let pass = settings.pass;
        let format = output.format;
        if !pass.is_data() {
            let alpha = settings.background == Background::Transparent;
            return match format {
                _ if alpha && !format.has_alpha() => Err(Error::NoAlpha(format)),
                Format::Exr | Format::Hdr => Ok(Self::Light),
                _ => Ok(Self::Display { alpha }),
            };
        }
        match (format, pass) {
            _ if output.animation == Some(AnimationFormat::Gif) => Err(Error::LossyPass(pass, "GIF".into())),
            (Format::Jpeg | Format::Hdr, _) => Err(Error::LossyPass(pass, format.to_string())),
            (Format::Exr, _) => Ok(Self::Raw),
            (_, Pass::Position | Pass::Depth | Pass::Uv) => range.map(Self::Ranged).ok_or(Error::NoRange(pass)),
            _ => Ok(Self::Ranged(range.unwrap_or([-1.0, 1.0]))),
        }
    }

    pub fn precision(self) -> Precision {
        match self {
            Self::Display { alpha: true } => Precision::Display,
            Self::Display { alpha: false } => Precision::Opaque,
            Self::Light | Self::Raw | Self::Ranged(_) => Precision::Float,
        }
    }

    /// The memory that [`PixelEncoding::convert`] takes for a picture of this size.
    pub fn conversion_bytes(self, size: [usize; 2]) -> usize {
        match self {
            Self::Ranged(_) => memory::image(size, BitDepth::U16),
            Self::Display { .. } | Self::Light | Self::Raw => 0,
        }
    }

    pub fn convert(self, mut image: Image) -> Image {
        match self {
            Self::Display { .. } | Self::Raw => {}
            Self::Light => image.change_rows(|_, [colors @ .., alpha]| {
                for channel in colors {
                    channel
                        .iter_mut()
                        .zip(&*alpha)
                        .for_each(|(value, alpha)| *value *= alpha);
                }
            }),
            Self::Ranged([black, white]) => {
                return Image::from_rows(image.width, image.height, 4, BitDepth::U16, |y, row| {
                    image.read_row(y, row);
                    row[..3]
                        .iter_mut()
                        .flatten()
                        .for_each(|value| *value = (*value - black) / (white - black));
                });
            }
        }
        image
    }
}
