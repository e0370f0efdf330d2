//! Which trilinear samples make up a filtered one.
//!
//! McCormack and others, "Feline: Fast Elliptical Lines for Anisotropic Texture Mapping", SIGGRAPH 1999. A GPU's
//! own anisotropic filter is not used: it differs from one driver to the next, and Mesa's software one blurs.

use tangentry_lanes::Number;

use crate::Uv;

/// A pixel's footprint in a texture, as evenly spaced samples along its longer side.
#[derive(Clone, Copy, Debug)]
pub struct Footprint<F> {
    /// The mip level of every sample.
    pub level: F,
    /// How many there are.
    pub taps: F,
    /// The weight of each.
    pub share: F,
    middle: [F; 2],
    axis: [F; 2],
}

/// The squared length of a step in texels, or 1 if that is more.
#[inline(always)]
fn squared_texels<F: Number>([u, v]: [F; 2], [width, height]: [F; 2]) -> F {
    (u * width).mul_add(u * width, v * height * (v * height)).at_least(1.0)
}

impl<F: Number> Footprint<F> {
    /// The footprint in a texture of `size` texels. With one tap at most, it is a plain trilinear sample.
    #[inline(always)]
    pub fn new(uv: &Uv<F>, size: [F; 2], most_taps: F) -> Self {
        let (across, down) = (squared_texels(uv.dx, size), squared_texels(uv.dy, size));
        let (long, short) = (across.max(down), across.min(down));
        let taps = ((long / short).sqrt() - 0.25).ceil().at_least(1.0).min(most_taps);
        let (share, along_x) = (taps.recip(), down.less(across));
        let axis = [F::select(along_x, uv.dx[0], uv.dy[0]), F::select(along_x, uv.dx[1], uv.dy[1])];
        Self { level: (long * share * share).max(short).log2() * 0.5, taps, share, middle: uv.at, axis }
    }

    /// The UV of one sample, counting from 0.
    #[inline(always)]
    pub fn tap(&self, index: F) -> [F; 2] {
        let offset = (index + 0.5) * self.share - 0.5;
        [self.axis[0].mul_add(offset, self.middle[0]), self.axis[1].mul_add(offset, self.middle[1])]
    }
}
