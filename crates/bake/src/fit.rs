//! Whether the two meshes line up.

use glam::{Vec2, Vec3};

use crate::bvh::Bvh;
use crate::dither::{R2_STEPS, unit_fraction};
use crate::{Error, UpAxis, Warning, rounded};

/// Surfaces are close within this fraction of the low mesh's diagonal.
const CLOSE: f32 = 0.05;
/// A low mesh that is thinner than this fraction of its diagonal is planar.
const THIN: f32 = 0.01;
/// Centres that are further apart than this fraction of the diagonal were moved.
const MOVED: f32 = 0.1;
/// How far the unit diagonals of two boxes may differ for one shape, with their sides sorted.
const SAME_SHAPE: f32 = 0.15;
/// The same with the sides as they are, beyond which one mesh was rotated.
const SAME_ORIENTATION: f32 = 0.25;
/// Surfaces are the same within this fraction of the low mesh's diagonal.
const SNUG: f32 = 0.02;
/// Ratios between metres, centimetres, millimetres, inches and feet.
const UNIT_RATIOS: [f32; 10] = [10.0, 100.0, 1000.0, 2.54, 25.4, 39.37, 12.0, 30.48, 304.8, 3.281];

/// Refuses meshes that fit only once the high one is stood up or laid down. `origin` is the world's.
pub(crate) fn check_up_axis(low: &Bvh, high: &Bvh, origin: Vec3) -> Result<(), Error> {
    let radius = SNUG * low.bounds.diagonal();
    let probes = probes(low);
    let unmatched = 1.0 - fraction_near(&probes, high, radius);
    if unmatched < 0.2 {
        return Ok(());
    }
    let unmatched_if = |up: UpAxis| {
        let high_from_low = up.rotation().inverse();
        let rotate = |&(point, weight): &(Vec3, f32)| (high_from_low * (point - origin) + origin, weight);
        let rotated: Vec<_> = probes.iter().map(rotate).collect();
        1.0 - fraction_near(&rotated, high, radius)
    };
    let [if_z, if_y] = [UpAxis::Z, UpAxis::Y].map(unmatched_if);
    // A symmetrical shape fits both ways, and a Z-up high mesh is the usual case.
    let (up, left) = if if_y < if_z - 0.01 {
        (UpAxis::Y, if_y)
    } else {
        (UpAxis::Z, if_z)
    };
    if left < unmatched / 4.0 {
        return Err(Error::UpAxis { up });
    }
    Ok(())
}

/// The fraction of the low mesh that is within `radius` of the high one.
pub(crate) fn fraction_covered(low: &Bvh, high: &Bvh, radius: f32) -> f32 {
    fraction_near(&probes(low), high, radius)
}

/// Refuses meshes that were exported at different scales or places.
pub(crate) fn check(low: &Bvh, high: &Bvh) -> Result<Option<Warning>, Error> {
    let diagonal = low.bounds.diagonal();
    let low_probes = probes(low);
    let high_probes = probes(high);
    let is_covered = fraction_near(&low_probes, high, CLOSE * diagonal) > 0.5;
    let spanned = low.bounds.size().cmpgt(Vec3::splat(THIN * diagonal));
    let is_planar = !spanned.all();
    let [low_shape, high_shape] = [low, high].map(|it| it.bounds.size().normalize());
    let same_shape = sorted(low_shape).distance(sorted(high_shape)) < SAME_SHAPE;

    // A high mesh may well run past the low one, as a tile's neighbours do, but not eight times over.
    let plausible = match (is_covered, is_planar) {
        (true, _) => 0.125..8.0,
        (false, true) => 0.125..1.33,
        (false, false) => 0.75..1.33,
    };
    // Boxes give the better ratio, but a rotated shape fills its box less than a round one does.
    let scale = diagonal / high.bounds.diagonal();
    let same_size =
        plausible.contains(&scale) || plausible.contains(&(rms_radius(&low_probes) / rms_radius(&high_probes)));
    if same_shape && !same_size {
        return Err(Error::Scale {
            scale: likely_scale(scale),
        });
    }
    // A plane may take loose details, at any height above it.
    if is_covered || (is_planar && !same_shape) {
        return Ok(None);
    }
    let rests_on_low = fraction_near(&high_probes, low, CLOSE * diagonal) > 0.5;
    let offset = high.bounds.centre() - low.bounds.centre();
    let is_moved = Vec3::select(spanned, offset, Vec3::ZERO).length() > MOVED * diagonal;
    let is_loose_detail = rests_on_low && !same_shape;
    if !is_loose_detail && (is_moved || !same_size || low_shape.distance(high_shape) > SAME_ORIENTATION) {
        let [high_size, low_size] = [high, low].map(|mesh| mesh.bounds.size().to_array());
        let offset = Vec3::select(offset.abs().cmpgt(Vec3::splat(diagonal / 1000.0)), offset, Vec3::ZERO);
        return Err(Error::Misaligned {
            high_size,
            low_size,
            offset: offset.into(),
        });
    }
    Ok((!rests_on_low && !is_planar).then_some(Warning::FarApart))
}

fn sorted(vector: Vec3) -> Vec3 {
    let mut components = vector.to_array();
    components.sort_by(f32::total_cmp);
    components.into()
}

/// The nearest ratio of two units if one is within a tenth of `measured`, and otherwise `measured`.
fn likely_scale(measured: f32) -> f32 {
    let error = |ratio: &f32| (ratio / measured).ln().abs();
    let ratios = UNIT_RATIOS.into_iter().flat_map(|ratio| [ratio, 1.0 / ratio]);
    ratios
        .min_by(|a, b| error(a).total_cmp(&error(b)))
        .filter(|ratio| error(ratio) < 0.1)
        .unwrap_or(rounded(measured))
}

/// Point number `index` of a sequence that spreads evenly over the unit square.
fn r2_sequence(index: u32) -> Vec2 {
    Vec2::from(R2_STEPS.map(|step| unit_fraction(step.wrapping_mul(index + 1))))
}

/// Points all over a mesh, each with its fraction of the area.
fn probes(mesh: &Bvh) -> Vec<(Vec3, f32)> {
    const PROBES: usize = 1024;
    let mut probes = Vec::new();
    for index in 0..PROBES {
        let [a, b, c] = mesh.corners(index * mesh.triangles.len() / PROBES);
        let mut weights = r2_sequence(index as u32);
        if weights.element_sum() > 1.0 {
            weights = 1.0 - weights;
        }
        probes.push((
            a + (b - a) * weights.x + (c - a) * weights.y,
            (b - a).cross(c - a).length(),
        ));
    }
    let area: f32 = probes.iter().map(|probe| probe.1).sum();
    for (_, weight) in &mut probes {
        *weight /= area;
    }
    probes
}

/// The root mean square distance of a surface from its centre.
fn rms_radius(probes: &[(Vec3, f32)]) -> f32 {
    let centre: Vec3 = probes.iter().map(|&(point, weight)| point * weight).sum();
    probes
        .iter()
        .map(|&(point, weight)| point.distance_squared(centre) * weight)
        .sum::<f32>()
        .sqrt()
}

/// The fraction of a surface that is within `radius` of a mesh.
fn fraction_near(probes: &[(Vec3, f32)], mesh: &Bvh, radius: f32) -> f32 {
    let is_near = |&&(point, _): &&(Vec3, f32)| {
        let mut found = false;
        mesh.near(point, radius, |triangle, limit| {
            if mesh.squared_distance(point, triangle) <= *limit {
                found = true;
                *limit = -1.0;
            }
        });
        found
    };
    probes.iter().filter(is_near).map(|probe| probe.1).sum()
}
