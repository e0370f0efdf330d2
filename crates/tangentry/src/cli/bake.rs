//! `tangentry bake`.

use std::path::PathBuf;

use tangentry_bake::rounded;
use tangentry_io::Overwrite;
use tangentry_jobs::bake::{BakeJob, BakeReport, TextureSetReport, bake_files};
use tangentry_jobs::{JobReport, Outcome};

use super::console::{Console, Status};
use super::flags::Flags;
use super::lines::{Lines, listed};

/// Bake a high mesh's detail onto a low mesh, or convert a model's map to the other space
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tangentry bake --high sculpt.ply --low game.obj -o normal.png
  tangentry bake --high sculpt.fbx --low game.fbx -o normal.png --target unreal --size 4096 --bits 16
  tangentry bake --high scan.glb --low game.obj -o baked.glb --maps occlusion,color
  tangentry bake --high sculpt.fbx --low game.fbx -o maps/game.png --preset substance
  tangentry bake parts.fbx -o normal.png         one file with NAME_low and NAME_high objects
  tangentry bake game.obj --normal-map object-space.png -o tangent-space.png")]
pub struct Args {
    /// A model that holds both meshes, or whose normal map is to be converted
    #[arg(required_unless_present = "low", conflicts_with_all = ["low", "high"])]
    model: Option<PathBuf>,
    /// The normal map; or a .glb, .gltf or .obj, for the low mesh with its maps attached
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    overwrite: Flags<Overwrite>,
    #[command(flatten)]
    job: Flags<BakeJob>,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Status> {
    let mut job = args.job.0;
    job.low.extend(args.model.map(Into::into));
    let report = console.run(args.overwrite.0, |context| bake_files(&job, &args.output, context))?;
    console.outcome(Outcome::Done(report), summary);
    Ok(Status::Fine)
}

fn summary(report: &JobReport<BakeReport>) -> Lines {
    let green = report.green.map_or(String::new(), |green| format!(", {green}"));
    let mut lines = Lines::from(format!(
        "wrote {} ({} space{green})",
        listed(&report.files),
        report.space
    ));
    for set in &report.sheets {
        lines.push(format!(
            "  {}: {}",
            set_name(set, report.sheets.len() > 1),
            coverage(set)
        ));
    }
    let Some(measures) = report.measures else {
        return lines;
    };
    let start = match measures.front {
        Some(front) => format!("{} in front", rounded(front)),
        None => "the cage".into(),
    };
    lines.push(format!("  rays: from {start} to {} behind", rounded(measures.rear)));
    if let Some(range) = measures.height_range {
        lines.push(format!("  height: white is {range} above the low mesh"));
    }
    if let Some(range) = measures.curvature_range {
        lines.push(format!("  curvature: white is a radius of {}", rounded(1.0 / range)));
    }
    lines
}

fn set_name(set: &TextureSetReport, is_one_of_several: bool) -> String {
    let material = set.material.as_ref().filter(|_| is_one_of_several);
    match (material, set.tile) {
        (Some(material), Some(tile)) => format!("{material}, tile {tile}"),
        (Some(material), None) => material.clone(),
        (None, Some(tile)) => format!("tile {tile}"),
        (None, None) => "map".into(),
    }
}

fn coverage(set: &TextureSetReport) -> String {
    let texels = set.texels;
    let percent = 100.0 * texels.covered as f64 / texels.all as f64;
    let mut parts = vec![format!("{percent:.1}% covered")];
    parts.push(match texels.missed {
        0 => "no ray missed".into(),
        missed => format!("{missed} texels missed"),
    });
    // An island and its mirror image share texels by design.
    let stacked = texels.shared - texels.mirrored;
    if stacked > 0 {
        parts.push(format!("{stacked} texels shared by stacked islands"));
    }
    if set.triangles_outside > 0 {
        parts.push(format!("{} triangles outside the map", set.triangles_outside));
    }
    parts.join(", ")
}
