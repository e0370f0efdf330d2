//! A reduction from start to finish.

use glam::Vec3;
use serde::Serialize;
use tangentry_bake::{BakedTextureSet, Baker, Map};
use tangentry_io::options::Options as _;
use tangentry_io::{Context, memory};
use tangentry_maps::Image;
use tangentry_scene::{Object, Scene, SourceFormat};

use crate::low_mesh::LowMesh;
use crate::materials::{GROUPS, Materials, Textures, group_of};
use crate::measure::{Difference, Reference};
use crate::surface::Surface;
use crate::{Error, Options, Warning};

/// Occlusion changes slowly, so its map is this many times smaller along each side.
const OCCLUSION_DIVISOR: usize = 4;
/// For each of its texels.
const OCCLUSION_RAYS: usize = 24;
/// How far those reach, as a fraction of the diagonal.
const OCCLUSION_DISTANCE: f32 = 0.125;
/// Samples in a texel that holds a sharp edge.
const EDGE_SAMPLES: usize = 4;
/// One covered texel in this many may miss the source without a warning.
const MISSES_ALLOWED: u64 = 1000;

/// The figures of one level of detail.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// Its triangles.
    pub triangles: usize,
    /// Texels along each side of its maps.
    pub size: usize,
    /// Its UV islands.
    pub islands: usize,
    /// The fraction of the maps that those cover.
    pub map_used: f32,
    /// How far it looks from the source.
    pub difference: Difference,
    /// The degrees of that difference which compression adds, if it was asked for.
    pub compression_degrees: Option<f32>,
}

/// One level of detail.
#[derive(Clone, Debug)]
pub struct Reduced {
    /// The light model, with its maps attached.
    pub scene: Scene,
    /// Its figures.
    pub statistics: Statistics,
}

/// A finished reduction.
#[derive(Clone, Debug, Default)]
pub struct Reduction {
    /// From the finest.
    pub levels: Vec<Reduced>,
    /// What the user should know.
    pub warnings: Vec<Warning>,
}

/// Reduces the visible objects of `source`, for a model of this `format`. The result is the same on any number of
/// threads.
pub fn reduce(
    mut source: Scene,
    format: SourceFormat,
    options: &Options,
    context: &Context,
) -> Result<Reduction, Error> {
    options.check()?;
    context.progress.begin("welding", 0)?;
    source
        .objects
        .retain(|object| !object.hidden && !object.mesh.indices.is_empty());
    let origin = shared_origin(&source.objects);
    let surface = Surface::weld(&source, origin, |object| group_of(&source.materials[object.material]))?;
    let (lows, reference) = low_meshes(surface, &source, origin, options, context)?;
    let materials = Materials::new(&source);
    for material in &mut source.materials {
        material.emission /= materials.peak_emission;
    }
    // So that each group is baked from itself.
    for object in &mut source.objects {
        let group = group_of(&source.materials[object.material]);
        object.name = format!("{}_high", GROUPS[group as usize]);
    }
    let mut reduction = Reduction::default();
    reduction.warnings.extend(materials.warning());
    let finisher = Finisher {
        source,
        materials,
        reference,
        format,
        options,
        context,
    };
    for low in lows {
        reduction.levels.push(finisher.finish(low, &mut reduction.warnings)?);
    }
    Ok(reduction)
}

/// The world's origin, unless all objects stand together away from it. The result then stands there too, which keeps
/// its pivot and its precision.
fn shared_origin(objects: &[Object]) -> Vec3 {
    /// Objects stand together within this fraction of their distance from the origin.
    const TOGETHER: f32 = 0.01;
    let mut origins = objects.iter().map(|object| object.world_from_object.w_axis.truncate());
    let first = origins.next().unwrap_or_default();
    let is_shared = origins.all(|origin| origin.distance(first) <= TOGETHER * first.length());
    if is_shared { first } else { Vec3::ZERO }
}

/// Each level of detail before its bake, and the pictures of the source.
#[cfg(feature = "meshopt")]
fn low_meshes(
    dense: Surface,
    source: &Scene,
    origin: Vec3,
    options: &Options,
    context: &Context,
) -> Result<(Vec<LowMesh>, Reference), Error> {
    use crate::simplify::{simplify, thin};
    let progress = &context.progress;
    let levels = options.levels();
    let thinned = levels.iter().map(|&(budget, _)| thin(&dense, budget, progress));
    let thinned: Vec<_> = thinned.collect::<Result<_, _>>()?;
    let low_mesh = |(&(budget, size), thinned): (_, Surface)| {
        progress.begin("simplifying", 0)?;
        let light = simplify(&dense, &thinned, budget, progress)?;
        LowMesh::new(&light, &thinned, origin, size, progress)
    };
    // Much of the rest is on one thread, which leaves the others free to draw.
    let (lows, reference) = rayon::join(
        || levels.iter().zip(thinned).map(low_mesh).collect::<Result<_, _>>(),
        || Reference::new(source, dense.bounds().map(|corner| corner + origin)),
    );
    Ok((lows?, reference?))
}

