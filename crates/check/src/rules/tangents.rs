//! Tangents that are missing, broken, or not MikkTSpace's.

use glam::{Vec2, Vec3};

use super::plan::Plan;
use crate::axes::Axes;
use crate::case::Case;
use crate::code::{Certainty, Severity};
use crate::collect::mean;
use crate::diagnosis::Diagnosis;
use crate::edit::{Edit, Step};
use crate::mesh::{Defect, Frames, MappedMesh, Probe, SeamPoint, TexelFrame, Votes, degrees, seam_points};
use crate::place::Place;
use crate::problem::{Problem, TangentFit};
use crate::statistics::Statistics;
use crate::subject::Container;
use crate::thresholds::*;

/// What is wrong besides the `inversions`. A repair replaces all the tangents of a mesh, so no fault is added to an
/// equal or worse one of the same meshes.
pub(super) fn diagnose(case: &Case, plan: &Plan, inversions: &[Diagnosis]) -> Vec<Diagnosis> {
    let mut found = Vec::<Diagnosis>::new();
    for own in [missing(case), broken(case, plan), not_mikktspace(case, plan)]
        .into_iter()
        .flatten()
    {
        // A map that fits the stored tangents must change with them, which broken ones do not bring about.
        let needs_more = matches!(
            own.problem,
            Problem::OtherTangents {
                fit: TangentFit::Stored,
                ..
            }
        );
        let known = inversions.iter().chain(found.iter().filter(|_| !needs_more));
        let as_severe = known.filter(|known| known.severity >= own.severity);
        let covered: Vec<_> = as_severe.filter_map(|known| objects(&known.place)).flatten().collect();
        if !objects(&own.place).is_some_and(|objects| objects.iter().all(|object| covered.contains(object))) {
            found.push(own);
        }
    }
    found
}

fn missing(case: &Case) -> Option<Diagnosis> {
    let has_place_for_them = case.subject.container != Container::OtherModel;
    let (place, _) = case.part(|mapped, _| has_place_for_them && mapped.mesh.tangents.is_empty());
    let edit = case.edit([Step::Tangents(objects(&place)?)]);
    Some(
        Diagnosis::new(
            Problem::MissingTangents,
            Severity::Note,
            Place {
                islands: Vec::new(),
                ..place
            },
        )
        .repaired_by(edit),
    )
}

fn broken(case: &Case, plan: &Plan) -> Option<Diagnosis> {
    let triangles = case
        .meshes
        .iter()
        .flat_map(|mapped| (0..mapped.areas.len()).map(move |triangle| (mapped, triangle)));
    let mut kinds: Vec<_> = triangles
        .filter_map(|(mapped, triangle)| mapped.defect(triangle))
        .collect();
    let count = Some(kinds.len()).filter(|&count| count > 0)?;
    kinds.sort_unstable();
    kinds.dedup();
    let is_broken = |mapped: &MappedMesh, triangle| mapped.defect(triangle).is_some();
    let (place, fraction) = case.part(is_broken);
    // Mixed w flips green in a part of each triangle, where the other defects leave no frame at all. MikkTSpace itself
    // leaves a few such triangles where a layout folds over.
    let is_frameless = |mapped: &MappedMesh, triangle| mapped.defect(triangle).is_some_and(|it| it != Defect::MixedW);
    let (_, frameless) = case.part(is_frameless);
    let flip_shows = || plan.visibility(Axes::FLIP_GREEN, is_broken).severity() > Severity::Note;
    let severity = if frameless >= BROKEN_TANGENTS_FRACTION && case.shows_relief(is_frameless) {
        Severity::Error
    } else if frameless >= MIN_SURFACE_FRACTION || (fraction >= BROKEN_TANGENTS_FRACTION && flip_shows()) {
        Severity::Warning
    } else {
        Severity::Note
    };
    let edit = regenerated(case, plan, &place);
    let diagnosis = Diagnosis::new(
        Problem::BadTangents {
            triangles: count,
            defects: kinds,
        },
        severity,
        place,
    );
    Some(
        diagnosis
            .with_statistics(Statistics {
                fraction: Some(fraction),
                ..Statistics::default()
            })
            .repaired_by(edit),
    )
}

