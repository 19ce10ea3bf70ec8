//! The user words in a text.

use std::ops::Range;

use crate::scratch::ones;

/// The most units in a word that has a bit, and no item in a list.
pub(crate) const SHORT: usize = u8::BITS as usize;

/// With a large dictionary every unit starts a word or two, so most are bits that loops can take
/// many at a time. The buffers are reused.
#[derive(Default)]
pub(crate) struct Matches {
    /// For each unit, bit `n` is set if a wanted word of `n + 1` units starts there.
    /// It fills whole blocks, or is empty if there are no user words.
    pub(crate) short: Vec<u8>,
    /// The other wanted words, by start and then by end.
    pub(crate) long: Vec<Range<usize>>,
    /// The forbidden words, in the same order.
    pub(crate) forbidden: Vec<Range<usize>>,
}

impl Matches {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
        self.forbidden.clear();
    }

    /// Adds a word if it is found, which for a short one takes no branch.
    #[inline(always)]
    pub(super) fn want_if(&mut self, is_found: bool, word: Range<usize>) {
        let length = word.end - word.start;
        if length <= SHORT {
            self.short[word.start] |= u8::from(is_found) << (length - 1);
        } else if is_found {
            self.long.push(word);
        }
    }

    #[cold]
    pub(super) fn forbid(&mut self, word: Range<usize>) {
        self.forbidden.push(word);
    }

    #[inline(always)]
    pub(super) fn put_in_order(&mut self) {
        self.long.sort_by_key(|word| word.start);
        self.forbidden.sort_by_key(|word| word.start);
    }

    /// The wanted words that start in some units, in no order.
    #[inline]
    pub(crate) fn wanted(&self, starts: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let short = self.short.get(starts.clone()).unwrap_or_default().iter().zip(starts.clone());
        short
            .flat_map(|(&lengths, start)| spans(start, lengths))
            .chain(starting_in(&self.long, &starts).iter().cloned())
    }
}

/// The words that a unit's bits stand for, shortest first.
#[inline(always)]
fn spans(start: usize, lengths: u8) -> impl Iterator<Item = Range<usize>> {
    ones(lengths).map(move |last| start..start + last + 1)
}

/// Those of `words`, which are in order, that start in some units.
#[inline(always)]
pub(crate) fn starting_in<'a>(
    words: &'a [Range<usize>],
    starts: &Range<usize>,
) -> &'a [Range<usize>] {
    let before = |unit: usize| words.partition_point(|word| word.start < unit);
    &words[before(starts.start)..before(starts.end)]
}
