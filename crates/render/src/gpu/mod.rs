//! The wgpu back end: the plan's passes as render passes, with the shaders that `shading` records.

mod bindings;
mod device;
mod passes;
mod pipelines;
mod readback;
mod targets;
mod uploads;

use std::sync::Arc;

use glam::{Mat4, Vec3};
use tangentry_maps::{BitDepth, Image};
use tangentry_raster::{SUBPIXELS, sample_pattern};
use wgpu::TextureFormat;

use crate::adapters::Adapters;
use crate::plan::{Backdrop, Encoding, Pass, Plan, Target};
use device::Device;
use passes::{PlanEncoder, Round};
use targets::Targets;
use uploads::Uploads;

pub(crate) struct Gpu {
    device: Arc<Device>,
    uploads: Uploads,
    targets: Targets,
}

/// How a picture's samples are drawn: at once if the hardware can, and otherwise one in each round.
fn rounds(pass: &Pass) -> Vec<Round> {
    let is_data = pass.view.lit == false.into() && pass.view.output.color == false.into();
    let at_once = pass.samples == 1 || pass.samples == 4 && !is_data && pass.deferred.is_none();
    let format = match pass.target {
        Target::Picture(Encoding::Srgb8) if at_once => TextureFormat::Rgba8UnormSrgb,
        Target::Picture(Encoding::Plain8) if at_once => TextureFormat::Rgba8Unorm,
        _ if is_data => TextureFormat::Rgba32Float,
        _ => TextureFormat::Rgba16Float,
    };
    if at_once {
        return vec![Round {
            format,
            samples: pass.samples as u32,
            jitter: Mat4::IDENTITY,
        }];
    }
    let round = |sample: [i32; 2]| {
        let [x, y] = [0, 1].map(|axis| (2.0 * sample[axis] as f32 / SUBPIXELS as f32 - 1.0) / pass.size[axis] as f32);
        Round {
            format,
            samples: 1,
            jitter: Mat4::from_translation(Vec3::new(-x, y, 0.0)),
        }
    };
    sample_pattern(pass.samples).into_iter().map(round).collect()
}

impl Gpu {
    pub fn open(adapters: Adapters) -> Result<Self, String> {
        Ok(Self::on(Arc::new(Device::open(adapters)?)))
    }

    fn on(device: Arc<Device>) -> Self {
        Self {
            device,
            uploads: Uploads::default(),
            targets: Targets::default(),
        }
    }

    pub fn sibling(&self) -> Self {
        Self::on(self.device.clone())
    }

    pub fn name(&self) -> &str {
        &self.device.name
    }

    /// Draws the plan, into `spare` if that fits.
    pub fn run(&mut self, plan: &Plan, spare: Option<Image>) -> Result<Image, String> {
        let device = &*self.device;
        let picture = plan.picture();
        device.check()?;
        let longest = device.wgpu.limits().max_texture_dimension_2d;
        if picture.size.iter().any(|&side| side > longest as usize) {
            return Err(format!("it draws at most {longest} pixels a side"));
        }
        let mut encoder = PlanEncoder::new(device, plan, &mut self.uploads)?;
        encoder.draw_maps(&mut self.targets);
        let mut draw = |round, image: &mut Image| {
            let texture = encoder.draw_picture(round, &mut self.targets);
            device.check()?;
            readback::read(device, &mut self.targets, &texture, image)
        };

        let rounds = rounds(picture);
        let is_8_bit = rounds[0].format.block_copy_size(None) == Some(4);
        let is_opaque = !matches!(picture.backdrop, Backdrop::Flat([.., 0.0]));
        let mut image = picture.blank_picture(spare);
        if is_8_bit && is_opaque {
            draw(rounds[0], &mut image)?;
        } else {
            let [width, height] = picture.size;
            let blank = || Image::new(width, height, 4, if is_8_bit { BitDepth::U8 } else { BitDepth::F32 });
            let mut sum = blank();
            draw(rounds[0], &mut sum)?;
            let mut next = blank();
            for &round in &rounds[1..] {
                draw(round, &mut next)?;
                readback::add(&mut sum, &next);
            }
            let is_srgb = picture.target == Target::Picture(Encoding::Srgb8);
            readback::finish(&sum, rounds.len(), is_srgb, &mut image);
        }
        self.targets.drop_unused();
        device.check().map(|()| image)
    }
}

#[cfg(test)]
mod tests {
    use tangentry_scene::{ImageSource, Material, Object, Pass, Scene, Shape};

    use super::*;
    use crate::{Backend, Renderer, Shot, Warning, Workload};

    fn open() -> Option<Renderer> {
        Renderer::new(Backend::Gpu, Workload::Stills)
            .inspect_err(|_| tangentry_testing::skip("a GPU adapter"))
            .ok()
    }

    fn red_quad(texture_width: usize) -> Scene {
        let image = ImageSource::from_pixels(
            "red",
            Image::from_fn(texture_width, 2, BitDepth::U8, |_, _| [1.0, 0.0, 0.0]),
        );
        let material = Material {
            color_texture: Some(image.into()),
            ..Material::default()
        };
        let mut scene = Scene {
            objects: vec![Object::new(Shape::Quad.mesh(), 0)],
            materials: vec![material],
            ..Scene::default()
        };
        scene.settings.pass = Pass::Color;
        scene
    }

    #[test]
    fn a_lost_device_hands_over_to_the_cpu() {
        let Some(mut renderer) = open() else { return };
        let scene = red_quad(2);
        let shot = Shot::new(32, 32);
        assert!(renderer.render(&scene, &shot).unwrap().warnings.is_empty());
        renderer.gpu.as_ref().unwrap().device.wgpu.destroy();
        let picture = renderer.render(&scene, &shot).unwrap();
        assert!(matches!(picture.warnings[..], [Warning::GpuFailed(_)]));
        assert_eq!(picture.image.pixel(16, 16), [1.0, 0.0, 0.0, 1.0]);
        assert!(renderer.name().starts_with("cpu"));
    }

    #[test]
    fn textures_and_pictures_over_the_adapters_limit_are_drawn() {
        let Some(mut renderer) = open() else { return };
        let limits = renderer.gpu.as_ref().unwrap().device.wgpu.limits();
        let too_long = limits.max_texture_dimension_2d as usize + 1;
        let picture = renderer.render(&red_quad(too_long), &Shot::new(32, 32)).unwrap();
        assert!(picture.warnings.is_empty() && renderer.name().starts_with("gpu"));
        assert_eq!(picture.image.pixel(16, 16), [1.0, 0.0, 0.0, 1.0]);

        let picture = renderer.render(&red_quad(2), &Shot::new(too_long, 8)).unwrap();
        assert!(matches!(picture.warnings[..], [Warning::GpuFailed(_)]));
        assert_eq!(picture.image.pixel(too_long / 2, 4), [1.0, 0.0, 0.0, 1.0]);
    }
}
