//! A text as a row of units, one for each grapheme cluster.
//!
//! Gap `i` lies before unit `i`. Since a grapheme holds no gap, nothing can cut one.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::alphabet::{Alphabet, EDGE, Symbol, UNKNOWN};
use super::kind::Kind;

/// Blank units on each side of the text, so that loops over neighbours need no special case.
pub const MARGIN: usize = 3;

/// Where a unit starts in its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offset {
    /// In bytes.
    pub byte: u32,
    /// In characters (code points).
    pub character: u32,
}

/// The units of one text, margins included. The vectors are equally long, and are reused.
#[derive(Default)]
pub struct Units {
    /// What the network sees.
    pub symbols: Vec<Symbol>,
    /// What the rules see.
    pub kinds: Vec<Kind>,
    /// Where each unit starts.
    pub offsets: Vec<Offset>,
}

impl Units {
    /// Replaces the units with those of `text`, which must be shorter than 4 GiB.
    pub fn read(&mut self, text: &str, alphabet: &Alphabet) {
        self.resize(bytecount::num_chars(text.as_bytes()) + 2 * MARGIN);
        let (mut count, mut next) = (MARGIN, Offset::default());
        loop {
            (count, next) = self.read_common(text, alphabet, count, next);
            if next.byte as usize == text.len() {
                break;
            }
            let span = grapheme_at(text, next.byte as usize);
            if span.start < next.byte as usize {
                count -= 1;
                next = self.offsets[count];
            }
            let grapheme = &text[span.clone()];
            self.symbols[count] = alphabet.lookup()(composed(grapheme));
            (self.kinds[count], self.offsets[count]) = (Kind::of_grapheme(grapheme), next);
            next = Offset {
                byte: span.end as u32,
                character: next.character + grapheme.chars().count() as u32,
            };
            count += 1;
        }
        self.resize(count + MARGIN);
        self.kinds[count..][..MARGIN].fill(Kind::Space);
        self.offsets[count..][..MARGIN].fill(next);
        for (symbol, &kind) in self.symbols.iter_mut().zip(&self.kinds) {
            *symbol = if kind == Kind::Space { EDGE } else { UNKNOWN.max(*symbol) };
        }
    }

    /// Reads common characters into the units from `count` on. Returns where it stopped.
    #[inline(always)]
    fn read_common(
        &mut self,
        text: &str,
        alphabet: &Alphabet,
        mut count: usize,
        mut next: Offset,
    ) -> (usize, Offset) {
        let symbol_of = alphabet.lookup_code();
        let slots = self.symbols[count..]
            .iter_mut()
            .zip(&mut self.kinds[count..])
            .zip(&mut self.offsets[count..]);
        let mut rest = &text.as_bytes()[next.byte as usize..];
        for ((symbol, kind), offset) in slots {
            let low = |byte: u8| u16::from(byte & 0x3F);
            let (code, length) = match *rest {
                [first @ 0xE0..=0xEF, second, third, ..] => {
                    (u16::from(first) << 12 | low(second) << 6 | low(third), 3)
                }
                [ascii @ 0..0x80, ..] => (ascii.into(), 1),
                _ => break,
            };
            let Some(common) = Kind::of_code(code) else { break };
            (*symbol, *kind, *offset) = (symbol_of(code.into()), common, next);
            rest = &rest[length..];
            next = Offset { byte: next.byte + length as u32, character: next.character + 1 };
            count += 1;
        }
        (count, next)
    }

    pub(crate) fn clear(&mut self) {
        self.resize(0);
    }

    pub(crate) fn push(&mut self, symbol: Symbol, kind: Kind, offset: Offset) {
        self.symbols.push(symbol);
        self.kinds.push(kind);
        self.offsets.push(offset);
    }

    /// The length of the text in characters.
    pub(crate) fn characters(&self) -> usize {
        self.offsets[self.inner().end].character as usize
    }

    fn resize(&mut self, length: usize) {
        self.symbols.resize(length, EDGE);
        self.kinds.resize(length, Kind::Space);
        self.offsets.resize(length, Offset::default());
    }

    /// The units of the text itself, without the margins.
    #[inline(always)]
    pub fn inner(&self) -> Range<usize> {
        MARGIN..self.symbols.len() - MARGIN
    }

    /// The bytes that some units cover.
    #[inline(always)]
    pub fn bytes(&self, units: Range<usize>) -> Range<usize> {
        self.offsets[units.start].byte as usize..self.offsets[units.end].byte as usize
    }

    /// The character that a unit starts with. Past the end of the text it is a space.
    #[inline(always)]
    pub(crate) fn first_character(&self, text: &str, unit: usize) -> char {
        text[self.offsets[unit].byte as usize..].chars().next().unwrap_or(' ')
    }

    /// The gap at a byte offset, unless that lies inside a unit.
    pub fn gap_at(&self, byte: usize) -> Option<usize> {
        let gaps = &self.offsets[MARGIN..=self.inner().end];
        let found = gaps.binary_search_by_key(&byte, |offset| offset.byte as usize);
        found.ok().map(|gap| gap + MARGIN)
    }
}

/// The stretches of units between edges. Each is scored and decoded apart from the others.
pub fn lines(symbols: &[Symbol]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    let ranges = symbols.split(|&symbol| symbol == EDGE).map(move |line| {
        let start = next;
        next += line.len() + 1;
        start..start + line.len()
    });
    ranges.filter(|line| !line.is_empty())
}

/// The grapheme of the rare character at `byte`. It may start at a common character just before.
#[cold]
fn grapheme_at(text: &str, byte: usize) -> Range<usize> {
    let from =
        |start: usize| start..start + text[start..].graphemes(true).next().map_or(0, str::len);
    text[..byte]
        .char_indices()
        .next_back()
        .filter(|&(_, before)| Kind::of_common(before).is_some())
        .map(|(start, _)| from(start))
        .filter(|grapheme| grapheme.end > byte)
        .unwrap_or_else(|| from(byte))
}

/// The one character that stands for a grapheme: 한 for its three jamo.
fn composed(grapheme: &str) -> char {
    grapheme.nfc().find(|character| !character.is_whitespace()).unwrap_or(' ')
}
