//! The file formats of word2vec and GloVe, told apart by `.bin` or `.glove` in the file's name.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use judou::Encoding;

use super::Vectors;
use crate::{Error, Result, files};

const WIDEST: usize = 1 << 16;

/// The number of words and their width.
fn header(line: &str) -> Option<(usize, usize)> {
    let (count, width) = line.trim().split_once(' ')?;
    count.parse().ok().zip(width.parse().ok().filter(|width| (1..=WIDEST).contains(width)))
}

impl Vectors {
    /// Reads a file, plain or compressed. A text file may lack its header, as GloVe's do.
    pub fn read(path: &Path) -> Result<Self> {
        let mut vectors = Self { words: Vec::new(), width: 0, values: Vec::new() };
        let count = if files::has_extension(path, "bin") {
            let reader = BufReader::new(files::open_bytes(path)?);
            vectors.read_binary(reader).map_err(|error| {
                Error::unusable(path.display(), format!("not word2vec's binary format: {error}"))
            })?
        } else {
            vectors.read_text(path)?
        };
        if vectors.words.len() < count.max(1) {
            return Err(Error::unusable(path.display(), "it ends before its last vector"));
        }
        Ok(vectors)
    }

    /// Returns the number of words that the file announces.
    fn read_text(&mut self, path: &Path) -> Result<usize> {
        let mut count = 0;
        files::open_text(path, Encoding::default())?.for_each_line(|line| {
            let mut fields = line.split([' ', '\t']).filter(|field| !field.is_empty());
            let Some(word) = fields.next() else { return Ok(()) };
            if self.width == 0 {
                if let Some(stated) = header(line) {
                    (count, self.width) = stated;
                    return Ok(());
                }
                self.width = fields.clone().count().max(1);
            }
            let number = |field: &str| field.parse().ok().filter(|number: &f32| number.is_finite());
            match fields.map(number).collect::<Option<Vec<f32>>>() {
                Some(numbers) if numbers.len() == self.width => self.values.extend(numbers),
                _ => {
                    return Err(format!(
                        "expected a word and {} numbers; a binary file needs .bin in its name",
                        self.width
                    ));
                }
            }
            self.words.push(word.to_owned());
            Ok(())
        })?;
        Ok(count)
    }

    fn read_binary(&mut self, mut reader: impl BufRead) -> io::Result<usize> {
        const LONGEST_FIELD: u64 = 1 << 16;
        let mut line = String::new();
        reader.by_ref().take(LONGEST_FIELD).read_line(&mut line)?;
        let (count, width) = header(&line).ok_or_else(|| io::Error::other("no header"))?;
        let mut vector = vec![[0; 4]; width];
        for _ in 0..count {
            let mut word = Vec::new();
            reader.by_ref().take(LONGEST_FIELD).read_until(b' ', &mut word)?;
            reader.read_exact(vector.as_flattened_mut())?;
            self.words
                .push(str::from_utf8(word.trim_ascii()).map_err(io::Error::other)?.to_owned());
            self.values.extend(vector.iter().copied().map(f32::from_le_bytes));
        }
        self.width = width;
        if self.values.iter().all(|value| value.is_finite()) {
            Ok(count)
        } else {
            Err(io::Error::other("a value is not a number"))
        }
    }

    /// Writes the format that the file's name asks for, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        let (mut bytes, is_binary) = (Vec::new(), files::has_extension(path, "bin"));
        if is_binary || !files::has_extension(path, "glove") {
            _ = writeln!(bytes, "{} {}", self.words.len(), self.width);
        }
        for (word, vector) in self.words.iter().zip(self.values.chunks_exact(self.width)) {
            bytes.extend(word.as_bytes());
            if is_binary {
                bytes.push(b' ');
                bytes.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
            } else {
                vector.iter().for_each(|value| _ = write!(bytes, " {value}"));
            }
            bytes.push(b'\n');
        }
        files::save_as_named(path, &bytes)
    }
}
