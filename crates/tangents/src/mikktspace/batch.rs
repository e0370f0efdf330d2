//! Small rings, one in each SIMD lane: the work of [`Fans`](super::fans::Fans) with no branch on the mesh's values.
//!
//! Slot `i` holds the `i`th corner of every ring, and a set of a ring's corners is a mask with bit `i` for that slot.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};

use super::collapsed::{Connector, Waiting};
use super::corners::DEFAULT_TANGENT;
use super::corners::flag::{self, COLLAPSED, DEGENERATE, MIRRORED, TWIN};
use super::opposition::{key, may_oppose_lanes};
use super::ring_lists::Ring;
use super::transpose::{row_mut, transpose_blocks};
use super::welded_mesh::WeldedMesh;
use crate::vector::{MIN_LENGTH, dot, max_abs};

/// The most corners in a ring. The work grows with its square.
pub const MAX_RING: usize = 12;
/// How much shorter than its terms together a sum may be. It magnifies their rounding errors by less than 60 times.
const MAX_CANCELLATION: f32 = 32.0;

#[derive(Clone, Copy)]
struct Slot<S: Simd> {
    /// A ring that has run out of corners repeats its last, as a degenerate one.
    corner: S::u32s,
    /// What the mesh holds at those corners.
    rows: [Lanes<S>; 4],
    contribution: V3<Lanes<S>>,
    flags: S::u32s,
    /// The vertices that come after and before the corner in its triangle.
    spokes: [S::u32s; 2],
    /// The set of the one corner across the first spoke, or an empty set.
    neighbour: S::u32s,
    /// Some of the corners that it is joined to; see [`Batch::join`].
    joined: S::u32s,
    /// The corners of its fan, or none if it is in no fan.
    fan: S::u32s,
    /// The largest component of the contribution.
    weight: Lanes<S>,
    u_key: S::u32s,
    tangent: V3<Lanes<S>>,
    sign: Lanes<S>,
}

impl<S: Simd> Slot<S> {
    #[inline(always)]
    fn tangent_in(&self, lane: usize) -> [f32; 4] {
        let V3 { x, y, z } = &self.tangent;
        [x, y, z, &self.sign].map(|number| number.0.as_slice()[lane])
    }
}

/// Working memory for as many rings as there are lanes.
pub struct Batch<S: Simd> {
    simd: S,
    slots: [Slot<S>; MAX_RING],
    /// The length of the longest ring.
    len: usize,
    /// The sets of the corners that are not degenerate, of those among them that are not collapsed, and of all
    /// that are mirrored.
    members: S::u32s,
    usable: S::u32s,
    mirrored: S::u32s,
}

#[inline(always)]
fn lacks<S: Simd>(set: S::u32s, bits: S::u32s) -> S::mask32s {
    (set & bits).simd_eq(0)
}

#[inline(always)]
fn lacks_flag<S: Simd>(flags: S::u32s, flag: u32) -> S::mask32s {
    (flags & flag).simd_eq(0)
}

#[inline(always)]
fn lowest_bit<S: Simd>(set: S::u32s) -> S::u32s {
    set & !(set - 1)
}

/// The vector where the mask holds, and zero elsewhere.
#[inline(always)]
fn only<F: Number>(mask: F::Mask, vector: V3<F>) -> V3<F> {
    V3::select(mask, vector, V3::splat(vector.x.constant(0.0)))
}

#[inline(always)]
fn splat_vector<S: Simd>(simd: S, [x, y, z, _]: [f32; 4]) -> V3<Lanes<S>> {
    V3::new(Lanes::splat(simd, x), Lanes::splat(simd, y), Lanes::splat(simd, z))
}

