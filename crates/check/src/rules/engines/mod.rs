//! Where an engine draws a right map otherwise than it was meant. docs/engines.md has the ways in which they differ.
//!
//! The other rules judge a map in the frames of the glTF specification, so that their repairs suit every engine.
//! These add what the target does besides, or without a target what the engines that read the model do.

mod cancelled;
mod frames;
mod harm;
mod placing;
mod unread;

use glam::Vec2;
use tangentry_maps::Target;
use tangentry_maps::profile::{MissingTangents, Profile, Quads};
use tangentry_scene::SourceFormat;

pub(crate) use harm::{Appearance, harmed_engine};

use super::plan::Plan;
use crate::case::Case;
use crate::code::Severity;
use crate::diagnosis::Diagnosis;
use crate::mesh::{MappedMesh, Probe, SurfacePoint};
use crate::place::Place;
use crate::problem::{EngineDifference, Problem};
use crate::statistics::Statistics;
use crate::subject::Container;
use crate::thresholds::NOTABLE_ENGINE_ANGLE;
use crate::visibility::Visibility;

/// Enough to place a mean within a few percent, and to find a hundredth of the surface.
const MAX_POINTS: usize = 768;

/// Adds to the `diagnoses` of the other rules, and changes those that the target does not share.
pub(super) fn diagnose(case: &Case, plan: &Plan, diagnoses: &mut Vec<Diagnosis>) {
    let engines = audience(case.options.target, case.subject.container, case.meshes);
    if engines.is_empty() || case.probes.is_empty() {
        return;
    }
    let point = |probe: &Probe| {
        let stored = case.texels.vector(probe.texel_index(Vec2::ZERO));
        probe.with_texel(
            plan.axes(probe.mapped, probe.triangle)
                .apply(stored)
                .normalize_or_zero(),
        )
    };
    let comparison = Comparison {
        case,
        plan,
        engines,
        points: thinned(&case.probes).map(point).collect(),
    };
    unread::regrade(case, diagnoses);
    frames::diagnose(&comparison, diagnoses);
    diagnoses.extend(placing::diagnose(&comparison, diagnoses));
    cancelled::regrade(&comparison, diagnoses);
}

/// The engines that a model is judged for: the target, or else those that such files are commonly given to.
pub(crate) fn audience(target: Option<Target>, container: Container, meshes: &[MappedMesh]) -> Vec<Target> {
    use Target::*;
    match (target, meshes.first().map(|mapped| mapped.format)) {
        (_, None) => Vec::new(),
        (Some(target), _) => vec![target],
        (None, Some(SourceFormat::Gltf)) => vec![Three, Babylon, Blender, Godot, Bevy, Filament],
        (None, Some(SourceFormat::Other)) if container != Container::OtherModel => Vec::new(),
        (None, Some(_)) => vec![Blender, Godot, Unity, UnityBuiltin, Unreal],
    }
}

/// An engine's profile with the tangents that the check has already in place of those that differ a little, since
/// generating each engine's would take longer than the rest of a check.
fn with_shared_tangents(engine: Target) -> Profile {
    let mut profile = engine.profile();
    profile.quads = Quads::CutLast;
    if profile.missing_tangents == MissingTangents::Averaged {
        profile.missing_tangents = MissingTangents::MikkTSpace;
    }
    profile
}

/// At most [`MAX_POINTS`] of them, evenly spaced.
fn thinned<T>(points: &[T]) -> impl Iterator<Item = &T> {
    points.iter().step_by(points.len().div_ceil(MAX_POINTS).max(1))
}

/// One map, and the engines to compare on it.
struct Comparison<'a> {
    case: &'a Case<'a>,
    plan: &'a Plan<'a>,
    engines: Vec<Target>,
    /// Evenly spread, with texels that are put right and of unit length.
    points: Vec<SurfacePoint>,
}

/// The engines that are notably off, each with how far.
#[derive(Default)]
struct Deviations(Vec<(Target, Visibility)>);

impl Deviations {
    /// That of the engine that is furthest off.
    fn worst(&self) -> Option<Visibility> {
        self.0
            .iter()
            .map(|&(_, visibility)| visibility)
            .max_by(|a, b| a.mean.total_cmp(&b.mean))
    }

    fn engines(&self) -> impl Iterator<Item = Target> {
        self.0.iter().map(|&(engine, _)| engine)
    }
}

impl Comparison<'_> {
    fn has_target(&self) -> bool {
        self.case.options.target.is_some()
    }

    fn is_gltf(&self) -> bool {
        self.case.meshes[0].format == SourceFormat::Gltf
    }

    /// Measures each engine by its `key`, once for all that share one. An engine without a key does not differ.
    fn deviations<K: PartialEq>(
        &self,
        key: impl Fn(Target) -> Option<K>,
        measure: impl Fn(&K) -> Visibility,
    ) -> Deviations {
        let mut measured: Vec<(K, Visibility)> = Vec::new();
        let mut deviations = Deviations::default();
        for &engine in &self.engines {
            let Some(key) = key(engine) else { continue };
            let known = measured.iter().find(|(other, _)| *other == key);
            let visibility = known.map_or_else(|| measure(&key), |&(_, visibility)| visibility);
            measured.push((key, visibility));
            if visibility.mean >= NOTABLE_ENGINE_ANGLE {
                deviations.0.push((engine, visibility));
            }
        }
        deviations
    }

    /// The diagnosis of the meshes that have `chosen` objects, unless no engine is off. `severity` is given the mean
    /// angle of the worst.
    fn diagnosis(
        &self,
        difference: EngineDifference,
        deviations: &Deviations,
        chosen: impl Fn(&MappedMesh, usize) -> bool,
        severity: impl FnOnce(f32) -> Severity,
    ) -> Option<Diagnosis> {
        let worst = deviations.worst()?;
        let meshes = self.case.meshes;
        let objects_of = |mapped: &MappedMesh| {
            Vec::from_iter(mapped.objects.iter().copied().filter(|&object| chosen(mapped, object)))
        };
        let objects: Vec<_> = meshes.iter().map(objects_of).collect();
        let (mut place, _) = self.case.part(|mapped, _| !objects[mapped.index].is_empty());
        let drawn = meshes
            .iter()
            .filter(|mapped| !objects[mapped.index].is_empty() && !mapped.areas.is_empty());
        for (patch, mapped) in place.patches.iter_mut().zip(drawn) {
            patch.objects.clone_from(&objects[mapped.index]);
        }
        let problem = Problem::EnginesDiffer {
            difference,
            engines: deviations.engines().collect(),
            degrees: worst.mean,
        };
        let place = Place {
            islands: Vec::new(),
            ..place
        };
        Some(
            Diagnosis::new(problem, severity(worst.mean), place).with_statistics(Statistics {
                mean_angle: Some(worst.mean),
                peak_angle: Some(worst.peak),
                ..Statistics::default()
            }),
        )
    }
}

/// The objects of a diagnosis.
fn objects_of(diagnosis: &Diagnosis) -> Vec<usize> {
    diagnosis
        .place
        .patches
        .iter()
        .flat_map(|patch| patch.objects.clone())
        .collect()
}
