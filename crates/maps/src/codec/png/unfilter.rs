//! Undoing PNG's filters, on 16 rows at once.
//!
//! A byte depends on those to its left and above, so a row on its own is a serial chain. With each row one pixel
//! behind the row above, the bytes on a diagonal are independent, and each takes a vector lane.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::fearless_simd::{mask8x16, u8x16};
use tangentry_lanes::{SimdLevel, dispatch};

use super::filter::Filter;
use crate::codec::Fault;

/// The rows in a band, and the bytes in a vector.
pub(super) const BAND_ROWS: usize = 16;
/// Four channels of 16 bits.
const MAX_PIXEL_BYTES: usize = 8;
const CACHE_LINE: usize = 64;

/// Up to 16 rows, each of which starts a pixel further right than the one above.
pub(super) struct Band {
    rows: Vec<u8>,
    /// The last row of the band before.
    above: Vec<u8>,
    filters: [u8; BAND_ROWS],
    row_bytes: usize,
    pixel_bytes: usize,
    /// Bytes that have arrived for this band, with each row's filter type.
    filled: usize,
}

impl Band {
    pub fn new(row_bytes: usize, pixel_bytes: usize) -> Self {
        // With an odd number of cache lines, the rows do not compete for one set of the cache.
        let stride = ((row_bytes + BAND_ROWS * pixel_bytes).div_ceil(CACHE_LINE) | 1) * CACHE_LINE;
        Self {
            rows: vec![0; BAND_ROWS * stride],
            above: vec![0; stride],
            filters: [0; BAND_ROWS],
            row_bytes,
            pixel_bytes,
            filled: 0,
        }
    }

    /// Takes filtered bytes from the front of `stream` until it has `count` rows, and says whether it has.
    pub fn fill(&mut self, stream: &mut &[u8], count: usize) -> bool {
        let line = 1 + self.row_bytes;
        while self.filled < count * line {
            let Some(&first) = stream.first() else { return false };
            let row = self.filled / line;
            let taken = if let Some(column) = (self.filled % line).checked_sub(1) {
                let length = stream.len().min(self.row_bytes - column);
                let start = self.start_of(row) + column;
                self.rows[start..][..length].copy_from_slice(&stream[..length]);
                length
            } else {
                self.filters[row] = first;
                1
            };
            self.filled += taken;
            *stream = &stream[taken..];
        }
        true
    }

    /// Writes the pixels of the rows that it was filled with, and is then ready for the next.
    pub fn unfilter_into(&mut self, pixels: &mut [u8]) -> Result<(), Fault> {
        if self.filters.iter().any(|&filter| filter > Filter::Paeth as u8) {
            return Err("one of its rows has an unknown filter".into());
        }
        if self.filters != [0; BAND_ROWS] {
            dispatch!(SimdLevel::best(), simd => self.unfilter(simd));
        }
        for (row, target) in pixels.chunks_exact_mut(self.row_bytes).enumerate() {
            target.copy_from_slice(&self.rows[self.start_of(row)..][..self.row_bytes]);
        }
        self.above[..self.row_bytes].copy_from_slice(&pixels[pixels.len() - self.row_bytes..]);
        self.filled = 0;
        Ok(())
    }

    fn start_of(&self, row: usize) -> usize {
        row * (self.above.len() + self.pixel_bytes)
    }