impl<S: Simd> Batch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let none = S::u32s::splat(simd, 0);
        let zero = Lanes::splat(simd, 0.0);
        let slot = Slot {
            corner: none,
            rows: [zero; 4],
            contribution: V3::splat(zero),
            flags: none,
            spokes: [none; 2],
            neighbour: none,
            joined: none,
            fan: none,
            weight: zero,
            u_key: none,
            tangent: V3::splat(zero),
            sign: zero,
        };
        Self {
            simd,
            slots: [slot; MAX_RING],
            len: 0,
            members: none,
            usable: none,
            mirrored: none,
        }
    }

    /// Finishes `rings`, of which there are at most as many as lanes, from the longest down, but adds to `delicate` those whose sums need
    /// more care. With `waiting`, they all go there instead if any has both collapsed and usable corners.
    #[inline(always)]
    pub fn finish(
        &mut self,
        mesh: &WeldedMesh,
        rings: &[Ring],
        waiting: Option<&mut Waiting>,
        delicate: &mut Vec<Ring>,
    ) {
        self.load_contributions(mesh, rings);
        let has_usable = self.usable.simd_ne(0);
        if has_usable.all_false() {
            return self.store_default(mesh, rings.len());
        }
        self.load_spokes(mesh);
        self.link();
        let is_mixed = has_usable & self.members.simd_ne(self.usable);
        if let Some(waiting) = waiting
            && is_mixed.any_true()
        {
            return self.connect(is_mixed, waiting.add(mesh, rings));
        }
        self.join();
        let is_delicate = (self.sum_fans() | self.has_special_pairs()).to_bitmask();
        self.fill_gaps();
        for (lane, &ring) in rings.iter().enumerate().take(Lanes::<S>::LEN) {
            if is_delicate >> lane & 1 == 0 {
                self.store(mesh, lane, ring);
            } else {
                delicate.push(ring);
            }
        }
    }

    #[inline(always)]
    fn load_contributions(&mut self, mesh: &WeldedMesh, rings: &[Ring]) {
        let none = S::u32s::splat(self.simd, 0);
        // Spare lanes repeat the first ring.
        let mut cursors = S::u32s::splat(self.simd, rings[0].first);
        let mut lens = S::u32s::splat(self.simd, rings[0].len);
        for ((cursor, len), ring) in cursors.as_mut_slice().iter_mut().zip(lens.as_mut_slice()).zip(rings) {
            *cursor = ring.first;
            *len = ring.len;
        }
        self.len = rings[0].len as usize;
        let corners = mesh.corners;
        let next = mesh.rings.next.as_slice();
        for slot in &mut self.slots[..self.len] {
            for (lane, cursor) in cursors.as_mut_slice().iter_mut().enumerate() {
                slot.corner.as_mut_slice()[lane] = *cursor;
                *row_mut(&mut slot.rows, lane) = corners.get(*cursor);
                *cursor = next[*cursor as usize];
            }
        }
        let mut members = none;
        let mut usable = none;
        let mut mirrored = none;
        let mut bit = none + 1;
        for slot in &mut self.slots[..self.len] {
            let [x, y, z, flags] = transpose_blocks(slot.rows);
            let flags = lens.simd_eq(0).select(none + DEGENERATE, flags.0.to_bits());
            let is_usable = lacks_flag::<S>(flags, DEGENERATE | COLLAPSED);
            slot.flags = flags;
            slot.contribution = only(is_usable, V3::new(x, y, z));
            members |= lacks_flag::<S>(flags, DEGENERATE).select(bit, none);
            usable |= is_usable.select(bit, none);
            mirrored |= lacks_flag::<S>(flags, MIRRORED).select(none, bit);
            bit += bit;
            lens = lens.max(1) - 1;
        }
        self.members = members;
        self.usable = usable;
        self.mirrored = mirrored;
    }

    #[inline(always)]
    fn load_spokes(&mut self, mesh: &WeldedMesh) {
        let welded = mesh.welded;
        for slot in &mut self.slots[..self.len] {
            let corner = slot.corner;
            // SIMD has no division. Adding the halves of a number keeps its remainder by 3, and for what is left,
            // 683 / 2^11 is near enough to a third.
            let folded = (corner >> 16) + (corner & 0xFFFF);
            let folded = (folded >> 8) + (folded & 0xFF);
            let offset = folded - ((folded * 683) >> 11) * 3;
            let after = offset.simd_eq(2).select(corner - 2, corner + 1);
            let before = offset.simd_eq(0).select(corner + 2, corner - 1);
            slot.spokes = [after, before];
        }
        for slot in &mut self.slots[..self.len] {
            for spoke in &mut slot.spokes {
                for end in spoke.as_mut_slice() {
                    *end = welded[*end as usize];
                }
            }
        }
    }

    /// Finds each member's neighbour, by the rule of [`Links`](crate::topology::Links).
    #[inline(always)]
    fn link(&mut self) {
        let none = S::u32s::splat(self.simd, 0);
        let slots = &mut self.slots[..self.len];
        let mut free = self.members;
        for index in 0..slots.len() {
            let leaving = slots[index].spokes[0];
            let mut matches = none;
            for other in slots.iter().rev() {
                // A mask's lanes are -1 where it holds.
                let is_match: S::u32s = other.spokes[1].simd_eq(leaving).to_vector().bitcast();
                matches = matches + matches - is_match;
            }
            let slot = &mut slots[index];
            slot.neighbour = lacks_flag::<S>(slot.flags, DEGENERATE).select(lowest_bit::<S>(matches & free), none);
            free ^= slot.neighbour;
        }
    }

    #[inline(always)]
    fn connect(&self, is_mixed: S::mask32s, connector: Connector) {
        let none = S::u32s::splat(self.simd, 0);
        let slots = &self.slots[..self.len];
        // Backwards, so that a ring's last corner replaces its repeats.
        for (index, slot) in slots.iter().enumerate().rev() {
            let bit = S::u32s::splat(self.simd, 1 << index);
            let mut other_bit = none + 1;
            let mut onward = slot.corner;
            let mut back = slot.corner;
            for other in slots {
                onward = slot.neighbour.simd_eq(other_bit).select(other.corner, onward);
                back = other.neighbour.simd_eq(bit).select(other.corner, back);
                other_bit += other_bit;
            }
            let corner = slot.corner;
            let onward = onward - corner;
            let back = back - corner;
            let is_seed = (is_mixed & !lacks::<S>(self.usable, bit)).select(none + 1, none);
            for lane in 0..Lanes::<S>::LEN {
                let steps = [onward.as_slice()[lane], back.as_slice()[lane]];
                connector.connect(corner.as_slice()[lane], steps, is_seed.as_slice()[lane] as u8);
            }
        }
    }

    /// Joins neighbours of one side. Each corner's set is passed on to the later ones that it overlaps, so that the
    /// last of a fan holds it all.
    #[inline(always)]
    fn join(&mut self) {
        let none = S::u32s::splat(self.simd, 0);
        let mut slots = &mut self.slots[..self.len];
        let mut bit = none + 1;
        for slot in slots.iter_mut() {
            let same_side = lacks_flag::<S>(slot.flags, MIRRORED).select(!self.mirrored, self.mirrored);
            slot.joined = bit | slot.neighbour & same_side;
            bit += bit;
        }
        while let Some((slot, later)) = slots.split_first_mut() {
            for other in later.iter_mut() {
                other.joined |= lacks::<S>(other.joined, slot.joined).select(none, slot.joined);
            }
            slots = later;
        }
    }

    /// Gives each fan its direction, one fan of every ring at a time. Returns the rings in which that is not reliable.
    #[inline(always)]
    fn sum_fans(&mut self) -> S::mask32s {
        let none = S::u32s::splat(self.simd, 0);
        let zero = Lanes::splat(self.simd, 0.0);
        let slots = &mut self.slots[..self.len];
        let mut unreliable = S::mask32s::splat(self.simd, false);
        for slot in slots.iter_mut() {
            let is_usable = lacks_flag::<S>(slot.flags, DEGENERATE | COLLAPSED);
            slot.u_key = key(slot.contribution);
            slot.weight = max_abs(slot.contribution);
            slot.fan = none;
            slot.tangent = V3::splat(zero);
            // A corner without an angle has lost its direction, which may be opposite to another.
            unreliable |= is_usable & !slot.weight.above(MIN_LENGTH);
        }
        let mut remaining = self.usable;
        while remaining.simd_ne(0).any_true() {
            let seed = lowest_bit::<S>(remaining);
            let mut fan = none;
            for slot in slots.iter() {
                fan = lacks::<S>(slot.joined, seed).select(fan, slot.joined);
            }
            let mut sum = V3::splat(zero);
            let mut weight = zero;
            for slot in slots.iter() {
                let is_outside = lacks::<S>(slot.joined, fan);
                sum = sum + only(!is_outside, slot.contribution);
                weight = weight + Lanes::select(is_outside, zero, slot.weight);
            }
            let length = dot(sum, sum).sqrt();
            // Dividing turns a vector along an axis into exactly that axis.
            let direction = V3::new(sum.x / length, sum.y / length, sum.z / length);
            let is_sound = weight.less(max_abs(sum) * MAX_CANCELLATION) & length.above(MIN_LENGTH);
            unreliable |= fan.simd_ne(0) & !is_sound;
            for slot in slots.iter_mut() {
                let is_outside = lacks::<S>(slot.joined, fan);
                // A select would become a masked store, which is very slow on AMD processors.
                slot.tangent = slot.tangent + only(!is_outside, direction);
                slot.fan |= is_outside.select(none, fan);
            }
            remaining &= !fan;
        }
        unreliable
    }

    /// The rings with twins in different fans, or with two corners of one fan that may be opposite in u or in v.
    #[inline(always)]
    fn has_special_pairs(&self) -> S::mask32s {
        let mut found = S::mask32s::splat(self.simd, false);
        let mut slots = &self.slots[..self.len];
        let mut later_usable = self.usable;
        while let [slot, later @ ..] = slots
            && let Some(next) = later.first()
        {
            found |= !lacks_flag::<S>(next.flags, TWIN) & next.fan.simd_ne(slot.fan);
            let v_key = slot.flags & !flag::ALL;
            let mut opposed = S::u32s::splat(self.simd, 0);
            for other in later.iter().rev() {
                let in_u = may_oppose_lanes::<S>(slot.u_key, other.u_key);
                let in_v = may_oppose_lanes::<S>(v_key, other.flags);
                let is_opposed: S::u32s = (in_u | in_v).to_vector().bitcast();
                opposed = opposed + opposed - is_opposed;
            }
            let is_unusable = lacks_flag::<S>(later_usable, 1);
            later_usable >>= 1;
            let later_in_fan = slot.fan >> (self.len - later.len()) as u32;
            found |= !(is_unusable | lacks::<S>(opposed, later_usable & later_in_fan));
            slots = later;
        }
        found
    }

    /// Sets the signs, and the tangents of corners that are in no fan.
    #[inline(always)]
    fn fill_gaps(&mut self) {
        let default = splat_vector(self.simd, DEFAULT_TANGENT);
        let minus_one = Lanes::splat(self.simd, -1.0);
        for slot in &mut self.slots[..self.len] {
            let is_alone = slot.fan.simd_eq(0);
            slot.tangent = slot.tangent + only(is_alone, default);
            slot.sign = Lanes::select(lacks_flag::<S>(slot.flags, MIRRORED) & !is_alone, -minus_one, minus_one);
        }
    }

    #[inline(always)]
    fn store(&self, mesh: &WeldedMesh, lane: usize, ring: Ring) {
        let corners = mesh.corners;
        let slots = &self.slots[..ring.len as usize];
        for slot in slots {
            corners.set(slot.corner.as_slice()[lane], slot.tangent_in(lane));
        }
        // Corners of degenerate triangles copy the first other corner at their vertex.
        let members = self.members.as_slice()[lane];
        if members != 0 && members != (1 << ring.len) - 1 {
            let tangent = slots[members.trailing_zeros() as usize].tangent_in(lane);
            for (index, slot) in slots.iter().enumerate() {
                if members >> index & 1 == 0 {
                    corners.set(slot.corner.as_slice()[lane], tangent);
                }
            }
        }
    }

    #[inline(always)]
    fn store_default(&self, mesh: &WeldedMesh, lanes: usize) {
        let corners = mesh.corners;
        for slot in &self.slots[..self.len] {
            for &corner in &slot.corner.as_slice()[..lanes] {
                corners.set(corner, DEFAULT_TANGENT);
            }
        }
    }
}
