//! GloVe: word vectors whose products fit the logarithms of co-occurrence counts.

use std::cmp::Reverse;
use std::path::PathBuf;

use judou::{Encoding, Kernel};
use rayon::prelude::*;

use super::Vectors;
use super::cooccurrence::{Blocks, Pair, RARE};
use crate::network::parameter::{add_to, dot, uniform};
use crate::tokens::{LINE_END, Tokens};
use crate::{Error, Result, files};

/// The pairs in memory while they are counted: about 200 MB.
const MOST_PAIRS: usize = 7 << 20;
/// From this count on, a pair has its full weight.
const FULL_COUNT: f32 = 10.0;
const END_OF_LINE: u32 = RARE - 1;
const LEARNING_RATE: f32 = 0.05;

/// Which of the two losses is fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One matrix, no biases, log2 of plain counts. Cosine follows standing together, as merging needs.
    Shared,
    /// Pennington, Socher and Manning's: word and context vectors with biases, and counts that fall
    /// with distance. Cosine follows similarity.
    Standard,
}

/// The settings of a GloVe run.
#[derive(Clone, Copy, Debug)]
pub struct Glove {
    /// The loss.
    pub form: Form,
    /// The numbers in a vector.
    pub width: usize,
    /// How many words apart a pair may be.
    pub window: usize,
    /// The passes over the counts.
    pub epochs: usize,
    /// Rarer words get no vector.
    pub min_count: usize,
    /// The seed of all that is random.
    pub seed: u64,
}

impl Glove {
    /// Learns from files with whitespace between their words. The result is the same on any number of threads.
    pub fn train(self, paths: &[PathBuf], encoding: Encoding) -> Result<Vectors> {
        let (words, text) = self.read(paths, encoding)?;
        let weight = |distance: usize| {
            if self.form == Form::Shared { 1.0 } else { (distance as f32).recip() }
        };
        let weights: Vec<f32> = (1..=self.window).map(weight).collect();
        let scratch_error = || judou::Error::io("the temporary file of the counts");
        let lines = text.split(|&word| word == END_OF_LINE);
        let blocks = Blocks::count(lines, &weights, MOST_PAIRS).map_err(scratch_error())?;
        drop(text);

        let (mut random, count) = (fastrand::Rng::with_seed(self.seed), blocks.groups);
        let mut groups: Vec<Vec<f32>> =
            (0..count).map(|_| self.new_rows(words.len().div_ceil(count), &mut random)).collect();
        for round in (0..self.epochs).flat_map(|_| 0..count) {
            // The blocks whose groups add up to the round share no word, so threads never meet.
            let partners = (0..count).map(|first| [first, (round + count - first) % count]);
            let mut shares: Vec<([usize; 2], Vec<f32>, u64)> = partners
                .filter(|[first, second]| first <= second)
                .map(|own| {
                    (
                        own,
                        own.map(|group| std::mem::take(&mut groups[group])).concat(),
                        random.u64(..),
                    )
                })
                .collect();
            let fit = |(own, rows, seed): &mut ([usize; 2], Vec<f32>, u64)| {
                let mut pairs = blocks.read(*own)?;
                fastrand::Rng::with_seed(*seed).shuffle(&mut pairs);
                self.fit_block(&pairs, own[0], count, rows);
                Ok(())
            };
            shares.par_iter_mut().with_max_len(1).try_for_each(fit).map_err(scratch_error())?;
            for ([first, second], mut rows, _) in shares {
                groups[second] = rows.split_off(if first == second { 0 } else { rows.len() / 2 });
                groups[first].extend(rows);
            }
        }
        let vector = |word: usize| {
            let row =
                &groups[word % count][word / count * self.row_length()..][..self.row_length()];
            let mut vector = vec![0.0; self.width];
            row.chunks(self.role_length()).for_each(|role| add_to(&mut vector, role));
            vector
        };
        Ok(Vectors {
            values: (0..words.len()).flat_map(vector).collect(),
            width: self.width,
            words,
        })
    }

    /// The words that count, the commonest first, and the text in their numbers.
    fn read(self, paths: &[PathBuf], encoding: Encoding) -> Result<(Vec<String>, Vec<u32>)> {
        let mut tokens = Tokens::default();
        for path in paths {
            files::open_text(path, encoding)?.for_each_line(|line| {
                line.split_whitespace().chain(["\n"]).for_each(|word| tokens.push(word));
                Ok(())
            })?;
        }
        let mut kept: Vec<usize> = (1..tokens.words.len())
            .filter(|&word| tokens.counts[word] as usize >= self.min_count)
            .collect();
        if kept.len() < 2 {
            let reason =
                format!("no two words occur {} times; is the text segmented?", self.min_count);
            return Err(Error::unusable(files::names(paths), reason));
        }
        kept.sort_by_key(|&word| Reverse(tokens.counts[word]));
        let mut ranks = vec![RARE; tokens.words.len()];
        ranks[LINE_END as usize] = END_OF_LINE;
        kept.iter().zip(0..).for_each(|(&word, rank)| ranks[word] = rank);
        tokens.numbers.iter_mut().for_each(|number| *number = ranks[*number as usize]);
        Ok((kept.iter().map(|&word| tokens.words[word].to_string()).collect(), tokens.numbers))
    }

