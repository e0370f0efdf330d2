//! The blocks of a tile in which a triangle may cover a sample.
//!
//! A long thin triangle has most of a tile in its bounding box, and covers a sample in few of its blocks, or in none.

use std::ops::Range;

use tangentry_lanes::fearless_simd::{f32x8, i32x8, prelude::*};

use crate::TILE;
use crate::triangle::Edge;

/// Rows of blocks in a tile.
const ROWS: usize = TILE / 4;
/// The first row of pixels in each.
const TOPS: [f32; ROWS] = [0.0, 4.0, 8.0, 12.0, 16.0, 20.0, 24.0, 28.0];
/// Several times the relative error of the few roundings in a crossing.
const ROUNDING: f32 = 1e-6;

/// One run of blocks in each of some rows. It yields each row with its columns.
#[derive(Clone, Copy)]
pub(crate) struct Spans {
    /// One bit for each row that has a run.
    rows: u32,
    first: [i32; ROWS],
    last: [i32; ROWS],
}

impl Spans {
    /// The blocks from the first to the last of these columns and rows.
    #[inline(always)]
    pub fn of_box([left, right]: [i32; 2], [top, bottom]: [i32; 2]) -> Self {
        let rows_before = |row: i32| (1_u32 << row.clamp(0, ROWS as i32)) - 1;
        Self {
            rows: rows_before(bottom + 1) & !rows_before(top),
            first: [left; ROWS],
            last: [right; ROWS],
        }
    }
}

impl Iterator for Spans {
    type Item = (i32, Range<i32>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rows == 0 {
            return None;
        }
        let row = self.rows.trailing_zeros() as usize % ROWS;
        self.rows &= self.rows - 1;
        Some((row as i32, self.first[row]..self.last[row] + 1))
    }
}

/// Where a triangle's edges cross the rows of samples.
pub(crate) struct Crossings {
    /// For each edge, `-1 / a`: negative if it bounds the triangle on the left, and 0 if it is horizontal.
    scales: [f32; 3],
    /// How far its crossing moves from one row to the next.
    slopes: [f32; 3],
}

impl Crossings {
    #[inline(always)]
    pub fn new(edges: &[Edge; 3]) -> Self {
        let mut scales = [0.0; 3];
        let mut slopes = [0.0; 3];
        for (index, edge) in edges.iter().enumerate() {
            scales[index] = if edge.a == 0 { 0.0 } else { -1.0 / edge.a as f32 };
            slopes[index] = edge.b as f32 * scales[index];
        }
        Self { scales, slopes }
    }

    /// The part of a box that holds every covered sample, given the edges' values at the tile's first sample.
    #[inline(always)]
    pub fn narrow<S: Simd>(&self, simd: S, in_box: &Spans, at_origin: [i32; 3]) -> Spans {
        let beyond = f32x8::splat(simd, TILE as f32);
        let before = f32x8::splat(simd, -1.0);
        let tops = f32x8::simd_from(simd, TOPS);
        // The first and the last covered column, in the four rows of pixels of each row of blocks.
        let mut lefts = [f32x8::splat(simd, 0.0); 4];
        let mut rights = [beyond - 1.0; 4];
        for ((scale, slope), value) in self.scales.into_iter().zip(self.slopes).zip(at_origin) {
            let start = value as f32 * scale;
            let margin = (start.abs() + slope.abs() * TILE as f32) * ROUNDING;
            let crossing = tops * slope + start;
            if scale < 0.0 {
                for (row, left) in lefts.iter_mut().enumerate() {
                    *left = left.max(crossing + (slope * row as f32 - margin));
                }
            } else if scale > 0.0 {
                for (row, right) in rights.iter_mut().enumerate() {
                    *right = right.min(crossing + (slope * row as f32 + margin));
                }
            }
        }
        let mut first = beyond;
        let mut last = before;
        for (left, right) in lefts.into_iter().zip(rights) {
            let left = left.ceil();
            let has_sample = left.simd_le(right);
            first = first.min(has_sample.select(left, beyond));
            last = last.max(has_sample.select(right, before));
        }
        Spans {
            rows: in_box.rows & first.simd_le(last).to_bitmask() as u32,
            first: *(first.to_int::<i32x8<S>>() >> 2).max(in_box.first[0]),
            last: *(last.to_int::<i32x8<S>>() >> 2).min(in_box.last[0]),
        }
    }
}
