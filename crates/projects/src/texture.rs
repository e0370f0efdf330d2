//! An image's import settings: what they do to a normal map, and changing one of them.

use std::path::{Path, PathBuf};

use tangentry_io::Files;
use tangentry_maps::{BitDepth, Green, Image, srgb_to_linear};
use tangentry_scene::{Relief, ReliefKind};

use crate::project::text_of;
use crate::swizzle::Swizzle;
use crate::{Engine, Project, godot, unity};

/// How an engine imports an image.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureImport {
    /// The engine.
    pub engine: Engine,
    /// The `.meta` or `.import` file.
    pub file: PathBuf,
    /// What the settings say it is.
    pub texture_type: TextureType,
    /// Whether the engine takes it for colour, and applies the sRGB curve as it samples.
    pub decodes_srgb: bool,
    /// How high white stands, as a fraction of the width, if the engine makes the normals from the image's brightness.
    pub height_depth: Option<f32>,
    /// Whether the engine wrote the image, as it imported a model that holds it.
    pub is_extracted: bool,
    pub(crate) swizzle: Swizzle,
}

/// What import settings say an image is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureType {
    /// Any texture.
    Default,
    /// A normal map.
    NormalMap,
    /// Something else, such as a sprite, a lightmap or a cube map.
    Other,
}

/// A key, with what parts it from its value, and a value.
type Line = (&'static str, &'static str);

impl TextureImport {
    /// The settings beside an image. Within a project, only those of its engine count.
    pub fn beside(image: &Path, files: &Files) -> Vec<Self> {
        let read = |engine: Engine| {
            let file = engine.settings_file(image);
            if !files.may_accompany(image, &file) {
                return None;
            }
            Self::parse(engine, &file, &files.read(&file).ok()?)
        };
        let mut imports: Vec<_> = Engine::ALL.into_iter().filter_map(read).collect();
        if !imports.is_empty()
            && let Some(project) = Project::holding(image, files)
        {
            imports.retain(|import| import.engine == project.engine);
            for import in &mut imports {
                import.decodes_srgb = import.decodes_srgb && !unity::uses_gamma_space(&project);
            }
        }
        imports
    }

    fn parse(engine: Engine, file: &Path, bytes: &[u8]) -> Option<Self> {
        match engine {
            Engine::Unity => unity::texture_import(file, &text_of(bytes)),
            Engine::Godot => godot::texture_import(file, &text_of(bytes)),
        }
    }

    /// Whether green is flipped, and nothing else happens to the vectors.
    pub fn flips_green(&self) -> bool {
        self.swizzle.flips_green()
    }

    /// Whether the channels are rearranged in some other way.
    pub fn rearranges_channels(&self) -> bool {
        !self.swizzle.changes_green_at_most()
    }

    /// Makes a relief of the image what the engine samples. An image that cannot be decoded stays as it is, to be
    /// reported where it is used.
    pub(crate) fn apply(&self, relief: &mut Relief) {
        let source = &relief.texture.image;
        if let Some(depth) = self.height_depth {
            relief.kind = ReliefKind::Height { depth };
        } else if self.decodes_srgb || self.rearranges_channels() {
            let sampled = source.image_once().and_then(|image| {
                let _memory = source.reserve(image.width * image.height * 3 * BitDepth::U16.bytes())?;
                Ok(self.sampled_normals(&image))
            });
            if let Ok(sampled) = sampled {
                relief.texture.image = source.imported_as(sampled);
            }
        } else if self.flips_green() {
            relief.green = Green::Down;
        }
    }

    /// Both engines rebuild z from red and green.
    fn sampled_normals(&self, image: &Image) -> Image {
        let decode = |value| {
            if self.decodes_srgb {
                srgb_to_linear(value)
            } else {
                value
            }
        };
        Image::from_fn(image.width, image.height, BitDepth::U16, |column, row| {
            let [red, green, ..] = self.swizzle.of(image.pixel(column, row)).map(decode);
            let [x, y] = [red, green].map(|value| value * 2.0 - 1.0);
            let z = (1.0 - x * x - y * y).max(0.0).sqrt();
            [red, green, z * 0.5 + 0.5]
        })
    }

    /// The settings' file, given its `bytes`, once the image is imported as the normal map that it is, with green
    /// flipped or not. Only the values that must change do.
    ///
    /// There is none if that takes a setting which has no line: the engine that wrote the file does not know it.
    pub fn repaired(&self, bytes: &[u8], flips_green: bool) -> Option<Vec<u8>> {
        let mut bytes = bytes.to_vec();
        // Each is read afresh, since Unity's options for normal maps wake when the type changes.
        let parse = |bytes: &[u8]| Self::parse(self.engine, &self.file, bytes);
        if self.decodes_srgb {
            bytes = with_value(&bytes, ("textureType:", "1"))?;
        }
        if parse(&bytes)?.height_depth.is_some() {
            bytes = with_value(&bytes, ("convertToNormalMap:", "0"))?;
        }
        let flips: [Line; 2] = match self.engine {
            Engine::Unity => ["0", "1"].map(|value| ("flipGreenChannel:", value)),
            Engine::Godot => ["false", "true"].map(|value| ("process/normal_map_invert_y=", value)),
        };
        let flipped = flips.map(|line| with_value(&bytes, line));
        let mut candidates = std::iter::once(bytes).chain(flipped.into_iter().flatten());
        candidates.find(|bytes| parse(bytes).is_some_and(|import| import.flips_green() == flips_green))
    }
}

/// `bytes` with another value on the first line that starts with the key.
fn with_value(bytes: &[u8], (key, value): Line) -> Option<Vec<u8>> {
    let mut line_start = 0;
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        if let Some(rest) = line.trim_ascii_start().strip_prefix(key.as_bytes()) {
            let end = line_start + line.trim_ascii_end().len();
            let start = end - rest.trim_ascii().len();
            return Some([&bytes[..start], value.as_bytes(), &bytes[end..]].concat());
        }
        line_start += line.len();
    }
    None
}
