//! The formulas for one triangle, or for one in each SIMD lane. Every operation rounds as the reference's does.

use tangentry_lanes::{Number, Scalar, V3};

use crate::Geometry;
use crate::vector::{dot, max_abs, project_to_plane};

/// The attributes of three corners.
pub struct Triangle<F> {
    positions: [V3<F>; 3],
    normals: [V3<F>; 3],
    /// The steps in u and v from the first corner to the second and to the third.
    uv_edges: [[F; 2]; 2],
}

/// The directions in which u and v grow.
#[derive(Clone, Copy)]
pub struct Directions<F> {
    pub u: V3<F>,
    pub v: V3<F>,
}

impl Triangle<Scalar> {
    #[inline(always)]
    pub fn load(geometry: &Geometry, triangle: usize) -> Self {
        let [a, b, c] = geometry.vertices_of(triangle);
        let corners = [
            geometry.vertex(a).map(Scalar),
            geometry.vertex(b).map(Scalar),
            geometry.vertex(c).map(Scalar),
        ];
        Self::new(corners, geometry.v_sign)
    }
}

impl<F: Number> Triangle<F> {
    /// From the position, normal and UV of each corner.
    #[inline(always)]
    pub fn new([a, b, c]: [[F; 8]; 3], v_sign: f32) -> Self {
        Self {
            positions: [
                V3::new(a[0], a[1], a[2]),
                V3::new(b[0], b[1], b[2]),
                V3::new(c[0], c[1], c[2]),
            ],
            normals: [
                V3::new(a[3], a[4], a[5]),
                V3::new(b[3], b[4], b[5]),
                V3::new(c[3], c[4], c[5]),
            ],
            uv_edges: [
                [b[6] - a[6], (b[7] - a[7]) * v_sign],
                [c[6] - a[6], (c[7] - a[7]) * v_sign],
            ],
        }
    }

    /// Twice the signed area in UV space.
    #[inline(always)]
    pub fn uv_area(&self) -> F {
        let [[u1, v1], [u2, v2]] = self.uv_edges;
        u1 * v2 - v1 * u2
    }

    /// The derivatives of position by u and by v, times [`Self::uv_area`].
    #[inline(always)]
    pub fn scaled_derivatives(&self) -> (V3<F>, V3<F>) {
        let [a, b, c] = self.positions;
        let [[u1, v1], [u2, v2]] = self.uv_edges;
        (
            (b - a).scale(v2) - (c - a).scale(v1),
            (c - a).scale(u1) - (b - a).scale(u2),
        )
    }

    /// Whether two positions are equal.
    #[inline(always)]
    pub fn is_degenerate(&self) -> F::Mask {
        let [a, b, c] = self.positions;
        !(max_abs(b - a).above(0.0) & max_abs(c - a).above(0.0) & max_abs(c - b).above(0.0))
    }

    /// The unit directions over the whole triangle, and whether it has any.
    #[inline(always)]
    pub fn directions(&self) -> (Directions<F>, F::Mask) {
        const TINY: f32 = f32::MIN_POSITIVE;
        let area = self.uv_area();
        let (u, v) = self.scaled_derivatives();
        let u_length = dot(u, u).sqrt();
        let v_length = dot(v, v).sqrt();
        let sign = F::select(area.above(0.0), area.constant(1.0), area.constant(-1.0));
        // The derivatives themselves, which are these lengths over the area, must not be tiny either.
        let size = area.abs();
        let usable = size.above(TINY) & size.less(u_length * TINY.recip()) & size.less(v_length * TINY.recip());
        (
            Directions {
                u: u.scale(sign / u_length),
                v: v.scale(sign / v_length),
            },
            usable,
        )
    }

    /// The directions in the plane of one corner's normal, where they no longer have unit length.
    #[inline(always)]
    pub fn directions_at(&self, corner: usize, Directions { u, v }: Directions<F>) -> Directions<F> {
        Directions {
            u: project_to_plane(u, self.normals[corner]),
            v: project_to_plane(v, self.normals[corner]),
        }
    }

    /// The two edges that leave a corner, in the plane of its normal.
    #[inline(always)]
    pub fn edges_at(&self, corner: usize) -> [V3<F>; 2] {
        let normal = self.normals[corner];
        let position = self.positions[corner];
        let after = self.positions[(corner + 1) % 3];
        let before = self.positions[(corner + 2) % 3];
        [
            project_to_plane(after - position, normal),
            project_to_plane(before - position, normal),
        ]
    }
}
