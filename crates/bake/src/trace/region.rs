//! A square of texels whose rays run side by side, and where in it the high mesh is too smooth to need more samples.
//!
//! That is read from the triangles and not from samples, so no detail is too small to be noticed.

use glam::{Mat3, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};
use tangentry_lanes::Lanes;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_raster::{NOTHING, Sample, TILE, Visibility};

use super::{Samples, Tile};
use crate::bvh::{Bounds, Rays, Shaft};
use crate::packet::{Distinct, Ids, bounds_of, lane_of};

/// Texels along a region's side.
pub(super) const REGION: usize = 16;
/// The rows whose first and last covered texels stand for a region's rays.
const PROBED_ROWS: [usize; 8] = [0, 2, 4, 6, 9, 11, 13, 15];
/// The texels by which a shaft reaches past those rays, to hold the others and their samples.
const SHAFT_MARGIN: f32 = 1.5;
/// How many times wider than a region its rays may spread. Beyond that they are of several islands.
const MAX_SPREAD: f32 = 3.0;
/// How far from a texel's centre, in texels, the surface must be smooth: to its side, and more for uneven UVs.
const SMOOTH_MARGIN: f32 = 0.7;
/// How much a normal's component may change across a texel for the centre to stand for the mean. A ridge with this
/// slope on both sides is then off by a degree, and a slope that goes on is exact.
pub(crate) const MAX_SMOOTH_CHANGE: f32 = 0.07;
/// Where a greater fraction of the triangles is rough, few packets are clear of them all.
const MAX_ROUGH_FRACTION: f32 = 0.3;

/// What the rays of a region share.
#[derive(Clone, Copy)]
pub(crate) struct Region<'a> {
    /// Its rough triangles are marked.
    pub shaft: &'a Shaft,
    /// The width and height of a texel, in the shaft.
    texel: Vec2,
    /// Whether it is worth looking for smooth packets.
    pub may_be_smooth: bool,
}

impl Region<'_> {
    /// Whether the high mesh is smooth throughout the texels whose centres these rays go through.
    #[inline(always)]
    pub fn is_smooth<S: Simd>(&self, simd: S, rays: &Rays<S>) -> bool {
        self.shaft.is_clear_of_marked(simd, rays, self.texel * SMOOTH_MARGIN)
    }
}

/// Where the probing rays of a region lie.
struct Extent {
    shaft_from_world: Mat3,
    origins: Bounds,
    starts: Bounds,
    ends: Bounds,
    /// The greatest width and height of a texel on the low mesh.
    texel: Vec2,
}

