//! OpenEXR's ZIP compression: the even bytes and then the odd, each less the one before, deflated.
//!
//! The `exr` crate takes 2.7 times the CPU time to compress, and is slower to decompress too.

use sirocco::deflate::Level;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::fearless_simd::u8x16;
use tangentry_lanes::{SimdLevel, dispatch};

use crate::codec::Fault;

/// What a difference of zero is stored as.
const BIAS: u8 = 0x80;
const LANES: usize = 16;

pub(super) fn compress(plain: Vec<u8>) -> Vec<u8> {
    let pairs = plain.as_chunks::<2>().0;
    let mut steps: Vec<_> = pairs
        .iter()
        .map(|pair| pair[0])
        .chain(pairs.iter().map(|pair| pair[1]))
        .collect();
    for at in (1..steps.len()).rev() {
        steps[at] = steps[at].wrapping_sub(steps[at - 1]) ^ BIAS;
    }
    let deflated = sirocco::compress(sirocco::Format::Zlib, Level::new(4), &steps);
    // A reader takes a block that is no smaller for one that is not compressed.
    if deflated.len() < steps.len() { deflated } else { plain }
}

/// The `length` bytes of a block, which is even.
pub(super) fn decompress(stored: &[u8], length: usize) -> Result<Vec<u8>, Fault> {
    let mut steps = sirocco::decompress(sirocco::Format::Zlib, stored, length)?;
    if steps.len() < length {
        return Err("one of its blocks is damaged".into());
    }
    steps.resize(length.next_multiple_of(LANES), 0);
    dispatch!(SimdLevel::best(), simd => accumulate(simd, &mut steps));
    let (even, odd) = steps[..length].split_at(length / 2);
    let pairs = even.iter().zip(odd).map(|(&even, &odd)| [even, odd]);
    Ok(pairs.collect::<Vec<_>>().into_flattened())
}

/// Turns differences into bytes, by a prefix sum within each vector.
#[inline(always)]
fn accumulate<S: Simd>(simd: S, steps: &mut [u8]) {
    let mut before = BIAS;
    for bytes in steps.as_chunks_mut::<LANES>().0 {
        let mut sums = u8x16::from_slice(simd, bytes) ^ BIAS;
        sums += sums.shift_elements_right::<1>(0);
        sums += sums.shift_elements_right::<2>(0);
        sums += sums.shift_elements_right::<4>(0);
        sums += sums.shift_elements_right::<8>(0);
        (sums + before).store_slice(bytes);
        before = before.wrapping_add(sums[LANES - 1]);
    }
}
