//! User words in Classical Chinese: names and terms that no mark may part.

use std::ops::Range;

use super::bare::Given;
use super::odds::probabilities;
use crate::marks::Group;
use crate::network::Scores;
use crate::text::units::MARGIN;

/// The probability of a mark from which a word's characters are taken to meet by chance.
const SURE: f32 = 0.98;

/// Seals the gaps inside each word. Without `scores` for marks, every occurrence counts.
pub(super) fn seal(
    words: impl Iterator<Item = Range<usize>>,
    scores: Option<&Scores>,
    given: &mut [Given],
) {
    let is_parted = |gap: usize| {
        scores.is_some_and(|scores| probabilities(scores, Group::Mark, gap)[0] < 1.0 - SURE)
    };
    for word in words {
        let gaps = &given[MARGIN..=given.len() - MARGIN];
        let up_to = |unit: usize| MARGIN + gaps.partition_point(|given| given.units.start <= unit);
        let inside = up_to(word.start)..up_to(word.end - 1);
        if !inside.clone().any(is_parted) {
            given[inside].iter_mut().for_each(|given| given.is_sealed = true);
        }
    }
}
