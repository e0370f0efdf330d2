//! Moving a simplified surface's vertices so that it lies closer to the dense one.
//!
//! Collapses place a vertex by the planes that it has absorbed, not by where its triangles end up. This is the fitting
//! step of Hoppe and others, "Mesh Optimization", 1993, with point-to-plane distances. They are weighted so that their
//! sum falls and not that of their squares, which leaves a flat face where it is under the details that it has lost.
//! Borders are fitted to borders in the same way, with point-to-line distances.

use glam::{Mat3A, Vec3, Vec3A};
use rayon::prelude::*;
use tangentry_bake::ClosestPoints;

use crate::surface::Surface;

/// Points of the dense surface for each triangle of the light one.
const SAMPLES_PER_TRIANGLE: usize = 8;
/// How often the nearest points are found anew.
const ROUNDS: usize = 2;
/// Steps towards each set of those.
const STEPS: usize = 4;
/// How firmly a vertex resists sliding along the surface, against 1 for how firmly the surface holds it.
const DAMPING: f32 = 0.1;
/// How far a point looks for the light surface, as a fraction of the diagonal.
const SEARCH_RADIUS: f32 = 0.01;
/// Distances under this fraction of the diagonal are rounding.
const EXACT: f32 = 1e-7;
/// The cosine of 45 degrees, which is as far as a triangle may tilt in one step.
const MAX_TILT: f32 = 0.707;

/// How much a border counts: as a strip of surface this many times as wide as a light triangle. It is seen
/// from every side as an outline, where most of the surface is not.
const BORDER_WEIGHT: f32 = 30.0;
/// The height of the fin that stands for a border edge in a search, as a fraction of the edge's length.
const FIN_HEIGHT: f32 = 0.01;

/// A point of the dense surface, and the one of the light surface that is nearest to it.
struct Pair {
    point: Vec3A,
    area: f32,
    /// The index of a light triangle, or after those of an edge of the light border.
    element: usize,
    /// Of the element's corners.
    weights: Vec3A,
    /// That of pairs of its kind. Greater distances count for less.
    typical_distance: f32,
}

pub(crate) fn fit(light: &mut Surface, dense: &Surface, diagonal: f32) {
    let light_border = light.border();
    let dense_border = if light_border.is_empty() {
        Vec::new()
    } else {
        dense.border()
    };
    for _ in 0..ROUNDS {
        let mut pairs = surface_pairs(light, dense, diagonal);
        if pairs.is_empty() {
            return;
        }
        let width = border_width(light, &pairs, diagonal);
        let mut on_border = border_pairs((light, &light_border), (dense, &dense_border), width, diagonal);
        let at_first = elements(light, &light_border);
        for pairs in [&mut pairs, &mut on_border] {
            set_typical_distance(&at_first, pairs, EXACT * diagonal);
        }
        pairs.append(&mut on_border);
        for _ in 0..STEPS {
            step(light, &elements(light, &light_border), &pairs);
        }
    }
}

/// Gives each pair the median distance of them all, plus `rounding`.
fn set_typical_distance(elements: &[Element], pairs: &mut [Pair], rounding: f32) {
    if pairs.is_empty() {
        return;
    }
    let distance = |pair: &Pair| elements[pair.element].offset(pair.point).length();
    let mut distances: Vec<_> = pairs.iter().map(distance).collect();
    let median = *distances.select_nth_unstable_by(pairs.len() / 2, f32::total_cmp).1;
    for pair in pairs {
        pair.typical_distance = median + rounding;
    }
}

/// The width of the strip that a border counts as, allowing for how little of the surface the `pairs` stand for.
fn border_width(light: &Surface, pairs: &[Pair], diagonal: f32) -> f32 {
    let sampled_area: f32 = pairs.iter().map(|pair| pair.area).sum();
    let areas = light
        .triangles
        .iter()
        .map(|&triangle| double_area(light, triangle, diagonal).1);
    let area: f32 = areas.sum();
    let triangle_width = (area / light.triangles.len() as f32).sqrt();
    BORDER_WEIGHT * triangle_width * sampled_area / area
}

/// A triangle's unit normal, and twice its area on a model whose diagonal is 1.
fn double_area(surface: &Surface, triangle: [u32; 3], diagonal: f32) -> (Vec3, f32) {
    let [a, b, c] = surface.corners(triangle);
    ((b - a) / diagonal).cross((c - a) / diagonal).normalize_and_length()
}

fn surface_pairs(light: &Surface, dense: &Surface, diagonal: f32) -> Vec<Pair> {
    let count = (SAMPLES_PER_TRIANGLE * light.triangles.len()).min(dense.triangles.len());
    let closest = ClosestPoints::new(&light.positions, &light.triangles);
    let pair = |index: usize| {
        let triangle = dense.triangles[sampled(index, count, dense.triangles.len())];
        let point = dense.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
        let (normal, area) = double_area(dense, triangle, diagonal);
        let (element, weights) = closest.find(point, normal, SEARCH_RADIUS * diagonal)?;
        Some(Pair {
            point: point.into(),
            area,
            element,
            weights: weights.into(),
            typical_distance: 0.0,
        })
    };
    (0..count).into_par_iter().filter_map(pair).collect()
}

