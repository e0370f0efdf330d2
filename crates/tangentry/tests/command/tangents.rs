//! `tangentry tangents`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};
use tangentry::Limits;
use tangentry::maps::Image;
use tangentry_formats::is_model_path;
use tangentry_io::extension;
use tangentry_testing::{corpus, program, skip};

const QUAD: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

fn run(subcommand: &str, input: &Path, output: &Path, flags: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tangentry"));
    command
        .arg(subcommand)
        .arg(input)
        .arg("-o")
        .arg(output)
        .args(flags)
        .output()
        .unwrap()
}

fn succeed(subcommand: &str, input: &Path, output: &Path, flags: &[&str]) -> Output {
    let result = run(subcommand, input, output, flags);
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
    result
}

/// Each corpus model, with what the command makes of it in `folder` under this extension.
fn rewritten(corpus: &Path, folder: &Path, extension: &str) -> Vec<(PathBuf, PathBuf)> {
    let rewrite = |model: PathBuf| {
        let output = folder.join(model.file_name().unwrap()).with_added_extension(extension);
        succeed("tangents", &model, &output, &[]);
        (model, output)
    };
    tangentry_io::Files::default()
        .under(&corpus.join("models"))
        .flatten()
        .filter(|path| is_model_path(path))
        .map(rewrite)
        .collect()
}

fn is_gltf(path: &Path) -> bool {
    extension(path).starts_with("gl")
}

fn json_of(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap();
    let text = if bytes.starts_with(b"glTF") {
        &bytes[20..]
    } else {
        &bytes
    };
    serde_json::Deserializer::from_slice(text)
        .into_iter()
        .next()
        .unwrap()
        .unwrap()
}

/// The codes of the errors that Khronos's validator finds in each file, or `None` after reporting a skip.
pub fn validate(files: &[&PathBuf]) -> Option<Vec<Vec<String>>> {
    let modules = Command::new(program("npm")?)
        .args(["root", "--global"])
        .output()
        .unwrap()
        .stdout;
    let modules = PathBuf::from(String::from_utf8(modules).unwrap().trim());
    if !modules.join("gltf-validator").exists() {
        skip("Khronos's validator (npm install --global gltf-validator)");
        return None;
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command/validate_gltf.js");
    let result = Command::new(program("node")?)
        .arg(script)
        .args(files)
        .env("NODE_PATH", modules)
        .output()
        .unwrap();
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&result.stderr));
    Some(
        serde_json::Deserializer::from_slice(&result.stdout)
            .into_iter()
            .map(Result::unwrap)
            .collect(),
    )
}

fn picture(model: &Path, folder: &Path, pass: &str) -> Image {
    let path = folder.join("picture.png");
    let view = ["--size", "128x96", "--samples", "1", "--backend", "cpu", "--pass", pass];
    succeed("render", model, &path, &view);
    let image = tangentry::maps::read(&path, &Limits::default()).unwrap();
    fs::remove_file(path).unwrap();
    image
}

/// The share of pixels in which a channel differs by over 1%.
fn differing(a: &Image, b: &Image) -> f32 {
    let pixels = (0..a.height).flat_map(|y| (0..a.width).map(move |x| (a.pixel(x, y), b.pixel(x, y))));
    let count = pixels
        .filter(|(a, b)| a.iter().zip(b).any(|(a, b)| (a - b).abs() > 0.01))
        .count();
    count as f32 / (a.width * a.height) as f32
}

#[test]
fn the_validator_finds_no_new_error_in_any_corpus_model() {
    let Some(corpus) = corpus() else { return };
    let folder = tempfile::tempdir().unwrap();
    let [glbs, gltfs] = ["glb", "gltf"].map(|extension| rewritten(&corpus, folder.path(), extension));
    let inputs = glbs.iter().map(|(input, _)| input).filter(|input| is_gltf(input));
    let files: Vec<_> = inputs
        .chain(glbs.iter().chain(&gltfs).map(|(_, output)| output))
        .collect();
    let Some(errors) = validate(&files) else { return };
    let errors_of = |file: &PathBuf| {
        files
            .iter()
            .position(|it| *it == file)
            .map_or(&[][..], |at| &errors[at])
    };
    for (input, output) in glbs.iter().chain(&gltfs) {
        let new: Vec<_> = errors_of(output)
            .iter()
            .filter(|code| !errors_of(input).contains(code))
            .collect();
        assert!(new.is_empty(), "{}: {new:?}", output.display());
    }
}

