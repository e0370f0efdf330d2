//! Geometry under `EXT_meshopt_compression`: quantised, filtered and encoded by meshoptimizer.

use glam::Vec3;
use meshopt::EncodeExpMode;
use serde_json::{Value, json};
use tangentry_scene::Mesh;

use super::builder::GltfBuilder;
use super::json::number;
use crate::gltf::accessor::{Accessor, Component, ElementType};
use crate::gltf::schema::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};

const MESHOPT: &str = "EXT_meshopt_compression";
/// Allows normals and tangents that are integers.
const QUANTIZATION: &str = "KHR_mesh_quantization";
/// The only version of the vertex codec that the extension allows.
const CODEC_VERSION: i32 = 0;
/// The library's usual effort.
const CODEC_LEVEL: i32 = 2;
/// Bits for a position across its mesh.
const POSITION_BITS: f32 = 16.0;
/// All that a float holds.
const MAX_POSITION_BITS: f32 = 24.0;
/// Bits for each of a direction's two coordinates, which keep it within a tenth of a degree.
const DIRECTION_BITS: i32 = 12;
/// The buffer of no bytes that compressed views are decoded into. A new document has only one other.
const FALLBACK_BUFFER: usize = 1;

/// The mesh as a reader will find it in a compressed file, so that maps can be baked for that.
pub fn quantized(mesh: &Mesh) -> Mesh {
    let mut mesh = mesh.clone();
    let mut positions = filtered_positions(&mesh.positions);
    meshopt::decode_filter_exp(&mut positions);
    mesh.positions = bytemuck::cast_vec(positions);
    let restored = |mut directions: Vec<[i16; 4]>| {
        meshopt::decode_filter_oct(&mut directions);
        directions
            .into_iter()
            .map(|direction| direction.map(|value| f32::from(value) / f32::from(i16::MAX)))
    };
    mesh.normals = restored(filtered_directions(mesh.normals.as_flattened(), 3))
        .map(|[x, y, z, _]| [x, y, z])
        .collect();
    mesh.tangents = restored(filtered_directions(mesh.tangents.as_flattened(), 4)).collect();
    for uvs in &mut mesh.uvs {
        if let Some(integers) = as_integers(uvs.as_flattened()) {
            for (value, integer) in uvs.as_flattened_mut().iter_mut().zip(integers) {
                *value = f32::from(integer) / f32::from(u16::MAX);
            }
        }
    }
    mesh
}

fn filtered_positions(positions: &[[f32; 3]]) -> Vec<[u32; 3]> {
    let points = || positions.iter().map(|&position| Vec3::from(position));
    let min = points().fold(Vec3::INFINITY, Vec3::min);
    let max = points().fold(Vec3::NEG_INFINITY, Vec3::max);
    // A mesh that lies far from its origin needs more bits for the same detail.
    let remoteness = (min.abs().max(max.abs()).max_element() / (max - min).max_element()).max(1.0);
    let bits = (POSITION_BITS + remoteness.log2().ceil()).min(MAX_POSITION_BITS);
    meshopt::encode_filter_exp(positions, bits as i32, EncodeExpMode::SharedComponent)
}

/// Takes unit vectors of three components, or of four with a sign.
fn filtered_directions(values: &[f32], width: usize) -> Vec<[i16; 4]> {
    let padded = |vector: &[f32]| std::array::from_fn(|axis| vector.get(axis).copied().unwrap_or(0.0));
    let directions: Vec<[f32; 4]> = values.chunks(width).map(padded).collect();
    meshopt::encode_filter_oct(&directions, DIRECTION_BITS)
}

/// Values as normalised integers, if all are from 0 to 1.
fn as_integers(values: &[f32]) -> Option<Vec<u16>> {
    let integer = |value: &f32| {
        (0.0..=1.0)
            .contains(value)
            .then(|| (value * f32::from(u16::MAX)).round() as u16)
    };
    values.iter().map(integer).collect()
}

