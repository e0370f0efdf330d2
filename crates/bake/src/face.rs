//! One triangle of a mesh that carries a map: where it lies in the picture, and its tangent frames.

use glam::{Mat2, Vec2, Vec3};
use tangentry_lanes::Number;
use tangentry_scene::EngineFrames;
use tangentry_shading::TriangleFrames;

/// How far inside its triangle a sample is kept, in UV units. The rasterizer snaps corners, so it may give a triangle
/// a sample that is just outside, whose ray would pass an open border by or land across a hard edge.
const INSET: f32 = 4e-6;
/// Keeps the inset from swallowing a sliver.
const MAX_INSET_WEIGHT: f32 = 0.1;

/// A triangle's UVs and frames.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub uvs: [Vec2; 3],
    /// Of unit length, in world space.
    pub normals: [Vec3; 3],
    pub frames: TriangleFrames,
    weights_from_uv: Mat2,
    /// The smallest weight of each corner, which keeps samples [`INSET`] from the edge opposite.
    min_weights: [f32; 3],
}

impl Face {
    /// A triangle of the mesh that an engine imported.
    pub fn new(engine: &EngineFrames, triangle: usize) -> Self {
        let corners = engine.corners(triangle);
        let normal_from_object = engine.decoder.matrices.normal_from_object;
        let face = Self {
            uvs: [Vec2::ZERO; 3],
            normals: corners.map(|corner| (normal_from_object * corner.normal).normalize_or_zero()),
            frames: engine.decoder.triangle(corners),
            weights_from_uv: Mat2::ZERO,
            min_weights: [0.0; 3],
        };
        face.at(corners.map(|corner| corner.uv))
    }

    /// The same triangle with its second and third corner swapped.
    pub fn reversed(mut self) -> Self {
        self.normals.swap(1, 2);
        self.frames = self.frames.reversed();
        let [a, b, c] = self.uvs;
        self.at([a, c, b])
    }

    /// The same frames at other UVs.
    pub fn at(self, uvs: [Vec2; 3]) -> Self {
        let inverse = Mat2::from_cols(uvs[1] - uvs[0], uvs[2] - uvs[0]).inverse_or_zero();
        let weights_from_uv = if inverse.is_finite() { inverse } else { Mat2::ZERO };
        let [second, third] = [0, 1].map(|row| weights_from_uv.row(row));
        let min_weights = [second + third, second, third].map(|slope| (slope.length() * INSET).min(MAX_INSET_WEIGHT));
        Self {
            uvs,
            weights_from_uv,
            min_weights,
            ..self
        }
    }

    /// Whether its UVs enclose any area.
    pub fn has_area(&self) -> bool {
        self.weights_from_uv != Mat2::ZERO
    }

    /// Whether the picture shows mirrored on its front, given that its corners run counter-clockwise there.
    pub fn is_mirrored(&self) -> bool {
        self.weights_from_uv.determinant() > 0.0
    }

    /// The middle of its UVs.
    pub fn centre(&self) -> Vec2 {
        self.uvs.iter().sum::<Vec2>() / 3.0
    }

    /// The top left and bottom right corner of the box round its UVs.
    pub fn bounds(&self) -> [Vec2; 2] {
        let [a, b, c] = self.uvs;
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// The top left and bottom right corner of the unit squares that its UVs overlap.
    pub fn squares(&self) -> [Vec2; 2] {
        let [min, max] = self.bounds();
        [min.floor(), max.ceil()]
    }

    /// How much a value with these corners changes from one texel to the next, along a row and along a column.
    #[inline(always)]
    pub fn change_per_texel(&self, [a, b, c]: [Vec3; 3], [width, height]: [usize; 2]) -> [Vec3; 2] {
        let along_row = self.weights_from_uv.x_axis / width as f32;
        let along_column = self.weights_from_uv.y_axis / height as f32;
        [
            (b - a) * along_row.x + (c - a) * along_row.y,
            (b - a) * along_column.x + (c - a) * along_column.y,
        ]
    }

    /// The barycentric weights of the second and third corner at a UV, kept inside the triangle.
    #[inline(always)]
    pub fn weights<F: Number>(&self, [u, v]: [F; 2]) -> [F; 2] {
        let u = u - self.uvs[0].x;
        let v = v - self.uvs[0].y;
        let matrix = self.weights_from_uv;
        let second = (u * matrix.x_axis.x + v * matrix.y_axis.x).max(self.min_weights[1]);
        let third = (u * matrix.x_axis.y + v * matrix.y_axis.y).max(self.min_weights[2]);
        let shrink = (u.constant(1.0 - self.min_weights[0]) / (second + third)).min(1.0);
        [second * shrink, third * shrink]
    }
}
