//! Finding equal vertices.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};

/// Vertices whose table slots are fetched together, so that the cache misses overlap.
const BATCH: usize = 64;

/// A numbering in which equal vertices share a number.
#[derive(Clone, Debug)]
pub struct Weld {
    /// The new number of each vertex. Numbers are given in order of first appearance.
    pub numbers: Vec<u32>,
    /// How many distinct vertices there are.
    pub count: usize,
}

impl Weld {
    /// Welds the vertices `0..len` whose `key`s are equal. Zeros of either sign are equal, and so are like NaNs.
    #[inline]
    pub fn new<const N: usize>(len: usize, key: impl Fn(usize) -> [f32; N]) -> Self {
        // Adding zero turns -0 into +0.
        let bits = |vertex: usize| key(vertex).map(|value| (value + 0.0).to_bits());
        let hasher = Hasher::<N>::random();
        // A slot is zero, or holds a vertex plus one in its low bits and some of its hash in the rest.
        let mut slots = vec![0u32; (len + len / 3 + 1).next_power_of_two()];
        let (slot_mask, vertex_mask) = (slots.len() - 1, ((len as u64 + 1).next_power_of_two() - 1) as u32);
        let (mut numbers, mut count) = (vec![0; len], 0);
        let mut hashes = [0; BATCH];
        for start in (0..len).step_by(BATCH) {
            let batch = start..len.min(start + BATCH);
            batch.clone().zip(&mut hashes).for_each(|(vertex, hash)| *hash = hasher.hash(bits(vertex)));
            std::hint::black_box(hashes.iter().fold(0, |all, &hash| all | slots[hash as usize & slot_mask]));
            for (vertex, &hash) in batch.zip(&hashes) {
                let (mut slot, tag) = (hash as usize & slot_mask, (hash >> 32) as u32 & !vertex_mask);
                numbers[vertex] = loop {
                    if slots[slot] == 0 {
                        slots[slot] = tag | (vertex as u32 + 1);
                        count += 1;
                        break count - 1;
                    }
                    let other = (slots[slot] & vertex_mask) as usize - 1;
                    if slots[slot] & !vertex_mask == tag && bits(other) == bits(vertex) {
                        break numbers[other];
                    }
                    slot = (slot + 1) & slot_mask;
                };
            }
        }
        Self { numbers, count: count as usize }
    }

    /// Indices in the new numbering; borrowed if no vertices were equal.
    pub fn renumber<'a>(&self, indices: &'a [u32]) -> Cow<'a, [u32]> {
        if self.count == self.numbers.len() {
            return Cow::Borrowed(indices);
        }
        indices.iter().map(|&index| self.numbers[index as usize]).collect()
    }
}

/// A multilinear hash. Its factors are random so that no mesh is slow on every run; results never depend on them.
struct Hasher<const N: usize>([u64; N]);

impl<const N: usize> Hasher<N> {
    fn random() -> Self {
        let state = RandomState::new();
        Self(std::array::from_fn(|index| state.hash_one(index) | 1))
    }

    #[inline(always)]
    fn hash(&self, words: [u32; N]) -> u64 {
        let sum = (0..N).fold(0u64, |sum, index| sum.wrapping_add(self.0[index].wrapping_mul(words[index].into())));
        let mixed = (sum ^ (sum >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed ^ (mixed >> 32)
    }
}
