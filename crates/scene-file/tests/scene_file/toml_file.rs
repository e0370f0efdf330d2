use std::path::Path;

use proptest::prelude::*;
use tangentry_formats::{NormalMapOverride, ReadOptions, Warning};
use tangentry_io::Overwrite;
use tangentry_io::options::{Bounds, Options, Value};
use tangentry_maps::{BitDepth, Green, Image};
use tangentry_scene::glam::{Vec2, Vec3, Vec4};
use tangentry_scene::*;
use tangentry_scene_file::{Error, OpenOptions, Opened, open};
use tempfile::TempDir;

/// One triangle three times over, with two materials that share a name and one that has its own.
const MODEL: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
  "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "images": [{"uri": "maps/a.png"}], "textures": [{"source": 0}],
  "materials": [{"name": "twin", "normalTexture": {"index": 0}}, {"name": "twin"}, {"name": "lid top"}],
  "extensions": {"KHR_materials_variants": {"variants": [{"name": "Red"}, {"name": "Blue"}]}},
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0, "extensions": {"KHR_materials_variants":
      {"mappings": [{"material": 2, "variants": [0]}, {"material": 1, "variants": [1]}]}}},
    {"attributes": {"POSITION": 0}, "material": 1}, {"attributes": {"POSITION": 0}, "material": 2}]}]}"#;

const EVERYTHING: &str = include_str!("everything.toml");

pub fn workshop() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["maps/a.png", "maps/b.png"] {
        let flat = Image::from_fn(4, 2, BitDepth::U8, |_, _| [0.5, 0.5, 1.0]);
        tangentry_maps::write(folder.path().join(name), &flat).unwrap();
    }
    std::fs::write(folder.path().join("model.gltf"), MODEL).unwrap();
    folder
}

pub fn open_text(folder: &TempDir, text: &str) -> Result<Opened, Error> {
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    open(&path, &OpenOptions::default(), &Default::default())
}

/// All of a scene as text, with each image as its name alone.
fn fingerprint(scene: &Scene) -> String {
    let mut depth = 0;
    let mut skip_fields = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth >= 0 || std::mem::take(&mut depth) == 0
    };
    let text = format!("{scene:?}").replace("-0.0,", "0.0,").replace("-0.0)", "0.0)");
    let mut parts = text.split(", data: ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |kept, part| kept + part.trim_start_matches(&mut skip_fields))
}

fn assert_survives_saving(opened: &Opened, path: &Path) {
    opened.save(path, Overwrite::default()).unwrap();
    let again = open(path, &OpenOptions::default(), &Default::default()).unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    assert_eq!(again.warnings, []);
    for (read, saved) in fingerprint(&again.scene)
        .split('{')
        .zip(fingerprint(&opened.scene).split('{'))
    {
        assert_eq!(read, saved);
    }
    assert!(!text.contains("\"/"), "a path is absolute in {text}");
}

#[test]
fn a_variant_is_chosen_by_a_key_or_by_the_option_and_is_saved() {
    let folder = workshop();
    let in_variant = |file: &str, name: &str| {
        let options = OpenOptions {
            variant: Some(name.into()),
            ..OpenOptions::default()
        };
        open(folder.path().join(file), &options, &Default::default())
    };
    let materials = |opened: &Opened| opened.scene.objects.iter().map(|it| it.material).collect::<Vec<_>>();
    let text = "version = 1\n[materials.own]\n[[objects]]\nmodel = 'model.gltf'\nvariant = 'Red'";
    assert_eq!(materials(&open_text(&folder, text).unwrap()), [3, 2, 3]);
    for (file, expected) in [("scene.toml", [2, 2, 3]), ("model.gltf", [1, 1, 2])] {
        let opened = in_variant(file, "Blue").unwrap();
        assert_eq!(materials(&opened), expected);
        assert_survives_saving(&opened, &folder.path().join(format!("{file}-saved.toml")));
        let message = in_variant(file, "Green").unwrap_err().to_string();
        assert!(
            message.ends_with("no material variant \"Green\"; use one of: Red, Blue"),
            "{message}"
        );
    }
    let message = open_text(&folder, &text.replace("Red", "red")).unwrap_err().to_string();
    assert!(
        message.ends_with("line 5: the model has no variant `red`; did you mean `Red`?"),
        "{message}"
    );
}

#[test]
fn layers_and_parallax_are_read_and_saved() {
    let folder = workshop();
    let opened = open_text(&folder, include_str!("layers.toml")).unwrap();
    let material = &opened.scene.materials[0];
    assert_eq!(material.textures().count(), 13);
    assert_eq!(material.clearcoat_relief.as_ref().unwrap().strength, 0.5);
    assert_eq!(material.sheen_roughness_texture.as_ref().unwrap().1, Channel::Alpha);
    assert_eq!(
        (material.ior, material.attenuation_distance, material.height_depth),
        (0.0, Some(2.0), Some(0.05))
    );
    assert_survives_saving(&opened, &folder.path().join("saved.toml"));
}

