//! `tangentry reduce`.

use std::path::PathBuf;

use tangentry_io::Overwrite;
use tangentry_jobs::reduce::{ReduceJob, ReduceReport, reduce_file};
use tangentry_jobs::{JobReport, Outcome};

use super::console::{Console, Status};
use super::flags::Flags;
use super::lines::{Lines, listed};

/// Turn a dense model into a light one that looks the same: simplify, unwrap and bake
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tangentry reduce scan.ply -o game.glb
  tangentry reduce statue.glb -o game.glb --triangles 20000 --size 4096 --lods 5000,1000
  tangentry reduce part.stl -o web.glb --error 0.001 --compress")]
pub struct Args {
    /// A glTF, GLB, OBJ, FBX, PLY or STL file; it needs no UVs
    model: PathBuf,
    /// The model to write: .glb, .gltf or .obj
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: Flags<Overwrite>,
    #[command(flatten)]
    job: Flags<ReduceJob>,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Status> {
    let report = console.run(args.overwrite.0, |context| {
        reduce_file(&args.model, &args.output, &args.job.0, context)
    })?;
    console.outcome(Outcome::Done(report), summary);
    Ok(Status::Fine)
}

fn summary(report: &JobReport<ReduceReport>) -> Lines {
    let mut lines = Lines::from(format!("wrote {}", listed(&report.files)));
    for level in &report.levels {
        lines.push(format!(
            "  {} triangles from {}; {} UV islands cover {:.0}% of {size}x{size}",
            level.triangles,
            report.source_triangles,
            level.islands,
            100.0 * level.map_used,
            size = level.size
        ));
        let difference = level.difference;
        lines.push(format!(
            "    shading is {:.2}° from the source, and over 20° in {:.2}% of pixels; the outline differs in {:.2}%",
            difference.degrees,
            100.0 * difference.over_20,
            100.0 * difference.outline
        ));
        if let Some(degrees) = level.compression_degrees {
            lines.push(format!("    compression costs {degrees:.2}° of that"));
        }
    }
    lines
}
