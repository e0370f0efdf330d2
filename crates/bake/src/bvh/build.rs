//! Building the tree from triangles sorted along the Morton curve.
//!
//! Lauterbach, Garland, Sengupta, Luebke and Manocha, "Fast BVH Construction on GPUs", 2009.

use std::ops::Range;

use glam::{Mat3, Quat, Vec3, Vec3A};
use rayon::prelude::*;

use super::{Bounds, Bvh, Node, Orientation, Triangle, WIDTH, flat_normal, gather};
use crate::parts::Part;

/// The most triangles in a leaf.
const MAX_LEAF_SIZE: usize = 6;
/// Below this depth, ranges are halved by count, which ends within ten more levels.
const MAX_MORTON_DEPTH: usize = 24;
/// The fewest triangles that are worth sharing among threads.
const MIN_TASK_SIZE: usize = 1 << 14;
/// How many times smaller the surface of triangles' boxes must be on other axes to pay for rotating each query.
const MIN_ROTATION_GAIN: f32 = 4.0;
/// The triangles that this is judged by.
const ORIENTATION_SAMPLES: usize = 7;

impl Bvh {
    /// The tree of `triangles`, whose objects belong to `parts`. It is the same on any number of threads.
    pub fn new(positions: Vec<Vec3>, triangles: Vec<Triangle>, parts: Vec<Part>) -> Self {
        let index_bits = usize::BITS - triangles.len().leading_zeros();
        let builder = Builder {
            positions: &positions,
            triangles: &triangles,
            index_bits,
        };
        let indices = (0..triangles.len()).into_par_iter().with_min_len(MIN_TASK_SIZE);
        let mut keys: Vec<_> = indices.map(|index| index as u64).collect();
        let mut nodes = Nodes::default();
        let vertices = positions
            .par_chunks(MIN_TASK_SIZE)
            .map(|chunk| Bounds::of(chunk.iter().copied()));
        builder.sort(&mut keys, vertices.reduce(|| Bounds::EMPTY, Bounds::union));
        let root = Place {
            first: 0,
            depth: 0,
            orientation: Orientation::WORLD,
        };
        let bounds = builder.add_node(&mut keys, root, &mut nodes);
        let triangles = keys
            .par_iter()
            .with_min_len(MIN_TASK_SIZE)
            .map(|&key| triangles[builder.index(key)])
            .collect();
        Self {
            positions,
            triangles,
            parts,
            nodes: nodes.joined(),
            bounds,
        }
    }
}

/// Nodes in the runs that threads have made, which are joined only once.
#[derive(Default)]
struct Nodes {
    runs: Vec<Vec<Node>>,
    len: usize,
}

impl Nodes {
    fn push(&mut self, node: Node) {
        match self.runs.last_mut() {
            Some(run) => run.push(node),
            None => self.runs.push(vec![node]),
        }
        self.len += 1;
    }

    fn append(&mut self, other: Self) {
        self.runs.extend(other.runs);
        self.len += other.len;
    }

    fn joined(self) -> Vec<Node> {
        let all: Vec<&Node> = self.runs.iter().flatten().collect();
        all.into_par_iter()
            .with_min_len(MIN_TASK_SIZE / WIDTH)
            .cloned()
            .collect()
    }
}

/// A key holds a Morton code above a triangle's index.
struct Builder<'a> {
    positions: &'a [Vec3],
    triangles: &'a [Triangle],
    index_bits: u32,
}

/// Where a subtree stands in the tree.
#[derive(Clone, Copy)]
struct Place {
    /// The number of its first triangle.
    first: usize,
    depth: usize,
    /// That of its parent.
    orientation: Orientation,
}

