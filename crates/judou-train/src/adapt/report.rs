//! What an adaptation tells its user.

use std::fmt;

use judou::Model;
use serde::Serialize;

use crate::{Result, eval};

const MOST_EXAMPLES: usize = 8;
/// The characters that an example shows before its first change, and after it.
const CONTEXT: (usize, usize) = (12, 20);

/// What became of an adaptation.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Only labelled text gives scores.
    pub scores: Option<Scores>,
    /// Whether the weights differ from those of the starting model.
    pub is_trained: bool,
    /// The terms that were given.
    pub terms: usize,
    /// The words that were found in the raw text, and are now terms too.
    pub discovered: usize,
    /// The characters that the model did not know.
    pub new_characters: usize,
    /// Some of what now comes out otherwise.
    pub examples: Vec<Example>,
}

/// The figures on the held-out lines, in percent.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scores {
    /// What they measure.
    pub measure: Measure,
    /// How many lines were held out.
    pub lines: usize,
    /// Of the starting model.
    pub before: f64,
    /// Of the new one.
    pub after: f64,
}

/// What held-out lines are scored by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The F1 of words.
    WordF1,
    /// The F1 of breaks.
    BreakF1,
    /// The labelled gaps that come out right, where lines are partly annotated.
    GapAccuracy,
    /// The F1 against the teacher's labels.
    Agreement,
}

/// A stretch of text as the two models give it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub struct Example {
    pub before: String,
    pub after: String,
}

pub(super) fn examples(start: &Model, adapted: &Model, samples: &[String]) -> Result<Vec<Example>> {
    let text = samples.join("\n");
    let (before, after) =
        (eval::output(start, false, &text)?, eval::output(adapted, false, &text)?);
    let example = |(before, after): (&str, &str)| {
        let same =
            before.chars().zip(after.chars()).take_while(|(before, after)| before == after).count();
        let excerpt = |line: &str| {
            let characters =
                line.chars().take(same + CONTEXT.1).skip(same.saturating_sub(CONTEXT.0));
            characters
                .filter(|character| !character.is_control())
                .collect::<String>()
                .trim()
                .to_owned()
        };
        Example { before: excerpt(before), after: excerpt(after) }
    };
    let changed = before.lines().zip(after.lines()).filter(|(before, after)| before != after);
    Ok(changed.take(MOST_EXAMPLES).map(example).collect())
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Example { before, after } in &self.examples {
            writeln!(formatter, "- {before}\n+ {after}\n")?;
        }
        if self.examples.is_empty() {
            writeln!(formatter, "Nothing that was tried comes out differently.")?;
        }
        for (name, count) in [
            ("Terms", self.terms),
            ("Discovered words", self.discovered),
            ("New characters", self.new_characters),
        ] {
            if count > 0 {
                writeln!(formatter, "{name}: {count}")?;
            }
        }
        let Some(Scores { measure, lines, before, after }) = self.scores else {
            return writeln!(formatter, "There is no labelled text, so there is no score.");
        };
        let measure = match measure {
            Measure::WordF1 => "Word F1",
            Measure::BreakF1 => "Break F1",
            Measure::GapAccuracy => "Labelled gaps that are right",
            Measure::Agreement => "F1 against the teacher's labels",
        };
        writeln!(
            formatter,
            "{measure} on {lines} held-out lines: {before:.2} before, {after:.2} after"
        )?;
        if !self.is_trained {
            writeln!(
                formatter,
                "Training could not improve on the starting model, so its weights are kept."
            )?;
        }
        if after < before {
            writeln!(formatter, "The terms lower the score: they disagree with the corpus.")?;
        }
        Ok(())
    }
}
