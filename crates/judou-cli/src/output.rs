//! Where a command writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// Lends `work` a file, or standard output. A file takes its place only if `work` succeeds.
pub fn lend(
    path: Option<&Path>,
    work: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let Some(path) = path.filter(|path| path.as_os_str() != "-") else {
        return work(&mut io::stdout());
    };
    let name = || path.display().to_string();
    // A device or a pipe must be written to, not replaced; a link must keep pointing at its file.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return work(&mut File::create(path).with_context(name)?);
    }
    let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))
        .with_context(name)?;
    work(&mut file)?;
    file.commit().with_context(name)
}
