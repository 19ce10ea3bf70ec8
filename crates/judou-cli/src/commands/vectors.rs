//! `judou vectors`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::value_parser;
use judou::{Encoding, Job};
use judou_train::corpus::{Corpus, Format, Reading};
use judou_train::{Form, Glove, Method, Vectors};

use super::suggest_corpus_encoding;
use crate::output::keep_inputs;
use crate::stream;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Character vectors from the neighbouring characters; any text will do
    Cbow(Characters),
    /// Character vectors from the neighbours and their places in their words; needs spaced text
    Kwse(Characters),
    /// Word vectors from segmented text
    Glove(Words),
    /// The words whose vectors are nearest to a word's
    Neighbours(Neighbours),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Cbow(options) => options.run(Method::Cbow),
            Self::Kwse(options) => options.run(Method::Kwse),
            Self::Glove(options) => options.run(),
            Self::Neighbours(options) => options.run(),
        }
    }
}

#[derive(clap::Args)]
struct Shared {
    /// The text, plain or compressed; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// The vectors' file: word2vec's text format, its binary one with .bin in the name, or GloVe's with .glove
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The seed of all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The text's encoding, if it has no byte order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
}

#[derive(clap::Args)]
pub struct Characters {
    #[command(flatten)]
    shared: Shared,
    /// The numbers in a vector
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u16).range(1..=2048))]
    dimensions: u16,
    /// The passes over the text
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Leave out the characters that are rarer than this
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_count: usize,
    /// plain, tagged, bmes, conllu or jsonl [default: by the extension, or plain]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
}

impl Characters {
    fn run(self, method: Method) -> Result<()> {
        let Shared { files, output, seed, encoding } = self.shared;
        keep_inputs(Some(&output), &files)?;
        let reading = Reading { format: self.format, encoding, ..Reading::new(Job::Space) };
        let corpora: judou_train::Result<Vec<Corpus>> =
            files.iter().map(|path| Corpus::read(path, reading)).collect();
        let corpora = corpora.map_err(suggest_corpus_encoding("--encoding"))?;
        let (width, epochs) = (self.dimensions.into(), self.epochs.into());
        Ok(Vectors::train(method, &corpora, width, epochs, self.min_count, seed)?.save(&output)?)
    }
}

#[derive(clap::Args)]
pub struct Words {
    #[command(flatten)]
    shared: Shared,
    /// Standard GloVe, whose cosine follows similarity, in place of the form that `segment --merge` wants
    #[arg(long)]
    standard: bool,
    /// The numbers in a vector
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u16).range(1..=2048))]
    dimensions: u16,
    /// How many words apart a pair may be
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u8).range(1..=50))]
    window: u8,
    /// The passes over the counts
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Leave out the words that are rarer than this
    #[arg(long, value_name = "N", default_value_t = 5)]
    min_count: usize,
}

impl Words {
    fn run(self) -> Result<()> {
        let Shared { files, output, seed, encoding } = self.shared;
        keep_inputs(Some(&output), &files)?;
        let glove = Glove {
            form: if self.standard { Form::Standard } else { Form::Shared },
            width: self.dimensions.into(),
            window: self.window.into(),
            epochs: self.epochs.into(),
            min_count: self.min_count,
            seed,
        };
        let vectors =
            glove.train(&files, encoding).map_err(suggest_corpus_encoding("--encoding"))?;
        Ok(vectors.save(&output)?)
    }
}

#[derive(clap::Args)]
pub struct Neighbours {
    /// The vectors' file
    vectors: PathBuf,
    word: String,
    /// How many to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    count: usize,
}

impl Neighbours {
    fn run(self) -> Result<()> {
        let vectors = Vectors::read(&self.vectors)?;
        let missing =
            || format!("{}: there is no vector for {:?}", self.vectors.display(), self.word);
        let found = vectors.neighbours(&self.word, self.count).with_context(missing)?;
        let lines: String =
            found.iter().map(|(word, cosine)| format!("{word}\t{cosine:.3}\n")).collect();
        stream::write(&mut io::stdout(), lines.as_bytes())
    }
}
