//! A bake from start to finish.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use tangentry_io::{Context, Progress};
use tangentry_lanes::{SimdLevel, dispatch};
use tangentry_maps::Image;
use tangentry_raster::{Bins, Cull, TILE, Viewport, uv::to_clip};
use tangentry_scene::Scene;

use crate::baked::fit_to_range;
use crate::band::{Band, storage};
use crate::bvh::{Bvh, Shaft};
use crate::face::Face;
use crate::high::High;
use crate::low::{self, Low};
use crate::owners::unindexed;
use crate::parts::Parts;
use crate::texture_sets::{Plan, plan};
use crate::trace::{Pattern, Planes, RayDistances, Tile};
use crate::transform::centre_of;
use crate::{Baked, BakedTextureSet, Error, Map, Matching, Measures, Options, Texels, TextureSet, Warning, fit, pad};

/// Fourth powers of coordinates must stay finite.
const MAX_COORDINATE: f32 = 1e9;
/// One covered texel in this many may be inside out without a warning, as on the rim of a fold.
const INSIDE_OUT_ALLOWED: u64 = 1000;

/// Bakes the visible objects of `high` onto those of `low`.
///
/// ```
/// use tangentry_bake::{Map, Options, bake};
/// use tangentry_scene::{Material, Object, Scene, Shape};
///
/// let scene = |shape: Shape| Scene {
///     objects: vec![Object::new(shape.mesh(), 0)],
///     materials: vec![Material::default()],
///     ..Scene::default()
/// };
/// let baked = bake(&scene(Shape::Quad), &scene(Shape::Sphere), &Options { size: [64, 64], ..Options::default() })?;
/// let dome = baked.texture_sets[0].map(Map::Normal).unwrap();
/// assert!(dome.pixel(48, 32)[0] > 0.7, "its right side tilts right");
/// # Ok::<(), tangentry_bake::Error>(())
/// ```
pub fn bake(low: &Scene, high: &Scene, options: &Options) -> Result<Baked, Error> {
    Baker::new(low, high, None, options, &Context::default())?.bake()
}

/// Two meshes that have been checked and made ready for rays. It needs neither scene any longer.
pub struct Baker {
    low: Low,
    high: High,
    /// The point of the world that both are measured from.
    centre: Vec3,
    distances: RayDistances,
    plans: Vec<Plan>,
    options: Options,
    samples_only_edges: bool,
    progress: Progress,
    warnings: Vec<Warning>,
}

impl Baker {
    /// Prepares a bake. A `cage` is a copy of `low` with its vertices moved to where rays start.
    pub fn new(
        low: &Scene,
        high: &Scene,
        cage: Option<&Scene>,
        options: &Options,
        context: &Context,
    ) -> Result<Self, Error> {
        options.check_within(&context.limits)?;
        context.progress.begin("preparing the meshes", 0)?;
        let centre = centre_of(low);
        let mut warnings = low::warnings(low, options.uv_set);
        let parts = match options.matching {
            Matching::Name => Parts::by_name(low, high, options.suffixes.as_ref(), &mut warnings),
            Matching::All => Parts::everything(low, high),
        };
        let low = Low::new(low, cage, parts.low, centre, options, &context.progress)?;
        check_size(&low.bvh, "low")?;
        let plans = plan(&low, options, &context.limits)?;
        let high = High::new(high, parts.high, centre, options, &context.progress)?;
        check_size(&high.bvh, "high")?;
        context.progress.check()?;
        if options.high_scale.is_none() {
            if options.high_up.is_none() {
                fit::check_up_axis(&low.bvh, &high.bvh, -centre)?;
            }
            warnings.extend(fit::check(&low.bvh, &high.bvh)?);
        }
        let distances = RayDistances::new(&low, &high.bvh, options);
        Ok(Self {
            low,
            high,
            centre,
            distances,
            plans,
            options: options.clone(),
            samples_only_edges: false,
            progress: context.progress.clone(),
            warnings,
        })
    }

    /// Takes one sample in a texel, and the full number only at sharp edges and the borders of islands. That is
    /// enough where texels are finer than the high mesh's detail.
    pub fn sampling_only_edges(self) -> Self {
        Self {
            samples_only_edges: true,
            ..self
        }
    }

    /// The texture sets that will be baked, in order of material and tile.
    pub fn texture_sets(&self) -> impl ExactSizeIterator<Item = TextureSet> + Clone {
        self.plans.iter().map(|plan| plan.set)
    }

