//! An image in memory, at the depth that it was stored in.

/// Interleaved channel values, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub enum Samples {
    /// 0 to 255.
    U8(Vec<u8>),
    /// 0 to 65535.
    U16(Vec<u16>),
    /// Nominally 0 to 1.
    F32(Vec<f32>),
}

/// Pixels of 1 (grey), 2 (grey, alpha), 3 (RGB) or 4 (RGBA) channels, with no colour curve applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
    /// Channels in each pixel.
    pub channels: usize,
    /// `width * height * channels` values.
    pub samples: Samples,
}

impl Image {
    /// The pixel at column `x` and row `y` as RGBA from 0 to 1. Grey fills RGB; missing alpha is 1.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> [f32; 4] {
        let start = (y * self.width + x) * self.channels;
        let value = |channel: usize| match &self.samples {
            Samples::U8(values) => f32::from(values[start + channel]) / 255.0,
            Samples::U16(values) => f32::from(values[start + channel]) / 65535.0,
            Samples::F32(values) => values[start + channel],
        };
        match self.channels {
            1 => [value(0), value(0), value(0), 1.0],
            2 => [value(0), value(0), value(0), value(1)],
            3 => [value(0), value(1), value(2), 1.0],
            _ => [value(0), value(1), value(2), value(3)],
        }
    }
}
