//! A scene as a new OBJ file and its material library.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use glam::{Affine2, Mat4, Vec3};
use rayon::prelude::*;
use tangentry_maps::linear_to_srgb;
use tangentry_scene::{Alpha, Channel, Material, Mesh, Scene, Texture, Wrap};

use super::faces::Numbering;
use crate::classic::flip_transform;
use crate::hidden;
use crate::output::Output;
use crate::pictures::{Content, Picture, or_warn};
use crate::vertices::transformed;

/// Appends a line to a `String`, which cannot fail.
macro_rules! line {
    ($text:expr, $($format:tt)*) => {{ let _ = writeln!($text, $($format)*); }};
}

/// A name that stays on its line.
pub fn one_line(name: &str) -> String {
    name.replace(char::is_control, " ").trim().into()
}

/// The bytes of the OBJ file, with every object in world space.
pub fn export(scene: &Scene, output: &mut Output) -> Vec<u8> {
    let names = unique_names(&scene.materials);
    let mut library = Library { text: String::new(), output, references: HashMap::new() };
    scene.materials.iter().zip(&names).for_each(|(material, name)| library.add(material, name));
    let library = library.text.into_bytes();
    let mut text = format!("mtllib {}\n", output.companion("", "mtl", library));
    let (mut counts, by_name) = ([1; 3], hidden::by_name(scene.objects.iter().map(|object| &*object.name)));
    for (index, object) in scene.objects.iter().enumerate() {
        if object.hidden && !by_name[index] {
            output.not_carried("invisible objects", "OBJ cannot hide them");
            continue;
        }
        let name = if object.name.is_empty() { format!("object_{index}") } else { one_line(&object.name) };
        line!(text, "o {name}\nusemtl {}", names[object.material]);
        let mesh = match object.world_from_object {
            placement if placement == Mat4::IDENTITY => Cow::Borrowed(&*object.mesh),
            placement => Cow::Owned(transformed(&object.mesh, placement)),
        };
        add_mesh(&mut text, &mesh, uv_set(&scene.materials[object.material]), &mut counts);
    }
    text.into_bytes()
}

fn unique_names(materials: &[Material]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(index, material): (usize, &Material)| {
        let mut name = if material.name.is_empty() { format!("material_{index}") } else { one_line(&material.name) };
        while name.is_empty() || !taken.insert(name.clone()) {
            name = format!("{name}_{index}");
        }
        name
    };
    materials.iter().enumerate().map(name).collect()
}

/// The one UV set that is written: the normal map's, or else the first texture's.
fn uv_set(material: &Material) -> usize {
    material.textures().next().map_or(0, |texture| texture.uv_set)
}

/// Appends a line or more for each item, formatted in parallel.
fn lines<T: Sync>(text: &mut String, items: &[T], format: impl Fn(&mut String, &T) + Sync) {
    let block = |items: &[T]| {
        items.iter().fold(String::new(), |mut text, item| {
            format(&mut text, item);
            text
        })
    };
    text.extend(items.par_chunks(1 << 14).map(block).collect::<Vec<_>>());
}

/// `next` holds the numbers of the next position, UV and normal.
fn add_mesh(text: &mut String, mesh: &Mesh, uv_set: usize, next: &mut [usize; 3]) {
    // Vertices at one place share a position, so that an editor finds the surface joined across its seams.
    let mut points = Numbering::default();
    let key = |vertex: usize| {
        (mesh.positions[vertex].map(f32::to_bits), mesh.colors.get(vertex).map(|it| it.map(f32::to_bits)))
    };
    let point_of: Vec<_> = (0..mesh.positions.len()).map(|vertex| points.number(key(vertex))).collect();
    lines(text, &points.keys, |text, (position, color)| match (position.map(f32::from_bits), color) {
        ([x, y, z], None) => line!(text, "v {x} {y} {z}"),
        ([x, y, z], Some(color)) => {
            let [red, green, blue, _] = color.map(|bits| linear_to_srgb(f32::from_bits(bits)));
            line!(text, "v {x} {y} {z} {red} {green} {blue}");
        }
    });
    let uvs = mesh.uv_set(uv_set).unwrap_or_default();
    lines(text, uvs, |text, [u, v]| line!(text, "vt {u} {}", 1.0 - v));
    lines(text, &mesh.normals, |text, [x, y, z]| line!(text, "vn {x} {y} {z}"));
    if mesh.normals.is_empty() {
        line!(text, "s off");
    }
    lines(text, &faces(mesh), |text, (corners, count)| {
        text.push('f');
        for vertex in corners[..*count].iter().map(|&vertex| vertex as usize) {
            let [point, uv, normal] = [next[0] + point_of[vertex], next[1] + vertex, next[2] + vertex];
            let _ = match (uvs.is_empty(), mesh.normals.is_empty()) {
                (true, true) => write!(text, " {point}"),
                (false, true) => write!(text, " {point}/{uv}"),
                (true, false) => write!(text, " {point}//{normal}"),
                (false, false) => write!(text, " {point}/{uv}/{normal}"),
            };
        }
        text.push('\n');
    });
    *next = [next[0] + points.keys.len(), next[1] + uvs.len(), next[2] + mesh.normals.len()];
}

