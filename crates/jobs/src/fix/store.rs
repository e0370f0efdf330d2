//! A repaired map as the bytes of a file, and what storing it has cost.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use tangentry_formats::Edits;
use tangentry_io::Context;
use tangentry_io::options::switch;
use tangentry_maps::evidence::Survey;
use tangentry_maps::names::with_green;
use tangentry_maps::{BitDepth, Extras, Format, Green, Image, Packing, rewrite_texture};
use tangentry_scene::{ImageData, ImageSource};

use crate::{Error, Warning};

/// A file that has grown by more than this factor is worth a word.
const NOTABLE_GROWTH: f64 = 1.5;
/// Less than this is not, such as a few more lines of JSON.
const NOTABLE_BYTES: u64 = 16_000;

/// The bytes of an image file.
pub(super) struct Stored {
    pub bytes: Vec<u8>,
    /// Whether they decode to other values than were asked for.
    pub is_lossy: bool,
    pub warnings: Vec<Warning>,
}

impl Stored {
    fn exact(bytes: Vec<u8>) -> Self {
        Self {
            bytes,
            is_lossy: false,
            warnings: Vec::new(),
        }
    }

    fn lossy(bytes: Vec<u8>, image: &str, encoding: impl ToString) -> Self {
        let warning = Warning::Recompressed {
            image: image.into(),
            encoding: encoding.to_string(),
        };
        Self {
            bytes,
            is_lossy: true,
            warnings: vec![warning],
        }
    }

    /// `image` as the file `name`, with the `extras` that its format can hold.
    pub fn encode(image: &Image, format: Format, extras: &Extras, name: &str) -> Result<Self, Error> {
        let mut file = Cursor::new(Vec::new());
        extras
            .encode_to(image, format, &mut file)
            .map_err(|cause| tangentry_maps::Error::Unwritable {
                format: format.to_string(),
                cause: cause.to_string(),
            })?;
        let mut stored = if is_lossy(format) {
            Self::lossy(file.into_inner(), name, format)
        } else {
            Self::exact(file.into_inner())
        };
        stored.warnings.extend(lost_metadata(image, format, extras, name));
        Ok(stored)
    }
}

/// What takes the place of a model's map.
pub(super) struct Replacement {
    pub source: Arc<ImageSource>,
    pub is_lossy: bool,
    pub warnings: Vec<Warning>,
    /// Why it is much larger than the old one, if it is.
    growth: Option<String>,
}

impl Replacement {
    /// A PNG, or with `allows_lossy` a JPEG in place of one. It is named for the convention that it holds.
    pub fn new(
        old: &ImageSource,
        image: &Image,
        green: Green,
        allows_lossy: bool,
        context: &Context,
    ) -> Result<Self, Error> {
        let (old_format, extras) = extras_of(old)?;
        let stays_jpeg = allows_lossy && old_format == Some(Format::Jpeg) && !image.has_alpha();
        let format = if stays_jpeg { Format::Jpeg } else { Format::Png };
        let Stored {
            bytes,
            is_lossy,
            warnings,
        } = Stored::encode(image, format, &extras, &old.name)?;
        let growth = old_format
            .filter(|_| !stays_jpeg)
            .and_then(|format| growth_as_png(old, format, bytes.len()));
        let data = ImageData::Embedded(bytes.into_boxed_slice().into());
        Ok(Self {
            source: ImageSource::new(with_green(&old.name, green), data, context.limits),
            is_lossy,
            warnings,
            growth,
        })
    }

    /// Its image, with the rest noted for the report.
    pub fn accept(self, warnings: &mut Vec<Warning>, growth: &mut Growth) -> Arc<ImageSource> {
        warnings.extend(self.warnings);
        growth.causes.extend(self.growth);
        self.source
    }
}

/// Refuses to replace the file at `path` if these warnings say that metadata of it is lost.
pub(super) fn check_complete(warnings: &[Warning], path: &Path) -> Result<(), Error> {
    for warning in warnings {
        if let Warning::MetadataLost { what, .. } = warning {
            return Err(Error::WouldLose {
                path: path.into(),
                what: what.clone(),
                may_drop: false,
            });
        }
    }
    Ok(())
}

/// Refuses a format that would lose part of `image`. With `allows_lossy` it may lose detail to its compression.
pub(super) fn check_format(image: &Image, format: Format, path: &Path, allows_lossy: bool) -> Result<(), Error> {
    let needs_alpha = || {
        let survey = Survey::of(image);
        survey.alpha_holds_data || survey.packing.uses_alpha()
    };
    let what = if is_lossy(format) && !allows_lossy {
        format!("detail to its compression, which {} accepts", switch("lossy"))
    } else if format.nearest_depth(image.depth()) < image.depth() {
        "precision".into()
    } else if !format.has_alpha() && image.has_alpha() && needs_alpha() {
        "the data in alpha".into()
    } else {
        return Ok(());
    };
    let better = path.with_extension(if image.depth() == BitDepth::F32 { "exr" } else { "png" });
    Err(Error::Lossy {
        path: path.into(),
        what,
        better,
    })
}