    /// Traces the rays. The result is the same on any number of threads.
    pub fn bake(&self) -> Result<Baked, Error> {
        let options = &self.options;
        let tiles = options.size.iter().map(|side| side.div_ceil(TILE)).product::<usize>() * self.plans.len();
        self.progress.begin("tracing rays", tiles as u64)?;
        let baked = self.plans.iter().map(|plan| self.bake_texture_set(plan));
        let mut sets: Vec<_> = baked.collect::<Result<_, _>>()?;
        let texels: Texels = sets.iter().map(|set| set.texels).sum();
        if texels.covered == 0 {
            return Err(Error::NothingCovered);
        }
        if texels.hit == 0 {
            return Err(Error::NoHits);
        }
        let mut warnings = self.warnings.clone();
        if texels.missed > 0 {
            warnings.push(Warning::Missed { texels: texels.missed });
        }
        if texels.inside_out > texels.covered / INSIDE_OUT_ALLOWED {
            warnings.push(Warning::InsideOut {
                texels: texels.inside_out,
            });
        }
        let diagonal = self.low.bvh.bounds.diagonal();
        let cube = self.high.bvh.bounds.cube();
        let position_range = [cube.min, cube.max].map(|corner| (corner + self.centre).to_array());
        let measures = Measures {
            front: (!self.low.has_cage).then_some(self.distances.front),
            rear: self.distances.rear,
            height_range: fit_to_range(&mut sets, Map::Height, diagonal, options),
            curvature_range: fit_to_range(&mut sets, Map::Curvature, diagonal, options),
            position_range: sets[0].map(Map::Position).map(|_| position_range),
        };
        Ok(Baked {
            texture_sets: sets,
            measures,
            warnings,
        })
    }

    fn bake_texture_set(&self, plan: &Plan) -> Result<BakedTextureSet, Error> {
        let options = &self.options;
        let kinds = &options.all_maps();
        let [width, height] = options.size;
        let pattern = Pattern::new(options.samples, self.samples_only_edges);
        let viewport = Viewport::new(options.size, pattern.samples.clone(), SimdLevel::best());
        let corners = plan.faces.iter().flat_map(|&face| self.low.faces[face].face.uvs);
        let uvs: Vec<_> = corners.map(|uv| (uv - plan.origin).to_array()).collect();
        let may_take = |bytes: usize| tangentry_io::memory::reserve(bytes).map(drop);
        let batches = viewport.try_project(&uvs, to_clip, &unindexed(plan.faces.len()), Cull::None, 0, may_take)?;
        may_take(Bins::bytes_for(&batches))?;
        let bins = Bins::new(&viewport, &batches);

        let whole = Tile {
            low: &self.low,
            high: &self.high,
            distances: self.distances,
            options,
            maps: kinds,
            plan,
            pattern: &pattern,
            origin: [0; 2],
            triangles: &[],
            region: None,
        };
        let blank = |(channels, depth)| Image::new(width, height, channels, depth);
        let mut maps: Vec<_> = kinds.iter().map(|&map| (map, blank(storage(map, options)))).collect();
        let mut covered = vec![false; width * height];
        let bands = bands_of(&mut maps)
            .into_par_iter()
            .zip(covered.par_chunks_mut(width * TILE))
            .enumerate();
        let counts = bands.with_max_len(1).map(|(row, (targets, covered))| {
            let band = self.bake_band(&whole, &bins, row)?;
            for (target, &map) in targets.into_iter().zip(kinds) {
                target.copy_from_slice(band.image(map, row * TILE, covered.len() / width, options).bytes());
            }
            Ok(band.count(width, covered))
        });
        let texels = counts.sum::<Result<Texels, Error>>()?;
        for (_, image) in maps.iter_mut().filter(|(map, _)| *map != Map::Misses) {
            self.progress.check()?;
            pad(image, &covered, options.padding);
        }
        let is_parked_mirror_image = |face: &Face| {
            let texel = face.centre().fract_gl() * Vec2::new(width as f32, height as f32);
            let x = (texel.x as usize).min(width - 1);
            let y = (texel.y as usize).min(height - 1);
            face.is_mirrored() && covered[y * width + x]
        };
        let outside = plan.outside.iter().map(|&face| &self.low.faces[face].face);
        Ok(BakedTextureSet {
            set: plan.set,
            maps,
            texels,
            triangles_outside: outside.filter(|face| !is_parked_mirror_image(face)).count(),
        })
    }

    /// One row of tiles, each of which is `whole` in its own place.
    fn bake_band(&self, whole: &Tile, bins: &Bins, row: usize) -> Result<Band, Error> {
        let width = whole.options.size[0];
        let mut band = Band::new(width, whole.maps);
        let mut planes = Planes::new(whole.pattern);
        let mut shaft = Shaft::new();
        for column in 0..width.div_ceil(TILE) {
            let tile = Tile {
                origin: [column * TILE, row * TILE],
                triangles: bins.tile(column, row),
                ..*whole
            };
            if !tile.triangles.is_empty() {
                dispatch!(SimdLevel::best(), simd => tile.bake(simd, &mut planes, &mut shaft, &mut band));
            }
            self.progress.advance(1)?;
        }
        Ok(band)
    }
}

/// For each row of tiles, its bytes in each map.
fn bands_of(maps: &mut [(Map, Image)]) -> Vec<Vec<&mut [u8]>> {
    let mut bands = Vec::new();
    for (_, image) in maps {
        let length = image.row_bytes() * TILE;
        bands.resize_with(image.height.div_ceil(TILE), Vec::new);
        for (band, bytes) in bands.iter_mut().zip(image.bytes_mut().chunks_mut(length)) {
            band.push(bytes);
        }
    }
    bands
}

fn check_size(mesh: &Bvh, which: &'static str) -> Result<(), Error> {
    if (0..mesh.triangles.len()).all(|triangle| mesh.normal(triangle) == Vec3::ZERO) {
        return Err(Error::Empty(which));
    }
    if mesh.bounds.magnitude() >= MAX_COORDINATE {
        return Err(Error::TooLarge(which));
    }
    Ok(())
}
