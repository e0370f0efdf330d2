//! From a triangle's vertices to the values at its fragments.
//!
//! Barycentric coordinates come from the unclipped triangle in homogeneous coordinates, as in Olano and Greer,
//! "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997. So they are perspective-correct, and need
//! not know whether the rasterizer clipped it.

use glam::{Mat4, Vec4};
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};
use tangentry_raster::Triangle;
use tangentry_scene::Mesh;
use tangentry_shading::{Context, Fragment, Frame, NormalTangent, Steps, UV_SETS, Uv, uv_gradients};

use super::context::Shader;
use super::transpose::{Row, columns, store_rows};

// Where a corner's values start in its row.
const POSITION: usize = 0;
const NORMAL: usize = 3;
const TANGENT: usize = 6;
const W: usize = 9;
const UV: usize = 10;
const COLOR: usize = 12;

// Where values start in the row of planes, which are linear functions of a pixel's x and y.
/// The sum that the two weights are divided by.
const TOTAL: usize = 0;
/// The weights of the second corner and of the third.
const WEIGHTS: [usize; 2] = [3, 6];
/// The first UV set's steps from the first corner to the other two.
const UV_STEPS: usize = 9;
const HANDEDNESS: usize = 13;
const WINDING: usize = 14;

/// A visible triangle, ready for its fragments.
#[derive(Clone, Copy, Default)]
pub(super) struct Prepared {
    planes: Row,
    /// The first corner, and the steps from it to the second and the third.
    corners: [Row; 3],
    /// For each further UV set, the same three pairs.
    further_uvs: Row,
    /// The first corner's bitangent and its two steps, if bitangents are interpolated.
    bitangents: Row,
}

#[inline(always)]
fn v3<S: Simd>(columns: &[Lanes<S>; 16], start: usize) -> V3<Lanes<S>> {
    V3::new(columns[start], columns[start + 1], columns[start + 2])
}

#[inline(always)]
fn put<S: Simd>(columns: &mut [Lanes<S>; 16], start: usize, value: V3<Lanes<S>>) {
    [columns[start], columns[start + 1], columns[start + 2]] = [value.x, value.y, value.z];
}

#[inline(always)]
fn normal_tangent<S: Simd>(columns: &[Lanes<S>; 16], handedness: Lanes<S>) -> NormalTangent<Lanes<S>> {
    NormalTangent {
        normal: v3(columns, NORMAL),
        tangent: v3(columns, TANGENT),
        handedness,
    }
}

/// The rows that take a world point to `(x w, y w, w)`, with x and y in pixels from a tile's top left corner.
pub(super) fn tile_from_world(clip_from_world: Mat4, size: [usize; 2], origin: [usize; 2]) -> [Vec4; 3] {
    let [width, height] = size.map(|side| side as f32 / 2.0);
    let [left, top] = origin.map(|pixel| pixel as f32);
    let w = clip_from_world.row(3);
    [
        clip_from_world.row(0) * width + w * (width - left),
        w * (height - top) - clip_from_world.row(1) * height,
        w,
    ]
}

/// The UV sets of a mesh that a material uses; those that are not there are empty.
pub(super) type UvSets<'a> = [&'a [[f32; 2]]; UV_SETS];

impl Prepared {
    /// Copies a triangle's vertices as they are in the mesh.
    #[inline(always)]
    pub fn gather(&mut self, mesh: &Mesh, uvs: &UvSets, triangle: &Triangle) {
        let vertices = mesh.triangles()[triangle.index as usize].map(|vertex| vertex as usize);
        for (Row(row), vertex) in self.corners.iter_mut().zip(vertices) {
            row[POSITION..][..3].copy_from_slice(&mesh.positions[vertex]);
            row[NORMAL..][..3].copy_from_slice(mesh.normals.get(vertex).unwrap_or(&[0.0; 3]));
            row[TANGENT..][..4].copy_from_slice(mesh.tangents.get(vertex).unwrap_or(&[0.0; 4]));
            row[UV..][..2].copy_from_slice(uvs[0].get(vertex).unwrap_or(&[0.0; 2]));
            row[COLOR..][..4].copy_from_slice(mesh.colors.get(vertex).unwrap_or(&[1.0; 4]));
        }
        self.planes.0[WINDING] = if triangle.clockwise { -1.0 } else { 1.0 };
        for (pairs, uvs) in self.further_uvs.0.chunks_exact_mut(6).zip(&uvs[1..]) {
            if uvs.is_empty() {
                continue;
            }
            let [[u, v], second, third] = vertices.map(|vertex| uvs[vertex]);
            pairs.copy_from_slice(&[u, v, second[0] - u, second[1] - v, third[0] - u, third[1] - v]);
        }
    }

