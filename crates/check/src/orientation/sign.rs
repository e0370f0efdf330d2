//! Choosing between a way to take x and y and its negative, which leave the same curl: between green and red, or
//! between a relief and the same one inside out.
//!
//! How much commoner one is gives the prior odds. Each independent source adds to their logarithm.

use tangentry_maps::evidence::{BlueFault, Reading};
use tangentry_maps::names::green_of;

use super::evidence::{Ballot, Evidence};
use super::judgement::{Judgement, Sign};
use super::reading::ShownReading;
use crate::axes::Axes;
use crate::case::Case;
use crate::options::Flipped;
use crate::statistics::EvidenceSource;
use crate::thresholds::*;

/// The likelier sign of a reading before any evidence, and its log-odds; infinite if the user has stated it.
pub(super) struct Prior {
    pub axes: Axes,
    pub odds: f32,
    /// Whether the other sign is so common in such maps that a repair needs more than these odds.
    needs_support: bool,
}

impl Prior {
    /// For regions that the renderer reads as `rendered`.
    pub fn of(case: &Case, reading: Reading, rendered: Axes) -> Self {
        let expected = Axes::of_green(case.expectation.green);
        let prior = |axes, odds| Self {
            axes,
            odds,
            needs_support: false,
        };
        let weak = |axes, odds| Self {
            axes,
            odds,
            needs_support: true,
        };
        match (Axes::of_reading(reading) * expected).reading() {
            Reading::AsIs if rendered == -expected => prior(rendered, 0.0),
            Reading::AsIs => prior(expected, ODDS_OF_UPRIGHT),
            // Tangents or a strength that flip one axis were most likely made to suit the map.
            Reading::Flipped if rendered.reading() == reading => prior(rendered, ODDS_OF_GREEN),
            Reading::Flipped => match case.options.flipped {
                Some(Flipped::Green) => prior(expected * Axes::FLIP_GREEN, f32::INFINITY),
                Some(Flipped::Red) => prior(expected * Axes::FLIP_RED, f32::INFINITY),
                // Where z is negated, x and y often are too.
                None if case.survey.blue_fault == Some(BlueFault::Flipped) => prior(expected * Axes::FLIP_GREEN, 0.0),
                None => match odds_of_filter(case) {
                    Some(odds) => weak(expected * Axes::FLIP_GREEN, odds + odds_from_name(case)),
                    None => prior(expected * Axes::FLIP_GREEN, ODDS_OF_GREEN + odds_from_name(case)),
                },
            },
            // Vectors are turned with the picture once green is up; the other faults are of the stored channels.
            Reading::Swapped => match case.options.turned {
                Some(turn) => prior(turn.axes() * expected * Axes::FLIP_GREEN, f32::INFINITY),
                None => weak(expected * Axes::SWAP, ODDS_OF_EXCHANGE),
            },
            Reading::Turned => match case.options.turned {
                Some(turn) => prior(turn.axes() * expected, f32::INFINITY),
                None => prior(Axes::LEFT * expected, 0.0),
            },
        }
    }
}

/// For green over red, if z is stored as image filters leave it. Unlike bakers, they often flip red.
fn odds_of_filter(case: &Case) -> Option<f32> {
    match case.survey.blue_fault {
        Some(BlueFault::ZeroToOne) => Some(ODDS_WITH_Z_FROM_ZERO),
        _ => case.survey.has_inexact_z.then_some(ODDS_WITH_INEXACT_Z),
    }
}

/// For green over red, where the map does not hold the expected convention. An image that nothing holds to a
/// convention may as well be of the other.
fn odds_from_name(case: &Case) -> f32 {
    match green_of(case.name()) {
        Some(named) if named == case.expectation.green => -ODDS_FROM_OPPOSING_NAME,
        None if case.expectation.by.is_some() => 0.0,
        _ => ODDS_FROM_AGREEING_NAME,
    }
}

/// For green over red, from the log-odds that the other flipped maps of a model have by their own evidence. The maps
/// of one model come from one tool.
pub(crate) fn odds_from_siblings(odds: impl Iterator<Item = f32>) -> f32 {
    let sum: f32 = odds
        .map(|odds| odds.clamp(-MAX_ODDS_FROM_SIBLING, MAX_ODDS_FROM_SIBLING))
        .sum();
    sum.clamp(-MAX_ODDS_FROM_SIBLINGS, MAX_ODDS_FROM_SIBLINGS)
}

/// A judgement, and the log-odds for green over red from its own evidence, if that is what was in question.
pub(super) struct Choice {
    pub judgement: Judgement,
    pub odds_for_green: Option<f32>,
}

