//! A decoded sky, face by face.

use std::sync::Arc;

use tangentry_io::memory::Reservation;
use tangentry_maps::{BitDepth, Error, Image};

use super::{CubeMap, panorama};
use crate::Sky;

/// A sky whose images are decoded, and whose faces can be taken one at a time.
pub struct SkyFaces {
    pub(super) source: FaceSource,
    /// The mip level of the sky's image that they come from.
    pub level: u32,
}

pub(super) enum FaceSource {
    Cube(CubeMap),
    /// Its faces are resampled on demand, as all six together are larger than it is.
    Panorama(Arc<Image>),
}

impl SkyFaces {
    /// Texels along a face's edge.
    pub fn side(&self) -> usize {
        match &self.source {
            FaceSource::Cube(cube) => cube.side,
            FaceSource::Panorama(image) => panorama::face_side(image.width),
        }
    }

    /// The depth of the deepest face.
    pub fn depth(&self) -> BitDepth {
        match &self.source {
            FaceSource::Cube(cube) => cube.faces.iter().map(|face| face.depth()).fold(BitDepth::U8, Ord::max),
            FaceSource::Panorama(image) => image.depth(),
        }
    }

    /// One of [`CubeMap::faces`].
    pub fn face(&self, face: usize) -> Arc<Image> {
        match &self.source {
            FaceSource::Cube(cube) => cube.faces[face].clone(),
            FaceSource::Panorama(image) => Arc::new(panorama::face(image, face)),
        }
    }

    /// Sets memory aside for `count` faces, and for `further_bytes`.
    pub fn reserve(&self, sky: &Sky, count: usize, further_bytes: usize) -> Result<Option<Reservation>, Error> {
        let bytes = count * self.side().pow(2) * 3 * self.depth().bytes() + further_bytes;
        sky.images().first().map(|image| image.reserve(bytes)).transpose()
    }
}
