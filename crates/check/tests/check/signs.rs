//! A relief or the same one inside out: when the odds are enough for a repair.

use tangentry_check::{CheckOptions, Code, Flipped, Report, Turned, check_image};
use tangentry_maps::adjust::Axis;
use tangentry_maps::height::{ToNormals, to_normals};
use tangentry_maps::orient::{Rotation, rotated};
use tangentry_maps::{BitDepth, Green, Image, Packing, Target, write};

use crate::images::{flipped, for_target};
use crate::pictures::recoloured;
use crate::planting::on_disk::check_path;
use crate::{faults, hill_heights, hills};

/// The report on a map for Godot, which is the first of these files of a folder.
fn check_first(files: &[(&str, &Image)]) -> Report {
    let folder = tempfile::tempdir().unwrap();
    for (name, image) in files {
        write(folder.path().join(name), image).unwrap();
    }
    check_path(&folder.path().join(files[0].0), &for_target(Target::Godot))
}

/// The same with the hills' heights beside it in a file of this name.
fn check_beside(map: &Image, companion: Option<&str>) -> Report {
    let heights = hill_heights();
    let mut files = vec![("wall_normal.png", map)];
    files.extend(companion.map(|name| (name, &heights)));
    check_first(&files)
}

fn only_fault(report: &Report) -> (Code, bool) {
    let [(code, _)] = faults(report)[..] else {
        panic!("{:?}", faults(report))
    };
    (code, report.find(code).unwrap().fixable)
}

#[test]
fn with_z_from_zero_to_one_red_is_likelier_and_needs_a_second_source() {
    let truth = recoloured(&hills(), |[x, y, z, _]| [x, y, 2.0 * z - 1.0]);
    let red = flipped(truth.clone(), Axis::X);
    let alone = check_beside(&red, None);
    assert_eq!(only_fault(&alone), (Code::RedFlipped, false));
    assert_eq!(alone.maps[0].green, Some(Green::Up));

    let with_heights = check_beside(&red, Some("wall_height.png"));
    assert_eq!(only_fault(&with_heights), (Code::RedFlipped, true));
    assert!(with_heights.repaired_image(red) == truth);

    let green = check_beside(&flipped(truth, Axis::Y), Some("wall_height.png"));
    assert_eq!(only_fault(&green), (Code::GreenFlipped, false));
}

#[test]
fn with_blue_left_full_green_is_not_assumed() {
    let truth = recoloured(&hills(), |[x, y, ..]| [x, y, 1.0]);
    let [red, green] = [Axis::X, Axis::Y].map(|axis| flipped(truth.clone(), axis));
    for map in [&red, &green] {
        assert_eq!(only_fault(&check_beside(map, None)), (Code::GreenFlipped, false));
    }
    assert!(check_beside(&red, Some("wall_albedo.png")).edits().is_empty());
    assert!(check_beside(&green, Some("wall_albedo.png")).repaired_image(green.clone()) == truth);

    let stated = CheckOptions {
        flipped: Some(Flipped::Green),
        ..for_target(Target::Godot)
    };
    assert!(check_image("wall_normal.png", green.clone(), &stated).repaired_image(green) == truth);
}

#[test]
fn a_color_texture_alone_does_not_name_red() {
    let report = check_beside(&flipped(hills(), Axis::X), Some("wall_albedo.png"));
    assert_eq!(only_fault(&report), (Code::GreenFlipped, false));
}

#[test]
fn exchanged_channels_are_repaired_only_with_a_second_source() {
    let exchanged = recoloured(&hills(), |[x, y, z, _]| [y, x, z]);
    assert_eq!(only_fault(&check_beside(&exchanged, None)), (Code::AxesSwapped, false));
    assert!(check_beside(&exchanged, Some("wall_height.png")).repaired_image(exchanged) == hills());
}

#[test]
fn a_turned_picture_of_the_other_convention_is_repaired_as_the_user_says() {
    for (turn, way) in [
        (Rotation::Quarter, Turned::Right),
        (Rotation::ThreeQuarters, Turned::Left),
    ] {
        let picture = rotated(flipped(hills(), Axis::Y), turn, None);
        let unstated = check_image("", picture.clone(), &for_target(Target::Godot));
        assert_eq!(only_fault(&unstated), (Code::AxesSwapped, false));
        let options = CheckOptions {
            turned: Some(way),
            ..for_target(Target::Godot)
        };
        let repaired = check_image("", picture.clone(), &options).repaired_image(picture);
        assert!(
            repaired == rotated(hills(), turn, Some((Packing::Rgb, Green::Up))),
            "{way}"
        );
    }
}

#[test]
fn heights_speak_for_a_grain_of_single_texels() {
    // Its period of four texels leaves no difference between texels that are four apart.
    let wave = |at: f32| (at * std::f32::consts::FRAC_PI_2 + 0.4).sin();
    let grain = crate::heights(|x, y| 0.5 + 0.1 * wave(x) * wave(y));
    let options = ToNormals {
        depth: 0.02,
        bits: BitDepth::U8,
        ..ToNormals::default()
    };
    let red = flipped(to_normals(&grain, &options), Axis::X);
    let report = check_first(&[("wall_normal.png", &red), ("wall_height.png", &grain)]);
    assert_eq!(only_fault(&report), (Code::GreenFlipped, false));
    assert!(report.findings[0].evidence.contains("height"));
}

#[test]
fn occlusion_that_contradicts_the_heights_settles_nothing() {
    let inside_out = recoloured(&hill_heights(), |[height, ..]| [1.0 - height]);
    let report = check_first(&[
        ("NormalMap.png", &flipped(hills(), Axis::X)),
        ("DisplacementMap.png", &hill_heights()),
        ("AmbientOcclusionMap.png", &inside_out),
    ]);
    assert_eq!(only_fault(&report), (Code::GreenFlipped, false));
}
