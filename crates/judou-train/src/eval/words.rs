//! Word scores. A word is right when both of its ends are.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt;

use judou::Segmenter;
use serde::Serialize;

use super::{Tally, aligned, percent};
use crate::Result;
use crate::corpus::Corpus;

/// The figures for one corpus, in percent.
#[derive(Clone, Debug, Serialize)]
pub struct WordScores {
    /// Right words among those found.
    pub precision: f64,
    /// Right words among the gold's.
    pub recall: f64,
    /// Their harmonic mean.
    pub f1: f64,
    /// Characters that are rightly taken to start a word or not to.
    pub char_accuracy: f64,
    /// Given a list of known words, the figures for those in it and out of it.
    #[serde(flatten)]
    pub vocabulary: Option<VocabularyScores>,
    /// Every kind of error, the commonest first.
    pub errors: Vec<Confusion>,
}

/// Recall in and out of a vocabulary, in percent.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct VocabularyScores {
    /// Gold words that are out of the vocabulary.
    pub oov_rate: f64,
    /// The recall of those.
    pub oov_recall: f64,
    /// The recall of the others.
    pub iv_recall: f64,
}

/// A stretch of text that was cut wrongly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Confusion {
    /// Its gold words.
    pub gold: String,
    /// The words found.
    pub found: String,
    /// How often it happened.
    pub count: usize,
}

/// A text with a space between any two words that touch.
pub(crate) fn segmented(segmenter: &Segmenter, text: &str) -> String {
    let (mut spaced, mut end) = (String::new(), 0);
    segmenter.for_each(text, |token| {
        let between =
            if end > 0 && end == token.bytes.start { " " } else { &text[end..token.bytes.start] };
        spaced.extend([between, token.text]);
        end = token.bytes.end;
    });
    spaced + &text[end..]
}

/// How words are scored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scoring<'a> {
    /// Whether the gaps that the gold marks inside names are boundaries.
    pub split_names: bool,
    /// The vocabulary, for the recall in it and out of it.
    pub known: Option<&'a HashSet<String>>,
    /// A word of three characters is right whole or split, if its longer part is one of these.
    pub lenient: Option<&'a HashSet<String>>,
}

impl Scoring<'_> {
    fn forgives(self, gold: &[&str], found: &[&str]) -> bool {
        let (([whole], parts @ [_, _]) | (parts @ [_, _], [whole])) = (gold, found) else {
            return false;
        };
        let is_listed = |part: &&str| {
            part.chars().count() == 2 && self.lenient.is_some_and(|words| words.contains(*part))
        };
        whole.chars().count() == 3
            && whole.chars().all(char::is_alphabetic)
            && parts.iter().any(is_listed)
    }
}

/// Scores `found`.
pub fn score(gold: &Corpus, found: &Corpus, scoring: Scoring<'_>) -> Result<WordScores> {
    let Scoring { split_names, known, .. } = scoring;
    let (mut words, mut unknown) = (Tally::default(), Tally::default());
    let (mut characters, mut wrong_characters) = (0, 0);
    let mut errors = HashMap::<(String, String), usize>::new();
    for [gold_line, found_line] in aligned(gold, found)? {
        let partial = "a partly annotated line cannot be scored";
        let gold_words =
            gold_line.words(split_names).ok_or_else(|| gold.fault(gold_line, partial))?;
        let found_words = found_line.words(true).ok_or_else(|| found.fault(found_line, partial))?;
        characters += gold_line.labels.len() - 1;
        for (gold_part, found_part) in stretches(&gold_words, &found_words) {
            let found_part =
                if scoring.forgives(gold_part, found_part) { gold_part } else { found_part };
            let right = usize::from(gold_part == found_part);
            words = words
                + Tally {
                    right: right * gold_part.len(),
                    gold: gold_part.len(),
                    found: found_part.len(),
                };
            let new = gold_part
                .iter()
                .filter(|&&word| known.is_some_and(|known| !known.contains(word)))
                .count();
            unknown = unknown + Tally { right: right * new, gold: new, found: 0 };
            if right == 0 {
                wrong_characters += gold_part.len() + found_part.len() - 2;
                *errors.entry((gold_part.join(" "), found_part.join(" "))).or_default() += 1;
            }
        }
    }
    let mut errors: Vec<Confusion> =
        errors.into_iter().map(|((gold, found), count)| Confusion { gold, found, count }).collect();
    errors.sort_by(|a, b| {
        (Reverse(a.count), &a.gold, &a.found).cmp(&(Reverse(b.count), &b.gold, &b.found))
    });
    Ok(WordScores {
        precision: words.precision(),
        recall: words.recall(),
        f1: words.f1(),
        char_accuracy: percent(characters - wrong_characters, characters),
        vocabulary: known.map(|_| VocabularyScores {
            oov_rate: percent(unknown.gold, words.gold),
            oov_recall: unknown.recall(),
            iv_recall: percent(words.right - unknown.right, words.gold - unknown.gold),
        }),
        errors,
    })
}

/// Cuts two segmentations of one text at the boundaries that they share.
fn stretches<'a>(
    mut gold: &'a [&'a str],
    mut found: &'a [&'a str],
) -> impl Iterator<Item = (&'a [&'a str], &'a [&'a str])> {
    std::iter::from_fn(move || {
        let (mut gold_bytes, mut found_bytes) = (gold.first()?.len(), found.first()?.len());
        let (mut gold_count, mut found_count) = (1, 1);
        while gold_bytes != found_bytes {
            if gold_bytes < found_bytes {
                gold_bytes += gold.get(gold_count)?.len();
                gold_count += 1;
            } else {
                found_bytes += found.get(found_count)?.len();
                found_count += 1;
            }
        }
        gold.split_off(..gold_count).zip(found.split_off(..found_count))
    })
}

impl fmt::Display for WordScores {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut figures = vec![
            ("precision", self.precision),
            ("recall", self.recall),
            ("F1", self.f1),
            ("character accuracy", self.char_accuracy),
        ];
        if let Some(scores) = self.vocabulary {
            figures.extend([
                ("OOV rate", scores.oov_rate),
                ("OOV recall", scores.oov_recall),
                ("IV recall", scores.iv_recall),
            ]);
        }
        figures
            .iter()
            .try_for_each(|(name, figure)| writeln!(formatter, "{name:<20}{figure:>6.2}"))?;
        if !self.errors.is_empty() {
            writeln!(formatter, "\ncount  gold -> found")?;
        }
        self.errors.iter().try_for_each(|Confusion { gold, found, count }| {
            writeln!(formatter, "{count:>5}  {gold} -> {found}")
        })
    }
}
