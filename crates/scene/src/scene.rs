//! The whole scene.

use crate::{Camera, Environment, Light, Material, Object, Projector, Settings};

/// Everything that a picture is made from. Cloning is cheap: meshes and images are shared.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The placed meshes.
    pub objects: Vec<Object>,
    /// The materials that the objects index.
    pub materials: Vec<Material>,
    /// The lights. `None` asks for a key light that follows the camera and rakes across the relief.
    pub lights: Option<Vec<Light>>,
    /// The projectors.
    pub projectors: Vec<Projector>,
    /// The camera.
    pub camera: Camera,
    /// The sky.
    pub environment: Environment,
    /// How it is drawn.
    pub settings: Settings,
}

impl Scene {
    /// The objects that are not hidden.
    pub fn visible(&self) -> impl Iterator<Item = &Object> + Clone {
        self.objects.iter().filter(|object| !object.hidden)
    }
}
