//! The output array, which holds each corner's contribution until its tangent replaces it.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The low bits of a contribution's fourth number. The rest are the [key](super::opposition) of its v direction.
pub mod flag {
    /// Two of the triangle's positions are equal. It joins no fan.
    pub const DEGENERATE: u32 = 1;
    /// The triangle has no tangent of its own, as when its UVs have no area. It joins a neighbour's fan.
    pub const COLLAPSED: u32 = 2;
    /// The triangle's UVs run clockwise.
    pub const MIRRORED: u32 = 4;
    /// This is the same corner of a quad as the corner before it in its ring.
    pub const TWIN: u32 = 8;
    /// The triangle is collapsed, and no fan has given it a side yet.
    pub const UNDECIDED: u32 = 16;
    /// How many flags there are.
    pub const BITS: u32 = 5;
    pub const ALL: u32 = (1 << BITS) - 1;

    /// The w of a tangent.
    #[inline(always)]
    pub fn sign(flags: u32) -> f32 {
        if flags & MIRRORED == 0 { 1.0 } else { -1.0 }
    }
}

/// What the reference leaves at a corner that no usable triangle reaches.
pub const DEFAULT_TANGENT: [f32; 4] = [1.0, 0.0, 0.0, -1.0];

/// Four floats for each corner. The corners of a ring are scattered, so threads share the array; each corner has
/// one owner in each step, and relaxed atomics compile to plain loads and stores.
pub struct CornerArray(Vec<[AtomicU32; 4]>);

impl CornerArray {
    pub fn new(contributions: Vec<[f32; 4]>) -> Self {
        // This conversion and the one back reuse the allocation.
        let atomic = |value: f32| AtomicU32::new(value.to_bits());
        Self(
            contributions
                .into_iter()
                .map(|[x, y, z, w]| [atomic(x), atomic(y), atomic(z), atomic(w)])
                .collect(),
        )
    }

    pub fn into_tangents(self) -> Vec<[f32; 4]> {
        let float = |bits: AtomicU32| f32::from_bits(bits.into_inner());
        self.0
            .into_iter()
            .map(|[x, y, z, w]| [float(x), float(y), float(z), float(w)])
            .collect()
    }

    /// A view that a loop can keep in registers.
    #[inline(always)]
    pub fn share(&self) -> Corners<'_> {
        Corners(&self.0)
    }
}

/// The array as threads share it.
#[derive(Clone, Copy)]
pub struct Corners<'a>(&'a [[AtomicU32; 4]]);

impl Corners<'_> {
    #[inline(always)]
    pub fn get(self, corner: u32) -> [f32; 4] {
        let [x, y, z, w] = &self.0[corner as usize];
        let load = |bits: &AtomicU32| f32::from_bits(bits.load(Relaxed));
        [load(x), load(y), load(z), load(w)]
    }

    #[inline(always)]
    pub fn set(self, corner: u32, tangent: [f32; 4]) {
        self.0[corner as usize]
            .iter()
            .zip(tangent)
            .for_each(|(bits, value)| bits.store(value.to_bits(), Relaxed));
    }

    /// The flags of a corner that still holds its contribution.
    #[inline(always)]
    pub fn flags(self, corner: u32) -> u32 {
        self.0[corner as usize][3].load(Relaxed)
    }

    /// Replaces the flags in `mask` by those in `flags`.
    #[inline(always)]
    pub fn set_flags(self, corner: u32, mask: u32, flags: u32) {
        self.0[corner as usize][3].store(self.flags(corner) & !mask | flags & mask, Relaxed);
    }
}
