//! Opening anything that can be shown: a model, a scene file, an image or a demo.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tangentry_formats::{Loaded, Warning, is_model_path, mentioned_files, read_model};
use tangentry_io::{Context, Outputs, Overwrite};
use tangentry_maps::Image;
use tangentry_projects::apply_project;
use tangentry_scene::Scene;

use crate::demos::{self, Demo};
use crate::error::Error;
use crate::options::OpenOptions;
use crate::preview::{self, ImagePreview};
use crate::suggest::suggest;
use crate::toml_file::{self, Description};

/// A scene, with what is needed to report on it and to save it.
#[derive(Clone, Debug, Default)]
pub struct Opened {
    /// The scene, which the caller may change.
    pub scene: Scene,
    /// What was missing, repaired or passed over.
    pub warnings: Vec<Warning>,
    /// Every file that was read or is referred to, the input first. A demo has none of its own.
    pub files: Vec<PathBuf>,
    /// How the input was taken, if it was an image. Tell the user.
    pub preview: Option<ImagePreview>,
    /// Where the scene's objects came from.
    pub description: Description,
}

/// Opens a model, a `.toml` scene file, an image (which is shown on a shape), or `demo:NAME`.
///
/// ```
/// use tangentry_scene_file::open;
///
/// let mut opened = open("demo:prism", &Default::default(), &Default::default())?;
/// opened.scene.settings.flip_green = true;
/// let text = opened.description.to_toml(&opened.scene, "flipped.toml".as_ref())?;
/// assert!(text.contains("flip-green = true"));
/// # Ok::<(), tangentry_scene_file::Error>(())
/// ```
pub fn open(input: impl AsRef<Path>, options: &OpenOptions, context: &Context) -> Result<Opened, Error> {
    let input = input.as_ref();
    // The models of a scene file may share a project.
    let context = &context.for_batch();
    let variant = options.variant.as_deref();
    let read = &options.read_options().with_matches(input, context)?;
    let mut preview = None;
    let (loaded, description) = if let Some(name) = demos::name_in(input) {
        let (mut loaded, description) =
            toml_file::read(input, Demo::named(name)?.text.as_bytes(), read, variant, context)?;
        loaded.files.remove(0);
        (loaded, description)
    } else if is_model_path(input) {
        let mut loaded = read_model(input, read, context)?;
        apply_project(&mut loaded, input, read, context)?;
        let description = Description::of_model(input, read, variant, &loaded.scene);
        (loaded, description)
    } else if is_scene_path(input) {
        toml_file::read(input, &context.files.read(input)?, read, variant, context)?
    } else if tangentry_maps::is_image_path(input) {
        let (loaded, description, shown) = preview::read(input, options, context)?;
        preview = Some(shown);
        (loaded, description)
    } else {
        // A file that is not there is reported as such, whatever its extension.
        context.files.require(input)?;
        return Err(Error::UnknownInput(input.into()));
    };
    let Loaded {
        mut scene,
        warnings,
        files,
        ..
    } = loaded;
    if let Some(name) = variant {
        let known = scene.variants();
        if !known.contains(&name) {
            return Err(Error::NoSuchVariant {
                path: input.into(),
                name: name.into(),
                advice: suggest(name, &known),
            });
        }
        scene.select_variant(name);
    }
    Ok(Opened {
        scene,
        warnings,
        files,
        preview,
        description,
    })
}

/// An image in memory on a shape, as [`open`] shows a file. Its pixels say what it is.
pub fn open_image(image: Arc<Image>, options: &OpenOptions) -> Opened {
    let (scene, description) = preview::of_pixels(image, options);
    Opened {
        scene,
        description,
        ..Opened::default()
    }
}

/// An input and every file that it refers to, even if it cannot be opened. No output may replace one of them.
pub fn referred_files(input: &Path, options: &OpenOptions, context: &Context) -> Vec<PathBuf> {
    match open(input, options, context) {
        Ok(opened) => opened.files,
        Err(_) => mentioned_files(input, &options.read, &context.files),
    }
}

fn is_scene_path(path: &Path) -> bool {
    tangentry_io::extension(path) == "toml"
}

impl Opened {
    /// Saves the scene as it now is in a `.toml` scene file; see [`Description::to_toml`]. One of
    /// [`Opened::files`] is replaced only in place, which drops its comments.
    pub fn save(&self, path: &Path, overwrite: Overwrite) -> Result<(), Error> {
        if !is_scene_path(path) {
            return Err(Error::Unsaveable {
                path: path.into(),
                cause: "a scene file's name ends in .toml".into(),
            });
        }
        Outputs::new(overwrite, &self.files).claim_named(path)?;
        let text = self.description.to_toml(&self.scene, path)?;
        Ok(tangentry_io::write(path, text.as_bytes())?)
    }
}
