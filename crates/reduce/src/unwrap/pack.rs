//! UV islands into the unit square.
//!
//! The largest go in first, each as low as it fits. One that fits nowhere is cut in two, and its pieces fill the gaps
//! between the others. A few more seams thus buy far more texels than packing whole islands gives.

use std::collections::BinaryHeap;

use glam::{Affine2, Mat2, Vec2};
use rayon::prelude::*;
use tangentry_io::{Cancelled, Progress};
use tangentry_scene::connected_groups;

use super::page::Page;

/// The fraction of the map that is tried first.
const FIRST_FILL: f32 = 0.74;
/// How much more is tried while no island has to be cut.
const GROWTH: f32 = 1.08;
/// The least and the most that is kept of a fraction that did not fit.
const SHRINK: [f32; 2] = [0.6, 0.98];
/// The ratio of a fraction that fails to one that fits, at which the search between them ends.
const CLOSE_ENOUGH: f32 = 1.04;
/// Below this fraction, the islands count as too many for the map.
const MIN_FILL: f32 = 0.01;
/// Triangles for each cut that is allowed, so that the plain faces of a box stay whole.
const TRIANGLES_PER_CUT: usize = 25;
/// After so many islands, each search goes on from where the last ended, to keep the time linear.
const THOROUGH_ISLANDS: usize = 1000;
/// Texels between islands in a small map, which is what bilinear filtering needs.
const MIN_GAP: f32 = 2.0;
/// The same in a larger one, as a fraction of its side: four texels at 2048.
const GAP: f32 = 1.0 / 512.0;
/// Texels in a row of the page, where the map is large.
const TEXELS_PER_ROW: usize = 4;
/// The rows that a smaller map gets, if it has as many of texels.
const MIN_ROWS: usize = 512;

/// Flattened triangles, at one scale. Those that share a vertex are in one island, and islands may overlap.
pub(super) struct Charts {
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

/// Triangles that lie together in the map.
pub(super) struct Island {
    pub triangles: Vec<usize>,
    pub map_from_chart: Affine2,
}

pub(super) struct Packing {
    /// They hold every triangle that has any area.
    pub islands: Vec<Island>,
    /// The fraction of the map that they cover.
    pub used: f32,
}

/// An island that waits for its place. The greatest has the largest area, whose bits sort as its value does.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    area_bits: u32,
    triangles: Vec<usize>,
}

impl Charts {
    /// Packs for a map of `size` texels square, or returns the number of islands if they are too many for that.
    pub fn pack(&self, size: usize, progress: &Progress) -> Result<Result<Packing, usize>, Cancelled> {
        let with_area: Vec<_> = (0..self.triangles.len())
            .filter(|&triangle| self.area(triangle) > 0.0)
            .collect();
        let whole = self.connected(&with_area);
        let cuts = self.triangles.len() / TRIANGLES_PER_CUT;
        let mut fill = FIRST_FILL;
        let mut too_full = None;
        let mut best = loop {
            progress.check()?;
            match self.attempt(&whole, fill, cuts, size) {
                Ok(packing) => break packing,
                Err(placed) => {
                    too_full = Some(fill);
                    fill = placed.clamp(SHRINK[0] * fill, SHRINK[1] * fill);
                }
            }
            if fill < MIN_FILL {
                return Ok(Err(whole.len()));
            }
        };
        if let Some(mut too_full) = too_full {
            while too_full > CLOSE_ENOUGH * fill {
                progress.check()?;
                let between = fill.midpoint(too_full);
                match self.attempt(&whole, between, cuts, size) {
                    Ok(fuller) => (best, fill) = (fuller, between),
                    Err(_) => too_full = between,
                }
            }
        } else if !whole.is_empty() && best.islands.len() == whole.len() {
            while let Ok(fuller) = self.attempt(&whole, best.used * GROWTH, 0, size) {
                best = fuller;
            }
        }
        Ok(Ok(best))
    }