/// Pairs whose area is that of a strip of this `width` along the dense border.
fn border_pairs(
    (light, light_border): (&Surface, &[[u32; 3]]),
    (dense, dense_border): (&Surface, &[[u32; 3]]),
    width: f32,
    diagonal: f32,
) -> Vec<Pair> {
    // A fin stands on each light edge and faces out of the surface, so that the two sides of a slit are told apart.
    let mut positions = light.positions.clone();
    let mut fins = Vec::new();
    for &edge in light_border {
        let [from, to, _] = light.corners(edge);
        let tip = from.midpoint(to) + light.normal(edge) * (FIN_HEIGHT * from.distance(to));
        fins.push([edge[0], edge[1], positions.len() as u32]);
        positions.push(tip.into());
    }
    let closest = ClosestPoints::new(&positions, &fins);
    let pair = |&edge: &[u32; 3]| {
        let [from, to, _] = dense.corners(edge);
        let point = from.midpoint(to);
        let outward = (to - from).cross(dense.normal(edge));
        let (fin, [at_start, at_end, at_tip]) = closest.find(point, outward, SEARCH_RADIUS * diagonal)?;
        Some(Pair {
            point: point.into(),
            area: width * from.distance(to) / diagonal,
            element: light.triangles.len() + fin,
            weights: Vec3A::new(at_start + at_tip / 2.0, at_end + at_tip / 2.0, 0.0),
            typical_distance: 0.0,
        })
    };
    dense_border.par_iter().filter_map(pair).collect()
}

/// One of `count` triangles out of `all`, somewhere in its own run of them so that the rows of a grid do not alias.
fn sampled(index: usize, count: usize, all: usize) -> usize {
    let jitter = u64::from((index as u32).wrapping_mul(0x9E37_79B9)) * all as u64 / (1 << 32);
    ((index as u64 * all as u64 + jitter) / count as u64) as usize
}

/// The plane of a light triangle, or the line of an edge of the light border.
struct Element {
    corners: [u32; 3],
    origin: Vec3A,
    /// Onto the directions that lead away from it.
    projection: Mat3A,
}

impl Element {
    /// The shortest way from it to a point.
    fn offset(&self, point: Vec3A) -> Vec3A {
        self.projection * (point - self.origin)
    }
}

fn elements(light: &Surface, border: &[[u32; 3]]) -> Vec<Element> {
    let onto = |axis: Vec3A| Mat3A::from_cols(axis * axis.x, axis * axis.y, axis * axis.z);
    let element = |corners: [u32; 3], projection| Element {
        corners,
        origin: light.positions[corners[0] as usize].into(),
        projection,
    };
    let plane = |&triangle: &[u32; 3]| element(triangle, onto(light.normal(triangle).into()));
    let line = |&edge: &[u32; 3]| {
        let [from, to, _] = light.corners(edge);
        element(edge, Mat3A::IDENTITY - onto((to - from).normalize_or_zero().into()))
    };
    light
        .triangles
        .iter()
        .map(plane)
        .chain(border.iter().map(line))
        .collect()
}

/// Moves each vertex by the weighted mean of what its pairs ask for.
fn step(light: &mut Surface, elements: &[Element], pairs: &[Pair]) {
    // For each element, the weight at each corner, and a column with the pull on each.
    let mut sums = vec![(Vec3A::ZERO, Mat3A::ZERO); elements.len()];
    for pair in pairs {
        let offset = elements[pair.element].offset(pair.point);
        let weights = pair.weights * (pair.area / (1.0 + offset.length() / pair.typical_distance));
        let (all_weights, pulls) = &mut sums[pair.element];
        *all_weights += weights;
        *pulls += Mat3A::from_cols(offset * weights.x, offset * weights.y, offset * weights.z);
    }
    let mut systems = vec![(Mat3A::ZERO, Vec3A::ZERO); light.positions.len()];
    for (element, (weights, pulls)) in elements.iter().zip(sums) {
        for (corner, vertex) in element.corners.into_iter().enumerate() {
            let (matrix, pull) = &mut systems[vertex as usize];
            *matrix += element.projection * weights[corner];
            *pull += pulls.col(corner);
        }
    }
    let before = light.clone();
    for (position, (matrix, pull)) in light.positions.iter_mut().zip(systems) {
        let trace = matrix.diagonal().element_sum();
        let movement = (matrix / trace + Mat3A::IDENTITY * DAMPING).inverse_or_zero() * (pull / trace);
        if movement.is_finite() {
            *position = (Vec3A::from(*position) + movement).into();
        }
    }
    // Putting a vertex back can tilt a neighbour, but each pass leaves fewer that have moved.
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for &triangle in &before.triangles {
            let has_moved = light.corners(triangle) != before.corners(triangle);
            if has_moved && light.normal(triangle).dot(before.normal(triangle)) < MAX_TILT {
                for vertex in triangle {
                    light.positions[vertex as usize] = before.positions[vertex as usize];
                }
                is_settled = false;
            }
        }
    }
}
