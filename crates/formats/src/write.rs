//! Writing any scene as a model.

use std::path::{Path, PathBuf};

use tangentry_io::{Outputs, Overwrite, Staged};
use tangentry_scene::{Material, Scene};

use crate::rope::Rope;
use crate::{Error, Fault, Format, Output, Written, gltf, obj};

/// The format that a model at `path` would be written in. Call it before long work.
pub fn check_output_format(path: &Path) -> Result<Format, Error> {
    match Format::of(path) {
        Some(format @ (Format::Gltf | Format::Glb | Format::Obj)) => Ok(format),
        _ => Err(Error::UnwritableFormat(path.into())),
    }
}

/// Stages a scene's objects and materials as the GLB, glTF or OBJ file `path`, which the caller has claimed.
///
/// A GLB holds its images. The others refer to image files where those are, and put buffers, material libraries
/// and images made in memory beside `path`; those are claimed here.
pub fn stage_scene(scene: &Scene, path: &Path, outputs: &mut Outputs, staged: &mut Staged) -> Result<Written, Error> {
    outputs.protect(image_files(scene));
    let mut output = Output::new(path, outputs)?;
    let model = export(scene, &mut output)?;
    output.stage(&model, outputs, staged)
}

/// Writes a scene as [`stage_scene`] describes, whole or not at all.
pub fn write_scene(scene: &Scene, path: impl AsRef<Path>, overwrite: Overwrite) -> Result<Written, Error> {
    let path = path.as_ref();
    let mut outputs = Outputs::new(overwrite, image_files(scene));
    let mut staged = Staged::default();
    outputs.claim_named(path)?;
    let written = stage_scene(scene, path, &mut outputs, &mut staged)?;
    staged.commit()?;
    Ok(written)
}

pub fn export(scene: &Scene, output: &mut Output) -> Result<Rope, Error> {
    if scene.objects.iter().all(|object| object.mesh.indices.is_empty()) {
        return Err(Fault::NoTriangles.at(&output.path));
    }
    if output.format == Format::Obj {
        Ok(obj::export(scene, output).into())
    } else {
        gltf::export(scene, output)
    }
}

fn image_files(scene: &Scene) -> Vec<PathBuf> {
    let textures = scene.materials.iter().flat_map(Material::textures);
    textures
        .filter_map(|texture| Some(texture.image.path()?.into()))
        .collect()
}
