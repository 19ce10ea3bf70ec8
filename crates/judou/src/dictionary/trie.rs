//! User words as a trie that is searched from every unit, one length after the other.
//!
//! With a large dictionary the time goes into cache misses, and most look-ups are of pairs. So the
//! pairs of common units are a plain square, whose busy corner stays in the cache.

use std::ops::Range;

use super::level::{Level, Search};
use super::matches::Matches;
use super::node::{Word, may_go_on, note};
use crate::kernel::memory::{on_huge_pages, prefetch};
use crate::network::grown;

/// The starts that are searched together: few enough for their entries to stay in the cache.
const BLOCK: usize = 2048;
/// The side of the square, and the cells that it may take for each word.
const LONGEST_SIDE: usize = 2560;
const CELLS_PER_WORD: usize = 64;

pub(super) struct Trie {
    /// The nodes of first units, by code.
    firsts: Vec<u16>,
    /// The nodes of the pairs whose codes are both below `side`. Their numbers follow those of `rare_pairs`.
    square: Vec<u16>,
    side: u32,
    rare_pairs: Level,
    deeper: Vec<Level>,
}

/// The cell of a pair, or one that stays empty if it has none.
#[inline(always)]
fn cell(first: u32, second: u32, side: u32) -> u32 {
    std::hint::select_unpredictable(
        first.max(second) < side,
        first.wrapping_mul(side).wrapping_add(second),
        0,
    )
}

impl Trie {
    /// No word is empty, and common units have low codes. Of two equal words, the later counts.
    pub(super) fn new(codes: &[u32], last_code: u32, words: Vec<Word>) -> Self {
        let mut firsts = vec![0; last_code as usize + 1];
        let side = (CELLS_PER_WORD * words.len()).isqrt().min(LONGEST_SIDE).min(firsts.len());
        let (mut square, side) = (on_huge_pages(vec![0; side * side]), side as u32);
        // What is left of each word, and the number of the node that it has come to.
        let (mut common, mut left) = (Vec::new(), Vec::new());
        for mut word in words {
            let first = word.first(codes);
            firsts[first as usize] = word.enter(codes, firsts[first as usize]);
            match (!word.codes.is_empty()).then(|| cell(first, word.first(codes), side)) {
                None => {}
                Some(0) => left.push((word, first)),
                Some(cell) => {
                    square[cell as usize] = word.enter(codes, square[cell as usize]);
                    common.push((word, cell));
                }
            }
        }
        let (rare_pairs, mut deeper) = (Level::new(codes, &mut left), Vec::new());
        left.extend(common.into_iter().map(|(word, cell)| (word, rare_pairs.slots() + cell)));
        loop {
            left.retain(|(word, _)| !word.codes.is_empty());
            if left.is_empty() {
                return Self { firsts, square, side, rare_pairs, deeper };
            }
            deeper.push(Level::new(codes, &mut left));
        }
    }

    /// Adds the words that start at each of `starts`, after which `codes` has two absent ones.
    #[inline(always)]
    pub(super) fn search(
        &self,
        codes: &[u32],
        starts: Range<usize>,
        searches: &mut Vec<Search>,
        matches: &mut Matches,
    ) {
        let (searches, firsts, square) =
            (grown(searches, BLOCK + 1), &self.firsts[..], &self.square[..]);
        let (side, first_cell) = (self.side, self.rare_pairs.slots());
        for block in starts.clone().step_by(BLOCK) {
            let triples =
                codes[block..starts.end.min(block + BLOCK) + 2].array_windows().zip(block..);
            let mut count = 0;
            for (&[first, second, _], start) in triples.clone() {
                let (node, cell) = (firsts[first as usize], cell(first, second, side));
                prefetch(square, cell as usize);
                note(node, start..start + 1, matches);
                searches[count] = Search::new(start, first, second);
                count += usize::from(may_go_on(node, second) & (first.max(second) >= side));
            }
            count = self.rare_pairs.advance(&mut searches[..count], codes, 2, matches);
            for (&[first, second, third], start) in triples {
                let cell = cell(first, second, side);
                let node = square[cell as usize];
                note(node, start..start + 2, matches);
                searches[count] = Search::new(start, first_cell + cell, third);
                count += usize::from(may_go_on(node, third));
            }
            for (level, length) in self.deeper.iter().zip(3..) {
                if count == 0 {
                    break;
                }
                count = level.advance(&mut searches[..count], codes, length, matches);
            }
        }
    }
}
