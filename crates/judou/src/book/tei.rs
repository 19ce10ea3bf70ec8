//! TEI XML, with CBETA's additions. Entities are never expanded, and nothing is fetched.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::prose::Prose;

/// What an element does to the running text.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Holds `body`, or is outside it.
    Outside,
    /// Its text is not running text.
    Skipped,
    /// The same, and it ends a paragraph.
    Heading,
    /// Starts and ends a paragraph.
    Block,
    /// Interrupts its sentence with a text of its own.
    Note,
    /// Is one character.
    Glyph,
    /// Marks up a phrase, whose punctuation belongs outside it.
    Phrase,
    /// Is read across: a line of verse, a page break, anything unknown.
    Transparent,
}

struct Open {
    name: String,
    role: Role,
    start: usize,
    children: usize,
}

fn role_of(name: &str, parent: Option<&Open>) -> Role {
    let (parent_name, parent_role, siblings) = parent
        .map_or(("", Role::Outside, 0), |open| (open.name.as_str(), open.role, open.children));
    match (parent_role, parent_name, name) {
        (Role::Outside, "text", "body") => Role::Block,
        (Role::Outside, ..) => Role::Outside,
        (Role::Skipped | Role::Heading | Role::Glyph, ..) => Role::Skipped,
        (_, "app", "lem") => Role::Phrase,
        (_, "app", _) => Role::Skipped,
        (_, "choice", _) => {
            if siblings == 0 {
                Role::Phrase
            } else {
                Role::Skipped
            }
        }
        (
            ..,
            "rdg" | "mulu" | "fw" | "del" | "figDesc" | "desc" | "index" | "rt" | "sg" | "formula"
            | "back",
        ) => Role::Skipped,
        (
            ..,
            "head" | "byline" | "trailer" | "juan" | "jhead" | "docNumber" | "speaker" | "label",
        ) => Role::Heading,
        (
            ..,
            "p" | "ab" | "div" | "lg" | "list" | "item" | "table" | "cell" | "sp" | "opener"
            | "closer" | "entry" | "def",
        ) => Role::Block,
        (.., "note") => Role::Note,
        (.., "g" | "gap") => Role::Glyph,
        (
            ..,
            "title" | "name" | "persName" | "placeName" | "orgName" | "term" | "date" | "num"
            | "hi" | "ref" | "w" | "c" | "pc",
        )
        | (
            ..,
            "app" | "choice" | "supplied" | "unclear" | "add" | "corr" | "sic" | "foreign" | "ruby"
            | "rb",
        ) => Role::Phrase,
        _ => Role::Transparent,
    }
}

/// A document's running text, and what is needed to write elements into it.
#[derive(Default)]
pub(super) struct Tei {
    pub(super) prose: Prose,
    /// The prefix of TEI's elements, with its colon. Nearly always there is none.
    prefix: String,
    cdata: Vec<Range<usize>>,
}

/// The byte at which a document goes wrong, and how.
pub(super) type Fault = (usize, String);

#[derive(Default)]
struct Walk {
    tei: Tei,
    open: Vec<Open>,
    /// The paragraph of the main text, then that of each note that is open.
    paragraphs: Vec<Prose>,
    has_root: bool,
    has_doctype: bool,
}

impl Tei {
    pub(super) fn read(source: &str) -> Result<Self, Fault> {
        // The reader would skip it without counting it, and every place would be wrong.
        if source.starts_with('\u{FEFF}') {
            return Err((0, "the file starts with two byte order marks".to_owned()));
        }
        let mut reader = Reader::from_str(source);
        reader.config_mut().enable_all_checks(true);
        let mut walk = Walk::default();
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader
                .read_event()
                .map_err(|error| (reader.error_position() as usize, error.to_string()))?;
            if matches!(event, Event::Eof) {
                break;
            }
            walk.take(event, source, start..reader.buffer_position() as usize)
                .map_err(|reason| (start, reason))?;
        }
        match walk.open.last() {
            Some(open) => Err((open.start, format!("<{}> is never closed", open.name))),
            None if walk.paragraphs.is_empty() => {
                Err((0, "there is no <body> inside a <text>, as TEI has".to_owned()))
            }
            None => Ok(walk.tei),
        }
    }

    /// A mark as an element that names the machine and its confidence, to stand at `byte`.
    pub(super) fn labelled(&self, mark: char, byte: usize, confidence: f32) -> String {
        let prefix = &self.prefix;
        let element =
            format!("<{prefix}pc resp=\"#judou\" cert=\"{confidence:.2}\">{mark}</{prefix}pc>");
        let section = self.cdata.get(self.cdata.partition_point(|section| section.end < byte));
        if section.is_some_and(|section| section.start <= byte) {
            format!("]]>{element}<![CDATA[")
        } else {
            element
        }
    }
}

