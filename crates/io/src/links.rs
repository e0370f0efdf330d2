//! Following a model's references to other files, as they were saved on other people's machines.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::listing::{Listing, Scope};
use crate::roots::{Roots, texture_folders_in};
use crate::{Files, file_name, folder_of};

/// The files that artists paint in, which seldom travel with a model, and those that they export from them.
const WORKING_FORMATS: [&str; 4] = ["psd", "psb", "kra", "xcf"];
const EXPORT_FORMATS: [&str; 6] = ["png", "tga", "tif", "tiff", "dds", "jpg"];

/// Where a reference led.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// To the file that it names, backslashes, letter case and Unicode normalisation aside.
    Direct(PathBuf),
    /// To a file of the same name in another folder.
    ByName(PathBuf),
    /// To something that is not of the kind expected.
    WrongKind,
    /// To a file outside the places that the model may reach. It would be followed with this folder as a root.
    Outside(PathBuf),
    /// Nowhere.
    Dead,
}

impl Link {
    /// The file, if one was found.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Direct(path) | Self::ByName(path) => Some(path),
            Self::WrongKind | Self::Outside(_) | Self::Dead => None,
        }
    }

    /// The folder that would have to be a root for it to be followed.
    pub fn missing_root(&self) -> Option<PathBuf> {
        match self {
            Self::Outside(root) => Some(root.clone()),
            _ => None,
        }
    }
}

/// Finds the files that one model refers to.
///
/// A link is followed only into the model's own folder, a folder beside that with a usual name for textures, the
/// engine's project that holds the model, and the folders that the user named.
pub struct Resolver {
    files: Files,
    folder: PathBuf,
    texture_folders: Vec<PathBuf>,
    roots: Roots,
    is_trusted: bool,
    /// What has been listed so far.
    listings: HashMap<(PathBuf, Scope), Arc<Listing>>,
    unfollowed: Vec<PathBuf>,
}

impl Resolver {
    /// A resolver for the model at `model`, whose links may also lead into `roots` and `texture_folders`. Dead links
    /// are sought in the latter.
    pub fn new(files: &Files, model: &Path, texture_folders: &[PathBuf], roots: &[PathBuf]) -> Self {
        Self {
            files: files.clone(),
            folder: folder_of(model).into(),
            texture_folders: texture_folders.to_vec(),
            roots: Roots::new(files, model, texture_folders.iter().chain(roots)),
            is_trusted: false,
            listings: HashMap::new(),
            unfollowed: Vec::new(),
        }
    }

    /// Lets references lead anywhere, for a file that states the user's own wishes as a command line does.
    pub fn trust(&mut self) {
        self.is_trusted = true;
    }

    /// The folders that links may lead into.
    pub fn roots(&self) -> Vec<PathBuf> {
        self.roots.folders()
    }

    /// The files that references have named, but that may not be read.
    pub fn unfollowed(&self) -> &[PathBuf] {
        &self.unfollowed
    }

    /// Follows a reference that was written in a file in the folder `from`.
    ///
    /// It leads only to a file within the roots that `is_kind` accepts, so that a model cannot get a private file
    /// into an output. A symbolic link is judged by what it leads to.
    pub fn find(&mut self, from: &Path, reference: &str, is_kind: fn(&Files, &Path) -> bool) -> Link {
        let named = self.direct(from, reference);
        let link = named.clone().map_or(Link::Dead, |path| self.judge(path, is_kind));
        if let Link::Direct(_) = link {
            return link;
        }
        self.unfollowed.extend(named.filter(|path| self.files.is_file(path)));

        let mut refusal = link;
        let name = file_name(reference);
        for (folder, scope) in self.places_to_seek(&refusal) {
            let Some(path) = self.seek(&folder, scope, name) else {
                continue;
            };
            match self.judge(path.clone(), is_kind) {
                Link::Direct(path) => return Link::ByName(path),
                outside @ Link::Outside(_) if refusal == Link::Dead => {
                    self.unfollowed.push(path);
                    refusal = outside;
                }
                _ => {}
            }
        }
        if refusal == Link::Dead
            && let Some(path) = self.find_export(from, reference, is_kind)
        {
            return Link::ByName(path);
        }
        refusal
    }

    /// What was exported from the artist's working file that a dead reference names.
    fn find_export(&mut self, from: &Path, reference: &str, is_kind: fn(&Files, &Path) -> bool) -> Option<PathBuf> {
        let (stem, extension) = reference.rsplit_once('.')?;
        if !WORKING_FORMATS.contains(&&*extension.to_ascii_lowercase()) {
            return None;
        }
        let mut links = EXPORT_FORMATS
            .iter()
            .map(|format| self.find(from, &format!("{stem}.{format}"), is_kind));
        links.find_map(|link| link.path().map(PathBuf::from))
    }

    fn judge(&self, path: PathBuf, is_kind: fn(&Files, &Path) -> bool) -> Link {
        let real = self.files.identity(&path);
        if !self.files.is_file(&real) || !is_kind(&self.files, &real) {
            Link::WrongKind
        } else if self.is_trusted || self.roots.allow(&real) {
            Link::Direct(path)
        } else {
            Link::Outside(folder_of(&real).into())
        }
    }

    /// The existing file or folder that a reference names, backslashes and letter case aside.
    pub fn direct(&mut self, from: &Path, reference: &str) -> Option<PathBuf> {
        let reference = reference.replace('\\', "/");
        // On Windows, so much as opening `//host/share` goes to the network.
        if reference.starts_with("//") {
            return None;
        }
        self.follow(from, Path::new(&reference))
    }

    /// The folders in which a dead link is sought, in order.
    pub fn search_folders(&self) -> Vec<PathBuf> {
        let own = self.folder.clone();
        let mut folders = self.texture_folders.clone();
        folders.push(if own.as_os_str().is_empty() {
            ".".into()
        } else {
            own.clone()
        });
        folders.extend(texture_folders_in(&self.files, &own));
        folders.extend(texture_folders_in(&self.files, &own.join("..")));
        folders
    }

    /// A file that exists but may not be read is sought throughout the roots. One that is simply missing is not, as a
    /// stranger of the same name would hide the fault.
    fn places_to_seek(&self, link: &Link) -> Vec<(PathBuf, Scope)> {
        let mut places = Vec::new();
        places.extend(self.search_folders().into_iter().map(|folder| (folder, Scope::Folder)));
        places.extend(self.texture_folders.iter().map(|folder| (folder.clone(), Scope::Tree)));
        if let Link::Outside(_) = link {
            places.extend(self.roots().into_iter().map(|root| (root, Scope::UniqueInTree)));
        }
        places
    }

    /// The entry of this name, however it is spelled.
    fn seek(&mut self, folder: &Path, scope: Scope, name: &str) -> Option<PathBuf> {
        if scope == Scope::Folder && self.files.exists(&folder.join(name)) {
            return Some(folder.join(name));
        }
        let listing = self
            .listings
            .entry((folder.into(), scope))
            .or_insert_with(|| self.files.list(folder, scope));
        Some(folder.join(listing.find(name)?))
    }

    /// The existing path that `relative` names from `from`, however its names are spelled.
    fn follow(&mut self, from: &Path, relative: &Path) -> Option<PathBuf> {
        relative
            .components()
            .try_fold(from.to_owned(), |folder, component| match component {
                Component::CurDir => Some(folder),
                Component::Normal(name) => self.seek(&folder, Scope::Folder, &name.to_string_lossy()),
                _ => Some(folder.join(component)),
            })
    }
}
