//! Writing the picture to a file.

use std::path::PathBuf;

use tangentry_maps::{BitDepth, Format, srgb_to_linear};
use tangentry_scene::Background;

use super::request::PictureRequest;
use crate::Error;

/// Writes it to `path`, or under a numbered name if that is taken. Its sides meet at `divider`.
pub fn screenshot(request: &PictureRequest, path: PathBuf, divider: f32) -> Result<PathBuf, Error> {
    let has_alpha = request.sides[0].scene.settings.background == Background::Transparent;
    let image = request.draw_joined(divider)?;
    let path = tangentry_io::unused_path(&path);
    let holds_light = matches!(Format::from_path(&path)?, Format::Exr | Format::Hdr);
    let channels = if has_alpha { 4 } else { 3 };
    let depth = if holds_light { BitDepth::F32 } else { BitDepth::U8 };
    let mut image = image.to_layout(channels, depth);
    if holds_light {
        image.to_mut().change_rows(|_, [colors @ .., alpha]| {
            let values = colors.iter_mut().flat_map(|channel| channel.iter_mut().zip(&*alpha));
            values.for_each(|(value, alpha)| *value = srgb_to_linear(*value) * alpha);
        });
    }
    tangentry_maps::write(&path, &image)?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tangentry_scene::Scene;

    use super::super::Side;
    use super::*;

    #[test]
    fn a_screenshot_of_floats_holds_linear_light() {
        let (folder, mut scene) = (tempfile::tempdir().unwrap(), Scene::default());
        scene.settings.background = Background::Color(glam::Vec3::splat(0.6));
        let sides = vec![Side {
            scene,
            renderer: Arc::default(),
            highlight: None,
        }];
        let path = screenshot(
            &PictureRequest {
                sides,
                size: [2, 2],
                time: 0.0,
            },
            folder.path().join("a.exr"),
            0.5,
        )
        .unwrap();
        let value = tangentry_maps::read(&path, &Default::default()).unwrap().pixel(1, 1)[0];
        assert!((value - 0.3185).abs() < 1e-3, "{value}");
    }
}
