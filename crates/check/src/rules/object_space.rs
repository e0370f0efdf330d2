//! A map in object space, and the axes that it is in.

use glam::{Mat3, Vec2, Vec3};
use tangentry_maps::evidence::Kind;
use tangentry_maps::{Image, Packing};
use tangentry_scene::{Relief, Scene};

use super::identity::claim;
use crate::case::Case;
use crate::code::{Certainty, Severity};
use crate::diagnosis::Diagnosis;
use crate::edit::Step;
use crate::mesh::{Probe, Texels, probes};
use crate::problem::{Obstacle, Problem, Unexamined};
use crate::statistics::Statistics;
use crate::subject::Claim;
use crate::thresholds::{OBJECT_SPACE_COSINE, OBJECT_SPACE_LEAD, OBJECT_SPACE_RESIDUAL, OBJECT_SPACE_VARIANCE};
use crate::uses::{Geometry, MapUse};

/// The length of the mean normal above which a mesh is a plane.
const PLANE: f32 = 0.95;

/// An exchange of axes under which a map's texels follow the normals of its meshes.
#[derive(Clone, Copy)]
struct Fit {
    mesh_from_map: Mat3,
    mean_cosine: f32,
}

pub(super) fn diagnose(case: &Case) -> Option<Diagnosis> {
    let looks_it = case.survey.kind == Kind::Object;
    let stored = Texels {
        image: case.stored,
        packing: case.survey.packing,
    };
    let fit = best_fit(&case.probes, stored, looks_it);
    if fit.is_none() && !looks_it && !follows_normals_in_red_and_green(&case.probes, stored) {
        return None;
    }
    if matches!(claim(case), Claim::User | Claim::None) {
        return Some(Diagnosis::nothing_examined(Unexamined::Unidentified));
    }
    let is_in_material = !case.is_loose();
    let severity = if is_in_material {
        Severity::Error
    } else {
        Severity::Note
    };
    let diagnosis = Diagnosis {
        certainty: Certainty::Shown,
        statistics: Statistics {
            mean_cosine: fit.map(|fit| fit.mean_cosine),
            ..Statistics::default()
        },
        ..Diagnosis::new(Problem::ObjectSpace { is_in_material }, severity, case.place.clone())
    };
    Some(match fit.filter(|_| case.can_convert()) {
        Some(fit) => diagnosis.repaired_by(case.edit_of_stored(vec![Step::FromObjectSpace(fit.mesh_from_map)])),
        None if is_in_material => diagnosis.blocked_by(Obstacle::NotConvertible),
        None => diagnosis,
    })
}

/// What takes the RGB `normals` of one of a scene's reliefs to the axes of the meshes that use it, if they are those
/// meshes' object-space normals under some exchange of axes, as from a program with +Z up.
pub fn object_space_axes(scene: &Scene, relief: &Relief, normals: &Image) -> Option<Mat3> {
    let geometry = Geometry::new(scene, &MapUse::of_relief(scene, relief), Default::default())
        .on_image([normals.width, normals.height]);
    let texels = Texels {
        image: normals,
        packing: Packing::Rgb,
    };
    best_fit(&probes(&geometry.meshes), texels, true).map(|fit| fit.mesh_from_map)
}

/// Other axes than the mesh's own are tried only `on_any_axes`.
fn best_fit(probes: &[Probe], texels: Texels, on_any_axes: bool) -> Option<Fit> {
    if probes.is_empty() {
        return None;
    }
    let mut moments = Mat3::ZERO;
    let mut mean_normal = Vec3::ZERO;
    let mut mean_z = 0.0;
    let weight = 1.0 / probes.len() as f32;
    for probe in probes {
        let normal = probe.frames.own.normal() * weight;
        let texel = texels.vector(probe.texel_index(Vec2::ZERO)).normalize_or_zero();
        moments += Mat3::from_cols(normal * texel.x, normal * texel.y, normal * texel.z);
        mean_normal += normal;
        mean_z += texel.z * weight;
    }
    let fit = |axes: Mat3| Fit {
        mesh_from_map: axes,
        mean_cosine: (0..3).map(|column| axes.col(column).dot(moments.col(column))).sum(),
    };
    let mut fits: Vec<_> = exchanges().map(fit).collect();
    fits.sort_by(|a, b| b.mean_cosine.total_cmp(&a.mean_cosine));
    let is_unique = on_any_axes && fits[0].mean_cosine > fits[1].mean_cosine + OBJECT_SPACE_LEAD;
    let best = if is_unique { fits[0] } else { fit(Mat3::IDENTITY) };
    // On a plane, a tangent-space map that leans one way may follow the normal by chance.
    let could_be_chance = mean_normal.length() > PLANE && mean_z > 1.0 - OBJECT_SPACE_COSINE;
    (best.mean_cosine > OBJECT_SPACE_COSINE.max(mean_z + OBJECT_SPACE_LEAD) && !could_be_chance).then_some(best)
}

/// Whether x and y are two components of the mesh's normals. Some exporters rebuild z as a tangent-space map has it,
/// which leaves an object-space map no far side to be known by.
fn follows_normals_in_red_and_green(probes: &[Probe], texels: Texels) -> bool {
    let mut sum = Vec2::ZERO;
    let mut squares = 0.0;
    let mut normal_squares = Vec3::ZERO;
    let mut moments = [Vec3::ZERO; 2];
    let mut faces = Vec3::ZERO;
    for probe in probes {
        faces += probe.mapped.face_normal(probe.triangle);
        let normal = probe.frames.own.normal();
        let texel = texels.vector(probe.texel_index(Vec2::ZERO)).truncate();
        sum += texel;
        squares += texel.length_squared();
        normal_squares += normal * normal;
        moments[0] += normal * texel.x;
        moments[1] += normal * texel.y;
    }
    let count = probes.len().max(1) as f32;
    let variance = squares / count - (sum / count).length_squared();
    let residual = |[x, y]: [usize; 2]| {
        let matched = moments[0][x].abs() + moments[1][y].abs();
        (squares - 2.0 * matched + normal_squares[x] + normal_squares[y]) / count
    };
    let mut pairs = [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]].into_iter();
    // On a plane, a bake that undoes bent normals follows them too.
    let is_plane = faces.length() > PLANE * count;
    !is_plane && variance > OBJECT_SPACE_VARIANCE && pairs.any(|pair| residual(pair) < OBJECT_SPACE_RESIDUAL * variance)
}

/// The 48 ways to exchange and negate three axes.
fn exchanges() -> impl Iterator<Item = Mat3> {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    orders.into_iter().flat_map(|order| {
        (0..8).map(move |signs| {
            let [x, y, z] = [0, 1, 2].map(|at| Vec3::AXES[order[at]] * if signs >> at & 1 == 0 { 1.0 } else { -1.0 });
            Mat3::from_cols(x, y, z)
        })
    })
}
