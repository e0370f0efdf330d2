//! From the evidence to a judgement for each region.

use tangentry_maps::evidence::{Curl, Mixture, Reading};

use super::evidence::Evidence;
use super::judgement::{Judgement, Sign};
use super::turned::{UvTurn, picture_turn, uv_turn};
use super::{outliers, reading, scales, sign};
use crate::case::Case;
use crate::collect::group_by;
use crate::options::Turned;
use crate::problem::Doubt;
use crate::thresholds::VISIBLE_MIXED_ANGLE;

/// How a map is to be read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Orientation {
    /// That of most of the map first, if it has one.
    pub judgements: Vec<Judgement>,
    /// For each region, the index of its judgement, unless it gave too little evidence.
    by_region: Vec<Option<usize>>,
    /// Why the judgement of most of the map may be wrong.
    pub doubt: Option<Doubt>,
    /// The turn that puts the picture back on its UVs, where that is the fault.
    pub picture_turn: Option<Turned>,
    /// The turn of picture and UVs together, where that is the fault.
    pub uv_turn: Option<UvTurn>,
    /// What disagrees within the regions, where they do not disagree with one another.
    pub mixture: Option<Mixture>,
    /// The fraction of the telling relief that opposes the main judgement, where no outlier explains it.
    pub dissent: f32,
    /// The log-odds for green over red by the map's own evidence, where one of them is flipped.
    pub odds_for_green: Option<f32>,
    /// The mean degrees by which the seams are open as the map is rendered.
    pub seam_gap: Option<f32>,
}

impl Orientation {
    /// `curl` is that of all the case's regions, and `siblings` are the log-odds for green from the model's other maps.
    pub fn of(case: &Case, curl: &Curl, siblings: f32) -> Self {
        let evidence = Evidence::new(case, case.texels);
        let mut orientation = Self {
            by_region: vec![None; case.region_count()],
            seam_gap: evidence.seam_gap(),
            ..Self::default()
        };
        let mut current = evidence.rendered.clone();
        // Islands whose tangents are inverted may have been baked against them, so they are judged apart.
        let mut groups = group_by(used_regions(case), |&region| evidence.rendered[region]);
        groups.sort_by_key(|regions| std::cmp::Reverse(regions.len()));
        let is_one_group = groups.len() == 1;
        let curls: Vec<_> = groups
            .iter()
            .map(|regions| {
                if is_one_group {
                    scales::reconciled(&evidence, regions, *curl)
                } else {
                    curl_of(case, regions)
                }
            })
            .collect();

        for (regions, curl) in groups.iter().zip(&curls) {
            let Some(shown) = reading::of_regions(&evidence, regions, curl) else {
                continue;
            };
            let doubt = shown.doubt;
            let choice = sign::choose(&evidence, regions, shown, siblings);
            if orientation.judgements.is_empty() {
                orientation.doubt = doubt;
                orientation.odds_for_green = choice.odds_for_green;
            } else if doubt.is_some() {
                continue;
            }
            regions
                .iter()
                .for_each(|&region| current[region] = choice.judgement.axes);
            orientation.add(regions, choice.judgement);
        }

        let is_turned = |main: &&mut Judgement| (main.axes * case.material_axes()).reading() == Reading::Turned;
        if let Some(main) = orientation.judgements.first_mut().filter(is_turned) {
            orientation.picture_turn = picture_turn(&evidence, main);
        }
        if orientation.picture_turn.is_some() {
            // The mesh fits the turned picture, which is the second source.
            orientation.doubt = None;
            // Each region was judged by texels that are not its own.
            orientation.by_region.fill(Some(0));
            orientation.judgements.truncate(1);
            return orientation;
        }

        // A source that disputes the whole map would accuse its islands one by one.
        let is_disputed = orientation
            .main()
            .is_some_and(|main| matches!(main.sign, Sign::Contested { .. }));
        if orientation.doubt.is_some() || is_disputed {
            return orientation;
        }

        // The grain for which a flip was withheld would accuse the islands one by one too.
        if is_one_group && curls[0].reading != curl.reading && orientation.main().is_none() {
            orientation.mixture = curls[0].mixture;
            return orientation;
        }

        for (regions, curl) in groups.iter().zip(&curls) {
            // Under a faint layer of the other convention, an island with no other relief is no outlier.
            let is_faint_layer = |mixture: Mixture| mixture.zones.is_none() && mixture.angle < VISIBLE_MIXED_ANGLE;
            if regions.len() > 1 && !curl.mixture.is_some_and(is_faint_layer) {
                for outlier in outliers::find(&evidence, regions, &mut current) {
                    orientation.add(&outlier.regions, outlier.judgement);
                }
            }
        }
        if is_one_group && !orientation.judgements.iter().any(|judgement| judgement.is_outlier) {
            orientation.uv_turn = orientation.main().and_then(|main| uv_turn(&evidence, &groups[0], main));
            orientation.mixture = curl.mixture.filter(|_| !evidence.is_bent);
            orientation.dissent = if evidence.is_bent { 0.0 } else { curl.dissent };
        }
        orientation
    }

    /// The judgement of most of the map.
    pub fn main(&self) -> Option<&Judgement> {
        self.judgements.first().filter(|judgement| !judgement.is_outlier)
    }

    pub fn of_region(&self, region: usize) -> Option<&Judgement> {
        self.by_region[region].map(|index| &self.judgements[index])
    }

    fn add(&mut self, regions: &[usize], judgement: Judgement) {
        regions
            .iter()
            .for_each(|&region| self.by_region[region] = Some(self.judgements.len()));
        self.judgements.push(judgement);
    }
}

/// In ascending order. Stacked islands share a region, and may leave a rim to another.
fn used_regions(case: &Case) -> Vec<usize> {
    let Some(layout) = case.layout else { return vec![1] };
    let mut regions: Vec<_> = layout.of_island.iter().map(|&region| region as usize).collect();
    regions.extend(
        case.probes
            .iter()
            .map(|probe| case.region_at(probe.texel_index(glam::Vec2::ZERO))),
    );
    regions.retain(|&region| region != 0);
    regions.sort_unstable();
    regions.dedup();
    regions
}

fn curl_of(case: &Case, regions: &[usize]) -> Curl {
    let mut kept = vec![0; case.region_count()];
    regions.iter().for_each(|&region| kept[region] = region as u32);
    let labels: Option<Vec<_>> = case
        .layout
        .map(|layout| layout.regions.iter().map(|&it| kept[it as usize]).collect());
    Curl::of_labelled(case.texels.image, case.texels.packing, labels.as_deref())
}
