//! The input: borrowed attributes in any layout, and the faces over them.

use crate::{Error, Method, VertexTangents, classic, recut};

/// `N` floats for each vertex, packed or interleaved with other data. Slices of arrays convert into it.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a, const N: usize> {
    floats: &'a [f32],
    stride: u32,
    len: usize,
}

impl<'a, const N: usize> Attribute<'a, N> {
    /// The attribute at `offset` in each vertex of an interleaved buffer. `offset` and `stride` count floats.
    ///
    /// # Errors
    ///
    /// If the attribute does not fit in the stride.
    pub fn strided(buffer: &'a [f32], offset: usize, stride: usize) -> Result<Self, Error> {
        let fits = |&narrow: &u32| narrow > 0 && offset.saturating_add(N) <= stride;
        let narrow = u32::try_from(stride).ok().filter(fits).ok_or(Error::Stride {
            offset,
            width: N,
            stride,
        })?;
        let floats = buffer.get(offset..).unwrap_or_default();
        Ok(Self {
            floats,
            stride: narrow,
            len: floats.len().checked_sub(N).map_or(0, |rest| rest / stride + 1),
        })
    }

    fn packed(&self) -> Option<&'a [[f32; N]]> {
        (self.stride as usize == N).then_some(self.floats.as_chunks().0)
    }

    #[inline(always)]
    pub(crate) fn get(&self, vertex: usize) -> [f32; N] {
        // A product of two 32-bit numbers cannot overflow, which leaves one bounds check.
        let start = vertex as u32 as usize * self.stride as usize;
        self.floats[start..start + N]
            .try_into()
            .expect("the range has N floats")
    }
}

impl<'a, const N: usize, T: AsRef<[[f32; N]]> + ?Sized> From<&'a T> for Attribute<'a, N> {
    fn from(values: &'a T) -> Self {
        let values = values.as_ref();
        Self {
            floats: values.as_flattened(),
            stride: N as u32,
            len: values.len(),
        }
    }
}

/// Attributes that each lie in an array of their own. One bounds check serves all three.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a> {
    positions: &'a [[f32; 3]],
    normals: &'a [[f32; 3]],
    uvs: &'a [[f32; 2]],
}

impl Packed<'_> {
    /// As [`Geometry::vertex`].
    #[inline(always)]
    pub(crate) fn vertex(self, vertex: usize) -> [f32; 8] {
        let [x, y, z] = self.positions[vertex];
        let [i, j, k] = self.normals[vertex];
        let [u, v] = self.uvs[vertex];
        [x, y, z, i, j, k, u, v]
    }
}

/// The corner of the image where UVs are zero. The bitangent points up the image either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UvOrigin {
    /// v points up, as in the reference, OBJ, FBX and Blender.
    #[default]
    BottomLeft,
    /// v points down, as in glTF.
    TopLeft,
}

/// A borrowed mesh to find tangents for.
#[derive(Clone, Copy, Debug)]
pub struct Geometry<'a> {
    pub(crate) positions: Attribute<'a, 3>,
    pub(crate) normals: Attribute<'a, 3>,
    pub(crate) uvs: Attribute<'a, 2>,
    pub(crate) indices: Option<&'a [u32]>,
    pub(crate) quads: &'a [u32],
    /// The factor that makes v point up.
    pub(crate) v_sign: f32,
}

impl<'a> Geometry<'a> {
    /// Unindexed triangles, three vertices to each, with unit normals and v pointing up.
    pub fn new(
        positions: impl Into<Attribute<'a, 3>>,
        normals: impl Into<Attribute<'a, 3>>,
        uvs: impl Into<Attribute<'a, 2>>,
    ) -> Self {
        let positions = positions.into();
        let normals = normals.into();
        let uvs = uvs.into();
        Self {
            positions,
            normals,
            uvs,
            indices: None,
            quads: &[],
            v_sign: 1.0,
        }
    }

    /// Forms the triangles from three indices each.
    pub fn indices(self, indices: &'a [u32]) -> Self {
        Self {
            indices: Some(indices),
            ..self
        }
    }

