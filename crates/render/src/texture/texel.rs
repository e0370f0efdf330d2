//! The formats of texels, to and from floats.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number};

use super::pairs::pairs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TexelFormat {
    /// One word of 8-bit RGBA, with sRGB colour.
    Srgb8,
    /// One word of 8-bit RGBA.
    Linear8,
    /// Two words of 16-bit RGBA.
    Linear16,
    /// One word of RGB with 9 bits each and a shared 5-bit exponent, as GPUs have it.
    Rgb9e5,
}

/// Runs an expression in which a format is a constant, so that each gets its own code.
macro_rules! for_format {
    ($format:expr, $name:ident => $body:expr) => {
        for_format!($format, $name => $body, Srgb8 Linear8 Linear16 Rgb9e5)
    };
    ($format:expr, $name:ident => $body:expr, $($variant:ident)*) => {
        match $format {
            $(TexelFormat::$variant => {
                let $name = TexelFormat::$variant;
                $body
            })*
        }
    };
}
pub(super) use for_format;

/// The words of a left and a right texel in each lane.
pub(super) type Pair<S> = [[<S as Simd>::u32s; 2]; 2];

/// The largest value of [`TexelFormat::Rgb9e5`].
const MAX_RGB9E5: f32 = 65408.0;

/// Undoes the sRGB curve on values from 0 to `white`. The polynomial is within a twentieth of an 8-bit step.
#[inline(always)]
pub(crate) fn from_srgb<S: Simd>(x: Lanes<S>, white: f32) -> Lanes<S> {
    let mut coefficients = [
        0.078_535_07,
        -0.285_560_66,
        0.647_946,
        0.526_340_3,
        0.031_784_45,
        0.000_954_8,
    ];
    let mut unit = 1.0;
    for coefficient in coefficients.iter_mut().rev() {
        *coefficient *= unit;
        unit /= white;
    }
    Lanes::select(
        x.below(0.04045 * white),
        x * (1.0 / 12.92 / white),
        x.polynomial(coefficients),
    )
}

/// The sRGB curve from 0 to 1, as closely.
#[inline(always)]
pub(crate) fn to_srgb<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let curve = x
        .sqrt()
        .sqrt()
        .polynomial([0.074_694_69, -0.317_589_9, 1.105_535_6, 0.202_951_22, -0.065_548_01]);
    Lanes::select(x.below(0.003_130_8), x * 12.92, curve)
}

/// The `bits` bits from bit `first` up, as a whole number.
#[inline(always)]
fn field<S: Simd>(words: S::u32s, first: u32, bits: u32) -> Lanes<S> {
    Lanes(((words >> first) & ((1 << bits) - 1)).bitcast::<S::i32s>().to_float())
}

#[inline(always)]
fn rounded<S: Simd>(value: Lanes<S>) -> S::u32s {
    (value + 0.5).0.to_int::<S::i32s>().bitcast()
}

#[inline(always)]
fn unorm<S: Simd>(value: Lanes<S>, max: f32) -> S::u32s {
    rounded(value.saturate() * max)
}

/// RGBA from 0 to 1 as four bytes, red lowest.
#[inline(always)]
pub(crate) fn pack_unorm8<S: Simd>([r, g, b, a]: [Lanes<S>; 4]) -> S::u32s {
    unorm(r, 255.0) | (unorm(g, 255.0) << 8) | (unorm(b, 255.0) << 16) | (unorm(a, 255.0) << 24)
}

impl TexelFormat {
    pub fn words(self) -> usize {
        if self == Self::Linear16 { 2 } else { 1 }
    }

    /// The factor that [`TexelFormat::decode`] leaves out, so that it is applied once for a whole sample.
    #[inline(always)]
    pub fn scale(self) -> f32 {
        match self {
            Self::Linear8 => 1.0 / 255.0,
            Self::Linear16 => 1.0 / 65535.0,
            Self::Srgb8 | Self::Rgb9e5 => 1.0,
        }
    }

