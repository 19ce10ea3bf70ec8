//! Search mode: the shorter words inside a word, which a query may ask for.

use std::cmp::Reverse;
use std::ops::Range;

use crate::dictionary::{Match, choice};
use crate::network::lexicon::{WORD_LENGTHS, WordMarks};
use crate::text::kind::Kind;
use crate::text::units::{MARGIN, Units};

/// Replaces `words` with the words between `cuts`, and with all the known words across them.
pub(super) fn find_all(
    units: &Units,
    cuts: &[u32],
    lexicon_words: &WordMarks,
    matches: &[Match],
    words: &mut Vec<Range<usize>>,
) {
    // With a unit of the margin, so that a word may be the whole text.
    let around = units.inner().start..units.inner().end + 1;
    find_parts(&around, &units.kinds, lexicon_words, matches, words);
    let between_cuts = cuts.windows(2).map(|pair| pair[0] as usize..pair[1] as usize);
    words.extend(between_cuts.filter(|word| units.kinds[word.start] != Kind::Space));
    words.sort_unstable_by_key(|word| (word.start, Reverse(word.end)));
    words.dedup();
    let mut reach = 0;
    words.retain(|word| {
        let is_covered = word.len() == 1 && word.end <= reach;
        reach = reach.max(word.end);
        !is_covered
    });
    put_in_order(words);
}

/// Replaces `parts` with the lexicon words, user words and runs of letters and digits inside `word`.
#[inline]
pub(super) fn find_parts(
    word: &Range<usize>,
    kinds: &[Kind],
    lexicon_words: &WordMarks,
    matches: &[Match],
    parts: &mut Vec<Range<usize>>,
) {
    parts.clear();
    // Most words are too short to hold another, but for a user's.
    let is_plain = || kinds[word.start] == Kind::Plain && kinds[word.end - 1] == Kind::Plain;
    if word.len() == 1 || word.len() == 2 && matches.is_empty() && is_plain() {
        return;
    }
    let is_inside_run = |gap: usize| choice::is_inside_run(kinds, gap);
    let mut run_start = word.start;
    for start in word.clone() {
        if !is_inside_run(start) {
            run_start = start;
        }
        if kinds[start].is_alphanumeric() && !is_inside_run(start + 1) {
            parts.push(run_start..start + 1);
        }
        // The lexicon sees every digit as 0, so its words are only trusted among Han characters.
        let spans =
            WORD_LENGTHS.map(|length| start..start + length).filter(|span| span.end <= word.end);
        parts.extend(spans.filter(|span| {
            lexicon_words.usage(span.clone()).is_some()
                && kinds[span.clone()].iter().all(|&kind| kind == Kind::Plain)
        }));
    }
    let first = matches.partition_point(|found| found.units.end <= word.start);
    for found in matches[first..].iter().take_while(|found| found.units.end <= word.end) {
        if found.is_forbidden {
            parts.retain(|part| *part != found.units);
        } else if found.units.start >= word.start
            && !is_inside_run(found.units.start)
            && !is_inside_run(found.units.end)
        {
            parts.push(found.units.clone());
        }
    }
    parts.retain(|part| part != word);
    put_in_order(parts);
}

/// Adds to a word's parts what it would be if one of its doubtful gaps went the other way.
#[inline]
pub(super) fn add_alternatives(
    word: &Range<usize>,
    margins: &[f32],
    parts: &mut Vec<Range<usize>>,
) {
    /// The log odds below which a gap is doubtful.
    const DOUBT: f32 = 1.5;
    /// So far from the end of a text, the network sees the same as in any text that holds it.
    const EDGE: usize = MARGIN + 5;
    for gap in (word.start + 1..=word.end).filter(|&gap| margins[gap].abs() < DOUBT) {
        if gap < EDGE || gap + EDGE > margins.len() {
            continue;
        } else if gap < word.end {
            parts.extend([word.start..gap, gap..word.end]);
        } else {
            let next = margins[gap + 1..].iter().take_while(|&&margin| margin <= 0.0).count();
            parts.push(word.start..gap + 1 + next);
        }
        put_in_order(parts);
    }
}

fn put_in_order(parts: &mut Vec<Range<usize>>) {
    parts.sort_unstable_by_key(|part| (part.start, part.end));
    parts.dedup();
}
