//! Estimates of the memory that the steps of jobs take at their peak, in bytes.
//!
//! Reading, rendering and encoding make their own. The factors here are measured peaks, with room to spare.

use std::path::{Path, PathBuf};

use tangentry_formats::Format;
use tangentry_io::memory::{Reservation, reserve};
use tangentry_maps::{BitDepth, Image};
use tangentry_scene::{Mesh, Scene};

use crate::Error;
use crate::map::MapJob;

/// Sets memory aside for a step of the job on `input`.
pub(crate) fn reserve_for(input: &Path, bytes: usize) -> Result<Reservation, Error> {
    reserve(bytes).map_err(|cause| Error::OutOfMemory {
        input: input.into(),
        cause,
    })
}

/// An image of this size with four channels.
pub(crate) fn image([width, height]: [usize; 2], depth: BitDepth) -> usize {
    width.saturating_mul(height).saturating_mul(4 * depth.bytes())
}

/// Running a map tool on `input`, whose result is stored at `stored_depth` unless the job states another.
pub(crate) fn map_tool(job: &MapJob, input: &Image, stored_depth: BitDepth) -> usize {
    let own = [input.width, input.height];
    let depth = input.depth().max(job.saving().any.bits.unwrap_or(stored_depth));
    let fields = |count: usize| count * input.width * input.height * size_of::<f32>();
    match job {
        MapJob::Convert(options) => {
            let resized = options.size.map_or(0, |size| image(size, depth));
            // Two slopes and the transpose of one, at the size of the result.
            let slopes = 3 * image(options.size.unwrap_or(own), BitDepth::U8);
            2 * image(own, depth).max(resized) + if options.tuning.reshapes() { slopes } else { 0 }
        }
        MapJob::Blend(..) | MapJob::Seamless(_) => 2 * image(own, depth),
        MapJob::FromHeight(options) if options.height_in_alpha => image(own, depth) + fields(7),
        MapJob::FromHeight(options) if !options.reshapes() => image(own, depth.max(BitDepth::U16)) + fields(2),
        MapJob::FromHeight(_) | MapJob::FromPhoto(_) => image(own, depth.max(BitDepth::U16)) + fields(3),
        MapJob::ToHeight(_) | MapJob::Curvature(_) | MapJob::Cavity(_) => image(own, depth) + fields(3),
    }
}

/// Storing a map as a GPU texture: its mips and those of a roughness map, and each of them encoded and compressed.
pub(crate) fn texture(map: &Image) -> usize {
    4 * image([map.width, map.height], map.depth())
}

/// Checking the meshes of a scene, or giving them tangents. Instances share the work.
pub(crate) fn mapped_meshes(scene: &Scene) -> usize {
    let has_uvs = |mesh: &&Mesh| !mesh.uvs.is_empty();
    scene.meshes().filter(has_uvs).map(Mesh::tangent_bytes).sum()
}

/// Writing a scene that was read from `sources` as the model `output`.
pub(crate) fn model_file(scene: &Scene, sources: &[PathBuf], output: &Path) -> usize {
    /// A node as a JSON value.
    const OBJECT_BYTES: usize = 1024;
    /// Text is about three times as long as the numbers in it, and its buffer grows by doubling.
    const TEXT_FACTOR: usize = 6;
    /// What is embedded is read, and in a data URI is copied and becomes text.
    const EMBEDDED_FACTOR: usize = 3;
    if Format::of(output) == Some(Format::Obj) {
        return scene
            .objects
            .iter()
            .map(|object| TEXT_FACTOR * object.mesh.byte_size())
            .sum();
    }
    let meshes: usize = scene.meshes().map(|mesh| mesh.tangent_bytes() + mesh.byte_size()).sum();
    let lengths = sources.iter().filter_map(|file| file.metadata().ok());
    let files: usize = lengths.map(|file| file.len() as usize).sum();
    meshes + scene.objects.len() * OBJECT_BYTES + files * EMBEDDED_FACTOR
}
