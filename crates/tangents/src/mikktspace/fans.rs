//! Dividing a ring of any size into fans of one side, and giving each fan the sum of its contributions.

use tangentry_lanes::Scalar;

use super::collapsed::{Connector, Waiting};
use super::corners::DEFAULT_TANGENT;
use super::corners::flag::{self, COLLAPSED, DEGENERATE, MIRRORED, TWIN};
use super::exact::{Exact, MAX_SEARCHED_FAN};
use super::opposition::may_oppose;
use super::ring_lists::Ring;
use super::welded_mesh::WeldedMesh;
use crate::topology::{Links, spokes};
use crate::vector::{MIN_LENGTH, Vector, dot, quick_direction, tangent_along, unit};

/// The cosine of the widest angle between a sum and a contribution. Within it, even a long sum hardly magnifies
/// rounding errors, and no two contributions are opposite.
const MIN_COSINE: f32 = 0.25;
const NO_FAN: u32 = u32::MAX;

/// A corner of a triangle that is not degenerate.
pub struct Member {
    pub corner: u32,
    pub flags: u32,
    /// The index in the ring of the first usable corner of its fan.
    fan: u32,
    /// Its contribution, and later its fan's direction: zero or not finite if there is none.
    pub vector: Vector,
}

impl Member {
    #[inline(always)]
    fn tangent(&self, mesh: &WeldedMesh) -> [f32; 4] {
        let [x, y, z] = self.vector.into();
        let w = flag::sign(self.flags);
        if self.fan == NO_FAN {
            DEFAULT_TANGENT
        } else if (dot(self.vector, self.vector).0 - 1.0).abs() < 1e-6 {
            [x, y, z, w]
        } else {
            let normal = mesh.geometry.normals.get(mesh.geometry.vertex_of(self.corner as usize));
            tangent_along(self.vector, normal.into(), w)
        }
    }
}

/// Working memory for one ring at a time.
#[derive(Default)]
pub struct Fans {
    members: Vec<Member>,
    spokes: Vec<[u32; 2]>,
    links: Links,
    /// The indices of the members of one fan.
    fan: Vec<usize>,
    v_keys: Vec<u32>,
    exact: Exact,
}

impl Fans {
    /// Finishes a ring. With `waiting`, it goes there instead if it has both collapsed and usable corners.
    pub fn finish(&mut self, mesh: &WeldedMesh, ring: Ring, waiting: Option<&mut Waiting>) {
        self.load(mesh, ring);
        let is_collapsed = |member: &Member| member.flags & COLLAPSED != 0;
        if self.members.iter().all(is_collapsed) {
            return fill(mesh, ring, DEFAULT_TANGENT);
        }
        self.link(mesh);
        if let Some(waiting) = waiting
            && self.members.iter().any(is_collapsed)
        {
            return self.connect(waiting.add(mesh, &[ring]));
        }
        for seed in 0..self.members.len() {
            if self.members[seed].fan == NO_FAN && !is_collapsed(&self.members[seed]) {
                self.gather_fan(seed);
                self.sum_fan(mesh);
            }
        }
        self.merge_twins();
        self.write(mesh, ring);
    }

    fn load(&mut self, mesh: &WeldedMesh, ring: Ring) {
        self.members.clear();
        for corner in mesh.rings.corners(ring) {
            let [x, y, z, flags] = mesh.corners.get(corner);
            if flags.to_bits() & DEGENERATE == 0 {
                self.members.push(Member {
                    corner,
                    flags: flags.to_bits(),
                    fan: NO_FAN,
                    vector: [x, y, z].into(),
                });
            }
        }
    }

    fn link(&mut self, mesh: &WeldedMesh) {
        self.spokes.clear();
        self.spokes
            .extend(self.members.iter().map(|member| spokes(mesh.welded, member.corner)));
        self.links.clear();
        self.links.add(&self.spokes);
    }

    fn connect(&self, connector: Connector) {
        for (index, member) in self.members.iter().enumerate() {
            let steps = self.links.walks(index).map(|mut walk| {
                let neighbour = &self.members[walk.next().unwrap_or(index)];
                neighbour.corner.wrapping_sub(member.corner)
            });
            connector.connect(member.corner, steps, u8::from(member.flags & COLLAPSED == 0));
        }
    }

