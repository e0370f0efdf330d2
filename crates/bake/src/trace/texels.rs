//! A texel's value from its samples, of which it takes more only where the first few disagree.

use std::ops::Range;

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};
use tangentry_raster::{BLOCKS, NOTHING, TILE, pixel_of};

use super::occlusion::Points;
use super::origins::Origins;
use super::region::REGION;
use super::search::Search;
use super::{Planes, Samples, Tile};
use crate::Map;
use crate::band::{Band, Outcome};
use crate::bvh::{Hits, Shaft};
use crate::packet::{Distinct, Ids, Mask, Vectors, bounds_of, ones};
use crate::vectors::{max_magnitude, splat};

/// How far pilot samples may differ in a normal's component or a colour's channel and still agree: about three degrees.
const AGREEMENT: f32 = 0.05;
/// How far the same may differ across a packet of texels for one sample in each to do: about fifteen degrees.
const SMOOTH: f32 = 0.25;

/// The texels of a block that fill one SIMD register.
struct Packet<'a, S: Simd> {
    planes: &'a mut Planes,
    block: usize,
    first_lane: usize,
    /// Columns and rows in the picture.
    texels: [Lanes<S>; 2],
    in_picture: Mask<S>,
}

impl<S: Simd> Packet<'_, S> {
    #[inline(always)]
    fn faces(&self, simd: S, sample: usize) -> Ids<S> {
        let faces = &self.planes.of(sample).nearest[self.block][self.first_lane..][..Lanes::<S>::LEN];
        self.in_picture
            .select(Ids::<S>::from_slice(simd, faces), Ids::<S>::splat(simd, NOTHING))
    }

    /// The texels in which a face covers any of these samples, and those in which faces cover them all.
    #[inline(always)]
    fn coverage(&self, simd: S, samples: Range<usize>) -> (Mask<S>, Mask<S>) {
        let mut some = Mask::<S>::splat(simd, false);
        let mut every = self.in_picture;
        for sample in samples {
            let covered = !self.faces(simd, sample).simd_eq(NOTHING);
            some |= covered;
            every &= covered;
        }
        (some, every)
    }
}

/// What rays found.
pub(super) struct Found<S: Simd> {
    pub hits: Hits<S>,
    /// The high mesh's unit normal, on the low mesh's side.
    pub normal: Vectors<S>,
    inside_out: Mask<S>,
    /// The lanes that crossed one triangle, and so had no choice to make.
    is_certain: Mask<S>,
}

/// What one sample adds to its texel.
#[derive(Clone, Copy)]
struct Values<S: Simd> {
    /// In the frame of the map.
    normal: Vectors<S>,
    height: Lanes<S>,
    /// 1 or 0.
    missed: Lanes<S>,
    /// 1 or 0.
    inside_out: Lanes<S>,
}

impl<S: Simd> Values<S> {
    #[inline(always)]
    fn add(&mut self, lanes: Mask<S>, other: &Self) {
        self.normal = V3::select(lanes, self.normal + other.normal, self.normal);
        self.height = Lanes::select(lanes, self.height + other.height, self.height);
        self.missed = Lanes::select(lanes, self.missed + other.missed, self.missed);
        self.inside_out = Lanes::select(lanes, self.inside_out + other.inside_out, self.inside_out);
    }
}

/// The samples of a map that is asked for beside the normals, and is their mean.
struct Layer<S: Simd> {
    map: Map,
    sum: Vectors<S>,
    first: Vectors<S>,
}

/// What a tile gathers from packet to packet.
struct Scratch<S: Simd> {
    layers: Vec<Layer<S>>,
    /// If any map needs hemispheres.
    points: Option<Points<S>>,
}

/// For each block, a bit for each texel.
type Bits = [u64; BLOCKS];

/// Several samples of each texel.
struct SampleSum<S: Simd> {
    values: Values<S>,
    count: Lanes<S>,
    /// Whether they differ enough for more samples to change the mean.
    uneven: bool,
}

fn blocks_in_region([left, top]: [usize; 2]) -> impl Iterator<Item = usize> {
    const SIDE: usize = REGION / 4;
    (0..SIDE * SIDE).map(move |index| (top / 4 + index / SIDE) * (TILE / 4) + left / 4 + index % SIDE)
}

