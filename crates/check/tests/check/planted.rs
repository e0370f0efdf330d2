//! Each fault is found under its own code and undone, and what is right gets no alarm.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use proptest::prelude::*;
use strum::VariantArray;
use tangentry_check::{CheckOptions, Code, Severity, Turned, check_scene};
use tangentry_maps::adjust::{Axis, flip, swap};
use tangentry_maps::{BitDepth, Green, Image, Packing};
use tangentry_scene::{Mesh, Object, Scene, Shape};

use crate::planting::bakes::{Body, Recipe};
use crate::planting::faults::{Fault, islands, plant_in_island, texels_of, unpadded};
use crate::planting::on_disk::check_path;
use crate::planting::{map, mean_degrees, normal_pass, remeshed, repainted, with_map};
use crate::{BALL, CRATE, assert_repaired, check, faults, hill_heights, hills};

#[test]
fn fresh_bakes_are_clean_and_green_up() {
    let others = [Body::SmoothCrate, Body::Barrel].map(|body| {
        Recipe {
            size: 256,
            ..Recipe::new(body)
        }
        .bake()
    });
    for scene in others.iter().chain([&*CRATE, &*BALL]) {
        let report = check(scene);
        assert_eq!((faults(&report), report.maps[0].green), (Vec::new(), Some(Green::Up)));
        let repaired = report.repaired(scene).unwrap();
        assert!(
            Arc::ptr_eq(&map(&repaired), &map(scene)) && Arc::ptr_eq(&repaired.objects[0].mesh, &scene.objects[0].mesh)
        );
    }
}

#[test]
fn no_corpus_model_gets_an_error() {
    let Some(corpus) = tangentry_testing::corpus() else {
        return;
    };
    let files = tangentry_io::Files::default()
        .under(&corpus.join("models"))
        .map(Result::unwrap);
    let reports: Vec<_> = files
        .filter(|file| tangentry_formats::is_model_path(file))
        .map(|file| check_path(&file, &CheckOptions::default()))
        .collect();
    assert!(
        reports
            .iter()
            .flat_map(|report| &report.maps)
            .filter(|map| map.green.is_some())
            .count()
            >= 10
    );
    for report in reports {
        assert!(
            !report.fails(),
            "{}: {:?}",
            report.path.display(),
            report.findings[0].message
        );
    }
}

#[test]
fn every_fault_is_found_and_undone_or_called_unfixable() {
    use Fault::*;
    for (scene, &fault) in [&*CRATE, &*BALL]
        .into_iter()
        .flat_map(|scene| Fault::VARIANTS.iter().map(move |fault| (scene, fault)))
    {
        let (planted, (code, least)) = (fault.plant(scene), fault.finding());
        let (report, name) = (check(&planted), format!("{fault} in {}", scene.materials[0].name));
        let finding = report
            .find(code)
            .unwrap_or_else(|| panic!("{name} gives {:?}", faults(&report)));
        assert!(
            finding.severity >= least && !(fault.is_harmless() && report.fails()),
            "{name}: {:?}",
            faults(&report)
        );
        // The crate's bevels close its seams too well under a wrong turn to tell that its picture moved.
        // Of the ball only its occlusion map blames red, and a rare fault needs two sources.
        let is_open = fault
            == if std::ptr::eq(scene, &*CRATE) {
                TurnedOffUvs
            } else {
                Red
            };
        let cannot_be_undone = matches!(
            fault,
            Misnamed | Height | Color | PackedBlue | NoTangents | NoUvs | CollapsedUvs
        );
        assert_eq!(finding.fixable, !(is_open || cannot_be_undone), "{name}");
        if finding.fixable {
            assert_eq!(finding.assumed, None, "{name}");
            assert_repaired(&planted, &[(code, finding.severity)], scene);
        }
    }
}

#[test]
fn a_bake_turned_with_its_uvs_is_brought_to_the_new_tangents() {
    let bent = Recipe {
        seed: 4,
        studs: 30,
        occlusion: true,
        ..Recipe::new(Body::SmoothCrate)
    }
    .bake();
    let directx = |scene: &Scene| {
        let mut scene = Fault::Green.plant(scene);
        scene.materials[0].relief.as_mut().unwrap().green = Green::Down;
        scene
    };
    for (fault, way) in [(Fault::TurnedLeft, Turned::Left), (Fault::TurnedRight, Turned::Right)] {
        for planted in [fault.plant(&bent), directx(&fault.plant(&bent))] {
            let report = check_scene(
                &planted,
                &CheckOptions {
                    turned: Some(way),
                    ..CheckOptions::default()
                },
            );
            let repaired = report.repaired(&planted).unwrap();
            let degrees = mean_degrees(&normal_pass(&bent, 128), &normal_pass(&repaired, 128));
            assert!(
                degrees < 1.0 && faults(&check(&repaired)).is_empty(),
                "{fault}: {degrees}"
            );
        }
    }
}

