//! judou's Chinese word segmentation as a tantivy tokenizer.
//!
#![doc = include_str!("../../../docs/tantivy.md")]

mod parts;

use std::ops::Range;

pub use judou;
use judou::{Model, Segmenter};
use tantivy_tokenizer_api::{Token, TokenStream, Tokenizer};

/// Copying as many bytes as this has, and cutting them back, is faster than a call to `memcpy`.
const STRIDE: &str = "。。。。";

/// Gives each word, and the shorter words inside it. Whitespace is left out.
#[derive(Clone, Debug)]
pub struct JudouTokenizer {
    segmenter: Segmenter,
    /// The words with all their parts, and those of them that are tokens.
    found: Vec<Range<usize>>,
    spans: Vec<Range<usize>>,
    /// The text, and then [`STRIDE`].
    padded: String,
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
        let (found, spans, padded, positions, token) = Default::default();
        Self { segmenter, found, spans, padded, positions, token }
    }

    /// Gives the words alone. For queries this asks less of a document, and so finds a few more.
    pub fn without_parts(self) -> Self {
        Self { segmenter: self.segmenter.search(false), ..self }
    }
}

impl Tokenizer for JudouTokenizer {
    type TokenStream<'a> = JudouTokenStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> JudouTokenStream<'a> {
        let Self { segmenter, found, spans, padded, positions, token } = self;
        padded.clear();
        padded.push_str(text);
        padded.push_str(STRIDE);
        count_positions(padded, positions);
        found.clear();
        segmenter.add_byte_ranges(text, found);
        spans.clear();
        parts::choose(text, found, spans);
        JudouTokenStream { text: padded, spans: spans.iter(), positions, token }
    }
}

/// Positions do not depend on how the text is cut: a run of ASCII letters and digits counts one,
/// whitespace nothing, and any other character one. Like tantivy's own, they have 32 bits.
fn count_positions(padded: &str, positions: &mut Vec<u32>) {
    /// The UTF-8 of U+3001 to U+FFFF, where no whitespace is.
    const EAST_ASIAN: Range<u32> = 0xE380_8100..0xF000_0000;
    positions.resize(positions.len().max(padded.len()), 0);
    let (end, mut byte, mut position) = (padded.len() - STRIDE.len(), 0, 0_u32);
    let positions = &mut positions[..=end];
    while byte < end
        && let Some(&bytes) = padded.as_bytes()[byte..].first_chunk()
    {
        positions[byte] = position;
        let (length, counts) = if EAST_ASIAN.contains(&u32::from_be_bytes(bytes)) {
            (3, true)
        } else if bytes[0].is_ascii_alphanumeric() {
            (1, !bytes[1].is_ascii_alphanumeric())
        } else {
            let character = padded[byte..].chars().next().unwrap_or_default();
            (character.len_utf8(), !character.is_whitespace())
        };
        (byte, position) = (byte + length, position.wrapping_add(counts.into()));
    }
    positions[end] = position;
}

/// The tokens of one text.
pub struct JudouTokenStream<'a> {
    text: &'a str,
    spans: std::slice::Iter<'a, Range<usize>>,
    positions: &'a [u32],
    token: &'a mut Token,
}

/// Kept out of [`JudouTokenStream::advance`], which then needs to save no registers.
#[inline(never)]
fn copy_slowly(text: &str, bytes: &Range<usize>, token: &mut Token) {
    token.text.reserve(STRIDE.len());
    token.text.push_str(&text[bytes.clone()]);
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
        let has_room = token.text.capacity() >= STRIDE.len();
        match self.text.get(bytes.start..bytes.start + STRIDE.len()) {
            Some(stride) if has_room && bytes.end - bytes.start <= stride.len() => {
                token.text.push_str(stride);
                token.text.truncate(bytes.end - bytes.start);
            }
            _ => copy_slowly(self.text, bytes, token),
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
