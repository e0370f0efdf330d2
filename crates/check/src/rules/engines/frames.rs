//! A bake is exact only in the frames that it was baked for, and engines form theirs differently between vertices.

use std::cell::OnceCell;

use glam::Vec3;
use tangentry_maps::Target;
use tangentry_maps::profile::{MissingTangents, Profile, StoredTangents};

use super::{Comparison, objects_of, thinned, with_shared_tangents};
use crate::code::{Certainty, Severity};
use crate::diagnosis::Diagnosis;
use crate::edit::Step;
use crate::mesh::{Drawing, MappedMesh, SeamPoint, SurfacePoint, Votes, degrees, seam_points};
use crate::problem::{EngineDifference, Obstacle, Problem, TangentFit};
use crate::thresholds::*;
use crate::visibility::Visibility;

/// With the target, these have every way to form a frame that a map could be baked for, besides glTF's.
const OTHER_FRAMES: [Target; 3] = [Target::Three, Target::Babylon, Target::Godot];

pub(super) fn diagnose(comparison: &Comparison, diagnoses: &mut Vec<Diagnosis>) {
    // Tangents that are at fault themselves would be blamed twice.
    let blames_tangents = |diagnosis: &Diagnosis| match diagnosis.problem {
        Problem::OtherTangents { fit, .. } => fit != TangentFit::Either,
        Problem::InvertedTangents { .. } => true,
        Problem::BadTangents { .. } => diagnosis.severity == Severity::Error,
        _ => false,
    };
    if diagnoses.iter().any(blames_tangents) {
        return;
    }
    let frames = Frames::new(comparison);
    let baked_for = frames.baked_for();
    if frames.of(baked_for).drawing.uses_derivatives() {
        let missing = diagnoses.iter_mut().filter(|it| it.problem == Problem::MissingTangents);
        missing.for_each(|diagnosis| diagnosis.block(Obstacle::Harms(baked_for)));
    }
    match comparison.case.options.target {
        Some(target) => diagnoses.extend(frames.in_target(target, baked_for)),
        None if baked_for == Target::Gltf => {
            diagnoses.extend(frames.without_tangents().into_iter().chain(frames.between_vertices()))
        }
        None => diagnoses.extend(frames.of_own_engine(baked_for)),
    }
}

/// A profile that differs from glTF's only in its frames.
fn frames_only(engine: Profile) -> Profile {
    let mut profile = Target::Gltf.profile();
    profile.stored_tangents = engine.stored_tangents;
    profile.missing_tangents = engine.missing_tangents;
    profile.quads = engine.quads;
    profile.bitangent = engine.bitangent;
    profile.renormalizes = engine.renormalizes;
    profile
}

/// The frames of an engine that is not the target, over the tangents that the check has already.
fn shared_frames(engine: Target) -> Profile {
    let mut profile = frames_only(with_shared_tangents(engine));
    profile.stored_tangents = StoredTangents::Used;
    profile
}

/// What one profile draws in object space.
struct Drawn<'a> {
    drawing: Drawing<'a>,
    /// At the comparison's points.
    normals: Vec<Vec3>,
}

impl<'a> Drawn<'a> {
    fn new(comparison: &Comparison<'a>, profile: Profile) -> Self {
        let drawing = Drawing::new(comparison.case.meshes, profile, |mapped| mapped.strength.abs());
        let normals = comparison
            .points
            .iter()
            .map(|point| drawing.object_normal(point))
            .collect();
        Self { drawing, normals }
    }

    fn apart_from(&self, other: &Self) -> Visibility {
        Visibility::of(
            self.normals
                .iter()
                .zip(&other.normals)
                .map(|(&a, &b)| degrees(a, b))
                .collect(),
        )
    }
}

/// A map in the frames of each engine that it may have been baked for.
struct Frames<'a> {
    comparison: &'a Comparison<'a>,
    /// glTF's come first.
    candidates: Vec<(Target, Drawn<'a>)>,
    seams: OnceCell<Vec<SeamPoint<'a>>>,
}

