//! The words that start and end at each unit of a text, as the network is told them.

use std::ops::{Range, RangeInclusive};

use crate::scratch::{block, blocks};

/// The lengths of the words in a lexicon, in units.
pub const WORD_LENGTHS: RangeInclusive<usize> = 2..=5;

/// What the training text says about a word. Zero stands for no word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Usage {
    /// Listed, but too rare in the text to tell.
    Listed = 1,
    /// Listed, but mostly not one word in the text.
    Split = 2,
    /// Mostly one word in the text.
    Whole = 3,
}

/// How many units before its last a word may start.
pub(super) const REACH: usize = *WORD_LENGTHS.end() - 1;
/// The starts that are searched together: one for each bit of a mask.
pub(super) const BLOCK: usize = u64::BITS as usize;

/// The words of a text.
#[derive(Default)]
pub(crate) struct WordMarks {
    /// [`REACH`] blanks, then for each unit a [`Usage`] for each length of word that starts there.
    /// Blanks fill the last block, and another block follows with any marks.
    pub(super) starting: Vec<u8>,
    /// The n-grams that may still grow into words.
    pub(super) growing: Vec<Gram>,
}

/// An n-gram of a text, and its slot in the lexicon.
#[derive(Clone, Copy)]
pub(super) struct Gram {
    pub(super) hash: u64,
    pub(super) start: u32,
    pub(super) slot: u32,
}

impl WordMarks {
    pub(super) fn clear(&mut self) {
        self.starting.clear();
    }

    /// For some units from `first` on, the marks of the words that start there and that end there.
    #[inline(always)]
    pub(super) fn from<const UNITS: usize>(&self, first: usize) -> [[u8; UNITS]; 2] {
        let Some(marks) = self.starting.get(first..first + REACH + UNITS) else {
            return [[0; UNITS]; 2];
        };
        let [mut starting, mut ending] = [[0; UNITS]; 2];
        starting.copy_from_slice(&marks[REACH..]);
        for length in 2..REACH + 2 {
            for (ending, marks) in ending.iter_mut().zip(&marks[REACH + 1 - length..]) {
                *ending |= marks & 0b11 << shift(length);
            }
        }
        [starting, ending]
    }

    /// Tells the network of further words, if it has a lexicon. For each unit, bit `n` of `lengths`
    /// stands for a word of `n + 1` units. They fill whole blocks.
    #[inline(always)]
    pub(crate) fn add(&mut self, lengths: &[u8]) {
        let starting = self.starting.get_mut(REACH..REACH + lengths.len()).unwrap_or_default();
        for (first, starting) in blocks(starting) {
            let mut marks = *starting;
            for (marks, lengths) in marks.iter_mut().zip(block(lengths, first)) {
                for length in 2..REACH + 2 {
                    let whole = (Usage::Whole as u8) << shift(length);
                    *marks |= if lengths & 1 << (length - 1) != 0 { whole } else { 0 };
                }
            }
            *starting = marks;
        }
    }

    /// For each unit, in the form that [`add`](Self::add) takes, the lengths of the words that
    /// start there: all of them, or only those that are not mostly split.
    #[inline(always)]
    pub(crate) fn lengths(&self, with_split: bool, lengths: &mut [u8]) {
        let wanted = if with_split { 0b11 } else { Usage::Listed as u8 };
        let Some(starting) = self.starting.get(REACH..) else { return lengths.fill(0) };
        for (first, lengths) in blocks(lengths) {
            let mut found = *block(starting, first);
            for own in &mut found {
                let marks = std::mem::take(own);
                for length in 2..REACH + 2 {
                    *own |= u8::from(marks & wanted << shift(length) != 0) << (length - 1);
                }
            }
            *lengths = found;
        }
    }

    /// Drops the words that disagree with a gap that is known to be a boundary, or not to be.
    pub(crate) fn settle(&mut self, gap: usize, is_boundary: bool) {
        let Some(starting) = self.starting.get_mut(gap.saturating_sub(1)..=REACH + gap) else {
            return;
        };
        for (marks, distance) in starting.iter_mut().rev().zip(0..) {
            let is_broken = |length: &usize| match is_boundary {
                true => (1..*length).contains(&distance),
                false => distance == 0 || distance == *length,
            };
            WORD_LENGTHS.filter(is_broken).for_each(|length| *marks &= !(0b11 << shift(length)));
        }
    }

    /// What the lexicon says about the word over these units, if it has it.
    pub(crate) fn usage(&self, units: Range<usize>) -> Option<Usage> {
        let marks = self.starting.get(REACH + units.start);
        let marks = marks.filter(|_| WORD_LENGTHS.contains(&units.len()))?;
        [None, Some(Usage::Listed), Some(Usage::Split), Some(Usage::Whole)]
            [usize::from(marks >> shift(units.len()) & 0b11)]
    }
}

#[inline(always)]
pub(super) fn shift(length: usize) -> usize {
    2 * (length - WORD_LENGTHS.start())
}
