//! What engines make of the way in which a node or a material places a map.

use glam::{Mat2, Mat3};
use tangentry_maps::Target;
use tangentry_maps::profile::{MissingTangents, Profile, Strength, TexelZ};
use tangentry_scene::{Object, TangentRecipe};

use super::{Comparison, Deviations, cancelled, objects_of};
use crate::code::Severity;
use crate::diagnosis::Diagnosis;
use crate::edit::Step;
use crate::mesh::{Drawing, MappedMesh, SurfacePoint, degrees};
use crate::problem::EngineDifference::{self, Mirroring, TextureTransform, UnevenScale, UvSet};
use crate::thresholds::STRETCHED_RELIEF_ANGLE;
use crate::visibility::Visibility;

/// How far from a rotation, relative to its size, a matrix must be to scale unevenly.
const UNEVEN: f32 = 0.02;

/// `found` are the diagnoses of the other rules.
pub(super) fn diagnose(comparison: &Comparison, found: &[Diagnosis]) -> Vec<Diagnosis> {
    let mut differences = vec![Mirroring, UnevenScale];
    // Only glTF says what these three should look like. In other formats each engine's material has its own say.
    if comparison.is_gltf() {
        differences.extend([TextureTransform, UvSet, EngineDifference::Strength]);
    }
    differences
        .into_iter()
        .filter_map(|difference| of_difference(comparison, found, difference))
        .collect()
}

fn of_difference(comparison: &Comparison, found: &[Diagnosis], difference: EngineDifference) -> Option<Diagnosis> {
    let case = comparison.case;
    let is_exposed = |mapped: &MappedMesh, object: usize| exposes(difference, mapped, &case.scene.objects[object]);
    let exposed_objects =
        |mapped: &MappedMesh| Vec::from_iter(mapped.objects.iter().copied().filter(|&it| is_exposed(mapped, it)));
    let exposed: Vec<_> = case.meshes.iter().map(exposed_objects).collect();
    if exposed.iter().all(Vec::is_empty) {
        return None;
    }
    let measure = |profiles: &[Profile; 2]| {
        let drawings = profiles.map(|profile| Drawing::new(case.meshes, profile, |mapped| mapped.strength.abs()));
        // The instances take turns.
        let angle = |(turn, point): (usize, &SurfacePoint)| {
            let objects = &exposed[point.mesh];
            let Some(turn) = turn.checked_rem(objects.len()) else {
                return 0.0;
            };
            let placement = case.scene.objects[objects[turn]].world_from_object;
            let [meant, drawn] = drawings
                .each_ref()
                .map(|drawing| drawing.world_normal(point, placement));
            degrees(meant, drawn)
        };
        Visibility::of(comparison.points.iter().enumerate().map(angle).collect())
    };
    let is_rotation = difference == TextureTransform && case.meshes.iter().any(|mapped| mapped.texture.is_rotated());
    let profiles = |engine: Target| {
        without_and_with(difference, engine).filter(|_| !is_rotation || engine.profile().rotates_textures)
    };
    let mut deviations = comparison.deviations(profiles, measure);
    if cancelled::flips(difference) && !comparison.has_target() {
        deviations
            .0
            .retain(|&(engine, _)| !cancelled::cancels(comparison, found, engine));
    }
    let severity = |mean| severity(comparison, difference, &deviations, mean);
    let mut diagnosis = comparison.diagnosis(difference, &deviations, is_exposed, severity)?;

    if matches!(difference, TextureTransform | UvSet) && deviations.engines().any(|engine| engine != Target::Blender) {
        let mut bare = objects_of(&diagnosis);
        bare.retain(|&object| !case.scene.objects[object].mesh.has_tangents());
        diagnosis.edit = case.edit([Step::Tangents(bare)]);
    }
    Some(diagnosis)
}

/// Whether an object has what engines differ on.
fn exposes(difference: EngineDifference, mapped: &MappedMesh, object: &Object) -> bool {
    let is_turned = || TangentRecipe::of_texture(&mapped.texture).image_from_uv != Mat2::IDENTITY;
    match difference {
        Mirroring => object.is_mirrored(),
        UnevenScale => {
            let linear = Mat3::from_mat4(object.world_from_object);
            let squares = linear.transpose() * linear;
            !(squares / squares.x_axis.x).abs_diff_eq(Mat3::IDENTITY, UNEVEN)
        }
        TextureTransform => is_turned(),
        UvSet => mapped.texture.uv_set != 0 && !is_turned(),
        EngineDifference::Strength => mapped.strength.abs() != 1.0,
        EngineDifference::NoTangents | EngineDifference::Frames { .. } => false,
    }
}

/// Two profiles that take their tangents from where an engine does, of which the second also has its way with one
/// difference. `None` if that is glTF's way.
fn without_and_with(difference: EngineDifference, engine: Target) -> Option<[Profile; 2]> {
    let own = engine.profile();
    let mut without = Target::Gltf.profile();
    without.stored_tangents = own.stored_tangents;
    if own.missing_tangents == MissingTangents::Derivatives {
        without.missing_tangents = own.missing_tangents;
    }
    let mut with = without;
    match difference {
        Mirroring => with.mirroring_flips_green = own.mirroring_flips_green,
        UnevenScale => with.frame_transform = own.frame_transform,
        TextureTransform | UvSet => with.tangent_uvs = own.tangent_uvs,
        EngineDifference::Strength => {
            with.strength = own.strength;
            if own.z == TexelZ::RebuiltAfterStrength {
                with.z = own.z;
            }
        }
        EngineDifference::NoTangents | EngineDifference::Frames { .. } => {}
    }
    (with != without).then_some([without, with])
}

fn severity(comparison: &Comparison, difference: EngineDifference, deviations: &Deviations, mean: f32) -> Severity {
    let warning_if = |is_worth_it| if is_worth_it { Severity::Warning } else { Severity::Note };
    let is_plain_in = |is_among: fn(Target) -> bool| {
        let is_plain =
            |&(engine, visibility): &(Target, Visibility)| is_among(engine) && visibility.severity() == Severity::Error;
        deviations.0.iter().any(is_plain)
    };
    match difference {
        // Only a glTF file is meant to look the same everywhere.
        UnevenScale => warning_if((comparison.has_target() || comparison.is_gltf()) && mean >= STRETCHED_RELIEF_ANGLE),
        EngineDifference::Strength => {
            warning_if(comparison.has_target() && is_plain_in(|engine| engine.profile().strength == Strength::Ignored))
        }
        // The rest light the relief from the wrong side, as a flipped channel does.
        _ if comparison.has_target() => deviations.worst().map_or(Severity::Note, Visibility::severity),
        // Filament alone flips every mirrored node, and Blender alone reads no tangents. A file in which nothing else
        // is off has done what it can.
        Mirroring => warning_if(is_plain_in(|engine| engine != Target::Filament)),
        _ => warning_if(is_plain_in(|engine| engine != Target::Blender)),
    }
}
