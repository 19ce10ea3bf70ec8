//! Decides which occurrences of user words become tokens.
//!
//! A large dictionary has nearly every word of a text, so the work is done in loops over all the
//! units that do not branch. Only words that cross each other are weighed one by one.

use std::ops::Range;

use super::resistance::{GAIN_PER_UNIT, Resistance};
use super::rules::isolate;
use crate::dictionary::choice::{Choice, break_up_forbidden, cost_of_joining};
use crate::dictionary::entry::LONGEST_WORD;
use crate::dictionary::matches::{Matches, SHORT};
use crate::gaps::{CUT, JOIN};
use crate::kernel::mask::high_bits;
use crate::network::word_marks::WordMarks;
use crate::scratch::{BLOCK, block, blocks, grown, ones};
use crate::text::units::Units;

/// Working memory, with a number for each unit or gap.
#[derive(Default)]
pub(super) struct UserWords {
    resistance: Resistance,
    /// The length of the longest user word that may stand from a unit on. It starts
    /// [`LONGEST_WORD`] early.
    longest: Vec<u8>,
    /// How many units, from the one before a gap on, the words so far cover.
    covered: Vec<u8>,
    /// The units at which a word starts that crosses an earlier one.
    crossings: Vec<usize>,
    choice: Choice,
}

impl UserWords {
    /// Overwrites the margins in and around each user word that is taken.
    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        matches: &Matches,
        units: &Units,
        lexicon_words: &WordMarks,
        force: bool,
        margins: &mut [f32],
    ) {
        let (kinds, short) = (&units.kinds[..], matches.short.as_chunks().0);
        if !matches.long.is_empty() || short.iter().any(|lengths| *lengths != [0; BLOCK]) {
            if force {
                self.resistance.of_runs_alone(kinds, margins);
            } else {
                self.resistance.of_words(kinds, lexicon_words, margins);
            }
            self.find_longest(matches);
            self.find_crossings(matches);
            self.set_crossing_aside(matches);
            let chosen = self.choice.choose(|word| objection(word, margins));
            isolate_outermost(&self.covered, &self.longest[LONGEST_WORD..], margins);
            chosen.iter().for_each(|word| _ = isolate(word.clone(), margins));
        }
        if !matches.forbidden.is_empty() {
            break_up_forbidden(&matches.forbidden, kinds, margins);
        }
    }

    #[inline(always)]
    fn find_longest(&mut self, matches: &Matches) {
        let longest = grown(&mut self.longest, LONGEST_WORD + matches.short.len());
        for (first, longest) in blocks(&mut longest[LONGEST_WORD..]) {
            let least = &self.resistance.least[first..][..BLOCK + SHORT];
            let (lengths, at_start) = (block(&matches.short, first), block(least, 0));
            let mut found = [0; BLOCK];
            for length in 1..SHORT as u8 + 1 {
                let at_end = block(least, length.into());
                for unit in 0..BLOCK {
                    let is_found = lengths[unit] & 1 << (length - 1) != 0;
                    let may_stand = at_start[unit].max(at_end[unit]) <= length;
                    found[unit] = if is_found & may_stand { length } else { found[unit] };
                }
            }
            *longest = found;
        }
        for word in &matches.long {
            if self.resistance.yields_to(word) {
                self.longest[LONGEST_WORD + word.start] = word.len() as u8;
            }
        }
    }

    /// Fills in `covered` and `crossings`.
    #[inline(always)]
    fn find_crossings(&mut self, matches: &Matches) {
        let reach = matches.long.iter().map(Range::len).fold(SHORT, usize::max);
        let covered = &mut grown(&mut self.covered, 1 + matches.short.len())[1..];
        for (first, covered) in blocks(covered) {
            let (longest, mut left) = (&self.longest[first..][..LONGEST_WORD + BLOCK], [0; BLOCK]);
            for distance in 1..SHORT {
                look_back(longest, distance, &mut left);
            }
            for distance in SHORT..reach {
                look_back(longest, distance, &mut left);
            }
            let (own, mut crosses) = (*block(longest, LONGEST_WORD), [0; BLOCK]);
            for unit in 0..BLOCK {
                crosses[unit] =
                    if (left[unit] > 0) & (left[unit] < own[unit]) { u8::MAX } else { 0 };
                left[unit] = left[unit].max(own[unit]);
            }
            *covered = left;
            ones(high_bits(crosses)).for_each(|unit| self.crossings.push(first + unit));
        }
    }

    /// Takes each chain of words that cross out of `longest`, and makes all its words candidates.
    #[inline(always)]
    fn set_crossing_aside(&mut self, matches: &Matches) {
        for unit in self.crossings.drain(..) {
            let covered = &self.covered[1..];
            if covered[unit] == 0 {
                continue;
            }
            let goes_on = |covered: &&u8| **covered > 1;
            let before = covered[..unit].iter().rev().take_while(goes_on).count();
            let after = covered[unit..].iter().take_while(goes_on).count();
            let chain = unit - before..unit + after + 1;
            let words =
                matches.wanted(chain.clone()).filter(|word| self.resistance.yields_to(word));
            words.for_each(|word| self.choice.candidates.push(word));
            self.longest[LONGEST_WORD..][chain.clone()].fill(0);
            self.covered[1..][chain].fill(0);
        }
    }
}

/// Raises each of `left` to what is left there of the word that started `distance` before.
#[inline(always)]
fn look_back(longest: &[u8], distance: usize, left: &mut [u8; BLOCK]) {
    for (left, length) in left.iter_mut().zip(block(longest, LONGEST_WORD - distance)) {
        *left = length.saturating_sub(distance as u8).max(*left);
    }
}

/// Of nested words, the longer wins.
#[inline(always)]
fn isolate_outermost(covered: &[u8], longest: &[u8], margins: &mut [f32]) {
    for (first, margins) in blocks(margins) {
        let (covered, next, mut found) = (block(covered, first), block(longest, first), *margins);
        for gap in 0..BLOCK {
            let at_most_an_end = if covered[gap] | next[gap] != 0 { CUT } else { found[gap] };
            found[gap] = if covered[gap] > 1 { JOIN } else { at_most_an_end };
        }
        *margins = found;
    }
}

/// The evidence against a word's two ends, and against its being whole, less what its length
/// says for it.
fn objection(word: &Range<usize>, margins: &[f32]) -> f32 {
    /// A term is often several of the network's words, so its inner gaps say less than its ends.
    const INSIDE_WEIGHT: f32 = 0.25;
    let inside: f32 = margins[word.start + 1..word.end].iter().copied().map(cost_of_joining).sum();
    cost_of_joining(-margins[word.start])
        + cost_of_joining(-margins[word.end])
        + INSIDE_WEIGHT * inside
        - f32::from(GAIN_PER_UNIT) * word.len() as f32
}
