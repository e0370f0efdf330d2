//! Textures laid out for sampling: mip chains of images and cube maps, and their filters on the CPU.
//!
//! The GPU is given the same texels, so the two back ends differ only in how they filter.

mod build;
mod halve;
mod image_rows;
mod pairs;
mod sample;
mod texel;

use glam::{Vec2, Vec4};
use tangentry_lanes::{SimdLevel, dispatch};
use tangentry_scene::{Sampler, Wrap};

pub(crate) use build::{Curve, ImageShape, cube_direction};
pub(crate) use sample::{Rgba, Tap, max_taps, shadow};
pub(crate) use texel::{TexelFormat, pack_unorm8, to_srgb};

/// An image, or the six faces of a cube, with its mips.
///
/// Each face of each level has a border of one texel that holds what lies beyond its edge, so that the four
/// texels of a bilinear sample are always two adjacent pairs.
#[derive(Debug)]
pub(crate) struct MipChain {
    pub texel: TexelFormat,
    pub size: [usize; 2],
    /// 1 or 6.
    pub faces: usize,
    pub wrap: [Wrap; 2],
    /// The first texel of each level, and then the number of texels.
    starts: Vec<u32>,
    words: Vec<u32>,
}

impl MipChain {
    pub fn levels(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn level_size(&self, level: usize) -> [usize; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    /// The linear RGBA of an image around a point, from a level so coarse that a few points tell of the whole.
    pub fn blurred_texel(&self, uv: Vec2) -> Vec4 {
        /// That level is 16 texels along its longer side.
        const LEVELS_FROM_LAST: usize = 5;
        let level = self.levels().saturating_sub(LEVELS_FROM_LAST);
        let size = self.level_size(level);
        let sampler = Sampler {
            wrap: self.wrap,
            ..Sampler::default()
        };
        let wrapped = sampler.wrapped(uv);
        let [x, y] = [0, 1].map(|axis| ((wrapped[axis] * size[axis] as f32) as usize).min(size[axis] - 1));
        let texel = self.starts[level] as usize + (y + 1) * (size[0] + 2) + x + 1;
        let words = &self.words[texel * self.texel.words()..][..self.texel.words()];
        dispatch!(SimdLevel::best(), simd => self.texel.decode_one(simd, words)).into()
    }

    /// The words of a level from its first inner texel on, and the words in each of its rows.
    #[cfg(feature = "gpu")]
    pub fn level(&self, level: usize) -> (&[u32], usize) {
        let words = self.texel.words();
        let row = self.level_size(level)[0] + 2;
        (
            &self.words[(self.starts[level] as usize + row + 1) * words..self.starts[level + 1] as usize * words],
            row * words,
        )
    }
}
