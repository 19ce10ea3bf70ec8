//! User words: their file format, finding them in a text, and choosing among those that overlap.

pub(crate) mod choice;
pub(crate) mod entry;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use daachorse::CharwiseDoubleArrayAhoCorasick;

use self::entry::Entry;
use crate::text::units::Offset;
use crate::{Error, Result};

/// User words, ready for matching. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Dictionary(Option<Arc<Words>>);

struct Words {
    entries: Vec<Entry>,
    /// Each pattern's value is the number of its entry.
    automaton: CharwiseDoubleArrayAhoCorasick<u32>,
}

/// A user word in a text.
#[derive(Clone)]
pub(crate) struct Match {
    pub(crate) units: Range<usize>,
    entry: u32,
    pub(crate) is_forbidden: bool,
}

impl Dictionary {
    /// `pattern` gives the form in which a word is looked for. Of two equal ones, the later counts.
    pub(crate) fn new(
        entries: Vec<Entry>,
        pattern: fn(&str) -> std::borrow::Cow<'_, str>,
    ) -> Result<Self> {
        if entries.is_empty() {
            return Ok(Self(None));
        }
        entries.iter().try_for_each(Entry::check)?;
        let mut seen = HashSet::with_capacity(entries.len());
        let patterns = entries
            .iter()
            .enumerate()
            .rev()
            .map(|(number, entry)| (pattern(&entry.word), number as u32));
        let automaton = CharwiseDoubleArrayAhoCorasick::with_values(
            patterns.filter(|(pattern, _)| seen.insert(pattern.clone())),
        )
        .map_err(|error| Error::Word { reason: error.to_string() })?;
        drop(seen);
        Ok(Self(Some(Arc::new(Words { entries, automaton }))))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The word as its entry has it.
    pub(crate) fn word(&self, found: &Match) -> &str {
        self.0.as_ref().map_or("", |words| &words.entries[found.entry as usize].word)
    }

    /// Replaces `matches` with every occurrence that cuts no unit, in the order of their ends.
    /// `offsets` holds the start of each unit in `text`; of equal ones, the last counts.
    #[inline(always)]
    pub(crate) fn find(&self, text: &str, offsets: &[Offset], matches: &mut Vec<Match>) {
        matches.clear();
        self.0.iter().for_each(|words| words.find(text, offsets, matches));
    }
}

impl Words {
    #[inline(never)]
    fn find(&self, text: &str, offsets: &[Offset], matches: &mut Vec<Match>) {
        let byte = |gap: usize| offsets[gap].byte as usize;
        let mut end = 0;
        for found in self.automaton.find_overlapping_iter(text) {
            while byte(end) < found.end() {
                end += 1;
            }
            let start = (0..end).rfind(|&gap| byte(gap) <= found.start()).unwrap_or(end);
            if (byte(start), byte(end)) == (found.start(), found.end()) {
                let entry = found.value();
                matches.push(Match {
                    units: start..end,
                    entry,
                    is_forbidden: self.entries[entry as usize].is_forbidden,
                });
            }
        }
    }
}

impl fmt::Debug for Dictionary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} words", self.0.as_ref().map_or(0, |words| words.entries.len()))
    }
}
