//! A sky made ready to be background, reflection and light.
//!
//! The glossy cube is the first half of the split sum in Karis, "Real Shading in Unreal Engine 4", 2013, with the
//! mip-filtered samples of Křivánek and Colbert, "Real-time Shading with Filtered Importance Sampling", 2008.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Lanes, Number, SimdLevel, V3, dispatch};
use tangentry_scene::{Sky, SkyError, Wrap, spare_levels};
use tangentry_shading::sh_basis;

use super::images::FULL_SIZE;
use crate::texture::{Curve, ImageShape, MipChain, TexelFormat, cube_direction};

/// The last sky that was used.
#[derive(Default)]
pub(crate) struct SkyCache(Option<(Sky, Arc<SkyMaps>)>);

impl SkyCache {
    /// The sky with a cube of at least `min_side`, if it has that much detail.
    pub fn fetch(&mut self, sky: &Sky, min_side: usize, level: SimdLevel) -> Result<Arc<SkyMaps>, SkyError> {
        if let Some((_, maps)) = self
            .0
            .as_ref()
            .filter(|(known, maps)| is_same(known, sky) && maps.enough_for >= min_side)
        {
            return Ok(maps.clone());
        }
        // Every renderer shares the default sky: making it takes longer than drawing a thumbnail.
        static STUDIO: OnceLock<Arc<SkyMaps>> = OnceLock::new();
        let shared = (*sky == Sky::Studio && level.name() == SimdLevel::best().name()).then_some(&STUDIO);
        let maps = match shared.and_then(OnceLock::get) {
            Some(maps) => maps.clone(),
            None => Arc::new(SkyMaps::new(sky, min_side, level)?),
        };
        let maps = shared.map_or(&maps, |shared| shared.get_or_init(|| maps.clone()));
        Ok(self.0.insert((sky.clone(), maps.clone())).1.clone())
    }
}

fn is_same(a: &Sky, b: &Sky) -> bool {
    match (a, b) {
        (Sky::Uniform(a), Sky::Uniform(b)) => a == b,
        _ => {
            std::mem::discriminant(a) == std::mem::discriminant(b)
                && a.images().iter().zip(b.images()).all(|(a, b)| Arc::ptr_eq(a, b))
        }
    }
}

pub(crate) struct SkyMaps {
    pub sharp: Arc<MipChain>,
    /// The largest side that it may be asked for.
    enough_for: usize,
    light: OnceLock<SkyLight>,
}

#[derive(Clone)]
pub(crate) struct SkyLight {
    /// Roughness rises evenly from 0 in the first level to 1 in the last.
    pub glossy: Arc<MipChain>,
    pub irradiance: [Vec3; 9],
}

/// The side of the glossy cube's last level.
const ROUGHEST_SIDE: usize = 8;

/// The largest side of its first level.
const MAX_GLOSSY_SIDE: usize = 256;

impl SkyMaps {
    fn new(sky: &Sky, min_side: usize, level: SimdLevel) -> Result<Self, SkyError> {
        let faces = sky.faces(min_side)?;
        let shape = ImageShape {
            size: [faces.side(); 2],
            depth: faces.depth(),
            count: 6,
            curve: Curve::Light,
            skipped: spare_levels(faces.side(), min_side),
        };
        let _memory = faces.reserve(sky, 1, shape.chain_bytes())?;
        let sharp = MipChain::of_images(shape, [Wrap::Clamp; 2], level, |face| faces.face(face));
        let is_whole = faces.level + shape.skipped == 0;
        Ok(Self {
            // Rounding may have left the side a little short of the one asked for.
            enough_for: if is_whole {
                FULL_SIZE
            } else {
                sharp.size[0].max(min_side)
            },
            sharp: Arc::new(sharp),
            light: OnceLock::new(),
        })
    }

    /// The prefiltered sky, which is made when it is first wanted.
    pub fn light(&self, level: SimdLevel) -> &SkyLight {
        self.light.get().unwrap_or_else(|| {
            // The work is done outside the lock, since a thread that waits for its part may start on another picture.
            let glossy = Arc::new(glossy(&self.sharp, level));
            let irradiance = dispatch!(level, simd => irradiance(simd, &self.sharp));
            self.light.get_or_init(|| SkyLight { glossy, irradiance })
        })
    }
}

/// A direction about +Z to sample the sky in, with the mip level that covers its part of the lobe.
struct Tap {
    direction: Vec3,
    level: f32,
}

