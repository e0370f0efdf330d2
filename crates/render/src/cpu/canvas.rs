//! A tile's colours, and their way into the target.

use tangentry_lanes::fearless_simd::{prelude::*, u8x16, u32x4};
use tangentry_lanes::{Lanes, Number};
use tangentry_raster::{BLOCKS, TILE, Visibility, pixel_of};
use tangentry_shading::stages;
use tangentry_shading::uniforms::Object;

use super::TRANSMITTED;
use super::context::Shader;
use super::fragments::PIXELS;
use super::inputs::PassInputs;
use super::shade::Channels;
use crate::plan::{Encoding, MaterialPlan, Target};
use crate::texture::{TexelFormat, pack_unorm8, to_srgb};

/// Premultiplied RGBA for each pixel of a tile, channel by channel and row by row.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Canvas(pub [[f32; PLANE]; 4]);

/// Planes a multiple of 4 KiB apart would make a load from one wait for a store to another.
const PLANE: usize = PIXELS + 48;

/// The part of the target that a tile covers: it starts at the same byte of each row, and may be cut short.
pub(super) struct Rows<'a, 'b> {
    pub rows: &'a mut [&'b mut [u8]],
    pub start: usize,
}

impl Rows<'_, '_> {
    #[inline(always)]
    fn put(&mut self, y: usize, words: &[u32]) {
        let row = &mut self.rows[y][self.start..];
        let bytes: &[u8] = bytemuck::cast_slice(words);
        match row.get_mut(..bytes.len()) {
            Some(whole) => whole.copy_from_slice(bytes),
            None => row.copy_from_slice(&bytes[..row.len()]),
        }
    }

    /// Writes the bits of each pixel's depth.
    #[inline(always)]
    pub fn put_depths(&mut self, plane: &Visibility) {
        let mut words = [[0; TILE]; TILE];
        for block in 0..BLOCKS {
            for (quarter, depths) in plane.depth[block].as_chunks::<4>().0.iter().enumerate() {
                let [x, y] = pixel_of(block, 4 * quarter);
                words[y][x..x + 4].copy_from_slice(&depths.map(f32::to_bits));
            }
        }
        (0..self.rows.len()).for_each(|y| self.put(y, &words[y]));
    }
}

