//! The curl test: the slopes of a real surface have no curl.
//!
//! With slopes `p = x / z` and `q = y / z` and the picture's y pointing up, `∂p/∂y = ∂q/∂x`. Blocks of texels vote
//! for the [`Reading`] that comes nearest to that.

use rayon::prelude::*;

use super::cells::{Block, Gauge, Map, SCALES, TILE};
use super::strata::Strata;
use super::tally::{Reading, Shown, Tally};
use super::thresholds::*;
use super::zones::Zones;
use crate::{Green, Image, Packing};

/// For a whole map. Its finest detail is mostly rounding and compression, and costs the most to measure.
const COARSE: Gauge = Gauge { block: 16, halvings: 1 };
/// For a few texels, all of which are needed.
const FINE: Gauge = Gauge { block: 8, halvings: 0 };
/// The most texels in a whole map that is measured by [`FINE`].
const SMALL_WHOLE: usize = 256 * 256;
/// The most texels in a map whose labelled parts are tallied in blocks of 4 by 4.
const SMALL_LABELLED: usize = 1 << 21;
/// One in this many tiles is read before a verdict is taken as settled.
const SAMPLED: usize = 4;
/// The fewest tiles that are read, and twice as many as are worth a thread.
const MIN_TILES: usize = 4;

/// What the curl test shows of a whole tangent-space map.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Curl {
    /// The reading under which nearly all that can be seen is a surface. Flat maps, planks and grids have none, nor
    /// has a map that holds much of two.
    pub reading: Option<Reading>,
    /// Whether x and y are exchanged, which planks show even though they give no `reading`.
    pub axes_swapped: bool,
    /// The part that disagrees with the rest about green.
    pub mixture: Option<Mixture>,
    /// The standard errors by which the clearest relief shows `reading`, `axes_swapped` or `corners`.
    pub z_score: f32,
    /// How nearly the best reading is a surface: 1 exactly, and 0 no better than noise.
    pub fit: f32,
    /// Of the relief that shows a direction of green by itself, the fraction that opposes `reading`.
    pub dissent: f32,
    /// Whether every scale clearly shows `reading`, so that it is not that of a grain alone.
    pub is_plain_at_every_scale: bool,
    /// The direction that the corners of the relief show, if there is no `reading`. It is weaker evidence.
    pub corners: Option<Green>,
}

/// The lesser part of a map that holds both directions of green.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixture {
    /// Its direction.
    pub green: Green,
    /// The degrees by which it tilts the normals, as a root mean square over the whole map.
    pub angle: f32,
    /// Where it is; `None` for a layer of finer, coarser or fainter relief that lies over the rest.
    pub zones: Option<Zones>,
    /// Whether it is all thin lines, as the borders of an atlas's islands also leave.
    pub is_thin: bool,
}

impl Mixture {
    /// Its `angle` within the area that it fills.
    fn local_angle(&self) -> f32 {
        let area = self.zones.filter(|_| !self.is_thin).map_or(1.0, Zones::fraction);
        self.angle / area.sqrt()
    }
}

impl Curl {
    /// The curl test on a whole map.
    pub fn of(image: &Image, packing: Packing) -> Self {
        Self::of_labelled(image, packing, None)
    }

    /// The curl test on the texels that have a label, as for [`curl_by_label`].
    ///
    /// It reads a quarter of the map, spread so that any part 256 texels high is seen, and more until that is settled.
    pub fn of_labelled(image: &Image, packing: Packing, labels: Option<&[u32]>) -> Self {
        let gauge = if image.width * image.height <= SMALL_WHOLE {
            FINE
        } else {
            COARSE
        };
        let map = Map {
            image,
            packing,
            labels,
            gauge,
        };
        let mut corners = map.tile_corners();
        corners.sort_by_key(|&[x, y]| [0, 2, 1, 3][(2 * x / TILE[0] + y / TILE[1]) % SAMPLED]);
        let mut strata = Strata::default();
        let mut done = 0;
        loop {
            let next = (2 * done)
                .max(corners.len().div_ceil(SAMPLED))
                .max(MIN_TILES)
                .min(corners.len());
            for tile in each_tile(&corners[done..next], |corner| Strata::of_tile(&map, corner)) {
                strata.add(&tile);
            }
            done = next;
            let curl = Self::of_strata(&strata);
            if done == corners.len() || curl.is_settled(&strata) {
                return curl.or_by_corners(&strata);
            }
        }
    }