/// Chooses the sign of the reading of `regions`. `siblings` are the [`odds_from_siblings`].
pub(super) fn choose(evidence: &Evidence, regions: &[usize], shown: ShownReading, siblings: f32) -> Choice {
    let case = evidence.case;
    let expected = Axes::of_green(case.expectation.green);
    let prior = Prior::of(case, shown.reading, evidence.rendered[regions[0]]);
    let is_green_or_red = prior.axes == expected * Axes::FLIP_GREEN;
    let is_accused = prior.axes != expected;
    // A repair of what is rendered so already leaves its look as it is.
    let changes_look = prior.axes != evidence.rendered[regions[0]];
    let ballot = |source| evidence.compare(source, regions, prior.axes, -prior.axes);

    let mut ballots = vec![ballot(EvidenceSource::Seams), ballot(EvidenceSource::Facets)];
    let sum = |ballots: &[Ballot]| ballots.iter().map(|&ballot| odds_from(ballot)).sum::<f32>();
    // Decoding other images is worth it only where they could tip the balance.
    let is_in_question = is_accused || sum(&ballots) < 0.0;
    if is_in_question && prior.odds + sum(&ballots) < ODDS_TO_REPAIR + MAX_ODDS_FROM_OCCLUSION {
        let [heights, occlusion] = [EvidenceSource::Heights, EvidenceSource::Occlusion].map(ballot);
        // A filter may have made occlusion from the same heights, inside out, so it cannot outvote them.
        if odds_from(heights) >= 0.0 || odds_from(occlusion) < 0.0 {
            ballots.push(occlusion);
        }
        ballots.push(heights);
        // Heights are often made from the colours, so the two are one source.
        if (is_green_or_red || prior.axes.swap) && changes_look && odds_from(heights) == 0.0 {
            ballots.push(ballot(EvidenceSource::Color));
        }
    }
    ballots.retain(|&ballot| odds_from(ballot) != 0.0);
    let own_odds = sum(&ballots);
    let odds = prior.odds + own_odds + if is_green_or_red { siblings } else { 0.0 };

    // Colour follows the relief loosely: it can stop a repair, but not settle what other sources dispute.
    let color = ballots.iter().find(|ballot| ballot.source == EvidenceSource::Color);
    let without_color = odds - color.map_or(0.0, |&ballot| odds_from(ballot));
    let (least_odds, most_odds) = (odds.min(without_color), odds.max(without_color));

    let opponent = ballots
        .iter()
        .find(|ballot| !ballot.is_clear())
        .map(|ballot| ballot.source);
    // Against a curl that needed a second source, the opposing one may mean that the map is right as it is.
    let is_weak = shown
        .statistics
        .curl_z_score
        .is_some_and(|z_score| z_score < CONVINCING_Z_SCORE);
    let (is_overturned, sign) = match opponent {
        _ if shown.is_partial && prior.odds.is_finite() => (false, Sign::Open),
        _ if prior.odds.is_infinite() => (false, Sign::Stated),
        Some(_) if most_odds <= -ODDS_TO_OVERTURN => (true, Sign::Shown),
        _ if prior.odds == 0.0 => (
            false,
            if least_odds >= ODDS_TO_OVERTURN {
                Sign::Shown
            } else {
                Sign::Open
            },
        ),
        Some(source) if (least_odds < ODDS_TO_REPAIR || is_weak) && (is_accused || changes_look) => {
            let is_likely = odds.abs() >= ODDS_TO_NAME;
            // One source alone does not accuse a map that its tangents or strength already suit.
            (
                changes_look && odds <= -ODDS_TO_NAME,
                Sign::Contested { source, is_likely },
            )
        }
        None if prior.needs_support && odds < ODDS_TO_REPAIR && odds.abs() >= ODDS_TO_NAME => {
            (odds < 0.0, Sign::Likelier)
        }
        None if odds < ODDS_TO_NAME && is_accused => (false, Sign::Open),
        _ => (false, if own_odds > 0.0 { Sign::Shown } else { Sign::Assumed }),
    };
    let mut statistics = shown.statistics;
    statistics.votes.extend(
        ballots
            .iter()
            .map(|&it| if is_overturned { it.reversed() } else { it }.statistic()),
    );
    let axes = if is_overturned { -prior.axes } else { prior.axes };
    Choice {
        judgement: Judgement {
            axes,
            sign,
            is_outlier: false,
            statistics,
        },
        odds_for_green: is_green_or_red.then_some(own_odds),
    }
}

/// The log-odds that a ballot gives its hypothesis; 0 unless it is clear one way or the other.
fn odds_from(ballot: Ballot) -> f32 {
    if !ballot.is_clear() && !ballot.reversed().is_clear() {
        return 0.0;
    }
    let log_ratio = ((ballot.votes.votes_for + PRIOR_VOTES) / (ballot.votes.votes_against + PRIOR_VOTES)).ln();
    match ballot.source {
        EvidenceSource::Seams | EvidenceSource::Bevels => SEAM_WEIGHT * log_ratio,
        EvidenceSource::Facets => FACET_WEIGHT * log_ratio,
        EvidenceSource::Occlusion => {
            (OCCLUSION_WEIGHT * log_ratio).clamp(-MAX_ODDS_FROM_OCCLUSION, MAX_ODDS_FROM_OCCLUSION)
        }
        EvidenceSource::Heights => (HEIGHT_WEIGHT * log_ratio).clamp(-MAX_ODDS_FROM_HEIGHTS, MAX_ODDS_FROM_HEIGHTS),
        EvidenceSource::Color => (COLOR_WEIGHT * log_ratio).clamp(-MAX_ODDS_FROM_COLOR, MAX_ODDS_FROM_COLOR),
    }
}
