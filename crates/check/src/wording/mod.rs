//! All the English: what is wrong, what that looks like, and what to do.

mod engines;
mod lists;
mod problems;
mod remarks;

pub use lists::{convention, counted};
pub(crate) use problems::Words;
pub(crate) use remarks::{FAINT, FIXABLE, advice, assumed, either_channel, evidence};
