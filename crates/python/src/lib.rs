//! The native part of the Python package: arrays and keywords in, the library's jobs, and arrays and JSON out.
//!
//! It may depend on `tangentry`, and holds no logic of its own.

mod arrays;
mod errors;
mod files;
mod keywords;
mod memory;
mod running;
mod tangents;
mod wording;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::errors::Error;
    #[pymodule_export]
    use crate::files::{assets_under, command, flags, is_model, name_with_green, run, sources};
    #[pymodule_export]
    use crate::memory::{bake, check, fix, info, map, png, read_image, render, write_image};
    #[pymodule_export]
    use crate::tangents::{corner_tangents, vertex_tangents};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
