//! Any of the three jobs, for callers that learn which only from the model.

use crate::{Entry, Error, Job, Model, Punctuator, Result, Segmenter, Spacer};

/// A [`Segmenter`], a [`Spacer`] or a [`Punctuator`].
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Tool {
    Segmenter(Segmenter),
    Spacer(Spacer),
    Punctuator(Punctuator),
}

impl Tool {
    /// The tool for a model's job, with the default options.
    pub fn new(model: Model) -> Result<Self> {
        Ok(match model.card().job {
            Job::Segment => Self::Segmenter(Segmenter::new(model)?),
            Job::Space => Self::Spacer(Spacer::new(model)?),
            Job::Punctuate => Self::Punctuator(Punctuator::new(model)?),
        })
    }

    /// What it does.
    pub fn job(&self) -> Job {
        match self {
            Self::Segmenter(_) => Job::Segment,
            Self::Spacer(_) => Job::Space,
            Self::Punctuator(_) => Job::Punctuate,
        }
    }

    /// The segmenter, or an error if the model is for another job.
    pub fn segmenter(self) -> Result<Segmenter> {
        match self {
            Self::Segmenter(segmenter) => Ok(segmenter),
            other => Err(Error::WrongJob { wanted: Job::Segment, found: other.job() }),
        }
    }

    /// The spacer, or an error if the model is for another job.
    pub fn spacer(self) -> Result<Spacer> {
        match self {
            Self::Spacer(spacer) => Ok(spacer),
            other => Err(Error::WrongJob { wanted: Job::Space, found: other.job() }),
        }
    }

    /// The punctuator, or an error if the model is for another job.
    pub fn punctuator(self) -> Result<Punctuator> {
        match self {
            Self::Punctuator(punctuator) => Ok(punctuator),
            other => Err(Error::WrongJob { wanted: Job::Punctuate, found: other.job() }),
        }
    }

    /// The same tool with these user words, in place of any given before.
    pub fn user_words(self, entries: impl IntoIterator<Item = Entry>) -> Result<Self> {
        Ok(match self {
            Self::Segmenter(segmenter) => Self::Segmenter(segmenter.user_words(entries)?),
            Self::Spacer(spacer) => Self::Spacer(spacer.user_words(entries)?),
            Self::Punctuator(punctuator) => Self::Punctuator(punctuator.user_words(entries)?),
        })
    }
}
