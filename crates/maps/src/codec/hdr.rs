//! Reading Radiance RGBE, row by row in parallel, after Ward, "Real Pixels" (Graphics Gems II, 1991).

use image::ImageDecoder;
use image::codecs::hdr::HdrDecoder;
use tangentry_io::Limits;

use super::reduced::{exact_halvings, sum_runs};
use super::{Fault, TRUNCATED, check_size, reserve};
use crate::{BitDepth, Image, Row};

const DAMAGED: &str = "one of its rows is damaged";

/// The three mantissas and the exponents of a row.
type Planes = [Vec<u8>; 4];

/// Reads the header from the front of `bytes`.
fn read_size(bytes: &mut &[u8]) -> Result<[u64; 2], Fault> {
    // Without strictness, the signature `#?RGBE` is accepted beside `#?RADIANCE`.
    let (width, height) = HdrDecoder::with_strictness(bytes, false)?.dimensions();
    Ok([width.into(), height.into()])
}

pub(super) fn size(mut bytes: &[u8]) -> Result<[u64; 2], Fault> {
    read_size(&mut bytes)
}

pub(super) fn decode(mut bytes: &[u8], max_halvings: u32, limits: &Limits) -> Result<Image, Fault> {
    let [width, height] = read_size(&mut bytes)?;
    let (width, height) = check_size(width, height, limits)?;
    let new_planes = || [(); 4].map(|()| vec![0; width]);
    // A first pass finds where each row starts, and any damage before memory is taken.
    let mut planes = new_planes();
    let mut rows = Vec::new();
    for _ in 0..height {
        rows.push(bytes);
        read_row(&mut bytes, &mut planes)?;
    }

    let side = 1 << exact_halvings([width, height], max_halvings);
    let weight = 1.0 / (side * side) as f32;
    let _memory = reserve(width / side * (height / side) * size_of::<[f32; 3]>())?;
    let fill = |y: usize, row: &mut Row| {
        let mut planes = new_planes();
        let mut sums = [(); 3].map(|()| vec![0.0; width]);
        for mut stored in rows[y * side..][..side].iter().copied() {
            read_row(&mut stored, &mut planes).expect("the first pass has read it");
            add_radiance(&planes, weight, &mut sums);
        }
        for (sums, means) in sums.iter().zip(row) {
            sum_runs(sums, means);
        }
    };
    Ok(Image::from_rows(width / side, height / side, 3, BitDepth::F32, fill))
}

fn add_radiance([mantissas @ .., exponents]: &Planes, weight: f32, sums: &mut [Vec<f32>; 3]) {
    let unit = weight / 256.0;
    vectorized!(for (sums, mantissas) in sums.iter_mut().zip(mantissas) {
        for ((sum, &mantissa), &exponent) in sums.iter_mut().zip(mantissas).zip(exponents) {
            // The bias is 128, one more than a float's, and 0 is black.
            let power = f32::from_bits(u32::from(exponent.saturating_sub(1)) << 23);
            *sum += power * (unit * f32::from(mantissa));
        }
    })
}

/// Reads a row from the front of `bytes`.
fn read_row(bytes: &mut &[u8], planes: &mut Planes) -> Result<(), &'static str> {
    if let [2, 2, ..128, _, rest @ ..] = *bytes {
        *bytes = rest;
        planes.iter_mut().try_for_each(|plane| read_plane(bytes, plane))
    } else {
        read_pixels(bytes, planes)
    }
}

/// One channel, as runs and as literal stretches.
fn read_plane(bytes: &mut &[u8], mut plane: &mut [u8]) -> Result<(), &'static str> {
    const RUN: usize = 128;
    while !plane.is_empty() {
        let code = usize::from(*bytes.split_off_first().ok_or(TRUNCATED)?);
        if code > RUN {
            let value = *bytes.split_off_first().ok_or(TRUNCATED)?;
            plane.split_off_mut(..code - RUN).ok_or(DAMAGED)?.fill(value);
        } else {
            let values = bytes.split_off(..code).ok_or(TRUNCATED)?;
            plane.split_off_mut(..code).ok_or(DAMAGED)?.copy_from_slice(values);
        }
    }
    Ok(())
}

/// Whole pixels. One of three ones repeats the pixel before; several such are the digits of a count, lowest first.
fn read_pixels(bytes: &mut &[u8], planes: &mut Planes) -> Result<(), &'static str> {
    let mut x = 0;
    let mut digit_value = 1_usize;
    while x < planes[0].len() {
        let (&pixel, rest) = bytes.split_first_chunk::<4>().ok_or(TRUNCATED)?;
        *bytes = rest;
        if let [1, 1, 1, digit] = pixel {
            let count = digit_value.saturating_mul(digit.into());
            for plane in &mut *planes {
                let (before, after) = plane.split_at_mut(x);
                let value = *before.last().ok_or(DAMAGED)?;
                after.get_mut(..count).ok_or(DAMAGED)?.fill(value);
            }
            x += count;
            digit_value = digit_value.saturating_mul(256);
        } else {
            for (plane, value) in planes.iter_mut().zip(pixel) {
                plane[x] = value;
            }
            x += 1;
            digit_value = 1;
        }
    }
    Ok(())
}
