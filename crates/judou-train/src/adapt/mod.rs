//! Fits a trained model to a domain, from what its user has: terms, labelled text or raw text.

mod check;
mod fit;
mod held_out;
mod labelling;
mod report;
mod settings;

use std::path::PathBuf;

use judou::internals::{Archive, write_terms};
use judou::{Card, Encoding, Entry, Job, Model};

use self::held_out::HeldOut;
pub use self::report::{Example, Measure, Report, Scores};
use self::settings::Teaching;
use crate::corpus::{Corpus, Format, Reading};
use crate::network::stored::read_model;
use crate::{Error, Event, Result, discover, files, load_model};

/// What a model is adapted with. Any of the three kinds of material may be missing.
#[derive(Clone, Debug, Default)]
pub struct Adaptation {
    /// The embedded model or the model file to start from.
    pub from: PathBuf,
    /// User words, which the new model carries.
    pub terms: Vec<Entry>,
    /// Labelled text, wholly or partly annotated.
    pub corpora: Vec<PathBuf>,
    /// Text without labels.
    pub raw: Vec<PathBuf>,
    /// The model that labels `raw`. Without one the model teaches itself, with the words that it discovers.
    pub teacher: Option<PathBuf>,
    /// The format of `corpora`, unless their names give it.
    pub format: Option<Format>,
    /// The encoding of `corpora` and `raw`.
    pub encoding: Encoding,
    /// Lines of TOML that override the training settings.
    pub overrides: Vec<String>,
}

impl Adaptation {
    /// Returns the new model's file, and what became of the adaptation.
    pub fn run(&self, report: impl FnMut(Event<'_>)) -> Result<(Vec<u8>, Report)> {
        let archive = Model::archive(&self.from)?;
        let start = read_model(&archive)?;
        let job = start.card().job;
        let reading = Reading { format: self.format, encoding: self.encoding, ..Reading::new(job) };
        let corpora: Vec<Corpus> =
            self.corpora.iter().map(|path| Corpus::read(path, reading)).collect::<Result<_>>()?;
        corpora.iter().try_for_each(|corpus| check::suits(corpus, job))?;
        let mut labelled = (!corpora.is_empty())
            .then(|| Corpus::joined(&files::names(&self.corpora), corpora.iter()));

        let discovered = self.discover(&start)?;
        let terms: Vec<Entry> =
            start.terms().iter().chain(&discovered).chain(&self.terms).cloned().collect();
        let with_terms = read_model(&Archive::from_bytes(
            archive.name().to_owned(),
            &Self::with_terms(&archive, &terms, start.card())?,
        )?)?;
        let mut self_labelled = None;
        if let Some(teacher) = &self.teacher {
            let teacher = load_model(teacher)?;
            if teacher.card().job != job {
                return Err(
                    judou::Error::WrongJob { wanted: job, found: teacher.card().job }.into()
                );
            }
            labelled = Some(labelling::label(&teacher, &self.raw, self.encoding)?);
        } else if !self.raw.is_empty() {
            self_labelled = Some(labelling::label(&with_terms, &self.raw, self.encoding)?);
        }

        let (labelled, held_out) = labelled
            .map(|corpus| HeldOut::split(corpus, job, self.teacher.is_some()))
            .transpose()?
            .unzip();
        let samples: Vec<String> = match (&held_out, &self_labelled) {
            (Some(held_out), _) => held_out.lines().map(|line| line.text.clone()).collect(),
            (None, Some(corpus)) => corpus
                .lines
                .iter()
                .take(report::MOST_SAMPLES)
                .map(|line| line.text.clone())
                .collect(),
            (None, None) => self
                .terms
                .iter()
                .take(report::MOST_SAMPLES)
                .map(|term| term.word.split_whitespace().collect())
                .collect(),
        };
        let teaching = Teaching { labelled, self_labelled };
        let recipe = settings::recipe(self, &archive, &teaching)?;
        let before = held_out.as_ref().map(|held_out| held_out.score(&start)).transpose()?;
        let untrained =
            held_out.as_ref().map(|held_out| held_out.score(&with_terms)).transpose()?;
        let trained = fit::fit(
            &recipe,
            archive.clone(),
            terms.clone(),
            teaching,
            held_out.as_ref().zip(untrained),
            report,
        )?;

        let after = trained.as_ref().map_or(untrained, |trained| trained.score);
        let scores = held_out.zip(before.zip(after)).map(|(held_out, (before, after))| Scores {
            measure: held_out.measure,
            lines: held_out.lines().count(),
            before,
            after,
        });
        let is_trained = trained.is_some();
        let bytes = match trained {
            Some(trained) => trained.tensors.finish(&recipe.card())?,
            // The weights are as they were, and only their own recipe describes them.
            None => Self::with_terms(
                &archive,
                &terms,
                &Card { recipe: start.card().recipe.clone(), ..recipe.card() },
            )?,
        };
        let adapted = read_model(&Archive::from_bytes("the new model".to_owned(), &bytes)?)?;
        let report = Report {
            scores,
            is_trained,
            terms: self.terms.len(),
            discovered: discovered.len(),
            new_characters: adapted.parts().alphabet.size() - start.parts().alphabet.size(),
            examples: report::examples(&start, &adapted, &samples)?,
        };
        Ok((bytes, report))
    }

    /// The new words of the raw text, if the model is to teach itself.
    fn discover(&self, start: &Model) -> Result<Vec<Entry>> {
        if self.raw.is_empty() || self.teacher.is_some() {
            return Ok(Vec::new());
        }
        if start.card().job != Job::Segment {
            let reason = format!(
                "only a model for `segment` learns from raw text; `{}` needs a corpus or terms",
                start.card().job
            );
            return Err(Error::unusable(self.from.display(), reason));
        }
        if self.raw.iter().any(|path| {
            path.as_os_str() == "-"
                || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
        }) {
            return Err(Error::unusable(
                files::names(&self.raw),
                "raw text is read twice, so it must be a file and not a pipe",
            ));
        }
        let found = discover::Discovery::default().run(start, &self.raw, self.encoding)?;
        Ok(found.into_iter().map(|candidate| Entry::word(candidate.word)).collect())
    }

    /// A model's file with other terms and another card.
    fn with_terms(archive: &Archive, terms: &[Entry], card: &Card) -> Result<Vec<u8>> {
        let mut writer = archive.to_writer();
        write_terms(terms, &mut writer);
        Ok(writer.finish(card)?)
    }
}
