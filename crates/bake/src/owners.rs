//! Which triangle each texel of a repeating picture belongs to.
//!
//! On tiled UVs every triangle may cover the whole picture. They are therefore rasterized a few pictures' worth at a
//! time, and one that could win no texel is left out.

use std::collections::HashSet;

use glam::Vec2;
use rayon::prelude::*;
use tangentry_raster::{NOTHING, uv::triangle_map};

use crate::face::Face;

/// The most repeats of the picture, along each axis, that one triangle is followed through.
const MAX_REPEATS: f32 = 8.0;
/// The area, in pictures, of the triangles that are rasterized together.
const BATCH_AREA: f32 = 16.0;
/// The most triangles in a batch, which bounds its memory.
const BATCH_SIZE: usize = 1 << 21;
/// How far the rasterizer may move a corner, in texels.
const SNAP: f32 = 1.0 / tangentry_raster::SUBPIXELS as f32;

/// A face as it lies in one repeat of the picture.
#[derive(Clone, Copy)]
pub(crate) struct Repeat {
    pub face: usize,
    /// The repeat's top left corner.
    pub origin: Vec2,
}

/// The repeat of a face that each texel belongs to.
pub(crate) struct Owners {
    size: [usize; 2],
    repeats: Vec<Repeat>,
    /// For each texel, row by row, an index in `repeats`, or [`NOTHING`].
    indices: Vec<u32>,
}

impl Owners {
    /// The owners in a picture of `size`, by the rule of [`Layout`](crate::Layout).
    pub fn new(faces: &[Face], size: [usize; 2]) -> Self {
        let mut owners = Self {
            size,
            repeats: Vec::new(),
            indices: Vec::new(),
        };
        let mut batch = Vec::new();
        let mut area = 0.0;
        let mut unowned: Option<Unowned> = None;
        let mut tried = HashSet::new();
        for repeat in by_precedence(faces, all_origins) {
            let corners = faces[repeat.face].uvs.map(|uv| uv - repeat.origin);
            if let Some(unowned) = &unowned {
                if unowned.total() == 0 {
                    return owners;
                }
                let may_win = unowned.may_be_in_box_of(corners)
                    && tried.insert(corners.map(|uv| uv.to_array().map(f32::to_bits)))
                    && unowned.may_be_in(corners);
                if !may_win {
                    continue;
                }
            }
            owners.repeats.push(repeat);
            batch.extend(corners.map(|uv| uv.to_array()));
            area += area_in_picture(corners);
            if area > BATCH_AREA || batch.len() >= 3 * BATCH_SIZE {
                drop(unowned.take());
                owners.rasterize(&std::mem::take(&mut batch));
                unowned = Some(Unowned::of(&owners));
                area = 0.0;
            }
            if tried.len() >= BATCH_SIZE {
                tried.clear();
            }
        }
        drop(unowned);
        owners.rasterize(&batch);
        for repeat in by_precedence(faces, |face| [face.centre().floor()].into_iter()) {
            owners.claim_if_alone(repeat, faces[repeat.face].centre() - repeat.origin);
        }
        owners
    }

    /// The owner of a texel, by its number in rows from the top.
    pub fn of(&self, texel: usize) -> Option<&Repeat> {
        self.repeats.get(self.indices[texel] as usize)
    }

    /// Whether each texel has an owner.
    pub fn coverage(&self) -> Vec<bool> {
        self.indices.par_iter().map(|&index| index != NOTHING).collect()
    }

    /// Gives unowned texels to the last repeats, whose corners these are.
    fn rasterize(&mut self, uvs: &[[f32; 2]]) {
        let found = triangle_map(uvs, &unindexed(uvs.len() / 3), self.size);
        if self.indices.is_empty() {
            self.indices = found;
            return;
        }
        let first = (self.repeats.len() - uvs.len() / 3) as u32;
        self.indices.par_iter_mut().zip(found).for_each(|(index, found)| {
            if *index == NOTHING && found != NOTHING {
                *index = first + found;
            }
        });
    }

    /// Gives an island that falls between the texels' centres the texel that it lies in.
    fn claim_if_alone(&mut self, repeat: Repeat, uv: Vec2) {
        let [width, height] = self.size;
        let [x, y] = [(uv.x, width), (uv.y, height)].map(|(at, side)| ((at * side as f32) as usize).min(side - 1));
        let around = |at: usize, side: usize| at.saturating_sub(1)..side.min(at + 2);
        if around(y, height).all(|y| around(x, width).all(|x| self.indices[y * width + x] == NOTHING)) {
            self.indices[y * width + x] = self.repeats.len() as u32;
            self.repeats.push(repeat);
        }
    }
}

/// The indices of triangles that each have three vertices of their own.
pub(crate) fn unindexed(triangles: usize) -> Vec<[u32; 3]> {
    (0..triangles as u32)
        .map(|triangle| [3 * triangle, 3 * triangle + 1, 3 * triangle + 2])
        .collect()
}

