//! Estimating which partitions suit a block, without fitting any.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number};

use super::format::{Mode, Partition};
use crate::codec::bcn::Plane;

/// The partitions that are kept.
const BEST: usize = 3;
/// The part of the variance along a line that its indices lose, between that for two bits and that for three.
const INDEX_LOSS: f32 = 0.03;
/// A score carries its partition in its lowest bits.
const INDEX_MASK: u32 = 63;

/// The sums of some texels' values, and of their products in the lower triangle.
#[derive(Clone, Copy)]
struct Moments<S: Simd, const N: usize> {
    count: f32,
    sums: [Lanes<S>; N],
    products: [[Lanes<S>; N]; N],
}

impl<S: Simd, const N: usize> Moments<S, N> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zeros = [Lanes::splat(simd, 0.0); N];
        Self {
            count: 0.0,
            sums: zeros,
            products: [zeros; N],
        }
    }

    #[inline(always)]
    fn add(&mut self, texel: &[Lanes<S>; N]) {
        self.count += 1.0;
        for row in 0..N {
            self.sums[row] = self.sums[row] + texel[row];
            for column in 0..N {
                if column <= row {
                    self.products[row][column] = texel[row].mul_add(texel[column], self.products[row][column]);
                }
            }
        }
    }

    #[inline(always)]
    fn remove(&mut self, part: &Self) {
        self.count -= part.count;
        for row in 0..N {
            self.sums[row] = self.sums[row] - part.sums[row];
            for column in 0..N {
                self.products[row][column] = self.products[row][column] - part.products[row][column];
            }
        }
    }

    /// About the squared error that the best line leaves. The largest eigenvalue of the covariance is taken from its
    /// trace and its norm, which is exact for texels in a plane, as those of a normal map nearly are.
    #[inline(always)]
    fn line_error(&self) -> Lanes<S> {
        let [mut trace, mut diagonal, mut off_diagonal] = [self.sums[0].constant(0.0); 3];
        for row in 0..N {
            let minus_mean = self.sums[row] * (-1.0 / self.count);
            for column in 0..N {
                let covariance = minus_mean.mul_add(self.sums[column], self.products[row][column]);
                if column < row {
                    off_diagonal = covariance.mul_add(covariance, off_diagonal);
                } else if column == row {
                    trace = trace + covariance;
                    diagonal = covariance.mul_add(covariance, diagonal);
                }
            }
        }
        let gap = (diagonal * 2.0 + off_diagonal * 4.0 - trace * trace).max(0.0).sqrt();
        trace - (trace + gap) * (0.5 * (1.0 - INDEX_LOSS))
    }
}

/// The indices of the most promising partitions of a mode, the best first.
#[inline(never)]
pub(super) fn best_partitions<S: Simd, const N: usize>(
    simd: S,
    planes: [&Plane<S>; N],
    mode: &Mode,
) -> [S::u32s; BEST] {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut whole = Moments::<S, N>::zero(simd);
            // Offsets from one texel keep the precision of the products.
            let mut texels = [whole.sums; 16];
            for (index, texel) in texels.iter_mut().enumerate() {
                for channel in 0..N {
                    texel[channel] = planes[channel][index] - planes[channel][0];
                }
                whole.add(texel);
            }
            let mut best = [S::u32s::splat(simd, u32::MAX); BEST];
            for index in 0..1 << mode.partition_bits {
                let partition = Partition::new(mode.subsets, index);
                let mut rest = whole;
                let mut error = Lanes::splat(simd, 1.0);
                for subset in 1..mode.subsets {
                    let mut part = Moments::zero(simd);
                    for texel in partition.texels_of(subset) {
                        part.add(&texels[texel]);
                    }
                    rest.remove(&part);
                    error = error + part.line_error();
                }
                // Positive floats are in the order of their bits.
                let score: S::u32s = (error + rest.line_error()).abs().0.bitcast();
                let mut key = score & !INDEX_MASK | index as u32;
                for kept in &mut best {
                    (*kept, key) = ((*kept).min(key), (*kept).max(key));
                }
            }
            for key in &mut best {
                *key &= INDEX_MASK;
            }
            best
        },
    )
}
