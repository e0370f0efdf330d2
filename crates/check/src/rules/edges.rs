//! Lines that will show along edges: hard edges that the UVs are not cut at, and borders without padding.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use tangentry_maps::Row;

use super::plan::Plan;
use crate::case::Case;
use crate::code::Severity;
use crate::diagnosis::Diagnosis;
use crate::edit::Step;
use crate::mesh::{MappedMesh, Probe, SeamPoint, Side, Texels, degrees, edge_sides, seam_points};
use crate::place::Place;
use crate::problem::Problem;
use crate::statistics::Statistics;
use crate::thresholds::*;
use crate::visibility::Visibility;

/// The distances in texels outside an island at which its padding is read: what the first two mips reach.
const OUTSIDE: [f32; 2] = [1.5, 2.5];
/// The least side, in texels, of a texel of the mip in which bleeding is measured.
const MIN_MIP_TEXEL: usize = 4;
/// The texels of padding that are laid over a background of normals, which may be another model's flat faces.
const PADDING: usize = 4;

pub(super) fn diagnose(case: &Case, plan: &Plan) -> impl Iterator<Item = Diagnosis> {
    [hard_edges(case, plan), padding(case)].into_iter().flatten()
}

/// A hard edge harms only where the map rounds it off: the texels then jump, and filtering blends across the jump.
fn hard_edges(case: &Case, plan: &Plan) -> Option<Diagnosis> {
    if !case.may_be_baked() {
        return None;
    }
    let texel = |side: &Side| {
        plan.axes(side.mapped, side.triangle)
            .apply(case.texels.vector(side.index()))
    };
    let bend = |point: &SeamPoint| point.gap(|_, side| side.frames.own.normal());
    let is_rounded = |point: &SeamPoint| {
        point.gap(|_, side| texel(side)) > HARD_EDGE
            && point.gap(|_, side| side.frames.own.decode(texel(side))) < bend(point) / 2.0
    };
    let mut points = seam_points(case.meshes, |cut| !cut.ends_island);
    points.retain(|point| bend(point) > HARD_EDGE);
    let sharp = points.len();
    points.retain(is_rounded);
    // Any map rounds a few points of any edge by chance.
    (points.len() >= MIN_EDGE_POINTS.max(sharp / 5)).then(|| {
        let place = place_of(case, points.iter().flat_map(|point| &point.0));
        let fraction = Some(points.len() as f32 / sharp as f32);
        // The line is one texel wide, and most shipped models have some.
        Diagnosis::new(Problem::HardEdgeWithoutSeam, Severity::Note, place).with_statistics(Statistics {
            fraction,
            ..Statistics::default()
        })
    })
}

fn padding(case: &Case) -> Option<Diagnosis> {
    let layout = case.layout?;
    let (background, background_fraction) = background(case, &layout.regions)?;
    let is_background = |index: usize| case.texels.vector(index).distance(background) < SAME_VALUE;
    let stands_out = |side: &Side| {
        let texel = case.texels.vector(side.index());
        !is_background(side.index()) && (degrees(texel, background) > BORDER_STEP_ANGLE || background.length() < 0.5)
    };
    let outside = |side: &Side| OUTSIDE.map(|distance| side.index_at(-distance));
    let mut sides = edge_sides(case.meshes);
    sides.retain(|side| outside(side).iter().all(|&index| layout.regions[index] == 0));
    let exposed = sides.len();
    sides.retain(stands_out);
    let differing = sides.len();
    sides.retain(|side| is_background(outside(side)[1]));
    (sides.len() >= MIN_EDGE_POINTS && sides.len() as f32 >= UNPADDED_FRACTION * differing as f32).then(|| {
        let fraction = sides.len() as f32 / exposed as f32;
        let visibility = bleeding(case, |index| layout.regions[index] == 0 && is_background(index));
        // It shows only from afar, so what would be an error anywhere else is a warning.
        let is_plain = fraction >= PLAINLY_UNPADDED_FRACTION && background_fraction >= PLAIN_BACKGROUND_FRACTION;
        let severity = if is_plain && visibility.severity() == Severity::Error {
            Severity::Warning
        } else {
            Severity::Note
        };
        Diagnosis::new(Problem::ThinPadding, severity, place_of(case, sides.iter()))
            .with_statistics(Statistics {
                fraction: Some(fraction),
                mean_angle: Some(visibility.mean),
                peak_angle: Some(visibility.peak),
                ..Statistics::default()
            })
            .repaired_by(case.edit([pad(case, &layout.regions, background)]))
    })
}

