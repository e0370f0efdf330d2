//! A fault in pictures: a close-up under a raking light before and after its repair, where that is, and the map.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use tangentry_check::{CheckOptions, Code, Container, Finding, Report, Subject};
use tangentry_io::Context;
use tangentry_maps::{BitDepth, Format, Image, Sampling, encode, resize};
use tangentry_render::Renderer;
use tangentry_scene::{
    Background, ImageSource, Material, Mesh, Object, Pass, Relief, ReliefKind, Scene, Shading, Shape, Texture,
};

use super::spot::{Fault, Map};
use super::window::{CLEARANCE, CUTAWAY_CLEARANCE, OUTLINE_WIDTH, SIDE, Window};
use crate::Input;
use crate::check::subject::{CheckJob, check_within_memory, open};

/// Unlike any shade of the clay.
const BACKGROUND: Vec3 = Vec3::new(0.2, 0.26, 0.36);
const OUTLINE_COLOR: Vec3 = Vec3::new(1.0, 0.4, 0.0);

pub(super) struct Figure {
    pub caption: String,
    pub jpeg: Vec<u8>,
}

/// The figures of each finding of a shrunk report, for those that are `chosen`. What cannot be read or drawn is left
/// out, since the findings say so already.
pub(super) fn of(shrunk: &Report, chosen: &[bool], job: &CheckJob, context: &Context) -> Vec<Vec<Figure>> {
    let draw_all = || {
        let subject = open(&Input::from(&shrunk.path), job, context).ok()?;
        let report = check_within_memory(&subject, &job.options).ok()?;
        let draw = |(listed, &is_chosen): (&Finding, &bool)| {
            let is_same =
                |own: &&Finding| own.message == listed.message && own.place.to_string() == listed.place.to_string();
            let finding = report.findings.iter().find(is_same).filter(|_| is_chosen)?;
            figures(&subject, &report, finding, listed.fixable, &job.options)
        };
        Some(
            shrunk
                .findings
                .iter()
                .zip(chosen)
                .map(draw)
                .map(Option::unwrap_or_default)
                .collect(),
        )
    };
    chosen.contains(&true).then(draw_all).flatten().unwrap_or_default()
}

fn figures(
    subject: &Subject,
    report: &Report,
    finding: &Finding,
    is_fixable: bool,
    options: &CheckOptions,
) -> Option<Vec<Figure>> {
    let material = finding.place.materials.first().map_or(0, |material| material.index);
    let mut before = subject.scene.clone();
    for relief in before
        .materials
        .iter_mut()
        .filter_map(|material| material.relief.as_mut())
    {
        relief.green = subject.expectation(relief, options).green;
    }
    let relief = relief_of(&before.materials[material], finding)?;
    let pixels = relief.texture.image.image_once().ok()?;
    let texels = faulty_texels(&before, finding, &pixels);
    let mut pictures = Vec::new();
    // Our renderer unpacks such a map, so it would not show what an engine does.
    if finding.code != Code::PackedChannels {
        let edit = report
            .edits()
            .into_iter()
            .find(|edit| is_fixable && edit.materials().contains(&material));
        let after = edit.and_then(|edit| {
            let mut scene = before.clone();
            edit.apply(&mut scene).ok().map(|()| scene)
        });
        let clay = |scene: &Scene| {
            in_clay(
                scene,
                finding,
                (subject.container == Container::Loose).then_some(&*pixels),
            )
        };
        let views = Views {
            before: clay(&before),
            after: after.as_ref().map(clay),
            finding,
            material,
            is_loose: subject.container == Container::Loose,
        };
        pictures = views.draw(texels.as_ref()).unwrap_or_default();
    }

    let mut map = resize(&pixels, None, thumbnail_size(&pixels), Sampling::default())
        .to_layout(3, BitDepth::U8)
        .into_owned();
    let mut caption = relief.texture.image.name.clone();
    if let Some(texels) = &texels {
        map = outlined(&map, texels);
        caption += ", with the faulty texels outlined";
    }
    pictures.push((caption, map));
    pictures
        .into_iter()
        .map(|(caption, image)| {
            Some(Figure {
                caption,
                jpeg: encode(&image, Format::Jpeg).ok()?,
            })
        })
        .collect()
}

/// The relief of a material that a finding is about.
fn relief_of<'a>(material: &'a Material, finding: &Finding) -> Option<&'a Relief> {
    let is_named = |relief: &&Relief| finding.place.image.as_ref() == Some(&relief.texture.image.name);
    material.relief.iter().chain(&material.clearcoat_relief).find(is_named)
}

fn thumbnail_size(map: &Image) -> [usize; 2] {
    [map.width, map.height].map(|side| (side * SIDE / map.width.max(map.height)).max(1))
}

