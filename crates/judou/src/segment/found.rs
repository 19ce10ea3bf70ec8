//! The parts of a word that may hold more than its two characters.

use std::ops::Range;

use crate::dictionary::choice::is_inside_run;
use crate::dictionary::matches::{Matches, SHORT, starting_in};
use crate::scratch::ones;
use crate::text::kind::Kind;
use crate::text::units::Units;

/// The hints of a unit: that it is a letter or a digit, and that the gap after it is doubtful.
pub(super) const IN_RUN: u8 = 0b01;
pub(super) const BEFORE_DOUBT: u8 = 0b10;

/// What is known of the text that the words are in.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub(super) units: &'a Units,
    pub(super) margins: &'a [f32],
    pub(super) matches: &'a Matches,
}

/// The parts of one word.
#[derive(Default)]
pub(super) struct Found(pub(super) Vec<Range<usize>>);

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
    pub(super) fn find(&mut self, word: &Range<usize>, short: &[u8], hints: &[u8], text: Text<'_>) {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let Text { units, margins, matches } = text;
        let eight =
            |bytes: &[u8], first: usize| u64::from_le_bytes(bytes[first..].as_chunks().0[0]);
        // The word is no part of itself.
        let mut whole = if word.len() <= SHORT { 1 << (word.len() - 1) } else { 0_u64 };
        let mut hinted = 0;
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

    pub(super) fn put_in_order(&mut self) {
        self.0.sort_unstable_by_key(|part| (part.start, part.end));
        self.0.dedup();
    }
}
