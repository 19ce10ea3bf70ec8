//! Search mode: the shorter words inside a word, which a query may ask for.

use std::cmp::Reverse;
use std::ops::Range;

use crate::dictionary::choice::is_inside_run;
use crate::dictionary::matches::{Matches, SHORT, spans, starting_in};
use crate::network::grown;
use crate::network::word_marks::WordMarks;
use crate::text::kind::Kind;
use crate::text::units::{MARGIN, Units};

/// The parts of one word after another.
#[derive(Default)]
pub(super) struct Parts {
    /// The short words that start at each unit, as [`Matches::short`] has them.
    short: Vec<u8>,
    /// For each unit, flags for its being plain and for its going on with a run.
    shapes: Vec<u8>,
    pub(super) found: Vec<Range<usize>>,
}

impl Parts {
    /// Prepares for the words of a text.
    #[inline(always)]
    pub(super) fn find_short(
        &mut self,
        kinds: &[Kind],
        lexicon_words: &WordMarks,
        matches: &Matches,
    ) {
        const PLAIN: u8 = 1;
        const INSIDE_RUN: u8 = 2;
        let shapes = grown(&mut self.shapes, kinds.len() + SHORT);
        for (shape, &[before, own]) in shapes[1..].iter_mut().zip(kinds.array_windows()) {
            *shape = u8::from(own == Kind::Plain) * PLAIN
                + u8::from(before.is_alphanumeric() & own.is_alphanumeric()) * INSIDE_RUN;
        }
        let short = grown(&mut self.short, kinds.len());
        lexicon_words.lengths(true, short);
        // The lexicon sees every digit as 0, so its words are only trusted among Han characters.
        for (lengths, shapes) in short.iter_mut().zip(shapes.array_windows::<SHORT>()) {
            let (mut is_plain, mut trusted) = (PLAIN, 0);
            for (index, shape) in shapes.iter().enumerate() {
                is_plain &= shape;
                trusted |= is_plain << index;
            }
            *lengths &= trusted;
        }
        let windows = shapes.array_windows::<{ SHORT + 1 }>();
        for ((lengths, own), shapes) in short.iter_mut().zip(&matches.short).zip(windows) {
            for (index, end) in shapes[1..].iter().enumerate() {
                *lengths |= own & u8::from((shapes[0] | end) & INSIDE_RUN == 0) << index;
            }
        }
    }

    /// The words between `cuts`, and all the known words across them.
    pub(super) fn all_words(
        &mut self,
        units: &Units,
        cuts: &[u32],
        matches: &Matches,
    ) -> &[Range<usize>] {
        // With a unit of the margin, so that a word may be the whole text.
        self.find(&(units.inner().start..units.inner().end + 1), &units.kinds, matches);
        let between_cuts = cuts.windows(2).map(|pair| pair[0] as usize..pair[1] as usize);
        let words = &mut self.found;
        words.extend(between_cuts.filter(|word| units.kinds[word.start] != Kind::Space));
        words.sort_unstable_by_key(|word| (word.start, Reverse(word.end)));
        words.dedup();
        let mut reach = 0;
        words.retain(|word| {
            let is_covered = word.len() == 1 && word.end <= reach;
            reach = reach.max(word.end);
            !is_covered
        });
        self.put_in_order();
        &self.found
    }

    /// Finds the lexicon words, user words and runs of letters and digits inside `word`.
    #[inline(always)]
    pub(super) fn find(&mut self, word: &Range<usize>, kinds: &[Kind], matches: &Matches) {
        self.found.clear();
        // Most words are too short to hold another, but for single characters.
        let (first, last) = (word.start, word.end - 1);
        let holds_single = (self.short[first] | self.short[last]) & 1 != 0;
        let has_run = kinds[first].is_alphanumeric() | kinds[last].is_alphanumeric();
        if word.len() + usize::from(holds_single | has_run) > 2 {
            self.find_inside(word, kinds, matches);
        }
    }

    #[inline]
    fn find_inside(&mut self, word: &Range<usize>, kinds: &[Kind], matches: &Matches) {
        let mut has_run = false;
        for start in word.clone() {
            let room = word.end - start - usize::from(start == word.start);
            let fitting = ((1_u32 << room.min(SHORT)) - 1) as u8;
            spans(start, self.short[start] & fitting).for_each(|part| self.found.push(part));
            has_run |= kinds[start].is_alphanumeric();
        }
        if has_run || word.len() > SHORT {
            self.add_runs_and_long_words(word, kinds, matches);
        }
        if !matches.forbidden.is_empty() {
            let forbidden = starting_in(&matches.forbidden, word);
            let ends = |span: &Range<usize>| (span.start, span.end);
            self.found.retain(|part| forbidden.binary_search_by_key(&ends(part), ends).is_err());
        }
    }

    fn add_runs_and_long_words(&mut self, word: &Range<usize>, kinds: &[Kind], matches: &Matches) {
        let mut run_start = word.start;
        for unit in word.clone() {
            if !is_inside_run(kinds, unit) {
                run_start = unit;
            }
            if kinds[unit].is_alphanumeric() && !is_inside_run(kinds, unit + 1) {
                self.found.push(run_start..unit + 1);
            }
        }
        let fits = |part: &&Range<usize>| {
            part.end <= word.end
                && !is_inside_run(kinds, part.start)
                && !is_inside_run(kinds, part.end)
        };
        self.found.extend(starting_in(&matches.long, word).iter().filter(fits).cloned());
        self.found.retain(|part| part != word);
        self.put_in_order();
    }

    /// Adds to a word's parts what it would be if one of its doubtful gaps went the other way.
    #[inline]
    pub(super) fn add_alternatives(&mut self, word: &Range<usize>, margins: &[f32]) {
        /// The log odds below which a gap is doubtful.
        const DOUBT: f32 = 1.5;
        /// So far from the end of a text, the network sees the same as in any text that holds it.
        const EDGE: usize = MARGIN + 5;
        for gap in (word.start + 1..=word.end).filter(|&gap| margins[gap].abs() < DOUBT) {
            if gap < EDGE || gap + EDGE > margins.len() {
                continue;
            } else if gap < word.end {
                self.found.extend([word.start..gap, gap..word.end]);
            } else {
                let next = margins[gap + 1..].iter().take_while(|&&margin| margin <= 0.0).count();
                self.found.push(word.start..gap + 1 + next);
            }
            self.put_in_order();
        }
    }

    fn put_in_order(&mut self) {
        self.found.sort_unstable_by_key(|part| (part.start, part.end));
        self.found.dedup();
    }
}