    /// Which way green points, taking red to be right.
    pub fn green(&self) -> Option<Green> {
        match self.reading {
            Some(reading) => reading.green(),
            None => self.corners,
        }
    }

    /// What the corners show, in place of nothing, or of what straight lines alone suggest.
    fn or_by_corners(self, strata: &Strata) -> Self {
        let Some(verdict) = strata.corners.whole().verdict() else {
            return self;
        };
        let is_open = match (self.green(), self.mixture) {
            (Some(green), None) => green != verdict.green && verdict.z_score >= OPPOSING_CORNER_Z_SCORE,
            (Some(_), Some(_)) => false,
            // Streaks pass for patches of either direction, but have no corners.
            (None, Some(mixture)) => mixture.zones.is_some() && verdict.is_unanimous,
            (None, None) => true,
        };
        if !is_open || strata.tally(0..SCALES).slant() > MAX_SLANT {
            return self;
        }
        Self {
            corners: Some(verdict.green),
            z_score: verdict.z_score,
            fit: self.fit,
            ..Self::default()
        }
    }

    fn of_strata(strata: &Strata) -> Self {
        // The mean of a patch does not filter fine relief out, so patches would count it twice.
        let whole = strata.tally(0..SCALES);
        let least_energy = MIN_SHOWN_FRACTION * whole.energy;

        let support = |reading| Support::of(strata, Shown::Reading(reading));
        let straight = [Reading::AsIs, Reading::Flipped].map(support);
        let crossed = [Reading::Swapped, Reading::Turned].map(support);
        let exchanged = Support::of(strata, Shown::Exchanged);
        let straight_energy = straight[0].energy + straight[1].energy;
        let crossed_energy = crossed[0].energy + crossed[1].energy + exchanged.energy;
        let crossed_z_score = exchanged.z_score.max(crossed[0].z_score).max(crossed[1].z_score);
        let is_crossed = crossed_energy > (DOMINANCE * straight_energy).max(least_energy);
        let axes_swapped = is_crossed && crossed_z_score >= SWAP_Z_SCORE;

        let [first, second] = if axes_swapped { crossed } else { straight };
        let (best, rival) = if first.weight >= second.weight {
            (first, second)
        } else {
            (second, first)
        };
        let interleaved = interleaved(strata, least_energy).filter(|_| !axes_swapped);
        let is_dominant = best.weight > DOMINANCE * rival.weight && is_crossed == axes_swapped;
        let is_shown = is_dominant && best.energy > least_energy && interleaved.is_none();
        let lesser_part = || {
            let green = rival.reading.green().filter(|_| best.energy > 0.0)?;
            match (patch(strata, green), layer(strata, green, least_energy)) {
                (Some(patch), Some(layer)) if layer.angle > patch.angle => Some(layer),
                (patch, layer) => patch.or(layer).or_else(|| zones(strata, green)),
            }
        };
        let reading = is_shown.then_some(best.reading);
        Self {
            reading,
            axes_swapped,
            mixture: interleaved
                .or_else(lesser_part)
                .filter(|mixture| mixture.local_angle() >= MIN_MIXED_ANGLE),
            z_score: if axes_swapped { crossed_z_score } else { best.z_score } as f32,
            fit: 1.0 - whole.misfit() as f32,
            dissent: best.reading.green().map_or(0.0, |green| dissent(strata, green)),
            is_plain_at_every_scale: reading.is_some_and(|reading| is_plain_at_every_scale(strata, reading)),
            corners: None,
        }
    }

