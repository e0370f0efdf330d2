//! The triangles in a box round many neighbouring rays, which are found once and then stand in for the tree.
//!
//! After Haines and Wallace, "Shaft Culling for Efficient Ray-Cast Radiosity", 1991.

use glam::{Mat3, Mat3A, Vec2, Vec3, Vec3A};
use tangentry_lanes::fearless_simd::{f32x8, prelude::*};
use tangentry_lanes::{Lanes, Number};

use super::crossing::{Furthest, Projection};
use super::{Bounds, Bvh, Child, Facing, Hits, Node, Orientation, Rays, STACK_SIZE, SetBits, WIDTH};
use crate::packet::{Mask, reduce_max};
use crate::parts::Part;

/// The most triangles in a shaft. Where there are more, the tree finds those of one packet sooner.
const CAPACITY: usize = 1024;
/// The most in the leaves that it overlaps, of which about a third lie outside it.
const MAX_IN_LEAVES: usize = CAPACITY * 3 / 2;
/// The most triangles that a packet is tested against, beyond which the tree is quicker too.
const MAX_CANDIDATES: u32 = 48;
/// Triangles that share a word of a [`Subset`].
const WORD: usize = u64::BITS as usize;

/// A bit for each triangle of a shaft.
type Subset = [u64; CAPACITY / WORD];

/// A box whose z runs along the rays that it holds, and the triangles whose own boxes on those axes overlap it.
pub(crate) struct Shaft {
    shaft_from_world: Mat3,
    bounds: Bounds,
    triangles: Vec<ShaftTriangle>,
    /// For each word of triangles, their least x, greatest x, least y and greatest y.
    outlines: Vec<[[f32; WORD]; 4]>,
    /// The least and greatest z of any triangle.
    depths: [f32; 2],
    marked: Subset,
    /// Room for the triangles that may be in it.
    in_leaves: Vec<u32>,
}

#[derive(Clone, Copy)]
struct ShaftTriangle {
    /// In the world.
    corners: [Vec3; 3],
    index: u32,
    part: Part,
}

impl Shaft {
    /// One that holds no ray.
    pub fn new() -> Self {
        Self {
            shaft_from_world: Mat3::IDENTITY,
            bounds: Bounds::EMPTY,
            triangles: Vec::new(),
            outlines: Vec::new(),
            depths: [0.0; 2],
            marked: Subset::default(),
            in_leaves: Vec::new(),
        }
    }

