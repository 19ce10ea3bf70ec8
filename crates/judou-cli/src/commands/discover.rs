//! `judou discover`.

use std::path::PathBuf;

use anyhow::Result;
use judou::Encoding;
use judou_train::discover::Discovery;

use super::punctuate::probability;
use super::{load_model, suggest_corpus_encoding};
use crate::{output, stream};

#[derive(clap::Args)]
pub struct Options {
    /// Chinese text, plain or compressed; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// An embedded model or a model file
    #[arg(long, value_name = "NAME|FILE", default_value = "zh")]
    model: PathBuf,
    /// Leave out the words that are rarer than this [default: 3, or one in four million words if that is more]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..))]
    min_count: Option<u8>,
    /// Leave out the words that score less: lower for more words, higher for surer ones
    #[arg(long, value_name = "P", default_value_t = Discovery::default().min_score, value_parser = probability)]
    min_score: f32,
    /// Write a JSON object for each word, with its counts, scores and an example
    #[arg(long)]
    json: bool,
    /// The text's encoding, if it has no byte order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
    /// Write to this file, whole or not at all
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Options {
    pub fn run(self) -> Result<()> {
        output::keep_inputs(self.output.as_deref(), self.files.iter().chain([&self.model]))?;
        let discovery =
            Discovery { min_count: self.min_count.unwrap_or(0), min_score: self.min_score };
        let found = discovery.run(&load_model(&self.model)?, &self.files, self.encoding);
        let mut text = String::new();
        for candidate in found.map_err(suggest_corpus_encoding("--encoding"))? {
            let line = if self.json {
                serde_json::to_string(&candidate)?
            } else {
                format!("{} {}", candidate.word, candidate.count)
            };
            text.extend([&line, "\n"]);
        }
        output::lend(self.output.as_deref(), |output| stream::write(output, text.as_bytes()))
    }
}
