//! The normals and the heights that a relief stands for, whatever its kind and packing.

use std::borrow::Cow;
use std::sync::Arc;

use tangentry_maps::evidence::{Kind, Survey};
use tangentry_maps::height::{BUMP_DEPTH, Heights, Kernel, Surface, ToNormals, to_normals};
use tangentry_maps::{BitDepth, Edge, Error, Green, Image, Packing, is_grey};

use crate::{ImageSource, Relief, ReliefKind, Wrap};

/// The space of the vectors in a normal map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NormalSpace {
    /// The mesh's tangent frame, with green pointing this way in the picture.
    Tangent(Green),
    /// The mesh's own axes.
    Object,
}

/// A normal made from heights has three channels of 16 bits.
const HEIGHT_NORMAL_BYTES: usize = 6;

/// Integrating normals takes several planes of floats.
const INTEGRATION_BYTES: usize = 24;

impl Relief {
    /// An RGB or RGBA image whose first three channels are x, y and z as `v / 2 + 1 / 2`, and their space.
    ///
    /// Neither the strength nor the direction of green is applied. An ordinary normal map is not copied.
    pub fn normals(&self) -> Result<(Arc<Image>, NormalSpace), Error> {
        self.normals_of(self.texture.image.image_once()?)
    }

    /// The same from its image's pixels, which for a normal map may be those of a mip level.
    pub fn normals_of(&self, image: Arc<Image>) -> Result<(Arc<Image>, NormalSpace), Error> {
        let bytes_per_pixel = HEIGHT_NORMAL_BYTES.max(4 * image.depth().bytes());
        let _memory = self
            .texture
            .image
            .reserve(image.width * image.height * bytes_per_pixel)?;
        Ok(match self.kind {
            ReliefKind::Height { depth } => self.normals_of_heights(&image, depth),
            ReliefKind::Bump if holds_heights(&image) => self.normals_of_heights(&image, BUMP_DEPTH),
            ReliefKind::Object => {
                let packing = Some(Packing::detect(&image)).filter(|packing| packing.stores_z());
                (unpacked(packing.unwrap_or(Packing::Rgb), image), NormalSpace::Object)
            }
            ReliefKind::Tangent | ReliefKind::Bump => (
                unpacked(tangent_packing(&image), image),
                NormalSpace::Tangent(self.green),
            ),
        })
    }

    /// Its heights, from black to white, without its strength. Those of a normal map are integrated from its slopes.
    /// An object-space map has none to give, and is flat.
    pub fn heights(&self) -> Result<Heights, Error> {
        let source = &self.texture.image;
        let image = source.image_once()?;
        let _memory = source.reserve(image.width * image.height * INTEGRATION_BYTES)?;
        let stretched = |depth| Heights::stretched(&image, depth, BitDepth::U16);
        Ok(match self.kind {
            ReliefKind::Height { depth } => stretched(depth),
            ReliefKind::Bump if holds_heights(&image) => stretched(BUMP_DEPTH),
            ReliefKind::Object => stretched(0.0),
            ReliefKind::Tangent | ReliefKind::Bump => {
                let normals = unpacked(tangent_packing(&image), image.clone());
                self.surface(&normals).heights(BitDepth::U16)
            }
        })
    }

    /// The depth at which a height map has the slopes of this relief, without its strength, if the two agree at all.
    pub fn depth_of(&self, height_map: &ImageSource) -> Result<Option<f32>, Error> {
        let (normals, space) = self.normals()?;
        let height_map = height_map.image_once()?;
        Ok(self
            .surface(&normals)
            .depth_of(&height_map)
            .filter(|_| space != NormalSpace::Object))
    }

    fn surface<'a>(&self, normals: &'a Image) -> Surface<'a> {
        Surface {
            image: normals,
            packing: Packing::Rgb,
            green: self.green,
            edges: self.texture.sampler.wrap.map(Edge::from),
        }
    }

    fn normals_of_heights(&self, heights: &Image, depth: f32) -> (Arc<Image>, NormalSpace) {
        let edges = self.texture.sampler.wrap.map(Edge::from);
        let options = ToNormals {
            depth,
            edges,
            kernel: Kernel::Central,
            bits: BitDepth::U16,
            ..ToNormals::default()
        };
        (
            Arc::new(to_normals(heights, &options)),
            NormalSpace::Tangent(options.green),
        )
    }
}

