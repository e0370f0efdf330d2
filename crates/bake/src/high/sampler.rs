//! Reading a texture between its texels.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, V3};
use tangentry_maps::{Edge, Image};
use tangentry_scene::{Filter, Mesh, Texture};

use crate::packet::{Mask, Vectors};
use crate::vectors::blend;

/// A texture and its pixels. There are no mips: a bake's own samples do the averaging.
pub(super) struct Sampler {
    pub texture: Texture,
    pub image: Arc<Image>,
}

impl Sampler {
    /// Red, green and blue in some lanes, within a triangle of `mesh`, if that has the UVs to place the texture.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        mesh: &Mesh,
        corners: [u32; 3],
        weights: [Lanes<S>; 2],
        lanes: Mask<S>,
    ) -> Option<Vectors<S>> {
        let uvs = mesh.uv_set(self.texture.uv_set)?;
        let placed = |vertex: u32| self.texture.image_from_uv.transform_point2(uvs[vertex as usize].into()).extend(0.0);
        let V3 { mut x, mut y, mut z } = blend(corners.map(placed), weights);
        for lane in (0..Lanes::<S>::LEN).filter(|&lane| lanes.test(lane)) {
            [x.0[lane], y.0[lane], z.0[lane]] = self.at(Vec2::new(x.0[lane], y.0[lane])).to_array();
        }
        Some(V3::new(x, y, z))
    }

    fn at(&self, uv: Vec2) -> Vec3 {
        let (image, [across, down]) = (&self.image, self.texture.sampler.wrap.map(Edge::from));
        let place = uv * Vec2::new(image.width as f32, image.height as f32) - 0.5;
        let place = if self.texture.sampler.filter == Filter::Nearest { (place + 0.5).floor() } else { place };
        let (first, share) = (place.floor().as_ivec2(), place - place.floor());
        let columns = [0, 1].map(|step| across.index(first.x as isize + step, image.width));
        let [upper, lower] = [0, 1].map(|step| {
            let y = down.index(first.y as isize + step, image.height);
            let [left, right] = columns.map(|x| Vec3::from_slice(&image.pixel(x, y)));
            left.lerp(right, share.x)
        });
        upper.lerp(lower, share.y)
    }
}
