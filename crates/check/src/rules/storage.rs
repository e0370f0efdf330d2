//! How the vectors are stored, against what the engine samples: curves, blue, lengths and packings.

use glam::Vec3;
use tangentry_maps::Packing;
use tangentry_maps::evidence::BlueFault;

use super::import;
use crate::case::Case;
use crate::code::{Certainty, Severity};
use crate::diagnosis::Diagnosis;
use crate::edit::Step;
use crate::mesh::Texels;
use crate::problem::{Obstacle, Problem};
use crate::statistics::Statistics;
use crate::subject::Sampling;
use crate::thresholds::*;
use crate::visibility::Visibility;

pub(super) fn diagnose(case: &Case) -> impl Iterator<Item = Diagnosis> {
    let sampling = case.subject.sampling(case.options.target, case.settings);
    let found = [
        curve(case),
        blue(case, sampling),
        biased_flat(case),
        lengths(case, sampling),
        packing(case, sampling),
    ];
    found.into_iter().flatten()
}

/// How far the normals move when the stored red, green and blue are taken for x, y and z.
fn as_stored(case: &Case) -> Visibility {
    let packing = if case.survey.packing == Packing::Signed {
        Packing::Signed
    } else {
        Packing::Rgb
    };
    case.visibility(|index, _| {
        Texels {
            image: case.stored,
            packing,
        }
        .vector(index)
    })
}

fn inferred(case: &Case, problem: Problem, severity: Severity) -> Diagnosis {
    Diagnosis {
        certainty: Certainty::Shown,
        ..Diagnosis::new(problem, severity, case.place.clone())
    }
}

fn curve(case: &Case) -> Option<Diagnosis> {
    let curve = case.survey.curve.filter(|_| !import::undoes_curve(case))?;
    let diagnosis = inferred(case, Problem::ColorCurve(curve), Severity::Error).seen(as_stored(case));
    Some(diagnosis.repaired_by(case.edit([Step::UndoCurve(curve)])))
}

fn blue(case: &Case, sampling: Sampling) -> Option<Diagnosis> {
    let fault = case.survey.blue_fault?;
    let severity = match fault {
        BlueFault::InRed => Severity::Error,
        _ if sampling.rebuilds_z() => Severity::Note,
        BlueFault::Flipped => Severity::Error,
        // It steepens the relief, which an artist may have allowed for.
        BlueFault::ZeroToOne => Severity::Warning,
    };
    let diagnosis = inferred(case, Problem::Blue(fault), severity).seen(as_stored(case));
    Some(diagnosis.repaired_by(case.edit([Step::RestoreBlue(fault)])))
}

fn biased_flat(case: &Case) -> Option<Diagnosis> {
    let flat = case.survey.biased_flat?;
    let bias = 2.0 * flat - 1.0;
    let visibility = case.visibility(|index, _| case.texels.vector(index) - Vec3::new(bias, bias, 0.0));
    let diagnosis = inferred(case, Problem::BiasedFlat(flat), Severity::Warning).seen(visibility);
    Some(diagnosis.repaired_by(case.edit([Step::CentreFlat(flat)])))
}

fn lengths(case: &Case, sampling: Sampling) -> Option<Diagnosis> {
    let survey = &case.survey;
    if !survey.packing.stores_z() || survey.length_error <= LENGTH_ERROR {
        return None;
    }
    // Averaging shortens vectors where they differ, and leaves them whole where they agree.
    let [short, long] = survey.length_range;
    let was_shrunk = long >= WHOLE_LENGTH && short + long < 2.0;
    // Where z is rebuilt, normalising would change a relief that was tuned by eye.
    let matters = survey.length_error >= GROSS_LENGTH_ERROR && !was_shrunk && !sampling.rebuilds_z();
    let severity = if matters { Severity::Warning } else { Severity::Note };
    let diagnosis = Diagnosis::new(Problem::NotUnitLength { was_shrunk }, severity, case.place.clone())
        .with_statistics(Statistics {
            length_range: Some([short, long]),
            ..Statistics::default()
        });
    if survey.mean[0].hypot(survey.mean[1]) >= LOPSIDED_MEAN {
        return Some(diagnosis.blocked_by(Obstacle::Lopsided));
    }
    Some(diagnosis.repaired_by(case.edit([Step::Normalize])))
}

fn packing(case: &Case, sampling: Sampling) -> Option<Diagnosis> {
    let packing = case.survey.packing;
    if packing.stores_z() && !case.survey.alpha_holds_data {
        return None;
    }
    let note = Diagnosis::new(
        Problem::Packed {
            packing,
            is_misread: false,
        },
        Severity::Note,
        case.place.clone(),
    );
    if sampling.reads(packing) {
        return Some(note);
    }
    let visibility = as_stored(case);
    if visibility.mean < MISREAD_ANGLE {
        return Some(note);
    }
    let error = inferred(
        case,
        Problem::Packed {
            packing,
            is_misread: true,
        },
        Severity::Error,
    )
    .seen(visibility);
    // In a model the repaired map is a new image, and the old one is kept for whatever else reads it.
    if case.is_loose() && holds_other_data(case) {
        return Some(error.blocked_by(Obstacle::WouldLoseData));
    }
    Some(error.repaired_by(case.edit([Step::Unpack])))
}

/// Whether a colour channel beside the vector is neither constant nor a copy of green.
pub(super) fn holds_other_data(case: &Case) -> bool {
    let image = case.stored;
    let pixels: Vec<_> = case
        .samples()
        .iter()
        .map(|(index, _)| image.pixel(index % image.width, index / image.width))
        .collect();
    let differs = |channel: usize, from: &dyn Fn(&[f32; 4]) -> f32| {
        let total: f32 = pixels.iter().map(|pixel| (pixel[channel] - from(pixel)).abs()).sum();
        total > SAME_VALUE / 2.0 * pixels.len() as f32
    };
    let holds_data =
        |&channel: &usize| differs(channel, &|_| pixels[0][channel]) && differs(channel, &|pixel| pixel[1]);
    case.survey.packing.free_channels().iter().any(holds_data)
}
