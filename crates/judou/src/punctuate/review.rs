//! Punctuation as a proofreader sees it.

use std::collections::BTreeMap;

use super::{Punctuator, Scratch};
use crate::marks::is_break;
use crate::proofread::{Correction, Verdict};

impl Punctuator {
    /// A verdict on each place that gets marks or might, in order.
    pub(crate) fn review(&self, passage: &str, corrections: &[Correction<'_>]) -> Vec<Verdict> {
        let mut scratch = Scratch::default();
        self.decide(passage, corrections, &mut scratch);
        let Scratch { units, bare, scored, margins, additions, .. } = &scratch;
        let mut verdicts = BTreeMap::new();
        let mut judge = |place: usize, marks: &str, confidence: f32| {
            let empty = Verdict { replaces: place..place, holds: String::new(), confidence };
            let verdict = verdicts.entry(place).or_insert(empty);
            verdict.holds.push_str(marks);
            verdict.confidence = confidence;
        };
        for gap in bare.han_lines().flat_map(|line| line.start + 1..line.end) {
            let given = &bare.given[gap];
            if given.units.is_empty() && !given.is_sealed && given.settled.is_none() {
                let place = units.offsets[given.units.start].character as usize;
                judge(place, "", 1.0 - self.odds(scored, margins, gap).of(is_break));
            }
        }
        let is_settled = |place: usize| {
            bare.gap_after(units, place).is_some_and(|gap| bare.given[gap].settled.is_some())
        };
        for addition in additions.iter().filter(|addition| !is_settled(addition.character)) {
            let is_paired = !crate::marks::MARKS.contains(&addition.mark);
            let confidence =
                if is_paired { addition.mark_confidence } else { addition.break_confidence };
            judge(addition.character, addition.mark.encode_utf8(&mut [0; 4]), confidence);
        }
        for correction in corrections.iter().filter(|correction| is_settled(correction.place)) {
            judge(correction.place, correction.holds, 1.0);
        }
        verdicts.into_values().collect()
    }
}
