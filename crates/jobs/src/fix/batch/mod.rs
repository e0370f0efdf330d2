//! Fixing files and folders where they lie, or in a copy of their tree.
//!
//! `users` finds out who shares each map, `group` repairs the files that share some if their `wishes` agree, and
//! `destination` says where the results go.
//! Every file keeps its name and format, so no link changes.

mod destination;
mod group;
mod judged;
mod users;
mod wishes;

use std::path::{Path, PathBuf};

use tangentry_formats::is_model_path;
use tangentry_io::batch::{Selection, Walk, in_order};
use tangentry_io::options::Options;
use tangentry_io::{Context, Overwrite};
use tangentry_maps::is_image_path;

use super::{FixJob, Fixed};
use crate::report::list_assets;
use crate::{Error, Outcome};
use destination::Destination;
use group::Fixer;
use users::Users;

tangentry_io::options! {
    /// Which files of a batch are repaired, and how.
    #[non_exhaustive]
    pub struct FixBatch {
        /// Which files are left as they are.
        selection: Selection,
        /// How each file is repaired.
        job: FixJob,
    }
}

/// Repairs files, and every image and model below folders. `report` gets one outcome for each, and no file stops the
/// others.
///
/// With an `output` folder the inputs' tree is copied there, and the copy is repaired. Without one the inputs are,
/// which the context must allow. A map that several files use changes only if all of them need the same repair.
pub fn fix_paths(
    paths: &[PathBuf],
    output: Option<&Path>,
    batch: &FixBatch,
    context: &Context,
    mut report: impl FnMut(Outcome<Fixed>) + Send,
) -> Result<(), Error> {
    batch.check()?;
    let context = &context.for_batch();
    let mut job = batch.job.clone();
    if !job.check.read.normal_maps.is_empty() {
        return Err(Error::NormalMapInBatch);
    }
    let destination = Destination::new(paths, output, &context.files)?;
    if destination.is_in_place() && !context.overwrite.in_place && !job.dry_run {
        return Err(Error::NoDestination);
    }
    job.check.read.add_roots(paths, &context.files);

    let walk = Walk {
        files: &context.files,
        inputs: paths,
        accepts: |path| is_image_path(path) || is_model_path(path),
        exclude: &batch.selection.exclude,
        output,
    };
    let assets = list_assets(walk, "images or models", &mut report)?;
    let users = Users::of(assets, walk, &destination, &job.check, context)?;
    destination.copy_tree(walk, &users, job.dry_run, context, &mut report)?;
    for outcome in users.set_aside {
        report(outcome);
    }

    job.check
        .read
        .roots
        .extend(output.filter(|folder| folder.is_dir()).map(PathBuf::from));
    let fixer = Fixer {
        job: &job,
        destination: &destination,
        reserved: &users.reserved,
        // A model of a mirror replaces its own copy.
        context: &Context {
            overwrite: Overwrite {
                in_place: true,
                ..context.overwrite
            },
            ..context.for_item()
        },
    };
    let has_repaired = |outcome: &Outcome<Fixed>| matches!(outcome, Outcome::Done(it) if !it.repaired.is_empty());
    context.progress.begin("repairing", users.groups.len() as u64)?;
    Ok(in_order(
        users.groups.iter(),
        |group| fixer.fix_group(group),
        |outcomes| !outcomes.iter().any(has_repaired),
        &context.progress,
        |outcomes| outcomes.into_iter().for_each(&mut report),
    )?)
}
