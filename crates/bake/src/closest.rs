//! Nearest points on a mesh, for other crates.

use glam::Vec3;

use crate::bvh::{Bvh, Triangle};
use crate::parts::Part;

/// Triangles that are ready to be searched for the point nearest to another.
#[derive(Debug)]
pub struct ClosestPoints(Bvh);

impl ClosestPoints {
    /// Takes finite positions, and triangles whose corners are among them.
    pub fn new(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Self {
        let positions = positions.iter().map(|&position| position.into()).collect();
        // Each is an object of its own, so that its number outlives the sorting.
        let parts = vec![Part::ANY; triangles.len()];
        let numbered = triangles
            .iter()
            .zip(0..)
            .map(|(&corners, object)| Triangle { corners, object });
        Self(Bvh::new(positions, numbered.collect(), parts))
    }

    /// The index of the nearest triangle within `radius` that looks along `facing`, and the barycentric weights of
    /// its nearest point.
    pub fn find(&self, point: Vec3, facing: Vec3, radius: f32) -> Option<(usize, [f32; 3])> {
        let nearest = self.0.nearest(point, facing, radius, Part::ANY)?;
        let [second, third] = nearest.weights;
        Some((
            self.0.triangles[nearest.triangle].object as usize,
            [1.0 - second - third, second, third],
        ))
    }
}
