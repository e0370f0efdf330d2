//! Regions that disagree with the rest of their map. One is too small for any single witness, so all are summed.

use glam::Vec2;

use super::readings::lead;
use super::witnesses::{Trial, Witness};
use super::{Court, Grounds, Part, Sign};
use crate::axes::Axes;

/// The summed standard errors from which a region dissents. A map has hundreds, each a chance of a false alarm.
const DISSENT: f32 = 5.5;
/// The same for preferring one way of reading it to each other way.
const PREFERRED: f32 = 2.5;
/// The same for blaming anything but green.
const UNUSUAL: f32 = 4.0;
/// The mean lean in degrees below which no reading of a region could be seen to be wrong.
const VISIBLE_LEAN: f32 = 1.0;

/// The standard errors by which the curl, the seams and the facets of a region each favour a way to read it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leads(pub [f32; 3]);

impl Leads {
    pub fn sum(self) -> f32 {
        self.0.iter().sum()
    }
}

impl Court<'_> {
    /// Those of `regions` that are to be read otherwise than they are settled so far.
    pub(super) fn dissenters(&mut self, regions: &[usize]) -> Vec<Part> {
        let mut suspects: Vec<_> =
            regions.iter().filter_map(|&region| Some((region, self.objection(region)?))).collect();
        let leans = if suspects.is_empty() { Vec::new() } else { self.mean_leans() };
        suspects.retain(|&(region, _)| leans[region] >= VISIBLE_LEAN);
        // Two islands that meet only each other accuse each other, so each is heard again after the likelier.
        suspects.sort_by(|a, b| b.1.sum().total_cmp(&a.1.sum()));
        let mut dissenters = Vec::new();
        for (region, _) in suspects {
            if let Some(leads) = self.objection(region) {
                let (axes, sign) = self.way_to_read(region);
                dissenters.push(Part {
                    regions: vec![region],
                    axes,
                    dissents: true,
                    grounds: Grounds::Summed(leads),
                    sign,
                });
                self.settled[region] = axes;
            }
        }
        dissenters
    }

    /// How far the witnesses favour another reading of a region, if that is enough.
    fn objection(&self, region: usize) -> Option<Leads> {
        let (rival, tally) = (self.settled[region], &self.tallies[region]);
        let heard = Axes::all().filter(|axes| axes.reading() != rival.reading()).filter_map(|axes| {
            let curl = Some(lead(tally, axes.reading(), rival.reading())).filter(|&curl| curl > -2.0)?;
            let [seams, facets] = self.mesh_leads(region, axes, rival);
            Some(Leads([curl, seams, facets]))
        });
        heard.max_by(|a, b| a.sum().total_cmp(&b.sum())).filter(|leads| leads.sum() >= DISSENT)
    }

    /// How to read a region that is known to dissent. Its curl is taken at face value now.
    fn way_to_read(&self, region: usize) -> (Axes, Sign) {
        let lead = |axes: Axes, rival: Axes| {
            self.tallies[region].score(axes.reading(), rival.reading()) as f32
                + self.mesh_leads(region, axes, rival).iter().sum::<f32>()
        };
        let usual = self.settled[region];
        let (green, others) = (usual * Axes::FLIP_GREEN, Axes::all().filter(|axes| axes.reading() != usual.reading()));
        let best = others.clone().fold(green, |best, axes| if lead(axes, best) > 0.0 { axes } else { best });
        let best = if lead(best, green) >= UNUSUAL { best } else { green };
        if others.filter(|&rival| rival != best).all(|rival| lead(best, rival) >= PREFERRED) {
            (best, Sign::Summed)
        } else {
            (best, if best == green { Sign::Assumed } else { Sign::Open })
        }
    }

    fn mesh_leads(&self, region: usize, axes: Axes, rival: Axes) -> [f32; 2] {
        if !self.fits_mesh {
            return [0.0; 2];
        }
        let trial = Trial { regions: &[region], others: Some(&self.settled), axes, rival };
        [Witness::Seams, Witness::Facets].map(|witness| self.witnesses.hear(witness, trial).votes.discounted_score())
    }

    /// For each region, about how many degrees its texels lean on average.
    fn mean_leans(&self) -> Vec<f32> {
        let (mut sums, [width, height]) = (vec![Vec2::ZERO; self.settled.len()], self.case.texels.size());
        for index in (0..width * height).step_by(7) {
            sums[self.case.region_at(index)] += Vec2::new(self.case.texels.vector(index).truncate().length(), 1.0);
        }
        sums.iter().map(|sum| (sum.x / sum.y).to_degrees()).collect()
    }
}
