//! Why an image could not be read, made or written.

/// Why an image could not be read, made or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] tangentry_io::Error),
    #[error("{name}: {cause}")]
    OverLimit { name: String, cause: tangentry_io::OverLimit },
    #[error("{name} is not a readable image: {cause}")]
    Unreadable { name: String, cause: String },
}
