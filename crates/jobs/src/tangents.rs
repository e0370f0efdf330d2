//! Giving a model file tangents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tangentry_formats::{
    Edits, Format, Loaded, Model, ReadOptions, Slot, TangentCounts, TangentEdit, Warning, check_output_format,
};
use tangentry_io::Context;
use tangentry_io::options::Options;
use tangentry_maps::Target;
use tangentry_maps::profile::MissingTangents;
use tangentry_projects::apply_green_flips;
use tangentry_tangents::Method;

use crate::writer::write_files;
use crate::{Error, JobReport};

tangentry_io::named! {
    /// How tangents are derived; see [`Method`].
    pub enum TangentMethod {
        /// The standard that bakers and glTF use.
        Mikktspace,
        /// Each triangle's tangent, averaged at its vertices, then Gram-Schmidt.
        Classic,
    }
}

tangentry_io::options! {
    /// How [`add_tangents`] works.
    #[non_exhaustive]
    pub struct TangentOptions {
        /// Store the tangents that this engine makes for the model, so that others show what it shows.
        #[option(value("NAME"), conflicts(&["method"]), by_default("ones that suit every engine"))]
        target: Option<Target>,
        /// Replace stored tangents too; warns if that changes the shading.
        regenerate: bool,
        /// How tangents are derived: as bakers and glTF do, or by averaging each triangle's at its vertices.
        method: TangentMethod = TangentMethod::Mikktspace,
        /// How the model is read.
        read: ReadOptions,
    }
}

/// What [`add_tangents`] did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TangentReport {
    /// The model that was written.
    #[serde(serialize_with = "tangentry_io::lossy_path")]
    pub output: PathBuf,
    /// What was done, in meshes.
    #[serde(flatten)]
    pub counts: TangentCounts,
    /// Whether geometry that was compressed is now written plain.
    pub uncompressed: bool,
}

/// Writes the model `input` to `output` with tangents, keeping all else as [`Model::stage`] describes.
pub fn add_tangents(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    options: &TangentOptions,
    context: &Context,
) -> Result<JobReport<TangentReport>, Error> {
    options.check()?;
    let input = input.as_ref();
    let output = output.as_ref();
    check_output_format(output)?;
    let target = options.target.unwrap_or_default();
    let mut model = Model::open_geometry(input, &options.read, context)?;
    if !is_gltf(input) && is_gltf(output) {
        apply_green_flips(&mut model.loaded, &options.read, context);
    }
    let method = match options.method {
        _ if target.profile().missing_tangents == MissingTangents::Averaged => Method::Classic,
        TangentMethod::Mikktspace => Method::MikkTSpace,
        TangentMethod::Classic => Method::Classic,
    };
    let edit = if options.regenerate {
        TangentEdit::Regenerate
    } else {
        TangentEdit::AddMissing
    };
    let mirrored = if matches!(options.target, None | Some(Target::Three)) {
        mirrored_without_tangents(&model.loaded)
    } else {
        Vec::new()
    };
    let edits = Edits {
        all_tangents: Some(edit(method)),
        keep_tangents: mirrored,
        target,
        ..Edits::default()
    };
    write_files(&model.loaded.files, context, |writer| {
        writer.outputs.claim_named(output)?;
        let written = writer.add_model(output, &model, &edits)?;
        let mut warnings = model.loaded.warnings.clone();
        if is_gltf(input) && is_gltf(output) {
            warnings.retain(|warning| !is_about_drawing(warning));
        }
        warnings.extend(written.warnings);
        let counts = written.tangents;
        if counts.without_uvs > 0 {
            warnings.push(Warning::NoUvs {
                meshes: counts.without_uvs,
            });
        }
        let uncompressed = warnings
            .iter()
            .any(|warning| matches!(warning, Warning::Uncompressed { .. }));
        let report = TangentReport {
            output: output.into(),
            counts,
            uncompressed,
        };
        let mut warnings: Vec<crate::Warning> = warnings.into_iter().map(Into::into).collect();
        if !edits.keep_tangents.is_empty() && is_gltf(output) {
            warnings.push(crate::Warning::MirroredLeftAlone {
                objects: edits.keep_tangents.len(),
            });
        }
        Ok(JobReport::new(input, report, warnings))
    })
}

/// The objects that three.js draws rightly as they are, and would draw with green flipped if they had tangents.
fn mirrored_without_tangents(Loaded { scene, warnings, .. }: &Loaded) -> Vec<usize> {
    // A map that cannot be read here may well be drawn there.
    let unread_map = |warning: &Warning| match warning {
        Warning::MissingTexture { user, .. } | Warning::NotAnImage { user, .. } if user.slot == Slot::Normal => {
            Some(user.material)
        }
        _ => None,
    };
    let with_unread_map: HashSet<_> = warnings.iter().filter_map(unread_map).collect();
    let is_at_risk = |&index: &usize| {
        let object = &scene.objects[index];
        let has_normal_map =
            scene.materials[object.material].relief.is_some() || with_unread_map.contains(&object.material);
        has_normal_map && object.is_mirrored() && !object.mesh.has_tangents()
    };
    (0..scene.objects.len()).filter(is_at_risk).collect()
}

fn is_gltf(path: &Path) -> bool {
    matches!(Format::of(path), Some(Format::Gltf | Format::Glb))
}

/// Whether a warning names something that is only left out of a picture. A rewrite keeps it.
fn is_about_drawing(warning: &Warning) -> bool {
    matches!(
        warning,
        Warning::IgnoredExtension { .. } | Warning::PointsAndLines | Warning::NonFinitePositions { .. }
    )
}