    /// Becomes the shaft of a box on the axes of a rotation, and returns whether its triangles were few enough. Those
    /// for which `mark` holds, given their numbers and their corners on those axes, are marked.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        bvh: &Bvh,
        (shaft_from_world, bounds): (Mat3, Bounds),
        mut mark: impl FnMut(usize, [Vec3A; 3]) -> bool,
    ) -> bool {
        self.shaft_from_world = shaft_from_world;
        self.bounds = bounds;
        self.outlines.clear();
        self.depths = [f32::INFINITY, f32::NEG_INFINITY];
        self.marked = Subset::default();
        if !self.find_leaves(simd, bvh) {
            return false;
        }
        // In a loop with no branches, the cache misses overlap.
        self.triangles.clear();
        self.triangles.extend(self.in_leaves.iter().map(|&index| ShaftTriangle {
            corners: bvh.corners(index as usize),
            index,
            part: bvh.part(index as usize),
        }));
        let margin = Vec3A::splat(bounds.rounding());
        let rotation = Mat3A::from(shaft_from_world);
        let mut count = 0;
        for place in 0..self.triangles.len() {
            let triangle = self.triangles[place];
            let a = rotation * Vec3A::from(triangle.corners[0]);
            let b = rotation * Vec3A::from(triangle.corners[1]);
            let c = rotation * Vec3A::from(triangle.corners[2]);
            let min = a.min(b).min(c) - margin;
            let max = a.max(b).max(c) + margin;
            if (min.cmpgt(bounds.max.into()) | max.cmplt(bounds.min.into())).any() {
                continue;
            }
            if count == CAPACITY {
                return false;
            }
            self.triangles[count] = triangle;
            self.set_outline(count, [min, max], mark(triangle.index as usize, [a, b, c]));
            count += 1;
        }
        self.triangles.truncate(count);
        true
    }

    /// Lists the triangles of the leaves that overlap the box, and returns whether they were few enough.
    #[inline(always)]
    fn find_leaves<S: Simd>(&mut self, simd: S, bvh: &Bvh) -> bool {
        self.in_leaves.clear();
        let mut orientation = Orientation::WORLD;
        let mut test = BoxTest::new(self.shaft_from_world, self.bounds);
        let mut stack = [bvh.root(); STACK_SIZE];
        let mut top = 1;
        while top > 0 {
            top -= 1;
            let index = stack[top];
            let node = &bvh.nodes[index as usize];
            if node.orientation != orientation {
                orientation = node.orientation;
                test = BoxTest::new(
                    self.shaft_from_world * orientation.box_from_world().transpose(),
                    self.bounds,
                );
            }
            for slot in SetBits(test.overlaps(simd, node)) {
                match node.child(index, slot % WIDTH) {
                    Child::Triangles(triangles) => self.in_leaves.extend(triangles.start as u32..triangles.end as u32),
                    Child::Node(child) => {
                        stack[top] = child;
                        top += 1;
                    }
                }
            }
            if self.in_leaves.len() > MAX_IN_LEAVES {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn set_outline(&mut self, place: usize, [min, max]: [Vec3A; 2], is_marked: bool) {
        let word = place / WORD;
        let bit = place % WORD;
        if bit == 0 {
            // No comparison holds for the places that stay unused.
            self.outlines.push([[f32::NAN; WORD]; 4]);
        }
        for (sides, side) in self.outlines[word].iter_mut().zip([min.x, max.x, min.y, max.y]) {
            sides[bit] = side;
        }
        self.depths = [self.depths[0].min(min.z), self.depths[1].max(max.z)];
        self.marked[word] |= u64::from(is_marked) << bit;
    }

    /// What [`Bvh::furthest`] gives for triangles that face along the rays, unless the tree has to be asked.
    #[inline(always)]
    pub fn furthest<S: Simd>(&self, simd: S, rays: &Rays<S>) -> Option<(Hits<S>, Mask<S>)> {
        let candidates = self.near(simd, rays, Vec2::ZERO)?;
        let candidates = &candidates[..self.outlines.len()];
        if candidates.iter().map(|word| word.count_ones()).sum::<u32>() > MAX_CANDIDATES {
            return None;
        }
        let projection = Projection::new(rays);
        let mut furthest = Furthest::new(simd, Facing::Along);
        for (&word, triangles) in candidates.iter().zip(self.triangles.chunks(WORD)) {
            for bit in SetBits(word) {
                let ShaftTriangle { corners, index, part } = triangles[bit];
                let projected = projection.project(corners, rays, rays.active);
                furthest.add(&projected.crossing(simd, rays, index, part));
            }
        }
        Some((furthest.best, furthest.layered))
    }

    /// Whether it is certain that no marked triangle comes within `margin` of the rays, in x and y.
    #[inline(always)]
    pub fn is_clear_of_marked<S: Simd>(&self, simd: S, rays: &Rays<S>, margin: Vec2) -> bool {
        match self.near(simd, rays, margin) {
            Some(near) => {
                near.iter()
                    .zip(self.marked)
                    .fold(0, |all, (near, marked)| all | near & marked)
                    == 0
            }
            None => false,
        }
    }

    /// The fraction of its triangles that are marked.
    pub fn fraction_marked(&self) -> f32 {
        self.marked.iter().map(|word| word.count_ones()).sum::<u32>() as f32 / self.triangles.len().max(1) as f32
    }

    /// The triangles that may lie within `margin` of the active rays, if the shaft holds all of that.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, rays: &Rays<S>, margin: Vec2) -> Option<Subset> {
        let rays = rays.rotated(self.shaft_from_world);
        let Bounds { min, max } = self.bounds.grown(-margin.extend(0.0));
        let start = rays.at(rays.range[0]);
        let end = rays.at(rays.range[1]);
        let is_inside = (start.x.min(end.x).above(min.x) & start.x.max(end.x).below(max.x))
            & (start.y.min(end.y).above(min.y) & start.y.max(end.y).below(max.y))
            & (start.z.above(min.z) & end.z.below(max.z) & start.z.less(end.z));
        if (rays.active & !is_inside).any_true() {
            return None;
        }
        // Only the stretch of each ray between the nearest and the furthest triangle matters.
        let per_depth = rays.direction.z.recip();
        let start = rays.at(((-rays.origin.z + self.depths[0]) * per_depth).max(rays.range[0]));
        let end = rays.at(((-rays.origin.z + self.depths[1]) * per_depth).min(rays.range[1]));
        let left = -reduce_max(-start.x.min(end.x), rays.active) - margin.x;
        let right = reduce_max(start.x.max(end.x), rays.active) + margin.x;
        let bottom = -reduce_max(-start.y.min(end.y), rays.active) - margin.y;
        let top = reduce_max(start.y.max(end.y), rays.active) + margin.y;
        let mut near = Subset::default();
        for (word, [min_x, max_x, min_y, max_y]) in near.iter_mut().zip(&self.outlines) {
            for first in (0..WORD).step_by(Lanes::<S>::LEN) {
                let across =
                    Lanes::load(simd, &min_x[first..]).below(right) & Lanes::load(simd, &max_x[first..]).above(left);
                let up =
                    Lanes::load(simd, &min_y[first..]).below(top) & Lanes::load(simd, &max_y[first..]).above(bottom);
                *word |= (across & up).to_bitmask() << first;
            }
        }
        Some(near)
    }
}

/// A shaft's box, ready to be tested against the children of nodes with one orientation.
struct BoxTest {
    shaft_from_node: Mat3,
    on_own_axes: Bounds,
    on_node_axes: Bounds,
}

impl BoxTest {
    fn new(shaft_from_node: Mat3, bounds: Bounds) -> Self {
        let bounds = bounds.grown(Vec3::splat(2.0 * bounds.rounding()));
        let node_from_shaft = shaft_from_node.transpose();
        let centre = Bounds::of([node_from_shaft * bounds.centre()]);
        Self {
            shaft_from_node,
            on_own_axes: bounds,
            on_node_axes: centre.grown(node_from_shaft.abs() * bounds.size() / 2.0),
        }
    }

    /// A bit for each child that no axis of either box separates from the shaft.
    #[inline(always)]
    fn overlaps<S: Simd>(&self, simd: S, node: &Node) -> u64 {
        let zero = f32x8::splat(simd, 0.0);
        let mut overlap = zero.simd_eq(zero);
        let mut on_shaft_axes = [[zero; 2]; 3];
        for (axis, &[min, max]) in node.sides.iter().enumerate() {
            let min = f32x8::simd_from(simd, min);
            let max = f32x8::simd_from(simd, max);
            overlap &= min.simd_le(self.on_node_axes.max[axis]) & max.simd_ge(self.on_node_axes.min[axis]);
            for ([least, greatest], factor) in on_shaft_axes.iter_mut().zip(self.shaft_from_node.col(axis).to_array()) {
                *least += (min * factor).min(max * factor);
                *greatest += (min * factor).max(max * factor);
            }
        }
        for (axis, [least, greatest]) in on_shaft_axes.into_iter().enumerate() {
            overlap &= least.simd_le(self.on_own_axes.max[axis]) & greatest.simd_ge(self.on_own_axes.min[axis]);
        }
        overlap.to_bitmask()
    }
}
