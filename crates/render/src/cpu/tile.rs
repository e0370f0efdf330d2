//! Drawing one tile.

use std::ops::Range;

use tangentry_lanes::fearless_simd::{f32x16, prelude::*, u32x16};
use tangentry_raster::{BLOCKS, Sample, TILE, Triangle, Visibility};

use super::canvas::{Canvas, Rows};
use super::fragments::{Fragments, MAX_FRAGMENTS, MULTISAMPLES, PIXELS, SAMPLES_SHIFT};
use super::inputs::PassInputs;
use super::shade::{Shade, Tile};
use crate::plan::{Backdrop, Layer, Target};

/// One thread's scratch space for the tiles of a pass.
pub(super) struct Worker<'a, S: Simd> {
    inputs: PassInputs<'a>,
    samples: &'a [Sample],
    /// One for each sample that is drawn at a time.
    planes: Vec<Visibility>,
    visible: Fragments,
    /// The fragments of one draw.
    listed: Fragments,
    /// The coverages of the G-buffer's texels.
    deferred: Vec<u32>,
    /// For the listed fragments of a masked draw, the depth of each sample.
    depths: Vec<[f32; MULTISAMPLES]>,
    /// The same for one triangle, by block and sample.
    block_depths: Box<[[[f32; 16]; MULTISAMPLES]; BLOCKS]>,
    shade: Shade<S>,
    /// The colours of each sample, which only tiles with several samples and masked or blended surfaces need.
    layers: Vec<Canvas>,
    canvas: Box<Canvas>,
}

/// How many triangles come before the first that fails a test. Usually none fails, which one look shows.
fn count_leading(triangles: &[&Triangle], test: impl Fn(&&Triangle) -> bool) -> usize {
    if triangles.last().is_none_or(&test) {
        triangles.len()
    } else {
        triangles.partition_point(test)
    }
}

/// The ranges of neighbouring triangles that belong to one draw, from `start` on.
fn draws<'a>(triangles: &'a [&Triangle], mut start: usize) -> impl Iterator<Item = Range<usize>> + 'a {
    std::iter::from_fn(move || {
        let group = triangles.get(start)?.group;
        let range = start..start + count_leading(&triangles[start..], |triangle| triangle.group == group);
        start = range.end;
        Some(range)
    })
}

