//! The triangles near a point.

use glam::{Vec2, Vec3, Vec4};
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};

use super::{Bounds, Bvh, Child, Node, Orientation, STACK_SIZE, SetBits, WIDTH};
use crate::packet::{Vectors, bounds_of, reduce_max};
use crate::parts::Part;
use crate::vectors::{splat, transform_vector};

/// The point of a mesh that is nearest to another.
pub(crate) struct Nearest {
    pub triangle: usize,
    /// The barycentric weights of its second and third corner.
    pub weights: [f32; 2],
    /// From the other point to this one.
    pub offset: Vec3,
}

impl Bvh {
    /// The nearest point within `radius`, on the triangles of a part whose fronts look along `facing`.
    pub fn nearest(&self, point: Vec3, facing: Vec3, radius: f32, part: Part) -> Option<Nearest> {
        let mut nearest = None;
        self.near(point, radius, |triangle, limit| {
            let [a, b, c] = self.corners(triangle);
            let normal = (b - a).cross(c - a);
            let is_plane_near = (point - a).dot(normal).powi(2) <= *limit * normal.length_squared();
            if !is_plane_near || normal.dot(facing) <= 0.0 || !self.part(triangle).meets(part) {
                return;
            }
            let (weights, offset) = nearest_point(point, [a, b, c]);
            if offset.length_squared() < *limit {
                *limit = offset.length_squared();
                nearest = Some(Nearest {
                    triangle,
                    weights,
                    offset,
                });
            }
        });
        nearest
    }

    /// The squared distance from a point to a triangle.
    pub fn squared_distance(&self, point: Vec3, triangle: usize) -> f32 {
        nearest_point(point, self.corners(triangle)).1.length_squared()
    }

    /// Calls `visit` with every triangle within `radius` of `point`, and with some beyond it. `visit` may shrink the
    /// squared radius that it is given; a negative one ends the search.
    #[inline(always)]
    pub fn near(&self, point: Vec3, radius: f32, mut visit: impl FnMut(usize, &mut f32)) {
        // The box round no lanes has no centre. Every child would seem near to it, the missing ones too.
        if !point.is_finite() {
            return;
        }
        let mut limit = radius * radius;
        let mut orientation = Orientation::WORLD;
        let mut point_in_box = point;
        // Each is the squared distance to a child, and its node times the width plus its slot. The nearest is last.
        let mut stack = [(0.0, 0); STACK_SIZE];
        let mut top = 0;
        let mut index = self.root();
        loop {
            let node = &self.nodes[index as usize];
            if node.orientation != orientation {
                orientation = node.orientation;
                point_in_box = orientation.box_from_world() * point;
            }
            let (squares, within) = node.squared_distances(point_in_box, limit);
            let bottom = top;
            for slot in SetBits(within) {
                let square = squares[slot % WIDTH];
                let mut place = top;
                while place > bottom && stack[place - 1].0 < square {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] = (square, index * WIDTH as u32 + slot as u32);
                top += 1;
            }
            index = loop {
                if top == 0 {
                    return;
                }
                top -= 1;
                let (square, child) = stack[top];
                if square > limit {
                    continue;
                }
                let parent = child / WIDTH as u32;
                match self.nodes[parent as usize].child(parent, child as usize % WIDTH) {
                    Child::Node(index) => break index,
                    Child::Triangles(triangles) => {
                        for triangle in triangles {
                            visit(triangle, &mut limit);
                        }
                    }
                }
            };
        }
    }
}

impl Bvh {
    /// As [`Bvh::near`] for a point in each lane, with a squared radius that is 0 in those without one. `visit` gets
    /// the squared distances to the triangle too. Returns the squared radii that it leaves.
    ///
    /// The points may lie on far apart islands, so boxes in the ball round them all are tested against each one too.
    #[inline(always)]
    pub fn near_each<S: Simd>(
        &self,
        points: Vectors<S>,
        mut limits: Lanes<S>,
        mut visit: impl FnMut(usize, Lanes<S>, &mut Lanes<S>),
    ) -> Lanes<S> {
        let open = limits.above(0.0);
        let around = bounds_of(points, open);
        let limit = (around.diagonal() / 2.0 + reduce_max(limits, open).sqrt()).powi(2);
        let mut orientation = Orientation::WORLD;
        let mut centre_in_box = around.centre();
        let mut points_in_box = points;
        let mut stack = [self.root(); STACK_SIZE];
        let mut top = 1;
        while top > 0 && limits.above(0.0).any_true() {
            top -= 1;
            let index = stack[top];
            let node = &self.nodes[index as usize];
            if node.orientation != orientation {
                orientation = node.orientation;
                centre_in_box = orientation.box_from_world() * around.centre();
                points_in_box = transform_vector(orientation.box_from_world(), points);
            }
            for slot in SetBits(node.squared_distances(centre_in_box, limit).1) {
                let slot = slot % WIDTH;
                if squared_distance_to_box(points_in_box, node.bounds(slot))
                    .less(limits)
                    .all_false()
                {
                    continue;
                }
                match node.child(index, slot) {
                    Child::Node(child) => {
                        stack[top] = child;
                        top += 1;
                    }
                    Child::Triangles(triangles) => {
                        for triangle in triangles {
                            let squares = DistanceTo::new(self.corners(triangle)).squared(points);
                            if squares.less(limits).any_true() {
                                visit(triangle, squares, &mut limits);
                            }
                        }
                    }
                }
            }
        }
        limits
    }
}

