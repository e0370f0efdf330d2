//! What a check is given: a scene, and what is known of the files that it came from.

use std::path::PathBuf;
use std::sync::Arc;

use tangentry_maps::names::says_normal_map;
use tangentry_maps::profile::TexelZ;
use tangentry_maps::{Green, Image, Packing, Target};
use tangentry_scene::{ImageSource, Material, Relief, Scene, Texture};

use crate::options::CheckOptions;
use crate::place::MaterialName;

/// Something to check. An image is a scene of one material and no objects.
#[derive(Clone)]
#[non_exhaustive]
pub struct Subject {
    /// What the report calls it; empty for a scene or an image in memory.
    pub path: PathBuf,
    /// What holds its maps.
    pub container: Container,
    /// Its meshes and materials.
    pub scene: Scene,
    /// What lies beside its images.
    pub surroundings: Arc<dyn Surroundings>,
    /// Its references that led to no usable file.
    pub broken_links: Vec<BrokenLink>,
    /// The files that were used in place of dead links, in words.
    pub relinked: Vec<String>,
    /// The convention that an image's new name states. It holds where no target or engine has a say.
    pub output_green: Option<Green>,
    /// Whether it was met in a folder, and not asked for by name.
    pub is_found_in_folder: bool,
    /// Whether an engine's project gives the model its materials, so that its own links are not followed.
    pub has_engine_materials: bool,
    /// The engine whose project holds it, which is the target unless the options name one.
    pub project_target: Option<Target>,
}

/// What holds a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// Nothing: it is an image on its own.
    Loose,
    /// A glTF file, whose maps are green-up for every engine.
    Gltf,
    /// A model of another format, whose tangents engines compute for themselves.
    OtherModel,
    /// A scene file, or a scene in memory.
    Scene,
}

/// Answers what a check asks about the files beside an image. It is asked only as far as needed.
pub trait Surroundings: Send + Sync {
    /// What each engine that keeps settings for the image is told to do with it.
    fn import_settings(&self, _image: &ImageSource) -> Vec<ImportSettings> {
        Vec::new()
    }

    /// Whether a material of its project takes the image for a colour.
    fn is_used_as_color(&self, _image: &ImageSource) -> bool {
        false
    }

    /// Whether it lies in a project in which no material takes it for a tangent-space map.
    fn is_never_used_as_normal_map(&self, _image: &ImageSource) -> bool {
        false
    }

    /// Whether the image's file tells a GPU to apply the sRGB curve.
    fn is_tagged_srgb(&self, _image: &ImageSource) -> bool {
        false
    }

    /// Whether a material of its project gives it a negative strength.
    fn is_negated_by_material(&self, _image: &ImageSource) -> bool {
        false
    }

    /// Another texture of the same material, which is named like it or which a project's material puts with it.
    fn companion(&self, _image: &ImageSource, _companion: Companion) -> Option<Arc<Image>> {
        None
    }

    /// The pictures beside it whose names leave open that they are its colour texture, if they are few.
    fn nearby_pictures(&self, _image: &ImageSource) -> Vec<Arc<ImageSource>> {
        Vec::new()
    }

    /// Whether there is a file whose name differs only in the convention that it states.
    fn has_twin(&self, _image: &ImageSource) -> bool {
        false
    }
}

/// A texture of the same material as a normal map, in which cavities are dark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Companion {
    /// Grey heights. Some such files hold depths, in which cavities are bright.
    Height,
    /// Grey ambient occlusion.
    Occlusion,
    /// The base colour, which follows the relief loosely.
    Color,
}

/// The surroundings of what is in memory.
struct Alone;

impl Surroundings for Alone {}

/// How an engine imports an image.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportSettings {
    /// The engine.
    pub engine: Target,
    /// The name of the file that holds the settings.
    pub file_name: String,
    /// Whether it flips green.
    pub flips_green: bool,
    /// Whether it applies the sRGB curve as it samples.
    pub decodes_srgb: bool,
    /// Whether it took the image out of a model.
    pub is_extracted: bool,
    /// What it takes the image for.
    pub role: Role,
}

impl ImportSettings {
    /// Whether they are the target's own, or there is none.
    pub fn applies_to(&self, target: Option<Target>) -> bool {
        match target {
            None => true,
            Some(Target::UnityBuiltin) => self.engine == Target::Unity,
            Some(target) => self.engine == target,
        }
    }

    /// Once they take the image for a normal map.
    pub(crate) fn as_normal_map(&self) -> Self {
        Self {
            decodes_srgb: false,
            role: Role::NormalMap,
            ..self.clone()
        }
    }
}

/// What an engine takes an image for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The settings do not say.
    Unstated,
    /// A normal map.
    NormalMap,
    /// Something else, such as a sprite or a lightmap.
    Other,
    /// Heights, from which it makes a normal map.
    Heights,
    /// It rearranges the channels, so the file is not what is rendered.
    Converted,
}

/// The best reason to take an image for a normal map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    /// A material's slot.
    Slot,
    /// An import setting. It may be left over from an earlier use.
    Setting,
    /// Its name.
    Name,
    /// The user asked for it to be checked.
    User,
    /// There is none.
    None,
}

/// Which channels an engine takes a normal from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sampling {
    /// Red, green and blue, as glTF specifies and Blender does.
    Rgb,
    /// Red and green, as in Godot and Unreal.
    RedAndGreen,
    /// Green, and red or alpha, as in Unity.
    RedOrAlphaAndGreen,
    /// The engine is not known.
    Unknown,
}

