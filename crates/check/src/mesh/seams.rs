//! Normals agree across seams: points along the cuts of a mesh, seen from each side.

use glam::{Vec2, Vec3};
use tangentry_scene::Cut;

use super::mapped::{Frames, MappedMesh};
use super::sampling::{Spacing, degrees};
use crate::thresholds::{BEVEL_GAP_FRACTION, CLOSED_SEAM, HARD_EDGE};

const MAX_POINTS: usize = 4000;
/// The least distance in texels between points.
const MIN_STEP: f64 = 4.0;
/// How far inside its triangle a side is read, in texels: past the texels that the edge runs through.
const INSET: f32 = 0.9;

/// A point of an edge, in one triangle.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub mapped: &'a MappedMesh,
    pub triangle: usize,
    pub frames: Frames,
    /// Those of the triangle's corners.
    pub weights: Vec3,
    point: Vec2,
    inward: Vec2,
    /// The edge's direction on the mesh.
    edge: Vec3,
}

impl<'a> Side<'a> {
    /// The point at the fraction `along` of the edge that starts at `corner`, unless its triangle is too thin.
    fn new(mapped: &'a MappedMesh, corner: u32, along: f32) -> Option<Self> {
        let (triangle, start) = (corner as usize / 3, corner as usize % 3);
        let (corners, mut weights) = (mapped.corners(triangle), Vec3::ZERO);
        (weights[start], weights[(start + 1) % 3]) = (1.0 - along, along);
        let [from, to, apex] = [0, 1, 2].map(|step| corners[(start + step) % 3]);
        let across = (to - from).perp().try_normalize()?;
        let height = across.dot(apex - from);
        let (point, inward) = (from.lerp(to, along), across * height.signum());
        let position =
            |at: usize| Vec3::from(mapped.mesh.positions[mapped.mesh.triangles()[triangle][at % 3] as usize]);
        let edge = (position(start + 1) - position(start)).normalize_or_zero();
        (height.abs() > 0.25).then(|| Self {
            mapped,
            triangle,
            frames: mapped.frames(triangle, weights),
            weights,
            point,
            inward,
            edge,
        })
    }

    /// The index of the texel `depth` texels inside the triangle; outside it, if that is negative.
    pub fn index_at(&self, depth: f32) -> usize {
        self.mapped.texel_index(self.point + self.inward * depth)
    }

    /// The index of the first texel that is wholly this side's.
    pub fn index(&self) -> usize {
        self.index_at(INSET)
    }
}

/// A point of an edge between two triangles.
#[derive(Clone, Copy)]
pub(crate) struct SeamPoint<'a>(pub [Side<'a>; 2]);

impl SeamPoint<'_> {
    /// The degrees between the two sides' normals, given by each side's place and the side.
    pub fn gap(&self, normal: impl Fn(usize, &Side) -> Vec3) -> f32 {
        degrees(normal(0, &self.0[0]), normal(1, &self.0[1]))
    }

    /// Whether the vertex normals of the two sides differ.
    pub fn is_hard(&self) -> bool {
        self.0[0].frames.own.normal().dot(self.0[1].frames.own.normal()) < HARD_EDGE.to_radians().cos()
    }

    /// The part of the [`SeamPoint::gap`] that a right map would not leave. Seams are often put in creases, and
    /// shrinking a map makes creases of tight curves, so on a smooth edge only the part along it counts.
    pub fn opening(&self, normal: impl Fn(usize, &Side) -> Vec3) -> f32 {
        let [first, second] = &self.0;
        match self.is_hard() {
            true => self.gap(normal),
            false => (normal(0, first) - normal(1, second))
                .dot(first.edge)
                .abs()
                .to_degrees(),
        }
    }

    /// 1 if a hypothesis closes the seam and its rival does not, -1 for the reverse, and otherwise 0: an edge that
    /// is sharp under both says nothing.
    pub fn vote(gap: f32, rival_gap: f32) -> f32 {
        let wins = |gap: f32, rival: f32| {
            f32::from(gap < CLOSED_SEAM + BEVEL_GAP_FRACTION * rival && rival - gap >= CLOSED_SEAM)
        };
        wins(gap, rival_gap) - wins(rival_gap, gap)
    }

    /// 1 if a hypothesis rounds a hard edge off more than its rival, and -1 for the reverse. A bevel that is about a
    /// texel wide narrows the gap without closing it.
    pub fn bevel_vote(gap: f32, rival_gap: f32) -> f32 {
        f32::from(rival_gap - gap >= CLOSED_SEAM) - f32::from(gap - rival_gap >= CLOSED_SEAM)
    }
}

/// Points spread over the `chosen` cuts that have two sides.
pub(crate) fn seam_points(meshes: &[MappedMesh], chosen: impl Fn(&Cut) -> bool) -> Vec<SeamPoint<'_>> {
    let cuts = meshes
        .iter()
        .flat_map(|mapped| mapped.cuts.iter().map(move |cut| (mapped, cut)));
    let edges = cuts
        .filter(|(_, cut)| chosen(cut))
        .filter_map(|(mapped, cut)| Some((mapped, cut.corner, cut.opposite?)));
    let edges: Vec<_> = edges.collect();
    let crossing = |((mapped, corner, opposite), along)| {
        Some(SeamPoint([
            Side::new(mapped, corner, along)?,
            Side::new(mapped, opposite, 1.0 - along)?,
        ]))
    };
    spread(&edges, |&(mapped, corner, opposite)| {
        length(mapped, corner).min(length(mapped, opposite))
    })
    .filter_map(crossing)
    .collect()
}

/// Points spread over the borders of the islands.
pub(crate) fn edge_sides(meshes: &[MappedMesh]) -> Vec<Side<'_>> {
    let cuts = meshes.iter().flat_map(|mapped| {
        mapped
            .cuts
            .iter()
            .filter(|cut| cut.ends_island)
            .map(move |cut| (mapped, cut))
    });
    let edges = cuts.flat_map(|(mapped, cut)| {
        [Some(cut.corner), cut.opposite]
            .into_iter()
            .flatten()
            .map(move |at| (mapped, at))
    });
    let edges: Vec<_> = edges.collect();
    let points = spread(&edges, |&(mapped, corner)| length(mapped, corner));
    points
        .filter_map(|((mapped, corner), along)| Side::new(mapped, corner, along))
        .collect()
}

/// Evenly spaced points, each as its edge and a fraction of that edge.
fn spread<T: Copy>(edges: &[T], length: impl Fn(&T) -> f32) -> impl Iterator<Item = (T, f32)> {
    let mut spacing = Spacing::new(
        edges.iter().map(|edge| f64::from(length(edge))).sum(),
        MAX_POINTS,
        MIN_STEP,
    );
    edges
        .iter()
        .flat_map(move |edge| spacing.take(length(edge)).map(|along| (*edge, along)))
}

/// The length in texels of the edge that starts at `corner`.
fn length(mapped: &MappedMesh, corner: u32) -> f32 {
    let corners = mapped.corners(corner as usize / 3);
    corners[corner as usize % 3].distance(corners[(corner as usize + 1) % 3])
}
