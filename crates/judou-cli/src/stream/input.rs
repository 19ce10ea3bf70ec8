//! Cuts the input files into batches that can be worked on apart.

use std::io::Read;

use judou::{Encoding, PIECE_BYTES, TextReader};

use super::Job;

/// An opened file, or standard input.
pub struct Source {
    pub name: String,
    pub bytes: Box<dyn Read + Send>,
    pub is_last: bool,
}

/// Whole lines, or one piece of a very long line.
#[derive(Default)]
pub struct Batch {
    pub text: String,
    /// What earlier batches held of this one's first line.
    pub line_so_far: LineSoFar,
    pub ends_line: bool,
}

#[derive(Clone, Copy, Default)]
pub struct LineSoFar {
    pub characters: usize,
    /// Whether there was more than whitespace since the last lone CR.
    pub has_word: bool,
}

pub struct Input<'a> {
    sources: Box<dyn Iterator<Item = judou::Result<Source>> + Send + 'a>,
    encoding: Encoding,
    reader: Option<TextReader<'static>>,
    is_last: bool,
    /// Text that was read, of which all from `start` on is still to be handed out.
    pending: String,
    start: usize,
    line_so_far: LineSoFar,
}

impl<'a> Input<'a> {
    pub fn new(
        sources: impl Iterator<Item = judou::Result<Source>> + Send + 'a,
        encoding: Encoding,
    ) -> Self {
        Self {
            sources: Box::new(sources),
            encoding,
            is_last: false,
            reader: None,
            pending: String::new(),
            start: 0,
            line_so_far: LineSoFar::default(),
        }
    }

    /// Fills `batch`, or returns `false` at the end. A line is handed out as soon as it has come.
    pub fn next<J: Job>(&mut self, job: &J, batch: &mut Batch) -> judou::Result<bool> {
        let (length, ends_line) = loop {
            let rest = &self.pending[self.start..];
            let (head, tail) = rest.split_at(rest.floor_char_boundary(J::BATCH_BYTES));
            if let Some(line_feed) =
                tail.find('\n').map(|offset| head.len() + offset).or_else(|| head.rfind('\n'))
            {
                break (line_feed + 1, true);
            }
            // One byte more than a piece may be the CR of a line end, which must stay with its LF.
            if rest.len() > PIECE_BYTES + 1 {
                break (job.first_piece(rest), false);
            }
            self.pending.drain(..std::mem::take(&mut self.start));
            if let Some(reader) = &mut self.reader {
                if !reader.read_more(&mut self.pending)? {
                    self.reader = None;
                    // The last line of a file must not run into the first of the next.
                    if !self.pending.is_empty() && !self.is_last {
                        self.pending.push('\n');
                    }
                }
            } else if let Some(source) = self.sources.next().transpose()? {
                (self.reader, self.is_last) = (
                    Some(TextReader::new(source.name, source.bytes, self.encoding)),
                    source.is_last,
                );
            } else if self.pending.is_empty() {
                return Ok(false);
            } else {
                break (self.pending.len(), true);
            }
        };
        let text = &self.pending[self.start..][..length];
        self.start += length;
        batch.text.clear();
        batch.text.push_str(text);
        (batch.line_so_far, batch.ends_line) = (std::mem::take(&mut self.line_so_far), ends_line);
        if !ends_line {
            let LineSoFar { characters, has_word } = batch.line_so_far;
            let last =
                text.chars().rfind(|&character| character == '\r' || !character.is_whitespace());
            self.line_so_far = LineSoFar {
                characters: characters + text.chars().count(),
                has_word: last.map_or(has_word, |last| last != '\r'),
            };
        }
        Ok(true)
    }
}
