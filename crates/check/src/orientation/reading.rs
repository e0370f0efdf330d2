//! The reading that most of a set of regions share.

use tangentry_maps::evidence::{Curl, Reading};

use super::evidence::{Ballot, Evidence, curl_z_score};
use crate::axes::Axes;
use crate::problem::Doubt;
use crate::statistics::EvidenceSource::{Facets, Seams};
use crate::statistics::{EvidenceSource, Statistics};
use crate::thresholds::{CONVINCING_FIT, CONVINCING_Z_SCORE, OVERRULING_FACETS, VETO_Z_SCORE};

/// A reading, and what shows it.
pub(super) struct ShownReading {
    pub reading: Reading,
    /// Whether the curl shows only that the axes are exchanged, and `reading` is one of the two ways.
    pub is_partial: bool,
    pub statistics: Statistics,
    pub doubt: Option<Doubt>,
}

/// The reading of `regions`, whose curl is given, if anything shows one.
pub(super) fn of_regions(evidence: &Evidence, regions: &[usize], curl: &Curl) -> Option<ShownReading> {
    // Seams do not overrule the curl: a symmetrical layout can close in a wrong way too.
    let overrules = |ballot: Ballot, _, _| ballot.votes.has(OVERRULING_FACETS);
    if evidence.is_bent
        && let Some(shown) = by_source(evidence, regions, Facets, |_, _| true, overrules)
    {
        return Some(shown);
    }
    let by_curl = |reading, is_partial| ShownReading {
        reading,
        is_partial,
        statistics: Statistics {
            curl_z_score: Some(curl.z_score),
            ..Statistics::default()
        },
        doubt: doubt(evidence, regions, reading, curl),
    };
    match curl.reading {
        Some(reading) => Some(by_curl(reading, false)),
        None if curl.mixture.is_some() && !evidence.is_bent => None,
        None if curl.axes_swapped => by_mesh(evidence, regions).or_else(|| Some(by_curl(Reading::Turned, true))),
        None => by_mesh(evidence, regions).or_else(|| {
            // Corners are too little to change tangents or a strength by.
            let is_plain = evidence.rendered[regions[0]] == Axes::of_green(evidence.case.expectation.green);
            let green = curl.green().filter(|_| is_plain)?;
            Some(by_curl(Axes::of_green(green).reading(), false))
        }),
    }
}

/// What speaks against a `reading` by which the curl accuses a map.
fn doubt(evidence: &Evidence, regions: &[usize], reading: Reading, curl: &Curl) -> Option<Doubt> {
    let rendered = evidence.rendered[regions[0]];
    let is_flip = reading.green().is_some();
    let options = evidence.case.options;
    let is_stated = if is_flip {
        options.flipped.is_some()
    } else {
        options.turned.is_some()
    };
    if reading == rendered.reading() || is_stated {
        return None;
    }
    let both_signs = [Axes::of_reading(reading), -Axes::of_reading(reading)];
    let acquits = |&source: &EvidenceSource| {
        both_signs
            .iter()
            .all(|&accused| evidence.compare(source, regions, rendered, accused).is_decisive())
    };
    if let Some(source) = [Seams, Facets].into_iter().find(acquits) {
        return Some(Doubt::Acquitted(source));
    }
    let doubt = match curl.reading {
        None if is_flip => Doubt::CornersAlone,
        _ if curl.fit >= CONVINCING_FIT || (is_flip && curl.z_score >= CONVINCING_Z_SCORE) => return None,
        _ => Doubt::Unseconded,
    };
    (!is_seconded(evidence, regions, reading)).then_some(doubt)
}

/// Whether seams or facets clearly prefer a `reading` to how the regions are rendered.
pub(super) fn is_seconded(evidence: &Evidence, regions: &[usize], reading: Reading) -> bool {
    let rendered = evidence.rendered[regions[0]];
    let both_signs = [Axes::of_reading(reading), -Axes::of_reading(reading)];
    let seconds = |source| {
        both_signs
            .iter()
            .any(|&accused| evidence.compare(source, regions, accused, rendered).is_clear())
    };
    seconds(Seams) || seconds(Facets)
}

/// The reading that seams or facets show. It must beat its mirror images, and exchanged axes must beat all.
fn by_mesh(evidence: &Evidence, regions: &[usize]) -> Option<ShownReading> {
    let beats = |ballot: Ballot, axes: Axes, rival: Axes| {
        ballot.is_decisive() && curl_z_score(&evidence.tally(regions), axes.reading(), rival.reading()) > -VETO_Z_SCORE
    };
    let is_rival = |axes: Axes, rival: Axes| axes.swap || !rival.swap;
    [Seams, Facets]
        .into_iter()
        .find_map(|source| by_source(evidence, regions, source, is_rival, beats))
}

/// The first reading that one source shows to `beat` each other that `is_rival`, with its narrowest win.
fn by_source(
    evidence: &Evidence,
    regions: &[usize],
    source: EvidenceSource,
    is_rival: fn(Axes, Axes) -> bool,
    beats: impl Fn(Ballot, Axes, Axes) -> bool,
) -> Option<ShownReading> {
    let shown = |axes: Axes| {
        let mut wins = Vec::new();
        for rival in Axes::all().filter(|&rival| rival.reading() != axes.reading() && is_rival(axes, rival)) {
            let ballot = evidence.compare(source, regions, axes, rival);
            if !beats(ballot, axes, rival) {
                return None;
            }
            wins.push(ballot);
        }
        let narrowest = wins
            .into_iter()
            .min_by(|a, b| a.votes.z_score().total_cmp(&b.votes.z_score()))?;
        let statistics = Statistics {
            votes: vec![narrowest.statistic()],
            ..Statistics::default()
        };
        Some(ShownReading {
            reading: axes.reading(),
            is_partial: false,
            statistics,
            doubt: None,
        })
    };
    let (exchanged, straight): (Vec<_>, Vec<_>) = Axes::all().partition(|axes| axes.swap);
    exchanged.into_iter().chain(straight).find_map(shown)
}
