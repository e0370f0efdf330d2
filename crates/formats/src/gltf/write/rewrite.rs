//! A document written again with edits, and with everything else as it was.

use serde_json::{Value, json};
use tangentry_scene::ImageSource;

use super::builder::{GltfBuilder, Storage};
use super::json::{decimal, each, number, remove, remove_extensions, undeclare_if_unused};
use super::links::relink_extensions;
use super::primitive::DRACO;
use super::recycle::Usage;
use crate::gltf::json::parse;
use crate::gltf::{Document, PrimitiveId};
use crate::image_file::{Content, ImageFile, Recipe};
use crate::rope::Rope;
use crate::{Edits, Error, Fault, Format, MapEdit, MapSlot, Model, Output, ReliefEdit};

pub struct Rewriter<'a> {
    pub model: &'a Model,
    pub document: &'a Document,
    /// The primitive that each of the scene's objects came from.
    pub primitives: &'a [PrimitiveId],
    pub builder: GltfBuilder<'a>,
}

/// The bytes of the new file.
pub fn rewrite(
    model: &Model,
    document: &Document,
    primitives: &[PrimitiveId],
    edits: &Edits,
    output: &mut Output,
) -> Result<Rope, Error> {
    let at_source = |fault: Fault| fault.at(&model.path);
    let original = || parse(document.json_text()).map_err(at_source);
    let was_glb = document.chunks.json.start > 0;
    let is_glb = output.format == Format::Glb;
    let builder = GltfBuilder::new(original()?, output);
    let mut rewriter = Rewriter {
        model,
        document,
        primitives,
        builder,
    };
    let embeds_images = is_glb && !was_glb;
    if !embeds_images {
        rewriter.relink_images(false)?;
    }
    relink_extensions(&mut rewriter.builder.json, model, false, rewriter.builder.output);
    let usage = Usage::before(&mut rewriter.builder.json, &document.root);
    for edit in &edits.reliefs {
        rewriter.edit_relief(edit)?;
    }
    for edit in &edits.maps {
        rewriter.edit_map(edit)?;
    }
    let omitted = rewriter.omit(&edits.omitted);
    rewriter.edit_tangents(edits, &omitted).map_err(at_source)?;
    for edit in edits.maps.iter().filter(|edit| edit.slot == MapSlot::Color) {
        rewriter.deactivate_colors(edit.material);
    }
    let builder = &mut rewriter.builder;

    let mut uris = document.root.buffers.iter().filter_map(|buffer| buffer.uri.as_ref());
    let self_contained = uris.all(|uri| uri.starts_with("data:"));
    let buffers_are_found = self_contained || builder.output.is_beside(&model.path);
    if was_glb == is_glb && builder.new_bytes.is_empty() && buffers_are_found && builder.json == original()? {
        return Ok(document.file.clone().into());
    }
    if let Some(usage) = usage {
        usage.recycle(&mut builder.json, !omitted.is_empty());
    }
    undeclare_if_unused(&mut builder.json, "meshes/*/primitives/*", DRACO);
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        undeclare_if_unused(&mut builder.json, "bufferViews/*", extension);
    }
    // Only now, so that no replaced image is read.
    if embeds_images {
        rewriter.relink_images(true)?;
    }
    let storage = if self_contained && !was_glb {
        Storage::DataUri
    } else {
        Storage::File
    };
    rewriter.builder.finish(Some(document), storage).map_err(at_source)
}

