//! Where a command writes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use judou::internals::write_whole;

/// Lends `work` a file, or standard output. A file takes its place only if `work` succeeds.
pub fn lend(
    path: Option<&Path>,
    work: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    match path.filter(|path| path.as_os_str() != "-") {
        Some(path) => write_whole(path, work),
        None => work(&mut io::stdout()),
    }
}

/// Fails if `output` is one of `inputs`, which are files that it would not hold the contents of.
pub fn keep_inputs<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let file = |path: &Path| fs::canonicalize(path).ok().filter(|path| path.is_file());
    let Some((name, output)) = output.and_then(|name| Some((name.display(), file(name)?))) else {
        return Ok(());
    };
    for input in inputs {
        let input = if input.as_os_str() == "-" { Path::new("/dev/stdin") } else { input };
        ensure!(
            file(input).as_ref() != Some(&output),
            "{name}: this is an input, and writing to it would lose what it holds"
        );
    }
    Ok(())
}
