//! A study's results, as Markdown.

use std::fmt;

use crate::eval::marks::MarkScores;
use crate::eval::words::{Confusion, WordScores};

#[derive(Default)]
pub(super) struct Table {
    /// Accuracy over characters, then precision, recall and F1.
    rows: Vec<(String, [f64; 4])>,
    /// The commonest errors of the last row, for words.
    errors: Vec<Confusion>,
}

impl Table {
    pub(super) fn add_words(&mut self, name: &str, scores: WordScores) {
        self.rows.push((
            name.to_owned(),
            [scores.char_accuracy, scores.precision, scores.recall, scores.f1],
        ));
        self.errors = scores.errors.into_iter().take(10).collect();
    }

    pub(super) fn add_breaks(&mut self, name: String, scores: &MarkScores) {
        self.rows.push((
            name,
            [
                scores.break_accuracy,
                scores.break_with_end_precision,
                scores.break_with_end_recall,
                scores.break_with_end_f1,
            ],
        ));
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "| model | accuracy | precision | recall | F1 |\n|---|--:|--:|--:|--:|"
        )?;
        for (name, [accuracy, precision, recall, f1]) in &self.rows {
            writeln!(
                formatter,
                "| {} | {accuracy:.2} | {precision:.2} | {recall:.2} | {f1:.2} |",
                cell(name)
            )?;
        }
        if !self.errors.is_empty() {
            writeln!(formatter, "\n| gold | the last model | count |\n|---|---|--:|")?;
        }
        self.errors.iter().try_for_each(|error| {
            writeln!(
                formatter,
                "| {} | {} | {} |",
                cell(&error.gold),
                cell(&error.found),
                error.count
            )
        })
    }
}

/// Text that stays text in a table's cell.
fn cell(text: &str) -> String {
    text.chars()
        .flat_map(|character| {
            "\\|<>[]*_`&".contains(character).then_some('\\').into_iter().chain([character])
        })
        .collect()
}
