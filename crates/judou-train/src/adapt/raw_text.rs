//! Text without labels, and what a model makes of it.

use std::path::PathBuf;

use judou::{Encoding, Model, TextReader};
use rayon::prelude::*;

use super::check;
use crate::corpus::Corpus;
use crate::{Result, eval, files};

/// Whole lines, in parts for threads to take. It is read once, since it may come from a pipe.
#[derive(Default)]
pub(super) struct RawText {
    name: String,
    parts: Vec<String>,
}

impl RawText {
    pub(super) fn read(paths: &[PathBuf], encoding: Encoding) -> Result<Self> {
        const PART_BYTES: usize = 1 << 16;
        let mut parts = vec![String::new()];
        for path in paths {
            files::open_text(path, encoding)?.for_each_line(|line| {
                match parts.last_mut().filter(|part| part.len() < PART_BYTES) {
                    Some(part) => part.extend([line, "\n"]),
                    None => parts.push(format!("{line}\n")),
                }
                Ok(())
            })?;
        }
        Ok(Self { name: files::names(paths), parts })
    }

    pub(super) fn readers(&self) -> impl Iterator<Item = TextReader<'_>> {
        self.parts
            .iter()
            .map(|part| TextReader::new(&self.name, part.as_bytes(), Encoding::default()))
    }

    /// The text as a model-labelled corpus.
    pub(super) fn label(&self, model: &Model) -> Result<Corpus> {
        let job = model.card().job;
        let label =
            |part: &String| Ok(Corpus::of_output(&eval::output(model, false, part)?, job).lines);
        let lines: Vec<Vec<_>> = self.parts.par_iter().map(label).collect::<Result<_>>()?;
        let corpus =
            Corpus { name: self.name.clone(), lines: lines.into_iter().flatten().collect() };
        check::has_script(&corpus, job)?;
        Ok(corpus)
    }
}
