use std::collections::HashMap;

use strum::VariantArray;
use tangentry_scene::Shape;
use tangentry_scene::glam::{Vec2, Vec3};

#[test]
fn shapes_are_a_metre_wide_and_centred() {
    for shape in Shape::VARIANTS {
        let points: Vec<_> = shape.mesh().positions.into_iter().map(Vec3::from).collect();
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap());
        assert!(
            (low + high).length() < 1e-6 && (high.x - 0.5).abs() < 1e-6 && high.max_element() <= 0.500001,
            "{shape}"
        );
    }
}

#[test]
fn triangles_face_outward_with_upright_unmirrored_pictures() {
    for &shape in Shape::VARIANTS {
        let mesh = shape.mesh();
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|index| Vec3::from(mesh.positions[index as usize]));
            let [p, q, r] = triangle.map(|index| Vec2::from(mesh.uvs[0][index as usize]));
            let normal = Vec3::from(mesh.normals[triangle[0] as usize]);
            assert!((b - a).cross(c - a).normalize().dot(normal) > 0.99, "{shape}");
            // With v pointing down, an unmirrored triangle is clockwise in UV space.
            let area = (q - p).perp_dot(r - p);
            assert!(area < 0.0, "{shape}");
            let down = ((c - a) * (q - p).x - (b - a) * (r - p).x) / area;
            assert!(normal.z < 0.99 || a.z < 0.0 || down.normalize().y < -0.9, "{shape}");
        }
    }
}

#[test]
fn solids_are_closed() {
    for shape in [Shape::Cube, Shape::Sphere, Shape::Cylinder, Shape::Torus] {
        let mesh = shape.mesh();
        let mut balance = HashMap::new();
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize].map(|x| (x + 0.0).to_bits()));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *balance.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
            }
        }
        assert!(balance.values().all(|&count| count == 0), "{shape}");
    }
    assert_eq!(Shape::Cube.mesh().quads, [0, 2, 4, 6, 8, 10]);
}
