//! What a project's materials put with each normal map, however they lay it on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tangentry_io::Context;
use tangentry_maps::is_image_path;

use super::index::{Externals, Index};
use super::resource::{Resource, Section, Value};
use crate::material::{names_color, names_normal_map};
use crate::project::real_path;
use crate::{Project, TextureSet};

/// The textures of some materials, by their normal maps.
#[derive(Clone, Default)]
pub struct Slots(HashMap<PathBuf, Vec<TextureSet>>);

pub fn texture_sets(project: &Project, image: &Path, context: &Context) -> Vec<TextureSet> {
    let index = Index::of(project, context);
    let read = || {
        let mut slots = index.slots_in_scenes.clone();
        for file in index
            .resource_files
            .iter()
            .take_while(|_| context.progress.check().is_ok())
        {
            let resource = Resource::read(file, project);
            slots.add(&resource, &index.externals(&resource, file));
        }
        slots
    };
    let slots = context.cache.get_or_make(&project.root, read);
    let sets = slots.0.get(&real_path(image, &project.files));
    sets.cloned().unwrap_or_default()
}

impl Slots {
    /// Adds the materials in a scene or resource file.
    pub fn add(&mut self, resource: &Resource, externals: &Externals) {
        for Section { properties, .. } in resource.tagged("sub_resource").chain(resource.tagged("resource")) {
            let image = |value: &Value| externals.file_of(value).filter(|path| is_image_path(path));
            let image_in = |is_slot: fn(&str) -> bool| {
                let mut slots = properties.entries().iter().filter(|(key, _)| is_slot(key));
                slots.find_map(|(_, value)| image(value))
            };
            if let Some(normal_map) = image_in(names_normal_map) {
                self.0.entry(normal_map).or_default().push(TextureSet {
                    color: image_in(names_color),
                    heights: image(properties.get("heightmap_texture")),
                    occlusion: image(properties.get("ao_texture")),
                    strength: properties.get("normal_scale").number().unwrap_or(1.0),
                });
            }
        }
    }
}
