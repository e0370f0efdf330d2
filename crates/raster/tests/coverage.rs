//! Watertightness, the fill rule and clipping.

use glam::{Mat4, Vec3, Vec4};
use proptest::prelude::*;
use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{SimdLevel, dispatch};
use tangentry_raster::{Bins, Cull, NOTHING, TILE, Viewport, pixel_of, sample_pattern, uv};

/// How many triangles cover each sample of the picture.
fn cover_counts(
    level: SimdLevel,
    size: [usize; 2],
    samples: usize,
    corners: &[Vec4],
    triangles: &[[u32; 3]],
) -> Vec<u32> {
    let viewport = Viewport::new(size, sample_pattern(samples), level);
    let batches = viewport.project(corners, |corner| *corner, triangles, Cull::None, 0);
    let bins = Bins::new(&viewport, &batches);
    let mut counts = vec![0; size[0] * size[1] * samples];
    for (column, row) in
        (0..viewport.tiles()[0]).flat_map(|column| (0..viewport.tiles()[1]).map(move |row| (column, row)))
    {
        let origin = [(column * TILE) as i32, (row * TILE) as i32];
        for triangle in bins.tile(column, row) {
            dispatch!(level, simd => triangle.cover(simd, origin, viewport.samples(), |sample, block, covered, _| {
                for lane in (0..16).filter(|lane| covered.to_bitmask() >> lane & 1 == 1) {
                    let [x, y] = pixel_of(block, lane);
                    let (x, y) = (column * TILE + x, row * TILE + y);
                    if x < size[0] && y < size[1] {
                        counts[(y * size[0] + x) * samples + sample] += 1;
                    }
                }
            }));
        }
    }
    counts
}

/// The triangles of a grid with `side` vertices each way.
fn grid(side: u32) -> Vec<[u32; 3]> {
    let cells = (0..side - 1).flat_map(|y| (0..side - 1).map(move |x| y * side + x));
    cells
        .flat_map(|a| [[a, a + 1, a + side], [a + 1, a + side + 1, a + side]])
        .collect()
}

proptest! {
    #![proptest_config(tangentry_testing::seeded(24))]

    /// Whole jitters put vertices and edges exactly on pixel centres.
    #[test]
    fn a_jittered_grid_covers_each_sample_once(jitter in prop::collection::vec((-4..=4, -4..=4), 100), samples in 1..6_usize) {
        let corners: Vec<_> = (0..100).map(|i| {
            let (x, y) = ((i % 10 - 1) * 20 + jitter[i as usize].0, (i / 10 - 1) * 20 + jitter[i as usize].1);
            uv::to_clip(&[(x as f32 + 0.5) / 128.0, (y as f32 + 0.5) / 64.0])
        }).collect();
        for level in SimdLevel::all() {
            prop_assert!(cover_counts(level, [128, 64], samples, &corners, &grid(10)).iter().all(|&count| count == 1));
        }
    }

    #[test]
    fn a_clipped_room_covers_each_sample_once(eye in prop::array::uniform3(-0.99..0.99_f32), turn in prop::array::uniform3(-3.0..3.0_f32)) {
        let near = 1e-4;
        let projection = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_W, Vec4::Z * near);
        let view = Mat4::from_quat(glam::Quat::from_scaled_axis(turn.into())) * Mat4::from_translation(-Vec3::from(eye));
        let sign = |bit: u32| (bit & 1) as f32 * 2.0 - 1.0;
        let corners: Vec<_> = (0..8).map(|i| projection * view * Vec4::new(sign(i), sign(i >> 1), sign(i >> 2), 1.0)).collect();
        let walls = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        let triangles: Vec<_> = walls.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        for level in SimdLevel::all() {
            prop_assert!(cover_counts(level, [201, 150], 1, &corners, &triangles).iter().all(|&count| count == 1));
        }
    }
}

#[test]
fn top_and_left_edges_are_covered_and_the_first_triangle_wins() {
    let uvs =
        [[0.5, 0.5], [2.5, 0.5], [0.5, 2.5], [2.5, 2.5]].map(|corner: [f32; 2]| corner.map(|pixels| pixels / 4.0));
    let map = uv::triangle_map(&uvs, &[[0, 1, 2], [1, 3, 2], [0, 1, 3]], [4, 3 + 1]);
    assert_eq!(
        map[..12],
        [
            0, 0, NOTHING, NOTHING, 0, 1, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING, NOTHING
        ]
    );
}

#[test]
fn corners_that_are_not_finite_drop_their_triangle() {
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(
            uv::triangle_map(&[[0.0, 0.0], [bad, 0.0], [0.0, 1.0]], &[[0, 1, 2]], [8, 8]),
            [NOTHING; 64]
        );
    }
}

#[test]
fn sample_patterns_use_each_row_and_column_once() {
    assert_eq!(sample_pattern(1), [[128, 128]]);
    for count in 1..=64 {
        for axis in 0..2 {
            let mut cells: Vec<_> = sample_pattern(count)
                .iter()
                .map(|sample| sample[axis] as usize * count / 256)
                .collect();
            cells.sort_unstable();
            assert!(cells.into_iter().eq(0..count), "{count} samples");
        }
    }
}

proptest! {
    #![proptest_config(tangentry_testing::seeded(24))]

    /// The slivers are a tenth of a pixel wide, and reach far beyond the picture.
    #[test]
    fn slivers_at_any_angle_cover_each_sample_once(step in 0..64_u8, samples in 1..5_usize) {
        const STRIPS: u32 = 2000;
        let rotation = glam::Vec2::from_angle(f32::from(step) * std::f32::consts::TAU / 64.0);
        let corner = |index: u32| {
            let across = (index / 2) as f32 / STRIPS as f32 * 4.0 - 2.0;
            let along = if index.is_multiple_of(2) { -100.0 } else { 100.0 };
            rotation.rotate(glam::vec2(across, along)).extend(0.5).extend(1.0)
        };
        let corners: Vec<_> = (0..2 * STRIPS + 2).map(corner).collect();
        let triangles: Vec<_> = (0..2 * STRIPS).map(|first| [first, first + 1, first + 2]).collect();
        for level in SimdLevel::all() {
            prop_assert!(cover_counts(level, [96, 70], samples, &corners, &triangles).iter().all(|&count| count == 1));
        }
    }
}
