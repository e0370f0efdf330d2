//! One row of a mip level from two of the level before it.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, dispatch};

use super::TexelFormat;
use super::build::centres;
use super::texel::{Pair, for_format};

/// The step from a level of some size to the next. Each new texel is a bilinear sample at its centre, which is the
/// mean of four texels where the sides are even.
#[derive(Clone, Copy)]
pub(super) struct Halving {
    pub texel: TexelFormat,
    pub finer: [usize; 2],
    pub simd: SimdLevel,
}

impl Halving {
    /// Fills row `y`. `finer_row` gives a row of the finer level, followed by at least one more texel.
    pub fn fill_row<R: AsRef<[u32]>>(self, y: usize, row: &mut [u32], finer_row: impl Fn(usize) -> R) {
        let finer_height = self.finer[1];
        let position = (y as f64 + 0.5) * finer_height as f64 / (finer_height / 2).max(1) as f64 - 0.5;
        let upper = finer_row(position as usize);
        let lower = finer_row((position as usize + 1).min(finer_height - 1));
        self.blend([upper.as_ref(), lower.as_ref()], position.fract() as f32, row);
    }

    fn blend(self, finer_rows: [&[u32]; 2], lower_weight: f32, row: &mut [u32]) {
        let finer_width = self.finer[0];
        let width = row.len() / self.texel.words();
        dispatch!(self.simd, simd => for_format!(self.texel, texel => texel.fill_row(row, #[inline(always)] |first| {
            let mut sum = [Lanes::splat(simd, 0.0); 4];
            for (words, weight) in finer_rows.into_iter().zip([1.0 - lower_weight, lower_weight]) {
                let (pair, right) = pairs_under(simd, texel, words, first, [finer_width, width]);
                texel.add_pair(&mut sum, pair, [right.complement() * weight, right * weight]);
            }
            sum
        })));
    }
}

/// The two texels of a finer row that lie under each texel from `first` on, and the weight of the second.
#[inline(always)]
fn pairs_under<S: Simd>(
    simd: S,
    texel: TexelFormat,
    words: &[u32],
    first: usize,
    [finer_width, width]: [usize; 2],
) -> (Pair<S>, Lanes<S>) {
    let lanes = Lanes::<S>::LEN;
    if finer_width == 2 * width
        && texel.words() == 1
        && let Some(run) = words.get(2 * first..2 * (first + lanes))
    {
        let (left, right) =
            S::u32s::from_slice(simd, &run[..lanes]).deinterleave(S::u32s::from_slice(simd, &run[lanes..]));
        return ([[left; 2], [right; 2]], Lanes::splat(simd, 0.5));
    }
    let x = (centres(simd, first, width) * finer_width as f32 - 0.5).max(0.0);
    let column: S::i32s = x.0.to_int();
    (texel.load_pair(simd, words, column), x - Lanes(column.to_float()))
}
