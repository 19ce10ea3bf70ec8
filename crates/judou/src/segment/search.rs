//! Search mode: the shorter words inside a word, which a query may ask for.

use std::cmp::Reverse;
use std::ops::Range;

use super::tokens::Span;
use crate::dictionary::choice::is_inside_run;
use crate::dictionary::matches::{Matches, SHORT, starting_in};
use crate::network::word_marks::{WORD_LENGTHS, WordMarks};
use crate::scratch::{BLOCK, block, blocks, grown, ones};
use crate::text::kind::Kind;
use crate::text::units::Units;

/// The log odds below which a gap is doubtful.
const DOUBT: f32 = 1.5;
/// So far from the end of a text, the network sees the same as in any text that holds it.
const EDGE: usize = 5;

/// The hints of a unit: that it is a letter or a digit, and that the gap after it is doubtful.
const IN_RUN: u8 = 0b01;
const BEFORE_DOUBT: u8 = 0b10;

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

/// What is known of the text that the words are in.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub(super) units: &'a Units,
    pub(super) margins: &'a [f32],
    pub(super) matches: &'a Matches,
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

/// The parts of one word.
#[derive(Default)]
struct Found(Vec<Range<usize>>);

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
            for index in 0..*WORD_LENGTHS.end() {
                let kinds = block(kinds, first + index);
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
            let (own, at_start, mut found) =
                (block(&matches.short, first), block(is_open, first), *lengths);
            for index in 0..SHORT {
                let at_end = block(is_open, first + index + 1);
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

/// For eight units with so many of a word left from the first, the bits of the short words that fit.
const FITTING: [u64; 2 * SHORT] = {
    let (mut fitting, mut left) = ([0; 2 * SHORT], 1);
    while left < fitting.len() {
        let lengths = if left < SHORT { (1 << left) - 1 } else { u8::MAX as u64 };
        fitting[left] = fitting[left - 1] << u8::BITS | lengths;
        left += 1;
    }
    fitting
};

impl Found {
    /// Finds the lexicon words, user words, runs of letters and digits, and alternatives of `word`.
    fn find(&mut self, word: &Range<usize>, short: &[u8], hints: &[u8], text: Text<'_>) {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let Text { units, margins, matches } = text;
        let eight =
            |bytes: &[u8], first: usize| u64::from_le_bytes(bytes[first..].as_chunks().0[0]);
        let (mut whole, mut hinted) =
            (u64::from(word.len() <= SHORT) << (word.len() - 1) % SHORT, 0);
        self.0.clear();
        for first in word.clone().step_by(SHORT) {
            let fitting = FITTING[(word.end - first).min(FITTING.len() - 1)];
            for bit in ones(eight(short, first) & fitting & !std::mem::take(&mut whole)) {
                let start = first + bit / SHORT;
                self.0.push(start..start + bit % SHORT + 1);
            }
            hinted |= eight(hints, first) & ((fitting & EACH) * u64::from(u8::MAX));
        }
        let has = |hint: u8| hinted & (EACH * u64::from(hint)) != 0;
        if has(IN_RUN) || word.len() > SHORT {
            self.add_runs_and_long_words(word, &units.kinds, matches);
        }
        if !matches.forbidden.is_empty() {
            let forbidden = starting_in(&matches.forbidden, word);
            let ends = |span: &Range<usize>| (span.start, span.end);
            self.0.retain(|part| forbidden.binary_search_by_key(&ends(part), ends).is_err());
        }
        if has(BEFORE_DOUBT) {
            self.add_alternatives(word, hints, margins);
        }
    }

    fn add_runs_and_long_words(&mut self, word: &Range<usize>, kinds: &[Kind], matches: &Matches) {
        let mut run_start = word.start;
        for unit in word.clone() {
            if !is_inside_run(kinds, unit) {
                run_start = unit;
            }
            if kinds[unit].is_alphanumeric() && !is_inside_run(kinds, unit + 1) {
                self.0.push(run_start..unit + 1);
            }
        }
        let fits = |part: &&Range<usize>| {
            part.end <= word.end
                && !is_inside_run(kinds, part.start)
                && !is_inside_run(kinds, part.end)
        };
        self.0.extend(starting_in(&matches.long, word).iter().filter(fits).cloned());
        self.0.retain(|part| part != word);
        self.put_in_order();
    }

    /// Adds to a word's parts what it would be if one of its doubtful gaps went the other way.
    fn add_alternatives(&mut self, word: &Range<usize>, hints: &[u8], margins: &[f32]) {
        for gap in (word.start + 1..=word.end).filter(|&gap| hints[gap - 1] & BEFORE_DOUBT != 0) {
            if gap < word.end {
                self.0.extend([word.start..gap, gap..word.end]);
            } else {
                let next = margins[gap + 1..].iter().take_while(|&&margin| margin <= 0.0).count();
                self.0.push(word.start..gap + 1 + next);
            }
        }
        self.put_in_order();
    }

    fn put_in_order(&mut self) {
        self.0.sort_unstable_by_key(|part| (part.start, part.end));
        self.0.dedup();
    }
}
