//! Packets of rays through the tree.
//!
//! One beam that holds the whole packet is tested against a node's eight children at once. Each child that it
//! meets, and each triangle, is then tested against all the rays at once.

use glam::{Mat3, Vec3};
use tangentry_lanes::fearless_simd::{f32x8, prelude::*};
use tangentry_lanes::{Lanes, Number};
use tangentry_raster::NOTHING;

use super::crossing::{Crossing, Furthest, Projection};
use super::{Bounds, Bvh, Child, Node, Orientation, STACK_SIZE, SetBits, WIDTH};
use crate::packet::{Ids, Mask, Vectors, bounds_of};
use crate::vectors::transform_vector;

/// One ray in each lane: the points `origin + t * direction` for `t` within `range`.
#[derive(Clone, Copy)]
pub(crate) struct Rays<S: Simd> {
    pub origin: Vectors<S>,
    /// Of unit length.
    pub direction: Vectors<S>,
    pub range: [Lanes<S>; 2],
    /// The [`Part`](crate::parts::Part) whose triangles each ray can hit.
    pub parts: Ids<S>,
    pub active: Mask<S>,
}

impl<S: Simd> Rays<S> {
    /// The points at `t`.
    #[inline(always)]
    pub fn at(&self, t: Lanes<S>) -> Vectors<S> {
        self.direction.scale_add(t, self.origin)
    }

    /// The same rays on other axes.
    #[inline(always)]
    pub fn rotated(&self, rotation: Mat3) -> Self {
        Self {
            origin: transform_vector(rotation, self.origin),
            direction: transform_vector(rotation, self.direction),
            ..*self
        }
    }
}

/// Which way a triangle's front looks, compared with a ray's direction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Facing {
    Along,
    Against,
}

/// The order in which a node's children are looked into.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Any,
    /// Roughly so, and only where the rays pass through several.
    FurthestFirst,
}

/// Where each ray meets a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Hits<S: Simd> {
    /// The triangle, or [`NOTHING`].
    pub triangles: Ids<S>,
    pub t: Lanes<S>,
    /// The barycentric weights of its second and third corner.
    pub weights: [Lanes<S>; 2],
}

impl<S: Simd> Hits<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        Self {
            triangles: Ids::<S>::splat(simd, NOTHING),
            t: zero,
            weights: [zero; 2],
        }
    }

    #[inline(always)]
    pub fn found(&self) -> Mask<S> {
        !self.triangles.simd_eq(NOTHING)
    }

    /// Takes the hits of `other` in some lanes.
    #[inline(always)]
    pub fn take(&mut self, lanes: Mask<S>, other: &Self) {
        self.triangles = lanes.select(other.triangles, self.triangles);
        self.t = Lanes::select(lanes, other.t, self.t);
        self.weights[0] = Lanes::select(lanes, other.weights[0], self.weights[0]);
        self.weights[1] = Lanes::select(lanes, other.weights[1], self.weights[1]);
    }
}

impl Bvh {
    /// Each ray's hit of greatest `t` among triangles with this facing, and which rays cross more than one triangle
    /// of any facing.
    pub fn furthest<S: Simd>(&self, simd: S, rays: &Rays<S>, facing: Facing) -> (Hits<S>, Mask<S>) {
        outlined!(simd, {
            let mut furthest = Furthest::new(simd, facing);
            self.traverse(
                simd,
                rays,
                Order::FurthestFirst,
                #[inline(always)]
                |crossing, start| {
                    furthest.add(crossing);
                    // Nothing nearer can change either answer.
                    *start = Lanes::select(furthest.layered & furthest.best.found(), furthest.best.t, *start);
                    Mask::<S>::splat(simd, false)
                },
            );
            (furthest.best, furthest.layered)
        })
    }

    /// Which rays run into the front of a triangle.
    pub fn blocked<S: Simd>(&self, simd: S, rays: &Rays<S>) -> Mask<S> {
        outlined!(simd, {
            let mut blocked = Mask::<S>::splat(simd, false);
            self.traverse(
                simd,
                rays,
                Order::Any,
                #[inline(always)]
                |crossing, _| {
                    blocked |= crossing.against;
                    crossing.against
                },
            );
            blocked
        })
    }

