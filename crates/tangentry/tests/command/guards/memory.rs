//! With 2 GiB of address space, no input or option within the limits aborts the process.

use std::fmt::Write;
use std::process::Command;

use super::{Folder, PROGRAM, QUAD, Ran};

/// In the unit of `ulimit -v`.
const TWO_GIB: u32 = 2 << 20;

impl Folder {
    fn run_in_two_gib(&self, arguments: &str) -> Ran {
        let script = format!(r#"ulimit -c 0; ulimit -v {TWO_GIB}; exec "$0" "$@""#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, PROGRAM]).args(arguments.split_whitespace());
        shell.current_dir(&self.0).output().unwrap().into()
    }

    /// Each job must fail, and say how much it needs.
    #[track_caller]
    fn run_out(&self, jobs: &[&str]) {
        for job in jobs {
            let ran = self.run_in_two_gib(job);
            let text = format!("{}{}", ran.output, ran.errors);
            let says_so = text.contains("GiB of memory or more, and only 2.00 GiB is allowed by `ulimit -v`");
            assert!(matches!(ran.status, Some(1 | 2)) && says_so, "{job}: {ran:?}");
        }
    }

    #[track_caller]
    fn fit(&self, job: &str) -> Ran {
        let ran = self.run_in_two_gib(job);
        assert_eq!(ran.status, Some(0), "{job}: {ran:?}");
        ran
    }

    /// Writes a flat normal map as a TGA file of runs, which is 1/96 of its pixels' size.
    fn large_map(&self, name: &str, width: u16, height: u16) {
        let header = [
            &[0, 0, 10][..],
            &[0; 9],
            &width.to_le_bytes(),
            &height.to_le_bytes(),
            &[24, 32],
        ]
        .concat();
        let runs = [255, 255, 128, 128].repeat(usize::from(width) * usize::from(height) / 128);
        self.write(name, [header, runs].concat());
    }

    /// Writes a scene file that places a model `count` times in a row, `step` apart.
    fn copies(&self, name: &str, model: &str, count: usize, step: usize) {
        let mut text = String::from("version = 1\n");
        for copy in 0..count {
            writeln!(
                text,
                "[[objects]]\nmodel = '{model}'\nposition = [{}, 0, 0]",
                copy * step
            )
            .unwrap();
        }
        self.write(name, text);
    }

    /// Writes a glTF file that draws a strip of 20,000 triangles `count` times, scattered through a large box.
    fn instances(&self, name: &str, count: usize) {
        const VERTICES: usize = 20_002;
        let corner = |vertex: usize| [(vertex / 2) as f32 / 10_000.0, (vertex % 2) as f32, 0.0];
        let place = |copy: usize| [7, 13, 29].map(|stride| (copy * stride % 1009) as f32);
        let points = (0..VERTICES).map(corner).chain((0..count).map(place));
        let bytes: Vec<u8> = points.flatten().flat_map(f32::to_le_bytes).collect();
        let instancing = serde_json::json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } });
        let document = serde_json::json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "mesh": 0, "extensions": instancing }],
            "meshes": [{ "primitives": [{ "mode": 5, "attributes": { "POSITION": 0 } }] }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": VERTICES },
                { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count, "byteOffset": 12 * VERTICES },
            ],
            "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
            "buffers": [{ "uri": format!("{name}.bin"), "byteLength": bytes.len() }],
        });
        self.write(name, document.to_string());
        self.write(&format!("{name}.bin"), bytes);
    }
}

#[test]
fn large_results() {
    let folder = Folder::new();
    folder.write("m.obj", QUAD);
    folder.image("n.png", [0.5, 0.5, 1.0]);
    folder.run_out(&[
        "render m.obj -o o.exr --size 16384",
        "render m.obj -o o.exr --size 32768x8192 --samples 64",
        "render m.obj -o o.png --size 16384 --pass normal --frames 100000",
        "render n.png -o o####.exr --size 16384 --turntable",
        "bake --high m.obj --low m.obj -o o.png --size 16384",
        "bake --high m.obj --low m.obj -o o.exr --size 8192 --bits 32 --maps height,occlusion,curvature,color,misses",
        "reduce m.obj -o o.glb --size 16384",
        "map convert n.png -o o.exr --size 16384",
        "map convert n.png -o o.ktx2 --size 32768x8192 --mips --bits 16",
    ]);
    folder.fit("render m.obj -o o.png --size 64 --samples 64 --threads 1024");
    folder.fit("render m.obj -o o.png --size 4096 --samples 1");
    folder.fit("map convert n.png -o o.png --size 4096");
}

