//! Nearest, trilinear, anisotropic, cube-map and shadow filtering in SIMD lanes.
//!
//! The entry points are real calls: inlined at each of their uses they would multiply the shader's size. A material's
//! images are sampled in two steps, so that those of one size share the first, which finds the texels to read.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};
use tangentry_scene::{Filter, Wrap};
use tangentry_shading::{Footprint, Uv};

use super::pairs::pairs;
use super::texel::for_format;
use super::{MipChain, TexelFormat};

/// The maximum number of trilinear samples that a filter takes along a footprint.
pub(crate) fn max_taps(filter: Filter) -> f32 {
    if filter == Filter::Anisotropic { 8.0 } else { 1.0 }
}

pub(crate) type Rgba<S> = [Lanes<S>; 4];

#[inline(always)]
fn to_int<S: Simd>(value: Lanes<S>) -> S::i32s {
    value.0.to_int()
}

#[inline(always)]
fn to_float<S: Simd>(value: S::i32s) -> Lanes<S> {
    Lanes(value.to_float())
}

/// One face of one mip level in each lane.
#[derive(Clone, Copy)]
struct Faces<S: Simd> {
    /// The top left texel of the border.
    start: S::i32s,
    size: [S::i32s; 2],
}

/// One weighted bilinear sample in each lane, as the texels that it reads. It suits every mip chain of one size.
#[derive(Clone, Copy)]
pub(crate) struct Tap<S: Simd> {
    /// The left texel of the upper pair, and of the lower.
    rows: [S::i32s; 2],
    /// The weights of each pair's left and right texel.
    weights: [[Lanes<S>; 2]; 2],
}

impl<S: Simd> Tap<S> {
    /// The sample at `uv`, which runs from 0 to 1.
    #[inline(always)]
    fn new(faces: Faces<S>, [u, v]: [Lanes<S>; 2], weight: Lanes<S>) -> Self {
        let [width, height] = faces.size;
        let half = u.constant(0.5);
        let x = u.mul_add(to_float(width), half);
        let y = v.mul_add(to_float(height), half);
        let column = to_int(x);
        let row = to_int(y);
        let right = x - to_float(column);
        let lower_weight = (y - to_float(row)) * weight;
        let upper_weight = weight - lower_weight;
        let upper = faces.start + row * (width + 2) + column;
        Self {
            rows: [upper, upper + width + 2],
            weights: [
                [upper_weight * right.complement(), upper_weight * right],
                [lower_weight * right.complement(), lower_weight * right],
            ],
        }
    }

    #[inline(always)]
    fn add_to(&self, sum: &mut [Lanes<S>], texel: TexelFormat, words: &[u32]) {
        let simd = sum[0].0.token();
        for (index, weights) in self.rows.into_iter().zip(self.weights) {
            texel.add_pair(sum, texel.load_pair(simd, words, index), weights);
        }
    }
}

#[inline(always)]
fn wrapped<S: Simd>(x: Lanes<S>, wrap: Wrap) -> Lanes<S> {
    match wrap {
        Wrap::Repeat => x - Lanes(x.0.floor()),
        Wrap::Clamp => x,
        Wrap::Mirror => (x - Lanes((x * 0.5 + 0.5).0.floor()) * 2.0).abs(),
    }
    .saturate()
}

/// The centre of the texel that a wrapped coordinate is in.
#[inline(always)]
fn snapped<S: Simd>(x: Lanes<S>, texels: usize) -> Lanes<S> {
    let texels = texels as f32;
    (Lanes((x * texels).0.floor()).min(texels - 1.0) + 0.5) / texels
}

/// The two mip levels that a sample blends, and the weight of the second.
struct Levels<S: Simd> {
    faces: [Faces<S>; 2],
    coarse_weight: Lanes<S>,
}

impl<S: Simd> Levels<S> {
    /// The first level with its weight, and the second if any lane has a share of it.
    #[inline(always)]
    fn in_use(&self) -> impl Iterator<Item = (&Faces<S>, Lanes<S>)> {
        let count = if self.coarse_weight.above(0.0).any_true() { 2 } else { 1 };
        let weights = [self.coarse_weight.complement(), self.coarse_weight];
        self.faces.iter().zip(weights).take(count)
    }
}

