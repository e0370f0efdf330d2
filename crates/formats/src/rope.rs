//! The bytes of a file that is being put together, in pieces that are not copied until it is written.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use bytes::Bytes;
use tangentry_io::{Error, Staged, holds};

#[derive(Default)]
pub struct Rope {
    /// Each piece after the offset at which it ends.
    pieces: Vec<(usize, Bytes)>,
}

impl Rope {
    pub fn len(&self) -> usize {
        self.pieces.last().map_or(0, |&(end, _)| end)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn push(&mut self, piece: impl Into<Bytes>) {
        let piece = piece.into();
        if !piece.is_empty() {
            self.pieces.push((self.len() + piece.len(), piece));
        }
    }

    /// Adds zeros until it has this length.
    pub fn pad_to(&mut self, length: usize) {
        self.push(vec![0; length - self.len()]);
    }

    pub fn append(&mut self, other: Self) {
        other.pieces.into_iter().for_each(|(_, piece)| self.push(piece));
    }

    /// A part of it, unless that runs past the end.
    pub fn slice(&self, range: Range<usize>) -> Option<Self> {
        let first = self.pieces.partition_point(|&(end, _)| end <= range.start);
        let mut part = Self::default();
        for (end, piece) in &self.pieces[first..] {
            let start = end - piece.len();
            if start >= range.end {
                break;
            }
            part.push(piece.slice(range.start.max(start) - start..range.end.min(*end) - start));
        }
        (range.end <= self.len()).then_some(part)
    }

    pub fn to_vec(&self) -> Vec<u8> {
        Vec::from_iter(self.pieces.iter().map(|(_, piece)| &piece[..])).concat()
    }

    /// Whether the file is on the disk with these very bytes.
    pub fn is_in(&self, path: &Path) -> bool {
        let same_length = path.metadata().is_ok_and(|file| file.len() == self.len() as u64);
        same_length && holds(path, &self.to_vec())
    }

    pub fn stage(&self, path: &Path, staged: &mut Staged) -> Result<(), Error> {
        staged.add_with(path, |file| {
            self.pieces.iter().try_for_each(|(_, piece)| file.write_all(piece))
        })
    }
}

impl<T: Into<Bytes>> From<T> for Rope {
    fn from(bytes: T) -> Self {
        let mut rope = Self::default();
        rope.push(bytes);
        rope
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slice_is_that_of_the_joined_pieces() {
        let whole = Vec::from_iter(0..9);
        let mut rope = Rope::default();
        for piece in [0..1, 1..1, 1..5, 5..7, 7..9] {
            rope.push(whole[piece].to_vec());
        }
        for end in 0..=whole.len() + 1 {
            for start in 0..=end {
                let part = rope.slice(start..end).map(|part| part.to_vec());
                assert_eq!(part.as_deref(), whole.get(start..end), "{start}..{end}");
            }
        }
    }
}
