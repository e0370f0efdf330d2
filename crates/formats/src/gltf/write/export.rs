//! A scene as a new document.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use tangentry_scene::{Material, Mesh, Object, Scene, TangentRecipe};
use tangentry_tangents::Method;

use super::builder::{GltfBuilder, Storage};
use super::json::{decimals, named};
use crate::gltf::accessor::Accessor;
use crate::rope::Rope;
use crate::vertices::{INACTIVE_COLORS, MAX_UV_SETS, transformed};
use crate::{Error, Output, hidden};

/// How far, as a fraction of its length, rounding may move an axis of a transform that has no shear.
const SHEAR_TOLERANCE: f32 = 1e-5;

/// The bytes of the file. Each object becomes a node, and instances use the same arrays.
pub fn export(scene: &Scene, output: &mut Output) -> Result<Rope, Error> {
    let mut asset = json!({ "version": "2.0", "generator": "Tangentry" });
    if !output.copyrights.is_empty() {
        asset["copyright"] = output.copyrights.join("\n").into();
    }
    let json = json!({ "asset": asset, "scene": 0, "scenes": [{}], "nodes": [] });
    let mut builder = GltfBuilder::new(json, output);
    for material in &scene.materials {
        builder.material(material);
    }
    let objects = scene.objects.iter().filter(|object| !object.mesh.indices.is_empty());
    let hidden_by_name = hidden::by_name(objects.clone().map(|object| &*object.name));
    let mut meshes = HashMap::new();
    let mut nodes = Vec::new();
    for (object, hidden_by_name) in objects.zip(hidden_by_name) {
        let mut add = |mesh: &Mesh| add_mesh(&mut builder, mesh, object, &scene.materials[object.material]);
        let mut node = named(&object.name);
        let mesh = if set_transform(&mut node, object.world_from_object) {
            let key = (Arc::as_ptr(&object.mesh), object.material);
            *meshes.entry(key).or_insert_with(|| add(&object.mesh))
        } else {
            add(&transformed(&object.mesh, object.world_from_object))
        };
        node["mesh"] = mesh.into();
        if object.hidden && !hidden_by_name {
            builder.extend(&mut node, "KHR_node_visibility", json!({ "visible": false }));
        }
        nodes.push(builder.push("nodes", node));
    }
    builder.json["scenes"][0]["nodes"] = nodes.into();
    builder
        .finish(None, Storage::File)
        .map_err(|fault| fault.at(&output.path))
}

/// Gives a node its transform, unless that has a shear, which glTF forbids.
fn set_transform(node: &mut Value, matrix: Mat4) -> bool {
    if !matrix.determinant().is_normal() {
        return false;
    }
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    let rotation = rotation.normalize();
    let rebuilt = Mat4::from_scale_rotation_translation(scale, rotation, translation);
    if (0..3).any(|axis| rebuilt.col(axis).distance(matrix.col(axis)) > SHEAR_TOLERANCE * scale[axis].abs()) {
        return false;
    }
    if translation != Vec3::ZERO {
        node["translation"] = decimals(translation.to_array());
    }
    if rotation != Quat::IDENTITY {
        node["rotation"] = decimals(rotation.to_array());
    }
    if scale != Vec3::ONE {
        node["scale"] = decimals(scale.to_array());
    }
    true
}

