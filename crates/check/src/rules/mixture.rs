//! Both directions of green within one island, or within an image that has none.

use glam::Vec2;
use tangentry_maps::evidence::Mixture;

use crate::case::Case;
use crate::code::{Certainty, Severity};
use crate::diagnosis::Diagnosis;
use crate::mesh::MappedMesh;
use crate::problem::Problem;
use crate::statistics::Statistics;
use crate::thresholds::{NOTABLE_PATCH_ANGLE, VISIBLE_MIXED_ANGLE, VISIBLE_TILT};

/// No repair is offered: nothing shows exactly which texels, or how much of each, came from the other convention.
pub(super) fn diagnose(case: &Case, mixture: Mixture) -> Diagnosis {
    let size = case.texels.size();
    let mut place = case.place.clone();
    let mut problem = Problem::MixedLayers(mixture.green);
    // What lies all over the map is a layer, and has no place to name.
    let is_everywhere = mixture
        .zones
        .is_some_and(|it| it.bounds(size) == [0, 0, size[0], size[1]]);
    if let Some(zones) = mixture.zones {
        let is_there = |mapped: &MappedMesh, triangle: usize| {
            let index = mapped.texel_index(mapped.corners(triangle).iter().sum::<Vec2>() / 3.0);
            zones.contains([index % size[0], index / size[0]], size)
        };
        place = Some(case.part(is_there).0)
            .filter(|place| !place.patches.is_empty())
            .unwrap_or(place);
        place.zones = Some(zones);
        if !is_everywhere {
            problem = Problem::MixedPlaces {
                green: mixture.green,
                bounds: zones.bounds(size),
            };
        }
    }
    let angle = mixture.angle * case.map.strength();
    let notable_angle = if mixture.is_thin {
        VISIBLE_TILT
    } else if mixture.zones.is_some() && !is_everywhere {
        NOTABLE_PATCH_ANGLE
    } else {
        0.0
    };
    let severity = if angle < notable_angle {
        Severity::Note
    } else if mixture.is_thin || angle < VISIBLE_MIXED_ANGLE {
        Severity::Warning
    } else {
        Severity::Error
    };
    // A flip moves a normal by twice the part of its tilt that is along y.
    let statistics = Statistics {
        mean_angle: Some(angle * std::f32::consts::SQRT_2),
        ..Statistics::default()
    };
    Diagnosis {
        certainty: Certainty::Likely,
        statistics,
        ..Diagnosis::new(problem, severity, place)
    }
}
