//! The corners at each vertex as linked lists, which take half the time of [`Rings`](crate::topology::Rings) to build.

/// The start of a vertex's list.
#[derive(Clone, Copy, Default)]
pub struct Ring {
    pub first: u32,
    pub len: u32,
}

/// The corners at each vertex, in ascending order.
pub struct RingLists {
    /// The ring of each vertex.
    pub all: Vec<Ring>,
    /// The next corner in each corner's ring. The last is its own.
    pub next: Vec<u32>,
}

impl RingLists {
    pub fn new(indices: &[u32], vertex_count: usize) -> Self {
        let mut all = vec![Ring::default(); vertex_count];
        let mut next = vec![0; indices.len()];
        let triangles = indices.as_chunks::<3>().0.iter().zip(next.as_chunks_mut::<3>().0);
        for (triangle, (&vertices, next)) in triangles.enumerate().rev() {
            for offset in [2, 1, 0] {
                let corner = (3 * triangle + offset) as u32;
                let ring = &mut all[vertices[offset] as usize];
                next[offset] = std::hint::select_unpredictable(ring.len == 0, corner, ring.first);
                ring.first = corner;
                ring.len += 1;
            }
        }
        Self { all, next }
    }

    pub fn corners(&self, ring: Ring) -> impl Iterator<Item = u32> {
        let corners = std::iter::successors(Some(ring.first), |&corner| Some(self.next[corner as usize]));
        corners.take(ring.len as usize)
    }
}
