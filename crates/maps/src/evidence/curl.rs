//! The curl test: the slopes of a real surface have no curl.
//!
//! With slopes `p = x / z` and `q = y / z` and the picture's y pointing up, `∂p/∂y = ∂q/∂x`. Every cell of 2 by 2
//! texels measures how far each [`Reading`](super::Reading) is from that, as a share of all its change in slope,
//! so that a few sharp edges cannot outvote the rest. Cells of four scales are summed in blocks, and the blocks
//! are the votes.

use rayon::prelude::*;

use super::Tally;
use crate::rows::{Layout, Row};
use crate::{Image, Packing};

/// The texels across and down that one task takes; they stay in a core's cache.
const TILE: [usize; 2] = [256, 64];
/// The side of a block in texels, for a whole map.
const BLOCK: usize = 16;
/// The most texels in a map whose labelled parts are tallied in blocks of 4 by 4, rather than 8 by 8.
const SMALL_MAP: usize = 1 << 21;
/// The weight of each scale, finest first. Coarse scales see through compression but have few cells.
const WEIGHTS: [f32; 4] = [1.0, 1.0, 0.6, 0.3];
/// A squared change of slope about that of one 8-bit step. Smaller changes hardly count.
const QUIET: f32 = 8e-5;
/// A texel this far outside the unit disc is background, not a normal.
const OUTSIDE_DISC: f32 = 1.3;

/// The curl test on a whole tangent-space map. It reads scattered parts, and stops once they settle the verdict.
pub fn curl(image: &Image, packing: Packing) -> Tally {
    let map = Map { image, packing, labels: None, block: BLOCK };
    let mut corners = map.tile_corners();
    corners.sort_by_key(|&[x, y]| ((x / TILE[0] * 0x1_0001 + y / TILE[1]) as u32).wrapping_mul(0x9E37_79B1));
    let (mut tally, mut done) = (Tally::default(), 0);
    while done < corners.len() && !tally.is_settled() {
        let next = corners.len().min((2 * done).max(8));
        map.measure(&corners[done..next]).iter().for_each(|(_, part)| tally += part);
        done = next;
    }
    tally
}

/// The curl test on each labelled part of a tangent-space map, such as its UV islands.
///
/// `labels` has one number for each texel, row by row; 0 leaves the texel out. The result is indexed by label.
/// Parts may be small, so blocks are smaller than in [`curl`]; one that holds several labels votes for its commonest alone.
///
/// # Panics
///
/// If `labels` is not as large as the image.
pub fn curl_by_label(image: &Image, packing: Packing, labels: &[u32]) -> Vec<Tally> {
    assert_eq!(labels.len(), image.width * image.height, "one label for each texel");
    let map = Map { image, packing, labels: Some(labels), block: if labels.len() <= SMALL_MAP { 4 } else { 8 } };
    let mut tallies = vec![Tally::default(); 1 + labels.iter().copied().max().unwrap_or(0) as usize];
    map.measure(&map.tile_corners()).iter().for_each(|(label, part)| tallies[*label as usize] += part);
    tallies
}

struct Map<'a> {
    image: &'a Image,
    packing: Packing,
    labels: Option<&'a [u32]>,
    block: usize,
}

impl Map<'_> {
    fn tile_corners(&self) -> Vec<[usize; 2]> {
        let row = |y| (0..self.image.width).step_by(TILE[0]).map(move |x| [x, y]);
        (0..self.image.height).step_by(TILE[1]).flat_map(row).collect()
    }

    /// The tallies of the labels in these tiles, in an order that does not depend on threads.
    fn measure(&self, corners: &[[usize; 2]]) -> Vec<(u32, Tally)> {
        let scratch = || (Row::default(), [0, 1, 2, 3].map(Slopes::new));
        let tiles = corners.par_iter().with_min_len(4).map_init(scratch, |(row, scales), &corner| {
            self.load(corner, row, &mut scales[0]);
            tally_tile(scales, self.block)
        });
        tiles.collect::<Vec<_>>().concat()
    }

    fn load(&self, [left, top]: [usize; 2], row: &mut Row, slopes: &mut Slopes) {
        let Image { width, height, .. } = *self.image;
        let layout = Layout { width: TILE[0].min(width - left), ..self.image.layout() };
        let ([x_channel, y_channel], (scale, offset)) = (self.packing.xy_channels(), self.packing.scale_and_offset());
        slopes.labels.fill(0);
        for y in top..height.min(top + TILE[1]) {
            let (from, to) = (y * width + left, (y - top) * TILE[0]);
            layout.unpack(&self.image.bytes()[from * self.image.pixel_bytes()..][..layout.row_bytes()], row);
            let labels = &mut slopes.labels[to..to + layout.width];
            match self.labels {
                Some(all) => labels.copy_from_slice(&all[from..from + layout.width]),
                None => labels.fill(1),
            }
            let texels = row[x_channel].iter().zip(&row[y_channel]);
            let targets = slopes.p[to..].iter_mut().zip(&mut slopes.q[to..]).zip(labels);
            vectorized!(for ((x, y), ((p, q), label)) in texels.zip(targets) {
                let (x, y) = (x * scale + offset, y * scale + offset);
                // z is rebuilt, since blue may be noisier or hold other data.
                let square = x * x + y * y;
                let run = 1.0 / (1.0 - square).max(0.04).sqrt();
                (*p, *q, *label) = (x * run, y * run, if square < OUTSIDE_DISC { *label } else { 0 });
            });
        }
    }
}

/// One scale of a tile. A row of zero labels follows the last, so that every texel starts a cell.
struct Slopes {
    scale: usize,
    p: Vec<f32>,
    q: Vec<f32>,
    labels: Vec<u32>,
}

