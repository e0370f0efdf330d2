//! The votes of a set of blocks in the curl test, and what they show.

use std::ops::AddAssign;

use strum::VariantArray;

use super::cells::{Sums, energy};
use super::thresholds::*;
use crate::Green;

tangentry_io::named! {
    /// A way to take a map's x and y. Negating both leaves the curl as it is, so each stands for two.
    pub enum Reading {
        /// `(x, y)`: green is up.
        AsIs,
        /// `(x, -y)`: green is down, or else red is flipped.
        Flipped,
        /// `(y, x)`: red and green are exchanged.
        Swapped,
        /// `(y, -x)`: the picture was turned by a quarter without its vectors.
        Turned,
    }
}

impl Reading {
    /// Which way green points, taking red to be right, unless the axes are exchanged.
    pub fn green(self) -> Option<Green> {
        match self {
            Self::AsIs => Some(Green::Up),
            Self::Flipped => Some(Green::Down),
            Self::Swapped | Self::Turned => None,
        }
    }

    /// What a flip of one axis makes of it.
    pub fn mirror_image(self) -> Self {
        match self {
            Self::AsIs => Self::Flipped,
            Self::Flipped => Self::AsIs,
            Self::Swapped => Self::Turned,
            Self::Turned => Self::Swapped,
        }
    }

    /// The other three.
    pub fn rivals(self) -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(move |&rival| rival != self)
    }
}

/// The curl that each [`Reading`] leaves in some blocks of a map. Each block has one vote however bold it is, so that
/// a few sharp edges cannot outvote the rest. Tallies of separate parts add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Blocks of texels that had any relief.
    pub blocks: u64,
    /// Their squared changes of slope, summed.
    pub(super) energy: f64,
    curl: [f64; 4],
    /// For each two readings, the sum over blocks of the square of their difference.
    scatter: [[f64; 4]; 4],
    /// The direction in which the slopes change, as a vector at twice its angle.
    direction: [f64; 2],
}

/// What a [`Tally`] shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shown {
    /// The blocks are a surface under this reading alone.
    Reading(Reading),
    /// x and y are exchanged, in one way or the other. Planks show no more.
    Exchanged,
}

impl Tally {
    /// Adds the vote of a block that covers `area` ordinary blocks.
    pub(super) fn add_block(&mut self, sums: Sums, area: f32) {
        let energy = energy(&sums);
        if energy == 0.0 || !energy.is_finite() {
            return;
        }
        let weight = 1.0 / (energy + QUIET_ENERGY);
        let [curl @ .., along, diagonal] = sums.map(|sum| f64::from(sum * weight));
        self.blocks += 1;
        self.energy += f64::from(energy * area);
        self.direction[0] += along;
        self.direction[1] += diagonal;
        for (first, own) in curl.into_iter().enumerate() {
            self.curl[first] += own;
            for (scatter, other) in self.scatter[first].iter_mut().zip(curl) {
                *scatter += (own - other).powi(2);
            }
        }
    }

    /// The curl left under `reading`, as a fraction of all the change in slope, summed over blocks.
    pub(super) fn curl(&self, reading: Reading) -> f64 {
        self.curl[reading as usize]
    }

    /// From 0 to 1, how far all the relief runs along one diagonal.
    pub(super) fn slant(&self) -> f64 {
        2.0 * self.direction[1].abs() / self.total_curl()
    }

    fn total_curl(&self) -> f64 {
        self.curl.iter().sum::<f64>() + 1e-9
    }

    /// By how many standard errors over the blocks `reading` leaves less curl than `rival`. It is at most the
    /// square root of the number of blocks.
    pub fn z_score(&self, reading: Reading, rival: Reading) -> f64 {
        (self.curl(rival) - self.curl(reading)) / (self.scatter[reading as usize][rival as usize] + 1e-9).sqrt()
    }

    /// How much less curl `reading` leaves than `rival`, from -1 to 1.
    pub fn margin(&self, reading: Reading, rival: Reading) -> f64 {
        let both = self.curl(rival) + self.curl(reading);
        (self.curl(rival) - self.curl(reading)) / both.max(CURL_FLOOR * self.total_curl())
    }

    /// The least curl that any reading leaves, as a fraction of their mean: 0 for a surface and 1 for noise.
    pub(super) fn misfit(&self) -> f64 {
        4.0 * self.curl.into_iter().fold(f64::INFINITY, f64::min) / self.total_curl()
    }

    /// Flat maps, planks and grids show no reading.
    pub(super) fn shown(&self) -> Option<Shown> {
        let better = |reading: Reading| {
            let mirrored = reading.mirror_image();
            if self.curl(reading) <= self.curl(mirrored) {
                reading
            } else {
                mirrored
            }
        };
        let straight = better(Reading::AsIs);
        let crossed = better(Reading::Swapped);
        let swap_margin = MIN_SWAP_MARGIN.max(RIBBED_SWAP_MARGIN * self.ribbing(crossed, straight));
        let is_exchanged = self.leads(crossed, straight, swap_margin);
        let (best, other) = if is_exchanged {
            (crossed, straight)
        } else {
            (straight, crossed)
        };

        let gap = |reading: Reading| self.curl(reading.mirror_image()) - self.curl(reading);
        let is_crosstalk = self.leads(other, other.mirror_image(), 0.0) && gap(best) < CROSSTALK_RATIO * gap(other);
        let margin = MIN_GREEN_MARGIN.max(RIBBED_GREEN_MARGIN * self.ribbing(best, best.mirror_image()).powi(2));
        if self.leads(best, best.mirror_image(), margin) && !is_crosstalk {
            Some(Shown::Reading(best))
        } else {
            is_exchanged.then_some(Shown::Exchanged)
        }
    }

    fn leads(&self, reading: Reading, rival: Reading, margin: f64) -> bool {
        self.z_score(reading, rival) >= MIN_Z_SCORE && self.margin(reading, rival) >= margin
    }

    /// From 0 to 1, how far all the relief runs one way and every block prefers `reading` alike. A JPEG mixes red and
    /// green in fine ribs, and does so alike in every block, so that a wrong reading can lead.
    fn ribbing(&self, reading: Reading, rival: Reading) -> f64 {
        let straightness = 2.0 * self.direction[0].hypot(self.direction[1]) / self.total_curl();
        straightness * self.z_score(reading, rival) / (self.blocks.max(1) as f64).sqrt()
    }
}

impl AddAssign<&Self> for Tally {
    fn add_assign(&mut self, other: &Self) {
        self.blocks += other.blocks;
        self.energy += other.energy;
        let own = self
            .curl
            .iter_mut()
            .chain(self.scatter.as_flattened_mut())
            .chain(&mut self.direction);
        let others = other
            .curl
            .iter()
            .chain(other.scatter.as_flattened())
            .chain(&other.direction);
        own.zip(others).for_each(|(own, other)| *own += other);
    }
}
