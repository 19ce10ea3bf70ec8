//! judou's Chinese word segmentation as a tantivy tokenizer.
//!
#![doc = include_str!("../../../docs/tantivy.md")]

mod parts;

use std::ops::Range;

pub use judou;
use judou::{Model, Segmenter};
use tantivy_tokenizer_api::{Token, TokenStream, Tokenizer};

/// Gives each word, and the shorter words inside it. Whitespace is left out.
#[derive(Clone, Debug)]
pub struct JudouTokenizer {
    segmenter: Segmenter,
    spans: Vec<Range<usize>>,
    /// The position at each byte that starts a character, and at the end.
    positions: Vec<u32>,
    token: Token,
}

impl JudouTokenizer {
    /// With the embedded model `zh` and no user words.
    pub fn new() -> judou::Result<Self> {
        Ok(Self::with_segmenter(Segmenter::new(Model::load("zh")?)?))
    }

    /// With another model, or with user words.
    pub fn with_segmenter(segmenter: Segmenter) -> Self {
        let segmenter = segmenter.search(true).alternatives(true).confidence(false);
        Self { segmenter, spans: Vec::new(), positions: Vec::new(), token: Token::default() }
    }

    /// Gives the words alone. For queries this asks less of a document, and so finds a few more.
    pub fn without_parts(self) -> Self {
        Self { segmenter: self.segmenter.search(false), ..self }
    }
}

impl Tokenizer for JudouTokenizer {
    type TokenStream<'a> = JudouTokenStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> JudouTokenStream<'a> {
        let Self { segmenter, spans, positions, token } = self;
        let (mut word_number, mut word) = (0, 0);
        segmenter.for_each(
            text,
            #[inline(always)]
            |token| {
                if token.position != word_number {
                    parts::choose(text, spans, word);
                    (word_number, word) = (token.position, spans.len());
                }
                spans.push(token.bytes);
            },
        );
        parts::choose(text, spans, word);
        count_positions(text, positions);
        JudouTokenStream { text, spans: spans.drain(..), positions, token }
    }
}

/// Positions do not depend on how the text is cut: a run of ASCII letters and digits counts one,
/// whitespace nothing, and any other character one. Like tantivy's own, they have 32 bits.
fn count_positions(text: &str, positions: &mut Vec<u32>) {
    positions.resize(text.len() + 1, 0);
    let (bytes, mut byte, mut position) = (text.as_bytes(), 0, 0_u32);
    while let Some(&first) = bytes.get(byte) {
        positions[byte] = position;
        // From U+4000 on, three bytes are never whitespace, and need no decoding.
        let (length, counts) = if (0xE4..=0xEF).contains(&first) {
            (3, true)
        } else if first.is_ascii_alphanumeric() {
            (1, !bytes.get(byte + 1).is_some_and(u8::is_ascii_alphanumeric))
        } else {
            let character = text[byte..].chars().next().unwrap_or_default();
            (character.len_utf8(), !character.is_whitespace())
        };
        (byte, position) = (byte + length, position.wrapping_add(counts.into()));
    }
    positions[text.len()] = position;
}

/// The tokens of one text.
pub struct JudouTokenStream<'a> {
    text: &'a str,
    spans: std::vec::Drain<'a, Range<usize>>,
    positions: &'a [u32],
    token: &'a mut Token,
}

impl TokenStream for JudouTokenStream<'_> {
    #[inline]
    fn advance(&mut self) -> bool {
        let Some(bytes) = self.spans.next() else { return false };
        let (token, first, last) =
            (&mut *self.token, self.positions[bytes.start], self.positions[bytes.end]);
        (token.offset_from, token.offset_to) = (bytes.start, bytes.end);
        (token.position, token.position_length) =
            (first as usize, last.wrapping_sub(first).max(1) as usize);
        token.text.clear();
        // Copying four Han characters and cutting them back is faster than a call to `memcpy`.
        match self.text.get(bytes.start..bytes.start + 12) {
            Some(four) if bytes.len() <= four.len() => {
                token.text.push_str(four);
                token.text.truncate(bytes.len());
            }
            _ => token.text.push_str(&self.text[bytes]),
        }
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
