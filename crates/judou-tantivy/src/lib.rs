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
    /// A word, then its parts.
    group: Vec<Range<usize>>,
    spans: Vec<Span>,
    token: Token,
}

/// A token before its text is copied.
#[derive(Clone, Debug)]
struct Span {
    bytes: Range<usize>,
    position: usize,
}

impl JudouTokenizer {
    /// With the embedded model `zh` and no user words.
    pub fn new() -> judou::Result<Self> {
        Ok(Self::with_segmenter(Segmenter::new(Model::load("zh")?)?))
    }

    /// With another model, or with user words.
    pub fn with_segmenter(segmenter: Segmenter) -> Self {
        let segmenter = segmenter.search(true).alternatives(true).confidence(false);
        Self { segmenter, group: Vec::new(), spans: Vec::new(), token: Token::default() }
    }

    /// Gives the words alone. For queries this asks less of a document, and so finds a few more.
    pub fn without_parts(self) -> Self {
        Self { segmenter: self.segmenter.search(false), ..self }
    }
}

impl Tokenizer for JudouTokenizer {
    type TokenStream<'a> = JudouTokenStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> JudouTokenStream<'a> {
        let Self { segmenter, group, spans, token } = self;
        let (mut counted, mut position, mut word_number) = (0, 0, None);
        let mut flush = |group: &mut Vec<Range<usize>>| {
            parts::choose(text, group);
            for bytes in group.drain(..) {
                position +=
                    positions(text, std::mem::replace(&mut counted, bytes.start)..bytes.start);
                spans.push(Span { bytes, position });
            }
        };
        segmenter.for_each(text, |token| {
            if word_number.replace(token.position) != Some(token.position) {
                flush(group);
            }
            group.push(token.bytes);
        });
        flush(group);
        JudouTokenStream { text, spans: spans.drain(..), token }
    }
}

/// How far some bytes move the position on. It does not depend on how the text is cut: a run of
/// ASCII letters and digits counts one, whitespace nothing, and any other character one.
fn positions(text: &str, bytes: Range<usize>) -> usize {
    let counts = |&(offset, character): &(usize, char)| {
        let is_inside_run = character.is_ascii_alphanumeric()
            && text.as_bytes().get(bytes.start + offset + 1).is_some_and(u8::is_ascii_alphanumeric);
        !character.is_whitespace() && !is_inside_run
    };
    text[bytes.clone()].char_indices().filter(counts).count()
}

/// The tokens of one text.
pub struct JudouTokenStream<'a> {
    text: &'a str,
    spans: std::vec::Drain<'a, Span>,
    token: &'a mut Token,
}

impl TokenStream for JudouTokenStream<'_> {
    fn advance(&mut self) -> bool {
        let Some(Span { bytes, position }) = self.spans.next() else { return false };
        let token = &mut *self.token;
        (token.offset_from, token.offset_to, token.position) = (bytes.start, bytes.end, position);
        token.position_length = positions(self.text, bytes.clone()).max(1);
        token.text.clear();
        token.text.push_str(&self.text[bytes]);
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