impl Canvas {
    pub const BLANK: Self = Self([[0.0; PLANE]; 4]);

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.as_flattened_mut().fill(0.0);
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, weight: f32) {
        for (sum, value) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum += value * weight;
        }
    }

    /// Adds `N` premultiplied colours, from `index` on, to as many pixels in a row. Returns `N`.
    #[inline(always)]
    pub fn add_run<const N: usize>(&mut self, pixel: usize, colors: &Channels<4>, index: usize, weight: f32) -> usize {
        for (channel, plane) in self.0.iter_mut().enumerate() {
            let values: [f32; N] = *colors[channel][index..].first_chunk().expect("lists are padded");
            for (sum, value) in plane[pixel..][..N].iter_mut().zip(values) {
                *sum += value * weight;
            }
        }
        N
    }

    /// Puts the sky behind what has been drawn in the tile at `origin`.
    #[inline(never)]
    pub fn composite_over_sky<S: Simd>(&mut self, simd: S, inputs: PassInputs, origin: [usize; 2]) {
        let material = MaterialPlan::default();
        let object = Object::default();
        let shader = Shader::new(simd, inputs, &material, &object);
        let [across, down] = inputs.pass.size.map(|side| 2.0 / side as f32);
        simd.vectorize(
            #[inline(always)]
            || {
                let centres = Lanes(S::f32s::from_fn(simd, |lane| lane as f32 + 0.5));
                for start in (0..PIXELS).step_by(Lanes::<S>::LEN) {
                    let uncovered = Lanes::load(simd, &self.0[3][start..]).complement();
                    if uncovered.above(1e-4).all_false() {
                        continue;
                    }
                    let x = (centres + (origin[0] + start % TILE) as f32) * across - 1.0;
                    let y = 1.0 - ((origin[1] + start / TILE) as f32 + 0.5) * down;
                    let sky = stages::background(shader, [x, x.constant(y)]);
                    for (channel, value) in self.0.iter_mut().zip([sky.x, sky.y, sky.z, x.constant(1.0)]) {
                        value
                            .mul_add(uncovered, Lanes::load(simd, &channel[start..]))
                            .store(&mut channel[start..]);
                    }
                }
            },
        );
    }

    /// Encodes the tile over the pass's flat backdrop. If it `is_blank`, one row stands for all.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, inputs: PassInputs, is_blank: bool, out: &mut Rows) {
        let behind = inputs.pass.backdrop.clear_color();
        let mut packed = [0; TILE];
        let mut floats = [0; 4 * TILE];
        let mut pairs = [0; 2 * TILE];
        let unpremultiplies = behind[3] != 1.0 && inputs.pass.target != Target::Transmitted;
        for y in 0..out.rows.len() {
            let is_repeated = is_blank && y > 0;
            for x in (0..if is_repeated { 0 } else { TILE }).step_by(Lanes::<S>::LEN) {
                let [r, g, b, a] = self.over(simd, y * TILE + x, behind, unpremultiplies);
                let word = match inputs.pass.target {
                    Target::Picture(Encoding::Srgb8) => pack_unorm8([to_srgb(r), to_srgb(g), to_srgb(b), a]),
                    Target::Picture(Encoding::Plain8) => pack_unorm8([r, g, b, a]),
                    Target::Picture(Encoding::Float) => {
                        for (lane, pixel) in floats[4 * x..].chunks_exact_mut(4).take(Lanes::<S>::LEN).enumerate() {
                            pixel.copy_from_slice(&[r.0[lane], g.0[lane], b.0[lane], a.0[lane]].map(f32::to_bits));
                        }
                        continue;
                    }
                    Target::Transmitted => {
                        let [low, high] = TRANSMITTED.encode([r, g, b, a]);
                        let (first, second) = low.interleave(high);
                        first.store_slice(&mut pairs[2 * x..][..Lanes::<S>::LEN]);
                        second.store_slice(&mut pairs[2 * x + Lanes::<S>::LEN..][..Lanes::<S>::LEN]);
                        continue;
                    }
                    _ => TexelFormat::Rgb9e5.encode([r, g, b, a])[0],
                };
                word.store_slice(&mut packed[x..][..Lanes::<S>::LEN]);
            }
            match inputs.pass.target {
                Target::Picture(Encoding::Float) => out.put(y, &floats),
                Target::Transmitted => out.put(y, &pairs),
                _ if inputs.pass.has_alpha => out.put(y, &packed),
                _ => {
                    if !is_repeated {
                        drop_alpha(simd, &mut packed);
                    }
                    out.put(y, &packed[..3 * TILE / 4]);
                }
            }
        }
    }

    /// The pixels from `start` on over a premultiplied colour.
    #[inline(always)]
    fn over<S: Simd>(&self, simd: S, start: usize, behind: [f32; 4], unpremultiplies: bool) -> [Lanes<S>; 4] {
        let mut rgba = [Lanes::load(simd, &self.0[3][start..]); 4];
        let uncovered = rgba[3].complement();
        for (channel, value) in rgba.iter_mut().enumerate() {
            *value = Lanes::load(simd, &self.0[channel][start..]) + uncovered * behind[channel];
        }
        if !unpremultiplies {
            return rgba;
        }
        let scale = rgba[3].max(1e-12).recip();
        [rgba[0] * scale, rgba[1] * scale, rgba[2] * scale, rgba[3]]
    }
}

/// Moves the RGB bytes of a row of RGBA pixels together at its start.
#[inline(always)]
fn drop_alpha<S: Simd>(simd: S, row: &mut [u32; TILE]) {
    let rgb_first = u8x16::simd_from(simd, [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15]);
    let pixels = *row;
    for (index, &four) in pixels.as_chunks::<4>().0.iter().enumerate() {
        let bytes = u32x4::simd_from(simd, four)
            .bitcast::<u8x16<S>>()
            .swizzle_dyn(rgb_first);
        bytes.bitcast::<u32x4<S>>().store_slice(&mut row[3 * index..][..4]);
    }
}
