//! The kinds of file that a model's references may lead to.

use std::path::Path;

use tangentry_io::{Files, extension};

/// Whether a file is of the kind that a reference is expected to lead to.
pub type LinkKind = fn(&Files, &Path) -> bool;

/// Whether a file is an image, by its name or its first bytes.
pub fn is_image(files: &Files, path: &Path) -> bool {
    tangentry_maps::is_image_path(path) || file_media_type(files, path).is_some()
}

/// The buffer of a model that was exported without a name is `.bin`, which has no extension.
pub fn is_buffer(_: &Files, path: &Path) -> bool {
    matches!(extension(path).as_str(), "bin" | "glbin" | "glbuf") || path.ends_with(".bin")
}

pub fn is_material_library(_: &Files, path: &Path) -> bool {
    extension(path) == "mtl"
}

/// The media type of an image file that glTF can hold.
pub fn file_media_type(files: &Files, path: &Path) -> Option<&'static str> {
    /// WebP's signature is the longest.
    const SIGNATURE_LENGTH: usize = 12;
    media_type(&files.read_start(path, SIGNATURE_LENGTH).ok()?)
}

/// The same, from its first bytes.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        [0xAB, b'K', b'T', b'X', ..] => Some("image/ktx2"),
        [b'D', b'D', b'S', b' ', ..] => Some("image/vnd-ms.dds"),
        _ => None,
    }
}
