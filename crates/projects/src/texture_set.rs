//! What a project's materials put with a normal map, wherever they are used.

use std::path::PathBuf;

/// The other textures of a material that has a normal map, and that map's strength.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureSet<Image = PathBuf> {
    /// The base colour.
    pub color: Option<Image>,
    /// The heights, for parallax or displacement.
    pub heights: Option<Image>,
    /// The ambient occlusion.
    pub occlusion: Option<Image>,
    /// The factor on the normal map's x and y.
    pub strength: f32,
}
