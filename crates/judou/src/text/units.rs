//! A text as a row of units, one for each grapheme cluster.
//!
//! Gap `i` lies before unit `i`. Since a grapheme holds no gap, nothing can cut one.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::alphabet::{Alphabet, EDGE, Symbol, seen_as};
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
    #[inline(always)]
    pub fn read(&mut self, text: &str, alphabet: &Alphabet) {
        self.resize(count_characters(text) + 2 * MARGIN);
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
            let kind = Kind::of_grapheme(grapheme);
            self.symbols[count] = seen_as(alphabet.lookup()(composed(grapheme)), kind);
            (self.kinds[count], self.offsets[count]) = (kind, next);
            next = Offset {
                byte: span.end as u32,
                character: next.character + grapheme.chars().count() as u32,
            };
            count += 1;
        }
        self.resize(count + MARGIN);
        self.kinds[count..][..MARGIN].fill(Kind::Space);
        self.offsets[count..][..MARGIN].fill(next);
        self.symbols[count..][..MARGIN].fill(EDGE);
    }

    /// Reads common characters into the units from `count` on. Returns where it stopped.
    #[inline(always)]
    fn read_common(
        &mut self,
        text: &str,
        alphabet: &Alphabet,
        mut count: usize,
        next: Offset,
    ) -> (usize, Offset) {
        let (common, bytes, room) = (alphabet.common(), text.as_bytes(), self.symbols.len());
        let (symbols, kinds, offsets) =
            (&mut self.symbols[..], &mut self.kinds[..room], &mut self.offsets[..room]);
        let (mut byte, characters_less_units) =
            (next.byte as usize, next.character.wrapping_sub(count as u32));
        let offset = |byte: usize, count: usize| Offset {
            byte: byte as u32,
            character: characters_less_units.wrapping_add(count as u32),
        };
        while count < room && byte < bytes.len() {
            /// What the leading bits of three bytes add to their code.
            const TAGS: u16 = (0x80 << 6) + 0x80;
            let (code, length) = match bytes[byte..] {
                [first @ 0xE0..=0xEF, second, third, ..] => {
                    let tagged = (u16::from(first) << 12)
                        .wrapping_add((u16::from(second) << 6) + u16::from(third));
                    (tagged.wrapping_sub(TAGS), 3)
                }
                [ascii @ 0..0x80, ..] => (ascii.into(), 1),
                _ => break,
            };
            let (symbol, Some(kind)) = common[usize::from(code)] else { break };
            (symbols[count], kinds[count], offsets[count]) = (symbol, kind, offset(byte, count));
            (byte, count) = (byte + length, count + 1);
        }
        (count, offset(byte, count))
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

    #[inline(always)]
    fn resize(&mut self, length: usize) {
        if length == self.symbols.len() {
            return;
        }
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

    /// The gap with this many characters before it, unless that lies inside a unit.
    pub(crate) fn gap_after(&self, characters: usize) -> Option<usize> {
        let gaps = &self.offsets[MARGIN..=self.inner().end];
        let found = gaps.binary_search_by_key(&characters, |offset| offset.character as usize);
        found.ok().map(|gap| gap + MARGIN)
    }

    /// The gap at a byte offset, unless that lies inside a unit.
    pub fn gap_at(&self, byte: usize) -> Option<usize> {
        let gaps = &self.offsets[MARGIN..=self.inner().end];
        let found = gaps.binary_search_by_key(&byte, |offset| offset.byte as usize);
        found.ok().map(|gap| gap + MARGIN)
    }
}

/// Eight bytes at a time, which unlike a library's vector loop is quick on a few words too.
#[inline(always)]
fn count_characters(text: &str) -> usize {
    let (eights, rest) = text.as_bytes().as_chunks();
    let later_bytes =
        |word: u64| (word & !(word << 1) & 0x8080_8080_8080_8080).count_ones() as usize;
    let in_rest = rest.iter().filter(|&&byte| byte & 0xC0 == 0x80).count();
    text.len()
        - eights.iter().map(|&eight| later_bytes(u64::from_le_bytes(eight))).sum::<usize>()
        - in_rest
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
