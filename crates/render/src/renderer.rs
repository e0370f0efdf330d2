//! The entry point.

use tangentry_lanes::Level;
use tangentry_scene::Scene;

use crate::assets::Assets;
use crate::plan::Plan;
use crate::{Error, Picture, Shot, cpu};

/// Draws scenes. Keep one for many pictures: it remembers the tangents, mips and blurred sky that it made, for as
/// long as the meshes and images that they came from are alive.
#[derive(Default)]
pub struct Renderer {
    pub(crate) assets: Assets,
    pub(crate) level: Level,
}

impl Renderer {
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
