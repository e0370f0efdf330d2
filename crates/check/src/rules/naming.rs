//! A name that states the other convention.

use tangentry_maps::Green;
use tangentry_maps::names::{green_of, with_green};

use super::plan::Plan;
use crate::axes::Axes;
use crate::case::Case;
use crate::code::{Certainty, Severity};
use crate::diagnosis::Diagnosis;
use crate::edit::{Edit, Step, Swizzle};
use crate::problem::Problem;

/// `held` is the convention of the pixels, if that is sure enough to change a file by.
pub(super) fn diagnose(case: &Case, held: Option<Green>, plan: &Plan) -> Option<Diagnosis> {
    let named = green_of(case.name())?;
    let held = held.filter(|&held| held != named)?;
    let (edit, better_name) = match &case.expectation.by {
        None => (case.edit([Step::Swizzle(Swizzle::Whole(Axes::FLIP_GREEN))]), None),
        Some(_) if named == case.expectation.green => (plan.edit.clone(), None),
        Some(_) => (Edit::default(), Some(with_green(case.name(), held))),
    };
    let diagnosis = Diagnosis::new(
        Problem::Misnamed { held, better_name },
        Severity::Warning,
        case.place.clone(),
    );
    let edit = if plan.would_spoil_part() { Edit::default() } else { edit };
    Some(Diagnosis {
        certainty: Certainty::Likely,
        ..diagnosis.repaired_by(edit)
    })
}
