//! Shading lists of fragments, forward or through the G-buffer.

use std::ops::Range;

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number};
use tangentry_raster::{SUBPIXELS, Sample, TILE, Triangle};
use tangentry_shading::uniforms::Object;
use tangentry_shading::{Context, Fragment, Hit, Slot, Surface, stages};

use super::context::Shader;
use super::fragments::{Fragments, MAX_FRAGMENTS, MULTISAMPLES, PIXELS, SAMPLES_SHIFT};
use super::inputs::PassInputs;
use super::interpolate::{Prepared, UvSets, blank_fragment, interpolate, tile_from_world};
use super::pair::Pair;
use super::plain;
use super::samples::{BATCH, Samples, sampled_slots};

/// One list of floats for each channel, with a value for each fragment and room for a register beyond.
pub(super) type Channels<const N: usize> = Box<[[f32; MAX_FRAGMENTS + 16]; N]>;

fn channels<const N: usize>() -> Channels<N> {
    vec![[0.0; MAX_FRAGMENTS + 16]; N]
        .into_boxed_slice()
        .try_into()
        .expect("it has that length")
}

/// A tile, and the samples of it that are being drawn.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub inputs: PassInputs<'a>,
    pub origin: [usize; 2],
    pub samples: &'a [Sample],
    pub triangles: &'a [&'a Triangle],
}

/// Fragments go through three stages in batches: interpolation, texture sampling and lighting.
pub(super) struct Shade<S: Simd> {
    prepared: Vec<Prepared>,
    /// For each triangle of the draw in this tile, its index in `prepared` if it is visible.
    prepared_indices: Vec<u32>,
    /// The slots whose textures the draw samples.
    slots: Vec<Slot>,
    batch: Vec<Fragment<Lanes<S>>>,
    /// For a draw with parallax, one for each of `batch`.
    hits: Vec<Hit<Lanes<S>>>,
    samples: Samples<S>,
    /// The RGBA of the fragments that were shaded last.
    pub colors: Channels<4>,
    /// The tile's G-buffer, with one texel for each fragment.
    surfaces: Option<Channels<20>>,
}

/// A draw whose triangles are ready in [`Shade::prepared`].
#[derive(Clone, Copy)]
struct PreparedDraw<'a, S: Simd> {
    shader: Shader<'a, S>,
    /// The index of its first triangle in the tile's list.
    first_triangle: usize,
    has_further_uvs: bool,
}

impl<S: Simd> Shade<S> {
    pub fn new(simd: S) -> Self {
        Self {
            prepared: Vec::new(),
            prepared_indices: Vec::new(),
            slots: Vec::new(),
            batch: vec![blank_fragment(simd); BATCH],
            hits: vec![Hit::none(Lanes::splat(simd, 0.0)); BATCH],
            samples: Samples::new(simd),
            colors: channels(),
            surfaces: None,
        }
    }

    /// The RGBA of one of the fragments that were shaded last.
    #[inline(always)]
    pub fn color(&self, index: usize) -> [f32; 4] {
        let [r, g, b, a] = &*self.colors;
        [r[index], g[index], b[index], a[index]]
    }

