//! How often two words stand near each other, kept on disk in blocks that each fit in memory.
//!
//! Word `n` belongs to group `n % groups`, and a block holds the pairs of two groups.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// In a text, in place of a word that is too rare to count.
pub(super) const RARE: u32 = u32::MAX;

/// Two different words, the one with the lower number first.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Pair {
    pub(super) words: [u32; 2],
    pub(super) count: f32,
}

pub(super) struct Blocks {
    pub(super) groups: usize,
    file: Mutex<File>,
    /// For each block, where its parts lie in the file.
    parts: Vec<Vec<Range<u64>>>,
}

impl Blocks {
    fn new(groups: usize) -> io::Result<Self> {
        Ok(Self {
            groups,
            file: Mutex::new(tempfile::tempfile()?),
            parts: vec![Vec::new(); groups * groups],
        })
    }

    /// Counts the pairs in each line. `weights` has what a pair counts for at each distance from 1.
    /// No more than about `most` pairs are in memory at a time.
    pub(super) fn count<'a>(
        lines: impl Iterator<Item = &'a [u32]> + Clone,
        weights: &[f32],
        most: usize,
    ) -> io::Result<Self> {
        const FEWEST_GROUPS: usize = 16;
        let occurrences = lines.clone().map(<[u32]>::len).sum::<usize>() * weights.len();
        let groups = (2 * occurrences / most).isqrt().max(FEWEST_GROUPS);
        let (mut spilt, mut counts) = (Self::new(groups)?, FxHashMap::<[u32; 2], f32>::default());
        for line in lines {
            for (place, &word) in line.iter().enumerate().filter(|&(_, &word)| word != RARE) {
                for (&other, weight) in line[place + 1..].iter().zip(weights) {
                    if other != RARE && other != word {
                        *counts.entry([word.min(other), word.max(other)]).or_default() += weight;
                    }
                }
                if counts.len() >= most {
                    spilt.spill(&mut counts)?;
                }
            }
        }
        spilt.spill(&mut counts)?;
        drop(counts);
        spilt.summed()
    }

    fn index(&self, [first, second]: [usize; 2]) -> usize {
        first.min(second) * self.groups + first.max(second)
    }

    fn spill(&mut self, counts: &mut FxHashMap<[u32; 2], f32>) -> io::Result<()> {
        let mut blocks = vec![Vec::new(); self.parts.len()];
        for (words, count) in counts.drain() {
            blocks[self.index(words.map(|word| word as usize % self.groups))]
                .push(Pair { words, count });
        }
        blocks.iter().enumerate().try_for_each(|(index, pairs)| self.append(index, pairs))
    }

    fn append(&mut self, index: usize, pairs: &[Pair]) -> io::Result<()> {
        if !pairs.is_empty() {
            let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(bytemuck::cast_slice(pairs))?;
            self.parts[index].push(start..start + size_of_val(pairs) as u64);
        }
        Ok(())
    }

    /// The same with one entry for each pair.
    fn summed(self) -> io::Result<Self> {
        let mut summed = Self::new(self.groups)?;
        for groups in
            (0..self.groups).flat_map(|second| (0..=second).map(move |first| [first, second]))
        {
            let mut pairs = self.read(groups)?;
            pairs.sort_by_key(|pair| pair.words);
            pairs.dedup_by(|later, kept| {
                let is_same = later.words == kept.words;
                kept.count += if is_same { later.count } else { 0.0 };
                is_same
            });
            summed.append(self.index(groups), &pairs)?;
        }
        Ok(summed)
    }

    /// The pairs with one word from each of two groups.
    pub(super) fn read(&self, groups: [usize; 2]) -> io::Result<Vec<Pair>> {
        let (mut file, mut pairs) =
            (self.file.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        for part in &self.parts[self.index(groups)] {
            let start = pairs.len();
            pairs.resize(
                start + (part.end - part.start) as usize / size_of::<Pair>(),
                bytemuck::Zeroable::zeroed(),
            );
            file.seek(SeekFrom::Start(part.start))?;
            file.read_exact(bytemuck::cast_slice_mut::<Pair, u8>(&mut pairs[start..]))?;
        }
        Ok(pairs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_equal_those_worked_out_by_hand_however_often_they_spill() {
        let lines: [&[u32]; 2] = [&[0, 1, 17, 0, 1], &[1, RARE, 17, 17]];
        for most in [1, 2, 100] {
            let blocks = Blocks::count(lines.into_iter(), &[1.0, 0.5], most).unwrap();
            let found =
                [[0, 0], [1, 0], [1, 1]].map(|groups| blocks.read(groups).unwrap()).concat();
            // Side by side and two apart: 0 and 1 twice and once, 0 and 17 once each, 1 and 17 once and twice.
            let expected = [([0, 1], 2.5), ([0, 17], 1.5), ([1, 17], 2.0)];
            assert_eq!(found, expected.map(|(words, count)| Pair { words, count }));
        }
    }
}
