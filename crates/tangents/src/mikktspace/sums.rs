//! Hands each ring to the quickest code that can finish it.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, SimdLevel, dispatch};

use super::batch::{Batch, MAX_RING};
use super::collapsed::Waiting;
use super::fans::Fans;
use super::ring_lists::Ring;
use super::welded_mesh::WeldedMesh;

/// The lanes of the widest instruction set.
const MAX_LANES: usize = 16;

/// Replaces the contributions of `rings` by tangents. With `waiting`, collapsed triangles have no side yet, and the
/// rings that depend on it go there.
pub fn finish(mesh: &WeldedMesh, rings: &[Ring], mut waiting: Option<&mut Waiting>) {
    let others = dispatch!(SimdLevel::best(), simd => in_batches(simd, mesh, rings, waiting.as_deref_mut()));
    let mut fans = Fans::default();
    for ring in others {
        fans.finish(mesh, ring, waiting.as_deref_mut());
    }
}

/// Returns the rings that are too long or too delicate for a batch.
#[inline(always)]
fn in_batches<S: Simd>(simd: S, mesh: &WeldedMesh, rings: &[Ring], mut waiting: Option<&mut Waiting>) -> Vec<Ring> {
    let mut bins = Bins::new(rings);
    let mut batch = Batch::new(simd);
    let mut others = Vec::new();
    while let rings @ [_, ..] = bins.take(Lanes::<S>::LEN, &mut others) {
        batch.finish(mesh, rings, waiting.as_deref_mut(), &mut others);
    }
    others
}

/// Groups rings by their length, since a batch takes as long as its longest.
struct Bins<'a> {
    unsorted: std::slice::Iter<'a, Ring>,
    bins: [[Ring; MAX_LANES]; MAX_RING + 1],
    counts: [usize; MAX_RING + 1],
}

impl<'a> Bins<'a> {
    fn new(rings: &'a [Ring]) -> Self {
        Self {
            unsorted: rings.iter(),
            bins: Default::default(),
            counts: Default::default(),
        }
    }

    /// The next `count` rings, or fewer at the end. Those that it meets that are too long for a batch go to `long`.
    fn take(&mut self, count: usize, long: &mut Vec<Ring>) -> &[Ring] {
        for &ring in &mut self.unsorted {
            match ring.len as usize {
                0 => {}
                len @ ..=MAX_RING => {
                    let filled = self.counts[len];
                    self.bins[len][filled] = ring;
                    self.counts[len] = filled + 1;
                    if filled + 1 == count {
                        self.counts[len] = 0;
                        return &self.bins[len][..count];
                    }
                }
                _ => long.push(ring),
            }
        }
        // What is left is mixed, from the longest down, in the bin that no ring uses.
        let mut filled = 0;
        for len in (1..=MAX_RING).rev() {
            while filled < count && self.counts[len] > 0 {
                self.counts[len] -= 1;
                self.bins[0][filled] = self.bins[len][self.counts[len]];
                filled += 1;
            }
        }
        &self.bins[0][..filled]
    }
}
