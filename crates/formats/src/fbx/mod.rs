//! Autodesk FBX, binary and text, through ufbx.

mod load;
mod material;
mod mesh;
mod rig;
mod shapes;
mod threads;

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use glam::{DMat4, Mat4, Vec3};
use indexmap::IndexMap;
use rayon::prelude::*;
use tangentry_io::{Progress, file_name};
use tangentry_scene::{Material, Mesh, Object, Scene, SourceFormat};

use crate::classic::deactivate_colors_under_texture;
use crate::polygons::Losses;
use crate::reader::object_name;
use crate::remainder::Remainder;
use crate::vertices::{MAX_UV_SETS, drop_non_finite};
use crate::{Fault, Reader, Rigs, damaged, hidden};
use material::MaterialTable;
use rig::FileRig;

/// The triangles of a mesh that have one material.
struct Part {
    slot: u32,
    mesh: Arc<Mesh>,
    rest_mesh: Option<Arc<Mesh>>,
}

impl Part {
    fn new(slot: u32, rest: Mesh, posed: Option<Mesh>, losses: &mut Losses) -> Self {
        let Some(mut posed) = posed else {
            return Self {
                slot,
                mesh: rest.into(),
                rest_mesh: None,
            };
        };
        let dropped = drop_non_finite(&mut posed);
        if dropped > 0 {
            losses.non_finite_triangles += dropped;
            posed.quads.clear();
        }
        Self {
            slot,
            mesh: posed.into(),
            rest_mesh: Some(rest.into()),
        }
    }

    /// Leaves out what its material does not use.
    fn suit(&mut self, material: &Material) {
        // The stored tangents that were read are those of the first UV set.
        let keeps_tangents = material.relief.as_ref().is_none_or(|relief| relief.texture.uv_set == 0);
        for mesh in std::iter::once(&mut self.mesh).chain(&mut self.rest_mesh) {
            let mesh = Arc::make_mut(mesh);
            deactivate_colors_under_texture(mesh, material);
            if !keeps_tangents {
                mesh.tangents = Vec::new();
            }
        }
    }
}

/// The parts of a node's mesh, in the order of their slots.
fn parts_of(node: &ufbx::Node, progress: &Progress) -> Result<(Vec<Part>, Losses), Fault> {
    let mesh = node.mesh.as_deref().expect("only nodes with meshes are built");
    let mut losses = Losses::default();
    let parts = mesh::polygons(mesh, node)?.build(progress, &mut losses)?.into_iter();
    let offsets = mesh::default_offsets(mesh);
    let parts = parts.map(|(slot, rest)| {
        let posed = mesh::posed(&rest, mesh, node, &offsets);
        Part::new(slot, rest, posed, &mut losses)
    });
    Ok((parts.collect(), losses))
}

pub fn scene(bytes: Vec<u8>, reader: &mut Reader) -> Result<Scene, Fault> {
    let file_bytes = bytes.len();
    let source = load::load(bytes, reader.options.rigs, reader.context)?;
    let nodes = source.nodes.iter().zip(hidden_nodes(&source));
    let instances: Vec<_> = nodes
        .filter_map(|(node, hidden)| Some((node, node.mesh.as_deref()?, hidden)))
        .collect();
    reader.check_size(
        instances
            .iter()
            .map(|(_, mesh, _)| mesh.materials.len().max(1) as u64)
            .sum(),
        instances.iter().map(|(_, mesh, _)| mesh.num_triangles as u64).sum(),
    )?;
    let mut rig = match reader.options.rigs {
        Rigs::Skip => None,
        Rigs::Read => FileRig::read(&source, file_bytes, reader)?,
    };
    let mut materials = MaterialTable::default();
    let mut objects = Vec::new();
    // Each mesh is built for the first node that has it.
    let mut first_nodes = IndexMap::new();
    for (node, mesh, _) in &instances {
        first_nodes
            .entry(mesh.element.typed_id)
            .or_insert(node.element.typed_id as usize);
    }
    let first_nodes: Vec<_> = first_nodes.into_values().collect();
    let progress = &reader.context.progress;
    let built = first_nodes
        .par_iter()
        .map(|&node| parts_of(&source.nodes[node], progress));
    let mut built = built.collect::<Vec<_>>().into_iter();
    let mut meshes = HashMap::<u32, Vec<Part>>::new();
    for (node, mesh, hidden) in instances {
        let name = object_name(&node.element.name);
        let parent_path = parent_path(node);
        let world_from_object = matrix(&node.geometry_to_world);
        if !world_from_object.is_finite() {
            return Err(damaged!("the transform of node {name:?} is not finite"));
        }
        let slot = |slot: u32| node.materials.get(slot as usize).map(|material| &**material);
        if let Entry::Vacant(entry) = meshes.entry(mesh.element.typed_id) {
            let (mut parts, losses) = built.next().expect("each mesh was built, in this order")?;
            reader.note_losses(losses);
            for part in &mut parts {
                let index = materials.index(slot(part.slot), mesh, reader);
                part.suit(&materials.list[index]);
            }
            // Engines number a mesh's surfaces in the order in which its faces first use them.
            let order: HashMap<_, _> = mesh.material_part_usage_order.iter().zip(0..).collect();
            parts.sort_by_key(|part| order.get(&part.slot).copied().unwrap_or(0_usize));
            parts.retain(|part| !part.mesh.indices.is_empty());
            entry.insert(parts);
        }
        let rigging = rig.as_mut().map(|rig| rig.rigging(node, mesh));
        for part in &meshes[&mesh.element.typed_id] {
            let object = Object::new(part.mesh.clone(), materials.index(slot(part.slot), mesh, reader));
            objects.push(Object {
                name: name.clone(),
                parent_path: parent_path.clone(),
                world_from_object,
                rest_mesh: part.rest_mesh.clone(),
                rigging: rigging.clone(),
                hidden,
                format: SourceFormat::Fbx,
                ..object
            });
        }
    }
    // Images in slots that are not drawn belong to the model too.
    for texture in &source.textures {
        reader.refer_to_image(reader.folder(), material::reference(texture));
    }
    note_remainder(&source, &materials.list, &mut reader.remainder);
    Ok(Scene {
        objects,
        materials: materials.list,
        ..Scene::default()
    })
}

