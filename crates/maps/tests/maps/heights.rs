//! Heights to normals and back.

use strum::VariantArray;
use tangentry_maps::height::{Kernel, ToNormals, to_normals};
use tangentry_maps::{Depth, Edge, Image};
use tangentry_testing::degrees_between;

use crate::{normal, places};

#[test]
fn a_ramp_has_its_known_normal_at_every_resolution_with_every_filter() {
    for (&kernel, size) in Kernel::VARIANTS.iter().flat_map(|kernel| [8, 64, 333].map(|size| (kernel, size))) {
        let options =
            ToNormals { depth: 0.1 / 2.0, kernel, edges: [Edge::Clamp; 2], bits: Depth::F32, ..ToNormals::default() };
        let rise = |texels: usize| [(texels as f32 + 0.5) / size as f32];
        let right = to_normals(&Image::from_fn(size, 7, Depth::F32, |x, _| rise(x)), &options);
        let up = to_normals(&Image::from_fn(size, 40, Depth::F32, |_, y| rise(39 - y)), &options);
        for (map, expected) in [(right, [-0.0499, 0.0, 0.9988]), (up, [0.0, -0.0499, 0.9988])] {
            for (x, y) in places(&map) {
                assert!(degrees_between(normal(&map, x, y), expected) < 0.01, "{kernel} at {size}: {x}, {y}");
            }
        }
    }
}
