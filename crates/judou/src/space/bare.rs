//! A text without its movable spaces: what the network sees, and where each gap came from.

use crate::gaps::{CUT, JOIN};
use crate::text::alphabet::EDGE;
use crate::text::kind::Kind;
use crate::text::literals::Literals;
use crate::text::units::{MARGIN, Units};

/// One entry for each unit that is not whitespace, and an edge for each tab or line end.
#[derive(Default)]
pub(super) struct Bare {
    /// The offsets are those of the original text.
    pub(super) units: Units,
    /// The bytes of whitespace before each unit.
    pub(super) spaces: Vec<u32>,
    /// 1 where the network is shown a space.
    pub(super) shown: Vec<u8>,
    /// [`JOIN`], [`CUT`] or 0 for each gap, to which the network then adds.
    pub(super) margins: Vec<f32>,
    /// The gaps whose whitespace is layout, and stays as it is.
    pub(super) fixed: Vec<bool>,
    /// The gaps inside literals, among the original units.
    joined: Vec<bool>,
}

impl Bare {
    pub(super) fn read(&mut self, text: &str, full: &Units, shows_spaces: bool) {
        Literals { text, units: full }.mark_joined(&mut self.joined);
        self.free_dates(text, full);
        self.units.clear();
        self.spaces.clear();
        self.shown.clear();
        self.margins.clear();
        self.fixed.clear();
        (0..MARGIN).for_each(|unit| self.push_edge(full, unit));
        // The first unit after the last one that is not whitespace.
        let mut after_last = None;
        for unit in full.inner().filter(|&unit| full.kinds[unit] != Kind::Space) {
            let whitespace = after_last.map(|start| &text[full.bytes(start..unit)]);
            match whitespace {
                Some("") => {
                    self.push(full, unit, 0, if self.joined[unit] { JOIN } else { 0.0 }, false)
                }
                Some(spaces) if spaces.bytes().all(|byte| byte == b' ') => {
                    let is_protected = [unit - spaces.len() - 1, unit]
                        .into_iter()
                        .all(|side| is_foreign(text, full, side));
                    self.push(
                        full,
                        unit,
                        spaces.len(),
                        if is_protected { CUT } else { 0.0 },
                        false,
                    );
                    self.show_last(shows_spaces);
                }
                Some(other) if !other.contains(['\t', '\n', '\r']) => {
                    self.push(full, unit, other.len(), CUT, true);
                    self.show_last(shows_spaces);
                }
                _ => {
                    after_last.into_iter().for_each(|start| self.push_edge(full, start));
                    self.push(full, unit, 0, CUT, true);
                }
            }
            after_last = Some(unit + 1);
        }
        (0..MARGIN).for_each(|_| self.push_edge(full, after_last.unwrap_or(MARGIN)));
    }

    /// The standard puts a space after each point of a date (2020. 2. 4.), so the network judges those.
    fn free_dates(&mut self, text: &str, units: &Units) {
        let digits_from = |unit: usize| {
            units.kinds[unit..].iter().take(5).take_while(|&&kind| kind == Kind::Digit).count()
        };
        let is_point = |unit: usize| units.first_character(text, unit) == '.';
        for year in units.inner().filter(|&unit| {
            units.kinds[unit] == Kind::Digit && units.kinds[unit - 1] != Kind::Digit
        }) {
            let month = year + 5;
            if digits_from(year) == 4 && is_point(month - 1) && matches!(digits_from(month), 1 | 2)
            {
                let day = month + digits_from(month) + 1;
                if is_point(day - 1) && !self.joined[year] {
                    (self.joined[month], self.joined[day]) = (false, false);
                }
            }
        }
    }

    fn push(&mut self, full: &Units, unit: usize, spaces: usize, margin: f32, is_fixed: bool) {
        self.units.push(full.symbols[unit], full.kinds[unit], full.offsets[unit]);
        self.spaces.push(spaces as u32);
        self.shown.push(0);
        self.margins.push(margin);
        self.fixed.push(is_fixed);
    }

    /// `unit` is whitespace or a margin, whose symbol is [`EDGE`].
    fn push_edge(&mut self, full: &Units, unit: usize) {
        debug_assert_eq!(full.symbols[unit], EDGE);
        self.push(full, unit, 0, CUT, true);
    }

    fn show_last(&mut self, shows_spaces: bool) {
        self.shown.last_mut().into_iter().for_each(|shown| *shown = shows_spaces.into());
    }
}

/// Whether a unit is a letter or digit that is not Hangul. Two of them are never fused.
fn is_foreign(text: &str, units: &Units, unit: usize) -> bool {
    use unicode_script::{Script, UnicodeScript};
    let is_hangul = |character: char| {
        ('가'..='힣').contains(&character) || character.script() == Script::Hangul
    };
    let first = units.first_character(text, unit);
    !is_hangul(first) && first.is_alphanumeric()
}
