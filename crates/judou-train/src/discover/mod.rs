//! Finds the words of a raw text that a model does not know, or cuts apart.

mod clues;
mod runs;
mod text;

use std::path::PathBuf;

use judou::internals::Usage;
use judou::{Encoding, Model, TextReader};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::clues::Clues;
use self::text::Text;
use crate::{Result, files};

/// What a candidate needs to be listed.
#[derive(Clone, Copy, Debug)]
pub struct Discovery {
    /// The fewest occurrences. 0, the default, is 3, or one in four million words if that is more.
    pub min_count: u8,
    /// The lowest score.
    pub min_score: f32,
}

impl Default for Discovery {
    fn default() -> Self {
        Self { min_count: 0, min_score: 0.4 }
    }
}

/// A likely word.
#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    /// The word.
    pub word: String,
    /// Roughly the probability that it is one.
    pub score: f32,
    /// How often it stands between two of the model's boundaries.
    pub count: u32,
    /// How often, of those, the model cuts it apart.
    pub cut_apart: u32,
    /// What the score rests on.
    #[serde(flatten)]
    pub clues: Clues,
    /// Its first occurrence, with the text around it.
    pub example: String,
}

impl Discovery {
    /// The candidates in some files, best first.
    pub fn run(
        self,
        model: &Model,
        paths: &[PathBuf],
        encoding: Encoding,
    ) -> Result<Vec<Candidate>> {
        self.search(model, paths.iter().map(|path| files::open_text(path, encoding)))
    }

    /// The candidates in some texts, best first.
    pub fn search<'a>(
        self,
        model: &Model,
        texts: impl IntoIterator<Item = Result<TextReader<'a>>>,
    ) -> Result<Vec<Candidate>> {
        let text = Text::read(model, texts)?;
        // In a long text anything is said three times, and judging it all would take too long.
        let min_count = match self.min_count {
            0 => (text.tokens.numbers.len() / 4_000_000).clamp(3, u8::MAX.into()) as u8,
            given => given,
        };
        let terms: FxHashSet<&str> = model.terms().iter().map(|term| term.word.as_str()).collect();
        let judge = |tally: runs::Tally| {
            let word = text.tokens.spell(&text.tokens.numbers[tally.first.clone()]);
            let usage = model.usage(&word);
            let is_known = match usage {
                Some(Usage::Whole | Usage::Split) => 2 * tally.cut_apart < tally.count,
                Some(Usage::Listed) => tally.cut_apart == 0,
                None => false,
            };
            if is_known || terms.contains(word.as_str()) {
                return None;
            }
            let (clues, score) =
                clues::weigh(&tally, &word, usage, model, text.tokens.numbers.len());
            let runs::Tally { count, cut_apart, first, .. } = tally;
            (score >= self.min_score).then(|| Candidate {
                word,
                score,
                count,
                cut_apart,
                clues,
                example: text.around(first),
            })
        };
        let mut candidates: Vec<Candidate> =
            runs::tally(&text, min_count).into_par_iter().filter_map(judge).collect();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.word.cmp(&b.word)));
        Ok(candidates)
    }
}