fn note_remainder(source: &ufbx::Scene, materials: &[Material], remainder: &mut Remainder) {
    let has_layers = |mesh: &ufbx::Mesh| mesh.color_sets.len() > 1 || mesh.uv_sets.len() > MAX_UV_SETS;
    let is_property = |property: &ufbx::Prop| property.flags.has_any(ufbx::PropFlags::USER_DEFINED);
    let has_properties = |node: &ufbx::Node| node.element.props.props.iter().any(is_property);
    let things = [
        (!source.anim_curves.is_empty(), "animations"),
        (!source.skin_deformers.is_empty(), "skins"),
        (!source.blend_deformers.is_empty(), "blend shapes"),
        (!source.cameras.is_empty(), "cameras"),
        (!source.lights.is_empty(), "lights"),
        (
            !source.nurbs_surfaces.is_empty() || !source.nurbs_curves.is_empty() || !source.line_curves.is_empty(),
            "curves and NURBS",
        ),
        (
            source.nodes.iter().any(|node| node.node_depth > 1),
            "the hierarchy of nodes",
        ),
        (
            source.nodes.iter().any(|node| has_properties(node)),
            "custom properties",
        ),
        (
            source.meshes.iter().any(|mesh| has_layers(mesh)),
            "further colour sets or UV sets",
        ),
    ];
    for (is_there, what) in things {
        if is_there {
            remainder.note(what);
        }
    }
    let textures = materials.iter().flat_map(Material::textures);
    let used: HashSet<_> = textures
        .map(|texture| file_name(&texture.image.name).to_lowercase())
        .collect();
    for reference in source.textures.iter().map(|texture| material::reference(texture)) {
        if !reference.is_empty() && !used.contains(&file_name(reference).to_lowercase()) {
            remainder.note(format!("the link to {reference}"));
        }
    }
}

/// Empty for a node that lies too deep.
fn parent_path(node: &ufbx::Node) -> String {
    /// Each object has a copy.
    const MAX_BYTES: usize = 256;
    let mut path = String::new();
    let parents = std::iter::successors(node.parent.as_deref(), |node| node.parent.as_deref());
    for parent in parents.filter(|parent| !parent.is_root) {
        if path.len() + parent.element.name.len() >= MAX_BYTES {
            return String::new();
        }
        path = format!("{}/{path}", &*parent.element.name);
    }
    path
}

/// For each node, whether it is invisible, a hull or a lower level of detail, or lies below one.
fn hidden_nodes(source: &ufbx::Scene) -> Vec<bool> {
    let mut hidden = hidden::by_name(source.nodes.iter().map(|node| &*node.element.name));
    // ufbx lists parents before their children.
    for (index, node) in source.nodes.iter().enumerate() {
        let inherited = node.parent.as_deref().is_some_and(|parent| {
            let is_first = parent.children[0].element.typed_id == node.element.typed_id;
            hidden[parent.element.typed_id as usize] || (parent.attrib_type == ufbx::ElementType::LodGroup && !is_first)
        });
        hidden[index] |= inherited || (!node.visible && node.mesh.is_some());
    }
    hidden
}

fn vector(value: ufbx::Vec3) -> Vec3 {
    Vec3::new(value.x as f32, value.y as f32, value.z as f32)
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    DMat4::from_cols_array_2d(&columns).as_mat4()
}
