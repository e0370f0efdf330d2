//! `check` and `fix`, for one engine and for all.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde_json::{Value, json};
use tangentry::maps::{BitDepth, Format, Image, Target, encode};
use tangentry::scene::glam::{Mat3, Vec3};

use super::Folder;

const NONE: [&str; 0] = [];

impl Folder {
    /// Writes a green-up relief that tiles, with its vectors changed by a matrix.
    fn write_waves(&self, name: &str, change: Mat3) {
        const SIDE: usize = 128;
        let waves = Image::from_fn(SIDE, SIDE, BitDepth::U8, |x, y| {
            let slope = |[across, down]: [f32; 2]| {
                let phase = TAU * (across * x as f32 + down * y as f32) / SIDE as f32;
                Vec3::new(-across, down, 0.0).normalize() * 0.3 * phase.cos()
            };
            let normal = Vec3::Z
                + [[5.0, 2.0], [-3.0, 6.0], [4.0, 7.0], [8.0, -3.0]]
                    .map(slope)
                    .iter()
                    .sum::<Vec3>();
            (change * normal.normalize() / 2.0 + 0.5).to_array()
        });
        self.write(name, encode(&waves, Format::Png).unwrap());
    }

    /// A folder whose quad has a relief that `check` can read, with its vectors changed by a matrix.
    fn with_waves(change: Mat3) -> Self {
        let folder = Self::new();
        folder.write_waves("leaning.png", change);
        folder
    }

    /// Changes the JSON of a glTF file.
    fn change(&self, name: &str, change: impl Fn(&mut Value)) {
        let mut json: Value = serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap();
        change(&mut json);
        self.write(name, json.to_string());
    }

    /// Writes the flat quad with tangents as `name`, after a change to its JSON.
    fn write_with_tangents(&self, name: &str, change: impl Fn(&mut Value)) {
        self.run(&format!("tangents flat.obj --normal-map leaning.png -o {name}"));
        self.change(name, change);
    }

    /// The errors and warnings of a check, each as its severity, its code and the engines that it names.
    #[track_caller]
    pub(super) fn faults(&self, arguments: &str) -> Vec<String> {
        let (_, report) = self.try_run(&format!("check {arguments}"));
        let describe = |finding: &Value| {
            let engines = finding["engines"].as_array().into_iter().flatten();
            let words = [&finding["severity"], &finding["code"]].into_iter().chain(engines);
            Vec::from_iter(words.map(|word| word.as_str().unwrap())).join(" ")
        };
        let findings = report["findings"].as_array().unwrap().iter();
        findings
            .filter(|finding| finding["severity"] != "note")
            .map(describe)
            .collect()
    }

    /// The mean angle between two pictures, each of a model in an engine.
    fn apart(&self, first: (&str, Target), second: (&str, Target)) -> f64 {
        let [first, second] = [first, second].map(|(model, engine)| self.normals(model, engine));
        let angles = first
            .iter()
            .zip(&second)
            .map(|(&a, &b)| tangentry_testing::degrees_between(a, b));
        angles.sum::<f64>() / first.len() as f64
    }
}

fn transformed(transform: Value) -> impl Fn(&mut Value) {
    move |json| json["materials"][0]["normalTexture"]["extensions"] = json!({"KHR_texture_transform": transform})
}

fn mirror(json: &mut Value) {
    json["nodes"][0]["scale"] = json!([-1, 1, 1]);
}

const FLIP_GREEN: Mat3 = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0));

#[test]
fn a_smoothed_face_is_judged_and_repaired_for_the_target() {
    let folder = Folder::new();
    folder.bake("--high flat.obj --low smoothed.obj -o standard.glb");
    assert_eq!(
        folder.faults("standard.glb"),
        ["warning engines-differ three babylon godot"]
    );
    assert_eq!(folder.faults("standard.glb --target blender"), NONE);
    assert_eq!(
        folder.faults("standard.glb --target three"),
        ["error engines-differ three"]
    );

    folder.run("fix standard.glb -o same.glb");
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    assert!(
        bytes("same.glb") == bytes("standard.glb"),
        "no one map suits every engine"
    );
    folder.run("fix standard.glb --target three -o web.glb");
    folder.assert_shows("web.glb", Target::Three, Vec3::Z);
    assert_eq!(folder.faults("web.glb"), NONE, "it was made for one engine on purpose");
    assert_eq!(
        folder.faults("web.glb --target blender"),
        ["error engines-differ blender"]
    );
    folder.run("fix web.glb --target blender -o back.glb");
    folder.assert_shows("back.glb", Target::Blender, Vec3::Z);
}

