//! What kind of map an image is, and how it is stored, judged from a sample of its texels.

use std::borrow::Cow;

use strum::VariantArray;

use super::curl::Curl;
use super::sample::{Sample, Texel, length};
use super::thresholds::*;
use crate::adjust::undo_curve;
use crate::names::says_object_space;
use crate::packing::{SAMPLE_SIDE, change_xyz};
use crate::{Curve, Image, Packing, is_grey};

/// The fewest labelled texels that are surveyed by themselves.
const MIN_LABELLED: usize = 16;

tangentry_io::named! {
    /// What an image holds.
    pub enum Kind {
        /// Tangent-space normals.
        Tangent,
        /// Object-space normals.
        Object,
        /// One grey value: heights, or another scalar such as roughness.
        Height,
        /// Colour, several scalars packed together, or normals in a layout that is no [`Packing`].
        Color,
    }
}

tangentry_io::named! {
    /// A way in which z is stored wrongly.
    pub enum BlueFault {
        /// It is negated: flat reads (128, 128, 0).
        Flipped,
        /// Blue runs from 0 to 1 rather than from -1 to 1.
        ZeroToOne,
        /// Red and blue are exchanged: flat reads (255, 128, 128).
        InRed,
    }
}

impl BlueFault {
    /// Undoes it in a map that holds x, y and z in red, green and blue.
    pub fn undo_in(self, image: &mut Image) {
        image.change_rows(|_, row| change_xyz(row, |rgb| self.undo(rgb)));
    }

    fn undo(self, [r, g, b]: [f32; 3]) -> [f32; 3] {
        match self {
            Self::Flipped => [r, g, 1.0 - b],
            Self::ZeroToOne => [r, g, (b + 1.0) / 2.0],
            Self::InRed => [b, g, r],
        }
    }
}

/// What a sample of an image's texels shows. The figures are with `curve` and `blue_fault` undone.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Survey {
    /// What the image holds.
    pub kind: Kind,
    /// Where its vectors are.
    pub packing: Packing,
    /// A colour curve that was wrongly applied to the vectors.
    pub curve: Option<Curve>,
    /// What is wrong with z.
    pub blue_fault: Option<BlueFault>,
    /// The red and green of flat, from 0 to 1, where another tone curve has moved them off one half.
    pub biased_flat: Option<f32>,
    /// Whether blue only roughly follows the tilt, as many image filters leave it.
    #[serde(skip)]
    pub has_inexact_z: bool,
    /// Whether alpha holds something besides the vector and full opacity.
    pub alpha_holds_data: bool,
    /// The median of how far the vectors' lengths are from 1.
    pub length_error: f32,
    /// The lengths that a tenth of the vectors lie below, and above.
    pub length_range: [f32; 2],
    /// The fraction of the vectors that point below the surface.
    pub below_surface: f32,
    /// The mean angle between the vectors and +z, in degrees.
    pub mean_tilt: f32,
    /// The mean vector.
    pub mean: [f32; 3],
}

/// One way to account for an image's texels.
struct Decoding<'a> {
    kind: Kind,
    packing: Packing,
    curve: Option<Curve>,
    blue_fault: Option<BlueFault>,
    sample: Sample<'a>,
}

impl Survey {
    /// Surveys a whole image.
    pub fn of(image: &Image) -> Self {
        let texels = image
            .sample_positions(sample_side(image))
            .map(|(x, y)| Texel::at(image, x, y));
        Self::of_texels(image, texels.collect())
    }

    /// What it shows of an image whose file has this name. Only the name can show that a map is in object space when
    /// its mesh faces mostly one way.
    pub fn named(self, name: &str) -> Self {
        if says_object_space(name) && self.is_normal_map() && self.packing.stores_z() && self.curve.is_none() {
            return Self {
                kind: Kind::Object,
                blue_fault: None,
                biased_flat: None,
                ..self
            };
        }
        self
    }

    /// Surveys the texels whose entry in `labels`, row by row, is not 0; or all, if hardly any is.
    pub fn of_labelled(image: &Image, labels: &[u32]) -> Self {
        let places = image.sample_positions(2 * sample_side(image));
        let covered = places.filter(|&(x, y)| labels[y * image.width + x] != 0);
        let texels: Vec<_> = covered.map(|(x, y)| Texel::at(image, x, y)).collect();
        if texels.len() < MIN_LABELLED {
            Self::of(image)
        } else {
            Self::of_texels(image, texels)
        }
    }

    /// Whether the image holds normals of either space.
    pub fn is_normal_map(&self) -> bool {
        matches!(self.kind, Kind::Tangent | Kind::Object)
    }

    /// Whether it holds unit tangent-space normals just as they should be stored, which other pictures seldom do by
    /// chance.
    pub fn is_plain_normal_map(&self) -> bool {
        let is_undamaged = self.curve.is_none() && self.blue_fault.is_none();
        let is_centred = self.mean[0].hypot(self.mean[1]) < OFF_CENTRE;
        let is_unit = self.packing.stores_z() && self.length_error < UNIT_ERROR;
        self.kind == Kind::Tangent && is_undamaged && is_centred && is_unit
    }

