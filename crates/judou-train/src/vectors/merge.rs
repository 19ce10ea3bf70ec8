//! The merge correction: neighbouring words whose vectors point the same way are one word.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Vectors, normalise};
use crate::network::parameter::{add_to, dot};

/// Joins the pieces of words in any segmenter's output.
pub struct Merger {
    vectors: Vectors,
    numbers: FxHashMap<String, usize>,
    threshold: f32,
}

impl Merger {
    /// The cosine above which the method's authors joined two words.
    pub const DEFAULT_THRESHOLD: f32 = 0.85;

    /// Joins words whose cosine is above `threshold`. Punctuation and symbols never join.
    pub fn new(vectors: Vectors, threshold: f32) -> Self {
        let mut numbers = vectors.numbers();
        numbers.retain(|word, _| word.chars().all(char::is_alphanumeric));
        Self { numbers, vectors: vectors.normalised(), threshold }
    }

    /// Goes over the words of `text` from left to right, and passes on each run of them that is one.
    /// `may_join` is asked about what stands between two words.
    pub fn for_each_run(
        &self,
        text: &str,
        words: &[Range<usize>],
        may_join: impl Fn(&str) -> bool,
        mut visit: impl FnMut(&[Range<usize>]),
    ) {
        let (mut start, mut sum) = (0, Vec::new());
        for (index, word) in words.iter().enumerate() {
            let vector = self
                .numbers
                .get(&text[word.clone()])
                .map_or(&[][..], |&number| self.vectors.vector(number));
            // A word's cosine with itself says nothing.
            let joins = !sum.is_empty()
                && text[words[index - 1].clone()] != text[word.clone()]
                && !vector.is_empty()
                && may_join(&text[words[index - 1].end..word.start])
                && dot(&sum, vector) > self.threshold;
            if joins {
                add_to(&mut sum, vector);
                normalise(&mut sum);
            } else {
                if index > start {
                    visit(&words[start..index]);
                }
                start = index;
                vector.clone_into(&mut sum);
            }
        }
        if start < words.len() {
            visit(&words[start..]);
        }
    }
}
