//! Between rows of four numbers and one register for each of the four.
//!
//! Numbers stay in their 128-bit block of a register, which is quickest. So the rows are not in the order of the lanes.

use tangentry_lanes::Lanes;
use tangentry_lanes::fearless_simd::prelude::*;

/// The row in `registers` that [`transpose_blocks`] turns into `lane`.
#[inline(always)]
pub fn row_mut<S: Simd>(registers: &mut [Lanes<S>; 4], lane: usize) -> &mut [f32; 4] {
    &mut registers[lane % 4].0.as_mut_slice().as_chunks_mut().0[lane / 4]
}

/// Loads as many rows as there are lanes.
#[inline(always)]
pub fn to_lanes<S: Simd>(simd: S, rows: &[[f32; 4]]) -> [Lanes<S>; 4] {
    let mut registers = [Lanes::splat(simd, 0.0); 4];
    for (index, register) in registers.iter_mut().enumerate() {
        *register = Lanes::load(simd, &rows.as_flattened()[index * Lanes::<S>::LEN..]);
    }
    transpose_blocks(registers)
}

/// The inverse of [`to_lanes`].
#[inline(always)]
pub fn from_lanes<S: Simd>(registers: [Lanes<S>; 4], rows: &mut [[f32; 4]]) {
    for (index, register) in transpose_blocks(registers).into_iter().enumerate() {
        register.store(&mut rows.as_flattened_mut()[index * Lanes::<S>::LEN..]);
    }
}

/// Transposes each block of four lanes by four registers.
#[inline(always)]
pub fn transpose_blocks<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> [Lanes<S>; 4] {
    let [ac_low, ac_high] = interleave_blocks(a, c);
    let [bd_low, bd_high] = interleave_blocks(b, d);
    let [x, y] = interleave_blocks(ac_low, bd_low);
    let [z, w] = interleave_blocks(ac_high, bd_high);
    [x, y, z, w]
}

/// Each of the two results compiles to one instruction.
#[inline(always)]
fn interleave_blocks<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> [Lanes<S>; 2] {
    let pick = |lane: usize, half: usize| {
        let source = if lane.is_multiple_of(2) { &a } else { &b };
        source.0.as_slice()[lane / 4 * 4 + 2 * half + lane % 4 / 2]
    };
    [
        Lanes(S::f32s::from_fn(a.0.token(), |lane| pick(lane, 0))),
        Lanes(S::f32s::from_fn(a.0.token(), |lane| pick(lane, 1))),
    ]
}
