//! Estimates of the memory that a bake takes at its peak, in bytes, for its caller to reserve.

use tangentry_scene::Scene;

use crate::Options;
use crate::band::storage;

/// Preparing a bake, in which every instance has triangles of its own.
pub fn meshes(low: &Scene, high: &Scene) -> usize {
    /// Its tangent frames, its rays and its place in the tree.
    const LOW_TRIANGLE_BYTES: usize = 700;
    /// Its place in the tree.
    const HIGH_TRIANGLE_BYTES: usize = 130;
    let placed = |scene: &Scene, triangle_bytes: usize| {
        let meshes = scene.visible().map(|object| &object.mesh);
        meshes
            .map(|mesh| mesh.byte_size() + mesh.triangles().len() * triangle_bytes)
            .sum::<usize>()
    };
    let is_mapped = |material: usize| high.materials[material].relief.is_some();
    let mapped = high.visible().filter(|object| is_mapped(object.material));
    let frames: usize = mapped.map(|object| object.mesh.tangent_bytes()).sum();
    placed(low, LOW_TRIANGLE_BYTES) + placed(high, HIGH_TRIANGLE_BYTES) + frames
}

/// Tracing the maps of this many texture sets.
pub fn maps(options: &Options, sets: usize) -> usize {
    /// Which texels are covered, and the rows that padding has in work.
    const SCRATCH_TEXEL_BYTES: usize = 5;
    /// The floats of three channels in one column of the band of rows that a thread has in work, and their bytes.
    const BAND_COLUMN_BYTES: usize = 768;
    /// Height and curvature are floats until their range is known, and then get a second image.
    const RESCALED_TEXEL_BYTES: usize = 4;
    let [width, height] = options.size;
    let texel_bytes = |map| {
        let (channels, depth) = storage(map, options);
        channels * depth.bytes()
    };
    let maps: usize = options.all_maps().into_iter().map(texel_bytes).sum();
    let bands = rayon::current_num_threads() * width * (options.all_maps().len() + 1) * BAND_COLUMN_BYTES;
    width * height * (sets * maps + SCRATCH_TEXEL_BYTES + RESCALED_TEXEL_BYTES) + bands
}