/// A thumbnail that is white where a finding is, if that is only a part of the map.
fn faulty_texels(scene: &Scene, finding: &Finding, map: &Image) -> Option<Image> {
    let place = &finding.place;
    let size @ [width, height] = thumbnail_size(map);
    let texels = (!place.islands.is_empty() || place.zones.is_some()).then(|| place.texels(scene, size))?;
    Some(Image::from_fn(width, height, BitDepth::U8, |x, y| {
        [f32::from(texels[y * width + x]); 3]
    }))
}

/// The scene in plain grey, with only the objects in a finding's materials shown. A `loose` image lies on a quad.
fn in_clay(scene: &Scene, finding: &Finding, loose: Option<&Image>) -> Scene {
    // The renderer may take a badly damaged map in an MTL's `bump` for heights, where the check did not.
    let as_judged = |mut relief: Relief| {
        if relief.kind == ReliefKind::Bump && finding.code != Code::NotANormalMap {
            relief.kind = ReliefKind::Tangent;
        }
        relief
    };
    let clay = |material: &Material| Material {
        relief: relief_of(material, finding).cloned().map(as_judged),
        color: Vec4::new(0.7, 0.68, 0.65, 1.0),
        ambient: Vec3::splat(0.02),
        specular: Vec3::ZERO,
        double_sided: true,
        ..Material::default()
    };
    let mut scene = Scene {
        objects: scene.objects.clone(),
        materials: scene.materials.iter().map(clay).collect(),
        ..Scene::default()
    };
    scene.settings.shading = Shading::BlinnPhong;
    scene.settings.background = Background::Color(BACKGROUND);
    let is_concerned = |index: &usize| finding.place.materials.iter().any(|material| material.index == *index);
    let mut uncolored = HashMap::new();
    for object in &mut scene.objects {
        let material = object.materials().find(is_concerned);
        object.hidden |= material.is_none();
        object.material = material.unwrap_or(object.material);
        if !object.hidden && !object.mesh.colors.is_empty() {
            let without_colors = || {
                Arc::new(Mesh {
                    colors: Vec::new(),
                    ..Mesh::clone(&object.mesh)
                })
            };
            object.mesh = uncolored
                .entry(Arc::as_ptr(&object.mesh))
                .or_insert_with(without_colors)
                .clone();
        }
    }
    if let Some(image) = loose {
        let mut quad = Object::new(Shape::Quad.mesh(), 0);
        quad.world_from_object = Mat4::from_scale(Vec3::new(image.width as f32 / image.height as f32, 1.0, 1.0));
        scene.objects.push(quad);
    }
    scene
}

/// A finding's objects in clay.
struct Views<'a> {
    before: Scene,
    after: Option<Scene>,
    finding: &'a Finding,
    /// One that has the finding's map.
    material: usize,
    is_loose: bool,
}

