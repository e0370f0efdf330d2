//! Every layout of sky, turned into one cube map.

mod faces;
mod files;
mod layouts;
mod panorama;
mod studio;

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use tangentry_maps::{BitDepth, Error, Image, Samples, TextureKind};

use crate::{ImageSource, Sky};
use faces::FaceSource;
pub use faces::SkyFaces;

/// Why a sky could not be found or turned into a cube map.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum SkyError {
    #[error(transparent)]
    Image(#[from] Error),
    #[error(transparent)]
    Io(#[from] tangentry_io::Error),
    #[error(
        "{name} is {width}x{height}, which is no layout of a sky; use a panorama (2:1), a cross (4:3 or 3:4), \
         a strip (6:1 or 1:6) or six faces named like posx.png"
    )]
    Layout { name: String, width: usize, height: usize },
    #[error("{name} is {width}x{height}, but a sky's six faces must be squares of one size; the first is {side} wide")]
    FaceSize {
        name: String,
        width: usize,
        height: usize,
        side: usize,
    },
    #[error("{0} holds no sky; name its six faces like posx, negx, posy, ... or px, nx, ... or right, left, top, ...")]
    NoFaces(PathBuf),
    #[error("the sky of {found} lacks its {missing} face; put that image beside it")]
    MissingFace { found: PathBuf, missing: &'static str },
    #[error("{0} and {1} are faces of two different skies; name one face of the sky that you want")]
    SeveralSkies(PathBuf, PathBuf),
}

/// Six square faces in the order +X, -X, +Y, -Y, +Z, -Z, laid out left-handed as in OpenGL and Vulkan: a
/// camera that looks down the world's -Z sees the +Z face.
#[derive(Clone, Debug, PartialEq)]
pub struct CubeMap {
    /// Texels along a face's edge.
    pub side: usize,
    /// The faces. Those of 8 and 16 bits are sRGB; floats are linear, finite and not negative.
    pub faces: [Arc<Image>; 6],
}

/// For each face, the world directions of its middle, its right and its bottom.
const FACE_AXES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y],
];

impl CubeMap {
    /// The world direction, not normalised, through a point of a face's plane. `u` runs from -1 at the face's
    /// left edge to 1 at its right, and `v` from -1 at its top to 1 at its bottom; both may go beyond.
    #[inline]
    pub fn direction(face: usize, u: f32, v: f32) -> Vec3 {
        let [middle, right, down] = FACE_AXES[face];
        middle + right * u + down * v
    }

    /// The face, `u` and `v` that a world direction of any length but zero points at: the inverse of
    /// [`CubeMap::direction`].
    #[inline]
    pub fn locate(direction: Vec3) -> (usize, f32, f32) {
        let axis = direction.abs().max_position();
        let face = 2 * axis + usize::from(direction.dot(FACE_AXES[2 * axis][0]) < 0.0);
        let [depth, u, v] = FACE_AXES[face].map(|axis| axis.dot(direction));
        (face, u / depth, v / depth)
    }

    /// The `u` or `v` at the centre of column or row `index` of a face with `side` texels.
    #[inline]
    pub fn texel_center(index: usize, side: usize) -> f32 {
        (2 * index + 1) as f32 / side as f32 - 1.0
    }

    /// Makes the six faces in parallel.
    fn from_faces(side: usize, face: impl Fn(usize) -> Arc<Image> + Send + Sync) -> Self {
        let faces: Vec<_> = (0..6).into_par_iter().map(face).collect();
        Self {
            side,
            faces: faces.try_into().expect("six faces were made"),
        }
    }
}

impl Sky {
    /// The sky as a cube map. Images are decoded on each call, so keep the result.
    pub fn cube_map(&self) -> Result<CubeMap, SkyError> {
        let faces = self.faces(usize::MAX)?;
        let _memory = faces.reserve(self, 6, 0)?;
        Ok(CubeMap::from_faces(faces.side(), |face| faces.face(face)))
    }

    /// The faces of that cube map, or of a mip level with a side of at least `min_side` if that is cheaper to decode.
    pub fn faces(&self, min_side: usize) -> Result<SkyFaces, SkyError> {
        let max_level = |size| layouts::spare_levels(size, min_side);
        let cube = match self {
            Self::Studio => studio::cube_map(),
            Self::Uniform(color) => {
                let texel = Image::from_fn(1, 1, BitDepth::F32, |_, _| color.to_array());
                let face = finite(Arc::new(texel));
                CubeMap::from_faces(1, |_| face.clone())
            }
            Self::Image(source) => match source.reduced(max_level) {
                Err(Error::NotSingle {
                    kind: TextureKind::CubeMap,
                    ..
                }) => {
                    let faces = source.cube_faces()?.map(Arc::new).map(finite);
                    CubeMap {
                        side: faces[0].width,
                        faces,
                    }
                }
                reduced => {
                    let (image, level) = reduced?;
                    let source = layouts::faces_of(finite(image), &source.name)?;
                    return Ok(SkyFaces { source, level });
                }
            },
            Self::Faces(sources) => six_faces(sources)?,
        };
        Ok(SkyFaces {
            source: FaceSource::Cube(cube),
            level: 0,
        })
    }

    /// The images that the sky is made from.
    pub fn images(&self) -> &[Arc<ImageSource>] {
        match self {
            Self::Studio | Self::Uniform(_) => &[],
            Self::Image(source) => std::slice::from_ref(source),
            Self::Faces(sources) => sources,
        }
    }
}

fn six_faces(sources: &[Arc<ImageSource>; 6]) -> Result<CubeMap, SkyError> {
    let decoded: Vec<_> = sources
        .par_iter()
        .map(|source| source.image_once().map(finite))
        .collect();
    let faces = decoded.into_iter().collect::<Result<Vec<_>, _>>()?;
    let side = faces[0].width;
    for (face, source) in faces.iter().zip(sources) {
        let Image { width, height, .. } = **face;
        if width != side || height != side {
            return Err(SkyError::FaceSize {
                name: source.name.clone(),
                width,
                height,
                side,
            });
        }
    }
    Ok(CubeMap::from_faces(side, |face| faces[face].clone()))
}

/// Repairs floats that are no amount of light: one would spread over the whole sky when it is blurred.
fn finite(mut image: Arc<Image>) -> Arc<Image> {
    /// Far above any sun, and low enough for sums over a whole sky to stay finite.
    const MAX_RADIANCE: f32 = 1e12;
    /// An infinite value is usually a sun that overflowed a half float.
    const LARGEST_HALF: f32 = 65504.0;
    let is_valid = |values: &[f32]| {
        values
            .iter()
            .fold(true, |valid, value| valid & (0.0..=MAX_RADIANCE).contains(value))
    };
    if matches!(&image.samples, Samples::F32(values) if !values.par_chunks(1 << 16).all(is_valid))
        && let Samples::F32(values) = &mut Arc::make_mut(&mut image).samples
    {
        values.par_iter_mut().for_each(|value| {
            *value = if *value > MAX_RADIANCE {
                LARGEST_HALF
            } else {
                value.max(0.0)
            }
        });
    }
    image
}
