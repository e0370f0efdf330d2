//! Dividing a ring into fans of one side, and giving each fan the sum of its shares.

use std::ops::Range;

use tangentry_lanes::Scalar;

use super::Job;
use super::corners::flag::{self, COLLAPSED, DEGENERATE, MIRRORED, TWIN};
use super::exact::Exact;
use crate::topology::{Links, spokes};
use crate::vector::{Vector, dot, tangent_along, unit};

/// What the reference leaves at a corner that no usable triangle reaches.
const UNREACHED: [f32; 4] = [1.0, 0.0, 0.0, -1.0];
const NO_FAN: u32 = u32::MAX;

/// A corner of a triangle that is not degenerate.
pub struct Member {
    pub corner: u32,
    pub flags: u32,
    /// The place in the ring of the first usable corner of its fan.
    fan: u32,
    /// Its share, and later its fan's direction: zero or not finite if there is none.
    pub vector: Vector,
}

/// Working memory for one ring at a time.
#[derive(Default)]
pub struct Fans {
    members: Vec<Member>,
    spokes: Vec<[u32; 2]>,
    links: Links,
    /// The places of the members of one fan.
    fan: Vec<usize>,
    exact: Exact,
}

impl Fans {
    /// Finishes the rings of `vertices`, but returns those that must wait for collapsed triangles to take a side.
    pub fn finish_block(job: &Job, vertices: Range<usize>) -> Vec<u32> {
        let (mut fans, mut waiting) = (Self::default(), Vec::new());
        for vertex in vertices {
            let ring = job.rings.of(vertex);
            fans.load(job, ring);
            let collapsed = fans.members.iter().filter(|member| member.flags & COLLAPSED != 0).count();
            if collapsed == fans.members.len() {
                ring.iter().for_each(|&corner| job.corners.set(corner, UNREACHED));
            } else if collapsed == 0 {
                fans.finish(job, ring);
            } else {
                waiting.push(vertex as u32);
            }
        }
        waiting
    }

    /// Finishes rings that have waited.
    pub fn finish_all(job: &Job, vertices: &[u32]) {
        let mut fans = Self::default();
        for &vertex in vertices {
            let ring = job.rings.of(vertex as usize);
            fans.load(job, ring);
            fans.finish(job, ring);
        }
    }

    fn load(&mut self, job: &Job, ring: &[u32]) {
        self.members.clear();
        for &corner in ring {
            let [x, y, z, flags] = job.corners.get(corner);
            if flags.to_bits() & DEGENERATE == 0 {
                self.members.push(Member { corner, flags: flags.to_bits(), fan: NO_FAN, vector: [x, y, z].into() });
            }
        }
    }

    fn finish(&mut self, job: &Job, ring: &[u32]) {
        self.spokes.clear();
        self.spokes.extend(self.members.iter().map(|member| spokes(job.welded, member.corner)));
        self.links.clear();
        self.links.add(&self.spokes);
        for seed in 0..self.members.len() {
            if self.members[seed].fan == NO_FAN && self.members[seed].flags & COLLAPSED == 0 {
                self.gather_fan(seed);
                self.sum_fan(job);
            }
        }
        self.merge_twins();
        self.write(job, ring);
    }

    fn gather_fan(&mut self, seed: usize) {
        let side = self.members[seed].flags & MIRRORED;
        self.members[seed].fan = seed as u32;
        self.fan.clear();
        self.fan.push(seed);
        for walk in self.links.walks(seed) {
            for place in walk {
                let member = &mut self.members[place];
                if member.fan != NO_FAN || member.flags & MIRRORED != side {
                    break;
                }
                member.fan = seed as u32;
                self.fan.push(place);
            }
        }
    }

    fn sum_fan(&mut self, job: &Job) {
        let zero = Vector::splat(Scalar(0.0));
        let (mut sum, mut magnitudes, mut flags) = (zero, zero, 0);
        for &place in &self.fan {
            let member = &self.members[place];
            sum = sum + member.vector;
            magnitudes = magnitudes + Vector::from(<[f32; 3]>::from(member.vector).map(f32::abs));
            flags |= member.flags;
        }
        let square = dot(sum, sum).0;
        let cancels = square < dot(magnitudes, magnitudes).0 / 64.0;
        if flag::may_oppose(flags) || cancels || !square.is_normal() || self.parts_twins() {
            self.fan.sort_unstable();
            return self.exact.sum(job.geometry, &mut self.members, &self.fan);
        }
        let direction = unit(sum);
        self.fan.iter().for_each(|&place| self.members[place].vector = direction);
    }

    /// Whether the fan holds one twin without the other. Their mean may cancel, which magnifies any rounding.
    fn parts_twins(&self) -> bool {
        let parted = |place: usize| {
            self.members
                .get(place)
                .is_some_and(|twin| twin.flags & TWIN != 0 && twin.fan != self.members[place - 1].fan)
        };
        self.fan.iter().any(|&place| parted(place) || parted(place + 1))
    }

    /// A quad has one tangent at each end of its diagonal, even where its halves are in different fans.
    fn merge_twins(&mut self) {
        for place in 1..self.members.len() {
            let [first, second] = &mut self.members[place - 1..=place] else { continue };
            if second.flags & TWIN == 0 {
                continue;
            }
            let vector = match (first.fan, second.fan) {
                (NO_FAN, _) => second.vector,
                (_, NO_FAN) => first.vector,
                _ if first.vector == second.vector => first.vector,
                _ => unit(first.vector + second.vector),
            };
            let later = if first.fan.wrapping_add(1) > second.fan.wrapping_add(1) { &*first } else { &*second };
            let (fan, flags) = (later.fan, later.flags);
            for member in [first, second] {
                (member.vector, member.fan, member.flags) = (vector, fan, flags);
            }
        }
    }

    fn write(&self, job: &Job, ring: &[u32]) {
        let tangent = |member: &Member| {
            if member.fan == NO_FAN {
                return UNREACHED;
            }
            let ([x, y, z], w) = (member.vector.into(), flag::sign(member.flags));
            if (dot(member.vector, member.vector).0 - 1.0).abs() < 1e-6 {
                return [x, y, z, w];
            }
            let normal = job.geometry.normals.get(job.geometry.vertex_of(member.corner as usize));
            tangent_along(member.vector, normal.into(), w)
        };
        if self.members.len() < ring.len() {
            // Corners of degenerate triangles copy the first other corner at their vertex.
            let first = tangent(&self.members[0]);
            ring.iter().for_each(|&corner| job.corners.set(corner, first));
        }
        self.members.iter().for_each(|member| job.corners.set(member.corner, tangent(member)));
    }
}