#[test]
fn a_turn_that_stacked_islands_keep_from_being_undone_is_repaired_only_on_request() {
    let mut stacked = Recipe {
        seed: 4,
        studs: 30,
        ..Recipe::new(Body::SmoothCrate)
    }
    .bake();
    let sheared = remeshed(&stacked, |mesh| {
        mesh.positions.iter_mut().for_each(|[x, y, _]| *x += 4.0 + 0.2 * *y);
        *mesh = mesh.with_tangents(0).unwrap();
    });
    stacked.objects.extend(sheared.objects);
    let planted = Fault::TurnedRight.plant(&stacked);
    let finding = &check(&planted).findings[0];
    assert!(
        !finding.fixable && finding.advice.contains("With `turned: right`"),
        "{finding:?}"
    );
    let report = check_scene(
        &planted,
        &CheckOptions {
            turned: Some(Turned::Right),
            ..CheckOptions::default()
        },
    );
    assert!(report.findings[0].fixable && report.findings[0].assumed.as_ref().unwrap().contains("off will do"));
}

#[test]
fn one_island_of_many_is_named_and_restored_exactly() {
    for (is_turned, code) in [(false, Code::MixedGreen), (true, Code::AxesSwapped)] {
        let island = &islands(&BALL)[7];
        let planted = plant_in_island(&BALL, island, is_turned);
        let place = &check(&planted).findings[0].place;
        assert_eq!(
            (&place.islands[..], &place.patches[..]),
            (&[7][..], std::slice::from_ref(island))
        );
        assert_eq!(place.texels(&planted, [384; 2]), texels_of(&BALL, island));
        let repaired = assert_repaired(&planted, &[(code, Severity::Error)], &BALL);
        assert!(map(&repaired) == map(&BALL));
    }
}

#[test]
fn seams_judge_a_bake_whose_only_relief_is_its_bevels() {
    let plain = Recipe {
        studs: 0,
        size: 256,
        ..Recipe::new(Body::Crate)
    }
    .bake();
    assert_eq!(faults(&check(&plain)), []);
    assert_repaired(
        &Fault::Green.plant(&plain),
        &[(Code::GreenFlipped, Severity::Error)],
        &plain,
    );
    assert_repaired(
        &plant_in_island(&plain, &islands(&plain)[2], false),
        &[(Code::MixedGreen, Severity::Error)],
        &plain,
    );
}

/// The ball with each texel's vector from its place and three random numbers between -1 and 1.
fn speckled(vector: impl Fn([f32; 2], [f32; 3]) -> glam::Vec3 + Sync) -> Scene {
    let texel = |x: usize, y: usize| {
        let random = |draw: u8| BuildHasherDefault::<DefaultHasher>::new().hash_one((x, y, draw)) as i16;
        (vector(
            [x as f32, y as f32],
            [0, 1, 2].map(|draw| f32::from(random(draw)) / 32768.0),
        ) / 2.0
            + 0.5)
            .into()
    };
    with_map(&BALL, "map.png", Image::from_fn::<3>(384, 384, BitDepth::U8, texel))
}

#[test]
fn noise_in_brightness_and_a_weave_laid_the_other_way_accuse_no_island() {
    let noisy = speckled(|_, [noise, ..]| glam::Vec3::new(0.0, 0.0, 0.97) + 0.06 * noise);
    assert!(!check(&plant_in_island(&noisy, &islands(&noisy)[7], false)).fails());
    let other_way = texels_of(&BALL, &islands(&BALL)[7]);
    let twill = speckled(|[x, y], _| {
        let way = if other_way[y as usize * 384 + x as usize] {
            -1.0
        } else {
            1.0
        };
        let slope = 0.2 * (1.7 * (x - way * y)).cos();
        glam::Vec3::new(slope, way * slope, 1.0).normalize()
    });
    assert!(!check(&twill).fails());
}

