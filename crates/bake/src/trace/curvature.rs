//! Mean curvature, from how the baked normal changes across a texel, or across the radius that the user chose.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};

use super::Tile;
use super::origins::Origins;
use super::search::Found;
use crate::bvh::Rays;
use crate::packet::{Distinct, Ids, orthonormal_basis};

impl Tile<'_> {
    /// In radians for each unit of length, and positive where convex. Four more rays go round the texel in space and
    /// not in the picture, so hard edges and the high mesh's normal map show, and seams do not.
    #[inline(always)]
    pub(super) fn curvature<S: Simd>(
        &self,
        simd: S,
        faces: Ids<S>,
        origins: &Origins<S>,
        centre: &Found<S>,
    ) -> Lanes<S> {
        let zero = Lanes::splat(simd, 0.0);
        let mut step = zero;
        let mut sum = zero;
        for (face, lanes) in Distinct::<S>(faces, origins.rays.active) {
            let texel = self.face(face).texel_size(self.options.size);
            let radius = self.options.curvature_radius.unwrap_or(texel);
            step = Lanes::select(lanes, zero.constant(radius.max(texel)), step);
        }
        for axis in orthonormal_basis(origins.normal) {
            let mut travel = V3::splat(zero);
            let mut normal_change = V3::splat(zero);
            for side in [1.0, -1.0] {
                let rays = Rays {
                    origin: axis.scale_add(step * side, origins.rays.origin),
                    ..origins.rays
                };
                let beside = Origins { rays, ..*origins };
                let found = self.find(simd, &beside);
                let moved = rays.at(found.hits.t) - origins.rays.at(centre.hits.t);
                let changed = found.normal - centre.normal;
                let both = found.hits.found() & centre.hits.found();
                travel = V3::select(both, travel + moved * side, travel);
                normal_change = V3::select(both, normal_change + changed * side, normal_change);
            }
            sum = sum + normal_change.dot(travel) / travel.dot(travel).max(f32::MIN_POSITIVE);
        }
        sum / 2.0
    }
}
