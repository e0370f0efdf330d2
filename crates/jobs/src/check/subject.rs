//! One input, opened for the checker.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tangentry_check::{BrokenLink, CheckOptions, Container, MaterialName, Report, Role, Subject, Unexamined};
use tangentry_formats::{Format, ReadOptions, Slot, TextureUse, Warning};
use tangentry_io::{Context, Files, extension};
use tangentry_maps::is_image_path;
use tangentry_maps::names::says_normal_map;
use tangentry_scene::{ImageData, ImageSource, Scene};
use tangentry_scene_file::{OpenOptions, Opened};

use super::import::{import_settings, is_imported, project_target};
use super::surroundings::{Beside, SIGNATURE_BYTES};
use crate::memory::{self, reserve_for};
use crate::{Error, Input, JobReport};

tangentry_io::options! {
    /// How an input is checked. A fix takes the same, and repairs what the check calls fixable.
    #[non_exhaustive]
    pub struct CheckJob {
        /// What the check expects.
        options: CheckOptions,
        /// How a model is read.
        read: ReadOptions,
    }
}

/// Checks an image, a model, a scene file or a scene. A file that cannot be read gives an `unreadable` finding.
pub fn check(input: impl Into<Input>, job: &CheckJob, context: &Context) -> JobReport<Report> {
    let input = input.into();
    JobReport::new(
        input.name(),
        check_input(&input, Origin::Named, job, context).0,
        Vec::new(),
    )
}

/// How an input came to be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The user named it.
    Named,
    /// It was met in a folder, so it may be any kind of picture.
    Folder,
}

/// The report on an input, and the files of the normal maps that it covers.
pub(crate) fn check_input(input: &Input, origin: Origin, job: &CheckJob, context: &Context) -> (Report, Vec<PathBuf>) {
    let checked = open(input, job, context).and_then(|mut subject| {
        subject.is_found_in_folder = origin == Origin::Folder;
        let maps = subject.normal_maps();
        let paths = maps.iter().filter_map(|image| image.path().map(Into::into)).collect();
        Ok((check_within_memory(&subject, &job.options)?, paths))
    });
    match checked {
        Ok(checked) => checked,
        Err(_) if origin == Origin::Folder && is_stray_file(input.name(), context) => (
            Report::of_unexamined(input.name(), Unexamined::UnreadablePicture, &job.options),
            Vec::new(),
        ),
        Err(error) => (unreadable(input.name(), &error, &job.options), Vec::new()),
    }
}

/// Whether a file that cannot be read fails nothing, as it is only named like a picture or is an artist's working file.
pub(crate) fn is_stray_file(path: &Path, context: &Context) -> bool {
    is_any_picture(path, context) && (extension(path) == "psd" || is_misnamed(path, context))
}

/// Whether a file starts like no image. One that does and cannot be read is damaged, as is any TGA, which has no
/// signature.
fn is_misnamed(path: &Path, context: &Context) -> bool {
    let start = context.files.read_start(path, SIGNATURE_BYTES);
    start.is_ok_and(|start| tangentry_maps::Format::of_file(&start, &path.to_string_lossy()).is_none())
}

/// Whether `path` is an image that neither its name nor its import settings make a normal map.
fn is_any_picture(path: &Path, context: &Context) -> bool {
    let is_imported_as_one = || {
        import_settings(&context.files, path)
            .iter()
            .any(|it| it.role == Role::NormalMap)
    };
    is_image_path(path) && !says_normal_map(&path.to_string_lossy()) && !is_imported_as_one()
}

/// Checks a subject, if there is room for the work on its meshes.
pub(crate) fn check_within_memory(subject: &Subject, options: &CheckOptions) -> Result<Report, Error> {
    let _memory = reserve_for(&subject.path, memory::mapped_meshes(&subject.scene))?;
    Ok(subject.check(options))
}

/// Checks what has been opened, with any changes made to its scene since.
///
/// An image is judged on its own, not on the shape that it is shown on.
pub fn check_opened(opened: &Opened, options: &CheckOptions) -> Report {
    let path = opened.files.first().map_or(Path::new(""), |path| path);
    let relief = opened
        .scene
        .materials
        .first()
        .and_then(|material| material.relief.as_ref());
    let mut subject = match relief.filter(|_| opened.preview.is_some()) {
        Some(relief) => of_image(path, relief.texture.image.clone()),
        None => of_model(path, opened.scene.clone(), &opened.warnings),
    };
    subject.project_target = project_target(path, &Files::default());
    subject.check(options)
}

