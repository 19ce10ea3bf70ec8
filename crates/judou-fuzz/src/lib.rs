//! Each target takes any bytes, and panics if judou does or if it breaks a promise.
//! `scripts/fuzz` runs them under libFuzzer, and the tests on seeded changes to their seeds.

mod files;
mod jobs;
mod models;
mod recipes;

use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// One thing to fuzz.
pub struct Target {
    /// What `scripts/fuzz` calls it.
    pub name: &'static str,
    /// Tries one input.
    pub run: fn(&[u8]),
    /// Good inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// All the targets.
pub static TARGETS: [Target; 9] = [
    Target { name: "model", run: models::run, seeds: models::seeds },
    Target { name: "dictionary", run: files::dictionary, seeds: files::dictionary_seeds },
    Target { name: "corpus", run: files::corpus, seeds: files::corpus_seeds },
    Target { name: "recipe", run: recipes::run, seeds: recipes::seeds },
    Target { name: "vectors", run: files::vectors, seeds: files::vectors_seeds },
    Target { name: "book", run: files::book, seeds: files::book_seeds },
    Target { name: "segment", run: jobs::segment, seeds: jobs::seeds },
    Target { name: "space", run: jobs::space, seeds: jobs::seeds },
    Target { name: "punctuate", run: jobs::punctuate, seeds: jobs::seeds },
];

/// The folders of the small stored models, which are quick and between them have every layer.
const STORED: [&str; 5] = ["1/window", "2/lookup", "1/lstm-crf", "1/gru", "1/research"];

fn stored(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../judou-cli/tests/stored").join(folder)
}

fn file_of(bytes: &[u8], suffix: &str) -> NamedTempFile {
    let file = NamedTempFile::with_suffix(suffix).expect("a temporary file");
    std::fs::write(&file, bytes).expect("room for it");
    file
}

/// What comes before the first `separator`, and what comes after.
fn split_at_first(input: &[u8], separator: u8) -> (&[u8], &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == separator);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

fn pick<T>(choices: &[T], byte: u8) -> &T {
    &choices[usize::from(byte) % choices.len()]
}

#[cfg(test)]
mod tests {
    #[test]
    fn seeds_and_changes_to_them_break_no_promise() {
        let mut random = fastrand::Rng::with_seed(1);
        for target in &super::TARGETS {
            for mut input in (target.seeds)() {
                for _ in 0..12 {
                    (target.run)(&input);
                    let (from, to) = (random.usize(..input.len()), random.usize(..input.len()));
                    input[to] = input[from];
                }
            }
        }
    }
}
