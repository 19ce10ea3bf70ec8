//! `judou distance`.

use std::path::PathBuf;

use anyhow::Result;
use judou::Encoding;
use judou_train::eval::distance;

use super::{print, suggest_corpus_encoding};

#[derive(clap::Args)]
pub struct Options {
    /// The text that is measured from, such as a model's training text
    reference: PathBuf,
    /// The text whose distance from it is wanted
    other: PathBuf,
    /// The texts' encoding, if they have no byte order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let distance = distance::between(&self.reference, &self.other, self.encoding);
        print(&distance.map_err(suggest_corpus_encoding("--encoding"))?, self.json)
    }
}
