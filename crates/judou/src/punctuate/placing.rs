//! Puts the marks of a gap in order, and among those that the input has there.

use super::bare::{Given, closes_span, usual_form};
use super::odds::{Odds, STOPS, probabilities};
use super::{Addition, Quotes};
use crate::marks::{Gap, Group, is_break};
use crate::network::Scores;
use crate::text::kind::Kind;
use crate::text::units::Units;

/// Places the marks of one line, gap by gap.
pub(super) struct Placer<'a> {
    pub(super) text: &'a str,
    pub(super) units: &'a Units,
    pub(super) scores: &'a Scores,
    pub(super) quotes: Quotes,
    /// For each open quotation, whether it is whole sentences, whose last stop stands inside it.
    pub(super) open: Vec<bool>,
}

impl Placer<'_> {
    pub(super) fn place(
        &mut self,
        gap: usize,
        starts_line: bool,
        given: &Given,
        added: Gap,
        odds: Odds,
        additions: &mut Vec<Addition>,
    ) {
        let mut add = |mark: char, unit: usize, mark_confidence: f32| {
            let (offset, break_confidence) =
                (self.units.offsets[unit], odds.of(|other| is_break(other) || mark == '、'));
            additions.push(Addition {
                mark,
                byte: offset.byte as usize,
                character: offset.character as usize,
                break_confidence,
                mark_confidence,
            });
        };
        let of_some = |group: Group, classes: &[usize]| {
            let shares = probabilities(self.scores, group, gap);
            classes.iter().map(|&class| shares[class]).sum::<f32>().min(1.0)
        };
        let mark = added.mark.or(given.marks.mark);
        let is_stop = mark.is_some_and(|mark| STOPS.contains(&mark));
        let (start, end) = (given.units.start, given.units.end);
        let character = |unit: usize| self.units.first_character(self.text, unit);
        let goes_before_mark = |unit: &usize| {
            closes_span(character(*unit))
                || !is_stop && "”’」』".contains(usual_form(character(*unit)))
        };
        let at_mark = start + given.units.clone().take_while(goes_before_mark).count();
        let after_marks = given
            .units
            .clone()
            .rfind(|&unit| self.units.kinds[unit] != Kind::Space)
            .map_or(start, |last| last + 1);

        if added.closes_title {
            add('》', start, of_some(Group::Title, &[1, 3]));
        }
        let kept = self.open.len() - usize::from(added.closed);
        let outside_mark = self.open[kept..]
            .iter()
            .rev()
            .take_while(|&&is_speech| !(is_speech && is_stop))
            .count();
        let mut closing = (kept..self.open.len()).rev().map(|depth| self.quotes.pair(depth)[1]);
        closing
            .by_ref()
            .take(outside_mark)
            .for_each(|quote| add(quote, start, of_some(Group::Closed, &[1, 2])));
        added.mark.into_iter().for_each(|mark| add(mark, at_mark, odds.of(|other| other == mark)));
        closing.for_each(|quote| add(quote, after_marks, of_some(Group::Closed, &[1, 2])));
        self.open.truncate(kept);
        for _ in 0..added.opened {
            add(self.quotes.pair(self.open.len())[0], end, of_some(Group::Opened, &[1, 2]));
            self.open.push(starts_line || is_stop || mark == Some('：'));
        }
        if added.opens_title {
            add('《', end, of_some(Group::Title, &[2, 3]));
        }
    }
}
