//! Axes that are flipped or exchanged, in the whole map or in some islands.

use tangentry_maps::evidence::Reading;
use tangentry_maps::names::green_of;

use super::plan::Plan;
use crate::axes::Axes;
use crate::case::Case;
use crate::code::{Certainty, Severity};
use crate::collect::group_by;
use crate::diagnosis::Diagnosis;
use crate::mesh::{MappedMesh, Probe};
use crate::options::Flipped;
use crate::orientation::{Judgement, Sign, UvTurn};
use crate::problem::{Assumption, Circumstance, Doubt, Obstacle, Problem};
use crate::subject::Authority;
use crate::thresholds::{CONVINCING_Z_SCORE, MIN_SURFACE_FRACTION, RESTORED_ANGLE, VETO_Z_SCORE};

pub(super) fn diagnose(case: &Case, plan: &Plan) -> Vec<Diagnosis> {
    let (outliers, mains): (Vec<_>, Vec<_>) = plan.orientation.judgements.iter().partition(|it| it.is_outlier);
    let alike = group_by(mains.iter().copied(), |main| (main.axes, main.sign));
    let mut diagnoses: Vec<_> = alike.iter().flat_map(|mains| of_whole(case, plan, mains)).collect();
    let usual = mains.first().map_or(case.material_axes(), |main| main.axes);
    let disagreeing = outliers
        .into_iter()
        .filter(|outlier| outlier.axes.reading() != usual.reading());
    for alike in group_by(disagreeing, |outlier| {
        (outlier.axes.swap != usual.swap, outlier.sign.is_settled())
    }) {
        diagnoses.extend(of_outliers(case, plan, &alike, usual));
    }
    diagnoses
}

/// The faults of most of a map, whose parts are judged `alike`. Where the tangents alone are to blame, or make up for
/// it, there are none.
fn of_whole(case: &Case, plan: &Plan, alike: &[&Judgement]) -> Vec<Diagnosis> {
    let judgement = alike[0];
    let fault = judgement.axes * case.material_axes().inverse();
    if fault == Axes::SAME {
        let is_unexplained = case.is_negated && judgement.sign == Sign::Open;
        let warning = || Diagnosis::new(Problem::NegativeStrength, Severity::Warning, case.place.clone());
        return Vec::from_iter(is_unexplained.then(warning));
    }
    let is_free = case.expectation.by.is_none() && fault == Axes::FLIP_GREEN;
    if is_free && green_of(case.name()).is_some() && judgement.sign.is_settled() {
        // Where a name states a convention, that is what the pixels are held to.
        return Vec::new();
    }
    let is_wrong = |mapped: &MappedMesh, triangle| {
        let own = plan.orientation.of_region(case.region_of(mapped, triangle));
        own.is_some_and(|own| own.is_among(alike)) && plan.fault(mapped, triangle) != Some(Axes::SAME)
    };
    let (mut place, fraction) = if case.layout.is_some() {
        case.part(is_wrong)
    } else {
        (case.place.clone(), 1.0)
    };
    if fraction < MIN_SURFACE_FRACTION {
        return Vec::new();
    }
    place.islands.clear();
    let visibility = plan.visibility(fault, is_wrong);
    let is_cancelled = |&Probe { mapped, triangle, .. }: &Probe| {
        mapped.is_inverted(triangle) && plan.fault(mapped, triangle) == Some(Axes::SAME)
    };
    let diagnose = |problem| {
        let mut diagnosis = plan.support(
            Diagnosis::new(problem, Severity::Error, place.clone()).seen(visibility),
            judgement,
            fault,
        );
        diagnosis.statistics.dissent = Some(plan.orientation.dissent).filter(|&dissent| dissent > 0.0);
        if plan.would_spoil_part() && diagnosis.obstacle.is_none() {
            diagnosis.block(Obstacle::PartlyRight);
        }
        if let Some(doubt) = plan.orientation.doubt {
            diagnosis = Diagnosis {
                certainty: Certainty::Disputed,
                assumption: None,
                ..diagnosis.blocked_by(Obstacle::Doubt(doubt))
            };
            let is_convincing = judgement.statistics.curl_z_score >= Some(CONVINCING_Z_SCORE);
            let is_worth_a_look =
                doubt == Doubt::CornersAlone && is_convincing && diagnosis.severity == Severity::Error;
            diagnosis.severity = if is_worth_a_look && !is_free && !case.subject.is_unused_twin(case.map.relief) {
                Severity::Warning
            } else {
                Severity::Note
            };
        } else if is_free {
            diagnosis.severity = Severity::Note;
        } else if case.expectation.by == Some(Authority::OutputName) {
            // The new name must be true, however faint the relief.
            diagnosis.severity = diagnosis.severity.max(Severity::Warning);
        } else if case.subject.is_unused_twin(case.map.relief) && fault == Axes::FLIP_GREEN {
            diagnosis = Diagnosis {
                severity: Severity::Note,
                ..diagnosis.blocked_by(Obstacle::HasTwin)
            };
        } else if case.is_loose() && case.settings.iter().any(|it| it.is_extracted) && judgement.sign != Sign::Stated {
            diagnosis = Diagnosis {
                severity: Severity::Note,
                ..diagnosis.blocked_by(Obstacle::Extracted)
            };
        }
        if case.probes.iter().any(is_cancelled) {
            diagnosis.circumstance = Some(Circumstance::PartlyCancelled);
        }
        let would_repair = diagnosis.severity > Severity::Note && !diagnosis.edit.is_empty();
        let is_negated = || {
            case.subject
                .surroundings
                .is_negated_by_material(&case.map.relief.texture.image)
        };
        if would_repair && case.is_loose() && judgement.sign != Sign::Stated && is_negated() {
            diagnosis.block(Obstacle::Negated);
        }
        match plan.orientation.uv_turn.filter(|turn| turn.error >= RESTORED_ANGLE) {
            None => diagnosis,
            Some(turn) if judgement.sign == Sign::Stated => Diagnosis {
                assumption: Some(Assumption::Inexact(turn.error)),
                ..diagnosis
            },
            Some(UvTurn { way, error }) => diagnosis.blocked_by(Obstacle::SharedTexels { way, error }),
        }
    };
    problems(case, plan, fault).into_iter().map(diagnose).collect()
}

