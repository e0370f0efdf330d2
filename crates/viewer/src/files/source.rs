//! An input, and how it is read.

use std::path::{Path, PathBuf};

use tangentry_formats::Rigs;
use tangentry_io::options::Options;
use tangentry_io::{Context, Limits};
use tangentry_jobs::render::Overrides;
use tangentry_scene_file::demos::{self, Demo};
use tangentry_scene_file::{OpenOptions, Opened, open};

use crate::Error;

/// An input, and how it is read.
#[derive(Clone)]
pub struct Source {
    pub input: PathBuf,
    pub open: OpenOptions,
    pub overrides: Overrides,
    pub limits: Limits,
}

impl Source {
    /// Another file, read within the same limits.
    pub fn sibling(&self, input: PathBuf) -> Self {
        let mut open = self.open.clone();
        open.green = None;
        open.variant = None;
        open.read = open.read.with_own_materials();
        Self {
            input,
            open,
            overrides: Overrides::default(),
            limits: self.limits,
        }
    }

    /// Opens it with its animations, or else without them and with the reason.
    pub(super) fn open(&self, context: &Context) -> Result<(Opened, Option<String>), Error> {
        let mut options = self.open.clone();
        options.read.rigs = Rigs::Read;
        match open(&self.input, &options, context) {
            Ok(opened) => Ok((opened, None)),
            Err(error) if self.overrides.rigs() == Rigs::Read => Err(error.into()),
            Err(error) => {
                let warning = format!("animations are left out: {error}");
                Ok((open(&self.input, &self.open, context)?, Some(warning)))
            }
        }
    }

    /// Whether it is the same input, read in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        self.input == other.input && self.open.values() == other.open.values()
    }

    /// The file's name, or `demo:NAME`.
    pub fn name(&self) -> String {
        self.input
            .file_name()
            .unwrap_or(self.input.as_os_str())
            .to_string_lossy()
            .into()
    }

    pub fn is_demo(&self) -> bool {
        demos::name_in(&self.input).is_some()
    }
}

/// Fails if there is no such file or demo.
pub fn require(input: &Path) -> Result<(), Error> {
    match demos::name_in(input) {
        Some(name) => drop(Demo::named(name)?),
        None => drop(tangentry_io::open(input)?),
    }
    Ok(())
}
