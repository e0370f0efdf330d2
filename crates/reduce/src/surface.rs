//! The objects of a scene as one surface of shared vertices.

use std::collections::HashSet;

use glam::{Mat4, Vec3, Vec3A};
use tangentry_bake::inner_vertices;
use tangentry_io::memory;
use tangentry_scene::{Object, Scene};
use tangentry_tangents::topology::Weld;

use crate::Error;

/// Fourth powers of coordinates must stay finite.
const MAX_COORDINATE: f32 = 1e9;

/// Triangles with nothing but their shape, and the group of materials that they belong to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surface {
    pub positions: Vec<[f32; 3]>,
    /// For each vertex. Groups share none.
    pub groups: Vec<u8>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// The visible objects as seen from `origin`, with the vertices at one position merged within each group.
    pub fn weld(scene: &Scene, origin: Vec3, group_of: impl Fn(&Object) -> u8) -> Result<Self, Error> {
        /// A vertex's position and group twice over, and its place in the table that finds its twins.
        const VERTEX_BYTES: usize = 48;
        /// Its corners twice over.
        const TRIANGLE_BYTES: usize = 24;
        let bytes = |object: &Object| {
            object.mesh.positions.len() * VERTEX_BYTES + object.mesh.triangles().len() * TRIANGLE_BYTES
        };
        let _memory = memory::reserve(scene.visible().map(bytes).sum::<usize>())?;
        let mut soup = Self::default();
        for object in scene.visible() {
            soup.append(object, origin, group_of(object));
        }
        let weld = Weld::new(soup.positions.len(), 3 * soup.triangles.len(), |vertex| {
            let [x, y, z] = soup.positions[vertex];
            [x, y, z, soup.groups[vertex].into()]
        });
        for vertex in soup.triangles.as_flattened_mut() {
            *vertex = weld.numbers[*vertex as usize];
        }
        soup.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        // Numbers never exceed their vertex, so nothing is overwritten before it is read.
        for (vertex, &number) in weld.numbers.iter().enumerate() {
            soup.positions[number as usize] = soup.positions[vertex];
            soup.groups[number as usize] = soup.groups[vertex];
        }
        let triangles = std::mem::take(&mut soup.triangles);
        let surface = soup.with_only(triangles);
        let is_within = |coordinate: &f32| coordinate.abs() < MAX_COORDINATE;
        if !surface.positions.as_flattened().iter().all(is_within) {
            return Err(Error::TooLarge);
        }
        if !surface.triangles.iter().any(|&triangle| surface.has_area(triangle)) {
            return Err(Error::Empty);
        }
        Ok(surface)
    }

    fn append(&mut self, object: &Object, origin: Vec3, group: u8) {
        let transform = Mat4::from_translation(-origin) * object.world_from_object;
        let mirrors = object.is_mirrored();
        let first = self.positions.len() as u32;
        let place = |&position: &[f32; 3]| transform.transform_point3(position.into()).to_array();
        self.positions.extend(object.mesh.positions.iter().map(place));
        self.groups.resize(self.positions.len(), group);
        self.triangles.extend(object.mesh.triangles().iter().map(|triangle| {
            let [a, b, c] = triangle.map(|vertex| vertex + first);
            if mirrors { [a, c, b] } else { [a, b, c] }
        }));
    }

    /// Some triangles over these vertices, with only the vertices that they use, in order of first use.
    pub fn with_only(&self, triangles: Vec<[u32; 3]>) -> Self {
        const UNUSED: u32 = u32::MAX;
        let mut numbers = vec![UNUSED; self.positions.len()];
        let mut part = Self {
            triangles,
            ..Self::default()
        };
        for vertex in part.triangles.as_flattened_mut() {
            let old = *vertex as usize;
            if numbers[old] == UNUSED {
                numbers[old] = part.positions.len() as u32;
                part.positions.push(self.positions[old]);
                part.groups.push(self.groups[old]);
            }
            *vertex = numbers[old];
        }
        part
    }

    /// The edges that only one triangle has, each as that triangle with the edge's two ends first.
    pub fn border(&self) -> Vec<[u32; 3]> {
        let is_inner = inner_vertices(&self.triangles, self.positions.len());
        let turns = self
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
        let mut candidates: Vec<_> = turns
            .filter(|&[from, to, _]| !is_inner[from as usize] && !is_inner[to as usize])
            .collect();
        let edges: HashSet<_> = candidates.iter().map(|&[from, to, _]| [from, to]).collect();
        candidates.retain(|&[from, to, _]| !edges.contains(&[to, from]));
        candidates
    }

    #[inline]
    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        let position = |corner: usize| self.positions[triangle[corner] as usize].into();
        [position(0), position(1), position(2)]
    }

    /// A triangle's unit normal, or zero.
    pub fn normal(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a).normalize_or_zero()
    }

    /// Whether a triangle is more than a line.
    pub fn has_area(&self, triangle: [u32; 3]) -> bool {
        let [a, b, c] = self.corners(triangle).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a).length_squared() > 0.0
    }

    pub fn diagonal(&self) -> f32 {
        let [min, max] = self.bounds();
        min.distance(max)
    }

    /// The least and the greatest corner of the box round it.
    pub fn bounds(&self) -> [Vec3; 2] {
        let mut min = Vec3A::INFINITY;
        let mut max = Vec3A::NEG_INFINITY;
        for &position in &self.positions {
            min = min.min(position.into());
            max = max.max(position.into());
        }
        [min.into(), max.into()]
    }
}

/// Sorts things, each after its place, into the two halves on either side of a cut across their longest extent.
pub(crate) fn split_in_half<T>(things: &mut [(Vec3, T)]) -> [&mut [(Vec3, T)]; 2] {
    let mut min = Vec3A::INFINITY;
    let mut max = Vec3A::NEG_INFINITY;
    for (place, _) in &*things {
        min = min.min((*place).into());
        max = max.max((*place).into());
    }
    let axis = (max - min).max_position();
    let middle = things.len() / 2;
    things.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    things.split_at_mut(middle).into()
}
