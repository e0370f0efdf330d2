//! A document's JSON, and the bytes that have been added to it.

use std::collections::HashMap;

use bytes::Bytes;
use serde_json::{Value, json};

use super::json::{length, push, remove};
use crate::Output;
use crate::gltf::accessor::{Accessor, Component, ElementType};
use crate::gltf::container::{data_uri, uri_of};
use crate::gltf::schema::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use crate::image_file::ImageFile;
use crate::link_kind::media_type;
use crate::rope::Rope;

/// Where the bytes of an image go.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    File,
    DataUri,
    Buffer,
}

pub struct GltfBuilder<'a> {
    pub json: Value,
    pub output: &'a mut Output,
    /// The bytes of the buffer `new_buffer`, which comes after those that the document had.
    pub new_bytes: Rope,
    pub new_buffer: usize,
    /// The images that have been added, by the keys of their recipes; `None` for one that could not be made.
    pub images: HashMap<String, Option<usize>>,
}

impl<'a> GltfBuilder<'a> {
    pub fn new(json: Value, output: &'a mut Output) -> Self {
        Self {
            new_buffer: length(&json, "buffers"),
            new_bytes: Rope::default(),
            images: HashMap::new(),
            json,
            output,
        }
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json, list, item)
    }

    /// Adds a buffer view.
    pub fn view(&mut self, bytes: impl Into<Bytes>) -> usize {
        let start = self.new_bytes.len().next_multiple_of(4);
        self.new_bytes.pad_to(start);
        self.new_bytes.push(bytes);
        let length = self.new_bytes.len() - start;
        self.push(
            "bufferViews",
            json!({ "buffer": self.new_buffer, "byteOffset": start, "byteLength": length }),
        )
    }

    /// Adds a vertex attribute. It takes the name, extras and extensions of `like`, the accessor that it replaces.
    pub fn attribute(&mut self, name: &str, array: &Accessor, like: Option<usize>) -> usize {
        let size = array.element_type.size();
        let stride = size.next_multiple_of(4);
        let mut bytes = Vec::with_capacity(array.count * stride);
        for row in 0..array.count {
            bytes.extend_from_slice(array.element(row));
            bytes.resize(bytes.len() + stride - size, 0);
        }
        let view = self.view(bytes);
        if stride != size {
            self.json["bufferViews"][view]["byteStride"] = stride.into();
        }
        self.json["bufferViews"][view]["target"] = ARRAY_BUFFER.into();
        self.accessor(name, array, like, Some(("bufferView", view.into())))
    }

    /// The same for a morph target, most of which move few vertices and so are stored sparsely.
    pub fn target(&mut self, name: &str, array: &Accessor, like: Option<usize>) -> usize {
        let moves = |row: &u32| array.element(*row as usize).iter().any(|&byte| byte != 0);
        let moved: Vec<u32> = (0..array.count as u32).filter(moves).collect();
        if moved.len() > array.count / 2 {
            return self.attribute(name, array, like);
        }
        let sparse = (!moved.is_empty()).then(|| {
            let rows = self.view(Bytes::from_iter(moved.iter().flat_map(|row| row.to_le_bytes())));
            let values = moved.iter().flat_map(|&row| array.element(row as usize));
            let values = self.view(Bytes::from_iter(values.copied()));
            let rows = json!({ "bufferView": rows, "componentType": Component::U32 as u32 });
            (
                "sparse",
                json!({ "count": moved.len(), "indices": rows, "values": { "bufferView": values } }),
            )
        });
        self.accessor(name, array, like, sparse)
    }

    pub fn indices(&mut self, indices: &[u32], like: Option<usize>) -> usize {
        // The largest value of a type restarts a strip, so it cannot be an index.
        let is_short = indices.iter().all(|&index| index < u16::MAX.into());
        let component = if is_short { Component::U16 } else { Component::U32 };
        let bytes: Bytes = if is_short {
            indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect()
        } else {
            Bytes::copy_from_slice(bytemuck::cast_slice(indices))
        };
        let view = self.view(bytes.clone());
        self.json["bufferViews"][view]["target"] = ELEMENT_ARRAY_BUFFER.into();
        let array = Accessor::packed(&bytes[..], ElementType::new(component, 1));
        self.accessor("", &array, like, Some(("bufferView", view.into())))
    }

    pub fn accessor(
        &mut self,
        name: &str,
        array: &Accessor,
        like: Option<usize>,
        data: Option<(&str, Value)>,
    ) -> usize {
        let mut accessor = like.map_or_else(|| json!({}), |like| self.json["accessors"][like].clone());
        let bounded = name == "POSITION" || accessor.get("min").is_some();
        for stale in ["bufferView", "byteOffset", "sparse", "normalized", "min", "max"] {
            remove(&mut accessor, stale);
        }
        if let Some((member, data)) = data {
            accessor[member] = data;
        }
        let ElementType {
            component,
            width,
            normalized,
        } = array.element_type;
        accessor["componentType"] = (component as u32).into();
        if normalized {
            accessor["normalized"] = true.into();
        }
        accessor["count"] = array.count.into();
        if !accessor["type"].as_str().is_some_and(|shape| shape.starts_with("MAT")) {
            accessor["type"] = match width {
                1 => "SCALAR".into(),
                _ => format!("VEC{width}").into(),
            };
        }
        if bounded && width <= 4 && component != Component::U32 {
            [accessor["min"], accessor["max"]] = bounds(array);
        }
        self.push("accessors", accessor)
    }

    /// Adds an image.
    pub fn image(&mut self, file: ImageFile, storage: Storage) -> Result<usize, tangentry_io::Error> {
        let mut image = json!({});
        match file {
            _ if storage == Storage::File => image["uri"] = uri_of(&file.reference(self.output)).into(),
            ImageFile::New { name, bytes } => {
                image["name"] = name.into();
                self.embed(&mut image, bytes, storage);
            }
            ImageFile::Existing(path, files) => {
                image["name"] = path.file_name().unwrap_or_default().to_string_lossy().into();
                self.embed(&mut image, files.read(&path)?.into(), storage);
            }
        }
        Ok(self.push("images", image))
    }

    /// Puts the bytes of an image in the document, provided that they are an image's.
    pub fn embed(&mut self, image: &mut Value, bytes: Bytes, storage: Storage) {
        let Some(media_type) = media_type(&bytes) else { return };
        if storage == Storage::DataUri {
            image["uri"] = data_uri(media_type, &bytes).into();
        } else {
            remove(image, "uri");
            image["mimeType"] = media_type.into();
            image["bufferView"] = self.view(bytes).into();
        }
    }
}

/// The minimum and the maximum of each component, as stored.
fn bounds(array: &Accessor) -> [Value; 2] {
    let mut min = [f32::MAX; 4];
    let mut max = [f32::MIN; 4];
    for element in array.unnormalized().floats::<4>(None) {
        for (axis, value) in element.into_iter().enumerate() {
            if value.is_finite() {
                min[axis] = min[axis].min(value);
                max[axis] = max[axis].max(value);
            }
        }
    }
    let number = |&value: &f32| match array.element_type.component {
        Component::F32 => json!(value),
        _ => json!(value as i64),
    };
    [min, max].map(|bound| bound[..array.element_type.width].iter().map(number).collect())
}
