//! A [`Number`] whose operators write WGSL: running a formula on it records that formula as a shader.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display, Write};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use crate::{Bundle, Condition, Number, Operand};

/// The body of one WGSL function, as far as it has been recorded.
#[derive(Debug, Default)]
pub struct Recorder {
    text: RefCell<String>,
    names: Cell<u32>,
}

/// A named value in the recorded function. It displays as its name.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    recorder: &'a Recorder,
    name: u32,
}

impl Recorder {
    /// Records a statement.
    pub fn line(&self, statement: impl Display) {
        writeln!(self.text.borrow_mut(), "    {statement}").expect("a string takes any text");
    }

    /// Gives an expression a name.
    pub fn value(&self, expression: impl Display) -> Value<'_> {
        self.declare("let", expression)
    }

    /// Records a loop that runs `count` times and carries a bundle from each iteration to the next.
    pub fn repeat<'a, B: Bundle<Value<'a>>>(
        &'a self,
        count: Value<'a>,
        start: B,
        body: impl FnOnce(Value<'a>, B) -> B,
    ) -> B {
        let carried = self.variables(start);
        let index = self.declare("var", "0u");
        self.line(format_args!("for (; {index} < u32({count}); {index}++) {{"));
        self.close_block(carried, body(index, carried))
    }

    /// The recorded statements.
    pub fn text(&self) -> String {
        self.text.borrow().clone()
    }

    fn declare(&self, keyword: &str, expression: impl Display) -> Value<'_> {
        let value = Value {
            recorder: self,
            name: self.names.replace(self.names.get() + 1),
        };
        self.line(format_args!("{keyword} {value} = {expression};"));
        value
    }

    fn variables<'a, B: Bundle<Value<'a>>>(&'a self, values: B) -> B {
        values.zip(values, |value, _| self.declare("var", value))
    }

    fn close_block<'a, B: Bundle<Value<'a>>>(&'a self, variables: B, results: B) -> B {
        // A result may itself be one of the variables, so read them all before assigning any.
        let results = results.zip(results, |result, _| self.value(result));
        variables.zip(results, |variable, result| {
            self.line(format_args!("{variable} = {result};"));
            variable
        });
        self.line("}");
        variables
    }
}

impl<'a> Value<'a> {
    fn with(self, expression: impl Display) -> Value<'a> {
        self.recorder.value(expression)
    }
}

impl Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "v{}", self.name)
    }
}

macro_rules! binary {
    ($($trait:ident $method:ident $symbol:literal $($scalar:ty)?),*) => {$(
        impl $trait for Value<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.with(format_args!("{self} {} {other}", $symbol))
            }
        }
        $(impl $trait<$scalar> for Value<'_> {
            type Output = Self;
            fn $method(self, other: $scalar) -> Self {
                self.$method(self.constant(other))
            }
        })?
    )*};
}
binary!(Add add "+" f32, Sub sub "-" f32, Mul mul "*" f32, Div div "/" f32, BitAnd bitand "&", BitOr bitor "|");

impl Neg for Value<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.with(format_args!("-{self}"))
    }
}

impl Not for Value<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.with(format_args!("!{self}"))
    }
}

macro_rules! built_in {
    ($($method:ident($($argument:ident),*) $call:literal),*) => {$(
        fn $method(self $(, $argument: Self)*) -> Self {
            self.with(format_args!($call, self $(, $argument)*))
        }
    )*};
}

impl<'a> Number for Value<'a> {
    type Mask = Self;
    type Condition = Bool<'a>;

    built_in!(
         abs() "abs({})", sqrt() "sqrt({})", exp2() "exp2({})",
        ceil() "ceil({})", log2() "log2({})", mul_add(factor, term) "{} * {} + {}", less(other) "{} < {}"
    );

    fn min(self, other: impl Operand<Self>) -> Self {
        self.with(format_args!("min({self}, {})", other.into_number(self)))
    }

    fn max(self, other: impl Operand<Self>) -> Self {
        self.with(format_args!("max({self}, {})", other.into_number(self)))
    }

    fn constant(self, value: f32) -> Self {
        self.with(format_args!("{value:e}f"))
    }

    fn select(mask: Self, yes: Self, no: Self) -> Self {
        mask.with(format_args!("select({no}, {yes}, {mask})"))
    }

    fn when<B: Bundle<Self>>(mask: Self, then: impl FnOnce() -> B, otherwise: B) -> B {
        let results = mask.recorder.variables(otherwise);
        mask.recorder.line(format_args!("if {mask} {{"));
        mask.recorder.close_block(results, then())
    }

    fn repeat_while<B: Bundle<Self>>(limit: u32, start: B, goes_on: impl Fn(B) -> Self, step: impl Fn(B) -> B) -> B {
        let first = goes_on(start);
        let recorder = first.recorder;
        recorder.repeat(first.constant(limit as f32), start, |_, carried| {
            recorder.line(format_args!("if !{} {{ break; }}", goes_on(carried)));
            step(carried)
        })
    }
}

/// The recorder's [`Condition`].
#[derive(Clone, Copy, Debug)]
pub enum Bool<'a> {
    /// Known while recording, so that only the branch that is taken is recorded.
    Constant(bool),
    /// Worked out when the shader runs.
    Dynamic(Value<'a>),
}

impl BitAnd for Bool<'_> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        match (self, other) {
            (Self::Dynamic(a), Self::Dynamic(b)) => Self::Dynamic(a & b),
            (Self::Constant(true), rest) | (rest, Self::Constant(true)) => rest,
            _ => Self::Constant(false),
        }
    }
}

impl BitOr for Bool<'_> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl Not for Bool<'_> {
    type Output = Self;
    fn not(self) -> Self {
        match self {
            Self::Constant(on) => Self::Constant(!on),
            Self::Dynamic(on) => Self::Dynamic(!on),
        }
    }
}

impl<'a> Condition<Value<'a>> for Bool<'a> {
    fn when<B: Bundle<Value<'a>>>(self, then: impl FnOnce() -> B, otherwise: B) -> B {
        match self {
            Self::Constant(on) => Condition::<Value>::when(on, then, otherwise),
            Self::Dynamic(on) => Value::when(on, then, otherwise),
        }
    }
}
