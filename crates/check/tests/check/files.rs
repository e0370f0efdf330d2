//! From files to files: containers, engines' import settings, and what a fix writes.

use std::fs;
use std::path::{Path, PathBuf};

use tangentry_check::{CheckOptions, Code, Severity};
use tangentry_formats::{ReadOptions, read_model, write_scene};
use tangentry_io::{Limits, Overwrite};
use tangentry_jobs::fix::Fixed;
use tangentry_jobs::{Error, JobReport};
use tangentry_maps::adjust::Axis;
use tangentry_maps::{BitDepth, Green, Image, Target, read, write};
use tangentry_scene::{ImageData, ImageSource, Scene, Shape};

use crate::images::{flipped, for_target};
use crate::pictures::recoloured;
use crate::planted::on_shape;
use crate::planting::faults::Fault;
use crate::planting::on_disk::{check_path, fix_file};
use crate::planting::{map, mean_degrees, normal_pass, with_map};
use crate::{CRATE, faults, hill_heights, hills};
use tangentry_check::Certainty;

const FLIPPED: [(Code, Severity); 1] = [(Code::GreenFlipped, Severity::Error)];

pub fn saved(scene: &Scene, path: PathBuf) -> PathBuf {
    write_scene(scene, &path, Overwrite::default()).unwrap();
    path
}

fn fix(input: &Path, output: &Path, options: &CheckOptions) -> JobReport<Fixed> {
    fix_file(input, output, options, Overwrite::default()).unwrap()
}

fn scene_at(path: &Path) -> Scene {
    read_model(path, &ReadOptions::default(), &Default::default())
        .unwrap()
        .scene
}

fn image_at(path: &Path) -> Image {
    read(path, &Limits::default()).unwrap()
}

