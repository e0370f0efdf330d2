//! A triangle in fixed point, and the samples that it covers.
//!
//! Pineda, "A Parallel Algorithm for Polygon Rasterization", SIGGRAPH 1988.

use tangentry_lanes::fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use crate::samples::SUBPIXEL_BITS;
use crate::spans::{Crossings, Spans};
use crate::{SUBPIXELS, Sample, TILE};

/// A projected vertex: x and y in subpixels from the top left, and depth.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
    pub z: f32,
}

/// A triangle, or a piece of a clipped one, ready to be rasterized.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// Clockwise in the picture.
    corners: [Point; 3],
    /// The caller's number for the mesh.
    pub group: u32,
    /// The triangle's index in its mesh.
    pub index: u32,
    /// Whether the mesh's own vertex order runs clockwise in the picture.
    pub clockwise: bool,
}

/// The function `a x + b y + c`, which is at least 0 on the covered side of an edge.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub a: i64,
    pub b: i64,
    pub c: i64,
}

impl Edge {
    #[inline(always)]
    fn new(from: Point, to: Point) -> Self {
        let a = i64::from(from.y - to.y);
        let b = i64::from(to.x - from.x);
        let top_or_left = (a > 0) | ((a == 0) & (b > 0));
        Self {
            a,
            b,
            c: -a * i64::from(from.x) - b * i64::from(from.y) - i64::from(!top_or_left),
        }
    }

    /// The value at a point, divided by the size of a pixel. Rounding down keeps the sign exact at every point a
    /// whole number of pixels away. So does the clamp, as no edge changes by 2^30 across a tile.
    #[inline(always)]
    fn at(self, x: i32, y: i32) -> i32 {
        ((self.a * i64::from(x) + self.b * i64::from(y) + self.c) >> SUBPIXEL_BITS).clamp(-1 << 30, 1 << 30) as i32
    }
}

/// Twice the signed area, positive for clockwise in the picture.
#[inline(always)]
pub(crate) fn twice_area([p, q, r]: [Point; 3]) -> i64 {
    i64::from(q.x - p.x) * i64::from(r.y - p.y) - i64::from(q.y - p.y) * i64::from(r.x - p.x)
}

/// Up to this many blocks, testing them all is quicker than finding those that a triangle touches.
const MAX_BLOCKS_IN_BOX: i32 = 12;
/// Samples whose spans are found together, so that the loops over them need not wait for each in turn.
const SAMPLES_AHEAD: usize = 4;

const COLUMN: [i32; 16] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
const ROW: [i32; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];

impl Triangle {
    #[inline(always)]
    pub(crate) fn new([p, q, r]: [Point; 3], clockwise: bool, group: u32, index: u32) -> Self {
        Self {
            corners: if clockwise { [p, q, r] } else { [p, r, q] },
            group,
            index,
            clockwise,
        }
    }

    #[inline(always)]
    pub(crate) fn edges(&self) -> [Edge; 3] {
        let [p, q, r] = self.corners;
        [Edge::new(p, q), Edge::new(q, r), Edge::new(r, p)]
    }

    /// Whether one of the `samples` of the pixel in this column and row lies inside the bounding box.
    #[inline(always)]
    pub(crate) fn box_holds_sample(&self, [column, row]: [i32; 2], samples: &[Sample]) -> bool {
        let [p, q, r] = self.corners;
        let across = p.x.min(q.x).min(r.x)..=p.x.max(q.x).max(r.x);
        let down = p.y.min(q.y).min(r.y)..=p.y.max(q.y).max(r.y);
        let holds =
            |&[x, y]: &Sample| across.contains(&(column * SUBPIXELS + x)) && down.contains(&(row * SUBPIXELS + y));
        samples.iter().any(holds)
    }

    /// The first and last column, then row, of the pixels that have a sample between `min` and `max` inside
    /// the bounding box.
    #[inline(always)]
    pub(crate) fn pixel_bounds(&self, min: Sample, max: Sample) -> [[i32; 2]; 2] {
        #[inline(always)]
        fn range([p, q, r]: [i32; 3], min: i32, max: i32) -> [i32; 2] {
            [
                (p.min(q).min(r) - max + SUBPIXELS - 1) >> SUBPIXEL_BITS,
                (p.max(q).max(r) - min) >> SUBPIXEL_BITS,
            ]
        }
        let [p, q, r] = self.corners;
        [
            range([p.x, q.x, r.x], min[0], max[0]),
            range([p.y, q.y, r.y], min[1], max[1]),
        ]
    }

