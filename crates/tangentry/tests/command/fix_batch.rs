//! `tangentry fix` on folders: what changes, what does not, and why.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tangentry::Limits;
use tangentry::maps::height::{ToNormals, to_normals};
use tangentry::maps::{BitDepth, Green, Image};
use tempfile::TempDir;

/// Bumps, under a little grain, so that a PNG of them is larger than a JPEG.
fn bumps(green: Green) -> Image {
    let heights = Image::from_fn(256, 256, BitDepth::F32, |x, y| {
        let grain = ((x * 7919 + y * 104_729) * (x ^ y) % 1009) as f32 / 1e5;
        [(x as f32 / 5.0).sin() * (y as f32 / 7.0).sin() + grain]
    });
    let mut map = to_normals(
        &heights,
        &ToNormals {
            bits: BitDepth::U8,
            ..ToNormals::default()
        },
    );
    if green == Green::Down {
        map.bytes_mut()
            .iter_mut()
            .skip(1)
            .step_by(3)
            .for_each(|green| *green = !*green);
    }
    map
}

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn map(&self, name: &str, green: Green) {
        tangentry::maps::write(self.0.path().join(name), &bumps(green)).unwrap();
    }

    /// A square whose material has these `statements`.
    fn model(&self, stem: &str, statements: &str) {
        const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1\n";
        let name = stem.rsplit('/').next().unwrap();
        self.write(
            &format!("{stem}.obj"),
            format!("mtllib {name}.mtl\nusemtl Wall\n{SQUARE}"),
        );
        self.write(&format!("{stem}.mtl"), format!("newmtl Wall\n{statements}\n"));
    }

    fn pixels(&self, name: &str) -> Vec<u8> {
        tangentry::maps::read(self.0.path().join(name), &Limits::default())
            .unwrap()
            .bytes()
            .into()
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        fn add(folder: &Path, prefix: &str, files: &mut BTreeMap<String, Vec<u8>>) {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let name = format!("{prefix}{}", entry.file_name().display());
                if entry.path().is_dir() {
                    add(&entry.path(), &format!("{name}/"), files);
                } else {
                    files.insert(name, fs::read(entry.path()).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        add(self.0.path(), "", &mut files);
        files
    }

    /// Runs the command, which must end with `status` and add or change exactly the `changed` files. Returns all
    /// that it printed.
    #[track_caller]
    fn expect(&self, arguments: &str, status: i32, changed: &[&str]) -> String {
        let before = self.files();
        let (own_status, text) = self.run(arguments);
        let after = self.files();
        let names: Vec<_> = after
            .keys()
            .filter(|&name| before.get(name) != after.get(name))
            .collect();
        assert!(
            own_status == status && names == changed,
            "{arguments}: status {own_status}, changed {names:?}\n{text}"
        );
        assert!(before.keys().all(|name| after.contains_key(name)));
        text
    }

    fn run(&self, arguments: &str) -> (i32, String) {
        let ran = Command::new(env!("CARGO_BIN_EXE_tangentry"))
            .current_dir(&self.0)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        (
            ran.status.code().unwrap(),
            String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    fn prepare(&self, arguments: &str) {
        let (status, text) = self.run(arguments);
        assert_eq!(status, 0, "{text}");
    }
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{text}");
}

/// Two models that share a flipped map, and a right map of its own.
fn shared_map() -> Project {
    let project = Project::new();
    project.map("art/maps/wall.png", Green::Down);
    project.map("art/maps/right_normal.png", Green::Up);
    project.model("art/a", "norm maps/wall.png");
    project.model("art/props/b", "norm ../maps/wall.png");
    project.write("art/notes.txt", "ours");
    project
}

#[test]
fn a_shared_map_is_repaired_once_and_a_second_run_changes_nothing() {
    let project = shared_map();
    assert_says(&project.expect("fix art", 2, &[]), "--in-place");
    assert_says(
        &project.expect("fix art --dry-run", 0, &[]),
        "4 files: 2 to repair, 0 failed; 0 errors",
    );
    let text = project.expect("fix art --in-place --json", 0, &["art/maps/wall.png"]);
    assert!(project.pixels("art/maps/wall.png") == bumps(Green::Up).bytes());
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let repaired: Vec<_> = lines
        .filter(|line| line["repaired"][0]["code"] == "green-flipped")
        .collect();
    let counts: Vec<_> = repaired
        .iter()
        .map(|line| json!([line["files"].as_array().unwrap().len(), line["maps"][0]["green"]]))
        .collect();
    assert_eq!(counts, [json!([1, "opengl"]), json!([0, "opengl"])]);
    assert_says(&project.expect("fix art --in-place", 0, &[]), "0 repaired");
}

#[test]
fn an_output_folder_gets_a_whole_copy_and_replaces_nothing_unasked() {
    let project = shared_map();
    project.expect("fix art -o out --dry-run", 0, &[]);
    let copies = [
        "a.mtl",
        "a.obj",
        "maps/right_normal.png",
        "maps/wall.png",
        "notes.txt",
        "props/b.mtl",
        "props/b.obj",
    ]
    .map(|name| format!("out/{name}"));
    project.expect("fix art -o out", 0, &copies.each_ref().map(String::as_str));
    assert!(project.pixels("out/maps/wall.png") == bumps(Green::Up).bytes());
    project.expect("check out", 0, &[]);
    project.write("out/notes.txt", "edited");
    project.expect("fix art -o out", 2, &[]);
    project.expect("fix art -o out --force", 0, &["out/notes.txt"]);
    project.expect("fix art -o one.png", 2, &[]);
}

#[test]
fn a_map_stays_if_any_user_would_get_worse() {
    let project = shared_map();
    project.model("art/other", "map_Kd maps/wall.png");
    assert_says(
        &project.expect("fix art --in-place", 1, &[]),
        "other.obj uses it as another kind of texture",
    );
    project.expect("fix art --in-place --exclude other.obj", 1, &[]);
    project.expect("fix art/a.obj --in-place", 1, &[]);

    // Unreal wants this OBJ's map green down, and the glTF's green up.
    let project = Project::new();
    project.map("wall.png", Green::Up);
    project.model("a", "norm wall.png");
    project.prepare("tangents a.obj -o b.gltf");
    assert_says(
        &project.expect("fix . --in-place --target unreal", 1, &[]),
        "b.gltf uses it too",
    );
    project.expect("fix wall.png --in-place --target unreal", 1, &[]);
    project.write(
        "b.gltf",
        r#"{"images": [{"uri": "wall.png"}], "asset": {"version": "9.0"}}"#,
    );
    assert_says(
        &project.expect("fix . --in-place --target unreal", 2, &[]),
        "could not be judged",
    );
}

#[test]
fn a_map_stays_if_it_is_excluded_or_outside_or_its_name_would_lie() {
    let project = shared_map();
    assert_says(
        &project.expect("fix art --in-place --exclude maps", 1, &[]),
        "it is excluded",
    );
    assert_says(
        &project.expect("fix art/props --in-place --root art", 1, &[]),
        "outside the folders",
    );
    let project = Project::new();
    project.map("wall_NormalDX.png", Green::Down);
    project.model("a", "norm wall_NormalDX.png");
    assert_says(&project.expect("fix . --in-place", 1, &[]), "its name says DirectX");
}

#[test]
fn a_picture_that_may_be_anything_is_never_changed_and_a_broken_map_stops_nothing() {
    let project = Project::new();
    project.map("leaf.png", Green::Down);
    project.map("wall_normal.png", Green::Down);
    project.write("logo.png", "no picture");
    project.expect("fix . --in-place --target unity", 0, &["wall_normal.png"]);
    project.write("broken_normal.png", "no picture");
    assert_says(
        &project.expect("fix . --in-place --target unreal", 2, &["wall_normal.png"]),
        "1 repaired, 1 failed",
    );
}

#[test]
fn textures_keep_their_encoding_and_mips_and_flip_exactly() {
    let project = Project::new();
    project.map("source.png", Green::Down);
    for arguments in [
        "maps/a_n.dds --format bc5",
        "maps/b_n.ktx2 --format bc5 --zstd",
        "maps/c_n.dds --format rgba8",
    ] {
        project.prepare(&format!("map convert source.png --mips -o {arguments}"));
    }
    let before = project.files();
    let names = ["maps/a_n.dds", "maps/b_n.ktx2", "maps/c_n.dds"];
    assert!(
        !project
            .expect("fix maps --in-place --target unity", 0, &names)
            .contains("compressed again")
    );
    project.expect("check maps --target unity", 0, &[]);
    project.expect("fix maps --in-place --target unreal", 0, &names);
    assert!(project.files() == before);
}

#[test]
fn a_jpeg_needs_a_flag_and_metadata_is_kept_or_the_file_refused() {
    let project = Project::new();
    project.map("wall_n.jpg", Green::Down);
    let jpeg = project.files().remove("wall_n.jpg").unwrap();
    let comment = b"\xFF\xFE\x00\x08by Ada";
    project.write("wall_n.jpg", [&jpeg[..2], comment, &jpeg[2..]].concat());
    assert_says(&project.expect("fix . --in-place --target unity", 1, &[]), "--lossy");
    assert_says(
        &project.expect("fix . --in-place --target unity --lossy", 0, &["wall_n.jpg"]),
        "compressed again",
    );
    let new = &project.files()["wall_n.jpg"];
    assert!(new.starts_with(&jpeg[..2]) && new.windows(comment.len()).any(|bytes| bytes == comment));

    // This segment points to further images in the file, which no encoder of ours carries over.
    project.write(
        "wall_n.jpg",
        [&jpeg[..2], b"\xFF\xE2\x00\x06MPF\0", &jpeg[2..]].concat(),
    );
    assert_says(
        &project.expect("fix . --in-place --target unity --lossy", 1, &[]),
        "would lose further images",
    );
    assert_says(
        &project.expect("fix wall_n.jpg -o new.png --target unity", 0, &["new.png"]),
        "is without",
    );
}

#[test]
fn a_glb_that_grows_says_why_and_need_not() {
    let project = Project::new();
    project.map("wall.jpg", Green::Down);
    project.model("a", "norm wall.jpg");
    project.prepare("tangents a.obj -o models/a.glb");
    let text = project.expect("fix models -o exact", 0, &["exact/a.glb"]);
    assert!(
        text.contains("it grew from") && text.contains("--lossy keeps it a JPEG"),
        "{text}"
    );
    let before = project.files()["models/a.glb"].len();
    assert!(
        !project
            .expect("fix models --in-place --lossy", 0, &["models/a.glb"])
            .contains("grew")
    );
    assert!(project.files()["models/a.glb"].len() < before * 5 / 4);
}

#[test]
fn a_gltf_gets_its_tangents_and_its_map_together() {
    for (arguments, folder) in [("fix art --in-place", "art"), ("fix art -o out", "out")] {
        let project = Project::new();
        project.map("art/wall.png", Green::Down);
        project.model("art/a", "norm wall.png");
        project.prepare("tangents art/a.obj -o art/b.gltf");
        let text = String::from_utf8(project.files().remove("art/b.gltf").unwrap()).unwrap();
        project.write("art/b.gltf", text.replace("TANGENT", "_UNUSED"));
        project.prepare(&format!("{arguments} --deny missing-tangents --exclude a.*"));
        project.prepare(&format!("check {folder}/b.gltf --deny missing-tangents"));
        assert!(project.pixels(&format!("{folder}/wall.png")) == bumps(Green::Up).bytes());
    }
}

#[test]
fn a_map_is_not_repaired_in_only_one_of_its_encodings() {
    let project = Project::new();
    project.map("art/wall.png", Green::Down);
    project.map("art/wall.webp", Green::Down);
    project.model("art/a", "norm wall.png");
    project.prepare("tangents art/a.obj -o art/b.gltf");
    let mut model: Value = serde_json::from_slice(&project.files()["art/b.gltf"]).unwrap();
    model["images"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "uri": "wall.webp" }));
    model["textures"][0]["extensions"] = json!({ "EXT_texture_webp": { "source": 1 } });
    project.write("art/b.gltf", model.to_string());
    let refusal = project.expect("fix art --in-place", 1, &[]);
    assert_says(&refusal, "another encoding");
    assert!(!refusal.contains("does that"), "{refusal}");

    project.prepare("fix art/b.gltf -o art/c.gltf");
    let model: Value = serde_json::from_slice(&project.files()["art/c.gltf"]).unwrap();
    let texture = model["materials"][0]["normalTexture"]["index"].as_u64().unwrap() as usize;
    assert!(model["textures"][texture]["extensions"]["EXT_texture_webp"].is_null());
}

#[test]
fn an_embedded_jpeg_that_is_named_for_directx_is_repaired_and_renamed() {
    let project = Project::new();
    project.map("wall_NormalDX.jpg", Green::Down);
    project.model("a", "norm wall_NormalDX.jpg");
    project.prepare("tangents a.obj -o b.glb");
    project.expect("fix . --exclude a.obj --in-place --lossy", 0, &["b.glb"]);
    assert_says(&project.expect("check b.glb", 0, &[]), "wall_NormalGL");
}

#[test]
fn an_unreadable_working_file_fails_a_folder_only_as_a_normal_map() {
    let project = Project::new();
    project.write("sketch.psd", b"8BPS\0\x01");
    project.expect("check .", 0, &[]);
    project.expect("fix . --in-place", 0, &[]);
    project.write("wall_normal.psd", b"8BPS\0\x01");
    project.expect("check .", 2, &[]);
}