fn add_mesh(builder: &mut GltfBuilder, mesh: &Mesh, object: &Object, material: &Material) -> usize {
    let normal_uv_set = material.relief.as_ref().map(|relief| relief.texture.uv_set);
    let mut mesh = Cow::Borrowed(mesh);
    // glTF has no quads, so the tangents that follow from them cannot be left to the reader. A mirrored node
    // goes without, as three.js would flip its green.
    if mesh.tangents.is_empty()
        && !mesh.quads.is_empty()
        && !object.is_mirrored()
        && let Some(relief) = &material.relief
        && let Some(generated) =
            mesh.with_generated_tangents(TangentRecipe::of_texture(&relief.texture), Method::MikkTSpace)
    {
        mesh = Cow::Owned(generated);
    }
    repair_directions(&mut mesh, normal_uv_set.unwrap_or(0), builder.output);
    let mut attributes = json!({});
    add_attribute(builder, &mut attributes, "POSITION", &mesh.positions, |position| {
        *position
    });
    add_attribute(builder, &mut attributes, "NORMAL", &mesh.normals, |normal| {
        unit(normal, Vec3::Y).into()
    });
    if !mesh.normals.is_empty() {
        add_attribute(builder, &mut attributes, "TANGENT", &mesh.tangents, |tangent| {
            let handedness = if tangent[3] < 0.0 { -1.0 } else { 1.0 };
            unit(tangent, Vec3::X).extend(handedness).into()
        });
    }
    // A material may not use a UV set that its primitive lacks, and the sets are numbered without gaps.
    let used: Vec<_> = material.textures().map(|texture| texture.uv_set).collect();
    let stored = mesh.uvs.iter().rposition(|uvs| !uvs.is_empty());
    let count = used
        .iter()
        .chain(&stored)
        .max()
        .map_or(0, |&last| last.min(mesh.uvs.len().max(MAX_UV_SETS - 1)) + 1);
    for set in 0..count {
        let uvs = mesh
            .uv_set(set)
            .map_or_else(|| vec![[0.0; 2]; mesh.positions.len()].into(), Cow::from);
        if mesh.uv_set(set).is_none() && used.contains(&set) {
            builder.output.filled_in("textured meshes without UVs", "UVs of zero");
        } else if !uvs.as_flattened().iter().all(|value| value.is_finite()) {
            builder.output.filled_in("UVs that are not finite", "zeros");
        }
        let finite = |uv: &[f32; 2]| uv.map(|value| if value.is_finite() { value } else { 0.0 });
        add_attribute(builder, &mut attributes, &format!("TEXCOORD_{set}"), &uvs, finite);
    }
    let in_range = |color: &[f32; 4]| color.map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 });
    add_attribute(builder, &mut attributes, "COLOR_0", &mesh.colors, in_range);
    add_attribute(
        builder,
        &mut attributes,
        INACTIVE_COLORS,
        &mesh.inactive_colors,
        in_range,
    );
    let indices = add_indices(builder, &mesh);
    let mut entry = named(&object.name);
    entry["primitives"] = json!([{ "attributes": attributes, "indices": indices, "material": object.material }]);
    builder.push("meshes", entry)
}

fn add_indices(builder: &mut GltfBuilder, mesh: &Mesh) -> usize {
    #[cfg(feature = "meshopt")]
    if builder.output.compresses {
        return builder.compressed_indices(&mesh.indices, mesh.positions.len());
    }
    builder.indices(&mesh.indices, None)
}

/// Adds values, if there are any, as `valid` makes them for glTF.
fn add_attribute<const N: usize>(
    builder: &mut GltfBuilder,
    attributes: &mut Value,
    name: &str,
    values: &[[f32; N]],
    valid: impl Fn(&[f32; N]) -> [f32; N],
) {
    if !values.is_empty() {
        let values: Vec<_> = values.iter().map(valid).collect();
        #[cfg(feature = "meshopt")]
        if builder.output.compresses {
            attributes[name] = builder.compressed_attribute(name, &values).into();
            return;
        }
        attributes[name] = builder.attribute(name, &Accessor::of_floats(&values), None).into();
    }
}

/// Replaces the normals and tangents that are zero or not finite.
fn repair_directions(mesh: &mut Cow<Mesh>, uv_set: usize, output: &mut Output) {
    if mesh.normals.iter().any(|normal| is_unusable(normal)) {
        output.filled_in("normals that are zero or not finite", "their triangles'");
        let corners = mesh.with_flat_normals().normals;
        let mesh = mesh.to_mut();
        fill_in(&mut mesh.normals, &mesh.indices, corners);
    }
    if mesh.tangents.iter().any(|tangent| is_unusable(tangent)) {
        output.filled_in("tangents that are zero or not finite", "MikkTSpace's");
        let corners = mesh.corner_tangents(uv_set, Method::MikkTSpace).unwrap_or_default();
        let mesh = mesh.to_mut();
        fill_in(&mut mesh.tangents, &mesh.indices, corners);
    }
}

fn is_unusable(direction: &[f32]) -> bool {
    Vec3::from_slice(direction).try_normalize().is_none()
}

/// Gives each vertex whose direction is unusable that of its first corner.
fn fill_in<const N: usize>(directions: &mut [[f32; N]], indices: &[u32], corners: Vec<[f32; N]>) {
    for (&vertex, corner) in indices.iter().zip(corners) {
        if is_unusable(&directions[vertex as usize]) {
            directions[vertex as usize] = corner;
        }
    }
}

/// A direction of unit length, as glTF demands. One that has it keeps its bits.
fn unit(vector: &[f32], fallback: Vec3) -> Vec3 {
    let vector = Vec3::from_slice(vector);
    if vector.is_normalized() {
        vector
    } else {
        vector.normalize_or(fallback)
    }
}
