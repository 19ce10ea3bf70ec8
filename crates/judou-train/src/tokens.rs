//! A large text as a row of word numbers, four bytes a word.

use rustc_hash::FxHashMap;

/// The number that stands for a line end.
pub(crate) const LINE_END: u32 = 0;

pub(crate) struct Tokens {
    /// Each different word, by its number.
    pub(crate) words: Vec<Box<str>>,
    pub(crate) counts: Vec<u32>,
    /// The text. It starts with a line end.
    pub(crate) numbers: Vec<u32>,
    number_of: FxHashMap<Box<str>, u32>,
}

impl Default for Tokens {
    fn default() -> Self {
        let mut tokens = Self {
            words: Vec::new(),
            counts: Vec::new(),
            numbers: Vec::new(),
            number_of: FxHashMap::default(),
        };
        tokens.push("\n");
        tokens
    }
}

impl Tokens {
    pub(crate) fn push(&mut self, word: &str) {
        let number = self.number_of.get(word).copied().unwrap_or_else(|| {
            self.number_of.insert(word.into(), self.words.len() as u32);
            self.words.push(word.into());
            self.counts.push(0);
            self.words.len() as u32 - 1
        });
        self.counts[number as usize] = self.counts[number as usize].saturating_add(1);
        self.numbers.push(number);
    }

    /// The words with these numbers, run together.
    pub(crate) fn spell(&self, numbers: &[u32]) -> String {
        numbers.iter().map(|&number| &*self.words[number as usize]).collect()
    }
}
