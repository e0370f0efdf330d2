//! Meshes and UV islands that disagree with the rest of their map. An island is too small for any single source of
//! evidence, so the sources' standard errors are summed.

use super::evidence::{Evidence, curl_z_score};
use super::judgement::{Judgement, Sign};
use crate::axes::Axes;
use crate::collect::group_by;
use crate::statistics::EvidenceSource::{Bevels, Facets, Occlusion, Seams};
use crate::statistics::Statistics;
use crate::thresholds::*;

/// Some regions, and how they are to be read.
pub(super) struct Outlier {
    pub regions: Vec<usize>,
    pub judgement: Judgement,
}

/// Those of `regions` that are to be read otherwise than `current` says, which is brought up to date. A later one may
/// be a part of an earlier.
pub(super) fn find(evidence: &Evidence, regions: &[usize], current: &mut Vec<Axes>) -> Vec<Outlier> {
    let trusts_bevels = evidence.bears_out(Bevels, regions, current);
    let mut search = Search {
        evidence,
        current: current.clone(),
        trusts_mesh: true,
        trusts_bevels,
    };
    let mut outliers = search.run(regions);
    // Seams and facets count only if the map turns out to have been made for this mesh.
    let fits_mesh = |source| evidence.bears_out(source, regions, &search.current);
    if !outliers.is_empty() && !fits_mesh(Seams) && !fits_mesh(Facets) {
        search = Search {
            current: current.clone(),
            trusts_mesh: false,
            ..search
        };
        outliers = if evidence.is_bent {
            Vec::new()
        } else {
            search.run(regions)
        };
    }
    *current = search.current;
    outliers
}

struct Search<'a> {
    evidence: &'a Evidence<'a>,
    /// The best knowledge so far of how each region is to be read.
    current: Vec<Axes>,
    trusts_mesh: bool,
    trusts_bevels: bool,
}

