//! The folders that a file's links may lead into, so that it cannot draw private files into an output.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::{Files, Listing, extension, folder_of};

/// What artists and their tools call a folder of textures, besides any name with the word "texture" or "textures".
const TEXTURE_FOLDERS: [&str; 12] = [
    "tex",
    "images",
    "image",
    "img",
    "maps",
    "map",
    "materials",
    "material",
    "mats",
    "mat",
    "bitmaps",
    "sourceimages",
];

/// The folders in `parent` that have a usual name for textures, `textures` itself first.
pub fn texture_folders_in(files: &Files, parent: &Path) -> impl Iterator<Item = PathBuf> {
    let names = files.listing(parent).index(TextureFolders::new).0.clone();
    let paths = names.into_iter().map(|name| parent.join(name));
    paths.filter(|path| files.is_folder(path))
}

/// The entries of a folder that have a usual name for textures.
struct TextureFolders(Vec<PathBuf>);

impl TextureFolders {
    fn new(listing: &Listing) -> Self {
        let mut names: Vec<_> = listing
            .names()
            .filter(|name| is_texture_folder(name))
            .cloned()
            .collect();
        names.sort_by_key(|name| (!name.as_os_str().eq_ignore_ascii_case("textures"), name.clone()));
        Self(names)
    }
}

fn is_texture_folder(name: &Path) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    let is_texture = |word: &str| word.trim_end_matches('s').ends_with("texture");
    name.split(|character: char| !character.is_alphabetic()).any(is_texture) || TEXTURE_FOLDERS.contains(&&*name)
}

/// Where one file's links may lead. Every path in it has its symbolic links resolved.
pub(crate) struct Roots {
    files: Files,
    /// The file's folder, and that of its target if it is a symbolic link.
    own: [PathBuf; 2],
    named: Vec<PathBuf>,
    project: OnceLock<Option<PathBuf>>,
}

impl Roots {
    /// The roots of `file`, with the folders that the user `named`.
    pub fn new<'a>(files: &Files, file: &Path, named: impl Iterator<Item = &'a PathBuf>) -> Self {
        let real_folder = |folder: &Path| files.identity(&Path::new(".").join(folder));
        Self {
            files: files.clone(),
            own: [real_folder(folder_of(file)), folder_of(&files.identity(file)).into()],
            named: named.map(|folder| real_folder(folder)).collect(),
            project: OnceLock::new(),
        }
    }

    /// Whether a link may lead to the file `real`. Files in memory were all chosen by the caller.
    pub fn allow(&self, real: &Path) -> bool {
        !self.files.is_disk()
            || self.own.iter().chain(&self.named).any(|root| real.starts_with(root))
            || self.own.iter().any(|own| is_in_texture_folder_beside(real, own))
            || self.project().is_some_and(|project| real.starts_with(project))
    }

    /// All of them, the nearest to the file first.
    pub fn folders(&self) -> Vec<PathBuf> {
        let own = &self.own[0];
        let mut folders = vec![own.clone()];
        folders.extend(texture_folders_in(&self.files, folder_of(own)).filter(|folder| !folder.is_symlink()));
        folders.extend(self.project().map(PathBuf::from));
        folders.extend_from_slice(&self.named);
        folders
    }

    /// The Unity, Godot or Unreal project that holds the file.
    fn project(&self) -> Option<&Path> {
        let find = || {
            let mut above = self.own[0].ancestors();
            above.find(|folder| is_project(&self.files, folder)).map(PathBuf::from)
        };
        self.project.get_or_init(find).as_deref()
    }
}

fn is_in_texture_folder_beside(file: &Path, own: &Path) -> bool {
    let below_parent = folder_of(file).strip_prefix(own.parent().unwrap_or(own));
    below_parent.is_ok_and(|below| below.iter().next().is_some_and(|name| is_texture_folder(name.as_ref())))
}

fn is_project(files: &Files, folder: &Path) -> bool {
    let holds_folder = |name| files.is_folder(&folder.join(name));
    let holds_uproject = || files.listing(folder).names().any(|name| extension(name) == "uproject");
    files.is_file(&folder.join("project.godot"))
        || (holds_folder("Assets") && holds_folder("ProjectSettings"))
        || (holds_folder("Content") && holds_uproject())
}

impl Files {
    /// Whether `companion`, which was found beside `file` and not named by the user, may be read with it. A symbolic
    /// link may lead only where one of that file's own links could.
    pub fn may_accompany(&self, file: &Path, companion: &Path) -> bool {
        !companion.is_symlink() || Roots::new(self, file, std::iter::empty()).allow(&self.identity(companion))
    }
}
