//! Parallax occlusion mapping against rays traced through a height field that is known in closed form.

use std::f32::consts::TAU;

use glam::{Affine2, Mat4, Vec2, Vec3};
use tangentry_maps::{BitDepth, Target};
use tangentry_render::{Renderer, Shot, Warning};
use tangentry_scene::{
    LightKind, Material, Pass, Projection, Relief, ReliefKind, Scene, Shading, SourceFormat, Texture,
};

use crate::support::*;

const TEXELS: usize = 64;
const DEPTH: f32 = 0.12;
/// In texels. A ray that passes this close to a crest may meet the filtered texels and miss the formula, or the reverse.
const GRAZES: f32 = 0.15;
const SIDE: usize = 128;

/// Steep, tiling hills from 0 to 1.
fn hills(at: Vec2) -> f32 {
    0.5 + 0.3 * (at.x * 3.0 * TAU).sin() + 0.2 * (at.x * TAU + at.y * 2.0 * TAU).cos()
}

fn texel_center(x: usize, y: usize) -> Vec2 {
    (Vec2::new(x as f32, y as f32) + 0.5) / TEXELS as f32
}

/// The hills on a quad, in the world's units.
#[derive(Clone, Copy)]
struct Field {
    /// Its half width and half height.
    half_size: Vec2,
    image_from_uv: Affine2,
}

impl Field {
    const PLAIN: Self = Self {
        half_size: Vec2::ONE,
        image_from_uv: Affine2::IDENTITY,
    };

    fn uv(self, point: Vec3) -> Vec2 {
        point.truncate() / self.half_size * Vec2::new(0.5, -0.5) + 0.5
    }

    fn point(self, uv: Vec2) -> Vec3 {
        ((uv - 0.5) * Vec2::new(2.0, -2.0) * self.half_size).extend(0.0)
    }

    fn in_image(self, point: Vec3) -> Vec2 {
        self.image_from_uv.transform_point2(self.uv(point))
    }

    /// The image's width in metres.
    fn width(self) -> f32 {
        let across = |axis| self.in_image(axis).x - self.in_image(Vec3::ZERO).x;
        Vec2::new(across(Vec3::X), across(Vec3::Y)).length_recip()
    }

    /// How far a point lies under the hills, whose tops are at z = 0.
    fn burial(self, point: Vec3) -> f32 {
        (hills(self.in_image(point)) - 1.0) * DEPTH * self.width() - point.z
    }

    /// Closely spaced points of a ray, for as far as it takes to cross the whole depth.
    fn ray(self, from: Vec3, direction: Vec3) -> impl Iterator<Item = Vec3> + Clone {
        const STEPS: usize = 500;
        let step = direction * (DEPTH * self.width() / direction.z.abs() / STEPS as f32);
        (0..=STEPS + STEPS / 10).map(move |index| from + step * index as f32)
    }

    fn texels_between(self, a: Vec3, b: Vec3) -> f32 {
        self.in_image(a).distance(self.in_image(b)) * TEXELS as f32
    }

    fn heights(self) -> Texture {
        let heights = texture(TEXELS, TEXELS, BitDepth::U16, |x, y| [hills(texel_center(x, y))]);
        Texture {
            image_from_uv: self.image_from_uv,
            ..heights
        }
    }

    fn normals(self) -> Relief {
        let normals = texture(TEXELS, TEXELS, BitDepth::U16, |x, y| {
            let at = texel_center(x, y);
            let slope = |step: Vec2| (hills(at + step * 1e-3) - hills(at - step * 1e-3)) / 2e-3 * DEPTH;
            (Vec3::new(-slope(Vec2::X), slope(Vec2::Y), 1.0).normalize() / 2.0 + 0.5).to_array()
        });
        Texture {
            image_from_uv: self.image_from_uv,
            ..normals
        }
        .into()
    }

    fn material(self) -> Material {
        Material {
            parallax: true,
            height_texture: Some(self.heights()),
            height_depth: Some(DEPTH),
            ..Material::default()
        }
    }