    /// Lists, in ascending order, each triangle that is one quad with the triangle after it. Split quads with
    /// [`split_quad`](crate::split_quad) or, if the mesh has indices, either way with [`cut_quad`](crate::cut_quad).
    /// A pair that shares no edge counts as two triangles.
    pub fn quads(self, quads: &'a [u32]) -> Self {
        Self { quads, ..self }
    }

    /// Says which way v points.
    pub fn uv_origin(self, origin: UvOrigin) -> Self {
        Self {
            v_sign: if origin == UvOrigin::TopLeft { -1.0 } else { 1.0 },
            ..self
        }
    }

    /// One finite unit tangent for each corner of each triangle, with `B = cross(N, T) * w`.
    ///
    /// # Errors
    ///
    /// If the attributes, indices and quads do not fit together.
    pub fn corner_tangents(&self, method: Method) -> Result<Vec<[f32; 4]>, Error> {
        self.validate()?;
        Ok(match method {
            Method::MikkTSpace => recut::tangents(self),
            Method::Classic => classic::tangents(self),
        })
    }

    /// The same tangents, one for each vertex, with a vertex copied only where its corners disagree.
    ///
    /// # Errors
    ///
    /// If the attributes, indices and quads do not fit together.
    pub fn vertex_tangents(&self, method: Method) -> Result<VertexTangents, Error> {
        Ok(VertexTangents::from_corners(self, &self.corner_tangents(method)?))
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.positions.len
    }

    pub(crate) fn corner_count(&self) -> usize {
        self.indices.map_or(self.vertex_count(), <[u32]>::len)
    }

    #[inline(always)]
    pub(crate) fn vertex_of(&self, corner: usize) -> usize {
        self.indices.map_or(corner, |indices| indices[corner] as usize)
    }

    #[inline(always)]
    pub(crate) fn vertices_of(&self, triangle: usize) -> [usize; 3] {
        [
            self.vertex_of(3 * triangle),
            self.vertex_of(3 * triangle + 1),
            self.vertex_of(3 * triangle + 2),
        ]
    }

    /// A vertex's position, normal and UV as they are stored.
    #[inline(always)]
    pub(crate) fn vertex(&self, vertex: usize) -> [f32; 8] {
        let [x, y, z] = self.positions.get(vertex);
        let [i, j, k] = self.normals.get(vertex);
        let [u, v] = self.uvs.get(vertex);
        [x, y, z, i, j, k, u, v]
    }

    /// The vertices of a valid mesh, unless they are interleaved.
    #[inline(always)]
    pub(crate) fn packed(&self) -> Option<Packed<'a>> {
        let positions = self.positions.packed()?;
        Some(Packed {
            positions,
            normals: &self.normals.packed()?[..positions.len()],
            uvs: &self.uvs.packed()?[..positions.len()],
        })
    }

    fn validate(&self) -> Result<(), Error> {
        let vertices = self.vertex_count();
        let corners = self.corner_count();
        if self.normals.len != vertices || self.uvs.len != vertices {
            return Err(Error::Lengths {
                positions: vertices,
                normals: self.normals.len,
                uvs: self.uvs.len,
            });
        }
        if !corners.is_multiple_of(3) {
            return Err(Error::PartialTriangle { corners });
        }
        let limit = u32::try_from(vertices + corners)
            .map(|_| vertices as u32)
            .map_err(|_| Error::TooLarge)?;
        let indices = self.indices.unwrap_or_default();
        // The fold has no early exit, so it runs in SIMD; the search runs only after it finds a fault.
        if indices.iter().fold(false, |found, &index| found | (index >= limit))
            && let Some(place) = indices.iter().position(|&index| index >= limit)
        {
            return Err(Error::Index {
                place,
                index: indices[place],
                vertices,
            });
        }
        let mut free = 0;
        for (place, &triangle) in self.quads.iter().enumerate() {
            if triangle < free || triangle as usize >= (corners / 3).saturating_sub(1) {
                return Err(Error::Quad { place, triangle });
            }
            free = triangle + 2;
        }
        Ok(())
    }
}
