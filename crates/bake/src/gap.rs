//! How far the high mesh strays from the low one.
//!
//! Only the greatest distance matters, so a point needs no search once any low triangle is known to be near enough. A
//! triangle that one search finds is therefore tried on all the points round about.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, V3, dispatch};

use crate::bvh::{Bvh, DistanceTo};
use crate::parts::Part;
use crate::vectors::splat;

/// Triangles in one piece of parallel work.
const TASK_SIZE: usize = 1 << 14;
/// Neighbouring triangles whose points are settled together.
const RUN: usize = 32;
/// The corners and the centre of each.
const POINTS: usize = 4 * RUN;

/// The furthest that the high mesh strays from the low part that it belongs to, and at least `min`. What is more
/// than `max` away is no detail of the low mesh, and does not count.
pub(crate) fn greatest_gap(low: &Bvh, high: &Bvh, [min, max]: [f32; 2]) -> f32 {
    let count = high.triangles.len();
    let tasks = (0..count.div_ceil(TASK_SIZE)).into_par_iter().map(|task| {
        let mut search = GapSearch {
            low,
            max,
            squared_gap: min * min,
            last_nearest: 0,
            points: [[0.0; POINTS]; 3],
            squares: [0.0; POINTS],
        };
        let triangles = task * TASK_SIZE..count.min((task + 1) * TASK_SIZE);
        dispatch!(SimdLevel::best(), simd => search.measure(simd, high, triangles));
        search.squared_gap.sqrt()
    });
    tasks.reduce(|| min, f32::max)
}

struct GapSearch<'a> {
    low: &'a Bvh,
    max: f32,
    squared_gap: f32,
    /// The low triangle that the last search found.
    last_nearest: usize,
    /// The x, y and z of the points of one run.
    points: [[f32; POINTS]; 3],
    /// The least squared distance so far from each to the low mesh, or 0 if it does not count.
    squares: [f32; POINTS],
}

impl GapSearch<'_> {
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, high: &Bvh, triangles: Range<usize>) {
        for first in triangles.clone().step_by(RUN) {
            let run = first..triangles.end.min(first + RUN);
            let mut parts = [Part::ANY; RUN];
            for (index, triangle) in run.clone().enumerate() {
                let [a, b, c] = high.corners(triangle);
                for (place, point) in (4 * index..).zip([a, b, c, (a + b + c) / 3.0]) {
                    for (coordinates, value) in self.points.iter_mut().zip(point.to_array()) {
                        coordinates[place] = value;
                    }
                }
                parts[index] = high.part(triangle);
            }
            let parts = &parts[..run.len()];
            for (index, &part) in parts.iter().enumerate() {
                if parts[..index].iter().rev().any(|&earlier| earlier == part) {
                    continue;
                }
                self.squares.fill(0.0);
                for (squares, &own) in self.squares.chunks_mut(4).zip(parts) {
                    squares.fill(if own == part { f32::MAX } else { 0.0 });
                }
                self.settle(simd, part);
            }
        }
    }

    /// Searches from the point that may be furthest, until none can widen the gap.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, part: Part) {
        let low = self.low;
        if low.part(self.last_nearest).meets(part) {
            self.try_triangle(simd, self.last_nearest);
        }
        while let Some(index) = self.furthest(simd) {
            let point = Vec3::new(self.points[0][index], self.points[1][index], self.points[2][index]);
            let mut square = self.squares[index].min((2.0 * self.max).powi(2));
            self.squares[index] = 0.0;
            let mut nearest = None;
            low.near(point, square.sqrt(), |triangle, limit| {
                let to_triangle = low.squared_distance(point, triangle);
                if to_triangle < square && low.part(triangle).meets(part) {
                    // Within the gap any triangle will do.
                    *limit = if to_triangle <= self.squared_gap {
                        -1.0
                    } else {
                        to_triangle
                    };
                    square = to_triangle;
                    nearest = Some(triangle);
                }
            });
            if square.sqrt() > self.max {
                self.leave_out(simd, point, square.sqrt() - self.max);
                continue;
            }
            self.squared_gap = self.squared_gap.max(square);
            if let Some(triangle) = nearest {
                self.last_nearest = triangle;
                self.try_triangle(simd, triangle);
            }
        }
    }

    /// The point that may be furthest from the low mesh, if that may be beyond the gap.
    #[inline(always)]
    fn furthest<S: Simd>(&self, simd: S) -> Option<usize> {
        let mut greatest = Lanes::splat(simd, 0.0);
        for squares in self.squares.chunks(Lanes::<S>::LEN) {
            greatest = greatest.max(Lanes::load(simd, squares));
        }
        let greatest = greatest.0.reduce_max();
        if greatest <= self.squared_gap {
            return None;
        }
        self.squares.iter().position(|&square| square == greatest)
    }

    #[inline(always)]
    fn try_triangle<S: Simd>(&mut self, simd: S, triangle: usize) {
        let distance = DistanceTo::new(self.low.corners(triangle));
        for first in (0..POINTS).step_by(Lanes::<S>::LEN) {
            let before = Lanes::load(simd, &self.squares[first..]);
            if before.above(self.squared_gap).any_true() {
                let square = distance.squared(self.points_from(simd, first));
                Lanes::select(square.less(before), square, before).store(&mut self.squares[first..]);
            }
        }
    }

    /// Stops counting the points in a ball.
    #[inline(always)]
    fn leave_out<S: Simd>(&mut self, simd: S, centre: Vec3, radius: f32) {
        for first in (0..POINTS).step_by(Lanes::<S>::LEN) {
            let before = Lanes::load(simd, &self.squares[first..]);
            let offset = self.points_from(simd, first) - splat(before, centre);
            let is_inside = offset.dot(offset).below(radius * radius);
            Lanes::select(is_inside, before.constant(0.0), before).store(&mut self.squares[first..]);
        }
    }

    #[inline(always)]
    fn points_from<S: Simd>(&self, simd: S, first: usize) -> V3<Lanes<S>> {
        let [x, y, z] = &self.points;
        V3::new(
            Lanes::load(simd, &x[first..]),
            Lanes::load(simd, &y[first..]),
            Lanes::load(simd, &z[first..]),
        )
    }
}
