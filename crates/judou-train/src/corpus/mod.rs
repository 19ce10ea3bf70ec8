//! Labelled text: lines whose gaps have known, partly known or unknown classes.

pub(crate) mod books;
mod columns;
mod label;
pub(crate) mod marked;
mod mistaken;
mod partial;
mod tagged;

use std::path::Path;
use std::str::FromStr;

use judou::internals::GapClass;
use judou::{Encoding, Job, TextReader};
use serde::Deserialize;
use serde::de::IntoDeserializer;

pub use self::label::Label;
use crate::files::open_text;
use crate::{Error, Result};

/// How a corpus file is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// A sentence a line, with whitespace between the words.
    Plain,
    /// People's Daily style: `word/tag` items.
    Tagged,
    /// A character and its B, M, E or S a line, and a blank line after each sentence.
    Bmes,
    /// CoNLL-U.
    Conllu,
    /// Partly annotated JSON Lines: `{"text": "南京市长", "gaps": {"2": "", "3": " "}}`.
    Jsonl,
}

impl FromStr for Format {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// How to read a corpus file.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// What the gaps hold: boundaries, spaces or marks.
    pub job: Job,
    /// Without one, `.conllu`, `.bmes` and `.jsonl` in the name decide, and else it is plain.
    pub format: Option<Format>,
    /// The encoding, unless the file has a byte order mark.
    pub encoding: Encoding,
    /// Whether a tab, or two `/nr` words in a row, mark the gap inside a personal name.
    pub marks_names: bool,
}

impl Reading {
    /// Plain UTF-8 text for a job.
    pub fn new(job: Job) -> Self {
        Self { job, format: None, encoding: Encoding::default(), marks_names: false }
    }

    fn name_gap(self) -> GapClass {
        if self.marks_names && self.job == Job::Segment {
            GapClass::Name
        } else {
            GapClass::Boundary
        }
    }

    fn class_of(self, whitespace: &str) -> GapClass {
        match whitespace {
            "" => GapClass::Inside,
            "\t" => self.name_gap(),
            _ => GapClass::Boundary,
        }
    }
}

/// One sentence or paragraph.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Its characters, without whitespace.
    pub text: String,
    /// The label of the gap before each character, and of the one after the last.
    pub labels: Vec<Label>,
    /// For punctuation: each mark, with the number of characters before it.
    pub marks: Vec<(usize, char)>,
    /// For punctuation: the stretches of whitespace that were taken out of it.
    pub(crate) spaces: usize,
    /// The line of its file on which it ends.
    pub number: usize,
}

impl Default for Line {
    fn default() -> Self {
        Self {
            text: String::new(),
            labels: vec![Label::UNKNOWN],
            marks: Vec::new(),
            spaces: 0,
            number: 0,
        }
    }
}

impl Line {
    /// Appends a word after a gap of the given class. Whitespace inside it parts it further.
    fn push(&mut self, gap: GapClass, word: &str) {
        let mut before = gap;
        for character in word.chars() {
            if character.is_whitespace() {
                before = GapClass::Boundary;
                continue;
            }
            if !self.text.is_empty() {
                self.labels.pop();
                self.labels.push(before.into());
            }
            self.text.push(character);
            self.labels.push(Label::UNKNOWN);
            before = GapClass::Inside;
        }
    }

    pub(crate) fn from_plain(source: &str, reading: Reading) -> Self {
        if reading.job == Job::Punctuate {
            return marked::parse(source);
        }
        let mut line = Self::default();
        let mut rest = source;
        while let Some(start) = rest.find(|character: char| !character.is_whitespace()) {
            let end =
                rest[start..].find(char::is_whitespace).map_or(rest.len(), |length| start + length);
            line.push(reading.class_of(&rest[..start]), &rest[start..end]);
            rest = &rest[end..];
        }
        line
    }

    /// Whether every gap inside it is labelled.
    pub(crate) fn is_whole(&self) -> bool {
        !self.labels[..self.labels.len() - 1].iter().skip(1).any(|&label| label == Label::UNKNOWN)
    }

    /// The words, or `None` if some gap is unknown.
    pub fn words(&self, split_names: bool) -> Option<Vec<&str>> {
        let mut words = Vec::new();
        let mut start = 0;
        for ((byte, _), label) in self.text.char_indices().zip(&self.labels).skip(1) {
            if label.is_boundary(split_names)? {
                words.push(&self.text[std::mem::replace(&mut start, byte)..byte]);
            }
        }
        words.extend((!self.text.is_empty()).then(|| &self.text[start..]));
        Some(words)
    }
}

/// The lines of one file.
#[derive(Clone, Debug)]
pub struct Corpus {
    /// What messages call it.
    pub name: String,
    /// Its lines, blank ones included.
    pub lines: Vec<Line>,
}

impl Corpus {
    /// Reads a file, plain or compressed.
    pub fn read(path: &Path, reading: Reading) -> Result<Self> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let by_name =
            || file_name.split('.').skip(1).filter_map(|extension| extension.parse().ok()).next();
        let stated = reading.format.or_else(by_name);
        if reading.job == Job::Punctuate
            && !matches!(stated, None | Some(Format::Plain | Format::Jsonl))
        {
            return Err(Error::unusable(
                path.display(),
                "punctuation is read only from the `plain` and `jsonl` formats",
            ));
        }
        let text = open_text(path, reading.encoding)?;
        Self::parse(path.display().to_string(), text, Reading { format: stated, ..reading })
    }

    pub(crate) fn parse(name: String, text: TextReader<'_>, reading: Reading) -> Result<Self> {
        let (stated, mut lines) = (reading.format, Vec::new());
        let mut sentence = columns::Sentence::default();
        let mut number = 0;
        text.for_each_line(|source| {
            number += 1;
            let line = match stated.unwrap_or(Format::Plain) {
                Format::Plain => Some(Line::from_plain(source, reading)),
                Format::Tagged => Some(tagged::parse(source, reading)?),
                Format::Jsonl => Some(partial::parse(source, reading)?),
                Format::Bmes => sentence.read_bmes(source)?,
                Format::Conllu => sentence.read_conllu(source, reading.job == Job::Space)?,
            };
            lines.extend(line.map(|line| Line { number, ..line }));
            Ok(())
        })?;
        let last = sentence.finish().map_err(|reason| judou::Error::Line {
            name: name.clone(),
            line: number,
            reason,
        })?;
        lines.extend(last.map(|line| Line { number, ..line }));
        match stated.is_none().then(|| mistaken::likely_format(&lines)).flatten() {
            Some(format) => Err(Error::unusable(
                name,
                format!("this looks like the `{format}` format: state the format"),
            )),
            None => Ok(Self { name, lines }),
        }
    }

    pub(crate) fn joined<'a>(name: &str, parts: impl Iterator<Item = &'a Self>) -> Self {
        Self { name: name.to_owned(), lines: parts.flat_map(|part| &part.lines).cloned().collect() }
    }

    /// The text that a model is given: the lines without their spaces or marks.
    pub(crate) fn bare_text(&self) -> String {
        self.lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
    }

    pub(crate) fn of_output(text: &str, job: Job) -> Self {
        let lines = text
            .lines()
            .zip(1..)
            .map(|(line, number)| Line { number, ..Line::from_plain(line, Reading::new(job)) });
        Self { name: "the model's output".to_owned(), lines: lines.collect() }
    }

    pub(crate) fn fault(&self, line: &Line, reason: impl ToString) -> Error {
        judou::Error::Line {
            name: self.name.clone(),
            line: line.number,
            reason: reason.to_string(),
        }
        .into()
    }
}
