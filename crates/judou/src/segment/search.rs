//! Search mode: the shorter words inside a word, which a query may ask for.

use std::cmp::Reverse;
use std::ops::Range;

use super::tokens::Span;
use crate::dictionary::choice::is_inside_run;
use crate::dictionary::matches::{Matches, SHORT, spans, starting_in};
use crate::network::word_marks::{WORD_LENGTHS, WordMarks};
use crate::scratch::{BLOCK, block, blocks, grown};
use crate::text::kind::Kind;
use crate::text::units::Units;

/// The log odds below which a gap is doubtful.
const DOUBT: f32 = 1.5;
/// So far from the end of a text, the network sees the same as in any text that holds it.
const EDGE: usize = 5;

/// The parts of one word after another.
#[derive(Default)]
pub(super) struct Parts {
    /// The short words that start at each unit, as [`Matches::short`] has them.
    short: Vec<u8>,
    /// All ones for each gap at which a user word may start or end.
    is_open: Vec<u8>,
    found: Found,
}

/// The parts of one word.
#[derive(Default)]
struct Found(Vec<Range<usize>>);

impl Parts {
    /// Prepares for the words of a text.
    #[inline(always)]
    pub(super) fn find_short(&mut self, units: &Units, lexicon: &WordMarks, matches: &Matches) {
        let (kinds, short) = (&units.kinds[..], grown(&mut self.short, units.padded()));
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

    /// Writes each of `words` and then its parts, and counts them. With `margins`, the parts
    /// include the other readings of doubtful gaps.
    #[inline(always)]
    pub(super) fn follow_words(
        &mut self,
        words: &[Span],
        units: &Units,
        matches: &Matches,
        margins: Option<&[f32]>,
        spans: &mut Vec<Span>,
    ) -> usize {
        /// A word of two units, and each of them.
        const ROOM: usize = 3;
        let (kinds, mut count) = (&units.kinds[..], 0);
        let open_to_doubt = units.inner().start + EDGE..units.inner().end.saturating_sub(EDGE) + 1;
        let margins = margins.filter(|_| !open_to_doubt.is_empty());
        let (short, is_plain) = (&self.short[..], matches.forbidden.is_empty());
        let mut room = grown(spans, ROOM * words.len());
        for &word in words {
            let (first, last) = (word.start as usize, word.end as usize - 1);
            let is_doubtful =
                |margins: &[f32]| (margins[last].abs() < DOUBT) | (margins[last + 1].abs() < DOUBT);
            let has_run = kinds[first].is_alphanumeric() | kinds[last].is_alphanumeric();
            let [own, left, right] = &mut room[count..][..ROOM].as_chunks_mut().0[0];
            *own = word;
            // Most words can hold nothing but single characters, which take no branch.
            let is_simple = (last - first + usize::from(has_run) < 2) & is_plain;
            if is_simple & !margins.is_some_and(is_doubtful) {
                let [has_left, has_right] =
                    [first, last].map(|unit| (last - first) & usize::from(short[unit]));
                *left = Span::from(last - has_left..last + 1 - has_left);
                *right = Span::from(last..last + 1);
                count += 1 + has_left + has_right;
                continue;
            }
            self.found.find(&word.units(), short, kinds, matches);
            if let Some(margins) = margins {
                self.found.add_alternatives(&word.units(), &open_to_doubt, margins);
            }
            let (needed, found) = (room.len(), &self.found.0);
            room = grown(spans, needed + found.len());
            room[count + 1..]
                .iter_mut()
                .zip(found)
                .for_each(|(span, part)| *span = part.clone().into());
            count += 1 + found.len();
        }
        count
    }

    /// The `words`, and all the known words across them.
    pub(super) fn all_words(
        &mut self,
        units: &Units,
        words: &[Span],
        matches: &Matches,
    ) -> &[Range<usize>] {
        // With a unit of the margin, so that a word may be the whole text.
        self.found.find(
            &(units.inner().start..units.inner().end + 1),
            &self.short,
            &units.kinds,
            matches,
        );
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

impl Found {
    /// Finds the lexicon words, user words and runs of letters and digits inside `word`.
    #[inline]
    fn find(&mut self, word: &Range<usize>, short: &[u8], kinds: &[Kind], matches: &Matches) {
        self.0.clear();
        let mut has_run = false;
        for start in word.clone() {
            let room = word.end - start - usize::from(start == word.start);
            let fitting = ((1_u32 << room.min(SHORT)) - 1) as u8;
            spans(start, short[start] & fitting).for_each(|part| self.0.push(part));
            has_run |= kinds[start].is_alphanumeric();
        }
        if has_run || word.len() > SHORT {
            self.add_runs_and_long_words(word, kinds, matches);
        }
        if !matches.forbidden.is_empty() {
            let forbidden = starting_in(&matches.forbidden, word);
            let ends = |span: &Range<usize>| (span.start, span.end);
            self.0.retain(|part| forbidden.binary_search_by_key(&ends(part), ends).is_err());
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
    #[inline]
    fn add_alternatives(&mut self, word: &Range<usize>, open: &Range<usize>, margins: &[f32]) {
        for gap in (word.start + 1..=word.end).filter(|&gap| margins[gap].abs() < DOUBT) {
            if !open.contains(&gap) {
                continue;
            } else if gap < word.end {
                self.0.extend([word.start..gap, gap..word.end]);
            } else {
                let next = margins[gap + 1..].iter().take_while(|&&margin| margin <= 0.0).count();
                self.0.push(word.start..gap + 1 + next);
            }
            self.put_in_order();
        }
    }

    fn put_in_order(&mut self) {
        self.0.sort_unstable_by_key(|part| (part.start, part.end));
        self.0.dedup();
    }
}