impl Builder<'_> {
    fn index(&self, key: u64) -> usize {
        (key & ((1 << self.index_bits) - 1)) as usize
    }

    #[inline(always)]
    fn corners(&self, key: u64) -> [Vec3; 3] {
        gather(self.positions, self.triangles[self.index(key)].corners)
    }

    #[inline(always)]
    fn centre(&self, key: u64) -> Vec3A {
        let [min, max] = box_of(self.corners(key));
        min.midpoint(max)
    }

    fn bounds_of_centres(&self, keys: &[u64]) -> Bounds {
        let centres = |keys: &[u64]| Bounds::of(keys.iter().map(|&key| self.centre(key).into()));
        keys.par_chunks(MIN_TASK_SIZE)
            .map(centres)
            .reduce(|| Bounds::EMPTY, Bounds::union)
    }

    /// Sorts keys along a curve through the cube round a box that holds their triangles' centres.
    fn sort(&self, keys: &mut [u64], bounds: Bounds) {
        let last_cell = (1u32 << ((u64::BITS - self.index_bits) / 3).min(21)) - 1;
        let scale = last_cell as f32 / bounds.size().max_element();
        keys.par_iter_mut().with_min_len(MIN_TASK_SIZE).for_each(|key| {
            let cell = ((self.centre(*key) - Vec3A::from(bounds.min)) * scale).min(Vec3A::splat(last_cell as f32));
            let [x, y, z] = [
                every_third_bit(cell.x as u32),
                every_third_bit(cell.y as u32),
                every_third_bit(cell.z as u32),
            ];
            *key = (x << 2 | y << 1 | z) << self.index_bits | self.index(*key) as u64;
        });
        keys.par_sort_unstable();
    }

    /// Appends the subtree of `keys`, and returns its box on its parent's axes.
    fn add_node(&self, keys: &mut [u64], place: Place, nodes: &mut Nodes) -> Bounds {
        // A stray vertex far away leaves all the rest in one cell.
        if keys.len() > WIDTH * MAX_LEAF_SIZE && self.split_by_morton(keys).is_none() {
            let bounds = self.bounds_of_centres(keys);
            self.sort(keys, bounds);
        }
        let in_parallel = keys.len() > MIN_TASK_SIZE;
        let ranges = self.ranges(keys, place.depth);
        let orientation = self.orientation(keys, place.orientation);
        let mut rest = &mut *keys;
        let pieces = ranges
            .iter()
            .map(|range| rest.split_off_mut(..range.len()).expect("the ranges divide the keys"));
        let add_child = |keys: &mut [u64], range: &Range<usize>, nodes: &mut Nodes| {
            if keys.len() <= MAX_LEAF_SIZE {
                return self.bounds(keys, orientation);
            }
            let below = Place {
                first: place.first + range.start,
                depth: place.depth + 1,
                orientation,
            };
            self.add_node(keys, below, nodes)
        };
        // Each child's box, and the number of nodes once it has been added.
        let mut children = [(Bounds::EMPTY, 0); WIDTH];
        if in_parallel {
            let subtrees = pieces
                .collect::<Vec<_>>()
                .into_par_iter()
                .zip(&ranges)
                .map(|(keys, range)| {
                    let mut nodes = Nodes::default();
                    (add_child(keys, range, &mut nodes), nodes)
                });
            for (child, (bounds, subtree)) in children.iter_mut().zip(subtrees.collect::<Vec<_>>()) {
                nodes.append(subtree);
                *child = (bounds, nodes.len);
            }
        } else {
            for ((child, keys), range) in children.iter_mut().zip(pieces).zip(&ranges) {
                *child = (add_child(keys, range, nodes), nodes.len);
            }
        }
        let side = |axis: usize| [children.map(|it| it.0.min[axis]), children.map(|it| it.0.max[axis])];
        let mut node = Node {
            sides: [0, 1, 2].map(side),
            children: [0; WIDTH],
            counts: [0; WIDTH],
            orientation,
        };
        for (slot, range) in ranges.iter().enumerate() {
            (node.children[slot], node.counts[slot]) = match range.len() {
                count @ ..=MAX_LEAF_SIZE => ((place.first + range.start) as u32, count as u8),
                _ => ((nodes.len + 1 - children[slot].1) as u32, 0),
            };
        }
        nodes.push(node);
        if orientation == place.orientation {
            children.iter().fold(Bounds::EMPTY, |all, child| all.union(child.0))
        } else {
            self.bounds(keys, place.orientation)
        }
    }

    /// The box round some triangles, with room for rounding.
    fn bounds(&self, keys: &[u64], orientation: Orientation) -> Bounds {
        let box_from_world = (orientation != Orientation::WORLD).then(|| orientation.box_from_world());
        let mut min = Vec3A::INFINITY;
        let mut max = Vec3A::NEG_INFINITY;
        for &key in keys {
            let mut corners = self.corners(key);
            if let Some(box_from_world) = box_from_world {
                corners = corners.map(|corner| box_from_world * corner);
            }
            let [least, greatest] = box_of(corners);
            min = min.min(least);
            max = max.max(greatest);
        }
        let bounds = Bounds {
            min: min.into(),
            max: max.into(),
        };
        bounds.grown(Vec3::splat(bounds.rounding()))
    }

    /// The axes of one of the triangles if they suit the others much better than the `inherited` ones do.
    fn orientation(&self, keys: &[u64], inherited: Orientation) -> Orientation {
        if keys.is_empty() {
            return inherited;
        }
        let middle = self.corners(keys[keys.len() / 2]);
        let old = inherited.box_from_world();
        let [a, b, c] = middle;
        // On its own axes, the box of a triangle has twice its area on each side.
        if box_area(middle, old) <= MIN_ROTATION_GAIN * (b - a).cross(c - a).length() {
            return inherited;
        }
        let Some(own) = orientation_of(middle) else {
            return inherited;
        };
        let area_on = |axes: Mat3| {
            let samples = keys.iter().step_by(keys.len().div_ceil(ORIENTATION_SAMPLES));
            samples.map(|&key| box_area(self.corners(key), axes)).sum::<f32>()
        };
        if area_on(old) > MIN_ROTATION_GAIN * area_on(own.box_from_world()) {
            own
        } else {
            inherited
        }
    }

    /// Divides keys among a node's children, splitting the largest range each time.
    fn ranges(&self, keys: &[u64], depth: usize) -> Vec<Range<usize>> {
        let mut ranges = Vec::with_capacity(WIDTH);
        if !keys.is_empty() {
            ranges.push(0..keys.len());
        }
        while ranges.len() < WIDTH
            && let Some(slot) = (0..ranges.len()).max_by_key(|&slot| ranges[slot].len())
            && ranges[slot].len() > MAX_LEAF_SIZE
        {
            let Range { start, end } = ranges[slot];
            let by_morton = self
                .split_by_morton(&keys[start..end])
                .filter(|_| depth < MAX_MORTON_DEPTH);
            let middle = start + by_morton.unwrap_or((end - start) / 2);
            ranges[slot].end = middle;
            ranges.insert(slot + 1, middle..end);
        }
        ranges
    }

    /// Where the highest bit changes in which Morton codes differ, if they do.
    fn split_by_morton(&self, keys: &[u64]) -> Option<usize> {
        let bit = (keys.first()? ^ keys.last()?)
            .checked_ilog2()
            .filter(|&bit| bit >= self.index_bits)?;
        Some(keys.partition_point(|key| key >> bit & 1 == 0))
    }
}

