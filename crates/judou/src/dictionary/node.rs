//! What the trie knows of a node, in 16 bits: whether a word ends there, and a filter that has a
//! bit for the code of each child. The filter spares most of the look-ups that would find nothing.

use std::ops::Range;

use super::matches::Matches;

const FORBIDDEN: u16 = 0b01;
const WANTED: u16 = 0b10;

/// The code of a unit that no word has. Its filter bit is one that is seldom set.
pub(super) const ABSENT: u32 = 0;

/// The codes that units may have: those whose filter bits mean nothing else.
pub(super) fn codes() -> impl Iterator<Item = u32> {
    (0..).filter(|&code| filter_bit(code) & (FORBIDDEN | WANTED) == 0)
}

#[inline(always)]
fn filter_bit(code: u32) -> u16 {
    1 << (code % u16::BITS)
}

/// Whether a node may have a child with this code.
#[inline(always)]
pub(super) fn may_go_on(node: u16, code: u32) -> bool {
    u32::from(node) >> (code % u16::BITS) & 1 != 0
}

/// Adds the word that ends at a node, if any does.
#[inline(always)]
pub(super) fn note(node: u16, word: Range<usize>, matches: &mut Matches) {
    if node & FORBIDDEN != 0 {
        matches.forbid(word.clone());
    }
    matches.want_if(node & WANTED != 0, word);
}

/// The same for the words of one length from each of the units from `first` on.
#[inline(always)]
pub(super) fn note_all<const UNITS: usize>(
    nodes: [u16; UNITS],
    first: usize,
    length: usize,
    matches: &mut Matches,
) {
    let (short, mut any) = (&mut matches.short[first..][..UNITS], 0);
    for (lengths, node) in short.iter_mut().zip(nodes) {
        *lengths |= u8::from(node & WANTED != 0) << (length - 1);
        any |= node;
    }
    if any & FORBIDDEN != 0 {
        let forbidden = (first..).zip(nodes).filter(|(_, node)| node & FORBIDDEN != 0);
        forbidden.for_each(|(start, _)| matches.forbid(start..start + length));
    }
}

/// A word, as a stretch of all the words' codes.
pub(super) struct Word {
    pub(super) codes: Range<u32>,
    pub(super) is_forbidden: bool,
}

impl Word {
    pub(super) fn first(&self, codes: &[u32]) -> u32 {
        codes[self.codes.start as usize]
    }

    /// Takes off the first code, and returns its `node` with what the rest of the word adds to it.
    pub(super) fn enter(&mut self, codes: &[u32], node: u16) -> u16 {
        self.codes.start += 1;
        match self.codes.is_empty() {
            false => node | filter_bit(self.first(codes)),
            true => {
                node & !(WANTED | FORBIDDEN) | if self.is_forbidden { FORBIDDEN } else { WANTED }
            }
        }
    }
}
