//! The entry point.

use tangentry_lanes::SimdLevel;
use tangentry_maps::Image;
use tangentry_scene::{Pass, Scene};

use crate::adapters::Adapters;
use crate::assets::Assets;
use crate::gpu::Gpu;
use crate::plan::Plan;
use crate::{Error, Picture, Shot, Warning, cpu};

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

tangentry_io::choice!(Backend);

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

impl Workload {
    /// Whether a hardware GPU would make up for the time that it takes to start.
    fn repays_a_gpu(self) -> bool {
        /// Loading a driver, compiling the shaders and uploading.
        const GPU_START_SECONDS: f64 = 1.5;
        /// What one thread spends on a pixel of a typical picture, beyond what reading it back from a GPU takes.
        const CPU_PIXEL_SECONDS: f64 = 10e-9;
        match self {
            Self::Stills => false,
            Self::Interactive => true,
            Self::Frames(frames, shot) => {
                let [width, height] = shot.size;
                let pixels = frames as f64 * width as f64 * height as f64;
                pixels * CPU_PIXEL_SECONDS / rayon::current_num_threads() as f64 > GPU_START_SECONDS
            }
        }
    }
}

/// Draws scenes. Keep one for many pictures: it remembers the tangents, mips and prefiltered sky that it made, for as
/// long as the meshes and images that they came from are alive.
#[derive(Default)]
pub struct Renderer {
    pub(crate) assets: Assets,
    pub(crate) level: SimdLevel,
    pub(crate) gpu: Option<Gpu>,
    spare: Option<Image>,
}

impl Renderer {
    /// A renderer on a back end. Only [`Backend::Gpu`] can fail.
    ///
    /// Unless it is [`Workload::Interactive`], it leaves out the mip levels that are finer than its pictures can show.
    pub fn new(backend: Backend, workload: Workload) -> Result<Self, Error> {
        let gpu = match backend {
            Backend::Gpu => Some(Gpu::open(Adapters::Any).map_err(Error::NoGpu)?),
            Backend::Auto if workload.repays_a_gpu() => Gpu::open(Adapters::Hardware).ok(),
            Backend::Auto | Backend::Cpu => None,
        };
        let mut renderer = Self { gpu, ..Self::default() };
        renderer.assets.skips_unseen_detail = workload != Workload::Interactive;
        Ok(renderer)
    }

    /// A CPU renderer that uses the given instruction set. [`Renderer::default`] uses the best one.
    pub fn with_level(level: SimdLevel) -> Self {
        Self {
            level,
            ..Self::default()
        }
    }

    /// Another renderer on the same device, which remembers nothing yet.
    pub fn sibling(&self) -> Self {
        let mut sibling = Self::with_level(self.level);
        sibling.gpu = self.gpu.as_ref().map(Gpu::sibling);
        sibling.assets.skips_unseen_detail = self.assets.skips_unseen_detail;
        sibling
    }

    /// `cpu` and its instruction set, or `gpu` and its adapter.
    pub fn name(&self) -> String {
        self.gpu.as_ref().map_or_else(
            || format!("cpu ({})", self.level.name()),
            |gpu| format!("gpu ({})", gpu.name()),
        )
    }

    /// Draws one picture. If a GPU fails, this picture and all later ones are drawn on the CPU, with a warning.
    pub fn render(&mut self, scene: &Scene, shot: &Shot) -> Result<Picture, Error> {
        if scene.settings.pass == Pass::Difference {
            return self.render_difference(scene, shot);
        }
        let mut plan = Plan::new(scene, shot, &mut self.assets, self.level)?;
        let _memory = tangentry_io::memory::reserve(plan.target_bytes())?;
        match self.gpu.as_mut().map(|gpu| gpu.run(&plan, self.spare.take())) {
            Some(Ok(image)) => {
                return Ok(Picture {
                    image,
                    warnings: plan.warnings,
                });
            }
            Some(Err(cause)) => {
                plan.warnings.push(Warning::GpuFailed(cause));
                self.gpu = None;
            }
            None => {}
        }
        Ok(Picture {
            image: cpu::run(&plan, self.level, self.spare.take())?,
            warnings: plan.warnings,
        })
    }

    /// Hands back a picture that is no longer needed, so that the next one can use its memory.
    pub fn recycle(&mut self, image: Image) {
        self.spare = Some(image);
    }
}
