//! What the readers of every format share: textures, warnings, limits and the list of files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec4;
use indexmap::IndexSet;
use tangentry_io::memory::{Reservation, reserve};
use tangentry_io::{Context, Limits, Link, Resolver, folder_of};
use tangentry_scene::{ImageSource, Material, Relief, Scene};

use crate::edits::with_normal_map;
use crate::link_kind::{LinkKind, is_image};
use crate::polygons::Losses;
use crate::remainder::Remainder;
use crate::udim::{UdimLinks, is_udim};
use crate::{
    Error, Fault, Format, ListedImage, Loaded, MaterialValue, ReadOptions, Slot, TextureUse, Warning, damaged, gltf,
    hidden, label,
};

/// An object takes about as much memory as this many triangles.
const TRIANGLES_PER_OBJECT: u64 = 50;

/// An object, its name, and the copies of both that jobs make.
const OBJECT_BYTES: u64 = 1024;

/// What a parsed JSON object, such as a node, may take in a list that grows by doubling.
const JSON_OBJECT_BYTES: u64 = 512;

/// The memory that reading a file takes, and what is set aside for it.
#[derive(Default)]
struct Estimate {
    /// Going by the file alone.
    parsing_bytes: u64,
    /// For each triangle, in the formats that have no instances.
    triangle_bytes: u64,
    reservation: Reservation,
}

/// The state of reading one file.
pub struct Reader<'a> {
    /// The file.
    pub path: &'a Path,
    /// How it is read.
    pub options: &'a ReadOptions,
    /// Where from, and within which limits.
    pub context: &'a Context,
    /// Finds the files that it refers to.
    pub resolver: Resolver,
    estimate: Mutex<Estimate>,
    images: HashMap<PathBuf, Arc<ImageSource>>,
    warnings: IndexSet<Warning>,
    files: IndexSet<PathBuf>,
    pub(crate) listed_images: Vec<ListedImage>,
    /// What the file holds beyond its scene.
    pub(crate) remainder: Remainder,
    pub(crate) udim_links: UdimLinks,
    /// Whether the scene will be drawn, so that it cannot do without any extension that the file requires.
    pub(crate) needs_materials: bool,
    /// The colour of a surface that has no material.
    pub(crate) bare_color: Vec4,
    /// Triangles that were left out for a position that is not finite.
    pub(crate) non_finite_triangles: usize,
}

impl<'a> Reader<'a> {
    /// Starts on the file at `path`, once the files and folders that `options` name prove to exist.
    pub fn new(path: &'a Path, options: &'a ReadOptions, context: &'a Context) -> Result<Self, Error> {
        let files = &context.files;
        for image in options.images().filter(|image| !is_udim(&image.to_string_lossy())) {
            if !(files.is_file(image) && is_image(files, &files.identity(image))) {
                // The decoder says what is wrong with it.
                ImageSource::from_file(image, context).image_once()?;
            }
        }
        for folder in options.texture_folders.iter().chain(&options.roots) {
            files.require_folder(folder)?;
        }
        context.progress.begin("reading the model", 0)?;
        Ok(Self {
            path,
            options,
            context,
            resolver: options.resolver(path, files),
            estimate: Mutex::default(),
            images: HashMap::new(),
            warnings: IndexSet::new(),
            files: [path.into()].into(),
            listed_images: Vec::new(),
            remainder: Remainder::default(),
            udim_links: UdimLinks::default(),
            needs_materials: true,
            bare_color: Material::BARE_COLOR,
            non_finite_triangles: 0,
        })
    }

