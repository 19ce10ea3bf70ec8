//! Classical Chinese punctuation.

mod addition;
mod bare;
mod odds;
mod pairs;
mod placing;
mod review;
mod user_words;

use std::cell::Cell;
use std::ops::Range;

pub use self::addition::{Addition, Quotes, insert};
use self::bare::Bare;
use self::odds::{Odds, STOPS, probabilities};
use self::placing::Placer;
use crate::dictionary::matches::Matches;
use crate::dictionary::{Dictionary, Finder};
use crate::gaps::{CUT, JOIN, probability};
use crate::marks::{Gap, Group, is_break};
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

    /// The same on several threads, but with no character offsets.
    pub(crate) fn additions_in_parallel(&self, text: &str, threads: usize) -> Vec<Addition> {
        let next = |piece: &Range<usize>| {
            (piece.end < text.len())
                .then(|| piece.end..piece.end + self.first_piece(&text[piece.end..]))
        };
        let pieces: Vec<Range<usize>> = std::iter::successors(Some(0..0), next).skip(1).collect();
        let work = |pieces: &[Range<usize>]| {
            let shifted = |piece: &Range<usize>| {
                let start = piece.start;
                self.additions(&text[piece.clone()]).into_iter().map(move |addition| Addition {
                    byte: start + addition.byte,
                    character: 0,
                    ..addition
                })
            };
            pieces.iter().flat_map(shifted).collect::<Vec<Addition>>()
        };
        std::thread::scope(|scope| {
            let shares = pieces.chunks(pieces.len().div_ceil(threads.max(1)).max(1));
            let workers: Vec<_> = shares.map(|share| scope.spawn(move || work(share))).collect();
            workers
                .into_iter()
                .flat_map(|worker| {
                    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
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
        self.model.score(&bare.symbols, &bare.shown, &[], &[], scored);
        let has_tags = self.model.card().tags.is_some();
        self.dictionary.find(piece, &units.offsets, finder, matches);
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

    fn odds(&self, scored: &Scored, margins: &[f32], gap: usize) -> Odds {
        match self.model.card().tags {
            Some(_) => Odds::of_break(probability(margins[gap])),
            None => Odds(probabilities(&scored.scores, Group::Mark, gap)),
        }
    }

    /// The mark to add at each gap of a line, its two ends included, and the odds behind it.
    fn choose_marks(
        &self,
        bare: &Bare,
        line: Range<usize>,
        odds_at: impl Fn(usize) -> Odds,
    ) -> (Vec<Gap>, Vec<Odds>) {
        /// A title mark that is still open after this many characters was never closed.
        const LONGEST_TITLE: usize = 30;
        /// Whoever put breaks in a line may have meant its other gaps to stay empty, so there the
        /// threshold moves this share of the way to certainty.
        const CAUTION: f32 = 0.3;
        let has_breaks =
            bare.given[line.clone()].iter().any(|given| given.marks.mark.is_some_and(is_break));
        let threshold = self.threshold + f32::from(has_breaks) * CAUTION * (1.0 - self.threshold);
        let mut title_start = None;
        let choose = |gap: usize| {
            let (given, is_last) = (&bare.given[gap], gap == line.end);
            title_start = given
                .marks
                .opens_title
                .then_some(gap)
                .or(title_start.filter(|_| !given.marks.closes_title));
            let is_in_title =
                title_start.is_some_and(|start| gap > start && gap - start < LONGEST_TITLE);
            let mut odds = if is_last {
                odds_at(gap).given(|mark| STOPS.contains(&mark))
            } else {
                odds_at(gap)
            };
            if self.breaks_only {
                odds = Odds::of_break(odds.of(is_break));
            }
            let mark = match given.marks.mark {
                _ if given.settled.is_some() => given.settled.and_then(|settled| settled.mark),
                Some(_) => None,
                None if is_last => odds.mark(0.0),
                None if gap == line.start || given.is_sealed || is_in_title => None,
                None => odds.mark(threshold),
            };
            (Gap { mark, ..Gap::default() }, odds)
        };
        (line.start..=line.end).map(choose).unzip()
    }
}
