//! The vertices at which a mesh ends, or is split for a hard edge or a seam.

/// For each of `count` vertices, whether every edge that leaves it is also an edge that comes back to it.
pub fn inner_vertices(triangles: &[[u32; 3]], count: usize) -> Vec<bool> {
    // One to one, so two ends of a border never cancel, and far from linear, so more of them hardly ever do.
    let scrambled = |vertex: u32| {
        let product = vertex.wrapping_mul(0x9E37_79B9);
        (product ^ product >> 15).wrapping_mul(0x85EB_CA6B)
    };
    let mut balances = vec![0_u32; count];
    for &[a, b, c] in triangles {
        for [vertex, next, previous] in [[a, b, c], [b, c, a], [c, a, b]] {
            let balance = &mut balances[vertex as usize];
            *balance = balance.wrapping_add(scrambled(next)).wrapping_sub(scrambled(previous));
        }
    }
    balances.into_iter().map(|balance| balance == 0).collect()
}