impl Slopes {
    fn new(scale: usize) -> Self {
        let count = (TILE[0] >> scale) * ((TILE[1] >> scale) + 1) + 1;
        Self { scale, p: vec![0.0; count], q: vec![0.0; count], labels: vec![0; count] }
    }

    fn width(&self) -> usize {
        TILE[0] >> self.scale
    }

    /// Becomes `finer` at half the size. Texels of mixed labels get none.
    fn shrink(&mut self, finer: &Self) {
        let width = self.width();
        let mean = |[a, b]: [f32; 2], [c, d]: [f32; 2]| 0.25 * (a + b + c + d);
        let common = |[a, b]: [u32; 2], [c, d]: [u32; 2]| if (a == b) & (a == c) & (a == d) { a } else { 0 };
        vectorized!({
            halve(&finer.p, &mut self.p, width, mean);
            halve(&finer.q, &mut self.q, width, mean);
            halve(&finer.labels, &mut self.labels, width, common);
        })
    }

    /// The commonest label of a block, by a sample of it.
    fn owner(&self, column: usize, row: usize, block: usize) -> u32 {
        let (corner, step) = ((row * TILE[0] + column) * block, (block - 1) / 2);
        let sample: [u32; 9] = std::array::from_fn(|at| self.labels[corner + (at / 3 * TILE[0] + at % 3) * step]);
        if sample == [sample[0]; 9] {
            return sample[0];
        }
        let count = |label: &u32| sample.iter().filter(|&other| other == label && *label != 0).count();
        sample.into_iter().max_by_key(count).unwrap_or(0)
    }

    /// Adds this scale's curls to those of a row of blocks.
    fn vote(&self, block_row: usize, owners: &[u32], blocks: &mut [[f32; 4]]) {
        let (width, side) = (self.width(), self.width() / owners.len());
        let mut wanted = [0; TILE[0]];
        wanted.chunks_mut(side).zip(owners).for_each(|(columns, &owner)| columns.fill(owner));
        wanted[width - 1] = 0;
        let mut columns = [[0.0; TILE[0]]; 4];
        vectorized!(for y in block_row * side..(block_row + 1) * side {
            self.add_cells(y * width, &wanted[..width], &mut columns);
        });
        let weight = WEIGHTS[self.scale] / (side * side) as f32;
        for (reading, columns) in columns.iter().enumerate() {
            for (block, columns) in blocks.iter_mut().zip(columns.chunks(side)) {
                block[reading] += weight * columns.iter().sum::<f32>();
            }
        }
    }

    #[inline(always)]
    fn add_cells(&self, start: usize, wanted: &[u32], sums: &mut [[f32; TILE[0]]; 4]) {
        let width = wanted.len().min(TILE[0]);
        let (p, q) = (corners(&self.p, start, width), corners(&self.q, start, width));
        let labels = corners(&self.labels, start, width);
        for x in 0..width {
            let rightward = |f: [&[f32]; 4]| (f[1][x] - f[2][x]) + (f[3][x] - f[0][x]);
            let upward = |f: [&[f32]; 4]| (f[1][x] - f[2][x]) - (f[3][x] - f[0][x]);
            let (a, b, c, d) = (upward(p), rightward(q), rightward(p), upward(q));
            let is_owned = |corner: usize| labels[corner][x] == wanted[x];
            let counts = (wanted[x] != 0) & is_owned(0) & is_owned(1) & is_owned(2) & is_owned(3);
            let share = 1.0 / (a * a + b * b + c * c + d * d + QUIET);
            for (sums, curl) in sums.iter_mut().zip([a - b, a + b, c - d, c + d]) {
                sums[x] += if counts { curl * curl * share } else { 0.0 };
            }
        }
    }
}

/// The top left, top right, bottom left and bottom right values of a row of cells.
#[inline(always)]
fn corners<T>(plane: &[T], start: usize, width: usize) -> [&[T]; 4] {
    let (top, bottom) = (&plane[start..], &plane[start + width..]);
    [&top[..width], &top[1..][..width], &bottom[..width], &bottom[1..][..width]]
}

#[inline(always)]
fn halve<T: Copy>(fine: &[T], coarse: &mut [T], width: usize, merge: impl Fn([T; 2], [T; 2]) -> T) {
    for (pairs, row) in fine.as_chunks().0.chunks_exact(2 * width).zip(coarse.chunks_exact_mut(width)) {
        for ((value, &upper), &lower) in row.iter_mut().zip(&pairs[..width]).zip(&pairs[width..]) {
            *value = merge(upper, lower);
        }
    }
}

fn tally_tile(scales: &mut [Slopes; 4], block: usize) -> Vec<(u32, Tally)> {
    for scale in 1..scales.len() {
        let (finer, coarser) = scales.split_at_mut(scale);
        coarser[0].shrink(&finer[scale - 1]);
    }
    let mut tallies: Vec<(u32, Tally)> = Vec::new();
    for row in 0..TILE[1] / block {
        let owners: Vec<_> = (0..TILE[0] / block).map(|column| scales[0].owner(column, row, block)).collect();
        let mut blocks = vec![[0.0; 4]; owners.len()];
        scales
            .iter()
            .filter(|slopes| block >> slopes.scale > 0)
            .for_each(|slopes| slopes.vote(row, &owners, &mut blocks));
        for (owner, block) in owners.into_iter().zip(blocks).filter(|&(owner, _)| owner != 0) {
            let index = tallies.iter().position(|&(label, _)| label == owner).unwrap_or_else(|| {
                tallies.push((owner, Tally::default()));
                tallies.len() - 1
            });
            tallies[index].1.add_block(block);
        }
    }
    tallies
}