impl MipChain {
    #[inline(always)]
    fn select_levels<S: Simd>(&self, simd: S, level: Lanes<S>, face: S::i32s) -> Levels<S> {
        let last = self.levels() - 1;
        let level = level.max(0.0).min(last as f32);
        let fine = to_int(level);
        let mut start = S::i32s::splat(simd, 0);
        if level.above(0.999).any_true() {
            start = S::i32s::from_fn(
                simd,
                #[inline(always)]
                |lane| self.starts[(fine[lane] as usize).min(last)] as i32,
            );
        }
        let mut levels = [Faces {
            start,
            size: [start; 2],
        }; 2];
        for (step, faces) in (0..).zip(&mut levels) {
            let width = (S::i32s::splat(simd, self.size[0] as i32) >> (fine + step)).max(1);
            let height = (S::i32s::splat(simd, self.size[1] as i32) >> (fine + step)).max(1);
            let area = (width + 2) * (height + 2);
            *faces = Faces {
                start: start + face * area,
                size: [width, height],
            };
            start += area * self.faces as i32;
        }
        Levels {
            faces: levels,
            coarse_weight: level - to_float(fine),
        }
    }

    #[inline(always)]
    fn add_trilinear<S: Simd>(&self, sum: &mut [Lanes<S>], levels: &Levels<S>, uv: [Lanes<S>; 2]) {
        for (&faces, weight) in levels.in_use() {
            let tap = Tap::new(faces, uv, weight);
            for_format!(self.texel, texel => tap.add_to(sum, texel, &self.words));
        }
    }

    /// Whether the same taps sample both.
    pub fn has_layout_of(&self, other: &Self) -> bool {
        (self.size, self.wrap, self.levels()) == (other.size, other.wrap, other.levels())
    }

    /// Lists the taps that filter an image over each of some footprints, with the index of that footprint.
    #[inline(never)]
    pub fn list_taps<S: Simd>(&self, simd: S, filter: Filter, uvs: &[Uv<Lanes<S>>], taps: &mut Vec<(usize, Tap<S>)>) {
        simd.vectorize(
            #[inline(always)]
            || {
                taps.clear();
                let zero = Lanes::splat(simd, 0.0);
                let size = [zero.constant(self.size[0] as f32), zero.constant(self.size[1] as f32)];
                let first_level = Faces {
                    start: to_int(zero),
                    size: [to_int(size[0]), to_int(size[1])],
                };
                for (index, uv) in uvs.iter().enumerate() {
                    if filter == Filter::Nearest || Footprint::is_magnified(uv, size).all_true() {
                        let tap = Tap::new(first_level, self.point(filter, uv.at), zero.constant(1.0));
                        taps.push((index, tap));
                        continue;
                    }
                    let footprint = Footprint::new(uv, size, zero.constant(max_taps(filter)));
                    let levels = self.select_levels(simd, footprint.level, to_int(zero));
                    for step in 0..footprint.taps.0.reduce_max() as u8 {
                        let at = self.point(filter, footprint.tap(zero.constant(step.into())));
                        let weight = Lanes::select(footprint.taps.above(step.into()), footprint.weight, zero);
                        for (&faces, level_weight) in levels.in_use() {
                            taps.push((index, Tap::new(faces, at, weight * level_weight)));
                        }
                    }
                }
            },
        );
    }