    /// Linear RGBA, over [`TexelFormat::scale`]. Only [`TexelFormat::Linear16`] reads the second word.
    #[inline(always)]
    pub fn decode<S: Simd>(self, [low, high]: [S::u32s; 2]) -> [Lanes<S>; 4] {
        let [r, g, b, a] = [field(low, 0, 8), field(low, 8, 8), field(low, 16, 8), field(low, 24, 8)];

        match self {
            Self::Linear8 => [r, g, b, a],
            Self::Srgb8 => [
                from_srgb(r, 255.0),
                from_srgb(g, 255.0),
                from_srgb(b, 255.0),
                a * (1.0 / 255.0),
            ],
            Self::Linear16 => [
                field(low, 0, 16),
                field(low, 16, 16),
                field(high, 0, 16),
                field(high, 16, 16),
            ],
            Self::Rgb9e5 => {
                // The exponent's bias is 15, and the nine bits are a fraction.
                let unit = Lanes(S::f32s::from_bits(((low >> 27) + (127 - 15 - 9)) << 23));
                [
                    field(low, 0, 9) * unit,
                    field(low, 9, 9) * unit,
                    field(low, 18, 9) * unit,
                    unit.constant(1.0),
                ]
            }
        }
    }

    /// The texel at each index, and the one after it.
    #[inline(always)]
    pub(super) fn load_pair<S: Simd>(self, simd: S, words: &[u32], index: S::i32s) -> Pair<S> {
        if self == Self::Linear16 {
            [pairs(simd, words, index + index), pairs(simd, words, index + index + 2)]
        } else {
            let [left, right] = pairs(simd, words, index);
            [[left; 2], [right; 2]]
        }
    }

    /// Adds the linear RGBA of two texels, each times its weight, to as many channels as `sum` has.
    #[inline(always)]
    pub(super) fn add_pair<S: Simd>(self, sum: &mut [Lanes<S>], pair: Pair<S>, weights: [Lanes<S>; 2]) {
        for (words, weight) in pair.into_iter().zip(weights) {
            let weight = weight * self.scale();
            for (sum, value) in sum.iter_mut().zip(self.decode(words)) {
                *sum = value.mul_add(weight, *sum);
            }
        }
    }

    /// The linear RGBA of one texel's words.
    #[inline(always)]
    pub fn decode_one<S: Simd>(self, simd: S, words: &[u32]) -> [f32; 4] {
        let low = S::u32s::splat(simd, words[0]);
        let high = S::u32s::splat(simd, words[words.len() - 1]);
        self.decode::<S>([low, high]).map(|channel| channel.0[0] * self.scale())
    }

    /// The words for linear RGBA.
    #[inline(always)]
    pub fn encode<S: Simd>(self, [r, g, b, a]: [Lanes<S>; 4]) -> [S::u32s; 2] {
        match self {
            Self::Linear8 => [pack_unorm8([r, g, b, a]); 2],
            Self::Srgb8 => [pack_unorm8([to_srgb(r), to_srgb(g), to_srgb(b), a]); 2],
            Self::Linear16 => [
                unorm(r, 65535.0) | (unorm(g, 65535.0) << 16),
                unorm(b, 65535.0) | (unorm(a, 65535.0) << 16),
            ],
            Self::Rgb9e5 => {
                let [r, g, b] = [
                    r.max(0.0).min(MAX_RGB9E5),
                    g.max(0.0).min(MAX_RGB9E5),
                    b.max(0.0).min(MAX_RGB9E5),
                ];
                // The factor moves a value that would round up to 512 on to the next exponent.
                let largest = (r.max(g).max(b) * (512.0 / 511.499)).max(1.0 / 65536.0);
                let exponent = (largest.0.to_bits() >> 23) - (127 - 16);
                let per_unit = Lanes(S::f32s::from_bits(
                    (S::u32s::splat(r.0.token(), 127 + 15 + 9) - exponent) << 23,
                ));
                let mantissas = rounded(r * per_unit) | (rounded(g * per_unit) << 9) | (rounded(b * per_unit) << 18);
                [mantissas | (exponent << 27); 2]
            }
        }
    }
}
