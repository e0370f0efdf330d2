//! A job with its inputs, as the command could be told it.

use std::path::{Path, PathBuf};

use tangentry_check::{Severity, counted};
use tangentry_formats::{check_output_format, is_model_path};
use tangentry_io::options::CommandLine;
use tangentry_io::{Context, extension};
use tangentry_jobs::JobReport;
use tangentry_jobs::bake::{BakeJob, bake_files};
use tangentry_jobs::check::CheckJob;
use tangentry_jobs::fix::{Fixed, fix_file};
use tangentry_jobs::map::{self, MapJob};
use tangentry_jobs::reduce::{ReduceJob, reduce_file};
use tangentry_maps::names::with_green;
use tangentry_maps::{Green, Target};

use crate::Error;

/// A job and its input file.
#[derive(Clone)]
pub enum Job {
    /// With the convention of its result.
    Map(PathBuf, Box<MapJob>, Green),
    Fix(PathBuf, Box<CheckJob>),
    Bake(Box<BakeJob>),
    Reduce(PathBuf, Box<ReduceJob>),
}

/// What a job wrote, and what the user should be told.
pub struct Written {
    pub files: Vec<PathBuf>,
    pub summary: String,
    pub warnings: Vec<String>,
}

impl Job {
    /// The command that does the same, so far without an output.
    pub fn command_line(&self) -> CommandLine {
        match self {
            Self::Map(input, job, _) => job.command_line(input),
            Self::Fix(input, job) => CommandLine::new("fix").input(input).options(&**job),
            Self::Bake(job) => CommandLine::new("bake").options(&**job),
            Self::Reduce(input, job) => CommandLine::new("reduce").input(input).options(&**job),
        }
    }

    pub fn write(&self, output: &Path, context: &Context) -> Result<Written, Error> {
        Ok(match self {
            Self::Map(input, job, _) => written(&map::run_file(job, input, output, context)?),
            Self::Bake(job) => written(&bake_files(job, output, context)?),
            Self::Reduce(input, job) => written(&reduce_file(input, output, job, context)?),
            Self::Fix(input, job) => {
                let fixed = fix_file(input, output, &CheckJob::clone(job).into(), context)?;
                let mut written = written(&fixed);
                written.summary += &repairs(&fixed);
                written
            }
        })
    }

    /// A name for its output, beside its input. `as_glb` asks for a GLB where a job would write something else.
    pub fn suggested_output(&self, as_glb: bool) -> PathBuf {
        let input = match self {
            Self::Map(input, ..) | Self::Fix(input, _) | Self::Reduce(input, _) => input,
            Self::Bake(job) => job.low.first().map_or(Path::new(""), |low| low.name()),
        };
        let mut stem = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let own = extension(input);
        let image = if own == "exr" { "exr" } else { "png" };
        let (suffix, extension) = match self {
            Self::Map(_, job, green) => {
                stem = with_green(&stem, *green);
                let saving = job.saving().any;
                let suffix = if matches!(**job, MapJob::Convert(_)) {
                    "tuned"
                } else {
                    "normal"
                };
                let is_texture = saving.format.is_some() || saving.mips || saving.header.is_some();
                match (saving.zstd, is_texture) {
                    (true, _) => (suffix, "ktx2"),
                    (false, true) => (suffix, "dds"),
                    (false, false) => (suffix, image),
                }
            }
            Self::Fix(_, job) if !is_model_path(input) => {
                if let Some(green) = job.options.target.map(Target::green) {
                    stem = with_green(&stem, green);
                }
                ("fixed", image)
            }
            Self::Fix(..) if as_glb || check_output_format(input).is_err() => ("fixed", "glb"),
            Self::Fix(..) => ("fixed", own.as_str()),
            Self::Bake(_) if as_glb => ("baked", "glb"),
            Self::Bake(_) => ("normal", "png"),
            Self::Reduce(..) => ("reduced", "glb"),
        };
        input.with_file_name(format!("{stem}_{suffix}.{extension}"))
    }
}

fn written<T>(report: &JobReport<T>) -> Written {
    let names = report.files.iter().filter_map(|file| file.file_name());
    let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    Written {
        files: report.files.clone(),
        summary: format!("Saved {}", names.join(", ")),
        warnings: warnings_of(report),
    }
}

pub fn warnings_of<T>(report: &JobReport<T>) -> Vec<String> {
    report.warnings.iter().map(ToString::to_string).collect()
}

fn repairs(fixed: &Fixed) -> String {
    let left = match fixed.after.count(Severity::Error) {
        0 => "no errors".into(),
        errors => counted(errors, "error"),
    };
    format!(": {} repaired, {left} left", counted(fixed.repaired.len(), "finding"))
}
