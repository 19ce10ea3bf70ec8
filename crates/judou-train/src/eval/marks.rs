//! Punctuation scores. The mark at a line's end comes for free, so most figures leave it out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use judou::internals::{MARKS, is_break};
use judou::{Job, Punctuator};
use serde::Serialize;

use super::{Tally, aligned, percent};
use crate::Result;
use crate::corpus::{Corpus, Line};
use crate::plot::{self, Panel};

/// The figures for one corpus, in percent.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "precision, recall and F1 of each thing that is explained")]
pub struct MarkScores {
    /// Any of ，。；：？！ at the right place.
    pub break_precision: f64,
    pub break_recall: f64,
    pub break_f1: f64,
    /// The same with the end of each line counted, as papers do.
    pub break_with_end_precision: f64,
    pub break_with_end_recall: f64,
    pub break_with_end_f1: f64,
    /// Characters that are rightly taken to end a sentence or not to.
    pub break_accuracy: f64,
    /// The right mark at the right place, 、 included.
    pub mark_precision: f64,
    pub mark_recall: f64,
    pub mark_f1: f64,
    /// Quotation marks, title marks and brackets.
    pub paired_precision: f64,
    pub paired_recall: f64,
    pub paired_f1: f64,
    /// Each mark on its own.
    pub by_mark: BTreeMap<char, MarkRow>,
    /// Only a model's own marks come with confidences.
    #[serde(flatten)]
    pub calibration: Option<Calibration>,
}

/// The figures for one mark.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs)]
pub struct MarkRow {
    /// How many the gold has.
    pub count: usize,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

/// How well the confidences of the added breaks foretell which are right.
#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    /// The mean distance between confidence and precision over ten bins, from 0 to 1.
    pub calibration_error: f64,
    /// The breaks with a confidence of 0.9 or more, in percent.
    pub confident_breaks: f64,
    /// The mean confidence and the precision of each bin that has breaks.
    pub reliability: Vec<(f64, f64)>,
}

type Marks = BTreeSet<(usize, char)>;

/// A line's marks that part the text, without those at its ends, and its paired marks.
fn marks_of(line: &Line) -> (Marks, Marks) {
    let curly = |mark: char| {
        "「」『』"
            .chars()
            .zip("“”‘’".chars())
            .find(|&(corner, _)| corner == mark)
            .map_or(mark, |(_, curly)| curly)
    };
    let (mut parting, paired): (Marks, Marks) = line
        .marks
        .iter()
        .map(|&(at, mark)| (at, curly(mark)))
        .partition(|(_, mark)| MARKS.contains(mark));
    parting.retain(|&(at, _)| at > 0 && at + 1 < line.labels.len());
    (parting, paired)
}

fn breaks_of(marks: &Marks) -> BTreeSet<usize> {
    marks.iter().filter(|&&(_, mark)| is_break(mark)).map(|&(at, _)| at).collect()
}

/// Scores any tool's output.
pub fn score(gold: &Corpus, found: &Corpus) -> Result<MarkScores> {
    let (mut breaks, mut by_mark) = (Tally::default(), BTreeMap::<char, Tally>::new());
    let pairs = aligned(gold, found)?;
    for &[gold_line, found_line] in &pairs {
        let ((gold_marks, gold_paired), (found_marks, found_paired)) =
            (marks_of(gold_line), marks_of(found_line));
        let (gold_breaks, found_breaks) = (breaks_of(&gold_marks), breaks_of(&found_marks));
        breaks = breaks
            + Tally {
                right: gold_breaks.intersection(&found_breaks).count(),
                gold: gold_breaks.len(),
                found: found_breaks.len(),
            };
        for (gold, found) in [(gold_marks, found_marks), (gold_paired, found_paired)] {
            for place in gold.union(&found) {
                let (is_gold, is_found, tally) = (
                    gold.contains(place),
                    found.contains(place),
                    by_mark.entry(place.1).or_default(),
                );
                *tally = *tally
                    + Tally {
                        right: (is_gold && is_found).into(),
                        gold: is_gold.into(),
                        found: is_found.into(),
                    };
            }
        }
    }
    let total = |is_parting: bool| {
        by_mark
            .iter()
            .filter(|(mark, _)| MARKS.contains(mark) == is_parting)
            .fold(Tally::default(), |sum, (_, &tally)| sum + tally)
    };
    let (marks, paired) = (total(true), total(false));
    let with_end = breaks + Tally { right: pairs.len(), gold: pairs.len(), found: pairs.len() };
    let characters: usize = pairs.iter().map(|[line, _]| line.labels.len() - 1).sum();
    let row = |tally: &Tally| MarkRow {
        count: tally.gold,
        precision: tally.precision(),
        recall: tally.recall(),
        f1: tally.f1(),
    };
    Ok(MarkScores {
        break_precision: breaks.precision(),
        break_recall: breaks.recall(),
        break_f1: breaks.f1(),
        break_with_end_precision: with_end.precision(),
        break_with_end_recall: with_end.recall(),
        break_with_end_f1: with_end.f1(),
        break_accuracy: percent(
            characters + 2 * breaks.right - breaks.gold - breaks.found,
            characters,
        ),
        mark_precision: marks.precision(),
        mark_recall: marks.recall(),
        mark_f1: marks.f1(),
        paired_precision: paired.precision(),
        paired_recall: paired.recall(),
        paired_f1: paired.f1(),
        by_mark: by_mark.iter().map(|(&mark, tally)| (mark, row(tally))).collect(),
        calibration: None,
    })
}

