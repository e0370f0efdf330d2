//! An image's rows as texels, at its own size or that of one of its mip levels.

use tangentry_lanes::{Lanes, Number, SimdLevel, dispatch};
use tangentry_maps::{BitDepth, Image, Row};

use super::halve::Halving;
use super::texel::from_srgb;
use super::{Curve, TexelFormat};

#[derive(Clone, Copy)]
pub(super) struct ImageRows<'a> {
    pub image: &'a Image,
    pub curve: Curve,
    pub texel: TexelFormat,
    pub simd: SimdLevel,
}

impl ImageRows<'_> {
    fn size(self, level: u32) -> [usize; 2] {
        [self.image.width, self.image.height].map(|side| (side >> level).max(1))
    }

    /// Fills row `y` of a mip level.
    pub fn fill(self, level: u32, y: usize, row: &mut [u32]) {
        let Self {
            image,
            curve,
            texel,
            simd,
        } = self;
        if level > 0 {
            let finer = self.size(level - 1);
            Halving { texel, finer, simd }.fill_row(y, row, |y| {
                let mut words = vec![0; (finer[0] + 1) * texel.words()];
                self.fill(level - 1, y, &mut words[..finer[0] * texel.words()]);
                words
            });
        } else if matches!(texel, TexelFormat::Srgb8 | TexelFormat::Linear8) {
            dispatch!(simd, _simd => widen(image.row(y), row));
        } else {
            convert(image, y, curve, texel, row, simd);
        }
    }
}

/// A row of 8-bit pixels of any number of channels, as RGBA words.
#[inline(always)]
fn widen(bytes: &[u8], row: &mut [u32]) {
    #[inline(always)]
    fn each<const N: usize>(bytes: &[u8], row: &mut [u32], rgba: impl Fn([u8; N]) -> [u8; 4]) {
        for (word, &pixel) in row.iter_mut().zip(bytes.as_chunks().0) {
            *word = u32::from_le_bytes(rgba(pixel));
        }
    }
    match bytes.len() / row.len() {
        1 => each(bytes, row, |[grey]| [grey, grey, grey, 255]),
        2 => each(bytes, row, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => each(bytes, row, |[r, g, b]| [r, g, b, 255]),
        _ => each(bytes, row, |rgba| rgba),
    }
}

/// A row of an image of any depth, as texels.
fn convert(image: &Image, y: usize, curve: Curve, texel: TexelFormat, row: &mut [u32], simd: SimdLevel) {
    let mut values: Row = std::array::from_fn(|_| vec![0.0; image.width]);
    image.read_row(y, &mut values);
    values.iter_mut().for_each(|channel| channel.extend([0.0; 16]));
    let is_srgb = curve != Curve::Linear && image.depth() != BitDepth::F32;
    dispatch!(simd, simd => texel.fill_row(row, #[inline(always)] |first| {
        let mut rgba = [Lanes::splat(simd, 0.0); 4];
        for (channel, value) in rgba.iter_mut().enumerate() {
            let stored = Lanes::load(simd, &values[channel][first..]);
            *value = if is_srgb && channel < 3 {
                from_srgb(stored, 1.0)
            } else {
                Lanes::select(stored.above(0.0), stored, *value)
            };
        }
        rgba
    }));
}
