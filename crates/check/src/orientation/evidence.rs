//! What the curl, the mesh and the material's other maps say of each region's axes.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use tangentry_maps::evidence::{Reading, Tally, curl_by_label};
use tangentry_maps::{Image, Packing};
use tangentry_scene::{Channel, Material, Texture, Wrap};

use crate::axes::Axes;
use crate::case::Case;
use crate::collect::{group_by, mean};
use crate::mesh::{Layout, PredictedSlope, Probe, SeamPoint, Shade, Texels, Votes};
use crate::mesh::{facet_predictions, scattered_points, seam_points, shade_predictions};
use crate::statistics::{EvidenceSource, SourceVotes};
use crate::subject::Companion;
use crate::thresholds::*;

/// One source's votes for a hypothesis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ballot {
    pub source: EvidenceSource,
    pub votes: Votes,
}

impl Ballot {
    /// Whether it has something to say for the hypothesis.
    pub fn is_clear(self) -> bool {
        self.votes.has(match self.source {
            EvidenceSource::Seams => CLEAR_SEAMS,
            EvidenceSource::Bevels => CLEAR_BEVELS,
            EvidenceSource::Facets | EvidenceSource::Heights => CLEAR_SLOPES,
            EvidenceSource::Occlusion => CLEAR_OCCLUSION,
            EvidenceSource::Color => CLEAR_COLOR,
        })
    }

    /// Whether it shows the hypothesis by itself.
    pub fn is_decisive(self) -> bool {
        match self.source {
            EvidenceSource::Seams => self.votes.has(DECISIVE_SEAMS),
            EvidenceSource::Facets => self.votes.has(DECISIVE_FACETS),
            _ => false,
        }
    }

    pub fn reversed(self) -> Self {
        Self {
            votes: self.votes.reversed(),
            ..self
        }
    }

    pub fn statistic(self) -> SourceVotes {
        SourceVotes {
            source: self.source,
            votes_for: self.votes.votes_for,
            votes_against: self.votes.votes_against,
        }
    }
}

/// A point of a seam, with the region and the stored vector on each side.
struct SeamSample<'a> {
    point: SeamPoint<'a>,
    regions: [usize; 2],
    vectors: [Vec3; 2],
}

impl SeamSample<'_> {
    /// The degrees by which it is open when each side is read through its `axes`.
    fn opening(&self, axes: [Axes; 2]) -> f32 {
        self.point
            .opening(|at, side| side.frames.own.decode(axes[at].apply(self.vectors[at])))
    }
}

/// Predicted slopes, by region.
type Predictions = Vec<Vec<PredictedSlope>>;

/// The samples of every source, filed by region. Sets of regions are given in ascending order.
pub(super) struct Evidence<'a> {
    pub case: &'a Case<'a>,
    /// What the renderer does to the stored vectors of each region.
    pub rendered: Vec<Axes>,
    /// Whether the mesh [bends strongly](Case::bends_strongly).
    pub is_bent: bool,
    texels: Texels<'a>,
    seams: Vec<SeamSample<'a>>,
    seams_of_region: Vec<Vec<usize>>,
    facets: Predictions,
    // These take reading a whole image, so they are gathered on demand.
    tallies: OnceLock<Vec<Tally>>,
    occlusion: OnceLock<Option<Predictions>>,
    heights: OnceLock<Option<Predictions>>,
    color: OnceLock<Option<Predictions>>,
}

impl<'a> Evidence<'a> {
    /// The evidence on `texels`, which are the case's own or a turned copy.
    pub fn new(case: &'a Case<'a>, texels: Texels<'a>) -> Self {
        let mut rendered = vec![case.material_axes()];
        for mapped in case.meshes {
            rendered.extend(
                mapped
                    .inversions
                    .iter()
                    .map(|&inversion| inversion * case.material_axes()),
            );
        }
        rendered.resize(case.region_count(), case.material_axes());

        let seams = if case.may_be_baked() {
            seam_samples(case, texels)
        } else {
            Vec::new()
        };
        let mut seams_of_region = vec![Vec::new(); case.region_count()];
        for (
            index,
            &SeamSample {
                regions: [first, second],
                ..
            },
        ) in seams.iter().enumerate()
        {
            seams_of_region[first].push(index);
            if second != first {
                seams_of_region[second].push(index);
            }
        }
        let facets = if case.may_be_baked() {
            facet_predictions(&case.probes, texels)
        } else {
            Vec::new()
        };
        Self {
            case,
            rendered,
            is_bent: case.bends_strongly(),
            texels,
            seams,
            seams_of_region,
            facets: by_region(case, facets),
            tallies: OnceLock::new(),
            occlusion: OnceLock::new(),
            heights: OnceLock::new(),
            color: OnceLock::new(),
        }
    }

    /// The votes for `axes` over `rival` within some regions.
    pub fn compare(&self, source: EvidenceSource, regions: &[usize], axes: Axes, rival: Axes) -> Ballot {
        let within = |axes: Axes| move |region| regions.binary_search(&region).is_ok().then_some(axes);
        self.ballot(source, regions, &within(axes), &within(rival))
    }

