//! What each user of a map wants its file to hold. It changes only if they all want the same.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use tangentry_check::{Edit, Negation};
use tangentry_maps::Image;

use super::destination::Destination;
use super::judged::Judged;
use super::users::User;
use crate::Error;
use crate::fix::Obstacle;

/// By the keys of the maps.
#[derive(Default)]
pub(super) struct Wishes<'a>(HashMap<PathBuf, Vec<Wish<'a>>>);

/// What one user wants a map's file to hold.
struct Wish<'a> {
    user: &'a Path,
    change: Change,
}

/// Equal for the edits that give a map the same pixels.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    /// The commonest, which can be compared without making it.
    Negation(Negation),
    /// The hash of the new pixels.
    Pixels(u64),
}

impl<'a> Wishes<'a> {
    /// Notes what a user wants of each of its maps: the edits that are allowed, and otherwise no change.
    pub fn note(
        &mut self,
        user: &'a User,
        judged: &Judged,
        destination: &Destination,
        is_allowed: impl Fn(&Edit) -> bool,
    ) -> Result<(), Error> {
        let mut wanted = HashMap::new();
        for edit in judged.report.edits() {
            if judged.changed_file(&edit).is_some() && is_allowed(&edit) {
                let change = match edit.negation() {
                    Some(negation) => Change::Negation(negation),
                    None => Change::Pixels(hash(&judged.repainted(&edit)?)),
                };
                wanted.extend(edit.materials().iter().map(|&material| (material, change)));
            }
        }
        let scene = &judged.subject.scene;
        let on_meshes: HashSet<_> = scene.objects.iter().flat_map(|object| object.materials()).collect();
        for (index, material) in scene.materials.iter().enumerate() {
            let Some(file) = material.relief.as_ref().and_then(|relief| relief.texture.image.path()) else {
                continue;
            };
            if judged.is_loose() || material.unshown_use.is_some() || on_meshes.contains(&index) {
                let change = wanted.get(&index).copied().unwrap_or(Change::None);
                self.add(destination.key(file), user, change);
            }
        }
        Ok(())
    }

    /// Keeps the maps of a user that could not be judged as they are.
    pub fn freeze(&mut self, user: &'a User) {
        for map in &user.maps {
            self.add(map.clone(), user, Change::None);
        }
    }

    /// Refuses the change that `user` wants of a map, unless all want it.
    pub fn check_unanimous(&self, map: &Path, user: &Path) -> Result<(), Obstacle> {
        let wishes = self.0.get(map).map_or(&[][..], Vec::as_slice);
        let own = wishes
            .iter()
            .find(|wish| wish.user == user && wish.change != Change::None);
        let own = own.map(|wish| wish.change);
        match wishes.iter().find(|wish| Some(wish.change) != own) {
            Some(other) if other.user == user => Err(Obstacle::MaterialsDisagree),
            Some(other) => Err(Obstacle::UsersDisagree(other.user.into())),
            None => Ok(()),
        }
    }

    fn add(&mut self, map: PathBuf, user: &'a User, change: Change) {
        let user = &user.path;
        self.0.entry(map).or_default().push(Wish { user, change });
    }
}

fn hash(image: &Image) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write_usize(image.width);
    hasher.write(image.bytes());
    hasher.finish()
}
