//! How long a user word must be to start or end inside one of the network's words.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::dictionary::choice::is_inside_run;
use crate::dictionary::matches::SHORT;
use crate::network::round_to_i8;
use crate::network::word_marks::{WORD_LENGTHS, WordMarks};
use crate::scratch::{BLOCK, block, blocks, grown};
use crate::text::kind::Kind;

/// The log odds from which the network counts as sure of a word that is in its lexicon.
const SURE_OF_KNOWN_WORD: u8 = 1;
/// The same for a word that it made up, as it does when it runs a new name into the next verb.
const SURE_OF_NEW_WORD: u8 = 6;
/// What a user word gains for each unit that it is longer than the word that it would tear.
pub(super) const GAIN_PER_UNIT: u8 = 3;
/// A torn word is measured no further than this on each side of a gap.
const LONGEST_TORN: usize = 16;
/// Longer than any user word.
const NEVER: u8 = u8::MAX;
/// The firmness of a gap that a rule closes.
const BY_RULE: u8 = u8::MAX;

/// Working memory, with a byte for each unit or gap.
#[derive(Default)]
pub(super) struct Resistance {
    /// How firmly each gap is closed, and the lengths of the lexicon's words from a unit on.
    /// Both start [`LONGEST_TORN`] early.
    firmness: Vec<u8>,
    lengths: Vec<u8>,
    /// The least length of a user word that may start or end at a gap.
    pub(super) least: Vec<u8>,
}

impl Resistance {
    /// Only a run of letters or digits resists.
    #[inline(always)]
    pub(super) fn of_runs_alone(&mut self, kinds: &[Kind], margins: &[f32]) {
        let least = grown(&mut self.least, margins.len() + SHORT);
        for gap in 1..margins.len() {
            least[gap] = if margins[gap] > 0.0 || !is_inside_run(kinds, gap) { 1 } else { NEVER };
        }
    }

    /// The surer the network is of a word, the longer a user word must be to tear it.
    #[inline(always)]
    pub(super) fn of_words(&mut self, kinds: &[Kind], lexicon_words: &WordMarks, margins: &[f32]) {
        let gaps = margins.len();
        let firmness = grown(&mut self.firmness, LONGEST_TORN + gaps + LONGEST_TORN);
        for (first, firmness) in blocks(&mut firmness[LONGEST_TORN..][..gaps]) {
            let mut found = [0; BLOCK];
            for (found, &margin) in found.iter_mut().zip(block(margins, first)) {
                *found = firmness_of(margin);
            }
            *firmness = found;
        }
        let lengths = grown(&mut self.lengths, LONGEST_TORN + gaps);
        lexicon_words.lengths(false, &mut lengths[LONGEST_TORN..]);
        for (first, least) in blocks(&mut grown(&mut self.least, gaps + SHORT)[..gaps]) {
            let around = &firmness[first..][..LONGEST_TORN + BLOCK + LONGEST_TORN];
            let [torn, known] = torn_words(around, &lengths[first..][..LONGEST_TORN + BLOCK]);
            let (mut found, kinds) = (*block(around, LONGEST_TORN), block(kinds, first));
            for gap in 0..BLOCK {
                found[gap] = least_length(found[gap], torn[gap], known[gap] != 0, kinds[gap]);
            }
            *least = found;
        }
    }

    #[inline(always)]
    pub(super) fn yields_to(&self, word: &Range<usize>) -> bool {
        usize::from(self.least[word.start].max(self.least[word.end])) <= word.len()
    }
}

/// 0 for an open gap. For a closed one, 1 more than its whole log odds, up to [`BY_RULE`].
#[inline(always)]
fn firmness_of(margin: f32) -> u8 {
    let firmness = (-margin).floor() + 1.0;
    let firmness = if firmness > 0.0 { firmness } else { 0.0 };
    round_to_i8(if firmness < BY_RULE.into() { firmness } else { BY_RULE.into() }) as u8
}

/// All ones for each closed gap in the block from `first` on.
#[inline(always)]
fn closed(firmness: &[u8], first: usize) -> [u8; BLOCK] {
    let mut found = *block(firmness, first);
    for own in &mut found {
        *own = if *own > 0 { u8::MAX } else { 0 };
    }
    found
}

/// For a block of gaps, the length of the network's word around each, and a bit if the lexicon has it.
/// Both slices start [`LONGEST_TORN`] early.
#[inline(always)]
fn torn_words(firmness: &[u8], lengths: &[u8]) -> [[u8; BLOCK]; 2] {
    // Each is all ones for as long as the word goes on in its direction.
    let (mut before, mut after) = (closed(firmness, LONGEST_TORN), closed(firmness, LONGEST_TORN));
    let (mut length, mut starting) = ([1_u8; BLOCK], [0; BLOCK]);
    for distance in 1..LONGEST_TORN + 1 {
        let (earlier, later) =
            (closed(firmness, LONGEST_TORN - distance), closed(firmness, LONGEST_TORN + distance));
        let (from_there, mut goes_on) = (*block(lengths, LONGEST_TORN - distance), 0);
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
    let mut own = [0; BLOCK];
    for index in 1..*WORD_LENGTHS.end() as u8 {
        for gap in 0..BLOCK {
            own[gap] |= if length[gap] == index + 1 { starting[gap] & 1 << index } else { 0 };
        }
    }
    [length, own]
}

/// The least length of a user word that may end at a gap in a word of `torn` units, before a `kind`.
#[inline(always)]
fn least_length(firmness: u8, torn: u8, is_known: bool, kind: Kind) -> u8 {
    let sure = if is_known { SURE_OF_KNOWN_WORD } else { SURE_OF_NEW_WORD };
    let outweighing = torn + firmness.saturating_sub(sure + 1) / GAIN_PER_UNIT + 1;
    // The rules join any run of Hangul or kana only for want of knowing its words.
    let yields = (firmness <= sure) | (firmness == BY_RULE) & (kind == Kind::Syllable);
    let length = select_unpredictable(firmness == BY_RULE, NEVER, outweighing);
    let length = select_unpredictable(yields, 2, length);
    select_unpredictable(firmness <= SURE_OF_KNOWN_WORD, 1, length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gaps::{CUT, JOIN};

    #[test]
    fn a_surer_word_takes_a_longer_one_to_tear() {
        // The least lengths inside a word of two units that is known, and inside one that is not.
        for (margin, lengths) in [
            (CUT, [1, 1]),
            (0.1, [1, 1]),
            (-0.99, [1, 1]),
            (-1.0, [3, 2]),
            (-3.99, [3, 2]),
            (-4.0, [4, 2]),
            (-6.0, [4, 3]),
            (-9.0, [5, 4]),
            (JOIN, [NEVER, NEVER]),
        ] {
            let least = |is_known| least_length(firmness_of(margin), 2, is_known, Kind::Plain);
            assert_eq!([true, false].map(least), lengths, "{margin}");
        }
        assert_eq!(least_length(firmness_of(JOIN), 5, false, Kind::Syllable), 2);
    }
}