fn not_mikktspace(case: &Case, plan: &Plan) -> Option<Diagnosis> {
    let difference = |frames: &Frames, texel: Vec3| degrees(frames.own.decode(texel), frames.mikk.decode(texel));
    let differs = |frames: &Frames| {
        [Vec3::X, Vec3::Y]
            .iter()
            .any(|&axis| frames.own.decode(axis).dot(frames.mikk.decode(axis)) < OTHER_FRAME_ANGLE.to_radians().cos())
    };
    let stored = case
        .probes
        .iter()
        .filter(|probe| !probe.mapped.mesh.tangents.is_empty());
    let probes: Vec<_> = stored.filter(|probe| differs(&probe.frames)).collect();
    let fraction = probes.len() as f32 / case.probes.len().max(1) as f32;
    if fraction < OTHER_FRAME_FRACTION {
        return None;
    }
    let effect = mean(
        probes
            .iter()
            .map(|probe| difference(&probe.frames, case.texels.vector(probe.texel_index(Vec2::ZERO)))),
    )?;
    let (place, _) = case.part(|mapped, triangle| {
        !mapped.mesh.tangents.is_empty() && differs(&mapped.frames(triangle, Vec3::splat(1.0 / 3.0)))
    });
    let diagnose = |fit, severity| {
        Diagnosis::new(
            Problem::OtherTangents { fraction, fit },
            severity,
            Place {
                islands: Vec::new(),
                ..place.clone()
            },
        )
        .with_statistics(Statistics {
            mean_angle: Some(effect),
            ..Statistics::default()
        })
    };
    if effect < TANGENTS_MATTER_ANGLE {
        return Some(diagnose(TangentFit::Either, Severity::Note));
    }
    let votes = [
        seam_votes(case, plan),
        probes.iter().map(|probe| curl_vote(case, plan, probe)).sum(),
    ];
    let leads = |votes: Votes| votes.has(FITS_TANGENTS);
    let fits_mikktspace = votes.into_iter().any(leads);
    let fits_stored = votes.into_iter().map(Votes::reversed).any(leads);
    if fits_mikktspace == fits_stored {
        return Some(diagnose(TangentFit::Unknown, Severity::Note));
    }
    if fits_mikktspace {
        // A map that tiles was made for no tangents, and other ones only turn its details.
        let severity = if case.may_be_baked() && effect * fraction >= VISIBLE_MEAN_ANGLE {
            Severity::Error
        } else {
            Severity::Warning
        };
        let diagnosis = diagnose(TangentFit::MikkTSpace, severity).repaired_by(regenerated(case, plan, &place));
        return Some(Diagnosis {
            certainty: Certainty::Shown,
            ..diagnosis
        });
    }
    let diagnosis = diagnose(TangentFit::Stored, Severity::Warning);
    if !case.can_convert() || case.probes.iter().any(|probe| probe.mapped.is_inverted(probe.triangle)) {
        return Some(diagnosis);
    }
    let objects = case.meshes.iter().flat_map(|mapped| mapped.objects.clone()).collect();
    Some(diagnosis.repaired_by(case.edit([Step::ToMikkTSpace, Step::Tangents(objects)])))
}

/// Votes for MikkTSpace over the stored tangents, from the seams that each closes.
fn seam_votes(case: &Case, plan: &Plan) -> Votes {
    let vote = |point: SeamPoint| {
        let gap = |basis: fn(&Frames) -> TexelFrame| {
            point.opening(|_, side| {
                basis(&side.frames).decode(
                    plan.axes(side.mapped, side.triangle)
                        .apply(case.texels.vector(side.index())),
                )
            })
        };
        SeamPoint::vote(gap(|frames| frames.mikk), gap(|frames| frames.own))
    };
    seam_points(case.meshes, |cut| cut.ends_island)
        .into_iter()
        .map(vote)
        .sum()
}

/// A vote for MikkTSpace, which follows the UVs, if the slopes round a probe have less curl in it than as rendered.
fn curl_vote(case: &Case, plan: &Plan, probe: &Probe) -> f32 {
    let axes = plan.axes(probe.mapped, probe.triangle);
    let around =
        [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y].map(|offset| axes.apply(case.texels.vector(probe.texel_index(offset))));
    let curl_fraction = |[right, left, up, down]: [Vec3; 4]| {
        let (rightward, upward) = ((right - left).truncate(), (up - down).truncate());
        (upward.x - rightward.y).powi(2) / (rightward.length_squared() + upward.length_squared() + 1e-3)
    };
    (curl_fraction(around.map(|texel| probe.frames.mikk.encode(probe.frames.own.decode(texel))))
        - curl_fraction(around))
        / 2.0
}

/// New tangents for the meshes of `place`. Where that would undo an inversion, the map must change with them.
fn regenerated(case: &Case, plan: &Plan, place: &Place) -> Edit {
    let tangents = case.edit(objects(place).map(Step::Tangents));
    let mut inverted = case
        .probes
        .iter()
        .filter(|probe| probe.mapped.is_inverted(probe.triangle))
        .peekable();
    if inverted.peek().is_none() {
        tangents
    } else if !plan.edit.is_empty() && inverted.all(|probe| plan.judgement(probe.mapped, probe.triangle).is_some()) {
        tangents.and(&plan.edit)
    } else {
        Edit::default()
    }
}

fn objects(place: &Place) -> Option<Vec<usize>> {
    let objects: Vec<_> = place.patches.iter().flat_map(|patch| patch.objects.clone()).collect();
    (!objects.is_empty()).then_some(objects)
}