#[cfg(not(feature = "meshopt"))]
fn low_meshes(_: Surface, _: &Scene, _: Vec3, _: &Options, _: &Context) -> Result<(Vec<LowMesh>, Reference), Error> {
    Err(Error::NoSimplifier)
}

/// What it takes to bake and measure each level.
struct Finisher<'a> {
    source: Scene,
    materials: Materials,
    reference: Reference,
    format: SourceFormat,
    options: &'a Options,
    context: &'a Context,
}

impl Finisher<'_> {
    fn finish(&self, mut low: LowMesh, warnings: &mut Vec<Warning>) -> Result<Reduced, Error> {
        let Options { compress, target, .. } = *self.options;
        if self.format == SourceFormat::Gltf {
            low.prepare_for_gltf(compress);
        }
        let maps = self.bake(&low, warnings)?;

        self.context.progress.begin("measuring", 0)?;
        let mut textures = Textures::new(maps)?;
        let mut scene = self.textured(&low, &textures);
        let mut difference = self.reference.compare(&scene, target)?;
        let mut compression_degrees = None;
        if compress {
            self.context.progress.begin("compressing", 0)?;
            let uncompressed = difference;
            textures = textures.compressed(&self.context.limits)?;
            scene = self.textured(&low, &textures);
            difference = self.reference.compare(&scene, target)?;
            compression_degrees = Some(difference.degrees - uncompressed.degrees);
        }
        let statistics = Statistics {
            triangles: low.triangles(),
            size: low.size,
            islands: low.atlas.islands,
            map_used: low.atlas.used,
            difference,
            compression_degrees,
        };
        Ok(Reduced { scene, statistics })
    }

    fn bake(&self, low: &LowMesh, warnings: &mut Vec<Warning>) -> Result<Vec<(Map, Image)>, Error> {
        let target = self.options.target;
        let options = tangentry_bake::Options {
            size: [low.size; 2],
            samples: EDGE_SAMPLES,
            // JPEG would spend its bytes on the noise.
            dither: Some(!self.options.compress),
            maps: self.materials.maps.clone(),
            merge_materials: true,
            target,
            green: Some(self.format.green_in(&target.profile(), tangentry_maps::Green::Up)),
            // The meshes line up, however few triangles are left.
            high_scale: Some(1.0),
            skew_correction: Some(if low.is_hard_surface { 1.0 } else { 0.0 }),
            occlusion_rays: OCCLUSION_RAYS,
            occlusion_distance: Some(OCCLUSION_DISTANCE * self.reference.diagonal),
            ..Default::default()
        };
        let coarse = tangentry_bake::Options {
            size: [low.size / OCCLUSION_DIVISOR; 2],
            maps: vec![Map::Occlusion],
            ..options.clone()
        };
        let unreported = Context {
            progress: self.context.progress.for_item(),
            ..self.context.clone()
        };
        // Each fills the time in which the other is on one thread.
        let (set, occlusion) = rayon::join(
            || trace(low, &self.source, &options, self.context),
            || trace(low, &low.occluders, &coarse, &unreported),
        );
        let mut set = set?;
        if set.texels.missed > set.texels.covered / MISSES_ALLOWED {
            warnings.push(Warning::FarFromSource {
                triangles: low.triangles(),
                texels: set.texels.missed,
            });
        }
        set.maps.extend(occlusion?.maps.pop());
        Ok(set.maps)
    }

    fn textured(&self, low: &LowMesh, textures: &Textures) -> Scene {
        let mut scene = Scene::default();
        for object in &low.scene.objects {
            scene.objects.push(Object {
                material: scene.materials.len(),
                ..object.clone()
            });
            scene
                .materials
                .push(self.materials.merged(object.material as u8, textures));
        }
        scene
    }
}

fn trace(
    low: &LowMesh,
    high: &Scene,
    options: &tangentry_bake::Options,
    context: &Context,
) -> Result<BakedTextureSet, Error> {
    let baker = {
        let _memory = memory::reserve(tangentry_bake::memory::meshes(&low.scene, high))?;
        Baker::new(&low.scene, high, None, options, context)?.sampling_only_edges()
    };
    let _memory = memory::reserve(tangentry_bake::memory::maps(options, 1))?;
    Ok(baker.bake()?.texture_sets.swap_remove(0))
}
