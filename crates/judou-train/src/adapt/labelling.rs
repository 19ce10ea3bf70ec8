//! Model-labelled text.

use std::path::PathBuf;

use judou::{Encoding, Model};
use rayon::prelude::*;

use super::check;
use crate::corpus::Corpus;
use crate::{Result, eval, files};

/// What `model` makes of raw text.
pub(super) fn label(model: &Model, paths: &[PathBuf], encoding: Encoding) -> Result<Corpus> {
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
    let job = model.card().job;
    let label =
        |part: String| Ok(Corpus::of_output(&eval::output(model, false, &part)?, job).lines);
    let lines: Vec<Vec<_>> = parts.into_par_iter().map(label).collect::<Result<_>>()?;
    let corpus = Corpus { name: files::names(paths), lines: lines.into_iter().flatten().collect() };
    check::has_script(&corpus, job)?;
    Ok(corpus)
}
