//! The crate's integration tests.

mod damaged;
mod export;
mod exporters;
mod fbx;
#[cfg(feature = "fbx")]
mod fbx_shapes;
mod given;
mod gltf;
mod layers;
mod links;
mod obj;
mod ply_stl;
mod rewrite;
mod rigs;
mod support;
mod tangents;
