//! Prints what is in each model named on the command line.

use std::time::Instant;

use tangentry_formats::{ReadOptions, read_model};

fn main() {
    for path in std::env::args_os().skip(1).map(std::path::PathBuf::from) {
        let start = Instant::now();
        match read_model(&path, &ReadOptions::default()) {
            Err(error) => println!("error: {error}"),
            Ok(loaded) => {
                let (time, scene) = (start.elapsed(), &loaded.scene);
                let triangles: usize = scene.visible().map(|object| object.mesh.triangles().len()).sum();
                let vertices: usize = scene.visible().map(|object| object.mesh.positions.len()).sum();
                let (objects, materials) = (scene.objects.len(), scene.materials.len());
                println!(
                    "{}: {objects} objects, {materials} materials, {triangles} triangles, {vertices} vertices in {time:.1?}",
                    path.display()
                );
                loaded.warnings.iter().for_each(|warning| println!("  warning: {warning}"));
            }
        }
    }
}
