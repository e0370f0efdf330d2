//! The one edit that puts pixels, tangents and strength in their usual form. They change together, since each may
//! make up for another.

use tangentry_maps::evidence::Reading;

use crate::axes::Axes;
use crate::case::Case;
use crate::code::Certainty;
use crate::diagnosis::Diagnosis;
use crate::edit::{Edit, Step, Swizzle};
use crate::mesh::MappedMesh;
use crate::orientation::{Judgement, Orientation, Sign};
use crate::problem::{Assumption, Obstacle};
use crate::thresholds::MAX_DISSENT;
use crate::visibility::Visibility;

/// What is known of each triangle's axes, and the edit.
pub(super) struct Plan<'a> {
    case: &'a Case<'a>,
    pub orientation: &'a Orientation,
    /// Empty if the evidence leaves it open.
    pub edit: Edit,
}

impl<'a> Plan<'a> {
    pub fn new(case: &'a Case<'a>, orientation: &'a Orientation) -> Self {
        let mut plan = Self {
            case,
            orientation,
            edit: Edit::default(),
        };
        let is_settled = orientation
            .judgements
            .iter()
            .all(|it| it.is_outlier || it.sign.is_settled());
        // Without a main judgement, outliers were judged through the strength and the tangents, which must then stay.
        let is_plain = !case.is_negated
            && case
                .probes
                .iter()
                .all(|probe| !probe.mapped.is_inverted(probe.triangle));
        if is_settled && orientation.doubt.is_none() && (is_plain || orientation.main().is_some()) {
            plan.edit = case.edit(plan.steps());
        }
        plan
    }

    fn steps(&self) -> Vec<Step> {
        let case = self.case;
        if let Some(turn) = self.orientation.picture_turn {
            return vec![Step::TurnPicture(turn)];
        }
        if let Some(turn) = self.orientation.uv_turn {
            return vec![Step::FromTurnedUvs(turn.way)];
        }
        // What is not known follows the rest of the map, if most of that is.
        let has_main = self.orientation.main().is_some();
        let change = |region: usize| match self.orientation.of_region(region) {
            Some(judgement) if judgement.sign.is_settled() => {
                Some(Axes::of_green(case.expectation.green) * judgement.axes)
            }
            None if has_main => None,
            _ => Some(Axes::SAME),
        };
        let swizzle = Swizzle::new((0..case.region_count()).map(change).collect(), case.layout);
        let mut steps = Vec::from_iter(swizzle.map(Step::Swizzle));
        for mapped in case.meshes {
            let is_known_inversion =
                |triangle| mapped.is_inverted(triangle) && self.judgement(mapped, triangle).is_some();
            if (0..mapped.areas.len()).any(is_known_inversion) {
                steps.push(Step::Tangents(mapped.objects.clone()));
            }
        }
        if case.is_negated && has_main {
            steps.push(Step::PositiveStrength);
        }
        steps
    }

    /// Whether so much of the map is right as it is that a flip of the whole would trade one fault for another.
    pub fn would_spoil_part(&self) -> bool {
        let is_stated = self.orientation.main().is_some_and(|main| main.sign == Sign::Stated);
        self.orientation.dissent >= MAX_DISSENT && !is_stated
    }

    /// The judgement of the region that a triangle's texels are in.
    pub fn judgement(&self, mapped: &MappedMesh, triangle: usize) -> Option<&'a Judgement> {
        self.orientation
            .of_region(self.case.region_of(mapped, triangle))
            .filter(|_| self.orientation.doubt.is_none())
    }

    /// What turns a triangle's stored vectors into green-up ones, as far as is known.
    pub fn axes(&self, mapped: &MappedMesh, triangle: usize) -> Axes {
        self.judgement(mapped, triangle)
            .map_or(self.case.material_axes(), |judgement| judgement.axes)
    }

    /// What would have to be done to the vectors that a triangle is rendered with to make them right.
    pub fn fault(&self, mapped: &MappedMesh, triangle: usize) -> Option<Axes> {
        let inversion = mapped.inversions[mapped.islands.of_triangle[triangle] as usize];
        Some(self.judgement(mapped, triangle)?.axes * (inversion * self.case.material_axes()).inverse())
    }

    /// How far a `fault` of the vectors moves the normals, if it is on the `chosen` triangles.
    pub fn visibility(&self, fault: Axes, chosen: impl Fn(&MappedMesh, usize) -> bool) -> Visibility {
        self.case.visibility(|index, probe| {
            let is_faulty = probe.is_none_or(|probe| chosen(probe.mapped, probe.triangle));
            if is_faulty { fault } else { Axes::SAME }.apply(self.case.texels.vector(index))
        })
    }

    /// `diagnosis` with the evidence of its `judgement` and what was assumed, and with the edit if that allows one.
    pub fn support(&self, mut diagnosis: Diagnosis, judgement: &Judgement, fault: Axes) -> Diagnosis {
        diagnosis.statistics.curl_z_score = judgement.statistics.curl_z_score;
        diagnosis.statistics.votes = judgement.statistics.votes.clone();
        diagnosis.certainty = match judgement.sign {
            Sign::Shown | Sign::Stated => Certainty::Shown,
            Sign::Assumed | Sign::Likelier | Sign::Open => Certainty::Likely,
            Sign::Contested { .. } => Certainty::Disputed,
        };
        let is_flip = fault.reading() == Reading::Flipped;
        match judgement.sign {
            Sign::Open if judgement.is_outlier => diagnosis.blocked_by(Obstacle::UnknownIslandAxes),
            Sign::Likelier | Sign::Open if is_flip => diagnosis.blocked_by(Obstacle::UnknownChannel(None)),
            Sign::Contested { source, .. } if is_flip => diagnosis.blocked_by(Obstacle::UnknownChannel(Some(source))),
            Sign::Likelier | Sign::Open | Sign::Contested { .. } => diagnosis.blocked_by(Obstacle::UnknownTurn),
            Sign::Assumed => {
                diagnosis.assumption = Some(if is_flip {
                    Assumption::Green
                } else {
                    Assumption::NotInverted
                });
                diagnosis.repaired_by(self.edit.clone())
            }
            Sign::Shown | Sign::Stated => diagnosis.repaired_by(self.edit.clone()),
        }
    }
}