    /// The surveyed image with `curve` and `blue_fault` undone.
    pub fn restored<'a>(&self, image: &'a Image) -> Cow<'a, Image> {
        let mut image = Cow::Borrowed(image);
        if let Some(curve) = self.curve {
            undo_curve(image.to_mut(), curve);
        }
        if let Some(fault) = self.blue_fault {
            fault.undo_in(image.to_mut());
        }
        image
    }

    /// The curl test on the surveyed image, if it is a tangent-space map.
    pub fn curl(&self, image: &Image) -> Option<Curl> {
        (self.kind == Kind::Tangent).then(|| Curl::of(&self.restored(image), self.packing))
    }

    fn of_texels(image: &Image, mut texels: Vec<Texel>) -> Self {
        let packing = Packing::detect(image);
        let has_alpha = texels.iter().any(|texel| texel.rgba[3] < 0.99);
        texels.retain(|texel| texel.rgba.iter().all(|value| value.is_finite()));
        if packing != Packing::Signed && !texels.iter().all(Texel::is_background) {
            texels.retain(|texel| !texel.is_background());
        }
        let as_normals = match packing {
            _ if is_grey(image) && !packing.uses_alpha() => None,
            Packing::Rgb | Packing::Signed => Decoding::with_z(image, &texels, packing),
            _ => Decoding::without_z(image, &texels, packing),
        };
        let Decoding {
            kind,
            packing,
            curve,
            blue_fault,
            sample,
        } = as_normals.unwrap_or_else(|| {
            let kind = if is_grey(image) { Kind::Height } else { Kind::Color };
            Decoding {
                kind,
                ..Decoding::plain(&texels, Packing::Rgb)
            }
        });
        let may_be_biased = kind == Kind::Tangent && packing == Packing::Rgb && curve.is_none() && blue_fault.is_none();
        Self {
            kind,
            packing,
            curve,
            blue_fault,
            biased_flat: if may_be_biased {
                sample.bias().map(|bias| (bias + 1.0) / 2.0)
            } else {
                None
            },
            has_inexact_z: packing.stores_z() && sample.has_inexact_z(),
            alpha_holds_data: has_alpha && !packing.uses_alpha(),
            length_error: sample.length_error,
            length_range: [0.1, 0.9].map(|fraction| sample.quantile(fraction, length)),
            below_surface: sample.below_surface(),
            mean_tilt: sample.average(|[x, y, z]| (x * x + y * y).sqrt().atan2(z)).to_degrees(),
            mean: sample.mean,
        }
    }
}

impl<'a> Decoding<'a> {
    fn plain(texels: &'a [Texel], packing: Packing) -> Self {
        let sample = Sample::new(texels, packing, |rgb| rgb);
        Self {
            kind: Kind::Tangent,
            packing,
            curve: None,
            blue_fault: None,
            sample,
        }
    }

    /// Normals in red, green and blue, under the first explanation that fits, the commonest first.
    fn with_z(image: &Image, texels: &'a [Texel], packing: Packing) -> Option<Self> {
        let stored = Self::plain(texels, packing);
        let sample = &stored.sample;
        let with_fault = |fault: BlueFault| {
            let sample = Sample::new(texels, packing, |rgb| fault.undo(rgb));
            let fits = packing == Packing::Rgb && sample.is_centred() && sample.is_unit() && sample.faces_out();
            fits.then_some(Self {
                blue_fault: Some(fault),
                sample,
                ..stored
            })
        };
        let with_curve = |&curve: &Curve| {
            let sample = Sample::new(texels, packing, |rgb| rgb.map(|value| curve.undo(value)));
            let fits = sample.is_centred() && sample.faces_out() && sample.length_error < 2.0 * UNIT_ERROR;
            fits.then_some(Self {
                curve: Some(curve),
                sample,
                ..stored
            })
        };
        if sample.is_mostly_grey() {
            return None;
        }
        if sample.has_z_from_zero_to_one()
            && let Some(decoding) = with_fault(BlueFault::ZeroToOne)
        {
            return Some(decoding);
        }
        if packing == Packing::Rgb && !(sample.is_unit() && sample.has_far_side()) && sample.has_other_blue() {
            return Self::without_z(image, texels, Packing::PackedBlue);
        }
        let is_biased = sample.length_error < UNIT_ERROR && sample.bias().is_some_and(|bias| bias.abs() < OFF_CENTRE);
        if sample.faces_out() && (sample.is_unit() || sample.is_centred() || is_biased) {
            return Some(stored);
        }
        if sample.is_unit() {
            let misplaced = [BlueFault::Flipped, BlueFault::InRed].into_iter().find_map(with_fault);
            // A sprite may be steep all over, but only a whole object has a far side.
            let is_steep = sample.is_centred() && sample.below_surface() == 0.0;
            let kind = if is_steep { Kind::Tangent } else { Kind::Object };
            return misplaced.or_else(|| stored.sample.varies().then_some(Self { kind, ..stored }));
        }
        let is_strongly_biased =
            || sample.faces_out() && sample.varies_like_slopes() && Curl::of(image, packing).reading.is_some();
        Curve::VARIANTS
            .iter()
            .find_map(with_curve)
            .or_else(|| (stored.sample.has_full_blue() || is_strongly_biased()).then(|| Self::plain(texels, packing)))
    }

    /// Normals in two channels. No length vouches for those, so the curl is asked where the packing is in doubt.
    fn without_z(image: &Image, texels: &'a [Texel], packing: Packing) -> Option<Self> {
        let decoding = Self::plain(texels, packing);
        if !decoding.sample.has_slopes() {
            return None;
        }
        match packing {
            Packing::PackedBlue if !Curl::of(image, packing).is_surface() => None,
            // Some DXT5nm encoders copy y into red and blue.
            Packing::GreyAlpha if image.channels > 2 && Curl::of(image, packing).axes_swapped => {
                Some(Self::plain(texels, Packing::Dxt5nm))
            }
            _ => Some(decoding),
        }
    }
}

/// A full sample of a small image would take longer than decoding it.
fn sample_side(image: &Image) -> usize {
    ((image.width * image.height).isqrt() / 16).clamp(SAMPLE_SIDE / 2, SAMPLE_SIDE)
}
