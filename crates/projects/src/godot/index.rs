//! Where a project's resources are, and which materials its scenes give each model.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tangentry_io::{Context, extension, folder_of};

use super::resource::{Resource, Section, Value};
use super::slots::Slots;
use super::{material, text};
use crate::Project;
use crate::material::ProjectMaterial;

/// A file's UID is within its first lines.
const HEADER_BYTES: usize = 512;

/// Scenes are nested no deeper than this, unless they form a cycle.
const MAX_NESTING: usize = 16;

pub struct Index {
    pub project: Project,
    by_uid: HashMap<String, PathBuf>,
    /// By the model, or by the file that one of its meshes is saved in.
    assignments: HashMap<PathBuf, Vec<Assignment>>,
    /// The materials that are part of a scene, so that no scene is read twice.
    pub embedded: HashMap<MaterialId, ProjectMaterial>,
    pub slots_in_scenes: Slots,
    /// The other files that may hold materials.
    pub resource_files: Vec<PathBuf>,
}

/// The files that a resource refers to, by their IDs in it.
pub struct Externals(HashMap<String, PathBuf>);

impl Externals {
    pub fn file_of(&self, value: &Value) -> Option<PathBuf> {
        match value {
            Value::External(id) => self.0.get(id).cloned(),
            _ => None,
        }
    }
}

/// A material in a file of its own, or with its ID in a scene.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MaterialId {
    pub file: PathBuf,
    pub internal: Option<String>,
}

/// A scene draws a mesh with a material.
pub struct Assignment {
    /// The name of the model's node, unless the file is used as one mesh.
    pub node: Option<String>,
    /// The surface, or `None` for all.
    pub slot: Option<usize>,
    pub material: MaterialId,
    pub scene: PathBuf,
}

/// What a scene's nodes are made from. A node's path is empty for the root, and otherwise ends in a slash.
#[derive(Default)]
struct SceneNodes {
    instances: HashMap<String, PathBuf>,
    meshes: HashMap<String, PathBuf>,
}

impl Index {
    pub fn of(project: &Project, context: &Context) -> Arc<Self> {
        context
            .cache
            .get_or_make(&project.root, || Self::read(project, context))
    }

    fn read(project: &Project, context: &Context) -> Self {
        let mut index = Self {
            project: project.clone(),
            embedded: HashMap::new(),
            slots_in_scenes: Slots::default(),
            resource_files: Vec::new(),
            by_uid: HashMap::new(),
            assignments: HashMap::new(),
        };
        let is_running = || context.progress.check().is_ok();
        let mut scene_files = Vec::new();
        for path in project.walk(&project.root, context) {
            index.add_uid(&path);
            match &*extension(&path) {
                "tscn" => scene_files.push(path),
                "tres" | "material" => index.resource_files.push(path),
                _ => {}
            }
        }
        let mut scenes = HashMap::new();
        let mut overrides = Vec::new();
        for path in scene_files.into_iter().take_while(|_| is_running()) {
            let nodes = index.read_scene(&path, &mut overrides);
            scenes.insert(path, nodes);
        }
        for (node_path, mut assignment) in overrides {
            if let Some((model, node)) = source_of(&assignment.scene, &node_path, &scenes) {
                assignment.node = node.map(String::from);
                index.assignments.entry(model.into()).or_default().push(assignment);
            }
        }
        index
    }

    fn add_uid(&mut self, path: &Path) {
        let start = || text::parse(&self.project.read_header(path, HEADER_BYTES));
        let (uid, owner) = match &*extension(path) {
            "import" => (start().properties("remap").get("uid").id(), path.with_extension("")),
            "tres" | "tscn" => (start().header("uid").map(String::from), path.into()),
            "material" => (
                Resource::read(path, &self.project).header("uid").map(String::from),
                path.into(),
            ),
            _ => return,
        };
        if let Some(uid) = uid.filter(|uid| uid != "uid://") {
            self.by_uid.entry(uid).or_insert(owner);
        }
    }

