//! A file that is being proofread: its running text, and the way back to its own format.

use super::{Corrections, Verdict, corpus};
use crate::{Addition, Book, Encoding, Job, Layout, Result, TextReader, Tool};

/// Plain text, or a Kanripo or TEI book.
pub struct Document(Content);

enum Content {
    Plain(String),
    Book(Box<Book>),
}

impl Document {
    /// Reads a file, which errors call `name`. Its first bytes say whether it is a book.
    pub fn read(name: &str, bytes: &[u8], encoding: Encoding) -> Result<Self> {
        Ok(Self(match Layout::of_file(bytes) {
            Some(layout) => Content::Book(Box::new(Book::read(name, bytes, layout, encoding)?)),
            None => Content::Plain(TextReader::new(name, bytes, encoding).read_all()?),
        }))
    }

    /// The text that places refer to. That of a book has no markup.
    pub fn text(&self) -> &str {
        match &self.0 {
            Content::Plain(text) => text,
            Content::Book(book) => book.prose(),
        }
    }

    /// The job that the text most likely needs, by its script and its commonest function words.
    pub fn likely_job(&self) -> Job {
        const SAMPLE: usize = 20_000;
        /// Classical prose has one of its particles in about every ten characters.
        const RAREST: usize = 30;
        let count = |is_counted: fn(char) -> bool| {
            self.text().chars().take(SAMPLE).filter(|&character| is_counted(character)).count()
        };
        let han = count(|character| ('\u{3400}'..='\u{9FFF}').contains(&character));
        let hangul = count(|character| matches!(character, '가'..='힣' | '\u{1100}'..='\u{1112}'));
        let classical = count(|character| "之乎者也矣焉曰其而於乃則哉".contains(character));
        let modern = count(|character| "的了这這们們吗嗎个個很".contains(character));
        match self.0 {
            Content::Book(_) => Job::Punctuate,
            _ if hangul > han => Job::Space,
            _ if classical > 3 * modern && RAREST * classical > han => Job::Punctuate,
            _ => Job::Segment,
        }
    }

    /// The finished file. A punctuated book keeps its format and encoding; all else is UTF-8 text.
    pub fn finish(&self, tool: &Tool, corrections: &Corrections) -> Result<Vec<u8>> {
        let text = self.text();
        let verdicts = tool.review(text, corrections);
        let bytes: Vec<usize> =
            text.char_indices().map(|(byte, _)| byte).chain([text.len()]).collect();
        if let (Content::Book(book), Job::Punctuate) = (&self.0, tool.job()) {
            let additions = verdicts.iter().flat_map(|verdict| {
                let (character, confidence) = (verdict.replaces.end, verdict.confidence);
                let byte = bytes[character];
                verdict.holds.chars().map(move |mark| Addition {
                    mark,
                    byte,
                    character,
                    break_confidence: confidence,
                    mark_confidence: confidence,
                })
            });
            return book.write(&book.placed(additions.collect()), false);
        }
        let (mut finished, mut copied) = (String::new(), 0);
        for Verdict { replaces, holds, .. } in &verdicts {
            finished.extend([&text[copied..bytes[replaces.start]], holds]);
            copied = bytes[replaces.end];
        }
        Ok((finished + &text[copied..]).into_bytes())
    }

    /// The corrections as a partly annotated corpus, in JSON Lines.
    pub fn corpus(&self, job: Job, corrections: &Corrections) -> String {
        corpus::write(self.text(), job, corrections)
    }
}