    /// Fills the first `CHANNELS` of each sample with the sum of its listed taps.
    #[inline(never)]
    pub fn sum_taps<S: Simd, const CHANNELS: usize>(&self, simd: S, taps: &[(usize, Tap<S>)], samples: &mut [Rgba<S>]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let words = &self.words[..];
                let mut sum = [Lanes::splat(simd, 0.0); CHANNELS];
                let mut previous = 0;
                for_format!(self.texel, texel => for &(index, ref tap) in taps {
                    // A branch here would be mispredicted wherever the number of taps varies.
                    let carried = f32::from(index == previous);
                    for channel in &mut sum {
                        *channel = *channel * carried;
                    }
                    tap.add_to(&mut sum, texel, words);
                    samples[index][..CHANNELS].copy_from_slice(&sum);
                    previous = index;
                });
            },
        );
    }

    /// The point from 0 to 1 that a filter samples for a UV.
    #[inline(always)]
    pub fn point<S: Simd>(&self, filter: Filter, [u, v]: [Lanes<S>; 2]) -> [Lanes<S>; 2] {
        let u = wrapped(u, self.wrap[0]);
        let v = wrapped(v, self.wrap[1]);
        if filter == Filter::Nearest {
            [snapped(u, self.size[0]), snapped(v, self.size[1])]
        } else {
            [u, v]
        }
    }

    /// The trilinear sample of an image at a mip level.
    #[inline(never)]
    pub fn sample_level<S: Simd>(&self, simd: S, uv: &[Lanes<S>; 2], level: &Lanes<S>) -> Rgba<S> {
        simd.vectorize(
            #[inline(always)]
            || {
                let zero = Lanes::splat(simd, 0.0);
                let at = self.point(Filter::Trilinear, *uv);
                let mut sum = [zero; 4];
                self.add_trilinear(&mut sum, &self.select_levels(simd, *level, to_int(zero)), at);
                sum
            },
        )
    }

    /// The seamless trilinear sample of a cube in a direction of its own left-handed space.
    #[inline(never)]
    pub fn sample_cube<S: Simd>(&self, simd: S, direction: &V3<Lanes<S>>, level: &Lanes<S>) -> V3<Lanes<S>> {
        simd.vectorize(
            #[inline(always)]
            || {
                // The Vulkan specification's table of cube faces, with the sign of the major axis factored out.
                let V3 { x, y, z } = *direction;
                let zero = Lanes::splat(simd, 0.0);
                let on_y = x.abs().less(y.abs());
                let on_z = x.abs().max(y.abs()).less(z.abs());
                let major = Lanes::select(on_z, z, Lanes::select(on_y, y, x));
                let sign = Lanes((zero + 1.0).0.copysign(major.0));
                let s = Lanes::select(on_z, x * sign, Lanes::select(on_y, x, -z * sign));
                let t = Lanes::select(on_y & !on_z, z * sign, -y);
                let face = Lanes::select(on_z, zero + 4.5, Lanes::select(on_y, zero + 2.5, zero + 0.5)) - sign * 0.5;
                let scale = (major.abs().max(1e-30) * 2.0).recip();
                let uv = [(s * scale + 0.5).saturate(), (t * scale + 0.5).saturate()];

                let mut sum = [zero; 3];
                self.add_trilinear(&mut sum, &self.select_levels(simd, *level, to_int(face)), uv);
                V3::new(sum[0], sum[1], sum[2])
            },
        )
    }
}

/// The bilinear fraction of the four nearest texels of a square depth map that are no nearer than `depth`.
#[inline(always)]
pub(crate) fn shadow<S: Simd>(map: &[u32], side: usize, [u, v]: [Lanes<S>; 2], depth: Lanes<S>) -> Lanes<S> {
    let last = side as f32 - 1.001;
    let x = (u * side as f32 - 0.5).max(0.0).min(last);
    let y = (v * side as f32 - 0.5).max(0.0).min(last);
    let column = to_int(x);
    let row = to_int(y);
    let zero = x.constant(0.0);
    let right = x - to_float(column);
    let mut rows = [zero; 2];
    for (step, lit) in (0..).zip(&mut rows) {
        let [left_depth, right_depth] = pairs(x.0.token(), map, (row + step) * side as i32 + column);
        let left_lit = Lanes::select(
            depth.less(Lanes(S::f32s::from_bits(left_depth))),
            zero,
            right.complement(),
        );
        let right_lit = Lanes::select(depth.less(Lanes(S::f32s::from_bits(right_depth))), zero, right);
        *lit = left_lit + right_lit;
    }
    rows[0].mix(rows[1], y - to_float(row))
}
