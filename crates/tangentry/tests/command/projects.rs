//! Unity and Godot projects on the disk, through `check`, `render`, `fix` and `tangents`.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tangentry::Limits;
use tangentry::maps::{BitDepth, Format, Green, Image, encode};
use tangentry::scene::glam::Vec3;
use tangentry_maps::linear_to_srgb;
use tangentry_testing::degrees_between;

const SIDE: usize = 128;

/// The periods across and down, and the phase, of each wave of the bumps.
const WAVES: [(f32, f32, f32); 5] = [
    (3.0, 2.0, 0.0),
    (-2.0, 5.0, 1.0),
    (6.0, 1.0, 2.0),
    (4.0, -7.0, 3.0),
    (5.0, 6.0, 4.0),
];

/// The exact normal of some round bumps.
fn bumps(column: usize, row: usize) -> Vec3 {
    let [u, v] = [column, row].map(|texel| (texel as f32 + 0.5) / SIDE as f32);
    let mut normal = Vec3::Z;
    for (across, down, phase) in WAVES {
        normal += 0.04 * (TAU * (across * u + down * v) + phase).cos() * Vec3::new(-across, down, 0.0);
    }
    normal.normalize()
}

fn normal_map(green: Green) -> Image {
    let sign = Vec3::new(1.0, if green == Green::Up { 1.0 } else { -1.0 }, 1.0);
    Image::from_fn(SIDE, SIDE, BitDepth::U8, |column, row| {
        (bumps(column, row) * sign / 2.0 + 0.5).to_array()
    })
}

struct Project {
    folder: tempfile::TempDir,
    model: &'static str,
    map: &'static str,
    settings: &'static str,
}

impl Project {
    fn unity(green: Green) -> Self {
        let project = Self::new(
            "Assets/Models/crate.obj",
            "Assets/Art/normal.png",
            "Assets/Art/normal.png.meta",
            green,
        );
        project.write("ProjectSettings/ProjectVersion.txt", "");
        project.copy("model.meta", "Assets/Models/crate.obj.meta");
        project.copy("texture.meta", project.settings);
        project.copy("wood.mat", "Assets/Oak.mat");
        project.write("Assets/Oak.mat.meta", format!("guid: {}\n", "2".repeat(32)));
        project
    }

    fn godot(green: Green) -> Self {
        let project = Self::new("models/crate.obj", "art/normal.png", "art/normal.png.import", green);
        project.write("project.godot", "");
        project.copy("model.import", "models/crate.obj.import");
        project.copy("texture.import", project.settings);
        project.copy("wood.tres", "materials/wood.tres");
        project.edit("materials/wood.tres", "albedo_texture", "unused");
        project
    }

    fn new(model: &'static str, map: &'static str, settings: &'static str, green: Green) -> Self {
        let project = Self {
            folder: tempfile::tempdir().unwrap(),
            model,
            map,
            settings,
        };
        project.copy("crate.obj", model);
        project.write(&model.replace(".obj", ".mtl"), "newmtl Wood\nnorm W:\\art\\gone.psd\n");
        project.write(map, encode(&normal_map(green), Format::Png).unwrap());
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// As it is saved on Windows.
    fn copy(&self, fixture: &str, name: &str) {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/tests/fixtures");
        let text = std::fs::read_to_string(fixtures.join(fixture)).unwrap();
        self.write(name, format!("\u{FEFF}{}", text.replace('\n', "\r\n")));
    }

    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = std::fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replace(old, new));
    }

    /// Each line of the JSON that the command prints.
    #[track_caller]
    fn run(&self, arguments: &str) -> Vec<Value> {
        let output = Command::new(env!("CARGO_BIN_EXE_tangentry"))
            .current_dir(&self.folder)
            .args(arguments.split_whitespace())
            .arg("--json")
            .output()
            .unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{arguments}: {output:?}");
        let text = String::from_utf8(output.stdout).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The errors and warnings of a check.
    #[track_caller]
    fn faults(&self, arguments: &str) -> Vec<String> {
        let reports = self.run(&format!("check {arguments}"));
        let findings = reports.iter().flat_map(|report| report["findings"].as_array().unwrap());
        let faults = findings.filter(|finding| finding["severity"] != "note");
        faults
            .map(|it| format!("{} {}", it["severity"].as_str().unwrap(), it["code"].as_str().unwrap()))
            .collect()
    }

    /// The mean angle between the normals that a model shows and those of the bumps.
    #[track_caller]
    fn error(&self, model: &str) -> f64 {
        let outside = tempfile::tempdir().unwrap();
        let picture = outside.path().join("seen.exr");
        let reports = self.run(&format!(
            "render {model} --pass normal -o {} --size {SIDE} --eye 0,0,5 --target 0,0,0 --ortho 2 --filter nearest",
            picture.display()
        ));
        assert_eq!(reports[0]["warnings"], Value::Array(Vec::new()));
        let seen = tangentry::maps::read(picture, &Limits::default()).unwrap();
        let error = |index| {
            let (column, row) = (index % SIDE, index / SIDE);
            degrees_between(Vec3::from_slice(&seen.pixel(column, row)), bumps(column, row))
        };
        (0..SIDE * SIDE).map(error).sum::<f64>() / (SIDE * SIDE) as f64
    }

    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = tangentry::Files::default()
            .under(self.folder.path())
            .map(Result::unwrap);
        paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
    }

    /// Links the map from the model itself, which the project then leaves alone.
    fn link_map(&self) {
        self.write(
            &self.model.replace(".obj", ".mtl"),
            format!("newmtl Wood\nnorm {}\n", self.path(self.map).display()),
        );
        let settings = Path::new(self.model).with_added_extension(Path::new(self.settings).extension().unwrap());
        self.edit(settings.to_str().unwrap(), "Wood", "Other");
    }
}