impl Tile<'_> {
    /// The region whose top left texel is in this column and row of the tile, unless its rays have little in common.
    /// `plane` holds the faces at `sample`.
    #[inline(always)]
    pub(super) fn region<'a, S: Simd>(
        &self,
        simd: S,
        corner: [usize; 2],
        (plane, sample): (&Visibility, Sample),
        shaft: &'a mut Shaft,
    ) -> Option<Region<'a>> {
        let extent = self.extent(simd, &probes(plane, corner)?, sample)?;
        let bounds = extent.starts.union(extent.ends);
        if !bounds
            .size()
            .xy()
            .cmple(extent.texel * (MAX_SPREAD * REGION as f32))
            .all()
        {
            return None;
        }
        // Texels grow where rays fan out.
        let texel = extent.texel * (bounds.size().xy() + extent.texel) / (extent.origins.size().xy() + extent.texel);
        let texel = texel.max(extent.texel);
        let margin = texel.extend(texel.max_element()) * SHAFT_MARGIN + bounds.rounding();
        let in_every_range = [extent.starts.max.z + margin.z, extent.ends.min.z - margin.z];
        let looks_for_smooth = self.pattern.has_pilots();
        let is_filled = shaft.fill(
            simd,
            &self.high.bvh,
            (extent.shaft_from_world, bounds.grown(margin)),
            #[inline(always)]
            |triangle, corners| looks_for_smooth && !self.is_smooth(triangle, corners, texel, in_every_range),
        );
        is_filled.then_some(Region {
            may_be_smooth: looks_for_smooth && shaft.fraction_marked() <= MAX_ROUGH_FRACTION,
            shaft,
            texel,
        })
    }

    #[inline(always)]
    fn extent<S: Simd>(&self, simd: S, probes: &Probes, sample: Sample) -> Option<Extent> {
        let mut extent = Extent {
            shaft_from_world: Mat3::IDENTITY,
            origins: Bounds::EMPTY,
            starts: Bounds::EMPTY,
            ends: Bounds::EMPTY,
            texel: Vec2::ZERO,
        };
        for first in (0..PROBES).step_by(Lanes::<S>::LEN) {
            let columns = Lanes::load(simd, &probes.columns[first..]) + self.origin[0] as f32;
            let rows = Lanes::load(simd, &probes.rows[first..]) + self.origin[1] as f32;
            let samples = Samples {
                faces: Ids::<S>::from_slice(simd, &probes.faces[first..][..Lanes::<S>::LEN]),
                uv: self.uv([columns, rows], sample),
            };
            let rays = self.origins(simd, &samples).rays;
            if first == 0 {
                let forward = (0..Lanes::<S>::LEN).map(|lane| lane_of(rays.direction, lane));
                let forward = forward.sum::<Vec3>().try_normalize()?;
                let [along_row, _] = self.face(probes.faces[0] as usize).texel_edges(self.options.size);
                let up = forward.cross(along_row).try_normalize()?;
                let right = up.cross(forward).try_normalize()?;
                extent.shaft_from_world = Mat3::from_cols(right, forward.cross(right), forward).transpose();
            }
            let rays = rays.rotated(extent.shaft_from_world);
            extent.origins = extent.origins.union(bounds_of(rays.origin, rays.active));
            extent.starts = extent.starts.union(bounds_of(rays.at(rays.range[0]), rays.active));
            extent.ends = extent.ends.union(bounds_of(rays.at(rays.range[1]), rays.active));
            for (face, _) in Distinct::<S>(samples.faces, rays.active) {
                let [along_row, along_column] = self.face(face).texel_edges(self.options.size);
                let size = (extent.shaft_from_world * along_row).abs() + (extent.shaft_from_world * along_column).abs();
                extent.texel = extent.texel.max(size.xy());
            }
        }
        Some(extent)
    }

    /// Whether a high triangle, with these corners in the shaft, faces along the rays, lies between two depths, goes
    /// on into its neighbours, and changes little across a texel.
    #[inline(always)]
    fn is_smooth(&self, triangle: usize, [a, b, c]: [Vec3A; 3], texel: Vec2, [near, far]: [f32; 2]) -> bool {
        let Some([first, second, third]) = self.high.continuous_normals(triangle) else {
            return false;
        };
        let to_b = b - a;
        let to_c = c - a;
        let per_height = self.distances.skew_falloff.recip();
        let change_to_b: Vec4 = (second - first).extend(to_b.z * per_height);
        let change_to_c: Vec4 = (third - first).extend(to_c.z * per_height);
        // The gradients, times the area.
        let along_x = change_to_b * to_c.y - change_to_c * to_b.y;
        let along_y = change_to_c * to_b.x - change_to_b * to_c.x;
        let area = to_b.x * to_c.y - to_b.y * to_c.x;
        let change = along_x.abs() * texel.x + along_y.abs() * texel.y;
        let is_in_range = (a.min(b).min(c).z > near) & (a.max(b).max(c).z < far);
        is_in_range & change.cmplt(Vec4::splat(MAX_SMOOTH_CHANGE * area)).all()
    }
}

const PROBES: usize = 2 * PROBED_ROWS.len();

/// Covered texels round the rim of a region, with their places in the tile. Some may be the same.
struct Probes {
    faces: [u32; PROBES],
    columns: [f32; PROBES],
    rows: [f32; PROBES],
}

fn probes(plane: &Visibility, [left, top]: [usize; 2]) -> Option<Probes> {
    let face_at = |x: usize, y: usize| plane.nearest[y / 4 * (TILE / 4) + x / 4][y % 4 * 4 + x % 4];
    let mut texels = [[0; 2]; PROBES];
    let mut count = 0;
    for y in PROBED_ROWS.map(|row| top + row) {
        let mut covered = (left..left + REGION).filter(|&x| face_at(x, y) != NOTHING);
        for x in [covered.next(), covered.next_back()].into_iter().flatten() {
            texels[count] = [x, y];
            count += 1;
        }
    }
    if count == 0 {
        return None;
    }
    // With this stride, even the first four are spread over the region.
    let texels: [_; PROBES] = std::array::from_fn(|probe| texels[probe * 5 % PROBES % count]);
    Some(Probes {
        faces: texels.map(|[x, y]| face_at(x, y)),
        columns: texels.map(|[x, _]| x as f32),
        rows: texels.map(|[_, y]| y as f32),
    })
}
