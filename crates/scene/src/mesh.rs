//! Indexed triangles.

/// Indexed triangles in object space. Each attribute is either empty or as long as `positions`, every index
/// is in range, and every position is finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Vertex positions.
    pub positions: Vec<[f32; 3]>,
    /// Vertex normals. Without them each triangle is flat.
    pub normals: Vec<[f32; 3]>,
    /// Tangents as the file stored them, with `B = cross(N, T) * w`. Readers leave missing ones missing.
    pub tangents: Vec<[f32; 4]>,
    /// UV sets, with the origin at the top left of the image.
    pub uvs: Vec<Vec<[f32; 2]>>,
    /// Linear RGBA vertex colours.
    pub colors: Vec<[f32; 4]>,
    /// Vertex colours that tint nothing, since a colour texture takes over from them. They are only written again.
    pub inactive_colors: Vec<[f32; 4]>,
    /// For each vertex, the one that it is to its [`Deformer`](crate::rig::Deformer).
    pub rig_vertices: Vec<u32>,
    /// Three vertex indices for each triangle, counter-clockwise from the front.
    pub indices: Vec<u32>,
    /// In ascending order, each triangle that was one quad with the triangle after it in the source file.
    pub quads: Vec<u32>,
}

impl Mesh {
    /// The vertex indices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    /// Whether it has tangents that count, which they do only beside normals.
    pub fn has_tangents(&self) -> bool {
        !self.tangents.is_empty() && !self.normals.is_empty()
    }

    /// One UV set, if the mesh has it.
    pub fn uv_set(&self, set: usize) -> Option<&[[f32; 2]]> {
        self.uvs.get(set).map(Vec::as_slice).filter(|uvs| !uvs.is_empty())
    }

    /// The bytes in its arrays.
    pub fn byte_size(&self) -> usize {
        let uvs: usize = self.uvs.iter().map(|uvs| size_of_val(&uvs[..])).sum();
        size_of_val(&self.positions[..])
            + size_of_val(&self.normals[..])
            + size_of_val(&self.tangents[..])
            + size_of_val(&self.colors[..])
            + size_of_val(&self.inactive_colors[..])
            + size_of_val(&self.rig_vertices[..])
            + size_of_val(&self.indices[..])
            + size_of_val(&self.quads[..])
            + uvs
    }

    /// An estimate of the memory for a copy of it with new tangents, with what making them takes.
    pub fn tangent_bytes(&self) -> usize {
        /// MikkTSpace's tables, and the vertices that it splits.
        const TRIANGLE_BYTES: usize = 160;
        self.byte_size() + self.indices.len() / 3 * TRIANGLE_BYTES
    }
}
