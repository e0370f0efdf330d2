//! A second look at a map that the curl alone would have flipped whole.
//!
//! Grain covers a map, where the corners and rivets that tell a bake's convention are few. So the grain can win the
//! curl test, and a flip for its sake would spoil the bake.

use glam::{Vec2, Vec3};
use tangentry_maps::evidence::{Curl, Mixture};
use tangentry_maps::{BitDepth, Image, Packing, Samples};

use super::evidence::Evidence;
use super::reading::is_seconded;
use crate::case::OUTSIDE_DISC;
use crate::collect::mean;
use crate::mesh::{Texels, degrees, scattered_points};
use crate::thresholds::{COARSE_SIDE, MIN_COARSE_FACTOR, MIXED_DISSENT};

/// The `curl` of some regions, with a mixture in place of a flip that the shapes, or most telling relief, oppose.
pub(super) fn reconciled(evidence: &Evidence, regions: &[usize], curl: Curl) -> Curl {
    let case = evidence.case;
    let (Some(reading), Some(green)) = (curl.reading, curl.green()) else {
        return curl;
    };
    let is_accused = reading != evidence.rendered[regions[0]].reading() && case.expectation.by.is_some();
    if !is_accused || case.options.flipped.is_some() || is_seconded(evidence, regions, reading) {
        return curl;
    }
    let size = case.texels.size();
    let factor = (size[0].max(size[1]) / COARSE_SIDE).max(1);
    let is_outweighed = curl.dissent >= MIXED_DISSENT && !evidence.is_bent;
    let shapes_may_oppose = factor >= MIN_COARSE_FACTOR && !curl.is_plain_at_every_scale;
    if !is_outweighed && !shapes_may_oppose {
        return curl;
    }
    let shrunk = shrink(case.texels, factor);
    let coarse_size = [shrunk.width, shrunk.height];
    let packing = Packing::Rgb;
    let shapes_oppose = || {
        let labels = away_from_background(case.texels, coarse_size, factor);
        Curl::of_labelled(&shrunk, packing, Some(&labels)).reading == Some(reading.mirror_image())
    };
    if !is_outweighed && !shapes_oppose() {
        return curl;
    }
    let shapes = Texels {
        image: &shrunk,
        packing,
    };
    let grain_at = |point: Vec2| {
        let shape = shapes.vector(shapes.index_at(point / factor as f32));
        degrees(case.texels.vector(case.texels.index_at(point)), shape)
    };
    let angle = if factor >= MIN_COARSE_FACTOR {
        mean(scattered_points(case.texels).map(grain_at)).unwrap_or(0.0)
    } else {
        // A small map has no grain to lose, so the part is told by its share of the relief.
        case.survey.mean_tilt * (1.0 - curl.dissent).sqrt()
    };
    let grain = Mixture {
        green,
        angle,
        zones: None,
        is_thin: false,
    };
    Curl {
        reading: None,
        mixture: Some(grain),
        ..curl
    }
}

/// An RGB copy that is `factor` times smaller, through a triangle filter: a box would alias fine grain into coarse
/// relief that looks flipped.
///
/// Unlike `resize` it adds up the bytes as they are stored, which is several times faster and serves for slopes.
fn shrink(texels: Texels, factor: usize) -> Image {
    let unpacked = texels.packing.unpack(texels.image);
    let source = unpacked.to_depth(BitDepth::U8);
    let [width, height] = texels.size().map(|side| side.div_ceil(factor));
    // The positions that a texel of the copy covers along a side, each with its weight.
    let taps = |at: usize, side: usize| {
        (0..2 * factor).map(move |tap| {
            let position = (at * factor + tap).saturating_sub(factor / 2).min(side - 1);
            (position, (2 * tap.min(2 * factor - 1 - tap) + 1) as f32)
        })
    };
    let total_weight = (2 * factor * factor) as f32;
    let mut samples = Vec::with_capacity(3 * width * height);
    let mut column_sums = vec![0.0_f32; source.row_bytes()];
    for row in 0..height {
        column_sums.fill(0.0);
        for (y, weight) in taps(row, source.height) {
            for (sum, &value) in column_sums.iter_mut().zip(source.row(y)) {
                *sum += weight * f32::from(value);
            }
        }
        for column in 0..width {
            let weighted = |(x, weight): (usize, f32)| weight * Vec3::from_slice(&column_sums[x * source.channels..]);
            let sum: Vec3 = taps(column, source.width).map(weighted).sum();
            samples.extend((sum / (255.0 * total_weight * total_weight)).to_array());
        }
    }
    Image {
        width,
        height,
        channels: 3,
        samples: Samples::F32(samples),
    }
}

/// A label for each texel of a copy that is `factor` times smaller: 0 near background, which shrinking blends into a
/// false rim.
fn away_from_background(texels: Texels, [width, height]: [usize; 2], factor: usize) -> Vec<u32> {
    /// In texels of the copy; about the reach of its filter.
    const REACH: usize = 2;
    let [full_width, full_height] = texels.size();
    let mut labels = vec![1; width * height];
    for row in 0..height {
        let y = (row * factor + factor / 2).min(full_height - 1);
        for column in 0..width {
            let x = (column * factor + factor / 2).min(full_width - 1);
            if texels.vector_at(x, y).truncate().length_squared() >= OUTSIDE_DISC {
                let columns = column.saturating_sub(REACH)..width.min(column + REACH + 1);
                for near in row.saturating_sub(REACH)..height.min(row + REACH + 1) {
                    labels[near * width..][columns.clone()].fill(0);
                }
            }
        }
    }
    labels
}
