//! `judou._native`. The package in `python/judou` gives it its public shape.

mod columns;
mod engine;
mod errors;
mod kernel;
mod records;
mod strings;
mod threads;
mod training;

use pyo3::prelude::*;

#[pymodule(name = "_native", gil_used = true)]
mod native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use judou::{Entry, TextReader};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::engine::{Engine, Model};
    use crate::errors::raise;
    #[pymodule_export]
    use crate::training::{adapt, discover, evaluate};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `judou` command, and returns its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| judou_cli::run(arguments))
    }

    /// The words of a dictionary file, each with whether it is allowed.
    #[pyfunction]
    fn read_dictionary(path: PathBuf, encoding: &str) -> PyResult<Vec<(String, bool)>> {
        allowed_words(TextReader::open(path, encoding.parse().map_err(raise)?).map_err(raise)?)
    }

    /// The same for a dictionary's bytes.
    #[pyfunction]
    fn parse_dictionary(name: &str, bytes: &[u8]) -> PyResult<Vec<(String, bool)>> {
        allowed_words(TextReader::new(name, bytes, judou::Encoding::default()))
    }

    fn allowed_words(reader: TextReader<'_>) -> PyResult<Vec<(String, bool)>> {
        let entries = Entry::read_all(reader).map_err(raise)?;
        Ok(entries.into_iter().map(|entry| (entry.word, !entry.is_forbidden)).collect())
    }

    /// The text of a file.
    #[pyfunction]
    fn read_text(path: PathBuf) -> PyResult<String> {
        let reader = judou_train::open_text(&path, judou::Encoding::default()).map_err(raise)?;
        reader.read_all().map_err(raise)
    }

    /// Raises if `word` cannot be a user word.
    #[pyfunction]
    fn check_word(word: String) -> PyResult<()> {
        Entry::word(word).check().map_err(raise)
    }
}
