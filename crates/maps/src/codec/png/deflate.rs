//! DEFLATE (RFC 1951) for filtered pixels: a Huffman code made for each band, and runs of zeros.
//!
//! The residuals of a picture are noise or nothing, so a search for other repeats costs most of a general
//! compressor's time and finds little. On real normal maps and renders, the fastest levels of sirocco and libdeflate
//! and zlib-rs's run-length mode take 2.5 to 8 times the CPU time, for sizes from 1% smaller to 11% larger. fdeflate
//! takes 1.1 to 2.2 times as long for 5 to 61% more bytes, and cannot be run on bands in parallel.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Bytes, the end of a block, and the lengths of repeats.
const SYMBOLS: usize = 286;
const END_OF_BLOCK: usize = 256;
/// The longest code. Four such fit in a 64-bit word beside what is left of a byte.
const MAX_CODE_LENGTH: u8 = 14;
const MIN_MATCH: usize = 3;
const MAX_MATCH: usize = 258;

/// Deflates `data` as one block that ends on a byte boundary, so that more can follow unless it `is_last`.
pub(super) fn deflate(data: &[u8], is_last: bool) -> Vec<u8> {
    let runs = zero_runs(data);
    let starts = std::iter::once(0).chain(runs.iter().map(|run| run.end));
    let pieces = starts
        .zip(runs.iter().cloned())
        .map(|(start, run)| (&data[start..run.start], run.len()));
    let counts = count_symbols(pieces.clone());
    let lengths = code_lengths(counts);
    let codes = canonical_codes(&lengths);
    // A repeat has up to 5 further bits of length and one of distance.
    let max_bits = |symbol: usize| counts[symbol] as usize * (usize::from(lengths[symbol]) + 6 * (symbol >> 8));
    let mut bytes = vec![0; (0..SYMBOLS).map(max_bits).sum::<usize>() / 8 + SYMBOLS];
    let mut bits = BitWriter {
        bytes: &mut bytes,
        at: 0,
        word: 0,
        count: 0,
    };
    write_header(&mut bits, &lengths, is_last);
    for (literals, zeros) in pieces {
        bits.put_literals(literals, &codes);
        for (symbol, extra, extra_bits) in repeats(zeros) {
            bits.push(codes[symbol]);
            // The code of distance 1 is a single zero bit.
            bits.put(extra, extra_bits + 1);
        }
    }
    bits.push(codes[END_OF_BLOCK]);
    if is_last {
        bits.align();
    } else {
        // An empty stored block brings the stream to a byte boundary.
        bits.put(0, 3);
        bits.align();
        bits.put(0xFFFF_0000, 32);
    }
    let length = bits.at;
    bytes.truncate(length);
    bytes
}

/// The runs of zeros that each repeat the zero before them, and last an empty run at the end. Only runs that
/// cover an aligned word are sought; shorter ones cost little as literals.
fn zero_runs(data: &[u8]) -> Vec<Range<usize>> {
    let words = data.as_chunks::<8>().0;
    let mut next = 0;
    let mut runs = Vec::new();
    let zeros = |bytes: &mut dyn Iterator<Item = &u8>| bytes.take_while(|&&byte| byte == 0).count();
    while let Some(skipped) = words[next..].iter().position(|word| *word == [0; 8]) {
        let first = next + skipped;
        next = first + words[first..].iter().take_while(|word| **word == [0; 8]).count();
        let start = 8 * first - zeros(&mut data[..8 * first].iter().rev());
        runs.push(start + 1..8 * next + zeros(&mut data[8 * next..].iter()));
    }
    runs.push(data.len()..data.len());
    runs
}

/// The repeats that make a run: each one's symbol, and the value and count of its extra bits.
fn repeats(mut left: usize) -> impl Iterator<Item = (usize, u64, u32)> {
    std::iter::from_fn(move || {
        let length = match left {
            0 => return None,
            1..=MAX_MATCH => left,
            _ => MAX_MATCH.min(left - MIN_MATCH),
        };
        left -= length;
        if length == MAX_MATCH {
            return Some((SYMBOLS - 1, 0, 0));
        }
        // Each four symbols after the first eight take one more extra bit.
        let offset = length - MIN_MATCH;
        let extra_bits = (offset | 4).ilog2() - 2;
        let symbol = END_OF_BLOCK + 1 + 4 * extra_bits as usize + (offset >> extra_bits);
        Some((symbol, offset as u64 & ((1 << extra_bits) - 1), extra_bits))
    })
}

fn count_symbols<'a>(pieces: impl Iterator<Item = (&'a [u8], usize)>) -> [u32; SYMBOLS] {
    // With one table, each of a string of equal bytes would wait for the count before it.
    let mut tables = [[0_u32; SYMBOLS]; 8];
    tables[0][END_OF_BLOCK] = 1;
    for (literals, zeros) in pieces {
        let (words, rest) = literals.as_chunks::<8>();
        let mut count = |bytes: &[u8]| {
            for (table, &byte) in tables.iter_mut().zip(bytes) {
                table[usize::from(byte)] = table[usize::from(byte)].wrapping_add(1);
            }
        };
        words.iter().for_each(|word| count(word));
        count(rest);
        for (symbol, ..) in repeats(zeros) {
            tables[0][symbol] += 1;
        }
    }
    std::array::from_fn(|symbol| tables.iter().map(|table| table[symbol]).sum())
}

