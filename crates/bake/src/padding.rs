//! Filling the texels that no triangle covers, so that filtering and mips pull in nothing foreign.
//!
//! Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", 2012.

use std::ops::Range;

use rayon::prelude::*;
use tangentry_maps::Image;

/// Stands for a row in a column where nothing is covered.
const NO_ROW: u32 = u32::MAX;
/// Rows that are padded at once.
const BATCH_ROWS: usize = 512;
/// Rows in one piece of parallel work.
const BAND_ROWS: usize = 16;

/// Gives each texel that is not `covered` the value of the nearest one that is, in every channel.
///
/// With a `radius`, texels further away than that keep their value. Without one the whole picture is filled, which
/// is what holds in every mip level. Covered texels never change.
///
/// # Panics
/// If `covered` does not have one entry for each texel.
pub fn pad(map: &mut Image, covered: &[bool], radius: Option<usize>) {
    assert_eq!(
        covered.len(),
        map.width * map.height,
        "the coverage must be of the map's size"
    );
    if radius == Some(0) || !covered.contains(&false) {
        return;
    }
    let width = map.width;
    let row_bytes = map.row_bytes();
    let bands: Vec<_> = covered.chunks(width * BAND_ROWS).collect();
    let above = last_covered_rows(bands.iter().copied().enumerate(), width, false);
    let below = last_covered_rows(bands.iter().copied().enumerate().rev(), width, true);
    let limit = radius.map_or(i64::MAX, |radius| (radius.min(1 << 30) as i64).pow(2));
    let mut padded = vec![0; map.height.min(BATCH_ROWS) * row_bytes];
    for top in (0..map.height).step_by(BATCH_ROWS) {
        let batch = top * row_bytes..map.height.min(top + BATCH_ROWS) * row_bytes;
        let targets = padded[..batch.len()].par_chunks_mut(BAND_ROWS * row_bytes).enumerate();
        targets.with_max_len(1).for_each(|(index, target)| {
            let band = top / BAND_ROWS + index;
            let first = band * BAND_ROWS;
            let nearest = nearest_rows(bands[band], first, &above[band], &below[bands.len() - 1 - band]);
            for ((y, row), nearest) in (first..).zip(target.chunks_mut(row_bytes)).zip(nearest.chunks(width)) {
                pad_row(map, y, nearest, limit, row);
            }
        });
        let rows = map.bytes_mut()[batch].par_chunks_mut(BAND_ROWS * row_bytes);
        rows.zip(padded.par_chunks(BAND_ROWS * row_bytes))
            .for_each(|(rows, padded)| rows.copy_from_slice(&padded[..rows.len()]));
    }
}

/// Notes row `y` as the latest in each column where it is covered.
fn note_covered(latest: &mut [u32], covered: &[bool], y: usize) {
    for (latest, &covered) in latest.iter_mut().zip(covered) {
        *latest = if covered { y as u32 } else { *latest };
    }
}

/// For each of the numbered bands in turn, the last covered row in each column on the way there.
fn last_covered_rows<'a>(
    bands: impl Iterator<Item = (usize, &'a [bool])>,
    width: usize,
    upward: bool,
) -> Vec<Vec<u32>> {
    let mut latest = vec![NO_ROW; width];
    let mut before_band = Vec::new();
    for (band, covered) in bands {
        before_band.push(latest.clone());
        let rows = covered.len() / width;
        for step in 0..rows {
            let row = if upward { rows - 1 - step } else { step };
            note_covered(&mut latest, &covered[row * width..], band * BAND_ROWS + row);
        }
    }
    before_band
}

/// For each texel of a band from row `first` down, the row of the nearest covered texel in its column, given those
/// that are nearest above and below the band.
fn nearest_rows(covered: &[bool], first: usize, above: &[u32], below: &[u32]) -> Vec<u32> {
    let width = above.len();
    let mut nearest = Vec::with_capacity(covered.len());
    let mut latest = above.to_vec();
    for (y, covered) in (first..).zip(covered.chunks(width)) {
        note_covered(&mut latest, covered, y);
        nearest.extend_from_slice(&latest);
    }
    latest.copy_from_slice(below);
    for (row, nearest) in nearest.chunks_mut(width).enumerate().rev() {
        let y = (first + row) as u32;
        for (above, below) in nearest.iter_mut().zip(&mut latest) {
            *below = if below.abs_diff(y) < above.abs_diff(y) {
                *below
            } else {
                *above
            };
            *above = *below;
        }
    }
    nearest
}

/// Copies row `y`, with its gaps filled from texels within the square root of `limit`.
fn pad_row(map: &Image, y: usize, nearest: &[u32], limit: i64, row: &mut [u8]) {
    let bytes = map.bytes();
    let size = map.pixel_bytes();
    row.copy_from_slice(map.row(y));
    let mut envelope = Vec::new();
    let mut start = 0;
    for run in nearest.chunk_by(|&a, &b| (a == y as u32) == (b == y as u32)) {
        let gap = start..start + run.len();
        start = gap.end;
        if run[0] == y as u32 {
            continue;
        }
        // Nothing beyond the covered texels at the gap's two ends can be nearer than they are.
        lower_envelope(
            nearest,
            y,
            gap.start.saturating_sub(1)..nearest.len().min(gap.end + 1),
            &mut envelope,
        );
        for x in gap.rev() {
            while envelope.pop_if(|parabola| parabola.from > x as i64).is_some() {}
            if let Some(parabola) = envelope
                .last()
                .filter(|parabola| parabola.squared_distance(x as i64) <= limit)
            {
                let texel = nearest[parabola.column as usize] as usize * map.width + parabola.column as usize;
                match size {
                    // The usual size is worth a copy that is not a call.
                    3 => row[x * 3..][..3].copy_from_slice(&bytes[texel * 3..][..3]),
                    _ => row[x * size..][..size].copy_from_slice(&bytes[texel * size..][..size]),
                }
            }
        }
    }
}

/// The squared distance from a covered texel to each texel of one row.
struct Parabola {
    column: i64,
    squared_rise: i64,
    /// The first column of the row to which it is the nearest.
    from: i64,
}

impl Parabola {
    fn squared_distance(&self, x: i64) -> i64 {
        (x - self.column).pow(2) + self.squared_rise
    }
}

/// Lists, from left to right, the covered texels in `columns` that are the nearest to some texel of row `y`.
fn lower_envelope(nearest: &[u32], y: usize, columns: Range<usize>, envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for column in columns.filter(|&column| nearest[column] != NO_ROW) {
        let squared_rise = (i64::from(nearest[column]) - y as i64).pow(2);
        let mut parabola = Parabola {
            column: column as i64,
            squared_rise,
            from: 0,
        };
        while envelope
            .pop_if(|last| parabola.squared_distance(last.from) < last.squared_distance(last.from))
            .is_some()
        {}
        if let Some(last) = envelope.last() {
            let difference = parabola.squared_distance(0) - last.squared_distance(0);
            parabola.from = difference.div_euclid(2 * (parabola.column - last.column)) + 1;
        }
        if parabola.from < nearest.len() as i64 {
            envelope.push(parabola);
        }
    }
}
