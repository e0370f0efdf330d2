//! Pictures whose values are known in closed form, on every instruction set of this CPU and on a GPU.

#[cfg(feature = "gpu")]
mod back_ends;
mod cameras;
mod conventions;
mod corpus;
mod detail;
mod engines;
mod environments;
mod formats;
mod layers;
mod lights;
mod missing_data;
mod overlays;
mod parallax;
mod poses;
mod projectors;
mod reflections;
mod staging;
mod support;
mod surfaces;
mod textures;
mod transmission;
