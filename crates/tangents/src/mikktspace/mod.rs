//! MikkTSpace: Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008, as its reference code applies it.
//!
//! 1. `contributions` finds each corner's weighted tangent in SIMD, while equal vertices are welded and their rings
//!    listed.
//! 2. `quads` makes the halves of each quad agree on whether they are mirrored.
//! 3. `sums` adds up the contributions of each fan and writes the result over them: with `batch` in SIMD for small
//!    rings, and with `fans` for those that are large or need `exact` sums.
//! 4. Rings that mix usable and collapsed UVs wait until `collapsed` has given those triangles a side.
//!
//! Each ring is summed by one thread in corner order, so the number of threads changes nothing.

mod batch;
mod collapsed;
mod contributions;
mod corners;
mod exact;
mod fans;
mod opposition;
mod quads;
mod ring_lists;
mod sums;
mod transpose;
mod triangle;
mod welded_mesh;

use std::borrow::Cow;
use std::sync::OnceLock;

use collapsed::Waiting;
use corners::CornerArray;
use ring_lists::RingLists;
pub use triangle::Triangle;
use welded_mesh::WeldedMesh;

use crate::Geometry;
use crate::parallel::Workers;
use crate::topology::Weld;

/// Triangles, quads or vertices in one piece of parallel work.
const BLOCK: usize = 2048;

/// One tangent for each corner of a valid mesh.
pub fn tangents(geometry: &Geometry) -> Vec<[f32; 4]> {
    Workers::run(geometry.corner_count() / 3, |workers| {
        let ((welded, rings), corners) =
            workers.join(|| connect(geometry), || contributions::of_mesh(geometry, workers));
        let corners = CornerArray::new(corners);
        let mesh = WeldedMesh {
            geometry,
            welded: &welded,
            rings: &rings,
            corners: corners.share(),
        };

        let quads = geometry.quads;
        let half_degenerate = workers.gather(quads.len(), BLOCK, |block| quads::prepare(&mesh, &quads[block]));
        let graph = OnceLock::new();
        let waiting = workers.gather(rings.all.len(), BLOCK, |vertices| {
            let mut waiting = Waiting {
                rings: Vec::new(),
                graph: &graph,
            };
            sums::finish(&mesh, &rings.all[vertices], Some(&mut waiting));
            Some(waiting.rings).filter(|rings| !rings.is_empty())
        });
        if let Some(graph) = graph.into_inner() {
            graph.take_sides(mesh.corners);
            workers.for_each(&waiting, |rings| sums::finish(&mesh, rings, None));
        }
        half_degenerate
            .iter()
            .for_each(|&halves| quads::fill_degenerate_half(&mesh, halves));
        corners.into_tangents()
    })
}

fn connect<'a>(geometry: &Geometry<'a>) -> (Cow<'a, [u32]>, RingLists) {
    let vertices = geometry.vertex_count();
    let corners = geometry.corner_count();
    let weld = match geometry.packed() {
        Some(packed) => Weld::new(vertices, corners, move |vertex| packed.vertex(vertex)),
        None => Weld::new(vertices, corners, |vertex| geometry.vertex(vertex)),
    };
    let count = weld.count;
    let welded = match geometry.indices {
        Some(indices) => weld.renumber(indices),
        None => Cow::Owned(weld.numbers),
    };
    let rings = RingLists::new(&welded, count);
    (welded, rings)
}
