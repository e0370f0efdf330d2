//! Images that are decoded when first needed, and how a material samples them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use glam::{Affine2, Mat2, Vec2};
use tangentry_io::memory::{self, Reservation};
use tangentry_io::{Context, Files, Limits};
use tangentry_maps::{Error, Image, decode_reduced, image_size};

/// How many of an image's finest mip levels can go and leave a side of at least `min_side`.
pub fn spare_levels(side: usize, min_side: usize) -> u32 {
    (side / min_side.max(1)).checked_ilog2().unwrap_or(0)
}

/// Where an image's pixels come from.
#[derive(Clone, Debug)]
pub enum ImageData {
    /// An image file.
    File(PathBuf),
    /// The bytes of an image file, held inside a model.
    Embedded(Bytes),
    /// Pixels made in memory.
    Pixels(Arc<Image>),
}

/// An image, shared by every texture that uses it.
#[derive(Debug)]
pub struct ImageSource {
    /// What reports call the image.
    pub name: String,
    /// Where its pixels are.
    pub data: ImageData,
    files: Files,
    limits: Limits,
    decoded: OnceLock<Arc<Image>>,
    /// What an engine's import made it from.
    original: Option<Arc<Self>>,
}

/// A source equals only itself: pixels are not compared.
impl PartialEq for ImageSource {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl ImageSource {
    /// An image that will be decoded within `limits`.
    pub fn new(name: impl Into<String>, data: ImageData, limits: Limits) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            data,
            files: Files::default(),
            limits,
            decoded: OnceLock::new(),
            original: None,
        })
    }

    /// An image file, which is not opened yet.
    pub fn from_file(path: impl AsRef<Path>, context: &Context) -> Arc<Self> {
        let path = path.as_ref();
        Arc::new(Self {
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
            data: ImageData::File(path.into()),
            files: context.files.clone(),
            limits: context.limits,
            decoded: OnceLock::new(),
            original: None,
        })
    }

    /// The file that it is, unless it is embedded or made in memory.
    pub fn path(&self) -> Option<&Path> {
        match &self.data {
            ImageData::File(path) => Some(path),
            ImageData::Embedded(_) | ImageData::Pixels(_) => None,
        }
    }

    /// Where its file, and those beside it, are read from.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Another image file, read from where this one is and within the same limits.
    pub fn sibling(&self, path: &Path) -> Arc<Self> {
        let context = Context {
            files: self.files.clone(),
            limits: self.limits,
            ..Context::default()
        };
        Self::from_file(path, &context)
    }

    /// The same image as it would be if its file held other pixels.
    pub fn with_pixels(&self, image: Image) -> Arc<Self> {
        Arc::new(Self {
            name: self.name.clone(),
            data: self.data.clone(),
            files: self.files.clone(),
            limits: self.limits,
            decoded: Arc::new(image).into(),
            original: None,
        })
    }

    /// Pixels made in memory.
    pub fn from_pixels(name: impl Into<String>, image: Image) -> Arc<Self> {
        Self::new(name, ImageData::Pixels(Arc::new(image)), Limits::default())
    }

    /// The pixels that an engine's import makes of it.
    pub fn imported_as(self: &Arc<Self>, image: Image) -> Arc<Self> {
        Arc::new(Self {
            name: self.name.clone(),
            data: ImageData::Pixels(Arc::new(image)),
            files: self.files.clone(),
            limits: self.limits,
            decoded: OnceLock::new(),
            original: Some(self.clone()),
        })
    }

    /// The image as it is stored, before [any import](Self::imported_as).
    pub fn original(self: &Arc<Self>) -> Arc<Self> {
        self.original.as_ref().unwrap_or(self).clone()
    }

    /// Sets memory aside for work on this image.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Error> {
        memory::reserve(bytes).map_err(|cause| Error::OverLimit {
            name: self.name.clone(),
            cause,
        })
    }

    /// The pixels, decoded on the first call and kept.
    pub fn image(&self) -> Result<Arc<Image>, Error> {
        let image = self.image_once()?;
        Ok(self.decoded.get_or_init(|| image).clone())
    }

    /// The pixels, for a caller that makes its own copy: they are not kept here.
    pub fn image_once(&self) -> Result<Arc<Image>, Error> {
        Ok(self.reduced(|_| 0)?.0)
    }

    /// As [`ImageSource::image_once`], but it may be a mip level if the file's format makes that cheaper. `max_level`
    /// gives the coarsest that will do, for the full size. Returns the level too.
    pub fn reduced(&self, max_level: impl FnOnce([usize; 2]) -> u32) -> Result<(Arc<Image>, u32), Error> {
        let decode = |bytes: &[u8], name: &str| {
            // A header that cannot be read is best reported by the decoder.
            let size = image_size(bytes, name).ok();
            match size.map(|size| (size, max_level(size))) {
                Some(([width, height], level @ 1..)) => {
                    let reduced = decode_reduced(bytes, name, width.max(height) >> level, &self.limits)?;
                    Ok((Arc::new(reduced.image), reduced.level))
                }
                _ => Ok((Arc::new(tangentry_maps::decode(bytes, name, &self.limits)?), 0)),
            }
        };
        match (self.decoded.get(), &self.data) {
            (Some(image), _) | (None, ImageData::Pixels(image)) => Ok((image.clone(), 0)),
            (None, ImageData::File(path)) => decode(&self.files.read(path)?, &path.to_string_lossy()),
            (None, ImageData::Embedded(bytes)) => decode(bytes, &self.name),
        }
    }

    /// The faces of a cube map in a DDS or KTX2 file.
    pub(crate) fn cube_faces(&self) -> Result<[Image; 6], Error> {
        let decode = |bytes: &[u8]| tangentry_maps::decode_cube_map(bytes, &self.name, &self.limits);
        match &self.data {
            ImageData::File(path) => decode(&self.files.read(path)?),
            ImageData::Embedded(bytes) => decode(bytes),
            ImageData::Pixels(_) => decode(&[]),
        }
    }
}

