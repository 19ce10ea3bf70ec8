//! Chinese word segmentation.

mod review;
mod rules;
mod search;
mod tokens;
mod user_words;

use std::cell::Cell;

use self::search::Parts;
use self::tokens::Place;
pub use self::tokens::Token;
use self::user_words::UserWords;
use crate::dictionary::matches::Matches;
use crate::dictionary::{Dictionary, Finder};
use crate::gaps::settle;
use crate::kernel::memory::on_huge_pages;
use crate::model::Scored;
use crate::network::grown;
use crate::text::pieces;
use crate::text::units::Units;
use crate::{Entry, Job, Model, PIECE_BYTES, Result};

/// Cuts Chinese text into words. It is cheap to clone, and threads may share one.
#[derive(Clone, Debug)]
pub struct Segmenter {
    model: Model,
    dictionary: Dictionary,
    split_names: bool,
    force: bool,
    search: bool,
    alternatives: bool,
    confidence: bool,
}

/// Working memory for one piece of text, so its size is bounded.
#[derive(Default)]
struct Scratch {
    units: Units,
    margins: Vec<f32>,
    scored: Scored,
    finder: Finder,
    matches: Matches,
    user_words: UserWords,
    cuts: Vec<u32>,
    parts: Parts,
}

thread_local! {
    /// Taken out while in use, so that a callback may segment other text.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

impl Segmenter {
    /// A segmenter with the default options. Fails if the model was trained for another job.
    pub fn new(model: Model) -> Result<Self> {
        let segmenter = Self {
            model: model.for_job(Job::Segment)?,
            dictionary: Dictionary::default(),
            split_names: false,
            force: false,
            search: false,
            alternatives: false,
            confidence: false,
        };
        segmenter.user_words([])
    }

    /// Prefers these words, in place of any given before. One comes out whole unless it would tear
    /// a word that the network is sure of.
    pub fn user_words(self, entries: impl IntoIterator<Item = Entry>) -> Result<Self> {
        Ok(Self { dictionary: self.model.dictionary(entries, |word| word.into())?, ..self })
    }

    /// Makes user words hard rules, except inside a run of letters or digits.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Cuts between surname and given name: 王 小明.
    pub fn split_names(self, split_names: bool) -> Self {
        Self { split_names, ..self }
    }

    /// Follows each word with the shorter words inside it, in the order of their starts.
    pub fn search(self, search: bool) -> Self {
        Self { search, ..self }
    }

    /// In search mode, adds the other reading of each doubtful gap: a word's two halves, or two words
    /// as one. The ends of a text get none, so that a query never has one that its document lacks.
    pub fn alternatives(self, alternatives: bool) -> Self {
        Self { alternatives, ..self }
    }

    /// Fills in [`Token::confidence`].
    pub fn confidence(self, confidence: bool) -> Self {
        Self { confidence, ..self }
    }

    /// The words of `text`. Whitespace parts words and is not one itself.
    pub fn segment<'a>(&self, text: &'a str) -> Vec<Token<'a>> {
        /// A little under the mean length of a Chinese word.
        const BYTES_PER_WORD: usize = 4;
        if self.search || self.confidence || text.len() > PIECE_BYTES {
            let mut tokens = on_huge_pages(Vec::with_capacity(text.len() / BYTES_PER_WORD));
            self.for_each(text, |token| tokens.push(token));
            return tokens;
        }
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let cut_count = self.decide(text, &[], &mut scratch);
        let tokens = scratch.collect_tokens(text, cut_count);
        SCRATCH.set(Some(scratch));
        tokens
    }

    /// Passes each word to `visit`. This needs the same little memory for a text of any length.
    #[inline]
    pub fn for_each<'a>(&self, text: &'a str, mut visit: impl FnMut(Token<'a>)) {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let mut start = Place::default();
        while start.byte < text.len() {
            let piece = &text[start.byte..][..self.first_piece(&text[start.byte..])];
            let cut_count = self.decide(piece, &[], &mut scratch);
            // With its options constant, the usual loop is half as long.
            match [self.search, self.alternatives, self.confidence] {
                [false, _, false] => {
                    scratch.visit_tokens(piece, cut_count, &mut start, [false; 3], &mut visit);
                }
                options => scratch.visit_tokens(piece, cut_count, &mut start, options, &mut visit),
            }
        }
        SCRATCH.set(Some(scratch));
    }

    /// The words of `text` and every other known word in it, also across their boundaries, by start
    /// and then by end. A lone character that lies in a longer word is left out.
    pub fn all_words<'a>(&self, text: &'a str) -> Vec<Token<'a>> {
        let (mut scratch, mut start, mut words) =
            (Scratch::default(), Place::default(), Vec::new());
        while start.byte < text.len() {
            let piece = &text[start.byte..][..self.first_piece(&text[start.byte..])];
            let cut_count = self.decide(piece, &[], &mut scratch);
            let Scratch { units, scored, matches, cuts, parts, .. } = &mut scratch;
            parts.find_short(&units.kinds, &scored.reader.words, matches);
            for part in parts.all_words(units, &cuts[..cut_count], matches) {
                let (from, to) = (units.offsets[part.start], units.offsets[part.end]);
                words.push(start.token(&piece[units.bytes(part.clone())], from, to, None));
                start.position += 1;
            }
            start = start.past(piece, units);
        }
        words
    }

    /// Passes on each word and each whitespace character, with the log odds of the gap before it.
    #[doc(hidden)]
    pub fn for_each_with_margin<'a>(&self, mut text: &'a str, mut visit: impl FnMut(&'a str, f32)) {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        while !text.is_empty() {
            let piece;
            (piece, text) = text.split_at(self.first_piece(text));
            let cut_count = self.decide(piece, &[], &mut scratch);
            for pair in scratch.cuts[..cut_count].windows(2) {
                let word = pair[0] as usize..pair[1] as usize;
                visit(&piece[scratch.units.bytes(word.clone())], scratch.margins[word.start]);
            }
        }
        SCRATCH.set(Some(scratch));
    }

    /// How many bytes at the start of `text` can be segmented on their own with the same result.
    ///
    /// This lets a stream hand over an endless line in pieces. `text` must hold more than
    /// [`PIECE_BYTES`](crate::PIECE_BYTES), or all that is left, and start a line or a piece.
    #[inline]
    pub fn first_piece(&self, text: &str) -> usize {
        pieces::first_piece(text, |sample| self.boundaries(sample))
    }

    pub(crate) fn boundaries(&self, sample: &str) -> Vec<usize> {
        let words = self.clone().search(false).confidence(false).segment(sample);
        words.iter().map(|word| word.bytes.start).collect()
    }

    /// Fills `scratch.cuts` with the gaps that are boundaries, and returns how many there are.
    fn decide(&self, piece: &str, settled: &[(usize, bool)], scratch: &mut Scratch) -> usize {
        self.model.kernel().vectorize(
            #[inline(always)]
            || self.find_cuts(piece, settled, scratch),
        )
    }

    #[inline(always)]
    fn find_cuts(&self, piece: &str, settled: &[(usize, bool)], scratch: &mut Scratch) -> usize {
        let Scratch { units, margins, scored, finder, matches, user_words, cuts, parts } = scratch;
        units.read(piece, self.model.alphabet());
        self.model.parts().scorer.prefetch(&units.symbols);
        rules::apply(piece, units, self.model.card().parts_units, margins);
        self.dictionary.find(piece, &units.offsets, finder, matches);
        self.model.score(&units.symbols, &[], &matches.short, settled, scored);
        let gaps = units.inner().start..units.inner().end + 1;
        self.model.add_margins(scored, self.split_names, &units.symbols, margins);
        if !self.dictionary.is_empty() {
            user_words.apply(matches, &units.kinds, &scored.reader.words, self.force, margins);
        }
        if self.search {
            parts.find_short(&units.kinds, &scored.reader.words, matches);
        }
        settle(settled, margins);
        let cuts = grown(cuts, gaps.len());
        let mut count = 0;
        for (&margin, gap) in margins[gaps.clone()].iter().zip(gaps.start as u32..) {
            cuts[count] = gap;
            count += usize::from(margin > 0.0);
        }
        count
    }
}