/// Directions spread as GGX reflects a ray that arrives along the normal.
fn ggx_taps(roughness: f32, count: usize, sky_side: usize, min_level: f32) -> Vec<Tap> {
    const GOLDEN_ANGLE_TURNS: f32 = 0.381_966;
    if roughness == 0.0 {
        return vec![Tap {
            direction: Vec3::Z,
            level: min_level,
        }];
    }
    let alpha_squared = roughness.powi(4);
    let texel_angle = 4.0 * PI / (6 * sky_side * sky_side) as f32;
    let tap = |index: usize| {
        let quantile = (index as f32 + 0.5) / count as f32;
        let half_cos_squared = (1.0 - quantile) / (1.0 + (alpha_squared - 1.0) * quantile);
        let pdf = alpha_squared / (4.0 * PI * (half_cos_squared * (alpha_squared - 1.0) + 1.0).powi(2));
        let z = 2.0 * half_cos_squared - 1.0;
        let around = glam::Vec2::from_angle(index as f32 * GOLDEN_ANGLE_TURNS * TAU) * (1.0 - z * z).max(0.0).sqrt();
        let level = 0.5 * (1.0 / (count as f32 * pdf * texel_angle)).log2() + 0.5;
        // A whole level costs half as much to sample as a blend of two.
        Tap {
            direction: around.extend(z),
            level: level.round().max(min_level.floor()),
        }
    };
    (0..count).map(tap).filter(|tap| tap.direction.z > 0.0).collect()
}

fn glossy(sky: &MipChain, level: SimdLevel) -> MipChain {
    let side = sky.size[0]
        .next_power_of_two()
        .clamp(2 * ROUGHEST_SIDE, MAX_GLOSSY_SIDE);
    let levels = (side / ROUGHEST_SIDE).ilog2() as usize + 1;
    let mut cube = MipChain::new(TexelFormat::Rgb9e5, [side; 2], 6, [Wrap::Clamp; 2], levels);
    for mip in 0..levels {
        let side = side >> mip;
        let min_level = (sky.size[0] as f32 / side as f32).log2().max(0.0);
        let taps = ggx_taps(
            mip as f32 / (levels - 1) as f32,
            (1024 / side).max(16),
            sky.size[0],
            min_level,
        );
        cube.fill_level(mip, |face, y, row| {
            dispatch!(level, simd => TexelFormat::Rgb9e5.fill_row(row, #[inline(always)] |first| {
                let V3 { x, y, z } = prefilter(simd, sky, cube_direction(simd, face, [first, y], side), &taps);
                [x, y, z, z]
            }));
        });
    }
    cube
}

#[inline(always)]
fn prefilter<S: Simd>(simd: S, sky: &MipChain, normal: V3<Lanes<S>>, taps: &[Tap]) -> V3<Lanes<S>> {
    let zero = Lanes::splat(simd, 0.0);
    // No texel centre lies on the y axis, where this would vanish.
    let tangent = V3::new(normal.z, zero, -normal.x).normalize();
    let bitangent = normal.cross(tangent);
    let mut sum = V3::splat(zero);
    let mut total = 0.0;
    for Tap { direction, level } in taps {
        let along = tangent * direction.x + bitangent * direction.y + normal * direction.z;
        sum = sum + sky.sample_cube(simd, &along, &(zero + *level)) * direction.z;
        total += direction.z;
    }
    sum * total.recip()
}

#[inline(always)]
fn irradiance<S: Simd>(simd: S, sky: &MipChain) -> [Vec3; 9] {
    const SIDE: usize = 16;
    /// For each harmonic: its constant squared, times 4 pi, times its band's coefficient in a cosine lobe.
    const FACTORS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.3125, 0.9375];
    let zero = Lanes::splat(simd, 0.0);
    let level = zero + (sky.size[0] as f32 / SIDE as f32).log2();
    let mut sums = [V3::splat(zero); 9];
    let mut total = zero;
    for texel in (0..6 * SIDE * SIDE).step_by(Lanes::<S>::LEN) {
        let direction = cube_direction(simd, texel / (SIDE * SIDE), [texel % SIDE, texel / SIDE % SIDE], SIDE);
        let cosine = direction.x.abs().max(direction.y.abs()).max(direction.z.abs());
        let solid_angle = cosine * cosine * cosine;
        let light = sky.sample_cube(simd, &direction, &level).scale(solid_angle);
        for (sum, harmonic) in sums.iter_mut().zip(sh_basis(direction)) {
            *sum = light.scale_add(harmonic, *sum);
        }
        total = total + solid_angle;
    }
    std::array::from_fn(|i| {
        let V3 { x, y, z } = sums[i];
        let sum = Vec3::new(x.0.reduce_sum(), y.0.reduce_sum(), z.0.reduce_sum());
        sum * FACTORS[i] / total.0.reduce_sum()
    })
}
