//! Poisson's equation on a grid, solved in the basis that makes its five-point Laplacian diagonal: Fourier along
//! an axis that wraps, and cosine along one that ends.
//!
//! The cosine transform is one real FFT of reordered values: Makhoul, "A Fast Cosine Transform in One and Two
//! Dimensions" (1980).

use std::f64::consts::PI;
use std::sync::Arc;

use rayon::prelude::*;
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::{Edge, Image, orient};

/// The field `h` of mean zero for which `screening * h - ∇²h` is `source`. Both are grey float images.
pub(super) fn solve(mut source: Image, edges: [Edge; 2], screening: f32) -> Image {
    let (across, down) = (Transform::new(source.width, edges[0]), Transform::new(source.height, edges[1]));
    let scale = 1.0 / (source.width * source.height) as f32;
    across.each_line(&mut source, |_, line, buffers| across.forward(line, buffers));
    let mut columns = orient::transposed(source);
    down.each_line(&mut columns, |x, line, buffers| {
        down.forward(line, buffers);
        for (value, eigenvalue) in line.iter_mut().zip(&down.eigenvalues) {
            let laplacian = across.eigenvalues[x] + eigenvalue;
            *value *= if laplacian > 0.0 { scale / (laplacian + screening) } else { 0.0 };
        }
        down.inverse(line, buffers);
    });
    let mut solution = orient::transposed(columns);
    across.each_line(&mut solution, |_, line, buffers| across.inverse(line, buffers));
    solution
}

/// A transform of real lines to real coefficients. There and back multiplies by the length.
struct Transform {
    length: usize,
    to_spectrum: Arc<dyn RealToComplex<f32>>,
    from_spectrum: Arc<dyn ComplexToReal<f32>>,
    /// Where each value goes in the FFT's input.
    order: Vec<usize>,
    /// What each frequency is multiplied by.
    twiddles: Vec<Complex32>,
    /// Of the negated second difference, for each coefficient.
    eigenvalues: Vec<f32>,
}

struct Buffers {
    real: Vec<f32>,
    spectrum: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Transform {
    fn new(length: usize, edge: Edge) -> Self {
        let wraps = edge == Edge::Wrap;
        let angle = |index: usize| PI * index as f64 / if wraps { length } else { 2 * length } as f64;
        let place = |at: usize| if at.is_multiple_of(2) { at / 2 } else { length - 1 - at / 2 };
        let twiddle = |index| Complex32::cis(if wraps { 0.0 } else { -angle(index) as f32 });
        let mut planner = RealFftPlanner::new();
        Self {
            length,
            to_spectrum: planner.plan_fft_forward(length),
            from_spectrum: planner.plan_fft_inverse(length),
            order: (0..length).map(|at| if wraps { at } else { place(at) }).collect(),
            twiddles: (0..=length / 2).map(twiddle).collect(),
            eigenvalues: (0..length).map(|index| (2.0 * angle(index).sin()).powi(2) as f32).collect(),
        }
    }

    fn each_line(&self, image: &mut Image, change: impl Fn(usize, &mut [f32], &mut Buffers) + Sync) {
        let scratch = self.to_spectrum.get_scratch_len().max(self.from_spectrum.get_scratch_len());
        let buffers = || Buffers {
            real: self.to_spectrum.make_input_vec(),
            spectrum: self.to_spectrum.make_output_vec(),
            scratch: vec![Complex32::ZERO; scratch],
        };
        let lines = image.floats_mut().par_chunks_mut(self.length).enumerate();
        lines.for_each_init(buffers, |buffers, (index, line)| change(index, line, buffers));
    }

    /// Frequency `k` leaves its real part at `k`, and its negated imaginary part at `length - k`.
    fn forward(&self, line: &mut [f32], Buffers { real, spectrum, scratch }: &mut Buffers) {
        line.iter().zip(&self.order).for_each(|(&value, &place)| real[place] = value);
        self.to_spectrum.process_with_scratch(real, spectrum, scratch).expect("the buffers were made for this plan");
        for (index, (value, twiddle)) in spectrum.iter().zip(&self.twiddles).enumerate() {
            let value = value * twiddle;
            line[(self.length - index) % self.length] = -value.im;
            line[index] = value.re;
        }
    }

    fn inverse(&self, line: &mut [f32], Buffers { real, spectrum, scratch }: &mut Buffers) {
        for (index, (value, twiddle)) in spectrum.iter_mut().zip(&self.twiddles).enumerate() {
            *value = Complex32::new(line[index], -line[(self.length - index) % self.length]) * twiddle.conj();
        }
        // The first frequency of a real line is real, and so is the last if the length is even.
        spectrum[0].im = 0.0;
        if self.length.is_multiple_of(2) {
            spectrum[self.length / 2].im = 0.0;
        }
        self.from_spectrum.process_with_scratch(spectrum, real, scratch).expect("the buffers were made for this plan");
        line.iter_mut().zip(&self.order).for_each(|(value, &place)| *value = real[place]);
    }
}