    /// Whether red and green could be slopes at all.
    pub(super) fn is_surface(&self) -> bool {
        self.reading.is_some() || self.mixture.is_some() || self.fit > NO_SURFACE
    }

    /// Whether more of the same map could hardly change the verdict.
    fn is_settled(&self, strata: &Strata) -> bool {
        let Some(reading) = self.reading else { return false };
        let rival = reading.mirror_image();
        let has_rival_layer = strata.tallies.as_flattened().iter().any(|tally| {
            tally.z_score(rival, reading) > LAYER_Z_SCORE / 2.0 && tally.margin(rival, reading) > LAYER_MARGIN / 2.0
        });
        let has_rival_place = rival.green().is_some_and(|green| {
            let [own, other] = [green, green.opposite()].map(|green| strata.places[green as usize]);
            own.inner_blocks > MIN_PATCH_BLOCKS / 8 || own.energy > INTERLEAVED_FRACTION / 2.0 * other.energy
        });
        let has_rival_zone = rival
            .green()
            .is_some_and(|green| strata.corners.zones_of(green, ZONE_Z_SCORE / 2.0).is_some());
        f64::from(self.z_score) >= SETTLED_Z_SCORE && !has_rival_layer && !has_rival_place && !has_rival_zone
    }
}

/// The strata that show one thing.
#[derive(Clone, Copy)]
struct Support {
    reading: Reading,
    energy: f64,
    /// Their energy, as far as it bears the reading out.
    weight: f64,
    /// That of the clearest.
    z_score: f64,
}

impl Support {
    fn of(strata: &Strata, shown: Shown) -> Self {
        let (reading, rival) = match shown {
            Shown::Reading(reading) => (reading, reading.mirror_image()),
            Shown::Exchanged => (Reading::Swapped, Reading::AsIs),
        };
        let mut support = Self {
            reading,
            energy: 0.0,
            weight: 0.0,
            z_score: 0.0,
        };
        for tally in strata
            .tallies
            .as_flattened()
            .iter()
            .filter(|tally| tally.shown() == Some(shown))
        {
            support.energy += tally.energy;
            support.weight += tally.energy * tally.margin(reading, rival);
            support.z_score = support.z_score.max(tally.z_score(reading, rival));
        }
        support
    }
}

fn is_plain_at_every_scale(strata: &Strata, reading: Reading) -> bool {
    let rival = reading.mirror_image();
    (0..=SCALES).all(|scale| {
        let tally = strata.tally(scale..scale + 1);
        tally.z_score(reading, rival) >= MIN_Z_SCORE && tally.margin(reading, rival) >= PLAIN_MARGIN
    })
}

fn dissent(strata: &Strata, green: Green) -> f32 {
    let [own, other] = [green, green.opposite()].map(|green| strata.places[green as usize]);
    if other.blocks < MIN_INTERLEAVED_BLOCKS / 2 {
        return 0.0;
    }
    (other.energy / (own.energy + other.energy)) as f32
}

/// Features of both directions that are about as bold, so that neither is the map's.
fn interleaved(strata: &Strata, least_energy: f64) -> Option<Mixture> {
    let [up, down] = strata.places;
    let (green, lesser) = if up.energy < down.energy {
        (Green::Up, up)
    } else {
        (Green::Down, down)
    };
    let is_balanced = lesser.energy >= INTERLEAVED_FRACTION * (up.energy + down.energy);
    let has_area = |green| patch(strata, green).or(layer(strata, green, least_energy)).is_some();
    (is_balanced && up.blocks.min(down.blocks) >= MIN_INTERLEAVED_BLOCKS).then(|| Mixture {
        green,
        angle: strata.angle(lesser.energy),
        zones: Some(lesser.zones),
        is_thin: !(has_area(Green::Up) && has_area(Green::Down)),
    })
}

