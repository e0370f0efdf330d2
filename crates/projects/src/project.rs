//! Finding the project that holds a file, and reading its files.

use std::path::{Path, PathBuf};

use tangentry_io::{Context, Files, folder_of};
use tangentry_maps::Target;

use crate::{TextureSet, godot, unity};

/// An engine whose projects are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Unity, with any render pipeline.
    Unity,
    /// Godot 3 or 4.
    Godot,
}

impl Engine {
    /// Both of them.
    pub const ALL: [Self; 2] = [Self::Unity, Self::Godot];

    /// The one that draws with this profile, if its projects are read.
    pub fn of(target: Target) -> Option<Self> {
        match target {
            Target::Unity | Target::UnityBuiltin => Some(Self::Unity),
            Target::Godot => Some(Self::Godot),
            _ => None,
        }
    }

    /// Its usual profile.
    pub fn target(self) -> Target {
        match self {
            Self::Unity => Target::Unity,
            Self::Godot => Target::Godot,
        }
    }

    /// The file in which it keeps an asset's import settings.
    pub fn settings_file(self, asset: &Path) -> PathBuf {
        asset.with_added_extension(match self {
            Self::Unity => "meta",
            Self::Godot => "import",
        })
    }
}

/// A Unity or Godot project.
#[derive(Clone, Debug)]
pub struct Project {
    /// Its engine.
    pub engine: Engine,
    /// The folder that holds `Assets` or `project.godot`, with symbolic links resolved.
    pub root: PathBuf,
    pub(crate) files: Files,
}

impl Project {
    /// The nearest project that holds `file`, unless its engine passes over the file's folder.
    pub fn holding(file: &Path, files: &Files) -> Option<Self> {
        let mut is_hidden_from_unity = false;
        let mut is_hidden_from_godot = false;
        let project = |engine, root: &Path| Self {
            engine,
            root: root.into(),
            files: files.clone(),
        };
        for folder in folder_of(&real_path(file, files)).ancestors() {
            if files.is_file(&folder.join("project.godot")) {
                return (!is_hidden_from_godot).then(|| project(Engine::Godot, folder));
            }
            if unity::is_asset_folder(folder, files) {
                return (!is_hidden_from_unity).then(|| project(Engine::Unity, folder_of(folder)));
            }
            is_hidden_from_unity |= folder.as_os_str().as_encoded_bytes().ends_with(b"~");
            is_hidden_from_godot |= files.is_file(&folder.join(".gdignore"));
        }
        None
    }

    /// The profile that it draws with.
    pub fn target(&self) -> Target {
        if self.engine == Engine::Unity && unity::uses_builtin_pipeline(self) {
            Target::UnityBuiltin
        } else {
            self.engine.target()
        }
    }

    /// Whether some material takes `image` for a colour, so that it needs the import settings of one.
    pub fn uses_as_color(&self, image: &Path, context: &Context) -> bool {
        self.engine == Engine::Unity && unity::is_color_map(self, image, context)
    }

    /// Whether its materials are known, and none takes `image` for a tangent-space map.
    pub fn never_uses_as_normal_map(&self, image: &Path, context: &Context) -> bool {
        self.engine == Engine::Unity && !unity::is_normal_map(self, image, context)
    }

    /// What each material that has `image` as its normal map puts with it, whether or not a model is drawn with that.
    pub fn texture_sets(&self, image: &Path, context: &Context) -> Vec<TextureSet> {
        match self.engine {
            Engine::Unity => unity::texture_sets(self, image, context),
            Engine::Godot => godot::texture_sets(self, image, context),
        }
    }

    /// One of its files, or nothing of one that cannot be read or that a symbolic link leads out to.
    pub(crate) fn read(&self, path: &Path) -> Vec<u8> {
        if !self.files.identity(path).starts_with(&self.root) {
            return Vec::new();
        }
        self.files.read(path).unwrap_or_default()
    }

    pub(crate) fn read_text(&self, path: &Path) -> String {
        text_of(&self.read(path))
    }

    /// The start of a file that [`Project::walk`] gave.
    pub(crate) fn read_header(&self, path: &Path, length: usize) -> String {
        text_of(&self.files.read_start(path, length).unwrap_or_default())
    }

    /// Its files below `folder`, until the job is cancelled.
    pub(crate) fn walk<'a>(&'a self, folder: &Path, context: &'a Context) -> impl Iterator<Item = PathBuf> + use<'a> {
        let is_within = |path: &Path| self.files.identity(path).starts_with(&self.root);
        let listed = is_within(folder).then(|| self.files.under(folder));
        let paths = listed.into_iter().flatten().flatten();
        paths
            .take_while(|_| context.progress.check().is_ok())
            .filter(move |path| !path.is_symlink() || is_within(path))
    }
}

/// A file's path as a project spells it: with the symbolic links among its folders resolved.
pub(crate) fn real_path(file: &Path, files: &Files) -> PathBuf {
    let folder = files.identity(&Path::new(".").join(folder_of(file)));
    folder.join(file.file_name().unwrap_or_default())
}

/// Without a byte order mark.
pub(crate) fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)).into()
}
