//! Shuffles that stay within the halves of an AVX2 register. The portable ones cross them, which takes twice the
//! instructions there.

use std::arch::x86_64::{__m256, _mm256_permute2f128_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

use tangentry_lanes::Lanes;
use tangentry_lanes::fearless_simd::{Avx2, f32x8, kernel, prelude::*, u64x4};

/// The token for AVX2, if that is the instruction set in use.
#[inline(always)]
pub(crate) fn token<S: Simd>(simd: S) -> Option<Avx2> {
    if Lanes::<S>::LEN == 8 {
        simd.level().as_avx2()
    } else {
        None
    }
}

#[inline(always)]
fn to_lanes<S: Simd>(avx2: Avx2, simd: S, register: __m256) -> Lanes<S> {
    Lanes::load(simd, f32x8::simd_from(avx2, register).as_slice())
}

kernel!(
    #[inline]
    fn evens_and_odds(avx2: Avx2, first: __m256, second: __m256) -> [__m256; 2] {
        [
            _mm256_shuffle_ps::<0b10_00_10_00>(first, second),
            _mm256_shuffle_ps::<0b11_01_11_01>(first, second),
        ]
    }
);

/// The low words and the high words of what `read` gives for each lane.
#[inline(always)]
pub(crate) fn pairs<S: Simd>(avx2: Avx2, simd: S, read: impl Fn(usize) -> u64) -> [S::u32s; 2] {
    let first = u64x4::simd_from(avx2, [read(0), read(1), read(4), read(5)]);
    let second = u64x4::simd_from(avx2, [read(2), read(3), read(6), read(7)]);
    let [low, high] = evens_and_odds(
        avx2,
        first.bitcast::<f32x8<_>>().into(),
        second.bitcast::<f32x8<_>>().into(),
    );
    [
        to_lanes(avx2, simd, low).0.to_bits(),
        to_lanes(avx2, simd, high).0.to_bits(),
    ]
}

kernel!(
    /// Transposes the left and the right halves of four registers.
    #[inline]
    fn transpose_halves(avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
        let [a, b, c, d] = rows;
        let low = [_mm256_unpacklo_ps(a, c), _mm256_unpacklo_ps(b, d)];
        let high = [_mm256_unpackhi_ps(a, c), _mm256_unpackhi_ps(b, d)];
        [
            _mm256_unpacklo_ps(low[0], low[1]),
            _mm256_unpackhi_ps(low[0], low[1]),
            _mm256_unpacklo_ps(high[0], high[1]),
            _mm256_unpackhi_ps(high[0], high[1]),
        ]
    }
);

kernel!(
    #[inline]
    fn lefts_and_rights(avx2: Avx2, first: __m256, second: __m256) -> [__m256; 2] {
        [
            _mm256_permute2f128_ps::<0x20>(first, second),
            _mm256_permute2f128_ps::<0x31>(first, second),
        ]
    }
);

/// Transposes eight registers.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(avx2: Avx2, simd: S, registers: &mut [Lanes<S>; 8]) {
    let mut lefts: [__m256; 4] = [f32x8::splat(avx2, 0.0).into(); 4];
    let mut rights = lefts;
    for row in 0..4 {
        let upper = f32x8::from_slice(avx2, registers[row].0.as_slice());
        let lower = f32x8::from_slice(avx2, registers[row + 4].0.as_slice());
        [lefts[row], rights[row]] = lefts_and_rights(avx2, upper.into(), lower.into());
    }
    let lefts = transpose_halves(avx2, lefts);
    let rights = transpose_halves(avx2, rights);
    for column in 0..4 {
        registers[column] = to_lanes(avx2, simd, lefts[column]);
        registers[column + 4] = to_lanes(avx2, simd, rights[column]);
    }
}
