//! The BC4 block encoder, of which BC5 is two: one channel as two end points and 16 indices into 8 even steps.
//!
//! Several starting ranges each give indices, and those give least-squares end points. The pair with the smallest
//! error is kept.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, dispatch};

use super::{MAX_LANES, Plane, ROUNDING, round, select};

const MAX_STEP: f32 = 7.0;
/// The fractions of a block's range that each start leaves out at its low and its high end.
const INSETS: [[f32; 2]; 4] = [[0.0, 0.0], [0.06, 0.0], [0.0, 0.06], [0.06, 0.06]];

/// The low and the high end point.
type Range<S> = [Lanes<S>; 2];

/// Encodes four rows of values from 0 to 1 into every `stride`th of `blocks`. The last column is repeated to fill them.
pub fn encode_rows(rows: [&[f32]; 4], is_signed: bool, blocks: &mut [[u8; 8]], stride: usize) {
    dispatch!(SimdLevel::best(), simd => encode_in_batches(simd, rows, is_signed, blocks, stride));
}

#[inline(always)]
fn encode_in_batches<S: Simd>(simd: S, rows: [&[f32]; 4], is_signed: bool, blocks: &mut [[u8; 8]], stride: usize) {
    // Signed end points run from -127 to 127.
    let (max, zero) = if is_signed { (254.0, 127) } else { (255.0, 0) };
    for (batch, blocks) in blocks.chunks_mut(Lanes::<S>::LEN * stride).enumerate() {
        let texels = load(simd, rows, batch * 4 * Lanes::<S>::LEN, max);
        let [low_words, high_words] = pack(&texels, fit(&texels, max), zero);
        let words = low_words.as_slice().iter().zip(high_words.as_slice());
        for (block, (&low, &high)) in blocks.iter_mut().step_by(stride).zip(words) {
            *block = (u64::from(low) | u64::from(high) << 32).to_le_bytes();
        }
    }
}

/// The blocks from column `left` on, scaled to run from 0 to `max`.
#[inline(always)]
fn load<S: Simd>(simd: S, rows: [&[f32]; 4], left: usize, max: f32) -> Plane<S> {
    let lanes = Lanes::<S>::LEN;
    let mut texels = [Lanes::splat(simd, 0.0); 16];
    for (texels, row) in texels.as_chunks_mut::<4>().0.iter_mut().zip(rows) {
        let mut values = &row[left..];
        let mut padded;
        if values.len() < 4 * lanes {
            padded = [values[values.len() - 1]; 4 * MAX_LANES];
            padded[..values.len()].copy_from_slice(values);
            values = &padded;
        }
        for (index, vector) in texels.iter_mut().enumerate() {
            let scaled = Lanes::load(simd, &values[index * lanes..]) * max;
            // A comparison makes 0 of NaN on every instruction set.
            *vector = Lanes::select(scaled.above(0.0), scaled.min(max), scaled.constant(0.0));
        }
        let (even_first, odd_first) = texels[0].0.deinterleave(texels[1].0);
        let (even_second, odd_second) = texels[2].0.deinterleave(texels[3].0);
        (texels[0].0, texels[2].0) = even_first.deinterleave(even_second);
        (texels[1].0, texels[3].0) = odd_first.deinterleave(odd_second);
    }
    texels
}

#[inline(always)]
fn fit<S: Simd>(texels: &Plane<S>, max: f32) -> Range<S> {
    let [mut low, mut high, mut sum] = [texels[0]; 3];
    for &texel in &texels[1..] {
        low = low.min(texel);
        high = high.max(texel);
        sum = sum + texel;
    }
    // A range of 7 holds every integer in it, however a decoder rounds.
    let span = (high - low).max(MAX_STEP);
    let low = low.min(-span + max);
    let mut best = (low.constant(f32::MAX), [low; 2]);
    for [low_inset, high_inset] in INSETS {
        let start = storable([low + span * low_inset, low + span * (1.0 - high_inset)], max);
        let residuals = Residuals::of(texels, sum, start);
        for range in [start, storable(residuals.best_range(), max)] {
            let error = residuals.error_of(range);
            best = select(error.less(best.0), (error, range), best);
        }
    }
    best.1
}

/// The nearest end points that can be stored, with `low < high`.
#[inline(always)]
fn storable<S: Simd>([low, high]: Range<S>, max: f32) -> Range<S> {
    let low = round(low).max(0.0).min(max - 1.0);
    [low, round(high).max(low + 1.0).min(max)]
}

