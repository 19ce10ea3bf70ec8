//! The model's word list, which marks its words in a text.
//!
//! It is a trie with one perfect hash table for each length. An entry says whether its n-gram is a
//! word and whether a longer one starts with it, so most positions stop after one or two probes.
//! Entries hold a 13-bit fingerprint in place of the key: one absent n-gram in 8,192 passes.

use std::collections::BTreeMap;

use super::word_marks::{BLOCK, REACH, Usage, WORD_LENGTHS, WordMarks, shift};
use crate::Result;
use crate::kernel::mask::high_bits;
use crate::kernel::memory::prefetch;
use crate::model::archive::{Archive, ArchiveWriter, Tensor};
use crate::perfect_hash::{Packing, Placement, slot};
use crate::scratch::{grown, ones};
use crate::text::alphabet::{EDGE, Symbol};

const USAGE_MASK: u16 = 0b11;
const CONTINUES: u16 = 0b100;
const FINGERPRINT_MASK: u16 = !0b111;

#[inline(always)]
fn extend(hash: u64, symbol: Symbol) -> u64 {
    (hash.rotate_left(32) ^ u64::from(symbol)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn fingerprint(hash: u64) -> u16 {
    (hash >> 16) as u16 & FINGERPRINT_MASK
}

/// The flags in what a look-up gave, or 0 if the entry is another n-gram's.
#[inline(always)]
fn flags(entry: u16) -> u8 {
    // A choice, even one marked as unpredictable, is compiled to a branch that waits for the entry.
    let all_if_own = u32::from(entry & FINGERPRINT_MASK).wrapping_sub(1) >> u16::BITS;
    (entry & all_if_own as u16) as u8
}

/// The n-grams of one length.
#[derive(Clone)]
struct Level {
    pilots: Tensor<u16>,
    entries: Tensor<u16>,
}

impl Level {
    /// A function from an n-gram's hash to the entry in its slot, less its own fingerprint.
    #[inline(always)]
    fn lookup(&self) -> impl Fn(u64) -> u16 {
        let (pilots, entries): (&[u16], &[u16]) = (&self.pilots, &self.entries);
        #[inline(always)]
        move |hash| entries[slot(hash, pilots, entries.len())] ^ fingerprint(hash)
    }

    /// A function that starts to load that entry.
    #[inline(always)]
    fn prefetcher(&self) -> impl Fn(u64) {
        let (pilots, entries): (&[u16], &[u16]) = (&self.pilots, &self.entries);
        #[inline(always)]
        move |hash| prefetch(entries, slot(hash, pilots, entries.len()))
    }

    /// Pairs are most of the work. On its own, their loop has all the registers.
    #[inline(never)]
    fn look_up_pairs(
        &self,
        symbols: &[Symbol],
        hashes: &mut [u64; BLOCK],
        entries: &mut [u16; BLOCK],
    ) {
        let entry_of = self.lookup();
        let symbols = &symbols[..symbols.len().min(BLOCK + 1)];
        for start in 1..symbols.len() {
            let (start, own, next) = (start - 1, symbols[start - 1], symbols[start]);
            if own != EDGE && next != EDGE {
                hashes[start] = extend(extend(0, own), next);
                entries[start] = entry_of(hashes[start]);
            }
        }
    }

    fn new(flags: &BTreeMap<u64, u16>) -> Self {
        const TIGHT: Packing = Packing { keys_per_bucket: 5, keys_per_spare_slot: 16 };
        let placement = Placement::new(&flags.keys().copied().collect::<Vec<_>>(), TIGHT);
        let mut entries = vec![0; placement.slots];
        for (&hash, flags) in flags {
            entries[placement.slot(hash)] = fingerprint(hash) | flags;
        }
        Self { pilots: Tensor::copy_of(&placement.pilots), entries: Tensor::copy_of(&entries) }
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

    /// Starts to load the entries of the pairs and triples in some symbols.
    #[inline(never)]
    pub(crate) fn prefetch(&self, symbols: &[Symbol]) {
        let [pairs, triples] = [0, 1].map(|level| self.levels[level].prefetcher());
        for &[first, second, third] in symbols.array_windows() {
            let pair = extend(extend(0, first), second);
            pairs(pair);
            triples(extend(pair, third));
        }
    }

    /// Marks the words in `symbols`, which end with [`EDGE`]. Training hides some through `keep`.
    ///
    /// One length is searched for a whole block before the next, and no branch waits for a
    /// look-up, so that their cache misses overlap.
    #[inline(always)]
    pub(super) fn mark(
        &self,
        symbols: &[Symbol],
        marks: &mut WordMarks,
        mut keep: impl FnMut() -> bool,
    ) {
        let starting = grown(&mut marks.starting, REACH + symbols.len() + 2 * BLOCK);
        let blocks = starting[REACH..].as_chunks_mut::<BLOCK>().0;
        let hashes = &mut grown(&mut marks.hashes, BLOCK).as_chunks_mut::<BLOCK>().0[0];
        let mut usage = |flags: u8| (flags & USAGE_MASK as u8) * u8::from(keep());
        for (block, starting) in blocks[..symbols.len().div_ceil(BLOCK)].iter_mut().enumerate() {
            let symbols = &symbols[block * BLOCK..];
            let mut entries = [0; BLOCK];
            self.levels[0].look_up_pairs(symbols, hashes, &mut entries);
            let mut continues = [0; BLOCK];
            for start in 0..BLOCK {
                let flags = flags(entries[start]);
                starting[start] = usage(flags);
                continues[start] = flags << (CONTINUES as u8).leading_zeros();
            }
            // A bit for each start whose n-gram may still grow into a word.
            let mut growing = high_bits(continues);
            for (level, length) in self.levels[1..].iter().zip(3..) {
                if growing == 0 {
                    break;
                }
                let (entry_of, lasts) = (level.lookup(), &symbols[length - 1..]);
                for start in ones(std::mem::take(&mut growing)) {
                    if lasts[start] != EDGE {
                        hashes[start] = extend(hashes[start], lasts[start]);
                        let flags = flags(entry_of(hashes[start]));
                        starting[start] |= usage(flags) << shift(length);
                        growing |= u64::from(flags / CONTINUES as u8) << start;
                    }
                }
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
                let ([[starting], _], [_, [ending]]) =
                    (marks.from(start), marks.from(start + length - 1));
                assert_eq!(starting & mask, ending & mask);
            }
        }
        assert!(strays < 10, "{strays} words that were never added");
    }
}
