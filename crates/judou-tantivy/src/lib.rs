//! judou's Chinese word segmentation as a tantivy tokenizer.
//!
#![doc = include_str!("../../../docs/tantivy.md")]

use std::ops::Range;

pub use judou;
use judou::{Model, Segmenter};
use tantivy_tokenizer_api::{Token, TokenStream, Tokenizer};

/// Gives each word, and the shorter words inside it. Whitespace and punctuation are left out.
#[derive(Clone, Debug)]
pub struct JudouTokenizer {
    segmenter: Segmenter,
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
        let segmenter = segmenter.search(true).confidence(false);
        Self { segmenter, spans: Vec::new(), token: Token::default() }
    }

    /// Gives the words alone. For queries this asks less of a document, and so finds a few more.
    pub fn without_parts(self) -> Self {
        Self { segmenter: self.segmenter.search(false), ..self }
    }
}

impl Tokenizer for JudouTokenizer {
    type TokenStream<'a> = JudouTokenStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> JudouTokenStream<'a> {
        let mut spans = Spans { text, found: &mut self.spans, word: 0, counted: 0, position: 0 };
        spans.found.clear();
        let mut word_number = None;
        self.segmenter.for_each(text, |token| {
            if word_number.replace(token.position) != Some(token.position) {
                spans.end_word();
            }
            spans.push(token.bytes);
        });
        spans.end_word();
        JudouTokenStream { text, spans: self.spans.iter(), token: &mut self.token }
    }
}

/// Gathers the spans of one text, whose starts never go back.
struct Spans<'a> {
    text: &'a str,
    found: &'a mut Vec<Span>,
    /// The index of the current word in `found`. Its parts follow it.
    word: usize,
    /// The bytes that `position` accounts for.
    counted: usize,
    position: usize,
}

impl Spans<'_> {
    fn push(&mut self, bytes: Range<usize>) {
        self.position += positions(self.text, self.counted..bytes.start);
        self.counted = bytes.start;
        self.found.push(Span { bytes, position: self.position });
    }

    /// Gives a word with parts its last character too. A query may have cut that off, and tantivy's
    /// snippets take the last token of a fragment to be the one that reaches furthest.
    fn end_word(&mut self) {
        if let [word, parts @ ..] = &self.found[self.word..] {
            let (start, end) = (word.bytes.start, word.bytes.end);
            let last = self.text.floor_char_boundary(end - 1);
            let is_cut_off = parts.iter().any(|part| part.bytes.end == last)
                || parts.last().is_some_and(|part| part.bytes.end < end);
            if !self.text[start..end].contains(is_searchable) {
                self.found.truncate(self.word);
            } else if is_cut_off && parts.last().is_some_and(|part| part.bytes.start < last) {
                self.push(last..end);
            }
        }
        self.word = self.found.len();
    }
}

/// Letters, digits and emoji are, and punctuation is not.
fn is_searchable(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9FFF}' | '\u{2600}'..='\u{27BF}' | '\u{1F000}'..)
        || character.is_alphanumeric()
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
    spans: std::slice::Iter<'a, Span>,
    token: &'a mut Token,
}

impl TokenStream for JudouTokenStream<'_> {
    fn advance(&mut self) -> bool {
        let Some(Span { bytes, position }) = self.spans.next() else { return false };
        let token = &mut *self.token;
        (token.offset_from, token.offset_to, token.position) = (bytes.start, bytes.end, *position);
        token.position_length = positions(self.text, bytes.clone()).max(1);
        token.text.clear();
        token.text.push_str(&self.text[bytes.clone()]);
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