#[test]
fn each_format_is_repaired_under_a_new_name_and_then_left_alone() {
    for (fault, name) in [
        (Fault::Green, "a.glb"),
        (Fault::InvertedBoth, "a.gltf"),
        (Fault::SrgbEncoded, "a.obj"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let input = saved(&fault.plant(&CRATE), folder.path().join(name));
        let contents = |files: &[PathBuf]| files.iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
        let inputs = read_model(&input, &ReadOptions::default(), &Default::default())
            .unwrap()
            .files;
        let (before, output) = (contents(&inputs), input.with_file_name(format!("b-{name}")));
        let fixed = fix(&input, &output, &CheckOptions::default());
        assert_eq!(
            (fixed.repaired[0].code, faults(&fixed.after)),
            (fault.finding().0, Vec::new())
        );
        assert!(
            mean_degrees(&normal_pass(&CRATE, 128), &normal_pass(&scene_at(&output), 128)) < 1.0,
            "{name}"
        );
        assert!(contents(&inputs) == before, "{name}: an input changed");

        let again = fix(
            &output,
            &input.with_file_name(format!("c-{name}")),
            &CheckOptions::default(),
        );
        assert!(
            again.repaired.is_empty() && contents(&again.files) == contents(&[output]),
            "{name}"
        );
    }
}

#[test]
fn right_corpus_models_come_out_unchanged() {
    let Some(corpus) = tangentry_testing::corpus() else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    let input = corpus.join("models/NormalTangentTest/NormalTangentTest.glb");
    let fixed = fix(&input, &folder.path().join("a.glb"), &CheckOptions::default());
    assert!(fs::read(&fixed.files[0]).unwrap() == fs::read(input).unwrap());
    let helmet = fix(
        &corpus.join("models/FlightHelmet/FlightHelmet.gltf"),
        &folder.path().join("a.gltf"),
        &CheckOptions::default(),
    );
    assert!(helmet.repaired.is_empty() && helmet.files.iter().all(|file| !tangentry_maps::is_image_path(file)));
}

#[test]
fn the_target_applies_to_obj_but_gltf_is_green_up_for_every_engine() {
    let (folder, unreal) = (tempfile::tempdir().unwrap(), for_target(Target::Unreal));
    assert_eq!(
        faults(&check_path(&saved(&CRATE, folder.path().join("a.glb")), &unreal)),
        []
    );
    let named = with_map(&CRATE, "a_NormalGL.png", Image::clone(&map(&CRATE)));
    let obj = saved(&named, folder.path().join("a.obj"));
    assert_eq!(faults(&check_path(&obj, &unreal)), FLIPPED);

    let fixed = fix(&obj, &folder.path().join("b.obj"), &unreal);
    assert_eq!(
        (&*fixed.after.maps[0].image, fixed.after.maps[0].green),
        ("b_a_NormalDX.png", Some(Green::Down))
    );
    let back = fix(&folder.path().join("b.obj"), &folder.path().join("c.glb"), &unreal);
    assert!(
        back.repaired.is_empty() && faults(&back.after).is_empty() && map(&scene_at(&back.after.path)) == map(&CRATE)
    );
    let alone = fix(&obj, &folder.path().join("alone.png"), &unreal);
    assert!(!alone.after.fails() && image_at(&alone.files[0]) == flipped(Image::clone(&map(&CRATE)), Axis::Y));
}

#[test]
fn an_engine_that_flips_on_import_wants_directx() {
    let settings = [
        (
            Target::Unity,
            Target::Godot,
            "meta",
            "\u{FEFF}TextureImporter:\r\n  bumpmap:\r\n    flipGreenChannel: 1\r\n",
        ),
        (
            Target::Godot,
            Target::Unity,
            "import",
            "[params]\n\nprocess/normal_map_invert_y=true\n",
        ),
    ];
    for (engine, other, extension, text) in settings {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("wall.png");
        fs::write(path.with_added_extension(extension), text).unwrap();
        write(&path, &flipped(hills(), Axis::Y)).unwrap();
        assert!(check_path(&path, &for_target(engine)).findings.is_empty());
        assert_eq!(faults(&check_path(&path, &for_target(other))), FLIPPED);

        write(&path, &hills()).unwrap();
        let moved = fix(&path, &folder.path().join("elsewhere.png"), &for_target(engine));
        assert!(!moved.after.fails() && image_at(&moved.files[0]) == hills());
        let in_place = fix_file(
            &path,
            &path,
            &for_target(engine),
            Overwrite {
                in_place: true,
                force: false,
            },
        )
        .unwrap();
        assert!(!in_place.after.fails() && image_at(&path) == flipped(hills(), Axis::Y));
    }
}

#[test]
fn import_settings_name_the_engine_where_there_is_no_project() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wall_normal.png");
    write(&path, &flipped(hills(), Axis::Y)).unwrap();
    assert_eq!(faults(&check_path(&path, &CheckOptions::default())), []);
    fs::write(
        path.with_added_extension("meta"),
        "TextureImporter:\n  textureType: 1\n",
    )
    .unwrap();
    assert_eq!(faults(&check_path(&path, &CheckOptions::default())), FLIPPED);
}

#[test]
fn one_map_beside_a_normal_map_disputes_green_and_two_show_red() {
    let (folder, options) = (tempfile::tempdir().unwrap(), for_target(Target::Godot));
    write(folder.path().join("wall_disp_1k.png"), &hill_heights()).unwrap();
    let finding = |name: &str, axis| {
        write(folder.path().join(name), &flipped(hills(), axis)).unwrap();
        let finding = check_path(&folder.path().join(name), &options).findings.remove(0);
        (finding.code, finding.certainty, finding.fixable)
    };
    assert_eq!(
        finding("wall_normal_1k.png", Axis::Y),
        (Code::GreenFlipped, Certainty::Shown, true)
    );
    assert_eq!(
        finding("door_normal_1k.png", Axis::X),
        (Code::GreenFlipped, Certainty::Likely, true)
    );
    assert_eq!(
        finding("wall_nor_dx_1k.png", Axis::X),
        (Code::GreenFlipped, Certainty::Likely, true)
    );
    assert_eq!(
        finding("wall_nor_gl_1k.png", Axis::X),
        (Code::RedFlipped, Certainty::Shown, true)
    );
    // The file beside it may hold depths.
    assert_eq!(
        finding("wall_normal_1k.png", Axis::X),
        (Code::GreenFlipped, Certainty::Disputed, false)
    );
    write(folder.path().join("wall_ao_1k.png"), &hill_heights()).unwrap();
    assert_eq!(
        finding("wall_normal_1k.png", Axis::X),
        (Code::RedFlipped, Certainty::Shown, true)
    );
    fix(
        &folder.path().join("wall_normal_1k.png"),
        &folder.path().join("fixed.png"),
        &options,
    );
    assert!(image_at(&folder.path().join("fixed.png")) == hills());
}

