//! A scene's images as textures.

use std::collections::HashMap;
use std::sync::Arc;

use tangentry_lanes::SimdLevel;
use tangentry_maps::{Error, Green};
use tangentry_scene::{ImageSource, NormalSpace, Relief, ReliefKind, Sampler, Texture, Wrap, spare_levels};

use super::Cache;
use crate::texture::{Curve, ImageShape, MipChain};

/// A JPEG is reduced by means of its sRGB values, which darken a pattern that is finer than the result.
const MIN_DECODED_COLOR_SIDE: usize = 1024;

/// In place of the side that an image needs: all that it has.
pub(crate) const FULL_SIZE: usize = usize::MAX;

#[derive(Default)]
pub(crate) struct Images(Cache<ImageSource, Usage, Result<Decoded, Arc<Error>>>);

impl Images {
    /// The texture for each request. Its shorter side is at least the one in `sides`, if its image's is.
    pub fn fetch(
        &mut self,
        requests: &[(&Arc<ImageSource>, Usage)],
        sides: &[usize],
        level: SimdLevel,
    ) -> Vec<Result<Decoded, Arc<Error>>> {
        let mut min_sides = HashMap::new();
        for (&(source, _), &side) in requests.iter().zip(sides) {
            let min_side = min_sides.entry(Arc::as_ptr(source).addr()).or_insert(side);
            *min_side = side.max(*min_side);
            self.0.retain(source, |known| {
                !known.as_ref().is_ok_and(|known| known.enough_for < side)
            });
        }
        self.0.fetch(requests, |source, usage| {
            usage.decode(source, min_sides[&Arc::as_ptr(source).addr()], level)
        })
    }
}

/// What an image is used for, as far as that changes its texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Usage {
    pub curve: Curve,
    pub wrap: [Wrap; 2],
    pub relief: Option<ReliefUsage>,
}

/// What is wanted of a relief of some kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ReliefUsage {
    Normals(ReliefKind),
    /// With the way that its green points.
    Heights(ReliefKind, Green),
}

#[derive(Clone)]
pub(crate) struct Decoded {
    pub mip_chain: Arc<MipChain>,
    /// Whether these normals were made from heights, so that the material's convention for green does not apply.
    pub from_heights: bool,
    /// For heights, how high white stands as a fraction of the width.
    pub depth: f32,
    /// The largest side that it may be asked for.
    enough_for: usize,
}

impl Usage {
    fn decode(self, source: &Arc<ImageSource>, min_side: usize, level: SimdLevel) -> Result<Decoded, Arc<Error>> {
        let mut from_heights = false;
        let mut depth = 0.0;
        let mut decoded_level = 0;
        let least_side = if self.curve == Curve::Linear {
            0
        } else {
            MIN_DECODED_COLOR_SIDE
        };
        let mut decode = |min_side: usize| {
            let min_side = min_side.max(least_side);
            let image;
            (image, decoded_level) = source.reduced(|[width, height]| spare_levels(width.min(height), min_side))?;
            Ok::<_, Error>(image)
        };
        let image = match self.relief {
            None => decode(min_side)?,
            Some(ReliefUsage::Normals(kind)) => {
                // The slopes of halved heights are not the mean slopes.
                let holds_normals = matches!(kind, ReliefKind::Tangent | ReliefKind::Object);
                let stored = decode(if holds_normals { min_side } else { FULL_SIZE })?;
                let (image, space) = self.relief_in(source, kind, Green::Down).normals_of(stored)?;
                from_heights = space == NormalSpace::Tangent(Green::Up);
                image
            }
            Some(ReliefUsage::Heights(kind, green)) => {
                let heights = self.relief_in(source, kind, green).heights()?;
                depth = heights.depth;
                Arc::new(heights.image)
            }
        };
        let side = image.width.min(image.height);
        let skipped = spare_levels(side, min_side);
        let shape = ImageShape {
            size: [image.width, image.height],
            depth: image.depth(),
            count: 1,
            curve: self.curve,
            skipped,
        };
        let _memory = source.reserve(shape.chain_bytes())?;
        Ok(Decoded {
            mip_chain: Arc::new(MipChain::of_images(shape, self.wrap, level, |_| image.clone())),
            enough_for: if decoded_level + skipped == 0 {
                FULL_SIZE
            } else {
                side >> skipped
            },
            from_heights,
            depth,
        })
    }

    fn relief_in(self, source: &Arc<ImageSource>, kind: ReliefKind, green: Green) -> Relief {
        let texture = Texture {
            sampler: Sampler {
                wrap: self.wrap,
                ..Sampler::default()
            },
            ..source.clone().into()
        };
        Relief {
            kind,
            green,
            ..texture.into()
        }
    }
}
