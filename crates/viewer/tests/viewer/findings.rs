//! The findings, their place, and the fix.

use std::fs;

use eframe::egui::Role;
use tangentry_check::{CheckOptions, Code};
use tangentry_jobs::check::{CheckJob, check};
use tangentry_maps::{Green, Image, Target};
use tangentry_scene::LightKind;
use tangentry_scene_file::demos;

use crate::session::{Session, folder};

/// Two squares side by side, each with a material of its own.
const PLATES: &str = "mtllib plates.mtl
v -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1
usemtl good\nf 1/1/1 2/2/1 3/3/1 4/4/1\nusemtl bad\nf 2/1/1 5/2/1 6/3/1 3/4/1\n";

/// `plates.obj`, whose right square has a DirectX map, and `good.png` to put it right.
fn plates(input: &str) -> Session {
    let folder = folder();
    let path = |name| folder.path().join(name);
    fs::write(path("plates.obj"), PLATES).unwrap();
    fs::write(
        path("plates.mtl"),
        "newmtl good\nKd .4 .4 .4\nnorm good.png\nnewmtl bad\nKd .4 .4 .4\nnorm bad.png\n",
    )
    .unwrap();
    for (name, demo) in [
        ("good.png", "studs_normal.png"),
        ("bad.png", "studs_normal_directx.png"),
    ] {
        tangentry_maps::write(path(name), &demos::image(demo).unwrap().image().unwrap()).unwrap();
    }
    let mut session = Session::open(folder, input);
    session.click(Role::Tab, "Findings");
    session
}

fn most_difference(a: &Image, b: &Image) -> u8 {
    a.bytes()
        .iter()
        .zip(b.bytes())
        .map(|(a, b)| a.abs_diff(*b))
        .max()
        .unwrap()
}

#[test]
fn picking_a_finding_outlines_its_place_and_lights_it_from_above() {
    let mut session = plates("plates.obj");
    assert!(session.shows("1 error"));
    session.click(Role::Button, "green-flipped");
    assert!(session.shows("What to do") && session.shows("“Save the fix” does that"));
    let scene = session.scene().clone();
    let (eye, target) = scene.camera.eye.zip(scene.camera.target).unwrap();
    assert!(
        target.abs_diff_eq([0.5, 0.5, 0.0].into(), 1e-3) && (eye - target).normalize().z > 0.999,
        "{eye} {target}"
    );
    let light = scene.lights.as_ref().unwrap()[0].kind;
    assert!(matches!(light, LightKind::Directional { direction } if direction.normalize().y < -0.8));

    // Across the middle, two lines of two pixels are all that differs, and they lie alike on either side.
    let plain = session.render(&scene);
    let outlined = session.screenshot();
    let y = plain.height / 2;
    let changed = Vec::from_iter((0..plain.width).filter(|&x| outlined.pixel(x, y) != plain.pixel(x, y)));
    assert!(
        changed.len() == 4 && (changed[0] + changed[3]).abs_diff(plain.width) <= 2,
        "{changed:?}"
    );

    session.click(Role::Button, "green-flipped");
    assert!(session.screenshot() == plain);
}

#[test]
fn both_readings_of_a_flipped_channel_are_shown_and_the_users_is_saved() {
    let mut session = plates("plates.obj");
    session.click(Role::Button, "Show both readings");
    assert!(session.shows("If green was flipped") && session.shows("If red was flipped"));
    session.click(Role::Button, "On the right");
    assert!(session.shows("--flipped red") && !session.shows("Show both readings"));
    session.click(Role::Button, "Save the fix…");
    session.click(Role::Button, "Save file");
    assert!(
        session.viewer().statistics().exports[0]
            .command
            .contains("--flipped red")
    );
}

#[test]
fn the_preview_and_the_saved_fix_look_like_the_right_map() {
    let mut session = plates("plates.obj");
    let mut right = session.scene().clone();
    right.materials[1].relief = right.materials[0].relief.clone();
    let expected = session.render(&right);
    assert!(most_difference(&session.screenshot(), &expected) > 30);

    session.click(Role::Button, "Preview the fix");
    session.drag(
        eframe::egui::PointerButton::Primary,
        Default::default(),
        [-200.0, 0.0].into(),
    );
    assert!(most_difference(&session.screenshot(), &expected) <= 3);

    let original = fs::read(session.path("bad.png")).unwrap();
    session.click(Role::Button, "Save the fix…");
    session.click(Role::Button, "Save file");
    assert!(session.shows("1 finding repaired, no errors left"));
    let mut saved = tangentry_scene_file::open(
        session.path("plates_fixed.obj"),
        &Default::default(),
        &Default::default(),
    )
    .unwrap()
    .scene;
    saved.camera = right.camera;
    assert!(most_difference(&session.render(&saved), &expected) <= 3);
    assert!(fs::read(session.path("bad.png")).unwrap() == original);
}

#[test]
fn a_loose_map_is_fixed_for_a_target_and_never_over_itself() {
    let mut session = plates("bad.png");
    assert!(session.shows("No errors or warnings") && session.shows("DirectX"));
    session.choose("target", "unity");
    session.click(Role::Button, "Save the fix…");
    session.click(Role::Button, "Save file");
    let check_path = |path: &std::path::Path, options: &CheckOptions| {
        let mut job = CheckJob::default();
        job.options = options.clone();
        check(path, &job, &Default::default())
    };
    let options = CheckOptions {
        target: Some(Target::Unity),
        ..CheckOptions::default()
    };
    assert_eq!(
        check_path(&session.path("bad_fixed.png"), &options).maps[0].green,
        Some(Green::Up)
    );

    session.click(Role::Button, "Save the fix…");
    session.enter_name("bad.png");
    session.click(Role::Button, "Replace");
    assert!(session.shows("Dismiss"));
    assert!(
        check_path(&session.path("bad.png"), &options)
            .find(Code::GreenFlipped)
            .is_some()
    );
}
