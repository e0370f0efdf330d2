//! Noise that tiles the unit square: Perlin's gradient noise and Worley's cells.

use glam::{FloatExt, IVec2, IVec4, Vec2, Vec3, Vec4};

/// A colour from its hexadecimal sRGB spelling, as it is written.
pub const fn rgb(hex: u32) -> Vec3 {
    Vec3::new(
        (hex >> 16) as f32 / 255.0,
        (hex >> 8 & 255) as f32 / 255.0,
        (hex & 255) as f32 / 255.0,
    )
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the lower.
#[inline(always)]
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    f32::inverse_lerp(from, to, x).smoothstep(0.0, 1.0)
}

/// The cell that a point lies in, and the offset within it. `floor` is a slow call on older CPUs.
#[inline(always)]
pub fn split(point: Vec2) -> (IVec2, Vec2) {
    // Adding this leaves the nearest whole number in the low bits of the float.
    const SHIFT: f32 = 12_582_912.0;
    let shifted = point - 0.5 + SHIFT;
    let cell = IVec2::from(shifted.to_array().map(|x| x.to_bits() as i32)) - SHIFT.to_bits() as i32;
    (cell, point - (shifted - SHIFT))
}

/// Cells along each side of the table of random numbers, which is the most that tile the square.
const TABLE_SIDE: i32 = 128;

static TABLE: [[u8; 4]; (TABLE_SIDE * TABLE_SIDE) as usize] = {
    let mut table = [[0; 4]; _];
    let mut index = 0;
    let mut state = 1_u64;
    while index < table.len() {
        // The high half of Knuth's 64-bit linear congruential generator.
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        table[index] = ((state >> 32) as u32).to_le_bytes();
        index += 1;
    }
    table
};

#[inline(always)]
fn random_bytes(cell: IVec2, seed: u32) -> [u8; 4] {
    TABLE[((cell.y * TABLE_SIDE + cell.x) as usize).wrapping_add(seed as usize * 2731) % TABLE.len()]
}

/// Four numbers from 0 to 1 that belong to a cell.
#[inline(always)]
pub fn random(cell: IVec2, seed: u32) -> Vec4 {
    Vec4::from(random_bytes(cell, seed).map(f32::from)) * (1.0 / 255.0)
}

/// Smooth noise from about -1 to 1, with `cells` (a power of two) across the square.
#[inline(always)]
pub fn noise(uv: Vec2, cells: i32, seed: u32) -> f32 {
    let (cell, local) = split(uv * cells as f32);
    // The cell's four corners are worked on side by side.
    let x = local.x - Vec4::new(0.0, 1.0, 0.0, 1.0);
    let y = local.y - Vec4::new(0.0, 0.0, 1.0, 1.0);
    let corner = |x, y| u32::from_le_bytes(random_bytes((cell + IVec2::new(x, y)) & (cells - 1), seed)) as i32;
    let bits = IVec4::new(corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1));

    let weight = |t: Vec4| 1.0 - t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let slopes = bits.as_vec4() * x + (bits << 16_i32).as_vec4() * y;
    slopes.dot(weight(x.abs()) * weight(y.abs())) * (1.5 / i32::MAX as f32)
}

/// `octaves` of noise, each twice as fine as the last and about half as strong.
#[inline(always)]
pub fn fractal(uv: Vec2, cells: i32, octaves: u32, seed: u32) -> f32 {
    (0..octaves).rev().fold(0.0, |finer, octave| {
        finer * 0.55 + noise(uv, cells << octave, seed + 31 * octave)
    })
}

/// The nearest of a scatter of points.
pub struct Cell {
    /// From that point to here, in cells.
    pub offset: Vec2,
    /// About the distance to the border with the next cell, with the corners rounded off.
    pub border: f32,
    pub random: Vec4,
}

/// One point is scattered in each of `cells` by `cells` squares; `cells` is a power of two.
pub fn nearest(uv: Vec2, cells: i32, seed: u32) -> Cell {
    let (cell, local) = split(uv * cells as f32);
    let points: [_; 9] = std::array::from_fn(|index| {
        let step = IVec2::new(index as i32 % 3 - 1, index as i32 / 3 - 1);
        let random = random((cell + step) & (cells - 1), seed);
        (
            local - step.as_vec2() - Vec2::new(random.x, random.y) * 0.8 - 0.1,
            random,
        )
    });
    let (mut offset, mut random) = points[0];
    for point in points {
        if point.0.length_squared() < offset.length_squared() {
            (offset, random) = point;
        }
    }
    let closeness = |(other, _): &(Vec2, Vec4)| {
        let gap = (other.length_squared() - offset.length_squared()).max(1e-4);
        (4.0 * other.distance_squared(offset) / (gap * gap)).powi(2)
    };
    Cell {
        offset,
        border: points.iter().map(closeness).sum::<f32>().sqrt().sqrt().recip(),
        random,
    }
}
