//! Decides which occurrences of user words become tokens.

use std::ops::Range;

use super::rules::isolate;
use crate::dictionary::Match;
use crate::dictionary::choice::{break_up_forbidden, choose, cost_of_joining, is_inside_run};
use crate::gaps::JOIN;
use crate::network::lexicon::{Usage, WordMarks};
use crate::text::kind::Kind;

/// The log odds from which the network counts as sure of a word that is in its lexicon.
const SURE_OF_KNOWN_WORD: f32 = 1.0;
/// The same for a word that it made up, as it does when it runs a new name into the next verb.
const SURE_OF_NEW_WORD: f32 = 6.0;
/// What a user word gains for each unit that it is longer than the word that it would tear.
const GAIN_PER_UNIT: f32 = 3.0;
/// No longer word is looked for around a gap, which keeps the time linear.
const LONGEST_TORN: usize = 16;

/// What is known about a text before user words are applied.
pub(super) struct UserWords<'a> {
    pub(super) kinds: &'a [Kind],
    pub(super) lexicon_words: &'a WordMarks,
    pub(super) force: bool,
}

impl UserWords<'_> {
    /// Overwrites the margins in and around each user word that is taken.
    pub(super) fn apply(&self, matches: &[Match], margins: &mut [f32]) {
        let wanted = matches
            .iter()
            .filter(|found| !found.is_forbidden && self.may_stand(&found.units, margins));
        for found in choose(wanted.collect(), |found| objection(&found.units, margins)) {
            isolate(found.units.clone(), margins);
        }
        break_up_forbidden(matches, self.kinds, margins);
    }

    fn may_stand(&self, word: &Range<usize>, margins: &[f32]) -> bool {
        [word.start, word.end].into_iter().all(|gap| match margins[gap] {
            margin if margin > 0.0 => true,
            _ if self.force => !is_inside_run(self.kinds, gap),
            // The rules join any run of Hangul or kana only for want of knowing its words.
            JOIN => self.kinds[gap] == Kind::Syllable && word.len() > 1,
            margin => -margin < self.resistance(word, gap, margins),
        })
    }

    /// How sure the network must be of the word around `gap` for `word` not to tear it.
    fn resistance(&self, word: &Range<usize>, gap: usize, margins: &[f32]) -> f32 {
        let joined = |margin: &&f32| **margin <= 0.0;
        let before = margins[..gap].iter().rev().take(LONGEST_TORN).take_while(joined).count();
        let after = margins[gap..].iter().take(LONGEST_TORN).take_while(joined).count();
        let torn = gap - before - 1..gap + after;
        let sure = match self.lexicon_words.usage(torn.clone()) {
            Some(Usage::Whole | Usage::Listed) => SURE_OF_KNOWN_WORD,
            _ if word.len() == 1 => SURE_OF_KNOWN_WORD,
            _ => SURE_OF_NEW_WORD,
        };
        sure + GAIN_PER_UNIT * word.len().saturating_sub(torn.len()) as f32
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
