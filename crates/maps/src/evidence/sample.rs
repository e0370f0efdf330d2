//! A sample of an image's texels, read as vectors in one way, and the tests of whether they are normals.

use std::ops::Range;

use super::thresholds::*;
use crate::Packing;

/// The zones along each side of an image in which [`Sample::faces_out`] takes means.
const ZONES: usize = 6;

/// One texel of the sample.
#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub rgba: [f32; 4],
    zone: usize,
}

impl Texel {
    pub fn at(image: &crate::Image, x: usize, y: usize) -> Self {
        Self {
            rgba: image.pixel(x, y),
            zone: y * ZONES / image.height * ZONES + x * ZONES / image.width,
        }
    }

    /// Whether it is far outside the unit disc, is middle grey, or is normalised black, as is left between islands.
    pub fn is_background(&self) -> bool {
        let offsets = [0, 1, 2].map(|channel| (self.rgba[channel] - 0.5).abs());
        let is_grey = self.rgba[3] == 1.0 && offsets.iter().all(|&offset| offset < 0.01);
        let vector = [0, 1, 2].map(|channel| 2.0 * self.rgba[channel] - 1.0);
        offsets[0].min(offsets[1]) > 0.47 || is_grey || is_normalised_black(vector)
    }
}

/// Whether a vector is what a tool that normalises every texel makes of a black background: (54, 54, 201).
pub fn is_normalised_black([x, y, z]: [f32; 3]) -> bool {
    let component = 3.0_f32.sqrt().recip();
    [-x, -y, z].iter().all(|value| (value - component).abs() < 0.02)
}

#[derive(Clone)]
pub(super) struct Sample<'a> {
    texels: &'a [Texel],
    vectors: Vec<[f32; 3]>,
    pub mean: [f32; 3],
    /// The median of how far the lengths are from 1.
    pub length_error: f32,
}

impl<'a> Sample<'a> {
    /// The vectors of `texels`, once `restore` has changed their red, green and blue.
    pub fn new(texels: &'a [Texel], packing: Packing, restore: impl Fn([f32; 3]) -> [f32; 3]) -> Self {
        let vector = |&Texel { rgba: [r, g, b, a], .. }: &Texel| {
            let [r, g, b] = restore([r, g, b]);
            packing.vector([r, g, b, a])
        };
        let mut sample = Self {
            texels,
            vectors: texels.iter().map(vector).collect(),
            mean: [0.0; 3],
            length_error: 0.0,
        };
        sample.mean = [0, 1, 2].map(|axis| sample.average(|vector| vector[axis]));
        sample.length_error = sample.quantile(0.5, |vector| (length(vector) - 1.0).abs());
        sample
    }

    pub fn average(&self, of: impl Fn([f32; 3]) -> f32) -> f32 {
        self.vectors.iter().map(|&vector| of(vector)).sum::<f32>() / self.vectors.len().max(1) as f32
    }

    pub fn quantile(&self, fraction: f32, of: impl Fn([f32; 3]) -> f32) -> f32 {
        quantile(
            &mut self.vectors.iter().map(|&vector| of(vector)).collect::<Vec<_>>(),
            fraction,
        )
    }

    pub fn below_surface(&self) -> f32 {
        self.average(|[.., z]| f32::from(z < BELOW_SURFACE))
    }

    /// Whether many whole vectors point below the surface. Dark spots in blue give short ones.
    pub fn has_far_side(&self) -> bool {
        let is_whole = |vector| (length(vector) - 1.0).abs() < 2.0 * UNIT_ERROR;
        self.average(|vector| f32::from(vector[2] < BELOW_SURFACE && is_whole(vector))) > MANY_BELOW
    }

    pub fn off_centre(&self) -> f32 {
        self.mean[0].hypot(self.mean[1])
    }

    pub fn is_centred(&self) -> bool {
        self.off_centre() < OFF_CENTRE
    }

    pub fn is_unit(&self) -> bool {
        let is_plain = length(self.mean) >= NARROW_RANGE && !self.is_centred();
        self.length_error < if is_plain { PLAIN_UNIT_ERROR } else { UNIT_ERROR }
    }

    /// Whether most of it is one light or dark grey, whose vector has unit length by chance.
    pub fn is_mostly_grey(&self) -> bool {
        let spread = |[x, y, z]: [f32; 3]| x.max(y).max(z) - x.min(y).min(z);
        self.length_error < UNIT_ERROR && self.quantile(0.5, spread) < MIN_BIAS
    }

    pub fn varies(&self) -> bool {
        self.vectors.iter().any(|vector| *vector != self.vectors[0])
    }

    /// Whether the vectors gather round +z. Steep walls may dip below the surface, but each has another that faces
    /// it nearby.
    pub fn faces_out(&self) -> bool {
        if self.below_surface() <= MANY_BELOW {
            return self.mean[2] > MIN_MEAN_Z;
        }
        let mut sums = [[0.0; 3]; ZONES * ZONES];
        for (texel, vector) in self.texels.iter().zip(&self.vectors) {
            sums[texel.zone] = [0, 1, 2].map(|axis| sums[texel.zone][axis] + vector[axis]);
        }
        let used = sums.iter().filter(|&&sum| sum != [0.0; 3]);
        let facing_out = used.clone().filter(|[x, y, z]| *z > 2.0 * x.hypot(*y));
        self.is_centred() && facing_out.count() as f32 >= ZONES_FACING_OUT * used.count() as f32
    }

