//! Noise of under one step, which hides the bands that 8 bits make of a gentle curve.
//!
//! Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018.

use tangentry_maps::BitDepth;

use crate::vectors::{NOISE_AT_8_BITS, to_channel};

/// The steps of the R2 sequence, in 2⁻³² of a step of the map. Neighbouring texels get very different thresholds, so
/// the noise is gone from the first mip level.
pub(crate) const R2_STEPS: [u32; 2] = [0xC13F_A9A9, 0x91E1_0DA5];

/// A number of 2⁻³², from 0 to under 1.
#[inline(always)]
pub(crate) fn unit_fraction(fixed_point: u32) -> f32 {
    (fixed_point >> 8) as i32 as f32 / (1 << 24) as f32
}

/// Writes one channel of row `y` of a map of unit `vectors`, so that rounding it is right on average. Vectors along
/// an axis, as on a flat area, get no noise.
#[inline(always)]
pub(crate) fn dither(target: &mut [f32], vectors: [&[f32]; 3], channel: usize, sign: f32, y: usize) {
    // Each channel has its own pattern, or the noise would all lie along one diagonal.
    let [across, down] = [
        [R2_STEPS[0], R2_STEPS[1]],
        [R2_STEPS[1], R2_STEPS[0]],
        [R2_STEPS[0], R2_STEPS[1].wrapping_neg()],
    ][channel];
    let start = down.wrapping_mul(y as u32);
    let [xs, ys, zs] = vectors;
    let components = vectors[channel].iter().zip(xs.iter().zip(ys).zip(zs));
    let mut sequence = start;
    for (value, (component, ((x, y), z))) in target.iter_mut().zip(components) {
        let zeros = u32::from(x.abs() < NOISE_AT_8_BITS)
            + u32::from(y.abs() < NOISE_AT_8_BITS)
            + u32::from(z.abs() < NOISE_AT_8_BITS);
        let threshold = unit_fraction(sequence);
        let dithered = component * sign * 0.5 + 0.5 + (threshold - 0.5) / 255.0;
        let plain = to_channel(component * sign, BitDepth::U8);
        *value = if zeros < 2 { dithered } else { plain };
        sequence = sequence.wrapping_add(across);
    }
}
