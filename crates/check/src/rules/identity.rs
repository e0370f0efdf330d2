//! What an image is. A material's slot, an import setting or a clear name makes it a normal map; leaves, logos and
//! lightmaps can all pass for broken ones.

use glam::Vec3;
use tangentry_maps::evidence::{BlueFault, Curl, Kind};
use tangentry_maps::names::green_of;
use tangentry_scene::ReliefKind;

use crate::case::Case;
use crate::code::Severity;
use crate::diagnosis::Diagnosis;
use crate::edit::Step;
use crate::problem::{Obstacle, Problem, Unexamined};
use crate::subject::{Claim, Role};
use crate::thresholds::{IDENTIFYING_FIT, TINT_CORRELATION, TINT_SPREAD};

/// The side of the sample that shows a tint.
const TINT_SAMPLE: usize = 16;

/// How sure it is that pixels which look like tangent-space normals are meant as such.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Known,
    /// They are plainly normals, but nothing says that they are used as such.
    Likely,
    /// Only a name or a setting says so.
    Possible,
}

impl Standing {
    /// `None` if the image is best left alone.
    pub fn of(case: &Case, curl: &Curl) -> Option<Self> {
        let survey = &case.survey;
        let is_plain = survey.is_plain_normal_map();
        let is_surface = curl.reading.is_some() || curl.mixture.is_some() || curl.axes_swapped;
        match claim(case) {
            Claim::Slot => Some(Self::Known),
            // Flow maps and distortion maps are imported as normal maps too, to be compressed alike.
            Claim::Setting if !survey.packing.stores_z() && !survey.packing.uses_alpha() => Some(Self::Possible),
            Claim::Name | Claim::Setting if is_plain || is_surface => Some(Self::Known),
            Claim::Name | Claim::Setting => Some(Self::Possible),
            _ if is_tinted(case) => None,
            Claim::User if is_plain => Some(Self::Known),
            Claim::User => {
                let has_lengths =
                    survey.packing.stores_z() && survey.blue_fault.is_none_or(|it| it == BlueFault::ZeroToOne);
                (is_surface && (has_lengths || curl.fit >= IDENTIFYING_FIT)).then_some(Self::Known)
            }
            Claim::None => is_plain.then_some(Self::Likely),
        }
    }

    /// Keeps a diagnosis from failing a build, or changing a file, unless the image is known.
    pub fn limit(self, diagnosis: &mut Diagnosis) {
        let ceiling = match self {
            Self::Known => return,
            Self::Likely => Severity::Warning,
            Self::Possible => Severity::Note,
        };
        diagnosis.severity = diagnosis.severity.min(ceiling);
        if !diagnosis.edit.is_empty() {
            diagnosis.block(Obstacle::Unidentified);
        }
    }
}

pub(super) fn claim(case: &Case) -> Claim {
    case.subject.claim(case.name(), case.settings)
}

/// Whether it is a legal bump map, which holds heights.
pub(super) fn is_bump_map(case: &Case) -> bool {
    case.map.relief.kind == ReliefKind::Bump && !case.survey.is_normal_map()
}

/// The diagnosis of an image that holds no vectors, or whose engine does not take them as they are.
pub(super) fn other_contents(case: &Case) -> Option<Diagnosis> {
    let is_converted = |role| match role {
        Role::Converted => true,
        Role::Heights => !case.survey.is_plain_normal_map(),
        Role::Other => case.is_loose(),
        Role::Unstated | Role::NormalMap => false,
    };
    if case.settings.iter().any(|settings| is_converted(settings.role)) {
        let note = Diagnosis::nothing_examined(Unexamined::ImportedAsOther);
        return Some(Diagnosis {
            place: case.place.clone(),
            ..note
        });
    }
    if case.survey.is_normal_map() {
        return None;
    }
    let kind = case.survey.kind;
    let depth = case.options.depth.filter(|_| kind == Kind::Height);
    let is_imported_as_normals = case.settings.iter().any(|settings| settings.role == Role::NormalMap);
    let severity = match claim(case) {
        Claim::Slot => Severity::Error,
        Claim::Name if is_imported_as_normals && case.is_unused_in_folder() => Severity::Warning,
        Claim::Name if is_imported_as_normals || green_of(case.name()).is_some() => Severity::Error,
        // The setting outlives the use that it was made for.
        Claim::Setting if case.is_unused_in_folder() => Severity::Note,
        Claim::Setting => Severity::Warning,
        Claim::Name | Claim::User if depth.is_some() => Severity::Warning,
        // `button_normal.png` is a colour picture, and rightly so.
        Claim::Name => Severity::Note,
        Claim::User | Claim::None => return Some(Diagnosis::nothing_examined(Unexamined::OtherKind(kind))),
    };
    let diagnosis = Diagnosis::new(Problem::NotNormals(kind), severity, case.place.clone());
    Some(match depth {
        Some(depth) => diagnosis.repaired_by(case.edit([Step::FromHeights(depth)])),
        None if kind == Kind::Height => diagnosis.blocked_by(Obstacle::UnknownDepth),
        None => diagnosis,
    })
}

/// Whether red and green rise and fall together, as in a photograph or a tinted texture. Such shades pass for slopes
/// along one diagonal, and leave less curl under one reading.
fn is_tinted(case: &Case) -> bool {
    let image = case.texels.image;
    let places = image.sample_positions(TINT_SAMPLE);
    let vectors: Vec<_> = places.map(|(x, y)| case.texels.vector(y * image.width + x)).collect();
    let count = vectors.len() as f32;
    let centre = vectors.iter().sum::<Vec3>() / count;
    let offsets = vectors.iter().map(|vector| *vector - centre);
    let moments = offsets
        .map(|it| Vec3::new(it.x * it.x, it.y * it.y, it.x * it.y))
        .sum::<Vec3>()
        / count;
    moments.z > TINT_CORRELATION * (moments.x * moments.y).sqrt().max(TINT_SPREAD.powi(2))
}
