//! Evidence and severity follow what can be seen.

use glam::{Vec2, Vec3};
use tangentry_check::{CheckOptions, Code, Flipped, Severity, check_image};
use tangentry_maps::{Green, Image, Target};

use crate::faults;
use crate::images::for_target;
use crate::pictures::{directx, distance, in_cell, of_normals, of_slopes, studs, waves};
use crate::planting::random;

fn check(image: Image) -> tangentry_check::Report {
    check_image("a_normal.png", image, &for_target(Target::Godot))
}

#[test]
fn a_hemisphere_gets_the_same_verdict_at_every_size() {
    for side in [64, 128, 512, 2048] {
        for (sign, green) in [(1.0, Green::Up), (-1.0, Green::Down)] {
            let hemisphere = of_normals(side, |point| {
                let offset = in_cell(point, side as f32) * Vec2::new(1.0, sign) / 0.95;
                if offset.length() < 1.0 {
                    offset.extend((1.0 - offset.length_squared()).sqrt())
                } else {
                    Vec3::Z
                }
            });
            assert_eq!(check(hemisphere).maps[0].green, Some(green), "{side}");
        }
    }
}

#[test]
fn faint_grain_does_not_outvote_a_bold_bake() {
    let bake = |point| studs(point, 256.0, 0.16, 1.3);
    let grain = |point| waves(point, 1, 6.0, 0.025);
    let map = of_slopes(512, &|point| bake(point) + directx(grain(point)));
    let report = check(map.clone());
    assert_eq!(faults(&report), [(Code::MixedGreen, Severity::Warning)]);
    assert_eq!(report.maps[0].green, Some(Green::Up));
    assert!(report.repaired_image(map.clone()) == map);

    let truth = of_slopes(512, &|point| bake(point) + grain(point));
    let map = of_slopes(512, &|point| directx(bake(point)) + grain(point));
    assert!(distance(&check(map.clone()).repaired_image(map), &truth) < 2.5);
}

#[test]
fn sparse_rivets_are_not_flipped_for_the_sake_of_the_grain() {
    let bake = |point| studs(point, 128.0, 0.2, 0.15);
    let grain = |point| waves(point, 1, 2.5, 0.2);
    let layered = check(of_slopes(1024, &|point| bake(point) + directx(grain(point))));
    assert!(layered.find(Code::MixedGreen).is_some() && layered.find(Code::GreenFlipped).is_none());
    assert!(layered.edits().is_empty());
    let flipped = check(of_slopes(1024, &|point| directx(bake(point) + grain(point))));
    assert!(flipped.find(Code::GreenFlipped).unwrap().fixable);
}

#[test]
fn a_map_is_not_flipped_whole_if_that_would_spoil_details_that_are_right() {
    let partly_right = of_slopes(512, &|point| {
        let stud = studs(point, 32.0, 0.9, 0.8);
        if point.min_element() >= 320.0 {
            stud
        } else {
            directx(stud)
        }
    });
    let report = check(partly_right.clone());
    assert!(report.fails() && report.edits().is_empty());
    let stated = CheckOptions {
        flipped: Some(Flipped::Green),
        ..for_target(Target::Godot)
    };
    assert!(!check_image("a_normal.png", partly_right, &stated).edits().is_empty());
}

#[test]
fn a_flip_that_cannot_be_seen_fails_nothing() {
    for (slope, severity) in [(0.012, Severity::Note), (0.2, Severity::Error)] {
        let report = check(of_slopes(256, &|point| directx(waves(point, 2, 20.0, slope))));
        let finding = report.find(Code::GreenFlipped).unwrap();
        assert_eq!(
            (finding.severity, finding.fixable),
            (severity, severity == Severity::Error)
        );
    }
    let rivets = check(of_slopes(512, &|point| directx(studs(point, 256.0, 0.1, 0.6))));
    assert_eq!(faults(&rivets), [(Code::GreenFlipped, Severity::Warning)]);
}

#[test]
fn a_steep_tile_is_in_tangent_space() {
    let tread = of_normals(256, |point| {
        let tilt = directx(studs(point, 32.0, 0.9, 125_f32.to_radians()));
        (tilt.normalize_or_zero() * tilt.length().sin()).extend(tilt.length().cos())
    });
    assert_eq!(faults(&check(tread)), [(Code::GreenFlipped, Severity::Error)]);
}

#[test]
fn a_mirrored_half_of_a_small_map_is_found_and_left_alone() {
    for side in [128.0, 256.0] {
        let mirrored = |point: Vec2| Vec2::new(point.x, point.y.min(side - point.y));
        let report = check(of_slopes(side as usize, &|point| waves(mirrored(point), 3, 12.0, 0.4)));
        assert_eq!(faults(&report), [(Code::MixedGreen, Severity::Error)], "{side}");
        assert!(report.edits().is_empty());
    }
}

/// Faint studs on the left, and on the right the bold slanted streaks that padding draws from an island's border.
fn padded_atlas(convention: fn(Vec2) -> Vec2) -> Image {
    of_slopes(512, &|point| {
        let streak = (point.x + (point.y % 256.0 - 128.0).abs()) as u32 / 3;
        if point.x < 256.0 {
            convention(studs(point, 16.0, 0.9, 0.03))
        } else {
            Vec2::new(random(1, streak), random(2, streak)) - 0.5
        }
    })
}

#[test]
fn padding_streaks_do_not_hide_the_convention() {
    let right = check(padded_atlas(|slopes| slopes));
    assert_eq!((right.maps[0].green, faults(&right)), (Some(Green::Up), Vec::new()));
    assert_eq!(check(padded_atlas(directx)).maps[0].green, Some(Green::Down));
}

#[test]
fn a_few_corners_give_a_verdict_but_no_repair() {
    let plates = |convention: fn(Vec2) -> Vec2| {
        let height = |point: Vec2| (6.0 - 6.0 * in_cell(point, 16.0).abs().max_element()).min(2.0);
        of_slopes(32, &|point| {
            let rise = |step: Vec2| height(point + step) - height(point - step);
            convention(Vec2::new(-rise(Vec2::X), rise(Vec2::Y)) / 2.0)
        })
    };
    assert_eq!(check(plates(|slopes| slopes)).maps[0].green, Some(Green::Up));
    let flipped = check(plates(directx));
    assert_eq!(flipped.maps[0].green, Some(Green::Down));
    assert!(!flipped.fails() && flipped.edits().is_empty());
}

#[test]
fn rays_of_padding_round_an_island_are_no_other_convention() {
    let map = of_slopes(1024, &|point| {
        let offset = point - 512.0;
        let ray = ((offset.to_angle() + 4.0) * 12.0) as u32;
        if offset.length() < 250.0 {
            waves(point, 2, 20.0, 0.015)
        } else {
            (Vec2::new(random(1, ray), random(2, ray)) - 0.5) / 2.0
        }
    });
    assert_eq!(faults(&check(map)), []);
}