fn problems(case: &Case, plan: &Plan, fault: Axes) -> Vec<Problem> {
    let flipped = |channel| Problem::AxisFlipped {
        channel,
        with_negative_strength: case.is_negated,
    };
    match fault {
        Axes::FLIP_GREEN if !case.is_negated => vec![Problem::WrongConvention(case.expectation.clone())],
        Axes::FLIP_GREEN => vec![flipped(Flipped::Green)],
        Axes::FLIP_RED => vec![flipped(Flipped::Red)],
        Axes::FLIP_BOTH => vec![flipped(Flipped::Green), flipped(Flipped::Red)],
        _ if plan.orientation.picture_turn.is_some() => vec![Problem::PictureTurned],
        _ if fault.reading() == Reading::Turned => vec![Problem::VectorsNotTurned],
        _ => vec![Problem::RedAndGreenExchanged],
    }
}

fn of_outliers(case: &Case, plan: &Plan, outliers: &[&Judgement], usual: Axes) -> Option<Diagnosis> {
    let is_chosen: Vec<_> = (0..case.region_count())
        .map(|it| plan.orientation.of_region(it).is_some_and(|own| own.is_among(outliers)))
        .collect();
    let chosen = |mapped: &MappedMesh, triangle| is_chosen[case.region_of(mapped, triangle)];
    let (place, _) = case.part(chosen);
    if place.patches.is_empty() {
        return None;
    }
    let fault = outliers[0].axes * usual.inverse();
    let count = place.islands.len().max(1);
    let problem = if fault.swap {
        Problem::IslandsTurned(count)
    } else {
        Problem::IslandsFlipped(count)
    };
    // Where no way to read the islands fits clearly, the cause is as often a layer, or a warp in the bake.
    let severity = match (outliers[0].sign.is_settled(), fault.swap) {
        (true, _) => Severity::Error,
        (false, false) => Severity::Warning,
        (false, true) => Severity::Note,
    };
    let visibility = plan.visibility(fault, chosen);
    let mut diagnosis = Diagnosis::new(problem, severity, place).seen(visibility);
    // A few texels are worth a warning only if their own slopes bear it out, and it is known how to turn them back.
    let is_borne_out = |outlier: &&Judgement| {
        outlier.sign.is_settled() && outlier.statistics.curl_z_score.is_some_and(|it| it >= VETO_Z_SCORE)
    };
    if visibility.severity() < Severity::Error && !outliers.iter().any(is_borne_out) {
        diagnosis.severity = Severity::Note;
    }
    let least_sure = outliers
        .iter()
        .find(|outlier| outlier.sign != Sign::Shown)
        .unwrap_or(&outliers[0]);
    Some(plan.support(diagnosis, least_sure, fault))
}