    fn gather_fan(&mut self, seed: usize) {
        let side = self.members[seed].flags & MIRRORED;
        self.members[seed].fan = seed as u32;
        self.fan.clear();
        self.fan.push(seed);
        for walk in self.links.walks(seed) {
            for index in walk {
                let member = &mut self.members[index];
                if member.fan != NO_FAN || member.flags & MIRRORED != side {
                    break;
                }
                member.fan = seed as u32;
                self.fan.push(index);
            }
        }
    }

    fn sum_fan(&mut self, mesh: &WeldedMesh) {
        if let Some(direction) = self.quick_sum(mesh) {
            for &index in &self.fan {
                self.members[index].vector = direction;
            }
        } else {
            self.fan.sort_unstable();
            self.exact.sum(mesh.geometry, &mut self.members, &self.fan);
        }
    }

    /// The direction of the fan, unless it takes an exact sum to match the reference.
    fn quick_sum(&mut self, mesh: &WeldedMesh) -> Option<Vector> {
        if self.fan.len() > MAX_SEARCHED_FAN || self.splits_twins(mesh) {
            return None;
        }
        let members = self.fan.iter().map(|&index| &self.members[index]);
        let usable = members.filter(|member| member.flags & COLLAPSED == 0);
        let mut sum = Vector::splat(Scalar(0.0));
        self.v_keys.clear();
        for member in usable.clone() {
            sum = sum + member.vector;
            let key = member.flags & !flag::ALL;
            // The fold has no early exit, so it runs in SIMD.
            if self
                .v_keys
                .iter()
                .fold(false, |any, &other| any | may_oppose(key, other))
            {
                return None;
            }
            self.v_keys.push(key);
        }
        let direction = Vector::from(quick_direction(sum)?);
        let is_near = |&Member { vector, .. }: &Member| {
            dot(vector, direction).0 > MIN_COSINE * dot(vector, vector).0.sqrt() + MIN_LENGTH
        };
        usable.into_iter().all(is_near).then_some(direction)
    }

    /// Whether the fan holds one twin without the other. Their mean may cancel, which magnifies any rounding.
    fn splits_twins(&self, mesh: &WeldedMesh) -> bool {
        let is_split = |index: usize| {
            self.members
                .get(index)
                .is_some_and(|twin| twin.flags & TWIN != 0 && twin.fan != self.members[index - 1].fan)
        };
        !mesh.geometry.quads.is_empty() && self.fan.iter().any(|&index| is_split(index) || is_split(index + 1))
    }

    /// A quad has one tangent at each end of its diagonal, even where its halves are in different fans.
    fn merge_twins(&mut self) {
        for index in 1..self.members.len() {
            let [first, second] = &mut self.members[index - 1..=index] else {
                continue;
            };
            if second.flags & TWIN == 0 {
                continue;
            }
            let vector = match (first.fan, second.fan) {
                (NO_FAN, _) => second.vector,
                (_, NO_FAN) => first.vector,
                _ if first.vector == second.vector => first.vector,
                _ => unit(first.vector + second.vector),
            };
            let later = if first.fan.wrapping_add(1) > second.fan.wrapping_add(1) {
                &*first
            } else {
                &*second
            };
            let fan = later.fan;
            let flags = later.flags;
            for member in [first, second] {
                member.vector = vector;
                member.fan = fan;
                member.flags = flags;
            }
        }
    }

    fn write(&self, mesh: &WeldedMesh, ring: Ring) {
        if self.members.len() < ring.len as usize {
            // Corners of degenerate triangles copy the first other corner at their vertex.
            fill(mesh, ring, self.members[0].tangent(mesh));
        }
        for member in &self.members {
            mesh.corners.set(member.corner, member.tangent(mesh));
        }
    }
}

fn fill(mesh: &WeldedMesh, ring: Ring, tangent: [f32; 4]) {
    for corner in mesh.rings.corners(ring) {
        mesh.corners.set(corner, tangent);
    }
}
