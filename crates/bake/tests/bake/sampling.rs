//! Taking few samples where the surface is smooth must lose nothing that is smaller than a texel.

use glam::{Vec2, Vec3};
use tangentry_bake::{Map, Options, bake};
use tangentry_maps::{BitDepth, Image};
use tangentry_scene::{ImageSource, Mesh, Shape, Texture};
use tangentry_testing::degrees_between;

use crate::meshes::*;
use crate::{LEFT, RIGHT, errors, map_of, normal_map, sized, vector};

const SIDE: usize = 32;
/// Lines of the grid in each texel.
const FINE: u32 = 8;

/// A flat sheet of small triangles with no seam, which runs on past the low quad. `normal` takes a place in texels.
fn fine_sheet(normal: impl Fn(Vec2) -> Vec3) -> Mesh {
    const WITH_MARGIN: u32 = SIDE as u32 + 8;
    grid(WITH_MARGIN * FINE, |uv| {
        let texel = uv * WITH_MARGIN as f32 - 4.0;
        (on_quad(texel / SIDE as f32).extend(0.0), normal(texel))
    })
}

/// A sheet of triangles that are two texels wide, and so count as smooth.
fn coarse_sheet() -> Mesh {
    grid(20, |uv| ((on_quad(uv) * 1.25).extend(0.0), Vec3::Z))
}

fn lined_up() -> Options {
    Options {
        high_scale: Some(1.0),
        ..sized(SIDE)
    }
}

#[test]
fn a_scratch_between_the_centres_of_texels_shows_with_its_weight() {
    // Wherever it lies in a packet of texels, along a row or a column.
    for (axis, texel) in [(0, 11), (0, 12), (0, 13), (1, 15), (1, 16), (1, 17)] {
        // One line of vertices, an eighth of a texel from the side. Its tent has the area of an eighth of a texel.
        let is_on_line = |at: Vec2| (at[axis] - (texel as f32 + 0.125)).abs() < 0.01;
        let high = fine_sheet(|at| if is_on_line(at) { RIGHT } else { Vec3::Z });
        let map = normal_map(&scene(Shape::Quad.mesh()), &scene(high), &lined_up());
        let mut at = [20; 2];
        at[axis] = texel;
        let found = vector(&map, at[0], at[1]);
        assert!(degrees_between(found, Vec3::Z.lerp(RIGHT, 0.125)) < 0.5, "{found}");
    }
}

#[test]
fn the_rim_of_a_floating_detail_is_anti_aliased_where_no_centre_is_near_it() {
    for texel in [11, 12, 13, 15, 16] {
        // It covers the right quarter of one column of texels, and nothing else.
        let left = (texel as f32 + 0.75) / SIDE as f32 - 0.5;
        let strip = grid(1, |uv| {
            (
                Vec3::new(left + uv.x * 0.25 / SIDE as f32, 0.6 - 1.2 * uv.y, 0.004),
                LEFT,
            )
        });
        let high = [coarse_sheet(), strip].map(|mesh| placed("", mesh, Vec3::ONE, [0.0; 3]));
        let options = Options {
            front: Some(0.2),
            rear: Some(0.2),
            ..lined_up()
        };
        let map = normal_map(&scene(Shape::Quad.mesh()), &scene_of(high), &options);
        assert!(degrees_between(vector(&map, texel, 9), Vec3::Z.lerp(LEFT, 0.25)) < 0.5);
        assert!(degrees_between(vector(&map, texel + 1, 9), Vec3::Z) < 0.1);
    }
}

#[test]
fn a_texture_that_is_finer_than_the_texels_is_averaged_on_a_smooth_mesh() {
    // The sheet is 40 texels wide, so each texel holds four columns, of which one at its side is white.
    let stripes = Image::from_fn(160, 1, BitDepth::F32, |x, _| [f32::from(x % 4 == 0); 3]);
    let mut high = scene(coarse_sheet());
    high.materials[0].color = glam::Vec4::ONE;
    high.materials[0].color_texture = Some(Texture::from(ImageSource::from_pixels("", stripes)));
    let options = Options {
        maps: vec![Map::Color],
        bits: Some(BitDepth::F32),
        front: Some(0.2),
        rear: Some(0.2),
        ..lined_up()
    };
    let baked = bake(&scene(Shape::Quad.mesh()), &high, &options).unwrap();
    assert!((map_of(&baked, Map::Color).pixel(13, 13)[0] - 0.25).abs() < 0.01);
}

#[test]
fn a_smooth_surface_is_within_a_tenth_of_a_degree_of_the_mean_of_many_samples() {
    const LARGE: usize = 256;
    let [low, high] = [Shape::Quad.mesh(), wavy_quad()].map(scene);
    let dense = Options {
        samples: 1,
        ..sized(4 * LARGE)
    };
    let dense = normal_map(&low, &high, &dense);
    let mean = |uv: Vec2| {
        let [x, y] = (uv * LARGE as f32).as_usizevec2().to_array();
        Some((0..16).map(|n| vector(&dense, 4 * x + n % 4, 4 * y + n / 4)).sum())
    };
    let (_, worst) = errors(&normal_map(&low, &high, &sized(LARGE)), mean);
    assert!(worst < 0.1, "{worst}");
}
