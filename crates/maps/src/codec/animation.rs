//! Animated GIF and PNG, encoded a frame at a time.

use std::path::Path;

use png::chunk;

use super::png::{deflate_pixels, start};
use super::{Fault, palette, reserve_for_encoding, unwritable};
use crate::{BitDepth, Error, Image};

/// A format for animations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum AnimationFormat {
    /// 255 colours a frame, pixels that are opaque or clear, and at most 50 frames a second.
    Gif,
    /// Animated PNG: lossless, at 8 or 16 bits.
    Apng,
}

impl AnimationFormat {
    /// The format that the extension `.gif`, `.apng` or `.png` names.
    pub fn from_path(path: &Path) -> Option<Self> {
        match &*tangentry_io::extension(path) {
            "gif" => Some(Self::Gif),
            "apng" | "png" => Some(Self::Apng),
            _ => None,
        }
    }
}

/// An animation that loops for ever. It keeps only the compressed frames.
pub struct Animation {
    format: AnimationFormat,
    frames_per_second: f32,
    frames: u32,
    /// No pixels, but the size, channels and depth of the first frame.
    shape: Image,
    gif: Option<gif::Encoder<Vec<u8>>>,
    /// The chunks of an APNG's frames.
    chunks: Vec<(chunk::ChunkType, Vec<u8>)>,
    /// The number of its next chunk.
    sequence: u32,
}

impl Animation {
    /// Starts an animation of 0.01 to 600 frames a second.
    pub fn new(format: AnimationFormat, frames_per_second: f32) -> Result<Self, Error> {
        if !(0.01..=600.0).contains(&frames_per_second) {
            return Err(unwritable(format, "the rate must be from 0.01 to 600 frames a second"));
        }
        let shape = Image::new(0, 0, 3, BitDepth::U8);
        Ok(Self {
            format,
            frames_per_second,
            frames: 0,
            shape,
            gif: None,
            chunks: Vec::new(),
            sequence: 0,
        })
    }

    /// Adds a frame of the same size as the first.
    pub fn push(&mut self, frame: &Image) -> Result<(), Error> {
        let Image {
            width,
            height,
            channels,
            ..
        } = *frame;
        if self.frames == 0 {
            self.shape = Image {
                width,
                height,
                ..Image::new(0, 0, channels, frame.depth().min(BitDepth::U16))
            };
        }
        let _memory =
            reserve_for_encoding(frame, self.shape.depth()).map_err(|cause| unwritable(self.format, cause))?;
        // The frames so far are copied when their buffer grows, and again into the file.
        let kept = self.gif.as_ref().map_or(self.chunks.len(), |gif| gif.get_ref().len());
        let _growth = tangentry_io::memory::reserve(2 * kept).map_err(|cause| unwritable(self.format, cause))?;
        let pushed = match self.format {
            _ if (width, height) != (self.shape.width, self.shape.height) || width * height == 0 => {
                Err("every frame must have pixels, and the size of the first".into())
            }
            AnimationFormat::Gif => self.push_gif(frame),
            AnimationFormat::Apng => self.push_apng(frame),
        };
        pushed.map_err(|cause| unwritable(self.format, cause))?;
        self.frames += 1;
        Ok(())
    }

    /// The bytes of the file.
    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        let bytes = match self.gif.take() {
            _ if self.frames == 0 => Err("it has no frames".into()),
            Some(gif) => gif.into_inner().map_err(Fault::from),
            None => self.finish_apng(),
        };
        bytes.map_err(|cause| unwritable(self.format, cause))
    }

    fn push_gif(&mut self, frame: &Image) -> Result<(), Fault> {
        let width = frame.width.try_into()?;
        let height = frame.height.try_into()?;
        let encoder = match &mut self.gif {
            Some(encoder) => encoder,
            none => none.insert(gif::Encoder::new(Vec::new(), width, height, &[])?),
        };
        if self.frames == 0 {
            encoder.set_repeat(gif::Repeat::Infinite)?;
        }
        let (palette, indices) = palette::quantize(frame.to_layout(4, BitDepth::U8).bytes().as_chunks().0, frame.width);
        // Delays are in hundredths of a second, so each makes up for the rounding of those before it.
        let time = |frame: u32| (100.0 * f64::from(frame) / f64::from(self.frames_per_second)).round();
        Ok(encoder.write_frame(&gif::Frame {
            // Browsers slow a delay of 1 down to 10.
            delay: (time(self.frames + 1) - time(self.frames)).max(2.0) as u16,
            dispose: gif::DisposalMethod::Background,
            transparent: frame.has_alpha().then_some(palette::TRANSPARENT),
            width,
            height,
            palette: Some(palette),
            buffer: indices.into(),
            ..gif::Frame::default()
        })?)
    }

    fn push_apng(&mut self, frame: &Image) -> Result<(), Fault> {
        let size = [frame.width, frame.height].map(|side| (side as u32).to_be_bytes());
        let delay = [100, (100.0 * self.frames_per_second).round() as u16].map(u16::to_be_bytes);
        // The zeros put the frame at the top left, replacing the one before.
        self.push_numbered(
            chunk::fcTL,
            &[size.as_flattened(), &[0; 8], delay.as_flattened(), &[0; 2]].concat(),
        );
        deflate_pixels(&frame.to_layout(self.shape.channels, self.shape.depth()), |data| {
            if self.frames == 0 {
                self.chunks.push((chunk::IDAT, data));
            } else {
                self.push_numbered(chunk::fdAT, &data);
            }
            Ok(())
        })
    }

    fn push_numbered(&mut self, kind: chunk::ChunkType, data: &[u8]) {
        self.chunks.push((kind, [&self.sequence.to_be_bytes(), data].concat()));
        self.sequence += 1;
    }

    fn finish_apng(&mut self) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        let mut writer = start(&self.shape, &mut bytes)?;
        writer.write_chunk(chunk::acTL, [self.frames.to_be_bytes(), [0; 4]].as_flattened())?;
        for (kind, data) in self.chunks.drain(..) {
            writer.write_chunk(kind, &data)?;
        }
        writer.finish()?;
        Ok(bytes)
    }
}
