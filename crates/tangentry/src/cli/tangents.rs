//! `tangentry tangents`.

use std::path::PathBuf;

use tangentry_io::Overwrite;
use tangentry_jobs::tangents::{TangentOptions, TangentReport, add_tangents};
use tangentry_jobs::{JobReport, Outcome};

use super::console::{Console, Status};
use super::flags::Flags;

/// Write a model with MikkTSpace tangents, keeping everything else
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tangentry tangents crate.glb -o crate-tangents.glb
  tangentry tangents chair.fbx -o chair.glb --textures downloads/textures
  tangentry tangents crate.gltf -o crate.gltf --in-place --regenerate")]
pub struct Args {
    /// A glTF, GLB, OBJ, FBX, PLY or STL file
    model: PathBuf,
    /// The model to write: .glb or .gltf (.obj converts, but cannot hold tangents)
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: Flags<TangentOptions>,
    #[command(flatten)]
    overwrite: Flags<Overwrite>,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Status> {
    let report = console.run(args.overwrite.0, |context| {
        add_tangents(&args.model, &args.output, &args.options.0, context)
    })?;
    console.outcome(Outcome::Done(report), summary);
    Ok(Status::Fine)
}

fn summary(report: &JobReport<TangentReport>) -> String {
    let counts = &report.counts;
    let mut parts = Vec::new();
    for (what, meshes) in [
        ("tangents added to", counts.added),
        ("tangents replaced in", counts.replaced),
        ("stored tangents kept in", counts.kept),
    ] {
        match meshes {
            0 => {}
            1 => parts.push(format!("{what} 1 mesh")),
            _ => parts.push(format!("{what} {meshes} meshes")),
        }
    }
    if counts.added_vertices > 0 {
        parts.push(format!("vertices split: {}", counts.added_vertices));
    }
    if report.uncompressed {
        parts.push("written uncompressed".into());
    }
    if parts.is_empty() {
        parts.push("no tangents added".into());
    }
    format!("{}: {}", report.output.display(), parts.join(", "))
}
