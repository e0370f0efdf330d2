//! Reading regular files and listing folders, on the disk or in memory.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Weak};

use walkdir::{DirEntry, WalkDir};

use crate::listing::RecentListings;
use crate::{Error, memory};

/// Where a job reads: the disk, which is the default, or files in memory.
#[derive(Clone, Default)]
pub struct Files {
    /// The contents of each file, by its normalised path.
    memory: Option<Arc<BTreeMap<PathBuf, Vec<u8>>>>,
    /// What a batch has listed. It ends with the batch, even if an image that was read in it keeps these files.
    pub(crate) batch_listings: Weak<RecentListings>,
}

impl Files {
    /// These paths with these contents, and nothing else. The disk is never read.
    pub fn in_memory(files: impl IntoIterator<Item = (impl AsRef<Path>, impl Into<Vec<u8>>)>) -> Self {
        let files = files
            .into_iter()
            .map(|(path, bytes)| (normalized(path.as_ref()), bytes.into()));
        Self {
            memory: Some(Arc::new(files.collect())),
            ..Self::default()
        }
    }

    pub(crate) fn is_disk(&self) -> bool {
        self.memory.is_none()
    }

    /// The whole of a regular file.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        match self.memory {
            Some(_) => self.read_start(path, usize::MAX),
            None => read(path),
        }
    }

    /// The first `length` bytes of a regular file, or all of a shorter one.
    pub fn read_start(&self, path: &Path, length: usize) -> Result<Vec<u8>, Error> {
        let Some(memory) = &self.memory else {
            return read_to_end(open(path)?.take(length as u64), path);
        };
        let bytes = memory
            .get(&normalized(path))
            .ok_or_else(|| Error::read(path, ErrorKind::NotFound))?;
        Ok(bytes[..length.min(bytes.len())].to_vec())
    }

    /// Fails as reading would, unless `path` is a regular file that can be read.
    pub fn require(&self, path: &Path) -> Result<(), Error> {
        self.read_start(path, 0).map(drop)
    }

    /// Fails as listing would, unless `path` is a folder that can be listed.
    pub fn require_folder(&self, path: &Path) -> Result<(), Error> {
        match self.memory {
            Some(_) if self.is_folder(path) => Ok(()),
            Some(_) => Err(Error::read(path, ErrorKind::NotFound)),
            None => path.read_dir().map(drop).map_err(|cause| Error::read(path, cause)),
        }
    }

    /// Whether `path` leads to a regular file.
    pub fn is_file(&self, path: &Path) -> bool {
        match &self.memory {
            Some(memory) => memory.contains_key(&normalized(path)),
            None => path.is_file(),
        }
    }

    /// Whether `path` leads to a folder.
    pub fn is_folder(&self, path: &Path) -> bool {
        match self.memory {
            Some(_) => self.in_memory_under(path).next().is_some(),
            None => path.is_dir(),
        }
    }

    /// Whether `path` leads to anything.
    pub fn exists(&self, path: &Path) -> bool {
        match self.memory {
            Some(_) => self.is_file(path) || self.is_folder(path),
            None => path.exists(),
        }
    }

    /// One spelling for each file, with symbolic links resolved.
    pub fn identity(&self, path: &Path) -> PathBuf {
        match self.memory {
            Some(_) => normalized(path),
            None => crate::identity(path),
        }
    }

    /// The names of the files and folders in a folder, in order.
    pub fn names_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let mut names: Vec<PathBuf> = if self.is_disk() {
            let entries = folder
                .join(".")
                .read_dir()
                .map_err(|cause| Error::read(folder, cause))?;
            entries.flatten().map(|entry| entry.file_name().into()).collect()
        } else {
            self.in_memory_under(folder)
                .map(|path| path.iter().take(1).collect())
                .collect()
        };
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    /// The files at any depth below `folder`, lazily and in order of name. On the disk, hidden entries are passed
    /// over, and links to folders are not followed.
    pub fn under(&self, folder: &Path) -> Box<dyn Iterator<Item = Result<PathBuf, Error>> + Send> {
        if !self.is_disk() {
            let files: Vec<_> = self.in_memory_under(folder).map(|path| Ok(folder.join(path))).collect();
            return Box::new(files.into_iter());
        }
        let root = folder.to_owned();
        Box::new(walk(folder).filter_map(move |entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) => (entry.file_type().is_file() || entry.path().is_file()).then(|| Ok(entry.into_path())),
            Err(error) => Some(Err(Error::read(error.path().unwrap_or(&root).to_owned(), error))),
        }))
    }

    /// The relative paths of the files in memory below `folder`.
    fn in_memory_under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = normalized(folder);
        let paths = self.memory.iter().flat_map(|memory| memory.keys());
        let below = paths.filter_map(move |path| path.strip_prefix(&folder).ok());
        below.filter(|path| !path.as_os_str().is_empty())
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.memory {
            Some(memory) => f.debug_set().entries(memory.keys()).finish(),
            None => f.write_str("Disk"),
        }
    }
}

/// A path without `.` and `..`.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// Opens a regular file on the disk. A device or a pipe is refused, since reading it might never end.
pub fn open(path: &Path) -> Result<File, Error> {
    let failed = |cause| Error::read(path, cause);
    if !std::fs::metadata(path).map_err(failed)?.is_file() {
        return Err(Error::NotAFile(path.into()));
    }
    File::open(path).map_err(failed)
}

/// Reads the whole of a regular file on the disk.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let file = open(path)?;
    let length = file.metadata().map_err(|cause| Error::read(path, cause))?.len();
    let _memory = memory::reserve(length).map_err(|cause| Error::read(path, cause))?;
    read_to_end(file, path)
}

fn read_to_end(mut file: impl Read, path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|cause| Error::read(path, cause))?;
    Ok(bytes)
}

/// Whether the file is on the disk with these very bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    let same_length = path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64);
    same_length && read(path).is_ok_and(|held| held == bytes)
}

/// Whether these bytes are the stand-in that Git LFS leaves for a file that it has not fetched.
pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs.")
}

/// `folder`, and the folders on the disk that [`Files::under`] looks into.
pub(crate) fn folders_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    walk(folder)
        .flatten()
        .filter(|entry| entry.depth() == 0 || entry.file_type().is_dir())
        .map(DirEntry::into_path)
}

fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + Send + use<> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown)
}
