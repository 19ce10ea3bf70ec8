//! Character vectors on their own, and word2vec's text format for them.

use std::fmt::Write;
use std::path::Path;

use judou::Encoding;
use judou::internals::{Alphabet, UNKNOWN};

use super::{cbow, kwse};
use crate::corpus::Corpus;
use crate::data::{Stream, vocabulary};
use crate::recipe::Fold;
use crate::{Error, Result, files};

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
        let (folding, known) = vocabulary::characters(&fold, false, Path::new(""), corpora.iter())?;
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

    /// Reads word2vec's text format: a line with the count and the width, then a word a line.
    pub fn read(path: &Path) -> Result<Self> {
        let (mut vectors, mut count) =
            (Self { words: Vec::new(), width: 0, values: Vec::new() }, None);
        files::open_text(path, Encoding::default())?.for_each_line(|line| {
            let mut fields = line.split([' ', '\t']).filter(|field| !field.is_empty());
            let Some(word) = fields.next() else { return Ok(()) };
            if count.is_none() {
                let header = word
                    .parse::<usize>()
                    .ok()
                    .zip(fields.next().and_then(|width| width.parse().ok()));
                let (stated, width) = header
                    .filter(|&(_, width)| width > 0)
                    .ok_or("expected the number of words and their width")?;
                (count, vectors.width) = (Some(stated), width);
                return Ok(());
            }
            let numbers: Option<Vec<f32>> = fields
                .map(|field| field.parse().ok().filter(|number: &f32| number.is_finite()))
                .collect();
            vectors.values.extend(
                numbers
                    .filter(|numbers| numbers.len() == vectors.width)
                    .ok_or(format!("expected a word and {} numbers", vectors.width))?,
            );
            vectors.words.push(word.to_owned());
            Ok(())
        })?;
        match count {
            Some(count) if count <= vectors.words.len() => Ok(vectors),
            _ => Err(Error::unusable(path.display(), "it ends before its last vector")),
        }
    }

    /// Writes word2vec's text format, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        let mut text = format!("{} {}\n", self.words.len(), self.width);
        for (word, vector) in self.words.iter().zip(self.values.chunks_exact(self.width)) {
            text.push_str(word);
            vector.iter().for_each(|value| _ = write!(text, " {value}"));
            text.push('\n');
        }
        files::save(path, text.as_bytes())
    }
}