#[test]
fn keys_reach_their_fields() {
    let scene = open_text(&workshop(), EVERYTHING).unwrap().scene;
    assert_eq!(
        (scene.settings.shading, scene.settings.exposure),
        (Shading::BlinnPhong, -0.5)
    );
    assert_eq!(scene.camera.projection, Projection::Orthographic { height: 3.0 });
    assert_eq!(
        (scene.environment.rotation, scene.environment.anchor),
        (90.0, Anchor::Camera)
    );
    let spot = LightKind::Spot {
        position: Vec3::Y,
        direction: Vec3::NEG_Y,
        inner_angle: 10.0,
        outer_angle: 20.0,
    };
    assert_eq!(scene.lights.unwrap()[2].kind, spot);
    assert_eq!(
        (scene.projectors[0].mode, scene.projectors[0].fov),
        (ProjectorMode::Paste, 20.0)
    );

    let relief = scene.materials[0].relief.as_ref().unwrap();
    assert_eq!(
        (relief.kind, relief.green, relief.strength),
        (ReliefKind::Height { depth: 0.05 }, Green::Down, 2.0)
    );
    // As in KHR_texture_transform: scaled, then turned from +u toward -v, then moved.
    assert!(
        relief
            .texture
            .image_from_uv
            .transform_point2(Vec2::X)
            .abs_diff_eq(Vec2::new(0.5, -2.0), 1e-6)
    );
    assert_eq!(scene.materials[0].metallic_texture.as_ref().unwrap().1, Channel::Blue);
    let roughness: Vec<_> = scene.materials[2..5]
        .iter()
        .map(|material| material.roughness)
        .collect();
    assert_eq!(roughness, [0.25, 0.25, 0.75]);

    // (0, 1, 0) is doubled, turned about X to +Z and about Y to +X, and moved; then it spins about the position.
    let at = |seconds| scene.objects[0].world_from_object_at(seconds).transform_point3(Vec3::Y);
    assert!(at(0.0).abs_diff_eq(Vec3::new(3.0, 2.0, 3.0), 1e-5) && at(1.0).abs_diff_eq(Vec3::new(1.0, 4.0, 3.0), 1e-5));
    let mesh = &scene.objects[0].mesh;
    assert!(
        mesh.positions
            .iter()
            .zip(&mesh.colors)
            .all(|(position, color)| position.map(|x| x + 0.5) == color[..3])
    );
}

#[test]
fn colours_become_linear_unless_gamma_values_are_lit() {
    let folder = workshop();
    for (values, grey) in [("linear", 0.215_860_5), ("gamma", 128.0 / 255.0)] {
        let settings = format!("[settings]\nlight-values = '{values}'\nbackground = 0.5");
        let scene = open_text(
            &folder,
            &format!("version = 1\n[materials.a]\ncolor = '#80FF0080'\n{settings}"),
        )
        .unwrap()
        .scene;
        assert!(
            scene.materials[0]
                .color
                .abs_diff_eq(Vec4::new(grey, 1.0, 0.0, 128.0 / 255.0), 1e-6)
        );
        assert_eq!(scene.settings.background, Background::Color(Vec3::splat(0.5)));
    }
}

#[test]
fn a_sky_of_one_colour_is_linear_light_even_where_gamma_values_are_lit() {
    let text = "version = 1\n[settings]\nlight-values = 'gamma'\n[environment]\nsky = '#808080'";
    let opened = open_text(&workshop(), text).unwrap();
    let tangentry_scene::Sky::Uniform(color) = opened.scene.environment.sky else {
        panic!("it is one colour")
    };
    assert!(color.abs_diff_eq(Vec3::splat(0.215_860_5), 1e-6), "{color}");
    let saved = opened.description.to_toml(&opened.scene, "a.toml".as_ref()).unwrap();
    assert!(saved.contains("#808080"), "{saved}");
}

