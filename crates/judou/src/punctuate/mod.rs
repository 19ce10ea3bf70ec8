//! Classical Chinese punctuation.

mod addition;
mod bare;
mod choice;
mod odds;
mod pairs;
mod placing;
mod review;
mod threads;
mod user_words;

use std::cell::Cell;

pub use self::addition::{Addition, Quotes, insert};
use self::bare::Bare;
use self::odds::STOPS;
use self::placing::Placer;
use crate::dictionary::matches::Matches;
use crate::dictionary::{Dictionary, Finder, Haystack};
use crate::gaps::{CUT, JOIN};
use crate::marks::{Gap, is_break};
use crate::model::Scored;
use crate::proofread::Correction;
use crate::text::pieces;
use crate::text::units::Units;
use crate::{Entry, Job, Model, Result};

/// Adds punctuation to Classical Chinese. It is cheap to clone, and threads may share one.
#[derive(Clone, Debug)]
pub struct Punctuator {
    model: Model,
    dictionary: Dictionary,
    breaks_only: bool,
    quotes: Quotes,
    threshold: f32,
}

/// Working memory for one piece of text, so its size is bounded.
#[derive(Default)]
struct Scratch {
    units: Units,
    bare: Bare,
    scored: Scored,
    margins: Vec<f32>,
    finder: Finder,
    matches: Matches,
    additions: Vec<Addition>,
}

thread_local! {
    /// Taken out while in use, so that a callback may punctuate other text.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

impl Punctuator {
    /// The threshold that gave the best F1 on the development sets.
    pub const DEFAULT_THRESHOLD: f32 = 0.42;

    /// A punctuator with the default options. Fails if the model was trained for another job.
    pub fn new(model: Model) -> Result<Self> {
        // A model of tags has its best path where the odds are even.
        let threshold = if model.card().tags.is_some() { 0.5 } else { Self::DEFAULT_THRESHOLD };
        let punctuator = Self {
            model: model.for_job(Job::Punctuate)?,
            dictionary: Dictionary::default(),
            breaks_only: false,
            quotes: Quotes::default(),
            threshold,
        };
        punctuator.user_words([])
    }

    /// Adds no mark inside these words, in place of any given before, unless the network is sure of one.
    pub fn user_words(self, entries: impl IntoIterator<Item = Entry>) -> Result<Self> {
        let dictionary = self.model.dictionary(entries, |word| word.into())?;
        Ok(Self { dictionary, ..self })
    }

    /// Puts 。 at every break, and no other mark.
    pub fn breaks_only(self, breaks_only: bool) -> Self {
        Self { breaks_only, ..self }
    }

    /// Sets the shape of the quotation marks.
    pub fn quotes(self, quotes: Quotes) -> Self {
        Self { quotes, ..self }
    }

    /// Adds a break where its probability reaches this: higher for precision, lower for recall.
    /// Values outside 0 to 1 are taken as the nearer of the two.
    pub fn threshold(self, threshold: f32) -> Self {
        Self {
            threshold: if threshold.is_nan() { self.threshold } else { threshold.clamp(0.0, 1.0) },
            ..self
        }
    }

    /// The text with its marks. Those that it had stay, and guide the rest.
    pub fn punctuate(&self, text: &str) -> String {
        insert(text, &self.additions(text))
    }

    /// The marks that [`punctuate`](Self::punctuate) adds, in order.
    pub fn additions(&self, text: &str) -> Vec<Addition> {
        let mut additions = Vec::new();
        self.for_each_addition(text, |addition| additions.push(addition));
        additions
    }

    /// Passes each added mark to `visit`, with the same little memory for a text of any length.
    pub fn for_each_addition(&self, text: &str, mut visit: impl FnMut(Addition)) {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let (mut byte, mut character) = (0, 0);
        while byte < text.len() {
            let piece = &text[byte..][..self.first_piece(&text[byte..])];
            self.decide(piece, &[], &mut scratch);
            for &addition in &scratch.additions {
                visit(Addition {
                    byte: byte + addition.byte,
                    character: character + addition.character,
                    ..addition
                });
            }
            byte += piece.len();
            character += scratch.units.characters();
        }
        SCRATCH.set(Some(scratch));
    }

    /// As [`Segmenter::first_piece`](crate::Segmenter::first_piece). It cuts where a sentence ends.
    pub fn first_piece(&self, text: &str) -> usize {
        pieces::first_piece(text, |sample| self.boundaries(sample))
    }

    pub(crate) fn boundaries(&self, sample: &str) -> Vec<usize> {
        let mut scratch = Scratch::default();
        self.clone().breaks_only(false).decide(sample, &[], &mut scratch);
        let Scratch { units, bare, additions, .. } = &scratch;
        let given = bare.given.iter().filter(|given| given.opens == 0 && given.marks.opened == 0);
        let given = given.filter_map(|given| {
            Some((units.offsets[given.units.end].byte as usize, given.marks.mark?))
        });
        let mut marks: Vec<(usize, char)> =
            additions.iter().map(|addition| (addition.byte, addition.mark)).chain(given).collect();
        // The marks near the sample's end were chosen without the text after it.
        marks.retain(|&(byte, mark)| {
            byte + pieces::CONTEXT_BYTES / 4 < sample.len() && is_break(mark)
        });
        if marks.iter().any(|(_, mark)| STOPS.contains(mark)) {
            marks.retain(|(_, mark)| STOPS.contains(mark));
        }
        marks.sort_unstable();
        marks.into_iter().map(|(byte, _)| byte).collect()
    }

    fn decide(&self, piece: &str, corrections: &[Correction<'_>], scratch: &mut Scratch) {
        let Scratch { units, bare, scored, margins, finder, matches, additions } = scratch;
        units.read(piece, self.model.alphabet());
        bare.read(piece, units);
        corrections.iter().for_each(|correction| bare.settle(units, correction));
        self.model.score(&bare.symbols, &bare.shown, &[], scored);
        let has_tags = self.model.card().tags.is_some();
        self.dictionary.find(Haystack::new(piece, units), finder, matches);
        user_words::seal(
            matches.wanted(units.inner()),
            (!has_tags).then_some(&scored.scores),
            &mut bare.given,
        );
        if has_tags {
            margins.clear();
            margins.extend(bare.given.iter().map(|given| match given.marks.mark {
                Some(mark) if is_break(mark) => CUT,
                _ if given.is_sealed => JOIN,
                _ => 0.0,
            }));
            self.model.add_margins(scored, false, &bare.symbols, margins);
        }
        additions.clear();
        for line in bare.han_lines() {
            let odds = |gap: usize| self.odds(scored, margins, gap);
            let (mut gaps, odds) = self.choose_marks(bare, line.clone(), odds);
            let given = &bare.given[line.start..=line.end];
            if !has_tags && !self.breaks_only {
                pairs::choose(&scored.scores, line.start, given, &mut gaps);
            }
            let mut placer = Placer {
                text: piece,
                units,
                scores: &scored.scores,
                quotes: self.quotes,
                open: Vec::new(),
            };
            for (index, &added) in
                gaps.iter().enumerate().filter(|(_, added)| **added != Gap::default())
            {
                placer.place(
                    line.start + index,
                    index == 0,
                    &given[index],
                    added,
                    odds[index],
                    additions,
                );
            }
        }
    }
}
