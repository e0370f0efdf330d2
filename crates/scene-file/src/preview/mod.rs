//! A loose image, shown on a shape with the other maps of its set.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use tangentry_formats::{Loaded, MapName, MapRole, Reader};
use tangentry_io::options::switch;
use tangentry_io::{Context, Files, Listing, folder_of};
use tangentry_maps::evidence::{Kind, Survey};
use tangentry_maps::height::BUMP_DEPTH;
use tangentry_maps::{Green, Image, is_image_path};
use tangentry_scene::{Channel, ImageData, ImageSource, Material, Object, Relief, ReliefKind, Scene, Shape, Texture};

use crate::error::Error;
use crate::options::OpenOptions;
use crate::toml_file::Description;

/// Light from all round flattens relief, so the key light is left to do most of the work.
const SKY_INTENSITY: f32 = 0.75;
/// Degrees from which a torus shows its hole.
const TORUS_ELEVATION: f32 = 40.0;

/// How a loose image was taken. Its `Display` is a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct ImagePreview {
    /// The image and those found beside it, by what each is used as.
    #[serde(serialize_with = "lossy_maps")]
    pub maps: BTreeMap<MapRole, PathBuf>,
    /// Which way green is taken to point in the normal map, if there is one.
    pub green: Green,
}

impl ImagePreview {
    /// The shape's colour where no map gives one: a grey on which a relief's shading shows.
    pub const COLOR: Vec4 = Vec4::new(0.4, 0.4, 0.4, 1.0);
    /// Its roughness likewise: a satin on which a relief's highlights show.
    pub const ROUGHNESS: f32 = 0.42;
}

fn lossy_maps<S: serde::Serializer>(maps: &BTreeMap<MapRole, PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(maps.iter().map(|(role, path)| (role, path.to_string_lossy())))
}

impl fmt::Display for ImagePreview {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let part = |(role, path): (&MapRole, &PathBuf)| {
            let name = path.file_name().unwrap_or_default().display();
            match (role, self.green) {
                (MapRole::Normal, Green::Up) => format!("{name} as an OpenGL (green up) normal map"),
                (MapRole::Normal, Green::Down) => format!("{name} as a DirectX (green down) normal map"),
                (MapRole::Height, _) if self.maps.contains_key(&MapRole::Normal) => {
                    format!("{name} as the heights for {}", switch("parallax"))
                }
                _ => format!("{name} as {role}"),
            }
        };
        write!(
            f,
            "showing {}",
            self.maps.iter().map(part).collect::<Vec<_>>().join(", ")
        )
    }
}

pub(crate) fn read(
    path: &Path,
    options: &OpenOptions,
    context: &Context,
) -> Result<(Loaded, Description, ImagePreview), Error> {
    let read = options.read_options();
    let mut reader = Reader::new(path, &read, context)?;
    let image = reader.image_file(path).image()?;
    let name = MapName::of(path);
    let mut maps = find_set(&context.files, path, role_of(&image, name.role), &name.set);
    let found_green = || {
        let path = maps.get(&MapRole::Normal)?;
        let by_pixels = reader
            .image_file(path)
            .image()
            .ok()
            .and_then(|image| green_of_pixels(&image));
        by_pixels.or(MapName::of(path).green)
    };
    let mut green = options.green.or_else(found_green).unwrap_or_default();

    let label = path.file_stem().unwrap_or_default().to_string_lossy();
    let sources = maps.iter().map(|(&role, path)| (role, reader.image_file(path)));
    let (mut scene, description) = on_shape(options.shape, &label, &image, sources, green);

    if let Some(given) = read.normal_maps.iter().max_by_key(|map| map.material.is_some()) {
        maps.remove(&MapRole::Height);
        scene.materials[0].height_texture = None;
        maps.insert(MapRole::Normal, given.image.clone());
        green = options.green.unwrap_or_default();
    }
    Ok((reader.finish(scene)?, description, ImagePreview { maps, green }))
}

pub(crate) fn of_pixels(image: Arc<Image>, options: &OpenOptions) -> (Scene, Description) {
    let green = options.green.or_else(|| green_of_pixels(&image)).unwrap_or_default();
    let source = ImageSource::new("image", ImageData::Pixels(image.clone()), Default::default());
    on_shape(options.shape, "image", &image, [(role_of(&image, None), source)], green)
}

