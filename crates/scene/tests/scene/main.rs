//! The crate's integration tests.

mod shapes;
mod sky;
