//! Points on the low mesh, and the rays through them.

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Bundle, Lanes, Number, V3};
use tangentry_raster::NOTHING;
use tangentry_scene::NormalSpace;
use tangentry_shading::Frame;

use super::{Samples, Tile};
use crate::bvh::{Bvh, Rays};
use crate::low::LowFace;
use crate::packet::{Distinct, Ids, Mask, Vectors};
use crate::vectors::{interpolate, splat};

/// One point of the low mesh in each lane.
pub(super) struct Origins<S: Simd> {
    /// Outward through each point, with `t` from minus the rear distance to the front distance.
    pub rays: Rays<S>,
    /// The low mesh's own unit normal.
    pub normal: Vectors<S>,
    /// The frame that the normal map is encoded in.
    pub frame: Frame<Lanes<S>>,
}

impl Tile<'_> {
    #[inline(always)]
    pub(super) fn face(&self, index: usize) -> &LowFace {
        &self.low.faces[self.face_number(index)]
    }

    /// The index in the low mesh of one of the tile's triangles.
    #[inline(always)]
    fn face_number(&self, index: usize) -> usize {
        self.plan.faces[self.triangles[index].index as usize]
    }

    pub(super) fn origins<S: Simd>(&self, simd: S, samples: &Samples<S>) -> Origins<S> {
        outlined!(simd, self.interpolate_origins(simd, samples))
    }

    #[inline(always)]
    fn interpolate_origins<S: Simd>(&self, simd: S, &Samples { faces, uv }: &Samples<S>) -> Origins<S> {
        let active = !faces.simd_eq(NOTHING);
        let like = uv[0];
        let mut frame = Frame::axes(like);
        let mut origin = frame.normal;
        let mut outward = frame.normal;
        let mut normal = frame.normal;
        let mut flat = frame.normal;
        let mut parts = Ids::<S>::splat(simd, 0);
        let mut skewed = Mask::<S>::splat(simd, false);
        for (index, lanes) in Distinct::<S>(faces, active) {
            if let Some(creases) = &self.low.creases
                && creases.is_skewed[self.face_number(index)]
            {
                skewed |= lanes;
            }
            let face = self.face(index);
            let object = &self.low.objects[face.object];
            let weights = face.face.weights(uv);
            let encoding = match (self.options.normal_space(), &object.decoder.matrices.normal_from_object) {
                (NormalSpace::Tangent(_), _) => object.decoder.frame(&face.face.frames, weights),
                (NormalSpace::Object, to_world) => Frame {
                    tangent: splat(like, to_world.x_axis),
                    bitangent: splat(like, to_world.y_axis),
                    normal: splat(like, to_world.z_axis),
                },
            };
            origin = V3::select(lanes, interpolate(face.positions, weights), origin);
            outward = V3::select(lanes, interpolate(face.directions, weights), outward);
            normal = V3::select(lanes, interpolate(face.face.normals, weights), normal);
            flat = V3::select(lanes, splat(like, face.normal), flat);
            frame = encoding.zip(
                frame,
                #[inline(always)]
                |new, old| Lanes::select(lanes, new, old),
            );
            parts = lanes.select(Ids::<S>::splat(simd, object.part.0), parts);
        }

        let front = if self.low.has_cage {
            outward.dot(outward).sqrt()
        } else {
            like.constant(self.distances.front)
        };
        let range = [
            like.constant(-self.distances.rear - self.distances.epsilon),
            front + self.distances.epsilon,
        ];
        let mut rays = Rays {
            origin,
            direction: outward.normalize_or(flat),
            range,
            parts,
            active,
        };
        if let Some(creases) = &self.low.creases
            && skewed.any_true()
        {
            let leaning = Rays { active: skewed, ..rays };
            let weight = outlined!(simd, self.clear_of(&creases.edges, &leaning)) * self.low.skew_correction;
            let corrected = rays.direction.mix(flat, weight).normalize_or(rays.direction);
            rays.direction = V3::select(skewed, corrected, rays.direction);
        }
        Origins {
            rays,
            normal: normal.normalize_or(flat),
            frame,
        }
    }

    /// 0 for a ray that starts on a crease, rising smoothly to 1 where rays have had room to straighten.
    #[inline(always)]
    fn clear_of<S: Simd>(&self, creases: &Bvh, rays: &Rays<S>) -> Lanes<S> {
        let falloff = self.distances.skew_falloff;
        let like = rays.origin.x;
        let nearest = creases.near_each(
            rays.origin,
            Lanes::select(rays.active, like.constant(falloff * falloff), like.constant(0.0)),
            #[inline(always)]
            |crease, squares, nearest| {
                let is_own = creases.part(crease).meets_lanes::<S>(rays.parts);
                *nearest = Lanes::select(is_own, nearest.min(squares), *nearest);
            },
        );
        let weight = nearest.sqrt() / falloff;
        weight * (-weight + 2.0)
    }
}
