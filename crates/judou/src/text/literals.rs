//! Spans that are whole by their form: numbers, dates, versions, codes, URLs and addresses.

use std::ops::Range;

use linkify::LinkFinder;

use super::kind::Kind;
use super::units::Units;

/// Finds literals in one text.
pub(crate) struct Literals<'a> {
    pub(crate) text: &'a str,
    pub(crate) units: &'a Units,
}

impl Literals<'_> {
    /// Says for each gap whether it lies inside a literal.
    pub(crate) fn mark_joined(&self, joined: &mut Vec<bool>) {
        joined.clear();
        joined.resize(self.units.kinds.len(), false);
        let mut join = |span: Range<usize>| {
            joined[span.start + 1..span.end].fill(true);
            span.end
        };
        let mut start = 0;
        while let Some(skipped) =
            self.units.kinds[start..].iter().position(|kind| kind.is_alphanumeric())
        {
            start = join(self.compound(start + skipped));
        }
        self.links(|link| _ = join(link));
    }

    /// The letters and digits from unit `start` on, across the signs that bind them.
    #[inline]
    pub(crate) fn compound(&self, start: usize) -> Range<usize> {
        let mut left = self.run(start);
        let mut follows_sign = None;
        while self.units.kinds[left.end] == Kind::Plain {
            let sign = self.sign(left.end);
            let right = self.run(left.end + 1);
            if matches!(sign, '%' | '‰') && self.is_digit(left.end - 1) {
                return start..left.end + 1;
            }
            if right.is_empty() || !self.binds(&left, sign, &right, follows_sign) {
                break;
            }
            (left, follows_sign) = (right, Some(sign));
        }
        start..left.end
    }

    fn binds(
        &self,
        left: &Range<usize>,
        sign: char,
        right: &Range<usize>,
        follows_sign: Option<char>,
    ) -> bool {
        let between_digits = self.is_digit(left.end - 1) && self.is_digit(right.start);
        let digits_after = right.clone().take_while(|&unit| self.is_digit(unit)).count();
        match sign {
            '_' => true,
            '\'' | '’' => !self.is_digit(left.end - 1) && !self.is_digit(right.start),
            ':' | '∶' | '·' => between_digits,
            // A full-width comma parts the items of a list, never groups of digits.
            ',' => {
                let is_narrow = self.units.bytes(left.end..right.start).len() == 1;
                is_narrow
                    && self.is_number(left)
                    && left.len() <= 3
                    && digits_after == 3
                    && follows_sign != Some('.')
            }
            // In "1.Linux" the point ends the number of a list item.
            '.' => between_digits || follows_sign.is_some() || !self.is_number(left),
            '-' | '/' if between_digits && self.is_number(left) => {
                let has_third_part = follows_sign.is_some()
                    || self.sign(right.end) == sign && self.is_digit(right.end + 1);
                let is_year_and_month = left.len() == 4 && digits_after <= 2;
                let has_leading_zero =
                    [left, right].iter().any(|part| part.len() > 1 && self.sign(part.start) == '0');
                // What is left is a range or a fraction (3-5, 0.5-1.5), which the network judges.
                (has_third_part && follows_sign != Some('.'))
                    || is_year_and_month
                    || has_leading_zero
            }
            '-' => true,
            _ => false,
        }
    }

    /// Reports the URLs and e-mail addresses, which end at the first character that is not ASCII.
    pub(crate) fn links(&self, mut found: impl FnMut(Range<usize>)) {
        let bytes = self.text.as_bytes();
        let mut done = 0;
        for hint in memchr::memchr2_iter(b'@', b'/', bytes) {
            let is_scheme = bytes[..hint].ends_with(b":") && bytes[hint..].starts_with(b"//");
            let is_path = bytes[hint] == b'/' && !is_scheme;
            if hint < done {
                continue;
            }
            let start = hint
                - bytes[..hint].iter().rev().take_while(|byte| byte.is_ascii_graphic()).count();
            done = hint + bytes[hint..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
            let stretch = &self.text[start..done];
            // Without a scheme, only "www." tells a URL from a path such as conf.d/main.
            let is_bare = is_path && stretch.contains("www.");
            for link in LinkFinder::new().url_must_have_scheme(!is_bare).links(stretch) {
                let gap = |byte: usize| self.units.gap_at(start + byte);
                if let (Some(first), Some(end)) = (gap(link.start()), gap(link.end())) {
                    found(first..end);
                }
            }
        }
    }

    #[inline(always)]
    fn run(&self, start: usize) -> Range<usize> {
        start
            ..start
                + self.units.kinds[start..].iter().take_while(|kind| kind.is_alphanumeric()).count()
    }

    pub(crate) fn is_digit(&self, unit: usize) -> bool {
        self.units.kinds[unit] == Kind::Digit
    }

    fn is_number(&self, run: &Range<usize>) -> bool {
        run.clone().all(|unit| self.is_digit(unit))
    }

    /// The first character of a unit, in its ASCII form if it has one.
    #[inline(always)]
    pub(crate) fn sign(&self, unit: usize) -> char {
        const FULL_WIDTH_SHIFT: u32 = '！' as u32 - '!' as u32;
        match self.units.first_character(self.text, unit) {
            wide @ '！'..='～' => char::from((u32::from(wide) - FULL_WIDTH_SHIFT) as u8),
            other => other,
        }
    }
}
