//! What a point of the high mesh sees over a hemisphere: the open sky above it, and the far side of the mesh below.

use glam::{Vec2, Vec3, Vec4};
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};
use tangentry_raster::TILE;
use tangentry_shading::Frame;

use super::Tile;
use super::lattice::{self, Grid, Point};
use super::origins::Origins;
use super::search::Found;
use crate::Map;
use crate::band::Band;
use crate::bvh::{Facing, Rays};
use crate::packet::{Ids, Mask, Vectors, lane_of, ones};
use crate::parts::Part;
use crate::vectors::splat;

/// The angle between one point of a Fibonacci spiral and the next.
const GOLDEN_ANGLE: f32 = 2.399_963;
/// The spiral of directions rotates smoothly with the normal except about this axis, which few faces look along.
const SINGULAR_AXIS: Vec3 = Vec3::new(0.36, -0.8, -0.48);
/// The rays that must all end on a back face for a point to be inside another part.
const BURIAL_RAYS: usize = 6;
/// How many times the usual rays it takes for their single shadows on a plane to be under one step of 8 bits.
const PENUMBRA_FACTOR: usize = 8;
/// The cosine of three degrees, within which normals count as those of one plane.
const SAME_PLANE: f32 = 0.9986;

/// The points of a tile that hemispheres are traced from.
pub(super) struct Points<S: Simd> {
    grid: Box<Grid<Option<Point>>>,
    /// Kept only for bent normals.
    packets: Vec<PacketFrames<S>>,
}

/// The frames of the packet whose top left texel is in this column and row of the tile.
struct PacketFrames<S: Simd> {
    corner: [usize; 2],
    frame: Frame<Lanes<S>>,
    hit: Mask<S>,
}

impl<S: Simd> Points<S> {
    pub fn new() -> Self {
        Self {
            grid: Box::new([[None; TILE]; TILE]),
            packets: Vec::new(),
        }
    }
}

/// The hemisphere over one point in each lane.
struct Hemisphere<S: Simd> {
    origin: Vectors<S>,
    right: Vectors<S>,
    up: Vectors<S>,
    normal: Vectors<S>,
    flat: Vectors<S>,
    parts: Ids<S>,
}

impl<S: Simd> Hemisphere<S> {
    /// Over the points of some texels, repeated to fill the lanes.
    #[inline(always)]
    fn new(simd: S, points: &Grid<Option<Point>>, texels: &[[usize; 2]]) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        let mut vectors = [V3::splat(zero); 3];
        let mut parts = Ids::<S>::splat(simd, 0);
        for (lane, &[x, y]) in texels.iter().cycle().take(Lanes::<S>::LEN).enumerate() {
            let point = points[y][x].expect("only texels with points are traced");
            for (all, one) in vectors.iter_mut().zip([point.position, point.normal, point.flat]) {
                [all.x.0[lane], all.y.0[lane], all.z.0[lane]] = one.to_array();
            }
            parts[lane] = point.part.0;
        }
        let [origin, normal, flat] = vectors;
        let right = normal
            .cross(splat(zero, SINGULAR_AXIS))
            .normalize_or(splat(zero, SINGULAR_AXIS.any_orthonormal_vector()));
        Self {
            origin,
            right,
            up: normal.cross(right),
            normal,
            flat,
            parts,
        }
    }

    /// Whether the points lie on a plane in partial shade, where each direction would leave a shadow of its own.
    #[inline(always)]
    fn would_streak(&self, open: Lanes<S>) -> bool {
        let first = splat(open, lane_of(self.normal, 0));
        let alike = self.normal.dot(first).above(SAME_PLANE) & open.above(0.0) & open.below(1.0);
        alike.to_bitmask().count_ones() as usize > Lanes::<S>::LEN / 2
    }

    /// One of the directions of [`spiral`], and the sine of its angle above the triangle.
    #[inline(always)]
    fn direction(&self, local: Vec3) -> (Vectors<S>, Lanes<S>) {
        let direction = self.right * local.x + self.up * local.y + self.normal * local.z;
        // A smooth normal tips part of its sky below the triangle, which would then shadow itself.
        let elevation = direction.dot(self.flat);
        (
            self.flat.scale_add(elevation.abs() - elevation, direction),
            elevation.abs(),
        )
    }
}

