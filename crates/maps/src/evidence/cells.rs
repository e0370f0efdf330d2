//! The curl in one tile of a map.
//!
//! Every cell of 2 by 2 texels measures the curl that each [`Reading`](super::Reading) leaves. The same is done on
//! coarser and coarser means, which see through rounding and compression. Cells are averaged in blocks. A change is
//! taken across its own cell, so at every scale it is an angle, and scales can be compared.
//!
//! It is the changes that are averaged, not the slopes. Shrinking the slopes would alias fine ribs into coarse ones
//! that run the other way, and look flipped.

use std::cell::RefCell;

use crate::rows::{Row, RowFormat};
use crate::{Image, Packing};

/// The texels across and down in a tile; they stay in a core's cache.
pub(super) const TILE: [usize; 2] = [256, 64];
/// How many scales are measured.
pub(super) const SCALES: usize = 4;
/// The side in blocks of a patch, whose mean change stands for all the scales that are coarser than a block.
pub(super) const PATCH: usize = 4;
/// The least z² that a slope is divided by. Steeper walls would outweigh all else.
const MIN_Z_SQUARED: f32 = 0.25;
/// Cells that are worked on together. The rows of every scale hold a whole number of such runs.
const RUN: usize = 16;
/// A texel this far outside the unit disc is background, not a normal.
const OUTSIDE_DISC: f32 = 1.3;

/// The curl under each reading, and then the direction in which the slopes change, as a vector at twice its angle.
pub(super) type Sums = [f32; 6];

/// The squared change of slope that some [`Sums`] were made from.
pub(super) fn energy(sums: &Sums) -> f32 {
    sums[..4].iter().sum::<f32>() / 2.0
}

/// Whether the slopes change in one direction with at least this `coherence`, from 0 to 1, as across a groove.
pub(super) fn is_straight(sums: &Sums, coherence: f32) -> bool {
    let [.., along, diagonal] = *sums;
    along * along + diagonal * diagonal >= (coherence * energy(sums)).powi(2)
}

/// The [`Sums`] of one cell, given `∂p/∂y`, `∂q/∂x`, `∂p/∂x` and `∂q/∂y`.
#[inline(always)]
fn sums_of([a, b, c, d]: [f32; 4]) -> Sums {
    let square = |value: f32| value * value;
    let rightward = square(b) + square(c);
    let upward = square(a) + square(d);
    [
        square(a - b),
        square(a + b),
        square(c - d),
        square(c + d),
        rightward - upward,
        2.0 * (a * c + b * d),
    ]
}

/// How a map is measured.
#[derive(Clone, Copy)]
pub(super) struct Gauge {
    /// The side of a block in texels.
    pub block: usize,
    /// How many times the cells are halved before the finest scale is measured.
    pub halvings: usize,
}

/// A map, and optionally a label for each texel, of which 0 leaves it out.
pub(super) struct Map<'a> {
    pub image: &'a Image,
    pub packing: Packing,
    pub labels: Option<&'a [u32]>,
    pub gauge: Gauge,
}

/// The curl of one tile.
#[derive(Default)]
pub(super) struct Tile {
    /// Those that have a label, row by row.
    pub blocks: Vec<Block>,
    pub patches: Vec<Sums>,
}

/// The curl of one block of a tile.
pub(super) struct Block {
    /// Its column and row among the tile's blocks.
    pub position: [usize; 2],
    /// Its commonest label, for which alone it was measured.
    pub owner: u32,
    /// The means over its cells at each scale, finest first.
    pub scales: [Sums; SCALES],
}

impl Block {
    /// The sums over all scales.
    pub fn sums(&self) -> Sums {
        std::array::from_fn(|at| self.scales.iter().map(|sums| sums[at]).sum())
    }
}

thread_local! {
    /// A tile's cells, and then their means, halved again and again. Clearing so much memory for each map would cost
    /// more than measuring a small one.
    static PYRAMID: RefCell<[Cells; SCALES + 1]> = RefCell::new(std::array::from_fn(Cells::new));
}

