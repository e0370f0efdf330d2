//! What the user is told of a file that was saved, or of an error.

use std::path::PathBuf;

use crate::Error;

/// What the user was last told. It stays until something replaces it, so no timer wakes the window.
#[derive(Default)]
pub struct Notices {
    pub done: String,
    pub error: Option<String>,
}

impl Notices {
    pub fn report(&mut self, outcome: Result<String, Error>) {
        *self = match outcome {
            Ok(done) => Self { done, error: None },
            Err(error) => Self {
                done: String::new(),
                error: Some(in_words(&error)),
            },
        };
    }

    pub fn report_saved(&mut self, outcome: Result<PathBuf, Error>) {
        self.report(outcome.map(|path| format!("Saved {}", path.display())));
    }
}

/// The window has no way to replace an input or a protected file, so it gives other advice than the command.
fn in_words(error: &Error) -> String {
    use tangentry_io::Error::{WouldReplaceInput, WriteProtected};
    let (path, problem) = match error {
        Error::Job(tangentry_jobs::Error::Io(WouldReplaceInput(path))) => (path, "is one of the files that are open"),
        Error::Job(tangentry_jobs::Error::Io(WriteProtected(path))) => (path, "is write-protected"),
        error => return error.to_string(),
    };
    format!("{} {problem}; save under another name", path.display())
}
