//! `tangentry fix`.

use std::path::{Path, PathBuf};

use tangentry_check::{Severity, counted};
use tangentry_io::Overwrite;
use tangentry_jobs::fix::{FixBatch, Fixed, fix_file, fix_paths};
use tangentry_jobs::{JobReport, Outcome};

use super::check::{worded, worded_finding, worded_findings};
use super::console::{Console, Status};
use super::flags::Flags;
use super::lines::{Lines, listed};

/// Repair the errors and warnings that `check` calls fixable, and check the result
#[derive(clap::Args)]
#[command(after_help = "\
Unless OUT is one file, every file keeps its name and format, and a map that several models use is repaired only if all \
of them need that.

Exit status: 0 no error is left; 1 one is; 2 a file could not be read or written.

Examples:
  tangentry fix crate.glb -o crate-fixed.glb
  tangentry fix brick_normal.jpg -o brick_normal.png --target unreal
  tangentry fix chair.fbx -o chair_normal_fixed.png
  tangentry fix Assets --target unity --dry-run
  tangentry fix Assets --target unity --exclude ThirdParty --in-place
  tangentry fix downloads -o repaired")]
pub struct Args {
    /// Images, models, and folders to search for both
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file to write (an image, .glb, .gltf or .obj), or a folder for a repaired copy of the inputs
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Also print the statistics behind each finding
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    batch: Flags<FixBatch>,
    #[command(flatten)]
    overwrite: Flags<Overwrite>,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Status> {
    let names_a_file = |output: &Path| output.extension().is_some() && !output.is_dir();
    match (&args.paths[..], &args.output) {
        ([input], Some(output)) if !input.is_dir() && names_a_file(output) => one_file(input, output, &args, console),
        _ => batch(&args, console),
    }
}

fn one_file(input: &Path, output: &Path, args: &Args, console: &Console) -> anyhow::Result<Status> {
    anyhow::ensure!(
        args.batch.0.selection.exclude.is_empty(),
        "--exclude cannot be used with one file as the output"
    );
    let fixed = console.run(args.overwrite.0, |context| {
        fix_file(input, output, &args.batch.0.job, context)
    })?;
    let fails = fixed.after.fails();
    if fails && console.quiet && !console.json {
        console.print(worded(output, &fixed.after, Severity::Error, args.verbose));
    }
    console.outcome(Outcome::Done(fixed), |fixed| {
        let mut lines = repairs(fixed, args.verbose);
        if fixed.is_dry_run {
            lines.append(worded_findings(&fixed.after, Severity::Note, args.verbose));
        } else {
            lines.append(worded(&fixed.after.path, &fixed.after, Severity::Note, args.verbose));
        }
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| fixed.after.count(severity));
        lines.push(format!("{}; {}", files(fixed), left(errors, warnings)));
        lines
    });
    Ok(if fails { Status::Fault } else { Status::Fine })
}

/// What became of the files of a batch.
#[derive(Default)]
struct Totals {
    files: usize,
    repaired: usize,
    failed: usize,
    errors: usize,
    warnings: usize,
}

impl Totals {
    fn add(&mut self, outcome: &Outcome<Fixed>) {
        self.files += 1;
        match outcome {
            Outcome::Done(fixed) => {
                self.repaired += usize::from(!fixed.repaired.is_empty());
                self.errors += fixed.after.count(Severity::Error);
                self.warnings += fixed.after.count(Severity::Warning);
            }
            Outcome::Skipped { .. } => {}
            Outcome::Failed { .. } => self.failed += 1,
        }
    }
}

fn batch(args: &Args, console: &Console) -> anyhow::Result<Status> {
    let mut totals = Totals::default();
    let print = |outcome: Outcome<Fixed>| {
        totals.add(&outcome);
        print(outcome, args, console);
    };
    console.run(args.overwrite.0, |context| {
        fix_paths(&args.paths, args.output.as_deref(), &args.batch.0, context, print)
    })?;
    if !console.json && !console.quiet {
        let verb = if args.batch.0.job.dry_run {
            "to repair"
        } else {
            "repaired"
        };
        let Totals {
            files,
            repaired,
            failed,
            errors,
            warnings,
        } = totals;
        console.print(format!(
            "{}: {repaired} {verb}, {failed} failed; {}",
            counted(files, "file"),
            left(errors, warnings)
        ));
    }
    Ok(if totals.errors > 0 { Status::Fault } else { Status::Fine })
}

/// A file that was found in a folder is worded only if it was repaired or has a fault.
fn print(outcome: Outcome<Fixed>, args: &Args, console: &Console) {
    match &outcome {
        Outcome::Skipped { input, .. } if !console.json && !args.paths.contains(input) => return,
        Outcome::Done(fixed) if fixed.after.fails() && console.quiet && !console.json => {
            console.print(worded(&fixed.input, &fixed.after, Severity::Error, args.verbose));
        }
        _ => {}
    }
    console.outcome(outcome, |fixed| {
        let is_named = args.paths.contains(&fixed.input);
        let threshold = if is_named { Severity::Note } else { Severity::Warning };
        let findings = worded_findings(&fixed.after, threshold, args.verbose);
        if !is_named && fixed.repaired.is_empty() && findings.is_empty() {
            return Lines::default();
        }
        let mut lines = if is_named || !fixed.repaired.is_empty() {
            repairs(fixed, args.verbose)
        } else {
            Lines::from(fixed.input.display().to_string())
        };
        lines.append(findings);
        if !fixed.files.is_empty() {
            lines.push(format!("  {}", files(fixed)));
        }
        lines
    });
}

/// The input's name, and what was repaired in it.
fn repairs(fixed: &JobReport<Fixed>, is_verbose: bool) -> Lines {
    let (label, nothing) = if fixed.is_dry_run {
        ("would repair", "nothing would be repaired")
    } else {
        ("repaired", "nothing was repaired")
    };
    let mut lines = Lines::from(fixed.input.display().to_string());
    for finding in &fixed.repaired {
        lines.append(worded_finding(label, finding, &["where", "assumed"], is_verbose));
    }
    if fixed.repaired.is_empty() {
        lines.push(format!("  {nothing}"));
    }
    lines
}

fn files(fixed: &JobReport<Fixed>) -> String {
    let verb = if fixed.is_dry_run { "would write" } else { "wrote" };
    format!("{verb} {}", listed(&fixed.files))
}

fn left(errors: usize, warnings: usize) -> String {
    format!("{} and {} left", counted(errors, "error"), counted(warnings, "warning"))
}
