//! Reading glTF.

use glam::Vec2;
use serde_json::json;
use tangentry_formats::Warning;
use tangentry_scene::{Alpha, Channel, Filter, Shading, Workflow, Wrap};

use crate::support::*;

#[test]
fn a_buffer_may_be_a_file_or_a_data_uri() {
    let (folder, gltf) = (Folder::new(), Gltf::quad());
    let buffer = folder.write("my data.bin", &gltf.buffer);
    let model = folder.write("model.gltf", format!("\u{FEFF}{}", gltf.text_with("my%20data.bin")));
    let loaded = read(&model);
    assert_eq!(loaded.scene.objects[0].mesh, gltf.scene().objects[0].mesh);
    assert_eq!(loaded.scene.objects[0].mesh.uvs[0][3], [0.0, 0.0]);
    assert_eq!(loaded.files, [model, buffer]);
}

#[test]
fn integers_may_have_a_zero_fraction() {
    let text = Gltf::quad()
        .text()
        .replace("\"count\":4", "\"count\":4.0")
        .replace("\"mesh\":0", "\"mesh\":0.0");
    assert_eq!(mesh_of("model.gltf", text).positions.len(), 4);
}

#[test]
fn quantized_interleaved_attributes_are_unpacked() {
    let mut gltf = Gltf::quad();
    let vertices = [[127, 0, 128, 0, 255, 0, 51, 0]; 4];
    let normals = gltf.accessor(vertices.as_flattened(), 5120, "VEC3", 4);
    let colors = gltf.accessor(vertices.as_flattened(), 5121, "VEC3", 4);
    for accessor in [normals, colors] {
        gltf.json["accessors"][accessor]["normalized"] = true.into();
        gltf.json["bufferViews"][accessor]["byteStride"] = 8.into();
    }
    gltf.json["accessors"][colors]["byteOffset"] = 4.into();
    gltf.primitive()["attributes"]["NORMAL"] = normals.into();
    gltf.primitive()["attributes"]["COLOR_0"] = colors.into();
    let mesh = mesh_of("model.gltf", gltf.text());
    assert_eq!(
        (mesh.normals[3], mesh.colors[3]),
        ([1.0, 0.0, -1.0], [1.0, 0.0, 0.2, 1.0])
    );
}

