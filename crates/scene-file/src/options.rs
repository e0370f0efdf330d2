//! How an input is opened.

use tangentry_formats::ReadOptions;
use tangentry_maps::Green;
use tangentry_scene::Shape;

tangentry_io::options! {
    /// How an input is opened.
    pub struct OpenOptions {
        /// How a model's textures are found.
        read: ReadOptions,
        /// The convention of a loose image, or of a normal map that is given for a model.
        #[option(by_default("what a loose image's pixels or name show, and else opengl"))]
        green: Option<Green>,
        /// The shape that a loose image is shown on.
        shape: Shape,
        /// Show this material variant of a glTF model.
        #[option(value("NAME"), by_default("each mesh's own material"))]
        variant: Option<String>,
    }
}

impl OpenOptions {
    /// How a model is read, with the stated convention on the normal maps that are given for it.
    pub fn read_options(&self) -> ReadOptions {
        let mut read = self.read.clone();
        for map in &mut read.normal_maps {
            map.green = self.green.unwrap_or(map.green);
        }
        read
    }
}