/// An area in which `green` is the direction, as when a stamp or a part of an atlas came from another tool.
fn patch(strata: &Strata, green: Green) -> Option<Mixture> {
    let [own, other] = [green, green.opposite()].map(|green| strata.places[green as usize]);
    let is_large = own.inner_blocks >= MIN_PATCH_BLOCKS.max((MIN_PATCH_FRACTION * other.blocks as f32) as u32);
    let zones = Some(own.inner_zones).filter(|zones| !zones.are_most());
    (is_large && other.blocks > 0).then(|| Mixture {
        green,
        angle: strata.angle(own.energy),
        zones,
        is_thin: false,
    })
}

/// The same where no block is clear by itself, as in a compressed photograph, but the corners of whole zones are.
fn zones(strata: &Strata, green: Green) -> Option<Mixture> {
    let (zones, energy) = strata.corners.zones_of(green, ZONE_Z_SCORE)?;
    Some(Mixture {
        green,
        angle: strata.angle(energy),
        zones: Some(zones).filter(|zones| !zones.are_most()),
        is_thin: false,
    })
}

/// Strata in which `green` is the direction, as when a layer of detail came from another tool than its base.
///
/// Bold relief leaves traces of either direction at coarse scales, so there a stratum needs `least_energy`.
fn layer(strata: &Strata, green: Green, least_energy: f64) -> Option<Mixture> {
    let reading = if green == Green::Up {
        Reading::AsIs
    } else {
        Reading::Flipped
    };
    let is_layer = |tally: &&Tally| {
        tally.shown() == Some(Shown::Reading(reading))
            && tally.z_score(reading, reading.mirror_image()) >= LAYER_Z_SCORE
            && reading
                .rivals()
                .all(|rival| tally.margin(reading, rival) >= LAYER_MARGIN)
    };
    let (fine, coarse) = strata.tallies.split_at(SCALES / 2);
    let coarse = coarse
        .as_flattened()
        .iter()
        .filter(|tally| tally.energy >= least_energy);
    let energy: f64 = fine
        .as_flattened()
        .iter()
        .chain(coarse)
        .filter(is_layer)
        .map(|tally| tally.energy)
        .sum();
    (energy > 0.0).then(|| Mixture {
        green,
        angle: strata.angle(energy),
        zones: None,
        is_thin: false,
    })
}

/// The curl test on each labelled part of a tangent-space map, such as its UV islands.
///
/// `labels` has one number for each texel, row by row; 0 leaves the texel out. The result is indexed by label.
/// Parts may be small, so blocks are small too; one that holds several labels votes for its commonest alone.
///
/// # Panics
///
/// If `labels` is not as large as the image.
pub fn curl_by_label(image: &Image, packing: Packing, labels: &[u32]) -> Vec<Tally> {
    assert_eq!(labels.len(), image.width * image.height, "one label for each texel");
    let gauge = if labels.len() <= SMALL_LABELLED {
        Gauge { block: 4, ..FINE }
    } else {
        FINE
    };
    let map = Map {
        image,
        packing,
        labels: Some(labels),
        gauge,
    };
    let mut tallies = vec![Tally::default(); 1 + labels.iter().copied().max().unwrap_or(0) as usize];
    let of_tiles = each_tile(&map.tile_corners(), |corner| {
        by_owner(&map.tile(corner).unwrap_or_default().blocks)
    });
    for (label, part) in of_tiles.iter().flatten() {
        tallies[*label as usize] += part;
    }
    tallies
}

/// What `measure` makes of each tile, in an order that does not depend on threads.
fn each_tile<T: Send>(corners: &[[usize; 2]], measure: impl Fn([usize; 2]) -> T + Sync) -> Vec<T> {
    corners
        .par_iter()
        .with_min_len(MIN_TILES / 2)
        .map(|&corner| measure(corner))
        .collect()
}

fn by_owner(blocks: &[Block]) -> Vec<(u32, Tally)> {
    let mut tallies: Vec<(u32, Tally)> = Vec::new();
    for block in blocks {
        let index = tallies
            .iter()
            .position(|&(label, _)| label == block.owner)
            .unwrap_or_else(|| {
                tallies.push((block.owner, Tally::default()));
                tallies.len() - 1
            });
        tallies[index].1.add_block(block.sums(), 1.0);
    }
    tallies
}
