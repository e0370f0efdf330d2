//! Each corner's contribution to its fan's tangent: the u direction times the corner's angle, followed by its flags.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, V3, dispatch, zeros};

use super::corners::flag;
use super::opposition::key;
use super::transpose::{from_lanes, to_lanes};
use super::triangle::Directions;
use super::{BLOCK, Triangle};
use crate::Geometry;
use crate::parallel::Workers;
use crate::vector::{MIN_LENGTH, dot, max_abs};

/// Triangles that are gathered before any is worked on: a multiple of every SIMD width.
const BATCH: usize = 16;

/// For each corner of some triangles, the position and u, and the normal and v.
type Vertices = [[[[f32; 4]; BATCH]; 2]; 3];

pub fn of_mesh(geometry: &Geometry, workers: Workers) -> Vec<[f32; 4]> {
    let mut contributions = zeros(geometry.corner_count());
    workers.fill(contributions.as_chunks_mut().0, BLOCK, |first, block| {
        dispatch!(SimdLevel::best(), simd => of_block(simd, geometry, first, block));
    });
    contributions
}

#[inline(always)]
fn of_block<S: Simd>(simd: S, geometry: &Geometry, first: usize, block: &mut [[[f32; 4]; 3]]) {
    let mut inputs = Vertices::default();
    let mut outputs = [[[0.0; 4]; BATCH]; 3];
    for (batch, first) in block.chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
        gather(geometry, first..first + batch.len(), &mut inputs);
        for row in (0..batch.len()).step_by(Lanes::<S>::LEN) {
            let [a, b, c] = &inputs;
            let corners = [vertex(simd, a, row), vertex(simd, b, row), vertex(simd, c, row)];
            let contributions = of_triangle(simd, &Triangle::new(corners, geometry.v_sign));
            for (contribution, output) in contributions.into_iter().zip(&mut outputs) {
                from_lanes(contribution, &mut output[row..]);
            }
        }
        for (row, triangle) in batch.iter_mut().enumerate() {
            *triangle = [outputs[0][row], outputs[1][row], outputs[2][row]];
        }
    }
}

/// It uses no SIMD, so one copy serves every instruction set.
#[inline(never)]
fn gather(geometry: &Geometry, triangles: Range<usize>, vertices: &mut Vertices) {
    match geometry.packed().zip(geometry.indices) {
        Some((packed, indices)) => {
            let triangles = indices.as_chunks().0[triangles].iter();
            let triangles = triangles.map(|triangle| triangle.map(|vertex| vertex as usize));
            gather_with(triangles, vertices, |vertex| packed.vertex(vertex));
        }
        None => {
            let triangles = triangles.map(|triangle| geometry.vertices_of(triangle));
            gather_with(triangles, vertices, |vertex| geometry.vertex(vertex));
        }
    }
}

#[inline(always)]
fn gather_with(triangles: impl Iterator<Item = [usize; 3]>, vertices: &mut Vertices, read: impl Fn(usize) -> [f32; 8]) {
    for (row, triangle) in (0..BATCH).zip(triangles) {
        for (vertex, [first, last]) in triangle.into_iter().zip(&mut *vertices) {
            let [x, y, z, i, j, k, u, v] = read(vertex);
            first[row] = [x, y, z, u];
            last[row] = [i, j, k, v];
        }
    }
}

#[inline(always)]
fn vertex<S: Simd>(simd: S, [first, last]: &[[[f32; 4]; BATCH]; 2], row: usize) -> [Lanes<S>; 8] {
    let [x, y, z, u] = to_lanes(simd, &first[row..]);
    let [i, j, k, v] = to_lanes(simd, &last[row..]);
    [x, y, z, i, j, k, u, v]
}

#[inline(always)]
fn of_triangle<S: Simd>(simd: S, triangle: &Triangle<Lanes<S>>) -> [[Lanes<S>; 4]; 3] {
    let (directions, usable) = triangle.directions();
    let none = S::u32s::splat(simd, 0);
    let flags = triangle.is_degenerate().select(none + flag::DEGENERATE, none)
        | usable.select(none, none + (flag::COLLAPSED | flag::UNDECIDED))
        | triangle.uv_area().above(0.0).select(none, none + flag::MIRRORED);
    if usable.all_false() {
        let zero = Lanes::splat(simd, 0.0);
        return [[zero, zero, zero, Lanes(flags.bitcast())]; 3];
    }
    // Each step is taken for all three corners, which then do not wait for each other's square roots.
    let cosines = [
        cosine(triangle.edges_at(0)),
        cosine(triangle.edges_at(1)),
        cosine(triangle.edges_at(2)),
    ];
    let angles = [arccosine(cosines[0]), arccosine(cosines[1]), arccosine(cosines[2])];
    [
        contribution(triangle.directions_at(0, directions), angles[0], flags),
        contribution(triangle.directions_at(1, directions), angles[1], flags),
        contribution(triangle.directions_at(2, directions), angles[2], flags),
    ]
}

#[inline(always)]
fn cosine<F: Number>([a, b]: [V3<F>; 2]) -> F {
    dot(a.scale(length(a).recip()), b.scale(length(b).recip()))
}

/// The vector and the key of a degenerate or collapsed triangle mean nothing. Any other corner with a vector of no
/// length has a contribution that is not finite, which sends its fan to the exact sum.
#[inline(always)]
fn contribution<S: Simd>(Directions { u, v }: Directions<Lanes<S>>, angle: Lanes<S>, flags: S::u32s) -> [Lanes<S>; 4] {
    let u_length = length(u);
    let has_directions = u_length.above(MIN_LENGTH) & max_abs(v).above(MIN_LENGTH);
    let V3 { x, y, z } = u.scale(Lanes::select(
        has_directions,
        angle / u_length,
        angle.constant(f32::NAN),
    ));
    [x, y, z, Lanes((flags | key(v)).bitcast())]
}

#[inline(always)]
fn length<F: Number>(vector: V3<F>) -> F {
    dot(vector, vector).sqrt()
}

/// Abramowitz and Stegun, formula 4.4.46: good to the last bit or two. It is NaN unless the cosine is finite.
#[inline(always)]
fn arccosine<F: Number>(cosine: F) -> F {
    let x = F::select(cosine.abs().below(1.0), cosine.abs(), cosine.constant(1.0));
    let square = x * x;
    let low = (x * -0.214_598_8 + FRAC_PI_2) + (x * -0.050_174_303 + 0.088_978_99) * square;
    let high = (x * -0.017_088_126 + 0.030_891_88) + (x * -0.001_262_491_1 + 0.006_670_09) * square;
    let acute = (low + high * (square * square)) * x.complement().sqrt();
    F::select(cosine.below(0.0), -acute + PI, acute) + cosine * 0.0
}
