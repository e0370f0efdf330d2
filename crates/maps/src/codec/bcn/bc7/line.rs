//! Fitting a line of quantised colours to some texels of a block, for one block in each lane.

#![allow(
    clippy::needless_range_loop,
    reason = "small vectors and matrices read best by index"
)]

use tangentry_lanes::fearless_simd::Simd;
use tangentry_lanes::{Lanes, Number};

use super::format::{PBits, Precision};
use crate::codec::bcn::{Plane, round, select};

/// How often indices and end points are improved in turn. A third round gains under 1%.
const ROUNDS: usize = 2;

/// The two ends of a line.
pub(super) type Endpoints<S, const N: usize> = [[Lanes<S>; N]; 2];

#[inline(always)]
fn dot<S: Simd, const N: usize>(a: &[Lanes<S>; N], b: &[Lanes<S>; N]) -> Lanes<S> {
    let mut sum = a[0] * b[0];
    for channel in 1..N {
        sum = a[channel].mul_add(b[channel], sum);
    }
    sum
}

/// Some texels, in `N` channels, with the line that they lie closest to.
pub(super) struct Subset<'a, S: Simd, const N: usize> {
    simd: S,
    planes: [&'a Plane<S>; N],
    /// 1 for the texels that belong to it, and 0 for the others.
    members: &'a Plane<S>,
    count: Lanes<S>,
    mean: [Lanes<S>; N],
    /// From the first texel to the last along their principal axis.
    extent: Endpoints<S, N>,
}

impl<'a, S: Simd, const N: usize> Subset<'a, S, N> {
    #[inline(never)]
    pub fn new(simd: S, planes: [&'a Plane<S>; N], members: &'a Plane<S>) -> Self {
        simd.vectorize(
            #[inline(always)]
            || {
                let zero = Lanes::splat(simd, 0.0);
                let mut count = zero;
                let mut mean = [zero; N];
                for texel in 0..16 {
                    count = count + members[texel];
                    for channel in 0..N {
                        mean[channel] = planes[channel][texel].mul_add(members[texel], mean[channel]);
                    }
                }
                for sum in &mut mean {
                    *sum = *sum / count;
                }
                let mut offsets = [[zero; N]; 16];
                for texel in 0..16 {
                    for channel in 0..N {
                        offsets[texel][channel] = (planes[channel][texel] - mean[channel]) * members[texel];
                    }
                }
                let axis = principal_axis(&offsets);
                let mut range = [zero; 2];
                for offset in &offsets {
                    let position = dot(offset, &axis);
                    range = [range[0].min(position), range[1].max(position)];
                }
                let mut extent = [mean; 2];
                for end in 0..2 {
                    for channel in 0..N {
                        extent[end][channel] = axis[channel].mul_add(range[end], mean[channel]);
                    }
                }
                Self {
                    simd,
                    planes,
                    members,
                    count,
                    mean,
                    extent,
                }
            },
        )
    }

    /// The squared error of the best end points found, and those.
    #[inline(never)]
    pub fn fit(&self, precision: Precision) -> (Lanes<S>, Endpoints<S, N>) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut best = (self.count.constant(f32::MAX), self.extent);
                let mut ideal = self.extent;
                for _ in 0..ROUNDS {
                    let stored = quantized(&ideal, precision);
                    let error;
                    (error, ideal) = self.refine(&stored, precision);
                    let wins = error.less(best.0);
                    best.0 = best.0.min(error);
                    for (kept, end) in best.1.iter_mut().zip(stored) {
                        *kept = select(wins, end, *kept);
                    }
                }
                best
            },
        )
    }

    /// The squared error of these end points, and the least-squares ones for the indices that they give.
    #[inline(always)]
    fn refine(&self, [start, end]: &Endpoints<S, N>, precision: Precision) -> (Lanes<S>, Endpoints<S, N>) {
        /// A decoder rounds halves up, and its blends are multiples of 1/64.
        const TIE_BREAK: f32 = 1.0 / 256.0;
        let zero = self.count.constant(0.0);
        let max_index = precision.max_index() as f32;
        let mut span = *end;
        for channel in 0..N {
            span[channel] = end[channel] - start[channel];
        }
        let scale = zero.constant(max_index) / dot(&span, &span).max(1.0);
        let origin = dot(start, &span) * scale;
        let mut direction = span;
        let mut base = *start;
        for channel in 0..N {
            direction[channel] = span[channel] * scale;
            span[channel] = span[channel] * (1.0 / 64.0);
            base[channel] = start[channel] + TIE_BREAK;
        }
        let weight_per_index = 64.0 / max_index;
        let [mut error, mut weights, mut squares] = [zero; 3];
        let mut products = [zero; N];
        for (texel, &member) in self.members.iter().enumerate() {
            let mut position = -origin;
            for channel in 0..N {
                position = self.planes[channel][texel].mul_add(direction[channel], position);
            }
            let weight = round(round(position.max(0.0).min(max_index)) * weight_per_index) * member;
            let mut residual = span;
            for channel in 0..N {
                let value = self.planes[channel][texel];
                residual[channel] = round(span[channel].mul_add(weight, base[channel])) - value;
                products[channel] = weight.mul_add(value, products[channel]);
            }
            error = dot(&residual, &residual).mul_add(member, error);
            weights = weights + weight;
            squares = weight.mul_add(weight, squares);
        }
        let mean_weight = weights / self.count;
        let inverse_variance = (squares - weights * mean_weight).max(1.0).recip();
        let mut ideal = [self.mean; 2];
        for channel in 0..N {
            let slope = (products[channel] - weights * self.mean[channel]) * inverse_variance;
            ideal[0][channel] = self.mean[channel] - slope * mean_weight;
            ideal[1][channel] = ideal[0][channel] + slope * 64.0;
        }
        (error, ideal)
    }
}