/// The rounding of 8 bits.
const EXACT: f64 = 0.5;

#[test]
fn a_model_is_checked_and_drawn_with_its_projects_map() {
    for project in [Project::unity(Green::Up), Project::godot(Green::Up)] {
        assert_eq!(project.faults("."), [""; 0]);
        assert_eq!(
            project.run(&format!("check {}", project.model))[0]["maps"][0]["image"],
            "normal.png"
        );
        assert!(project.error(project.model) < EXACT);
        for alone in ["--ignore-project", "--target three"] {
            assert_eq!(
                project.faults(&format!("{} {alone}", project.model)),
                ["error missing-texture"]
            );
        }
    }
}

#[test]
fn the_project_gives_an_image_its_target() {
    for project in [Project::unity(Green::Down), Project::godot(Green::Down)] {
        assert_eq!(project.faults(project.map), ["error green-flipped"]);
        assert_eq!(project.faults(&format!("{} --target unreal", project.map)), [""; 0]);
        assert_eq!(project.faults(&format!("{} --ignore-project", project.map)), [""; 0]);
    }
}

/// Each fault with its project, and the wrong and the right line of the map's settings.
fn wrong_settings() -> Vec<(&'static str, Project, [&'static str; 2])> {
    let [unity_flip, godot_flip] = [
        ["flipGreenChannel: 0", "flipGreenChannel: 1"],
        ["invert_y=false", "invert_y=true"],
    ];
    let faults = vec![
        ("green-flipped", Project::unity(Green::Down), unity_flip),
        ("green-flipped", Project::godot(Green::Down), godot_flip),
        (
            "green-flipped",
            Project::unity(Green::Up),
            [unity_flip[1], unity_flip[0]],
        ),
        (
            "green-flipped",
            Project::godot(Green::Up),
            [godot_flip[1], godot_flip[0]],
        ),
        (
            "imported-as-color",
            Project::unity(Green::Up),
            ["textureType: 0", "textureType: 1"],
        ),
        (
            "imported-as-heights",
            Project::unity(Green::Up),
            ["convertToNormalMap: 1", "convertToNormalMap: 0"],
        ),
    ];
    for (_, project, [wrong, right]) in &faults[2..] {
        project.edit(project.settings, right, wrong);
    }
    faults
}

#[test]
fn a_wrong_setting_is_found_and_shown() {
    for (code, project, [wrong, right]) in wrong_settings() {
        assert_eq!(project.faults("."), [format!("error {code}")], "{wrong}");
        assert!(project.error(project.model) > 10.0, "{wrong}");
        project.edit(project.settings, wrong, right);
        assert_eq!(project.faults("."), [""; 0], "{right}");
        assert!(project.error(project.model) < EXACT, "{right}");
    }
}

