//! Normals for meshes that lack them.
//!
//! Smooth ones are weighted by angle: Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::{Mat4, Vec3A, Vec4};
use rayon::prelude::*;
use tangentry_tangents::topology::{Links, Rings, Weld, spokes};

use crate::Mesh;

/// The normal where no triangle has any area.
const FALLBACK_NORMAL: Vec3A = Vec3A::Y;
/// Vertices or triangles in one piece of parallel work.
const BLOCK_SIZE: usize = 4096;
/// How far from straight, in radians, a corner must be for its triangle to have an area.
const STRAIGHT: f32 = 1e-4;
/// Degrees that keep rounding from making creases in a plane, or at exactly the given angle.
const CREASE_MARGIN: f32 = 0.05;
const NO_FAN: u32 = u32::MAX;

impl Mesh {
    /// The mesh with three vertices for each triangle, which carry its own normal. Stored tangents are dropped.
    pub fn with_flat_normals(&self) -> Self {
        let normal = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| Vec3A::from(self.positions[vertex as usize]).as_dvec3());
            let normal = (b - a).cross(c - a).try_normalize();
            [normal
                .map_or(FALLBACK_NORMAL, |normal| normal.as_vec3().into())
                .to_array(); 3]
        };
        let normals: Vec<_> = self
            .triangles()
            .par_iter()
            .with_min_len(BLOCK_SIZE)
            .map(normal)
            .collect();
        let soup = self.remapped(&self.indices, (0..self.indices.len() as u32).collect());
        Self {
            normals: normals.into_flattened(),
            tangents: Vec::new(),
            ..soup
        }
    }

    /// The mesh with normals that are smooth except across edges that bend by more than `degrees`.
    ///
    /// Vertices at one position are smoothed together, whatever their other attributes, and are merged if they have
    /// none. Vertices are copied only at creases. Triangles keep their order, and stored tangents are dropped.
    pub fn with_crease_normals(mut self, degrees: f32) -> Self {
        self.normals = Vec::new();
        self.tangents = Vec::new();
        let mut weld = Some(Weld::new(self.positions.len(), self.indices.len(), |vertex| {
            self.positions[vertex]
        }));
        let has_colors = !self.colors.is_empty() || !self.inactive_colors.is_empty();
        let bare = !has_colors && self.rig_vertices.is_empty() && self.uvs.iter().all(Vec::is_empty);
        if let Some(weld) = weld.take_if(|weld| bare || weld.count == weld.numbers.len()) {
            self.merge(&weld);
        }
        let (normals, creases) = smooth(&self, weld.as_ref(), degrees);
        self.normals = match weld {
            Some(weld) => weld.numbers.iter().map(|&number| normals[number as usize]).collect(),
            None => normals,
        };
        self.split(&creases);
        self
    }

    /// Keeps one of each set of welded vertices, which must differ in nothing.
    fn merge(&mut self, weld: &Weld) {
        if weld.count == self.positions.len() {
            return;
        }
        // Numbers never exceed their vertex, so nothing is overwritten before it is read.
        for (vertex, &number) in weld.numbers.iter().enumerate() {
            self.positions[number as usize] = self.positions[vertex];
        }
        self.positions.truncate(weld.count);
        self.positions.shrink_to_fit();
        self.indices
            .par_iter_mut()
            .with_min_len(BLOCK_SIZE)
            .for_each(|index| *index = weld.numbers[*index as usize]);
    }

    fn split(&mut self, creases: &[Creases]) {
        let copies = creases.iter().flat_map(|block| &block.copies);
        let sources: Vec<_> = copies.map(|&(vertex, _)| vertex).collect();
        append_copies(&mut self.positions, &sources);
        append_copies(&mut self.colors, &sources);
        append_copies(&mut self.inactive_colors, &sources);
        append_copies(&mut self.rig_vertices, &sources);
        for uvs in &mut self.uvs {
            append_copies(uvs, &sources);
        }
        self.normals.reserve_exact(sources.len());
        for block in creases {
            let first = self.normals.len() as u32;
            for &(corner, copy) in &block.moves {
                self.indices[corner as usize] = first + copy;
            }
            for &(vertex, normal) in &block.kept {
                self.normals[vertex as usize] = normal;
            }
            self.normals.extend(block.copies.iter().map(|&(_, normal)| normal));
        }
    }
}

fn append_copies<T: Copy>(values: &mut Vec<T>, sources: &[u32]) {
    if !values.is_empty() {
        values.reserve_exact(sources.len());
        for &vertex in sources {
            values.push(values[vertex as usize]);
        }
    }
}

