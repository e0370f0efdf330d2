//! Which channels of a normal map hold x, y and z.

use std::borrow::Cow;

use crate::{BitDepth, Image, Row};

/// Pixels along each side of the sample that estimates are made from.
pub(crate) const SAMPLE_SIDE: usize = 64;
/// How far from one half the mean of a channel of slopes may lie.
const SLOPE_OFF_CENTRE: f32 = 0.04;

tangentry_io::named! {
    /// Where a normal map keeps its vector. Values are `v / 2 + 1 / 2` unless it says otherwise.
    pub enum Packing {
        /// x, y and z in red, green and blue.
        Rgb,
        /// x, y and z in red, green and blue, as floats from -1 to 1.
        Signed,
        /// x and y in red and green, and nothing in blue.
        TwoChannel,
        /// x and y in red and green, and other data in blue.
        PackedBlue,
        /// x in alpha and y in green.
        Dxt5nm,
        /// x in grey and y in alpha, as in the normal mode of KTX2.
        GreyAlpha,
    }
}

impl Packing {
    /// The packing of an image that is known to be a normal map, judged quickly from a sample of its pixels.
    /// Only a [`Survey`](crate::evidence::Survey) tells [`Packing::PackedBlue`] from [`Packing::Rgb`].
    pub fn detect(image: &Image) -> Self {
        let pixels = image.scattered_pixels(SAMPLE_SIDE);
        let mean = |of: &dyn Fn([f32; 4]) -> f32| pixels.clone().map(of).sum::<f32>() / pixels.len() as f32;
        // The tolerance is for lossy compression.
        let is_constant = |channel: usize, value: f32| pixels.clone().all(|pixel| (pixel[channel] - value).abs() < 0.1);
        let is_centred = |channel: usize| (mean(&|pixel| pixel[channel]) - 0.5).abs() < 0.4;
        let has_negatives = || mean(&|[r, g, b, _]| f32::from(r.min(g).min(b) < -0.02)) > 0.02;
        let is_signed_flat = || is_constant(0, 0.0) && is_constant(1, 0.0) && is_constant(2, 1.0);
        // Red may hold anything beside an x in alpha, so it is enough that red is no slope.
        let has_x_in_alpha = || {
            let is_slope = |channel: usize| (mean(&|pixel| pixel[channel]) - 0.5).abs() < SLOPE_OFF_CENTRE;
            let is_opaque = |pixel: [f32; 4]| f32::from(pixel[3] == 0.0 || pixel[3] == 1.0);
            let has_other_red = (mean(&|pixel| pixel[0]) - 0.5).abs() > 2.0 * SLOPE_OFF_CENTRE;
            let is_filled = (is_constant(0, 1.0) || is_constant(0, 0.0)) && is_centred(3) && is_centred(1);
            is_filled || (has_other_red && is_slope(3) && is_slope(1) && mean(&is_opaque) < 0.25)
        };
        if image.depth() == BitDepth::F32 && image.channels > 2 && (has_negatives() || is_signed_flat()) {
            Self::Signed
        } else if image.has_alpha() && has_x_in_alpha() {
            Self::Dxt5nm
        } else if image.has_alpha() && is_grey(image) && is_centred(3) && is_centred(0) {
            Self::GreyAlpha
        } else if (is_constant(2, 0.0) || is_constant(2, 0.5)) && !is_grey(image) {
            Self::TwoChannel
        } else {
            Self::Rgb
        }
    }

    /// The channels that hold x and y, counting alpha as 3.
    pub fn xy_channels(self) -> [usize; 2] {
        match self {
            Self::Dxt5nm => [3, 1],
            Self::GreyAlpha => [0, 3],
            _ => [0, 1],
        }
    }

    /// Whether z is stored, rather than rebuilt from x and y.
    pub fn stores_z(self) -> bool {
        matches!(self, Self::Rgb | Self::Signed)
    }

    /// Whether alpha holds part of the vector.
    pub fn uses_alpha(self) -> bool {
        self.xy_channels().contains(&3)
    }

    /// The vector in an RGBA texel. It is not normalised.
    #[inline]
    pub fn vector(self, texel: [f32; 4]) -> [f32; 3] {
        let (scale, offset) = self.scale_and_offset();
        let [x, y] = self.xy_channels().map(|channel| texel[channel] * scale + offset);
        [
            x,
            y,
            if self.stores_z() {
                texel[2] * scale + offset
            } else {
                rebuilt_z(x, y)
            },
        ]
    }

