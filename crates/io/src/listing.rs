//! The entries of a folder or a tree, for finding a file however its name is spelled.
//!
//! Listing a folder again for each of its models that has a dead link would take quadratic time. So a batch lists it
//! once, whatever is written into it meanwhile, and the process keeps a few listings while their folders are unchanged.

use std::any::Any;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use unicode_normalization::UnicodeNormalization;

use crate::files::folders_under;
use crate::{BatchCache, Files};

/// Enough for the texture folders of the models that a batch has open at once.
const CACHE_SIZE: usize = 16;

/// A disk's clock ticks at least this often, so an older folder cannot change again without its time changing.
const CLOCK_TICK: Duration = Duration::from_secs(2);

static UNCHANGED: RecentListings = RecentListings(Mutex::new(VecDeque::new()));

/// What a folder held when it was listed.
#[derive(Default)]
pub struct Listing {
    /// The relative path of the first entry of each name, by that name [`folded`].
    by_name: HashMap<String, PathBuf>,
    /// When each folder in it had last changed, unless that was too recently to tell from the next change.
    modified: Option<Vec<(PathBuf, SystemTime)>>,
    indexes: BatchCache,
}

/// How much of a folder is listed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    /// Its own files and folders.
    Folder,
    /// The files at any depth.
    Tree,
    /// Those of them whose name no other has.
    UniqueInTree,
}

impl Listing {
    /// The entries, in no order. Of names that differ only in letter case or Unicode normalisation, there is one.
    pub fn names(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_name.values()
    }

    /// The index of this type, which is made once for the listing. It spares each file a pass over all the others.
    pub fn index<T: Any + Send + Sync>(&self, make: impl FnOnce(&Self) -> T) -> Arc<T> {
        self.indexes.get_or_make(Path::new(""), || make(self))
    }

    /// The entry of this name, however it is spelled.
    pub(crate) fn find(&self, name: &str) -> Option<&PathBuf> {
        self.by_name.get(&folded(name))
    }

    fn read(files: &Files, folder: &Path, scope: Scope) -> Self {
        #[cfg(test)]
        tests::READS.set(tests::READS.get() + 1);
        let modified = files.is_disk().then(|| settled_times(folder, scope)).flatten();
        let relative = |path: PathBuf| path.strip_prefix(folder).ok().map(PathBuf::from);
        let mut paths = match scope {
            Scope::Folder => files.names_in(folder).unwrap_or_default(),
            Scope::Tree | Scope::UniqueInTree => files.under(folder).flatten().filter_map(relative).collect(),
        };
        paths.sort_unstable();
        let mut by_name = HashMap::new();
        let mut repeated = Vec::new();
        for path in paths {
            match by_name.entry(folded(&path.file_name().unwrap_or_default().to_string_lossy())) {
                Entry::Vacant(entry) => {
                    entry.insert(path);
                }
                Entry::Occupied(entry) => repeated.push(entry.key().clone()),
            }
        }
        if scope == Scope::UniqueInTree {
            for name in repeated {
                by_name.remove(&name);
            }
        }
        Self {
            by_name,
            modified,
            indexes: BatchCache::default().for_batch(),
        }
    }

    fn is_current(&self) -> bool {
        let is_unchanged = |(folder, time): &(PathBuf, SystemTime)| settled_time(folder) == Some(*time);
        self.modified.as_ref().is_some_and(|all| all.iter().all(is_unchanged))
    }
}

/// A name with its letter case left out, and with the accents composed that macOS stores apart from their letters.
fn folded(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}

fn settled_times(folder: &Path, scope: Scope) -> Option<Vec<(PathBuf, SystemTime)>> {
    let timed = |folder: PathBuf| settled_time(&folder).map(|time| (folder, time));
    match scope {
        Scope::Folder => Some(vec![timed(folder.into())?]),
        Scope::Tree | Scope::UniqueInTree => folders_under(folder).map(timed).collect(),
    }
}

