//! Tag sets, which label units in place of gaps, and the one decoder that turns them into margins.
//!
//! A unit's tag is scored at the gap before it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::gaps::{CUT, JOIN};
use crate::model::archive::{Archive, ArchiveWriter};
use crate::network::Scores;

const TENSOR: &str = "transitions";

/// The most tags in a set.
pub const MOST_TAGS: usize = 6;
/// The score of what cannot be. It is finite, so that differences of scores stay numbers.
pub const IMPOSSIBLE: f32 = -1e9;

/// A way of telling a unit's place in its word or sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TagSet {
    /// Single, beginning, middle, end.
    Bmes,
    /// Single, beginning, middle, end, and the two places before the end.
    Six,
}

const SINGLE: usize = 0;
const BEGINNING: usize = 1;
const MIDDLE: usize = 2;
const END: usize = 3;
const SECOND_LAST: usize = 4;
const THIRD_LAST: usize = 5;

impl TagSet {
    /// The number of tags.
    pub fn count(self) -> usize {
        if self == Self::Bmes { END + 1 } else { THIRD_LAST + 1 }
    }

    /// Whether a boundary stands before a unit with this tag.
    pub fn starts(tag: usize) -> bool {
        matches!(tag, SINGLE | BEGINNING)
    }

    /// Whether one stands after it.
    pub fn ends(tag: usize) -> bool {
        matches!(tag, SINGLE | END)
    }

    /// Whether `next` can follow `tag`.
    pub fn allows(self, tag: usize, next: usize) -> bool {
        match (self, tag) {
            (_, SINGLE | END) => Self::starts(next),
            (Self::Bmes, _) | (_, BEGINNING) => !Self::starts(next),
            (_, MIDDLE) => matches!(next, MIDDLE | THIRD_LAST),
            (_, THIRD_LAST) => next == SECOND_LAST,
            _ => next == END,
        }
    }
}

/// A tag set with a score for each tag after each other.
#[derive(Clone, Debug)]
pub struct Chain {
    /// The tags.
    pub tags: TagSet,
    /// By the earlier tag, then the later. A pair that the set forbids scores [`IMPOSSIBLE`].
    pub transitions: [[f32; MOST_TAGS]; MOST_TAGS],
}

impl Chain {
    /// Takes a row of `transitions` for each tag.
    pub fn new(tags: TagSet, transitions: &[f32]) -> Self {
        let count = tags.count();
        let score =
            |tag: usize, next: usize| match tag < count && next < count && tags.allows(tag, next) {
                true => transitions[tag * count + next],
                false => IMPOSSIBLE,
            };
        Self {
            tags,
            transitions: std::array::from_fn(|tag| std::array::from_fn(|next| score(tag, next))),
        }
    }

    pub(crate) fn read(archive: &Archive, tags: TagSet) -> Result<Self> {
        let (transitions, shape) = archive.tensor::<f32, 2>(TENSOR)?;
        let is_sound =
            shape == [tags.count(); 2] && transitions.iter().all(|score| score.is_finite());
        archive.require(is_sound, "the transitions do not fit the tags")?;
        Ok(Self::new(tags, &transitions))
    }

    /// Adds the transitions to a model file.
    pub fn write(&self, writer: &mut ArchiveWriter) {
        let count = self.tags.count();
        let rows: Vec<f32> =
            self.transitions[..count].iter().flat_map(|row| &row[..count]).copied().collect();
        writer.add(TENSOR, &[count, count], &rows);
    }

    /// Viterbi in both directions over one line. Each free gap gets the lead of the best path with
    /// a boundary there over the best without, so the positive margins spell the best path of all.
    pub fn add_margins(&self, scores: &Scores, line: Range<usize>, margins: &mut [f32]) {
        type Row = [f32; MOST_TAGS];
        let best = |scores: &mut dyn Iterator<Item = f32>| scores.fold(IMPOSSIBLE, f32::max);
        let emissions: Vec<Row> = line
            .clone()
            .map(|unit| {
                let before = if unit == line.start { CUT } else { margins[unit] };
                let after = if unit + 1 == line.end { CUT } else { margins[unit + 1] };
                let fits =
                    |margin: f32, is_boundary: bool| margin != if is_boundary { JOIN } else { CUT };
                std::array::from_fn(|tag| {
                    match tag < self.tags.count()
                        && fits(before, TagSet::starts(tag))
                        && fits(after, TagSet::ends(tag))
                    {
                        true => scores.class(tag)[unit],
                        false => IMPOSSIBLE,
                    }
                })
            })
            .collect();
        // Each row is measured from its best, which keeps long lines precise.
        let levelled = |row: Row| {
            let top = best(&mut row.into_iter());
            row.map(|score| score - top)
        };
        let mut forward: Vec<Row> = Vec::with_capacity(line.len());
        for emission in &emissions {
            let reach = |next: usize| {
                forward.last().map_or(0.0, |last: &Row| {
                    best(&mut (0..MOST_TAGS).map(|tag| last[tag] + self.transitions[tag][next]))
                })
            };
            forward.push(levelled(std::array::from_fn(|next| reach(next) + emission[next])));
        }
        let mut backward: Row = [0.0; MOST_TAGS];
        for index in (1..line.len()).rev() {
            let through = |starts: bool| {
                best(
                    &mut (0..MOST_TAGS)
                        .filter(|&tag| TagSet::starts(tag) == starts)
                        .map(|tag| forward[index][tag] + backward[tag]),
                )
            };
            margins[line.start + index] += through(true) - through(false);
            let onward = |tag: usize| {
                best(&mut (0..MOST_TAGS).map(|next| {
                    self.transitions[tag][next] + emissions[index][next] + backward[next]
                }))
            };
            backward = levelled(std::array::from_fn(onward));
        }
    }
}