/// The corners of each face and their number, with quads joined again.
fn faces(mesh: &Mesh) -> Vec<([u32; 4], usize)> {
    let (mut faces, mut quads, mut triangles) =
        (Vec::new(), mesh.quads.iter().peekable(), (0..).zip(mesh.triangles()).peekable());
    while let Some((number, &[a, b, c])) = triangles.next() {
        let partner = triangles.peek().filter(|_| quads.next_if_eq(&&number).is_some());
        let quad = partner.and_then(|(_, partner)| join([a, b, c], **partner));
        triangles.next_if(|_| quad.is_some());
        faces.push(quad.map_or(([a, b, c, c], 3), |quad| (quad, 4)));
    }
    faces
}

/// The quad of two triangles that share an edge, starting where the first does.
fn join([a, b, c]: [u32; 3], other: [u32; 3]) -> Option<[u32; 4]> {
    let beyond =
        |from, to| (0..3).find(|&at| (other[at], other[(at + 1) % 3]) == (to, from)).map(|at| other[(at + 2) % 3]);
    (beyond(c, a).map(|d| [a, b, c, d])).or(beyond(b, c).map(|d| [a, b, d, c])).or(beyond(a, b).map(|d| [a, d, b, c]))
}

/// The options of a texture statement that place and wrap it, each with a space after it.
pub fn placement(texture: &Texture) -> String {
    let Affine2 { matrix2, translation } = flip_transform(texture.image_from_uv);
    let mut options = String::from(if texture.sampler.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" });
    if texture.image_from_uv != Affine2::IDENTITY {
        options += &format!("-o {} {} 0 -s {} {} 1 ", translation.x, translation.y, matrix2.x_axis.x, matrix2.y_axis.y);
    }
    options
}

struct Library<'a, 'o> {
    text: String,
    output: &'a mut Output<'o>,
    /// The file of each image, by a description of how it was made.
    references: HashMap<String, Option<String>>,
}

impl Library<'_, '_> {
    fn add(&mut self, material: &Material, name: &str) {
        line!(self.text, "newmtl {name}");
        let colors = [("Kd", material.color.truncate()), ("Ks", material.specular), ("Ke", material.emission)];
        colors.iter().for_each(|(keyword, Vec3 { x, y, z })| line!(self.text, "{keyword} {x} {y} {z}"));
        let opacity = if material.alpha == Alpha::Opaque { 1.0 } else { material.color.w };
        let Material { shininess, roughness, metallic, .. } = material;
        line!(self.text, "Ns {shininess}\nPr {roughness}\nPm {metallic}\nd {opacity}\nillum 2");
        let emission = material.emission_texture.as_ref().filter(|_| material.emission != Vec3::ZERO);
        let textures = [
            ("map_Kd", material.color_texture.as_ref()),
            ("map_Ks", material.specular_texture.as_ref()),
            ("map_Ke", emission),
        ];
        for (keyword, texture) in textures.into_iter().filter_map(|(keyword, texture)| Some((keyword, texture?))) {
            self.map(keyword, texture, Content::Color);
        }
        let own_alpha = material.color_texture.clone().map(|texture| (texture, Channel::Alpha));
        let cutout = material.opacity_texture.clone().or(own_alpha).filter(|_| material.alpha != Alpha::Opaque);
        self.channel("map_d", &cutout, 1.0);
        self.channel("map_Pr", &material.roughness_texture, *roughness);
        self.channel("map_Pm", &material.metallic_texture, *metallic);
        self.channel("map_ao", &material.occlusion_texture, 1.0);
        if let Some(relief) = &material.relief {
            let key = format!("{:p} {:?} {:?}", relief.texture.image, relief.kind, relief.green);
            // Blender looks for a normal map in the one place, and three.js in the other.
            for keyword in ["norm", "map_Bump"] {
                let start = format!("{keyword} -bm {}", relief.strength);
                self.statement(&start, &relief.texture, key.clone(), |output| Picture::of_relief(relief, output));
            }
        }
        let turned =
            |it: &Texture| it.image_from_uv.matrix2.x_axis.y != 0.0 || it.image_from_uv.matrix2.y_axis.x != 0.0;
        if material.textures().any(|texture| turned(texture) || texture.uv_set != uv_set(material)) {
            self.output
                .not_carried(format!("the placement of textures in {name:?}"), "OBJ has one UV set and cannot turn it");
        }
        self.text.push('\n');
    }

    fn channel(&mut self, keyword: &str, channel: &Option<(Texture, Channel)>, gain: f32) {
        let Some((texture, channel)) = channel else { return };
        let channel = ["", " -imfchan g", " -imfchan b", " -imfchan m"][*channel as usize];
        let gain = if gain == 1.0 { String::new() } else { format!(" -mm 0 {gain}") };
        self.map(&format!("{keyword}{channel}{gain}"), texture, Content::Data);
    }

    fn map(&mut self, start: &str, texture: &Texture, content: Content) {
        let key = format!("{:p}", texture.image);
        self.statement(start, texture, key, |output| Picture::of(&texture.image, content, output).map(Some));
    }

    fn statement(
        &mut self,
        start: &str,
        texture: &Texture,
        key: String,
        picture: impl FnOnce(&mut Output) -> Result<Option<Picture>, tangentry_maps::Error>,
    ) {
        let save = || Some(or_warn(picture(self.output), self.output)??.reference(self.output));
        if let Some(reference) = self.references.entry(key).or_insert_with(save) {
            line!(self.text, "{start} {}{}", placement(texture), one_line(reference));
        }
    }
}
