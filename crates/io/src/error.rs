//! Failures to read or write a file.

use std::path::PathBuf;

/// A file could not be read, or could not or may not be written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("{0} is not a regular file")]
    NotAFile(PathBuf),
    #[error("{0} is an input; choose another output, or pass --in-place to replace it")]
    WouldReplaceInput(PathBuf),
    #[error("{0} already exists; choose another output, or pass --force to replace it")]
    WouldReplace(PathBuf),
    #[error("two results would both be written to {0}; rename one input, or run them separately")]
    Collision(PathBuf),
}
