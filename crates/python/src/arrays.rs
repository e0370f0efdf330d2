//! Images and meshes to and from NumPy arrays, whose types and shapes the package has checked.
//!
//! A guard keeps an array alive under the interpreter lock, and its view is what other threads read.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use numpy::ndarray::{Array3, ArrayView2, ArrayView3, ArrayViewMut2, Axis};
use numpy::{IntoPyArray, PyReadonlyArray2, PyReadonlyArray3};
use pyo3::prelude::*;
use rayon::prelude::*;
use tangentry_io::Limits;
use tangentry_jobs::{Error, Input};
use tangentry_maps::{Image, Samples};
use tangentry_scene::glam::Vec4;
use tangentry_scene::{ImageSource, Material, Mesh, Object, Scene, Texture};

/// A mesh, an image or a file.
#[derive(FromPyObject)]
pub enum InputGuard<'py> {
    Mesh(MeshGuard<'py>),
    Image(ImageGuard<'py>),
}

pub enum InputView<'a> {
    Mesh(Box<MeshView<'a>>),
    Image(ImageView<'a>),
}

impl InputGuard<'_> {
    pub fn view(&self) -> InputView<'_> {
        match self {
            Self::Mesh(mesh) => InputView::Mesh(Box::new(mesh.view())),
            Self::Image(image) => InputView::Image(image.view()),
        }
    }
}

impl InputView<'_> {
    pub fn load(self, limits: &Limits) -> Result<Input> {
        Ok(match self {
            Self::Mesh(mesh) => mesh.load(limits)?.into(),
            Self::Image(ImageView::File(path)) => path.into(),
            Self::Image(array) => array.load(limits)?.into(),
        })
    }
}

/// An image: rows, columns and channels in any layout, or a file.
#[derive(FromPyObject)]
pub enum ImageGuard<'py> {
    U8(PyReadonlyArray3<'py, u8>),
    U16(PyReadonlyArray3<'py, u16>),
    F32(PyReadonlyArray3<'py, f32>),
    File(PathBuf),
}

pub enum ImageView<'a> {
    U8(ArrayView3<'a, u8>),
    U16(ArrayView3<'a, u16>),
    F32(ArrayView3<'a, f32>),
    File(&'a Path),
}

impl ImageGuard<'_> {
    pub fn view(&self) -> ImageView<'_> {
        match self {
            Self::U8(array) => ImageView::U8(array.as_array()),
            Self::U16(array) => ImageView::U16(array.as_array()),
            Self::F32(array) => ImageView::F32(array.as_array()),
            Self::File(path) => ImageView::File(path),
        }
    }
}

impl ImageView<'_> {
    /// The job's own copy, which it may change and hand back.
    pub fn load(self, limits: &Limits) -> Result<Image> {
        match self {
            Self::U8(view) => packed(view, Samples::U8, limits),
            Self::U16(view) => packed(view, Samples::U16, limits),
            Self::F32(view) => packed(view, Samples::F32, limits),
            Self::File(path) => Ok(tangentry_maps::read(path, limits).map_err(Error::from)?),
        }
    }
}

fn packed<T: Copy + Default + Send + Sync>(
    view: ArrayView3<T>,
    samples: fn(Vec<T>) -> Samples,
    limits: &Limits,
) -> Result<Image> {
    let (height, width, channels) = view.dim();
    limits.check_image(width as u64, height as u64)?;
    let mut values = tangentry_maps::zeros(view.len());
    values
        .par_chunks_mut(width * channels)
        .enumerate()
        .for_each(|(y, row)| {
            let source = view.index_axis(Axis(0), y);
            match source.as_slice() {
                Some(source) => row.copy_from_slice(source),
                None => {
                    let mut row = ArrayViewMut2::from_shape((width, channels), row).expect("a chunk is one row");
                    (0..channels).for_each(|channel| row.column_mut(channel).assign(&source.column(channel)));
                }
            }
        });
    Ok(Image {
        width,
        height,
        channels,
        samples: samples(values),
    })
}

/// An array that takes over the image's memory.
pub fn array_of(
    py: Python<'_>,
    Image {
        width,
        height,
        channels,
        samples,
    }: Image,
) -> Bound<'_, PyAny> {
    fn array<T: numpy::Element>(py: Python<'_>, shape: [usize; 3], values: Vec<T>) -> Bound<'_, PyAny> {
        Array3::from_shape_vec(shape, values)
            .expect("an image's size counts its values")
            .into_pyarray(py)
            .into_any()
    }
    match samples {
        Samples::U8(values) => array(py, [height, width, channels], values),
        Samples::U16(values) => array(py, [height, width, channels], values),
        Samples::F32(values) => array(py, [height, width, channels], values),
    }
}

/// The package's `MeshArrays`. An attribute that is absent has no rows.
#[derive(FromPyObject)]
pub struct MeshGuard<'py> {
    positions: PyReadonlyArray2<'py, f32>,
    normals: PyReadonlyArray2<'py, f32>,
    tangents: PyReadonlyArray2<'py, f32>,
    uvs: PyReadonlyArray2<'py, f32>,
    triangles: PyReadonlyArray2<'py, u32>,
    v_points_up: bool,
    normal_map: Option<ImageGuard<'py>>,
    color_map: Option<ImageGuard<'py>>,
}

pub struct MeshView<'a> {
    attributes: [ArrayView2<'a, f32>; 4],
    triangles: ArrayView2<'a, u32>,
    v_points_up: bool,
    maps: [Option<ImageView<'a>>; 2],
}

impl MeshGuard<'_> {
    pub fn view(&self) -> MeshView<'_> {
        MeshView {
            attributes: [&self.positions, &self.normals, &self.tangents, &self.uvs].map(|array| array.as_array()),
            triangles: self.triangles.as_array(),
            v_points_up: self.v_points_up,
            maps: [&self.normal_map, &self.color_map].map(|map| map.as_ref().map(ImageGuard::view)),
        }
    }
}