    /// Calls `visit(sample, block, covered, depth)` for each sample of each 4×4 block that the triangle may touch
    /// in the tile whose top left pixel is `origin`. See [`pixel_of`](crate::pixel_of) for the layout.
    #[inline(always)]
    pub fn cover<S: Simd>(
        &self,
        simd: S,
        origin: [i32; 2],
        samples: &[Sample],
        mut visit: impl FnMut(usize, usize, mask32x16<S>, f32x16<S>),
    ) {
        const LAST: i32 = TILE as i32 - 1;
        let (min, max) = if let [only] = samples {
            (*only, *only)
        } else {
            ([0; 2], [SUBPIXELS - 1; 2])
        };
        let [[left, right], [top, bottom]] = self.pixel_bounds(min, max);
        let left = (left - origin[0]).max(0) >> 2;
        let right = (right - origin[0]).min(LAST) >> 2;
        let top = (top - origin[1]).max(0) >> 2;
        let bottom = (bottom - origin[1]).min(LAST) >> 2;

        let column = i32x16::simd_from(simd, COLUMN);
        let row = i32x16::simd_from(simd, ROW);
        let edges = self.edges();
        let mut in_block = [column; 3];
        for (values, edge) in in_block.iter_mut().zip(edges) {
            *values = column * edge.a as i32 + row * edge.b as i32;
        }
        // The edge opposite a corner, over the area, is that corner's barycentric coordinate.
        let [p, q, r] = self.corners;
        let per_pixel = SUBPIXELS as f32 / twice_area(self.corners) as f32;
        let to_q = (q.z - p.z) * per_pixel;
        let to_r = (r.z - p.z) * per_pixel;
        let slope_x = edges[2].a as f32 * to_q + edges[0].a as f32 * to_r;
        let slope_y = edges[2].b as f32 * to_q + edges[0].b as f32 * to_r;
        let depth_in_block = column.to_float::<f32x16<S>>() * slope_x + row.to_float::<f32x16<S>>() * slope_y;

        let in_box = Spans::of_box([left, right], [top, bottom]);
        let crossings = if (right - left + 1) * (bottom - top + 1) > MAX_BLOCKS_IN_BOX {
            Some(Crossings::new(&edges))
        } else {
            None
        };
        let mut narrowed = [in_box; SAMPLES_AHEAD];
        for (sample, offset) in samples.iter().enumerate() {
            if let Some(crossings) = &crossings
                && sample % SAMPLES_AHEAD == 0
            {
                for (spans, offset) in narrowed.iter_mut().zip(&samples[sample..]) {
                    let x = origin[0] * SUBPIXELS + offset[0];
                    let y = origin[1] * SUBPIXELS + offset[1];
                    *spans = crossings.narrow(simd, &in_box, [edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)]);
                }
            }
            let x = origin[0] * SUBPIXELS + offset[0];
            let y = origin[1] * SUBPIXELS + offset[1];
            let at_origin = [edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)];
            let from_x = (x - p.x) as f32 / SUBPIXELS as f32;
            let from_y = (y - p.y) as f32 / SUBPIXELS as f32;
            for (block_y, columns) in narrowed[sample % SAMPLES_AHEAD] {
                let first = columns.start * 4;
                let mut values = in_block;
                for i in 0..3 {
                    values[i] += at_origin[i] + edges[i].a as i32 * first + edges[i].b as i32 * (block_y * 4);
                }
                let mut x = from_x + first as f32;
                let row_depth = (from_y + (block_y * 4) as f32) * slope_y;
                for block_x in columns {
                    let block = (block_y * (TILE as i32 / 4) + block_x) as usize;
                    let covered = (values[0] | values[1] | values[2]).simd_ge(0);
                    visit(
                        sample,
                        block,
                        covered,
                        depth_in_block + (p.z + (x * slope_x + row_depth)),
                    );
                    for i in 0..3 {
                        values[i] += edges[i].a as i32 * 4;
                    }
                    x += 4.0;
                }
            }
        }
    }
}
