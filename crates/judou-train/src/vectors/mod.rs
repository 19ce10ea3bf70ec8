//! Vectors of characters and of words, apart from any network.

mod cooccurrence;
mod file;
pub(crate) mod glove;
pub(crate) mod merge;

use std::path::Path;

use judou::internals::{Alphabet, UNKNOWN};
use rustc_hash::FxHashMap;

use crate::corpus::Corpus;
use crate::data::{Stream, vocabulary};
use crate::network::parameter::{dot, squared_norm};
use crate::pretrain::{cbow, kwse};
use crate::recipe::Fold;
use crate::{Error, Result};

/// A way of learning character vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// From the neighbouring characters, which needs no labels.
    Cbow,
    /// From the neighbouring characters and their places in their words.
    Kwse,
}

/// Words, the commonest first, each with a vector.
#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    /// The words.
    pub words: Vec<String>,
    /// The numbers in a vector.
    pub width: usize,
    /// The vectors, one after the other.
    pub values: Vec<f32>,
}

impl Vectors {
    /// Learns a vector for each character that occurs `min_count` times, folded as by default.
    pub fn train(
        method: Method,
        corpora: &[Corpus],
        width: usize,
        epochs: usize,
        min_count: usize,
        seed: u64,
    ) -> Result<Self> {
        let fold = Fold { min_count, ..Fold::default() };
        let folding = vocabulary::folding(&fold, false, Path::new(""))?;
        let known = vocabulary::characters(&fold, &folding, corpora.iter());
        if known.is_empty() {
            let names: Vec<&str> = corpora.iter().map(|corpus| corpus.name.as_str()).collect();
            return Err(Error::unusable(
                names.join(", "),
                format!("no character occurs {min_count} times"),
            ));
        }
        let alphabet = Alphabet::new(&folding, &known);
        let streams: Vec<Stream> =
            corpora.iter().map(|corpus| Stream::new(corpus, &alphabet, 1.0)).collect();
        let train = if method == Method::Cbow { cbow::train } else { kwse::train };
        let values = train(&streams, alphabet.size(), width, epochs, seed)
            .split_off((usize::from(UNKNOWN) + 1) * width);
        Ok(Self {
            words: known.iter().take(values.len() / width).map(char::to_string).collect(),
            width,
            values,
        })
    }

    /// The number of each word. Of two entries for one word, the first counts.
    fn numbers(&self) -> FxHashMap<String, usize> {
        self.words.iter().cloned().enumerate().rev().map(|(number, word)| (word, number)).collect()
    }

    fn vector(&self, number: usize) -> &[f32] {
        &self.values[number * self.width..][..self.width]
    }

    /// The same directions, each of length 1.
    fn normalised(mut self) -> Self {
        self.values.chunks_exact_mut(self.width).for_each(normalise);
        self
    }

    /// The `count` words with the largest cosines to `word`, or `None` if it has no vector.
    pub fn neighbours(&self, word: &str, count: usize) -> Option<Vec<(&str, f32)>> {
        let mut own = self.vector(self.words.iter().position(|other| other == word)?).to_vec();
        normalise(&mut own);
        let cosine =
            |other: &[f32]| dot(&own, other) / squared_norm(other).sqrt().max(f32::MIN_POSITIVE);
        let others = self
            .words
            .iter()
            .zip(self.values.chunks_exact(self.width))
            .filter(|(other, _)| *other != word);
        let mut found: Vec<(&str, f32)> =
            others.map(|(other, vector)| (other.as_str(), cosine(vector))).collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found.truncate(count);
        Some(found)
    }
}

fn normalise(vector: &mut [f32]) {
    let length = squared_norm(vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
}