    /// A word in one role has its vector and its bias, then AdaGrad's sum for each of those.
    fn role_length(self) -> usize {
        2 * (self.width + 1)
    }

    fn row_length(self) -> usize {
        self.role_length() * if self.form == Form::Shared { 1 } else { 2 }
    }

    fn new_rows(self, words: usize, random: &mut fastrand::Rng) -> Vec<f32> {
        let role = |_| {
            [
                uniform(random, self.width, 0.5 / self.width as f32),
                vec![0.0],
                vec![1.0; self.width + 1],
            ]
            .concat()
        };
        (0..words * self.row_length() / self.role_length()).flat_map(role).collect()
    }

    /// `rows` holds the words of the group `first`, then those of the block's other group, if it has one.
    fn fit_block(self, pairs: &[Pair], first: usize, groups: usize, rows: &mut [f32]) {
        let (length, second_start) = (self.row_length(), rows.len() / 2);
        let place = |word: u32| {
            let start = word as usize / groups * length
                + if word as usize % groups == first { 0 } else { second_start };
            start..start + length
        };
        Kernel::best().vectorize(
            #[inline(always)]
            || {
                for pair in pairs {
                    let Ok([left, right]) = rows.get_disjoint_mut(pair.words.map(place)) else {
                        continue;
                    };
                    if self.form == Form::Shared {
                        self.step(left, right, pair.count);
                    } else {
                        let ((left, left_context), (right, right_context)) =
                            (left.split_at_mut(length / 2), right.split_at_mut(length / 2));
                        self.step(left, right_context, pair.count);
                        self.step(right, left_context, pair.count);
                    }
                }
            },
        );
    }

    /// The gradient of half a pair's loss by the product of its vectors.
    #[inline(always)]
    fn error(self, left: &[f32], right: &[f32], count: f32) -> f32 {
        let width = self.width;
        let wanted = if self.form == Form::Shared {
            count.log2()
        } else {
            count.ln() - left[width] - right[width]
        };
        let root = (count / FULL_COUNT).min(1.0).sqrt();
        root * root.sqrt() * (dot(&left[..width], &right[..width]) - wanted)
    }

    /// One step of AdaGrad for two words in their roles.
    #[inline(always)]
    fn step(self, left: &mut [f32], right: &mut [f32], count: f32) {
        let (error, width) = (self.error(left, right, count), self.width);
        let descend = |value: &mut f32, squares: &mut f32, gradient: f32| {
            let change = LEARNING_RATE * gradient;
            *squares += change * change;
            *value -= change / squares.sqrt();
        };
        let ((left, left_squares), (right, right_squares)) =
            (left.split_at_mut(width + 1), right.split_at_mut(width + 1));
        let [lefts, rights] =
            [(&mut *left, &mut *left_squares), (&mut *right, &mut *right_squares)]
                .map(|(values, squares)| values[..width].iter_mut().zip(squares));
        for ((left, left_squares), (right, right_squares)) in lefts.zip(rights) {
            let gradients = (error * *right, error * *left);
            descend(left, left_squares, gradients.0);
            descend(right, right_squares, gradients.1);
        }
        if self.form == Form::Standard {
            descend(&mut left[width], &mut left_squares[width], error);
            descend(&mut right[width], &mut right_squares[width], error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glove(form: Form) -> Glove {
        Glove { form, width: 2, window: 1, epochs: 1, min_count: 1, seed: 0 }
    }

    #[test]
    fn gradients_equal_those_worked_out_by_hand() {
        // The product is 1 × 3 + 2 × 1 = 5, and the biases add 0.75.
        let (left, right) = ([1.0, 2.0, 0.5, 1.0, 1.0, 1.0], [3.0, 1.0, 0.25, 1.0, 1.0, 1.0]);
        for (form, count, expected) in [
            (Form::Shared, 16.0, 5.0 - 4.0),
            (Form::Shared, 0.625, 0.125 * (5.0 + 0.678_072)),
            (Form::Standard, 100.0, 5.75 - 4.605_17),
            (Form::Standard, 1.0, 0.177_828 * 5.75),
        ] {
            assert!(
                (glove(form).error(&left, &right, count) - expected).abs() < 1e-5,
                "{form:?} {count}"
            );
        }

        // With an error of 1, each vector's gradient is the other vector.
        let (mut left, mut right) = (left, right);
        glove(Form::Shared).step(&mut left, &mut right, 16.0);
        let moved = |value: f32, change: f32| value - change / (1.0 + change * change).sqrt();
        let expected =
            [moved(1.0, 0.15), moved(2.0, 0.05), 0.5, moved(3.0, 0.05), moved(1.0, 0.1), 0.25];
        let found = left[..3].iter().chain(&right[..3]);
        assert!(found.zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-6));
    }
}
