//! A text without its punctuation: what the network sees, and what each gap already holds.

use std::ops::Range;

use crate::marks::{Gap, given_row};
use crate::proofread::Correction;
use crate::text::alphabet::{EDGE, Symbol};
use crate::text::kind::Kind;
use crate::text::literals::Literals;
use crate::text::units::{MARGIN, Units, lines};

/// The brackets, beside the marks that the network knows. Each opening one is before its partner.
const BRACKETS: [[char; 2]; 8] = [
    ['（', '）'],
    ['(', ')'],
    ['【', '】'],
    ['〔', '〕'],
    ['[', ']'],
    ['［', '］'],
    ['〖', '〗'],
    ['﹝', '﹞'],
];

/// What the input has in one gap.
#[derive(Clone, Default)]
pub(super) struct Given {
    pub(super) marks: Gap,
    /// The marks and whitespace, among the original units.
    pub(super) units: Range<usize>,
    /// Brackets and title marks that close, and that open.
    pub(super) closes: u8,
    pub(super) opens: u8,
    pub(super) has_quote: bool,
    /// Inside a number, a link or Latin text, where nothing is added.
    pub(super) is_sealed: bool,
    /// The marks that a person has decided to add, if one has decided.
    pub(super) settled: Option<Gap>,
}

/// One entry for each character of the text proper, and an edge for each tab or line end.
#[derive(Default)]
pub(super) struct Bare {
    pub(super) symbols: Vec<Symbol>,
    /// Of the gap before each.
    pub(super) given: Vec<Given>,
    /// The same as the network sees it.
    pub(super) shown: Vec<u8>,
    /// Whether each is a Han character. A line without any is left alone.
    is_han: Vec<bool>,
    joined: Vec<bool>,
}

impl Bare {
    pub(super) fn read(&mut self, text: &str, full: &Units) {
        Literals { text, units: full }.mark_joined(&mut self.joined);
        self.symbols.clear();
        self.given.clear();
        self.shown.clear();
        self.is_han.clear();
        (0..MARGIN).for_each(|_| self.push(EDGE, Given::default(), false));
        let mut given = Given { units: MARGIN..MARGIN, ..Given::default() };
        let mut follows_latin = false;
        for unit in full.inner() {
            let (kind, character) = (full.kinds[unit], full.first_character(text, unit));
            let is_edge = matches!(character, '\t' | '\n' | '\r');
            let is_invisible = kind == Kind::Loner
                && (character.is_control()
                    || matches!(character, '\u{200B}'..='\u{206F}' | '\u{FEFF}'));
            if !is_edge
                && (kind == Kind::Space
                    || is_invisible
                    || !self.joined[unit] && given.take(character))
            {
                given.units.end = unit + 1;
                continue;
            }
            given.is_sealed = self.joined[unit] || follows_latin && kind.is_alphanumeric();
            follows_latin = kind.is_alphanumeric();
            let is_han = kind == Kind::Plain && (character.is_alphabetic() || character == '〓');
            let next = Given { units: unit + 1..unit + 1, ..Given::default() };
            self.push(
                if is_edge { EDGE } else { full.symbols[unit] },
                std::mem::replace(&mut given, next),
                is_han,
            );
        }
        (0..MARGIN).for_each(|_| self.push(EDGE, std::mem::take(&mut given), false));
    }

    /// The lines that get marks.
    pub(super) fn han_lines(&self) -> impl Iterator<Item = Range<usize>> {
        lines(&self.symbols).filter(|line| self.is_han[line.clone()].contains(&true))
    }

    /// The gap that has a place with this many characters before it.
    pub(super) fn gap_after(&self, full: &Units, characters: usize) -> Option<usize> {
        let unit = full.gap_after(characters)?;
        let gaps = &self.given[MARGIN..=self.given.len() - MARGIN];
        Some(MARGIN + gaps.partition_point(|given| given.units.end < unit))
    }

    /// Takes a person's decision, and shows its mark to the network.
    pub(super) fn settle(&mut self, full: &Units, correction: &Correction<'_>) {
        let Some(gap) = self.gap_after(full, correction.place) else { return };
        let mut marks = Gap::default();
        correction.holds.chars().for_each(|mark| _ = marks.take(mark));
        let given = &mut self.given[gap];
        given.settled = Some(marks);
        self.shown[gap] =
            given_row(Gap { mark: given.marks.mark.or(marks.mark), ..given.marks }.classes());
    }

    fn push(&mut self, symbol: Symbol, given: Given, is_han: bool) {
        self.symbols.push(symbol);
        self.shown.push(if given.units.is_empty() { 0 } else { given_row(given.marks.classes()) });
        self.given.push(given);
        self.is_han.push(is_han);
    }
}

impl Given {
    /// Adds `character` to the gap if it is punctuation, and says whether it was.
    fn take(&mut self, character: char) -> bool {
        if ('\u{3400}'..='\u{9FFF}').contains(&character) {
            return false;
        }
        let (closes, opens) = (
            closes_span(character),
            matches!(character, '《' | '〈') || BRACKETS.iter().any(|pair| pair[0] == character),
        );
        self.closes = self.closes.saturating_add(closes.into());
        self.opens = self.opens.saturating_add(opens.into());
        let is_straight_quote = matches!(character, '"' | '\'' | '＂' | '＇');
        let is_mark = self.marks.take(usual_form(character));
        self.has_quote |= is_straight_quote || self.marks.opened > 0 || self.marks.closed > 0;
        is_mark || closes || opens || is_straight_quote
    }

    pub(super) fn has_paired_mark(&self) -> bool {
        self.has_quote || self.opens > 0 || self.closes > 0
    }
}

/// Whether a character closes a title or a bracket.
pub(super) fn closes_span(character: char) -> bool {
    matches!(character, '》' | '〉') || BRACKETS.iter().any(|pair| pair[1] == character)
}

/// The mark that the network knows in place of a half-width, small, vertical or rarer one.
pub(super) fn usual_form(character: char) -> char {
    match character {
        ',' | '﹐' | '︐' | '—' | '─' => '，',
        '.' | '．' | '｡' | '﹒' | '︒' | '…' => '。',
        ';' | '﹔' | '︔' => '；',
        ':' | '﹕' | '︓' | '︰' => '：',
        '?' | '﹖' | '︖' => '？',
        '!' | '﹗' | '︕' => '！',
        '､' | '﹑' | '︑' | '·' | '・' | '‧' => '、',
        '｢' | '﹁' | '﹃' | '〝' => '“',
        '｣' | '﹂' | '﹄' | '〞' => '”',
        other => other,
    }
}