#[test]
fn large_maps() {
    let folder = Folder::new();
    folder.large_map("n.tga", 16384, 8192);
    folder.model("m", "norm n.tga");
    folder.run_out(&[
        "map convert n.tga -o o.exr",
        "map from-height n.tga -o o.png",
        "map to-height n.tga -o o.png",
        "map curvature n.tga -o o.png",
        "map blend n.tga n.tga -o o.png",
        "check m.obj --html report.html",
        "bake m.obj -o o.png",
    ]);
}

#[test]
fn many_large_textures_and_a_large_sky() {
    let folder = Folder::new();
    let mut model = String::from("mtllib m.mtl\n");
    let mut library = String::new();
    for index in 0..12 {
        folder.large_map(&format!("{index}.tga"), 8192, 4096);
        model += &QUAD.replace("usemtl m", &format!("usemtl m{index}"));
        writeln!(library, "newmtl m{index}\nmap_Kd {index}.tga").unwrap();
    }
    folder.write("m.obj", model);
    folder.write("m.mtl", library);
    folder.write("low.obj", QUAD);
    folder.large_map("sky.tga", 23168, 11584);
    folder.fit("render m.obj -o o.png --size 64");
    folder.fit("render low.obj -o o.png --size 64 --environment sky.tga");
    folder.run_out(&[
        "render m.obj -o o.png --size 64 --filter nearest",
        "bake --high m.obj --low low.obj -o o.png --size 64 --maps color",
        "render low.obj -o o.png --size 64 --environment sky.tga --background environment --fov 1",
    ]);
}

#[test]
fn many_shadows_mirrors_and_layers() {
    let folder = Folder::new();
    let light = "[[lights]]\nkind = 'directional'\ndirection = [0, -1, 0]\nshadows = true\n";
    let cube = "[[objects]]\nshape = 'cube'\nmaterial = 'm'\n";
    let mirror = "version = 1\n[materials.m]\nshading = 'mirror'\nreflects = 'scene'\n";
    folder.write(
        "lights.toml",
        format!("version = 1\n[materials.m]\n{cube}{}", light.repeat(200)),
    );
    folder.write("mirrors.toml", format!("{mirror}{}", cube.repeat(500)));
    folder.write("layers.obj", format!("{QUAD}{}", "f 1/1 2/2 3/3 4/4\n".repeat(10_000)));
    folder.run_out(&[
        "render lights.toml -o o.png",
        "render mirrors.toml -o o.png",
        "render layers.obj -o o.png --size 8192",
    ]);
}

#[test]
fn instances_cost_memory_only_where_each_needs_its_own() {
    let folder = Folder::new();
    folder.instances("m.gltf", 2500);
    folder.write("low.obj", QUAD);
    folder.fit("render m.gltf -o o.png --size 64");
    folder.fit("check m.gltf");
    folder.fit("tangents m.gltf -o o.glb");
    folder.copies("scene.toml", "m.gltf", 3, 1);
    folder.run_out(&[
        "render scene.toml -o o.png --size 64 --edges",
        "render m.gltf -o o.png --size 64 --tangent-frames",
        "tangents m.gltf -o o.obj",
        "bake --high m.gltf --low low.obj -o o.png --size 64",
    ]);
}

#[test]
fn a_batch_goes_on_and_its_items_take_turns() {
    let folder = Folder::new();
    let huge = folder.path("in/a.png");
    folder.write("in/a.png", "");
    std::fs::File::create(huge).unwrap().set_len(3 << 30).unwrap();
    // Converting one of these sets aside more than half of what there is.
    for name in ["in/b.tga", "in/c.tga", "in/d.tga"] {
        folder.large_map(name, 8192, 4096);
    }
    let ran = folder.run_in_two_gib("map convert in -o out --ext exr --flip y --dry-run --threads 3");
    assert!(ran.errors.contains("in/a.png: it needs 3."), "{ran:?}");
    assert!(ran.output.ends_with("3 to write, 0 skipped, 1 failed\n"), "{ran:?}");
}
