//! One module for each command, and the options that several share.

#[cfg(feature = "train")]
pub mod adapt;
#[cfg(feature = "train")]
pub mod discover;
#[cfg(feature = "train")]
pub mod distance;
#[cfg(feature = "train")]
pub mod eval;
pub mod info;
#[cfg(feature = "train")]
mod merge;
pub mod punctuate;
pub mod segment;
#[cfg(feature = "serve")]
pub mod serve;
pub mod space;
#[cfg(feature = "train")]
pub mod train;
#[cfg(feature = "train")]
pub mod vectors;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use judou::{Encoding, Entry, Model, TextReader};

/// The options that name user dictionaries.
#[derive(clap::Args)]
pub struct DictionaryOptions {
    /// User words, one a line: `word [frequency] [tag]`; may be repeated
    #[arg(long, value_name = "FILE")]
    pub dict: Vec<PathBuf>,
    /// The encoding of the dictionaries, if they have no byte order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    dict_encoding: Encoding,
}

impl DictionaryOptions {
    pub fn load(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for path in &self.dict {
            let read = TextReader::open(path, self.dict_encoding).and_then(Entry::read_all);
            entries.extend(read.map_err(suggest_encoding("--dict-encoding"))?);
        }
        Ok(entries)
    }
}

/// An embedded model or a model file. Research models need the trainer.
pub fn load_model(name_or_path: &Path) -> Result<Model> {
    #[cfg(feature = "train")]
    return Ok(judou_train::load_model(name_or_path)?);
    #[cfg(not(feature = "train"))]
    Ok(Model::load(name_or_path)?)
}

/// Prints figures as JSON, or as people read them.
#[cfg(feature = "train")]
fn print(figures: &(impl serde::Serialize + ToString), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string(figures)? + "\n" } else { figures.to_string() };
    crate::stream::write(&mut std::io::stdout(), text.as_bytes())
}

/// Adds to an error about an encoding where the right one can be given.
pub fn suggest_encoding(option: &str) -> impl Fn(judou::Error) -> anyhow::Error {
    move |error| match error {
        judou::Error::Encoding { .. } => {
            anyhow!(
                "{error}; name its encoding with {option} (gb18030, big5, euc-kr, utf-16le, ...)"
            )
        }
        other => other.into(),
    }
}

/// The same for the trainer's errors.
#[cfg(feature = "train")]
fn suggest_corpus_encoding(option: &str) -> impl Fn(judou_train::Error) -> anyhow::Error {
    move |error| match error {
        judou_train::Error::Judou(error) => suggest_encoding(option)(error),
        other => other.into(),
    }
}