    /// Readies the triangles that the fragments show, which are among `range` and of one draw.
    #[inline(never)]
    fn prepare<'a>(
        &mut self,
        simd: S,
        tile: &Tile<'a>,
        range: Range<usize>,
        fragments: &mut Fragments,
    ) -> PreparedDraw<'a, S> {
        simd.vectorize(
            #[inline(always)]
            || {
                let PassInputs { plan, pass, .. } = tile.inputs;
                let triangles = &tile.triangles[range.clone()];
                let draw = &plan.draws[pass.draws[triangles[0].group as usize]];
                let shader = Shader::of_draw(simd, tile.inputs, draw);
                let uvs: UvSets = shader
                    .plan
                    .uv_sets
                    .map(|set| set.and_then(|set| draw.mesh.uv_set(set)).unwrap_or_default());

                self.slots.clear();
                self.slots.extend(sampled_slots(shader));
                self.prepared_indices.clear();
                self.prepared_indices.resize(triangles.len(), 0);
                for &triangle in &fragments.triangles[..fragments.count] {
                    self.prepared_indices[triangle as usize - range.start] = 1;
                }
                let room = triangles.len().min(fragments.count).next_multiple_of(16);
                self.prepared.resize(room.max(self.prepared.len()), Prepared::default());
                let mut count = 0;
                for (index, triangle) in self
                    .prepared_indices
                    .iter_mut()
                    .zip(triangles)
                    .filter(|(index, _)| **index != 0)
                {
                    self.prepared[count].gather(&draw.mesh, &uvs, triangle);
                    *index = count as u32;
                    count += 1;
                }
                let matrix = tile_from_world(pass.clip_from_world, pass.size, tile.origin);
                for start in (0..count).step_by(Lanes::<S>::LEN) {
                    Prepared::finish(
                        shader,
                        &mut self.prepared[start..],
                        draw.mesh.normals.is_empty(),
                        &matrix,
                    );
                }
                fragments.pad();
                PreparedDraw {
                    shader,
                    first_triangle: range.start,
                    has_further_uvs: uvs[1..].iter().any(|uvs| !uvs.is_empty()),
                }
            },
        )
    }

    /// Interpolates the batch of fragments from `first` on, and samples their textures. Returns how many registers
    /// they fill.
    #[inline(never)]
    fn load_batch(&mut self, draw: PreparedDraw<S>, tile: &Tile, fragments: &Fragments, first: usize) -> usize {
        let shader = draw.shader;
        let lanes = Lanes::<S>::LEN;
        let count = (fragments.count - first).div_ceil(lanes).min(BATCH);
        let batch = &mut self.batch[..count];
        shader.simd.vectorize(
            #[inline(always)]
            || {
                for (fragment, start) in batch.iter_mut().zip((first..).step_by(lanes)) {
                    let mut triangles = [&self.prepared[0]; 16];
                    for (prepared, &triangle) in triangles.iter_mut().zip(&fragments.triangles[start..][..lanes]) {
                        let index = self.prepared_indices[triangle as usize - draw.first_triangle];
                        *prepared = &self.prepared[index as usize];
                    }
                    let point = shading_points(shader.simd, tile.samples, &fragments.coverages[start..][..lanes]);
                    interpolate(shader, &triangles, point, draw.has_further_uvs, fragment);
                }
                if shader.material().parallax().on() {
                    shader.outlined(
                        #[inline(always)]
                        || {
                            for (fragment, hit) in batch.iter_mut().zip(&mut self.hits) {
                                (*fragment, *hit) = stages::with_parallax(shader, *fragment);
                            }
                        },
                    );
                }
                self.samples.take(shader, &self.slots, batch);
            },
        );
        count
    }

    /// Fills `colors` for fragments whose triangles are among `range` and of one draw.
    pub fn forward(&mut self, simd: S, tile: &Tile, range: Range<usize>, fragments: &mut Fragments) {
        let draw = self.prepare(simd, tile, range, fragments);
        let is_plain = plain::is_plain(draw.shader);
        for first in (0..fragments.count).step_by(BATCH * Lanes::<S>::LEN) {
            let count = self.load_batch(draw, tile, fragments, first);
            if is_plain {
                self.light_plain_batch(draw.shader, first, count);
            } else {
                self.light_batch(draw.shader, first, count);
            }
        }
    }

    /// Fills `colors` from `first` on, for the first `count` registers of the batch.
    #[inline(never)]
    fn light_batch(&mut self, shader: Shader<S>, first: usize, count: usize) {
        shader.simd.vectorize(
            #[inline(always)]
            || {
                for (register, (fragment, hit)) in self.batch[..count].iter().zip(&self.hits).enumerate() {
                    let shader = shader.with_samples(&self.samples, register);
                    let (color, alpha) = stages::forward(shader, fragment, hit);
                    for (list, value) in self.colors.iter_mut().zip([color.x, color.y, color.z, alpha]) {
                        value.store(&mut list[first + register * Lanes::<S>::LEN..]);
                    }
                }
            },
        );
    }

    /// The same for a plain material.
    #[inline(never)]
    fn light_plain_batch(&mut self, shader: Shader<S>, first: usize, count: usize) {
        shader.simd.vectorize(
            #[inline(always)]
            || {
                for a in (0..count).step_by(2) {
                    // An odd register at the end is paired with itself.
                    let b = (a + 1).min(count - 1);
                    let shaders = Pair(
                        shader.with_samples(&self.samples, a),
                        shader.with_samples(&self.samples, b),
                    );
                    let rgba = plain::light(shaders, Pair(&self.batch[a], &self.batch[b]));
                    for (list, value) in self.colors.iter_mut().zip(rgba) {
                        value.0.store(&mut list[first + a * Lanes::<S>::LEN..]);
                        value.1.store(&mut list[first + b * Lanes::<S>::LEN..]);
                    }
                }
            },
        );
    }

    /// As [`Shade::forward`], but fills the G-buffer from its texel `first_texel` on.
    #[inline(never)]
    pub fn geometry(
        &mut self,
        simd: S,
        tile: &Tile,
        range: Range<usize>,
        fragments: &mut Fragments,
        first_texel: usize,
    ) {
        let draw = self.prepare(simd, tile, range, fragments);
        let mut surfaces = self.surfaces.take().unwrap_or_else(channels);
        simd.vectorize(
            #[inline(always)]
            || {
                for first in (0..fragments.count).step_by(BATCH * Lanes::<S>::LEN) {
                    for register in 0..self.load_batch(draw, tile, fragments, first) {
                        let shader = draw.shader.with_samples(&self.samples, register);
                        let surface = stages::geometry(shader, &self.batch[register]);
                        for (list, value) in surfaces.iter_mut().zip(surface.pack().as_flattened()) {
                            value.store(&mut list[first_texel + first + register * Lanes::<S>::LEN..]);
                        }
                    }
                }
            },
        );
        self.surfaces = Some(surfaces);
    }

    /// Fills `colors` by lighting the first `count` texels of the G-buffer with the shading model of a material.
    #[inline(never)]
    pub fn deferred(&mut self, simd: S, inputs: PassInputs, material: usize, count: usize) {
        let Some(surfaces) = &self.surfaces else { return };
        let object = Object::default();
        let shader = Shader::new(simd, inputs, &inputs.plan.materials[material], &object);
        simd.vectorize(
            #[inline(always)]
            || {
                for start in (0..count).step_by(Lanes::<S>::LEN) {
                    let mut texel = [[Lanes::splat(simd, 0.0); 4]; 5];
                    for (value, list) in texel.as_flattened_mut().iter_mut().zip(surfaces.iter()) {
                        *value = Lanes::load(simd, &list[start..]);
                    }
                    let color = stages::deferred(shader, &Surface::unpack(texel));
                    for (list, value) in self
                        .colors
                        .iter_mut()
                        .zip([color.x, color.y, color.z, color.x.constant(1.0)])
                    {
                        value.store(&mut list[start..]);
                    }
                }
            },
        );
    }
}

