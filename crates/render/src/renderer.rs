//! The entry point.

use tangentry_lanes::Level;
use tangentry_scene::Scene;

use crate::assets::Assets;
use crate::plan::Plan;
use crate::{Error, Picture, Shot, cpu};

/// What draws the pictures.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Backend {
    /// Whichever is expected to finish the [`Workload`] first. A software adapter never is.
    #[default]
    Auto,
    /// The CPU renderer.
    Cpu,
    /// A GPU, or failing that a software adapter.
    Gpu,
}

/// What a renderer is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    /// One picture each of any number of scenes.
    Stills,
    /// This many such pictures of one scene.
    Frames(usize, Shot),
    /// Pictures for as long as somebody watches.
    Interactive,
}

/// Draws scenes. Keep one for many pictures: it remembers the tangents, mips and blurred sky that it made, for as
/// long as the meshes and images that they came from are alive.
#[derive(Default)]
pub struct Renderer {
    pub(crate) assets: Assets,
    pub(crate) level: Level,
}

impl Renderer {
    /// A renderer on a back end. Only [`Backend::Gpu`] can fail.
    pub fn new(backend: Backend, _workload: Workload) -> Result<Self, Error> {
        match backend {
            Backend::Gpu => Err(Error::NoGpu("this build has no GPU back end".into())),
            Backend::Auto | Backend::Cpu => Ok(Self::default()),
        }
    }

    /// Another renderer on the same device, which remembers nothing yet.
    pub fn sibling(&self) -> Self {
        Self::with_level(self.level)
    }

    /// `cpu` and its instruction set, or the name of the GPU.
    pub fn name(&self) -> String {
        format!("cpu ({})", self.level.name())
    }

    /// A CPU renderer that uses the given instruction set. [`Renderer::default`] uses the best one.
    pub fn with_level(level: Level) -> Self {
        Self { level, ..Self::default() }
    }

    /// Draws one picture.
    pub fn render(&mut self, scene: &Scene, shot: &Shot) -> Result<Picture, Error> {
        let plan = Plan::new(scene, shot, &mut self.assets, self.level)?;
        Ok(Picture { image: cpu::run(&plan, self.level), warnings: plan.warnings })
    }
}