#[test]
fn an_error_has_its_line_and_a_suggestion() {
    let folder = workshop();
    for (text, advice) in [
        ("[camra]", "did you mean `camera`?"),
        ("[settings]\nflip_green = true", "did you mean `flip-green`?"),
        ("[settings]\nshading = 'blin-phong'", "did you mean `blinn-phong`?"),
        ("[settings]\nshading = 'toon'", "use one of: pbr, phong"),
        ("[settings]\nedges = 'yes'", "`edges` must be true or false, not 'yes'"),
        ("[settings]\nexposure = nan", "must be a number"),
        ("[settings]\nshading = “pbr”", "curly quotes"),
        ("[camera]\neye = [1, 2]", "three numbers"),
        ("[camera]\nfov = 180", "between 0 and 180"),
        ("[camera]\nfov = 40\northo = 2", "keep one"),
        ("[environment]\nsky = 'lost.hdr'", "cannot find"),
        ("[materials.a]\ncolour = 1", "did you mean `color`?"),
        ("[materials.a]\ncolor = [255, 128, 0]", "0 to 1"),
        ("[materials.a]\nnormal-map = 'maps/a.png'", "did you mean `relief`?"),
        ("[materials.a]\nrelief.green = 'directx'", "add `texture = "),
        (
            "[materials.a]\nrelief = 'demo:brick_normal.png'",
            "did you mean `bricks_normal.png`?",
        ),
        ("[materials.a]\nrelief = \"maps\\a.png\"", "write paths with /"),
        (
            "[materials.stone]\n[[objects]]\nshape = 'cube'\nmaterial = 'ston'",
            "did you mean `stone`?",
        ),
        ("[[objects]]", "needs `shape"),
        ("[objects]", "[[objects]]"),
        ("[[objects]]\nshape = 'cube'\nscale = [1, 0, 1]", "none of them 0"),
        (
            "[[objects]]\nmodel = 'model.gltf'\nmaterials.lid-top.roughness = 1",
            "did you mean `lid top`?",
        ),
        ("[[objects]]\nmodel = 'scene.toml'", "not a model format"),
        (
            "[[lights]]\nposition = [0, 1, 0]\nshadows = true",
            "give this one a `direction`",
        ),
    ] {
        let Err(Error::SceneFile { line, message, .. }) = open_text(&folder, &format!("version = 1\n\n{text}\n"))
        else {
            panic!("{text} was accepted");
        };
        assert!(
            line == 2 + text.lines().count() && message.contains(advice),
            "{text}: line {line}: {message}"
        );
    }
    for (text, advice) in [
        ("", "add `version = 1`"),
        ("version = 2\nnew = 1", "must be the number 1"),
    ] {
        assert!(open_text(&folder, text).unwrap_err().to_string().contains(advice));
    }
}

#[test]
fn every_setting_survives_saving() {
    let folder = workshop();
    for default in Settings::default().fields() {
        let name = default.declaration.name();
        let values = match (default.get(), default.declaration.bounds) {
            _ if name == "background" => vec!["#123456".into(), "environment".into(), "transparent".into()],
            (Value::Bool(on), _) => vec![Value::Bool(!on)],
            (_, Bounds::Within(min, max)) => vec![Value::Number(min), Value::Number(max)],
            _ => default.form.choices.iter().map(|&choice| choice.into()).collect(),
        };
        assert!(!values.is_empty(), "{name} is no switch, choice or bounded number");
        for value in values {
            let mut opened = open_text(&folder, "version = 1").unwrap();
            opened.scene.settings.set(&name, &value).unwrap();
            let text = opened.description.to_toml(&opened.scene, &opened.files[0]).unwrap();
            assert_eq!(
                open_text(&folder, &text).unwrap().scene.settings,
                opened.scene.settings,
                "{text}"
            );
        }
    }
}

#[test]
fn settings_take_values_that_their_flags_do_not() {
    let folder = workshop();
    let read =
        |line| open_text(&folder, &format!("version = 1\n[settings]\n{line}")).map(|opened| opened.scene.settings);
    assert_eq!(read("filter = false").unwrap().filter, None);
    assert_eq!(read("exposure = 40").unwrap().exposure, 40.0);
    assert_eq!(read("shading-cycle = []").unwrap().shading_cycle, []);
    assert_eq!(
        read("background = '#fff'").unwrap().background,
        Background::Color(Vec3::ONE)
    );
    for line in [
        "pass = false",
        "exposure = '1'",
        "exposure = false",
        "shading-cycle = false",
        "background = false",
    ] {
        assert!(read(line).is_err(), "{line}");
    }
}

#[test]
fn a_file_from_windows_reads_the_same() {
    let folder = workshop();
    let windows = format!(
        "\u{feff}{}",
        EVERYTHING
            .replace('\n', "\r\n")
            .replace("\"maps/a.png\"", r"'Maps\A.PNG'")
    );
    let windows = windows
        .replace("blinn-phong", "Blinn-Phong")
        .replace("directx", "DirectX");
    let [clean, windows] = [EVERYTHING, &windows].map(|text| fingerprint(&open_text(&folder, text).unwrap().scene));
    assert!(clean == windows);
}