    fn scene(self, material: Material, eye: Vec3, pass: Pass) -> Scene {
        let mut scene = scene_of(quad(), material, pass);
        scene.objects[0].world_from_object = Mat4::from_scale(self.half_size.extend(1.0));
        scene.camera = camera(eye.into(), [0.0; 3], Projection::Perspective { fov: 24.0 });
        scene
    }

    /// Checks the UV in each pixel, but where the ray [`GRAZES`] a crest.
    #[track_caller]
    fn assert_within_a_texel(self, renderer: &mut Renderer, material: &Material, eye: Vec3) {
        let uvs = floats(renderer, &self.scene(material.clone(), eye, Pass::Uv), SIDE);
        let positions = floats(renderer, &self.scene(material.clone(), eye, Pass::Position), SIDE);
        let mut errors = Vec::new();
        let mut clipping = 0;
        for [x, y] in pixels(&uvs).step_by(5).filter(|&[x, y]| uvs.pixel(x, y)[3] > 0.0) {
            let entry = rgb(&positions, x, y);
            let first_under = |texels: f32| {
                let is_under = |&point: &Vec3| self.burial(point) > texels * self.width() / TEXELS as f32;
                self.ray(entry, entry - eye)
                    .find(is_under)
                    .expect("a ray ends under the hills")
            };
            let error = self.texels_between(self.point(rgb(&uvs, x, y).truncate()), first_under(0.0));
            if error > 1.0 && self.texels_between(first_under(-GRAZES), first_under(GRAZES)) > 2.0 {
                clipping += 1;
            } else {
                errors.push(error);
            }
        }
        errors.sort_by(f32::total_cmp);
        let [median, largest] = [errors[errors.len() / 2], errors[errors.len() - 1]];
        println!(
            "{} rays: median {median:.3}, largest {largest:.3} texels; {clipping} clip a crest",
            errors.len()
        );
        assert!(errors.len() > 500 && largest < 1.0 && clipping * 50 < errors.len());
    }
}

#[test]
fn the_point_that_is_seen_is_within_a_texel_of_the_traced_one() {
    let stretched_and_mirrored = Field {
        half_size: Vec2::new(1.5, 1.0),
        image_from_uv: Affine2::from_scale_angle_translation(Vec2::new(-0.8, 0.6), 0.5, Vec2::new(0.3, 0.1)),
    };
    everywhere(|renderer| {
        for field in [Field::PLAIN, stretched_and_mirrored] {
            for eye in [
                Vec3::new(0.5, 1.0, 4.0),
                Vec3::new(3.0, -1.0, 3.0),
                Vec3::new(-3.5, 1.5, 2.0),
            ] {
                field.assert_within_a_texel(renderer, &field.material(), eye);
            }
        }
    });
}

#[test]
fn heights_and_their_depth_can_come_from_the_relief() {
    let field = Field::PLAIN;
    let with_relief = |relief| Material {
        parallax: true,
        relief: Some(relief),
        ..Material::default()
    };
    let height_map = with_relief(Relief {
        kind: ReliefKind::Height { depth: DEPTH / 2.0 },
        strength: 2.0,
        ..field.heights().into()
    });
    let integrated = with_relief(field.normals());
    let fitted = Material {
        height_texture: Some(field.heights()),
        ..integrated.clone()
    };
    for material in [height_map, integrated, fitted] {
        field.assert_within_a_texel(&mut Renderer::default(), &material, Vec3::new(2.0, -1.0, 3.5));
    }
}