/// How far the texels that are `background` move the normals of a distant mip, in which they blend with their neighbours.
fn bleeding(case: &Case, is_background: impl Fn(usize) -> bool) -> Visibility {
    /// In texels of the mip. Together they weigh like a bilinear sample of it.
    const TAPS: [f32; 4] = [-0.6, -0.17, 0.17, 0.6];
    let [width, height] = case.texels.size();
    let mip_texel = (width.max(height) / DISTANT_MIP_SIDE).max(MIN_MIP_TEXEL) as f32;
    let angle = |probe: &Probe| {
        let mut own = Vec3::ZERO;
        let mut bled = Vec3::ZERO;
        for offset in TAPS.into_iter().flat_map(|x| TAPS.map(|y| Vec2::new(x, y))) {
            let index = probe.texel_index(offset * mip_texel);
            let sum = if is_background(index) { &mut bled } else { &mut own };
            *sum += case.texels.vector(index);
        }
        degrees(own, own + bled)
    };
    Visibility::of(case.probes.iter().map(angle).collect())
}

/// Pads over the background alone: unused texels that hold other normals may be another model's.
fn pad(case: &Case, regions: &[u32], background: Vec3) -> Step {
    let is_normal = |texel: Vec3| (0.7 * 0.7..1.3 * 1.3).contains(&texel.length_squared());
    let is_relief = |texel: Vec3| is_normal(texel) & (texel.distance_squared(background) >= SAME_VALUE.powi(2));
    let Texels { image, packing } = case.texels;
    let mut kept = Vec::with_capacity(regions.len());
    let mut row = Row::default();
    for (y, regions) in regions.chunks(image.width).enumerate() {
        image.read_row(y, &mut row);
        let texels = (0..image.width).map(|x| Vec3::from(packing.vector(row.each_ref().map(|values| values[x]))));
        kept.extend(
            texels
                .zip(regions)
                .map(|(texel, &region)| (region != 0) | is_relief(texel)),
        );
    }
    let kept = Arc::new(kept);
    if is_normal(background) {
        Step::Pad {
            from: Arc::new(regions.iter().map(|&region| region != 0).collect()),
            kept,
            radius: Some(PADDING),
        }
    } else {
        Step::Pad {
            from: kept.clone(),
            kept,
            radius: None,
        }
    }
}

/// The one value that most of the unused texels have, and their fraction. The rest of a tile has others too.
fn background(case: &Case, regions: &[u32]) -> Option<(Vec3, f32)> {
    // An odd stride, so that the sample does not fall in a few columns.
    let unused = (0..regions.len())
        .step_by((regions.len() / 4096) | 1)
        .filter(|&index| regions[index] == 0);
    let vectors: Vec<_> = unused.map(|index| case.texels.vector(index)).collect();
    let mut counts = HashMap::new();
    vectors
        .iter()
        .for_each(|vector| *counts.entry(vector.to_array().map(f32::to_bits)).or_insert(0) += 1);
    let (bits, count) = counts.into_iter().max_by_key(|&(bits, count)| (count, bits))?;
    let fraction = count as f32 / vectors.len() as f32;
    (3 * count > 2 * vectors.len()).then(|| (bits.map(f32::from_bits).into(), fraction))
}

fn place_of<'a>(case: &Case, sides: impl Iterator<Item = &'a Side<'a>>) -> Place {
    let key = |mapped: &MappedMesh, triangle: usize| (mapped.first_island, triangle);
    let triangles: HashSet<_> = sides.map(|side| key(side.mapped, side.triangle)).collect();
    case.part(|mapped, triangle| triangles.contains(&key(mapped, triangle)))
        .0
}
