//! A bounding volume hierarchy of eight children to a node, for packets of rays and for nearness.
//!
//! On a scan of 100,000 triangles, the fastest build of `obvhs` takes 3 times the CPU time. It traces one ray at a
//! time, and takes 7 times as long over the parallel rays of a 2048² map.
//!
//! Boxes lie along the world's axes, but for those round long, thin triangles, which lie along the triangles: Woop,
//! Benthin, Wald, Johnson and Tabellion, "Exploiting Local Orientation Similarity for Efficient Ray Traversal of Hair
//! and Fur", 2014.

mod build;
mod crossing;
mod horizon;
mod near;
mod rays;
mod shaft;

use std::ops::Range;

use glam::{Mat3, Quat, Vec3};

pub(crate) use near::DistanceTo;
pub(crate) use rays::{Facing, Hits, Rays};
pub(crate) use shaft::Shaft;

use crate::parts::Part;

/// Children in a node.
const WIDTH: usize = 8;
/// Nodes that a search may have waiting. [`build`] keeps the tree shallow enough.
const STACK_SIZE: usize = 256;

/// A triangle, counter-clockwise from the front.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    pub object: u32,
}

/// Triangles in an order in which neighbours are near each other, and the boxes round them.
#[derive(Debug)]
pub(crate) struct Bvh {
    positions: Vec<Vec3>,
    pub triangles: Vec<Triangle>,
    /// The part that each object belongs to.
    parts: Vec<Part>,
    /// Each after its children, so the root is the last.
    nodes: Vec<Node>,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
#[repr(align(32))]
struct Node {
    /// The children's smallest and greatest coordinates along each axis. A missing child has [`Bounds::EMPTY`].
    sides: [[[f32; WIDTH]; 2]; 3],
    /// A leaf's first triangle, or how far before this node an inner child lies.
    children: [u32; WIDTH],
    /// A leaf's number of triangles, or 0.
    counts: [u8; WIDTH],
    /// The axes of `sides`.
    orientation: Orientation,
}

/// The rotation from the world's axes to those of some boxes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Orientation(Quat);

impl Orientation {
    const WORLD: Self = Self(Quat::IDENTITY);

    #[inline(always)]
    fn box_from_world(self) -> Mat3 {
        Mat3::from_quat(self.0)
    }
}

/// What a node holds in one of its slots.
enum Child {
    Node(u32),
    Triangles(Range<usize>),
}

impl Node {
    /// A child of this node, which is number `index`.
    #[inline(always)]
    fn child(&self, index: u32, slot: usize) -> Child {
        let first = self.children[slot];
        match self.counts[slot] {
            0 => Child::Node(index - first),
            count => Child::Triangles(first as usize..first as usize + usize::from(count)),
        }
    }

    #[inline(always)]
    fn bounds(&self, slot: usize) -> Bounds {
        let corner = |side: usize| {
            Vec3::new(
                self.sides[0][side][slot],
                self.sides[1][side][slot],
                self.sides[2][side][slot],
            )
        };
        Bounds {
            min: corner(0),
            max: corner(1),
        }
    }
}

/// A box along the axes of its coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        min: Vec3::INFINITY,
        max: Vec3::NEG_INFINITY,
    };

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| {
            bounds.union(Self { min: point, max: point })
        })
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// The box with each side moved outward.
    pub fn grown(self, margin: Vec3) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn diagonal(self) -> f32 {
        self.size().length()
    }

    /// The smallest cube round it with the same centre.
    pub fn cube(self) -> Self {
        let half = self.size().max_element() / 2.0;
        Self {
            min: self.centre() - half,
            max: self.centre() + half,
        }
    }

    /// The largest absolute coordinate.
    pub fn magnitude(self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// More than rounding can move a point of the box by, in a few steps of arithmetic.
    pub fn rounding(self) -> f32 {
        self.magnitude() * 1e-6
    }
}

impl Bvh {
    #[inline(always)]
    fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    /// The positions of a triangle's corners.
    #[inline(always)]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        gather(&self.positions, self.triangles[triangle].corners)
    }

    /// A triangle's unit normal, or zero if it has no area.
    #[inline(always)]
    pub fn normal(&self, triangle: usize) -> Vec3 {
        flat_normal(self.corners(triangle))
    }

    #[inline(always)]
    pub fn part(&self, triangle: usize) -> Part {
        self.parts[self.triangles[triangle].object as usize]
    }
}

/// The values at a triangle's three vertices.
#[inline(always)]
pub(crate) fn gather<T: Copy>(values: &[T], [a, b, c]: [u32; 3]) -> [T; 3] {
    [values[a as usize], values[b as usize], values[c as usize]]
}

/// The unit normal on the side from which the corners run counter-clockwise, or zero.
#[inline(always)]
pub(crate) fn flat_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a)
        .as_dvec3()
        .cross((c - a).as_dvec3())
        .normalize_or_zero()
        .as_vec3()
}

/// The numbers of the bits that are set, from the lowest.
struct SetBits(u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