/// Huffman's code lengths. Rare symbols are counted as commoner until no code is too long.
fn code_lengths(counts: [u32; SYMBOLS]) -> [u8; SYMBOLS] {
    let mut floor = 1 + (counts.iter().sum::<u32>() >> (MAX_CODE_LENGTH + 1));
    loop {
        let used = counts.into_iter().zip(0_usize..).filter(|&(count, _)| count > 0);
        let mut nodes: BinaryHeap<_> = used
            .map(|(count, symbol)| Reverse((count.max(floor), symbol)))
            .collect();
        let mut parents = vec![None; SYMBOLS];
        while let (Some(Reverse(a)), Some(Reverse(b))) = (nodes.pop(), nodes.pop()) {
            parents[a.1] = Some(parents.len());
            parents[b.1] = Some(parents.len());
            nodes.push(Reverse((a.0 + b.0, parents.len())));
            parents.push(None);
        }
        let mut depths = vec![0; parents.len()];
        for (node, parent) in parents.into_iter().enumerate().rev() {
            depths[node] = parent.map_or(0, |parent| depths[parent] + 1);
        }
        if depths.iter().all(|&depth| depth <= MAX_CODE_LENGTH) {
            return std::array::from_fn(|symbol| depths[symbol]);
        }
        floor *= 2;
    }
}

/// A symbol's bits, first bit lowest, and how many they are.
type Code = (u16, u8);

fn canonical_codes(lengths: &[u8; SYMBOLS]) -> [Code; SYMBOLS] {
    let mut codes = [(0, 0); SYMBOLS];
    let mut next = 0_u16;
    for length in 1..=MAX_CODE_LENGTH {
        for (code, _) in codes.iter_mut().zip(lengths).filter(|&(_, &own)| own == length) {
            *code = (next.reverse_bits() >> (16 - length), length);
            next += 1;
        }
        next <<= 1;
    }
    codes
}

/// Starts a block with a dynamic code, whose lengths are listed in four bits each.
fn write_header(bits: &mut BitWriter, lengths: &[u8; SYMBOLS], is_last: bool) {
    const DYNAMIC: u64 = 2;
    const DISTANCE_LENGTHS: [u8; 2] = [1, 1];
    bits.put(u64::from(is_last) | DYNAMIC << 1, 3);
    bits.put(SYMBOLS as u64 - 257, 5);
    bits.put(DISTANCE_LENGTHS.len() as u64 - 1, 5);
    bits.put(19 - 4, 4);
    // The first three of the 19 symbols for lengths abbreviate repeats, and are not used.
    for index in 0..19 {
        bits.put(if index < 3 { 0 } else { 4 }, 3);
    }
    for length in lengths.iter().chain(&DISTANCE_LENGTHS) {
        bits.put((length.reverse_bits() >> 4).into(), 4);
    }
}

/// Bits on their way into a buffer that has a word to spare.
struct BitWriter<'a> {
    bytes: &'a mut [u8],
    at: usize,
    word: u64,
    count: u32,
}

impl BitWriter<'_> {
    /// Adds a code without writing it out.
    #[inline(always)]
    fn push(&mut self, (code, length): Code) {
        self.word |= u64::from(code) << self.count;
        self.count += u32::from(length);
    }

    /// Adds `count` bits, and writes out every whole byte.
    #[inline(always)]
    fn put(&mut self, value: u64, count: u32) {
        self.word |= value << self.count;
        self.count += count;
        self.bytes[self.at..self.at + 8].copy_from_slice(&self.word.to_le_bytes());
        self.at += self.count as usize / 8;
        self.word >>= self.count & 56;
        self.count %= 8;
    }

    fn align(&mut self) {
        self.put(0, self.count.next_multiple_of(8) - self.count);
    }

    fn put_literals(&mut self, literals: &[u8], codes: &[Code; SYMBOLS]) {
        let (fours, rest) = literals.as_chunks::<4>();
        // The wider instruction sets shift by any register, and a copy of the state stays in registers.
        (self.at, self.word, self.count) = vectorized!({
            let mut bits = BitWriter {
                bytes: &mut *self.bytes,
                ..*self
            };
            for four in fours {
                four.iter().for_each(|&byte| bits.push(codes[usize::from(byte)]));
                bits.put(0, 0);
            }
            rest.iter().for_each(|&byte| bits.push(codes[usize::from(byte)]));
            bits.put(0, 0);
            (bits.at, bits.word, bits.count)
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn assert_round_trip(data: &[u8]) {
        let stream = [deflate(data, false), deflate(data, true)].concat();
        assert!(sirocco::decompress(sirocco::Format::Deflate, &stream, usize::MAX).unwrap() == data.repeat(2));
    }

    #[test]
    fn runs_of_every_length_survive() {
        (0..800).for_each(|length| assert_round_trip(&[vec![1; length % 9], vec![0; length + 1]].concat()));
    }

    #[test]
    fn counts_that_would_make_long_codes_survive() {
        assert_round_trip(
            &(0..18)
                .flat_map(|power| vec![power + 1; 1 << power])
                .collect::<Vec<u8>>(),
        );
    }

    proptest! {
        #![proptest_config(tangentry_testing::seeded(64))]

        #[test]
        fn any_mix_of_bytes_and_runs_survives(pieces: Vec<(Vec<u8>, u8)>) {
            let pieces = pieces.into_iter().flat_map(|(bytes, zeros)| [bytes, vec![0; zeros.into()]].concat());
            assert_round_trip(&pieces.chain([7]).collect::<Vec<u8>>());
        }
    }
}
