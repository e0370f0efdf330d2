//! Where the samples of a texel lie, and which face each of them is on.

use std::ops::Range;

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_raster::{SUBPIXELS, Sample, Visibility, sample_pattern};

use super::Tile;

/// A pinwheel with one sample against each side of the texel. No edge along the grid gets past all four, and their
/// mean is the centre.
const PILOT_SAMPLES: [Sample; 4] = [[8, 88], [168, 8], [248, 168], [88, 248]];
const CENTRE: Sample = [SUBPIXELS / 2; 2];

/// The samples that a texel may take.
pub(crate) struct Pattern {
    /// The full set from the centre outward, and then those that may do instead: the centre, and the pilot samples.
    pub samples: Vec<Sample>,
    full: usize,
}

impl Pattern {
    pub fn new(count: usize, only_at_edges: bool) -> Self {
        let mut samples = sample_pattern(count);
        samples.sort_by_key(|sample| sample.iter().map(|at| (at - SUBPIXELS / 2).pow(2)).sum::<i32>());
        if only_at_edges {
            samples.push(CENTRE);
        } else if count > PILOT_SAMPLES.len() {
            samples.push(CENTRE);
            samples.extend(PILOT_SAMPLES);
        }
        Self { samples, full: count }
    }

    pub(super) fn full(&self) -> Range<usize> {
        0..self.full
    }

    /// The centre, if it may do instead of the full set.
    pub(super) fn centre(&self) -> Option<usize> {
        (self.full < self.samples.len()).then_some(self.full)
    }

    pub(super) fn pilots(&self) -> Range<usize> {
        self.samples.len().min(self.full + 1)..self.samples.len()
    }

    pub(super) fn has_pilots(&self) -> bool {
        !self.pilots().is_empty()
    }

    /// The samples whose faces every tile needs. Many tiles need no others.
    pub(super) fn first_needed(&self) -> Range<usize> {
        self.centre().unwrap_or(0)..self.samples.len()
    }
}

/// The faces at each sample of a tile.
pub(crate) struct Planes {
    of_sample: Vec<Visibility>,
    has_full_set: bool,
}

impl Planes {
    pub fn new(pattern: &Pattern) -> Self {
        Self {
            of_sample: vec![Visibility::EMPTY; pattern.samples.len()],
            has_full_set: false,
        }
    }

    /// Moves on to a tile, for which it then holds the samples of [`Pattern::first_needed`].
    pub(super) fn begin<S: Simd>(&mut self, simd: S, tile: &Tile) {
        let samples = tile.pattern.first_needed();
        self.has_full_set = samples.start == 0;
        self.fill(simd, tile, samples);
    }

    /// Adds the rest.
    #[inline(always)]
    pub(super) fn complete<S: Simd>(&mut self, simd: S, tile: &Tile) {
        if !self.has_full_set {
            self.has_full_set = true;
            self.fill(simd, tile, tile.pattern.full());
        }
    }

    fn fill<S: Simd>(&mut self, simd: S, tile: &Tile, samples: Range<usize>) {
        let origin = tile.origin.map(|at| at as i32);
        let planes = &mut self.of_sample[samples.clone()];
        let samples = &tile.pattern.samples[samples];
        outlined!(simd, Visibility::fill(simd, planes, origin, samples, tile.triangles));
    }

    #[inline(always)]
    pub(super) fn of(&self, sample: usize) -> &Visibility {
        &self.of_sample[sample]
    }
}