#[test]
fn fix_changes_one_line_once() {
    for takes_image in [false, true] {
        for (code, project, [wrong, right]) in wrong_settings() {
            project.edit(project.settings, wrong, right);
            let expected = project.contents();
            project.edit(project.settings, right, wrong);
            let before = project.contents();
            let input = if takes_image { project.map } else { "." };
            project.run(&format!("fix {input} --dry-run"));
            assert!(project.contents() == before, "{wrong}");
            for repairs in [vec![code], Vec::new()] {
                let reports = project.run(&format!("fix {input} --in-place"));
                let repaired = reports
                    .iter()
                    .filter_map(|report| report["repaired"].as_array())
                    .flatten();
                assert_eq!(
                    Vec::from_iter(repaired.map(|it| it["code"].as_str().unwrap())),
                    repairs,
                    "{wrong}"
                );
                assert!(project.contents() == expected, "{wrong}");
            }
        }
    }
}

#[test]
fn fix_repairs_two_settings_in_a_copy() {
    let project = Project::unity(Green::Down);
    project.edit(project.settings, "textureType: 1", "textureType: 0");
    project.run("fix . -o copy");
    assert_eq!(project.faults("copy"), [""; 0]);
    assert!(project.error("copy/Assets/Models/crate.obj") < EXACT);
    assert_eq!(project.faults("Assets").len(), 2);
    let contents = project.contents();
    assert!(contents[&project.path(project.map)] == contents[&project.path("copy").join(project.map)]);
}

#[test]
fn fix_flips_the_pixels_where_the_engine_is_too_old_for_the_setting() {
    let project = Project::unity(Green::Down);
    project.edit(project.settings, "    flipGreenChannel: 0\r\n", "");
    let before = project.contents();
    project.run("fix . --in-place");
    assert!(project.error(project.model) < EXACT);
    assert!(project.contents()[&project.path(project.settings)] == before[&project.path(project.settings)]);
}

#[test]
fn a_jpeg_that_is_refused_still_gets_its_import_type() {
    let project = Project::unity(Green::Down);
    project.edit(project.settings, "    flipGreenChannel: 0\r\n", "");
    let right = project.contents()[&project.path(project.settings)].clone();
    project.edit(project.settings, "textureType: 1", "textureType: 0");
    let [map, settings] = ["Assets/Art/normal.jpg", "Assets/Art/normal.jpg.meta"];
    std::fs::remove_file(project.path(project.map)).unwrap();
    std::fs::rename(project.path(project.settings), project.path(settings)).unwrap();
    let jpeg = encode(&normal_map(Green::Down), Format::from_path(Path::new(map)).unwrap()).unwrap();
    project.write(map, &jpeg);
    for is_written in [true, false] {
        let reports = project.run("fix . --in-place");
        assert_eq!(reports.iter().any(|report| report["written"] == true), is_written);
        let contents = project.contents();
        assert!(contents[&project.path(map)] == jpeg && contents[&project.path(settings)] == right);
        assert_eq!(project.faults("."), ["error green-flipped"]);
    }
}

#[test]
fn a_color_import_of_a_map_that_no_material_uses_is_a_note() {
    let project = Project::unity(Green::Up);
    project.edit(project.settings, "textureType: 1", "textureType: 0");
    assert_eq!(project.faults("Assets/Art"), ["warning imported-as-color"]);
    std::fs::remove_file(project.path("Assets/Oak.mat")).unwrap();
    assert_eq!(project.faults("Assets/Art"), [""; 0]);
    assert_eq!(project.faults(project.map), ["warning imported-as-color"]);
}

#[test]
fn floating_point_texels_are_never_decoded_as_srgb() {
    let project = Project::unity(Green::Up);
    project.run(&format!("map convert {} -o Assets/normal.exr", project.map));
    project.copy("texture.meta", "Assets/normal.exr.meta");
    project.edit("Assets/normal.exr.meta", "textureType: 1", "textureType: 0");
    assert_eq!(project.faults("Assets/normal.exr"), [""; 0]);
}

