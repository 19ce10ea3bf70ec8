//! The one place where bytes become text.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::str::FromStr;

use encoding_rs::{Decoder, DecoderResult};

use crate::{Error, Result};

const READ_BYTES: usize = 256 << 10;
/// In bytes. The corpus text8, which is one line, has under a fifth of this.
const LONGEST_LINE: usize = 512 << 20;

/// The encoding of a file without a byte order mark, parsed from a label such as `gbk`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or_else(|| Error::UnknownEncoding { label: label.to_owned() })
    }
}

/// Decodes a stream. A byte order mark overrides the encoding and is not part of the text.
/// Bytes that do not fit the encoding are an error with their line, never replaced.
pub struct TextReader<'a> {
    name: String,
    source: Box<dyn Read + Send + 'a>,
    decoder: Decoder,
    bytes: Vec<u8>,
    line: usize,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Reading,
    Malformed,
    Finished,
}

impl<'a> TextReader<'a> {
    /// Reads from `source`, which errors call `name`.
    pub fn new(name: impl ToString, source: impl Read + Send + 'a, encoding: Encoding) -> Self {
        Self {
            name: name.to_string(),
            source: Box::new(source),
            decoder: encoding.0.new_decoder(),
            bytes: vec![0; READ_BYTES],
            line: 1,
            state: State::Reading,
        }
    }

    /// Reads from a file.
    pub fn open(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(Error::io(path.display()))?;
        Ok(Self::new(path.display(), file, encoding))
    }

    /// Appends whatever one read of the source gives. Returns `false` once nothing is left.
    /// All the text before a malformed byte is delivered before the error is.
    pub fn read_more(&mut self, text: &mut String) -> Result<bool> {
        match self.state {
            State::Reading => {}
            State::Finished => return Ok(false),
            State::Malformed => {
                let encoding = self.decoder.encoding().name();
                return Err(Error::Encoding { name: self.name.clone(), line: self.line, encoding });
            }
        }
        let count = match self.source.read(&mut self.bytes) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(true),
            other => other.map_err(Error::io(&self.name))?,
        };
        let start = text.len();
        text.reserve(
            self.decoder.max_utf8_buffer_length_without_replacement(count).unwrap_or(usize::MAX),
        );
        let (outcome, _) = self.decoder.decode_to_string_without_replacement(
            &self.bytes[..count],
            text,
            count == 0,
        );
        self.line += bytecount::count(&text.as_bytes()[start..], b'\n');
        self.state = match outcome {
            DecoderResult::Malformed(..) => State::Malformed,
            _ if count == 0 => State::Finished,
            _ => State::Reading,
        };
        Ok(true)
    }

    /// All the text.
    pub fn read_all(mut self) -> Result<String> {
        let mut text = String::new();
        while self.read_more(&mut text)? {}
        Ok(text)
    }

    /// Passes each line, without its LF, CR LF or CR, to `parse`.
    /// The reason that `parse` gives for refusing one becomes an error with the name and line.
    pub fn for_each_line(
        mut self,
        mut parse: impl FnMut(&str) -> Result<(), String>,
    ) -> Result<()> {
        let (mut text, mut number, mut goes_on) = (String::new(), 0, true);
        while goes_on {
            let unfinished = text.len();
            goes_on = self.read_more(&mut text)?;
            let fault =
                |line: usize, reason: String| Error::Line { name: self.name.clone(), line, reason };
            let finished = match text[unfinished..].rfind('\n') {
                _ if !goes_on => text.len(),
                Some(line_feed) => unfinished + line_feed + 1,
                None if text.len() <= LONGEST_LINE => continue,
                None => {
                    return Err(fault(
                        number + 1,
                        format!("a line may have at most {} MiB", LONGEST_LINE >> 20),
                    ));
                }
            };
            for line in
                text[..finished].lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
            {
                number += 1;
                parse(line).map_err(|reason| fault(number, reason))?;
            }
            text.drain(..finished);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8], label: &str) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        TextReader::new("text", bytes, label.parse()?).for_each_line(|line| {
            lines.push(line.to_owned());
            Ok(())
        })?;
        Ok(lines)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16: Vec<u8> =
            "\u{FEFF}中文\r\n\r\n字".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved: [(&[u8], &str); 6] = [
            ("中文\n\n字\n".as_bytes(), "utf-8"),
            ("中文\r\r字".as_bytes(), "utf-8"),
            ("\u{FEFF}中文\r\n\r\n字".as_bytes(), "gbk"),
            (&utf16, "utf-8"),
            (b"\xD6\xD0\xCE\xC4\n\n\xD7\xD6", "gbk"),
            (b"\xA4\xA4\xA4\xE5\n\n\xA6\x72", "big5"),
        ];
        for (bytes, label) in saved {
            assert_eq!(lines(bytes, label).unwrap(), ["中文", "", "字"], "{bytes:?}");
        }
    }

    #[test]
    fn lines_do_not_depend_on_how_the_bytes_arrive() {
        let (bytes, mut found) = ("甲\r\n\n乙\r丙\r\r\n丁".as_bytes(), Vec::new());
        for cut in 1..bytes.len() {
            let reader =
                TextReader::new("text", bytes[..cut].chain(&bytes[cut..]), Encoding::default());
            let keep = |line: &str| {
                found.push(line.to_owned());
                Ok(())
            };
            reader.for_each_line(keep).unwrap();
            assert_eq!(std::mem::take(&mut found), ["甲", "", "乙", "丙", "丁"]);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let reader = TextReader::new("text", std::io::repeat(b'a'), Encoding::default());
        let message = reader.for_each_line(|_| Ok(())).unwrap_err().to_string();
        assert_eq!(message, "text:1: a line may have at most 512 MiB");
    }

    #[test]
    fn malformed_or_cut_off_bytes_name_their_line() {
        for bytes in [&b"a\nb\n\xD6\xD0\n"[..], b"a\nb\n\xE4\xB8"] {
            let message = lines(bytes, "utf-8").unwrap_err().to_string();
            assert_eq!(message, "text:3: the text is not valid UTF-8");
        }
    }
}
