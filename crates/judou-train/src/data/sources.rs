//! Reads the files that a recipe names, and keeps the books and lines that it selects.

use std::path::{Path, PathBuf};

use judou::Job;
use rayon::prelude::*;

use crate::corpus::{Corpus, Label, Line, books, marked};
use crate::recipe::Source;
use crate::{Error, Result, files};

/// A corpus for each file, with its source. For training, what a book does not mark is unknown.
pub(crate) fn read<'a>(
    sources: &'a [Source],
    job: Job,
    is_training: bool,
    folder: &Path,
) -> Result<Vec<(Corpus, &'a Source)>> {
    let mut paths = Vec::new();
    for source in sources {
        paths
            .extend(files::matching(folder, &source.files)?.into_iter().map(|path| (path, source)));
    }
    let read = |(path, source): (PathBuf, &'a Source)| {
        let mut corpus = Corpus::read(&path, source.reading(job)?)?;
        if corpus.lines.iter().flat_map(|line| &line.labels).all(|&label| label == Label::UNKNOWN) {
            return Err(Error::unusable(corpus.name, "there is no labelled text in it"));
        }
        let mut books = books_of(std::mem::take(&mut corpus.lines), &path, source, folder)?;
        if job == Job::Punctuate && is_training {
            books.iter_mut().for_each(|book| marked::forget_unmarked(book));
        }
        let is_sampled = |index: usize| {
            (index as f64 * source.sample).ceil() < ((index + 1) as f64 * source.sample).ceil()
        };
        corpus.lines = books
            .into_iter()
            .flatten()
            .enumerate()
            .filter(|&(index, _)| is_sampled(index))
            .map(|(_, line)| line)
            .collect();
        Ok((corpus, source))
    };
    let mut corpora: Vec<(Corpus, &Source)> =
        paths.into_par_iter().map(read).collect::<Result<_>>()?;
    corpora.retain(|(corpus, _)| corpus.lines.iter().any(|line| !line.text.is_empty()));
    match sources
        .iter()
        .find(|&source| !corpora.iter().any(|&(_, used)| std::ptr::eq(used, source)))
    {
        Some(source) => Err(Error::unusable(&source.files, "no text is selected from these files")),
        None => Ok(corpora),
    }
}

/// The lines of each selected book in a file. Without an index, the file is one book.
fn books_of(
    mut lines: Vec<Line>,
    path: &Path,
    source: &Source,
    folder: &Path,
) -> Result<Vec<Vec<Line>>> {
    let Some(index) = &source.index else { return Ok(vec![lines]) };
    let mut listed = books::read(&folder.join(index))?;
    // A slip in `except` would otherwise train on the books that it was to hold out.
    for selection in [&source.only, &source.except] {
        if let Some(value) = books::unknown_value(&listed, selection) {
            return Err(Error::unusable(index, format!("no book has {value}")));
        }
    }
    listed.retain(|book| {
        book.file == path
            && book.matches(&source.only).all(|is| is)
            && !book.matches(&source.except).any(|is| is)
    });
    Ok(listed.iter().map(|book| lines.drain(book.among(&lines)).collect()).collect())
}
