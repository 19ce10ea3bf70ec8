//! Search mode: the shorter words inside a word, which a query may ask for.

use std::cmp::Reverse;
use std::ops::Range;

use super::found::{BEFORE_DOUBT, Found, IN_RUN, Text};
use super::tokens::Span;
use crate::dictionary::choice::is_inside_run;
use crate::dictionary::matches::{Matches, SHORT};
use crate::network::word_marks::{WORD_LENGTHS, WordMarks};
use crate::scratch::{BLOCK, block, blocks, grown};
use crate::text::kind::Kind;
use crate::text::units::Units;

/// The log odds below which a gap is doubtful.
const DOUBT: f32 = 1.5;
/// So far from the end of a text, the network sees the same as in any text that holds it.
const EDGE: usize = 5;

/// What lies inside a word.
pub enum Inside<List> {
    /// It has one or two units, and no parts but those. Most words are so, and need no branch.
    Halves {
        /// Where the last unit starts.
        middle: usize,
        /// Whether the first unit is a part.
        has_left: bool,
        /// Whether the second is.
        has_right: bool,
    },
    /// Its parts, in the order of their starts.
    Listed(List),
}

/// The parts of one word after another.
#[derive(Default)]
pub(super) struct Parts {
    /// The short words that start at each unit, as [`Matches::short`] has them.
    short: Vec<u8>,
    /// All ones for each gap at which a user word may start or end.
    is_open: Vec<u8>,
    hints: Vec<u8>,
    found: Found,
}

impl Parts {
    /// Prepares for the words of a text. With `margins`, the parts will include the other readings
    /// of doubtful gaps.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        units: &Units,
        lexicon: &WordMarks,
        matches: &Matches,
        margins: Option<&[f32]>,
    ) {
        for (first, hints) in blocks(grown(&mut self.hints, units.padded() + SHORT)) {
            let mut found = [0; BLOCK];
            for (found, kind) in found.iter_mut().zip(block(&units.kinds, first)) {
                *found = if kind.is_alphanumeric() { IN_RUN } else { 0 };
            }
            *hints = found;
        }
        let open = units.inner().start + EDGE..units.inner().end.saturating_sub(EDGE) + 1;
        if let Some(margins) = margins.and_then(|margins| margins.get(open.clone())) {
            for (hints, margin) in self.hints[open.start - 1..].iter_mut().zip(margins) {
                *hints |= if margin.abs() < DOUBT { BEFORE_DOUBT } else { 0 };
            }
        }
        self.find_short(units, lexicon, matches);
    }

    #[inline(always)]
    fn find_short(&mut self, units: &Units, lexicon: &WordMarks, matches: &Matches) {
        let short = &mut grown(&mut self.short, units.padded() + SHORT)[..units.padded()];
        let kinds = &units.kinds[..];
        lexicon.lengths(true, short);
        // The lexicon sees every digit as 0, so its words are only trusted among Han characters.
        for (first, lengths) in blocks(short) {
            let (mut is_plain, mut trusted) = ([u8::MAX; BLOCK], [0; BLOCK]);
            let kinds = &kinds[first..][..BLOCK + SHORT];
            for index in 0..*WORD_LENGTHS.end() {
                let kinds = block(kinds, index);
                for unit in 0..BLOCK {
                    is_plain[unit] &= if kinds[unit] == Kind::Plain { u8::MAX } else { 0 };
                    trusted[unit] |= is_plain[unit] & 1 << index;
                }
            }
            lengths.iter_mut().zip(trusted).for_each(|(lengths, trusted)| *lengths &= trusted);
        }
        if matches.short.is_empty() {
            return;
        }
        let is_open = grown(&mut self.is_open, short.len() + SHORT + 1);
        for (first, is_open) in blocks(&mut is_open[1..]) {
            let (kinds, mut found) = (&kinds[first..][..=BLOCK], [0; BLOCK]);
            for (gap, found) in found.iter_mut().enumerate() {
                *found = if is_inside_run(kinds, gap + 1) { 0 } else { u8::MAX };
            }
            *is_open = found;
        }
        for (first, lengths) in blocks(short) {
            let is_open = &is_open[first..][..BLOCK + SHORT];
            let (own, at_start, mut found) =
                (block(&matches.short, first), block(is_open, 0), *lengths);
            for index in 0..SHORT {
                let at_end = block(is_open, index + 1);
                for unit in 0..BLOCK {
                    found[unit] |= own[unit] & at_start[unit] & at_end[unit] & 1 << index;
                }
            }
            *lengths = found;
        }
    }

    /// Passes on each of `words` with what is inside it.
    #[inline(always)]
    pub(super) fn for_each(
        &mut self,
        words: &[Span],
        text: Text<'_>,
        mut visit: impl FnMut(Span, Inside<&[Range<usize>]>),
    ) {
        let (short, hints) = (&self.short[..], &self.hints[..self.short.len()]);
        let simple_below = if text.matches.forbidden.is_empty() { 2 } else { 0 };
        for &word in words {
            let (first, last) = (word.start as usize, word.end as usize - 1);
            if last - first + usize::from(hints[first] | hints[last]) < simple_below {
                let [has_left, has_right] =
                    [first, last].map(|unit| (last - first) & usize::from(short[unit]) != 0);
                visit(word, Inside::Halves { middle: last, has_left, has_right });
            } else {
                self.found.find(&word.units(), short, hints, text);
                visit(word, Inside::Listed(&self.found.0));
            }
        }
    }

    /// Writes each of `words` and then its parts, and counts them.
    pub(super) fn follow_words(
        &mut self,
        words: &[Span],
        text: Text<'_>,
        spans: &mut Vec<Span>,
    ) -> usize {
        /// A word of two units, and each of them.
        const ROOM: usize = 3;
        let (mut count, mut needed) = (0, ROOM * words.len());
        grown(spans, needed);
        self.for_each(
            words,
            text,
            #[inline(always)]
            |word, inside| match inside {
                Inside::Halves { middle, has_left, has_right } => {
                    let second = middle - usize::from(has_left);
                    spans[count..][..ROOM].copy_from_slice(&[
                        word,
                        Span::from(second..second + 1),
                        Span::from(middle..middle + 1),
                    ]);
                    count += 1 + usize::from(has_left) + usize::from(has_right);
                }
                Inside::Listed(parts) => {
                    needed += parts.len();
                    grown(spans, needed)[count] = word;
                    for (span, part) in spans[count + 1..].iter_mut().zip(parts) {
                        *span = part.clone().into();
                    }
                    count += 1 + parts.len();
                }
            },
        );
        count
    }

    /// The `words`, and all the known words across them.
    pub(super) fn all_words(&mut self, words: &[Span], text: Text<'_>) -> &[Range<usize>] {
        // With a unit of the margin, so that a word may be the whole text.
        let all = text.units.inner().start..text.units.inner().end + 1;
        self.found.find(&all, &self.short, &self.hints, text);
        self.found.0.extend(words.iter().map(|word| word.units()));
        let words = &mut self.found.0;
        words.sort_unstable_by_key(|word| (word.start, Reverse(word.end)));
        words.dedup();
        let mut reach = 0;
        words.retain(|word| {
            let is_covered = word.len() == 1 && word.end <= reach;
            reach = reach.max(word.end);
            !is_covered
        });
        self.found.put_in_order();
        &self.found.0
    }
}
