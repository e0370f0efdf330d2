//! How a map is stored, against what its engine samples.

use glam::Vec2;
use tangentry_check::{CheckOptions, Code, Container, Flipped, Severity, Subject, check_image};
use tangentry_maps::{Green, Image, Target};
use tangentry_scene::Shape;

use crate::faults;
use crate::images::for_target;
use crate::pictures::{distance, of_slopes, recoloured, studs, waves};
use crate::planted::on_shape;
use crate::planting::map;

fn truth(slope: f32) -> Image {
    of_slopes(128, &|point| waves(point, 4, 16.0, slope))
}

/// The map in every packing, and whether x is then in red.
fn packings(map: &Image) -> [(Image, bool); 6] {
    [
        (recoloured(map, |[x, y, ..]| [x, y, 0.0]), true),
        (recoloured(map, |[x, y, ..]| [x, y, 0.5]), true),
        (recoloured(map, |[x, y, ..]| [1.0, y, y, x]), false),
        (recoloured(map, |[x, y, ..]| [y, y, y, x]), false),
        (recoloured(map, |[x, y, ..]| [x, x, x, y]), false),
        (recoloured(map, |[x, y, z, _]| [1.2 - z, y, z, x]), false),
    ]
}

#[test]
fn a_packed_map_in_a_gltf_is_an_error_that_is_repaired() {
    for (index, (packed, _)) in packings(&truth(0.4)).into_iter().enumerate() {
        let subject = Subject::of_scene(on_shape(Shape::Quad, packed), Container::Gltf);
        let report = subject.check(&for_target(Target::Unity));
        assert_eq!(faults(&report), [(Code::PackedChannels, Severity::Error)], "{index}");
        assert!(
            distance(&map(&report.repaired(&subject.scene).unwrap()), &truth(0.4)) < 1.0,
            "{index}"
        );
    }
}

#[test]
fn a_packed_image_is_an_error_only_for_an_engine_that_misreads_it() {
    for (index, (packed, has_x_in_red)) in packings(&truth(0.4)).into_iter().enumerate() {
        let fails = |options: &CheckOptions| check_image("a_n.png", packed.clone(), options).fails();
        let targets = [Target::Blender, Target::Godot, Target::Unity].map(|target| fails(&for_target(target)));
        assert_eq!(
            (targets, fails(&CheckOptions::default())),
            ([true, !has_x_in_red, false], false),
            "{index}"
        );
    }
}

#[test]
fn data_in_blue_is_not_overwritten() {
    let map = truth(0.4);
    let height = |x: usize, y: usize| 0.5 + waves(Vec2::new(x as f32, y as f32), 5, 30.0, 0.3).x;
    let packed = Image::from_fn(128, 128, map.depth(), |x, y| {
        [map.pixel(x, y)[0], map.pixel(x, y)[1], height(x, y)]
    });
    let report = check_image("a_n.png", packed, &for_target(Target::Blender));
    assert_eq!(
        (faults(&report), report.edits().len()),
        (vec![(Code::PackedChannels, Severity::Error)], 0)
    );
}

#[test]
fn z_from_zero_to_one_is_brought_to_the_usual_range() {
    for slope in [0.5, 2.0] {
        let stored = recoloured(&truth(slope), |[x, y, z, _]| [x, y, 2.0 * z - 1.0]);
        let report = check_image("a_n.png", stored.clone(), &CheckOptions::default());
        assert_eq!(faults(&report), [(Code::BlueRange, Severity::Warning)], "{slope}");
        assert!(distance(&report.repaired_image(stored.clone()), &truth(slope)) < 1.0);
        assert_eq!(faults(&check_image("a_n.png", stored, &for_target(Target::Godot))), []);
    }
}