    /// Adds each material that the scene puts on a node to `overrides`, with the node's path.
    fn read_scene(&mut self, path: &Path, overrides: &mut Vec<(String, Assignment)>) -> SceneNodes {
        let scene = Resource::read(path, &self.project);
        let externals = self.externals(&scene, path);
        self.slots_in_scenes.add(&scene, &externals);
        for section in scene.tagged("sub_resource") {
            let class = section.attributes.get("type").text().unwrap_or_default();
            if let Some(material) = material::read(class, &section.properties, path, &externals, &self.project) {
                let id = MaterialId {
                    file: path.into(),
                    internal: section.attributes.get("id").id(),
                };
                self.embedded.insert(id, material);
            }
        }
        let external = |value: &Value| externals.file_of(value);
        let mut nodes = SceneNodes::default();
        for node in scene.tagged("node") {
            let name = node.attributes.get("name").text().unwrap_or_default();
            let node_path = match node.attributes.get("parent").text() {
                None => String::new(),
                Some(".") => format!("{name}/"),
                Some(parent) => format!("{parent}/{name}/"),
            };
            if let Some(source) = external(node.attributes.get("instance")) {
                nodes.instances.insert(node_path.clone(), source);
            }
            if let Some(mesh) = external(node.properties.get("mesh")) {
                nodes.meshes.insert(node_path.clone(), mesh);
            }
            let overrides_all = *node.properties.get("material_override") != Value::Other;
            for (key, value) in node.properties.entries() {
                let slot = match key.split_once('/') {
                    Some(("surface_material_override" | "material", slot)) if !overrides_all => {
                        let Ok(slot) = slot.parse() else { continue };
                        Some(slot)
                    }
                    None if key == "material_override" => None,
                    _ => continue,
                };
                let (file, internal) = match (value, external(value)) {
                    (Value::Internal(id), _) => (path.into(), Some(id.clone())),
                    (_, Some(file)) => (file, None),
                    _ => continue,
                };
                let assignment = Assignment {
                    node: None,
                    slot,
                    material: MaterialId { file, internal },
                    scene: path.into(),
                };
                overrides.push((node_path.clone(), assignment));
            }
        }
        nodes
    }

    pub fn externals(&self, resource: &Resource, file: &Path) -> Externals {
        let link = |section: &Section| {
            section
                .attributes
                .get("id")
                .id()
                .zip(self.linked(&section.attributes, file))
        };
        Externals(resource.tagged("ext_resource").filter_map(link).collect())
    }

    /// The file of an `ext_resource` in the file `from`. Its UID holds where the file has since been moved.
    fn linked(&self, attributes: &Value, from: &Path) -> Option<PathBuf> {
        let by_path = self.resolve(attributes.get("path"), from);
        match &by_path {
            Some(path) if self.project.files.is_file(path) => by_path,
            _ => self.resolve(attributes.get("uid"), from).or(by_path),
        }
    }

    /// The file of the project that a `res://`, `uid://` or relative reference names.
    pub fn resolve(&self, reference: &Value, from: &Path) -> Option<PathBuf> {
        let reference = reference.text().filter(|text| !text.is_empty())?;
        if reference.starts_with("uid://") {
            return self.by_uid.get(reference).cloned();
        }
        let (mut path, relative) = match reference.strip_prefix("res://") {
            Some(relative) => (self.project.root.clone(), relative),
            None => (folder_of(from).to_owned(), reference),
        };
        for name in relative.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." => drop(path.pop()),
                _ => path.push(name),
            }
        }
        Some(path).filter(|path| path.starts_with(&self.project.root))
    }

    pub fn assignments(&self, model: &Path) -> &[Assignment] {
        self.assignments.get(model).map_or(&[], Vec::as_slice)
    }
}

/// Follows a node through instanced scenes to the file that its mesh comes from, and its name there.
fn source_of<'a>(
    scene: &Path,
    mut node_path: &'a str,
    scenes: &'a HashMap<PathBuf, SceneNodes>,
) -> Option<(&'a Path, Option<&'a str>)> {
    let mut nodes = scenes.get(scene)?;
    for _ in 0..MAX_NESTING {
        if let Some(mesh) = nodes.meshes.get(node_path) {
            return Some((mesh, None));
        }
        let mut ends = node_path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        let (end, source) = ends.find_map(|end| Some((end, nodes.instances.get(&node_path[..end])?)))?;
        node_path = &node_path[end..];
        match scenes.get(source) {
            Some(inner) => nodes = inner,
            None => return Some((source, Some(node_path.rsplit_terminator('/').next()?))),
        }
    }
    None
}
