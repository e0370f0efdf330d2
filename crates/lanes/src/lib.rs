//! The number trait that formulas are written over once, and its instances: SIMD [`Lanes`] for the CPU, a
//! [`Scalar`], and a [`wgsl`] recorder for the GPU. Also the run-time choice of instruction set, and
//! memory for the arrays that kernels fill.
//!
//! Everything between [`dispatch!`] and the arithmetic must be `#[inline(always)]`, closures included: a
//! function that is not inlined is compiled for the baseline CPU and runs several times slower.
//!
//! It depends on no other Tangentry crate.

mod level;
mod memory;
mod number;
mod scalar;
mod simd;
mod vector;
pub mod wgsl;

pub use fearless_simd;
pub use level::SimdLevel;
pub use memory::zeros;
pub use number::{Bundle, Condition, Number, Operand};
pub use scalar::Scalar;
pub use simd::Lanes;
pub use vector::V3;