#[test]
fn a_flat_that_leans_is_centred_but_shingles_are_not() {
    for (slope, power) in [(0.1, 1.12), (0.2, 0.66)] {
        let curved = recoloured(&truth(slope), |[x, y, z, _]| [x, y, z].map(|value| value.powf(power)));
        let report = check_image("a_n.png", curved.clone(), &CheckOptions::default());
        assert_eq!(faults(&report), [(Code::BiasedFlat, Severity::Warning)], "{power}");
        assert!(distance(&report.repaired_image(curved), &truth(slope)) < 1.0, "{power}");
    }

    let shingles = of_slopes(128, &|point| waves(point, 4, 16.0, 0.1) + Vec2::new(0.0, 0.15));
    assert_eq!(faults(&check_image("a_n.png", shingles, &CheckOptions::default())), []);
}

#[test]
fn where_blue_is_flipped_green_is_not_assumed_to_be() {
    let stored = recoloured(&truth(0.4), |[x, y, z, _]| [1.0 - x, y, 1.0 - z]);
    let fixable = |flipped| {
        let options = CheckOptions {
            flipped,
            ..for_target(Target::Blender)
        };
        let report = check_image("a_n.png", stored.clone(), &options);
        Vec::from_iter(report.findings.iter().map(|finding| (finding.code, finding.fixable)))
    };
    // With blue alone put right, a second fix would take the map for DirectX.
    assert_eq!(
        fixable(None),
        [(Code::NotNormalized, false), (Code::GreenFlipped, false)]
    );
    assert_eq!(
        fixable(Some(Flipped::Red)),
        [(Code::NotNormalized, true), (Code::RedFlipped, true)]
    );
}

#[test]
fn a_map_named_for_object_space_is_not_judged_as_tangent_space() {
    let face = of_slopes(128, &|point| (point - 64.0) / 50.0);
    let report = check_image("head_msn.png", face, &for_target(Target::Godot));
    let findings: Vec<_> = report
        .findings
        .iter()
        .map(|finding| (finding.code, finding.severity))
        .collect();
    assert_eq!(findings, [(Code::ObjectSpace, Severity::Note)]);
}

#[test]
fn a_map_whose_red_and_green_lean_unequally_is_still_a_normal_map() {
    let leaning = recoloured(&truth(0.4), |[x, y, z, _]| [x - 0.07, y - 0.13, z]);
    let report = check_image("a_NormalGL.png", leaning, &CheckOptions::default());
    assert!(report.find(Code::NotANormalMap).is_none(), "{:?}", faults(&report));
    assert_eq!(report.maps[0].green, Some(Green::Up));
}

#[test]
fn z_from_zero_to_one_is_found_in_sparse_relief() {
    let rivets = of_slopes(512, &|point| studs(point, 128.0, 0.2, 1.0));
    let stored = recoloured(&rivets, |[x, y, z, _]| [x, y, 2.0 * z - 1.0]);
    let has_it = |map| {
        let report = check_image("a_n.png", map, &CheckOptions::default());
        report.find(Code::BlueRange).is_some()
    };
    assert!(has_it(stored) && !has_it(rivets));
}

#[test]
fn a_coloured_background_is_no_flat_that_leans() {
    let map = truth(0.05);
    for (background, width) in [([54, 54, 201], 60), ([54, 54, 201], 90), ([80, 80, 235], 60)] {
        let atlas = Image::from_fn(128, 128, map.depth(), |x, y| {
            // A blurred border puts the medians between the two.
            let weight = ((width as f32 + 8.0 - x as f32) / 12.0).clamp(0.0, 1.0);
            [0, 1, 2].map(|at| weight * background[at] as f32 / 255.0 + (1.0 - weight) * map.pixel(x, y)[at])
        });
        let report = check_image("a_n.png", atlas, &for_target(Target::Godot));
        assert_eq!(
            (report.maps.len(), faults(&report)),
            (1, Vec::new()),
            "{background:?} {width}"
        );
    }
}

#[test]
fn a_right_island_among_leaning_padding_is_not_tilted() {
    let map = truth(0.05);
    let atlas = Image::from_fn(128, 128, map.depth(), |x, y| {
        let [red, green, blue, _] = map.pixel(x, y);
        let lean = if x < 24 { 0.0 } else { -0.19 };
        [red + lean, green + lean, blue]
    });
    let report = check_image("a_n.png", atlas, &for_target(Target::Godot));
    assert!(report.find(Code::BiasedFlat).is_none());
}
