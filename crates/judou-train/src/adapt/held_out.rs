//! The part of a user's corpus that is kept from training, to tell whether training helps.

use judou::{Job, Model};

use super::Measure;
use crate::corpus::{Corpus, Label, Line};
use crate::{Error, Result, eval};

const FEWEST_LINES: usize = 20;
/// A tenth of the lines is held out, or less where that would pass this many characters.
const MOST_CHARACTERS: usize = 20_000;

pub(super) struct HeldOut {
    corpus: Corpus,
    job: Job,
    pub(super) measure: Measure,
}

impl HeldOut {
    /// Returns the rest, which has no copy of a held-out line, and the held-out part.
    pub(super) fn split(
        mut corpus: Corpus,
        job: Job,
        is_model_labelled: bool,
    ) -> Result<(Corpus, Self)> {
        corpus.lines.retain(|line| line.labels.iter().any(|&label| label != Label::UNKNOWN));
        let mut texts: Vec<&str> = corpus.lines.iter().map(|line| line.text.as_str()).collect();
        texts.sort_unstable_by_key(|text| (crc32fast::hash(text.as_bytes()), *text));
        texts.dedup();
        if texts.len() < FEWEST_LINES {
            let reason = format!(
                "{} different labelled lines are too few to learn from: {FEWEST_LINES} are needed, and 200 work well",
                texts.len()
            );
            return Err(Error::unusable(&corpus.name, reason));
        }
        let mut characters = 0;
        let has_room = |text: &&&str| {
            let before = characters;
            characters += text.chars().count();
            before < MOST_CHARACTERS
        };
        let chosen = texts[..texts.len() / 10].iter().take_while(has_room);
        let chosen: rustc_hash::FxHashSet<String> = chosen.map(|&text| text.to_owned()).collect();
        let held: Vec<Line> =
            corpus.lines.extract_if(.., |line| chosen.contains(&line.text)).collect();
        let measure = match job {
            _ if is_model_labelled => Measure::Agreement,
            _ if !held.iter().all(Line::is_whole) => Measure::GapAccuracy,
            Job::Punctuate => Measure::BreakF1,
            Job::Segment | Job::Space => Measure::WordF1,
        };
        let held_out =
            Self { corpus: Corpus { name: corpus.name.clone(), lines: held }, job, measure };
        Ok((corpus, held_out))
    }

    pub(super) fn lines(&self) -> &[Line] {
        &self.corpus.lines
    }

    /// Corrections seldom foretell each other, so those are worth learning if they do no harm.
    pub(super) fn is_gain(&self, before: f64, after: f64) -> bool {
        after > before || self.measure == Measure::GapAccuracy && after == before
    }

    pub(super) fn score(&self, model: &Model) -> Result<f64> {
        let found =
            Corpus::of_output(&eval::output(model, false, &self.corpus.bare_text())?, self.job);
        if self.measure != Measure::GapAccuracy {
            return eval::f1(self.job, &self.corpus, false, &found);
        }
        let pairs = self
            .lines()
            .iter()
            .zip(&found.lines)
            .flat_map(|(gold, found)| gold.labels.iter().zip(&found.labels));
        let (mut right, mut labelled) = (0, 0);
        for (&gold, &found) in
            pairs.filter(|&(&gold, &found)| gold != Label::UNKNOWN && found != Label::UNKNOWN)
        {
            labelled += 1;
            right += usize::from(if self.job == Job::Punctuate {
                gold.mark() == found.mark()
            } else {
                gold == found
            });
        }
        Ok(eval::percent(right, labelled))
    }
}