impl GltfBuilder<'_> {
    /// Adds a vertex attribute of a new document.
    pub fn compressed_attribute<const N: usize>(&mut self, name: &str, values: &[[f32; N]]) -> usize {
        let floats = values.as_flattened();
        let integers = |component, bytes: &[u8]| {
            let element_type = ElementType {
                normalized: true,
                ..ElementType::new(component, N)
            };
            Accessor::packed(bytes[..values.len() * element_type.size()].to_vec(), element_type)
        };
        let (view, array) = if name == "POSITION" {
            let mut positions = filtered_positions(floats.as_chunks().0);
            let view = self.vertex_view(&positions, "EXPONENTIAL");
            // Its bounds must be those of what is decoded.
            meshopt::decode_filter_exp(&mut positions);
            let bytes = bytemuck::cast_slice(&positions).to_vec();
            (view, Accessor::packed(bytes, ElementType::new(Component::F32, N)))
        } else if matches!(name, "NORMAL" | "TANGENT") {
            self.require(QUANTIZATION);
            let directions = filtered_directions(floats, N);
            (
                self.vertex_view(&directions, "OCTAHEDRAL"),
                integers(Component::I16, bytemuck::cast_slice(&directions)),
            )
        } else if let Some(uvs) = as_integers(floats).filter(|_| name.starts_with("TEXCOORD")) {
            (
                self.vertex_view(uvs.as_chunks::<N>().0, "NONE"),
                integers(Component::U16, bytemuck::cast_slice(&uvs)),
            )
        } else {
            (self.vertex_view(values, "NONE"), Accessor::of_floats(values))
        };
        self.accessor(name, &array, None, Some(("bufferView", view.into())))
    }

    /// Adds the triangles of a mesh of a new document.
    pub fn compressed_indices(&mut self, indices: &[u32], vertices: usize) -> usize {
        // The largest value of a type restarts a strip, so it cannot be an index.
        let component = if vertices <= u16::MAX.into() {
            Component::U16
        } else {
            Component::U32
        };
        let encoded = meshopt::encode_index_buffer(indices, vertices).expect("the library sizes its own buffer");
        let stream = json!({ "mode": "TRIANGLES" });
        let view = self.compressed_view(&encoded, stream, indices.len(), component.size());
        self.json["bufferViews"][view]["target"] = ELEMENT_ARRAY_BUFFER.into();
        let accessor = json!({
            "bufferView": view,
            "componentType": component as u32,
            "count": indices.len(),
            "type": "SCALAR",
        });
        self.push("accessors", accessor)
    }

    fn vertex_view<T>(&mut self, vertices: &[T], filter: &str) -> usize {
        let encoded = meshopt::encode_vertex_buffer_level(vertices, CODEC_LEVEL, Some(CODEC_VERSION))
            .expect("the library sizes its own buffer");
        let stream = json!({ "mode": "ATTRIBUTES", "filter": filter });
        let view = self.compressed_view(&encoded, stream, vertices.len(), size_of::<T>());
        self.json["bufferViews"][view]["byteStride"] = size_of::<T>().into();
        self.json["bufferViews"][view]["target"] = ARRAY_BUFFER.into();
        view
    }

    /// Adds a view of the fallback buffer, into which `encoded` gives `count` elements of `stride` bytes.
    fn compressed_view(&mut self, encoded: &[u8], mut stream: Value, count: usize, stride: usize) -> usize {
        self.require(MESHOPT);
        let index = self.view(encoded.to_vec());
        for member in ["buffer", "byteOffset", "byteLength"] {
            stream[member] = self.json["bufferViews"][index][member].take();
        }
        stream["byteStride"] = stride.into();
        stream["count"] = count.into();
        let start = number(&self.json["buffers"][FALLBACK_BUFFER]["byteLength"]).unwrap_or(0);
        let length = count * stride;
        let end = (start + length).next_multiple_of(4);
        self.json["buffers"] = json!([{}, { "byteLength": end, "extensions": { MESHOPT: { "fallback": true } } }]);
        self.json["bufferViews"][index] = json!({
            "buffer": FALLBACK_BUFFER,
            "byteOffset": start,
            "byteLength": length,
            "extensions": { MESHOPT: stream },
        });
        index
    }

    fn require(&mut self, extension: &str) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            if !self.json[list]
                .as_array()
                .is_some_and(|names| names.contains(&extension.into()))
            {
                self.push(list, extension.into());
            }
        }
    }
}
