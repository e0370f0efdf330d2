//! Block encoders that work on a batch of blocks at once, one in each vector lane.

pub(super) mod bc4;
pub(super) mod bc7;

use tangentry_lanes::fearless_simd::Simd;
use tangentry_lanes::{Bundle, Lanes, Number};

/// The lanes of the widest instruction set.
const MAX_LANES: usize = 16;
/// Adding this to a small float pushes its fraction out, and leaves the nearest integer in its low bits.
const ROUNDING: f32 = (3 << 22) as f32;

/// One value for each texel of a block.
type Plane<S> = [Lanes<S>; 16];

/// The nearest integer, with no special instruction.
#[inline(always)]
fn round<S: Simd>(value: Lanes<S>) -> Lanes<S> {
    (value + ROUNDING) - ROUNDING
}

/// The integer nearest to a value from 0 to 255.
#[inline(always)]
fn to_byte(value: f32) -> u8 {
    (value + ROUNDING).to_bits() as u8
}

#[inline(always)]
fn select<S: Simd, B: Bundle<Lanes<S>>>(mask: S::mask32s, yes: B, no: B) -> B {
    yes.zip(
        no,
        #[inline(always)]
        |yes, no| Lanes::select(mask, yes, no),
    )
}
