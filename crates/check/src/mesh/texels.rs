//! Looking up single texels of a map.

use glam::{Vec2, Vec3};
use tangentry_maps::{Edge, Image, Packing};
use tangentry_scene::Wrap;

/// A normal map and how it is stored.
#[derive(Clone, Copy)]
pub(crate) struct Texels<'a> {
    pub image: &'a Image,
    pub packing: Packing,
}

impl Texels<'_> {
    pub fn size(self) -> [usize; 2] {
        [self.image.width, self.image.height]
    }

    /// The block of 4 by 4 texels that an index is in. Samples in one block are not independent.
    pub fn cell(self, index: usize) -> [usize; 2] {
        [index % self.image.width / 4, index / self.image.width / 4]
    }

    /// The index of the texel at a point of the picture.
    pub fn index_at(self, point: Vec2) -> usize {
        index_at(point, self.size(), [Wrap::Clamp; 2])
    }

    /// The stored vector at an index, row by row. It is not normalised.
    pub fn vector(self, index: usize) -> Vec3 {
        self.vector_at(index % self.image.width, index / self.image.width)
    }

    /// The same at a column and a row.
    pub fn vector_at(self, x: usize, y: usize) -> Vec3 {
        self.packing.vector(self.image.pixel(x, y)).into()
    }
}

/// The index, row by row, of the texel that holds a point given in texels from the top left.
pub(super) fn index_at(point: Vec2, size: [usize; 2], wrap: [Wrap; 2]) -> usize {
    let [x, y] = [0, 1].map(|axis| {
        // Nearly every point is within the picture, where `floor` and the wrap would only cost two calls.
        if (0.0..size[axis] as f32).contains(&point[axis]) {
            (point[axis] as usize).min(size[axis] - 1)
        } else {
            Edge::from(wrap[axis]).index(point[axis].floor() as isize, size[axis])
        }
    });
    y * size[0] + x
}
