//! The `zh` folder of the corpora.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};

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
