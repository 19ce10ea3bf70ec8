//! Runs the binary.

use std::path::Path;
use std::process::Output;

/// Runs `judou` in `folder` with arguments that are parted by spaces.
pub fn run(folder: &Path, arguments: &str, input: impl AsRef<[u8]>) -> Output {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_judou"));
    command
        .current_dir(folder)
        .args(arguments.split_whitespace())
        .write_stdin(input.as_ref())
        .output()
        .expect("judou runs")
}

/// The output of a run that must succeed in silence.
pub fn output(folder: &Path, arguments: &str, input: impl AsRef<[u8]>) -> String {
    let Output { status, stdout, stderr } = run(folder, arguments, input);
    assert!(
        status.success() && stderr.is_empty(),
        "judou {arguments}: {}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).expect("UTF-8")
}

/// A new folder with these files.
pub fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().expect("a folder");
    files
        .iter()
        .for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).expect("a file"));
    folder
}
