//! A right map that the engine samples wrongly, because of its import settings or a tag in its file.

use glam::Vec3;
use tangentry_maps::Curve;

use super::storage::holds_other_data;
use crate::case::Case;
use crate::code::Severity;
use crate::diagnosis::Diagnosis;
use crate::edit::Step;
use crate::problem::{Obstacle, Problem};
use crate::subject::{ImportSettings, Role};

pub(super) fn diagnose(case: &Case) -> impl Iterator<Item = Diagnosis> {
    [as_color(case), as_heights(case), tagged_srgb(case)]
        .into_iter()
        .flatten()
}

/// Whether the map was saved with the sRGB curve and is sampled through it, so that the two cancel.
pub(super) fn undoes_curve(case: &Case) -> bool {
    let is_decoded = || settings(case).any(|settings| settings.decodes_srgb) || is_tagged(case);
    case.survey.curve == Some(Curve::SrgbEncoded) && is_decoded()
}

fn settings<'a>(case: &Case<'a>) -> impl Iterator<Item = &'a ImportSettings> {
    let target = case.options.target;
    case.settings.iter().filter(move |settings| settings.applies_to(target))
}

fn is_tagged(case: &Case) -> bool {
    case.subject.surroundings.is_tagged_srgb(&case.map.relief.texture.image)
}

/// Nothing shows that an image on its own is drawn at all.
fn found(case: &Case, problem: Problem) -> Diagnosis {
    let severity = if case.is_loose() {
        Severity::Warning
    } else {
        Severity::Error
    };
    Diagnosis::new(problem, severity, case.place.clone())
}

fn as_color(case: &Case) -> Option<Diagnosis> {
    let settings = settings(case).find(|settings| settings.decodes_srgb && !undoes_curve(case))?;
    let mut diagnosis = found(case, Problem::ImportedAsColor(settings.file_name.clone()));
    // Unity offers to change the type when the image is first put in a material.
    if case.is_unused_in_folder() {
        diagnosis.severity = Severity::Note;
    }
    // The Normal map type keeps red and green alone. Any other layout is meant for a shader of the user's own.
    if case.is_loose() && (case.survey.packing.uses_alpha() || holds_other_data(case)) {
        diagnosis.severity = Severity::Note;
        return Some(diagnosis.blocked_by(Obstacle::WouldLoseData));
    }
    if !case
        .subject
        .surroundings
        .is_used_as_color(&case.map.relief.texture.image)
    {
        Some(diagnosis.repaired_by(case.edit_of_stored(vec![Step::ImportAsNormalMap])))
    } else if case.is_loose() {
        None
    } else {
        Some(diagnosis.blocked_by(Obstacle::UsedAsColor))
    }
}

fn as_heights(case: &Case) -> Option<Diagnosis> {
    let settings = settings(case).find(|settings| settings.role == Role::Heights)?;
    let diagnosis = found(case, Problem::ImportedAsHeights(settings.file_name.clone()));
    // A normal map is about equally bright everywhere, so nearly all of its relief is lost.
    let diagnosis = diagnosis.seen(case.visibility(|_, _| Vec3::Z));
    Some(diagnosis.repaired_by(case.edit_of_stored(vec![Step::ImportAsNormalMap])))
}

fn tagged_srgb(case: &Case) -> Option<Diagnosis> {
    (is_tagged(case) && !undoes_curve(case)).then(|| found(case, Problem::TaggedSrgb))
}
