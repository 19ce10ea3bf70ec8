//! One JSON object for each line of a batch, written as the items come.

use judou::internals::JsonObject;

use super::Batch;

/// Writes `{"<list>": [items]}` and the input's line end for each line.
pub struct Lines<'a> {
    batch: &'a Batch,
    list: &'a str,
    output: &'a mut Vec<u8>,
    /// Where the current line starts in the batch, in bytes and in characters.
    start: (usize, usize),
    /// Where it ends, after its line feed if it has one.
    end: usize,
    has_items: bool,
}

impl<'a> Lines<'a> {
    pub fn new(batch: &'a Batch, list: &'a str, output: &'a mut Vec<u8>) -> Self {
        let mut lines = Self { batch, list, output, start: (0, 0), end: 0, has_items: false };
        lines.open();
        lines
    }

    /// Starts an item at this place in the batch. Places never go back to an earlier line.
    /// Returns it with its place in its line, in characters.
    #[inline]
    pub fn item(&mut self, byte: usize, character: usize) -> (JsonObject<'_>, usize) {
        while byte >= self.end && self.end < self.batch.text.len() {
            self.next_line();
        }
        if std::mem::replace(&mut self.has_items, true) {
            self.output.push(b',');
        }
        let earlier = if self.start.0 == 0 { self.batch.line_so_far.characters } else { 0 };
        (JsonObject::new(self.output), earlier + character - self.start.1)
    }

    pub fn finish(mut self) {
        while self.end < self.batch.text.len() {
            self.next_line();
        }
        if self.batch.ends_line {
            self.close();
        }
    }

    fn line(&self) -> &'a str {
        &self.batch.text[self.start.0..self.end]
    }

    fn next_line(&mut self) {
        self.close();
        self.start = (self.end, self.start.1 + self.line().chars().count());
        self.has_items = false;
        self.open();
    }

    fn open(&mut self) {
        let rest = &self.batch.text[self.start.0..];
        self.end = self.start.0 + rest.find('\n').map_or(rest.len(), |line_feed| line_feed + 1);
        if self.start.0 > 0 || self.batch.line_so_far.characters == 0 {
            for part in ["{\"", self.list, "\":["] {
                self.output.extend_from_slice(part.as_bytes());
            }
        }
    }

    fn close(&mut self) {
        self.output.extend_from_slice(if self.line().ends_with("\r\n") {
            b"]}\r\n"
        } else {
            b"]}\n"
        });
    }
}

/// A probability to three decimals, beyond which it says nothing.
#[inline(always)]
pub fn rounded(probability: f32) -> f32 {
    (probability * 1000.0 + 0.5) as u32 as f32 / 1000.0
}

/// Joins the lists of the pieces of one long line, which were written without knowing of each other.
#[derive(Default)]
pub struct Seams {
    follows_item: bool,
}

impl Seams {
    /// What must be written before a batch's output.
    pub fn before(&mut self, batch: &Batch, rendered: &[u8]) -> &'static [u8] {
        let needs_comma = self.follows_item && rendered.starts_with(b"{");
        self.follows_item =
            !batch.ends_line && rendered.last().map_or(self.follows_item, |&last| last == b'}');
        if needs_comma { b"," } else { b"" }
    }
}
