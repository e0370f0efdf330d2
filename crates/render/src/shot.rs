//! What is asked of the renderer, and what it gives back.

use tangentry_maps::Image;
use tangentry_raster::Viewport;

use crate::{Error, Warning};

/// The numbers that a picture of colours holds. Data passes are always floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// 8-bit sRGB.
    #[default]
    Display,
    /// The same as RGB alone, for a background that is not transparent.
    Opaque,
    /// Linear floats, neither clipped nor, unless the scene asks, tone-mapped.
    Float,
}

/// One picture of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Width and height in pixels.
    pub size: [usize; 2],
    /// Samples in each pixel. One is the pixel's centre. Four smooth the edges and shade each triangle once in a
    /// pixel; any other number shades every sample.
    pub samples: usize,
    /// Seconds since the scene began to move.
    pub time: f32,
    /// The numbers that the picture holds.
    pub precision: Precision,
}

impl Shot {
    /// The most samples in a pixel.
    pub const MAX_SAMPLES: usize = 64;

    /// An 8-bit picture at time zero with one sample in each pixel.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            size: [width, height],
            samples: 1,
            time: 0.0,
            precision: Precision::Display,
        }
    }

    /// Width over height.
    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !self.size.iter().all(|side| (1..=Viewport::MAX_SIDE).contains(side)) {
            return Err(Error::Size(self.size[0], self.size[1]));
        }
        if (1..=Self::MAX_SAMPLES).contains(&self.samples) {
            Ok(())
        } else {
            Err(Error::Samples(self.samples))
        }
    }
}

/// A finished picture.
#[derive(Clone, Debug)]
pub struct Picture {
    /// RGBA, not premultiplied, or RGB for [`Precision::Opaque`]. In a data pass RGB holds the raw values and alpha the coverage.
    pub image: Image,
    /// What it was made without.
    pub warnings: Vec<Warning>,
}
