//! What the steps after the first work on.

use super::corners::Corners;
use super::ring_lists::RingLists;
use crate::Geometry;

/// A mesh with its equal vertices welded, and the array that its tangents are built in.
pub struct WeldedMesh<'a> {
    pub geometry: &'a Geometry<'a>,
    /// The welded vertex of each corner.
    pub welded: &'a [u32],
    pub rings: &'a RingLists,
    pub corners: Corners<'a>,
}