/// The unit vector along which `offsets` vary most, by power iteration, or zero if they do not vary.
#[inline(always)]
fn principal_axis<S: Simd, const N: usize>(offsets: &[[Lanes<S>; N]; 16]) -> [Lanes<S>; N] {
    let zero = offsets[0][0].constant(0.0);
    if N == 1 {
        return [zero + 1.0; N];
    }
    let mut covariance = [[zero; N]; N];
    for offset in offsets {
        for row in 0..N {
            for column in 0..N {
                if column <= row {
                    covariance[row][column] = offset[row].mul_add(offset[column], covariance[row][column]);
                }
            }
        }
    }
    // A trace of 1 keeps the powers of the covariance within the range of a float.
    let mut trace = zero + 1e-3;
    for row in 0..N {
        trace = trace + covariance[row][row];
    }
    let scale = trace.recip();
    for row in 0..N {
        for column in 0..N {
            if column <= row {
                covariance[row][column] = covariance[row][column] * scale;
                covariance[column][row] = covariance[row][column];
            }
        }
    }
    let mut widest = (covariance[0][0], covariance[0]);
    for row in 1..N {
        widest = select(
            widest.0.less(covariance[row][row]),
            (covariance[row][row], covariance[row]),
            widest,
        );
    }
    let mut axis = widest.1;
    for _ in 0..3 {
        let before = axis;
        for row in 0..N {
            axis[row] = dot(&covariance[row], &before);
        }
    }
    let scale = dot(&axis, &axis).max(1e-20).sqrt().recip();
    for component in &mut axis {
        *component = *component * scale;
    }
    axis
}

/// The nearest end points that can be stored, as a decoder expands them.
#[inline(always)]
fn quantized<S: Simd, const N: usize>(ideal: &Endpoints<S, N>, precision: Precision) -> Endpoints<S, N> {
    if N == 1 || precision.p_bits == PBits::None {
        return nearest(ideal, precision.endpoint_bits, None);
    }
    let even = nearest(ideal, precision.endpoint_bits, Some(0.0));
    let odd = nearest(ideal, precision.endpoint_bits, Some(1.0));
    let mut odd_gain = [ideal[0][0].constant(0.0); 2];
    for end in 0..2 {
        for channel in 0..N {
            let wanted = ideal[end][channel];
            let to_even = even[end][channel] - wanted;
            let to_odd = odd[end][channel] - wanted;
            let mut gain = to_even * to_even - to_odd * to_odd;
            if channel == 3 {
                // Opaque must stay opaque, and clear clear.
                gain = Lanes::select(wanted.above(254.5), wanted.constant(f32::MAX), gain);
                gain = Lanes::select(wanted.below(0.5), wanted.constant(f32::MIN), gain);
            }
            odd_gain[end] = odd_gain[end] + gain;
        }
    }
    if precision.p_bits == PBits::PerLine {
        odd_gain = [odd_gain[0] + odd_gain[1]; 2];
    }
    [
        select(odd_gain[0].above(0.0), odd[0], even[0]),
        select(odd_gain[1].above(0.0), odd[1], even[1]),
    ]
}

#[inline(always)]
fn nearest<S: Simd, const N: usize>(ideal: &Endpoints<S, N>, bits: u32, p_bit: Option<f32>) -> Endpoints<S, N> {
    let max_code = ((1 << bits) - 1) as f32;
    let (stride, low_bit) = p_bit.map_or((1.0, 0.0), |bit| (2.0, bit));
    let levels = stride * (max_code + 1.0);
    // A decoder repeats the top bits below the others, and drops what does not fit.
    let expansion = 256.0 / levels + 256.0 / (levels * levels);
    let floor = 0.5 / levels - 0.5;
    let codes_per_unit = (levels - 1.0) / (255.0 * stride);
    let mut stored = *ideal;
    for value in stored.as_flattened_mut() {
        let code = round(*value * codes_per_unit - low_bit / stride).max(0.0).min(max_code);
        *value = round(code * (stride * expansion) + (low_bit * expansion + floor));
    }
    stored
}
