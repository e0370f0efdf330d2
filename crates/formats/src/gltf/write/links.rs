//! Keeping a document's references to files alive when it moves.

use serde_json::Value;
use tangentry_io::folder_of;

use super::builder::Storage;
use super::json::length;
use super::rewrite::Rewriter;
use crate::gltf::container::{data_of, path_of, uri_of};
use crate::link_kind::file_media_type;
use crate::{Error, Fault, Model, Output, is_image};

impl Rewriter<'_> {
    /// Points each image's URI at its file from the output's folder, or with `embed` takes the image in.
    pub fn relink_images(&mut self, embed: bool) -> Result<(), Error> {
        let Self { model, builder, .. } = self;
        let files = &model.context.files;
        let mut resolver = model.resolver();
        for index in 0..length(&builder.json, "images") {
            let mut image = builder.json["images"][index].take();
            match image["uri"].as_str() {
                None => {}
                Some(uri) if uri.starts_with("data:") => {
                    if embed && let Some(Ok(bytes)) = data_of(uri) {
                        builder.embed(&mut image, bytes.into(), Storage::Buffer);
                    }
                }
                Some(uri) => {
                    let reference = path_of(uri, &model.path, files);
                    let link = resolver.find(folder_of(&model.path), &reference, is_image);
                    if embed && let Some(root) = link.missing_root() {
                        return Err(Fault::OutsideProject { reference, root }.at(&model.path));
                    }
                    match link.path() {
                        Some(file) if embed && file_media_type(files, file).is_some() => {
                            builder.embed(&mut image, files.read(file)?.into(), Storage::Buffer);
                        }
                        Some(file) => {
                            let moved = builder.output.reference_to(file);
                            if moved != reference {
                                image["uri"] = uri_of(&moved).into();
                            }
                        }
                        None => move_uri(&mut image["uri"], model, builder.output),
                    }
                }
            }
            builder.json["images"][index] = image;
        }
        Ok(())
    }
}

/// Does the same for the URIs of extensions, such as sounds, light profiles and fallback buffers.
pub fn relink_extensions(value: &mut Value, model: &Model, in_extension: bool, output: &Output) {
    match value {
        Value::Array(items) => {
            for item in items {
                relink_extensions(item, model, in_extension, output);
            }
        }
        Value::Object(members) => {
            let mut extensions = members
                .get("extensions")
                .and_then(Value::as_object)
                .into_iter()
                .flatten();
            let in_extension = in_extension || extensions.any(|(_, extension)| extension["fallback"] == true);
            for (name, member) in members {
                match name.as_str() {
                    "extras" => {}
                    "uri" if in_extension => move_uri(member, model, output),
                    name => relink_extensions(member, model, in_extension || name == "extensions", output),
                }
            }
        }
        _ => {}
    }
}

fn move_uri(uri: &mut Value, model: &Model, output: &Output) {
    if let Some(old) = uri.as_str().filter(|uri| !uri.starts_with("data:"))
        && let reference = path_of(old, &model.path, &model.context.files)
        && let Some(moved) = output.dead_reference(folder_of(&model.path), &reference)
    {
        *uri = uri_of(&moved).into();
    }
}
