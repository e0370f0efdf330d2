//! Stands in for the GPU back end in a build without it.

use tangentry_maps::Image;

use crate::adapters::Adapters;
use crate::plan::Plan;

pub(crate) enum Gpu {}

impl Gpu {
    pub fn open(_: Adapters) -> Result<Self, String> {
        Err("this build has no GPU back end".into())
    }

    pub fn sibling(&self) -> Self {
        match *self {}
    }

    pub fn name(&self) -> &str {
        match *self {}
    }

    pub fn run(&mut self, _: &Plan, _: Option<Image>) -> Result<Image, String> {
        match *self {}
    }
}
