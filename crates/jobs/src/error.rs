//! Why a job could not be done.

use std::path::PathBuf;

use tangentry_bake::Space;
use tangentry_io::options::{OptionError, option, switch};
use tangentry_maps::{BitDepth, Format, Packing, TextureKind};
use tangentry_scene::rig::NotInScene;
use tangentry_scene::{Pass, SkyError};

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Cancelled(#[from] tangentry_io::Cancelled),
    #[error(transparent)]
    Io(#[from] tangentry_io::Error),
    #[error(transparent)]
    Image(tangentry_maps::Error),
    #[error(transparent)]
    Model(tangentry_formats::Error),
    #[error(transparent)]
    SceneFile(tangentry_scene_file::Error),
    #[error(transparent)]
    Sky(SkyError),
    #[error(transparent)]
    Tangents(#[from] tangentry_tangents::Error),
    #[error("{input} is not {expected}")]
    WrongInput { input: PathBuf, expected: &'static str },
    #[error("there are no {what} in {}", list(folders))]
    NothingFound { what: &'static str, folders: Vec<PathBuf> },
    #[error("{path} {problem}")]
    BadOutput { path: PathBuf, problem: String },
    #[error("the result is too large: {0}")]
    TooLarge(#[from] tangentry_io::OverLimit),
    #[error("{input}: {cause}")]
    OutOfMemory {
        input: PathBuf,
        cause: tangentry_io::OverLimit,
    },

    #[error("cannot draw {input}: {cause}")]
    Draw {
        input: PathBuf,
        cause: tangentry_render::Error,
    },
    #[error("cannot draw {input} as asked: {cause}")]
    NotInScene { input: PathBuf, cause: NotInScene },
    #[error("{0} has no triangles to draw")]
    NothingToDraw(PathBuf),
    #[error("the {0} pass holds data, which {1} would damage; write a .png or an .exr")]
    LossyPass(Pass, String),
    #[error("the {} pass has no fixed range; write an .exr, or state one with {}", .0, option("range").set_to("MIN,MAX"))]
    NoRange(Pass),
    #[error("{} cannot hold a transparent background; write a .png, or choose a colour with {}", .0, option("background"))]
    NoAlpha(Format),

    #[error("cannot bake {} onto {}: {cause}", list(high), list(low))]
    Bake {
        high: Vec<PathBuf>,
        low: Vec<PathBuf>,
        cause: Box<tangentry_bake::Error>,
    },
    #[error(
        "the maps would fit UVs that nothing holds; with {}, write a .glb, .gltf or .obj as the output or with {}",
        switch("unwrap"),
        option("triangulated")
    )]
    UnwrapWithoutModel,
    #[error("cannot {verb} {input}: {cause}")]
    Reduce {
        /// "reduce" or "unwrap".
        verb: &'static str,
        input: PathBuf,
        cause: Box<tangentry_reduce::Error>,
    },
    #[error("{format} cannot hold {bits}-bit values; PNG has 8 and 16 bits, EXR has 32, and TIFF has all three")]
    BitDepth { format: Format, bits: BitDepth },
    #[error(
        "{} has no objects named NAME_low and NAME_high to bake, and no normal map on UVs to convert; \
         name a high mesh with {}, or a map with {}",
        list(.0),
        option("high"),
        option("normal-map")
    )]
    NothingToBake(Vec<PathBuf>),
    #[error(
        "{} and {} need a high mesh, and {} has no objects named NAME_low and NAME_high; \
         name one with {}, which may be the low model itself",
        option("maps"),
        option("cage"),
        list(.0),
        option("high")
    )]
    NoHighMesh(Vec<PathBuf>),
    #[error(
        "{image} is already in {space} space; if it is not, say what it is with {}",
        option("from")
    )]
    AlreadyInSpace { image: String, space: Space },

    #[error(
        "neither the pixels nor the name of {} show which way its green points; pass {} or {}, or {} for such files only",
        .0.display(),
        option("from").set_to("opengl"),
        option("from").set_to("directx"),
        option("assume")
    )]
    UnknownGreen(PathBuf),
    #[error("{0} holds no normals in a known layout; if it does hold some, say where with {packing}", packing = option("packing"))]
    UnknownLayout(PathBuf),
    #[error("{input} looks packed as {packing}, with no z; pass {} if blue is its z", option("packing").set_to("rgb"))]
    NoZ { input: PathBuf, packing: Packing },
    #[error("{} has no alpha; choose another {}", .0.display(), option("channel"))]
    NoHeightInAlpha(PathBuf),
    #[error("the detail map {input}: {problem}")]
    BadDetail { input: PathBuf, problem: String },
    #[error(
        "{input} has data in {channels} that {cause} would drop; choose otherwise, or pass {}",
        switch("drop-data")
    )]
    WouldDropData {
        input: PathBuf,
        channels: &'static str,
        cause: String,
    },
    #[error("{0} has no transparency, so there is no outline to bevel")]
    NoOutline(PathBuf),
    #[error("replacing {path} would lose {}; write another file{}", what.join(", "), or_drop(*may_drop))]
    WouldLose {
        path: PathBuf,
        what: Vec<String>,
        may_drop: bool,
    },
    #[error("{clash}; if they are one map in both conventions pass {}", switch("skip-twins"))]
    Twins { clash: tangentry_io::Error },
    #[error("{0}")]
    CannotStore(String),

    #[error("{path} would lose {what}; write {} instead", better.display())]
    Lossy {
        path: PathBuf,
        what: String,
        better: PathBuf,
    },
    #[error(
        "name an output, or pass {} to replace the inputs, or {} to see what would change",
        switch("in-place"),
        switch("dry-run")
    )]
    NoDestination,
    #[error("{} is for one model and its output file", option("normal-map"))]
    NormalMapInBatch,
    #[error("{input} links to {link}, which its copy could not reach; name the folder of that as an input too")]
    OutsideMirror { input: PathBuf, link: PathBuf },
    #[error("{input} {problem}, so its repair cannot be one image; write a .glb, .gltf or .obj instead")]
    NotOneImage { input: PathBuf, problem: &'static str },
    #[error(
        "{0} needs a repair, and its format cannot be written; write a .glb or .gltf, or name an image to get the map alone"
    )]
    Unwritable(PathBuf),
    #[error("{path} is not a baseline: {cause}; write one with {}", option("write-baseline"))]
    Baseline { path: PathBuf, cause: serde_json::Error },
}

