//! Tangentry and meshoptimizer in turn on the same meshes.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;
use tangentry_tangents::{Geometry, Method};

use crate::meshes::Triangles;

/// The first argument of a process that only measures memory.
pub const WEIGH: &str = "weigh";

/// The name of each size, and the cells of a torus that has it.
const SIZES: [(&str, [u32; 2]); 5] = [
    ("100", [10, 5]),
    ("1k", [25, 20]),
    ("10k", [100, 50]),
    ("100k", [250, 200]),
    ("1M", [1000, 500]),
];

/// The name of each kind of mesh, and how it is made from a torus and a seed.
const KINDS: [(&str, Maker); 6] = [
    ("in order", |torus, _| torus),
    ("shuffled", Triangles::shuffled),
    ("unindexed", |torus, _| torus.unindexed()),
    ("with all UVs collapsed", |torus, seed| torus.scattered(1, seed)),
    ("with 60% of UVs collapsed", |torus, seed| torus.scattered(2, seed)),
    ("with random UVs", |torus, seed| torus.scattered(4096, seed)),
];

/// Small meshes are timed in sets of this many triangles, each with a seed of its own. A processor would learn every
/// branch that one of them takes, which it cannot for a caller, who asks once.
const SET_TRIANGLES: u32 = 20_000;

type Maker = fn(Triangles, u64) -> Triangles;
type Generator = fn(&Triangles) -> Vec<[f32; 4]>;

fn ours(mesh: &Triangles) -> Vec<[f32; 4]> {
    let geometry = Geometry::new(&mesh.positions, &mesh.normals, &mesh.uvs);
    let geometry = mesh
        .indices
        .as_ref()
        .map_or(geometry, |indices| geometry.indices(indices));
    geometry.corner_tangents(Method::MikkTSpace).expect("the mesh is valid")
}

fn theirs(mesh: &Triangles) -> Vec<[f32; 4]> {
    let options = meshopt::TangentOptions::Compatible;
    meshopt::generate_tangents(
        mesh.indices.as_deref(),
        &mesh.positions,
        &mesh.normals,
        &mesh.uvs,
        options,
    )
}

/// The best time of each generator for one of `meshes` in milliseconds, from at least three turns each.
fn best_times<const N: usize>(meshes: &[Triangles], threads: usize, generators: [Generator; N]) -> [f64; N] {
    let triangles: usize = meshes.iter().map(Triangles::count).sum();
    // A small mesh is repeated, so that the clock's own cost does not count.
    let repeats = (2000 / triangles.max(1)).max(1) * meshes.len();
    let budget = Duration::from_micros(2 * triangles as u64).clamp(Duration::from_millis(5), Duration::from_secs(1));
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads start");
    pool.install(|| {
        let mut best = [f64::INFINITY; N];
        let mut turns = 0;
        let start = Instant::now();
        while turns < 3 || start.elapsed() < budget {
            for (best, generate) in best.iter_mut().zip(generators) {
                let start = Instant::now();
                for mesh in meshes.iter().cycle().take(repeats) {
                    black_box(generate(black_box(mesh)));
                }
                *best = best.min(start.elapsed().as_secs_f64() * 1e3 / repeats as f64);
            }
            turns += 1;
        }
        best
    })
}

fn row(name: &str, threads: usize, unit: &str, [ours, theirs]: [f64; 2]) {
    println!(
        "{name:52} {threads:7} {ours:10.5} {unit:3} {theirs:10.5} {unit:3} {:6.2}x",
        theirs / ours
    );
}

fn race(name: &str, meshes: &[Triangles]) {
    for threads in [2, 1] {
        row(name, threads, "ms", best_times(meshes, threads, [ours, theirs]));
    }
}

/// Prints one row for each made-up mesh and number of threads.
pub fn synthetic() {
    println!(
        "{:52} threads {:>14} {:>14} {:>7}",
        "", "Tangentry", "meshoptimizer", "ratio"
    );
    for (size, [around, across]) in SIZES {
        let torus = Triangles::torus(around, across);
        let seeds = 1..=u64::from(SET_TRIANGLES.div_ceil(2 * around * across));
        for (kind, make) in KINDS {
            let meshes: Vec<_> = seeds.clone().map(|seed| make(torus.clone(), seed)).collect();
            race(&format!("{size} triangles {kind}"), &meshes);
        }
    }
    race("fan of 100 triangles", &[Triangles::fan(100)]);
    race("fan of 10k triangles", &[Triangles::fan(10_000)]);
    // meshoptimizer is quadratic on a fan, and would take minutes.
    let fan = Triangles::fan(1_000_000);
    for (name, mesh) in [
        ("fan of 1M triangles", fan.clone()),
        ("fan of 1M triangles shuffled", fan.shuffled(1)),
    ] {
        println!("{name:52} {:7} {:10.5} ms", 2, best_times(&[mesh], 2, [ours])[0]);
    }
    for layout in ["indexed", "unindexed"] {
        if let [Some(ours), Some(theirs)] = ["ours", "theirs"].map(|side| peak_mebibytes(side, layout)) {
            row(
                &format!("1M triangles {layout}, peak memory"),
                rayon::current_num_threads(),
                "MiB",
                [ours, theirs],
            );
        }
    }
}

/// Prints the row of the mesh on which Tangentry does worst.
pub fn worst_of(name: &str, meshes: &[Triangles]) {
    let times = meshes
        .iter()
        .map(|mesh| (mesh.count(), best_times(std::slice::from_ref(mesh), 1, [ours, theirs])));
    if let Some((triangles, times)) = times.min_by(|(_, a), (_, b)| (a[1] / a[0]).total_cmp(&(b[1] / b[0]))) {
        row(
            &format!("{name:.32}, worst of {}: {triangles}", meshes.len()),
            1,
            "ms",
            times,
        );
    }
}

/// How far one call raises the resident memory, its result included. Only Linux tells.
///
/// The call runs in a new process, whose allocator has no freed memory to reuse.
fn peak_mebibytes(side: &str, layout: &str) -> Option<f64> {
    let output = Command::new(std::env::current_exe().ok()?)
        .args([WEIGH, side, layout])
        .output()
        .ok()?;
    String::from_utf8(output.stdout).ok()?.trim().parse().ok()
}

/// The work of the process that [`peak_mebibytes`] starts.
pub fn weigh(side: &str, layout: &str) {
    let peak = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        status
            .split_once("VmHWM:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()
    };
    let indexed = Triangles::torus(1000, 500);
    let unindexed = indexed.unindexed();
    let before = peak();
    let generate = if side == "ours" { ours } else { theirs };
    black_box(generate(if layout == "indexed" { &indexed } else { &unindexed }));
    if let Some((before, after)) = before.zip(peak()) {
        println!("{}", (after - before) / 1024.0);
    }
}