impl Tile<'_> {
    /// Bakes the tile into its band. `planes` and `shaft` are room to work in.
    #[inline(always)]
    pub fn bake<S: Simd>(&self, simd: S, planes: &mut Planes, shaft: &mut Shaft, band: &mut Band) {
        planes.begin(simd, self);
        let (shared, mirrored) = self.shared(simd, self.origin.map(|at| at as i32));
        let zero = V3::splat(Lanes::splat(simd, 0.0));
        let layers = self.maps.iter().filter(|map| map.is_averaged()).map(|&map| Layer {
            map,
            sum: zero,
            first: zero,
        });
        let mut scratch = Scratch {
            layers: layers.collect(),
            points: self.maps.iter().any(|map| map.needs_hemispheres()).then(Points::new),
        };
        let probed = self.pattern.first_needed().start;
        let regions = TILE / REGION;
        for corner in (0..regions * regions).map(|index| [index % regions * REGION, index / regions * REGION]) {
            let plane = (planes.of(probed), self.pattern.samples[probed]);
            let shaft = &mut *shaft;
            let tile = Tile {
                region: outlined!(simd, self.region(simd, corner, plane, shaft)),
                ..*self
            };
            for block in blocks_in_region(corner) {
                for first_lane in (0..16).step_by(Lanes::<S>::LEN) {
                    let mut packet = self.packet(simd, planes, block, first_lane);
                    let in_picture = packet.in_picture.to_bitmask();
                    let count = |bits: &Bits| u64::from((bits[block] >> first_lane & in_picture).count_ones());
                    band.texels.shared += count(&shared);
                    band.texels.mirrored += count(&mirrored);
                    tile.bake_packet(simd, &mut packet, band, &mut scratch);
                }
            }
        }
        if let Some(points) = &scratch.points {
            self.hemispheres(simd, points, band);
        }
    }

    #[inline(always)]
    fn packet<'a, S: Simd>(&self, simd: S, planes: &'a mut Planes, block: usize, first_lane: usize) -> Packet<'a, S> {
        let mut texels = [Lanes::splat(simd, 0.0); 2];
        for (axis, lanes) in texels.iter_mut().enumerate() {
            let within = <S::f32s as SimdBase<S>>::from_fn(simd, |lane| pixel_of(0, lane)[axis] as f32);
            *lanes = Lanes(within) + (self.origin[axis] + pixel_of(block, first_lane)[axis]) as f32;
        }
        let [width, height] = self.options.size;
        Packet {
            planes,
            block,
            first_lane,
            texels,
            in_picture: texels[0].below(width as f32) & texels[1].below(height as f32),
        }
    }

    /// The texels that more than one face covers, and those that just one face and a mirrored one do.
    #[inline(always)]
    fn shared<S: Simd>(&self, simd: S, origin: [i32; 2]) -> (Bits, Bits) {
        // By unmirrored faces, and by mirrored ones.
        let mut once = [[0; BLOCKS]; 2];
        let mut stacked = [0; BLOCKS];
        for (index, triangle) in self.triangles.iter().enumerate() {
            let once = &mut once[usize::from(self.face(index).face.is_mirrored())];
            triangle.cover(
                simd,
                origin,
                &self.pattern.samples[..1],
                #[inline(always)]
                |_, block, covered, _| {
                    stacked[block] |= once[block] & covered.to_bitmask();
                    once[block] |= covered.to_bitmask();
                },
            );
        }
        let mirrored: Bits = std::array::from_fn(|block| once[0][block] & once[1][block] & !stacked[block]);
        (std::array::from_fn(|block| stacked[block] | mirrored[block]), mirrored)
    }

    /// Bakes all but the maps of hemispheres, for which it keeps the points.
    #[inline(always)]
    fn bake_packet<S: Simd>(&self, simd: S, packet: &mut Packet<S>, band: &mut Band, scratch: &mut Scratch<S>) {
        let Scratch { layers, points } = scratch;
        let Some(SampleSum { values, count, .. }) = self.enough_samples(simd, packet, layers) else {
            return;
        };
        let covered = count.above(0.0);
        let per_sample = count.max(1.0).recip();
        let [x, y] = pixel_of(packet.block, packet.first_lane);
        let mut target = band.target::<S>(self.origin[0] + x, y, covered);
        target.set_vector(
            Map::Normal,
            values
                .normal
                .normalize_or(V3::new(count * 0.0, count * 0.0, count * per_sample)),
        );
        // Samples that missed have added nothing.
        let per_hit = (count - values.missed).max(1.0).recip();
        for layer in layers.iter() {
            let mut mean = layer.sum.scale(per_hit);
            if layer.map == Map::WorldNormal {
                mean = mean.normalize_or(splat(count, glam::Vec3::Z));
            }
            target.set_vector(layer.map, mean);
        }
        target.set(Map::Height, values.height * per_sample);
        let outcome = Lanes::select(
            values.inside_out.above(0.0),
            Outcome::InsideOut.lanes(simd),
            Outcome::Hit.lanes(simd),
        );
        let outcome = Lanes::select(values.missed.above(0.0), Outcome::PartlyMissed.lanes(simd), outcome);
        target.set(
            Map::Misses,
            Lanes::select(values.missed.less(count), outcome, Outcome::Missed.lanes(simd)),
        );

        let curvature = self.maps.contains(&Map::Curvature);
        let id = self.maps.contains(&Map::Id);
        if points.is_some() || curvature || id {
            let samples = self.most_central(simd, packet);
            let origins = self.origins(simd, &samples);
            let found = self.find(simd, &origins);
            if let Some(points) = points {
                outlined!(simd, self.keep_points(points, [x, y], &origins, &found));
            }
            // From one sample, as the mean of two IDs would be a third.
            if id {
                target.set_vector(Map::Id, self.high.paint(simd, Map::Id, &found.hits));
            }
            if curvature {
                target.set(
                    Map::Curvature,
                    outlined!(simd, self.curvature(simd, samples.faces, &origins, &found)),
                );
            }
        }
    }

    /// The fewest samples that give the mean of each texel, unless no face covers any.
    #[inline(always)]
    fn enough_samples<S: Simd>(
        &self,
        simd: S,
        packet: &mut Packet<S>,
        layers: &mut [Layer<S>],
    ) -> Option<SampleSum<S>> {
        let (mut some, mut every) = packet.coverage(simd, self.pattern.first_needed());
        if !every.all_true() {
            packet.planes.complete(simd, self);
            (some, every) = packet.coverage(simd, 0..self.pattern.samples.len());
        }
        if some.all_false() {
            return None;
        }
        if let Some(centre) = self.pattern.centre()
            && (some ^ every).all_false()
        {
            let has_pilots = self.pattern.has_pilots();
            if !has_pilots || self.may_be_smooth(simd, packet, centre) {
                let sum = self.sum(simd, packet, centre..centre + 1, layers);
                if !sum.uneven {
                    return Some(sum);
                }
            }
            if has_pilots {
                let sum = self.sum(simd, packet, self.pattern.pilots(), layers);
                if !sum.uneven {
                    return Some(sum);
                }
            }
        }
        packet.planes.complete(simd, self);
        Some(self.sum(simd, packet, self.pattern.full(), layers))
    }

    /// Whether the low mesh is smooth throughout a packet's texels, in a region where the high one may be.
    #[inline(always)]
    fn may_be_smooth<S: Simd>(&self, simd: S, packet: &Packet<S>, centre: usize) -> bool {
        if !self.region.is_some_and(|region| region.may_be_smooth) {
            return false;
        }
        let at_centre = packet.faces(simd, centre);
        let covered = !at_centre.simd_eq(NOTHING);
        let mut straddling = Mask::<S>::splat(simd, false);
        for pilot in self.pattern.pilots() {
            let faces = packet.faces(simd, pilot);
            let differing = !faces.simd_eq(at_centre) & covered;
            straddling |= differing;
            for (face, _) in Distinct::<S>(faces, differing) {
                if !(self.face(face).is_inner && self.face(face).is_gentle) {
                    return false;
                }
            }
        }
        for (face, lanes) in Distinct::<S>(at_centre, covered) {
            let face = self.face(face);
            if !face.is_gentle || (!face.is_inner && (lanes & straddling).any_true()) {
                return false;
            }
        }
        true
    }

    /// For each texel, the covered sample that is nearest to its centre.
    #[inline(always)]
    fn most_central<S: Simd>(&self, simd: S, packet: &mut Packet<S>) -> Samples<S> {
        packet.planes.complete(simd, self);
        let mut best = Samples {
            faces: Ids::<S>::splat(simd, NOTHING),
            uv: packet.texels,
        };
        for (index, &sample) in self.pattern.samples[self.pattern.full()].iter().enumerate() {
            let open = best.faces.simd_eq(NOTHING);
            let [u, v] = self.uv(packet.texels, sample);
            best.faces = open.select(packet.faces(simd, index), best.faces);
            best.uv = [Lanes::select(open, u, best.uv[0]), Lanes::select(open, v, best.uv[1])];
        }
        best
    }

    fn sum<S: Simd>(
        &self,
        simd: S,
        packet: &Packet<S>,
        samples: Range<usize>,
        layers: &mut [Layer<S>],
    ) -> SampleSum<S> {
        outlined!(simd, {
            let zero = Lanes::splat(simd, 0.0);
            let mut values = Values {
                normal: V3::splat(zero),
                height: zero,
                missed: zero,
                inside_out: zero,
            };
            for layer in layers.iter_mut() {
                layer.sum = V3::splat(zero);
            }
            let mut count = zero;
            let mut uneven = false;
            let mut first = None;
            let is_full_set = samples == self.pattern.full();
            let is_centre = Some(samples.start) == self.pattern.centre();
            for index in samples {
                let faces = packet.faces(simd, index);
                let covered = !faces.simd_eq(NOTHING);
                if covered.all_false() {
                    continue;
                }
                let samples = Samples {
                    faces,
                    uv: self.uv(packet.texels, self.pattern.samples[index]),
                };
                let origins = self.origins(simd, &samples);
                let must_be_smooth = is_centre && self.pattern.has_pilots();
                if must_be_smooth
                    && let Some(region) = &self.region
                    && !region.is_smooth(simd, &origins.rays)
                {
                    uneven = true;
                    break;
                }
                let found = self.find(simd, &origins);
                uneven |= must_be_smooth && (covered & !found.is_certain).any_true();
                let sample = Values {
                    normal: origins.frame.encode(found.normal),
                    height: found.hits.t,
                    missed: ones(simd, !found.hits.found()),
                    inside_out: ones(simd, found.inside_out),
                };
                values.add(covered, &sample);
                count = count + ones(simd, covered);
                for layer in layers.iter_mut() {
                    let value = self.layer_value(simd, layer.map, &found);
                    layer.sum = V3::select(covered & found.hits.found(), layer.sum + value, layer.sum);
                    if first.is_none() {
                        layer.first = value;
                    }
                    uneven |= (max_magnitude(value - layer.first).above(AGREEMENT) & covered).any_true();
                }
                uneven |= (self.differ(sample, *first.get_or_insert(sample)) & covered).any_true();
                if uneven && !is_full_set {
                    break;
                }
            }
            // With no pilot samples, a texel's centre can only be compared with those of its neighbours.
            if is_centre && !self.pattern.has_pilots() {
                let covered = count.above(0.0);
                uneven = bounds_of(values.normal, covered).size().max_element() > SMOOTH;
                for layer in layers.iter() {
                    uneven |= bounds_of(layer.sum, covered).size().max_element() > SMOOTH;
                }
            }
            SampleSum { values, count, uneven }
        })
    }

    #[inline(always)]
    fn layer_value<S: Simd>(&self, simd: S, map: Map, found: &Found<S>) -> Vectors<S> {
        match map {
            Map::WorldNormal => found.normal,
            Map::Position => {
                let cube = self.high.bvh.bounds.cube();
                let min = splat(found.hits.t, cube.min);
                (self.high.positions(&found.hits, min) - min) * cube.size().x.recip()
            }
            _ => self.high.paint(simd, map, &found.hits),
        }
    }

    /// The lanes in which two samples do not agree.
    #[inline(always)]
    fn differ<S: Simd>(&self, one: Values<S>, other: Values<S>) -> Mask<S> {
        let normal = max_magnitude(one.normal - other.normal);
        let missed = (one.missed - other.missed).abs();
        let step = (one.height - other.height).abs() / self.distances.skew_falloff;
        normal.max(missed).max(step).above(AGREEMENT)
    }

    pub(super) fn find<S: Simd>(&self, simd: S, origins: &Origins<S>) -> Found<S> {
        outlined!(simd, {
            let Search {
                hits,
                facing_in,
                is_certain,
            } = self.search(simd, &origins.rays);
            let normal = self.high.normals(simd, &hits, origins.normal);
            // A mesh that is wound the wrong way may still have the right normals.
            let inside_out = facing_in & normal.dot(origins.normal).below(0.0);
            Found {
                hits,
                normal: V3::select(inside_out, -normal, normal),
                inside_out,
                is_certain,
            }
        })
    }
}
