//! Every rule, applied to one case.

use tangentry_maps::evidence::{Curl, Kind};

use super::identity::{self, Standing};
use super::plan::Plan;
use super::{axes, edges, engines, import, inverted, mixture, naming, object_space, storage, tangents, uvs};
use crate::case::Case;
use crate::diagnosis::Diagnosis;
use crate::orientation::{Judgement, Orientation, Sign};
use crate::problem::{Doubt, Obstacle, Unexamined};
use crate::report::MapVerdict;
use crate::thresholds::CENTRED_MEAN;
use crate::uses::Slot;

/// What the rules say of one map.
#[derive(Default)]
pub(crate) struct Outcome {
    pub diagnoses: Vec<Diagnosis>,
    /// `None` unless it was examined as a tangent-space map.
    pub verdict: Option<MapVerdict>,
    /// The log-odds for green over red by its own evidence, where one of them is flipped.
    pub odds_for_green: Option<f32>,
    /// Whether the user has said how to read it.
    pub is_stated: bool,
    /// Whether a flip of green only mirrors its evidence, as for an undamaged image of one convention on its own.
    pub is_symmetric: bool,
    /// How nearly its slopes are a surface.
    pub curl_fit: Option<f32>,
    /// The mean degrees by which its seams are open as it is rendered.
    pub seam_gap: Option<f32>,
}

/// `without_uvs` are the users that lack the map's UVs, and `siblings` the log-odds for green from the model's other
/// maps.
pub(crate) fn judge(case: &Case, without_uvs: &[usize], siblings: f32) -> Outcome {
    let mut outcome = Outcome::default();
    if identity::is_bump_map(case) {
        return outcome;
    }
    outcome.diagnoses.extend(uvs::missing(case, without_uvs));
    if let Some(diagnosis) = identity::other_contents(case).or_else(|| object_space::diagnose(case)) {
        outcome.diagnoses.push(diagnosis);
    } else {
        debug_assert_eq!(case.survey.kind, Kind::Tangent);
        judge_tangent_space(case, siblings, &mut outcome);
    }
    for diagnosis in outcome
        .diagnoses
        .iter_mut()
        .filter(|diagnosis| !diagnosis.edit.is_empty())
    {
        if let Some(unshown) = diagnosis.edit.spoils(case.scene) {
            diagnosis.block(Obstacle::Unshown(unshown));
        } else if case.map.slot == Slot::Clearcoat {
            diagnosis.block(Obstacle::Clearcoat);
        }
    }
    outcome
}

fn judge_tangent_space(case: &Case, siblings: f32, outcome: &mut Outcome) {
    let regions = case.layout.map(|layout| &layout.regions[..]);
    let curl = Curl::of_labelled(case.texels.image, case.texels.packing, regions);
    let Some(standing) = Standing::of(case, &curl) else {
        return outcome
            .diagnoses
            .push(Diagnosis::nothing_examined(Unexamined::Unidentified));
    };
    let orientation = Orientation::of(case, &curl, siblings);
    let plan = Plan::new(case, &orientation);
    let main = orientation.main().filter(|_| orientation.doubt.is_none());
    let is_likely = |_: &_| orientation.doubt.is_none_or(|doubt| doubt == Doubt::CornersAlone);
    let likely = orientation.main().filter(is_likely);
    let verdict = MapVerdict::new(case.name(), likely.and_then(Judgement::likely_green));

    let diagnoses = &mut outcome.diagnoses;
    diagnoses.extend(import::diagnose(case));
    diagnoses.extend(storage::diagnose(case));
    diagnoses.extend(axes::diagnose(case, &plan));
    diagnoses.extend(orientation.mixture.map(|mixture| mixture::diagnose(case, mixture)));
    let sure = main.filter(|main| main.sign.is_settled() && curl.corners.is_none());
    diagnoses.extend(naming::diagnose(case, sure.and_then(Judgement::green), &plan));
    let inversions = inverted::diagnose(case, &plan);
    let of_tangents = tangents::diagnose(case, &plan, &inversions);
    diagnoses.extend(inversions.into_iter().chain(of_tangents));
    diagnoses.extend(uvs::collapsed(case));
    diagnoses.extend(edges::diagnose(case, &plan));
    engines::diagnose(case, &plan, diagnoses);
    diagnoses.iter_mut().for_each(|diagnosis| standing.limit(diagnosis));

    outcome.verdict = Some(verdict);
    outcome.odds_for_green = orientation.odds_for_green;
    outcome.is_stated = main.is_some_and(|main| main.sign == Sign::Stated);
    let is_centred = case.survey.mean[0].hypot(case.survey.mean[1]) < CENTRED_MEAN;
    outcome.is_symmetric = case.is_loose() && case.survey.is_plain_normal_map() && is_centred && curl.mixture.is_none();
    outcome.curl_fit = curl.reading.map(|_| curl.fit);
    outcome.seam_gap = orientation.seam_gap;
}
