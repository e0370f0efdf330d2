//! What is derived from a scene's meshes, images and sky, and kept from one picture to the next.

mod cache;
mod geometry;
mod images;
mod sky;
mod uv_scale;

use std::sync::Arc;

use tangentry_maps::Green;
use tangentry_scene::{ImageSource, Mesh, MeshImport};

pub(crate) use cache::Cache;
pub(crate) use geometry::{Geometry, Undrawable};
pub(crate) use images::{Decoded, FULL_SIZE, Images, ReliefUsage, Usage};
pub(crate) use sky::{SkyCache, SkyLight};
pub(crate) use uv_scale::{UvScale, larger_eigenvalue};

#[derive(Default)]
pub(crate) struct Assets {
    /// By the engine's import, if tangent frames are wanted.
    pub meshes: Cache<Mesh, Option<MeshImport>, Result<Arc<Geometry>, Undrawable>>,
    /// By the UV set.
    pub uv_scales: Cache<Mesh, usize, Option<UvScale>>,
    pub images: Images,
    /// The depths of height maps, by the address and the green of the normal map that each was fitted to.
    pub depths: Cache<ImageSource, (usize, Green), Option<f32>>,
    pub sky: SkyCache,
    /// Whether mip levels that are finer than the picture can show are left out.
    pub skips_unseen_detail: bool,
}
