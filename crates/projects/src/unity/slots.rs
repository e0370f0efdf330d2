//! The images that a project's materials and terrain layers take for colours, and those that they take for normal maps.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use tangentry_io::{Context, extension};

use super::index::Index;
use super::yaml::{Guid, Value};
use super::{ASSET_FOLDERS, material};
use crate::{Engine, Project, TextureSet};

#[derive(Default)]
struct Slots {
    colors: HashSet<Guid>,
    /// With the textures of each material that has one as its main normal map.
    normals: HashMap<Guid, Vec<TextureSet<Guid>>>,
}

pub fn is_color_map(project: &Project, image: &Path, context: &Context) -> bool {
    guid_of(project, image).is_some_and(|guid| Slots::of(project, context).colors.contains(&guid))
}

pub fn is_normal_map(project: &Project, image: &Path, context: &Context) -> bool {
    guid_of(project, image).is_some_and(|guid| Slots::of(project, context).normals.contains_key(&guid))
}

pub fn texture_sets(project: &Project, image: &Path, context: &Context) -> Vec<TextureSet> {
    let Some(guid) = guid_of(project, image) else {
        return Vec::new();
    };
    let file = |asset| Index::of(project, context).path(asset).map(Path::to_owned);
    let with_files = |set: &TextureSet<Guid>| TextureSet {
        color: set.color.and_then(file),
        heights: set.heights.and_then(file),
        occlusion: set.occlusion.and_then(file),
        strength: set.strength,
    };
    let slots = Slots::of(project, context);
    slots.normals.get(&guid).into_iter().flatten().map(with_files).collect()
}

fn guid_of(project: &Project, image: &Path) -> Option<Guid> {
    let settings = project.read_text(&Engine::Unity.settings_file(image));
    Value::new(&settings).get("guid").guid()
}

impl Slots {
    fn of(project: &Project, context: &Context) -> Arc<Self> {
        let read = || {
            let mut slots = Self::default();
            for folder in ASSET_FOLDERS {
                for path in project.walk(&project.root.join(folder), context) {
                    match &*extension(&path) {
                        "mat" => slots.add_material(&project.read_text(&path)),
                        "terrainlayer" => slots.add_terrain_layer(Value::new(&project.read_text(&path))),
                        _ => {}
                    }
                }
            }
            slots
        };
        context.cache.get_or_make(&project.root, read)
    }

    fn add_material(&mut self, text: &str) {
        self.colors.extend(material::color_maps(text));
        for (image, set) in material::normal_maps(text) {
            self.normals.entry(image).or_default().extend(set);
        }
    }

    fn add_terrain_layer(&mut self, layer: Value) {
        let image = |key| Some(layer.get(key).reference()?.asset);
        let set = TextureSet {
            color: image("m_DiffuseTexture"),
            heights: None,
            occlusion: None,
            strength: layer.get("m_NormalScale").number().unwrap_or(1.0),
        };
        self.colors.extend(set.color);
        if let Some(normal_map) = image("m_NormalMapTexture") {
            self.normals.entry(normal_map).or_default().push(set);
        }
    }
}
