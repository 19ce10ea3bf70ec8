//! What the Rust benchmarks share. They are examples, so that `cargo install --git` finds one binary.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// The `zh` folder of the corpora.
pub struct Corpora(pub PathBuf);

impl Corpora {
    pub fn read(&self, name: &str) -> Result<String> {
        let path = self.0.join(format!("{name}.txt.xz"));
        let file = File::open(&path).with_context(|| path.display().to_string())?;
        Ok(std::io::read_to_string(liblzma::read::XzDecoder::new(file))?)
    }
}
