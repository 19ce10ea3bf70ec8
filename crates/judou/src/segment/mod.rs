//! Chinese word segmentation.

mod found;
mod resistance;
mod review;
mod rules;
mod search;
mod tokens;
mod user_words;

use std::cell::Cell;
use std::ops::Range;

use self::found::Text;
pub use self::search::Inside;
use self::search::Parts;
pub use self::tokens::Token;
use self::tokens::{Bytes, Piece, Span, with_confidences};
use self::user_words::UserWords;
use crate::dictionary::matches::Matches;
use crate::dictionary::{Dictionary, Finder, Haystack};
use crate::gaps::settle;
use crate::kernel::memory::on_huge_pages;
use crate::model::Scored;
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
    parts: Parts,
    /// Both have room to spare. The count of the words is beside them.
    words: (Vec<Span>, usize),
    words_with_parts: Vec<Span>,
}

impl Scratch {
    /// The words that were found, their text, and what finds and holds their parts.
    #[inline(always)]
    fn split(&mut self) -> (&[Span], Text<'_>, &mut Parts, &mut Vec<Span>) {
        let Self {
            units, margins, matches, parts, words: (words, count), words_with_parts, ..
        } = self;
        (&words[..*count], Text { units, margins, matches }, parts, words_with_parts)
    }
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
        let mut tokens = Vec::new();
        if text.len() > PIECE_BYTES {
            tokens = on_huge_pages(Vec::with_capacity(text.len() / BYTES_PER_WORD));
        }
        self.for_each_piece(text, |piece, scratch| {
            let (spans, text) = self.spans(scratch);
            let found = piece.tokens(text.units, spans);
            if self.confidence {
                tokens.extend(with_confidences(found, spans, text.margins));
            } else if tokens.capacity() == 0 {
                tokens = found.collect();
            } else {
                tokens.extend(found);
            }
        });
        tokens
    }

    /// Passes each word to `visit`. This needs the same little memory for a text of any length.
    #[inline]
    pub fn for_each<'a>(&self, text: &'a str, mut visit: impl FnMut(Token<'a>)) {
        self.for_each_piece(text, |piece, scratch| {
            let (spans, text) = self.spans(scratch);
            let found = piece.tokens(text.units, spans);
            if self.confidence {
                with_confidences(found, spans, text.margins).for_each(&mut visit);
            } else {
                found.for_each(&mut visit);
            }
        });
    }

    /// Passes on the bytes of each word, and of its parts in search mode.
    #[doc(hidden)]
    #[inline]
    pub fn for_each_with_parts(
        &self,
        text: &str,
        mut visit: impl FnMut(Range<usize>, Inside<Bytes<'_>>),
    ) {
        self.for_each_piece(text, |piece, scratch| {
            let (words, text, parts, _) = scratch.split();
            let bytes =
                Bytes { offsets: &text.units.offsets, before: piece.bytes_before, parts: &[] };
            if !self.search {
                return words
                    .iter()
                    .for_each(|word| visit(bytes.of(word.units()), Inside::Listed(bytes)));
            }
            parts.for_each(
                words,
                text,
                #[inline(always)]
                |word, inside| match inside {
                    Inside::Halves { middle, has_left, has_right } => {
                        let middle = bytes.at(middle);
                        visit(
                            bytes.of(word.units()),
                            Inside::Halves { middle, has_left, has_right },
                        )
                    }
                    Inside::Listed(parts) => {
                        visit(bytes.of(word.units()), Inside::Listed(Bytes { parts, ..bytes }))
                    }
                },
            );
        });
    }

    /// The words of `text` and every other known word in it, also across their boundaries, by start
    /// and then by end. A lone character that lies in a longer word is left out.
    pub fn all_words<'a>(&self, text: &'a str) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        self.clone().search(true).alternatives(false).for_each_piece(text, |piece, scratch| {
            let (words, text, parts, _) = scratch.split();
            let piece = Piece { words_before: tokens.len(), ..piece };
            let found = parts.all_words(words, text).iter().cloned().zip(0..);
            tokens.extend(
                found.map(|(word, number)| piece.token(&text.units.offsets, word.into(), number)),
            );
        });
        tokens
    }

    /// Passes on each word and each whitespace character, with the log odds of the gap before it.
    #[doc(hidden)]
    pub fn for_each_with_margin<'a>(&self, text: &'a str, mut visit: impl FnMut(&'a str, f32)) {
        self.for_each_piece(text, |piece, Scratch { units, margins, .. }| {
            let mut start = units.inner().start;
            for end in (start + 1..units.inner().end + 1).filter(|&gap| margins[gap] > 0.0) {
                visit(&piece.text[units.bytes(start..end)], margins[start]);
                start = end;
            }
        });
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

    /// Segments one piece after the other, and passes each on with what was found in it.
    #[inline(always)]
    fn for_each_piece<'a>(&self, text: &'a str, mut visit: impl FnMut(Piece<'a>, &mut Scratch)) {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        let mut piece = Piece { text: "", bytes_before: 0, characters_before: 0, words_before: 0 };
        while piece.bytes_before < text.len() {
            let rest = &text[piece.bytes_before..];
            piece.text = &rest[..self.first_piece(rest)];
            self.decide(piece.text, &[], &mut scratch);
            visit(piece, &mut scratch);
            piece.bytes_before += piece.text.len();
            piece.characters_before += scratch.units.characters();
            piece.words_before += scratch.words.1;
        }
        SCRATCH.set(Some(scratch));
    }

    /// The words of a piece, which in search mode their parts follow.
    #[inline(always)]
    fn spans<'a>(&self, scratch: &'a mut Scratch) -> (&'a [Span], Text<'a>) {
        let (words, text, parts, spans) = scratch.split();
        if !self.search {
            return (words, text);
        }
        let count = parts.follow_words(words, text, spans);
        (&spans[..count], text)
    }

    fn decide(&self, piece: &str, settled: &[(usize, bool)], scratch: &mut Scratch) {
        self.model.kernel().vectorize_blocks(
            #[inline(always)]
            || {
                self.find_margins(piece, settled, scratch);
                self.find_spans(scratch);
            },
        );
    }

    #[inline(always)]
    fn find_margins(&self, piece: &str, settled: &[(usize, bool)], scratch: &mut Scratch) {
        let Scratch { units, margins, scored, finder, matches, user_words, .. } = scratch;
        units.read(piece, self.model.alphabet());
        // Each table is asked for early, and other work is done while it comes from memory.
        self.dictionary.read(Haystack::new(piece, units), finder);
        self.model.prefetch(units.first_few(), self.dictionary.crowds_the_cache());
        rules::apply(piece, units, self.model.card().parts_units, margins);
        self.dictionary.start(finder, matches);
        self.model.read_features(&units.symbols, scored);
        self.dictionary.finish(finder, matches);
        scored.reader.words.add(&matches.short);
        self.model.score_features(&units.symbols, &[], settled, scored);
        self.model.add_margins(scored, self.split_names, &units.symbols, margins);
        if !self.dictionary.is_empty() {
            user_words.apply(matches, units, &scored.reader.words, self.force, margins);
        }
        settle(settled, margins);
    }

    #[inline(always)]
    fn find_spans(&self, scratch: &mut Scratch) {
        let Scratch { units, margins, scored, matches, parts, words: (words, count), .. } = scratch;
        *count = tokens::find_words(units, margins, words);
        if self.search {
            let margins = self.alternatives.then_some(&margins[..]);
            parts.prepare(units, &scored.reader.words, matches, margins);
        }
    }
}
