//! Unity: `.meta`, `.mat`, `.prefab` and `.unity` files, in their text form.

mod index;
mod material;
mod model;
mod slots;
mod yaml;

use std::path::Path;

use tangentry_io::{Files, extension, folder_of};
use tangentry_maps::height::BUMP_DEPTH;

use crate::swizzle::{ChannelSource, Swizzle};
use crate::{Engine, Project, TextureImport, TextureType};
pub(crate) use model::import_model;
pub(crate) use slots::{is_color_map, is_normal_map, texture_sets};
use yaml::Value;

/// The folders of a project whose files are imported.
const ASSET_FOLDERS: [&str; 2] = ["Assets", "Packages"];

const SETTINGS_FOLDER: &str = "ProjectSettings";

/// Values of `textureType`. Before Unity 5.5, -1 was the default and 5 showed every option.
const DEFAULT_TYPE: i32 = 0;
const NORMAL_MAP_TYPE: i32 = 1;
const LEGACY_TYPES: [i32; 2] = [-1, 5];

/// `TextureImporterShape.Texture2D`.
const FLAT_SHAPE: u32 = 1;

/// The default of `heightScale`, which the inspector calls Bumpiness.
const DEFAULT_BUMPINESS: f32 = 0.25;

/// `TextureImporterSwizzle.One`.
const SWIZZLE_WHITE: usize = 9;

pub(crate) fn is_asset_folder(folder: &Path, files: &Files) -> bool {
    ASSET_FOLDERS.iter().any(|name| folder.ends_with(name)) && files.is_folder(&folder_of(folder).join(SETTINGS_FOLDER))
}

fn settings(project: &Project, name: &str) -> String {
    project.read_text(&project.root.join(SETTINGS_FOLDER).join(name))
}

/// Whether the project lights in gamma space, where no texture is decoded as sRGB.
pub(crate) fn uses_gamma_space(project: &Project) -> bool {
    let player = settings(project, "ProjectSettings.asset");
    Value::new(&player).get("m_ActiveColorSpace").parse() == Some(0)
}

/// Whether the project's settings name no scriptable render pipeline, neither as the default nor for a quality level.
pub(crate) fn uses_builtin_pipeline(project: &Project) -> bool {
    let graphics = settings(project, "GraphicsSettings.asset");
    let quality = settings(project, "QualitySettings.asset");
    let mut entries = Value::new(&graphics).entries().chain(Value::new(&quality).entries());
    let names_pipeline = |(key, value): (&str, Value)| {
        matches!(key, "m_CustomRenderPipeline" | "customRenderPipeline") && value.reference().is_some()
    };
    graphics.contains("GraphicsSettings:") && !entries.any(names_pipeline)
}

pub(crate) fn texture_import(file: &Path, text: &str) -> Option<TextureImport> {
    let (_, importer) = Value::new(text).entries().find(|(key, _)| *key == "TextureImporter")?;
    let stated_type = importer.get("textureType").parse();
    let texture_type = match stated_type.unwrap_or(DEFAULT_TYPE) {
        _ if importer.get("textureShape").parse().unwrap_or(FLAT_SHAPE) != FLAT_SHAPE => TextureType::Other,
        NORMAL_MAP_TYPE => TextureType::NormalMap,
        DEFAULT_TYPE => TextureType::Default,
        code if !LEGACY_TYPES.contains(&code) => TextureType::Other,
        _ if importer.get("externalNormalMap").is_on() => TextureType::NormalMap,
        _ => TextureType::Default,
    };
    let is_normal_map = texture_type == TextureType::NormalMap;

    let mut swizzle = Swizzle::default();
    if let Some(codes) = importer.get("swizzle").parse::<u32>() {
        swizzle.0 = codes
            .to_le_bytes()
            .map(|code| ChannelSource::from_code(code.into(), SWIZZLE_WHITE));
    }
    // The options under `bumpmap` stay in the file when the type changes, and then do nothing.
    if importer.get("flipGreenChannel").is_on() && (is_normal_map || stated_type.is_none()) {
        swizzle.invert(1);
    }
    let mut height_depth = None;
    if is_normal_map && importer.get("convertToNormalMap").is_on() {
        let bumpiness = importer.get("heightScale").number().unwrap_or(DEFAULT_BUMPINESS);
        height_depth = Some(BUMP_DEPTH * bumpiness.clamp(0.0, 1.0) / DEFAULT_BUMPINESS);
    }
    // GPU formats of floating-point numbers have no sRGB variant.
    let is_float = matches!(&*extension(&file.with_extension("")), "exr" | "hdr");
    Some(TextureImport {
        is_extracted: false,
        engine: Engine::Unity,
        file: file.into(),
        texture_type,
        decodes_srgb: stated_type.is_some() && !is_normal_map && !is_float && importer.get("sRGBTexture").is_on(),
        height_depth,
        swizzle,
    })
}
