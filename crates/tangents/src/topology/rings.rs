//! The corners at each vertex.

use std::ops::Range;

/// The corners at each vertex, in ascending order.
#[derive(Clone, Debug)]
pub struct Rings {
    starts: Vec<u32>,
    corners: Vec<u32>,
}

impl Rings {
    /// Sorts corners by their vertex.
    ///
    /// # Panics
    ///
    /// If an index is not below `vertex_count`.
    pub fn new(indices: &[u32], vertex_count: usize) -> Self {
        let mut starts = vec![0u32; vertex_count + 1];
        let cursors = &mut starts[1..];
        indices.iter().for_each(|&vertex| cursors[vertex as usize] += 1);
        cursors.iter_mut().fold(0, |start, cursor| start + std::mem::replace(cursor, start));
        let mut corners = vec![0; indices.len()];
        for (corner, &vertex) in indices.iter().enumerate() {
            let cursor = &mut cursors[vertex as usize];
            corners[*cursor as usize] = corner as u32;
            *cursor += 1;
        }
        Self { starts, corners }
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The corners at one vertex.
    #[inline(always)]
    pub fn of(&self, vertex: usize) -> &[u32] {
        self.of_all(vertex..vertex + 1)
    }

    /// The rings of several vertices, end to end.
    #[inline(always)]
    pub fn of_all(&self, vertices: Range<usize>) -> &[u32] {
        &self.corners[self.starts[vertices.start] as usize..self.starts[vertices.end] as usize]
    }
}

/// The vertices that come after and before a corner in its triangle.
#[inline(always)]
pub fn spokes(indices: &[u32], corner: u32) -> [u32; 2] {
    let (first, place) = (corner as usize / 3 * 3, corner as usize % 3);
    // Two bits for each place hold the sequence 1, 2, 0, 1.
    let order = 0b01_00_10_01 >> (2 * place);
    [indices[first + (order & 3)], indices[first + (order >> 2 & 3)]]
}
