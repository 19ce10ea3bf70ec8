//! User words as a trie that is searched from every unit, one length after the other.
//!
//! With a large dictionary the time goes into cache misses, and most look-ups are of pairs. So the
//! pairs of common units are a plain square, whose busy corner stays in the cache.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::level::{Level, Search};
use super::matches::Matches;
use super::node::{Word, may_go_on, note_all};
use crate::kernel::LANES;
use crate::kernel::mask::high_bits;
use crate::kernel::memory::{gather, on_huge_pages, prefetch};
use crate::scratch::ones;

/// The side of the square, and the cells that it may take for each word.
const LONGEST_SIDE: usize = 2560;
const CELLS_PER_WORD: usize = 64;
/// The units whose searches are started together: one for each bit of a mask.
const STRETCH: usize = u64::BITS as usize;

pub(super) struct Trie {
    /// The nodes of first units. Their codes are their numbers.
    firsts: Vec<u16>,
    /// The nodes of the pairs whose codes are both below `side`. Their numbers follow.
    square: Vec<u16>,
    side: u32,
    /// The first has the other pairs and the children of the square, and each further one the
    /// children of the one before.
    levels: Vec<Level>,
}

/// The cell of a pair, or one that stays empty if it has none.
#[inline(always)]
fn cell(first: u32, second: u32, side: u32) -> u32 {
    select_unpredictable(first.max(second) < side, first.wrapping_mul(side).wrapping_add(second), 0)
}

impl Trie {
    /// No word is empty, and common units have low codes. Of two equal words, the later counts.
    pub(super) fn new(codes: &[u32], last_code: u32, words: Vec<Word>) -> Self {
        let mut firsts = vec![0; last_code as usize + 1];
        let side = (CELLS_PER_WORD * words.len()).isqrt().min(LONGEST_SIDE).min(firsts.len());
        let (mut square, side) = (on_huge_pages(vec![0; side * side]), side as u32);
        // What is left of each word, and the number of the node that it has come to.
        let mut left = Vec::with_capacity(words.len());
        for mut word in words {
            let first = word.first(codes);
            firsts[first as usize] = word.enter(codes, firsts[first as usize]);
            match (!word.codes.is_empty()).then(|| cell(first, word.first(codes), side)) {
                None => {}
                Some(0) => left.push((word, first)),
                Some(cell) => {
                    square[cell as usize] = word.enter(codes, square[cell as usize]);
                    left.push((word, firsts.len() as u32 + cell));
                }
            }
        }
        let mut levels = Vec::new();
        loop {
            left.retain(|(word, _)| !word.codes.is_empty());
            if left.is_empty() {
                return Self { firsts, square, side, levels };
            }
            levels.push(Level::new(codes, &mut left));
        }
    }

    /// Adds the words of one unit and those in the square, and keeps the searches that go on.
    /// A block of absent codes follows the first `units`.
    #[inline(always)]
    pub(super) fn start(
        &self,
        codes: &[u32],
        units: usize,
        searches: &mut Vec<Search>,
        matches: &mut Matches,
    ) {
        searches.clear();
        for first in (0..units).step_by(STRETCH) {
            // The loops over these bits end at unforeseeable turns, so there are few and long ones.
            let mut goes_on = 0;
            for block in (first..units.min(first + STRETCH)).step_by(LANES) {
                if block + 2 * LANES < units {
                    self.prefetch(&codes[block + 2 * LANES..]);
                }
                goes_on |= self.read_block(codes, block, matches) << (block - first);
            }
            let Some(level) = self.levels.first() else { continue };
            for start in ones(goes_on).map(|unit| first + unit) {
                let (parent, length) = self.last_plain_node(codes[start], codes[start + 1]);
                level.prepare(level.bucket(parent, codes[start + length]));
                searches.push(Search::new(start, start + length, parent));
            }
        }
        if let Some(level) = self.levels.first() {
            level.sift(searches, codes);
        }
    }

    /// The number and the length of the node from which a search goes on in the first level.
    #[inline(always)]
    fn last_plain_node(&self, first: u32, second: u32) -> (u32, usize) {
        let cell = cell(first, second, self.side);
        let pair = (self.firsts.len() as u32).wrapping_add(cell);
        (select_unpredictable(cell == 0, first, pair), 1 + usize::from(cell != 0))
    }

    /// Adds those words for the units from `first` on. Returns a bit for each whose search may go on.
    #[inline(always)]
    fn read_block(&self, codes: &[u32], first: usize, matches: &mut Matches) -> u64 {
        let codes = &codes[first..][..LANES + 2];
        let (cells, [mut singles, mut pairs]) = (self.cells(codes), [[0; LANES]; 2]);
        gather(&self.firsts, &codes.as_chunks().0[0], &mut singles);
        gather(&self.square, &cells, &mut pairs);
        note_all(singles, first, 1, matches);
        note_all(pairs, first, 2, matches);
        let going = |nodes: [u16; LANES], codes: &[u32]| {
            let mut flags = [0; LANES];
            for lane in 0..LANES {
                flags[lane] = if may_go_on(nodes[lane], codes[lane]) { u8::MAX } else { 0 };
            }
            high_bits(flags)
        };
        let has_no_cell = high_bits(cells.map(|cell| if cell == 0 { u8::MAX } else { 0 }));
        going(singles, &codes[1..]) & has_no_cell | going(pairs, &codes[2..])
    }

    /// Adds the words that the searches come to.
    #[inline(always)]
    pub(super) fn finish(&self, codes: &[u32], searches: &mut Vec<Search>, matches: &mut Matches) {
        for (depth, level) in self.levels.iter().enumerate() {
            if searches.is_empty() {
                break;
            }
            level.advance(searches, self.levels.get(depth + 1), codes, matches);
        }
    }

    /// Starts to load the cells of some units.
    #[inline(always)]
    pub(super) fn prefetch(&self, codes: &[u32]) {
        self.cells(codes).into_iter().for_each(|cell| prefetch(&self.square, cell as usize));
    }

    /// Prepares the searches for triples from some units. In a long text they overlap anyway.
    #[inline(always)]
    pub(super) fn prepare(&self, codes: &[u32], starts: Range<usize>) {
        let Some(triples) = self.levels.first() else { return };
        let (cells, thirds) = (self.cells(codes), &codes[2..][..LANES]);
        let (mut buckets, first_number) = ([0; LANES], self.firsts.len() as u32);
        for lane in 0..LANES {
            buckets[lane] = triples.bucket(first_number.wrapping_add(cells[lane]), thirds[lane]);
        }
        buckets[..starts.end.min(LANES)]
            .iter()
            .skip(starts.start)
            .for_each(|&bucket| triples.prepare(bucket));
    }

    /// The cells of some units with the next.
    #[inline(always)]
    fn cells(&self, codes: &[u32]) -> [u32; LANES] {
        let (codes, mut cells) = (&codes[..=LANES], [0; LANES]);
        for lane in 0..LANES {
            cells[lane] = cell(codes[lane], codes[lane + 1], self.side);
        }
        cells
    }
}
