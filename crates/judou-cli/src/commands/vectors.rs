//! `judou vectors`.

use std::path::PathBuf;

use anyhow::Result;
use judou::{Encoding, Job};
use judou_train::corpus::{Corpus, Format, Reading};
use judou_train::{Method, Vectors};

use super::suggest_corpus_encoding;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// From the neighbouring characters; any text will do
    Cbow,
    /// From the neighbouring characters and their places in their words; needs spaced text
    Kwse,
}

#[derive(clap::Args)]
pub struct Options {
    method: Kind,
    /// The text, plain or compressed; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Where to write the vectors, in word2vec's text format
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The numbers in a vector
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = clap::value_parser!(u16).range(1..=2048))]
    dimensions: u16,
    /// The passes over the text
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// Leave out the characters that are rarer than this
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_count: usize,
    /// The seed of all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// plain, tagged, bmes, conllu or jsonl [default: by the extension, or plain]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// The text's encoding, if it has no byte order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let reading =
            Reading { format: self.format, encoding: self.encoding, ..Reading::new(Job::Space) };
        let corpora: judou_train::Result<Vec<Corpus>> =
            self.files.iter().map(|path| Corpus::read(path, reading)).collect();
        let corpora = corpora.map_err(suggest_corpus_encoding("--encoding"))?;
        let method = match self.method {
            Kind::Cbow => Method::Cbow,
            Kind::Kwse => Method::Kwse,
        };
        let vectors = Vectors::train(
            method,
            &corpora,
            self.dimensions.into(),
            self.epochs.into(),
            self.min_count,
            self.seed,
        )?;
        Ok(vectors.save(&self.output)?)
    }
}