pub(crate) fn open(input: &Input, job: &CheckJob, context: &Context) -> Result<Subject, Error> {
    let path = input.path().unwrap_or(Path::new(""));
    let subject = match input {
        Input::File(_) if is_image_path(path) => {
            let source = ImageSource::from_file(path, context);
            source.image()?;
            of_image(path, source)
        }
        Input::File(_) => {
            let options = OpenOptions {
                read: job.read_options(path, &context.files),
                ..OpenOptions::default()
            };
            let opened = tangentry_scene_file::open(path, &options, context)?;
            of_model(path, opened.scene, &opened.warnings)
        }
        Input::Image(image) => {
            let name = input.name().to_string_lossy();
            of_image(
                path,
                ImageSource::new(name, ImageData::Pixels(image.clone()), context.limits),
            )
        }
        Input::Scene(scene) => of_model(path, Scene::clone(scene), &[]),
    };
    Ok(in_project(subject, job, context))
}

/// A subject with what its project says of it, unless the job ignores that.
pub(crate) fn in_project(mut subject: Subject, job: &CheckJob, context: &Context) -> Subject {
    let ignores_project = job.read.ignore_project;
    subject.surroundings = Arc::new(Beside {
        context: context.for_batch(),
        ignores_project,
    });
    if !ignores_project {
        subject.project_target = project_target(&subject.path, &context.files);
        // Away from its project, the materials that an engine gives a model cannot be found.
        subject.has_engine_materials = subject.project_target.is_none()
            && subject.container == Container::OtherModel
            && is_imported(&context.files, &subject.path);
    }
    subject
}

/// The image that is, or stands for, the file at `path`.
pub(crate) fn of_image(path: &Path, source: Arc<ImageSource>) -> Subject {
    at_path(Subject::of_image(source), path)
}

/// The scene of the model or scene file at `path`, whose reader gave `warnings`.
pub(crate) fn of_model(path: &Path, mut scene: Scene, warnings: &[Warning]) -> Subject {
    // The pixels are judged as they are stored, and their import settings beside them.
    for relief in scene
        .materials
        .iter_mut()
        .filter_map(|material| material.relief.as_mut())
    {
        relief.texture.image = relief.texture.image.original();
    }
    let mut subject = at_path(Subject::of_scene(scene, container_of(path)), path);
    subject.broken_links = warnings.iter().filter_map(broken_link).collect();
    let relinked = warnings
        .iter()
        .filter(|warning| matches!(warning, Warning::Relinked { .. }));
    subject.relinked = relinked.map(ToString::to_string).collect();
    subject
}

fn at_path(mut subject: Subject, path: &Path) -> Subject {
    subject.path = path.into();
    subject.surroundings = Arc::new(Beside::default());
    subject
}

/// What holds the maps of the model or scene file at `path`.
pub(crate) fn container_of(path: &Path) -> Container {
    match Format::of(path) {
        Some(Format::Gltf | Format::Glb) => Container::Gltf,
        Some(_) => Container::OtherModel,
        None => Container::Scene,
    }
}

fn broken_link(warning: &Warning) -> Option<BrokenLink> {
    let (reference, user): (_, Option<&TextureUse>) = match warning {
        Warning::MissingTexture { reference, user, .. } | Warning::NotAnImage { reference, user } => {
            (reference, Some(user))
        }
        Warning::MissingMaterialLibrary { reference, .. } => (reference, None),
        _ => return None,
    };
    Some(BrokenLink {
        reference: reference.clone(),
        description: warning.to_string(),
        is_wrong_kind: matches!(warning, Warning::NotAnImage { .. }),
        material: user.map(|user| MaterialName {
            index: user.material,
            name: user.material_name.clone(),
        }),
        is_normal_map: user.is_some_and(|user| matches!(user.slot, Slot::Normal | Slot::ClearcoatNormal)),
    })
}

/// The report on a file or folder that could not be opened.
fn unreadable(path: &Path, error: &Error, options: &CheckOptions) -> Report {
    if error.is_empty_model() {
        Report::of_unexamined(path, Unexamined::NoTriangles, options)
    } else if let Some(kind) = error.texture_kind() {
        Report::of_unexamined(path, Unexamined::NotSingle(kind), options)
    } else {
        Report::of_unreadable(path, error, options)
    }
}