#[test]
fn hills_shadow_what_a_traced_ray_says() {
    let field = Field::PLAIN;
    let eye = Vec3::new(0.5, 1.0, 4.0);
    let to_light = Vec3::new(0.8, 0.3, 0.2).normalize();
    let texel = field.width() / TEXELS as f32;
    let matte = Material {
        ambient: Vec3::ZERO,
        diffuse: Vec3::ONE,
        ..field.material()
    };
    let layered = Material {
        specular_strength: 0.0,
        ..matte.clone()
    };
    everywhere(|renderer| {
        let uvs = floats(renderer, &field.scene(matte.clone(), eye, Pass::Uv), SIDE);
        for (material, shading) in [(&matte, Shading::Lambert), (&layered, Shading::Pbr)] {
            let mut scene = field.scene(material.clone(), eye, Pass::Shaded);
            scene.settings.shading = shading;
            scene.settings.deferred = true;
            scene.lights = Some(vec![LightKind::Directional { direction: -to_light }.into()]);
            let picture = floats(renderer, &scene, SIDE);
            let [mut lit, mut shadowed] = [0; 2];
            for [x, y] in pixels(&uvs).step_by(7).filter(|&[x, y]| uvs.pixel(x, y)[3] > 0.0) {
                let above = field.point(rgb(&uvs, x, y).truncate());
                let hit = above.with_z(field.burial(above));
                let ray = field
                    .ray(hit, to_light)
                    .filter(|point| point.distance(hit) > texel / 2.0);
                let deepest = ray.map(|point| field.burial(point)).fold(f32::MIN, f32::max) / texel;
                let visibility = picture.pixel(x, y)[0] / to_light.z;
                if deepest > 1.0 {
                    assert_eq!(visibility, 0.0, "at {x}, {y}");
                    shadowed += 1;
                } else if deepest < -0.1 {
                    assert!(visibility > 0.99, "{visibility} at {x}, {y}");
                    lit += 1;
                }
            }
            assert!(lit > 200 && shadowed > 200, "{lit} lit, {shadowed} shadowed");
        }
    });
}

#[test]
fn the_setting_gives_any_relief_parallax_and_switching_off_normal_maps_takes_it_away() {
    let field = Field::PLAIN;
    let mut renderer = Renderer::default();
    let mut uvs = |own, setting, normal_mapping| {
        let material = Material {
            parallax: own,
            relief: Some(field.normals()),
            ..Material::default()
        };
        let mut scene = field.scene(material, Vec3::new(2.0, 0.0, 3.0), Pass::Uv);
        scene.settings.parallax = setting;
        scene.settings.normal_mapping = normal_mapping;
        floats(&mut renderer, &scene, 16)
    };
    let flat = uvs(false, false, true);
    let deep = uvs(true, false, true);
    assert!(largest_difference(&flat, &deep) > 10.0);
    assert_eq!(largest_difference(&uvs(false, true, true), &deep), 0.0);
    assert_eq!(largest_difference(&uvs(true, true, false), &flat), 0.0);
}

#[test]
fn heights_on_another_uv_set_than_the_normal_map_are_left_out_with_a_warning() {
    let field = Field::PLAIN;
    let material = Material {
        relief: Some(field.normals()),
        height_texture: Some(Texture {
            uv_set: 1,
            ..field.heights()
        }),
        ..field.material()
    };
    let scene = field.scene(material, Vec3::Z * 4.0, Pass::Shaded);
    let picture = Renderer::default().render(&scene, &Shot::new(8, 8)).unwrap();
    assert!(matches!(picture.warnings[..], [Warning::HeightUvSet(_)]));
}

#[test]
fn heights_are_integrated_with_green_as_the_engine_reads_it() {
    let slopes = |green: f32| {
        texture(TEXELS, TEXELS, BitDepth::U16, move |x, y| {
            let at = texel_center(x, y);
            let slope = |step: Vec2| (hills(at + step * 1e-3) - hills(at - step * 1e-3)) * DEPTH / 2e-3;
            (Vec3::new(-slope(Vec2::X), slope(Vec2::Y) * green, 1.0).normalize() / 2.0 + 0.5).to_array()
        })
    };
    let uvs = |green: f32, engine| {
        let material = Material {
            relief: Some(slopes(green).into()),
            parallax: true,
            ..Material::default()
        };
        let mut scene = scene_of(quad(), material, Pass::Uv);
        scene.objects[0].format = SourceFormat::Fbx;
        scene.settings.engine = engine;
        scene.camera = camera([2.0, 1.0, 2.0], [0.0; 3], Projection::Perspective { fov: 40.0 });
        floats(&mut Renderer::default(), &scene, 32)
    };
    assert!(largest_difference(&uvs(-1.0, Target::Unreal), &uvs(1.0, Target::Gltf)) < 0.5);
    assert!(largest_difference(&uvs(1.0, Target::Unreal), &uvs(1.0, Target::Gltf)) > 2.0);
}
