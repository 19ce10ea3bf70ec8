//! The running text of a book, gathered from between its markup, and the way back to the file.

use std::ops::Range;

use crate::Addition;

/// Stands for a character that the file spells with markup.
const MISSING: char = '□';

/// Characters that follow each other in the file too.
struct Run {
    /// Where it starts in the gathered text.
    start: usize,
    /// Where its first character starts in the file.
    source: usize,
    /// Where marks go that stand just before it, and just after it.
    outer: Range<usize>,
    /// Markup that stands for a single character.
    is_spelt: bool,
}

/// Paragraphs, one a line, without whitespace.
#[derive(Default)]
pub(super) struct Prose {
    pub(super) text: String,
    runs: Vec<Run>,
}

impl Prose {
    /// Appends text that stands as it is at byte `start` of the file.
    pub(super) fn push(&mut self, text: &str, start: usize) {
        for (offset, character) in
            text.char_indices().filter(|(_, character)| !character.is_whitespace())
        {
            let bytes = start + offset..start + offset + character.len_utf8();
            match self.runs.last_mut() {
                Some(run)
                    if !run.is_spelt
                        && run.source + self.text.len() - run.start == bytes.start
                        && !self.text.ends_with('\n') =>
                {
                    run.outer.end = bytes.end
                }
                _ => self.runs.push(Run {
                    start: self.text.len(),
                    source: bytes.start,
                    outer: bytes,
                    is_spelt: false,
                }),
            }
            self.text.push(character);
        }
    }

    /// Appends the one character, known or not, that some bytes of markup stand for.
    pub(super) fn push_spelt(&mut self, character: Option<char>, bytes: Range<usize>) {
        if !character.is_some_and(char::is_whitespace) {
            self.runs.push(Run {
                start: self.text.len(),
                source: bytes.start,
                outer: bytes,
                is_spelt: true,
            });
            self.text.push(character.unwrap_or(MISSING));
        }
    }

    /// Has marks at the ends of the text within `element` go outside its tags.
    pub(super) fn enclose(&mut self, element: Range<usize>) {
        let first = self.runs.partition_point(|run| run.source < element.start);
        if let [.., last] = &mut self.runs[first..] {
            last.outer.end = element.end;
            self.runs[first].outer.start = element.start;
        }
    }

    /// Moves this text to the end of `all`, as a paragraph.
    pub(super) fn end_paragraph(&mut self, all: &mut Self) {
        if !self.text.is_empty() {
            all.runs.extend(
                self.runs.drain(..).map(|run| Run { start: all.text.len() + run.start, ..run }),
            );
            all.text.extend([&std::mem::take(&mut self.text), "\n"]);
        }
    }

    /// Where in the file a mark for the gathered text goes. It stays with the character that it
    /// belongs to, whatever markup lies between that and the next.
    pub(super) fn source_of(&self, addition: &Addition) -> usize {
        let byte = addition.byte;
        let index = self
            .runs
            .partition_point(|run| run.start < byte + usize::from(addition.opens()))
            .saturating_sub(1);
        let run = &self.runs[index];
        let ends_run = self.runs.get(index + 1).is_some_and(|next| next.start == byte)
            || self.text[byte..].starts_with('\n');
        match (byte == run.start, ends_run) {
            (true, _) => run.outer.start,
            (_, true) => run.outer.end,
            _ => run.source + byte - run.start,
        }
    }
}
