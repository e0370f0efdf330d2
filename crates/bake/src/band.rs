//! One row of tiles as planes of floats, on its way from the rays to the pictures.

use glam::{Vec3, Vec4};
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, dispatch};
use tangentry_maps::{BitDepth, Image, linear_to_srgb};
use tangentry_raster::TILE;

use crate::dither::dither;
use crate::packet::{Mask, Vectors};
use crate::vectors::{texel_signs, to_channel};
use crate::{Map, Options, Texels};

/// What a channel of a map holds in a texel that no face covers.
fn background(map: Map, channel: usize) -> f32 {
    match map {
        Map::Normal | Map::BentNormal | Map::WorldNormal if channel == 2 => 1.0,
        Map::Occlusion | Map::Thickness | Map::Opacity | Map::Roughness => 1.0,
        _ => 0.0,
    }
}

/// What became of a texel's rays.
#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Outcome {
    Uncovered,
    Hit,
    InsideOut,
    PartlyMissed,
    Missed,
}

impl Outcome {
    #[inline(always)]
    pub fn lanes<S: Simd>(self, simd: S) -> Lanes<S> {
        Lanes::splat(simd, self as u8 as f32)
    }

    fn of(value: f32) -> Self {
        <Self as strum::VariantArray>::VARIANTS[value as usize]
    }

    fn color(self) -> [f32; 3] {
        match self {
            Self::Uncovered => [0.0; 3],
            Self::Hit => [0.5; 3],
            Self::InsideOut => [1.0, 1.0, 0.0],
            Self::PartlyMissed | Self::Missed => [1.0, 0.0, 0.0],
        }
    }
}

/// [`TILE`] rows of a texture set.
pub(crate) struct Band {
    /// For each map, its channels; empty where they are not needed. [`Map::Misses`] holds an [`Outcome`].
    planes: [[Vec<f32>; 3]; Map::Misses as usize + 1],
    /// The picture's width, rounded up to whole tiles.
    stride: usize,
    pub texels: Texels,
}

/// The covered texels of a packet, which lie in rows of four.
pub(crate) struct PacketTarget<'a, S: Simd> {
    band: &'a mut Band,
    start: usize,
    covered: Mask<S>,
}

impl<S: Simd> PacketTarget<'_, S> {
    #[inline(always)]
    pub fn set(&mut self, map: Map, values: Lanes<S>) {
        self.set_channel(map, 0, values);
    }

    /// A map of one channel takes x.
    #[inline(always)]
    pub fn set_vector(&mut self, map: Map, values: Vectors<S>) {
        self.set_channel(map, 0, values.x);
        self.set_channel(map, 1, values.y);
        self.set_channel(map, 2, values.z);
    }

    #[inline(always)]
    fn set_channel(&mut self, map: Map, channel: usize, values: Lanes<S>) {
        let stride = self.band.stride;
        let target = &mut self.band.planes[map as usize][channel];
        if !target.is_empty() {
            let values = Lanes::select(self.covered, values, values.constant(background(map, channel)));
            for (row, values) in values.0.as_slice().chunks(4).enumerate() {
                target[self.start + row * stride..][..4].copy_from_slice(values);
            }
        }
    }
}

fn channels(map: Map) -> usize {
    match map {
        Map::Normal | Map::BentNormal | Map::WorldNormal | Map::Position | Map::Color | Map::Emission | Map::Id => 3,
        _ => 1,
    }
}

/// The channels and depth that a map is gathered in. Height and curvature stay floats until their range is known.
pub(crate) fn storage(map: Map, options: &Options) -> (usize, BitDepth) {
    match map {
        Map::Height | Map::Curvature => (1, BitDepth::F32),
        Map::Position => (3, options.bit_depth().max(BitDepth::U16)),
        Map::Misses => (3, BitDepth::U8),
        _ => (channels(map), options.bit_depth()),
    }
}

impl Band {
    pub fn new(width: usize, maps: &[Map]) -> Self {
        let mut band = Self {
            planes: Default::default(),
            stride: width.next_multiple_of(TILE),
            texels: Texels::default(),
        };
        for &map in maps.iter().chain([&Map::Misses]) {
            for channel in 0..channels(map) {
                band.planes[map as usize][channel] = vec![background(map, channel); band.stride * TILE];
            }
        }
        band
    }

    /// The packet whose top left texel is in this column and row of the band.
    #[inline(always)]
    pub fn target<S: Simd>(&mut self, x: usize, y: usize, covered: Mask<S>) -> PacketTarget<'_, S> {
        PacketTarget {
            start: y * self.stride + x,
            band: self,
            covered,
        }
    }

    /// Fills a map of one channel with the w of the tile that starts in column `x`.
    pub fn set_tile(&mut self, map: Map, x: usize, rows: &[[Vec4; TILE]; TILE]) {
        for (target, row) in self.planes[map as usize][0].chunks_mut(self.stride).zip(rows) {
            target[x..][..TILE].copy_from_slice(&row.map(|value| value.w));
        }
    }

    fn row(&self, map: Map, channel: usize, y: usize) -> &[f32] {
        &self.planes[map as usize][channel][y * self.stride..][..self.stride]
    }

    /// Marks the covered texels, in rows of `width`, and returns the band's counts.
    pub fn count(&self, width: usize, covered: &mut [bool]) -> Texels {
        let mut texels = self.texels;
        for (y, covered) in covered.chunks_mut(width).enumerate() {
            let row = &self.row(Map::Misses, 0, y)[..width];
            let count = |outcome: Outcome| row.iter().filter(|&&value| value == outcome as u8 as f32).count() as u64;
            for (covered, &value) in covered.iter_mut().zip(row) {
                *covered = value != 0.0;
            }
            texels.all += width as u64;
            texels.covered += width as u64 - count(Outcome::Uncovered);
            texels.missed += count(Outcome::PartlyMissed) + count(Outcome::Missed);
            texels.hit += count(Outcome::Hit) + count(Outcome::InsideOut) + count(Outcome::PartlyMissed);
            texels.inside_out += count(Outcome::InsideOut);
        }
        texels
    }

    /// The first `rows` rows of a map, which lie from row `top` of the picture down.
    pub fn image(&self, map: Map, top: usize, rows: usize, options: &Options) -> Image {
        let (count, depth) = storage(map, options);
        let signs = match map {
            Map::WorldNormal => Vec3::ONE,
            _ => texel_signs(options.normal_space()),
        };
        let is_vector = matches!(map, Map::Normal | Map::BentNormal | Map::WorldNormal);
        let is_dithered = is_vector && depth == BitDepth::U8 && options.dither != Some(false);
        let is_srgb = matches!(map, Map::Color | Map::Emission | Map::Id) && depth != BitDepth::F32;
        Image::from_rows(options.size[0], rows, count, depth, |y, row| {
            for (channel, target) in row[..count].iter_mut().enumerate() {
                let source = self.row(map, channel % channels(map), y);
                let pairs = target.iter_mut().zip(source);
                match map {
                    _ if is_dithered => {
                        let vectors = [0, 1, 2].map(|channel| self.row(map, channel, y));
                        dispatch!(SimdLevel::best(), _simd => dither(target, vectors, channel, signs[channel], top + y));
                    }
                    _ if is_vector => pairs.for_each(|(to, from)| *to = to_channel(from * signs[channel], depth)),
                    _ if is_srgb => pairs.for_each(|(to, &from)| *to = linear_to_srgb(from)),
                    Map::Misses => pairs.for_each(|(to, &from)| *to = Outcome::of(from).color()[channel]),
                    _ => pairs.for_each(|(to, &from)| *to = from),
                }
            }
        })
    }
}
