//! Finding, opening and saving the trainer's files.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use judou::internals::write_whole;
use judou::{Encoding, TextReader};

use crate::{Error, Result};

/// Opens a text file, plain or compressed with gzip, bzip2, xz or zstd. `-` is standard input.
pub fn open_text(path: &Path, encoding: Encoding) -> Result<TextReader<'static>> {
    Ok(TextReader::new(path.display(), open_bytes(path)?, encoding))
}

pub(crate) fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    const SIGNATURE_BYTES: u64 = 6;
    let name = path.display();
    let mut source: Box<dyn Read + Send> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(BufReader::new(File::open(path).map_err(judou::Error::io(&name))?)),
    };
    let mut start = Vec::new();
    source
        .by_ref()
        .take(SIGNATURE_BYTES)
        .read_to_end(&mut start)
        .map_err(judou::Error::io(&name))?;
    let whole = std::io::Cursor::new(start.clone()).chain(source);
    // Each decoder must go on past its first stream, or joined files would silently lose their tail.
    Ok(match start[..] {
        [0x1F, 0x8B, ..] => Box::new(flate2::read::MultiGzDecoder::new(whole)),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(bzip2::read::MultiBzDecoder::new(whole)),
        [0xFD, b'7', b'z', b'X', b'Z', 0] => {
            Box::new(liblzma::read::XzDecoder::new_multi_decoder(whole))
        }
        [0x28, 0xB5, 0x2F, 0xFD, ..] => {
            Box::new(zstd::Decoder::new(whole).map_err(judou::Error::io(&name))?)
        }
        _ => Box::new(whole),
    })
}

/// Whether one of the extensions in a file's name is this one, as `bin` is in `words.bin.gz`.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .split('.')
        .skip(1)
        .any(|part| part == extension)
}

/// Several files, as a message names them.
pub(crate) fn names(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

/// A small UTF-8 file, with a line feed after each line.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut text = String::new();
    open_text(path, Encoding::default())?.for_each_line(|line| {
        text.extend([line, "\n"]);
        Ok(())
    })?;
    Ok(text)
}

/// The files that a pattern such as `zh/*/dev.txt` names under `folder`, sorted.
pub(crate) fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let name = folder.join(pattern).display().to_string();
    let paths =
        glob::glob(&whole.to_string_lossy()).map_err(|error| Error::unusable(&name, error))?;
    let paths: Vec<PathBuf> =
        paths.collect::<Result<_, _>>().map_err(|error| Error::unusable(&name, error))?;
    if paths.is_empty() {
        return Err(Error::unusable(name, "no such file"));
    }
    Ok(paths)
}

/// Fails at once, and not after the training, if a model cannot go to `path` or would replace a user's text.
pub fn check_model_path(path: &Path) -> Result<()> {
    let refuse = |reason: &str| Err(Error::unusable(path.display(), reason));
    match std::fs::metadata(path) {
        Ok(file) if file.is_dir() => refuse("this is a folder, and a model is one file"),
        Ok(file) if file.is_file() && file.len() > 0 && judou::Model::archive(path).is_err() => {
            refuse("this file is not a model, so it is not replaced")
        }
        Ok(_) => Ok(()),
        Err(_) => {
            let tried = AtomicWriteFile::open(path).and_then(AtomicWriteFile::discard);
            Ok(tried.map_err(judou::Error::io(path.display()))?)
        }
    }
}

/// Writes a file whole or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(write_whole(path, |file| file.write_all(bytes).map_err(judou::Error::io(path.display())))?)
}

/// The same, compressed if its name ends with `.gz`, `.bz2`, `.xz` or `.zst`.
pub(crate) fn save_as_named(path: &Path, bytes: &[u8]) -> Result<()> {
    const XZ_LEVEL: u32 = 1;
    let mut source: Box<dyn Read> = match path.extension().and_then(|last| last.to_str()) {
        Some("gz") => Box::new(flate2::bufread::GzEncoder::new(bytes, Default::default())),
        Some("bz2") => Box::new(bzip2::bufread::BzEncoder::new(bytes, Default::default())),
        Some("xz") => Box::new(liblzma::bufread::XzEncoder::new(bytes, XZ_LEVEL)),
        Some("zst") => Box::new(
            zstd::stream::read::Encoder::new(bytes, zstd::DEFAULT_COMPRESSION_LEVEL)
                .map_err(judou::Error::io(path.display()))?,
        ),
        _ => Box::new(bytes),
    };
    Ok(write_whole(path, |file| {
        std::io::copy(&mut source, file).map(drop).map_err(judou::Error::io(path.display()))
    })?)
}

/// The first field of each line of a word list.
pub fn read_words(path: &Path, encoding: Encoding) -> Result<Vec<String>> {
    let mut words = Vec::new();
    open_text(path, encoding)?.for_each_line(|line| {
        words.extend(line.split_whitespace().next().map(str::to_owned));
        Ok(())
    })?;
    Ok(words)
}
