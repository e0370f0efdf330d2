//! Triangles without a tangent of their own take the side, mirrored or not, of the first fan to reach them.
//!
//! That choice links one vertex to the next, so it is made on one thread, in the reference's order.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::corners::Corners;
use super::corners::flag::{MIRRORED, UNDECIDED};
use super::ring_lists::Ring;
use super::welded_mesh::WeldedMesh;

/// Rings that cannot be finished before collapsed triangles have a side.
pub struct Waiting<'a> {
    pub rings: Vec<Ring>,
    /// All threads share it. Most meshes never need it.
    pub graph: &'a OnceLock<FanGraph>,
}

impl<'a> Waiting<'a> {
    /// Adds rings, whose corners the caller then connects.
    pub fn add(&mut self, mesh: &WeldedMesh, rings: &[Ring]) -> Connector<'a> {
        self.rings.extend_from_slice(rings);
        let graph = self.graph.get_or_init(|| FanGraph::new(mesh.welded.len()));
        Connector {
            steps: &graph.steps,
            is_seed: &graph.is_seed[..graph.steps.len()],
        }
    }
}

/// The corners of the rings that have both collapsed and usable ones.
pub struct FanGraph {
    /// How far each corner's two neighbours are from it, so that the zeros of untouched memory mean none.
    steps: Vec<[AtomicU32; 2]>,
    /// 1 for the usable corners that no fan has reached.
    is_seed: Vec<AtomicU8>,
}

/// Fills a [`FanGraph`].
#[derive(Clone, Copy)]
pub struct Connector<'a> {
    steps: &'a [[AtomicU32; 2]],
    is_seed: &'a [AtomicU8],
}

impl Connector<'_> {
    /// Adds a corner, with the wrapping steps from it to its neighbours across its two spokes.
    #[inline(always)]
    pub fn connect(self, corner: u32, [onward, back]: [u32; 2], is_seed: u8) {
        self.is_seed[corner as usize].store(is_seed, Relaxed);
        self.steps[corner as usize][0].store(onward, Relaxed);
        self.steps[corner as usize][1].store(back, Relaxed);
    }
}

impl FanGraph {
    fn new(corners: usize) -> Self {
        // These conversions reuse the allocations, and leave their pages untouched.
        let steps = vec![[0; 2]; corners].into_iter();
        Self {
            steps: steps.map(|[a, b]| [AtomicU32::new(a), AtomicU32::new(b)]).collect(),
            is_seed: vec![0; corners].into_iter().map(AtomicU8::new).collect(),
        }
    }

    /// Sets the side of each collapsed triangle that a fan reaches.
    pub fn take_sides(self, corners: Corners) {
        /// Seeds are sought this many corners at a time.
        const STRIDE: usize = size_of::<u64>();
        let mut is_seed: Vec<u8> = self.is_seed.into_iter().map(AtomicU8::into_inner).collect();
        for start in (0..is_seed.len()).step_by(STRIDE) {
            let mut seeds = match is_seed[start..].first_chunk() {
                Some(&bytes) => u64::from_le_bytes(bytes),
                None => is_seed[start..]
                    .iter()
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            };
            while seeds != 0 {
                let seed = start + seeds.trailing_zeros() as usize / 8;
                seeds &= seeds - 1;
                if is_seed[seed] != 0 {
                    spread(corners, &self.steps, seed as u32, &mut is_seed);
                }
            }
        }
    }
}

/// Walks both ways round the fan of `seed`, claims the collapsed triangles that are free, and strikes off its seeds.
#[inline(always)]
fn spread(corners: Corners, steps: &[[AtomicU32; 2]], seed: u32, is_seed: &mut [u8]) {
    let side = corners.flags(seed) & MIRRORED;
    for way in [0, 1] {
        let mut corner = seed;
        while let step @ 1.. = steps[corner as usize][way].load(Relaxed) {
            corner = corner.wrapping_add(step);
            if corner == seed {
                return;
            }
            let flags = corners.flags(corner);
            if flags & UNDECIDED != 0 {
                let first = corner / 3 * 3;
                for corner in first..first + 3 {
                    // One in a ring of collapsed corners alone has its tangent by now, whose w has no flag's bit set.
                    let is_open = corners.flags(corner) & UNDECIDED != 0;
                    corners.set_flags(corner, u32::from(is_open) * (UNDECIDED | MIRRORED), side);
                }
            } else if flags & MIRRORED == side {
                is_seed[corner as usize] = 0;
            } else {
                break;
            }
        }
    }
}