#[test]
fn bevels_that_leave_a_seam_open_still_speak_for_an_island() {
    let old = map(&CRATE);
    let weakened = |x, y| {
        let vector = 2.0 * glam::Vec3::from_slice(&old.pixel(x, y)) - 1.0;
        ((vector * glam::Vec3::new(0.3, 0.3, 1.0)).normalize() / 2.0 + 0.5).to_array()
    };
    let scene = with_map(
        &CRATE,
        "map.png",
        Image::from_fn(old.width, old.height, BitDepth::U8, weakened),
    );
    assert!(!check(&scene).fails());
    let report = check(&plant_in_island(&scene, &islands(&scene)[2], false));
    let finding = report.find(Code::MixedGreen).unwrap();
    assert!(finding.fixable && finding.assumed.is_none(), "{finding:?}");
}

#[test]
fn faults_that_hide_each_other_are_undone_in_one_go() {
    let planted = Fault::SrgbEncoded.plant(&Fault::Green.plant(&CRATE));
    assert_repaired(
        &planted,
        &[
            (Code::SrgbEncoded, Severity::Error),
            (Code::GreenFlipped, Severity::Error),
        ],
        &CRATE,
    );
}

#[test]
fn hard_edges_inside_an_island_are_a_note_and_a_flat_background_a_warning() {
    let report = check(&Recipe::new(Body::UncutCrate).bake());
    assert!(faults(&report).is_empty() && report.find(Code::HardEdgeWithoutSeam).is_some());
    assert_repaired(
        &unpadded(&CRATE, [0.5, 0.5, 1.0]),
        &[(Code::ThinPadding, Severity::Warning)],
        &CRATE,
    );
}

#[test]
fn a_w_of_zero_is_not_called_a_zero_tangent() {
    let report = check(&remeshed(&CRATE, |mesh| {
        mesh.tangents.iter_mut().for_each(|tangent| tangent[3] = 0.0)
    }));
    let message = &report.find(Code::BadTangents).unwrap().message;
    assert!(message.ends_with("are without handedness (w is 0)"), "{message}");
}

#[test]
fn one_zero_tangent_does_not_make_an_error_of_mixed_handedness() {
    let scene = remeshed(&Fault::MixedW.plant(&BALL), |mesh| {
        let middle = mesh.tangents.len() / 2;
        mesh.tangents[middle][..3].fill(0.0);
    });
    assert_eq!(
        check(&scene).find(Code::BadTangents).unwrap().severity,
        Severity::Warning
    );
}

pub fn on_shape(shape: Shape, image: Image) -> Scene {
    with_map(
        &Scene {
            objects: vec![Object::new(shape.mesh(), 0)],
            ..CRATE.clone()
        },
        "map.png",
        image,
    )
}

#[test]
fn a_tiling_map_is_clean_on_every_shape_and_under_any_transform() {
    for &shape in Shape::VARIANTS {
        for scale in [[1.0, 1.0], [-5.0, 3.0], [0.6, 0.6]] {
            let mut scene = on_shape(shape, hills());
            let transform = glam::Affine2::from_scale_angle_translation(scale.into(), 0.7, glam::Vec2::new(-3.2, 0.4));
            scene.materials[0].relief.as_mut().unwrap().texture.image_from_uv = transform;
            assert_eq!(faults(&check(&scene)), [], "{shape} {scale:?}");
            assert_eq!(
                faults(&check(&Fault::Green.plant(&scene))),
                [(Code::GreenFlipped, Severity::Error)],
                "{shape} {scale:?}"
            );
        }
    }
}

#[test]
fn the_unused_part_of_a_chequered_tile_is_no_background() {
    let square = |x: usize, y: usize| {
        if (x / 64 + y / 64).is_multiple_of(2) {
            [0.5, 0.5, 1.0]
        } else {
            [0.8, 0.5, 0.9]
        }
    };
    let mut scene = on_shape(Shape::Quad, Image::from_fn(256, 256, BitDepth::U8, square));
    for corner in [[0.25, 0.25], [0.5, 0.25]] {
        let one_square = glam::Affine2::from_scale_angle_translation(glam::Vec2::splat(0.25), 0.0, corner.into());
        scene.materials[0].relief.as_mut().unwrap().texture.image_from_uv = one_square;
        assert!(check(&scene).find(Code::ThinPadding).is_none());
    }
}

