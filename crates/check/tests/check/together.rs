//! The map is judged together with the tangents, the strength and its other users.

use std::sync::Arc;

use tangentry_check::{CheckOptions, Code, Selector, Severity, check_scene};
use tangentry_maps::Target;
use tangentry_scene::glam::{Mat4, Vec3};
use tangentry_scene::{Object, Scene};

use crate::planting::bakes::{Body, Recipe};
use crate::planting::faults::{Fault, twist};
use crate::planting::{map, relief, remeshed};
use crate::{BALL, CRATE, assert_repaired, check, faults};

fn negated(mut scene: Scene) -> Scene {
    scene.materials[0].relief.as_mut().unwrap().strength = -1.0;
    scene
}

#[test]
fn a_negative_strength_is_a_fault_only_if_the_map_does_not_need_it() {
    let both = [
        (Code::GreenFlipped, Severity::Error),
        (Code::RedFlipped, Severity::Error),
    ];
    assert_eq!(
        relief(&assert_repaired(&negated(CRATE.clone()), &both, &CRATE)).strength,
        1.0
    );
    assert_eq!(
        faults(&check(&negated(Fault::Red.plant(&Fault::Green.plant(&CRATE))))),
        []
    );
    assert_repaired(
        &negated(Fault::Green.plant(&CRATE)),
        &[(Code::RedFlipped, Severity::Error)],
        &CRATE,
    );
}

#[test]
fn two_flips_that_cancel_in_the_target_are_a_note() {
    let scene = Fault::InvertedBoth.plant(&CRATE);
    for (target, severity) in [(Target::Godot, Severity::Note), (Target::Gltf, Severity::Warning)] {
        let report = tangentry_check::check_scene(&scene, &crate::images::for_target(target));
        assert_eq!(report.find(Code::TangentsInverted).unwrap().severity, severity);
    }
}

#[test]
fn a_map_that_one_mesh_makes_up_for_stays_right_for_both() {
    let beside = |scene: &Scene, other: &Scene| {
        let moved = Object {
            world_from_object: Mat4::from_translation(Vec3::X * 3.0),
            ..other.objects[0].clone()
        };
        Scene {
            objects: vec![scene.objects[0].clone(), moved],
            ..scene.clone()
        }
    };
    let shared = beside(&Fault::Green.plant(&CRATE), &Fault::InvertedTangents.plant(&CRATE));
    let expected = [
        (Code::GreenFlipped, Severity::Error),
        (Code::TangentsInverted, Severity::Warning),
    ];
    assert_eq!(
        check(&shared).findings[0]
            .place
            .patches
            .iter()
            .map(|patch| patch.objects[0])
            .collect::<Vec<_>>(),
        [0]
    );
    assert!(check(&shared).findings[0].advice.contains("tangents again too"));
    let repaired = assert_repaired(&shared, &expected, &beside(&CRATE, &CRATE));

    let allowing = CheckOptions {
        allow: vec![Selector::Warnings],
        ..CheckOptions::default()
    };
    let partly = check_scene(&shared, &allowing).repaired(&shared).unwrap();
    assert!(
        partly.objects[1].mesh == repaired.objects[1].mesh,
        "the tangents must change with the map"
    );
}

#[test]
fn another_slot_keeps_the_old_image() {
    let mut planted = Fault::Green.plant(&CRATE);
    planted.materials[0].color_texture = Some(relief(&planted).texture.clone());
    let repaired = assert_repaired(&planted, &[(Code::GreenFlipped, Severity::Error)], &CRATE);
    assert!(Arc::ptr_eq(
        &repaired.materials[0]
            .color_texture
            .as_ref()
            .unwrap()
            .image
            .image()
            .unwrap(),
        &map(&planted)
    ));
}

#[test]
fn mirrored_islands_whose_w_was_dropped_are_inverted() {
    let barrel = Recipe::new(Body::Barrel).bake();
    let planted = remeshed(&barrel, |mesh| {
        mesh.tangents.iter_mut().for_each(|tangent| tangent[3] = 1.0)
    });
    assert_eq!(check(&planted).findings[0].place.islands.len(), 18);
    assert_repaired(&planted, &[(Code::TangentsInverted, Severity::Error)], &barrel);
}

#[test]
fn a_map_baked_for_other_tangents_is_a_warning_and_keeps_its_look() {
    let recipe = Recipe::new(Body::Ball);
    let mut low = recipe.low().with_tangents(0).unwrap();
    twist(&mut low);
    let baked = recipe.bake_onto(low);
    assert_repaired(&baked, &[(Code::TangentsNotMikktspace, Severity::Warning)], &baked);
}

#[test]
fn hidden_objects_are_not_judged_and_silence_is_a_note() {
    let mut scene = Fault::Green.plant(&BALL);
    scene.objects[0].hidden = true;
    let report = check(&scene);
    assert_eq!(
        (report.findings.len(), report.findings[0].code, report.fails()),
        (1, Code::NoNormalMap, false)
    );
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let planted = Fault::Red.plant(&BALL);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| serde_json::to_string(&check(&planted)).unwrap())
    };
    assert_eq!(on(1), on(5));
}
