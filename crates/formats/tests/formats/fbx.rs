//! Reading FBX.

use glam::Vec3;
use tangentry_scene::{Mesh, ReliefKind};
use tangentry_tangents::Method;
use tangentry_testing::degrees_between;

use crate::support::*;

const Y_UP: [i32; 6] = [1, 1, 2, 1, 0, 1];
const Z_UP: [i32; 6] = [2, 1, 1, -1, 0, 1];

/// One normal-mapped quad. `axes` are the up, front and right axes, each with its sign.
pub fn quad(axes: [i32; 6], centimetres: f32, vertices: &str, normal: &str, placement: &str) -> String {
    let names = [
        "UpAxis",
        "UpAxisSign",
        "FrontAxis",
        "FrontAxisSign",
        "CoordAxis",
        "CoordAxisSign",
    ];
    let axes: String = names
        .iter()
        .zip(axes)
        .map(|(name, it)| format!("P: \"{name}\", \"int\", \"Integer\", \"\",{it}\n"))
        .collect();
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 }}
GlobalSettings: {{ Properties70: {{
{axes}P: "UnitScaleFactor", "double", "Number", "",{centimetres}
}} }}
Objects: {{
Geometry: 1, "Geometry::", "Mesh" {{
  Vertices: *12 {{ a: {vertices} }}
  PolygonVertexIndex: *4 {{ a: 0,1,2,-4 }}
  LayerElementNormal: 0 {{
    MappingInformationType: "AllSame"
    ReferenceInformationType: "Direct"
    Normals: *3 {{ a: {normal} }}
  }}
  LayerElementUV: 0 {{
    MappingInformationType: "ByPolygonVertex"
    ReferenceInformationType: "Direct"
    UV: *8 {{ a: 0,0,1,0,1,1,0,1 }}
  }}
}}
Model: 2, "Model::Wall", "Mesh" {{ Properties70: {{
{placement}
}} }}
Material: 3, "Material::Brick", "" {{ ShadingModel: "phong" }}
Texture: 4, "Texture::", "" {{ RelativeFilename: "..\lost\brick.png" }}
}}
Connections: {{
C: "OO",2,0
C: "OO",1,2
C: "OO",3,2
C: "OP",4,3, "NormalMap"
}}
"#
    )
}

pub fn plain_quad() -> String {
    quad(Y_UP, 100.0, "0,0,0,1,0,0,1,1,0,0,1,0", "0,0,1", "")
}

#[test]
fn a_corner_that_a_uv_set_leaves_out_is_at_its_origin() {
    let direct = "\"Direct\"\n    UV: *8 { a: 0,0,1,0,1,1,0,1 }";
    let indexed = "\"IndexToDirect\"\n    UV: *6 { a: 1,0,1,1,0,1 }\n    UVIndex: *4 { a: -1,0,1,2 }";
    assert!(plain_quad().contains(direct));
    let mesh = mesh_of("wall.fbx", plain_quad().replace(direct, indexed));
    assert_eq!(mesh, mesh_of("quad.obj", QUAD_OBJ));
}

#[test]
fn the_upright_quad_is_that_of_obj() {
    let folder = Folder::new();
    let map = folder.image("textures/Brick.png", [0.5, 0.5, 1.0]);
    let scene = read(&folder.write("wall.fbx", plain_quad())).scene;
    assert_eq!(*scene.objects[0].mesh, mesh_of("quad.obj", QUAD_OBJ));
    assert_bounds(&scene, [0.0; 3], [1.0, 1.0, 0.0]);
    let (material, relief) = (&scene.materials[0], scene.materials[0].relief.as_ref().unwrap());
    assert_eq!((&*scene.objects[0].name, &*material.name), ("Wall", "Brick"));
    assert_eq!((file_of(&relief.texture), relief.kind), (map, ReliefKind::Tangent));
}

#[test]
fn centimetres_and_z_up_come_out_in_metres_and_upright() {
    let text = quad(Z_UP, 1.0, "0,0,0,100,0,0,100,0,200,0,0,200", "0,-1,0", "");
    let scene = try_read("wall.fbx", text).unwrap().scene;
    assert_bounds(&scene, [0.0; 3], [1.0, 2.0, 0.0]);
    let (object, mesh) = (&scene.objects[0], &scene.objects[0].mesh);
    assert!(
        degrees_between(
            object.world_from_object.transform_vector3(mesh.normals[0].into()),
            Vec3::Z
        ) < 0.01
    );
}

#[test]
fn pivots_and_geometric_offsets_place_the_mesh() {
    let placement = r#"P: "Lcl Rotation", "Lcl Rotation", "", "A",0,0,90
P: "RotationPivot", "Vector3D", "Vector", "",2,0,0
P: "GeometricTranslation", "Vector3D", "Vector", "",0,0,3"#;
    let scene = try_read(
        "wall.fbx",
        quad(Y_UP, 100.0, "0,0,0,1,0,0,1,1,0,0,1,0", "0,0,1", placement),
    )
    .unwrap()
    .scene;
    assert_bounds(&scene, [1.0, -2.0, 3.0], [2.0, -1.0, 3.0]);
}

#[test]
fn stored_tangents_of_three_exporters_agree_with_their_uvs() {
    let Some(corpus) = tangentry_testing::corpus() else {
        return;
    };
    for name in [
        "blender340_tangent_sign_7400",
        "max_tangent_sign_7700",
        "maya_tangent_sign_7700",
    ] {
        let scene = read(&corpus.join(format!("models/Fbx/{name}_binary.fbx"))).scene;
        let meshes: Vec<&Mesh> = scene.objects.iter().map(|object| &*object.mesh).collect();
        assert!(
            [-1.0, 1.0]
                .iter()
                .all(|&w| meshes.iter().any(|mesh| mesh.tangents[0][3] == w)),
            "{name}"
        );
        for mesh in meshes {
            for (stored, made) in corners(mesh, &mesh.tangents)
                .iter()
                .zip(mesh.corner_tangents(0, Method::MikkTSpace).unwrap())
            {
                assert!(
                    degrees_between(Vec3::from_slice(stored), Vec3::from_slice(&made)) < 0.1,
                    "{name}"
                );
                assert_eq!(stored[3], made[3], "{name}");
            }
        }
    }
}

#[test]
fn embedded_textures_decode() {
    let Some(models) = tangentry_testing::assimp_models() else {
        return;
    };
    let scene = read(&models.join("FBX/embedded_ascii/box.FBX")).scene;
    assert!(
        scene.materials[0]
            .color_texture
            .as_ref()
            .unwrap()
            .image
            .image()
            .unwrap()
            .width
            > 1
    );
}

#[test]
fn textures_are_found_behind_shader_nodes() {
    let Some(corpus) = tangentry_testing::corpus() else {
        return;
    };
    let material = &read(&corpus.join("models/Fbx/max_texture_mapping_7700_binary.fbx"))
        .scene
        .materials[0];
    let textures = [
        material.color_texture.as_ref().unwrap(),
        &material.relief.as_ref().unwrap().texture,
    ];
    assert_eq!(
        textures.map(|texture| &*texture.image.name),
        ["checkerboard_diffuse.png", "checkerboard_normal.png"]
    );
}