    /// Whether x and y alone look like slopes: around zero, within the disc, and unlike the red and green of a
    /// photograph, which rise and fall together.
    pub fn has_slopes(&self) -> bool {
        let correlation = self.average(|[x, y, _]| 2.0 * x * y) / (self.average(lean) + 1e-3);
        let outside_disc = self.average(|vector| f32::from(lean(vector) > 1.1));
        self.is_centred() && outside_disc < 0.1 && correlation < PHOTO_CORRELATION
    }

    /// Whether z is near 1 throughout, as in a painted map, wherever in the disc x and y lie.
    pub fn has_full_blue(&self) -> bool {
        self.average(|vector| f32::from(vector[2] > 0.9 && lean(vector) < 1.0)) > 0.95
    }

    /// Whether x and y are slopes but blue is not their z. Where a map is flattest, z is near 1 however carelessly
    /// it was scaled. Occlusion is white in most places, and has dark spots.
    pub fn has_other_blue(&self) -> bool {
        if self.off_centre() >= OFF_CENTRE / 2.0 || !self.has_slopes() {
            return false;
        }
        let median_lean = self.quantile(0.5, lean);
        let flattest = self.vectors.iter().filter(|&&vector| lean(vector) <= median_lean);
        let mut ratios: Vec<_> = flattest
            .map(|&vector| vector[2] / (1.0 - lean(vector)).max(0.04).sqrt())
            .collect();
        let dark_spots = ratios.iter().filter(|ratio| ratio.abs() < 0.5).count();
        if median_lean < 0.1 && dark_spots > ratios.len() / 30 {
            return true;
        }
        let [low, high] = [0.1, 0.9].map(|fraction| quantile(&mut ratios, fraction));
        let widest_range = if high < 0.85 { 0.2 } else { 0.3 };
        !self.is_unit() && (high - low > widest_range || high < 0.4)
    }

    /// Whether blue holds z from 0 to 1, and so falls twice as fast as it should.
    pub fn has_z_from_zero_to_one(&self) -> bool {
        self.fraction_falling(ZERO_TO_ONE_FALL)
            .is_some_and(|fraction| fraction >= ZERO_TO_ONE_FRACTION)
    }

    /// Whether hardly any tilted vector has the z that its x and y leave.
    pub fn has_inexact_z(&self) -> bool {
        self.fraction_falling(EXACT_FALL)
            .is_some_and(|fraction| fraction < EXACT_FRACTION)
    }

    /// The fraction of the tilted vectors whose z falls short of 1 by a `factor` of what a unit vector's would.
    fn fraction_falling(&self, factor: Range<f32>) -> Option<f32> {
        let tilted = self
            .vectors
            .iter()
            .filter(|&&vector| TELLING_LEAN.contains(&lean(vector)));
        let falls_so =
            |&&vector: &&[f32; 3]| factor.contains(&((1.0 - vector[2]) / (1.0 - (1.0 - lean(vector)).sqrt())));
        let count = tilted.clone().count();
        (count >= MIN_TILTED).then(|| tilted.filter(falls_so).count() as f32 / count as f32)
    }

    /// The x and y of flat, if both are off zero by the same amount, as a tone curve leaves them. Shingles and ramps
    /// lean along one axis alone.
    pub fn bias(&self) -> Option<f32> {
        let [x, y] = [0, 1].map(|axis| self.quantile(0.5, |vector| vector[axis]));
        let bias = (x + y) / 2.0;
        if bias.abs() < MIN_BIAS || (x - y).abs() > bias.abs() / 4.0 {
            return None;
        }
        let spread = self.quantile(0.5, |vector| (vector[0] - x).hypot(vector[1] - y));
        // Padding or a coloured background can draw the medians away from a flat that is right. More texels then lie
        // there than as far to the other side.
        let near = |flat: f32| self.average(|[x, y, _]| f32::from((x - flat).hypot(y - flat) < bias.abs() / 2.0));
        let has_right_flat = near(0.0) > near(2.0 * bias) + RIGHT_FLAT_FRACTION;
        (bias.abs() >= MIN_BIAS + spread / 4.0 && !has_right_flat).then_some(bias)
    }

    /// Whether x and y vary about their means, and not together as the shades of a photograph do.
    pub fn varies_like_slopes(&self) -> bool {
        let offsets = |[x, y, _]: [f32; 3]| [x - self.mean[0], y - self.mean[1], 0.0];
        let variance = self.average(|vector| lean(offsets(vector)));
        let covariance = self.average(|vector| offsets(vector)[0] * offsets(vector)[1]);
        variance > MIN_BIAS.powi(2) && 2.0 * covariance.abs() < PHOTO_CORRELATION * variance
    }
}

/// The squared sine of a unit vector's tilt.
fn lean([x, y, _]: [f32; 3]) -> f32 {
    x * x + y * y
}

pub(super) fn length([x, y, z]: [f32; 3]) -> f32 {
    (x * x + y * y + z * z).sqrt()
}

/// The value that `fraction` of `values` lie below.
fn quantile(values: &mut [f32], fraction: f32) -> f32 {
    if values.is_empty() {
        return 0.0;
    }
    *values
        .select_nth_unstable_by((values.len() as f32 * fraction) as usize, f32::total_cmp)
        .1
}
