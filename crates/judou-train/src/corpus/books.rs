//! An index of the books in a collection's files: a TSV table with a header.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use judou::Encoding;

use super::Line;
use crate::{Result, files};

/// Values that are looked for in the index's columns, such as `genre = ["history"]`.
pub(crate) type Selection = BTreeMap<String, Vec<String>>;

pub(crate) struct Book {
    pub(crate) file: PathBuf,
    lines: RangeInclusive<usize>,
    pub(crate) columns: BTreeMap<String, String>,
}

impl Book {
    /// Which of its file's lines are the book's.
    pub(crate) fn among(&self, lines: &[Line]) -> Range<usize> {
        let first = lines.partition_point(|line| line.number < *self.lines.start());
        first..first.max(lines.partition_point(|line| line.number <= *self.lines.end()))
    }

    /// For each column of the selection, whether the book has one of its values.
    pub(crate) fn matches(&self, selection: &Selection) -> impl Iterator<Item = bool> {
        selection.iter().map(|(column, values)| {
            self.columns.get(column).is_some_and(|value| values.contains(value))
        })
    }
}

/// The first value of a selection that no book has, as `column = "value"`.
pub(crate) fn unknown_value(books: &[Book], selection: &Selection) -> Option<String> {
    let mut wanted = selection
        .iter()
        .flat_map(|(column, values)| values.iter().map(move |value| (column, value)));
    let (column, value) = wanted.find(|&(column, value)| {
        books.iter().all(|book| book.columns.get(column) != Some(value))
    })?;
    Some(format!("{column} = {value:?}"))
}

/// Reads an index with the columns `file` (from the index's folder), `first_line` and `last_line`.
pub(crate) fn read(path: &Path) -> Result<Vec<Book>> {
    let (mut header, mut books) = (Vec::new(), Vec::new());
    files::open_text(path, Encoding::default())?.for_each_line(|line| {
        let fields = line.split('\t').map(|field| field.trim().to_owned());
        if header.is_empty() && !line.trim().is_empty() {
            header.extend(fields);
        } else if !line.trim().is_empty() {
            let columns: BTreeMap<String, String> = header.iter().cloned().zip(fields).collect();
            let field =
                |name: &str| columns.get(name).ok_or_else(|| format!("there is no `{name}`"));
            let number = |name: &str| {
                field(name)?.parse::<usize>().map_err(|error| format!("`{name}`: {error}"))
            };
            books.push(Book {
                file: path.with_file_name(field("file")?),
                lines: number("first_line")?..=number("last_line")?,
                columns,
            });
        }
        Ok(())
    })?;
    Ok(books)
}
