//! Choosing and applying PNG's filters.

use std::ops::Range;

use crate::{Image, Samples};

/// Rows that use one choice of filter.
const FILTER_RUN: usize = 8;

/// Row `y` with the high byte of each value first, in `buffer` if it has to be copied.
pub fn big_endian_row<'a>(image: &'a Image, y: usize, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let count = image.width * image.channels;
    let Samples::U16(values) = &image.samples else {
        return image.row(y);
    };
    buffer.resize(2 * count, 0);
    for (pair, value) in buffer.as_chunks_mut().0.iter_mut().zip(&values[y * count..]) {
        *pair = value.to_be_bytes();
    }
    buffer
}

/// The filters of the PNG specification, by their numbers.
#[derive(Clone, Copy)]
pub(super) enum Filter {
    Sub = 1,
    Up = 2,
    Average = 3,
    Paeth = 4,
}

pub(super) fn filter_rows(image: &Image, rows: Range<usize>, filtered: &mut Vec<u8>) {
    let length = image.row_bytes();
    let step = image.pixel_bytes();
    filtered.resize(rows.len() * (1 + length), 0);
    let mut row_buffer = Vec::new();
    let mut above_buffer = Vec::new();
    let mut filter = Filter::Up;
    for (index, (y, line)) in rows.zip(filtered.chunks_exact_mut(1 + length)).enumerate() {
        let row = big_endian_row(image, y, &mut row_buffer);
        let above = if y == 0 {
            above_buffer.resize(length, 0);
            &above_buffer
        } else {
            big_endian_row(image, y - 1, &mut above_buffer)
        };
        if index % FILTER_RUN == 0 || y == 1 {
            let choices = [Filter::Up, Filter::Sub, Filter::Average, Filter::Paeth].into_iter();
            let cost = |filter: &Filter| {
                filter.apply(row, above, step, &mut line[1..]);
                magnitude(&line[1..])
            };
            filter = choices.min_by_key(cost).unwrap_or(filter);
        }
        line[0] = filter as u8;
        filter.apply(row, above, step, &mut line[1..]);
    }
}

/// The sum of the residuals' sizes, which stands in for their cost in bits.
fn magnitude(residuals: &[u8]) -> u32 {
    vectorized!(residuals.iter().fold(0, |sum: u32, &byte| {
        sum.wrapping_add((byte as i8).unsigned_abs().into())
    }))
}

impl Filter {
    fn apply(self, row: &[u8], above: &[u8], step: usize, residuals: &mut [u8]) {
        vectorized!(match self {
            Self::Sub => subtract(row, above, step, residuals, |left, _, _| left),
            Self::Up => subtract(row, above, step, residuals, |_, up, _| up),
            Self::Average => subtract(row, above, step, residuals, |left, up, _| (left & up)
                .wrapping_add((left ^ up) >> 1)),
            Self::Paeth => subtract(row, above, step, residuals, paeth),
        })
    }
}

#[inline(always)]
fn subtract(row: &[u8], above: &[u8], step: usize, residuals: &mut [u8], predict: impl Fn(u8, u8, u8) -> u8) {
    for at in 0..step {
        residuals[at] = row[at].wrapping_sub(predict(0, above[at], 0));
    }
    let neighbours = row.iter().zip(&above[step..]).zip(above);
    for ((residual, value), ((&left, &up), &corner)) in residuals[step..].iter_mut().zip(&row[step..]).zip(neighbours) {
        *residual = value.wrapping_sub(predict(left, up, corner));
    }
}

/// The neighbour nearest to `left + up - corner`, without leaving 8 bits.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let to_left = up.abs_diff(corner);
    let to_up = left.abs_diff(corner);
    // With both on one side of the corner their distances add, and the corner cannot be the nearest.
    let to_corner = if (up < corner) == (left < corner) {
        u8::MAX
    } else {
        to_left.abs_diff(to_up)
    };
    let nearer = if to_left <= to_up { left } else { up };
    if to_left.min(to_up) <= to_corner {
        nearer
    } else {
        corner
    }
}
