//! Which heights give a material its parallax, and how deep they are.

use std::sync::Arc;

use tangentry_maps::Green;
use tangentry_maps::height::BUMP_DEPTH;
use tangentry_scene::{Material, Pass, Relief, ReliefKind, Settings, SourceFormat, Texture};
use tangentry_shading::uniforms::Parallax;

use crate::assets::{Assets, Decoded, ReliefUsage};

/// The way that a relief's green points in the picture, on an object from a file of `format`.
fn green_of(relief: &Relief, format: SourceFormat, settings: &Settings) -> Green {
    let green = format.green_in(&settings.engine.profile(), relief.green);
    if settings.flip_green { green.opposite() } else { green }
}

/// The texture that a material's heights come from, if the picture shows its parallax.
pub(super) fn heights_of<'a>(
    material: &'a Material,
    format: SourceFormat,
    settings: &Settings,
) -> Option<(&'a Texture, ReliefUsage)> {
    let follows_uvs = matches!(settings.pass, Pass::Shaded | Pass::Color | Pass::Normal | Pass::Uv);
    if !((material.parallax || settings.parallax) && settings.normal_mapping && follows_uvs) {
        return None;
    }
    if let Some(texture) = &material.height_texture {
        // The true depth scales the result, so a change of it decodes nothing again.
        return Some((
            texture,
            ReliefUsage::Heights(ReliefKind::Height { depth: 1.0 }, Green::Up),
        ));
    }
    let relief = material
        .relief
        .as_ref()
        .filter(|relief| relief.kind != ReliefKind::Object)?;
    let green = green_of(relief, format, settings);
    Some((&relief.texture, ReliefUsage::Heights(relief.kind, green)))
}

/// The uniforms for the decoded result of [`heights_of`].
pub(super) fn parallax(
    material: &Material,
    format: SourceFormat,
    settings: &Settings,
    heights: &Decoded,
    assets: &mut Assets,
) -> Parallax {
    let strength = material.relief.as_ref().map_or(1.0, |relief| relief.strength);
    let scale = match (&material.height_texture, material.height_depth) {
        (Some(_), Some(depth)) => depth,
        (Some(texture), None) => {
            let relief = material.relief.as_ref();
            let fitted =
                relief.and_then(|relief| fitted_depth(relief, green_of(relief, format, settings), texture, assets));
            fitted.map_or(BUMP_DEPTH, |depth| depth * strength)
        }
        (None, _) => strength,
    };
    let depth = heights.depth * scale;
    Parallax {
        on: (depth > 0.0).into(),
        depth,
        size: heights.mip_chain.size.map(|side| side as f32),
    }
}

/// The depth at which a height map has the slopes of a relief whose green points this way.
fn fitted_depth(relief: &Relief, green: Green, height_map: &Texture, assets: &mut Assets) -> Option<f32> {
    let request = (&height_map.image, (Arc::as_ptr(&relief.texture.image).addr(), green));
    let relief = Relief {
        green,
        ..relief.clone()
    };
    // A relief that cannot be read has been reported where it was to be bound.
    assets
        .depths
        .fetch(&[request], |heights, _| relief.depth_of(heights).ok().flatten())[0]
}
