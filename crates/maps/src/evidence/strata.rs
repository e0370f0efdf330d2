//! The blocks of a map, sorted so that unlike relief is not tallied together.
//!
//! A stratum is the blocks of one boldness at one scale. Each gives its own answer, which weighs as much as its
//! relief can be seen, so faint grain over the whole map cannot outvote a bold bake. Blocks that show a direction of
//! green by themselves are also counted by place.

use std::ops::Range;

use super::cells::{Block, Map, PATCH, SCALES, Sums, TILE, energy, is_straight};
use super::corners::ZonedCorners;
use super::tally::Tally;
use super::thresholds::*;
use super::zones::Zones;
use crate::Green;

/// How many classes of boldness there are.
const CLASSES: usize = 4;
/// The scales at which a block has enough cells to show a direction by itself.
const LOCAL_SCALES: usize = 3;
/// The sums of some tiles.
#[derive(Default)]
pub(super) struct Strata {
    /// By scale, finest first, and then by boldness.
    pub tallies: [[Tally; CLASSES]; SCALES + 1],
    /// The blocks that show green up, and those that show it down.
    pub places: [Places; 2],
    pub corners: ZonedCorners,
    /// How many blocks were read, with or without relief.
    pub area: usize,
}

/// The blocks that show one direction of green by themselves. Each scale counts apart.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Places {
    /// Those beside two others of their kind.
    pub blocks: u32,
    pub energy: f64,
    /// Those that have hardly any neighbour of another kind. The border of an island is too thin for that.
    pub inner_blocks: u32,
    /// The zones that `blocks` lie in, and those that `inner_blocks` do.
    pub zones: Zones,
    pub inner_zones: Zones,
}

impl Strata {
    /// Those of the tile at `corner`.
    pub fn of_tile(map: &Map, corner: [usize; 2]) -> Self {
        let Some(tile) = map.tile(corner) else {
            return Self {
                area: map.block_count(corner),
                ..Self::default()
            };
        };
        let mut strata = Self {
            area: tile.blocks.len(),
            ..Self::default()
        };
        for block in &tile.blocks {
            let texel = [0, 1].map(|axis| corner[axis] + block.position[axis] * map.gauge.block);
            let zone = Zones::index_at(texel, [map.image.width, map.image.height]);
            strata.corners.add_block(zone, &block.scales);
            for (scale, sums) in block.scales.into_iter().enumerate() {
                strata.tallies[scale][boldness(&sums)].add_block(sums, 1.0);
            }
        }
        for sums in tile.patches {
            strata.tallies[SCALES][boldness(&sums)].add_block(sums, (PATCH * PATCH) as f32);
        }
        for scale in 0..LOCAL_SCALES {
            strata.add_places(map, corner, &tile.blocks, scale);
        }
        strata
    }

    pub fn add(&mut self, other: &Self) {
        for (own, other) in self
            .tallies
            .as_flattened_mut()
            .iter_mut()
            .zip(other.tallies.as_flattened())
        {
            *own += other;
        }
        for (own, other) in self.places.iter_mut().zip(&other.places) {
            own.blocks += other.blocks;
            own.energy += other.energy;
            own.inner_blocks += other.inner_blocks;
            own.zones.add(other.zones);
            own.inner_zones.add(other.inner_zones);
        }
        self.corners.add(&other.corners);
        self.area += other.area;
    }

    /// The blocks of every boldness at some scales.
    pub fn tally(&self, scales: Range<usize>) -> Tally {
        let mut sum = Tally::default();
        for tally in self.tallies[scales].as_flattened() {
            sum += tally;
        }
        sum
    }

    /// The degrees by which relief of this summed energy tilts the normals, as a root mean square over the map.
    pub fn angle(&self, energy: f64) -> f32 {
        // A change is taken across two sides of a cell.
        ((energy / self.area.max(1) as f64).sqrt() / 2.0).to_degrees() as f32
    }

    fn add_places(&mut self, map: &Map, corner: [usize; 2], blocks: &[Block], scale: usize) {
        let side = map.gauge.block;
        let rows = TILE[1] / side;
        // For each direction, one bit for each block of a row, after a spare row and a spare column.
        let mut shown = [vec![0_u64; rows + 2], vec![0_u64; rows + 2]];
        for block in blocks {
            if let Some(green) = green_of(&block.scales[scale]) {
                shown[green as usize][block.position[1] + 1] |= 2 << block.position[0];
            }
        }
        for block in blocks {
            let [column, row] = block.position;
            for (places, shown) in self.places.iter_mut().zip(&shown) {
                if shown[row + 1] >> (column + 1) & 1 == 0 {
                    continue;
                }
                let alike = shown[row..row + 3]
                    .iter()
                    .map(|bits| (bits >> column & 0b111).count_ones())
                    .sum::<u32>();
                let span = |at: usize, count: usize| 3 - u32::from(at == 0) - u32::from(at + 1 == count);
                let around = span(column, TILE[0] / side) * span(row, rows);
                let texel = [corner[0] + column * side, corner[1] + row * side];
                let zone = Zones::at(texel, [map.image.width, map.image.height]);
                if alike >= 3 {
                    places.blocks += 1;
                    places.energy += f64::from(energy(&block.scales[scale]));
                    places.zones.add(zone);
                }
                if alike + 1 >= around {
                    places.inner_blocks += 1;
                    places.inner_zones.add(zone);
                }
            }
        }
    }
}

fn boldness(sums: &Sums) -> usize {
    let energy = energy(sums);
    (1..CLASSES as i32)
        .filter(|&class| energy >= QUIET_ENERGY * BOLDNESS_STEP.powi(class))
        .count()
}

/// The direction of green that one block shows beyond doubt.
///
/// A JPEG keeps only the brightness of faint relief, so red and green come out alike. That can look flipped, but
/// then it looks just as much as if the axes were exchanged. A slanted streak of padding, or the straight border of an
/// island, is no surface and shows either direction by chance.
fn green_of(sums: &Sums) -> Option<Green> {
    let [up, down, swapped, turned, ..] = *sums;
    let (green, least, most) = if up < down {
        (Green::Up, up, down)
    } else {
        (Green::Down, down, up)
    };
    let is_clear = most - least > BLOCK_MARGIN * (most + least);
    let is_telling = most - least > 2.0 * BLOCK_EVIDENCE * (energy(sums) + QUIET_ENERGY);
    let may_be_crosstalk = 2.0 * least >= swapped.min(turned);
    (is_clear && is_telling && !may_be_crosstalk && !is_straight(sums, STREAK_COHERENCE)).then_some(green)
}
