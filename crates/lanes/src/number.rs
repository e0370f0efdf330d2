//! The number trait.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

/// A 32-bit float, several of them in SIMD lanes, or an expression in a shader.
///
/// Plain `f32` operands go on the right of an operator.
pub trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    /// The result of a comparison.
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;

    /// A switch that is the same for every lane.
    type Toggle: Toggle<Self>;

    /// A constant of the same kind as `self`, whose own value plays no part.
    fn constant(self, value: f32) -> Self;
    /// The smaller of two numbers.
    fn min(self, other: Self) -> Self;
    /// The larger of two numbers.
    fn max(self, other: Self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The least whole number that is no smaller.
    fn ceil(self) -> Self;
    /// Two to this power.
    fn exp2(self) -> Self;
    /// The binary logarithm of a positive number.
    fn log2(self) -> Self;
    /// `self * factor + term`, fused where the CPU can.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// Whether `self < other`; false if either is NaN.
    fn less(self, other: Self) -> Self::Mask;
    /// `yes` where the mask holds and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// `then()` where the mask holds and `otherwise` elsewhere. It is a real branch: skipped when the mask
    /// holds nowhere. Values made inside `then` leave it only through its result.
    fn when<B: Bundle<Self>>(mask: Self::Mask, otherwise: B, then: impl FnOnce() -> B) -> B;

    /// Whether `self < bound`.
    #[inline(always)]
    fn below(self, bound: f32) -> Self::Mask {
        self.less(self.constant(bound))
    }

    /// Whether `self > bound`.
    #[inline(always)]
    fn above(self, bound: f32) -> Self::Mask {
        self.constant(bound).less(self)
    }

    /// `self`, raised to `bound` if it is smaller.
    #[inline(always)]
    fn at_least(self, bound: f32) -> Self {
        self.max(self.constant(bound))
    }

    /// `self`, lowered to `bound` if it is larger.
    #[inline(always)]
    fn at_most(self, bound: f32) -> Self {
        self.min(self.constant(bound))
    }

    /// `self` clamped to 0..=1.
    #[inline(always)]
    fn saturate(self) -> Self {
        self.at_least(0.0).at_most(1.0)
    }

    /// `1 - self`.
    #[inline(always)]
    fn complement(self) -> Self {
        self.constant(1.0) - self
    }

    /// `1 / self`.
    #[inline(always)]
    fn recip(self) -> Self {
        self.constant(1.0) / self
    }

    /// The blend from `self` at `t = 0` to `other` at `t = 1`.
    #[inline(always)]
    fn mix(self, other: Self, t: Self) -> Self {
        (other - self).mul_add(t, self)
    }

    /// `self` to a power. A base of zero or less counts as a tiny positive one.
    #[inline(always)]
    fn pow(self, exponent: Self) -> Self {
        (self.at_least(1e-30).log2() * exponent).exp2()
    }
}

/// A run-time switch: a `bool` on the CPU, and a uniform condition in a shader.
pub trait Toggle<F>: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// `then()` if the switch is on, and `otherwise` if it is off. See [`when!`](crate::when).
    fn when<B: Bundle<F>>(self, otherwise: B, then: impl FnOnce() -> B) -> B;
}

impl<F> Toggle<F> for bool {
    #[inline(always)]
    fn when<B: Bundle<F>>(self, otherwise: B, then: impl FnOnce() -> B) -> B {
        if self { then() } else { otherwise }
    }
}

/// `when!(F, toggle, otherwise, then)` evaluates `then` only if the [`Toggle`] of the number type `F` is on.
#[macro_export]
macro_rules! when {
    ($number:ty, $toggle:expr, $otherwise:expr, $then:expr) => {
        $crate::Toggle::<$number>::when(
            $toggle,
            $otherwise,
            #[inline(always)]
            || $then,
        )
    };
}

/// A fixed group of numbers, which a branch or a loop can carry.
pub trait Bundle<F>: Copy {
    /// Combines the numbers of two bundles pairwise, always in the same order.
    fn zip(self, other: Self, combine: impl Fn(F, F) -> F + Copy) -> Self;
}

impl<F: Number> Bundle<F> for F {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(F, F) -> F + Copy) -> Self {
        combine(self, other)
    }
}

impl<F: Number, A: Bundle<F>, B: Bundle<F>> Bundle<F> for (A, B) {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(F, F) -> F + Copy) -> Self {
        (self.0.zip(other.0, combine), self.1.zip(other.1, combine))
    }
}

impl<F: Number, const N: usize> Bundle<F> for [F; N] {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(F, F) -> F + Copy) -> Self {
        for index in 0..N {
            self[index] = combine(self[index], other[index]);
        }
        self
    }
}

/// Implements the operators of [`Number`] for a newtype whose field has them.
macro_rules! forward_operators {
    ([$($generics:tt)*] $type:ty) => {
        $crate::number::forward_operators!([$($generics)*] $type, Add add);
        $crate::number::forward_operators!([$($generics)*] $type, Sub sub);
        $crate::number::forward_operators!([$($generics)*] $type, Mul mul);
        $crate::number::forward_operators!([$($generics)*] $type, Div div);
        impl<$($generics)*> std::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }
    };
    ([$($generics:tt)*] $type:ty, $trait:ident $method:ident) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::ops::$trait::$method(self.0, other.0))
            }
        }
        impl<$($generics)*> std::ops::$trait<f32> for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(std::ops::$trait::$method(self.0, other))
            }
        }
    };
}
pub(crate) use forward_operators;
