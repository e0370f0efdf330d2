//! Each corner's share of its fan's tangent: the u direction times the corner's angle, followed by its flags.

use tangentry_lanes::fearless_simd::Simd;
use tangentry_lanes::{Lanes, Level, Number, V3, dispatch};

use super::corners::flag;
use super::{BLOCK, Triangle};
use crate::Geometry;
use crate::parallel::Workers;

/// Triangles that are gathered before any is worked on: a multiple of every SIMD width.
const BATCH: usize = 32;
/// Just under 1/sqrt 3, which some component of every unit vector reaches.
const CLEARLY: f32 = 0.57;
/// Whole numbers added to 2^23 appear in the low bits of the sum.
const FLAG_BASE: f32 = 8_388_608.0;

pub fn of_mesh(geometry: &Geometry, workers: Workers) -> Vec<[f32; 4]> {
    let mut shares = vec![[0.0; 4]; geometry.corner_count()];
    workers.fill(shares.as_chunks_mut().0, BLOCK, |first, block| {
        dispatch!(Level::best(), simd => of_block(simd, geometry, first, block));
    });
    shares
}

#[inline(always)]
fn of_block<S: Simd>(simd: S, geometry: &Geometry, first: usize, block: &mut [[[f32; 4]; 3]]) {
    let mut inputs = [[[0.0; BATCH]; 8]; 3];
    let mut outputs = [[[0.0; BATCH]; 4]; 3];
    for (batch, first) in block.chunks_mut(BATCH).zip((first..).step_by(BATCH)) {
        for lane in 0..batch.len() {
            for (rows, vertex) in inputs.iter_mut().zip(geometry.vertices_of(first + lane)) {
                rows.iter_mut().zip(geometry.vertex(vertex)).for_each(|(row, value)| row[lane] = value);
            }
        }
        for lane in (0..batch.len()).step_by(Lanes::<S>::LEN) {
            let mut corners = [[Lanes::splat(simd, 0.0); 8]; 3];
            for (value, row) in corners.as_flattened_mut().iter_mut().zip(inputs.as_flattened()) {
                *value = Lanes::load(simd, &row[lane..]);
            }
            let shares = of_triangle(&Triangle::new(corners, geometry.v_sign));
            for (value, row) in shares.as_flattened().iter().zip(outputs.as_flattened_mut()) {
                value.store(&mut row[lane..]);
            }
        }
        for (lane, triangle) in batch.iter_mut().enumerate() {
            triangle.as_flattened_mut().iter_mut().zip(outputs.as_flattened()).for_each(|(to, row)| *to = row[lane]);
        }
    }
}

#[inline(always)]
fn of_triangle<F: Number>(triangle: &Triangle<F>) -> [[F; 4]; 3] {
    let (directions, usable) = triangle.directions();
    let area = triangle.uv_area();
    let zero = area.constant(0.0);
    let mut flags = with_flag(area.constant(FLAG_BASE), triangle.is_degenerate(), flag::DEGENERATE);
    flags = with_flag(flags, !usable, flag::COLLAPSED);
    flags = with_flag(flags, !area.above(0.0), flag::MIRRORED);
    let mut shares = [[zero; 4]; 3];
    for (corner, share) in shares.iter_mut().enumerate() {
        let (flat, cosine) = triangle.at_corner(corner, directions);
        let weighted = V3::select(usable, flat.u.scale(arccosine(cosine)), V3::splat(zero));
        let mut headings = flags;
        for (bit, component) in [flat.u.x, flat.u.y, flat.u.z, flat.v.x, flat.v.y, flat.v.z].into_iter().enumerate() {
            // NaN sets both bits, which sends the fan to the exact sum.
            headings = with_flag(headings, !component.below(CLEARLY), flag::POSITIVE << bit);
            headings = with_flag(headings, !component.above(-CLEARLY), flag::NEGATIVE << bit);
        }
        *share = [weighted.x, weighted.y, weighted.z, F::select(usable, headings, flags)];
    }
    shares
}

#[inline(always)]
fn with_flag<F: Number>(flags: F, set: F::Mask, flag: u32) -> F {
    F::select(set, flags + flag as f32, flags)
}

/// Abramowitz and Stegun, formula 4.4.46: good to the last bit or two.
#[inline(always)]
fn arccosine<F: Number>(cosine: F) -> F {
    const TERMS: [f64; 7] =
        [0.0066700901, -0.0170881256, 0.0308918810, -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050];
    let x = F::select(cosine.abs().below(1.0), cosine.abs(), cosine.constant(1.0));
    let mut sum = x.constant(-0.001_262_491_1);
    for term in TERMS {
        sum = sum * x + term as f32;
    }
    let acute = sum * x.complement().sqrt();
    F::select(cosine.below(0.0), -acute + std::f32::consts::PI, acute)
}
