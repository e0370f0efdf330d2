//! What Godot makes of a model file, by its `.import` file and the scenes that use it.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use tangentry_formats::{ListedImage, Loaded, Reader, is_image};
use tangentry_io::{Files, Link, folder_of};
use tangentry_scene::Scene;

use super::index::{Index, MaterialId};
use super::material;
use super::resource::{Resource, Value};
use crate::binding::{Bindings, Candidates, Node};
use crate::model::stem;
use crate::project::real_path;
use crate::{Engine, Project};

/// The choice `Extract Textures` of `gltf/embedded_image_handling`.
const EXTRACT_IMAGES: usize = 1;

/// A model's import settings.
struct Importer<'a> {
    parameters: &'a Value,
    /// With its folder's symbolic links resolved, as the index has it.
    path: PathBuf,
    index: &'a Index,
    files: &'a Files,
}

pub fn import_model(loaded: &mut Loaded, project: &Project, reader: &mut Reader) -> Bindings {
    let files = &reader.context.files;
    let settings = Resource::read(&Engine::Godot.settings_file(reader.path), project);
    let index = Index::of(project, reader.context);
    let importer = Importer {
        parameters: settings.properties("params"),
        path: real_path(reader.path, files),
        index: &index,
        files,
    };
    let mut candidates = Candidates::new();
    for (number, own) in loaded.scene.materials.iter().enumerate() {
        if let Some(file) = importer
            .external_material(&own.name)
            .or_else(|| importer.stored_material(&own.name))
        {
            candidates
                .replacements
                .insert(number, MaterialId { file, internal: None });
        }
    }
    importer.assign(&loaded.scene, &mut candidates);
    importer.use_extracted_maps(loaded, reader);

    let mut unread = Vec::new();
    let bindings = candidates.choose(&loaded.scene, |id| {
        if id.internal.is_some() {
            return index.embedded.get(id).cloned();
        }
        let resource = Resource::read(&id.file, project);
        if resource.header("type").is_none() {
            unread.push(id.file.clone());
        }
        material::read_file(&id.file, &resource, &index)
    });
    Bindings { unread, ..bindings }
}

/// What is left of a name in every version's rules for the names of nodes.
fn letters(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).collect()
}

impl Importer<'_> {
    /// The file of a setting such as `use_external`, if that is enabled.
    fn file_of(&self, settings: &Value, name: &str) -> Option<PathBuf> {
        let get = |key| settings.get(&format!("{name}/{key}"));
        let resolve = |key| self.index.resolve(get(key), &self.path);
        resolve("path")
            .or_else(|| resolve("fallback_path"))
            .filter(|_| get("enabled").is_true())
    }

    fn external_material(&self, name: &str) -> Option<PathBuf> {
        self.file_of(
            self.parameters.get("_subresources").get("materials").get(name),
            "use_external",
        )
    }

    /// Godot 3 saves a model's materials beside it, and keeps the changes that are made to them.
    fn stored_material(&self, name: &str) -> Option<PathBuf> {
        let extension = match self.parameters.get("materials/storage").choice()? {
            1 => "material",
            2 => "tres",
            _ => return None,
        };
        let mut folder = folder_of(&self.path).to_owned();
        if self.parameters.get("external_files/store_in_subdir").is_true() {
            folder.push(self.path.file_stem()?);
        }
        let name = name.replace(['.', ':', '/', '\\', '*', '?', '"', '<', '>', '|'], "_");
        Some(folder.join(name).with_added_extension(extension)).filter(|file| self.files.is_file(file))
    }

    fn assign(&self, scene: &Scene, candidates: &mut Candidates<MaterialId>) {
        let nodes = Node::all_of(scene);
        let by_name: HashMap<_, _> = nodes.iter().rev().map(|node| (letters(node.name), node)).collect();
        let only_node = if nodes.len() == 1 { nodes.first() } else { None };
        for assignment in self.index.assignments(&self.path) {
            let objects = match &assignment.node {
                Some(name) => by_name
                    .get(&letters(name))
                    .copied()
                    .or(only_node)
                    .map(|node| node.objects.clone()),
                None => Some(0..scene.objects.len()),
            };
            if let Some(objects) = objects {
                candidates.assign(objects, assignment.slot, &assignment.material, &assignment.scene);
            }
        }
        // A mesh that is saved to a file is named `SCENE_MESH`, and its node usually as the mesh is.
        for (name, settings) in self.parameters.get("_subresources").get("meshes").entries() {
            let mut endings = name.match_indices('_').map(|(start, _)| letters(&name[start..]));
            if let Some(file) = self.file_of(settings, "save_to_file")
                && let Some(node) = endings.find_map(|ending| by_name.get(&ending).copied()).or(only_node)
            {
                for assignment in self.index.assignments(&file) {
                    candidates.assign(
                        node.objects.clone(),
                        assignment.slot,
                        &assignment.material,
                        &assignment.scene,
                    );
                }
            }
        }
    }

    /// Godot 4 saves embedded images beside the model as `MODEL_IMAGE.png`, and draws those with their own settings.
    fn use_extracted_maps(&self, Loaded { scene, images, .. }: &mut Loaded, reader: &mut Reader) {
        if self.parameters.get("gltf/embedded_image_handling").choice() != Some(EXTRACT_IMAGES) {
            return;
        }
        let model = self.path.file_stem().unwrap_or_default().display();
        let names = extracted_names(images);
        for relief in scene
            .materials
            .iter_mut()
            .filter_map(|material| material.relief.as_mut())
        {
            let is_own = |image: &ListedImage| image.embedded.as_ref() == Some(&relief.texture.image);
            let Some(index) = images.iter().position(is_own) else {
                continue;
            };
            for extension in ["png", "jpg", "webp"] {
                let name = format!("{model}_{}.{extension}", names[index]);
                if let Link::Direct(file) = reader.resolver.find(reader.folder(), &name, is_image) {
                    relief.texture.image = reader.image_file(&file);
                    break;
                }
            }
        }
    }
}

/// What Godot calls each image. Its index stands in for a missing name, and sets a repeated one apart.
fn extracted_names(images: &[ListedImage]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name_of = |(index, image): (usize, &ListedImage)| {
        let mut name = match stem(&image.name).trim() {
            "" => index.to_string(),
            name => name.replace([':', '?', '*', '"', '|', '%', '<', '>'], "_"),
        };
        while !taken.insert(name.clone()) {
            name = format!("{name}_{index}");
        }
        name
    };
    images.iter().enumerate().map(name_of).collect()
}
