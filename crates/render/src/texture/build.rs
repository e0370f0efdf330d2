//! Filling a mip chain: its first level, its mips and their borders.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, V3, dispatch};
use tangentry_maps::{BitDepth, Image};
use tangentry_scene::{CubeMap, Wrap};

use super::halve::Halving;
use super::image_rows::ImageRows;
use super::{MipChain, TexelFormat};

/// The fewest texels in one parallel task.
const MIN_CHUNK: usize = 1 << 13;

/// What an image's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Curve {
    /// Data, to be used as it is stored.
    Linear,
    /// A colour from 0 to 1, which is sRGB unless it is floats.
    Color,
    /// As `Color`, but floats may exceed 1 and there is no alpha.
    Light,
}

impl Curve {
    fn texel(self, depth: BitDepth) -> TexelFormat {
        match (self, depth) {
            (Self::Linear, BitDepth::U8) => TexelFormat::Linear8,
            (_, BitDepth::U8) => TexelFormat::Srgb8,
            (Self::Light, _) => TexelFormat::Rgb9e5,
            _ => TexelFormat::Linear16,
        }
    }
}

/// What a mip chain is made from.
#[derive(Clone, Copy)]
pub(crate) struct ImageShape {
    pub size: [usize; 2],
    pub depth: BitDepth,
    /// 1, or 6 for a cube.
    pub count: usize,
    pub curve: Curve,
    /// This many of the finest levels are made row by row, and not kept.
    pub skipped: u32,
}

impl ImageShape {
    fn kept_size(self) -> [usize; 2] {
        self.size.map(|side| (side >> self.skipped).max(1))
    }

    /// About the memory for the mip chain.
    pub fn chain_bytes(self) -> usize {
        let [width, height] = self.kept_size();
        let texels = (width + 4) * (height + 4) * 4 / 3 * self.count;
        texels * self.curve.texel(self.depth).words() * size_of::<u32>()
    }
}

/// The u of the texel centres in a row of `width`, from column `first` on.
#[inline(always)]
pub(super) fn centres<S: Simd>(simd: S, first: usize, width: usize) -> Lanes<S> {
    const HALVES: [f32; 16] = [
        0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5,
    ];
    ((Lanes::load(simd, &HALVES) + first as f32) / width as f32).min(1.0)
}

/// The unit lookup directions of the texel centres in row `y` of a cube's face, from column `first` on.
#[inline(always)]
pub(crate) fn cube_direction<S: Simd>(simd: S, face: usize, [first, y]: [usize; 2], side: usize) -> V3<Lanes<S>> {
    let u = centres(simd, first, side);
    let v = CubeMap::texel_center(y, side);
    let left = CubeMap::direction(face, -1.0, v);
    let across = CubeMap::direction(face, 1.0, v) - left;
    V3::new(u * across.x + left.x, u * across.y + left.y, -(u * across.z + left.z)).normalize()
}

impl TexelFormat {
    /// Fills a row with the linear RGBA that `values` gives for each run of lanes, by its first column.
    #[inline(always)]
    pub fn fill_row<S: Simd>(self, row: &mut [u32], values: impl Fn(usize) -> [Lanes<S>; 4]) {
        let lanes = Lanes::<S>::LEN;
        for (run, words) in row.chunks_mut(lanes * self.words()).enumerate() {
            let [low, high] = self.encode(values(run * lanes));
            let (low, high) = if self == Self::Linear16 {
                low.interleave(high)
            } else {
                (low, high)
            };
            if words.len() == lanes {
                low.store_slice(words);
            } else {
                let mut both = [0; 32];
                low.store_slice(&mut both[..lanes]);
                high.store_slice(&mut both[lanes..2 * lanes]);
                words.copy_from_slice(&both[..words.len()]);
            }
        }
    }
}

impl MipChain {
    /// A blank mip chain of at most `levels` levels.
    pub fn new(texel: TexelFormat, size: [usize; 2], faces: usize, wrap: [Wrap; 2], levels: usize) -> Self {
        let mut mip_chain = Self {
            texel,
            size,
            faces,
            wrap,
            starts: vec![0],
            words: Vec::new(),
        };
        let mut texels = 0;
        for level in 0..levels.min(size[0].max(size[1]).ilog2() as usize + 1) {
            let [width, height] = mip_chain.level_size(level);
            texels += (width + 2) * (height + 2) * faces;
            mip_chain.starts.push(texels as u32);
        }
        mip_chain.words = tangentry_maps::zeros(texels * texel.words());
        mip_chain
    }

    /// The mip chain of an image, or of a cube's faces, which are asked for one at a time,
    /// with box-filtered mips.
    pub fn of_images(shape: ImageShape, wrap: [Wrap; 2], simd: SimdLevel, image: impl Fn(usize) -> Arc<Image>) -> Self {
        let texel = shape.curve.texel(shape.depth);
        let mut mip_chain = Self::new(texel, shape.kept_size(), shape.count, wrap, usize::MAX);
        for face in 0..shape.count {
            let rows = ImageRows {
                image: &image(face),
                curve: shape.curve,
                texel,
                simd,
            };
            mip_chain.fill_faces(0, face..face + 1, |_, _, y, row| rows.fill(shape.skipped, y, row));
        }
        mip_chain.fill_borders(0);
        mip_chain.fill_mips(simd);
        mip_chain
    }