/// Where in the tile each fragment is shaded: at the centre of a pixel that it covers wholly, and otherwise at its first
/// covered sample.
#[inline(always)]
fn shading_points<S: Simd>(simd: S, samples: &[Sample], coverages: &[u32]) -> [Lanes<S>; 2] {
    let coverages: S::i32s = S::u32s::from_slice(simd, coverages).bitcast();
    let offsets = |sample: &Sample| sample.map(|offset| offset as f32 / SUBPIXELS as f32);
    let mut point = [Lanes::splat(simd, 0.5); 2];
    if let [only] = samples {
        let [x, y] = offsets(only);
        point = [Lanes::splat(simd, x), Lanes::splat(simd, y)];
    } else {
        let covered = coverages >> SAMPLES_SHIFT;
        let partial = covered.simd_ne((1 << MULTISAMPLES) - 1);
        for (index, sample) in samples[..MULTISAMPLES].iter().enumerate().rev() {
            let here = partial & (covered & (1 << index)).simd_ne(0);
            for (point, offset) in point.iter_mut().zip(offsets(sample)) {
                *point = Lanes::select(here, Lanes::splat(simd, offset), *point);
            }
        }
    }
    let x = coverages & (TILE as i32 - 1);
    let y = (coverages & (PIXELS as i32 - 1)) >> TILE.ilog2();
    [point[0] + Lanes(x.to_float()), point[1] + Lanes(y.to_float())]
}
