//! The entries of a folder, for finding a file whatever its letter case.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

/// The first entry of each name, by that name in lower case.
pub(crate) type Listing = Arc<HashMap<String, OsString>>;

/// The last few folders that were listed, each with the time that it had last changed. Without them, a batch would
/// list a folder once for each of its models that has a dead link.
static RECENT: Mutex<VecDeque<(PathBuf, SystemTime, Listing)>> = Mutex::new(VecDeque::new());
const MOST_RECENT: usize = 16;

/// A disk's clock ticks at least this often, so an older folder cannot change again without its time changing.
const TICK: Duration = Duration::from_secs(2);

/// A folder that cannot be read is empty.
pub(crate) fn list(folder: &Path) -> Listing {
    let Ok(folder) = Path::new(".").join(folder).canonicalize() else { return Listing::default() };
    let changed = folder.metadata().and_then(|folder| folder.modified()).ok();
    let Some(changed) = changed.filter(|time| time.elapsed().is_ok_and(|age| age > TICK)) else { return read(&folder) };

    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    let known = recent().iter().find(|(path, time, _)| (path, *time) == (&folder, changed)).map(|it| it.2.clone());
    known.unwrap_or_else(|| {
        let listing = read(&folder);
        let mut recent = recent();
        recent.truncate(MOST_RECENT - 1);
        recent.push_front((folder, changed, listing.clone()));
        listing
    })
}

fn read(folder: &Path) -> Listing {
    let mut names: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
    names.sort_unstable();
    Arc::new(names.into_iter().rev().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect())
}