tangentry_io::named! {
    /// What a texture shows outside the unit square.
    #[derive(Default)]
    pub enum Wrap {
        /// It tiles.
        #[default]
        Repeat,
        /// Its edge texels continue.
        Clamp,
        /// It tiles, mirrored each time.
        Mirror,
    }
}

tangentry_io::named! {
    /// How texels are blended.
    #[derive(Default)]
    pub enum Filter {
        /// The nearest texel of the full-size image.
        Nearest,
        /// Four texels in each of two mip levels.
        Trilinear,
        /// Several trilinear samples along a slanted footprint.
        #[default]
        Anisotropic,
    }
}

/// How a texture is filtered and wrapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// The filter.
    pub filter: Filter,
    /// Wrapping along u and along v.
    pub wrap: [Wrap; 2],
}

impl Sampler {
    /// The point of the unit square that shows at a point of the image's plane.
    pub fn wrapped(self, point: Vec2) -> Vec2 {
        Vec2::from([0, 1].map(|axis| match self.wrap[axis] {
            Wrap::Repeat => point[axis].rem_euclid(1.0),
            Wrap::Clamp => point[axis].clamp(0.0, 1.0),
            Wrap::Mirror => 1.0 - (point[axis].rem_euclid(2.0) - 1.0).abs(),
        }))
    }
}

tangentry_io::named! {
    /// One channel of an image.
    #[allow(missing_docs, reason = "the usual channels")]
    pub enum Channel {
        Red,
        Green,
        Blue,
        Alpha,
    }
}

/// An image laid on a mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The image.
    pub image: Arc<ImageSource>,
    /// Which of the mesh's UV sets it uses.
    pub uv_set: usize,
    /// The texture transform.
    pub image_from_uv: Affine2,
    /// Filtering and wrapping.
    pub sampler: Sampler,
}

impl Texture {
    /// Whether its transform has a rotation. Rounding leaves a trace of even a half turn off the diagonal.
    pub fn is_rotated(&self) -> bool {
        let [_, xy, yx, _] = self.image_from_uv.matrix2.to_cols_array();
        xy != 0.0 || yx != 0.0
    }

    /// It with only the scale and the offset of its transform.
    pub fn unrotated(&self) -> Self {
        let mut texture = self.clone();
        if self.is_rotated() {
            let [x_axis, y_axis] = [0, 1].map(|index| self.image_from_uv.matrix2.col(index));
            let height = y_axis.length().copysign(x_axis.perp_dot(y_axis));
            texture.image_from_uv.matrix2 = Mat2::from_diagonal(Vec2::new(x_axis.length(), height));
        }
        texture
    }
}

impl From<Arc<ImageSource>> for Texture {
    fn from(image: Arc<ImageSource>) -> Self {
        Self {
            image,
            uv_set: 0,
            image_from_uv: Affine2::IDENTITY,
            sampler: Sampler::default(),
        }
    }
}
