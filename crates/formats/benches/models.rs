//! Times the reading of one torus in each format, and of any models that are named.
//!
//! `cargo bench -p tangentry-formats --bench models -- [TRIANGLES | MODEL...]`

use std::error::Error;
use std::f32::consts::TAU;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tangentry_formats::{ReadOptions, read_model, write_scene};
use tangentry_io::Overwrite;
use tangentry_scene::{Material, Mesh, Object, Scene};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let folder = tempfile::tempdir()?;
    let models = match arguments.first().map_or(Ok(1_000_000), |count| count.parse()) {
        Ok(triangles) => write_models(&torus(triangles), folder.path())?,
        Err(_) => arguments.iter().map(PathBuf::from).collect(),
    };
    for model in models {
        let (mut best, mut triangles) = (Duration::MAX, 0);
        for _ in 0..3 {
            let start = Instant::now();
            let scene = read_model(&model, &ReadOptions::default())?.scene;
            best = best.min(start.elapsed());
            triangles = scene.objects.iter().map(|object| object.mesh.triangles().len()).sum();
        }
        let (name, megabytes) = (model.file_name().unwrap_or_default().display(), model.metadata()?.len() as f64 / 1e6);
        println!("{name:<24} {megabytes:7.1} MB {triangles:>9} triangles {:8.1} ms", best.as_secs_f64() * 1e3);
    }
    Ok(())
}

fn torus(triangles: usize) -> Mesh {
    let (mut mesh, side) = (Mesh { uvs: vec![Vec::new()], ..Mesh::default() }, (triangles / 2).isqrt() as u32);
    for (row, column) in (0..=side).flat_map(|row| (0..=side).map(move |column| (row, column))) {
        let [(sin_u, cos_u), (sin_v, cos_v)] =
            [row, column].map(|step| ((step % side) as f32 / side as f32 * TAU).sin_cos());
        mesh.positions.push([cos_u * (1.0 + 0.4 * cos_v), sin_u * (1.0 + 0.4 * cos_v), 0.4 * sin_v]);
        mesh.normals.push([cos_u * cos_v, sin_u * cos_v, sin_v]);
        mesh.uvs[0].push([row, column].map(|step| step as f32 / side as f32));
        if row < side && column < side {
            let (here, below) = (row * (side + 1) + column, (row + 1) * (side + 1) + column);
            mesh.indices.extend([here, below, below + 1, here, below + 1, here + 1]);
        }
    }
    mesh
}

/// GLB and OBJ with normals and UVs; PLY, STL and a second OBJ with positions alone, so that normals are made.
fn write_models(mesh: &Mesh, folder: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let scene =
        Scene { objects: vec![Object::new(mesh.clone(), 0)], materials: vec![Material::default()], ..Scene::default() };
    let paths = ["torus.glb", "torus.obj", "bare.obj", "bare.ply", "bare.stl"].map(|name| folder.join(name));
    for path in &paths[..2] {
        write_scene(&scene, path, Overwrite::default())?;
    }
    let (vertices, faces) = (mesh.positions.len(), mesh.triangles().len());
    let (mut obj, mut stl) = (String::new(), [&[0; 80][..], &(faces as u32).to_le_bytes()].concat());
    let mut ply = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\nproperty float x\nproperty float y\n\
         property float z\nelement face {faces}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    .into_bytes();
    ply.extend(bytemuck::cast_slice::<_, u8>(&mesh.positions));
    mesh.positions.iter().try_for_each(|[x, y, z]| writeln!(obj, "v {x:.6} {y:.6} {z:.6}"))?;
    for triangle @ [a, b, c] in mesh.triangles() {
        writeln!(obj, "f {} {} {}", a + 1, b + 1, c + 1)?;
        ply.extend([&[3], bytemuck::bytes_of(triangle)].concat());
        stl.extend([&[0; 12], bytemuck::bytes_of(&triangle.map(|it| mesh.positions[it as usize])), &[0; 2]].concat());
    }
    paths[2..].iter().zip([obj.into_bytes(), ply, stl]).try_for_each(|(path, bytes)| std::fs::write(path, bytes))?;
    Ok(paths.into())
}