#[test]
fn a_missing_texture_is_a_warning() {
    let opened = open_text(
        &workshop(),
        "version = 1\n[materials.a]\nrelief = 'lost.png'\nroughness = 1",
    )
    .unwrap();
    assert!(matches!(&opened.warnings[..], [Warning::MissingTexture { reference, .. }] if reference == "lost.png"));
    assert_eq!(
        (
            opened.scene.materials[0].relief.is_some(),
            opened.scene.materials[0].roughness
        ),
        (false, 1.0)
    );
}

#[test]
fn the_triangle_limit_counts_every_object() {
    let mut context = tangentry_io::Context::default();
    context.limits.max_triangles = 5000;
    assert!(
        open("demo:mirror", &Default::default(), &context)
            .unwrap_err()
            .to_string()
            .contains("`max_triangles`")
    );
}

#[test]
fn every_kind_of_input_is_saved_with_its_edits() {
    let folder = workshop();
    open_text(&folder, EVERYTHING).unwrap();
    let files = ["scene.toml", "model.gltf", "maps/a.png"].map(|name| folder.path().join(name));
    for input in files.into_iter().chain(["demo:prism".into()]) {
        for normal_maps in [
            vec![],
            vec![NormalMapOverride::new(None, folder.path().join("maps/b.png"))],
        ] {
            let overridden = !normal_maps.is_empty();
            let mut opened = open(
                &input,
                &OpenOptions {
                    read: ReadOptions {
                        normal_maps,
                        ..ReadOptions::default()
                    },
                    ..OpenOptions::default()
                },
                &Default::default(),
            )
            .unwrap();
            let scene = &mut opened.scene;
            (scene.settings.edges, scene.camera.eye, scene.environment.intensity) = (true, Some(Vec3::splat(0.1)), 0.3);
            scene
                .lights
                .get_or_insert_default()
                .push(LightKind::Point { position: Vec3::ONE }.into());
            let relief = scene.materials[0].relief.as_mut().unwrap();
            assert!(!overridden || (relief.texture.image.name == "b.png" && relief.green == Green::Up));
            (relief.strength, relief.green) = (1.7, Green::Down);
            assert_survives_saving(&opened, &folder.path().join("saved/elsewhere/copy.toml"));
        }
    }
}

#[test]
fn a_model_without_a_material_is_white_in_a_scene_file_and_keeps_its_grey_when_saved_as_one() {
    let folder = workshop();
    std::fs::write(folder.path().join("bare.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let placed = open_text(&folder, "version = 1\n[[objects]]\nmodel = \"bare.obj\"\n")
        .unwrap()
        .scene;
    assert_eq!(placed.materials[placed.objects[0].material].color.to_array(), [1.0; 4]);
    let alone = open(
        folder.path().join("bare.obj"),
        &OpenOptions::default(),
        &Default::default(),
    )
    .unwrap();
    assert_eq!(alone.scene.materials[0].color.x, 0.5);
    assert_survives_saving(&alone, &folder.path().join("saved.toml"));
}

#[test]
fn saving_spares_the_inputs() {
    let folder = workshop();
    let opened = open_text(&folder, EVERYTHING).unwrap();
    assert_eq!(opened.files.len(), 4);
    for file in &opened.files {
        assert!(
            opened
                .save(
                    file,
                    Overwrite {
                        force: true,
                        in_place: false
                    }
                )
                .is_err()
        );
    }
    assert_eq!(std::fs::read_to_string(&opened.files[0]).unwrap(), EVERYTHING);
}

proptest! {
    #![proptest_config(tangentry_testing::seeded(150))]

    #[test]
    fn a_damaged_file_is_read_or_refused_with_a_line(start in 0..EVERYTHING.len(), length in 1..12usize, filler in "[-0-9\\[\\]\".=\n]{0,2}") {
        let text = [&EVERYTHING[..start], &filler, EVERYTHING.get(start + length..).unwrap_or("")].concat();
        if let Err(error) = open_text(&workshop(), &text) {
            prop_assert!(matches!(error, Error::SceneFile { line, .. } if line <= 1 + text.lines().count()), "{}", error);
        }
    }

    #[test]
    fn any_colour_and_name_survive_saving(color in [0.0..4.0f32, 0.0..1.0, 0.0..0.01], name in "(.|\n){0,8}") {
        let folder = workshop();
        let key = toml::Table::from_iter([(name.clone(), toml::Value::Table(toml::Table::new()))]);
        let mut opened = open_text(&folder, &format!("version = 1\nmaterials = {}", toml::Value::Table(key))).unwrap();
        opened.scene.materials[0].emission = color.into();
        let again = open_text(&folder, &opened.description.to_toml(&opened.scene, &opened.files[0]).unwrap()).unwrap();
        prop_assert!(again.scene.materials[0].emission.abs_diff_eq(color.into(), 1e-5));
        prop_assert_eq!(&again.scene.materials[0].name, &name);
    }
}
