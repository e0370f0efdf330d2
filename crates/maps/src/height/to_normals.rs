//! A normal map from a height map.

use rayon::prelude::*;

use super::Kernel;
use crate::rows::{Row, new_row};
use crate::{Depth, Edge, Green, Image};

/// How high white stands in a bump map of strength 1, as a fraction of the map's width.
pub const BUMP_DEPTH: f32 = 0.01;

/// Rows that one task makes.
const BAND: usize = 32;

named! {
    /// Which part of a pixel is its height.
    #[derive(Default)]
    pub enum Source {
        /// The stored values of red, green and blue, weighted as in Rec. 709.
        #[default]
        Luminance,
        /// Red.
        Red,
        /// Green.
        Green,
        /// Blue.
        Blue,
        /// Alpha.
        Alpha,
        /// The least of red, green and blue.
        Min,
        /// The greatest of red, green and blue.
        Max,
    }
}

impl Source {
    /// Puts the heights of `row` in `heights`. Values that are not finite count as 0.
    pub(super) fn pick(self, row: &Row, heights: &mut [f32]) {
        let [r, g, b, a] = row;
        vectorized!(for ((((height, &r), &g), &b), &a) in heights.iter_mut().zip(r).zip(g).zip(b).zip(a) {
            let value = match self {
                // Written from green, so that grey comes out exactly.
                Self::Luminance => g + 0.2126 * (r - g) + 0.0722 * (b - g),
                Self::Red => r,
                Self::Green => g,
                Self::Blue => b,
                Self::Alpha => a,
                Self::Min => r.min(g).min(b),
                Self::Max => r.max(g).max(b),
            };
            *height = if value.is_finite() { value } else { 0.0 };
        })
    }
}

/// How [`to_normals`] reads heights and writes normals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ToNormals {
    /// How high white stands above black, as a fraction of the map's width. Texels are square.
    pub depth: f32,
    /// The filter that measures slopes.
    pub kernel: Kernel,
    /// Which part of a pixel is its height.
    pub source: Source,
    /// Whether black is high.
    pub invert: bool,
    /// What lies beyond the left and right borders, and beyond the top and bottom. At [`Edge::Clamp`] the
    /// surface continues at its slope.
    pub edges: [Edge; 2],
    /// The convention of the result.
    pub green: Green,
    /// How the result is stored.
    pub bits: Depth,
    /// Whether the result has the height in alpha.
    pub height_in_alpha: bool,
}

impl Default for ToNormals {
    fn default() -> Self {
        Self {
            depth: BUMP_DEPTH,
            kernel: Kernel::default(),
            source: Source::default(),
            invert: false,
            edges: [Edge::Wrap; 2],
            green: Green::Up,
            bits: Depth::U8,
            height_in_alpha: false,
        }
    }
}

/// The tangent-space normal map of the surface that `heights` describes.
pub fn to_normals(heights: &Image, options: &ToNormals) -> Image {
    let channels = 3 + usize::from(options.height_in_alpha);
    let mut normals = Image::new(heights.width, heights.height, channels, options.bits);
    let (layout, width) = (normals.layout(), heights.width);
    let weights = options.kernel.weights();
    let radius = weights.smooth.len() - 1;
    normals.bytes_mut().par_chunks_mut(BAND * layout.row_bytes().max(1)).enumerate().for_each(|(band, bytes)| {
        let mut row = new_row(width);
        let first = (band * BAND) as isize - radius as isize;
        let mut window: Vec<_> =
            (0..2 * radius as isize).map(|y| padded_row(heights, first + y, radius, options, &mut row)).collect();
        let [mut smoothed, mut derived] = [(); 2].map(|()| vec![0.0; width + 2 * radius]);
        for (y, bytes) in bytes.chunks_mut(layout.row_bytes()).enumerate() {
            window.push(padded_row(heights, first + (y + 2 * radius) as isize, radius, options, &mut row));
            let line = |offset: isize| &window[radius.strict_add_signed(offset)][..];
            convolve(&weights.smooth, 1.0, line, &mut smoothed);
            convolve(&weights.derive, -1.0, line, &mut derived);
            let [r, g, b, a] = &mut row;
            convolve(&weights.derive, -1.0, |offset| &smoothed[radius.strict_add_signed(offset)..], r);
            convolve(&weights.smooth, 1.0, |offset| &derived[radius.strict_add_signed(offset)..], g);
            slopes_to_texels(r, g, b, options.depth * width as f32, options.green);
            a.copy_from_slice(&line(0)[radius..][..width]);
            layout.pack(&row, bytes);
            window.remove(0);
        }
    });
    normals
}

/// The heights of row `y`, which may lie outside the image, with `radius` more on each side.
fn padded_row(image: &Image, y: isize, radius: usize, options: &ToNormals, scratch: &mut Row) -> Vec<f32> {
    let [across, down] = options.edges;
    let mut inner_row = |y: usize| {
        let mut line = vec![0.0; image.width + 2 * radius];
        image.read_row(y, scratch);
        options.source.pick(scratch, &mut line[radius..]);
        if options.invert {
            line.iter_mut().for_each(|height| *height = 1.0 - *height);
        }
        for x in (0..radius).chain(radius + image.width..line.len()) {
            let (border, opposite) = beyond(across, x as isize - radius as isize, image.width);
            let border = line[radius + border];
            line[x] = opposite.map_or(border, |opposite| 2.0 * border - line[radius + opposite]);
        }
        line
    };
    let (border, opposite) = beyond(down, y, image.height);
    let mut line = inner_row(border);
    if let Some(opposite) = opposite {
        line.iter_mut().zip(inner_row(opposite)).for_each(|(border, opposite)| *border = 2.0 * *border - opposite);
    }
    line
}

/// The index that stands for `index`, and past a clamped border the one to reflect through it, which continues
/// the slope where repeating the border would halve it.
fn beyond(edge: Edge, index: isize, size: usize) -> (usize, Option<usize>) {
    let border = edge.index(index, size);
    let reflects = edge == Edge::Clamp && border as isize != index;
    (border, reflects.then(|| edge.index(2 * border as isize - index, size)))
}

/// Sums `line(d) + sign * line(-d)` with the weight for each distance `d`.
fn convolve<'a>(weights: &[f32], sign: f32, line: impl Fn(isize) -> &'a [f32], sums: &mut [f32]) {
    vectorized!({
        for (sum, centre) in sums.iter_mut().zip(line(0)) {
            *sum = weights[0] * centre;
        }
        for (distance, weight) in (1..).zip(&weights[1..]) {
            for ((sum, after), before) in sums.iter_mut().zip(line(distance)).zip(line(-distance)) {
                *sum += weight * (after + sign * before);
            }
        }
    })
}

/// Turns the rise per texel to the right (in `r`) and downward (in `g`) into normals.
fn slopes_to_texels(r: &mut [f32], g: &mut [f32], b: &mut [f32], white_in_texels: f32, green: Green) {
    let down = if green == Green::Up { white_in_texels } else { -white_in_texels };
    vectorized!(for ((r, g), b) in r.iter_mut().zip(g).zip(b) {
        let (x, y) = (*r * -white_in_texels, *g * down);
        let half_z = 0.5 / (x * x + y * y + 1.0).sqrt();
        (*r, *g, *b) = (x * half_z + 0.5, y * half_z + 0.5, half_z + 0.5);
    })
}