/// Names the `extras` that a file of `image` in `format` cannot hold.
pub(super) fn lost_metadata(image: &Image, format: Format, extras: &Extras, name: &str) -> Option<Warning> {
    let what = extras.lost_in(image, format);
    (!what.is_empty()).then(|| Warning::MetadataLost {
        image: name.into(),
        what,
    })
}

pub(super) fn is_lossy(format: Format) -> bool {
    matches!(format, Format::Jpeg | Format::Hdr)
}

/// The file at `path` with `image` for its pixels, in the format and encoding that it has, and with its metadata.
pub(super) fn replacement(path: &Path, image: &Image, allows_lossy: bool, context: &Context) -> Result<Stored, Error> {
    let old = context.files.read(path)?;
    let name = path.to_string_lossy();
    let format = Format::of_file(&old, &name).map_or_else(|| Format::from_path(path), Ok)?;
    if format.is_texture() {
        let new = rewrite_texture(&old, format, image, packing_of(image), &context.limits)?;
        return Ok(match new.recompressed_as {
            Some(encoding) => Stored::lossy(new.bytes, &name, encoding),
            None => Stored::exact(new.bytes),
        });
    }
    check_format(image, format, path, allows_lossy)?;
    let stored = Stored::encode(image, format, &Extras::read(&old, &name), &name)?;
    check_complete(&stored.warnings, path)?;
    Ok(stored)
}

/// The packing of an image, if it is a normal map.
pub(super) fn packing_of(image: &Image) -> Option<Packing> {
    let survey = Survey::of(image);
    survey.is_normal_map().then_some(survey.packing)
}

/// The format of an image's file, and what that holds besides pixels.
pub(super) fn extras_of(source: &ImageSource) -> Result<(Option<Format>, Extras), Error> {
    let read = |bytes: &[u8]| (Format::of_file(bytes, &source.name), Extras::read(bytes, &source.name));
    Ok(match &source.data {
        ImageData::File(path) => read(&source.files().read(path)?),
        ImageData::Embedded(bytes) => read(bytes),
        ImageData::Pixels(_) => Default::default(),
    })
}

/// Says that an embedded map of some `format` is much larger as a PNG of this length, if it is.
fn growth_as_png(old: &ImageSource, format: Format, length: usize) -> Option<String> {
    let ImageData::Embedded(bytes) = &old.data else {
        return None;
    };
    let [before, after] = [bytes.len() as u64, length as u64];
    let advice = match format {
        Format::Jpeg => format!(" ({} keeps it a JPEG)", switch("lossy")),
        _ => String::new(),
    };
    has_grown(before, after).then(|| {
        let (name, before, after) = (&old.name, size(before), size(after));
        format!("{name} was a {format} of {before} and is a PNG of {after}, so that no detail is lost{advice}")
    })
}

/// The size of a model's file before its repair, and what adds to it.
#[derive(Default)]
pub(super) struct Growth {
    before: Option<u64>,
    causes: Vec<String>,
}

impl Growth {
    /// Notes the size of the file that is about to get the `edits`.
    pub fn measure(&mut self, model: &Path, edits: &Edits) {
        self.before = model.metadata().ok().map(|file| file.len());
        if !edits.tangents.is_empty() {
            self.causes
                .push("meshes have new tangents, and are stored uncompressed".into());
        }
    }

    /// Says why the repaired model is much larger, if it is.
    pub fn warning(self, model: &Path) -> Option<Warning> {
        let before = self.before?;
        let after = model.metadata().ok()?.len();
        let mut causes = self.causes;
        if causes.is_empty() {
            causes.push("it now holds its repaired maps as PNG files, and any that it linked to".into());
        }
        (has_grown(before, after) && after - before > NOTABLE_BYTES).then_some(Warning::Grew { before, after, causes })
    }
}

fn has_grown(before: u64, after: u64) -> bool {
    after as f64 > NOTABLE_GROWTH * before as f64
}

/// A number of bytes as a file manager shows it.
pub(crate) fn size(bytes: u64) -> String {
    match bytes as f64 / 1e3 {
        kilobytes @ ..1e3 => format!("{kilobytes:.0} kB"),
        kilobytes => format!("{:.1} MB", kilobytes / 1e3),
    }
}

/// A writer's warnings but those about shading, since changing that is what new tangents are for here.
pub(super) fn model_warnings(warnings: Vec<tangentry_formats::Warning>) -> impl Iterator<Item = Warning> {
    let is_news = |warning: &_| !matches!(warning, tangentry_formats::Warning::ShadingChanged { .. });
    warnings.into_iter().filter(is_news).map(Into::into)
}
