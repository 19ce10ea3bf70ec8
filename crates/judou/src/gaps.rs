//! Boundaries as margins: for each gap, the log odds that it is one.
//!
//! Rules and user words write infinite margins, so one array carries evidence and constraints alike.

use crate::network::Scores;

/// The margin of a gap that a rule closes.
pub(crate) const JOIN: f32 = f32::NEG_INFINITY;
/// The margin of a gap that a rule opens.
pub(crate) const CUT: f32 = f32::INFINITY;

/// What stands in a gap between words. A network scores the classes in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapClass {
    /// Nothing: the word goes on.
    Inside,
    /// A boundary between words.
    Boundary,
    /// The gap between a surname and a given name, which only `segment` models score.
    Name,
}

/// Adds the network's opinion to `margins`, which hold 0, [`JOIN`] or [`CUT`].
#[inline(always)]
pub(crate) fn add_margins(scores: &Scores, split_names: bool, margins: &mut [f32]) {
    let (inside, boundary) =
        (scores.padded(GapClass::Inside as usize), scores.padded(GapClass::Boundary as usize));
    let name = match scores.classes() > GapClass::Name as usize {
        true => scores.padded(GapClass::Name as usize),
        false if split_names => boundary,
        false => inside,
    };
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    for (margin, ((&inside, &boundary), &name)) in
        margins.iter_mut().zip(inside.iter().zip(boundary).zip(name))
    {
        *margin += if split_names {
            larger(boundary, name) - inside
        } else {
            boundary - larger(inside, name)
        };
    }
}

/// Overrules the margins of the gaps that a person has decided.
#[inline(always)]
pub(crate) fn settle(settled: &[(usize, bool)], margins: &mut [f32]) {
    for &(gap, is_boundary) in settled {
        margins[gap] = if is_boundary { CUT } else { JOIN };
    }
}

/// The probability that the decision taken at a gap with this margin is right.
pub(crate) fn certainty(margin: f32) -> f32 {
    /// From here on the answer rounds to 1, and most margins lie beyond it.
    const CERTAIN: f32 = 10.0;
    if margin.abs() > CERTAIN { 1.0 } else { probability(margin.abs()) }
}

/// The probability of a boundary at a gap with this margin.
pub(crate) fn probability(margin: f32) -> f32 {
    1.0 / (1.0 + (-margin).exp())
}
