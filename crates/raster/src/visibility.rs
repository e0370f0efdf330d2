//! The nearest triangle at each sample of a tile.

use tangentry_lanes::fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use crate::{Sample, Triangle};

/// Pixels along a tile's side.
pub const TILE: usize = 32;
/// Blocks of 4×4 pixels in a tile.
pub const BLOCKS: usize = TILE * TILE / 16;
/// Stands for a triangle where there is none.
pub const NOTHING: u32 = u32::MAX;

/// The column and row, within its tile, of one lane of a block. Blocks and lanes both run row by row.
#[inline(always)]
pub const fn pixel_of(block: usize, lane: usize) -> [usize; 2] {
    [block % (TILE / 4) * 4 + lane % 4, block / (TILE / 4) * 4 + lane / 4]
}

/// What one set of samples sees in a tile, block by block.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Visibility {
    /// The nearest depth, or 0.
    pub depth: [[f32; 16]; BLOCKS],
    /// The nearest triangle's index in the tile's list, or [`NOTHING`].
    pub nearest: [[u32; 16]; BLOCKS],
}

impl Visibility {
    /// No triangles.
    pub const EMPTY: Self = Self {
        depth: [[0.0; 16]; BLOCKS],
        nearest: [[NOTHING; 16]; BLOCKS],
    };

    /// Fills one plane for each of `samples`, for the tile whose top left pixel is `origin`. Of two triangles at
    /// the same depth, the earlier wins.
    #[inline(always)]
    pub fn fill<S: Simd>(simd: S, planes: &mut [Self], origin: [i32; 2], samples: &[Sample], triangles: &[&Triangle]) {
        for plane in &mut planes[..samples.len()] {
            plane.depth.fill([0.0; 16]);
            plane.nearest.fill([NOTHING; 16]);
        }
        // Touched in one tight loop, the triangles' cache misses overlap.
        std::hint::black_box(triangles.iter().fold(0, |all, triangle| {
            all ^ triangle.edges()[0].a ^ i64::from(triangle.index)
        }));
        for (index, triangle) in triangles.iter().enumerate() {
            let index = i32x16::splat(simd, index as i32);
            triangle.cover(
                simd,
                origin,
                samples,
                #[inline(always)]
                |sample, block, covered, depth| {
                    let plane = &mut planes[sample];
                    let block = block % BLOCKS;
                    let before = f32x16::simd_from(simd, plane.depth[block]);
                    // A select before a store becomes a masked store, which is very slow on AMD's processors. So each
                    // value is a maximum: indices rise, and `NOTHING` is -1 when signed.
                    let depth = covered.select(depth, f32x16::splat(simd, 0.0));
                    let wins = depth.simd_gt(before);
                    let winner = wins.select(index, i32x16::splat(simd, NOTHING as i32));
                    let nearest: i32x16<S> = u32x16::simd_from(simd, plane.nearest[block]).bitcast();
                    plane.depth[block] = *depth.max(before);
                    plane.nearest[block] = *nearest.max(winner).bitcast::<u32x16<S>>();
                },
            );
        }
    }
}
