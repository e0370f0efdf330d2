//! Ambient occlusion: the cosine-weighted share of the sky that a point of the high mesh sees.

use std::f32::consts::TAU;

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};

use super::Tile;
use super::spots::Spots;
use super::texels::Found;
use crate::bvh::Rays;
use crate::packet::{Ids, ones, perpendiculars};
use crate::parts::Part;
use crate::vectors::scattered;

/// The turn between one seed of a sunflower and the next.
const GOLDEN_ANGLE: f32 = 2.399_963;

impl Tile<'_> {
    /// Directions lie on a sunflower spiral, which each texel shifts by up to the space between two seeds. That turns
    /// bands into fine grain, while the rays of a packet stay close together. Every part casts shadows; back faces
    /// cast none, so floating details leave no halo.
    #[inline(always)]
    pub(super) fn occlusion<S: Simd>(
        &self,
        simd: S,
        [x, y]: [Lanes<S>; 2],
        spots: &Spots<S>,
        found: &Found<S>,
    ) -> Lanes<S> {
        let (normal, count) = (found.surface.normal, self.options.occlusion_rays);
        let reach = self.options.occlusion_distance.unwrap_or(self.low.bvh.bounds.diagonal() / 4.0);
        let reach = reach.min(self.high.bvh.bounds.diagonal());
        let flat = self.high.flat_normals(&found.hits, normal);
        let flat = V3::select(flat.dot(spots.rays.direction).below(0.0), -flat, flat);
        let mut rays = Rays {
            origin: spots.at(found.hits.t) + flat * self.reach.slack,
            direction: normal,
            range: [x.constant(0.0), x.constant(reach)],
            parts: Ids::<S>::splat(simd, Part::ANY.0),
            active: found.hits.found(),
        };
        let (steps, [right, up]) = (scattered(0), perpendiculars(normal));
        let outward = Lanes::<S>((x * steps.x + y * steps.y).0.fract());
        let sideways = Lanes::<S>((x * steps.y - y * steps.x).0.fract()).abs() - 0.5;
        let mut blocked = x.constant(0.0);
        for seed in 0..count {
            let (sine, cosine) = (seed as f32 * GOLDEN_ANGLE).sin_cos();
            let turn = sideways * (TAU / 4.0 / (seed as f32 + 1.0).sqrt());
            let radial = right.scale_add(-turn * sine + cosine, up.scale(turn * cosine + sine)).normalize();
            let square = (outward + seed as f32) / count as f32;
            let direction = radial.scale_add(square.sqrt(), normal.scale(square.complement().at_least(0.0).sqrt()));
            // A smooth normal tips part of its sky below the triangle, which would then shadow itself.
            rays.direction = flat.scale_add(direction.dot(flat).at_most(0.0) * -2.0, direction);
            blocked = blocked + ones(simd, self.high.bvh.blocked(simd, &rays));
        }
        (blocked / count as f32).complement()
    }
}