/// A shape with `maps`, in the proportions of `image`.
fn on_shape(
    shape: Shape,
    label: &str,
    image: &Image,
    maps: impl IntoIterator<Item = (MapRole, Arc<ImageSource>)>,
    green: Green,
) -> (Scene, Description) {
    let (scale, repeats) = fit(shape, image.width as f32 / image.height as f32);
    let mut material = Material {
        name: label.to_string(),
        double_sided: shape == Shape::Quad,
        color: ImagePreview::COLOR,
        roughness: ImagePreview::ROUGHNESS,
        ..Material::default()
    };

    for (role, source) in maps {
        let texture = Texture {
            image_from_uv: Affine2::from_scale(repeats),
            ..source.into()
        };
        apply(&mut material, role, texture, green);
    }
    let object = Object {
        world_from_object: glam::Mat4::from_scale(scale),
        ..Object::new(shape.mesh(), 0)
    };
    let mut scene = Scene {
        objects: vec![object],
        materials: vec![material],
        ..Scene::default()
    };
    scene.environment.intensity = SKY_INTENSITY;
    match shape {
        Shape::Quad => {
            scene.camera.azimuth = 0.0;
            scene.camera.elevation = 0.0;
        }
        Shape::Torus => scene.camera.elevation = TORUS_ELEVATION,
        _ => {}
    }
    (scene, Description::of_shape(shape, scale, label))
}

fn green_of_pixels(image: &Image) -> Option<Green> {
    Survey::of(image).curl(image)?.green()
}

/// The pixels decide where the name says nothing, and between a normal map and a height map.
fn role_of(image: &Image, named: Option<MapRole>) -> MapRole {
    match (named, Survey::of(image).kind) {
        (None | Some(MapRole::Normal | MapRole::Height), Kind::Height) => MapRole::Height,
        (None, Kind::Color) => MapRole::Color,
        (None, _) | (Some(MapRole::Height), Kind::Tangent) => MapRole::Normal,
        (Some(role), _) => role,
    }
}

/// The names of a folder's images, by the set that they say they belong to.
struct ImagesBySet(HashMap<String, Vec<PathBuf>>);

impl ImagesBySet {
    fn new(listing: &Listing) -> Self {
        let mut sets = HashMap::<_, Vec<_>>::new();
        for name in listing.names() {
            if is_image_path(name) && !name.to_string_lossy().starts_with('.') {
                sets.entry(MapName::of(name).set).or_default().push(name.clone());
            }
        }
        Self(sets)
    }
}

/// The image, and a file of its set beside it for each other role.
fn find_set(files: &Files, path: &Path, role: MapRole, set: &str) -> BTreeMap<MapRole, PathBuf> {
    let folder = folder_of(path);
    let mut siblings = Vec::new();
    let sets = files.listing(folder).index(ImagesBySet::new);
    for file in sets.0.get(set).into_iter().flatten().map(|name| folder.join(name)) {
        if file.file_name() != path.file_name() && files.is_file(&file) && files.may_accompany(path, &file) {
            siblings.push((MapName::of(&file), file));
        }
    }
    siblings.sort_by_key(|(name, file)| {
        (
            name.green == Some(Green::Down),
            file.extension() != path.extension(),
            file.clone(),
        )
    });
    let mut maps = BTreeMap::from([(role, path.to_owned())]);
    for (name, file) in siblings {
        if let Some(role) = name.role {
            maps.entry(role).or_insert(file);
        }
    }
    // Heights that were asked for are the relief. Beside a normal map they serve for parallax alone.
    if role == MapRole::Height {
        maps.remove(&MapRole::Normal);
    }
    maps
}

/// The shape's scale and the image's repeats that keep texels about square.
fn fit(shape: Shape, aspect: f32) -> (Vec3, Vec2) {
    let round = |girth: f32| (Vec3::ONE, Vec2::new((girth / aspect).round().max(1.0), 1.0));
    match shape {
        Shape::Quad => (Vec3::new(aspect, 1.0, 1.0), Vec2::ONE),
        Shape::Cube => (Vec3::ONE, Vec2::ONE),
        Shape::Sphere => round(2.0),
        Shape::Cylinder | Shape::Torus => round(3.0),
    }
}

/// Roles come in their declared order, so a map of its own replaces a channel of a packed one.
fn apply(material: &mut Material, role: MapRole, texture: Texture, green: Green) {
    use MapRole::*;
    let channel = |packed| Some((texture.clone(), if role < Roughness { packed } else { Channel::Red }));
    if matches!(role, OcclusionRoughnessMetallic | Occlusion) {
        material.occlusion_texture = channel(Channel::Red);
    }
    if matches!(role, OcclusionRoughnessMetallic | MetallicRoughness | Roughness) {
        material.roughness = 1.0;
        material.roughness_texture = channel(Channel::Green);
    }
    if matches!(role, OcclusionRoughnessMetallic | MetallicRoughness | Metallic) {
        material.metallic = 1.0;
        material.metallic_texture = channel(Channel::Blue);
    }
    match role {
        Normal => {
            material.relief = Some(Relief {
                green,
                ..texture.into()
            })
        }
        Height if material.relief.is_some() => material.height_texture = Some(texture),
        Height => {
            material.relief = Some(Relief {
                kind: ReliefKind::Height { depth: BUMP_DEPTH },
                ..texture.into()
            })
        }
        Color => {
            material.color = Vec4::ONE;
            material.color_texture = Some(texture);
        }
        _ => {}
    }
}
