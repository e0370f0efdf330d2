//! What a Unity or Godot project tells a check.

use std::path::Path;

use tangentry_check::{ImportSettings, Role};
use tangentry_formats::ReadOptions;
use tangentry_io::Files;
use tangentry_maps::Target;
use tangentry_projects::{Engine, Project, TextureImport, TextureType};

use super::CheckJob;

impl CheckJob {
    /// How the file at `path` is read. A target that is not its project's engine draws the file alone.
    pub(crate) fn read_options(&self, path: &Path, files: &Files) -> ReadOptions {
        let is_foreign = |target| Project::holding(path, files).is_none_or(|it| Engine::of(target) != Some(it.engine));
        ReadOptions {
            ignore_project: self.read.ignore_project || self.options.target.is_some_and(is_foreign),
            ..self.read.clone()
        }
    }
}

/// The profile that draws the file at `path`, if a project holds it.
pub(crate) fn project_target(path: &Path, files: &Files) -> Option<Target> {
    let project = Project::holding(path, files).filter(|_| !path.as_os_str().is_empty())?;
    Some(project.target())
}

/// Whether an engine has imported the file at `path`.
pub(super) fn is_imported(files: &Files, path: &Path) -> bool {
    Engine::ALL
        .iter()
        .any(|engine| files.is_file(&engine.settings_file(path)))
}

/// The settings that engines keep for the image at `path`.
pub(crate) fn import_settings(files: &Files, path: &Path) -> Vec<ImportSettings> {
    let described = |import: &TextureImport| ImportSettings {
        engine: import.engine.target(),
        file_name: import.file.file_name().unwrap_or_default().to_string_lossy().into(),
        flips_green: import.flips_green(),
        decodes_srgb: import.decodes_srgb,
        is_extracted: import.is_extracted,
        role: match import.texture_type {
            _ if import.rearranges_channels() => Role::Converted,
            _ if import.height_depth.is_some() => Role::Heights,
            TextureType::Default => Role::Unstated,
            TextureType::NormalMap => Role::NormalMap,
            TextureType::Other => Role::Other,
        },
    };
    TextureImport::beside(path, files).iter().map(described).collect()
}
