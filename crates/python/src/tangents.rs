//! Tangents of arrays, which are read where they lie.

use anyhow::Result;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use tangentry::tangents::{Attribute, Geometry, Method, UvOrigin};

use crate::errors::raised;
use crate::running::{Threads, detached};

/// The floats from an attribute's first to its last, and how many of them lie from one vertex to the next.
type Strided<'py> = (PyReadonlyArray1<'py, f32>, usize);
type Flat<'py, T> = Bound<'py, PyArray1<T>>;

/// The package's `GeometryArrays`.
#[derive(FromPyObject)]
pub struct GeometryGuard<'py> {
    positions: Strided<'py>,
    normals: Strided<'py>,
    uvs: Strided<'py>,
    indices: Option<PyReadonlyArray1<'py, u32>>,
    quads: PyReadonlyArray1<'py, u32>,
    v_points_up: bool,
    classic: bool,
}

fn attribute<'a, const N: usize>((floats, stride): &'a Strided) -> Result<Attribute<'a, N>> {
    Ok(Attribute::strided(floats.as_slice()?, 0, *stride)?)
}

impl GeometryGuard<'_> {
    fn view(&self) -> Result<(Geometry<'_>, Method)> {
        let positions = attribute::<3>(&self.positions)?;
        let normals = attribute::<3>(&self.normals)?;
        let uvs = attribute::<2>(&self.uvs)?;
        let origin = if self.v_points_up {
            UvOrigin::BottomLeft
        } else {
            UvOrigin::TopLeft
        };
        let mut geometry = Geometry::new(positions, normals, uvs)
            .quads(self.quads.as_slice()?)
            .uv_origin(origin);
        if let Some(indices) = &self.indices {
            geometry = geometry.indices(indices.as_slice()?);
        }
        let method = if self.classic {
            Method::Classic
        } else {
            Method::MikkTSpace
        };
        Ok((geometry, method))
    }
}

/// Four floats for each corner.
#[pyfunction]
pub fn corner_tangents<'py>(py: Python<'py>, mesh: GeometryGuard<'py>, threads: Threads) -> PyResult<Flat<'py, f32>> {
    let (geometry, method) = mesh.view().map_err(raised)?;
    let tangents = detached(py, threads, |_| Ok(geometry.corner_tangents(method)?))?;
    Ok(PyArray1::from_vec(py, tangents.into_flattened()))
}

/// Four floats for each vertex, the source of each vertex, and the new indices.
#[pyfunction]
pub fn vertex_tangents<'py>(
    py: Python<'py>,
    mesh: GeometryGuard<'py>,
    threads: Threads,
) -> PyResult<(Flat<'py, f32>, Flat<'py, u32>, Flat<'py, u32>)> {
    let (geometry, method) = mesh.view().map_err(raised)?;
    let found = detached(py, threads, |_| Ok(geometry.vertex_tangents(method)?))?;
    let tangents = PyArray1::from_vec(py, found.tangents.into_flattened());
    Ok((
        tangents,
        PyArray1::from_vec(py, found.source_vertex),
        PyArray1::from_vec(py, found.indices),
    ))
}