/// Sums over the texels of the step that a range gives each, and of how many steps each lies above that.
struct Residuals<S: Simd> {
    range: Range<S>,
    /// The size of a step.
    unit: Lanes<S>,
    steps: Lanes<S>,
    step_squares: Lanes<S>,
    residuals: Lanes<S>,
    residual_squares: Lanes<S>,
    products: Lanes<S>,
}

impl<S: Simd> Residuals<S> {
    /// `sum` is that of the texels.
    #[inline(always)]
    fn of(texels: &Plane<S>, sum: Lanes<S>, range @ [low, high]: Range<S>) -> Self {
        let unit = (high - low) * (1.0 / MAX_STEP);
        let scale = unit.recip();
        let origin = -low * scale;
        let [mut steps, mut step_squares, mut residual_squares, mut products] = [low.constant(0.0); 4];
        for texel in texels {
            let position = texel.mul_add(scale, origin);
            let step = round(position.max(0.0).min(MAX_STEP));
            let residual = position - step;
            steps = steps + step;
            step_squares = step.mul_add(step, step_squares);
            residual_squares = residual.mul_add(residual, residual_squares);
            products = step.mul_add(residual, products);
        }
        Self {
            range,
            unit,
            steps,
            step_squares,
            residuals: (sum - low * 16.0) * scale - steps,
            residual_squares,
            products,
        }
    }

    /// The least-squares range for these steps: a line through the residuals says how far each end should move.
    #[inline(always)]
    fn best_range(&self) -> Range<S> {
        let variance = (self.step_squares * 16.0 - self.steps * self.steps).max(1.0);
        let slope = (self.products * 16.0 - self.steps * self.residuals) / variance;
        let shift = (self.residuals - slope * self.steps) * (1.0 / 16.0);
        let [low, high] = self.range;
        [low + shift * self.unit, high + (shift + slope * MAX_STEP) * self.unit]
    }

    /// The squared error of a range if the texels keep their steps. Choosing those anew can only lower it.
    #[inline(always)]
    fn error_of(&self, [low, high]: Range<S>) -> Lanes<S> {
        let shift = low - self.range[0];
        let slope = (high - self.range[1] - shift) * (1.0 / MAX_STEP);
        let moved = shift * (shift * 16.0 + slope * self.steps * 2.0) + slope * slope * self.step_squares;
        let toward_texels = shift * self.residuals + slope * self.products;
        (self.residual_squares * self.unit - toward_texels * 2.0) * self.unit + moved
    }
}

/// The first and the second four bytes of each block.
#[inline(always)]
fn pack<S: Simd>(texels: &Plane<S>, [low, high]: Range<S>, zero: u32) -> [S::u32s; 2] {
    let scale = low.constant(MAX_STEP) / (high - low);
    let origin = -low * scale;
    let mut halves = [S::u32s::splat(low.0.token(), 0); 2];
    for (steps, texels) in halves.iter_mut().zip(texels.as_chunks::<8>().0) {
        for texel in texels.iter().rev() {
            *steps = *steps << 3 | low_byte(texel.mul_add(scale, origin).max(0.0).min(MAX_STEP));
        }
        *steps = indices_of::<S>(*steps);
    }
    let ends = (low_byte(high) - zero) & 0xFF | ((low_byte(low) - zero) & 0xFF) << 8;
    [ends | halves[0] << 16, halves[0] >> 16 | halves[1] << 8]
}

#[inline(always)]
fn low_byte<S: Simd>(value: Lanes<S>) -> S::u32s {
    (value + ROUNDING).0.bitcast::<S::u32s>() & 0xFF
}

/// The indices of eight steps of three bits each. From low to high they are 1, 7, 6, 5, 4, 3, 2, 0.
#[inline(always)]
fn indices_of<S: Simd>(steps: S::u32s) -> S::u32s {
    const LOW_BITS: u32 = 0o1111_1111;
    // Negating flips each bit that has a set bit below it.
    let first = steps & LOW_BITS;
    let first_or_second = (steps | steps >> 1) & LOW_BITS;
    let negated = steps ^ (first << 1 | first_or_second << 2);
    negated ^ (!(negated >> 1 | negated >> 2) & LOW_BITS)
}
