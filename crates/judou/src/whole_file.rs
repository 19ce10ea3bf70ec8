//! Files are written whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// Lends `work` a file, which takes its place only if `work` succeeds.
pub fn write_whole<E: From<Error>>(
    path: &Path,
    work: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), E>,
) -> Result<(), E> {
    let named = || Error::io(path.display());
    // A device or a pipe must be written to, not replaced; a link must keep pointing at its file.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return work(&mut File::create(path).map_err(named())?);
    }
    let target = fs::canonicalize(path);
    let mut file = AtomicWriteFile::open(target.as_deref().unwrap_or(path)).map_err(named())?;
    work(&mut file)?;
    Ok(file.commit().map_err(named())?)
}
