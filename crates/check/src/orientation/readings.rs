//! The reading of a set of regions, and the regions that disagree with it.

use tangentry_maps::evidence::{Reading, Tally};

use super::witnesses::{Trial, Witness};
use super::{Court, Grounds, Part, Sign};
use crate::axes::Axes;
use crate::inspect::gathered;

/// The standard errors by which one region's curl must lead. A map has hundreds, each a chance of a false alarm.
const ISLAND_SCORE: f64 = 4.5;
/// The least share of its curl that a region's reading must explain.
const ISLAND_MARGIN: f64 = 0.15;
/// The standard errors by which a region's seams must lead, where its curl is silent.
const ISLAND_SEAM_SCORE: f32 = 5.0;
/// How many times its seams' ayes must outweigh their noes.
const ISLAND_SEAM_RATIO: f32 = 10.0;

const MESH: [Witness; 2] = [Witness::Seams, Witness::Facets];

impl Court<'_> {
    /// The part that most of `regions` form, if they show a reading, and then those that disagree.
    pub(super) fn readings(&self, regions: &[usize]) -> Vec<Part> {
        let own = |&region: &usize| Some(self.part(vec![region], own_reading(&self.tallies[region])?));
        let mut parts: Vec<_> = regions.iter().filter_map(own).collect();
        let mut rest = regions.to_vec();
        rest.retain(|&region| own_reading(&self.tallies[region]).is_none());
        if let Some(reading) = curl_reading(&self.tally(&rest)) {
            parts.push(self.part(std::mem::take(&mut rest), reading));
        }
        parts.retain(|part| {
            !self.is_acquitted(part) || {
                rest.extend(&part.regions);
                false
            }
        });

        let mut camps = gathered(parts, |part| part.axes);
        let blocks = |camp: &Vec<Part>| camp.iter().map(|part| self.tally(&part.regions).blocks).sum::<u64>();
        camps.sort_by_key(|camp| std::cmp::Reverse(blocks(camp)));
        let mut camps = camps.into_iter();
        let leaders = camps.next().unwrap_or_default();
        let mut most: Vec<_> = leaders.iter().flat_map(|part| part.regions.clone()).chain(rest).collect();
        most.sort_unstable();
        let by_curl = curl_reading(&self.tally(&most)).map(|reading| self.part(most.clone(), reading));
        let main = match by_curl {
            Some(part) => Some(part).filter(|part| !self.is_acquitted(part)),
            None => self.mesh_reading(&most).map(|reading| self.part(most, reading)),
        };
        let outvoted = leaders.into_iter().filter(|_| main.is_none());
        let dissenters: Vec<_> = outvoted.chain(camps.flatten()).map(|part| Part { dissents: true, ..part }).collect();
        main.into_iter().chain(dissenters).collect()
    }

    /// Takes out of `main` the regions whose seams close only when they are read otherwise.
    pub(super) fn dissenters_by_seams(&mut self, main: &mut Part) -> Vec<Part> {
        let mut suspects: Vec<_> = main.regions.iter().filter_map(|&region| self.by_own_seams(region)).collect();
        // Two islands that meet only each other accuse each other, so each is heard again after the likelier.
        suspects.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut dissenters = Vec::new();
        for (_, suspect) in suspects {
            if let Some((_, part)) = self.by_own_seams(suspect.regions[0]) {
                self.settle(&part);
                dissenters.push(part);
            }
        }
        main.regions.retain(|&region| self.settled[region] == main.axes);
        dissenters
    }

    /// Another reading of a region that closes its seams and that its curl does not oppose, with its strength.
    fn by_own_seams(&self, region: usize) -> Option<(f32, Part)> {
        let (rival, tally) = (self.settled[region], &self.tallies[region]);
        let heard = Axes::all().filter(|axes| axes.reading() != rival.reading()).filter_map(|axes| {
            let curl = tally.score(axes.reading(), rival.reading()) as f32;
            let trial = Trial { regions: &[region], settled: &self.settled, axes, rival };
            let seams = (curl > -1.0).then(|| self.witnesses.hear(Witness::Seams, trial))?;
            let is_shown = seams.votes.lead(ISLAND_SEAM_SCORE, ISLAND_SEAM_RATIO);
            let part = || Part {
                regions: vec![region],
                axes,
                dissents: true,
                grounds: Grounds::Mesh(seams),
                sign: Sign::Shown(seams),
            };
            is_shown.then(|| (seams.votes.score() + curl, part()))
        });
        heard.reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    fn part(&self, regions: Vec<usize>, (reading, grounds): (Reading, Grounds)) -> Part {
        let (axes, sign) = self.likelier(reading, regions[0]);
        Part { regions, axes, dissents: false, grounds, sign }
    }

    /// Whether the curl accuses a part whose seams close as it is rendered, and under neither sign of that reading.
    fn is_acquitted(&self, part: &Part) -> bool {
        let axes = self.rendered[part.regions[0]];
        let closes = |rival| {
            let trial = Trial { regions: &part.regions, settled: &self.settled, axes, rival };
            self.witnesses.hear(Witness::Seams, trial).is_decisive()
        };
        axes.reading() != part.axes.reading() && closes(part.axes) && closes(-part.axes)
    }

    /// The reading that seams or facets show. It must beat its mirror images, and exchanged axes must beat all.
    fn mesh_reading(&self, regions: &[usize]) -> Option<(Reading, Grounds)> {
        let tally = self.tally(regions);
        let shown = |witness: Witness, axes: Axes| {
            let rivals = Axes::all().filter(|rival| rival.reading() != axes.reading() && (axes.swap || !rival.swap));
            let heard = rivals.map(|rival| {
                let testimony = self.witnesses.hear(witness, Trial { regions, settled: &self.settled, axes, rival });
                (testimony.is_decisive() && tally.score(axes.reading(), rival.reading()) > -2.0).then_some(testimony)
            });
            let weakest = heard
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .min_by(|a, b| a.votes.score().total_cmp(&b.votes.score()));
            Some((axes.reading(), Grounds::Mesh(weakest?)))
        };
        let exchanged_first = || Axes::all().filter(|axes| axes.swap).chain(Axes::all().filter(|axes| !axes.swap));
        MESH.into_iter().find_map(|witness| exchanged_first().find_map(|axes| shown(witness, axes)))
    }
}

/// The reading that the curl shows, and by how much it leads its nearest rival.
fn curl_reading(tally: &Tally) -> Option<(Reading, Grounds)> {
    let verdict = tally.verdict();
    // Planks show that their axes are exchanged, though not in which of the two ways.
    let reading = verdict.reading.or(verdict.axes_swapped.then_some(Reading::Swapped))?;
    Some((reading, Grounds::Curl(tally.score(reading, nearest_rival(tally, reading)) as f32)))
}

/// The reading that one region shows beyond doubt.
fn own_reading(tally: &Tally) -> Option<(Reading, Grounds)> {
    let (reading, grounds) = curl_reading(tally)?;
    let is_clear = tally.margin(reading, nearest_rival(tally, reading)) >= ISLAND_MARGIN;
    (is_clear && f64::from(grounds.score()) >= ISLAND_SCORE).then_some((reading, grounds))
}

/// The reading with unexchanged axes that leaves the least curl, other than `reading`.
fn nearest_rival(tally: &Tally, reading: Reading) -> Reading {
    let prefers_flipped = tally.curl(Reading::Flipped) < tally.curl(Reading::AsIs);
    if reading == Reading::AsIs || (reading != Reading::Flipped && prefers_flipped) {
        Reading::Flipped
    } else {
        Reading::AsIs
    }
}