    /// The same, and along their seams with other regions, which are read as `current` says.
    pub fn compare_amid(&self, source: EvidenceSource, regions: &[usize], pair: [Axes; 2], current: &[Axes]) -> Ballot {
        let [axes, rival] = pair.map(|axes| {
            move |region| {
                Some(if regions.binary_search(&region).is_ok() {
                    axes
                } else {
                    current[region]
                })
            }
        });
        self.ballot(source, regions, &axes, &rival)
    }

    /// Whether a source clearly prefers reading some regions as `current` says to a mirror image of that, and so
    /// was not made without regard to the map.
    pub fn bears_out(&self, source: EvidenceSource, regions: &[usize], current: &[Axes]) -> bool {
        let flipped = |flip: Axes| move |region| regions.binary_search(&region).is_ok().then(|| flip * current[region]);
        let beats = |flip| {
            self.ballot(source, regions, &flipped(Axes::SAME), &flipped(flip))
                .is_clear()
        };
        beats(Axes::FLIP_GREEN) || beats(Axes::FLIP_RED)
    }

    /// The curl of some regions together.
    pub fn tally(&self, regions: &[usize]) -> Tally {
        let measure = || {
            let by_label = |layout: &Layout| curl_by_label(self.texels.image, self.texels.packing, &layout.regions);
            self.case.layout.map(by_label).unwrap_or_default()
        };
        let tallies = self.tallies.get_or_init(measure);
        let mut sum = Tally::default();
        regions
            .iter()
            .filter_map(|&region| tallies.get(region))
            .for_each(|tally| sum += tally);
        sum
    }

    /// The mean degrees by which the seams are open as the map is rendered, if there are enough to tell.
    pub fn seam_gap(&self) -> Option<f32> {
        let openings = self
            .seams
            .iter()
            .map(|seam| seam.opening(seam.regions.map(|region| self.rendered[region])));
        mean(openings).filter(|_| self.seams.len() >= MIN_EDGE_POINTS)
    }

    /// The votes of the samples in `regions` between two ways to read each region. A seam that leads to a region
    /// without one does not vote.
    fn ballot(
        &self,
        source: EvidenceSource,
        regions: &[usize],
        axes: &dyn Fn(usize) -> Option<Axes>,
        rival: &dyn Fn(usize) -> Option<Axes>,
    ) -> Ballot {
        let of_slopes = |predictions: &Predictions| {
            let mut votes = Votes::default();
            for &region in regions {
                let (Some(axes), Some(rival)) = (axes(region), rival(region)) else {
                    continue;
                };
                let vote = |slope: &PredictedSlope| (slope.agreement(axes) - slope.agreement(rival)) / 2.0;
                votes = votes + predictions[region].iter().map(vote).sum();
            }
            votes
        };
        let of_picture = |predictions: &Option<Predictions>| predictions.as_ref().map(of_slopes).unwrap_or_default();
        let openings = |seam: &SeamSample| {
            let [first, second] = seam.regions;
            Some([
                seam.opening([axes(first)?, axes(second)?]),
                seam.opening([rival(first)?, rival(second)?]),
            ])
        };
        let seams = self.seams_in(regions);
        let votes = match source {
            EvidenceSource::Seams => seams
                .filter_map(openings)
                .map(|[own, other]| SeamPoint::vote(own, other))
                .sum(),
            EvidenceSource::Bevels => {
                let hard = seams.filter(|seam| seam.point.is_hard());
                hard.filter_map(openings)
                    .map(|[own, other]| SeamPoint::bevel_vote(own, other))
                    .sum()
            }
            EvidenceSource::Facets => of_slopes(&self.facets),
            EvidenceSource::Occlusion => of_picture(self.occlusion.get_or_init(|| self.occlusion_predictions())),
            EvidenceSource::Heights => of_picture(self.heights.get_or_init(|| self.height_predictions())),
            EvidenceSource::Color => of_picture(self.color.get_or_init(|| self.color_predictions())),
        };
        Ballot { source, votes }
    }

