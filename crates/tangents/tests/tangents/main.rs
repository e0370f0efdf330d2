//! The generator against the C reference, known answers and bad input.

mod api;
mod exactness;
mod meshes;
mod reference;