#[inline(always)]
pub(super) fn squared_distance_to_box<F: Number>(point: V3<F>, bounds: Bounds) -> F {
    let below = splat(point.x, bounds.min) - point;
    let above = point - splat(point.x, bounds.max);
    let gap = V3::new(
        below.x.max(above.x).max(0.0),
        below.y.max(above.y).max(0.0),
        below.z.max(above.z).max(0.0),
    );
    gap.dot(gap)
}

impl Node {
    /// The squared distance from a point to each child, and a bit for each that is no more than `limit`.
    #[inline(always)]
    fn squared_distances(&self, point: Vec3, limit: f32) -> ([f32; WIDTH], u64) {
        // Missing children are infinitely far away.
        let limit = Vec4::splat(limit.min(f32::MAX));
        let mut squares = [0.0; WIDTH];
        let mut within = 0;
        for first in (0..WIDTH).step_by(4) {
            let mut square = Vec4::ZERO;
            for (axis, [min, max]) in self.sides.iter().enumerate() {
                let below = Vec4::from_slice(&min[first..]) - point[axis];
                let above = point[axis] - Vec4::from_slice(&max[first..]);
                let gap = below.max(above).max(Vec4::ZERO);
                square += gap * gap;
            }
            square.write_to_slice(&mut squares[first..]);
            within |= u64::from(square.cmple(limit).bitmask()) << first;
        }
        (squares, within)
    }
}

/// A triangle, which may have no area, ready for measuring the distance to many points.
pub(crate) struct DistanceTo {
    corners: [Vec3; 3],
    /// Of unit length, or zero.
    normal: Vec3,
    /// For the edge that leaves each corner: itself, itself over its squared length, and the way into the triangle.
    edges: [[Vec3; 3]; 3],
}

impl DistanceTo {
    #[inline(always)]
    pub fn new(corners: [Vec3; 3]) -> Self {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let mut edges = [[b - a; 3], [c - b; 3], [a - c; 3]];
        for [edge, per_length, inward] in &mut edges {
            *per_length = *edge * edge.length_squared().max(f32::MIN_POSITIVE).recip();
            *inward = normal.cross(*edge);
        }
        Self { corners, normal, edges }
    }

    #[inline(always)]
    pub fn squared<F: Number>(&self, point: V3<F>) -> F {
        let like = point.x;
        let mut to_edges = like.constant(f32::INFINITY);
        let mut inside = like.constant(f32::INFINITY);
        for (&corner, &[edge, per_length, inward]) in self.corners.iter().zip(&self.edges) {
            let offset = point - splat(like, corner);
            let along = offset.dot(splat(like, per_length)).saturate();
            let across = offset - splat(like, edge).scale(along);
            to_edges = to_edges.min(across.dot(across));
            inside = inside.min(offset.dot(splat(like, inward)));
        }
        let height = (point - splat(like, self.corners[0])).dot(splat(like, self.normal));
        F::select(inside.above(0.0), height * height, to_edges)
    }
}

/// The point of a triangle that is nearest to `point`: the barycentric weights of the second and third corner there,
/// and the way to it.
#[inline(always)]
fn nearest_point(point: Vec3, [a, b, c]: [Vec3; 3]) -> ([f32; 2], Vec3) {
    let to_b = b - a;
    let to_c = c - a;
    let to_point = point - a;
    let normal = to_b.cross(to_c);
    let inside =
        Vec2::new(to_point.cross(to_c).dot(normal), to_b.cross(to_point).dot(normal)) / normal.length_squared();
    // The candidates lie side by side: one on each edge, and the one inside, which stays only if it is there.
    let projections = Vec4::new(to_point.dot(to_b), to_point.dot(to_c), (point - b).dot(c - b), 0.0);
    let lengths = Vec4::new(
        to_b.length_squared(),
        to_c.length_squared(),
        (c - b).length_squared(),
        1.0,
    );
    let along = (projections / lengths.max(Vec4::splat(f32::MIN_POSITIVE)))
        .max(Vec4::ZERO)
        .min(Vec4::ONE);
    let is_inside = (inside.x >= 0.0) & (inside.y >= 0.0) & (inside.x + inside.y <= 1.0);
    let inside = if is_inside { inside } else { Vec2::ZERO };
    let second = Vec4::new(along.x, 0.0, 1.0 - along.z, inside.x);
    let third = Vec4::new(0.0, along.y, along.z, inside.y);
    let x = second * to_b.x + third * to_c.x - to_point.x;
    let y = second * to_b.y + third * to_c.y - to_point.y;
    let z = second * to_b.z + third * to_c.z - to_point.z;
    let squares = x * x + y * y + z * z;
    let nearest = squares
        .cmpeq(Vec4::splat(squares.min_element()))
        .bitmask()
        .trailing_zeros() as usize
        % 4;
    let [second, third, x, y, z] = [second, third, x, y, z].map(|candidates| candidates.to_array()[nearest]);
    ([second, third], Vec3::new(x, y, z))
}
