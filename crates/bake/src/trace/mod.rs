//! From the texels of a tile to their values, a SIMD packet of texels at a time.

mod curvature;
mod lattice;
mod nearest;
mod occlusion;
mod origins;
mod pattern;
mod region;
mod sampling;
mod search;
mod texels;

use glam::Vec2;
use tangentry_lanes::Lanes;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_raster::{Sample, Triangle};

pub(crate) use pattern::{Pattern, Planes};
pub(crate) use region::MAX_SMOOTH_CHANGE;
pub(crate) use search::RayDistances;

use self::region::Region;
use crate::high::High;
use crate::low::Low;
use crate::packet::Ids;
use crate::texture_sets::Plan;
use crate::{Map, Options};

/// One tile of one texture set, and everything that its rays need.
#[derive(Clone, Copy)]
pub(crate) struct Tile<'a> {
    pub low: &'a Low,
    pub high: &'a High,
    pub distances: RayDistances,
    pub options: &'a Options,
    /// [`Options::all_maps`].
    pub maps: &'a [Map],
    pub plan: &'a Plan,
    pub pattern: &'a Pattern,
    /// The column and row of its top left texel.
    pub origin: [usize; 2],
    /// The faces that may touch it, by their indices in the plan.
    pub triangles: &'a [&'a Triangle],
    /// The region of it that is being baked, if the rays there have a shaft.
    pub region: Option<Region<'a>>,
}

/// One sample in each lane.
#[derive(Clone, Copy)]
struct Samples<S: Simd> {
    /// The face there, by its index in the tile's triangles, or `NOTHING`.
    faces: Ids<S>,
    uv: [Lanes<S>; 2],
}

impl Tile<'_> {
    /// The UVs of one sample of the texels in these columns and rows.
    #[inline(always)]
    fn uv<S: Simd>(&self, [x, y]: [Lanes<S>; 2], sample: Sample) -> [Lanes<S>; 2] {
        let within = Vec2::new(sample[0] as f32, sample[1] as f32) / tangentry_raster::SUBPIXELS as f32;
        let [width, height] = self.options.size;
        [
            (x + within.x) / width as f32 + self.plan.origin.x,
            (y + within.y) / height as f32 + self.plan.origin.y,
        ]
    }
}
