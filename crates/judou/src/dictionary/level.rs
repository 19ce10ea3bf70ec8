//! The nodes of one depth of the trie, in a perfect hash table. A node's number is its slot.
//!
//! An entry holds its whole key beside the node, so no other word can pass for one.

use std::hash::{BuildHasher, RandomState};
use std::hint::select_unpredictable;

use super::matches::Matches;
use super::node::{Word, may_go_on, note};
use crate::kernel::memory::{on_huge_pages, prefetch};
use crate::perfect_hash::{Packing, Placement};

/// An entry has a node, then a code of this many bits, then the number of the node's parent.
pub(super) const CODE_BITS: u32 = 20;

pub(super) struct Level {
    /// Unforeseeable, so that no list of words can be made to collide. It is odd.
    seed: u32,
    placement: Placement,
    entries: Vec<u64>,
}

/// A search that is still going.
#[derive(Clone, Copy)]
pub(super) struct Search {
    start: u32,
    slot: u32,
    key: u64,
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
        let mut level = Self { seed, entries: on_huge_pages(vec![0; placement.slots]), placement };
        for (word, number) in words {
            let key = key(*number, word.first(codes));
            *number = level.slot(*number, word.first(codes));
            let entry = &mut level.entries[*number as usize];
            *entry = key << u16::BITS | u64::from(word.enter(codes, *entry as u16));
        }
        level
    }

    pub(super) fn slots(&self) -> u32 {
        self.placement.slots as u32
    }

    #[inline(always)]
    fn slot(&self, parent: u32, code: u32) -> u32 {
        self.placement.slot(hash(parent, code, self.seed)) as u32
    }

    /// The bucket whose pilot [`search`](Self::search) would wait for.
    #[inline(always)]
    pub(super) fn bucket(&self, parent: u32, code: u32) -> u32 {
        self.placement.bucket(hash(parent, code, self.seed))
    }

    /// Starts to load that pilot.
    #[inline(always)]
    pub(super) fn prepare(&self, bucket: u32) {
        prefetch(&self.placement.pilots, bucket as usize);
    }

    /// The search from `start` that has come to `parent`, and wants its child with `code`.
    /// That starts to load at once.
    #[inline(always)]
    pub(super) fn search(&self, start: usize, parent: u32, code: u32) -> Search {
        let (key, slot) = (key(parent, code), self.slot(parent, code));
        prefetch(&self.entries, slot as usize);
        Search { start: start as u32, slot, key }
    }

    /// Where a search goes on if it finds its node of `length` units in the level above.
    #[inline(always)]
    fn follow(&self, search: &Search, codes: &[u32], length: usize) -> Search {
        let start = search.start as usize;
        self.search(start, search.slot, codes[start + length])
    }

    /// Adds the words of `length` that the searches find, and keeps those that go on in `next`.
    /// No branch waits for a look-up, so that their cache misses overlap.
    #[inline(always)]
    pub(super) fn advance(
        &self,
        searches: &mut Vec<Search>,
        next: Option<&Self>,
        codes: &[u32],
        length: usize,
        matches: &mut Matches,
    ) {
        let (entries, going, mut count) = (&self.entries[..], &mut searches[..], 0);
        for index in 0..going.len() {
            let search = going[index];
            let (start, entry) = (search.start as usize, entries[search.slot as usize]);
            let node = select_unpredictable(entry >> u16::BITS == search.key, entry as u16, 0);
            note(node, start..start + length, matches);
            going[count] = search;
            count += usize::from(may_go_on(node, codes[start + length]));
        }
        searches.truncate(count);
        match next {
            Some(next) => {
                searches.iter_mut().for_each(|own| *own = next.follow(own, codes, length))
            }
            None => searches.clear(),
        }
    }
}