#[test]
fn a_picture_that_is_imported_as_normals_fails_a_folder_only_if_a_material_uses_it() {
    let project = Project::unity(Green::Up);
    let brown = Image::from_fn(SIDE, SIDE, BitDepth::U8, |column, _| {
        [0.4, 0.2, (column % 8) as f32 / 64.0]
    });
    project.write(project.map, encode(&brown, Format::Png).unwrap());
    assert_eq!(project.faults("Assets/Art"), ["error not-a-normal-map"]);
    std::fs::remove_file(project.path("Assets/Oak.mat")).unwrap();
    assert_eq!(project.faults("Assets/Art"), ["warning not-a-normal-map"]);
}

#[test]
fn fix_keeps_the_import_of_a_map_with_other_data_beside_its_vectors() {
    let project = Project::unity(Green::Up);
    project.edit(project.settings, "textureType: 1", "textureType: 0");
    let texel = |column, row| {
        let [x, y, _] = (bumps(column, row) / 2.0 + 0.5).to_array();
        [0.0, y, (row % 16) as f32 / 64.0, x]
    };
    let packed = Image::from_fn(SIDE, SIDE, BitDepth::U8, texel);
    project.write(project.map, encode(&packed, Format::Png).unwrap());
    let before = project.contents();
    let reports = project.run("fix Assets/Art --in-place");
    assert!(project.contents() == before);
    assert!(Value::from(reports).to_string().contains("imported-as-color"));
}

#[test]
fn a_picture_with_a_leftover_normal_map_import_is_a_note() {
    let project = Project::unity(Green::Up);
    let [picture, settings] = ["Assets/Art/mask.png", "Assets/Art/mask.png.meta"];
    let red = Image::from_fn(SIDE, SIDE, BitDepth::U8, |column, _| [(column % 2) as f32, 0.2, 0.1]);
    project.write(picture, encode(&red, Format::Png).unwrap());
    std::fs::remove_file(project.path(project.map)).unwrap();
    std::fs::rename(project.path(project.settings), project.path(settings)).unwrap();
    assert_eq!(project.faults("Assets/Art"), ["warning not-a-normal-map"]);
    std::fs::remove_file(project.path("Assets/Oak.mat")).unwrap();
    assert_eq!(project.faults("Assets/Art"), [""; 0]);
}

#[test]
fn fix_leaves_an_image_that_is_also_a_color() {
    let project = Project::unity(Green::Down);
    project.edit(project.settings, "textureType: 1", "textureType: 0");
    project.edit("Assets/Oak.mat", &"4".repeat(32), &"3".repeat(32));
    let before = project.contents();
    project.run("fix . --in-place");
    assert!(project.contents() == before);
    assert!(project.faults(".").contains(&"error imported-as-color".into()));
}

#[test]
fn a_color_import_is_no_fault_where_it_does_no_harm() {
    let in_gamma_space = Project::unity(Green::Up);
    in_gamma_space.write(
        "ProjectSettings/ProjectSettings.asset",
        "PlayerSettings:\n  m_ActiveColorSpace: 0\n",
    );
    let encoded = Project::unity(Green::Up);
    let texel = |column, row| (bumps(column, row) / 2.0 + 0.5).map(linear_to_srgb).to_array();
    encoded.write(
        encoded.map,
        encode(&Image::from_fn(SIDE, SIDE, BitDepth::U16, texel), Format::Png).unwrap(),
    );
    for project in [in_gamma_space, encoded] {
        project.edit(project.settings, "textureType: 1", "textureType: 0");
        assert_eq!(project.faults("."), [""; 0]);
        assert!(project.error(project.model) < EXACT);
    }
}

#[test]
fn a_converted_model_keeps_the_look_that_its_settings_gave_it() {
    let project = Project::unity(Green::Down);
    project.edit(project.settings, "flipGreenChannel: 0", "flipGreenChannel: 1");
    project.run("fix Assets/Models/crate.obj -o fixed.glb");
    assert!(project.error("fixed.glb") < EXACT);
    project.link_map();
    project.run("tangents Assets/Models/crate.obj -o tangents.glb");
    assert!(project.error("tangents.glb") < EXACT);
}