/// Scores what `punctuator` makes of the gold's text, and its confidences.
pub fn score_model(gold: &Corpus, punctuator: &Punctuator) -> Result<MarkScores> {
    let text = gold.bare_text();
    let additions = punctuator.additions(&text);
    let mut judged = Vec::new();
    let (mut remaining, mut start) = (additions.iter().peekable(), 0);
    for line in &gold.lines {
        let (breaks, end) = (breaks_of(&marks_of(line).0), start + line.labels.len() - 1);
        while let Some(addition) = remaining.next_if(|addition| addition.character <= end) {
            if is_break(addition.mark) && addition.character < end {
                judged.push((
                    f64::from(addition.break_confidence),
                    breaks.contains(&(addition.character - start)),
                ));
            }
        }
        start = end + 1;
    }
    let found = Corpus::of_output(&judou::insert(&text, &additions), Job::Punctuate);
    Ok(MarkScores { calibration: Some(Calibration::new(&judged)), ..score(gold, &found)? })
}

impl Calibration {
    fn new(judged: &[(f64, bool)]) -> Self {
        const BINS: usize = 10;
        let mut bins = [(0.0, 0.0, 0.0); BINS];
        for &(confidence, is_right) in judged {
            let (count, confidences, right) =
                &mut bins[((confidence * BINS as f64) as usize).min(BINS - 1)];
            (*count, *confidences, *right) =
                (*count + 1.0, *confidences + confidence, *right + f64::from(is_right));
        }
        let distance: f64 =
            bins.iter().map(|(_, confidences, right)| (confidences - right).abs()).sum();
        Self {
            calibration_error: (1e4 * distance / judged.len().max(1) as f64).round() / 1e4,
            confident_breaks: percent(
                judged.iter().filter(|&&(confidence, _)| confidence >= 0.9).count(),
                judged.len(),
            ),
            reliability: bins
                .iter()
                .filter(|bin| bin.0 > 0.0)
                .map(|(count, confidences, right)| (confidences / count, right / count))
                .collect(),
        }
    }

    /// Saves the reliability plot: precision against confidence, beside the line where they agree.
    pub fn plot(&self, path: &Path, title: &str) -> Result<()> {
        let ideal =
            self.reliability.iter().map(|&(confidence, _)| (confidence, confidence)).collect();
        let curves = vec![("measured", self.reliability.clone()), ("ideal", ideal)];
        plot::save(
            path,
            title,
            &[Panel { x: "confidence of a break", y: "share that is right", curves }],
        )
    }
}

impl fmt::Display for MarkScores {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "        precision  recall      F1   count")?;
        for (name, precision, recall, f1) in [
            ("breaks", self.break_precision, self.break_recall, self.break_f1),
            ("marks", self.mark_precision, self.mark_recall, self.mark_f1),
            ("pairs", self.paired_precision, self.paired_recall, self.paired_f1),
        ] {
            writeln!(formatter, "{name:<8}{precision:>9.2}{recall:>8.2}{f1:>8.2}")?;
        }
        for (mark, MarkRow { count, precision, recall, f1 }) in &self.by_mark {
            let padding = if "“”‘’".contains(*mark) { " " } else { "" };
            writeln!(
                formatter,
                "{mark}{padding}      {precision:>9.2}{recall:>8.2}{f1:>8.2}{count:>8}"
            )?;
        }
        writeln!(
            formatter,
            "\nbreak F1 with line ends  {:>6.2}\nbreak accuracy           {:>6.2}",
            self.break_with_end_f1, self.break_accuracy
        )?;
        self.calibration.iter().try_for_each(|Calibration { calibration_error, confident_breaks, .. }| {
            writeln!(formatter, "calibration error        {calibration_error:>6.4}\nbreaks at 0.9 or more    {confident_breaks:>6.2}")
        })
    }
}