/// When a folder last changed, if that was long enough ago to tell from the next change.
fn settled_time(folder: &Path) -> Option<SystemTime> {
    let modified = folder.metadata().and_then(|folder| folder.modified()).ok();
    modified.filter(|time| time.elapsed().is_ok_and(|age| age > CLOCK_TICK))
}

/// A real folder, and how much of it is listed.
type Key = (PathBuf, Scope);

/// The listings that were used last, from the latest back.
#[derive(Default)]
pub(crate) struct RecentListings(Mutex<VecDeque<(Key, Arc<Listing>)>>);

impl RecentListings {
    fn get(&self, key: &Key) -> Option<Arc<Listing>> {
        let recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, listing) = recent.iter().find(|(known, _)| known == key)?;
        Some(listing.clone())
    }

    fn put(&self, key: &Key, listing: &Arc<Listing>, capacity: usize) {
        let mut recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|(known, _)| known != key);
        recent.truncate(capacity - 1);
        recent.push_front((key.clone(), listing.clone()));
    }
}

impl Files {
    /// The entries of a folder. One that cannot be read is empty.
    pub fn listing(&self, folder: &Path) -> Arc<Listing> {
        self.list(folder, Scope::Folder)
    }

    pub(crate) fn list(&self, folder: &Path, scope: Scope) -> Arc<Listing> {
        if !self.is_disk() {
            return Listing::read(self, folder, scope).into();
        }
        let Ok(folder) = Path::new(".").join(folder).canonicalize() else {
            return Arc::default();
        };
        let key = (folder, scope);
        let Some(of_batch) = self.batch_listings.upgrade() else {
            return self.list_current(&key);
        };
        let listing = of_batch.get(&key).unwrap_or_else(|| self.list_current(&key));
        of_batch.put(&key, &listing, CACHE_SIZE * rayon::current_num_threads());
        listing
    }

    fn list_current(&self, key @ (folder, scope): &Key) -> Arc<Listing> {
        let known = UNCHANGED.get(key).filter(|listing| listing.is_current());
        let listing = known.unwrap_or_else(|| Listing::read(self, folder, *scope).into());
        if listing.modified.is_some() {
            UNCHANGED.put(key, &listing, CACHE_SIZE);
        }
        listing
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::{Context, Link, Resolver, write};

    thread_local! {
        pub static READS: Cell<usize> = const { Cell::new(0) };
    }

    fn find(files: &Files, library: &Path, reference: &str) -> Link {
        let mut resolver = Resolver::new(files, &library.join("model.obj"), &[library.into()], &[]);
        resolver.find(library, reference, |_, _| true)
    }

    #[test]
    fn a_batch_that_writes_beside_its_models_lists_each_folder_once() {
        let root = tempfile::tempdir().unwrap();
        let library = root.path().join("library");
        let batch = Context::default().for_batch();
        for model in 0..20 {
            write(&library.join(format!("{model}.png")), b"thumbnail").unwrap();
            assert_eq!(find(&batch.for_item().files, &library, "gone.png"), Link::Dead);
        }
        // The library, its tree and its parent.
        assert_eq!(READS.get(), 3);
    }

    #[test]
    fn a_texture_that_appears_is_missed_only_within_a_batch_and_only_if_misspelled() {
        let root = tempfile::tempdir().unwrap();
        let library = root.path().join("library");
        write(&library.join("model.obj"), b"").unwrap();
        let batch = Context::default().for_batch();
        let files = batch.files.clone();
        assert_eq!(find(&files, &library, "deep.png"), Link::Dead);

        write(&library.join("near.png"), b"").unwrap();
        write(&library.join("art/deep.png"), b"").unwrap();
        assert_eq!(
            find(&files, &library, "near.png"),
            Link::Direct(library.join("near.png"))
        );
        let deep = Link::ByName(library.join("art/deep.png"));
        assert_eq!(find(&Context::default().for_batch().files, &library, "deep.png"), deep);
        // A scene holds on to its files after its job has ended.
        drop(batch);
        assert_eq!(find(&files, &library, "deep.png"), deep);
    }
}
