//! `tangentry demo`: list the demos, or write one out.

use std::path::PathBuf;

use serde_json::json;
use tangentry_io::Overwrite;
use tangentry_jobs::Outcome;
use tangentry_jobs::demo::write_demo;
use tangentry_scene_file::demos;

use super::console::{Console, Status};
use super::lines::listed;

/// List the demos, or write one out as a scene file with its textures
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tangentry demo                            list them
  tangentry view demo:mirror                open one
  tangentry demo cube -o my-scene           write my-scene/cube.toml and its textures
  tangentry render my-scene/cube.toml -o cube.png")]
pub struct Args {
    /// The demo to write out
    #[arg(requires = "output")]
    name: Option<String>,
    /// The folder to write it into
    #[arg(long, short, value_name = "DIR", requires = "name")]
    output: Option<PathBuf>,
    /// Replace files of the same names in that folder
    #[arg(long, requires = "name")]
    force: bool,
}

pub fn run(args: Args, console: &Console) -> anyhow::Result<Status> {
    let Some((name, folder)) = args.name.zip(args.output) else {
        for demo in demos::ALL {
            let name = demo.name;
            let summary = demo.summary();
            if console.json {
                console.print(json!({ "name": name, "summary": summary }).to_string());
            } else {
                console.print(format!("{name:<10} {summary}"));
            }
        }
        return Ok(Status::Fine);
    };
    let overwrite = Overwrite {
        force: args.force,
        in_place: false,
    };
    let report = console.run(overwrite, |context| write_demo(&name, &folder, context))?;
    console.outcome(Outcome::Done(report), |report| {
        format!("wrote {}", listed(&report.files))
    });
    Ok(Status::Fine)
}
