//! Reading a model of any format.

use std::path::{Path, PathBuf};

use tangentry_scene::Scene;

use crate::reader::Reader;
use crate::{Error, Fault, ReadOptions, Warning, fbx, gltf, obj, ply, stl};

/// A model file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "named after their extensions")]
pub enum Format {
    Gltf,
    Glb,
    Obj,
    Fbx,
    Ply,
    Stl,
}

impl Format {
    /// The format that a path's extension names, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        tangentry_io::extension(path).parse().ok()
    }
}

/// Whether the path's extension is that of a model that [`read_model`] reads.
pub fn is_model_path(path: &Path) -> bool {
    Format::of(path).is_some()
}

/// A model that has been read.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// Its objects and materials. A model's own lights and cameras are ignored.
    pub scene: Scene,
    /// What was missing, repaired or passed over.
    pub warnings: Vec<Warning>,
    /// The model itself, then every file that was read or is referred to.
    pub files: Vec<PathBuf>,
}

/// Reads a glTF, GLB, OBJ, FBX, PLY or STL file.
///
/// ```no_run
/// use tangentry_formats::{ReadOptions, read_model};
///
/// let loaded = read_model("crate.glb".as_ref(), &ReadOptions::default())?;
/// println!("{} objects", loaded.scene.objects.len());
/// # Ok::<(), tangentry_formats::Error>(())
/// ```
pub fn read_model(path: &Path, options: &ReadOptions) -> Result<Loaded, Error> {
    let (format, bytes) = model_bytes(path)?;
    let mut reader = Reader::new(path, options)?;
    let scene = match format {
        Format::Gltf | Format::Glb => {
            gltf::Document::new(bytes, &mut reader).and_then(|document| gltf::scene(&document, &mut reader))
        }
        Format::Obj => obj::scene(bytes, &mut reader),
        Format::Fbx => fbx::scene(bytes, &mut reader),
        Format::Ply => ply::scene(bytes, &mut reader),
        Format::Stl => stl::scene(bytes, &mut reader),
    };
    reader.finish_model(scene)
}

/// The format and the contents of a model file.
pub(crate) fn model_bytes(path: &Path) -> Result<(Format, Vec<u8>), Error> {
    // A file that is not there is reported as such, whatever its extension.
    tangentry_io::open(path)?;
    let format = Format::of(path).ok_or_else(|| Fault::UnknownFormat.at(path))?;
    let bytes = tangentry_io::read(path)?;
    match &bytes[..] {
        [] => Err(Fault::Damaged("there is nothing in it".into()).at(path)),
        bytes if is_lfs_pointer(bytes) => Err(Fault::LfsPointer.at(path)),
        _ => Ok((format, bytes)),
    }
}

pub(crate) fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.")
}