/// The changes to a block of vertices where more than one normal meets.
#[derive(Default)]
struct Creases {
    /// Vertices that stay, with their normals.
    kept: Vec<(u32, [f32; 3])>,
    /// Vertices to copy, with the copies' normals.
    copies: Vec<(u32, [f32; 3])>,
    /// Corners, each with the index in `copies` of its new vertex.
    moves: Vec<(u32, u32)>,
}

/// A normal for each welded vertex, and the exceptions.
fn smooth(mesh: &Mesh, weld: Option<&Weld>, degrees: f32) -> (Vec<[f32; 3]>, Vec<Creases>) {
    let welded = weld.map_or(mesh.indices.as_slice().into(), |weld| weld.renumber(&mesh.indices));
    let rings = Rings::new(&welded, weld.map_or(mesh.positions.len(), |weld| weld.count));

    let radians = (degrees.clamp(0.0, 180.0) + CREASE_MARGIN).to_radians().min(PI);
    let surface = Surface {
        mesh,
        welded: &welded,
        rings: &rings,
        radians,
    };
    let mut normals = vec![[0.0; 3]; rings.vertex_count()];
    let blocks = normals.par_chunks_mut(BLOCK_SIZE).enumerate();
    let creases =
        blocks.map(|(index, normals)| surface.smooth(index * BLOCK_SIZE..index * BLOCK_SIZE + normals.len(), normals));
    let creases = creases.collect();
    (normals, creases)
}

struct Surface<'a> {
    mesh: &'a Mesh,
    /// The welded vertex of each corner.
    welded: &'a [u32],
    rings: &'a Rings,
    radians: f32,
}

/// A triangle as one of its corners sees it.
#[derive(Clone, Copy)]
struct Facet {
    /// Zero if the triangle has no area.
    normal: Vec3A,
    angle: f32,
}

impl Surface<'_> {
    fn smooth(&self, vertices: Range<usize>, normals: &mut [[f32; 3]]) -> Creases {
        let corners = self.rings.of_all(vertices.clone());
        let mut facets = Vec::with_capacity(corners.len() + 3);
        for four in corners.chunks(4) {
            facets.extend(self.facets(std::array::from_fn(|index| four[index.min(four.len() - 1)])));
        }
        let mut rest = facets.as_slice();
        let mut fans = Fans::default();
        let mut creases = Creases::default();
        let limit = self.radians.cos();
        let half_limit = (self.radians / 2.0).cos();
        for (vertex, normal) in vertices.zip(normals) {
            let ring = self.rings.of(vertex);
            let facets = rest.split_off(..ring.len()).expect("each corner has a facet");
            let mean = facets
                .iter()
                .map(|facet| facet.normal * facet.angle)
                .sum::<Vec3A>()
                .normalize_or(FALLBACK_NORMAL);
            *normal = mean.to_array();
            // Facets within half the crease angle of their mean are within the whole of it of each other.
            if !facets
                .iter()
                .all(|facet| facet.normal.dot(mean) >= half_limit || facet.normal == Vec3A::ZERO)
            {
                fans.find(self.welded, ring, facets, limit);
                fans.record(&self.mesh.indices, ring, &mut creases);
            }
        }
        creases
    }

    /// The facets of four corners, which are worked out side by side.
    #[inline(always)]
    fn facets(&self, corners: [u32; 4]) -> [Facet; 4] {
        let point = |vertex: u32| Vec3A::from(self.mesh.positions[vertex as usize]).extend(0.0);
        let mut afters = Mat4::ZERO;
        let mut befores = Mat4::ZERO;
        for (index, corner) in corners.into_iter().enumerate() {
            let origin = point(self.mesh.indices[corner as usize]);
            let [after, before] = spokes(&self.mesh.indices, corner);
            *afters.col_mut(index) = point(after) - origin;
            *befores.col_mut(index) = point(before) - origin;
        }
        // Each column now holds one coordinate of all four. Edges of about unit size keep the products in range,
        // whatever the model's units.
        let a = afters.transpose();
        let b = befores.transpose();
        let greatest = |edges: Mat4| edges.x_axis.abs().max(edges.y_axis.abs()).max(edges.z_axis.abs());
        let scale = greatest(a).max(greatest(b)).recip();
        let [ax, ay, az] = [a.x_axis * scale, a.y_axis * scale, a.z_axis * scale];
        let [bx, by, bz] = [b.x_axis * scale, b.y_axis * scale, b.z_axis * scale];
        let [x, y, z] = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
        let area = (x * x + y * y + z * z).sqrt();
        let along = ax * bx + ay * by + az * bz;
        // At a straight angle the normal is rounding noise, and would have the greatest weight.
        let has_area = area.cmpgt(STRAIGHT * (-along).max(Vec4::ZERO));
        let or_zero = |values: Vec4| Vec4::select(has_area, values, Vec4::ZERO);
        let angle = or_zero(angle_of(area, along));
        let facets = Mat4::from_cols(or_zero(x / area), or_zero(y / area), or_zero(z / area), angle).transpose();
        let facet = |values: Vec4| Facet {
            normal: Vec3A::from_vec4(values),
            angle: values.w,
        };
        [
            facet(facets.x_axis),
            facet(facets.y_axis),
            facet(facets.z_axis),
            facet(facets.w_axis),
        ]
    }
}

