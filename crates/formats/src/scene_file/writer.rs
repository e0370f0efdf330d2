//! What writing needs to know: where the file goes, and how colours are held.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use tangentry_io::identity;
use tangentry_scene::{ImageData, ImageSource, LightValues};
use toml::Value;

use crate::demos;
use crate::links::folder_of;

/// The state of writing one scene file.
pub struct Writer {
    pub light_values: LightValues,
    /// The first reason that the scene cannot be written.
    pub failure: OnceCell<String>,
    folder: PathBuf,
}

impl Writer {
    pub fn new(path: &Path, light_values: LightValues) -> Self {
        Self { light_values, failure: OnceCell::new(), folder: real_folder_of(path) }
    }

    pub fn image(&self, image: &ImageSource) -> Value {
        match &image.data {
            ImageData::File(path) => self.path(path),
            ImageData::Pixels(_) if image.name.starts_with(demos::PREFIX) => image.name.as_str().into(),
            _ => self.fail(format!("the image {} is not a file of its own; write it to one first", image.name)),
        }
    }

    /// A path from the scene file's folder, with forward slashes.
    pub fn path(&self, path: &Path) -> Value {
        let real = path.file_name().map_or_else(|| identity(path), |name| real_folder_of(path).join(name));
        let same_disk = real.components().next() == self.folder.components().next();
        let relative = pathdiff::diff_paths(&real, &self.folder).filter(|_| same_disk).unwrap_or(real);
        let Some(text) = relative.to_str() else {
            return self.fail(format!("the name {} is not Unicode; rename it", path.display()));
        };
        let reads_as_no_path = text.is_empty() || text.starts_with('#') || text.starts_with(demos::PREFIX);
        let start = if reads_as_no_path { "./" } else { "" };
        format!("{start}{}", text.replace(std::path::MAIN_SEPARATOR, "/")).into()
    }

    pub fn fail(&self, cause: String) -> Value {
        self.failure.get_or_init(|| cause);
        false.into()
    }
}

/// With links resolved, since `..` leads out of a link's target and not back to the link.
fn real_folder_of(file: &Path) -> PathBuf {
    identity(&Path::new(".").join(folder_of(file)))
}
