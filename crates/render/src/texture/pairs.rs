//! Loading two neighbouring words for each lane, which is where sampling spends its time.

#![allow(unsafe_code, reason = "a bounds check for each lane costs more than the load")]

use tangentry_lanes::Lanes;
use tangentry_lanes::fearless_simd::prelude::*;

/// The word at each index, and the word after it. An index out of range reads the last pair.
#[inline(always)]
pub(super) fn pairs<S: Simd>(simd: S, words: &[u32], indices: S::i32s) -> [S::u32s; 2] {
    let last = words
        .len()
        .checked_sub(2)
        .expect("a texture has a border")
        .min(i32::MAX as usize);
    let indices = indices.bitcast::<S::u32s>().min(last as u32);
    // Reading the indices back from memory is quicker than extracting each from its register.
    let indices = std::hint::black_box(&indices);
    let read = |lane: usize| {
        // SAFETY: each index has been clamped so that it and the next one are inside `words`.
        unsafe {
            words
                .as_ptr()
                .add(indices[lane] as usize)
                .cast::<u64>()
                .read_unaligned()
        }
    };
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = crate::avx2::token(simd) {
        return crate::avx2::pairs(avx2, simd, read);
    }
    let first = S::u64s::from_fn(simd, read);
    let second = S::u64s::from_fn(
        simd,
        #[inline(always)]
        |lane| read(lane + Lanes::<S>::LEN / 2),
    );
    first
        .bitcast::<S::u32s>()
        .deinterleave(second.bitcast::<S::u32s>())
        .into()
}
