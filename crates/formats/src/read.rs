//! Reading a model of any format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tangentry_io::Context;
use tangentry_scene::{ImageSource, Scene};

use crate::{Error, Fault, Model, ReadOptions, Slot, Warning};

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
    /// Its objects and materials. A model's own lights and cameras are in its rig, if that was read.
    pub scene: Scene,
    /// What was missing, repaired or passed over.
    pub warnings: Vec<Warning>,
    /// The model itself, then every file that was read or is referred to.
    pub files: Vec<PathBuf>,
    /// A glTF's images, in its order.
    pub images: Vec<ListedImage>,
}

/// An entry in a glTF's list of images.
#[derive(Clone, Debug)]
pub struct ListedImage {
    /// As the file has it, which may be empty.
    pub name: String,
    /// The image, if it is embedded and a material uses it.
    pub embedded: Option<Arc<ImageSource>>,
}

impl Loaded {
    /// Refuses a job that needs a file which lies outside the model's project. `needs` is asked about each such
    /// texture's slot, and about `None` for a material library.
    pub fn require_links(&self, needs: impl Fn(Option<Slot>) -> bool) -> Result<(), Error> {
        for warning in &self.warnings {
            let (reference, root, slot) = match warning {
                Warning::MissingTexture {
                    reference,
                    root: Some(root),
                    user,
                    ..
                } => (reference, root, Some(user.slot)),
                Warning::MissingMaterialLibrary {
                    reference,
                    root: Some(root),
                } => (reference, root, None),
                _ => continue,
            };
            if needs(slot) {
                return Err(Fault::OutsideProject {
                    reference: reference.clone(),
                    root: root.clone(),
                }
                .at(&self.files[0]));
            }
        }
        Ok(())
    }
}

/// Reads a glTF, GLB, OBJ, FBX, PLY or STL file.
///
/// ```no_run
/// use tangentry_formats::{ReadOptions, read_model};
///
/// let loaded = read_model("crate.glb", &ReadOptions::default(), &Default::default())?;
/// println!("{} objects", loaded.scene.objects.len());
/// # Ok::<(), tangentry_formats::Error>(())
/// ```
pub fn read_model(path: impl AsRef<Path>, options: &ReadOptions, context: &Context) -> Result<Loaded, Error> {
    Model::open(path, options, context).map(|model| model.loaded)
}
