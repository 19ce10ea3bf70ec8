//! What can go wrong in training and evaluation.

/// A result whose error is the trainer's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why training or evaluation could not be done. `name` is the file at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// A file could not be read, parsed or written.
    #[error(transparent)]
    Judou(#[from] judou::Error),
    /// A recipe or a corpus is well formed, but cannot be used.
    #[error("{name}: {reason}")]
    Unusable { name: String, reason: String },
    /// The checkpoint in the output folder belongs to another run.
    #[error("{name} was made with another recipe or other data")]
    OtherRun { name: String },
    /// The loss is no longer a number.
    #[error("training diverged at step {step}: lower the learning rates")]
    Diverged { step: usize },
}

impl Error {
    pub(crate) fn unusable(name: impl ToString, reason: impl ToString) -> Self {
        Self::Unusable { name: name.to_string(), reason: reason.to_string() }
    }
}
