//! What a network is told about each unit: for every feature, one row of an embedding table.

use std::hint::select_unpredictable;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::lexicon::Lexicon;
use super::word_marks::WordMarks;
use crate::kernel::LANES;
use crate::text::alphabet::{Alphabet, EDGE, Symbol};

/// One fact about a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    /// Its symbol.
    Character,
    /// The lexicon words that start with it.
    WordsStarting,
    /// The lexicon words that end with it.
    WordsEnding,
    /// Its symbol and the next, hashed.
    Bigram,
    /// Its symbol and both neighbours, hashed.
    Trigram,
    /// Its symbol before variants are folded.
    Written,
    /// Whether the writer put a space, or a mark, before it.
    Given,
}

/// A text as the features read it.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    /// The units' symbols, with margins.
    pub symbols: &'a [Symbol],
    written: &'a [Symbol],
    pub(super) words: &'a WordMarks,
    given: &'a [u8],
}

impl Evidence<'_> {
    /// A bit for each length of lexicon word that starts at a unit, then for each that ends there.
    #[inline(always)]
    pub fn word_bits(self, unit: usize) -> u8 {
        let lengths = |marks: u8| {
            (0..4).map(|length| u8::from(marks >> (2 * length) & 0b11 != 0) << length).sum::<u8>()
        };
        let [[starting], [ending]] = self.words.from(unit);
        lengths(starting) | lengths(ending) << 4
    }
}

/// Works out the evidence of one text after another, in the same buffers.
#[derive(Default)]
pub struct Reader {
    /// Empty unless the alphabet keeps variants apart.
    folded: Vec<Symbol>,
    pub(crate) words: WordMarks,
}

impl Reader {
    /// Folds the variants and finds the lexicon's words. Training hides some through `keep_word`.
    #[inline(always)]
    pub fn read(
        &mut self,
        alphabet: &Alphabet,
        lexicon: Option<&Lexicon>,
        written: &[Symbol],
        keep_word: impl FnMut() -> bool,
    ) {
        self.folded.clear();
        if let Some(bases) = alphabet.bases() {
            self.folded.extend(written.iter().map(|&symbol| bases[usize::from(symbol)]));
        }
        match lexicon {
            Some(lexicon) => lexicon.mark(
                if self.folded.is_empty() { written } else { &self.folded },
                &mut self.words,
                keep_word,
            ),
            None => self.words.clear(),
        }
    }

    /// The evidence of the text that was last read. `given` may be empty.
    pub fn evidence<'a>(&'a self, written: &'a [Symbol], given: &'a [u8]) -> Evidence<'a> {
        Evidence {
            symbols: if self.folded.is_empty() { written } else { &self.folded },
            written,
            words: &self.words,
            given,
        }
    }
}

impl Feature {
    /// Every feature, in the order in which their rows are summed.
    pub const ALL: [Self; 7] = [
        Self::Character,
        Self::WordsStarting,
        Self::WordsEnding,
        Self::Bigram,
        Self::Trigram,
        Self::Written,
        Self::Given,
    ];

    /// The name of its table in a model file.
    pub fn tensor_name(self) -> &'static str {
        match self {
            Self::Character => "embedding.character",
            Self::WordsStarting => "embedding.words_starting",
            Self::WordsEnding => "embedding.words_ending",
            Self::Bigram => "embedding.bigram",
            Self::Trigram => "embedding.trigram",
            Self::Written => "embedding.written",
            Self::Given => "embedding.given",
        }
    }

    /// The rows that its table needs, or `None` if it is hashed into any power of two of them.
    pub fn table_rows(self, alphabet_size: usize) -> Option<usize> {
        match self {
            Self::Character | Self::Written => Some(alphabet_size),
            Self::WordsStarting | Self::WordsEnding | Self::Given => Some(1 << u8::BITS),
            Self::Bigram | Self::Trigram => None,
        }
    }

    /// Writes the row of each of `units`, which have a neighbour on both sides.
    #[inline(always)]
    pub fn rows(
        self,
        evidence: Evidence<'_>,
        units: Range<usize>,
        table_rows: usize,
        rows: &mut [u32],
    ) {
        let symbols = |shift: isize| {
            &evidence.symbols[units.start.wrapping_add_signed(shift)..][..units.len()]
        };
        let bits = table_rows.ilog2();
        match self {
            Self::Character => widen(symbols(0), rows),
            Self::Written => widen(&evidence.written[units], rows),
            Self::Given if evidence.given.is_empty() => rows.fill(0),
            Self::Given => widen(&evidence.given[units], rows),
            Self::WordsStarting | Self::WordsEnding => {
                for (rows, first) in rows.chunks_mut(LANES).zip(units.step_by(LANES)) {
                    let marks = evidence.words.from::<LANES>(first);
                    widen(&marks[usize::from(self == Self::WordsEnding)], rows);
                }
            }
            Self::Bigram => {
                for ((row, &own), &next) in rows.iter_mut().zip(symbols(0)).zip(symbols(1)) {
                    *row = bigram_row(own, next, bits);
                }
            }
            Self::Trigram => {
                for (((row, &before), &own), &next) in
                    rows.iter_mut().zip(symbols(-1)).zip(symbols(0)).zip(symbols(1))
                {
                    let key = pair(own, next) ^ u32::from(before).wrapping_mul(0xC2B2_AE35);
                    *row = hashed(own, key, bits);
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn bigram_row(own: Symbol, next: Symbol, bits: u32) -> u32 {
    hashed(own, pair(own, next), bits)
}

#[inline(always)]
fn pair(own: Symbol, next: Symbol) -> u32 {
    u32::from(own) << 16 | u32::from(next)
}

/// An edge has no n-gram, or one line's result would depend on the next line.
#[inline(always)]
fn hashed(own: Symbol, key: u32, bits: u32) -> u32 {
    let mixed = select_unpredictable(own == EDGE, 0, key.wrapping_mul(0x9E37_79B1));
    (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> (u32::BITS - bits)
}

#[inline(always)]
fn widen<T: Copy + Into<u32>>(values: &[T], rows: &mut [u32]) {
    for (row, &value) in rows.iter_mut().zip(values) {
        *row = value.into();
    }
}