/// Each face with each of its `origins`: those in the unit square first, and then the unmirrored ones first.
fn by_precedence<I: Iterator<Item = Vec2>>(faces: &[Face], origins: fn(&Face) -> I) -> impl Iterator<Item = Repeat> {
    let classes = [(true, false), (true, true), (false, false), (false, true)];
    classes.into_iter().flat_map(move |(in_square, mirrored)| {
        let faces = faces.iter().enumerate();
        let faces = faces.filter(move |(_, face)| face.has_area() && face.is_mirrored() == mirrored);
        faces.flat_map(move |(index, face)| {
            let origins = origins(face).filter(move |&origin| (origin == Vec2::ZERO) == in_square);
            origins.map(move |origin| Repeat { face: index, origin })
        })
    })
}

/// The top left corners of the repeats that the box round a face overlaps.
fn all_origins(face: &Face) -> impl Iterator<Item = Vec2> + use<> {
    let [first, end] = face.squares();
    let [across, down] = (end - first).min(Vec2::splat(MAX_REPEATS)).as_uvec2().to_array();
    (0..across * down).map(move |index| first + Vec2::new((index % across) as f32, (index / across) as f32))
}

/// No less than the part of the unit square that a triangle covers.
fn area_in_picture([a, b, c]: [Vec2; 3]) -> f32 {
    let size = a.max(b).max(c).min(Vec2::ONE) - a.min(b).min(c).max(Vec2::ZERO);
    size.element_product().min((b - a).perp_dot(c - a).abs() / 2.0)
}

/// A summed-area table of the texels that have no owner.
///
/// Crow, "Summed-Area Tables for Texture Mapping", 1984.
struct Unowned {
    size: [usize; 2],
    /// For each corner of a texel, how many lie above it and to its left.
    sums: Vec<u32>,
}

impl Unowned {
    fn of(owners: &Owners) -> Self {
        let [width, height] = owners.size;
        let mut sums = vec![0_u32; (width + 1) * (height + 1)];
        for (y, indices) in owners.indices.chunks(width).enumerate() {
            let (above, row) = sums[y * (width + 1)..].split_at_mut(width + 1);
            let mut in_row = 0;
            for ((sum, above), &index) in row[1..].iter_mut().zip(&above[1..]).zip(indices) {
                in_row += u32::from(index == NOTHING);
                *sum = above.saturating_add(in_row);
            }
        }
        Self {
            size: owners.size,
            sums,
        }
    }

    fn total(&self) -> u32 {
        self.sums[self.sums.len() - 1]
    }

    /// Whether the centre of one lies between two values of u, in some rows.
    fn any(&self, [min_u, max_u]: [f32; 2], [top, bottom]: [usize; 2]) -> bool {
        let [left, right] = centres_between(min_u, max_u, self.size[0]);
        let at = |x: usize, y: usize| self.sums[y * (self.size[0] + 1) + x];
        left < right && at(right, bottom) - at(left, bottom) > at(right, top) - at(left, top)
    }

    fn rows_of(&self, [a, b, c]: [Vec2; 3]) -> [usize; 2] {
        centres_between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), self.size[1])
    }

    fn may_be_in_box_of(&self, corners: [Vec2; 3]) -> bool {
        let [a, b, c] = corners;
        self.any([a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x)], self.rows_of(corners))
    }

    fn may_be_in(&self, corners: [Vec2; 3]) -> bool {
        self.may_be_in_rows(corners, self.rows_of(corners))
    }

    /// Halves the rows for as long as the box round the triangle's part in them holds one.
    fn may_be_in_rows(&self, corners: [Vec2; 3], [top, bottom]: [usize; 2]) -> bool {
        let height = self.size[1] as f32;
        let band = [top as f32 + 0.5 - SNAP, bottom as f32 - 0.5 + SNAP].map(|y| y / height);
        let middle = top.midpoint(bottom);
        top < bottom
            && self.any(extent_within(corners, band), [top, bottom])
            && (middle == top
                || self.may_be_in_rows(corners, [top, middle])
                || self.may_be_in_rows(corners, [middle, bottom]))
    }
}

/// The first of so many texels whose centre lies between two coordinates, and the one after the last.
fn centres_between(min: f32, max: f32, texels: usize) -> [usize; 2] {
    let first = (min * texels as f32 - 0.5 - SNAP).ceil();
    let end = (max * texels as f32 + 0.5 + SNAP).floor();
    [first, end].map(|at| (at as usize).min(texels))
}

/// The least and the greatest x of the part of a triangle that lies between two values of y. If none does, the
/// first is the greater.
pub fn extent_within([a, b, c]: [Vec2; 3], [bottom, top]: [f32; 2]) -> [f32; 2] {
    let mut min = f32::INFINITY;
    let mut max = f32::NEG_INFINITY;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.y.max(to.y) < bottom || from.y.min(to.y) > top {
            continue;
        }
        for end in [from, to] {
            let y = end.y.clamp(bottom, top);
            let x = if y == end.y {
                end.x
            } else {
                from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)
            };
            min = min.min(x);
            max = max.max(x);
        }
    }
    [min, max]
}
