//! Flags of the subcommands that read models.

use std::path::PathBuf;

use clap::Args;
use tangentry_formats::{NormalMapOverride, ReadOptions};
use tangentry_io::{Limits, Progress};

/// Flags for models whose texture links are dead or absent.
#[derive(Args, Clone, Default)]
pub struct InputFlags {
    /// Also seek missing textures by file name in DIR and below it (may be repeated)
    #[arg(long = "textures", value_name = "DIR")]
    texture_folders: Vec<PathBuf>,
    /// Use IMAGE as the normal map of MATERIAL, or of every material (may be repeated)
    #[arg(long = "normal-map", value_name = "[MATERIAL=]IMAGE")]
    normal_maps: Vec<NormalMapOverride>,
}

impl InputFlags {
    pub fn read_options(&self, limits: Limits, progress: &Progress) -> ReadOptions {
        let Self { texture_folders, normal_maps } = self.clone();
        ReadOptions { limits, texture_folders, normal_maps, progress: progress.clone(), ..ReadOptions::default() }
    }
}