#[test]
fn a_tile_whose_borders_rise_is_not_taken_for_an_inverted_bevel() {
    let relief = hills();
    let ridged = Image::from_fn(256, 256, BitDepth::U8, |x, y| {
        let lean = |at: usize| 0.7 * (f32::from(at < 6) - f32::from(at >= 250));
        let rim = glam::Vec3::new(lean(x), -lean(y), 0.7).normalize() / 2.0 + 0.5;
        if lean(x) == 0.0 && lean(y) == 0.0 {
            relief.pixel(x, y)
        } else {
            rim.extend(1.0).into()
        }
    });
    let scene = on_shape(Shape::Cube, ridged);
    assert_eq!(faults(&check(&scene)), []);
    assert_repaired(
        &Fault::Green.plant(&scene),
        &[(Code::GreenFlipped, Severity::Error)],
        &scene,
    );
}

#[test]
fn heights_become_normals_once_their_depth_is_given() {
    let (planted, options) = (
        on_shape(Shape::Quad, hill_heights()),
        CheckOptions {
            depth: Some(0.03),
            ..CheckOptions::default()
        },
    );
    assert!(!check(&planted).findings[0].fixable);
    let repaired = check_scene(&planted, &options).repaired(&planted).unwrap();
    assert!(
        mean_degrees(
            &normal_pass(&on_shape(Shape::Quad, hills()), 128),
            &normal_pass(&repaired, 128)
        ) < 1.0
    );
}

fn awkward_number() -> impl Strategy<Value = f32> {
    prop_oneof![4 => -2.0_f32..2.0, 1 => prop::sample::select(vec![0.0, 1.0, 1e-30, -3e9, 1e30, f32::INFINITY, f32::NAN])]
}

proptest! {
    #![proptest_config(tangentry_testing::seeded(48))]

    #[test]
    fn any_exchange_of_axes_is_undone_exactly(swaps: bool, flips: [bool; 2]) {
        let planted = repainted(&CRATE, |map| {
            if swaps {
                swap(map, Packing::Rgb, [Axis::X, Axis::Y]);
            }
            [Axis::X, Axis::Y].into_iter().zip(flips).filter(|(_, flips)| *flips).for_each(|(axis, _)| flip(map, Packing::Rgb, axis));
        });
        prop_assert!(map(&check(&planted).repaired(&planted).unwrap()) == map(&CRATE));
    }

    #[test]
    fn broken_meshes_and_tiny_maps_are_checked_and_repaired_without_a_panic(
        vertices in prop::collection::vec((prop::array::uniform3(-1.0_f32..1.0), prop::array::uniform9(awkward_number())), 6),
        indices in prop::collection::vec(0_u32..6, 12),
        size in prop::array::uniform2(1_usize..40),
    ) {
        let mesh = Mesh {
            positions: vertices.iter().map(|(position, _)| *position).collect(),
            normals: vertices.iter().map(|(_, v)| [v[0], v[1], v[2]]).collect(),
            tangents: vertices.iter().map(|(_, v)| [v[3], v[4], v[5], v[6]]).collect(),
            uvs: vec![vertices.iter().map(|(_, v)| [v[7], v[8]]).collect()],
            indices,
            ..Mesh::default()
        };
        let image = Image::from_fn(size[0], size[1], BitDepth::U8, |x, y| map(&CRATE).pixel(9 * x, 9 * y));
        let scene = Scene { objects: vec![Object::new(mesh, 0)], ..on_shape(Shape::Quad, image) };
        let report = check(&scene);
        prop_assert!(report.findings.iter().all(|finding| finding.statistics.mean_angle.is_none_or(f32::is_finite)));
        prop_assert!(report.repaired(&scene).is_ok());
    }
}

#[test]
fn an_island_is_not_turned_inside_out_against_its_occlusion() {
    let recipe = Recipe {
        studs: 200,
        occlusion: true,
        ..Recipe::new(Body::Crate)
    };
    let right = recipe.bake();
    let (island, size) = (texels_of(&right, &islands(&right)[2]), map(&right).width);
    let red = Image::from_fn(size, size, map(&right).depth(), |x, y| {
        let [red, green, blue, _] = map(&right).pixel(x, y);
        [if island[y * size + x] { 1.0 - red } else { red }, green, blue]
    });
    let mut planted = with_map(&right, "map.png", red);
    let is_fixable = |scene: &Scene| check(scene).find(Code::MixedGreen).unwrap().fixable;
    assert!(is_fixable(&planted));

    let (occlusion, _) = planted.materials[0].occlusion_texture.as_mut().unwrap();
    let inverted = crate::pictures::recoloured(&occlusion.image.image().unwrap(), |[light, ..]| [1.0 - light]);
    occlusion.image = occlusion.image.with_pixels(inverted);
    assert!(!is_fixable(&planted));
}
