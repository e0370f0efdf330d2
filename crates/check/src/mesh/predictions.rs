//! Which way the texels should lean, by the shape of the mesh or by its material's other maps.
//!
//! The curl test cannot tell a relief from its negative. These can.

use glam::{Vec2, Vec3};
use tangentry_maps::Image;
use tangentry_scene::{Channel, Wrap};

use super::probes::Probe;
use super::texels::{Texels, index_at};
use crate::axes::Axes;

/// The square of a tilt that is too slight to mean anything: about two degrees.
const SLIGHT: f32 = 1.2e-3;
/// The change of shade from one texel to the next that counts as much as a tilt of one radian.
const SHADE_PER_TILT: f32 = 0.125;

/// The weights of red, green and blue in luma, by Rec. 601.
const LUMA: Vec3 = Vec3::new(0.299, 0.587, 0.114);

/// What tells how light a pixel is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shade {
    /// The index of a channel.
    Channel(usize),
    Luma,
}

impl Shade {
    fn of(self, pixel: [f32; 4]) -> f32 {
        match self {
            Self::Channel(index) => pixel[index],
            Self::Luma => Vec3::from_slice(&pixel).dot(LUMA),
        }
    }
}

impl From<Channel> for Shade {
    fn from(channel: Channel) -> Self {
        Self::Channel(channel as usize)
    }
}

/// A texel, and the tilt that something else predicts for it.
#[derive(Clone, Copy)]
pub(crate) struct PredictedSlope {
    /// The index of the texel.
    pub index: usize,
    texel: Vec3,
    expected: Vec2,
}

impl PredictedSlope {
    /// From -1 to 1, how well the texel bears the prediction out when it is read through `axes`.
    pub fn agreement(&self, axes: Axes) -> f32 {
        let tilt = axes.apply(self.texel).truncate();
        2.0 * tilt.dot(self.expected) / (tilt.length_squared() + self.expected.length_squared() + SLIGHT)
    }
}

/// Where smooth vertex normals bend away from a flat face, a baked map bends them back.
pub(crate) fn facet_predictions(probes: &[Probe], texels: Texels) -> Vec<PredictedSlope> {
    let prediction = |probe: &Probe| {
        let (index, face) = (
            probe.texel_index(Vec2::ZERO),
            probe.frames.own.encode(probe.mapped.face_normal(probe.triangle)),
        );
        let is_telling = face.z > 0.0 && face.truncate().length_squared() > SLIGHT;
        is_telling.then(|| PredictedSlope {
            index,
            texel: texels.vector(index),
            expected: face.truncate(),
        })
    };
    probes.iter().filter_map(prediction).collect()
}

/// Cavities are dark in occlusion and height maps, and in most colour textures, so texels lean toward the darker side.
///
/// `points` are in texels of the normal map, and `shades` must cover the same picture.
pub(crate) fn shade_predictions(
    points: impl Iterator<Item = Vec2>,
    wrap: [Wrap; 2],
    texels: Texels,
    shades: &Image,
    shade: Shade,
) -> Vec<PredictedSlope> {
    let size = [shades.width, shades.height];
    let scale = Vec2::from(size.map(|side| side as f32)) / Vec2::from(texels.size().map(|side| side as f32));
    let step = 1.0 / scale.min_element().min(1.0);
    let prediction = |point: Vec2| {
        let light = |offset: Vec2| {
            let index = index_at((point + offset * step) * scale, size, wrap);
            shade.of(shades.pixel(index % size[0], index / size[0]))
        };
        let slope = |reach: f32| {
            let fall = |way: Vec2| light(-way * reach) - light(way * reach);
            Vec2::new(fall(Vec2::X), fall(-Vec2::Y)) / (2.0 * reach)
        };
        // A filter's map follows the nearest texels alone, and occlusion is broader than its relief.
        let darkening = (slope(1.0) + slope(2.0)) / 2.0;
        let index = index_at(point, texels.size(), wrap);
        PredictedSlope {
            index,
            texel: texels.vector(index),
            expected: darkening / SHADE_PER_TILT,
        }
    };
    points.map(prediction).collect()
}
