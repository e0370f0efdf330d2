//! The texels of a tile, from their samples to the band's maps.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, V3};
use tangentry_raster::{BLOCKS, TILE, pixel_of};

use super::occlusion::Points;
use super::region::REGION;
use super::sampling::{Layer, Packet, SampleSum};
use super::{Planes, Tile};
use crate::Map;
use crate::band::{Band, Outcome};
use crate::bvh::Shaft;
use crate::vectors::splat;

/// What a tile gathers from packet to packet.
struct Scratch<S: Simd> {
    layers: Vec<Layer<S>>,
    /// If any map needs hemispheres.
    points: Option<Points<S>>,
}

/// For each block, a bit for each texel.
type Bits = [u64; BLOCKS];

/// The top left texel of each region of a tile.
fn region_corners() -> impl Iterator<Item = [usize; 2]> {
    const SIDE: usize = TILE / REGION;
    (0..SIDE * SIDE).map(|index| [index % SIDE * REGION, index / SIDE * REGION])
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
        let averaged = self.maps.iter().filter(|map| map.is_averaged());
        let layers = averaged.map(|&map| Layer::new(simd, map));
        let mut scratch = Scratch {
            layers: layers.collect(),
            points: self.maps.iter().any(|map| map.needs_hemispheres()).then(Points::new),
        };
        let probed = self.pattern.first_needed().start;
        for corner in region_corners() {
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
}