    /// The folder that its references start from.
    pub fn folder(&self) -> &'a Path {
        folder_of(self.path)
    }

    /// Notes a warning, once.
    pub fn warn(&mut self, warning: Warning) {
        self.warnings.insert(warning);
    }

    /// Notes what was left out of a mesh.
    pub(crate) fn note_losses(&mut self, losses: Losses) {
        self.non_finite_triangles += losses.non_finite_triangles;
        if losses.has_points_or_lines {
            self.warn(Warning::PointsAndLines);
        }
    }

    /// Follows a reference written in a file in the folder `from`, and notes the file that it leads to.
    pub fn follow(&mut self, from: &Path, reference: &str, kind: LinkKind) -> Link {
        let link = self.resolver.find(from, reference, kind);
        if let Link::ByName(used) = &link {
            self.warn(Warning::Relinked {
                reference: reference.into(),
                used: used.clone(),
            });
        }
        if let Some(path) = link.path() {
            self.refer_to(path);
        }
        link
    }

    /// Notes a file that the model needs.
    pub fn refer_to(&mut self, path: &Path) {
        self.files.insert(path.into());
    }

    /// Notes the image that a reference leads to, if any, though nothing is drawn with it.
    pub fn refer_to_image(&mut self, from: &Path, reference: &str) {
        if let Some(path) = self.resolver.find(from, reference, is_image).path() {
            self.refer_to(path);
        }
    }

    /// The image that a reference in the folder `from` leads to, or `None` after a warning.
    pub fn linked_image(&mut self, from: &Path, reference: &str, user: TextureUse) -> Option<Arc<ImageSource>> {
        // An override that stands in here keeps the transform and strength that go with a dead link.
        if user.slot == Slot::Normal
            && let Some(map) = self.options.normal_map(user.material, &user.material_name)
        {
            self.refer_to_image(from, reference);
            return Some(self.given_image(&map.image));
        }
        if is_udim(reference) {
            return Some(self.udim_links.add(reference, Some(from.into())));
        }
        self.follow_image(from, reference, user)
    }

    /// The same for a reference to one file, whatever the options put in its slot.
    pub(crate) fn follow_image(&mut self, from: &Path, reference: &str, user: TextureUse) -> Option<Arc<ImageSource>> {
        let warning = match self.follow(from, reference, is_image) {
            Link::Direct(path) | Link::ByName(path) => return Some(self.image_file(&path)),
            Link::WrongKind => Warning::NotAnImage {
                reference: reference.into(),
                user,
            },
            link @ (Link::Outside(_) | Link::Dead) => Warning::MissingTexture {
                root: link.missing_root(),
                reference: reference.into(),
                user,
                sought: self.resolver.search_folders(),
            },
        };
        self.warn(warning);
        None
    }

    /// An image, or a set of UDIM tiles, that the user named.
    fn given_image(&mut self, path: &Path) -> Arc<ImageSource> {
        match path.to_string_lossy() {
            name if is_udim(&name) => self.udim_links.add(&name, None),
            _ => self.image_file(path),
        }
    }

    /// The one source for an image file, however often it is used.
    pub fn image_file(&mut self, path: &Path) -> Arc<ImageSource> {
        self.refer_to(path);
        let key = self.context.files.identity(path);
        self.images
            .entry(key)
            .or_insert_with(|| ImageSource::from_file(path, self.context))
            .clone()
    }

    /// Sets memory aside for parsing a file. The factors are about twice the peaks of files with one dense mesh.
    pub(crate) fn reserve_for(&mut self, format: Format, file: &[u8]) -> Result<(), Fault> {
        let length = file.len() as u64;
        let (parsing_bytes, triangle_bytes) = match format {
            Format::Obj => (3 * length, 120),
            Format::Ply => (3 * length, 60),
            Format::Stl => (length, 60),
            Format::Fbx => (16 * length, 0),
            Format::Gltf | Format::Glb => {
                let json = &file[gltf::split(file).map_or(0..0, |chunks| chunks.json)];
                let objects = memchr::memchr_iter(b'{', json).count() as u64;
                (2 * json.len() as u64 + objects * JSON_OBJECT_BYTES, 0)
            }
        };
        self.estimate = Mutex::new(Estimate {
            parsing_bytes,
            triangle_bytes,
            reservation: reserve(parsing_bytes)?,
        });
        Ok(())
    }

    /// Accepts or refuses the size of a scene that is about to be built.
    pub fn check_size(&self, objects: u64, triangles: u64) -> Result<(), Fault> {
        let limits = &self.context.limits;
        limits.check_triangles(triangles)?;
        let limit = limits.max_triangles.max(Limits::default().max_triangles) / TRIANGLES_PER_OBJECT;
        if objects > limit {
            return Err(Fault::TooManyObjects { found: objects, limit });
        }
        let mut estimate = self.estimate.lock().unwrap_or_else(PoisonError::into_inner);
        let meshes = estimate
            .parsing_bytes
            .max(triangles.saturating_mul(estimate.triangle_bytes));
        // Given up first, since it would count against its successor.
        estimate.reservation = Reservation::default();
        estimate.reservation = reserve(meshes.saturating_add(objects.saturating_mul(OBJECT_BYTES)))?;
        Ok(())
    }

    /// Ends the reading of a model, which must have triangles. If UDIM tiles split its scene, the whole one comes too.
    pub(crate) fn finish_model(self, mut scene: Scene) -> Result<(Loaded, Option<Scene>), Error> {
        hidden::show_if_all_hidden(&mut scene.objects);
        // An emission map is mostly black, so without it the factor would make the whole surface glow.
        for warning in &self.warnings {
            if let Warning::MissingTexture { user, .. } | Warning::NotAnImage { user, .. } = warning
                && user.slot == Slot::Emission
            {
                scene.materials[user.material].emission = glam::Vec3::ZERO;
            }
        }
        if !scene.objects.is_empty() {
            self.finish_tiles(scene)
        } else if self.non_finite_triangles == 0 {
            Err(Fault::NoTriangles.at(self.path))
        } else {
            Err(damaged!("every triangle has a position that is not a finite number").at(self.path))
        }
    }

    /// Applies the options' normal maps, follows UDIM links and gathers the result.
    pub fn finish(self, scene: Scene) -> Result<Loaded, Error> {
        self.finish_tiles(scene).map(|(loaded, _)| loaded)
    }

    fn finish_tiles(mut self, mut scene: Scene) -> Result<(Loaded, Option<Scene>), Error> {
        self.change_materials(&mut scene).map_err(|fault| fault.at(self.path))?;
        let untiled = self
            .split_tiles(&scene)
            .map(|tiled| std::mem::replace(&mut scene, tiled));
        if self.non_finite_triangles > 0 {
            self.warn(Warning::NonFinitePositions {
                count: self.non_finite_triangles,
            });
        }
        self.files.extend(self.resolver.unfollowed().iter().cloned());
        let loaded = Loaded {
            scene,
            warnings: Vec::from_iter(self.warnings),
            files: Vec::from_iter(self.files),
            images: self.listed_images,
        };
        Ok((loaded, untiled))
    }

    fn change_materials(&mut self, scene: &mut Scene) -> Result<(), Fault> {
        let options = self.options;
        let materials = scene.materials.iter().enumerate();
        let known: Vec<_> = materials
            .map(|(index, material)| label(index, &material.name))
            .collect();
        let of_maps = options.normal_maps.iter().map(|map| &map.material);
        let named = of_maps.chain(options.settings.iter().map(|setting| &setting.material));
        if let Some(name) = named.flatten().find(|name| !known.contains(name)).cloned() {
            return Err(Fault::NoSuchMaterial { name, known });
        }
        for (index, material) in scene.materials.iter_mut().enumerate() {
            if let Some(map) = self.options.normal_map(index, &material.name) {
                material.relief = Some(Relief {
                    green: map.green,
                    ..with_normal_map(material, self.given_image(&map.image))
                });
            }
        }
        for setting in &options.settings {
            for index in 0..scene.materials.len() {
                if setting.is_for(index, &scene.materials[index].name) {
                    self.set_material(scene, index, &setting.value);
                }
            }
        }
        Ok(())
    }

    fn set_material(&mut self, scene: &mut Scene, material: usize, value: &MaterialValue) {
        match (value, &mut scene.materials[material].relief) {
            (MaterialValue::Texture(slot, image), _) => {
                slot.fill(scene, material, self.given_image(image).into());
                // The link that it stands in for no longer matters.
                self.warnings.retain(|warning| match warning {
                    Warning::MissingTexture { user, .. } | Warning::NotAnImage { user, .. } => {
                        (user.material, user.slot) != (material, *slot)
                    }
                    _ => true,
                });
            }
            (MaterialValue::Green(green), Some(relief)) => relief.green = *green,
            (MaterialValue::Strength(strength), Some(relief)) => relief.strength = *strength,
            (_, None) => {}
        }
    }
}

/// A node's name, cut short since each of its objects has a copy.
pub fn object_name(name: &str) -> String {
    const MAX_BYTES: usize = 256;
    name[..name.floor_char_boundary(MAX_BYTES)].into()
}