impl Map<'_> {
    /// The top left texel of each tile, row by row.
    pub fn tile_corners(&self) -> Vec<[usize; 2]> {
        let row = |y| (0..self.image.width).step_by(TILE[0]).map(move |x| [x, y]);
        (0..self.image.height).step_by(TILE[1]).flat_map(row).collect()
    }

    /// The tile at `corner`, unless it has no relief.
    pub fn tile(&self, corner: [usize; 2]) -> Option<Tile> {
        (!self.is_plain(corner)).then(|| PYRAMID.with_borrow_mut(|cells| self.measure(corner, cells)))
    }

    /// About how many labelled blocks the tile at `corner` has.
    pub fn block_count(&self, [left, top]: [usize; 2]) -> usize {
        if self
            .labels
            .is_some_and(|labels| labels[top * self.image.width + left] == 0)
        {
            return 0;
        }
        let across = TILE[0].min(self.image.width - left);
        let down = TILE[1].min(self.image.height - top);
        across * down / self.gauge.block.pow(2)
    }

    /// Whether every texel of the tile at a corner is the same.
    fn is_plain(&self, [left, top]: [usize; 2]) -> bool {
        let (&Image { width, height, .. }, step) = (self.image, self.image.pixel_bytes());
        let row = |y: usize| &self.image.bytes()[(y * width + left) * step..][..TILE[0].min(width - left) * step];
        let first = row(top);
        first[step..] == first[..first.len() - step] && (top..height.min(top + TILE[1])).all(|y| row(y) == first)
    }

    fn measure(&self, corner: [usize; 2], pyramid: &mut [Cells]) -> Tile {
        let Gauge { block, halvings } = self.gauge;
        let levels = (halvings + SCALES).min(block.ilog2() as usize + 1);
        self.load(corner, &mut pyramid[0]);
        for level in 1..levels {
            let (finer, coarser) = pyramid.split_at_mut(level);
            coarser[0].shrink(&finer[level - 1]);
        }
        let across = TILE[0] / block;
        let down = (self.image.height - corner[1]).min(TILE[1]).div_ceil(block);
        let new = |position| Block {
            position,
            owner: pyramid[0].owner(position, block),
            scales: Default::default(),
        };
        let mut blocks: Vec<_> = (0..across * down).map(|at| new([at % across, at / across])).collect();
        for blocks in blocks.chunks_mut(across) {
            for (scale, cells) in pyramid[halvings..levels].iter().enumerate() {
                cells.measure(blocks, scale);
            }
        }
        blocks.retain(|block| block.owner != 0);
        Tile {
            blocks,
            patches: pyramid[levels - 1].patches(),
        }
    }

    /// Fills `cells` from the tile at a corner and from the row and column after it.
    fn load(&self, [left, top]: [usize; 2], cells: &mut Cells) {
        let (row, mut upper, mut lower) = (&mut Row::default(), &mut Slopes::none(), &mut Slopes::none());
        self.read([left, top], row, upper);
        for y in 0..TILE[1] {
            self.read([left, top + y + 1], row, lower);
            let [a, b, c, d] = cells
                .changes
                .each_mut()
                .map(|plane| &mut plane[y * TILE[0]..][..TILE[0]]);
            let labels = &mut cells.labels[y * TILE[0]..][..TILE[0]];
            vectorized!(for x in 0..TILE[0] {
                let label = upper.labels[x];
                let others = [upper.labels[x + 1], lower.labels[x], lower.labels[x + 1]];
                let is_whole = (label != 0) & (label == others[0]) & (label == others[1]) & (label == others[2]);
                let rightward_and_upward = |upper: &Line<f32>, lower: &Line<f32>| {
                    let (rising, falling) = (upper[x + 1] - lower[x], lower[x + 1] - upper[x]);
                    if is_whole {
                        (rising + falling, rising - falling)
                    } else {
                        (0.0, 0.0)
                    }
                };
                (c[x], a[x]) = rightward_and_upward(&upper.p, &lower.p);
                (b[x], d[x]) = rightward_and_upward(&upper.q, &lower.q);
                labels[x] = if is_whole { label } else { 0 };
            });
            (upper, lower) = (lower, upper);
        }
    }

    fn read(&self, [left, y]: [usize; 2], row: &mut Row, slopes: &mut Slopes) {
        let Image { width, height, .. } = *self.image;
        if y >= height {
            return slopes.labels.fill(0);
        }
        let (layout, from) = (
            RowFormat {
                width: (TILE[0] + 1).min(width - left),
                ..self.image.row_format()
            },
            y * width + left,
        );
        layout.unpack(
            &self.image.bytes()[from * self.image.pixel_bytes()..][..layout.row_bytes()],
            row,
        );
        let labels = &mut slopes.labels[..layout.width];
        match self.labels {
            Some(all) => labels.copy_from_slice(&all[from..from + layout.width]),
            None => labels.fill(1),
        }
        let ([x_channel, y_channel], (scale, offset)) = (self.packing.xy_channels(), self.packing.scale_and_offset());
        let texels = row[x_channel].iter().zip(&row[y_channel]);
        let targets = slopes.p.iter_mut().zip(&mut slopes.q).zip(labels);
        vectorized!(for ((x, y), ((p, q), label)) in texels.zip(targets) {
            let (x, y) = (x * scale + offset, y * scale + offset);
            // z is rebuilt, since blue may be noisier or hold other data.
            let square = x * x + y * y;
            let run = 1.0 / (1.0 - square).max(MIN_Z_SQUARED).sqrt();
            (*p, *q, *label) = (x * run, y * run, if square < OUTSIDE_DISC { *label } else { 0 });
        });
    }
}

