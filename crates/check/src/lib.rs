//! Says what is wrong with a normal map, from its mesh and its pixels together, and how to repair it.
//!
//! A [`Subject`] goes in, and a [`Report`] of findings and [`Edit`]s comes out. Each map and its `uses` get an
//! `examination`. `mesh` samples the meshes, and `orientation` weighs that with the curl of the pixels. Each of the
//! `rules` diagnoses one family of [`Problem`]s, with a severity that follows its `visibility`. The examination keeps
//! a repair only if the repaired map is judged better, and `wording` makes the sentences. The numbers that decide a
//! finding are in `thresholds`.
//!
//! It reads no files. It may depend on `bake`, and on what that depends on.

mod axes;
mod case;
mod code;
mod collect;
mod diagnosis;
mod edit;
mod examination;
mod finding;
mod inspect;
mod mesh;
mod options;
mod orientation;
mod place;
mod problem;
mod report;
mod rules;
mod statistics;
mod subject;
mod thresholds;
mod uses;
mod visibility;
mod wording;

pub use code::{Certainty, Code, Severity};
pub use collect::group_by;
pub use edit::{Edit, Negation};
pub use finding::{Finding, Question};
pub use inspect::{check_image, check_scene};
pub use mesh::Defect;
pub use options::{CheckOptions, Flipped, Selector, Turned};
pub use place::{MaterialName, Patch, Place};
pub use problem::{EngineDifference, InversionEffect, Problem, TangentFit, Unexamined};
pub use report::{MapVerdict, Report};
pub use rules::object_space_axes;
pub use statistics::{EvidenceSource, SourceVotes, Statistics};
pub use subject::{
    Authority, BrokenLink, Companion, Container, Expectation, ImportSettings, Role, Subject, Surroundings,
};
pub use wording::{convention, counted};
