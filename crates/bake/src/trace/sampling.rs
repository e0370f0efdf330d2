//! How many samples a texel takes: one where the surface is known to be smooth, four where those agree, or all.

use std::ops::Range;

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};
use tangentry_raster::{NOTHING, pixel_of};

use super::search::Found;
use super::{Planes, Samples, Tile};
use crate::Map;
use crate::packet::{Distinct, Ids, Mask, Vectors, bounds_of, ones};
use crate::vectors::{max_magnitude, splat};

/// How far pilot samples may differ in a normal's component or a colour's channel and still agree: about three degrees.
const AGREEMENT: f32 = 0.05;
/// How far the same may differ across a packet of texels for one sample in each to do: about fifteen degrees.
const SMOOTH: f32 = 0.25;

/// The texels of a block that fill one SIMD register.
pub(super) struct Packet<'a, S: Simd> {
    planes: &'a mut Planes,
    pub block: usize,
    pub first_lane: usize,
    /// Columns and rows in the picture.
    texels: [Lanes<S>; 2],
    pub in_picture: Mask<S>,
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

/// What one sample adds to its texel.
#[derive(Clone, Copy)]
pub(super) struct Values<S: Simd> {
    /// In the frame of the map.
    pub normal: Vectors<S>,
    pub height: Lanes<S>,
    /// 1 or 0.
    pub missed: Lanes<S>,
    /// 1 or 0.
    pub inside_out: Lanes<S>,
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
pub(super) struct Layer<S: Simd> {
    pub map: Map,
    pub sum: Vectors<S>,
    first: Vectors<S>,
}

impl<S: Simd> Layer<S> {
    pub fn new(simd: S, map: Map) -> Self {
        let zero = V3::splat(Lanes::splat(simd, 0.0));
        Self {
            map,
            sum: zero,
            first: zero,
        }
    }
}

/// Several samples of each texel.
pub(super) struct SampleSum<S: Simd> {
    pub values: Values<S>,
    pub count: Lanes<S>,
    /// Whether they differ enough for more samples to change the mean.
    uneven: bool,
}

impl Tile<'_> {
    #[inline(always)]
    pub(super) fn packet<'a, S: Simd>(
        &self,
        simd: S,
        planes: &'a mut Planes,
        block: usize,
        first_lane: usize,
    ) -> Packet<'a, S> {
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

    /// The fewest samples that give the mean of each texel, unless no face covers any.
    #[inline(always)]
    pub(super) fn enough_samples<S: Simd>(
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
                let face = self.face(face);
                if !face.is_gentle || !face.is_inner {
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
    pub(super) fn most_central<S: Simd>(&self, simd: S, packet: &mut Packet<S>) -> Samples<S> {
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
}