impl Sampling {
    pub fn rebuilds_z(self) -> bool {
        matches!(self, Self::RedAndGreen | Self::RedOrAlphaAndGreen)
    }

    /// Whether it gets the right normals from a packing, as far as is known.
    pub fn reads(self, packing: Packing) -> bool {
        match self {
            Self::Rgb => packing.stores_z(),
            Self::RedAndGreen => !packing.uses_alpha(),
            Self::RedOrAlphaAndGreen | Self::Unknown => true,
        }
    }
}

/// A model's reference that led to no usable file.
#[derive(Clone, Debug, PartialEq)]
pub struct BrokenLink {
    /// The reference as it is written.
    pub reference: String,
    /// What the reader said of it.
    pub description: String,
    /// Whether there is a file, but of another kind.
    pub is_wrong_kind: bool,
    /// The material that has it as a texture, unless it is a material library.
    pub material: Option<MaterialName>,
    /// Whether that texture is the normal map.
    pub is_normal_map: bool,
}

/// The convention that a map should hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// Which way green should point.
    pub green: Green,
    /// Who says so, or `None` if nobody does and `green` is only the default.
    pub by: Option<Authority>,
}

/// What sets the convention that a map should hold.
#[derive(Clone, Debug, PartialEq)]
pub enum Authority {
    /// Its material.
    Material,
    /// The glTF specification.
    Gltf,
    /// The import settings in the file of this name.
    ImportSettings(String),
    /// The target that was asked for, or else the engine that imports it.
    Target(Target),
    /// The target of a model for which none was asked.
    DefaultTarget,
    /// The name that it is being given.
    OutputName,
}

impl Expectation {
    /// For an image with these `settings`, whose material reads it as `declared`.
    pub fn new(container: Container, target: Option<Target>, settings: &[ImportSettings], declared: Green) -> Self {
        let by = |green, authority| Self {
            green,
            by: Some(authority),
        };
        if let Some(settings) = settings.iter().find(|it| it.applies_to(target) && it.flips_green) {
            by(Green::Down, Authority::ImportSettings(settings.file_name.clone()))
        } else if declared == Green::Down {
            by(declared, Authority::Material)
        } else if container == Container::Gltf {
            by(Green::Up, Authority::Gltf)
        } else if let Some(target) = target.or(settings.first().map(|settings| settings.engine)) {
            by(target.green(), Authority::Target(target))
        } else if container == Container::Loose {
            Self {
                green: Green::Up,
                by: None,
            }
        } else {
            by(Green::Up, Authority::DefaultTarget)
        }
    }

    /// This, or else what an output's name states.
    pub fn or_named(self, output_green: Option<Green>) -> Self {
        match output_green {
            Some(green) if self.by.is_none() => Self {
                green,
                by: Some(Authority::OutputName),
            },
            _ => self,
        }
    }
}

impl Subject {
    /// A scene with nothing beside it.
    pub fn of_scene(scene: Scene, container: Container) -> Self {
        Self {
            path: PathBuf::new(),
            container,
            scene,
            surroundings: Arc::new(Alone),
            broken_links: Vec::new(),
            relinked: Vec::new(),
            output_green: None,
            is_found_in_folder: false,
            has_engine_materials: false,
            project_target: None,
        }
    }

    /// An image with nothing beside it.
    pub fn of_image(source: Arc<ImageSource>) -> Self {
        let material = Material {
            relief: Some(Texture::from(source).into()),
            ..Material::default()
        };
        Self::of_scene(
            Scene {
                materials: vec![material],
                ..Scene::default()
            },
            Container::Loose,
        )
    }

    /// The best reason to take one of its images, which has this name and these settings, for a normal map.
    pub(crate) fn claim(&self, name: &str, settings: &[ImportSettings]) -> Claim {
        if self.container != Container::Loose {
            Claim::Slot
        } else if says_normal_map(name) {
            Claim::Name
        } else if settings
            .iter()
            .any(|it| matches!(it.role, Role::NormalMap | Role::Heights))
        {
            Claim::Setting
        } else if self.is_found_in_folder {
            Claim::None
        } else {
            Claim::User
        }
    }

    /// How an image with these settings is sampled.
    pub(crate) fn sampling(&self, target: Option<Target>, settings: &[ImportSettings]) -> Sampling {
        match target.or(settings.first().map(|settings| settings.engine)) {
            _ if self.container == Container::Gltf => Sampling::Rgb,
            Some(Target::Unity | Target::UnityBuiltin) => Sampling::RedOrAlphaAndGreen,
            Some(engine) if engine.profile().z == TexelZ::Stored => Sampling::Rgb,
            Some(_) => Sampling::RedAndGreen,
            None => Sampling::Unknown,
        }
    }

    /// Whether a relief is one of a download's two conventions, which nothing is known to use.
    pub(crate) fn is_unused_twin(&self, relief: &Relief) -> bool {
        self.container == Container::Loose
            && self.is_found_in_folder
            && self.surroundings.has_twin(&relief.texture.image)
    }

    /// The convention that one of its reliefs should hold.
    pub fn expectation(&self, relief: &Relief, options: &CheckOptions) -> Expectation {
        let settings = self.surroundings.import_settings(&relief.texture.image);
        Expectation::new(
            self.container,
            options.target.or(self.project_target),
            &settings,
            relief.green,
        )
        .or_named(self.output_green)
    }
}
