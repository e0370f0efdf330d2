//! The files beside an image: engines' import settings, and the other maps of its material.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tangentry_check::{Companion, ImportSettings, Surroundings};
use tangentry_io::{Context, Files, folder_of};
use tangentry_maps::names::{green_of, with_green, without_green};
use tangentry_maps::{Format, Image, TextureHeader, is_grey};
use tangentry_projects::{Project, TextureSet};
use tangentry_scene::{ImageData, ImageSource};

use super::companion_names::{Images, companions};
use super::import::import_settings;

/// Enough to tell any format.
pub(super) const SIGNATURE_BYTES: usize = 32;

/// Answers a check from the files that each image itself is read from.
#[derive(Default)]
pub(crate) struct Beside {
    /// That of the job, with what its batch knows of projects.
    pub context: Context,
    pub ignores_project: bool,
}

impl Beside {
    /// Those of the materials of its project that have `image` as a normal map.
    fn texture_sets(&self, image: &ImageSource) -> Vec<TextureSet> {
        let in_project = |path| Some(Project::holding(path, image.files())?.texture_sets(path, &self.context));
        let path = image.path().filter(|_| !self.ignores_project);
        path.and_then(in_project).unwrap_or_default()
    }
}

impl Surroundings for Beside {
    fn import_settings(&self, image: &ImageSource) -> Vec<ImportSettings> {
        image
            .path()
            .filter(|_| !self.ignores_project)
            .map(|path| import_settings(image.files(), path))
            .unwrap_or_default()
    }

    fn is_used_as_color(&self, image: &ImageSource) -> bool {
        let is_used =
            |path| Project::holding(path, image.files()).is_some_and(|it| it.uses_as_color(path, &self.context));
        image.path().is_some_and(is_used)
    }

    fn is_never_used_as_normal_map(&self, image: &ImageSource) -> bool {
        let is_unused = |path| {
            Project::holding(path, image.files()).is_some_and(|it| it.never_uses_as_normal_map(path, &self.context))
        };
        image.path().is_some_and(is_unused)
    }

    fn is_tagged_srgb(&self, image: &ImageSource) -> bool {
        let texture_format = |bytes: &[u8]| Format::of_file(bytes, "").filter(|format| format.is_texture());
        let is_tagged = |bytes: &[u8]| {
            let header = texture_format(bytes).and_then(|format| TextureHeader::read(bytes, format));
            header.is_some_and(|header| header.is_srgb)
        };
        let files = image.files();
        match &image.data {
            ImageData::File(path) => {
                let start = files.read_start(path, SIGNATURE_BYTES).unwrap_or_default();
                texture_format(&start).is_some() && files.read(path).is_ok_and(|bytes| is_tagged(&bytes))
            }
            ImageData::Embedded(bytes) => is_tagged(bytes),
            ImageData::Pixels(_) => false,
        }
    }

    fn is_negated_by_material(&self, image: &ImageSource) -> bool {
        self.texture_sets(image).iter().any(|set| set.strength < 0.0)
    }

    fn companion(&self, image: &ImageSource, companion: Companion) -> Option<Arc<Image>> {
        let own = image.path()?;
        let open = |path: PathBuf| {
            let pixels = other_image(image, &path)?.image_once().ok()?;
            (companion == Companion::Color || is_grey(&pixels)).then_some(pixels)
        };
        let in_material = |set: TextureSet| match companion {
            Companion::Color => set.color,
            Companion::Height => set.heights,
            Companion::Occlusion => set.occlusion,
        };
        let named = companions(own, companion, &images_beside(own, image.files())).into_iter();
        // The names come first, as they need no index of the project.
        named.map(|name| own.with_file_name(name)).find_map(open).or_else(|| {
            self.texture_sets(image)
                .into_iter()
                .filter_map(in_material)
                .find_map(open)
        })
    }

    fn nearby_pictures(&self, image: &ImageSource) -> Vec<Arc<ImageSource>> {
        let Some(own) = image.path() else { return Vec::new() };
        let images = images_beside(own, image.files());
        let pictures = images.pictures.iter();
        pictures
            .filter_map(|name| other_image(image, &own.with_file_name(name)))
            .collect()
    }

    fn has_twin(&self, image: &ImageSource) -> bool {
        let (Some(path), Some(green)) = (image.path(), green_of(&image.name)) else {
            return false;
        };
        let twins = [with_green(&image.name, green.opposite()), without_green(&image.name)];
        twins
            .iter()
            .any(|twin| image.files().is_file(&path.with_file_name(twin)))
    }
}

fn images_beside(file: &Path, files: &Files) -> Arc<Images> {
    files
        .listing(folder_of(file))
        .index(|listing| Images::among(listing.names()))
}

/// The image at `path`, if it is another file than that of `image` and may be read with it.
fn other_image(image: &ImageSource, path: &Path) -> Option<Arc<ImageSource>> {
    let (own, files) = (image.path()?, image.files());
    (files.may_accompany(own, path) && files.identity(path) != files.identity(own)).then(|| image.sibling(path))
}
