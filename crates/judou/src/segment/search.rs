//! Search mode: the shorter words inside a word, which a query may ask for.

use std::ops::Range;

use crate::dictionary::{Match, choice};
use crate::network::lexicon::{WORD_LENGTHS, WordMarks};
use crate::text::kind::Kind;

/// Replaces `parts` with the lexicon words, user words and runs of letters and digits inside `word`.
pub(super) fn find_parts(
    word: &Range<usize>,
    kinds: &[Kind],
    lexicon_words: &WordMarks,
    matches: &[Match],
    parts: &mut Vec<Range<usize>>,
) {
    parts.clear();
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
    parts.sort_unstable_by_key(|part| (part.start, part.end));
    parts.dedup();
}