    /// Takes one register's worth of gathered triangles through the vertex stage, and finds their planes.
    #[inline(always)]
    pub fn finish<S: Simd>(shader: Shader<S>, triangles: &mut [Self], is_flat: bool, tile_from_world: &[Vec4; 3]) {
        let simd = shader.simd;
        let triangles = &mut triangles[..Lanes::<S>::LEN];
        let zero = Lanes::splat(simd, 0.0);
        let mut corners = [[zero; 16]; 3];
        for (corner, values) in corners.iter_mut().enumerate() {
            *values = columns(
                simd,
                #[inline(always)]
                |lane, start| Lanes::load(simd, &triangles[lane].corners[corner].0[start..]),
            );
        }
        let decode = shader.material().decode();
        let matrices = shader.object().matrices();
        if is_flat {
            let first = v3(&corners[0], POSITION);
            let face_normal = (v3(&corners[1], POSITION) - first)
                .normalize()
                .cross((v3(&corners[2], POSITION) - first).normalize());
            for values in &mut corners {
                put(values, NORMAL, face_normal);
            }
        }
        if decode.bitangent_per_vertex() {
            let mut bitangents = [zero; 16];
            let mut first = V3::splat(zero);
            for (corner, values) in corners.iter().enumerate() {
                let stored = normal_tangent(values, values[W]);
                let bitangent = decode.vertex_bitangent(matrices, stored, decode.vertex(matrices, stored));
                put(&mut bitangents, 3 * corner, bitangent - first);
                first = v3(&bitangents, 0);
            }
            store_rows(bitangents, triangles, |triangle| &mut triangle.bitangents);
        }
        for values in &mut corners {
            let position = shader.object().world_from_object().point(v3(values, POSITION));
            let placed = decode.vertex(matrices, normal_tangent(values, values[W]));
            put(values, POSITION, position);
            put(values, NORMAL, placed.normal);
            put(values, TANGENT, placed.tangent);
            values[W] = placed.handedness;
        }
        let [first, steps @ ..] = &mut corners;
        for step in steps {
            for column in 0..16 {
                step[column] = step[column] - first[column];
            }
        }

        let mut projected = [V3::splat(zero); 3];
        for (corner, values) in corners.iter().enumerate() {
            let point = v3(values, POSITION);
            let mut xyw = [zero; 3];
            for (value, row) in xyw.iter_mut().zip(tile_from_world) {
                *value = point.dot(V3::new(zero + row.x, zero + row.y, zero + row.z))
                    + if corner == 0 { row.w } else { 0.0 };
            }
            projected[corner] = V3::new(xyw[0], xyw[1], xyw[2]);
        }
        let mut planes = [zero; 16];
        put(&mut planes, TOTAL, projected[1].cross(projected[2]));
        put(&mut planes, WEIGHTS[0], projected[2].cross(projected[0]));
        put(&mut planes, WEIGHTS[1], projected[0].cross(projected[1]));
        planes[UV_STEPS..][..4].copy_from_slice(&[
            corners[1][UV],
            corners[1][UV + 1],
            corners[2][UV],
            corners[2][UV + 1],
        ]);
        planes[HANDEDNESS] = corners[0][W];
        planes[WINDING] = Lanes(S::f32s::from_fn(
            simd,
            #[inline(always)]
            |lane| triangles[lane].planes.0[WINDING],
        ));

        store_rows(planes, triangles, |triangle| &mut triangle.planes);
        for (corner, &values) in corners.iter().enumerate() {
            store_rows(values, triangles, |triangle| &mut triangle.corners[corner]);
        }
    }
}

/// A UV at `at`, with derivatives from its steps along the triangle's edges and those of the two weights.
#[inline(always)]
fn uv<S: Simd>(at: [Lanes<S>; 2], steps: &[Lanes<S>], [dx, dy]: [[Lanes<S>; 2]; 2]) -> Uv<Lanes<S>> {
    Uv {
        at,
        dx: weighted(steps, dx),
        dy: weighted(steps, dy),
    }
}

#[inline(always)]
fn weighted<S: Simd>(steps: &[Lanes<S>], [second, third]: [Lanes<S>; 2]) -> [Lanes<S>; 2] {
    [
        steps[0].mul_add(second, steps[2] * third),
        steps[1].mul_add(second, steps[3] * third),
    ]
}

/// The steps of each lane's triangle from its first corner to another.
#[inline(always)]
fn edge<S: Simd>(simd: S, triangles: &[&Prepared; 16], corner: usize) -> [Lanes<S>; 16] {
    columns(
        simd,
        #[inline(always)]
        |lane, start| Lanes::load(simd, &triangles[lane].corners[corner].0[start..]),
    )
}

