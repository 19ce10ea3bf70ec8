//! What the Rust benchmarks share. They are examples, so that `cargo install --git` finds one binary.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

/// The least time of each contender. They take turns, so that a slow spell hits them all.
pub fn race(count: usize, mut run: impl FnMut(usize) -> Result<()>) -> Result<Vec<f64>> {
    const ROUNDS: usize = 5;
    let mut least = vec![f64::MAX; count];
    for contender in (0..ROUNDS).flat_map(|_| 0..count) {
        let start = Instant::now();
        run(contender)?;
        least[contender] = least[contender].min(start.elapsed().as_secs_f64());
    }
    Ok(least)
}

/// The `zh` folder of the corpora.
pub struct Corpora(pub PathBuf);

impl Corpora {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.txt.xz"))
    }

    pub fn read(&self, name: &str) -> Result<String> {
        let file =
            File::open(self.path(name)).with_context(|| self.path(name).display().to_string())?;
        Ok(std::io::read_to_string(liblzma::read::XzDecoder::new(file))?)
    }

    fn names_in(&self, folder: &str) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in
            fs::read_dir(self.0.join(folder)).with_context(|| self.0.display().to_string())?
        {
            names.push(entry?.file_name().to_string_lossy().trim_end_matches(".txt.xz").to_owned());
        }
        names.sort();
        Ok(names)
    }

    /// The folders that have a test file.
    pub fn test_sets(&self) -> Result<Vec<String>> {
        Ok(self
            .names_in("")?
            .into_iter()
            .filter(|name| self.path(&format!("{name}/test")).exists())
            .collect())
    }

    /// All the unlabelled text.
    pub fn raw(&self) -> Result<String> {
        self.names_in("raw")?.iter().map(|name| self.read(&format!("raw/{name}"))).collect()
    }
}