#[test]
fn godot_flips_the_map_that_a_gltf_links_to() {
    let project = Project::godot(Green::Down);
    project.link_map();
    project.run("tangents models/crate.obj -o models/quad.gltf");
    let mut gltf: Value = serde_json::from_slice(&project.contents()[&project.path("models/quad.gltf")]).unwrap();
    gltf["images"][0] = serde_json::json!({"uri": "../art/normal.png"});
    project.write("models/quad.gltf", gltf.to_string());
    assert_eq!(project.faults("models/quad.gltf"), ["error green-flipped"]);

    project.edit(project.settings, "invert_y=false", "invert_y=true");
    assert_eq!(project.faults("models/quad.gltf"), [""; 0]);
    assert!(project.error("models/quad.gltf") < EXACT);
    assert_eq!(
        project.faults("models/quad.gltf --target three"),
        ["error green-flipped"]
    );
    project.run("fix models/quad.gltf -o embedded.glb");
    assert!(project.error("embedded.glb") < EXACT);
}

#[test]
fn a_link_to_a_working_file_finds_its_export() {
    let project = Project::godot(Green::Up);
    project.write("models/crate.mtl", "newmtl Wood\nnorm W:\\art\\normal.psd\n");
    let report = &project.run("check models/crate.obj --ignore-project --textures .")[0];
    assert_eq!(report["maps"][0]["image"], "normal.png");
    assert_eq!(report["relinked"].as_array().unwrap().len(), 1);
}

#[test]
fn a_texture_that_is_tagged_srgb_is_found() {
    /// Where a DX10 header has its format, and the codes of R8G8B8A8_UNORM and its sRGB twin.
    const DXGI_FORMAT: (usize, [u8; 2]) = (128, [28, 29]);
    let (offset, [linear, srgb]) = DXGI_FORMAT;
    let project = Project::godot(Green::Up);
    project.run("map convert art/normal.png -o rock_normal.dds --header dx10");
    assert_eq!(project.faults("rock_normal.dds"), [""; 0]);
    let mut bytes = std::fs::read(project.path("rock_normal.dds")).unwrap();
    assert_eq!(std::mem::replace(&mut bytes[offset], srgb), linear);
    project.write("rock_normal.dds", bytes);
    assert_eq!(project.faults("rock_normal.dds"), ["warning tagged-srgb"]);
    assert_eq!(
        project.run("map info rock_normal.dds")[0]["encoding"],
        "R8G8B8A8_UNORM_SRGB"
    );
}

#[cfg(unix)]
#[test]
fn a_projects_files_lead_nowhere_outside_it() {
    for (project, material) in [
        (Project::unity(Green::Up), "Assets/Oak.mat"),
        (Project::godot(Green::Up), "materials/wood.tres"),
    ] {
        let outside = tempfile::tempdir().unwrap();
        for (name, moved) in [(project.map, "a.png"), (material, "material")] {
            std::fs::rename(project.path(name), outside.path().join(moved)).unwrap();
            std::os::unix::fs::symlink(outside.path().join(moved), project.path(name)).unwrap();
            assert_eq!(
                project.run(&format!("check {}", project.model))[0]["maps"],
                Value::Array(Vec::new())
            );
            std::fs::rename(outside.path().join(moved), project.path(name)).unwrap();
        }
    }
}

/// The one finding on the map of a project, as an image on its own.
#[track_caller]
fn finding_on_map(project: &Project) -> Value {
    project.run(&format!("check {}", project.map))[0]["findings"][0].clone()
}

#[test]
fn the_colour_texture_of_its_material_stops_the_wrong_repair_of_a_loose_map() {
    let shade = |column, row| {
        let [u, v] = [column, row].map(|texel| (texel as f32 + 0.5) / SIDE as f32);
        let height = |(across, down, phase): (f32, f32, f32)| (TAU * (across * u + down * v) + phase).sin();
        [0.5 + 0.1 * WAVES.into_iter().map(height).sum::<f32>(); 3]
    };
    let color = encode(&Image::from_fn(SIDE, SIDE, BitDepth::U8, shade), Format::Png).unwrap();
    let red_flipped = Image::from_fn(SIDE, SIDE, BitDepth::U8, |column, row| {
        (bumps(column, row) * Vec3::new(-1.0, 1.0, 1.0) / 2.0 + 0.5).to_array()
    });
    let unity = Project::unity(Green::Down);
    unity.write("Assets/Paint/oak.png", &color);
    unity.write("Assets/Paint/oak.png.meta", format!("guid: {}\n", "4".repeat(32)));
    let godot = Project::godot(Green::Down);
    godot.write("paint/oak.png", &color);
    godot.edit("materials/wood.tres", "art/color.png", "paint/oak.png");
    godot.edit("materials/wood.tres", "unused", "uv1_triplanar = true\nalbedo_texture");
    for project in [unity, godot] {
        let green = finding_on_map(&project);
        assert!(
            green["code"] == "green-flipped" && green["certainty"] == "shown",
            "{green}"
        );
        project.write(project.map, encode(&red_flipped, Format::Png).unwrap());
        let red = finding_on_map(&project);
        assert!(
            red["code"] == "green-flipped" && red["certainty"] == "disputed" && red["fixable"] == false,
            "{red}"
        );
    }
}

