//! The nodes that lie equally many look-ups deep in the trie, in a perfect hash table.
//!
//! A node's number is its slot. An entry holds its whole key, so no other word can pass for one.

use std::hash::{BuildHasher, RandomState};
use std::hint::select_unpredictable;

use super::matches::Matches;
use super::node::{Word, may_go_on, note};
use crate::kernel::memory::{on_huge_pages, prefetch};
use crate::perfect_hash::{Packing, Placement, bucket, piloted};
use crate::scratch::step_and_keep;

/// An entry has a node, then a code of this many bits, then the number of the node's parent.
pub(super) const CODE_BITS: u32 = 20;

pub(super) struct Level {
    /// Unforeseeable, so that no list of words can be made to collide. It is odd.
    seed: u32,
    buckets: Vec<Bucket>,
    entries: Vec<u64>,
}

/// Its filter has the bits of all its keys. That spares most absent keys the cache miss of an entry.
#[derive(Clone, Copy)]
struct Bucket {
    pilot: u16,
    filter: u16,
}

/// A search that is still going. It wants the child of `parent` that has the code of its `last` unit.
#[derive(Clone, Copy)]
pub(super) struct Search {
    start: u32,
    last: u32,
    parent: u32,
    /// Where that child would be, once the search has been sifted.
    slot: u32,
}

impl Search {
    #[inline(always)]
    pub(super) fn new(start: usize, last: usize, parent: u32) -> Self {
        Self { start: start as u32, last: last as u32, parent, slot: 0 }
    }
}

#[inline(always)]
fn key(parent: u32, code: u32) -> u64 {
    u64::from(parent) << CODE_BITS | u64::from(code)
}

/// No two keys have the same hash. Its upper half takes only arithmetic that vectors have.
#[inline(always)]
fn hash(parent: u32, code: u32, seed: u32) -> u64 {
    // Without the shift, an unlucky seed would send the parents that follow each other to one bucket.
    let spread = parent.wrapping_mul(seed);
    let mixed = (spread ^ spread >> 15).wrapping_add(code).wrapping_mul(0x9E37_79B1);
    u64::from(mixed) << u32::BITS | u64::from(parent)
}

/// Two bits, from a part of the hash that does not choose the bucket.
#[inline(always)]
fn filter_bits(hash: u64) -> u32 {
    let bit = |shift: u32| 1 << ((hash >> shift) as u32 % u16::BITS);
    bit(32) | bit(36)
}

impl Level {
    /// Takes each word one node on from the one whose number stands beside it.
    pub(super) fn new(codes: &[u32], words: &mut [(Word, u32)]) -> Self {
        const LOOSE: Packing = Packing { keys_per_bucket: 4, keys_per_spare_slot: 8 };
        let seed = RandomState::new().hash_one(()) as u32 | 1;
        let hashes = words.iter().map(|(word, parent)| hash(*parent, word.first(codes), seed));
        let mut hashes: Vec<u64> = hashes.collect();
        hashes.sort_unstable();
        hashes.dedup();
        let placement = Placement::new(&hashes, LOOSE);
        let mut buckets: Vec<Bucket> =
            placement.pilots.iter().map(|&pilot| Bucket { pilot, filter: 0 }).collect();
        for hash in hashes {
            buckets[bucket(hash, placement.pilots.len())].filter |= filter_bits(hash) as u16;
        }
        let mut entries = on_huge_pages(vec![0; placement.slots]);
        for (word, number) in words {
            let key = key(*number, word.first(codes));
            *number = placement.slot(hash(*number, word.first(codes), seed)) as u32;
            let entry = &mut entries[*number as usize];
            *entry = key << u16::BITS | u64::from(word.enter(codes, *entry as u16));
        }
        Self { seed, buckets, entries }
    }

    /// The bucket that a search for the child of `parent` with `code` will need.
    #[inline(always)]
    pub(super) fn bucket(&self, parent: u32, code: u32) -> u32 {
        bucket(hash(parent, code, self.seed), self.buckets.len() as u32 as usize) as u32
    }

    /// Starts to load a bucket.
    #[inline(always)]
    pub(super) fn prepare(&self, bucket: u32) {
        prefetch(&self.buckets, bucket as usize);
    }

    /// Keeps the searches that pass their buckets' filters, and starts to load their entries.
    #[inline(always)]
    pub(super) fn sift(&self, searches: &mut Vec<Search>, codes: &[u32]) {
        let (buckets, entries) = (&self.buckets[..], &self.entries[..]);
        step_and_keep(
            searches,
            #[inline(always)]
            |search| {
                let hash = hash(search.parent, codes[search.last as usize], self.seed);
                let Bucket { pilot, filter } = buckets[bucket(hash, buckets.len())];
                let passes = filter_bits(hash) & !u32::from(filter) == 0;
                let slot = piloted(hash, pilot, entries.len());
                prefetch(entries, select_unpredictable(passes, slot, 0));
                (Search { slot: slot as u32, ..search }, passes)
            },
        );
    }

    /// Adds the words that sifted searches find, and takes those that go on to the `next` level.
    #[inline(always)]
    pub(super) fn advance(
        &self,
        searches: &mut Vec<Search>,
        next: Option<&Self>,
        codes: &[u32],
        matches: &mut Matches,
    ) {
        let entries = &self.entries[..];
        step_and_keep(
            searches,
            #[inline(always)]
            |Search { start, last, parent, slot }| {
                let (start, end, entry) =
                    (start as usize, last as usize + 1, entries[slot as usize]);
                let is_own = entry >> u16::BITS == key(parent, codes[end - 1]);
                let node = select_unpredictable(is_own, entry as u16, 0);
                note(node, start..end, matches);
                let goes_on = may_go_on(node, codes[end]);
                if let Some(next) = next {
                    next.prepare(select_unpredictable(goes_on, next.bucket(slot, codes[end]), 0));
                }
                (Search::new(start, end, slot), goes_on)
            },
        );
        if let Some(next) = next {
            next.sift(searches, codes);
        }
    }
}
