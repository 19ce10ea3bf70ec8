//! Scores a model, or any other tool's output, against a gold corpus.

pub mod distance;
pub mod marks;
pub mod words;

use std::fmt;

use judou::{Job, Model, Tool};
use serde::Serialize;

use self::marks::MarkScores;
use self::words::{Scoring, WordScores};
use crate::corpus::{Corpus, Line};
use crate::{Error, Result};

/// The figures of any job.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Scores {
    Words(WordScores),
    Marks(MarkScores),
}

impl Scores {
    /// Scores another tool's output. Only words have a use for `scoring`.
    pub fn of_output(
        job: Job,
        gold: &Corpus,
        found: &Corpus,
        scoring: Scoring<'_>,
    ) -> Result<Self> {
        Ok(match job {
            Job::Punctuate => Self::Marks(marks::score(gold, found)?),
            _ => Self::Words(words::score(gold, found, scoring)?),
        })
    }

    /// Scores what a tool makes of the gold's text, with its spaces or marks taken out.
    pub fn of_tool(tool: &Tool, gold: &Corpus, scoring: Scoring<'_>) -> Result<Self> {
        if let Tool::Punctuator(punctuator) = tool {
            return Ok(Self::Marks(marks::score_model(gold, punctuator)?));
        }
        let found = Corpus::of_output(&printed(tool, &gold.bare_text()), tool.job());
        Self::of_output(tool.job(), gold, &found, scoring)
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(scores) => scores.fmt(formatter),
            Self::Marks(scores) => scores.fmt(formatter),
        }
    }
}

fn printed(tool: &Tool, text: &str) -> String {
    match tool {
        Tool::Segmenter(segmenter) => words::segmented(segmenter, text),
        Tool::Spacer(spacer) => spacer.space(text),
        Tool::Punctuator(punctuator) => punctuator.punctuate(text),
    }
}

/// What a model's command prints for a text.
pub(crate) fn output(model: &Model, split_names: bool, text: &str) -> Result<String> {
    Ok(match Tool::new(model.clone())? {
        Tool::Segmenter(segmenter) => words::segmented(&segmenter.split_names(split_names), text),
        other => printed(&other, text),
    })
}

/// The F1 of words, or of breaks for `punctuate`.
pub(crate) fn f1(job: Job, gold: &Corpus, split_names: bool, found: &Corpus) -> Result<f64> {
    Ok(match Scores::of_output(job, gold, found, Scoring { split_names, ..Scoring::default() })? {
        Scores::Words(scores) => scores.f1,
        Scores::Marks(scores) => scores.break_f1,
    })
}

/// Counts of things that were to be found, and of those that were.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    right: usize,
    gold: usize,
    found: usize,
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            right: self.right + other.right,
            gold: self.gold + other.gold,
            found: self.found + other.found,
        }
    }
}

impl Tally {
    fn precision(self) -> f64 {
        percent(self.right, self.found)
    }

    fn recall(self) -> f64 {
        percent(self.right, self.gold)
    }

    fn f1(self) -> f64 {
        percent(2 * self.right, self.gold + self.found)
    }
}

/// To two decimals, as scores are published.
pub(crate) fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { (10_000.0 * part as f64 / whole as f64).round_ties_even() / 100.0 }
}

/// Checks that two corpora hold the same text, line by line. Blank lines do not count.
fn aligned<'a>(gold: &'a Corpus, found: &'a Corpus) -> Result<Vec<[&'a Line; 2]>> {
    let [gold_lines, found_lines] = [gold, found]
        .map(|corpus| corpus.lines.iter().filter(|line| !line.text.is_empty()).collect::<Vec<_>>());
    if let Some((expected, line)) =
        gold_lines.iter().zip(&found_lines).find(|(gold, found)| gold.text != found.text)
    {
        return Err(found.fault(
            line,
            format!("the characters differ from those of {}:{}", gold.name, expected.number),
        ));
    }
    if gold_lines.len() != found_lines.len() {
        let reason = format!(
            "it has {} lines of text, and {} has {}",
            found_lines.len(),
            gold.name,
            gold_lines.len()
        );
        return Err(Error::unusable(&found.name, reason));
    }
    if gold_lines.is_empty() {
        return Err(Error::unusable(&gold.name, "there is no text in it"));
    }
    Ok(gold_lines.into_iter().zip(found_lines).map(Into::into).collect())
}
