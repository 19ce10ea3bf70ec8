//! Everything that can go wrong. Only reading and loading can: a loaded model never fails.

use std::io;

use crate::Job;

/// A result whose error is judou's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a text, dictionary or model could not be used. `name` is the file's path or a stand-in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum Error {
    /// The system refused a read or a write.
    #[error("{name}: {cause}")]
    Io { name: String, cause: io::Error },
    /// The bytes are not text in the encoding that they were read in.
    #[error("{name}:{line}: the text is not valid {encoding}")]
    Encoding { name: String, line: usize, encoding: &'static str },
    /// No encoding has this label.
    #[error("unknown encoding {label:?}: try utf-8, gb18030, big5, euc-kr, utf-16le or utf-16be")]
    UnknownEncoding { label: String },
    /// A line does not follow its file's format.
    #[error("{name}:{line}: {reason}")]
    Line { name: String, line: usize, reason: String },
    /// A book is too large, or its encoding cannot hold the marks.
    #[error("{name}: {reason}")]
    Book { name: String, reason: String },
    /// A user word cannot be used.
    #[error("bad user word: {reason}")]
    Word { reason: String },
    /// A proofreader's correction cannot be used.
    #[error("the correction at {place} holds what `{job}` never puts in a gap")]
    Correction { place: usize, job: Job },
    /// The file is not a model or checkpoint, or is damaged.
    #[error("{name}: damaged, or not made by judou ({reason})")]
    Damaged { name: String, reason: String },
    /// The file comes from a later release.
    #[error("{name}: format version {version} needs a newer judou")]
    NewerFormat { name: String, version: u64 },
    /// Neither an embedded model nor a file has this name.
    #[error("{name}: no such file, and no embedded model of that name (embedded: {embedded})")]
    UnknownModel { name: String, embedded: String },
    /// The model is a float network that only the trainer runs.
    #[error("{name}: a research model, which needs the crate judou-train")]
    ResearchModel { name: String },
    /// The model was trained for another job.
    #[error("this is a model for `{found}`, not for `{wanted}`")]
    WrongJob { wanted: Job, found: Job },
}

impl Error {
    /// Attaches a file's name to its I/O errors: `.map_err(Error::io(path.display()))`.
    pub fn io(name: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { name: name.to_string(), cause }
    }
}
