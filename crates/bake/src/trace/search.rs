//! Which of the high surfaces along a ray belongs to the low mesh there.
//!
//! The outermost does, so that floating details win. With distances that the user did not choose, a surface is
//! passed over if another stretch of the low mesh lies much nearer to it and faces its way: it is the next finger.
//! A ray that finds nothing close by takes the nearest point, if that is close, before it looks further.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};

use super::Tile;
use super::origins::Origins;
use crate::bvh::{Bvh, Facing, Hits, Rays};
use crate::gap::greatest_gap;
use crate::low::Low;
use crate::packet::{Mask, Vectors};
use crate::vectors::splat;
use crate::{Options, fit};

/// How many times nearer than a ray's own start another face must be to claim a hit. Rays at a cube's corner are
/// 1.7 times as long as the way to its faces.
const CLAIM_RATIO: f32 = 3.0;
/// The cosine of 60 degrees, within which a face counts as parallel to a hit.
const PARALLEL: f32 = 0.5;
/// How far from the low mesh, as a fraction of its diagonal, the nearest point may stand in for a hit.
const NEAREST_RADIUS: f32 = 0.02;
/// The fraction of the low mesh that must be so near the high one for that. Below it the high mesh is loose details,
/// whose rims must not spread over the flat surface round them.
const MOSTLY_COVERED: f32 = 0.9;
/// The most surfaces that one ray passes over.
const MAX_LAYERS: usize = 16;

/// How far rays go.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RayDistances {
    pub front: f32,
    pub rear: f32,
    /// How far a ray that found nothing looks, both ways. `None` if the user chose the distances.
    pub second_try: Option<f32>,
    /// How far such a ray looks for the nearest point, if it does.
    pub nearest: Option<f32>,
    /// More than rounding moves a hit by.
    pub epsilon: f32,
    /// How far from a crease a ray can be square to its face without crossing its neighbours.
    pub skew_falloff: f32,
}

impl RayDistances {
    pub fn new(low: &Low, high: &Bvh, options: &Options) -> Self {
        let diagonal = low.bvh.bounds.diagonal();
        let gap = greatest_gap(&low.bvh, high, [diagonal / 2000.0, diagonal / 2.0]);
        let furthest = low.bvh.bounds.union(high.bounds);
        let chosen = low.has_cage || options.front.is_some() || options.rear.is_some();
        // A slanted ray has further to go than the gap, and without a second try a sharp corner needs more still.
        let default = gap * if chosen { 4.0 } else { 2.0 };
        let distance = |given: Option<f32>| given.unwrap_or(default).min(furthest.diagonal());
        let front = distance(options.front);
        let rear = distance(options.rear);
        let mut nearest = NEAREST_RADIUS * diagonal;
        let is_covered = fit::fraction_covered(&low.bvh, high, nearest) > MOSTLY_COVERED;
        if chosen {
            nearest = nearest.min(front).min(rear);
        }
        Self {
            front,
            rear,
            nearest: is_covered.then_some(nearest),
            second_try: (!chosen).then_some(diagonal / 2.0),
            epsilon: diagonal * 4e-6,
            skew_falloff: 4.0 * gap,
        }
    }
}

/// What rays found.
pub(super) struct Found<S: Simd> {
    pub hits: Hits<S>,
    /// The high mesh's unit normal, on the low mesh's side.
    pub normal: Vectors<S>,
    pub inside_out: Mask<S>,
    /// The lanes that crossed one triangle, and so had no choice to make.
    pub is_certain: Mask<S>,
}