#[test]
fn tangents_are_stored_only_for_a_map_that_was_baked_with_them() {
    let folder = Folder::new();
    let without_tangents = |json: &mut Value| {
        let attributes = json["meshes"][0]["primitives"][0]["attributes"].as_object_mut();
        attributes.unwrap().remove("TANGENT").unwrap();
    };
    folder.run("tangents smoothed.obj --normal-map leaning.png -o bare.gltf");
    folder.change("bare.gltf", without_tangents);

    folder.bake("--high flat.obj --low bare.gltf -o standard.png");
    let standard = "bare.gltf --normal-map standard.png";
    assert!(
        folder
            .faults(standard)
            .contains(&"warning engines-differ three babylon".into())
    );
    folder.run(&format!("fix {standard} -o all.glb"));
    assert!(folder.error("all.glb", Target::Babylon, Vec3::Z) < folder.error(standard, Target::Babylon, Vec3::Z));
    folder.assert_shows("all.glb", Target::Blender, Vec3::Z);
    folder.run(&format!("fix {standard} --target babylon -o one.glb"));
    folder.assert_shows("one.glb", Target::Babylon, Vec3::Z);

    folder.bake("--high flat.obj --low bare.gltf --target three -o derived.png");
    let derived = "bare.gltf --normal-map derived.png";
    assert_eq!(folder.faults(derived), NONE);
    folder.try_run(&format!("fix {derived} --deny missing-tangents -o kept.glb"));
    folder.assert_shows("kept.glb", Target::Three, Vec3::Z);
}

#[test]
fn tangents_that_follow_a_flipped_picture_are_right() {
    let folder = Folder::with_waves(Mat3::IDENTITY);
    folder.write_with_tangents("plain.gltf", |_| {});
    folder.write(
        "upwards.obj",
        super::FLAT.replace("1/1/1 2/2/1 3/3/1 4/4/1", "1/4/1 2/3/1 3/2/1 4/1/1"),
    );
    folder.run("tangents upwards.obj --normal-map leaning.png -o stale.gltf");
    folder.change("stale.gltf", transformed(json!({"scale": [1, -1], "offset": [0, 1]})));
    assert_eq!(folder.faults("stale.gltf"), ["error tangents-inverted"]);

    folder.run("fix stale.gltf -o following.glb");
    assert_eq!(folder.faults("following.glb"), NONE);
    folder.run("fix following.glb -o again.glb");
    for engine in [Target::Three, Target::Babylon] {
        assert!(folder.apart(("again.glb", engine), ("plain.gltf", engine)) < 0.5);
    }
    assert_eq!(
        folder.faults("following.glb --target blender"),
        ["error engines-differ blender"]
    );
}

#[test]
fn a_rotated_texture_gets_the_tangents_on_which_engines_agree() {
    let folder = Folder::with_waves(Mat3::IDENTITY);
    let rotate = transformed(json!({"rotation": FRAC_PI_2}));
    folder.write_gltf("bare.gltf", &rotate);
    folder.write_with_tangents("stale.gltf", &rotate);
    assert_eq!(
        folder.faults("bare.gltf"),
        ["warning engines-differ blender bevy filament"]
    );
    assert_eq!(folder.faults("bare.gltf --target three"), NONE);
    assert_eq!(folder.faults("bare.gltf --target bevy"), ["error engines-differ bevy"]);
    assert_eq!(folder.faults("stale.gltf"), ["error tangents-not-mikktspace"]);
    for arguments in ["bare.gltf", "bare.gltf --target bevy", "stale.gltf"] {
        folder.run(&format!("fix {arguments} -o fixed.glb --force"));
        assert_eq!(folder.faults("fixed.glb"), NONE);
        for engine in [Target::Three, Target::Bevy] {
            assert!(folder.apart(("fixed.glb", engine), ("bare.gltf", Target::Three)) < 0.5);
        }
    }
}