#[test]
fn every_corpus_model_renders_the_same() {
    let Some(corpus) = corpus() else { return };
    let folder = tempfile::tempdir().unwrap();
    for (input, output) in rewritten(&corpus, folder.path(), "glb") {
        for pass in ["shaded", "normal"] {
            let share = differing(
                &picture(&input, folder.path(), pass),
                &picture(&output, folder.path(), pass),
            );
            assert!(
                share < 0.001,
                "{share} of the {pass} pass of {} differs",
                input.display()
            );
        }
    }
}

#[test]
fn every_corpus_model_keeps_the_rest_and_is_unchanged_by_a_second_run() {
    let Some(corpus) = corpus() else { return };
    let folder = tempfile::tempdir().unwrap();
    for (input, output) in ["glb", "gltf"]
        .into_iter()
        .flat_map(|extension| rewritten(&corpus, folder.path(), extension))
    {
        let again = folder.path().join("again").with_extension(extension(&output));
        succeed("tangents", &output, &again, &[]);
        assert!(
            fs::read(&output).unwrap() == fs::read(&again).unwrap(),
            "{}",
            output.display()
        );
        fs::remove_file(again).unwrap();
        if is_gltf(&input) {
            let (before, after) = (json_of(&input), json_of(&output));
            let kept = [
                "asset",
                "scenes",
                "nodes",
                "skins",
                "animations",
                "materials",
                "textures",
                "extensions",
                "extras",
            ];
            assert_eq!(
                kept.map(|member| &before[member]),
                kept.map(|member| &after[member]),
                "{}",
                input.display()
            );
        }
    }
}

#[test]
fn the_report_says_what_was_done() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output, obj] = ["quad.obj", "quad.glb", "copy.obj"].map(|name| folder.path().join(name));
    fs::write(&input, QUAD).unwrap();
    let report = serde_json::from_slice::<Value>(&succeed("tangents", &input, &output, &["--json"]).stdout).unwrap();
    let expected = json!({
        "input": input, "output": output, "files": [output], "added": 1, "replaced": 0, "kept": 0, "without_uvs": 0,
        "added_vertices": 0, "uncompressed": false, "warnings": [], "status": "done",
    });
    assert_eq!(report, expected);
    let said = succeed("tangents", &output, &output, &["--in-place", "--method", "classic"]).stdout;
    assert!(String::from_utf8_lossy(&said).contains("stored tangents kept in 1 mesh"));
    assert!(String::from_utf8_lossy(&succeed("tangents", &input, &obj, &[]).stderr).contains("OBJ has no place"));
}

#[test]
fn a_target_and_a_method_are_refused_together() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("quad.obj");
    let output = folder.path().join("quad.glb");
    fs::write(&input, QUAD).unwrap();
    let result = run(
        "tangents",
        &input,
        &output,
        &["--target", "unity", "--method", "classic"],
    );
    assert!(String::from_utf8_lossy(&result.stderr).contains("cannot be used with"));
    assert!(result.status.code() == Some(2) && !output.exists());
}

#[test]
fn a_failed_run_exits_with_2_and_leaves_the_old_output() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["quad.obj", "quad.glb"].map(|name| folder.path().join(name));
    fs::write(&input, QUAD.replace("4/4", "5/4")).unwrap();
    fs::write(&output, "old").unwrap();
    let result = run("tangents", &input, &output, &[]);
    assert_eq!(
        (result.status.code(), fs::read(&output).unwrap()),
        (Some(2), b"old".into())
    );
    assert!(String::from_utf8_lossy(&result.stderr).contains("quad.obj: a face uses vertex 5"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_unicode_does_not_lose_the_report() {
    use std::os::unix::ffi::OsStrExt;
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join(std::ffi::OsStr::from_bytes(b"caf\xE9"));
    tangentry_io::write(
        &folder.join("quad.obj"),
        format!("mtllib quad.mtl\nusemtl a\n{QUAD}").as_bytes(),
    )
    .unwrap();
    fs::write(folder.join("quad.mtl"), "newmtl a\nnorm lost.png").unwrap();
    for (job, input, output) in [
        ("tangents", "quad.obj", "a.glb"),
        ("render", "quad.obj", "a.png"),
        ("render", "a.png", "b.png"),
    ] {
        let flags = if job == "render" {
            &["--json", "--size", "8"][..]
        } else {
            &["--json"]
        };
        let report = succeed(job, &folder.join(input), &folder.join(output), flags).stdout;
        assert_eq!(
            serde_json::from_slice::<Value>(&report).unwrap()["input"],
            *folder.join(input).to_string_lossy()
        );
    }
}