/// Cosine-weighted directions about +Z. They are alike for every texel, which keeps a packet close together and the
/// map free of grain.
fn spiral(count: usize) -> impl Iterator<Item = Vec3> {
    let step = Vec2::from_angle(GOLDEN_ANGLE);
    let mut around = Vec2::X;
    (0..count).map(move |index| {
        let square = (index as f32 + 0.5) / count as f32;
        let direction = (around * square.sqrt()).extend((1.0 - square).sqrt());
        around = step.rotate(around);
        direction
    })
}

/// A vector and a number in each lane, which the lattice blends as one value.
type Gathered<S> = (Vectors<S>, Lanes<S>);

impl Tile<'_> {
    /// Keeps the points that a packet has found. Its top left texel is in column `x` and row `y` of the tile.
    #[inline(always)]
    pub(super) fn keep_points<S: Simd>(
        &self,
        points: &mut Points<S>,
        [x, y]: [usize; 2],
        origins: &Origins<S>,
        found: &Found<S>,
    ) {
        let flat = self.high.flat_normals(&found.hits, found.normal);
        let flat = V3::select(flat.dot(origins.rays.direction).below(0.0), -flat, flat);
        let position = self.high.positions(&found.hits, origins.rays.origin) + flat * self.distances.epsilon;
        let hit = found.hits.found();
        for lane in (0..Lanes::<S>::LEN).filter(|&lane| hit.test(lane)) {
            points.grid[y + lane / 4][x + lane % 4] = Some(Point {
                position: lane_of(position, lane),
                normal: lane_of(found.normal, lane),
                flat: lane_of(flat, lane),
                part: Part(origins.rays.parts[lane]),
            });
        }
        if self.maps.contains(&Map::BentNormal) {
            points.packets.push(PacketFrames {
                corner: [x, y],
                frame: origins.frame,
                hit,
            });
        }
    }

    /// Fills the tile's part of the occlusion, bent normal and thickness maps.
    pub(super) fn hemispheres<S: Simd>(&self, simd: S, points: &Points<S>, band: &mut Band) {
        if self.maps.contains(&Map::Occlusion) || self.maps.contains(&Map::BentNormal) {
            let values = self.gather(simd, points, true, |over, rays| {
                outlined!(simd, self.open_sky(simd, over, rays))
            });
            band.set_tile(Map::Occlusion, self.origin[0], &values);
            for packet in &points.packets {
                outlined!(simd, self.set_bent_normals(simd, packet, &values, band));
            }
        }
        if self.maps.contains(&Map::Thickness) {
            let values = self.gather(simd, points, false, |over, rays| {
                outlined!(simd, self.thickness(simd, over, rays))
            });
            band.set_tile(Map::Thickness, self.origin[0], &values);
        }
    }

    /// What `trace` gives with so many rays, for each texel of the tile.
    fn gather<S: Simd>(
        &self,
        simd: S,
        points: &Points<S>,
        casts_shadows: bool,
        trace: impl Fn(&Hemisphere<S>, usize) -> Gathered<S>,
    ) -> Grid<Vec4> {
        let rays = self.options.occlusion_rays;
        // About the error of so many rays. With more of them, fewer texels are blended.
        let tolerance = (1.5 * (rays as f32).powf(-0.75)).min(0.1);
        lattice::fill(&points.grid, tolerance, |texels, is_first_round, values| {
            // Most other texels are blended from those of the first round.
            let count = if is_first_round { 2 * rays } else { rays };
            for texels in texels.chunks(Lanes::<S>::LEN) {
                let hemisphere = outlined!(simd, Hemisphere::new(simd, &points.grid, texels));
                let (mut vector, mut number) = trace(&hemisphere, count);
                if casts_shadows && is_first_round && outlined!(simd, hemisphere.would_streak(number)) {
                    (vector, number) = trace(&hemisphere, PENUMBRA_FACTOR * rays);
                }
                for (lane, &[x, y]) in texels.iter().enumerate() {
                    values[y][x] = lane_of(vector, lane).extend(number.0[lane]);
                }
            }
        })
    }

    #[inline(always)]
    fn set_bent_normals<S: Simd>(&self, simd: S, packet: &PacketFrames<S>, values: &Grid<Vec4>, band: &mut Band) {
        let [x, y] = packet.corner;
        let mut bent = V3::splat(Lanes::splat(simd, 0.0));
        for lane in 0..Lanes::<S>::LEN {
            let direction = values[y + lane / 4][x + lane % 4].truncate();
            [bent.x.0[lane], bent.y.0[lane], bent.z.0[lane]] = direction.to_array();
        }
        let encoded = packet.frame.encode(bent).normalize_or(splat(bent.x, Vec3::Z));
        band.target::<S>(self.origin[0] + x, y, packet.hit)
            .set_vector(Map::BentNormal, encoded);
    }

    /// The mean direction of the rays that go free, and their fraction. Every part casts shadows; back faces cast
    /// none, so floating details leave no halo.
    #[inline(always)]
    fn open_sky<S: Simd>(&self, simd: S, over: &Hemisphere<S>, count: usize) -> Gathered<S> {
        let bvh = &self.high.bvh;
        let zero = Lanes::splat(simd, 0.0);
        let max_distance = self.options.occlusion_distance.unwrap_or(self.default_distance());
        let max_distance = zero.constant(max_distance.min(bvh.bounds.diagonal()));
        let exposed = !self.buried(simd, over);
        if exposed.all_false() {
            return (over.normal, zero);
        }
        let clearance = bvh.clearance(simd, [over.origin, over.flat], max_distance);
        // The directions sum to this only roughly, so those that are blocked are taken from it.
        let mut bent = over.normal * (count as f32 * 2.0 / 3.0);
        let mut blocked = zero;
        for local in spiral(count) {
            let (direction, elevation) = over.direction(local);
            let start = clearance.at(elevation);
            let rays = Rays {
                origin: over.origin,
                direction,
                range: [start, max_distance],
                parts: Ids::<S>::splat(simd, Part::ANY.0),
                active: start.less(max_distance) & exposed,
            };
            if rays.active.any_true() {
                let lanes = bvh.blocked(simd, &rays);
                blocked = blocked + ones(simd, lanes);
                bent = V3::select(lanes, bent - direction, bent);
            }
        }
        let open = Lanes::select(exposed, (blocked / count as f32).complement(), zero);
        (
            V3::select(open.above(0.0), bent.normalize_or(over.normal), over.normal),
            open,
        )
    }

    /// The lanes that lie inside another part, as a floor does under a box: every way, a back face comes first.
    #[inline(always)]
    fn buried<S: Simd>(&self, simd: S, over: &Hemisphere<S>) -> Mask<S> {
        let bvh = &self.high.bvh;
        let zero = Lanes::splat(simd, 0.0);
        let mut buried = Mask::<S>::splat(simd, true);
        for local in spiral(BURIAL_RAYS) {
            // Reversed, so that the furthest hit is the first.
            let mut rays = Rays {
                origin: over.origin,
                direction: -over.direction(local).0,
                range: [zero - bvh.bounds.diagonal(), zero],
                parts: Ids::<S>::splat(simd, Part::ANY.0),
                active: buried,
            };
            let (back, _) = bvh.furthest(simd, &rays, Facing::Against);
            buried &= back.found();
            if buried.all_false() {
                break;
            }
            rays.active = buried;
            rays.range[0] = back.t;
            buried &= !bvh.furthest(simd, &rays, Facing::Along).0.found();
        }
        buried
    }

    /// How far rays into the surface go before they leave its part, on average, as a fraction of their length.
    #[inline(always)]
    fn thickness<S: Simd>(&self, simd: S, over: &Hemisphere<S>, count: usize) -> Gathered<S> {
        let zero = Lanes::splat(simd, 0.0);
        let max_distance = self.options.thickness_distance.unwrap_or(self.default_distance());
        let length = max_distance.min(self.high.bvh.bounds.diagonal());
        let mut sum = zero;
        for local in spiral(count) {
            // The ray looks outward and ends under the surface, so that its furthest hit is the first below that.
            let rays = Rays {
                origin: over.origin - over.flat * (2.0 * self.distances.epsilon),
                direction: over.direction(local).0,
                range: [zero - length, zero],
                parts: over.parts,
                active: Mask::<S>::splat(simd, true),
            };
            let (hits, _) = self.high.bvh.furthest(simd, &rays, Facing::Against);
            sum = sum + Lanes::select(hits.found(), hits.t / -max_distance, zero + 1.0);
        }
        (V3::splat(zero), sum / count as f32)
    }

    fn default_distance(&self) -> f32 {
        self.low.bvh.bounds.diagonal() / 4.0
    }
}
