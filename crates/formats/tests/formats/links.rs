//! Finding textures, replacing normal maps, and following references only to files of the kind expected.

use tangentry_formats::{Loaded, NormalMapOverride, ReadOptions, Slot, TextureUse, Warning, read_model};
use tangentry_io::options::OptionValue;

use crate::support::*;

const FLAT: [f32; 3] = [0.5, 0.5, 1.0];

fn user() -> TextureUse {
    TextureUse {
        material: 0,
        material_name: "Wood".into(),
        slot: Slot::Normal,
    }
}

fn with_map(folder: &Folder, uri: &str, options: &ReadOptions) -> Loaded {
    read_model(
        folder.write("source/model.gltf", Gltf::quad().normal_mapped(uri).text()),
        options,
        &Default::default(),
    )
    .unwrap()
}

fn normal_file(loaded: &Loaded, material: usize) -> std::path::PathBuf {
    file_of(&loaded.scene.materials[material].relief.as_ref().unwrap().texture)
}

fn overriding(texts: &[String]) -> ReadOptions {
    ReadOptions {
        normal_maps: texts
            .iter()
            .map(|text| NormalMapOverride::parse(&text.as_str().into()).unwrap())
            .collect(),
        ..ReadOptions::default()
    }
}

#[test]
fn a_live_link_is_followed_however_it_is_spelled() {
    let folder = Folder::new();
    let image = folder.image("maps/n 1.png", FLAT);
    for uri in [
        "../maps/n%201.png",
        "./../maps/n 1.png",
        "..\\MAPS\\N 1.PNG",
        image.to_str().unwrap(),
    ] {
        let loaded = with_map(&folder, uri, &ReadOptions::default());
        assert_eq!(
            (normal_file(&loaded, 0), loaded.warnings),
            (image.clone(), vec![]),
            "{uri}"
        );
    }
}

#[test]
fn a_dead_link_is_sought_by_name_and_reported() {
    for place in [
        "source/n.png",
        "source/Textures/N.PNG",
        "textures/n.png",
        "given/deep/n.png",
    ] {
        let folder = Folder::new();
        folder.write("given/readme.txt", "");
        let image = folder.image(place, FLAT);
        let options = ReadOptions {
            texture_folders: vec![folder.path("given")],
            ..ReadOptions::default()
        };
        let loaded = with_map(&folder, "C:\\Users\\art\\n.png", &options);
        assert_eq!(normal_file(&loaded, 0), image);
        assert!(matches!(&loaded.warnings[..], [Warning::Relinked { used, .. }] if *used == loaded.files[1]));
    }
}

#[test]
fn a_missing_texture_says_whose_it_is_and_where_it_was_sought() {
    let folder = Folder::new();
    let loaded = with_map(&folder, "lost/n.png", &ReadOptions::default());
    let sought = vec![folder.path("source")];
    assert_eq!(
        loaded.warnings,
        [Warning::MissingTexture {
            reference: "lost/n.png".into(),
            user: user(),
            sought,
            root: None
        }]
    );
    assert!(loaded.scene.materials[0].relief.is_none() && loaded.scene.objects.len() == 1);
}

#[test]
fn a_reference_to_another_kind_of_file_is_not_followed() {
    let folder = Folder::new();
    folder.write("notes.txt", Gltf::quad().buffer);
    folder.write("source/folder.png/inside", "");
    let mut references = vec!["../notes.txt", "folder.png"];
    #[cfg(unix)]
    for name in ["link.png", "link.bin"] {
        std::os::unix::fs::symlink(folder.path("notes.txt"), folder.path("source").join(name)).unwrap();
        references.push(name);
    }
    for reference in references {
        let warnings = with_map(&folder, reference, &ReadOptions::default()).warnings;
        assert_eq!(
            warnings,
            [Warning::NotAnImage {
                reference: reference.into(),
                user: user()
            }]
        );
        let model = folder.write("source/model.gltf", Gltf::quad().text_with(reference));
        let error = read_model(&model, &ReadOptions::default(), &Default::default())
            .unwrap_err()
            .to_string();
        assert!(error.contains("ends in .bin"), "{error}");
    }
}

#[test]
fn a_buffer_may_have_no_name_but_its_ending() {
    let folder = Folder::new();
    let quad = Gltf::quad();
    folder.write(".bin", &quad.buffer);
    let model = folder.write("model.gltf", quad.text_with(".bin"));
    let loaded = read_model(&model, &ReadOptions::default(), &Default::default()).unwrap();
    assert_eq!(loaded.scene.objects[0].mesh.triangles().len(), 2);
}