/// Converts another crate's error. Those of its variants that are listed become ours, so that a failure to read a file
/// is [`Error::Io`] however deep it arose.
macro_rules! flatten {
    ($source:ty => $variant:ident, $($shared:ident),*) => {
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                type Source = $source;
                match error {
                    $(Source::$shared(inner) => inner.into(),)*
                    other => Self::$variant(other),
                }
            }
        }
    };
}
flatten!(tangentry_maps::Error => Image, Io);
flatten!(SkyError => Sky, Io, Image);
flatten!(tangentry_formats::Error => Model, Io, Image, Cancelled);
flatten!(tangentry_scene_file::Error => SceneFile, Io, Image, Model, Cancelled);

impl Error {
    /// What the input is, if it is a valid texture of several images.
    pub(crate) fn texture_kind(&self) -> Option<TextureKind> {
        match self {
            Self::Image(tangentry_maps::Error::NotSingle { kind, .. }) => Some(*kind),
            _ => None,
        }
    }

    /// Whether the input is a sound model with nothing to draw, such as an animation clip.
    pub fn is_empty_model(&self) -> bool {
        use tangentry_formats::{Error::Model, Fault::NoTriangles};
        matches!(
            self,
            Self::NothingToDraw(_) | Self::Model(Model { cause: NoTriangles, .. })
        )
    }

    pub(crate) fn bad_output(path: impl Into<PathBuf>, problem: impl Into<String>) -> Self {
        Self::BadOutput {
            path: path.into(),
            problem: problem.into(),
        }
    }
}

/// The second way out of losing data, where there is one.
fn or_drop(may_drop: bool) -> String {
    if may_drop {
        format!(", or pass {}", switch("drop-data"))
    } else {
        String::new()
    }
}

fn list(paths: &[PathBuf]) -> String {
    paths
        .iter()
        .map(|path| path.to_string_lossy())
        .collect::<Vec<_>>()
        .join(", ")
}
