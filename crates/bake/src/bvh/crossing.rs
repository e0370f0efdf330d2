//! Packets of rays against one triangle at a time.
//!
//! Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013.

use glam::Vec3;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number};

use super::{Facing, Hits, Rays};
use crate::packet::{Ids, Mask, Vectors, orthonormal_basis};
use crate::parts::Part;
use crate::vectors::splat;

/// The hit of greatest `t` with one facing, among the crossings that it has been shown.
pub(super) struct Furthest<S: Simd> {
    facing: Facing,
    pub best: Hits<S>,
    crossed: Mask<S>,
    /// The rays that cross more than one triangle of any facing.
    pub layered: Mask<S>,
}

impl<S: Simd> Furthest<S> {
    #[inline(always)]
    pub fn new(simd: S, facing: Facing) -> Self {
        let none = Mask::<S>::splat(simd, false);
        Self {
            facing,
            best: Hits::none(simd),
            crossed: none,
            layered: none,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, crossing: &Crossing<S>) {
        let Crossing { hits, along, against } = *crossing;
        let wanted = if self.facing == Facing::Along { along } else { against };
        let is_further = !self.best.found() | self.best.t.less(hits.t);
        self.best.take(wanted & is_further, &hits);
        self.layered |= self.crossed & (along | against);
        self.crossed |= along | against;
    }
}

/// Where rays cross one triangle.
#[derive(Clone, Copy)]
pub(super) struct Crossing<S: Simd> {
    hits: Hits<S>,
    /// The lanes in which it is crossed and faces along the ray.
    along: Mask<S>,
    /// Those in which it faces against the ray.
    pub against: Mask<S>,
}

/// Projects a triangle's corners along each ray and finds which side of each edge the ray is on.
///
/// A corner projects alike for every triangle that shares it, and products that are not fused never round to the wrong
/// sign, so no ray passes between neighbours.
pub(super) struct Projection<S: Simd> {
    /// Square to each ray.
    across: [Vectors<S>; 2],
}

/// A triangle as the origin of each ray sees it.
pub(super) struct Projected<S: Simd> {
    corners: [Vectors<S>; 3],
    /// Twice the signed area between the ray and the edge opposite each corner.
    areas: [Lanes<S>; 3],
    some_left: Mask<S>,
    /// The lanes whose lines pass through it.
    pub inside: Mask<S>,
}

impl<S: Simd> Projection<S> {
    #[inline(always)]
    pub fn new(rays: &Rays<S>) -> Self {
        Self {
            across: orthonormal_basis(rays.direction),
        }
    }

    #[inline(always)]
    pub fn project(&self, [a, b, c]: [Vec3; 3], rays: &Rays<S>, active: Mask<S>) -> Projected<S> {
        let [right, up] = self.across;
        let like = rays.origin.x;
        let a = splat(like, a) - rays.origin;
        let b = splat(like, b) - rays.origin;
        let c = splat(like, c) - rays.origin;
        let [ax, ay] = [a.dot(right), a.dot(up)];
        let [bx, by] = [b.dot(right), b.dot(up)];
        let [cx, cy] = [c.dot(right), c.dot(up)];
        let first = bx * cy - by * cx;
        let second = cx * ay - cy * ax;
        let third = ax * by - ay * bx;
        let some_left = first.max(second).max(third).above(0.0);
        let some_right = first.min(second).min(third).below(0.0);
        Projected {
            corners: [a, b, c],
            areas: [first, second, third],
            some_left,
            inside: (some_left ^ some_right) & active,
        }
    }
}

impl<S: Simd> Projected<S> {
    /// Where the rays cross it within their ranges, if it is this triangle of this part.
    #[inline(always)]
    pub fn crossing(&self, simd: S, rays: &Rays<S>, triangle: u32, part: Part) -> Crossing<S> {
        let [a, b, c] = self.corners;
        let [first, second, third] = self.areas;
        let per_area = (first + second + third).recip();
        let weights = [second * per_area, third * per_area];
        let t = (b - a)
            .scale_add(weights[0], (c - a).scale_add(weights[1], a))
            .dot(rays.direction);
        let in_range = t.0.simd_ge(rays.range[0].0) & t.0.simd_le(rays.range[1].0);
        let crossed = self.inside & in_range & part.meets_lanes::<S>(rays.parts);
        Crossing {
            hits: Hits {
                triangles: Ids::<S>::splat(simd, triangle),
                t,
                weights,
            },
            along: crossed & self.some_left,
            against: crossed & !self.some_left,
        }
    }
}
