//! From the margins of a piece to its tokens.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::gaps::certainty;
use crate::scratch::grown;
use crate::text::kind::Kind;
use crate::text::units::{Offset, Units};

/// A word, as a view of the text that it came from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// The word, exactly as it stands in the text.
    pub text: &'a str,
    /// Where it stands, in bytes.
    pub bytes: Range<usize>,
    /// Where it stands, in characters (code points).
    pub chars: Range<usize>,
    /// The number of words before it. In search mode a part has the position of its word.
    pub position: usize,
    /// The probability that the word is right, if [`confidence`](crate::Segmenter::confidence) asked for it.
    pub confidence: Option<f32>,
}

/// The units of a word or of a part.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Span {
    #[inline(always)]
    pub(super) fn units(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    #[inline(always)]
    fn from(units: Range<usize>) -> Self {
        Self { start: units.start as u32, end: units.end as u32 }
    }
}

/// Writes the stretches between the cuts that are not whitespace, and counts them.
#[inline(always)]
pub(super) fn find_words(units: &Units, margins: &[f32], words: &mut Vec<Span>) -> usize {
    let inner = units.inner();
    let (words, mut count, mut start) = (grown(words, inner.len()), 0, inner.start as u32);
    let after_each = margins[inner.start + 1..].iter().zip(start + 1..);
    for (&kind, (&margin, end)) in units.kinds[inner].iter().zip(after_each) {
        words[count] = Span { start, end };
        count += usize::from((margin > 0.0) & (kind != Kind::Space));
        start = select_unpredictable(margin > 0.0, end, start);
    }
    count
}

/// A piece of a text, with what comes before it.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) text: &'a str,
    pub(super) bytes_before: usize,
    pub(super) characters_before: usize,
    pub(super) words_before: usize,
}

impl<'a> Piece<'a> {
    #[inline(always)]
    pub(super) fn token(self, offsets: &[Offset], span: Span, word: usize) -> Token<'a> {
        let (from, to) = (offsets[span.start as usize], offsets[span.end as usize]);
        let (byte, character) = (self.bytes_before, self.characters_before);
        Token {
            // Since this cannot panic, it costs nothing where only the offsets are used.
            text: self.text.get(from.byte as usize..to.byte as usize).unwrap_or_default(),
            bytes: byte + from.byte as usize..byte + to.byte as usize,
            chars: character + from.character as usize..character + to.character as usize,
            position: self.words_before + word,
            confidence: None,
        }
    }

    /// The tokens of words, each of which its parts may follow.
    #[inline(always)]
    pub(super) fn tokens(self, units: &Units, spans: &[Span]) -> impl Iterator<Item = Token<'a>> {
        let (mut words, mut word_end, offsets) = (0, 0, &units.offsets[..]);
        spans.iter().map(
            #[inline(always)]
            move |&span| {
                let is_word = span.start >= word_end;
                words += usize::from(is_word);
                word_end = select_unpredictable(is_word, span.end, word_end);
                self.token(offsets, span, words - 1)
            },
        )
    }
}

/// The parts of a word, as bytes of the whole text.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    pub(super) offsets: &'a [Offset],
    pub(super) before: usize,
    pub(super) parts: &'a [Range<usize>],
}

impl Bytes<'_> {
    /// In the order of their starts.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.parts.iter().map(|part| self.of(part.clone()))
    }

    #[inline(always)]
    pub(super) fn at(&self, gap: usize) -> usize {
        self.before + self.offsets[gap].byte as usize
    }

    #[inline(always)]
    pub(super) fn of(&self, units: Range<usize>) -> Range<usize> {
        self.at(units.start)..self.at(units.end)
    }
}

/// Gives each of the tokens of `spans` the confidence of its word.
#[inline(always)]
pub(super) fn with_confidences<'a>(
    tokens: impl Iterator<Item = Token<'a>>,
    spans: &[Span],
    margins: &[f32],
) -> impl Iterator<Item = Token<'a>> {
    let (mut position, mut confidence) = (usize::MAX, None);
    tokens.zip(spans).map(
        #[inline(always)]
        move |(token, span)| {
            if token.position != position {
                // Both ends must be boundaries, and no gap between them.
                let gaps = &margins[span.start as usize..=span.end as usize];
                (position, confidence) =
                    (token.position, Some(gaps.iter().copied().map(certainty).product()));
            }
            Token { confidence, ..token }
        },
    )
}
