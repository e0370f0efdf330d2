//! Which channels of a normal map hold x, y and z.

use std::borrow::Cow;

use crate::Image;

/// Pixels along each side of the sample that estimates are made from.
pub(crate) const SAMPLE_SIDE: usize = 64;

named! {
    /// Where a normal map keeps its vector.
    pub enum Packing {
        /// x, y and z in red, green and blue.
        Rgb,
        /// x and y in red and green, and nothing in blue.
        TwoChannel,
        /// x in alpha and y in green.
        Dxt5nm,
        /// x in grey and y in alpha, as in the normal mode of KTX2.
        GreyAlpha,
    }
}

impl Packing {
    /// The packing of a normal map, judged from a sample of its pixels.
    pub fn detect(image: &Image) -> Self {
        let pixels = image.scattered_pixels(SAMPLE_SIDE);
        // The tolerance is for lossy compression.
        let is_constant = |channel: usize, value: f32| pixels.clone().all(|pixel| (pixel[channel] - value).abs() < 0.1);
        let is_centred = |channel: usize| {
            let (sum, count) =
                pixels.clone().fold((0.0, 0.0), |(sum, count), pixel| (sum + pixel[channel], count + 1.0));
            (sum / count - 0.5_f32).abs() < 0.4
        };
        if image.has_alpha() && (is_constant(0, 1.0) || is_constant(0, 0.0)) && is_centred(3) && is_centred(1) {
            Self::Dxt5nm
        } else if image.has_alpha() && is_grey(image) && is_centred(3) && is_centred(0) {
            Self::GreyAlpha
        } else if is_constant(2, 0.0) && !is_grey(image) {
            Self::TwoChannel
        } else {
            Self::Rgb
        }
    }

    /// The channels that hold x and y, counting alpha as 3.
    pub fn xy_channels(self) -> [usize; 2] {
        match self {
            Self::Rgb | Self::TwoChannel => [0, 1],
            Self::Dxt5nm => [3, 1],
            Self::GreyAlpha => [0, 3],
        }
    }

    /// A map of this packing as RGB or RGBA with x, y and z in its first three channels.
    pub fn unpack(self, image: &Image) -> Cow<'_, Image> {
        let keeps_alpha = image.has_alpha() && !self.xy_channels().contains(&3);
        let channels = 3 + usize::from(keeps_alpha);
        if self == Self::Rgb {
            return image.to_layout(channels, image.depth());
        }
        Cow::Owned(Image::from_rows(image.width, image.height, channels, image.depth(), |y, row| {
            image.read_row(y, row);
            match self {
                Self::Dxt5nm => row.swap(0, 3),
                Self::GreyAlpha => row.swap(1, 3),
                _ => {}
            }
            let [r, g, b, _] = row;
            rebuild_z(r, g, b);
        }))
    }
}

/// Computes z from x and y, all as `v / 2 + 1 / 2`. A vector outside the unit disc is brought to its rim.
pub(crate) fn rebuild_z(r: &mut [f32], g: &mut [f32], b: &mut [f32]) {
    vectorized!(for ((r, g), b) in r.iter_mut().zip(g).zip(b) {
        let (x, y) = (*r - 0.5, *g - 0.5);
        let square = x * x + y * y;
        let shrink = 0.5 / square.sqrt();
        (*r, *g) = if square > 0.25 { (x * shrink + 0.5, y * shrink + 0.5) } else { (*r, *g) };
        *b = (0.25 - square).max(0.0).sqrt() + 0.5;
    })
}

/// Whether red, green and blue are equal but for the noise of compression, judged from a sample of the pixels.
pub fn is_grey(image: &Image) -> bool {
    let is_coloured = |[r, g, b, _]: &[f32; 4]| r.max(*g).max(*b) - r.min(*g).min(*b) > 0.06;
    let allowed = image.width.min(SAMPLE_SIDE) * image.height.min(SAMPLE_SIDE) / 500;
    image.channels < 3 || image.scattered_pixels(SAMPLE_SIDE).filter(is_coloured).nth(allowed).is_none()
}
