use glam::{Vec2, Vec3};
use tangentry_bake::{Basis, Layout, convert};
use tangentry_maps::{BitDepth, Green, Image};
use tangentry_scene::{Mesh, NormalSpace, Shape};
use tangentry_testing::degrees_between;

use crate::meshes::{marked_quad, with_uvs};
use crate::{LEFT, RIGHT, UP, texels, vector};

const OPENGL: NormalSpace = NormalSpace::Tangent(Green::Up);

#[test]
fn the_known_texels_of_a_quad_come_out_in_object_space() {
    let (upright, mut mirrored) = (Shape::Quad.mesh(), Shape::Quad.mesh());
    mirrored.uvs[0].iter_mut().for_each(|uv| uv[0] = 1.0 - uv[0]);
    let (up, right) = ([0.5, 0.855, 0.855], [0.855, 0.5, 0.855]);
    for (mesh, texel, space, expected) in [
        (&upright, up, OPENGL, Vec3::new(0.0, 1.0, 1.0)),
        (
            &upright,
            up,
            NormalSpace::Tangent(Green::Down),
            Vec3::new(0.0, -1.0, 1.0),
        ),
        (&mirrored, right, OPENGL, Vec3::new(-1.0, 0.0, 1.0)),
    ] {
        let (layout, map) = (
            Layout::new([mesh], 0),
            Image::from_fn(4, 4, BitDepth::U16, |_, _| texel),
        );
        let converted = convert(
            &map,
            Basis::new(&layout, space),
            Basis::new(&layout, NormalSpace::Object),
        );
        assert!(degrees_between(vector(&converted, 1, 2), expected) < 0.01);
    }
}

#[test]
fn a_map_survives_the_trip_to_object_space_and_back_with_its_alpha() {
    let layout = Layout::new([&Shape::Torus.mesh()], 0);
    let map = Image::from_fn(96, 64, BitDepth::U16, |x, y| {
        let normal = Vec3::new((x as f32 * 0.3).sin(), (y as f32 * 0.2).cos(), 1.5).normalize();
        (normal * 0.5 + 0.5).extend(x as f32 / 96.0).to_array()
    });
    let (tangent, object) = (Basis::new(&layout, OPENGL), Basis::new(&layout, NormalSpace::Object));
    let back = convert(&convert(&map, tangent, object), object, tangent);
    for (x, y) in texels(&map) {
        assert!(degrees_between(vector(&back, x, y), vector(&map, x, y)) < 0.02);
        assert_eq!(back.pixel(x, y)[3], map.pixel(x, y)[3]);
    }
}

#[test]
fn a_map_follows_its_tangents_when_they_turn() {
    let (quad, mut turned) = (Shape::Quad.mesh(), Shape::Quad.mesh());
    turned.tangents = vec![[0.0, 1.0, 0.0, 1.0]; 4];
    let (old, new) = (Layout::new([&turned], 0), Layout::new([&quad], 0));
    let along_tangent = Image::from_fn(4, 4, BitDepth::U16, |_, _| [0.8, 0.5, 0.9]);
    let converted = convert(&along_tangent, Basis::new(&old, OPENGL), Basis::new(&new, OPENGL));
    assert!(degrees_between(vector(&converted, 2, 2), [0.0, 0.6, 0.8]) < 0.01);
}

#[test]
fn under_many_layers_of_tiled_triangles_each_texel_follows_the_first_that_covers_it() {
    // A quad from the left edge of one repeat of the picture, so wide.
    let layer = |normal: Vec3, repeat: usize, width: f32| {
        let origin = Vec2::new(1.0 + repeat as f32, 3.0);
        with_uvs(marked_quad(normal), |uv| origin + uv * Vec2::new(width, 1.0))
    };
    let mut meshes: Vec<Mesh> = vec![layer(LEFT, 0, 0.5)];
    meshes.extend((1..200).map(|repeat| layer(Vec3::Z, repeat, 0.5)));
    // It adds a single column.
    meshes.push(layer(UP, 200, 17.0 / 32.0));
    meshes.extend((201..400).map(|repeat| layer(Vec3::Z, repeat, 17.0 / 32.0)));
    meshes.push(layer(RIGHT, 400, 0.75));
    let layout = Layout::new(&meshes, 0);
    let flat = Image::from_fn(32, 32, BitDepth::U16, |_, _| [0.5, 0.5, 1.0]);
    let converted = convert(
        &flat,
        Basis::new(&layout, OPENGL),
        Basis::new(&layout, NormalSpace::Object),
    );
    let covered = layout.coverage([32, 32]);
    for (x, y) in texels(&flat) {
        let expected = match x {
            ..16 => LEFT,
            16 => UP,
            _ => RIGHT,
        };
        assert!(degrees_between(vector(&converted, x, y), expected) < 0.01, "{x}, {y}");
        assert_eq!(covered[y * 32 + x], x < 24);
    }
}