#[test]
fn a_color_texture_that_is_named_like_a_map_confirms_or_disputes_green() {
    for (normals, color) in [
        ("WoodNormalMap.png", "wood.png"),
        ("keyboard_01_N.png", "keyboard_01_A.png"),
        ("wall_nor_1k.png", "wall_diff_1k.tga"),
        ("Lamp 02 - Normal.png", "Lamp 02 BaseColor.png"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let finding = |axis| {
            write(folder.path().join(normals), &flipped(hills(), axis)).unwrap();
            let mut report = check_path(&folder.path().join(normals), &for_target(Target::Godot));
            let finding = report.findings.remove(0);
            (finding.certainty, finding.fixable)
        };
        write(folder.path().join(format!("other_{color}")), &unrelated_colors()).unwrap();
        assert_eq!(finding(Axis::X), (Certainty::Likely, true), "{normals}");
        write(folder.path().join(color), &hill_colors()).unwrap();
        assert_eq!(finding(Axis::X), (Certainty::Disputed, false), "{normals}");
        assert_eq!(finding(Axis::Y), (Certainty::Shown, true), "{normals}");
    }
}

#[test]
fn a_picture_of_any_name_counts_if_it_follows_the_relief() {
    let folder = tempfile::tempdir().unwrap();
    let normals = folder.path().join("normal.png");
    write(folder.path().join("Glove_baseColor.png"), &unrelated_colors()).unwrap();
    write(folder.path().join("Gun_baseColor.png"), &hill_colors()).unwrap();
    for (axis, expected) in [
        (Axis::X, (Certainty::Disputed, false)),
        (Axis::Y, (Certainty::Shown, true)),
    ] {
        write(&normals, &flipped(hills(), axis)).unwrap();
        let finding = check_path(&normals, &for_target(Target::Godot)).findings.remove(0);
        assert_eq!((finding.certainty, finding.fixable), expected);
    }
}

#[test]
fn a_materials_color_texture_stops_a_repair_and_brings_none_about() {
    let color = ImageSource::new("paint.png", ImageData::Pixels(hill_colors().into()), Limits::default());
    for (axis, expected) in [
        (Axis::X, (Certainty::Disputed, false)),
        (Axis::Y, (Certainty::Shown, true)),
    ] {
        let mut scene = on_shape(Shape::Quad, flipped(hills(), axis));
        scene.materials[0].color_texture = Some(color.clone().into());
        let finding = crate::check(&scene).findings.remove(0);
        assert_eq!((finding.certainty, finding.fixable), expected);
    }
}

#[test]
fn heights_in_blue_stop_the_repair_of_a_map_whose_red_is_flipped() {
    let heights = hill_heights();
    for (axis, is_fixable) in [(Axis::X, false), (Axis::Y, true)] {
        let normals = flipped(hills(), axis);
        let packed = Image::from_fn(normals.width, normals.height, normals.depth(), |x, y| {
            let [red, green, ..] = normals.pixel(x, y);
            [red, green, heights.pixel(x, y)[0]]
        });
        let report = tangentry_check::check_image("lava_normal.png", packed, &for_target(Target::Godot));
        let is_flip = |code| matches!(code, Code::GreenFlipped | Code::RedFlipped);
        let finding = report.findings.iter().find(|finding| is_flip(finding.code)).unwrap();
        assert_eq!(finding.fixable, is_fixable, "{axis}");
    }
}

/// A chequer of small squares, which owes nothing to the hills.
fn unrelated_colors() -> Image {
    Image::from_fn(256, 256, BitDepth::U8, |x, y| [0.3, ((x / 3 + y / 5) % 2) as f32, 0.2])
}

/// Green, and darker in the valleys of the hills.
fn hill_colors() -> Image {
    recoloured(&hill_heights(), |[height, ..]| [0.3, height, 0.2])
}

#[test]
fn published_heights_keep_a_flipped_red_from_being_repaired_as_green() {
    let Some(corpus) = tangentry_testing::corpus() else {
        return;
    };
    let (folder, maps) = (tempfile::tempdir().unwrap(), corpus.join("normal-maps"));
    for (normals, heights) in [
        ("Bricks102_1K-JPG_NormalGL.jpg", "Bricks102_1K-JPG_Displacement.jpg"),
        ("Metal053C_1K-JPG_NormalGL.jpg", "Metal053C_1K-JPG_Displacement.jpg"),
        (
            "PavingStones138_1K-JPG_NormalGL.jpg",
            "PavingStones138_1K-JPG_Displacement.jpg",
        ),
        ("red_bricks_04_nor_gl_1k.jpg", "red_bricks_04_disp_1k.png"),
    ] {
        fs::copy(maps.join("displacement").join(heights), folder.path().join(heights)).unwrap();
        for (axis, code) in [(Axis::X, Code::RedFlipped), (Axis::Y, Code::GreenFlipped)] {
            let path = folder.path().join(normals).with_extension("png");
            write(&path, &flipped(image_at(&maps.join(normals)), axis)).unwrap();
            let report = check_path(&path, &for_target(Target::Gltf));
            assert!(
                report.find(code).is_some_and(|finding| finding.assumed.is_none()),
                "{normals} {code}"
            );
        }
    }
}

#[test]
fn a_repaired_jpeg_is_written_losslessly_and_a_right_one_is_copied() {
    let (folder, options) = (tempfile::tempdir().unwrap(), for_target(Target::Blender));
    let [input, png, jpeg] = ["a.jpg", "b.png", "b.jpg"].map(|name| folder.path().join(name));
    write(&input, &flipped(hills(), Axis::Y)).unwrap();
    assert!(
        matches!(
            fix_file(&input, &jpeg, &options, Overwrite::default()),
            Err(Error::Lossy { .. })
        ) && !jpeg.exists()
    );
    assert!(matches!(
        fix_file(&input, &input, &options, Overwrite::default()),
        Err(Error::Io(_))
    ));
    fix(&input, &png, &options);
    assert!(image_at(&png) == flipped(image_at(&input), Axis::Y));
    fix(&input, &jpeg, &for_target(Target::Unreal));
    assert!(fs::read(&jpeg).unwrap() == fs::read(&input).unwrap());
    let by_name = fix(&input, &folder.path().join("c_NormalGL.png"), &CheckOptions::default());
    assert_eq!(by_name.after.maps[0].green, Some(Green::Up));
}

#[test]
fn absent_and_broken_textures_are_errors_that_no_fix_claims() {
    let folder = tempfile::tempdir().unwrap();
    let (model, texture) = (
        saved(&CRATE, folder.path().join("a.gltf")),
        folder.path().join("a_map.png"),
    );
    fs::write(&texture, "version https://git-lfs.github.com/spec/v1\n").unwrap();
    let report = check_path(&model, &CheckOptions::default());
    assert_eq!(
        (faults(&report), report.unreadable),
        (vec![(Code::Unreadable, Severity::Error)], false)
    );
    assert!(report.findings[0].message.contains("git lfs pull"));
    fs::remove_file(texture).unwrap();
    let fixed = fix(&model, &folder.path().join("b.gltf"), &CheckOptions::default());
    assert_eq!(
        (fixed.repaired.len(), faults(&fixed.after)),
        (0, vec![(Code::MissingTexture, Severity::Error)])
    );
}