    /// Packs at the scale that covers the fraction `fill`, or returns the fraction that was placed before it failed.
    fn attempt(&self, whole: &[Waiting], fill: f32, mut cuts: usize, size: usize) -> Result<Packing, f32> {
        let total: f32 = whole.iter().map(|island| f32::from_bits(island.area_bits)).sum();
        let scale = (fill / total).sqrt();
        let rows = (size / TEXELS_PER_ROW).max(size.min(MIN_ROWS));
        let mut page = Page::new(rows, GAP.max(MIN_GAP / size as f32) / 2.0);
        let mut waiting = BinaryHeap::from(whole.to_vec());
        let mut packing = Packing {
            islands: Vec::new(),
            used: 0.0,
        };
        let mut last_row = 0;
        while let Some(Waiting { area_bits, triangles }) = waiting.pop() {
            let mut place = |first_row| self.place(&mut page, &triangles, scale, first_row);
            let resumed = (packing.islands.len() > THOROUGH_ISLANDS)
                .then(|| place(last_row))
                .flatten();
            if let Some((row, map_from_chart)) = resumed.or_else(|| place(0)) {
                last_row = row;
                packing.used += f32::from_bits(area_bits) * scale * scale;
                packing.islands.push(Island {
                    triangles,
                    map_from_chart,
                });
            } else if cuts > 0 && triangles.len() > 1 {
                cuts -= 1;
                waiting.extend(self.halves(triangles));
            } else {
                return Err(packing.used);
            }
        }
        Ok(packing)
    }

    /// Puts an island on the page, at the quarter turn at which it ends lowest. Returns its row and its transform.
    fn place(&self, page: &mut Page, triangles: &[usize], scale: f32, first_row: usize) -> Option<(usize, Affine2)> {
        let try_turn = |axis: Vec2| {
            let matrix = Mat2::from_cols(axis, axis.perp()) * scale;
            let rotated: Vec<_> = triangles
                .iter()
                .map(|&it| self.corners(it).map(|uv| matrix * uv))
                .collect();
            let outline = page.outline(&rotated)?;
            let (row, x) = page.find(&outline, first_row)?;
            Some((matrix, outline, row, x))
        };
        let turns = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_par_iter();
        let places: Vec<_> = turns.filter_map(try_turn).collect();
        let (matrix, outline, row, x) = places
            .into_iter()
            .min_by_key(|(_, outline, row, _)| row + outline.rows())?;
        page.occupy(&outline, (row, x));
        let translation = outline.offset + Vec2::new(x, row as f32 * page.row_height());
        Some((row, Affine2::from_mat2_translation(matrix, translation)))
    }

    /// The pieces of an island that is cut across its longer side.
    fn halves(&self, mut triangles: Vec<usize>) -> Vec<Waiting> {
        let points = || triangles.iter().flat_map(|&triangle| self.corners(triangle));
        let size = points().fold(Vec2::NEG_INFINITY, Vec2::max) - points().fold(Vec2::INFINITY, Vec2::min);
        let along = |&triangle: &usize| self.corners(triangle).iter().sum::<Vec2>()[size.max_position()];
        triangles.sort_by(|a, b| along(a).total_cmp(&along(b)));
        let (first, second) = triangles.split_at(triangles.len() / 2);
        [self.connected(first), self.connected(second)].concat()
    }

    /// Some triangles as the groups that share vertices.
    fn connected(&self, triangles: &[usize]) -> Vec<Waiting> {
        let groups = connected_groups(triangles.to_vec(), |&triangle| self.triangles[triangle]);
        let waiting = |triangles: Vec<usize>| Waiting {
            area_bits: triangles
                .iter()
                .map(|&triangle| self.area(triangle))
                .sum::<f32>()
                .to_bits(),
            triangles,
        };
        groups.into_iter().map(waiting).collect()
    }

    fn corners(&self, triangle: usize) -> [Vec2; 3] {
        self.triangles[triangle].map(|vertex| self.uvs[vertex as usize])
    }

    fn area(&self, triangle: usize) -> f32 {
        let [a, b, c] = self.corners(triangle);
        (b - a).perp_dot(c - a) / 2.0
    }
}