impl MeshView<'_> {
    /// A scene of this one mesh.
    pub fn load(self, limits: &Limits) -> Result<Scene> {
        let mesh = self.mesh(limits)?;
        let load = |map: Option<ImageView>| map.map(|map| texture(map, limits)).transpose();
        let [normals, colors] = self.maps.map(load);
        let relief = normals?.map(Into::into);
        let color_texture = colors?;
        let color = if color_texture.is_some() {
            Vec4::ONE
        } else {
            Material::BARE_COLOR
        };
        let material = Material {
            relief,
            color,
            color_texture,
            ..Material::default()
        };
        Ok(Scene {
            objects: vec![Object::new(mesh, 0)],
            materials: vec![material],
            ..Scene::default()
        })
    }

    fn mesh(&self, limits: &Limits) -> Result<Mesh> {
        limits.check_triangles(self.triangles.nrows() as u64)?;
        let [positions, normals, tangents, uvs] = self.attributes;
        let mut uvs: Vec<[f32; 2]> = rows(uvs);
        if self.v_points_up {
            uvs.iter_mut().for_each(|[_, v]| *v = 1.0 - *v);
        }
        let mesh = Mesh {
            positions: rows(positions),
            normals: rows(normals),
            tangents: rows(tangents),
            uvs: Vec::from_iter((!uvs.is_empty()).then_some(uvs)),
            indices: rows::<_, 3>(self.triangles).into_flattened(),
            ..Mesh::default()
        };
        let vertices = mesh.positions.len();
        if let Some(index) = mesh.indices.iter().max().filter(|&&index| index as usize >= vertices) {
            bail!("indices holds {index}, but there are only {vertices} vertices");
        }
        if let Some(vertex) = mesh
            .positions
            .iter()
            .position(|position| !position.iter().all(|it| it.is_finite()))
        {
            bail!("positions[{vertex}] is not finite");
        }
        Ok(mesh)
    }
}

fn rows<T: Copy, const N: usize>(view: ArrayView2<T>) -> Vec<[T; N]> {
    match view.as_slice() {
        Some(values) => values.as_chunks().0.to_vec(),
        None => view
            .rows()
            .into_iter()
            .map(|row| std::array::from_fn(|column| row[column]))
            .collect(),
    }
}

fn texture(map: ImageView, limits: &Limits) -> Result<Texture> {
    let name = match map {
        ImageView::File(path) => path.file_name().unwrap_or_default().to_string_lossy(),
        _ => "<array>".into(),
    };
    Ok(ImageSource::from_pixels(name, map.load(limits)?).into())
}
