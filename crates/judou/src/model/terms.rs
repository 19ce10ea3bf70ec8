//! The user words inside a model file, as the lines of a dictionary.

use super::archive::{Archive, ArchiveWriter};
use crate::{Encoding, Entry, Result, TextReader};

const TENSOR: &str = "terms";

/// The terms of a model file, which may have none.
pub fn read(archive: &Archive) -> Result<Vec<Entry>> {
    if !archive.has(TENSOR) {
        return Ok(Vec::new());
    }
    let (bytes, [_]) = archive.tensor::<u8, 1>(TENSOR)?;
    Entry::read_all(TextReader::new(archive.name(), &bytes[..], Encoding::default()))
}

/// Adds terms to a model file.
pub fn write(terms: &[Entry], writer: &mut ArchiveWriter) {
    let lines: String = terms.iter().map(|term| format!("{term}\n")).collect();
    if !lines.is_empty() {
        writer.add(TENSOR, &[lines.len()], lines.as_bytes());
    }
}