impl Walk {
    fn take(&mut self, event: Event<'_>, source: &str, bytes: Range<usize>) -> Result<(), String> {
        match event {
            Event::Start(tag) => self.start(&tag, bytes.start)?,
            Event::End(_) => self.end(bytes.end),
            Event::Empty(tag) => {
                self.start(&tag, bytes.start)?;
                self.end(bytes.end);
            }
            Event::Text(_) if source[bytes.clone()].trim().is_empty() => {}
            Event::Text(_) => self
                .paragraph()?
                .into_iter()
                .for_each(|prose| prose.push(&source[bytes.clone()], bytes.start)),
            Event::CData(_) => {
                let inner = bytes.start + "<![CDATA[".len()..bytes.end - "]]>".len();
                self.paragraph()?
                    .into_iter()
                    .for_each(|prose| prose.push(&source[inner.clone()], inner.start));
                self.tei.cdata.push(inner);
            }
            Event::GeneralRef(reference) => {
                let name = &source[bytes.start + 1..bytes.end - 1];
                let numbered = reference.resolve_char_ref().map_err(|error| error.to_string())?;
                let character =
                    numbered.or_else(|| resolve_predefined_entity(name)?.chars().next());
                if character.is_none() && !self.has_doctype {
                    return Err(format!("the entity &{name}; is not declared"));
                }
                self.paragraph()?
                    .into_iter()
                    .for_each(|prose| prose.push_spelt(character, bytes.clone()));
            }
            Event::DocType(_) => self.has_doctype = true,
            Event::Decl(_) | Event::PI(_) | Event::Comment(_) | Event::Eof => {}
        }
        Ok(())
    }

    /// Where text goes at this point, if it is running text.
    fn paragraph(&mut self) -> Result<Option<&mut Prose>, String> {
        let open = self.open.last().ok_or("there is text outside the root element")?;
        Ok(self.paragraphs.last_mut().filter(|_| {
            !matches!(open.role, Role::Outside | Role::Skipped | Role::Heading | Role::Glyph)
        }))
    }

    fn start(&mut self, tag: &BytesStart<'_>, start: usize) -> Result<(), String> {
        tag.attributes()
            .try_for_each(|attribute| attribute.map(drop))
            .map_err(|error| error.to_string())?;
        if self.open.is_empty() && std::mem::replace(&mut self.has_root, true) {
            return Err("there is a second root element".to_owned());
        }
        let qualified = tag.name().into_inner();
        let (prefix, name) = qualified.split_at(qualified.find(':').map_or(0, |colon| colon + 1));
        let role = role_of(name, self.open.last());
        if self.paragraphs.is_empty() && role == Role::Block {
            self.tei.prefix = prefix.to_owned();
            self.paragraphs.push(Prose::default());
        }
        match (role, self.paragraphs.last_mut()) {
            (Role::Block | Role::Heading, Some(paragraph)) => {
                paragraph.end_paragraph(&mut self.tei.prose)
            }
            (Role::Note, _) => self.paragraphs.push(Prose::default()),
            _ => {}
        }
        self.open.last_mut().into_iter().for_each(|parent| parent.children += 1);
        self.open.push(Open { name: name.to_owned(), role, start, children: 0 });
        Ok(())
    }

    fn end(&mut self, end: usize) {
        let (Some(open), Some(paragraph)) = (self.open.pop(), self.paragraphs.last_mut()) else {
            return;
        };
        match open.role {
            Role::Block | Role::Note => paragraph.end_paragraph(&mut self.tei.prose),
            Role::Glyph => paragraph.push_spelt(None, open.start..end),
            Role::Phrase => paragraph.enclose(open.start..end),
            _ => {}
        }
        if open.role == Role::Note {
            self.paragraphs.pop();
        }
    }
}

/// The label in `<?xml version="1.0" encoding="Big5"?>`, if a text starts with one.
pub(super) fn declared_encoding(start: &str) -> Option<String> {
    match Reader::from_str(start).read_event() {
        Ok(Event::Decl(declaration)) => Some(declaration.encoding()?.ok()?.into_owned()),
        _ => None,
    }
}
