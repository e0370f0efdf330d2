//! The BC7 block encoder.
//!
//! All eight modes are tried, on the partitions that an estimate ranks best, and the smallest squared error wins.

mod format;
mod line;
mod pack;
mod ranking;

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, dispatch};

use format::*;
use line::{Endpoints, Subset};
use pack::Block;
use ranking::best_partitions;

use super::{MAX_LANES, Plane, to_byte};
use crate::Row;

const ALPHA: usize = 3;

/// Encodes four rows as a row of blocks. The last column is repeated to fill them.
pub fn encode_rows(rows: &[Row; 4], blocks: &mut [[u8; 16]]) {
    dispatch!(SimdLevel::best(), simd => encode_in_batches(simd, rows, blocks));
}

#[inline(always)]
fn encode_in_batches<S: Simd>(simd: S, rows: &[Row; 4], blocks: &mut [[u8; 16]]) {
    let mut batch = [[[0.0; 16]; 4]; MAX_LANES];
    let mut columns = [0; MAX_LANES];
    let mut filled = 0;
    for column in 0..blocks.len() {
        batch[filled] = read_block(rows, column);
        if let Some(color) = solid_color(&batch[filled]) {
            blocks[column] = Block::solid(color).to_le_bytes();
        } else {
            columns[filled] = column;
            filled += 1;
        }
        if filled == Lanes::<S>::LEN || filled > 0 && column + 1 == blocks.len() {
            let found = search(simd, &batch);
            for lane in 0..filled {
                blocks[columns[lane]] = found[lane].pack(&batch[lane]).to_le_bytes();
            }
            filled = 0;
        }
    }
}

/// The planes of a block, from 0 to 255.
#[inline(always)]
fn read_block(rows: &[Row; 4], column: usize) -> [[f32; 16]; 4] {
    let mut block = [[0.0; 16]; 4];
    for (channel, plane) in block.iter_mut().enumerate() {
        for (values, row) in plane.as_chunks_mut::<4>().0.iter_mut().zip(rows) {
            let rest = &row[channel][4 * column..];
            *values = match rest.first_chunk() {
                Some(&whole) => whole,
                None => std::array::from_fn(|x| rest[x.min(rest.len() - 1)]),
            };
        }
        for value in plane {
            // Unlike `clamp`, these make 0 of NaN.
            let positive = (*value * 255.0).max(0.0);
            *value = positive.min(255.0);
        }
    }
    block
}

#[inline(always)]
fn solid_color(block: &[[f32; 16]; 4]) -> Option<[u8; 4]> {
    let mut color = [0; 4];
    let mut differences = 0;
    for (first, plane) in color.iter_mut().zip(block) {
        *first = to_byte(plane[0]);
        for &value in plane {
            differences |= to_byte(value) ^ *first;
        }
    }
    (differences == 0).then_some(color)
}

#[inline(always)]
fn search<S: Simd>(simd: S, batch: &[[[f32; 16]; 4]; MAX_LANES]) -> [Block; MAX_LANES] {
    let zero = Lanes::splat(simd, 0.0);
    let mut planes = [[zero; 16]; 4];
    for (lane, block) in batch[..Lanes::<S>::LEN].iter().enumerate() {
        for (lanes, &value) in planes.as_flattened_mut().iter_mut().zip(block.as_flattened()) {
            lanes.0[lane] = value;
        }
    }
    let mut opaque_error = zero;
    for &alpha in &planes[ALPHA] {
        opaque_error = opaque_error + (alpha - 255.0) * (alpha - 255.0);
    }
    let has_alpha = opaque_error.above(0.0).any_true();
    let mut search = Search {
        simd,
        planes: &planes,
        errors: zero + f32::MAX,
        blocks: [Block::UNSET; MAX_LANES],
    };
    search.try_partitions::<4>(&[&MODE_6], &[S::u32s::splat(simd, 0)], zero);
    for rotation in usize::from(!has_alpha)..ROTATIONS.len() {
        search.try_rotation(rotation);
    }
    let [red, green, blue, _] = &planes;
    if opaque_error.less(search.errors).any_true() {
        let halves = best_partitions(simd, [red, green, blue], &MODE_1);
        search.try_partitions::<3>(&[&MODE_1, &MODE_3], &halves, opaque_error);
        // A second partition into three gains next to nothing.
        for mode in [&MODE_0, &MODE_2] {
            let thirds = best_partitions(simd, [red, green, blue], mode);
            search.try_partitions::<3>(&[mode], &thirds[..1], opaque_error);
        }
    }
    if has_alpha {
        let halves = best_partitions(simd, planes.each_ref(), &MODE_7);
        search.try_partitions::<4>(&[&MODE_7], &halves, zero);
    }
    search.blocks
}