impl From<Wrap> for Edge {
    fn from(wrap: Wrap) -> Self {
        match wrap {
            Wrap::Repeat => Self::Wrap,
            Wrap::Clamp => Self::Clamp,
            Wrap::Mirror => Self::Mirror,
        }
    }
}

/// Grey with alpha is how two packings look, and only a survey tells them apart.
fn tangent_packing(image: &Image) -> Packing {
    match Packing::detect(image) {
        Packing::GreyAlpha if Survey::of(image).packing == Packing::Dxt5nm => Packing::Dxt5nm,
        packing => packing,
    }
}

/// Whether a bump map is grey, or is a colour texture that stands in for heights.
fn holds_heights(image: &Image) -> bool {
    is_grey(image) || (Packing::detect(image) == Packing::Rgb && Survey::of(image).kind == Kind::Color)
}

fn unpacked(packing: Packing, image: Arc<Image>) -> Arc<Image> {
    match packing.unpack(&image) {
        Cow::Owned(unpacked) => Arc::new(unpacked),
        Cow::Borrowed(_) => image,
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Texture;

    fn relief(kind: ReliefKind, image: Image) -> Relief {
        Relief {
            kind,
            green: Green::Down,
            ..Texture::from(ImageSource::from_pixels("map", image)).into()
        }
    }

    fn assert_normal(relief: &Relief, expected: Vec3, green: Green) {
        let (image, space) = relief.normals().unwrap();
        let normal = Vec3::from_slice(&image.pixel(0, 0)) * 2.0 - 1.0;
        assert!(normal.distance(expected) < 0.01, "{normal} is not {expected}");
        assert_eq!(space, NormalSpace::Tangent(green));
    }

    #[test]
    fn every_packing_gives_the_same_vector() {
        let (x, y, z) = (0.8, 0.5, 0.9);
        for texel in [
            [x, y, z, 1.0],
            [x, y, z, 0.3],
            [x, y, 0.0, 1.0],
            [1.0, y, 0.0, x],
            [x, x, x, y],
        ] {
            let map = relief(ReliefKind::Tangent, Image::from_fn(4, 4, BitDepth::U8, |_, _| texel));
            assert_normal(&map, Vec3::new(0.6, 0.0, 0.8), Green::Down);
        }
    }

    #[test]
    fn a_two_channel_texel_outside_the_disc_is_normalised() {
        let image = Image::from_fn(4, 4, BitDepth::U8, |x, _| {
            if x == 0 { [1.0, 1.0, 0.0] } else { [0.5, 0.5, 0.0] }
        });
        assert_normal(
            &relief(ReliefKind::Tangent, image),
            Vec3::new(0.707, 0.707, 0.0),
            Green::Down,
        );
    }

    #[test]
    fn the_pixels_say_what_a_bump_map_holds() {
        let normals = Image::from_fn(4, 4, BitDepth::U8, |_, _| [0.8, 0.5, 0.9]);
        assert_normal(
            &relief(ReliefKind::Bump, normals),
            Vec3::new(0.6, 0.0, 0.8),
            Green::Down,
        );

        let mut ramp = relief(
            ReliefKind::Bump,
            Image::from_fn(100, 4, BitDepth::F32, |x, _| [x as f32 * 0.75; 3]),
        );
        ramp.texture.sampler.wrap = [Wrap::Clamp; 2];
        assert_normal(&ramp, Vec3::new(-0.6, 0.0, 0.8), Green::Up);
    }

    #[test]
    fn an_ordinary_map_is_shared() {
        let map = relief(
            ReliefKind::Tangent,
            Image::from_fn(4, 4, BitDepth::U8, |_, _| [0.5, 0.5, 1.0]),
        );
        assert!(Arc::ptr_eq(
            &map.normals().unwrap().0,
            &map.texture.image.image().unwrap()
        ));
    }
}
