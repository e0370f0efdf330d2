//! Noise of under one step, which hides the bands that 8 bits make of a gentle curve.
//!
//! Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences", 2018.

use tangentry_maps::BitDepth;

use crate::vectors::to_channel;

/// A component within an eighth of a step of zero counts as zero.
const FLAT: f32 = 1e-3;
/// The steps of the R2 sequence, in 2⁻³² of a step of the map. Neighbouring texels get very different thresholds, so
/// the noise is gone from the first mip level.
const STEPS: [u32; 2] = [0xC13F_A9A9, 0x91E1_0DA5];

/// Writes one channel of row `y` of a map of unit `vectors`, so that rounding it is right on average. Vectors along
/// an axis, as on a flat area, get no noise.
#[inline(always)]
pub(crate) fn dither(target: &mut [f32], vectors: [&[f32]; 3], channel: usize, sign: f32, y: usize) {
    // Each channel has its own pattern, or the noise would all lie along one diagonal.
    let [across, down] = [
        [STEPS[0], STEPS[1]],
        [STEPS[1], STEPS[0]],
        [STEPS[0], STEPS[1].wrapping_neg()],
    ][channel];
    let start = down.wrapping_mul(y as u32);
    let [xs, ys, zs] = vectors;
    let components = vectors[channel].iter().zip(xs.iter().zip(ys).zip(zs));
    let mut sequence = start;
    for (value, (component, ((x, y), z))) in target.iter_mut().zip(components) {
        let zeros = u32::from(x.abs() < FLAT) + u32::from(y.abs() < FLAT) + u32::from(z.abs() < FLAT);
        let threshold = (sequence >> 8) as i32 as f32 / (1 << 24) as f32;
        let dithered = component * sign * 0.5 + 0.5 + (threshold - 0.5) / 255.0;
        let plain = to_channel(component * sign, BitDepth::U8);
        *value = if zeros < 2 { dithered } else { plain };
        sequence = sequence.wrapping_add(across);
    }
}
