//! Whole books, whose sentences run across line ends and markup. Marks are only ever inserted, so
//! taking them out again gives back the file byte for byte.

mod kanripo;
mod prose;
mod tei;
mod wrapped;

use std::io::Read;

use self::prose::Prose;
use self::tei::Tei;
use crate::{Addition, Encoding, Error, Punctuator, Result, TextReader};

/// The largest book, which is held in memory whole. The longest real ones have a tenth of this.
const MOST_BYTES: u64 = 256 << 20;

/// How a book's file is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Plain text, hard-wrapped at a fixed width.
    Wrapped,
    /// The Kanseki Repository's Mandoku format.
    Kanripo,
    /// TEI XML.
    Tei,
}

impl Layout {
    /// The markup that a file's first bytes announce, if any.
    pub fn of_file(start: &[u8]) -> Option<Self> {
        let start = opening(start);
        let starts_with_any = |openings: &[&str]| {
            openings.iter().any(|opening| start.trim_start().starts_with(opening))
        };
        if starts_with_any(&["<?xml", "<TEI", "<teiCorpus", "<!DOCTYPE TEI", "<tei:"]) {
            Some(Self::Tei)
        } else {
            starts_with_any(&["# -*- mode: mandoku", "#-*- mode: mandoku", "#+", "<pb:"])
                .then_some(Self::Kanripo)
        }
    }
}

/// The start of a file, well enough decoded to read its ASCII.
fn opening(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(256)]).0.into_owned()
}

/// A book that has been read and checked.
pub struct Book {
    name: String,
    bytes: Vec<u8>,
    encoding: Encoding,
    text: String,
    content: Content,
}

enum Content {
    Wrapped(Prose),
    Kanripo(Prose),
    Tei(Tei),
}

impl Content {
    fn prose(&self) -> &Prose {
        let (Self::Wrapped(prose) | Self::Kanripo(prose) | Self::Tei(Tei { prose, .. })) = self;
        prose
    }
}

impl Book {
    /// Reads a book, which errors call `name`. A byte order mark, or else an XML declaration,
    /// overrides the default encoding.
    pub fn read(
        name: impl ToString,
        source: impl Read,
        layout: Layout,
        mut encoding: Encoding,
    ) -> Result<Self> {
        let (name, mut bytes) = (name.to_string(), Vec::new());
        source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(Error::io(&name))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::Book {
                name,
                reason: format!("a book may have at most {} MiB: split it", MOST_BYTES >> 20),
            });
        }
        if let Some(label) = tei::declared_encoding(&opening(&bytes))
            .filter(|_| layout == Layout::Tei && encoding == Encoding::default())
        {
            // A declaration that could be read without a byte order mark is not in UTF-16.
            encoding = Encoding(label.parse::<Encoding>()?.0.output_encoding());
        }
        let text = TextReader::new(&name, &bytes[..], encoding).read_all()?;
        let content = match layout {
            Layout::Wrapped => Content::Wrapped(wrapped::read(&text)),
            Layout::Kanripo => Content::Kanripo(kanripo::read(&text)),
            Layout::Tei => Content::Tei(Tei::read(&text).map_err(|(byte, reason)| {
                let line = 1 + bytecount::count(&text.as_bytes()[..byte.min(text.len())], b'\n');
                Error::Line { name: name.clone(), line, reason: format!("malformed TEI: {reason}") }
            })?),
        };
        Ok(Self { name, bytes, encoding, text, content })
    }

    /// The whole file as text, markup included.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The running text, a paragraph a line, without markup or whitespace.
    pub(crate) fn prose(&self) -> &str {
        &self.content.prose().text
    }

    /// The marks to add, in order, with their places in [`text`](Self::text).
    pub fn additions(&self, punctuator: &Punctuator, threads: usize) -> Vec<Addition> {
        self.placed(punctuator.additions_in_parallel(self.prose(), threads))
    }

    /// Moves marks from their bytes in the prose to their places in the file's text.
    pub(crate) fn placed(&self, mut additions: Vec<Addition>) -> Vec<Addition> {
        let prose = self.content.prose();
        additions.iter_mut().for_each(|addition| addition.byte = prose.source_of(addition));
        additions.sort_by_key(|addition| addition.byte);
        let (mut byte, mut character) = (0, 0);
        for addition in &mut additions {
            character += self.text[std::mem::replace(&mut byte, addition.byte)..addition.byte]
                .chars()
                .count();
            addition.character = character;
        }
        additions
    }

    /// The file with `additions` in it. Wrapped text comes out as UTF-8; the other layouts keep
    /// their encoding and byte order mark. With `labels`, each mark in TEI is a `<pc>` element.
    pub fn write(&self, additions: &[Addition], labels: bool) -> Result<Vec<u8>> {
        let spelling = |addition: &Addition| match &self.content {
            Content::Tei(tei) if labels => {
                tei.labelled(addition.mark, addition.byte, addition.mark_confidence)
            }
            _ => addition.mark.to_string(),
        };
        if matches!(self.content, Content::Wrapped(_)) {
            return Ok(crate::insert(&self.text, additions).into_bytes());
        }
        // Encoding the text again would not do: Big5 has two codes for some characters.
        let (encoding, bom) =
            encoding_rs::Encoding::for_bom(&self.bytes).unwrap_or((self.encoding.0, 0));
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (mut output, mut rest, mut decoded) =
            (self.bytes[..bom].to_vec(), self.bytes[bom..].iter(), 0);
        for addition in additions {
            while let Some(&byte) = (decoded < addition.byte).then(|| rest.next()).flatten() {
                decoded +=
                    decoder.decode_to_utf8_without_replacement(&[byte], &mut [0; 16], false).2;
                output.push(byte);
            }
            let lacking = || Error::Book {
                name: self.name.clone(),
                reason: format!(
                    "{} cannot hold {}: save the file as UTF-8",
                    encoding.name(),
                    addition.mark
                ),
            };
            output.extend(encode(&spelling(addition), encoding).ok_or_else(lacking)?);
        }
        output.extend(rest);
        Ok(output)
    }
}

/// `None` if the encoding lacks a character, or has states that an insertion would upset.
fn encode(text: &str, encoding: &'static encoding_rs::Encoding) -> Option<Vec<u8>> {
    let utf16 =
        |bytes_of: fn(u16) -> [u8; 2]| Some(text.encode_utf16().flat_map(bytes_of).collect());
    match encoding.encode(text) {
        _ if encoding == encoding_rs::UTF_16LE => utf16(u16::to_le_bytes),
        _ if encoding == encoding_rs::UTF_16BE => utf16(u16::to_be_bytes),
        (bytes, _, lacks_some) => {
            (!lacks_some && encoding.is_ascii_compatible()).then(|| bytes.into_owned())
        }
    }
}