/// The least and the greatest corner of the box round a triangle.
#[inline(always)]
fn box_of([a, b, c]: [Vec3; 3]) -> [Vec3A; 2] {
    let [a, b, c] = [Vec3A::from(a), Vec3A::from(b), Vec3A::from(c)];
    [a.min(b).min(c), a.max(b).max(c)]
}

/// Half the surface of the box round a triangle, to which the chance that a ray meets the box is proportional.
fn box_area([a, b, c]: [Vec3; 3], box_from_world: Mat3) -> f32 {
    let [min, max] = box_of([Vec3::ZERO, box_from_world * (b - a), box_from_world * (c - a)]);
    let size = max - min;
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// The axes with x along a triangle's longest edge and z along its normal, unless it is a point.
fn orientation_of([a, b, c]: [Vec3; 3]) -> Option<Orientation> {
    let edges = [b - a, c - b, a - c].into_iter();
    let longest = edges.max_by(|one, other| one.length_squared().total_cmp(&other.length_squared()))?;
    let x = longest.try_normalize()?;
    let y = flat_normal([a, b, c]).cross(x).normalize_or(x.any_orthonormal_vector());
    let world_from_box = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)));
    Some(Orientation(world_from_box.normalize().inverse()))
}

/// Moves bit `n` of a 21-bit number to bit `3 n`.
#[inline(always)]
fn every_third_bit(number: u32) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001F_0000_0000_FFFF),
        (16, 0x001F_0000_FF00_00FF),
        (8, 0x100F_00F0_0F00_F00F),
        (4, 0x10C3_0C30_C30C_30C3),
        (2, 0x1249_2492_4924_9249),
    ];
    STEPS
        .iter()
        .fold(number.into(), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
