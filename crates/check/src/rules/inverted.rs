//! Stored tangents that oppose the UVs, judged together with the map that they are used with.

use super::plan::Plan;
use crate::axes::Axes;
use crate::case::Case;
use crate::code::Severity;
use crate::diagnosis::Diagnosis;
use crate::mesh::MappedMesh;
use crate::problem::{InversionEffect, Problem};
use crate::thresholds::{MIN_SURFACE_FRACTION, VISIBLE_MEAN_ANGLE};

pub(super) fn diagnose(case: &Case, plan: &Plan) -> Vec<Diagnosis> {
    if case
        .meshes
        .iter()
        .all(|mapped| mapped.inversions.iter().all(|&inversion| inversion == Axes::SAME))
    {
        return Vec::new();
    }
    let effects = [
        InversionEffect::Harms,
        InversionEffect::Cancels,
        InversionEffect::Unknown,
    ];
    effects
        .into_iter()
        .filter_map(|effect| with_effect(case, plan, effect))
        .collect()
}

fn with_effect(case: &Case, plan: &Plan, effect: InversionEffect) -> Option<Diagnosis> {
    let effect_at = |mapped: &MappedMesh, triangle| match plan.judgement(mapped, triangle) {
        Some(judgement) if judgement.is_outlier => None,
        Some(judgement) if judgement.sign.is_settled() => {
            let is_right = plan.fault(mapped, triangle) == Some(Axes::SAME);
            Some(if is_right {
                InversionEffect::Cancels
            } else {
                InversionEffect::Harms
            })
        }
        _ => Some(InversionEffect::Unknown),
    };
    let chosen =
        |mapped: &MappedMesh, triangle| mapped.is_inverted(triangle) && effect_at(mapped, triangle) == Some(effect);
    let (place, fraction) = case.part(chosen);
    if fraction < MIN_SURFACE_FRACTION {
        return None;
    }
    let probe = case.probes.iter().find(|probe| chosen(probe.mapped, probe.triangle))?;
    let problem = Problem::InvertedTangents { fraction, effect };
    let judgement = plan
        .judgement(probe.mapped, probe.triangle)
        .filter(|judgement| judgement.sign.is_settled());
    let fault = plan
        .fault(probe.mapped, probe.triangle)
        .filter(|_| effect == InversionEffect::Harms);
    let harms = fault.is_some();
    // Tangents that do no harm now would flip an axis in an engine that treats them otherwise.
    let fault = fault.unwrap_or(Axes::FLIP_GREEN);
    let visibility = plan.visibility(fault, chosen);
    let severity = if harms {
        Severity::Error
    } else if visibility.mean >= VISIBLE_MEAN_ANGLE {
        Severity::Warning
    } else {
        Severity::Note
    };
    let diagnosis = Diagnosis::new(problem, severity, place).seen(visibility);
    Some(match judgement {
        Some(judgement) => Diagnosis {
            assumption: None,
            ..plan.support(diagnosis, judgement, fault)
        },
        None => diagnosis,
    })
}
