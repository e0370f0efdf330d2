//! What a document holds beyond its scene.

use std::collections::HashSet;

use serde_json::Value;

use super::document::is_supported;
use super::write::each;
use super::{Document, PrimitiveId, json};
use crate::remainder::Remainder;
use crate::vertices::INACTIVE_COLORS;

/// The paths of what no scene holds, with its name.
const UNREAD: [(&str, &str); 5] = [
    ("animations/*", "animations"),
    ("skins/*", "skins"),
    ("meshes/*/primitives/*/targets/*", "morph targets"),
    ("cameras/*", "cameras"),
    ("nodes/*/children/*", "the hierarchy of nodes"),
];

/// Extensions that are supported by showing their default.
const PASSED_OVER: [&str; 3] = ["KHR_lights_punctual", "KHR_materials_variants", "MSFT_lod"];

/// `primitives` are those that the scene has.
pub fn remainder(document: &Document, primitives: &[PrimitiveId]) -> Remainder {
    let mut remainder = Remainder::default();
    let mut json: Value = json::parse(document.json_text()).unwrap_or_default();
    remainder
        .copyrights
        .extend(json["asset"]["copyright"].as_str().map(String::from));
    for (path, what) in UNREAD {
        each(&mut json, path, &mut |_| remainder.note(what));
    }
    let read: HashSet<_> = primitives.iter().map(|&(mesh, _)| mesh).collect();
    if read.len() < document.root.meshes.len() {
        remainder.note("meshes that the default scene does not draw");
    }
    for primitive in document.root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        for name in primitive.attributes.keys() {
            let is_read = ["POSITION", "NORMAL", "TANGENT", "COLOR_0", INACTIVE_COLORS].contains(&&**name)
                || ["TEXCOORD_", "JOINTS_", "WEIGHTS_"]
                    .iter()
                    .any(|set| name.starts_with(set));
            if !is_read {
                remainder.note(format!("the attribute {name}"));
            }
        }
    }
    for name in &document.root.extensions_used {
        if !is_supported(name) || PASSED_OVER.contains(&&**name) {
            remainder.note(format!("the extension {name}"));
        }
    }
    if has_extras(&json) {
        remainder.note("extras");
    }
    if !document.chunks.others.is_empty() {
        remainder.note("the GLB's extra chunks");
    }
    remainder
}

fn has_extras(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_extras),
        Value::Object(members) => members.contains_key("extras") || members.values().any(has_extras),
        _ => false,
    }
}
