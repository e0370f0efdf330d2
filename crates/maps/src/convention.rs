//! The conventions that normal maps are saved in.

/// Which way a normal map's green channel points in its picture.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
pub enum Green {
    /// Up, as in OpenGL, glTF, Blender, Godot and Unity.
    #[default]
    #[serde(rename = "opengl")]
    #[strum(serialize = "opengl")]
    Up,
    /// Down, as in DirectX, Unreal and 3ds Max.
    #[serde(rename = "directx")]
    #[strum(serialize = "directx")]
    Down,
}
