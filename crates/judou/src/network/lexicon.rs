//! The model's word list, as a feature: which words start and end at each unit.
//!
//! It is a trie with one perfect hash table for each length. An entry says whether its n-gram is a
//! word and whether a longer one starts with it, so most positions stop after one or two probes.
//! Entries hold a 13-bit fingerprint in place of the key: one absent n-gram in 8,192 passes.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;
use std::ops::{Range, RangeInclusive};

use bytemuck::Zeroable;

use crate::Result;
use crate::model::archive::{Archive, ArchiveWriter, Tensor};
use crate::text::alphabet::{EDGE, Symbol};

/// The lengths of the words in a lexicon, in units.
pub const WORD_LENGTHS: RangeInclusive<usize> = 2..=5;

/// What the training text says about a word. Zero stands for no word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Usage {
    /// Listed, but too rare in the text to tell.
    Listed = 1,
    /// Listed, but mostly not one word in the text.
    Split = 2,
    /// Mostly one word in the text.
    Whole = 3,
}

const USAGE_MASK: u16 = 0b11;
const CONTINUES: u16 = 0b100;
const FINGERPRINT_MASK: u16 = !0b111;

/// The words of a text. Each byte holds a [`Usage`] for each of the four lengths.
#[derive(Default)]
pub(crate) struct WordMarks {
    pub(super) starting: Vec<u8>,
    pub(super) ending: Vec<u8>,
    search: Box<Search>,
}

/// The starts that are searched together.
const BLOCK: usize = 256;
/// The hash of an n-gram that has run into an edge.
const AT_EDGE: u64 = 0;

/// The working memory of a search.
#[derive(Clone, Copy, Zeroable)]
struct Search {
    /// The n-grams that may still grow into words, and those among them that go on.
    grams: [Grams; 2],
    /// For each n-gram in turn: its pilot, its entry, its flags.
    found: [u16; BLOCK],
}

impl Default for Search {
    fn default() -> Self {
        Self::zeroed()
    }
}

#[derive(Clone, Copy, Zeroable)]
struct Grams {
    starts: [u8; BLOCK],
    hashes: [u64; BLOCK],
}

impl Grams {
    #[inline(always)]
    fn set(&mut self, index: usize, start: u8, hash: u64) {
        (self.starts[index % BLOCK], self.hashes[index % BLOCK]) = (start, hash);
    }
}

impl WordMarks {
    /// Tells the network of a further word, if it has a lexicon and the length fits.
    pub(crate) fn add(&mut self, units: Range<usize>) {
        if !self.starting.is_empty() && WORD_LENGTHS.contains(&units.len()) {
            let mark = (Usage::Whole as u8) << shift(units.len());
            self.starting[units.start] |= mark;
            self.ending[units.end - 1] |= mark;
        }
    }

    /// What the lexicon says about the word over these units, if it has it.
    pub(crate) fn usage(&self, units: Range<usize>) -> Option<Usage> {
        let marks =
            self.starting.get(units.start).filter(|_| WORD_LENGTHS.contains(&units.len()))?;
        [None, Some(Usage::Listed), Some(Usage::Split), Some(Usage::Whole)]
            [usize::from(marks >> shift(units.len()) & 0b11)]
    }
}

#[inline(always)]
fn shift(length: usize) -> usize {
    2 * (length - WORD_LENGTHS.start())
}