impl Rewriter<'_> {
    pub fn primitive(&mut self, (mesh, primitive): PrimitiveId) -> &mut Value {
        &mut self.builder.json["meshes"][mesh]["primitives"][primitive]
    }

    fn edit_relief(&mut self, edit: &ReliefEdit) -> Result<(), Error> {
        let scene = &self.model.loaded.scene;
        let Some(relief) = edit.applied_to(&scene.materials[edit.material]) else {
            return Ok(());
        };
        self.declare_material(edit.material);
        let mut info = self.builder.json["materials"][edit.material]["normalTexture"].clone();
        if let Some(source) = &edit.image {
            let old = number(&info["index"]).map(|texture| self.builder.json["textures"][texture].clone());
            let image = self.image(source, Content::Data, old.as_ref())?;
            match old {
                None => info = self.builder.texture_info(&relief.texture, image),
                Some(mut texture) => {
                    // Other encodings of the old image would be preferred to the new one.
                    remove_extensions(&mut texture, |_, extension| extension.get("source").is_some());
                    texture["source"] = image.into();
                    info["index"] = self.builder.push("textures", texture).into();
                }
            }
        }
        if let Some(strength) = edit.strength {
            info["scale"] = decimal(strength);
        }
        self.builder.json["materials"][edit.material]["normalTexture"] = info;
        Ok(())
    }

    fn edit_map(&mut self, edit: &MapEdit) -> Result<(), Error> {
        self.declare_material(edit.material);
        let content = match edit.slot {
            MapSlot::Color => Content::Color,
            _ => Content::Data,
        };
        let image = self.image(&edit.texture.image, content, None)?;
        let info = self.builder.texture_info(&edit.texture, image);
        let material = &mut self.builder.json["materials"][edit.material];
        match edit.slot {
            MapSlot::Normal => material["normalTexture"] = info,
            MapSlot::Occlusion => material["occlusionTexture"] = info,
            MapSlot::Color => {
                let alpha = self.model.loaded.scene.materials[edit.material].color.w;
                let white = json!([1, 1, 1, decimal(alpha)]);
                if let Some(glossy) = material.pointer_mut("/extensions/KHR_materials_pbrSpecularGlossiness") {
                    glossy["diffuseTexture"] = info.clone();
                    glossy["diffuseFactor"] = white.clone();
                }
                let pbr = &mut material["pbrMetallicRoughness"];
                pbr["baseColorTexture"] = info;
                pbr["baseColorFactor"] = white;
            }
        }
        Ok(())
    }

    /// Renames the vertex colours of the primitives that have a material, so that they do not tint its new texture.
    fn deactivate_colors(&mut self, material: usize) {
        let rename = &mut |attributes: &mut Value| {
            for set in 0.. {
                let mut name = format!("COLOR_{set}");
                let Some(array) = remove(attributes, &name) else { break };
                name.insert(0, '_');
                while attributes.get(&name).is_some() {
                    name.insert(0, '_');
                }
                attributes[name] = array;
            }
        };
        each(&mut self.builder.json, "meshes/*/primitives/*", &mut |primitive| {
            if number(&primitive["material"]) == Some(material) {
                for path in ["attributes", "targets/*", &format!("extensions/{DRACO}/attributes")] {
                    each(primitive, path, rename);
                }
            }
        });
    }

    /// The document's index of an image, which is added once, and stored as that of the texture `old` was.
    fn image(&mut self, source: &ImageSource, content: Content, old: Option<&Value>) -> Result<usize, Error> {
        let key = Recipe::Copy(source, content).key();
        if let Some(&Some(image)) = self.builder.images.get(&key) {
            return Ok(image);
        }
        let file = ImageFile::copy(source, content, self.builder.output.format)?;
        let image = self.builder.image(file, self.storage(old))?;
        self.builder.images.insert(key, Some(image));
        Ok(image)
    }

    /// Adds an entry for the scene's last material, if that is glTF's default.
    fn declare_material(&mut self, material: usize) {
        if self.builder.json["materials"].get(material).is_none() {
            self.builder.push("materials", json!({}));
            for (object, &primitive) in self.model.loaded.scene.objects.iter().zip(self.primitives) {
                if object.material == material {
                    self.primitive(primitive)["material"] = material.into();
                }
            }
        }
    }

    /// A new image is stored as the one of `texture` was.
    fn storage(&self, texture: Option<&Value>) -> Storage {
        let old = texture.and_then(|texture| self.builder.json["images"].get(number(&texture["source"])?));
        match old.map(|image| image["uri"].as_str()) {
            _ if self.builder.output.format == Format::Glb => Storage::Buffer,
            Some(None) => Storage::Buffer,
            Some(Some(uri)) if uri.starts_with("data:") => Storage::DataUri,
            _ => Storage::File,
        }
    }
}
