//! Short keys of directions, which tell cheaply that two are not opposite.
//!
//! The reference leaves out of a corner's sum every corner whose unit direction has a dot product of -1 with its own.
//! After rounding, such directions are within 0.0012 of opposite. A key is the point where a direction meets a cube
//! round the origin, in whole steps, so the components of their keys add up to -1, 0 or 1.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};

use super::corners::flag;
use crate::vector::max_abs;

/// The bits of each component. The three lie above a corner's flags.
const BITS: u32 = 9;
/// Steps from the middle of the cube to a face: few enough that the sum of two components cannot wrap round to zero.
const STEPS: f32 = 250.0;
/// 1 in each component.
const ONES: u32 = (1 | 1 << BITS | 1 << (2 * BITS)) << flag::BITS;
/// All but the two lowest bits of each component.
const HIGH_BITS: u32 = ONES * ((1 << BITS) - 4);

/// The key of a direction of any length.
#[inline(always)]
pub fn key<S: Simd>(direction: V3<Lanes<S>>) -> S::u32s {
    let V3 { x, y, z } = direction.scale(direction.x.constant(STEPS) / max_abs(direction));
    let x: S::i32s = x.0.to_int();
    let y: S::i32s = y.0.to_int();
    let z: S::i32s = z.0.to_int();
    ((x << flag::BITS) + (y << (flag::BITS + BITS)) + (z << (flag::BITS + 2 * BITS))).bitcast()
}

/// False if the directions with these keys are surely not opposite.
#[inline(always)]
pub fn may_oppose(a: u32, b: u32) -> bool {
    a.wrapping_add(ONES).wrapping_add(b) & HIGH_BITS == 0
}

/// [`may_oppose`] in each lane.
#[inline(always)]
pub fn may_oppose_lanes<S: Simd>(a: S::u32s, b: S::u32s) -> S::mask32s {
    ((a + ONES + b) & HIGH_BITS).simd_eq(0)
}
