//! How far the sky above a point is certain to be open.
//!
//! Most of the work for a ray that leaves a surface is in getting clear of that surface's own boxes. One search for
//! each point lets all of its steep rays start beyond them.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};

use super::near::squared_distance_to_box;
use super::{Bounds, Bvh, Child, Orientation, STACK_SIZE, WIDTH};
use crate::packet::{Mask, Vectors};
use crate::vectors::{splat, transform_vector};

/// The sines of some angles above the horizon, in rising order.
const ELEVATIONS: [f32; 3] = [0.25, 0.45, 0.7];
/// A box whose diagonal is less than this fraction of its distance is not looked into.
const MAX_ANGULAR_SIZE: f32 = 0.25;

/// For each of [`ELEVATIONS`], a distance within which no steeper ray from a point runs into the front of a triangle.
pub(crate) struct Clearance<S: Simd>([Lanes<S>; ELEVATIONS.len()]);

impl<S: Simd> Clearance<S> {
    /// The clear distance for rays whose angle above the horizon has this sine.
    #[inline(always)]
    pub fn at(&self, elevation: Lanes<S>) -> Lanes<S> {
        let mut clear = elevation.constant(0.0);
        for (min, distance) in ELEVATIONS.into_iter().zip(self.0) {
            clear = Lanes::select(elevation.above(min), distance, clear);
        }
        clear
    }

    /// Shortens each distance in the lanes where something `distance` away may be in the way.
    #[inline(always)]
    fn limit(&mut self, distance: Lanes<S>, in_the_way: [Mask<S>; ELEVATIONS.len()]) {
        for (clear, lanes) in self.0.iter_mut().zip(in_the_way) {
            *clear = Lanes::select(lanes, distance.min(*clear), *clear);
        }
    }
}

impl Bvh {
    /// The clearance, up to `max_distance`, above the horizons of points whose unit normals are `up`.
    pub fn clearance<S: Simd>(&self, simd: S, [from, up]: [Vectors<S>; 2], max_distance: Lanes<S>) -> Clearance<S> {
        outlined!(simd, {
            let mut clearance = Clearance([max_distance; ELEVATIONS.len()]);
            let mut orientation = Orientation::WORLD;
            let mut from_in_box = from;
            let mut up_in_box = up;
            let mut stack = [self.root(); STACK_SIZE];
            let mut top = 1;
            while top > 0 {
                top -= 1;
                let index = stack[top];
                let node = &self.nodes[index as usize];
                if node.orientation != orientation {
                    orientation = node.orientation;
                    from_in_box = transform_vector(orientation.box_from_world(), from);
                    up_in_box = transform_vector(orientation.box_from_world(), up);
                }
                for slot in 0..WIDTH {
                    let bounds = node.bounds(slot);
                    let (distance, height) = distance_and_height(bounds, from_in_box, up_in_box);
                    let mut tall = [Mask::<S>::splat(simd, false); ELEVATIONS.len()];
                    for (tall, (elevation, clear)) in tall.iter_mut().zip(ELEVATIONS.into_iter().zip(clearance.0)) {
                        *tall = distance.less(clear) & (distance * elevation).less(height);
                    }
                    let any = tall[0] | tall[1] | tall[2];
                    if any.all_false() {
                        continue;
                    }
                    if (any & distance.below(bounds.diagonal() / MAX_ANGULAR_SIZE)).all_false() {
                        clearance.limit(distance, tall);
                        continue;
                    }
                    match node.child(index, slot) {
                        Child::Node(child) => {
                            stack[top] = child;
                            top += 1;
                        }
                        Child::Triangles(triangles) => {
                            for triangle in triangles {
                                clearance.limit(distance, self.may_block(triangle, from, up, tall));
                            }
                        }
                    }
                }
            }
            clearance
        })
    }

    /// Of the `tall` lanes for each elevation, those that lie before a triangle which tilts by more than that angle. A
    /// steeper ray can only hit any other triangle from behind.
    #[inline(always)]
    fn may_block<S: Simd>(
        &self,
        triangle: usize,
        from: Vectors<S>,
        up: Vectors<S>,
        mut tall: [Mask<S>; ELEVATIONS.len()],
    ) -> [Mask<S>; ELEVATIONS.len()] {
        let [a, b, c] = self.corners(triangle);
        let normal = (b - a).cross(c - a);
        let is_before = (from - splat(up.x, a)).dot(splat(up.x, normal)).above(0.0);
        let alignment = up.dot(splat(up.x, normal));
        let length = normal.length();
        for (tall, elevation) in tall.iter_mut().zip(ELEVATIONS) {
            *tall &= is_before & alignment.below((1.0 - elevation * elevation).sqrt() * length);
        }
        tall
    }
}

/// A little less than the distance from each point to a box, and how far at most the box stands above its horizon.
#[inline(always)]
fn distance_and_height<F: Number>(bounds: Bounds, from: V3<F>, up: V3<F>) -> (F, F) {
    let min = splat(up.x, bounds.min) - from;
    let max = splat(up.x, bounds.max) - from;
    let mut height = up.x.constant(0.0);
    for (min, max, up) in [(min.x, max.x, up.x), (min.y, max.y, up.y), (min.z, max.z, up.z)] {
        height = height + (min * up).max(max * up);
    }
    (squared_distance_to_box(from, bounds).sqrt() * 0.999, height)
}
