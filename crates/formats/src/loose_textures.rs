//! Matching the images that lie beside a model to its materials, by their names.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tangentry_io::{Files, Listing, folder_of, texture_folders_in};
use tangentry_maps::{Green, is_image_path};
use tangentry_scene::Scene;

use crate::texture_names::{MapName, MapRole, words};
use crate::{ReadOptions, Slot, is_model_path, label};

/// Words that say only that a name is a texture's, a material's or a mesh's.
const FILLERS: [&str; 8] = ["t", "tex", "m", "mi", "mat", "mtl", "material", "sm"];

/// An image that a model does not link to, and the empty slot that its name suits.
#[derive(Clone, Debug, PartialEq)]
pub struct LooseTexture {
    /// The material's name, or the number of one that has no name.
    pub material: String,
    /// The slot.
    pub slot: Slot,
    /// The image file.
    pub image: PathBuf,
}

/// How well an image's name suits a material, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The model has one material, and nothing else that the image could belong to lies there.
    Alone,
    /// The model has one material, and the image has the model's name.
    Model,
    /// It holds the material's name, of so many letters.
    Part(usize),
    Exact,
}

/// The images near the model at `path` whose names suit an empty slot. `linked` are the files that it already uses.
pub fn loose_textures(
    path: &Path,
    scene: &Scene,
    linked: &[PathBuf],
    options: &ReadOptions,
    files: &Files,
) -> Vec<LooseTexture> {
    let with_uvs = scene.visible().filter(|object| object.mesh.uv_set(0).is_some());
    let materials: BTreeSet<_> = with_uvs.map(|object| object.material).collect();
    let names: Vec<_> = materials
        .iter()
        .map(|&index| (index, telling_words(&scene.materials[index].name)))
        .collect();
    let model_name = telling_words(&path.file_stem().unwrap_or_default().to_string_lossy());
    let nearby = Nearby::new(path, linked, options, files);
    let is_alone = files.listing(folder_of(path)).index(NamedMaps::new).model_count == 1 && nearby.has_one_set();
    let images: Vec<_> = if is_alone {
        nearby.all().collect()
    } else {
        let wanted = names.iter().map(|(_, name)| name).chain([&model_name]);
        wanted.flat_map(|name| nearby.named(name.concat())).collect()
    };

    let mut candidates = BTreeMap::<_, Vec<_>>::new();
    for &(name, ref image) in &images {
        let set = telling_words(&name.set);
        let by_model = fit(&set, &model_name).map(|_| Fit::Model);
        let fallback = by_model.or(is_alone.then_some(Fit::Alone)).filter(|_| names.len() == 1);
        let fits = names.iter().map(|(index, name)| (*index, fit(&set, name).or(fallback)));
        // `Body` does not take the maps of `Body Armor`.
        let Some(best) = fits.clone().filter_map(|(_, fit)| fit).max() else {
            continue;
        };
        // Of twins, the green-up one is taken. Of sets that hold the name, the one with least else in it.
        let rank = (Reverse(best), set.len(), name.green == Some(Green::Down), image);
        for (index, _) in fits.filter(|(_, fit)| *fit == Some(best)) {
            for &slot in name.role.map_or(&[][..], MapRole::slots) {
                if slot.texture_of(&scene.materials[index]).is_none() {
                    candidates
                        .entry((index, order_of(slot)))
                        .or_default()
                        .push((rank, slot));
                }
            }
        }
    }
    let best = candidates.into_iter().filter_map(|((index, _), ranked)| {
        let ((.., image), slot) = ranked.into_iter().min_by_key(|(rank, _)| *rank)?;
        Some(LooseTexture {
            material: label(index, &scene.materials[index].name),
            slot,
            image: image.clone(),
        })
    });
    best.collect()
}

/// A packed map comes first, so that a map of its own replaces one of its channels.
fn order_of(slot: Slot) -> (bool, u8) {
    (slot != Slot::MetallicRoughness, slot as u8)
}

fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    words
}

/// Each run of the words, from the longest down.
fn runs(words: &[String]) -> impl Iterator<Item = &[String]> {
    (1..=words.len()).rev().flat_map(|length| words.windows(length))
}

/// Whether some run of the words of `set` spells `name`, however either is divided into words.
fn fit(set: &[String], name: &[String]) -> Option<Fit> {
    let name = name.concat();
    let run = runs(set).find(|run| run.concat() == name)?;
    Some(if run.len() == set.len() {
        Fit::Exact
    } else {
        Fit::Part(name.len())
    })
}

/// The entries of a folder that are named as images with a role.
#[derive(Default)]
struct NamedMaps {
    maps: Vec<(MapName, PathBuf)>,
    /// The indices of the maps that each name would [`fit`].
    by_name: HashMap<String, Vec<usize>>,
    /// How many models lie beside them.
    model_count: usize,
}

impl NamedMaps {
    fn new(listing: &Listing) -> Self {
        let mut index = Self::default();
        for file in listing.names() {
            index.model_count += usize::from(is_model_path(file));
            if !is_image_path(file) || file.to_string_lossy().starts_with('.') {
                continue;
            }
            let name = MapName::of(file);
            if name.role.is_some() {
                for run in runs(&telling_words(&name.set)) {
                    index.by_name.entry(run.concat()).or_default().push(index.maps.len());
                }
                index.maps.push((name, file.clone()));
            }
        }
        index
    }
}

/// The maps in a model's folder and in folders of textures that it does not use, as far as its own links could reach.
struct Nearby<'a> {
    files: &'a Files,
    roots: Vec<PathBuf>,
    linked: HashSet<PathBuf>,
    folders: Vec<(PathBuf, Arc<NamedMaps>)>,
}

impl<'a> Nearby<'a> {
    fn new(model: &Path, linked: &[PathBuf], options: &ReadOptions, files: &'a Files) -> Self {
        let roots = options.resolver(model, files).roots();
        let mut folders = Vec::new();
        for folder in roots.iter().cloned().chain(texture_folders_in(files, folder_of(model))) {
            let index = files.listing(&folder).index(NamedMaps::new);
            folders.push((folder, index));
        }
        Self {
            files,
            roots,
            linked: linked.iter().map(|file| files.identity(file)).collect(),
            folders,
        }
    }

    fn all(&self) -> impl Iterator<Item = (&MapName, PathBuf)> {
        let folders = self.folders.iter();
        folders.flat_map(|(folder, index)| index.maps.iter().filter_map(|map| self.admit(folder, map)))
    }

    /// Those that `name` would [`fit`].
    fn named(&self, name: String) -> impl Iterator<Item = (&MapName, PathBuf)> {
        self.folders.iter().flat_map(move |(folder, index)| {
            let found = index.by_name.get(&name).into_iter().flatten();
            found.filter_map(|&map| self.admit(folder, &index.maps[map]))
        })
    }

    fn has_one_set(&self) -> bool {
        let mut sets = self.all().map(|(name, _)| &name.set);
        sets.next().is_some_and(|first| sets.all(|set| set == first))
    }

    fn admit<'m>(&self, folder: &Path, (name, file): &'m (MapName, PathBuf)) -> Option<(&'m MapName, PathBuf)> {
        let image = folder.join(file);
        let real = self.files.identity(&image);
        let is_in_reach = self.roots.iter().any(|root| real.starts_with(root));
        (is_in_reach && self.files.is_file(&image) && !self.linked.contains(&real)).then_some((name, image))
    }
}