impl<'a> Frames<'a> {
    fn new(comparison: &'a Comparison<'a>) -> Self {
        let target = comparison.case.options.target.filter(|&target| target != Target::Gltf);
        let others = OTHER_FRAMES.into_iter().filter(|&engine| Some(engine) != target);
        let draw = |engine: Target| {
            let profile = if Some(engine) == target {
                frames_only(engine.profile())
            } else {
                shared_frames(engine)
            };
            (engine, Drawn::new(comparison, profile))
        };
        Self {
            comparison,
            seams: OnceCell::new(),
            candidates: [Target::Gltf]
                .into_iter()
                .chain(target)
                .chain(others)
                .map(draw)
                .collect(),
        }
    }

    fn of(&self, engine: Target) -> &Drawn<'a> {
        let found = self.candidates.iter().find(|(candidate, _)| *candidate == engine);
        &found.expect("only candidates are asked for").1
    }

    /// The engine whose frames the map clearly fits best, or else glTF.
    fn baked_for(&self) -> Target {
        let better =
            |best: Target, &(engine, _): &(Target, Drawn)| if self.fits_better(engine, best) { engine } else { best };
        self.candidates[1..].iter().fold(Target::Gltf, better)
    }

    /// Whether in one engine's frames the map clearly gives more flat faces and closed seams than in a rival's.
    fn fits_better(&self, engine: Target, rival: Target) -> bool {
        let Comparison { case, plan, .. } = self.comparison;
        let pair = [self.of(engine), self.of(rival)];
        if !case.may_be_baked() || pair[0].apart_from(pair[1]).mean < NOTABLE_ENGINE_ANGLE {
            return false;
        }
        let facet_vote = |(index, point): (usize, &SurfacePoint)| {
            let mapped = &case.meshes[point.mesh];
            let face = mapped.face_normal(point.triangle);
            // Where there is no bend to undo, frames that only weaken the relief would seem to flatten the face.
            if degrees(mapped.frames(point.triangle, point.weights).own.normal(), face) < 2.0 * EXACT_ANGLE {
                return 0.0;
            }
            let [tilt, rival_tilt] = pair.map(|drawn| degrees(drawn.normals[index], face));
            let wins = |tilt: f32, rival: f32| f32::from(tilt < EXACT_ANGLE && rival > 2.0 * EXACT_ANGLE);
            wins(tilt, rival_tilt) - wins(rival_tilt, tilt)
        };
        let seam_vote = |seam: &SeamPoint| {
            let [gap, rival_gap] = pair.map(|drawn| {
                seam.opening(|_, side| {
                    let texel = plan
                        .axes(side.mapped, side.triangle)
                        .apply(case.texels.vector(side.index()));
                    let point = SurfacePoint::new(side.mapped, side.triangle, side.weights, texel);
                    drawn.drawing.object_normal(&point)
                })
            });
            SeamPoint::vote(gap, rival_gap)
        };
        let facets: Votes = self.comparison.points.iter().enumerate().map(facet_vote).sum();
        if facets.has(FITS_FRAMES) || facets.reversed().has(FITS_FRAMES) {
            return facets.has(FITS_FRAMES);
        }
        // Hardly any baker writes for derivatives, and they close some seams of real models by chance.
        if pair[0].drawing.uses_derivatives() && !pair[1].drawing.uses_derivatives() {
            return false;
        }
        let seams = self
            .seams
            .get_or_init(|| seam_points(case.meshes, |cut| cut.ends_island));
        (facets + thinned(seams).map(seam_vote).sum()).has(FITS_FRAMES)
    }

    /// The engines that draw a glTF mesh from derivatives, for want of the tangents that its map was made for.
    fn without_tangents(&self) -> Option<Diagnosis> {
        let comparison = self.comparison;
        let is_bare = |mapped: &MappedMesh, _| !mapped.mesh.has_tangents();
        let key = |engine: Target| (engine.profile().missing_tangents == MissingTangents::Derivatives).then_some(());
        let measure = |_: &()| {
            let standard = &self.of(Target::Gltf).normals;
            let derived = &self.of(Target::Three).normals;
            let angle = |(index, point): (usize, &SurfacePoint)| {
                let is_bare = is_bare(&comparison.case.meshes[point.mesh], 0);
                if is_bare {
                    degrees(standard[index], derived[index])
                } else {
                    0.0
                }
            };
            Visibility::of(comparison.points.iter().enumerate().map(angle).collect())
        };
        let deviations = comparison.deviations(key, measure);
        let diagnosis = comparison.diagnosis(EngineDifference::NoTangents, &deviations, is_bare, |mean| {
            self.if_visible(mean)
        })?;
        let edit = comparison.case.edit([Step::Tangents(objects_of(&diagnosis))]);
        Some(diagnosis.repaired_by(edit))
    }

    /// The engines that dent a standard bake even with its tangents.
    fn between_vertices(&self) -> Option<Diagnosis> {
        let comparison = self.comparison;
        if !comparison.case.may_be_baked() {
            return None;
        }
        let key =
            |engine| Some(with_tangents(shared_frames(engine))).filter(|&profile| profile != Target::Gltf.profile());
        let deviations = comparison.deviations(key, |&profile| {
            Drawn::new(comparison, profile).apart_from(self.of(Target::Gltf))
        });
        let difference = EngineDifference::Frames {
            baked_for: Target::Gltf,
        };
        comparison.diagnosis(difference, &deviations, |_, _| true, |mean| self.if_visible(mean))
    }

    /// That a map was baked for one engine, which was no doubt meant.
    fn of_own_engine(&self, baked_for: Target) -> Option<Diagnosis> {
        let comparison = self.comparison;
        let measure = |&profile: &Profile| Drawn::new(comparison, profile).apart_from(self.of(baked_for));
        let deviations = comparison.deviations(|engine| Some(shared_frames(engine)), measure);
        let diagnosis = comparison.diagnosis(
            EngineDifference::Frames { baked_for },
            &deviations,
            |_, _| true,
            |_| Severity::Note,
        )?;
        Some(Diagnosis {
            certainty: Certainty::Shown,
            ..diagnosis
        })
    }

    /// How far the target is from the frames that the map was baked for.
    fn in_target(&self, target: Target, baked_for: Target) -> Option<Diagnosis> {
        let comparison = self.comparison;
        let case = comparison.case;
        let origin = self.of(baked_for);
        let wants_tangents =
            comparison.is_gltf() && self.of(target).drawing.uses_derivatives() && !origin.drawing.uses_derivatives();
        let is_shown = self.fits_better(baked_for, target);
        let can_convert = is_shown && case.can_convert();
        let conversion = Step::ToEngine {
            from: baked_for,
            to: target,
        };
        if wants_tangents {
            let mut diagnosis = self.without_tangents()?;
            let remaining = Drawn::new(comparison, with_tangents(frames_only(target.profile()))).apart_from(origin);
            if can_convert && remaining.mean >= NOTABLE_ENGINE_ANGLE {
                diagnosis.edit = diagnosis.edit.and(&case.edit([conversion]));
            }
            return Some(diagnosis);
        }
        let deviations = comparison.deviations(Some, |&target| self.of(target).apart_from(origin));
        let severity = |mean| match mean {
            _ if !is_shown => Severity::Note,
            VISIBLE_ENGINE_ANGLE.. => Severity::Error,
            VISIBLE_MEAN_ANGLE.. => Severity::Warning,
            _ => Severity::Note,
        };
        let mut diagnosis = comparison.diagnosis(
            EngineDifference::Frames { baked_for },
            &deviations,
            |_, _| true,
            severity,
        )?;
        diagnosis.certainty = if is_shown { Certainty::Shown } else { Certainty::Likely };
        if can_convert {
            diagnosis.edit = case.edit([conversion]);
        }
        Some(diagnosis)
    }

    fn if_visible(&self, mean: f32) -> Severity {
        let least = if self.comparison.has_target() {
            VISIBLE_MEAN_ANGLE
        } else {
            VISIBLE_ENGINE_ANGLE
        };
        if mean >= least {
            Severity::Warning
        } else {
            Severity::Note
        }
    }
}

/// A profile as it draws a mesh once that has been given the standard tangents.
fn with_tangents(mut profile: Profile) -> Profile {
    profile.missing_tangents = MissingTangents::MikkTSpace;
    profile
}