/// A fragment's pixel, and the samples that it covers.
#[inline(always)]
fn unpack(coverage: u32) -> (usize, impl Iterator<Item = usize>) {
    let mut rest = coverage >> SAMPLES_SHIFT;
    let samples = std::iter::from_fn(move || {
        let sample = (rest != 0).then_some(rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        sample
    });
    (coverage as usize % PIXELS, samples)
}

impl<'a, S: Simd> Worker<'a, S> {
    pub fn new(simd: S, inputs: PassInputs<'a>, samples: &'a [Sample]) -> Self {
        let at_a_time = if samples.len() == MULTISAMPLES { MULTISAMPLES } else { 1 };
        Self {
            inputs,
            samples,
            planes: vec![Visibility::EMPTY; at_a_time],
            visible: Fragments::new(),
            listed: Fragments::new(),
            deferred: Vec::new(),
            depths: Vec::new(),
            block_depths: Box::new([[[0.0; 16]; MULTISAMPLES]; BLOCKS]),
            shade: Shade::new(simd),
            layers: Vec::new(),
            canvas: Box::new(Canvas::BLANK),
        }
    }

    fn layer(&self, triangle: &Triangle) -> Layer {
        let PassInputs { plan, pass, .. } = self.inputs;
        plan.materials[plan.draws[pass.draws[triangle.group as usize]].material].layer
    }

    /// Draws the tile whose top left pixel is `origin`. The canvas is blank before and after, unless it is a shadow
    /// map's and so never read.
    #[inline(always)]
    pub fn draw(&mut self, simd: S, origin: [usize; 2], triangles: &[&Triangle], out: &mut Rows) {
        let inputs = self.inputs;
        let is_shadow = self.inputs.pass.target == Target::Shadow;
        if !triangles.is_empty() {
            for samples in self.samples.chunks(self.planes.len()) {
                let tile = Tile {
                    inputs,
                    origin,
                    samples,
                    triangles,
                };
                self.draw_samples(simd, &tile, is_shadow);
            }
        }
        if is_shadow {
            if !triangles.is_empty() {
                out.put_depths(&self.planes[0]);
            }
            return;
        }
        let has_sky = inputs.pass.backdrop == Backdrop::Sky;
        if has_sky {
            self.canvas.composite_over_sky(simd, inputs, origin);
        }
        let is_blank = triangles.is_empty() && !has_sky;
        self.canvas.write(simd, inputs, is_blank, out);
        if !is_blank {
            self.canvas.clear();
        }
    }

    #[inline(always)]
    fn draw_samples(&mut self, simd: S, tile: &Tile, is_shadow: bool) {
        let opaque = count_leading(tile.triangles, |triangle| self.layer(triangle) == Layer::Opaque);
        Visibility::fill(
            simd,
            &mut self.planes,
            tile.origin.map(|pixel| pixel as i32),
            tile.samples,
            &tile.triangles[..opaque],
        );
        self.layers.clear();
        if opaque < tile.triangles.len() && self.samples.len() > 1 {
            self.layers.resize(tile.samples.len(), Canvas::BLANK);
        }
        if !is_shadow {
            self.shade_opaque(simd, tile, opaque);
        }
        for range in draws(tile.triangles, opaque) {
            self.shade_layered(simd, tile, range);
        }
        for layer in &self.layers {
            self.canvas.add(layer, 1.0 / self.samples.len() as f32);
        }
    }

    /// Shades each visible fragment of the first `opaque` triangles once.
    #[inline(always)]
    fn shade_opaque(&mut self, simd: S, tile: &Tile, opaque: usize) {
        self.visible.list_visible(simd, &self.planes);
        self.deferred.clear();
        let deferred = self.inputs.pass.deferred.unwrap_or_default();
        let sample_weight = 1.0 / self.samples.len() as f32;
        for range in draws(&tile.triangles[..opaque], 0) {
            let fragments = if range.len() == opaque {
                &mut self.visible
            } else {
                self.listed.list_among(simd, &mut self.visible, range.clone());
                &mut self.listed
            };
            let count = fragments.count;
            if count == 0 {
                continue;
            }
            if (tile.triangles[range.start].group as usize) < deferred.draw_count {
                self.shade.geometry(simd, tile, range, fragments, self.deferred.len());
                self.deferred.extend(&fragments.coverages[..count]);
            } else {
                self.shade.forward(simd, tile, range, fragments);
                write_opaque(
                    &self.shade,
                    &fragments.coverages[..count],
                    sample_weight,
                    &mut self.canvas,
                    &mut self.layers,
                );
            }
        }
        if !self.deferred.is_empty() {
            self.shade
                .deferred(simd, self.inputs, deferred.material, self.deferred.len());
            write_opaque(
                &self.shade,
                &self.deferred,
                sample_weight,
                &mut self.canvas,
                &mut self.layers,
            );
        }
    }

    /// Shades every fragment of one masked or blended draw that is in front of what is solid so far.
    #[inline(always)]
    fn shade_layered(&mut self, simd: S, tile: &Tile, range: Range<usize>) {
        let is_masked = self.layer(tile.triangles[range.start]) == Layer::Masked;
        let mut covered = [[0; 16]; BLOCKS];
        let mut first = range.start;
        self.listed.count = 0;
        for index in range.clone() {
            let mut touched = 0_u64;
            let origin = tile.origin.map(|pixel| pixel as i32);
            tile.triangles[index].cover(
                simd,
                origin,
                tile.samples,
                #[inline(always)]
                |sample, block, inside, depth| {
                    let seen = inside & depth.simd_gt(f32x16::simd_from(simd, self.planes[sample].depth[block]));
                    let before = u32x16::simd_from(simd, covered[block]);
                    covered[block] = *(before | seen.select(u32x16::splat(simd, 1 << sample), u32x16::splat(simd, 0)));
                    self.block_depths[block][sample] = *depth;
                    touched |= u64::from(seen.any_true()) << block;
                },
            );
            while touched != 0 {
                let block = touched.trailing_zeros() as usize;
                touched &= touched - 1;
                let samples = u32x16::simd_from(simd, std::mem::take(&mut covered[block]));
                self.listed.push(
                    samples.simd_ne(0),
                    u32x16::splat(simd, index as u32),
                    Fragments::coverages_in(block, samples),
                );
                if is_masked {
                    let lanes = (0..16).filter(|&lane| samples[lane] != 0);
                    self.depths
                        .extend(lanes.map(|lane| std::array::from_fn(|sample| self.block_depths[block][sample][lane])));
                }
            }
            if self.listed.count > MAX_FRAGMENTS - PIXELS || (index + 1 == range.end && self.listed.count > 0) {
                self.shade.forward(simd, tile, first..index + 1, &mut self.listed);
                self.composite(is_masked);
                first = index + 1;
            }
        }
    }

    /// Blends the listed fragments, which have just been shaded, into their samples in order.
    fn composite(&mut self, is_masked: bool) {
        let layers = if self.layers.is_empty() {
            std::slice::from_mut(&mut *self.canvas)
        } else {
            &mut self.layers[..]
        };
        for (index, &coverage) in self.listed.coverages[..self.listed.count].iter().enumerate() {
            let [r, g, b, alpha] = self.shade.color(index);
            let (pixel, samples) = unpack(coverage);
            for sample in samples.filter(|_| alpha > 0.0) {
                if is_masked {
                    let x = pixel % TILE;
                    let y = pixel / TILE;
                    let solid = &mut self.planes[sample].depth[y / 4 * (TILE / 4) + x / 4][y % 4 * 4 + x % 4];
                    if self.depths[index][sample] <= *solid {
                        continue;
                    }
                    *solid = self.depths[index][sample];
                }
                // A masked surface replaces what is there, with a colour that is already premultiplied.
                let (weight, own_alpha) = if is_masked { (1.0, alpha) } else { (alpha, 1.0) };
                for (channel, value) in layers[sample].0.iter_mut().zip([r, g, b, own_alpha]) {
                    channel[pixel] = value * weight + channel[pixel] * (1.0 - weight);
                }
            }
        }
        self.listed.count = 0;
        self.depths.clear();
    }
}

/// Gives opaque fragments that have just been shaded to their samples, or, if those are not kept apart, to their
/// pixels with `sample_weight` for each sample.
#[inline(always)]
fn write_opaque<S: Simd>(
    shade: &Shade<S>,
    coverages: &[u32],
    sample_weight: f32,
    canvas: &mut Canvas,
    layers: &mut [Canvas],
) {
    if !layers.is_empty() {
        for (index, &coverage) in coverages.iter().enumerate() {
            let (pixel, samples) = unpack(coverage);
            let color = shade.color(index);
            for sample in samples {
                for (channel, value) in layers[sample].0.iter_mut().zip(color) {
                    channel[pixel] = value;
                }
            }
        }
        return;
    }
    let mut index = 0;
    while let Some(&coverage) = coverages.get(index) {
        let pixel = coverage as usize % PIXELS;
        let weight = (coverage >> SAMPLES_SHIFT).count_ones() as f32 * sample_weight;
        // Most fragments come four in a row with the same samples.
        let run = [coverage, coverage + 1, coverage + 2, coverage + 3];
        index += if coverages[index..].first_chunk() == Some(&run) && pixel.is_multiple_of(4) {
            canvas.add_run::<4>(pixel, &shade.colors, index, weight)
        } else {
            canvas.add_run::<1>(pixel, &shade.colors, index, weight)
        };
    }
}