#[test]
fn a_sparse_morph_target_applies_at_the_default_weight() {
    let mut gltf = Gltf::quad();
    let (rows, values) = (gltf.view(&[2]), gltf.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 4.0])));
    let sparse = json!({ "count": 1, "indices": { "bufferView": rows, "componentType": 5121 }, "values": { "bufferView": values } });
    let accessors = gltf.json["accessors"].as_array_mut().unwrap();
    accessors.push(json!({ "componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse }));
    gltf.primitive()["targets"] = json!([{ "POSITION": 4 }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    let nodes = json!([{ "mesh": 0 }, { "mesh": 0, "weights": [1.0] }]);
    let scene = gltf
        .with(json!({ "nodes": nodes, "scenes": [{ "nodes": [0, 1] }] }))
        .scene();
    let heights: Vec<_> = scene
        .objects
        .iter()
        .map(|it| [1, 2].map(|vertex| it.mesh.positions[vertex][2]))
        .collect();
    assert_eq!(heights, [[0.0, 2.0], [0.0, 4.0]]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_node() {
    let mut gltf = Gltf::quad();
    gltf.primitive()["attributes"]["JOINTS_0"] =
        gltf.accessor([[0, 1, 0, 0]; 4].as_flattened(), 5121, "VEC4", 4).into();
    let [first, both] = [[1.0, 0.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]];
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.floats(&[first, first, both, both]).into();
    let nodes = json!([
        { "mesh": 0, "skin": 0, "translation": [100, 0, 0] },
        { "translation": [0, 0, 1], "children": [2] },
        { "translation": [0, 2, 0] },
    ]);
    let scene = gltf
        .with(json!({ "nodes": nodes, "skins": [{ "joints": [1, 2] }] }))
        .scene();
    assert_bounds(&scene, [0.0, 0.0, 1.0], [1.0, 2.0, 1.0]);
}

#[test]
fn instances_share_their_mesh() {
    let mut gltf = Gltf::quad();
    let attributes = json!({ "TRANSLATION": gltf.floats(&[[0.0; 3], [3.0, 0.0, 0.0]]) });
    let nodes = json!([
        { "scale": [2, 2, 2], "children": [1] },
        { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } },
    ]);
    let scene = gltf.with(json!({ "nodes": nodes })).scene();
    assert!(std::sync::Arc::ptr_eq(&scene.objects[0].mesh, &scene.objects[1].mesh));
    assert_bounds(&scene, [0.0; 3], [8.0, 2.0, 0.0]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, indices, expected) in [
        (5, [0_u8, 1, 3, 2], [0, 1, 3, 1, 2, 3]),
        (6, [0, 1, 2, 3], [1, 2, 0, 2, 3, 0]),
    ] {
        let mut gltf = Gltf::quad();
        gltf.primitive()["indices"] = gltf.accessor(&indices, 5121, "SCALAR", 4).into();
        gltf.primitive()["mode"] = mode.into();
        assert_eq!(mesh_of("model.gltf", gltf.text()).indices, expected);
    }
}

#[test]
fn a_primitive_takes_only_its_part_of_shared_arrays() {
    let mut gltf = Gltf::quad();
    gltf.primitive()["indices"] = gltf.accessor(&[3, 1, 2], 5121, "SCALAR", 3).into();
    let mesh = mesh_of("model.gltf", gltf.text());
    assert_eq!(
        corners(&mesh, &mesh.positions),
        [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]
    );
    assert_eq!(mesh.positions.len(), 3);
}

#[test]
fn stored_tangents_count_only_beside_normals() {
    let mut gltf = Gltf::quad();
    gltf.primitive()["attributes"]["TANGENT"] = gltf.floats(&[[0.0, 1.0, 0.0, -1.0]; 4]).into();
    assert_eq!(mesh_of("model.gltf", gltf.text()).tangents[0], [0.0, 1.0, 0.0, -1.0]);
    gltf.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    let mesh = mesh_of("model.gltf", gltf.text());
    assert!(mesh.normals.is_empty() && mesh.tangents.is_empty());
}

#[test]
fn materials_keep_their_textures_and_modes() {
    let folder = Folder::new();
    folder.image("map.png", [0.5; 3]);
    let transform =
        json!({ "offset": [0.5, 0.0], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1], "texCoord": 1 });
    let materials = json!([
        {
            "normalTexture": { "index": 0, "scale": -2, "extensions": { "KHR_texture_transform": transform } },
            "pbrMetallicRoughness": { "metallicRoughnessTexture": { "index": 0 } },
            "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        },
        { "extensions": { "KHR_materials_pbrSpecularGlossiness": { "glossinessFactor": 0.75 }, "KHR_materials_unlit": {} } },
    ]);
    let samplers = json!([{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }]);
    let members = json!({ "materials": materials, "samplers": samplers, "textures": [{ "source": 0, "sampler": 0 }] });
    let scene = read(&folder.write("model.gltf", Gltf::quad().normal_mapped("map.png").with(members).text())).scene;
    let [first, second] = &scene.materials[..] else {
        panic!("two materials")
    };
    let relief = first.relief.as_ref().unwrap();
    assert_eq!(
        (relief.strength, relief.texture.uv_set, first.alpha, first.double_sided),
        (-2.0, 1, Alpha::Mask(0.25), true)
    );
    assert!(
        relief
            .texture
            .image_from_uv
            .transform_point2(Vec2::ONE)
            .abs_diff_eq(Vec2::new(1.5, -2.0), 1e-6)
    );
    assert_eq!(
        (relief.texture.sampler.filter, relief.texture.sampler.wrap),
        (Filter::Nearest, [Wrap::Clamp, Wrap::Mirror])
    );
    let channels = [&first.roughness_texture, &first.metallic_texture].map(|it| it.as_ref().unwrap().1);
    assert_eq!(channels, [Channel::Green, Channel::Blue]);
    assert_eq!(
        (second.workflow, second.roughness, second.shading),
        (Workflow::SpecularGlossiness, 0.25, Some(Shading::Unlit))
    );
}

#[test]
fn a_required_extension_is_an_error_and_an_unknown_material_one_a_warning() {
    let required = Gltf::quad().with(json!({ "extensionsRequired": ["ACME_teleport"] }));
    assert_fails("model.gltf", required.text(), "ACME_teleport is required");
    let used = Gltf::quad()
        .with(json!({ "extensionsUsed": ["KHR_materials_subsurface", "KHR_materials_sheen", "ACME_notes"] }));
    let expected = Warning::IgnoredExtension {
        name: "KHR_materials_subsurface".into(),
    };
    assert_eq!(try_read("model.gltf", used.text()).unwrap().warnings, [expected]);
}

#[test]
fn hulls_and_lower_levels_of_detail_are_hidden() {
    let hidden = |names: &[&str]| {
        let nodes: Vec<_> = names.iter().map(|name| json!({ "name": name, "mesh": 0 })).collect();
        let scene = Gltf::quad().with(json!({ "nodes": nodes, "scenes": [] })).scene();
        scene
            .objects
            .into_iter()
            .filter(|object| object.hidden)
            .map(|object| object.name)
            .collect::<Vec<_>>()
    };
    let names = [
        "Rock_LOD0",
        "Rock_LOD1",
        "UCX_Rock_01",
        "tree_lod2",
        "tree_lod10",
        "Clod1",
        "Clod2",
        "Melody",
    ];
    assert_eq!(hidden(&names), ["Rock_LOD1", "UCX_Rock_01", "tree_lod10"]);
    assert!(hidden(&["UCX_Rock_01"]).is_empty());

    let nodes =
        json!([{ "name": "LOD0", "children": [2] }, { "name": "LOD1", "children": [3] }, { "mesh": 0 }, { "mesh": 0 }]);
    let scene = Gltf::quad().with(json!({ "nodes": nodes, "scenes": [] })).scene();
    assert_eq!(
        scene.objects.iter().map(|object| object.hidden).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn draco_gives_the_shape_of_the_plain_file() {
    let Some(models) = tangentry_testing::assimp_models() else {
        return;
    };
    let [plain, draco] = [
        "2CylinderEngine-glTF-Binary/2CylinderEngine.glb",
        "draco/2CylinderEngine.gltf",
    ]
    .map(|name| bounds(&read(&models.join("glTF2").join(name)).scene));
    let tolerance = (plain[1] - plain[0]).length() / 1000.0;
    assert!(plain[0].abs_diff_eq(draco[0], tolerance) && plain[1].abs_diff_eq(draco[1], tolerance));
}

#[test]
fn a_quantized_meshopt_box_is_a_unit_cube() {
    let Some(corpus) = tangentry_testing::corpus() else {
        return;
    };
    assert_bounds(
        &read(&corpus.join("models/MeshoptQuantizedBox/BoxMeshopt.glb")).scene,
        [-0.5; 3],
        [0.5; 3],
    );
}

#[test]
fn a_value_of_the_wrong_type_is_named_by_its_path() {
    for (node, expected) in [
        (
            json!({ "mesh": "first" }),
            "nodes[1].mesh: invalid type: string \"first\", expected usize",
        ),
        (
            json!({ "extras": [{}, [], [1]], "mesh": -1 }),
            "nodes[1].mesh: invalid value: integer `-1`",
        ),
        (json!({ "scale": [1, 1] }), "nodes[1].scale: invalid length 2"),
        (
            json!({ "scale": [1, 1, 1, 1] }),
            "nodes[1].scale[3]: the array is too long",
        ),
        (json!([]), "nodes[1]: invalid type: sequence, expected an object"),
    ] {
        let gltf = Gltf::quad().with(json!({ "nodes": [{ "mesh": 0.0, "skin": null }, node] }));
        assert_fails("model.gltf", gltf.text(), expected);
    }
}