/// The angles, from 0 to pi, whose sines and cosines are in these ratios.
#[inline(always)]
fn angle_of(sine: Vec4, cosine: Vec4) -> Vec4 {
    /// Of the arctangent over its argument, as a polynomial in the square of that, highest power first.
    const COEFFICIENTS: [f32; 9] = [
        0.002_866_225_7,
        -0.016_165_737,
        0.042_909_615,
        -0.075_289_64,
        0.106_562_64,
        -0.142_089,
        0.199_935_51,
        -0.333_331_45,
        1.0,
    ];
    let tangent = sine.min(cosine.abs()) / sine.max(cosine.abs());
    let mut series = Vec4::ZERO;
    for coefficient in COEFFICIENTS {
        series = series * (tangent * tangent) + coefficient;
    }
    let from_nearest_axis = series * tangent;
    let acute = Vec4::select(
        sine.cmpgt(cosine.abs()),
        FRAC_PI_2 - from_nearest_axis,
        from_nearest_axis,
    );
    Vec4::select(cosine.cmplt(Vec4::ZERO), PI - acute, acute)
}

/// The runs of corners round one vertex that no crease divides.
#[derive(Default)]
struct Fans {
    spokes: Vec<[u32; 2]>,
    links: Links,
    /// The fan of each corner of the ring.
    of_corner: Vec<u32>,
    normals: Vec<[f32; 3]>,
    /// Each corner after its unwelded vertex and its fan.
    sorted: Vec<[u32; 3]>,
}

impl Fans {
    /// Joins neighbouring facets whose normals have a dot product of at least `limit`.
    fn find(&mut self, welded: &[u32], ring: &[u32], facets: &[Facet], limit: f32) {
        self.spokes.clear();
        self.spokes.extend(ring.iter().map(|&corner| spokes(welded, corner)));
        self.links.clear();
        self.links.add(&self.spokes);
        self.of_corner.clear();
        self.of_corner.resize(ring.len(), NO_FAN);
        self.normals.clear();
        for (seed, first) in facets.iter().enumerate() {
            if self.of_corner[seed] != NO_FAN || first.normal == Vec3A::ZERO {
                continue;
            }
            let fan = self.normals.len() as u32;
            let mut sum = first.normal * first.angle;
            self.of_corner[seed] = fan;
            for walk in self.links.walks(seed) {
                let mut last = first.normal;
                for index in walk {
                    // A sliver without area neither makes a crease nor hides one.
                    let Facet { normal, angle } = facets[index];
                    let next = if normal == Vec3A::ZERO { last } else { normal };
                    if self.of_corner[index] != NO_FAN || next.dot(last).max(-1.0) < limit {
                        break;
                    }
                    self.of_corner[index] = fan;
                    sum += normal * angle;
                    last = next;
                }
            }
            self.normals.push(sum.normalize_or(first.normal).to_array());
        }
    }

    /// Leaves each vertex to its first fan, and copies it for each further one.
    fn record(&mut self, indices: &[u32], ring: &[u32], creases: &mut Creases) {
        self.sorted.clear();
        self.sorted.extend(
            ring.iter()
                .zip(&self.of_corner)
                .map(|(&corner, &fan)| [indices[corner as usize], fan, corner]),
        );
        self.sorted.sort_unstable();
        let mut previous = None;
        for run in self.sorted.chunk_by(|a, b| a[..2] == b[..2]) {
            let [vertex, fan, _] = run[0];
            let Some(&normal) = self.normals.get(fan as usize) else {
                continue;
            };
            if previous.replace(vertex) == Some(vertex) {
                creases
                    .moves
                    .extend(run.iter().map(|&[.., corner]| (corner, creases.copies.len() as u32)));
                creases.copies.push((vertex, normal));
            } else {
                creases.kept.push((vertex, normal));
            }
        }
    }
}