    /// Calls `visit` for each triangle that is crossed. The lanes that `visit` returns are finished. It may also
    /// raise the `t` before which boxes are skipped.
    #[inline(always)]
    fn traverse<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        order: Order,
        mut visit: impl FnMut(&Crossing<S>, &mut Lanes<S>) -> Mask<S>,
    ) {
        let projection = Projection::new(rays);
        let mut orientation = Orientation::WORLD;
        let mut beam = Beam::new(rays);
        let mut slabs = Slabs::new(rays, beam.margin);
        let mut active = rays.active;
        let mut stack = [self.root(); STACK_SIZE];
        let mut top = 1;
        while top > 0 && active.any_true() {
            top -= 1;
            let index = stack[top];
            let node = &self.nodes[index as usize];
            if node.orientation != orientation {
                orientation = node.orientation;
                (beam, slabs) = reoriented(simd, rays, slabs.range, orientation);
            }
            let before = top;
            for slot in SetBits(beam.meets(simd, node)) {
                let slot = slot % WIDTH;
                if (slabs.meet(node, slot) & active).all_false() {
                    continue;
                }
                match node.child(index, slot) {
                    Child::Node(child) => {
                        stack[top] = child;
                        top += 1;
                    }
                    Child::Triangles(triangles) => {
                        for triangle in triangles {
                            let projected = projection.project(self.corners(triangle), rays, active);
                            if projected.inside.any_true() {
                                let crossing = projected.crossing(simd, rays, triangle as u32, self.part(triangle));
                                active &= !visit(&crossing, &mut slabs.range[0]);
                            }
                        }
                    }
                }
            }
            if order == Order::FurthestFirst && top > before + 2 {
                let travel = orientation.0.inverse() * beam.per_travel.recip();
                self.sort_along(&mut stack[before..top], travel);
            }
        }
    }

    /// Sorts nodes by how far their first children lie along a direction.
    #[inline(never)]
    fn sort_along(&self, nodes: &mut [u32], direction: Vec3) {
        let mut keyed = [(0.0, 0); WIDTH];
        for (keyed, &index) in keyed.iter_mut().zip(&*nodes) {
            let node = &self.nodes[index as usize];
            *keyed = (node.bounds(0).centre().dot(node.orientation.0 * direction), index);
        }
        keyed[..nodes.len()].sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (node, (_, index)) in nodes.iter_mut().zip(keyed) {
            *node = index;
        }
    }
}

/// Rays, cut down to `range`, ready for boxes of another orientation.
fn reoriented<S: Simd>(simd: S, rays: &Rays<S>, range: [Lanes<S>; 2], orientation: Orientation) -> (Beam, Slabs<S>) {
    outlined!(simd, {
        let rays = rays.rotated(orientation.box_from_world());
        let beam = Beam::new(&rays);
        let slabs = Slabs::new(&Rays { range, ..rays }, beam.margin);
        (beam, slabs)
    })
}

/// A box that slides along a segment and holds every active ray of a packet.
struct Beam {
    /// Where the box's leading and its trailing corner start.
    corners: [Vec3; 2],
    per_travel: Vec3,
    margin: f32,
}

impl Beam {
    #[inline(always)]
    fn new<S: Simd>(rays: &Rays<S>) -> Self {
        let start = bounds_of(rays.at(rays.range[0]), rays.active);
        let end = bounds_of(rays.at(rays.range[1]), rays.active);
        let margin = Bounds::union(start, end).rounding();
        let travel = end.centre() - start.centre();
        let half = (start.size().max(end.size()) / 2.0 + margin).copysign(travel);
        let per_travel = travel.abs().max(Vec3::splat(1e-30)).copysign(travel).recip();
        Self {
            corners: [start.centre() + half, start.centre() - half],
            per_travel,
            margin,
        }
    }

    /// A bit for each child that the beam meets.
    #[inline(always)]
    fn meets<S: Simd>(&self, simd: S, node: &Node) -> u64 {
        let mut enter = f32x8::splat(simd, 0.0);
        let mut leave = f32x8::splat(simd, 1.0);
        for (axis, sides) in node.sides.iter().enumerate() {
            let rate = self.per_travel[axis];
            let backward = usize::from(self.per_travel[axis] < 0.0);
            enter = enter.max((f32x8::simd_from(simd, sides[backward]) - self.corners[0][axis]) * rate);
            leave = leave.min((f32x8::simd_from(simd, sides[1 - backward]) - self.corners[1][axis]) * rate);
        }
        enter.simd_le(leave).to_bitmask()
    }
}

/// Rays, ready to be tested against boxes that are grown by a margin.
struct Slabs<S: Simd> {
    /// For each axis: the origin plus and minus the margin, and the reciprocal of the direction.
    axes: [[Lanes<S>; 3]; 3],
    range: [Lanes<S>; 2],
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(rays: &Rays<S>, margin: f32) -> Self {
        let Rays {
            origin,
            direction,
            range,
            ..
        } = *rays;
        let mut axes = [
            [origin.x, origin.x, direction.x],
            [origin.y, origin.y, direction.y],
            [origin.z, origin.z, direction.z],
        ];
        for [above, below, rate] in &mut axes {
            *above = *above + margin;
            *below = *below - margin;
            *rate = Lanes::<S>(rate.abs().max(1e-20).0.copysign(rate.0)).recip();
        }
        Self { axes, range }
    }

    #[inline(always)]
    fn meet(&self, node: &Node, slot: usize) -> Mask<S> {
        let [mut enter, mut leave] = self.range;
        for (&[above, below, rate], [min, max]) in self.axes.iter().zip(&node.sides) {
            let one = (rate.constant(min[slot]) - above) * rate;
            let other = (rate.constant(max[slot]) - below) * rate;
            enter = enter.max(one.min(other));
            leave = leave.min(one.max(other));
        }
        enter.0.simd_le(leave.0)
    }
}
