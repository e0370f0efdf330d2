//! By how many degrees engines differ on an object with its normal map.

use glam::{Mat2, Vec2, Vec3};
use rayon::prelude::*;
use tangentry_maps::{Image, Target};

use crate::{EngineFrames, MapUse, Mesh, Object, Relief, degrees_between};

/// Enough to place a mean within a few percent.
const SAMPLES: usize = 4096;

/// The steps of a sequence that covers the unit square evenly: Roberts, "The Unreasonable Effectiveness of
/// Quasirandom Sequences", 2018.
const SEQUENCE_STEPS: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// The angles between the normals that two engines show, over an object's surface.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Disagreement {
    /// The mean, in degrees.
    pub mean: f32,
    /// The angle in degrees that a twentieth of the surface exceeds.
    pub percentile_95: f32,
}

/// The normals that one engine shows at the points of a [`SurfaceSamples`].
#[derive(Clone, Debug)]
pub struct EngineNormals(Vec<Vec3>);

impl EngineNormals {
    /// How far another engine's normals at the same points are from these.
    pub fn disagreement(&self, other: &Self) -> Disagreement {
        let degrees = |(a, b): (&Vec3, &Vec3)| degrees_between(*a, *b);
        let mut angles: Vec<f32> = self.0.iter().zip(&other.0).map(degrees).collect();
        angles.retain(|angle| angle.is_finite());
        if angles.is_empty() {
            return Disagreement::default();
        }
        let mean = angles.iter().sum::<f32>() / angles.len() as f32;
        let rank = angles.len() * 95 / 100;
        Disagreement {
            mean,
            percentile_95: *angles.select_nth_unstable_by(rank, f32::total_cmp).1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    triangle: usize,
    weights: [f32; 2],
    uv: Vec2,
    texel: Vec3,
}

/// Points spread evenly over an object's surface, each with its texel. The same input gives the same points.
#[derive(Clone, Debug)]
pub struct SurfaceSamples<'a> {
    object: &'a Object,
    relief: &'a Relief,
    samples: Vec<Sample>,
}

impl<'a> SurfaceSamples<'a> {
    /// `normals` is the tangent-space image from [`Relief::normals`]. `None` if the mesh lacks the map's UVs.
    pub fn new(object: &'a Object, relief: &'a Relief, normals: &Image) -> Option<Self> {
        let mesh = &*object.mesh;
        let uvs = mesh.uv_set(relief.texture.uv_set)?;
        let mut total = 0.0;
        let mut cumulative_areas = Vec::with_capacity(mesh.triangles().len());
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|vertex| Vec3::from(mesh.positions[vertex as usize]));
            let [first, second] = [b - a, c - a].map(|edge| object.world_from_object.transform_vector3(edge));
            total += first.as_dvec3().cross(second.as_dvec3()).length();
            cumulative_areas.push(total);
        }
        let sample = |index: usize| {
            let area = (index as f64 + 0.5) / SAMPLES as f64 * total;
            let triangle = cumulative_areas.partition_point(|&sum| sum <= area);
            let [a, b, c] = mesh
                .triangles()
                .get(triangle)?
                .map(|vertex| Vec2::from(uvs[vertex as usize]));
            let [s, t] = SEQUENCE_STEPS.map(|step| (0.5 + step * index as f64).fract() as f32);
            let weights = if s + t > 1.0 { [1.0 - s, 1.0 - t] } else { [s, t] };
            let uv = a + (b - a) * weights[0] + (c - a) * weights[1];
            Some(Sample {
                triangle,
                weights,
                uv,
                texel: nearest_texel(normals, relief, uv),
            })
        };
        Some(Self {
            object,
            relief,
            samples: (0..SAMPLES).filter_map(sample).collect(),
        })
    }

    /// What an engine shows at the points.
    pub fn normals_in(&self, engine: Target) -> EngineNormals {
        let profile = engine.profile();
        let map = MapUse::new(self.relief, &profile, self.object.format);
        let frames = EngineFrames::new(self.object, map, &profile).expect("the mesh has the map's UVs");
        let is_recut = map.import(&profile, self.object).cuts_shorter_diagonal;
        let normal = |sample: &Sample| {
            let found = is_recut.then(|| locate(&frames.mesh, map.uv_set, sample)).flatten();
            let (triangle, weights) = found.unwrap_or((sample.triangle, sample.weights));
            frames.normal(triangle, weights, sample.texel)
        };
        EngineNormals(self.samples.par_iter().with_min_len(1024).map(normal).collect())
    }

    /// How far two engines differ. To compare many, find the [`SurfaceSamples::normals_in`] of each once.
    pub fn disagreement(&self, engines: [Target; 2]) -> Disagreement {
        let [first, second] = engines.map(|engine| self.normals_in(engine));
        first.disagreement(&second)
    }
}

/// The triangle and the weights of a sample in a mesh whose quads may be cut the other way.
fn locate(mesh: &Mesh, uv_set: usize, sample: &Sample) -> Option<(usize, [f32; 2])> {
    let quad = mesh
        .quads
        .partition_point(|&first| (first as usize) + 1 < sample.triangle);
    let first = *mesh
        .quads
        .get(quad)
        .filter(|&&first| first as usize <= sample.triangle)? as usize;
    [first, first + 1].into_iter().find_map(|triangle| {
        let [a, b, c] = mesh.triangles()[triangle].map(|vertex| Vec2::from(mesh.uvs[uv_set][vertex as usize]));
        let weights = Mat2::from_cols(b - a, c - a).try_inverse()? * (sample.uv - a);
        let is_inside = weights.min_element() >= 0.0 && weights.element_sum() <= 1.0;
        is_inside.then_some((triangle, weights.to_array()))
    })
}

/// The vector, from -1 to 1, that a map stores at a UV of its mesh.
fn nearest_texel(normals: &Image, relief: &Relief, uv: Vec2) -> Vec3 {
    let texture = &relief.texture;
    let point = texture.sampler.wrapped(texture.image_from_uv.transform_point2(uv));
    let column = ((point.x * normals.width as f32) as usize).min(normals.width - 1);
    let row = ((point.y * normals.height as f32) as usize).min(normals.height - 1);
    Vec3::from_slice(&normals.pixel(column, row)) * 2.0 - 1.0
}
