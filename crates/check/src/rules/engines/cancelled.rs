//! A flipped map that an engine flips back.

use glam::Vec2;
use tangentry_maps::Target;
use tangentry_maps::profile::StoredTangents;

use super::{Comparison, thinned, with_shared_tangents};
use crate::code::{Code, Severity};
use crate::diagnosis::Diagnosis;
use crate::mesh::{Drawing, Probe, SurfacePoint, degrees};
use crate::problem::{Circumstance, EngineDifference, Problem};
use crate::thresholds::VISIBLE_MEAN_ANGLE;
use crate::visibility::Visibility;

/// Makes notes of a fault of the axes and of the target's own flip, if together they draw the right normals.
pub(super) fn regrade(comparison: &Comparison, diagnoses: &mut [Diagnosis]) {
    let Some(target) = comparison.case.options.target else {
        return;
    };
    let is_of_target = |diagnosis: &Diagnosis| match diagnosis.problem {
        Problem::EnginesDiffer { difference, .. } => flips(difference),
        _ => false,
    };
    if diagnoses.iter().any(is_of_target) && cancels(comparison, diagnoses, target) {
        for diagnosis in diagnoses.iter_mut().filter(|it| is_of_target(it) || is_of_axes(it)) {
            diagnosis.severity = Severity::Note;
            diagnosis.circumstance = Some(Circumstance::Cancelled(target));
        }
    }
}

/// Whether a difference can flip or turn a map's axes.
pub(super) fn flips(difference: EngineDifference) -> bool {
    matches!(
        difference,
        EngineDifference::Mirroring | EngineDifference::TextureTransform
    )
}

/// Whether an engine draws the right normals in spite of a fault of the axes among the `diagnoses`.
pub(super) fn cancels(comparison: &Comparison, diagnoses: &[Diagnosis], engine: Target) -> bool {
    diagnoses.iter().any(is_of_axes) && is_drawn_rightly(comparison, engine)
}

/// Whether it is a fault of the axes that one flip could undo.
fn is_of_axes(diagnosis: &Diagnosis) -> bool {
    let code = diagnosis.problem.code();
    code.is_of_axes() && code != Code::MixedGreen
}

fn is_drawn_rightly(comparison: &Comparison, engine: Target) -> bool {
    let case = comparison.case;
    let mut standard = Target::Gltf.profile();
    standard.stored_tangents = StoredTangents::Ignored;
    let [right, drawn] =
        [standard, with_shared_tangents(engine)].map(|profile| Drawing::new(case.meshes, profile, |_| 1.0));
    let angle = |(turn, (probe, point)): (usize, (&Probe, &SurfacePoint))| {
        let as_read = case
            .material_axes()
            .apply(case.texels.vector(probe.texel_index(Vec2::ZERO)));
        let placement = probe.mapped.placement(case.scene, turn);
        degrees(
            right.world_normal(point, placement),
            drawn.world_normal(&probe.with_texel(as_read), placement),
        )
    };
    let angles = thinned(&case.probes).zip(&comparison.points).enumerate().map(angle);
    Visibility::of(angles.collect()).mean < VISIBLE_MEAN_ANGLE
}