/// Those two edges, in the world and in the first UV set.
#[inline(always)]
fn steps<S: Simd>(shader: Shader<S>, triangles: &[&Prepared; 16]) -> Steps<Lanes<S>> {
    let first = edge(shader.simd, triangles, 1);
    let second = edge(shader.simd, triangles, 2);
    Steps {
        position: [v3(&first, POSITION), v3(&second, POSITION)],
        uv: [[first[UV], first[UV + 1]], [second[UV], second[UV + 1]]],
        orientation: shader.object().matrices().mirror(),
    }
}

/// Fills `fragment` with the values of each lane's triangle at a point of the tile. What the draw lacks is left as it is.
#[inline(always)]
pub(super) fn interpolate<S: Simd>(
    shader: Shader<S>,
    triangles: &[&Prepared; 16],
    [x, y]: [Lanes<S>; 2],
    has_further_uvs: bool,
    fragment: &mut Fragment<Lanes<S>>,
) {
    let simd = shader.simd;
    let planes = columns(
        simd,
        #[inline(always)]
        |lane, start| Lanes::load(simd, &triangles[lane].planes.0[start..]),
    );
    let zero = x.constant(0.0);
    let point = V3::new(x, y, x.constant(1.0));
    let total = v3(&planes, TOTAL);
    let second = v3(&planes, WEIGHTS[0]);
    let third = v3(&planes, WEIGHTS[1]);
    let inv_total = Lanes::select(total.dot(point).abs().above(1e-34), total.dot(point).recip(), zero);
    let weights = [second.dot(point) * inv_total, third.dot(point) * inv_total];
    let derivatives = [
        [
            (second.x - weights[0] * total.x) * inv_total,
            (third.x - weights[1] * total.x) * inv_total,
        ],
        [
            (second.y - weights[0] * total.y) * inv_total,
            (third.y - weights[1] * total.y) * inv_total,
        ],
    ];
    // Snapping to subpixels can put a sample outside the true triangle, and far outside a sliver.
    let weights = [
        weights[0].saturate(),
        weights[1].max(0.0).min(weights[0].saturate().complement()),
    ];

    let values = columns(
        simd,
        #[inline(always)]
        |lane, start| {
            let [first, second, third] = &triangles[lane].corners;
            let sum = Lanes::load(simd, &second.0[start..])
                .mul_add(x.constant(weights[0].0[lane]), Lanes::load(simd, &first.0[start..]));
            Lanes::load(simd, &third.0[start..]).mul_add(x.constant(weights[1].0[lane]), sum)
        },
    );
    fragment.position = v3(&values, POSITION);
    fragment.color = [values[COLOR], values[COLOR + 1], values[COLOR + 2], values[COLOR + 3]];
    fragment.handedness = planes[HANDEDNESS];
    fragment.winding = planes[WINDING];
    fragment.uvs[0] = uv([values[UV], values[UV + 1]], &planes[UV_STEPS..], derivatives);
    if has_further_uvs {
        let further = columns(
            simd,
            #[inline(always)]
            |lane, start| Lanes::load(simd, &triangles[lane].further_uvs.0[start..]),
        );
        for (set, pairs) in fragment.uvs[1..].iter_mut().zip(further.chunks_exact(6)) {
            let [u, v] = weighted(&pairs[2..], weights);
            *set = uv([pairs[0] + u, pairs[1] + v], &pairs[2..], derivatives);
        }
    }
    fragment.frame = shader.material().decode().frame(
        normal_tangent(&values, planes[HANDEDNESS]),
        #[inline(always)]
        || {
            let bitangents = columns(
                simd,
                #[inline(always)]
                |lane, start| Lanes::load(simd, &triangles[lane].bitangents.0[start..]),
            );
            let towards_third = v3(&bitangents, 6).scale_add(weights[1], v3(&bitangents, 0));
            v3(&bitangents, 3).scale_add(weights[0], towards_third)
        },
        #[inline(always)]
        || steps(shader, triangles),
    );
    if shader.material().parallax().on() {
        fragment.uv_gradients = uv_gradients(
            shader,
            #[inline(always)]
            || steps(shader, triangles),
        );
    }
}

/// A fragment of zeros.
pub(super) fn blank_fragment<S: Simd>(simd: S) -> Fragment<Lanes<S>> {
    let zero = Lanes::splat(simd, 0.0);
    Fragment {
        position: V3::splat(zero),
        frame: Frame::axes(zero),
        handedness: zero,
        winding: zero,
        color: [zero; 4],
        uvs: [uv([zero; 2], &[zero; 4], [[zero; 2]; 2]); UV_SETS],
        uv_gradients: [V3::splat(zero); 2],
    }
}
