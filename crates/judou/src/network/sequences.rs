//! The stretches of a text that a recurrent network reads from a blank state.

use std::ops::Range;

use crate::text::alphabet::Symbol;
use crate::text::units::lines;

/// The most gaps that one sequence scores.
const LONGEST: usize = 480;
/// The units that a sequence reads beyond its gaps, where it is part of a longer line.
const OVERLAP: usize = 32;

/// A line, or part of a long one.
pub struct Sequence {
    /// The units that it reads.
    pub units: Range<usize>,
    /// The gaps that it scores. A line's first and last lie beside an edge.
    pub gaps: Range<usize>,
}

/// The sequences of a text, longest first, so that those that run in lockstep end together.
pub fn sequences(symbols: &[Symbol]) -> Vec<Sequence> {
    let mut sequences = Vec::new();
    for line in lines(symbols) {
        let gaps = line.len() + 1;
        let length = gaps.div_ceil(gaps.div_ceil(LONGEST));
        sequences.extend((line.start..=line.end).step_by(length).map(|first| Sequence {
            units: first.saturating_sub(OVERLAP).max(line.start)
                ..(first + length + OVERLAP).min(line.end),
            gaps: first..(first + length).min(line.end + 1),
        }));
    }
    sequences.sort_by_key(|sequence| std::cmp::Reverse(sequence.units.len()));
    sequences
}
