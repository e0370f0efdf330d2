//! Godot 3 and 4: `.import`, `.tres`, `.material` and `.tscn` files.

mod binary;
mod index;
mod material;
mod model;
mod resource;
mod slots;
mod text;

use std::path::Path;

use crate::swizzle::{ChannelSource, Swizzle};
use crate::{Engine, TextureImport, TextureType};
pub(crate) use model::import_model;
pub(crate) use slots::texture_sets;

/// The choice `One` of `process/channel_remap`.
const REMAP_WHITE: usize = 10;

/// The choice `Enable` of `compress/normal_map`, which the editor makes once a material uses the image as one.
const NORMAL_MAP_ENABLED: usize = 1;

pub(crate) fn texture_import(file: &Path, text: &str) -> Option<TextureImport> {
    let settings = text::parse(text);
    let parameters = &settings.tagged("params").next()?.properties;
    let mut swizzle = Swizzle::default();
    for (source, channel) in swizzle.0.iter_mut().zip(["red", "green", "blue", "alpha"]) {
        if let Some(code) = parameters.get(&format!("process/channel_remap/{channel}")).choice() {
            *source = ChannelSource::from_code(code, REMAP_WHITE);
        }
    }
    if parameters.get("process/invert_color").is_true() {
        (0..3).for_each(|channel| swizzle.invert(channel));
    }
    if parameters.get("process/normal_map_invert_y").is_true() {
        swizzle.invert(1);
    }
    Some(TextureImport {
        engine: Engine::Godot,
        file: file.into(),
        texture_type: match parameters.get("compress/normal_map").choice() {
            Some(NORMAL_MAP_ENABLED) => TextureType::NormalMap,
            _ => TextureType::Default,
        },
        decodes_srgb: false,
        height_depth: None,
        is_extracted: settings
            .properties("remap")
            .get("generator_parameters")
            .get("md5")
            .text()
            .is_some(),
        swizzle,
    })
}
