//! From a gap's scores to probabilities, and to its mark.

use crate::marks::{Group, MARKS, is_break};
use crate::network::Scores;

/// The marks that can end a line.
pub(super) const STOPS: [char; 3] = ['。', '？', '！'];

/// The probability of each class of a group.
pub(super) fn probabilities(scores: &Scores, group: Group, gap: usize) -> [f32; MARKS.len() + 1] {
    let score = |class: usize| scores.class(class)[gap];
    let top = group.classes().map(score).fold(f32::MIN, f32::max);
    let mut shares = [0.0; MARKS.len() + 1];
    shares
        .iter_mut()
        .zip(group.classes())
        .for_each(|(share, class)| *share = (score(class) - top).exp());
    let total: f32 = shares.iter().sum();
    shares.map(|share| share / total)
}

/// The probability of no mark at a gap, then that of each of [`MARKS`].
#[derive(Clone, Copy)]
pub(super) struct Odds(pub(super) [f32; MARKS.len() + 1]);

impl Odds {
    /// The odds where every break is a full stop.
    pub(super) fn of_break(of_break: f32) -> Self {
        Self(std::array::from_fn(|class| match class.checked_sub(1) {
            None => 1.0 - of_break,
            Some(index) => {
                if MARKS[index] == '。' {
                    of_break
                } else {
                    0.0
                }
            }
        }))
    }

    /// The odds once it is known that the gap has a mark that passes `test`.
    pub(super) fn given(self, test: impl Fn(char) -> bool) -> Self {
        let kept: [f32; MARKS.len() + 1] =
            std::array::from_fn(|class| match class.checked_sub(1).map(|index| MARKS[index]) {
                // The floor leaves a full stop when the network gives every stop nothing at all.
                Some(mark) if test(mark) => self.0[class] + if mark == '。' { 1e-20 } else { 0.0 },
                _ => 0.0,
            });
        let total: f32 = kept.iter().sum();
        Self(kept.map(|share| share / total))
    }

    fn marks(self) -> impl Iterator<Item = (char, f32)> {
        MARKS.into_iter().zip(self.0.into_iter().skip(1))
    }

    pub(super) fn of(self, test: impl Fn(char) -> bool) -> f32 {
        self.marks().filter(|&(mark, _)| test(mark)).map(|(_, share)| share).sum::<f32>().min(1.0)
    }

    /// The likeliest break if breaks reach `threshold`, or else 、 if that does.
    pub(super) fn mark(self, threshold: f32) -> Option<char> {
        let (of_break, of_list) = (self.of(is_break), self.of(|mark| !is_break(mark)));
        if of_break >= threshold && of_break >= of_list {
            self.marks()
                .filter(|&(mark, _)| is_break(mark))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(mark, _)| mark)
        } else {
            (of_list >= threshold).then_some('、')
        }
    }
}
