//! Between one row of floats for each lane and one register for each column.

use tangentry_lanes::Lanes;
use tangentry_lanes::fearless_simd::prelude::*;

/// Sixteen floats in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub [f32; 16]);

/// Transposes each square block of registers. Interleaving the two halves of a block rotates the bits of every
/// element's index by one, so doing it once for each bit of a lane's number swaps row and column.
#[inline(always)]
fn transpose_blocks<S: Simd>(mut registers: [Lanes<S>; 16]) -> [Lanes<S>; 16] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = crate::avx2::token(registers[0].0.token()) {
        let simd = registers[0].0.token();
        for block in registers.as_chunks_mut().0 {
            crate::avx2::transpose(avx2, simd, block);
        }
        return registers;
    }
    let lanes = Lanes::<S>::LEN;
    for _ in 0..lanes.ilog2() {
        let before = registers;
        for pair in 0..8 {
            let first = pair / (lanes / 2) * lanes + pair % (lanes / 2);
            let (low, high) = before[first].0.interleave(before[first + lanes / 2].0);
            registers[2 * pair] = Lanes(low);
            registers[2 * pair + 1] = Lanes(high);
        }
    }
    registers
}

/// The sixteen columns of the rows, where `part(lane, start)` is a register's worth of a lane's row.
#[inline(always)]
pub(super) fn columns<S: Simd>(simd: S, part: impl Fn(usize, usize) -> Lanes<S>) -> [Lanes<S>; 16] {
    let lanes = Lanes::<S>::LEN;
    let mut registers = [Lanes::splat(simd, 0.0); 16];
    for (index, register) in registers.iter_mut().enumerate() {
        *register = part(index % lanes, index / lanes * lanes);
    }
    transpose_blocks(registers)
}

/// The inverse of [`columns`]: fills the row that `row` picks from each lane's item.
#[inline(always)]
pub(super) fn store_rows<S: Simd, T>(columns: [Lanes<S>; 16], items: &mut [T], row: impl Fn(&mut T) -> &mut Row) {
    let lanes = Lanes::<S>::LEN;
    let items = &mut items[..Lanes::<S>::LEN];
    for (index, register) in transpose_blocks(columns).iter().enumerate() {
        register.store(&mut row(&mut items[index % lanes]).0[index / lanes * lanes..]);
    }
}
