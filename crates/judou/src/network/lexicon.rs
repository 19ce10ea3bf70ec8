//! The model's word list, which marks its words in a text.
//!
//! It is a trie with one perfect hash table for each length. An entry says whether its n-gram is a
//! word and whether a longer one starts with it, so most positions stop after one or two probes.
//! Entries hold a 13-bit fingerprint in place of the key: one absent n-gram in 8,192 passes.

use std::collections::BTreeMap;
use std::hint::select_unpredictable;

use super::word_marks::{BLOCK, Gram, REACH, Usage, WORD_LENGTHS, WordMarks, shift};
use crate::Result;
use crate::kernel::mask::high_bits;
use crate::kernel::memory::{gather, prefetch};
use crate::model::archive::{Archive, ArchiveWriter, Tensor};
use crate::perfect_hash::{Packing, Placement, bucket, piloted, slot};
use crate::scratch::{grown, ones, step_and_keep};
use crate::text::alphabet::{EDGE, Symbol};

const USAGE_MASK: u16 = 0b11;
const CONTINUES: u16 = 0b100;
const FINGERPRINT_MASK: u16 = !0b111;

#[inline(always)]
fn extend(hash: u64, symbol: Symbol) -> u64 {
    (hash.rotate_left(32) ^ u64::from(symbol)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn pair(first: Symbol, second: Symbol) -> u64 {
    extend(extend(0, first), second)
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
    /// A function that extends the n-gram from a start, unless by an edge, and starts to load its entry.
    #[inline(always)]
    fn extender(&self) -> impl Fn(u32, u64, Symbol) -> Option<Gram> {
        let (pilots, entries): (&[u16], &[u16]) = (&self.pilots, &self.entries);
        #[inline(always)]
        move |start, hash, last| {
            let hash = (last != EDGE).then(|| extend(hash, last))?;
            let slot = slot(hash, pilots, entries.len());
            prefetch(entries, slot);
            Some(Gram { hash, start, slot: slot as u32 })
        }
    }

    /// The entry of each pair in a block, less its own fingerprint. Pairs are most of the work.
    /// Taken one step at a time, their arithmetic is done in vectors and their look-ups overlap.
    #[inline(always)]
    fn look_up_pairs(&self, symbols: &[Symbol; BLOCK + 1], found: &mut [u16; BLOCK]) {
        let (pilots, entries): (&[u16], &[u16]) = (&self.pilots, &self.entries);
        // Vectors multiply numbers of 32 bits fastest.
        let [buckets, slots] = [pilots.len(), entries.len()].map(|count| count as u32 as usize);
        let (mut hashes, mut places) = ([0; BLOCK], [0; BLOCK]);
        for start in 0..BLOCK {
            hashes[start] = pair(symbols[start], symbols[start + 1]);
            places[start] = bucket(hashes[start], buckets) as u32;
        }
        gather(pilots, &places, found);
        for start in 0..BLOCK {
            places[start] = piloted(hashes[start], found[start], slots) as u32;
        }
        gather(entries, &places, found);
        for start in 0..BLOCK {
            let is_pair = (symbols[start] != EDGE) & (symbols[start + 1] != EDGE);
            found[start] =
                select_unpredictable(is_pair, found[start] ^ fingerprint(hashes[start]), 0);
        }
    }

    /// The same for less than a block, as a query is. On its own, this loop has all the registers.
    #[inline(never)]
    fn look_up_few_pairs(&self, symbols: &[Symbol], found: &mut [u16; BLOCK]) {
        let (pilots, entries): (&[u16], &[u16]) = (&self.pilots, &self.entries);
        for (&[own, next], found) in symbols.array_windows().zip(found) {
            if own != EDGE && next != EDGE {
                let hash = pair(own, next);
                *found = entries[slot(hash, pilots, entries.len())] ^ fingerprint(hash);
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

    /// Starts to load the entries of the pairs in some symbols.
    #[inline(never)]
    pub(crate) fn prefetch(&self, symbols: &[Symbol]) {
        let pair = self.levels[0].extender();
        for &[first, second] in symbols.array_windows() {
            pair(0, extend(0, first), second);
        }
    }

    /// Marks the words in `symbols`, which end with [`EDGE`]. Training hides some through `keep`.
    ///
    /// One length is searched in the whole text before the next, and no branch waits for a
    /// look-up, so that their cache misses overlap.
    #[inline(always)]
    pub(super) fn mark(
        &self,
        symbols: &[Symbol],
        WordMarks { starting, growing }: &mut WordMarks,
        mut keep: impl FnMut() -> bool,
    ) {
        let starting = &mut grown(starting, REACH + symbols.len() + 2 * BLOCK)[REACH..];
        let mut usage = |flags: u8| (flags & USAGE_MASK as u8) * u8::from(keep());
        growing.clear();
        self.mark_pairs(symbols, starting, growing, &mut usage);
        self.mark_longer(symbols, starting, growing, &mut usage);
    }

    /// Overwrites `starting`, and adds to `growing` the triples that may be words or start some.
    #[inline(always)]
    fn mark_pairs(
        &self,
        symbols: &[Symbol],
        starting: &mut [u8],
        growing: &mut Vec<Gram>,
        usage: &mut impl FnMut(u8) -> u8,
    ) {
        let blocks = &mut starting.as_chunks_mut::<BLOCK>().0[..symbols.len().div_ceil(BLOCK)];
        let triple = self.levels[1].extender();
        for (block, starting) in blocks.iter_mut().enumerate() {
            let (mut entries, mut continues) = ([0; BLOCK], [0; BLOCK]);
            let rest = &symbols[block * BLOCK..];
            match rest.first_chunk() {
                Some(whole) => self.levels[0].look_up_pairs(whole, &mut entries),
                None => self.levels[0].look_up_few_pairs(rest, &mut entries),
            }
            for start in 0..BLOCK {
                let flags = flags(entries[start]);
                starting[start] = usage(flags);
                continues[start] = flags << (CONTINUES as u8).leading_zeros();
            }
            for start in ones(high_bits(continues)).map(|start| block * BLOCK + start) {
                if let [first, second, third, ..] = symbols[start..]
                    && let Some(gram) = triple(start as u32, pair(first, second), third)
                {
                    growing.push(gram);
                }
            }
        }
    }

    #[inline(always)]
    fn mark_longer(
        &self,
        symbols: &[Symbol],
        starting: &mut [u8],
        growing: &mut Vec<Gram>,
        usage: &mut impl FnMut(u8) -> u8,
    ) {
        for (index, length) in WORD_LENGTHS.enumerate().skip(1) {
            let entries: &[u16] = &self.levels[index].entries;
            step_and_keep(
                growing,
                #[inline(always)]
                |gram| {
                    let flags = flags(entries[gram.slot as usize] ^ fingerprint(gram.hash));
                    starting[gram.start as usize] |= usage(flags) << shift(length);
                    (gram, flags & CONTINUES as u8 != 0)
                },
            );
            let Some(next) = self.levels.get(index + 1).filter(|_| !growing.is_empty()) else {
                break;
            };
            let longer = next.extender();
            step_and_keep(
                growing,
                #[inline(always)]
                |gram| {
                    let last = symbols[gram.start as usize + length];
                    longer(gram.start, gram.hash, last).map_or((gram, false), |own| (own, true))
                },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_word_and_few_others_but_none_across_an_edge() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut text: Vec<Symbol> = (0..20_000).map(|_| random.u16(2..300)).collect();
        (0..500).for_each(|_| text[random.usize(..20_000)] = EDGE);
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
                    _ if gram.contains(&EDGE) => assert_eq!(found, None),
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