    /// Each sample that has a side in `regions`, once.
    fn seams_in(&self, regions: &[usize]) -> impl Iterator<Item = &SeamSample<'a>> {
        regions.iter().flat_map(move |&region| {
            let seams = self.seams_of_region[region].iter().map(|&index| &self.seams[index]);
            seams.filter(move |seam| seam.regions[0] == region || regions.binary_search(&seam.regions[0]).is_err())
        })
    }

    /// From the materials' occlusion maps, or else from the one beside the map's file.
    fn occlusion_predictions(&self) -> Option<Predictions> {
        self.material_predictions(|material| {
            let (texture, channel) = material.occlusion_texture.as_ref()?;
            Some((texture, (*channel).into()))
        })
        .or_else(|| self.companion_predictions(Companion::Occlusion))
    }

    /// From the heights beside the map's file, or else from what it packs in blue, which is often heights.
    fn height_predictions(&self) -> Option<Predictions> {
        let has_data_in_blue = self.case.survey.packing == Packing::PackedBlue;
        let from_blue = || self.picture_predictions(self.case.stored, Channel::Blue.into());
        self.companion_predictions(Companion::Height)
            .or_else(|| has_data_in_blue.then(from_blue))
    }

    /// From the materials' colour textures, or else from the one that goes with the map's file.
    fn color_predictions(&self) -> Option<Predictions> {
        self.material_predictions(|material| Some((material.color_texture.as_ref()?, Shade::Luma)))
            .or_else(|| self.companion_predictions(Companion::Color))
            .or_else(|| self.nearby_predictions())
    }

    /// From the first picture beside the map's file whose shades follow its slopes, which shows that the two are a pair.
    fn nearby_predictions(&self) -> Option<Predictions> {
        let is_clear = |predictions: &Predictions| {
            let votes = |axes| {
                predictions
                    .iter()
                    .flatten()
                    .map(|slope| slope.agreement(axes))
                    .sum::<Votes>()
            };
            let readings = [Axes::SAME, Axes::FLIP_GREEN, Axes::FLIP_RED, Axes::FLIP_BOTH];
            readings.into_iter().any(|axes| votes(axes).has(CLEAR_COLOR))
        };
        let pictures = self
            .case
            .subject
            .surroundings
            .nearby_pictures(&self.case.map.relief.texture.image);
        let decoded = pictures.iter().filter_map(|picture| picture.image_once().ok());
        decoded
            .map(|pixels| self.picture_predictions(&pixels, Shade::Luma))
            .find(is_clear)
    }

    /// From the texture in one `slot` of the materials, if any has one that is placed like the map.
    fn material_predictions(&self, slot: fn(&Material) -> Option<(&Texture, Shade)>) -> Option<Predictions> {
        let texture_at = |probe: &Probe| {
            let placing = |texture: &Texture| (texture.uv_set, texture.image_from_uv);
            slot(&self.case.scene.materials[probe.mapped.material])
                .filter(|(texture, _)| placing(texture) == placing(&probe.mapped.texture))
        };
        let probes = self.case.probes.iter();
        let textured = probes.filter_map(|probe| Some((probe, texture_at(probe)?)));
        let by_image = group_by(textured, |(_, (texture, shade))| (Arc::as_ptr(&texture.image), *shade));
        if by_image.is_empty() {
            return None;
        }
        let mut predictions = Vec::new();
        for probes in by_image {
            let (first, (texture, shade)) = probes[0];
            let Ok(pixels) = texture.image.image_once() else {
                continue;
            };
            let points = probes.iter().map(|(probe, _)| probe.point);
            let wrap = first.mapped.texture.sampler.wrap;
            predictions.extend(shade_predictions(points, wrap, self.texels, &pixels, shade));
        }
        Some(by_region(self.case, predictions))
    }

    fn companion_predictions(&self, companion: Companion) -> Option<Predictions> {
        let surroundings = &self.case.subject.surroundings;
        let pixels = surroundings.companion(&self.case.map.relief.texture.image, companion)?;
        Some(self.picture_predictions(&pixels, Shade::Luma))
    }

    /// From an image that covers the same picture as the map.
    fn picture_predictions(&self, pixels: &Image, shade: Shade) -> Predictions {
        let points = scattered_points(self.texels);
        by_region(
            self.case,
            shade_predictions(points, [Wrap::Clamp; 2], self.texels, pixels, shade),
        )
    }
}

/// By how many standard errors `reading` leaves less curl than `rival`, discounted where it is by little.
pub(super) fn curl_z_score(tally: &Tally, reading: Reading, rival: Reading) -> f32 {
    let full_margin = if rival == reading.mirror_image() {
        FULL_GREEN_MARGIN
    } else {
        FULL_EXCHANGE_MARGIN
    };
    (tally.z_score(reading, rival) * (tally.margin(reading, rival).abs() / full_margin).min(1.0)) as f32
}

fn seam_samples<'a>(case: &'a Case<'a>, texels: Texels) -> Vec<SeamSample<'a>> {
    let mut samples = Vec::new();
    // Stacked islands would let the same texels vote many times.
    let mut seen = HashSet::new();
    for point in seam_points(case.meshes, |cut| cut.ends_island) {
        let vectors = point.0.map(|side| texels.vector(side.index()));
        let is_tilted = vectors.iter().any(|vector| vector.truncate().length() > MIN_SEAM_TILT);
        if is_tilted
            && point
                .0
                .map(|side| seen.insert(texels.cell(side.index())))
                .contains(&true)
        {
            let regions = point.0.map(|side| case.region_of(side.mapped, side.triangle));
            samples.push(SeamSample {
                point,
                regions,
                vectors,
            });
        }
    }
    samples
}

fn by_region(case: &Case, predictions: Vec<PredictedSlope>) -> Predictions {
    let mut filed = vec![Vec::new(); case.region_count()];
    let mut seen = HashSet::new();
    for prediction in predictions {
        if seen.insert(case.texels.cell(prediction.index)) {
            filed[case.region_at(prediction.index)].push(prediction);
        }
    }
    filed
}