/// The best encoding so far of each block in a batch.
struct Search<'a, S: Simd> {
    simd: S,
    planes: &'a [Plane<S>; 4],
    errors: Lanes<S>,
    blocks: [Block; MAX_LANES],
}

/// One encoding of each block.
#[derive(Clone, Copy)]
struct Candidate<S: Simd> {
    error: Lanes<S>,
    endpoints: [Endpoints<S, 4>; 3],
}

impl<S: Simd> Candidate<S> {
    #[inline(always)]
    fn new(error: Lanes<S>) -> Self {
        Self {
            error,
            endpoints: [[[error.constant(0.0); 4]; 2]; 3],
        }
    }

    /// Fits the line of a subset, whose channels start at `first_channel`.
    #[inline(always)]
    fn fit<const N: usize>(&mut self, index: usize, first_channel: usize, subset: &Subset<S, N>, precision: Precision) {
        let (error, ends) = subset.fit(precision);
        self.error = self.error + error;
        for (kept, end) in self.endpoints[index].iter_mut().zip(ends) {
            kept[first_channel..][..N].copy_from_slice(&end);
        }
    }
}

impl<S: Simd> Search<'_, S> {
    /// Tries the modes that give one channel its own indices, which suit the independent x and y of a normal map.
    #[inline(always)]
    fn try_rotation(&mut self, rotation: usize) {
        let zero = Lanes::splat(self.simd, 0.0);
        let all = [zero + 1.0; 16];
        let [first, second, third, alone] = ROTATIONS[rotation].map(|channel| &self.planes[channel]);
        let vector = Subset::new(self.simd, [first, second, third], &all);
        let scalar = Subset::new(self.simd, [alone], &all);
        for mode in [&MODE_5, &MODE_4, &MODE_4_SWAPPED] {
            let mut candidate = Candidate::new(zero);
            candidate.fit(0, 0, &vector, mode.line);
            candidate.fit(0, ALPHA, &scalar, mode.scalar.expect("these modes have two planes"));
            self.offer(&candidate, mode, S::u32s::splat(self.simd, 0), rotation);
        }
    }

    /// Tries up to two modes, of as many subsets and `N` channels, on each of `partitions`. `base_error` is that of
    /// a channel that they lack.
    #[inline(always)]
    fn try_partitions<const N: usize>(
        &mut self,
        modes: &[&'static Mode],
        partitions: &[S::u32s],
        base_error: Lanes<S>,
    ) {
        let zero = base_error.constant(0.0);
        let planes = std::array::from_fn(|channel| &self.planes[channel]);
        let subsets = modes[0].subsets;
        for &indices in partitions {
            let mut labels = indices;
            for label in labels.as_mut_slice() {
                *label = Partition::new(subsets, *label as usize).subsets;
            }
            let mut candidates = [Candidate::new(base_error); 2];
            for index in 0..subsets {
                let mut members = [zero; 16];
                for (texel, member) in (0..).zip(&mut members) {
                    *member = Lanes::select((labels >> (2 * texel) & 3).simd_eq(index as u32), zero + 1.0, zero);
                }
                let subset = Subset::<S, N>::new(self.simd, planes, &members);
                for (candidate, mode) in candidates.iter_mut().zip(modes) {
                    candidate.fit(index, 0, &subset, mode.line);
                }
            }
            for (candidate, mode) in candidates.iter().zip(modes) {
                self.offer(candidate, mode, indices, 0);
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, candidate: &Candidate<S>, mode: &'static Mode, partitions: S::u32s, rotation: usize) {
        let mut winners = candidate.error.less(self.errors).to_bitmask();
        self.errors = self.errors.min(candidate.error);
        while winners != 0 {
            let lane = winners.trailing_zeros() as usize;
            winners &= winners - 1;
            let block = &mut self.blocks[lane];
            block.mode = mode;
            block.partition = partitions[lane] as usize;
            block.rotation = rotation;
            let ends = candidate.endpoints[..mode.subsets].as_flattened();
            for (kept, end) in block.endpoints.as_flattened_mut().iter_mut().zip(ends) {
                for channel in 0..4 {
                    kept[channel] = to_byte(end[channel].0[lane]);
                }
            }
        }
    }
}