#[test]
fn a_normal_map_takes_the_place_of_a_dead_link() {
    let folder = Folder::new();
    let image = folder.image("a=b.png", FLAT);
    let loaded = with_map(&folder, "lost.png", &overriding(&[image.display().to_string()]));
    assert_eq!(
        (normal_file(&loaded, 0), &loaded.warnings[..]),
        (image.clone(), &[][..])
    );
    assert_eq!(loaded.scene.materials[0].relief.as_ref().unwrap().strength, 0.5);
    assert!(loaded.files.contains(&image));
}

#[test]
fn a_named_normal_map_outranks_one_for_all() {
    let folder = Folder::new();
    let [all, named] = ["all.png", "named.png"].map(|name| folder.image(name, FLAT));
    let model = folder.write("model.obj", format!("usemtl Oak\n{QUAD_OBJ}usemtl Iron\nf 1 2 3\n"));
    let loaded = read_model(
        &model,
        &overriding(&[format!("Iron={}", named.display()), all.display().to_string()]),
        &Default::default(),
    )
    .unwrap();
    assert_eq!(
        [0, 1].map(|material| normal_file(&loaded, material)),
        [all.clone(), named]
    );

    let error = |text: String| {
        read_model(&model, &overriding(&[text]), &Default::default())
            .unwrap_err()
            .to_string()
    };
    assert!(error(format!("Tin={}", all.display())).contains("the materials are Oak, Iron"));
    assert!(error(model.display().to_string()).contains("model.obj is not a readable image"));
    assert!(error("Oak=absent.png".into()).contains("cannot read absent.png"));
    assert!(
        ["", "=a.png", "Oak="]
            .iter()
            .all(|text| NormalMapOverride::parse(&(*text).into()).is_err())
    );
}

#[test]
fn a_missing_emission_map_does_not_light_up_the_surface() {
    let materials = serde_json::json!([{ "emissiveFactor": [1, 1, 1], "emissiveTexture": { "index": 0 } }]);
    let scene = Gltf::quad()
        .normal_mapped("lost.png")
        .with(serde_json::json!({ "materials": materials }))
        .scene();
    assert_eq!(scene.materials[0].emission.to_array(), [0.0; 3]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_was_listed_is_seen_to_change() {
    let folder = Folder::new();
    let model = folder.write("model.gltf", Gltf::quad().normal_mapped("n.png").text());
    let age = |seconds| {
        let time = std::time::SystemTime::now() - std::time::Duration::from_secs(seconds);
        std::fs::File::open(folder.path(""))
            .unwrap()
            .set_modified(time)
            .unwrap();
    };
    age(100);
    assert!(read(&model).scene.materials[0].relief.is_none());
    let image = folder.image("N.PNG", FLAT);
    assert_eq!(normal_file(&read(&model), 0), image);
    age(50);
    assert_eq!(normal_file(&read(&model), 0), image);
}

#[cfg(unix)]
#[test]
fn a_texture_folder_that_was_searched_is_seen_to_change_at_any_depth() {
    let folder = Folder::new();
    let model = folder.write("model.gltf", Gltf::quad().normal_mapped("n.png").text());
    std::fs::create_dir_all(folder.path("art/empty")).unwrap();
    let age = |name, seconds| {
        let time = std::time::SystemTime::now() - std::time::Duration::from_secs(seconds);
        std::fs::File::open(folder.path(name))
            .unwrap()
            .set_modified(time)
            .unwrap();
    };
    let options = ReadOptions {
        texture_folders: vec![folder.path("art")],
        ..ReadOptions::default()
    };
    ["art", "art/empty"].into_iter().for_each(|name| age(name, 100));
    assert!(
        read_model(&model, &options, &Default::default())
            .unwrap()
            .scene
            .materials[0]
            .relief
            .is_none()
    );
    let image = folder.image("art/empty/N.png", FLAT);
    age("art/empty", 50);
    assert_eq!(
        normal_file(&read_model(&model, &options, &Default::default()).unwrap(), 0),
        image
    );
}

#[test]
fn a_texture_that_is_not_drawn_is_still_among_the_files() {
    let folder = Folder::new();
    let [image, other] = ["brick.png", "other.png"].map(|name| folder.image(name, FLAT));
    let fbx = folder.write(
        "a.fbx",
        crate::fbx::plain_quad().replace("NormalMap", "DisplacementColor"),
    );
    let gltf = folder.write("a.gltf", Gltf::quad().normal_mapped("lost/brick.png").text());
    for model in [fbx, gltf] {
        assert!(
            read_model(&model, &overriding(&[other.display().to_string()]), &Default::default())
                .unwrap()
                .files
                .contains(&image)
        );
    }
}

#[test]
fn another_models_buffer_does_not_stand_in_for_a_missing_one() {
    let folder = Folder::new();
    let path = folder.write("skull/scene.gltf", Gltf::quad().text_with("scene.bin"));
    folder.write("map/scene.bin", [0; 4096]);
    let error = read_model(path, &Default::default(), &Default::default()).unwrap_err();
    assert!(error.to_string().contains("is missing"), "{error}");
}
