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

/// Fails at once, and not after the training, if a model cannot go to `path` or would replace a user's text.
#[cfg(feature = "train")]
pub fn check_for_model(path: &Path) -> Result<()> {
    let name = path.display();
    match fs::metadata(path) {
        Ok(file) if file.is_dir() => {
            anyhow::bail!("{name}: this is a folder, and a model is one file")
        }
        Ok(file) if file.is_file() && file.len() > 0 && judou::Model::archive(path).is_err() => {
            anyhow::bail!("{name}: this file is not a model, so it is not replaced")
        }
        Ok(_) => Ok(()),
        Err(_) => Ok(AtomicWriteFile::open(path).with_context(|| name.to_string())?.discard()?),
    }
}