impl Views<'_> {
    /// The close-ups and the overview, with their captions.
    fn draw(&self, texels: Option<&Image>) -> Option<Vec<(String, Image)>> {
        let relief_in = |scene: &Scene| scene.materials[self.material].relief.clone();
        let relief = relief_in(&self.before)?;
        let repaired = self
            .after
            .as_ref()
            .and_then(relief_in)
            .filter(|new| new.texture.image != relief.texture.image);
        let texels = texels.filter(|_| self.finding.place.patches.is_empty());
        let (region, mask) = self.region_and_mask(texels, &relief.texture);
        let spot = Fault {
            region: &region,
            texels,
            before: &Map::of(&relief)?,
            after: repaired.as_ref().and_then(Map::of).as_ref(),
        }
        .spot();
        let spot = spot?;
        let mut close = Window::on(&spot, CLEARANCE);
        let mut whole = close.around(&self.before);
        if self.is_loose {
            close.keep_on(&self.before);
        } else if close.span > whole.span {
            close = whole;
        }

        let mut renderer = Renderer::default();
        if let Some(mask) = mask.as_ref().filter(|_| !self.is_loose) {
            // If other parts hide most of the fault, both views cut them away.
            let surface = Window::on(&spot, CUTAWAY_CLEARANCE).centre.z;
            let cutaway = Window {
                centre: close.centre.with_z(surface),
                ..close
            };
            let mut area_in = |window: &Window| {
                Some(
                    marked(&window.render(mask, &mut renderer)?)
                        .filter(|&is_marked| is_marked)
                        .count(),
                )
            };
            if area_in(&cutaway)? > 2 * area_in(&close)? {
                close = cutaway;
                whole.centre.z = surface;
            }
        }
        let mut draw = |scene: &Scene, window: &Window| {
            let image = window.render(scene, &mut renderer)?;
            Some(match &mask {
                Some(mask) => outlined(&image, &window.render(mask, &mut renderer)?),
                None => image,
            })
        };
        let mut pictures = vec![("Now, lit from the upper left".into(), draw(&self.before, &close)?)];
        if let Some(after) = &self.after {
            pictures.push(("After the fix".into(), draw(after, &close)?));
        }
        let overview = draw(&self.before, &whole)?;
        let caption = if mask.is_some() {
            "The close-up is framed in blue, and the fault outlined in orange"
        } else {
            "The close-up is framed in blue; the fault is all over"
        };
        pictures.push((caption.into(), whole.with_frame_of(&close, &overview)));
        Some(pictures)
    }

    /// The faulty triangles, and if the fault is not all over, a scene that is white on them and black elsewhere.
    fn region_and_mask(&self, texels: Option<&Image>, texture: &Texture) -> (Scene, Option<Scene>) {
        const WHITE: usize = 0;
        const BLACK: usize = 1;
        let mut faulty = HashMap::<usize, Vec<bool>>::new();
        for patch in &self.finding.place.patches {
            for &object in &patch.objects {
                let count = self.before.objects[object].mesh.triangles().len();
                let flags = faulty.entry(object).or_insert_with(|| vec![false; count]);
                patch
                    .triangles
                    .iter()
                    .for_each(|&triangle| flags[triangle as usize] = true);
            }
        }
        let mut mask = Scene::default();
        // Instances have the same faulty triangles.
        let mut parts = HashMap::new();
        for (index, object) in self
            .before
            .objects
            .iter()
            .enumerate()
            .filter(|(_, object)| !object.hidden)
        {
            let Some(flags) = faulty.get(&index) else {
                mask.objects.push(Object {
                    material: if faulty.is_empty() { WHITE } else { BLACK },
                    ..object.clone()
                });
                continue;
            };
            for material in [WHITE, BLACK] {
                let part = || Arc::new(part_of(&object.mesh, |triangle| flags[triangle] == (material == WHITE)));
                let mesh = parts
                    .entry((Arc::as_ptr(&object.mesh), object.material, material))
                    .or_insert_with(part)
                    .clone();
                if !mesh.indices.is_empty() {
                    mask.objects.push(Object {
                        mesh,
                        material,
                        ..object.clone()
                    });
                }
            }
        }
        let paint = |color: Vec3| Material {
            color: color.extend(1.0),
            double_sided: true,
            ..Material::default()
        };
        mask.materials = vec![paint(Vec3::ONE), paint(Vec3::ZERO)];
        mask.materials[WHITE].color_texture = texels.map(|texels| Texture {
            image: ImageSource::from_pixels("mask", texels.clone()),
            ..texture.clone()
        });
        mask.settings.pass = Pass::Color;

        let objects: Vec<_> = mask
            .objects
            .iter()
            .filter(|object| object.material == WHITE)
            .cloned()
            .collect();
        let is_partial = texels.is_some() || objects.len() < mask.objects.len();
        (
            Scene {
                objects,
                ..Scene::default()
            },
            is_partial.then_some(mask),
        )
    }
}

/// The `chosen` triangles of a mesh.
fn part_of(mesh: &Mesh, chosen: impl Fn(usize) -> bool) -> Mesh {
    let triangles = mesh.triangles().iter().enumerate().filter(|&(index, _)| chosen(index));
    Mesh {
        positions: mesh.positions.clone(),
        uvs: mesh.uvs.clone(),
        indices: triangles.flat_map(|(_, triangle)| *triangle).collect(),
        ..Mesh::default()
    }
}

/// Whether each pixel of a mask is white, row by row.
fn marked(mask: &Image) -> impl Iterator<Item = bool> {
    (0..mask.width * mask.height).map(|index| mask.pixel(index % mask.width, index / mask.width)[0] > 0.5)
}

/// A picture with a line around what is white in a `mask` of its size.
fn outlined(picture: &Image, mask: &Image) -> Image {
    let Image { width, height, .. } = *picture;
    let is_marked: Vec<_> = marked(mask).collect();
    let near = |centre: usize, side: usize| centre.saturating_sub(OUTLINE_WIDTH)..side.min(centre + OUTLINE_WIDTH + 1);
    Image::from_fn(width, height, BitDepth::U8, |x, y| {
        let is_beside = near(y, height).any(|y| is_marked[y * width..][near(x, width)].contains(&true));
        if is_beside && !is_marked[y * width + x] {
            OUTLINE_COLOR
        } else {
            Vec3::from_slice(&picture.pixel(x, y))
        }
        .to_array()
    })
}