#[test]
fn godot_needs_the_tangents_of_the_unrotated_texture() {
    for rotation in [FRAC_PI_2, 2.0 * FRAC_PI_2] {
        let folder = Folder::with_waves(Mat3::IDENTITY);
        let rotate = transformed(json!({"rotation": rotation}));
        folder.write_gltf("bare.gltf", &rotate);
        folder.write_with_tangents("plain.gltf", &rotate);
        for model in ["bare.gltf", "plain.gltf"] {
            assert_eq!(folder.faults(&format!("{model} --target godot")), NONE);
            let (_, fixed) = folder.try_run(&format!("fix {model} --target godot --deny missing-tangents --dry-run"));
            assert_eq!(fixed["repaired"], json!([]), "{model}");
        }
        folder.run("tangents bare.gltf -o turned.gltf");
        assert_ne!(folder.faults("turned.gltf --target godot"), NONE);
    }
}

#[test]
fn a_mirrored_node_is_a_fault_where_it_flips_green() {
    let folder = Folder::with_waves(Mat3::IDENTITY);
    folder.write_with_tangents("stored.gltf", mirror);
    assert_eq!(folder.faults("stored.gltf"), ["warning engines-differ three filament"]);
    assert_eq!(
        folder.faults("stored.gltf --target three"),
        ["error engines-differ three"]
    );
    assert_eq!(folder.faults("stored.gltf --target babylon"), NONE);

    folder.write_gltf("bare.gltf", mirror);
    assert_eq!(folder.faults("bare.gltf"), NONE);
    folder.try_run("fix bare.gltf --deny missing-tangents -o fixed.glb");
    assert!(folder.apart(("fixed.glb", Target::Three), ("bare.gltf", Target::Gltf)) < 0.5);
}

#[test]
fn a_map_that_suits_one_engine_is_flipped_only_for_a_target() {
    let folder = Folder::with_waves(FLIP_GREEN);
    folder.write_with_tangents("mirrored.gltf", mirror);
    let (_, report) = folder.try_run("check mirrored.gltf");
    let finding = &report["findings"][0];
    assert_eq!(
        (&finding["code"], &finding["fixable"]),
        (&json!("green-flipped"), &json!(false))
    );
    assert!(finding["advice"].as_str().unwrap().contains("three.js"));
    assert_eq!(folder.faults("mirrored.gltf"), ["error green-flipped"]);
    assert_eq!(folder.faults("mirrored.gltf --target three"), NONE);

    folder.run("fix mirrored.gltf --target godot -o godot.glb");
    assert!(folder.apart(("godot.glb", Target::Godot), ("mirrored.gltf", Target::Three)) < 0.5);
}

#[test]
fn only_a_plain_stretch_or_an_ignored_strength_is_a_warning() {
    let folder = Folder::with_waves(Mat3::IDENTITY);
    folder.write_with_tangents("slightly.gltf", |json| json["nodes"][0]["scale"] = json!([1.3, 1, 1]));
    assert_eq!(folder.faults("slightly.gltf"), NONE);
    folder.write_with_tangents("stretched.gltf", |json| json["nodes"][0]["scale"] = json!([4, 1, 1]));
    assert_eq!(
        folder.faults("stretched.gltf"),
        ["warning engines-differ babylon blender filament"]
    );
    assert_eq!(folder.faults("stretched.gltf --target three"), NONE);

    folder.write_with_tangents("weak.gltf", |json| {
        json["materials"][0]["normalTexture"]["scale"] = json!(0.3)
    });
    assert_eq!(folder.faults("weak.gltf"), NONE);
    assert_eq!(
        folder.faults("weak.gltf --target bevy"),
        ["warning engines-differ bevy"]
    );
}

#[test]
#[cfg(feature = "fbx")]
fn an_fbx_is_judged_without_the_tangents_that_unity_drops() {
    let folder = Folder::with_waves(Mat3::IDENTITY);
    folder.write("turned.fbx", super::turned_fbx());
    folder.write_waves("for-turned.png", Mat3::from_rotation_z(-30_f32.to_radians()));
    let right = "turned.fbx --normal-map leaning.png";
    let wrong = "turned.fbx --normal-map for-turned.png";
    assert_eq!(folder.faults(&format!("{right} --target unity")), NONE);
    assert_eq!(
        folder.faults(&format!("{right} --target godot")),
        ["error tangents-not-mikktspace"]
    );
    assert_eq!(
        folder.faults(&format!("{wrong} --target unity")),
        ["error tangents-not-mikktspace"]
    );
    for model in [right, wrong] {
        folder.run(&format!("fix {model} --target unity -o fixed.glb --force"));
        assert!(
            folder.apart(("fixed.glb", Target::Unity), (right, Target::Unity)) < 0.5,
            "{model}"
        );
    }
}