    /// Fills every level but the first from the one before it.
    pub fn fill_mips(&mut self, simd: SimdLevel) {
        for level in 1..self.levels() {
            self.downsample(level, simd);
        }
    }

    /// Fills a level through `fill(face, y, row)`, in parallel, and then its borders.
    pub fn fill_level(&mut self, level: usize, fill: impl Fn(usize, usize, &mut [u32]) + Sync) {
        self.fill_faces(level, 0..self.faces, |_, face, y, row| fill(face, y, row));
        self.fill_borders(level);
    }

    /// Fills the inner texels of some faces of a level. `fill` is first given the words of the finer levels.
    fn fill_faces(
        &mut self,
        level: usize,
        faces: Range<usize>,
        fill: impl Fn(&[u32], usize, usize, &mut [u32]) + Sync,
    ) {
        let words = self.texel.words();
        let [width, height] = self.level_size(level);
        let face_words = (width + 2) * (height + 2) * words;
        let (finer, this) = self.words.split_at_mut(self.starts[level] as usize * words);
        let rows = this[faces.start * face_words..faces.end * face_words]
            .par_chunks_mut((width + 2) * words)
            .enumerate()
            .with_min_len(MIN_CHUNK.div_ceil(width));
        rows.for_each(|(index, row)| {
            let face = faces.start + index / (height + 2);
            let y = index % (height + 2);
            if (1..=height).contains(&y) {
                fill(finer, face, y - 1, &mut row[words..][..width * words]);
            }
        });
    }

    fn downsample(&mut self, level: usize, simd: SimdLevel) {
        let texel = self.texel;
        let finer = self.level_size(level - 1);
        let finer_start = self.starts[level - 1] as usize;
        let halving = Halving { texel, finer, simd };
        self.fill_faces(level, 0..self.faces, |words, face, y, row| {
            halving.fill_row(y, row, |y| {
                let start = finer_start + (face * (finer[1] + 2) + y + 1) * (finer[0] + 2) + 1;
                &words[start * texel.words()..]
            });
        });
        self.fill_borders(level);
    }

    fn fill_borders(&mut self, level: usize) {
        let words = self.texel.words();
        let [width, height] = self.level_size(level);
        let start = self.starts[level] as usize;
        let word_index =
            |face: usize, [x, y]: [usize; 2]| (start + (face * (height + 2) + y) * (width + 2) + x) * words;
        let across = (0..width + 2).flat_map(|x| [[x, 0], [x, height + 1]]);
        let border = across.chain((1..=height).flat_map(|y| [[0, y], [width + 1, y]]));
        for face in 0..self.faces {
            for at in border.clone() {
                let (from_face, from) = if self.faces == 6 {
                    beyond_cube_edge(face, at, width)
                } else {
                    let x = beyond_edge(at[0], width, self.wrap[0]);
                    let y = beyond_edge(at[1], height, self.wrap[1]);
                    (0, [x, y])
                };
                let from = word_index(from_face, from);
                let to = word_index(face, at);
                for word in 0..words {
                    self.words[to + word] = self.words[from + word];
                }
            }
        }
        if self.faces == 6 {
            // Only three texels meet at a cube's corner, so the fourth is their mean.
            // A cube's texels are one word each.
            let ends = [(0, 1), (width + 1, width)];
            for corner in 0..24 {
                let face = corner / 4;
                let (x, inner_x) = ends[corner % 2];
                let (y, inner_y) = ends[corner / 2 % 2];
                let three = [[inner_x, inner_y], [x, inner_y], [inner_x, y]].map(|at| self.words[word_index(face, at)]);
                self.words[word_index(face, [x, y])] =
                    dispatch!(SimdLevel::best(), simd => mean(simd, self.texel, three));
            }
        }
    }
}

#[inline(always)]
fn mean<S: Simd>(simd: S, texel: TexelFormat, words: [u32; 3]) -> u32 {
    let mut sum = [Lanes::splat(simd, 0.0); 4];
    for word in words {
        for (sum, value) in sum.iter_mut().zip(texel.decode([S::u32s::splat(simd, word); 2])) {
            *sum = *sum + value * (texel.scale() / 3.0);
        }
    }
    texel.encode(sum)[0][0]
}

/// The inner column or row that stands at `index`, both counted from the border.
fn beyond_edge(index: usize, length: usize, wrap: Wrap) -> usize {
    if wrap == Wrap::Repeat {
        (index + length - 1) % length + 1
    } else {
        index.clamp(1, length)
    }
}

/// The face and inner texel that stand at a border texel of a cube, all counted from the border.
fn beyond_cube_edge(face: usize, at: [usize; 2], side: usize) -> (usize, [usize; 2]) {
    // Just over the edge, so that the position along it stays the same.
    let [u, v] = at.map(|index| ((2.0 * index as f32 - 1.0) / side as f32 - 1.0).clamp(-1.000_01, 1.000_01));
    let (face, u, v) = CubeMap::locate(CubeMap::direction(face, u, v));
    (
        face,
        [u, v].map(|x| (((x + 1.0) / 2.0 * side as f32) as usize).min(side - 1) + 1),
    )
}
