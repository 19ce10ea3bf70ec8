//! From the cuts of a piece to its tokens.

use std::ops::Range;

use super::Scratch;
use crate::gaps::certainty;
use crate::text::kind::Kind;
use crate::text::units::{MARGIN, Offset, Units};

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

/// Where a piece starts in its text.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) byte: usize,
    pub(super) character: usize,
    pub(super) position: usize,
}

impl Place {
    /// Where the next piece starts.
    #[inline(always)]
    pub(super) fn past(self, piece: &str, units: &Units) -> Self {
        Self {
            byte: self.byte + piece.len(),
            character: self.character + units.characters(),
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn token(
        self,
        text: &str,
        from: Offset,
        to: Offset,
        confidence: Option<f32>,
    ) -> Token<'_> {
        let Self { byte, character, position } = self;
        Token {
            text,
            bytes: byte + from.byte as usize..byte + to.byte as usize,
            chars: character + from.character as usize..character + to.character as usize,
            position,
            confidence,
        }
    }
}

/// The stretch of a piece between two cuts: a word, or a whitespace character.
struct Stretch<'a> {
    token: Token<'a>,
    units: Range<usize>,
    is_word: bool,
}

/// The stretches of a piece that starts at `place`, which moves on with each word.
#[inline(always)]
fn stretches<'a>(
    mut rest: &'a str,
    units: &Units,
    cuts: &[u32],
    place: &mut Place,
) -> impl ExactSizeIterator<Item = Stretch<'a>> {
    let offsets = &units.offsets[..];
    let (kinds, mut first, mut from) = (&units.kinds[..offsets.len()], MARGIN, Offset::default());
    cuts[1..].iter().map(
        #[inline(always)]
        move |&cut| {
            let (text, to, is_word);
            (to, is_word) = (offsets[cut as usize], kinds[first] != Kind::Space);
            (text, rest) = rest.split_at((to.byte - from.byte) as usize);
            let token = place.token(text, std::mem::replace(&mut from, to), to, None);
            place.position += usize::from(is_word);
            Stretch {
                token,
                units: std::mem::replace(&mut first, cut as usize)..cut as usize,
                is_word,
            }
        },
    )
}

impl Scratch {
    /// Passes on the tokens between the first `cut_count` cuts, and moves `place` past the piece.
    #[inline(always)]
    pub(super) fn visit_tokens<'a>(
        &mut self,
        piece: &'a str,
        cut_count: usize,
        place: &mut Place,
        [search, alternatives, confidence]: [bool; 3],
        visit: &mut impl FnMut(Token<'a>),
    ) {
        let Self { units, margins, matches, cuts, parts, .. } = self;
        let (start, mut next) = (*place, *place);
        for Stretch { token, units: word, is_word } in
            stretches(piece, units, &cuts[..cut_count], &mut next)
        {
            if !is_word {
                continue;
            }
            // Both ends must be boundaries, and no gap between them.
            let gaps = || margins[word.start..=word.end].iter().copied();
            let confidence = confidence.then(|| gaps().map(certainty).product());
            let of_word = Place { position: token.position, ..start };
            visit(Token { confidence, ..token });
            if search {
                parts.find(&word, &units.kinds, matches);
                if alternatives {
                    parts.add_alternatives(&word, margins);
                }
                for part in &parts.found {
                    let (from, to) = (units.offsets[part.start], units.offsets[part.end]);
                    visit(of_word.token(&piece[units.bytes(part.clone())], from, to, confidence));
                }
            }
        }
        *place = next.past(piece, units);
    }

    /// The words of a whole text. With no test for room or whitespace at each, short calls are faster.
    #[inline(never)]
    pub(super) fn collect_tokens<'a>(&self, text: &'a str, cut_count: usize) -> Vec<Token<'a>> {
        let mut place = Place::default();
        let found = stretches(text, &self.units, &self.cuts[..cut_count], &mut place);
        let mut tokens: Vec<Token<'a>> = found.map(|stretch| stretch.token).collect();
        if place.position < tokens.len() {
            tokens.retain(|token| !token.text.chars().all(char::is_whitespace));
        }
        tokens
    }
}
