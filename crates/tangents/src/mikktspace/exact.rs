//! The sum for a fan whose corners point far apart, to the reference's last bit.
//!
//! Rounding matters here twice: contributions may nearly cancel, and a corner leaves out of its own sum every corner
//! whose u or v direction is exactly opposite to its own.

use tangentry_lanes::Scalar;

use super::corners::flag::{COLLAPSED, TWIN};
use super::fans::Member;
use super::triangle::{Directions, Triangle};
use crate::Geometry;
use crate::vector::{Vector, dot, unit};

/// The largest fan that is searched for opposite corners. The search is quadratic, and this keeps the whole linear.
pub const MAX_SEARCHED_FAN: usize = 256;

struct Term {
    index: usize,
    directions: Directions<Scalar>,
    contribution: Vector,
}

/// Working memory for one fan at a time.
#[derive(Default)]
pub struct Exact {
    terms: Vec<Term>,
}

impl Exact {
    /// Gives a direction to the `members` whose indices, in ascending order, are in `fan`.
    pub fn sum(&mut self, geometry: &Geometry, members: &mut [Member], fan: &[usize]) {
        self.terms.clear();
        for &index in fan.iter().filter(|&&index| members[index].flags & COLLAPSED == 0) {
            let corner = members[index].corner as usize;
            let triangle = Triangle::load(geometry, corner / 3);
            let edges = triangle.edges_at(corner % 3);
            let directions = triangle.directions_at(corner % 3, triangle.directions().0);
            let directions = Directions {
                u: unit(directions.u),
                v: unit(directions.v),
            };
            let angle = f64::from(dot(unit(edges[0]), unit(edges[1])).0.clamp(-1.0, 1.0)).acos() as f32;
            self.terms.push(Term {
                index,
                directions,
                contribution: directions.u * angle,
            });
        }
        let whole = direction_of(self.terms.iter());
        fan.iter().for_each(|&index| members[index].vector = whole);
        if self.terms.len() > MAX_SEARCHED_FAN {
            return;
        }
        for own in &self.terms {
            let is_included = |other: &&Term| {
                let a = own.directions;
                let b = other.directions;
                let distance = own.index.abs_diff(other.index);
                (dot(a.u, b.u).0 > -1.0 && dot(a.v, b.v).0 > -1.0)
                    || distance == 0
                    || (distance == 1 && members[own.index.max(other.index)].flags & TWIN != 0)
            };
            if !self.terms.iter().all(|other| is_included(&other)) {
                members[own.index].vector = direction_of(self.terms.iter().filter(is_included));
            }
        }
    }
}

fn direction_of<'a>(terms: impl Iterator<Item = &'a Term>) -> Vector {
    let finite = terms
        .map(|term| term.contribution)
        .filter(|&contribution| dot(contribution, contribution).0.is_finite());
    unit(finite.fold(Vector::splat(Scalar(0.0)), |sum, contribution| sum + contribution))
}