    /// The zeros before each row stay zeros, as the filters expect. What lies after it is never used.
    #[inline(always)]
    fn unfilter<S: Simd>(&mut self, simd: S) {
        let stride = self.above.len();
        let filters = Filters::new(u8x16::from_slice(simd, &self.filters));
        let zero = u8x16::splat(simd, 0);
        let back = MAX_PIXEL_BYTES - self.pixel_bytes.min(MAX_PIXEL_BYTES);
        // The diagonals of a tile and those above them, after the last few of the tile before.
        let mut values = [zero; MAX_PIXEL_BYTES + BAND_ROWS];
        let mut ups = values;
        for (tile, above) in self.above.as_chunks::<BAND_ROWS>().0.iter().enumerate() {
            let mut rows = [zero; BAND_ROWS];
            for (row, vector) in rows.iter_mut().enumerate() {
                *vector = u8x16::from_slice(simd, &self.rows[row * stride + tile * BAND_ROWS..][..BAND_ROWS]);
            }
            let residuals = transposed(rows);
            for step in 0..BAND_ROWS {
                let left = values[back + step];
                let corner = ups[back + step];
                let up = u8x16::splat(simd, above[step]).slide::<{ BAND_ROWS - 1 }>(left);
                ups[MAX_PIXEL_BYTES + step] = up;
                values[MAX_PIXEL_BYTES + step] = residuals[step] + filters.predict(left, up, corner);
            }
            rows.copy_from_slice(&values[MAX_PIXEL_BYTES..]);
            for (row, vector) in transposed(rows).iter().enumerate() {
                vector.store_slice(&mut self.rows[row * stride + tile * BAND_ROWS..][..BAND_ROWS]);
            }
            values.copy_within(BAND_ROWS.., 0);
            ups.copy_within(BAND_ROWS.., 0);
        }
    }
}

/// Which lanes use which filter.
struct Filters<S: Simd> {
    /// All ones where the left byte plays a part, and where the one above does.
    left: u8x16<S>,
    up: u8x16<S>,
    corner: u8x16<S>,
    is_average: mask8x16<S>,
}

impl<S: Simd> Filters<S> {
    #[inline(always)]
    fn new(types: u8x16<S>) -> Self {
        let is_sub = types.simd_eq(Filter::Sub as u8);
        let is_paeth = types.simd_eq(Filter::Paeth as u8);
        let ones = u8x16::splat(types.token(), u8::MAX);
        Self {
            left: (is_sub | is_paeth).select(ones, !ones),
            up: (types.simd_eq(Filter::Up as u8) | is_paeth).select(ones, !ones),
            corner: is_paeth.select(ones, !ones),
            is_average: types.simd_eq(Filter::Average as u8),
        }
    }

    /// None, Sub and Up are Paeth with zeros for the neighbours that they ignore.
    #[inline(always)]
    fn predict(&self, left: u8x16<S>, up: u8x16<S>, corner: u8x16<S>) -> u8x16<S> {
        let average = (left & up) + ((left ^ up) >> 1);
        let nearest = paeth(left & self.left, up & self.up, corner & self.corner);
        self.is_average.select(average, nearest)
    }
}

/// The neighbour nearest to `left + up - corner`. That is the corner only if it lies well between the other two.
#[inline(always)]
fn paeth<S: Simd>(left: u8x16<S>, up: u8x16<S>, corner: u8x16<S>) -> u8x16<S> {
    let low = left.min(up);
    let high = left.max(up);
    let to_low = high.saturating_sub(corner);
    let to_high = corner.saturating_sub(low);
    let takes_low = to_high.saturating_sub(to_low).simd_ge(to_low);
    let takes_high = to_low.saturating_sub(to_high).simd_ge(to_high);
    takes_low.select(low, takes_high.select(high, corner))
}

/// Four perfect shuffles transpose 16 by 16 bytes.
#[inline(always)]
fn transposed<S: Simd>(rows: [u8x16<S>; BAND_ROWS]) -> [u8x16<S>; BAND_ROWS] {
    shuffled(shuffled(shuffled(shuffled(rows))))
}

#[inline(always)]
fn shuffled<S: Simd>(rows: [u8x16<S>; BAND_ROWS]) -> [u8x16<S>; BAND_ROWS] {
    const HALF: usize = BAND_ROWS / 2;
    let mut result = rows;
    for pair in 0..HALF {
        result[2 * pair] = rows[pair].zip_low(rows[HALF + pair]);
        result[2 * pair + 1] = rows[pair].zip_high(rows[HALF + pair]);
    }
    result
}
