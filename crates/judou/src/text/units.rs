//! A text as a row of units, one for each grapheme cluster.
//!
//! Gap `i` lies before unit `i`. Since a grapheme holds no gap, nothing can cut one.

use std::ops::Range;

use bytemuck::must_cast;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::alphabet::{Alphabet, EDGE, Symbol, seen_as};
use super::kind::Kind;
use crate::scratch::BLOCK;

/// Blank units on each side of the text, so that loops over neighbours need no special case.
pub const MARGIN: usize = 3;
/// Further kinds, so that a loop in whole blocks may look ahead from the last.
const BLANKS: usize = 2 * BLOCK;
/// A surrogate, which no character is.
pub(crate) const NO_POINT: u16 = 0xD800;

/// Where a unit starts in its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Offset {
    /// In bytes.
    pub byte: u32,
    /// In characters (code points).
    pub character: u32,
}

/// The units of one text, margins included. The vectors are reused.
#[derive(Default)]
pub struct Units {
    /// What the network sees.
    pub symbols: Vec<Symbol>,
    /// What the rules see. [`read`](Self::read) adds further blanks at the end.
    pub kinds: Vec<Kind>,
    /// Where each unit starts.
    pub offsets: Vec<Offset>,
    /// What dictionaries see: the [`point_of`] each unit. Only [`read`](Self::read) fills it.
    pub(crate) points: Vec<u16>,
    /// Whether some unit may have [`NO_POINT`].
    pub(crate) has_rare: bool,
}

impl Units {
    /// Replaces the units with those of `text`, which must be shorter than 4 GiB.
    #[inline(always)]
    pub fn read(&mut self, text: &str, alphabet: &Alphabet) {
        self.resize(count_characters(text) + 2 * MARGIN);
        self.has_rare = false;
        let (mut count, mut next) = (MARGIN, Offset::default());
        loop {
            let before = count;
            self.read_run(text, alphabet, &mut count, &mut next, |&[first, second, third]| {
                (0xE0..=0xEF).contains(&first).then(|| code_of(first, second, third))
            });
            if next.byte as usize == text.len() {
                break;
            }
            self.read_run(text, alphabet, &mut count, &mut next, |&[byte]| {
                byte.is_ascii().then_some(byte.into())
            });
            if count > before {
                continue;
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
            self.points[count] = point_of(grapheme);
            self.has_rare |= self.points[count] == NO_POINT;
            next = Offset {
                byte: span.end as u32,
                character: next.character + grapheme.chars().count() as u32,
            };
            count += 1;
        }
        self.resize(count + MARGIN);
        self.kinds[count..][..MARGIN + BLANKS].fill(Kind::Space);
        self.offsets[count..][..MARGIN].fill(next);
        self.symbols[count..][..MARGIN].fill(EDGE);
    }

    /// Reads common characters of one length into the units from `count` on, while there are any.
    #[inline(always)]
    fn read_run<const BYTES: usize>(
        &mut self,
        text: &str,
        alphabet: &Alphabet,
        count: &mut usize,
        next: &mut Offset,
        decode: impl Fn(&[u8; BYTES]) -> Option<u16>,
    ) {
        let (common, characters) =
            (alphabet.common(), text.as_bytes()[next.byte as usize..].as_chunks().0);
        let room = *count..self.symbols.len().min(*count + characters.len());
        let (points, symbols, kinds, offsets) = (
            &mut self.points[room.clone()],
            &mut self.symbols[room.clone()],
            &mut self.kinds[room.clone()],
            &mut self.offsets[room],
        );
        let (characters, mut read, mut offset) =
            (&characters[..symbols.len()], 0, must_cast::<_, u64>(*next));
        // Both numbers in one addition.
        let step: u64 = must_cast(Offset { byte: BYTES as u32, character: 1 });
        while read < characters.len()
            && let Some(code) = decode(&characters[read])
            && let (symbol, Some(kind)) = common[usize::from(code)]
        {
            (symbols[read], kinds[read], offsets[read]) = (symbol, kind, must_cast(offset));
            points[read] = code;
            offset += step;
            read += 1;
        }
        (*count, *next) = (*count + read, must_cast(offset));
    }

    pub(crate) fn clear(&mut self) {
        self.symbols.clear();
        self.kinds.clear();
        self.offsets.clear();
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
        self.kinds.resize(length + BLANKS, Kind::Space);
        self.offsets.resize(length, Offset::default());
        self.points.resize(length, NO_POINT);
    }

    /// The units of the text itself, without the margins.
    #[inline(always)]
    pub fn inner(&self) -> Range<usize> {
        MARGIN..self.symbols.len() - MARGIN
    }

    /// The symbols that the text starts with, and the next. Loops ask for later ones as they go.
    #[inline(always)]
    pub(crate) fn first_few(&self) -> &[Symbol] {
        &self.symbols[MARGIN..=self.inner().end.min(MARGIN + BLOCK)]
    }

    /// The units, margins included, in the blocks that hold them all.
    #[inline(always)]
    pub(crate) fn padded(&self) -> usize {
        self.symbols.len().next_multiple_of(BLOCK)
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

/// The code point of a unit that is one character of 16 bits, or else [`NO_POINT`].
pub(crate) fn point_of(unit: &str) -> u16 {
    unit.parse::<char>().ok().and_then(|character| character.try_into().ok()).unwrap_or(NO_POINT)
}

/// The code point of a character of three bytes, as nearly all in East Asian text are.
#[inline(always)]
pub fn code_of(first: u8, second: u8, third: u8) -> u16 {
    /// What the leading bits of the bytes add to their code.
    const TAGS: u16 = (0x80 << 6) + 0x80;
    let (first, second, third) = (u16::from(first), u16::from(second), u16::from(third));
    (first << 12).wrapping_add((second << 6) + third).wrapping_sub(TAGS)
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
