//! An equirectangular panorama, resampled to six faces.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec3;
use rayon::prelude::*;
use tangentry_maps::{Image, Samples};

use super::CubeMap;

/// A face's coarsest texel is then no wider than the panorama's, so a small sun cannot fall between samples.
pub(super) fn face_side(width: usize) -> usize {
    ((width as f32 / PI).ceil() as usize).next_multiple_of(16)
}

pub(super) fn face(panorama: &Image, face: usize) -> Image {
    let side = face_side(panorama.width);
    let samples = match &panorama.samples {
        Samples::U8(values) => Samples::U8(resample(panorama, values, face, side, |x| (x + 0.5) as u8)),
        Samples::U16(values) => Samples::U16(resample(panorama, values, face, side, |x| (x + 0.5) as u16)),
        Samples::F32(values) => Samples::F32(resample(panorama, values, face, side, |x| x)),
    };
    Image {
        width: side,
        height: side,
        channels: 3,
        samples,
    }
}

/// One RGB face, sampled bilinearly.
fn resample<T>(panorama: &Image, values: &[T], face: usize, side: usize, store: impl Fn(f32) -> T + Sync) -> Vec<T>
where
    T: Copy + Default + Into<f32> + Send + Sync,
{
    let Image {
        width,
        height,
        channels,
        ..
    } = *panorama;
    let step = usize::from(channels >= 3);
    let texel = |x: usize, y: usize| {
        let values = &values[(y * width + x) * channels..];
        Vec3::new(values[0].into(), values[step].into(), values[2 * step].into())
    };
    let mut texels = vec![T::default(); side * side * 3];
    texels.par_chunks_mut(side * 3).enumerate().for_each(|(row, texels)| {
        for (out, [u, v]) in texels
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(row_in_panorama(face, row, side))
        {
            // One texel is added so that the conversions round down on the left of the first centre too.
            let (x, y) = (u * width as f32 + 0.5, v * height as f32 + 0.5);
            let (right, below) = (x as u32 as usize, y as u32 as usize);
            let (across, down) = (x - right as f32, y - below as f32);
            let (left, right) = if right == 0 || right >= width {
                (width - 1, 0)
            } else {
                (right - 1, right)
            };
            let line = |y: usize| texel(left, y).lerp(texel(right, y), across);
            *out = line(below.saturating_sub(1))
                .lerp(line(below.min(height - 1)), down)
                .to_array()
                .map(&store);
        }
    });
    texels
}

/// Where each texel of a face's row lies in the panorama, from 0 to 1.
fn row_in_panorama(face: usize, row: usize, side: usize) -> Vec<[f32; 2]> {
    let position = |column| {
        let Vec3 { x, y, z } = CubeMap::direction(
            face,
            CubeMap::texel_center(column, side),
            CubeMap::texel_center(row, side),
        );
        [0.5 + atan2(z, x) / TAU, atan2((x * x + z * z).sqrt(), y) / PI]
    };
    (0..side).map(position).collect()
}

/// An arctangent that the compiler can vectorise, good to a float's precision (Abramowitz and Stegun, 4.4.49).
#[inline(always)]
fn atan2(y: f32, x: f32) -> f32 {
    const SERIES: [f32; 8] = [
        0.002_866_226,
        -0.016_165_737,
        0.042_909_614,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_45,
    ];
    let steep = y.abs() > x.abs();
    let ratio = if steep { x / y } else { y / x }.abs();
    let octant = ratio * (1.0 + SERIES.iter().fold(0.0, |sum, term| (sum + term) * (ratio * ratio)));
    let quadrant = if steep { FRAC_PI_2 - octant } else { octant };
    if x < 0.0 { PI - quadrant } else { quadrant }.copysign(y)
}
