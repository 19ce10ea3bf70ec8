//! The words of a batch, with one space between them and the input's line ends.

use std::ops::Range;

use super::Batch;

pub struct Words<'a> {
    text: &'a [u8],
    output: &'a mut Vec<u8>,
    /// How far the words so far reach in the text.
    end: usize,
    follows_word: bool,
}

impl<'a> Words<'a> {
    pub fn new(batch: &'a Batch, output: &'a mut Vec<u8>) -> Self {
        Self {
            text: batch.text.as_bytes(),
            output,
            end: 0,
            follows_word: batch.line_so_far.has_word,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, word: Range<usize>) {
        if word.start > self.end {
            self.keep_line_ends(word.start);
        }
        if self.follows_word {
            self.output.push(b' ');
        }
        self.append(word);
    }

    /// Adds to the last word.
    #[inline(always)]
    pub fn append(&mut self, part: Range<usize>) {
        /// Copying a fixed length and cutting it back is several times faster than a call to `memcpy`.
        const SHORT: usize = 16;
        match self.text[part.start..].first_chunk::<SHORT>() {
            Some(chunk) if part.len() <= SHORT => {
                let length = self.output.len() + part.len();
                self.output.extend_from_slice(chunk);
                self.output.truncate(length);
            }
            _ => self.output.extend_from_slice(&self.text[part.clone()]),
        }
        (self.end, self.follows_word) = (self.end.max(part.end), true);
    }

    pub fn finish(mut self) {
        self.keep_line_ends(self.text.len());
    }

    #[inline(always)]
    fn keep_line_ends(&mut self, until: usize) {
        let length = self.output.len();
        self.output
            .extend(self.text[self.end..until].iter().filter(|byte| matches!(byte, b'\r' | b'\n')));
        self.follows_word &= self.output.len() == length;
    }
}