    /// A map of this packing as [`Packing::Rgb`], with alpha if that holds something else.
    pub fn unpack(self, image: &Image) -> Cow<'_, Image> {
        let channels = 3 + usize::from(image.has_alpha() && !self.uses_alpha());
        if self == Self::Rgb {
            return image.to_layout(channels, image.depth());
        }
        Cow::Owned(Image::from_rows(
            image.width,
            image.height,
            channels,
            image.depth(),
            |y, row| {
                image.read_row(y, row);
                self.decode_row(row);
                Self::Rgb.encode_row(row);
            },
        ))
    }

    /// The colour channels that hold no part of the vector.
    pub fn free_channels(self) -> &'static [usize] {
        match self {
            Self::TwoChannel | Self::PackedBlue => &[2],
            Self::Dxt5nm => &[0, 2],
            Self::Rgb | Self::Signed | Self::GreyAlpha => &[],
        }
    }

    /// Reads row `y` of a map as unit vectors.
    pub(crate) fn read_normals(self, image: &Image, y: usize, row: &mut Row) {
        image.read_row(y, row);
        self.decode_row(row);
        change_xyz(row, normalized);
    }

    /// What turns a stored value into a component.
    pub(crate) fn scale_and_offset(self) -> (f32, f32) {
        if self == Self::Signed { (1.0, 0.0) } else { (2.0, -1.0) }
    }

    /// Turns a row of texels into x, y and z in its first three planes. With z rebuilt, a vector outside the unit
    /// disc is brought to its rim.
    pub(crate) fn decode_row(self, row: &mut Row) {
        match self {
            Self::Dxt5nm => row.swap(0, 3),
            Self::GreyAlpha => row.swap(1, 3),
            _ => {}
        }
        let (scale, offset) = self.scale_and_offset();
        if self.stores_z() {
            return change_xyz(row, |vector| vector.map(|value| value * scale + offset));
        }
        change_xyz(row, |[r, g, _]| {
            let (x, y) = (r * scale + offset, g * scale + offset);
            let shrink = 1.0 / (x * x + y * y).max(1.0).sqrt();
            [x * shrink, y * shrink, rebuilt_z(x, y)]
        });
    }

    /// Turns x, y and z back into texels. Channels that the packing leaves free get their usual filling.
    pub(crate) fn encode_row(self, row: &mut Row) {
        if self != Self::Signed {
            change_xyz(row, |vector| vector.map(|value| 0.5 * value + 0.5));
        }
        let [r, g, b, a] = row;
        match self {
            Self::TwoChannel => b.fill(0.0),
            Self::Dxt5nm => {
                a.copy_from_slice(r);
                r.fill(1.0);
                b.fill(0.0);
            }
            Self::GreyAlpha => {
                a.copy_from_slice(g);
                g.copy_from_slice(r);
                b.copy_from_slice(r);
            }
            Self::Rgb | Self::Signed | Self::PackedBlue => {}
        }
    }
}

#[inline(always)]
pub(crate) fn rebuilt_z(x: f32, y: f32) -> f32 {
    (1.0 - x * x - y * y).max(0.0).sqrt()
}

/// Applies `change` to each triple of values in the first three planes of a row.
pub(crate) fn change_xyz([x, y, z, _]: &mut Row, change: impl Fn([f32; 3]) -> [f32; 3]) {
    const BATCH: usize = 16;
    let (x_batches, x_rest) = x.as_chunks_mut::<BATCH>();
    let (y_batches, y_rest) = y.as_chunks_mut::<BATCH>();
    let (z_batches, z_rest) = z.as_chunks_mut::<BATCH>();
    // On copies it vectorises, where a write to a plane might alter what `change` has captured.
    vectorized!(for ((x, y), z) in x_batches.iter_mut().zip(y_batches).zip(z_batches) {
        let [mut new_x, mut new_y, mut new_z] = [*x, *y, *z];
        for at in 0..BATCH {
            [new_x[at], new_y[at], new_z[at]] = change([new_x[at], new_y[at], new_z[at]]);
        }
        [*x, *y, *z] = [new_x, new_y, new_z];
    });
    for ((x, y), z) in x_rest.iter_mut().zip(y_rest).zip(z_rest) {
        [*x, *y, *z] = change([*x, *y, *z]);
    }
}

/// The unit vector along `vector`, or +z if it has no direction to speak of.
#[inline(always)]
pub(crate) fn normalized([x, y, z]: [f32; 3]) -> [f32; 3] {
    let square = x * x + y * y + z * z;
    let scale = 1.0 / square.sqrt();
    // The middle of the 8-bit cube is this far from zero.
    if (1e-4..f32::INFINITY).contains(&square) {
        [x * scale, y * scale, z * scale]
    } else {
        [0.0, 0.0, 1.0]
    }
}

/// Whether red, green and blue are equal but for the noise of compression, judged from a sample of the pixels.
pub fn is_grey(image: &Image) -> bool {
    let is_coloured = |[r, g, b, _]: &[f32; 4]| r.max(*g).max(*b) - r.min(*g).min(*b) > 0.06;
    let pixels = image.scattered_pixels(SAMPLE_SIDE);
    let allowed = pixels.len() / 500;
    image.channels < 3 || pixels.filter(is_coloured).nth(allowed).is_none()
}
