//! The crate's integration tests.

mod normals;
mod shapes;
mod sky;
mod tangents;
