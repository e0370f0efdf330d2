//! The curl where the relief turns: at corners, crossings and rivets.
//!
//! Straight relief holds most of the energy of panels and tiles, and shows no direction of green. The streaks that
//! padding leaves round UV islands are straight too, and show a random one. Without both, the rest is often plain.

use super::cells::{Sums, energy, is_straight};
use super::thresholds::*;
use super::zones::{ZONE_COUNT, Zones};
use crate::Green;

/// The scales at which a block has enough cells to tell a corner from a line.
const SCALES: usize = 3;

/// A direction of green that only the corners of a relief show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CornerVerdict {
    /// Which way green points, taking red to be right.
    pub green: Green,
    /// The standard errors by which it leads.
    pub z_score: f32,
    /// Whether hardly any corner disagrees.
    pub is_unanimous: bool,
}

/// The votes of the blocks whose slopes change in more than one direction, by scale.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corners([Votes; SCALES]);

/// Those of each zone of a map.
pub(super) struct ZonedCorners([Corners; ZONE_COUNT]);

/// Sums of votes from -1 for green down to 1 for green up.
#[derive(Clone, Copy, Debug, Default)]
struct Votes {
    sum: f32,
    magnitudes: f32,
    squares: f32,
    /// `sum` and `magnitudes` with each vote weighed by its block's energy.
    bold_sum: f32,
    bold_magnitudes: f32,
    energy: f32,
    /// The like votes for the axes as they are, against exchanged ones.
    against_exchange: f32,
}

impl Corners {
    /// Adds a block, given its sums at each scale.
    fn add_block(&mut self, scales: &[Sums]) {
        for (votes, sums) in self.0.iter_mut().zip(scales) {
            let [up, down, swapped, turned, ..] = *sums;
            let energy = energy(sums);
            let floor = CORNER_CURL_FLOOR * energy + 2.0 * QUIET_ENERGY;
            let margin = |own: f32, rival: f32| (rival - own) / (rival + own + floor);
            let vote = margin(up, down);
            if !is_straight(sums, MAX_CORNER_COHERENCE) && vote.abs() >= MIN_CORNER_VOTE {
                votes.add(Votes {
                    sum: vote,
                    magnitudes: vote.abs(),
                    squares: vote * vote,
                    bold_sum: vote * energy,
                    bold_magnitudes: vote.abs() * energy,
                    energy,
                    against_exchange: margin(up.min(down), swapped.min(turned)),
                });
            }
        }
    }

    fn add(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            own.add(other);
        }
    }

    /// The direction that one scale shows clearly, unless another scale or the boldest corners oppose it.
    pub fn verdict(&self) -> Option<CornerVerdict> {
        let by_clarity = |a: &&Votes, b: &&Votes| a.z_score().abs().total_cmp(&b.z_score().abs());
        let clearest = self.0.iter().max_by(by_clarity)?;
        let sign = clearest.sum.signum();
        let z_score = clearest.z_score().abs();
        let all = self.at_all_scales();

        let is_unanimous = sign * all.sum >= UNANIMOUS_AGREEMENT * all.magnitudes
            && sign * all.bold_sum >= UNANIMOUS_BOLD_AGREEMENT * all.bold_magnitudes;
        let least_z_score = if is_unanimous {
            UNANIMOUS_Z_SCORE
        } else {
            CORNER_Z_SCORE
        };
        let is_clear = z_score >= least_z_score && sign * clearest.sum >= CORNER_AGREEMENT * clearest.magnitudes;
        let is_opposed = self
            .0
            .iter()
            .any(|votes| sign * votes.z_score() <= -CORNER_VETO_Z_SCORE);
        let has_bold_consent = sign * all.bold_sum >= BOLD_CORNER_AGREEMENT * all.bold_magnitudes;
        let is_crosstalk = clearest.against_exchange < CORNER_CROSSTALK_RATIO * sign * clearest.sum;
        let green = if sign > 0.0 { Green::Up } else { Green::Down };
        (is_clear && !is_opposed && has_bold_consent && !is_crosstalk).then_some(CornerVerdict {
            green,
            z_score,
            is_unanimous,
        })
    }

    fn at_all_scales(&self) -> Votes {
        let mut all = Votes::default();
        self.0.iter().for_each(|&votes| all.add(votes));
        all
    }
}

impl Default for ZonedCorners {
    fn default() -> Self {
        Self([Corners::default(); ZONE_COUNT])
    }
}

impl ZonedCorners {
    /// Adds a block of the zone with this index, given its sums at each scale.
    pub fn add_block(&mut self, zone: usize, scales: &[Sums]) {
        self.0[zone].add_block(scales);
    }

    pub fn add(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.add(other);
        }
    }

    pub fn whole(&self) -> Corners {
        let mut whole = Corners::default();
        self.0.iter().for_each(|zone| whole.add(zone));
        whole
    }

    /// The zones whose corners all show `green` by at least this z-score, and the energy of those corners.
    pub fn zones_of(&self, green: Green, z_score: f32) -> Option<(Zones, f64)> {
        let mut zones = Zones::default();
        let mut energy = 0.0;
        for (index, zone) in self.0.iter().enumerate() {
            let shows = |it: CornerVerdict| it.green == green && it.is_unanimous && it.z_score >= z_score;
            if zone.verdict().is_some_and(shows) {
                zones.add(Zones::numbered(index));
                energy += f64::from(zone.at_all_scales().energy);
            }
        }
        (energy > 0.0).then_some((zones, energy))
    }
}

impl Votes {
    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.magnitudes += other.magnitudes;
        self.squares += other.squares;
        self.bold_sum += other.bold_sum;
        self.bold_magnitudes += other.bold_magnitudes;
        self.energy += other.energy;
        self.against_exchange += other.against_exchange;
    }

    fn z_score(&self) -> f32 {
        self.sum / self.squares.max(f32::MIN_POSITIVE).sqrt()
    }
}
