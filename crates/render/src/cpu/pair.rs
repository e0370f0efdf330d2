//! Two registers as one number.
//!
//! Lighting is a long chain of steps that each wait for the last. With two such chains interleaved, the processor has
//! other work meanwhile.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use tangentry_lanes::fearless_simd::prelude::*;
use tangentry_lanes::{Bundle, Lanes, Number, Operand, V3};

#[derive(Clone, Copy)]
pub(super) struct Pair<T>(pub T, pub T);

impl<T: Copy> Pair<T> {
    #[inline(always)]
    pub fn of_vectors(first: V3<T>, second: V3<T>) -> V3<Self> {
        V3 {
            x: Self(first.x, second.x),
            y: Self(first.y, second.y),
            z: Self(first.z, second.z),
        }
    }

    #[inline(always)]
    pub fn of_arrays<const N: usize>(first: [T; N], second: [T; N]) -> [Self; N] {
        let mut pairs = [Self(first[0], second[0]); N];
        for index in 1..N {
            pairs[index] = Self(first[index], second[index]);
        }
        pairs
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<T: $trait<Output = T>> $trait for Pair<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl<T: $trait<f32, Output = T>> $trait<f32> for Pair<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(self.0.$method(other), self.1.$method(other))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div, BitAnd bitand, BitOr bitor);

macro_rules! unary {
    ($($method:ident),*) => {$(
        #[inline(always)]
        fn $method(self) -> Self {
            Self(self.0.$method(), self.1.$method())
        }
    )*};
}

impl<T: Neg<Output = T>> Neg for Pair<T> {
    type Output = Self;
    unary!(neg);
}

impl<T: Not<Output = T>> Not for Pair<T> {
    type Output = Self;
    unary!(not);
}

impl<S: Simd> Number for Pair<Lanes<S>> {
    type Mask = Pair<S::mask32s>;
    type Condition = bool;

    unary!(abs, sqrt, ceil, exp2, log2);

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(self.0.constant(value), self.0.constant(value))
    }

    #[inline(always)]
    fn min(self, other: impl Operand<Self>) -> Self {
        let other = other.into_number(self);
        Self(self.0.min(other.0), self.1.min(other.1))
    }

    #[inline(always)]
    fn max(self, other: impl Operand<Self>) -> Self {
        let other = other.into_number(self);
        Self(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0.mul_add(factor.0, term.0), self.1.mul_add(factor.1, term.1))
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self::Mask {
        Pair(self.0.less(other.0), self.1.less(other.1))
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(Lanes::select(mask.0, yes.0, no.0), Lanes::select(mask.1, yes.1, no.1))
    }

    #[inline(always)]
    fn when<B: Bundle<Self>>(mask: Self::Mask, then: impl FnOnce() -> B, otherwise: B) -> B {
        if (mask.0 | mask.1).all_false() {
            return otherwise;
        }
        then().zip(
            otherwise,
            #[inline(always)]
            |yes, no| Self::select(mask, yes, no),
        )
    }

    fn repeat_while<B: Bundle<Self>>(_: u32, _: B, _: impl Fn(B) -> Self::Mask, _: impl Fn(B) -> B) -> B {
        unreachable!("only parallax loops, and it is never lit in pairs")
    }
}