impl Search<'_> {
    fn run(&mut self, regions: &[usize]) -> Vec<Outlier> {
        // Islands with too little relief to speak then follow their own mesh, and not a larger one.
        let mut outliers = self.among(self.whole_meshes(regions));
        outliers.extend(self.among(regions.iter().map(|&region| vec![region]).collect()));
        outliers
    }

    /// `regions` by mesh, where several meshes share the map and one has several.
    fn whole_meshes(&self, regions: &[usize]) -> Vec<Vec<usize>> {
        let case = self.evidence.case;
        let mut mesh_of_region = vec![0; case.region_count()];
        for (index, mapped) in case.meshes.iter().enumerate() {
            for triangle in 0..mapped.areas.len() {
                mesh_of_region[case.region_of(mapped, triangle)] = index;
            }
        }
        let mut meshes = group_by(regions.iter().copied(), |&region| mesh_of_region[region]);
        meshes.retain(|mesh| mesh.len() > 2 && mesh.len() < regions.len() && self.is_unanimous(mesh));
        meshes
    }

    /// Whether most of a mesh's regions have the curl against them, each by itself, and none has it on its side.
    fn is_unanimous(&self, regions: &[usize]) -> bool {
        let against = |&region: &usize| {
            let reading = self.current[region].reading();
            curl_z_score(&self.evidence.tally(&[region]), reading.mirror_image(), reading)
        };
        let accused = regions
            .iter()
            .map(against)
            .filter(|&z_score| z_score >= VETO_Z_SCORE)
            .count();
        2 * accused > regions.len() && regions.iter().map(against).all(|z_score| z_score > -OUTLIER_Z_SCORE)
    }

    fn among(&mut self, candidates: Vec<Vec<usize>>) -> Vec<Outlier> {
        let mut suspects: Vec<_> = candidates
            .into_iter()
            .filter_map(|it| Some((self.objection(&it)?, it)))
            .collect();
        // Two islands that meet only each other accuse each other, so each is tried again after the likelier.
        suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut outliers = Vec::new();
        for (_, regions) in suspects {
            if self.objection(&regions).is_some() {
                let judgement = self.judge(&regions);
                regions.iter().for_each(|&region| self.current[region] = judgement.axes);
                outliers.push(Outlier { regions, judgement });
            }
        }
        outliers
    }

    /// The standard errors by which the evidence favours another reading of some regions, if that is enough.
    fn objection(&self, regions: &[usize]) -> Option<f32> {
        let usual = self.current[regions[0]];
        let tally = self.evidence.tally(regions);
        let z_score = |axes: Axes| {
            let curl = curl_z_score(&tally, axes.reading(), usual.reading());
            if curl <= -VETO_Z_SCORE {
                return None;
            }
            let mesh = self.mesh_z_score(regions, axes, usual);
            // Where the mesh's own shape leaves curl, that counts against no region which the mesh bears out.
            let curl = if self.evidence.is_bent && mesh < -VETO_Z_SCORE {
                curl.min(0.0)
            } else {
                curl
            };
            let needed = if axes.swap == usual.swap {
                OUTLIER_Z_SCORE
            } else {
                EXCHANGED_OUTLIER_Z_SCORE
            };
            Some(curl + mesh).filter(|&sum| sum >= needed)
        };
        other_readings(usual).filter_map(z_score).reduce(f32::max)
    }

    /// How to read regions that are known to disagree. Their curl is taken at face value now.
    fn judge(&self, regions: &[usize]) -> Judgement {
        let usual = self.current[regions[0]];
        let tally = self.evidence.tally(regions);
        let z_score = |axes: Axes, rival: Axes| {
            tally.z_score(axes.reading(), rival.reading()) as f32 + self.mesh_z_score(regions, axes, rival)
        };
        let green = usual * Axes::FLIP_GREEN;
        let best = other_readings(usual).fold(green, |best, axes| if z_score(axes, best) > 0.0 { axes } else { best });
        let is_green_in_doubt = z_score(best, green) >= VETO_Z_SCORE;
        let axes = if z_score(best, green) >= UNUSUAL_Z_SCORE {
            best
        } else {
            green
        };
        let mut rivals = other_readings(usual).filter(|&rival| rival != axes);
        // A whole mesh comes from another tool. One island is as often mirrored left to right, which flips red.
        let is_green_likely = regions.len() > 1 || green == self.evidence.rendered[regions[0]];
        let inside_out = || self.evidence.compare(Occlusion, regions, -axes, axes).votes;
        let is_disputed = axes != green && inside_out().z_score() >= VETO_Z_SCORE;
        let sign = if is_disputed {
            Sign::Open
        } else if rivals.all(|rival| z_score(axes, rival) >= PREFERRED_Z_SCORE) {
            Sign::Shown
        } else if is_green_likely && !is_green_in_doubt {
            Sign::Assumed
        } else {
            Sign::Open
        };
        let votes = [Seams, Facets].map(|it| self.evidence.compare_amid(it, regions, [axes, usual], &self.current));
        let statistics = Statistics {
            curl_z_score: Some(tally.z_score(axes.reading(), usual.reading()) as f32),
            votes: votes
                .iter()
                .filter(|it| self.trusts_mesh && it.votes.margin() > 0.0)
                .map(|it| it.statistic())
                .collect(),
            ..Statistics::default()
        };
        Judgement {
            axes,
            sign,
            is_outlier: true,
            statistics,
        }
    }

    fn mesh_z_score(&self, regions: &[usize], axes: Axes, rival: Axes) -> f32 {
        let z_score = |source| {
            self.evidence
                .compare_amid(source, regions, [axes, rival], &self.current)
                .votes
                .discounted_z_score()
        };
        let bevels = if self.trusts_bevels {
            z_score(Bevels).clamp(-MAX_SECONDING_Z_SCORE, MAX_SECONDING_Z_SCORE)
        } else {
            0.0
        };
        if !self.trusts_mesh {
            return bevels;
        }
        let seams = z_score(Seams);
        // Seams and bevels are read at the same points, so only the stronger counts.
        z_score(Facets).min(MAX_SECONDING_Z_SCORE) + if bevels.abs() > seams.abs() { bevels } else { seams }
    }
}

fn other_readings(usual: Axes) -> impl Iterator<Item = Axes> {
    Axes::all().filter(move |axes| axes.reading() != usual.reading())
}