#[test]
fn a_loose_map_is_not_flipped_under_a_negative_strength() {
    for (project, material, old, new) in [
        (
            Project::unity(Green::Down),
            "Assets/Oak.mat",
            "_BumpScale: 1",
            "_BumpScale: -1",
        ),
        (
            Project::godot(Green::Down),
            "materials/wood.tres",
            "roughness =",
            "normal_scale = -2\nroughness =",
        ),
    ] {
        assert_eq!(finding_on_map(&project)["fixable"], true);
        project.edit(material, old, new);
        let finding = finding_on_map(&project);
        assert!(
            finding["code"] == "green-flipped" && finding["fixable"] == false,
            "{finding}"
        );
    }
}

/// A Godot project whose `models/crate.gltf` holds a DirectX map as the last of images with these `names`.
fn with_embedded_map(names: &[&str]) -> Project {
    let project = Project::godot(Green::Down);
    project.run("tangents models/crate.obj --ignore-project --normal-map art/normal.png -o models/crate.gltf");
    let png = std::fs::read(project.path(project.map)).unwrap();
    project.write("models/map.bin", &png);
    let mut model: Value = serde_json::from_slice(&project.contents()[&project.path("models/crate.gltf")]).unwrap();
    let mut append = |list: &str, item| {
        let list = model[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    };
    let buffer = append("buffers", json!({ "uri": "map.bin", "byteLength": png.len() }));
    let view = append("bufferViews", json!({ "buffer": buffer, "byteLength": png.len() }));
    let image = |name| json!({ "name": name, "bufferView": view, "mimeType": "image/png" });
    model["images"] = names.iter().map(image).collect();
    model["textures"][0]["source"] = (names.len() - 1).into();
    project.write("models/crate.gltf", model.to_string());
    project.write("models/crate.gltf.import", "[params]\ngltf/embedded_image_handling=1\n");
    project
}

fn extract_map(project: &Project, name: &str) {
    let settings = format!("{name}.import");
    project.write(name, std::fs::read(project.path(project.map)).unwrap());
    project.copy("texture.import", &settings);
    project.edit(
        &settings,
        "[params]",
        "generator_parameters={\n\"md5\": \"0f\"\n}\n[params]",
    );
}

#[test]
fn a_model_is_drawn_with_the_map_that_godot_extracted_from_it() {
    for (names, extracted) in [
        (&["Wood.png"][..], "crate_Wood.png"),
        (&["", ""], "crate_1.png"),
        (&["Image", "Other", "Image"], "crate_Image_2.png"),
        (&["a:b"], "crate_a_b.png"),
    ] {
        let project = with_embedded_map(names);
        extract_map(&project, &format!("models/{extracted}"));
        assert_eq!(project.run("check models/crate.gltf")[0]["maps"][0]["image"], extracted);
        project.run("fix models --in-place");
        assert!(project.error("models/crate.gltf") < EXACT, "{extracted}");
    }
}

#[test]
fn an_extracted_map_is_not_flipped_without_its_model() {
    let project = Project::godot(Green::Down);
    extract_map(&project, "guns/rifle_2.png");
    assert_eq!(project.faults("guns"), [""; 0]);
    assert_eq!(project.faults("guns --flipped green"), ["error green-flipped"]);
}

#[test]
fn an_extracted_map_does_not_change_together_with_its_models_tangents() {
    let project = with_embedded_map(&[""]);
    extract_map(&project, "models/crate_0.png");
    project.edit("models/crate.gltf", "\"TANGENT\"", "\"_UNUSED\"");
    let before = project.contents();
    let reports = project.run("fix models --in-place --deny missing-tangents");
    assert!(
        reports
            .iter()
            .any(|it| it["warnings"].to_string().contains("inside its model"))
    );
    assert!(project.contents() == before);
}