/// A row of a tile, and the texel after it.
type Line<T> = [T; TILE[0] + 1];

struct Slopes {
    p: Line<f32>,
    q: Line<f32>,
    labels: Line<u32>,
}

impl Slopes {
    fn none() -> Self {
        Self {
            p: [0.0; _],
            q: [0.0; _],
            labels: [0; _],
        }
    }
}

/// One scale of a tile. A cell without a label has no change.
struct Cells {
    width: usize,
    /// `∂p/∂y`, `∂q/∂x`, `∂p/∂x` and `∂q/∂y`, each times two sides of a cell.
    changes: [Vec<f32>; 4],
    labels: Vec<u32>,
}

impl Cells {
    fn new(halvings: usize) -> Self {
        let [width, height] = TILE.map(|side| side >> halvings);
        Self {
            width,
            changes: std::array::from_fn(|_| vec![0.0; width * height]),
            labels: vec![0; width * height],
        }
    }

    /// Becomes `finer` at half the size, through the filter 1, 3, 3, 1 both ways.
    fn shrink(&mut self, finer: &Self) {
        let (width, wide, last) = (self.width, finer.width, finer.labels.len() / finer.width - 1);
        // Cells of two labels get one that no block has.
        let shared = |a: u32, b: u32| {
            if (a == 0) | (b == 0) | (a == b) {
                a | b
            } else {
                u32::MAX
            }
        };
        // One row of `finer`, filtered down its columns, between zeros.
        let mut line = [0.0; TILE[0] + 2 * RUN];
        vectorized!(for y in 0..self.labels.len() / width {
            let starts = [(2 * y).saturating_sub(1), 2 * y, 2 * y + 1, last.min(2 * y + 2)].map(|row| row * wide);
            for x in (0..width).step_by(RUN) {
                let upper: [_; 2 * RUN] = run(&finer.labels, starts[1] + 2 * x);
                let lower: [_; 2 * RUN] = run(&finer.labels, starts[2] + 2 * x);
                let columns: [_; 2 * RUN] = lanes(|at| shared(upper[at], lower[at]));
                put(&mut self.labels, y * width + x, |at| {
                    shared(columns[2 * at], columns[2 * at + 1])
                });
            }
            for (from, to) in finer.changes.iter().zip(&mut self.changes) {
                for x in (0..wide).step_by(RUN) {
                    let [a, b, c, d]: [[f32; RUN]; 4] = lanes(|row| run(from, starts[row] + x));
                    put(&mut line, RUN + x, |at| (a[at] + d[at]) + 3.0 * (b[at] + c[at]));
                }
                for x in (0..width).step_by(RUN) {
                    let [a, b, c]: [[f32; 2 * RUN]; 3] = lanes(|shift| run(&line, RUN + 2 * x + shift - 1));
                    let sums: [_; 2 * RUN] = lanes(|at| 2.0 * b[at] + (a[at] + c[at]));
                    put(to, y * width + x, |at| (sums[2 * at] + sums[2 * at + 1]) / 32.0);
                }
            }
        })
    }

