//! Fewer triangles, by meshoptimizer's edge collapses.
//!
//! Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997.
//!
//! The library works on one thread, so a dense surface is first thinned in blocks whose borders stay as they are.

use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;
use tangentry_io::{Cancelled, Progress, memory};

use crate::Error;
use crate::fit::fit;
use crate::options::Budget;
use crate::surface::{Surface, split_in_half};

/// The most triangles in a block, whose working memory then stays in the cache.
const BLOCK_SIZE: usize = 1 << 15;
/// How many times the budget the blocks leave, so that the last pass is free to spend it where it is needed.
const HEADROOM: usize = 4;
/// The multiples of the budget at which collapsing starts afresh. Each stage measures error from the surface as it
/// is, after Lindstrom and Turk, "Fast and Memory Efficient Polygonal Simplification", 1998, which lowers the mean.
const STAGES: [f32; 8] = [2.0, 1.6, 1.4, 1.25, 1.15, 1.08, 1.03, 1.0];
/// The fraction of a budget in error that the blocks may use.
const BLOCK_SHARE: f32 = 0.125;
/// How far the blocks may move the surface, as a fraction of the diagonal, when the budget is in triangles.
const BLOCK_ERROR: f32 = 5e-4;
/// The working memory of the library for each triangle, with room for a vertex of its own.
const COLLAPSE_BYTES: usize = 250;

/// The surface without its finest detail, which a budget leaves no room for.
pub(crate) fn thin(dense: &Surface, budget: Budget, progress: &Progress) -> Result<Surface, Error> {
    let (triangles, error) = match budget {
        Budget::Triangles(triangles) => (triangles, BLOCK_ERROR),
        Budget::Error(fraction) => (0, fraction * BLOCK_SHARE),
    };
    if dense.triangles.len() <= BLOCK_SIZE.max(2 * HEADROOM * triangles) {
        return Ok(dense.clone());
    }
    let kept_fraction = (HEADROOM * triangles) as f32 / dense.triangles.len() as f32;
    thin_in_blocks(dense, kept_fraction, error * dense.diagonal(), progress)
}

/// The `thinned` surface within its budget, with its triangles in a good order for a GPU's vertex cache.
pub(crate) fn simplify(
    dense: &Surface,
    thinned: &Surface,
    budget: Budget,
    progress: &Progress,
) -> Result<Surface, Error> {
    let diagonal = dense.diagonal();
    let (triangles, error) = match budget {
        Budget::Triangles(triangles) => (triangles, diagonal),
        Budget::Error(fraction) => (0, fraction * diagonal),
    };
    let _memory = memory::reserve(thinned.triangles.len() * COLLAPSE_BYTES)?;
    let mut surface = thinned.clone();
    let mut indices = meshopt::filter_index_buffer(surface.triangles.as_flattened(), &surface.positions);
    let mut stages = STAGES.map(|factor| (factor * triangles as f32) as usize).to_vec();
    stages.dedup();
    for stage in stages {
        progress.check()?;
        if indices.len() > 3 * stage {
            collapse(&mut surface, &mut indices, stage, error);
        }
    }
    // Edges that more than two triangles share cannot collapse. Clustering vertices gets past them.
    if matches!(budget, Budget::Triangles(_)) && indices.len() > 3 * triangles {
        indices = meshopt::simplify_sloppy(&indices, &adapter(&surface), 3 * triangles, 1.0, None);
    }
    let mut kept = meshopt::filter_index_buffer(&indices, &surface.positions)
        .as_chunks()
        .0
        .to_vec();
    kept.retain(|&triangle| surface.has_area(triangle));
    meshopt::optimize_vertex_cache_in_place(kept.as_flattened_mut(), surface.positions.len());
    if kept.is_empty() {
        return Err(Error::Vanished);
    }
    let mut light = surface.with_only(kept);
    if light.triangles.len() < dense.triangles.len() {
        fit(&mut light, dense, diagonal);
    }
    Ok(light)
}

/// Collapses edges, drops parts that are smaller than the error so far, and moves the vertices that are left to fit.
fn collapse(surface: &mut Surface, indices: &mut Vec<u32>, triangles: usize, error: f32) {
    let options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Prune | SimplifyOptions::PreserveFolds;
    let positions = &mut surface.positions;
    let count = meshopt::simplify_with_update(
        indices,
        positions,
        &mut [],
        &[],
        0,
        None,
        3 * triangles,
        error,
        options,
        None,
    );
    indices.truncate(count);
}

/// Simplifies each block down to a fraction of its triangles, or up to an error.
fn thin_in_blocks(dense: &Surface, kept_fraction: f32, error: f32, progress: &Progress) -> Result<Surface, Error> {
    let _memory = memory::reserve(dense.triangles.len() * 2 * size_of::<Centred>())?;
    progress.begin("simplifying", dense.triangles.len() as u64)?;
    let centred = |&triangle: &[u32; 3]| (dense.corners(triangle).into_iter().sum(), triangle);
    let mut triangles: Vec<Centred> = dense.triangles.par_iter().map(centred).collect();
    let options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::LockBorder | SimplifyOptions::Sparse;
    let thinned = in_blocks(&mut triangles, &|block| {
        let indices: Vec<u32> = block.iter().flat_map(|(_, triangle)| *triangle).collect();
        let count = (indices.len() as f32 * kept_fraction) as usize;
        let kept = meshopt::simplify(&indices, &adapter(dense), count, error, options, None);
        progress.advance(block.len() as u64)?;
        Ok(kept)
    })?;
    Ok(dense.with_only(thinned.as_chunks().0.to_vec()))
}

/// A triangle after the sum of its corners.
type Centred = (Vec3, [u32; 3]);

/// Halves triangles across their longest extent until they are blocks, and joins what `work` makes of those.
fn in_blocks(
    triangles: &mut [Centred],
    work: &(impl Fn(&[Centred]) -> Result<Vec<u32>, Cancelled> + Sync),
) -> Result<Vec<u32>, Cancelled> {
    if triangles.len() <= BLOCK_SIZE {
        return work(triangles);
    }
    let [before, after] = split_in_half(triangles);
    let (first, second) = rayon::join(|| in_blocks(before, work), || in_blocks(after, work));
    Ok([first?, second?].concat())
}

fn adapter(surface: &Surface) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(&surface.positions), size_of::<[f32; 3]>(), 0)
        .expect("positions are whole vertices")
}