impl Tile<'_> {
    /// The surface that each ray bakes.
    pub(super) fn find<S: Simd>(&self, simd: S, origins: &Origins<S>) -> Found<S> {
        outlined!(simd, {
            let rays = &origins.rays;
            let (mut hits, layered) = self.outermost(simd, rays);
            let is_certain = hits.found() & !layered;
            let mut doubtful = !hits.found();
            if self.distances.second_try.is_some() {
                doubtful |= layered;
            }
            doubtful &= rays.active;
            let mut facing_in = Mask::<S>::splat(simd, false);
            if doubtful.any_true() {
                (hits, facing_in) = self.search_again(simd, rays, hits, doubtful);
            }
            let normal = self.high.normals(simd, &hits, origins.normal);
            // A mesh that is wound the wrong way may still have the right normals.
            let inside_out = facing_in & normal.dot(origins.normal).below(0.0);
            Found {
                hits,
                normal: V3::select(inside_out, -normal, normal),
                inside_out,
                is_certain,
            }
        })
    }

    /// Each ray's outermost hit on a front, and the rays that cross more than one triangle.
    #[inline(always)]
    fn outermost<S: Simd>(&self, simd: S, rays: &Rays<S>) -> (Hits<S>, Mask<S>) {
        if let Some(region) = &self.region
            && let Some(found) = region.shaft.furthest(simd, rays)
        {
            return found;
        }
        self.high.bvh.furthest(simd, rays, Facing::Along)
    }

    /// The hits of the `doubtful` rays too, and the lanes where one is on a face that looks inward, for lack of another.
    fn search_again<S: Simd>(&self, simd: S, rays: &Rays<S>, first: Hits<S>, doubtful: Mask<S>) -> (Hits<S>, Mask<S>) {
        outlined!(simd, {
            let mut best = first;
            let mut rays = Rays {
                active: doubtful,
                ..*rays
            };
            let Some(far) = self.distances.second_try else {
                best.take(rays.active, &self.high.bvh.furthest(simd, &rays, Facing::Against).0);
                let inward = doubtful & best.found();
                self.take_nearest(simd, &mut rays, &mut best);
                return (best, inward);
            };
            // A claimed surface is still better than none, or than one that is inside out and further away.
            let (own, claimed) = self.first_unclaimed(simd, &rays, Facing::Along, Some(first));
            best.take(rays.active & claimed.found(), &claimed);
            best.take(own.found(), &own);
            rays.active &= !own.found();
            let nearer = Lanes::select(claimed.found(), claimed.t.abs(), rays.range[1]);
            let wide = nearer.constant(far);
            let mut inward = Mask::<S>::splat(simd, false);
            let tries = [
                (nearer, Facing::Against),
                (wide, Facing::Along),
                (wide, Facing::Against),
            ];
            for (index, (distance, facing)) in tries.into_iter().enumerate() {
                if rays.active.all_false() {
                    break;
                }
                rays.range = [-distance, distance];
                let (own, _) = self.first_unclaimed(simd, &rays, facing, None);
                best.take(own.found(), &own);
                if facing == Facing::Against {
                    inward |= own.found();
                }
                rays.active &= !best.found();
                if index == 0 {
                    self.take_nearest(simd, &mut rays, &mut best);
                }
            }
            (best, inward)
        })
    }

    /// Gives the active rays that have no hit their nearest points, and leaves active those that still have none.
    #[inline(always)]
    fn take_nearest<S: Simd>(&self, simd: S, rays: &mut Rays<S>, best: &mut Hits<S>) {
        rays.active &= !best.found();
        if let Some(radius) = self.distances.nearest
            && rays.active.any_true()
        {
            best.take(rays.active, &self.nearest(simd, rays, radius));
            rays.active &= !best.found();
        }
    }

    /// The outermost hit that no other face claims, and the nearest claimed one that was passed on the way there.
    fn first_unclaimed<S: Simd>(
        &self,
        simd: S,
        rays: &Rays<S>,
        facing: Facing,
        mut outermost: Option<Hits<S>>,
    ) -> (Hits<S>, Hits<S>) {
        outlined!(simd, {
            let mut rays = *rays;
            let mut own = Hits::none(simd);
            let mut passed = Hits::none(simd);
            for _ in 0..MAX_LAYERS {
                let hits = outermost
                    .take()
                    .unwrap_or_else(|| self.high.bvh.furthest(simd, &rays, facing).0);
                rays.active &= hits.found();
                let claimed = self.claimed(&rays, &hits);
                own.take(rays.active & !claimed, &hits);
                passed.take(claimed & (!passed.found() | hits.t.abs().less(passed.t.abs())), &hits);
                rays.active = claimed;
                rays.range[1] = hits.t - self.distances.epsilon;
                if claimed.all_false() {
                    break;
                }
            }
            (own, passed)
        })
    }

    /// The active lanes whose hit lies much nearer to some low face, parallel to it, than to the ray's origin.
    #[inline(always)]
    fn claimed<S: Simd>(&self, rays: &Rays<S>, hits: &Hits<S>) -> Mask<S> {
        let points = rays.at(hits.t);
        let radius = hits.t.abs() / CLAIM_RATIO - self.distances.epsilon / 4.0;
        let open = rays.active & radius.above(0.0);
        if open.all_false() {
            return open;
        }
        let normals = self.high.flat_normals(hits, rays.direction);
        let low = &self.low.bvh;
        let limits = low.near_each(
            points,
            Lanes::select(open, radius * radius, radius.constant(0.0)),
            #[inline(always)]
            |face, squares, limits| {
                let parallel = normals.dot(splat(hits.t, low.normal(face))).abs().above(PARALLEL);
                let claims = squares.less(*limits) & parallel & low.part(face).meets_lanes::<S>(rays.parts);
                *limits = Lanes::select(claims, squares.constant(-1.0), *limits);
            },
        );
        limits.below(0.0)
    }
}