#[inline(always)]
fn extend(hash: u64, symbol: Symbol) -> u64 {
    (hash.rotate_left(32) ^ u64::from(symbol)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn scale(hash: u32, length: usize) -> usize {
    ((u64::from(hash) * length as u64) >> 32) as usize
}

#[inline(always)]
fn bucket(hash: u64, buckets: usize) -> usize {
    scale((hash >> 32) as u32, buckets)
}

#[inline(always)]
fn slot(hash: u64, pilot: u16, slots: usize) -> usize {
    scale(((hash ^ u64::from(pilot)).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32, slots)
}

#[inline(always)]
fn fingerprint(hash: u64) -> u16 {
    (hash >> 16) as u16 & FINGERPRINT_MASK
}

/// The n-grams of one length. A bucket's pilot sends its keys to slots that no other key has.
#[derive(Clone)]
struct Level {
    pilots: Tensor<u16>,
    entries: Tensor<u16>,
}

impl Level {
    fn new(flags: &BTreeMap<u64, u16>) -> Self {
        let mut slots = flags.len() + flags.len() / 16 + 1;
        loop {
            if let Some(level) = Self::with_slots(flags, slots) {
                return level;
            }
            slots += slots / 8 + 1;
        }
    }

    fn with_slots(flags: &BTreeMap<u64, u16>, slots: usize) -> Option<Self> {
        const KEYS_PER_BUCKET: usize = 5;
        let mut pilots = vec![0; flags.len() / KEYS_PER_BUCKET + 1];
        let mut entries = vec![0; slots];
        let (keys, buckets) = (flags.keys().copied().collect::<Vec<u64>>(), pilots.len());
        let mut groups: Vec<&[u64]> =
            keys.chunk_by(|&a, &b| bucket(a, buckets) == bucket(b, buckets)).collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        for group in groups {
            let pilot = (0..=u16::MAX).find(|&pilot| {
                group.iter().enumerate().all(|(index, &key)| {
                    let place = slot(key, pilot, slots);
                    entries[place] == 0
                        && group[..index].iter().all(|&other| slot(other, pilot, slots) != place)
                })
            })?;
            pilots[bucket(group[0], buckets)] = pilot;
            for &key in group {
                entries[slot(key, pilot, slots)] = fingerprint(key) | flags[&key];
            }
        }
        Some(Self { pilots: Tensor::from_vec(pilots), entries: Tensor::from_vec(entries) })
    }
}

/// A set of words that can be searched for but not listed.
#[derive(Clone)]
pub struct Lexicon {
    levels: Vec<Level>,
}

impl Lexicon {
    /// Takes the words whose length is one of [`WORD_LENGTHS`]. No word may come twice.
    pub fn new<'a>(words: impl IntoIterator<Item = (&'a [Symbol], Usage)>) -> Self {
        let mut levels = vec![BTreeMap::<u64, u16>::new(); WORD_LENGTHS.count()];
        for (word, usage) in
            words.into_iter().filter(|(word, _)| WORD_LENGTHS.contains(&word.len()))
        {
            let mut hash = extend(0, word[0]);
            for ((level, &symbol), length) in levels.iter_mut().zip(&word[1..]).zip(WORD_LENGTHS) {
                hash = extend(hash, symbol);
                *level.entry(hash).or_default() |=
                    if length == word.len() { usage as u16 } else { CONTINUES };
            }
        }
        Self { levels: levels.iter().map(Level::new).collect() }
    }

    /// The lexicon of a model file.
    pub fn read(archive: &Archive) -> Result<Self> {
        let level = |length: usize| {
            let (pilots, [_]) = archive.tensor(&format!("lexicon.{length}.pilots"))?;
            let (entries, [_]) = archive.tensor(&format!("lexicon.{length}.entries"))?;
            Ok(Level { pilots, entries })
        };
        Ok(Self { levels: WORD_LENGTHS.map(level).collect::<Result<_>>()? })
    }

    /// Adds the lexicon to a model file.
    pub fn write(&self, writer: &mut ArchiveWriter) {
        for (Level { pilots, entries }, length) in self.levels.iter().zip(WORD_LENGTHS) {
            writer.add(&format!("lexicon.{length}.pilots"), &[pilots.len()], pilots);
            writer.add(&format!("lexicon.{length}.entries"), &[entries.len()], entries);
        }
    }

    /// Marks the words in `symbols`, which end with [`EDGE`]. Training hides some through `keep`.
    ///
    /// Each look-up is a pass of its own over a block, with nothing that waits for its result, so
    /// that dozens of cache misses overlap. In one pass this takes three times as long.
    #[inline(always)]
    pub(super) fn mark(
        &self,
        symbols: &[Symbol],
        marks: &mut WordMarks,
        mut keep: impl FnMut() -> bool,
    ) {
        let WordMarks { starting, ending, search } = marks;
        starting.clear();
        starting.resize(symbols.len(), 0);
        let Search { grams: [grams, longer], found } = &mut **search;
        let (mut grams, mut longer) = (grams, longer);
        for first in (0..symbols.len()).step_by(BLOCK) {
            let (symbols, starting) = (&symbols[first..], &mut starting[first..]);
            let mut count = 0;
            for (start, &symbol) in symbols.iter().take(BLOCK).enumerate() {
                grams.set(count, start as u8, extend(0, symbol));
                count += usize::from(symbol != EDGE);
            }
            for (level, length) in self.levels.iter().zip(WORD_LENGTHS) {
                let (pilots, entries): (&[u16], &[u16]) = (&level.pilots, &level.entries);
                let (starts, hashes, found) =
                    (&grams.starts[..count], &mut grams.hashes[..count], &mut found[..count]);
                for ((&start, hash), pilot) in starts.iter().zip(&mut *hashes).zip(&mut *found) {
                    let last = symbols[usize::from(start) + length - 1];
                    *hash = select_unpredictable(last == EDGE, AT_EDGE, extend(*hash, last));
                    *pilot = pilots[bucket(*hash, pilots.len())];
                }
                for (&hash, found) in hashes.iter().zip(&mut *found) {
                    *found = entries[slot(hash, *found, entries.len())];
                }
                for (&hash, found) in hashes.iter().zip(&mut *found) {
                    let flags = *found ^ fingerprint(hash);
                    *found =
                        if flags & FINGERPRINT_MASK == 0 && hash != AT_EDGE { flags } else { 0 };
                }
                count = 0;
                for ((&start, &hash), &flags) in starts.iter().zip(&*hashes).zip(&*found) {
                    starting[usize::from(start)] |=
                        ((flags & USAGE_MASK) as u8 * u8::from(keep())) << shift(length);
                    longer.set(count, start, hash);
                    count += usize::from(flags / CONTINUES);
                }
                std::mem::swap(&mut grams, &mut longer);
            }
        }
        ending.clear();
        ending.resize(symbols.len() + WORD_LENGTHS.end(), 0);
        for length in WORD_LENGTHS {
            for (ending, starting) in ending[length - 1..].iter_mut().zip(&*starting) {
                *ending |= starting & 0b11 << shift(length);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_word_and_few_others() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut text: Vec<Symbol> = (0..20_000).map(|_| random.u16(2..300)).collect();
        text.push(EDGE);
        let words: BTreeMap<&[Symbol], Usage> = (0..5000)
            .map(|_| {
                let word = &text[random.usize(..19_000)..][..random.usize(WORD_LENGTHS)];
                (word, [Usage::Listed, Usage::Split, Usage::Whole][random.usize(..3)])
            })
            .collect();
        let mut marks = WordMarks::default();
        Lexicon::new(words.clone()).mark(&text, &mut marks, || true);

        let mut strays = 0;
        for length in WORD_LENGTHS {
            for (start, gram) in text.windows(length).enumerate() {
                let found = marks.usage(start..start + length);
                match words.get(gram) {
                    Some(&usage) => assert_eq!(found, Some(usage)),
                    None => strays += usize::from(found.is_some()),
                }
                let mask = 0b11 << shift(length);
                assert_eq!(marks.starting[start] & mask, marks.ending[start + length - 1] & mask);
            }
        }
        assert!(strays < 10, "{strays} words that were never added");
    }
}
