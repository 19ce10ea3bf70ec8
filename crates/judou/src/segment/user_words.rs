//! Decides which occurrences of user words become tokens.
//!
//! A large dictionary has nearly every word of a text, so the work is done in loops over all the
//! units that do not branch. Only words that cross each other are weighed one by one.

use std::ops::Range;

use super::rules::isolate;
use crate::dictionary::choice::{Choice, break_up_forbidden, cost_of_joining, is_inside_run};
use crate::dictionary::entry::LONGEST_WORD;
use crate::dictionary::matches::{Matches, SHORT};
use crate::gaps::{CUT, JOIN};
use crate::kernel::mask::high_bits;
use crate::network::round_to_i8;
use crate::network::word_marks::WordMarks;
use crate::scratch::{BLOCK, block, blocks, grown, ones};
use crate::text::kind::Kind;
use crate::text::units::Units;

/// The log odds from which the network counts as sure of a word that is in its lexicon.
const SURE_OF_KNOWN_WORD: f32 = 1.0;
/// The same for a word that it made up, as it does when it runs a new name into the next verb.
const SURE_OF_NEW_WORD: f32 = 6.0;
/// What a user word gains for each unit that it is longer than the word that it would tear.
const GAIN_PER_UNIT: f32 = 3.0;
/// A torn word is measured no further than this on each side of a gap.
const LONGEST_TORN: usize = 16;
/// Longer than any user word.
const NEVER: u8 = u8::MAX;

/// Working memory, with a number for each unit or gap.
#[derive(Default)]
pub(super) struct UserWords {
    /// Whether the network closes a gap, and the lengths of the lexicon's words from a unit on.
    /// Both start [`LONGEST_TORN`] early.
    joined: Vec<u8>,
    lengths: Vec<u8>,
    /// The length of the network's word around a gap, and those of the lexicon's from its start on.
    torn: Vec<u8>,
    known: Vec<u8>,
    /// The least length of a user word that may start or end at a gap.
    least: Vec<u8>,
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
                self.allow_all_but_runs(kinds, margins);
            } else {
                self.measure_torn_words(lexicon_words, margins);
                self.allow_by_resistance(kinds, margins);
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
    fn allow_all_but_runs(&mut self, kinds: &[Kind], margins: &[f32]) {
        let least = grown(&mut self.least, margins.len() + SHORT);
        for gap in 1..margins.len() {
            least[gap] = if margins[gap] > 0.0 || !is_inside_run(kinds, gap) { 1 } else { NEVER };
        }
    }

    #[inline(always)]
    fn measure_torn_words(&mut self, lexicon_words: &WordMarks, margins: &[f32]) {
        let gaps = margins.len();
        let joined = grown(&mut self.joined, LONGEST_TORN + gaps + LONGEST_TORN);
        for (first, joined) in blocks(&mut joined[LONGEST_TORN..][..gaps]) {
            let mut found = [0; BLOCK];
            for (joined, &margin) in found.iter_mut().zip(block(margins, first)) {
                *joined = if margin > 0.0 { 0 } else { u8::MAX };
            }
            *joined = found;
        }
        let lengths = grown(&mut self.lengths, LONGEST_TORN + gaps);
        lexicon_words.lengths(false, &mut lengths[LONGEST_TORN..]);
        let (torn, known) = (grown(&mut self.torn, gaps), grown(&mut self.known, gaps));
        for ((first, torn), (_, known)) in blocks(torn).zip(blocks(known)) {
            let first = LONGEST_TORN + first;
            // Each is all ones for as long as the word goes on in its direction.
            let (mut before, mut after) = (*block(joined, first), *block(joined, first));
            let (mut length, mut starting) = ([1_u8; BLOCK], [0; BLOCK]);
            for distance in 1..LONGEST_TORN + 1 {
                let (earlier, later) =
                    (block(joined, first - distance), block(joined, first + distance));
                let (from_there, mut goes_on) = (block(lengths, first - distance), 0);
                for gap in 0..BLOCK {
                    starting[gap] = starting[gap] & !before[gap] | from_there[gap] & before[gap];
                    before[gap] &= earlier[gap];
                    length[gap] = length[gap].wrapping_sub(before[gap]).wrapping_sub(after[gap]);
                    after[gap] &= later[gap];
                    goes_on |= before[gap] | after[gap];
                }
                if goes_on == 0 {
                    break;
                }
            }
            (*torn, *known) = (length, starting);
        }
    }

    /// The surer the network is of a word, the longer a user word must be to tear it.
    #[inline(always)]
    fn allow_by_resistance(&mut self, kinds: &[Kind], margins: &[f32]) {
        let gaps = margins.len();
        let least = &mut grown(&mut self.least, gaps + SHORT)[..gaps];
        let (torn, known, kinds) = (&self.torn[..gaps], &self.known[..gaps], &kinds[..gaps]);
        for gap in 0..gaps {
            let (certainty, torn) = (-margins[gap], u32::from(torn[gap]));
            let is_known = (u32::from(known[gap]) << 1) >> torn.min(31) & 1 != 0;
            let excess = certainty - if is_known { SURE_OF_KNOWN_WORD } else { SURE_OF_NEW_WORD };
            // The rules join any run of Hangul or kana only for want of knowing its words.
            let yields = (excess < 0.0) | (margins[gap] == JOIN) & (kinds[gap] == Kind::Syllable);
            let outweighing = torn as f32 + (excess / GAIN_PER_UNIT).floor() + 1.0;
            let length = if yields { 2.0 } else { outweighing };
            let length = if certainty < SURE_OF_KNOWN_WORD { 1.0 } else { length };
            least[gap] =
                round_to_i8(if length < NEVER.into() { length } else { NEVER.into() }) as u8;
        }
    }

    #[inline(always)]
    fn find_longest(&mut self, matches: &Matches) {
        let longest = grown(&mut self.longest, LONGEST_WORD + matches.short.len());
        for (first, longest) in blocks(&mut longest[LONGEST_WORD..]) {
            let (lengths, at_start) = (block(&matches.short, first), block(&self.least, first));
            let mut found = [0; BLOCK];
            for length in 1..SHORT as u8 + 1 {
                let at_end = block(&self.least, first + usize::from(length));
                for unit in 0..BLOCK {
                    let is_found = lengths[unit] & 1 << (length - 1) != 0;
                    let may_stand = at_start[unit].max(at_end[unit]) <= length;
                    found[unit] = if is_found & may_stand { length } else { found[unit] };
                }
            }
            *longest = found;
        }
        for word in &matches.long {
            if may_stand(&self.least, word) {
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
            let words = matches.wanted(chain.clone()).filter(|word| may_stand(&self.least, word));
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

#[inline(always)]
fn may_stand(least: &[u8], word: &Range<usize>) -> bool {
    usize::from(least[word.start].max(least[word.end])) <= word.len()
}

/// Of nested words, the longer wins.
#[inline(always)]
fn isolate_outermost(covered: &[u8], longest: &[u8], margins: &mut [f32]) {
    for (margin, (&covered, &next)) in margins.iter_mut().zip(covered.iter().zip(longest)) {
        let at_most_an_end = if covered | next != 0 { CUT } else { *margin };
        *margin = if covered > 1 { JOIN } else { at_most_an_end };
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
        - GAIN_PER_UNIT * word.len() as f32
}
