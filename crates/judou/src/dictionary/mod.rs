//! User words: their file format, finding them in a text, and choosing among those that overlap.

pub(crate) mod choice;
mod codes;
pub(crate) mod entry;
mod level;
pub(crate) mod matches;
mod node;
mod trie;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use self::codes::Codes;
use self::entry::{Entry, Size};
use self::level::{CODE_BITS, Search};
use self::matches::Matches;
use self::node::{ABSENT, Word};
use self::trie::Trie;
use crate::scratch::{BLOCK, grown};
use crate::text::alphabet::Alphabet;
use crate::text::units::{MARGIN, Offset, Units};
use crate::{Error, Result};

/// The most different units that the trie has codes for.
const MOST_KINDS: u32 = 900_000;
const _: () = assert!(MOST_KINDS / 14 * 16 + 32 < 1 << CODE_BITS);

/// Gives the form in which a word is looked for.
pub(crate) type Pattern = fn(&str) -> Cow<'_, str>;

/// A text to find words in, with its units as [`Units`] has them.
#[derive(Clone, Copy)]
pub(crate) struct Haystack<'a> {
    pub(crate) text: &'a str,
    pub(crate) offsets: &'a [Offset],
    pub(crate) points: &'a [u16],
    /// Whether some unit may have no code point.
    pub(crate) has_rare: bool,
}

impl<'a> Haystack<'a> {
    #[inline(always)]
    pub(crate) fn new(text: &'a str, units: &'a Units) -> Self {
        Self { text, offsets: &units.offsets, points: &units.points, has_rare: units.has_rare }
    }
}

/// Working memory for finding words.
#[derive(Default)]
pub(crate) struct Finder {
    codes: Vec<u32>,
    /// Where the codes of the text end.
    end: usize,
    searches: Vec<Search>,
}

/// User words, ready for matching. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Dictionary(Option<Arc<Words>>);

struct Words {
    count: usize,
    trie: Trie,
    codes: Codes,
    /// The words that are looked for in another form than they are written in.
    written: HashMap<String, String>,
}

impl Dictionary {
    /// Of two entries with the same pattern, the later counts.
    pub(crate) fn new(
        entries: impl Iterator<Item = Entry>,
        pattern: Pattern,
        alphabet: &Alphabet,
    ) -> Result<Self> {
        let (mut units, mut words, mut size) = (Vec::new(), Vec::new(), Size::default());
        let (mut codes, mut written) = (Codes::default(), HashMap::new());
        for entry in entries {
            entry.check()?;
            let (pattern, start) = (pattern(&entry.word), units.len() as u32);
            size.add(&pattern).map_err(|reason| Error::Word { reason })?;
            codes.encode(&pattern, &mut units);
            if codes.last > MOST_KINDS {
                let reason = format!("the words may have at most {MOST_KINDS} different graphemes");
                return Err(Error::Word { reason });
            }
            words.push(Word { codes: start..units.len() as u32, is_forbidden: entry.is_forbidden });
            if pattern != entry.word {
                written.insert(pattern.into_owned(), entry.word);
            } else if !written.is_empty() {
                written.remove(&entry.word);
            }
        }
        codes.put_in_order(alphabet, &mut units);
        let count = words.len();
        let words = || Words { count, trie: Trie::new(&units, codes.last, words), codes, written };
        Ok(Self((count > 0).then(words).map(Arc::new)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether its tables push those of the model out of the nearer caches.
    pub(crate) fn crowds_the_cache(&self) -> bool {
        const MANY: usize = 50_000;
        self.0.as_ref().is_some_and(|words| words.count > MANY)
    }

    /// The word that was found as `pattern`, as its entry has it.
    pub(crate) fn written<'a>(&'a self, pattern: &'a str) -> &'a str {
        let written = self.0.as_ref().and_then(|words| words.written.get(pattern));
        written.map_or(pattern, String::as_str)
    }

    /// Replaces `matches` with every occurrence that cuts no unit.
    pub(crate) fn find(&self, haystack: Haystack<'_>, finder: &mut Finder, matches: &mut Matches) {
        self.read(haystack, finder);
        self.start(finder, matches);
        self.finish(finder, matches);
    }

    /// The first of the three steps of [`find`](Self::find). Each starts to load what the next will
    /// need, so a caller with other work to do has no need to wait.
    #[inline(always)]
    pub(crate) fn read(&self, haystack: Haystack<'_>, finder: &mut Finder) {
        let Some(words) = &self.0 else { return };
        let units = haystack.points.len();
        let (codes, end) = (grown(&mut finder.codes, units + BLOCK), units - MARGIN);
        words.codes.read(haystack, &mut codes[MARGIN..end]);
        codes[end..][..BLOCK].fill(ABSENT);
        words.trie.prefetch(codes);
        if self.crowds_the_cache() {
            words.trie.prepare(codes, MARGIN..end - 2);
        }
        finder.end = end;
    }

    #[inline(always)]
    pub(crate) fn start(&self, finder: &mut Finder, matches: &mut Matches) {
        matches.clear();
        let Some(words) = &self.0 else { return };
        matches.short.resize((finder.end + MARGIN).next_multiple_of(BLOCK), 0);
        words.trie.start(&finder.codes, finder.end, &mut finder.searches, matches);
    }

    #[inline(always)]
    pub(crate) fn finish(&self, finder: &mut Finder, matches: &mut Matches) {
        let Some(words) = &self.0 else { return };
        words.trie.finish(&finder.codes, &mut finder.searches, matches);
        matches.put_in_order();
    }
}

impl fmt::Debug for Dictionary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} words", self.0.as_ref().map_or(0, |words| words.count))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::text::alphabet::Folding;

    #[test]
    fn finds_what_a_plain_search_finds() {
        let letters = ["甲", "乙", "丙", "丁", "b", "c", "a", "e", "\u{301}", "𠮷", "🇨", "🇳"];
        let (mut random, alphabet) =
            (fastrand::Rng::with_seed(4), Alphabet::new(&Folding::default(), &[]));
        let (mut units, mut finder, mut matches) =
            (Units::default(), Finder::default(), Matches::default());
        for _ in 0..300 {
            let characters: Vec<&str> = (0..60).filter_map(|_| random.choice(letters)).collect();
            let entries: Vec<Entry> = (0..[1, 2, random.usize(1..80)][random.usize(..3)])
                .map(|_| Entry {
                    word: characters[random.usize(..45)..][..random.usize(1..15)].concat(),
                    is_forbidden: random.u8(..5) == 0,
                })
                .collect();
            let is_forbidden: BTreeMap<&str, bool> =
                entries.iter().map(|entry| (&entry.word[..], entry.is_forbidden)).collect();
            let text = characters.concat();
            units.read(&text, &alphabet);
            let dictionary =
                Dictionary::new(entries.iter().cloned(), |word| word.into(), &alphabet).unwrap();
            dictionary.find(Haystack::new(&text, &units), &mut finder, &mut matches);

            let spans = units
                .inner()
                .flat_map(|start| (start + 1..=units.inner().end).map(move |end| start..end));
            let expected = |flag: bool| -> Vec<_> {
                spans
                    .clone()
                    .filter(|span| {
                        is_forbidden.get(&text[units.bytes(span.clone())]) == Some(&flag)
                    })
                    .collect()
            };
            let mut wanted: Vec<_> = matches.wanted(units.inner()).collect();
            wanted.sort_by_key(|word| (word.start, word.end));
            assert_eq!((wanted, &matches.forbidden), (expected(false), &expected(true)));
        }
    }
}
