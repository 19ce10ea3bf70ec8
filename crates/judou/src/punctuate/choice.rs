//! Chooses the mark of each gap, apart from the paired ones.

use std::ops::Range;

use super::Punctuator;
use super::bare::Bare;
use super::odds::{Odds, STOPS, probabilities};
use crate::gaps::probability;
use crate::marks::{Gap, Group, is_break};
use crate::model::Scored;

impl Punctuator {
    pub(super) fn odds(&self, scored: &Scored, margins: &[f32], gap: usize) -> Odds {
        match self.model.card().tags {
            Some(_) => Odds::of_break(probability(margins[gap])),
            None => Odds(probabilities(&scored.scores, Group::Mark, gap)),
        }
    }

    /// The mark to add at each gap of a line, its two ends included, and the odds behind it.
    pub(super) fn choose_marks(
        &self,
        bare: &Bare,
        line: Range<usize>,
        odds_at: impl Fn(usize) -> Odds,
    ) -> (Vec<Gap>, Vec<Odds>) {
        /// A title mark that is still open after this many characters was never closed.
        const LONGEST_TITLE: usize = 30;
        /// Whoever put breaks in a line may have meant its other gaps to stay empty, so there the
        /// threshold moves this share of the way to certainty.
        const CAUTION: f32 = 0.3;
        let has_breaks =
            bare.given[line.clone()].iter().any(|given| given.marks.mark.is_some_and(is_break));
        let threshold = self.threshold + f32::from(has_breaks) * CAUTION * (1.0 - self.threshold);
        let mut title_start = None;
        let choose = |gap: usize| {
            let (given, is_last) = (&bare.given[gap], gap == line.end);
            title_start = given
                .marks
                .opens_title
                .then_some(gap)
                .or(title_start.filter(|_| !given.marks.closes_title));
            let is_in_title =
                title_start.is_some_and(|start| gap > start && gap - start < LONGEST_TITLE);
            let mut odds = if is_last {
                odds_at(gap).given(|mark| STOPS.contains(&mark))
            } else {
                odds_at(gap)
            };
            if self.breaks_only {
                odds = Odds::of_break(odds.of(is_break));
            }
            let mark = match given.marks.mark {
                _ if given.settled.is_some() => given.settled.and_then(|settled| settled.mark),
                Some(_) => None,
                None if is_last => odds.mark(0.0),
                None if gap == line.start || given.is_sealed || is_in_title => None,
                None => odds.mark(threshold),
            };
            (Gap { mark, ..Gap::default() }, odds)
        };
        (line.start..=line.end).map(choose).unzip()
    }
}
