//! One block's choices to its 128 bits.

use super::format::{MODE_5, Mode, PBits, Partition, Precision, ROTATIONS};
use crate::codec::bcn::to_byte;

/// What the search chose for a block.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub mode: &'static Mode,
    pub partition: usize,
    pub rotation: usize,
    /// Both ends of each subset's line as a decoder expands them, with the channels rotated.
    pub endpoints: [[[u8; 4]; 2]; 3],
}

/// Fields, the first in the lowest bits.
#[derive(Default)]
struct Bits {
    value: u128,
    count: u32,
}

impl Bits {
    #[inline(always)]
    fn put(&mut self, value: impl Into<u128>, count: u32) {
        self.value |= value.into() << self.count;
        self.count += count;
    }

    #[inline(always)]
    fn put_indices(&mut self, indices: &[u8; 16], index_bits: u32, partition: Partition) {
        let mut word = 0_u64;
        let mut count = 0;
        for (texel, &index) in indices.iter().enumerate() {
            word |= u64::from(index) << count;
            count += index_bits - u32::from(partition.is_anchor(texel));
        }
        self.put(word, count);
    }
}

impl Block {
    pub const UNSET: Self = Self {
        mode: &MODE_5,
        partition: 0,
        rotation: 0,
        endpoints: [[[0; 4]; 2]; 3],
    };

    /// The bits of a block of one colour, which mode 5 holds exactly at a third of the way along its line.
    pub fn solid(color: [u8; 4]) -> u128 {
        let mut endpoints = [[color; 2]; 3];
        for channel in 0..3 {
            [endpoints[0][0][channel], endpoints[0][1][channel]] = SOLID_ENDPOINTS[usize::from(color[channel])];
        }
        let block = Self {
            endpoints,
            mode: &MODE_5,
            ..Self::UNSET
        };
        block.with_indices(&[1; 16], &[0; 16])
    }

    /// Its bits, with each texel at the nearest step of its line. The texels are planes of values from 0 to 255.
    #[inline(always)]
    pub fn pack(mut self, texels: &[[f32; 16]; 4]) -> u128 {
        let Mode { line, channels, .. } = *self.mode;
        let planes = ROTATIONS[self.rotation].map(|channel| &texels[channel]);
        let indices = self.indices(planes, 0..channels, line);
        let scalar_indices = match self.mode.scalar {
            Some(scalar) => self.indices(planes, 3..4, scalar),
            None => [0; 16],
        };
        self.with_indices(&indices, &scalar_indices)
    }

    /// The indices on the lines of some channels. A line is reversed if its anchor would need a top bit.
    #[inline(always)]
    fn indices(&mut self, planes: [&[f32; 16]; 4], channels: std::ops::Range<usize>, precision: Precision) -> [u8; 16] {
        let partition = Partition::new(self.mode.subsets, self.partition);
        let max = precision.max_index() as u8;
        let mut indices = [0; 16];
        for (subset, [start, end]) in self.endpoints[..self.mode.subsets].iter_mut().enumerate() {
            let mut projections = [0.0; 16];
            let mut square = 0.0;
            for channel in channels.clone() {
                let origin = f32::from(start[channel]);
                let span = f32::from(end[channel]) - origin;
                square += span * span;
                for (projection, value) in projections.iter_mut().zip(planes[channel]) {
                    *projection += (value - origin) * span;
                }
            }
            let scale = f32::from(max) / square.max(1.0);
            let mut steps = [0; 16];
            for (step, projection) in steps.iter_mut().zip(projections) {
                *step = to_byte((projection * scale).clamp(0.0, max.into()));
            }
            let is_reversed = steps[partition.anchor_of(subset)] > max / 2;
            if is_reversed {
                start[channels.clone()].swap_with_slice(&mut end[channels.clone()]);
            }
            let flip = if is_reversed { max } else { 0 };
            for (texel, index) in indices.iter_mut().enumerate() {
                *index = if partition.subset_of(texel) == subset {
                    steps[texel] ^ flip
                } else {
                    *index
                };
            }
        }
        indices
    }

    #[inline(always)]
    fn with_indices(&self, indices: &[u8; 16], scalar_indices: &[u8; 16]) -> u128 {
        let Mode {
            number, line, scalar, ..
        } = *self.mode;
        let partition = Partition::new(self.mode.subsets, self.partition);
        let endpoints = self.endpoints[..self.mode.subsets].as_flattened();
        // The shorter indices come first.
        let is_swapped = scalar.is_some_and(|scalar| scalar.index_bits < line.index_bits);
        let mut bits = Bits::default();
        bits.put(1_u32 << number, number + 1);
        bits.put(self.partition as u32, self.mode.partition_bits);
        bits.put(self.rotation as u32, if scalar.is_some() { 2 } else { 0 });
        bits.put(is_swapped, u32::from(number == 4));
        let precisions = std::iter::repeat_n(line, self.mode.channels).chain(scalar);
        for (channel, Precision { endpoint_bits, .. }) in precisions.enumerate() {
            for endpoint in endpoints {
                bits.put(endpoint[channel] >> (8 - endpoint_bits), endpoint_bits);
            }
        }
        if line.p_bits != PBits::None {
            for endpoint in endpoints
                .iter()
                .step_by(if line.p_bits == PBits::PerLine { 2 } else { 1 })
            {
                bits.put(endpoint[0] >> (7 - line.endpoint_bits) & 1, 1);
            }
        }
        let mut planes = [Some((indices, line)), scalar.map(|scalar| (scalar_indices, scalar))];
        if is_swapped {
            planes.reverse();
        }
        for (indices, precision) in planes.into_iter().flatten() {
            bits.put_indices(indices, precision.index_bits, partition);
        }
        bits.value
    }
}

/// For each value, two ends of 7 bits whose blend at index 1 is that value.
const SOLID_ENDPOINTS: [[u8; 2]; 256] = {
    const WEIGHT: usize = 21;
    let mut table = [[0; 2]; 256];
    // The nearest pairs come last, and stay.
    let mut distance = 4;
    while distance > 0 {
        distance -= 1;
        let mut low = 0;
        while low + distance < 128 {
            let high = low + distance;
            let a = low << 1 | low >> 6;
            let b = high << 1 | high >> 6;
            table[((64 - WEIGHT) * a + WEIGHT * b + 32) >> 6] = [a as u8, b as u8];
            table[((64 - WEIGHT) * b + WEIGHT * a + 32) >> 6] = [b as u8, a as u8];
            low += 1;
        }
    }
    table
};
