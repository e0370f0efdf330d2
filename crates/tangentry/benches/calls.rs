//! One library call, timed for `bench/python.py`: `calls JOB PATH`. It prints the seconds of each of a few runs.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail};
use tangentry::maps::Green;
use tangentry::maps::jobs::{Convert, FromHeight, Images, Job, Named, Reading, run_in_memory};
use tangentry::render::{RenderOptions, render_frames};
use tangentry::{check, formats, maps, tangents};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, job, path] = arguments.as_slice() else { return Ok(()) };
    let path = Path::new(path);
    match job.as_str() {
        "tangents" => {
            let (vertices, indices) = (words(&path.join("vertices"))?, words(&path.join("indices"))?);
            let vertices: Vec<_> = vertices.into_iter().map(f32::from_bits).collect();
            let (positions, normals) = (strided(&vertices, 0)?, strided(&vertices, 3)?);
            let geometry = tangents::Geometry::new(positions, normals, strided::<2>(&vertices, 6)?).indices(&indices);
            time(|| (), |()| Ok(geometry.corner_tangents(Default::default())?))
        }
        "render" => time(
            || (),
            |()| {
                let (options, read) = (RenderOptions::default(), Default::default());
                Ok(render_frames(path, formats::open(path, &read)?, &options, &read, false)?)
            },
        ),
        "check" => time(|| (), |()| Ok(check::check_path(path, &Default::default()))),
        "from-height" => {
            let input = named(path)?;
            time(|| input.clone(), |input| map(&Job::FromHeight(FromHeight::default()), input))
        }
        "convert" => {
            let (input, reading) = (named(path)?, Reading { from: Some(Green::Up), ..Reading::default() });
            let job = Job::Convert(Convert { reading, to: Some(Green::Down), ..Convert::default() });
            // The job works in place, so a caller that keeps its image pays for a copy in either language.
            time(|| (), |()| map(&job, input.clone()))
        }
        _ => bail!("there is no job named {job}"),
    }
}

fn time<I, T>(prepare: impl Fn() -> I, call: impl Fn(I) -> Result<T>) -> Result<()> {
    for _ in 0..3 {
        let (input, start) = (prepare(), Instant::now());
        black_box(call(input)?);
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

fn words(path: &Path) -> Result<Vec<u32>> {
    Ok(std::fs::read(path)?.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
}

fn strided<const N: usize>(vertices: &[f32], offset: usize) -> Result<tangents::Attribute<'_, N>> {
    Ok(tangents::Attribute::strided(vertices, offset, 8)?)
}

fn named(path: &Path) -> Result<Named> {
    Ok(Named { name: "image".into(), image: maps::read(path, &Default::default())? })
}

fn map(job: &Job, input: Named) -> Result<impl Sized + use<>> {
    Ok(run_in_memory(job, Images { input, detail: None, mask: None }, &Default::default(), &Default::default())?)
}
