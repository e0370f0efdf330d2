//! The angle between the normals that two engines show.

mod legend;

use glam::Vec3;
use tangentry_maps::{BitDepth, Image};
use tangentry_scene::{Background, Pass, Scene, degrees_between};

use crate::{Error, Picture, Precision, Renderer, Shot};

/// The angle at the hot end of the scale. Flipped green on an ordinary map is about this much.
const MAX_DEGREES: f32 = 20.0;

/// Evenly spaced sRGB colours from no difference to [`MAX_DEGREES`]. Each is lighter than the last, so that the scale
/// reads without colour vision too.
const RAMP: [Vec3; 5] = [
    Vec3::new(0.02, 0.03, 0.16),
    Vec3::new(0.42, 0.10, 0.52),
    Vec3::new(0.85, 0.24, 0.33),
    Vec3::new(0.98, 0.60, 0.12),
    Vec3::new(1.00, 0.98, 0.70),
];

/// Stands in for the sky, which would pass for part of the heat map.
const NEUTRAL_BACKGROUND: Vec3 = Vec3::splat(0.3);

/// The colour for a fraction of the scale.
fn heat(fraction: f32) -> Vec3 {
    let position = fraction.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
    let below = (position as usize).min(RAMP.len() - 2);
    RAMP[below].lerp(RAMP[below + 1], position - below as f32)
}

impl Renderer {
    pub(crate) fn render_difference(&mut self, scene: &Scene, shot: &Shot) -> Result<Picture, Error> {
        shot.check()?;
        // Averaged samples would mix the normals of different surfaces.
        let centres = Shot { samples: 1, ..*shot };
        let mut side = scene.clone();
        side.settings.pass = Pass::Normal;
        let first = self.render(&side, &centres)?;
        side.settings.engine = scene.settings.versus.unwrap_or_default();
        let second = self.render(&side, &centres)?;

        let degrees_at = |x, y| {
            let [a, b] = [&first, &second].map(|picture| picture.image.pixel(x, y));
            let is_covered = a[3] > 0.0 && b[3] > 0.0;
            let [a, b] = [a, b].map(|pixel| Vec3::from_slice(&pixel));
            is_covered.then(|| degrees_between(a, b))
        };
        let [width, height] = shot.size;
        let image = if shot.precision == Precision::Float {
            Image::from_fn(width, height, BitDepth::F32, |x, y| match degrees_at(x, y) {
                Some(degrees) => [degrees, degrees, degrees, 1.0],
                None => [0.0; 4],
            })
        } else {
            let background = match scene.settings.background {
                Background::Color(color) => color.extend(1.0).to_array(),
                Background::Environment => NEUTRAL_BACKGROUND.extend(1.0).to_array(),
                Background::Transparent => [0.0; 4],
            };
            let legend = legend::Legend::new(shot.size);
            let image = Image::from_fn(width, height, BitDepth::U8, |x, y| {
                let surface = || degrees_at(x, y).map(|degrees| heat(degrees / MAX_DEGREES));
                let color = legend.as_ref().and_then(|legend| legend.color(x, y)).or_else(surface);
                color.map_or(background, |color| color.extend(1.0).to_array())
            });
            let channels = if shot.precision == Precision::Opaque { 3 } else { 4 };
            image.to_layout(channels, BitDepth::U8).into_owned()
        };
        Ok(Picture { image, ..first })
    }
}