    /// The commonest label of a block, by a sample of it.
    fn owner(&self, [column, row]: [usize; 2], block: usize) -> u32 {
        let (corner, step) = ((row * TILE[0] + column) * block, (block - 1) / 2);
        let sample: [u32; 9] = std::array::from_fn(|at| self.labels[corner + (at / 3 * TILE[0] + at % 3) * step]);
        if sample == [sample[0]; 9] {
            return sample[0];
        }
        let count = |label: &u32| sample.iter().filter(|&other| other == label && *label != 0).count();
        sample.into_iter().max_by_key(count).unwrap_or(0)
    }

    /// The sums of each square of [`PATCH`] cells, taken as one cell.
    fn patches(&self) -> Vec<Sums> {
        let across = self.width / PATCH;
        let mut changes = vec![[0.0; 4]; self.labels.len() / (PATCH * PATCH)];
        for (term, plane) in self.changes.iter().enumerate() {
            for (y, row) in plane.chunks(self.width).enumerate() {
                for (x, cells) in row.chunks(PATCH).enumerate() {
                    changes[y / PATCH * across + x][term] += cells.iter().sum::<f32>() / PATCH as f32;
                }
            }
        }
        changes.into_iter().map(sums_of).collect()
    }

    /// Sets one scale's sums in a whole row of blocks.
    fn measure(&self, blocks: &mut [Block], scale: usize) {
        let side = self.width / blocks.len();
        let row = blocks[0].position[1];
        let weight = 1.0 / (side * side) as f32;
        let shift = side.ilog2();
        vectorized!(for (index, blocks) in blocks.chunks_mut(RUN / side).enumerate() {
            let (owners, mut sums): ([_; RUN], _) = (lanes(|at| blocks[at >> shift].owner), [[0.0; RUN]; _]);
            for y in row * side..(row + 1) * side {
                self.add_cells(y * self.width + index * RUN, owners, &mut sums);
            }
            for (term, mut sums) in sums.into_iter().enumerate() {
                for _ in 0..shift {
                    sums = lanes(|at| sums[2 * at % RUN] + sums[(2 * at + 1) % RUN]);
                }
                blocks
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(block, sum)| block.scales[scale][term] = weight * sum);
            }
        })
    }

    /// Adds the run of cells at `start` to the [`Sums`] of its columns.
    #[inline(always)]
    fn add_cells(&self, start: usize, owners: [u32; RUN], sums: &mut [[f32; RUN]; 6]) {
        let [a, b, c, d]: [[f32; RUN]; 4] = lanes(|plane| run(&self.changes[plane], start));
        let labels: [_; RUN] = run(&self.labels, start);
        for x in 0..RUN {
            let weight = f32::from(labels[x] == owners[x]);
            let terms = sums_of([a[x], b[x], c[x], d[x]]);
            for term in 0..terms.len() {
                sums[term][x] += terms[term] * weight;
            }
        }
    }
}

// Whole runs are copied in and out, so that the compiler needs no checks for overlap and no loop for a remainder.

#[inline(always)]
fn run<T: Copy, const N: usize>(plane: &[T], start: usize) -> [T; N] {
    *plane[start..].first_chunk().expect("rows hold whole runs")
}

#[inline(always)]
fn put<T: Copy>(plane: &mut [T], start: usize, value: impl Fn(usize) -> T) {
    plane[start..][..RUN].copy_from_slice(&lanes::<T, RUN>(value));
}

/// Like [`std::array::from_fn`], but always inlined.
#[inline(always)]
fn lanes<T: Copy, const N: usize>(value: impl Fn(usize) -> T) -> [T; N] {
    let mut values = [value(0); N];
    for (at, slot) in values.iter_mut().enumerate() {
        *slot = value(at);
    }
    values
}
