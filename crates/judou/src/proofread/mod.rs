//! Proofreading: what a tool puts in each gap and how sure it is, once a person has settled some.
//!
//! A place is the number of characters (code points) before it.

mod corpus;
mod document;

use std::collections::BTreeMap;
use std::ops::Range;

pub use self::document::Document;
use crate::gaps::certainty;
use crate::marks::Gap;
use crate::text::pieces;
use crate::text::units::Units;
use crate::{Error, Job, Result, Tool};

/// Short enough to be decoded again at each keystroke.
const PASSAGE_BYTES: usize = 6 << 10;
/// What a cut looks at to each side. All cuts are found when a book is opened, so this is small.
const CONTEXT_BYTES: usize = 224;
/// Below this confidence a gap is worth a person's look.
const DOUBTFUL: f32 = 0.7;

/// What a person has put at some places: nothing, a space, or marks.
#[derive(Clone, Debug, Default)]
pub struct Corrections(BTreeMap<usize, String>);

#[derive(Clone, Copy)]
pub(crate) struct Correction<'a> {
    pub(crate) place: usize,
    pub(crate) holds: &'a str,
}

/// What goes into one gap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The text's own spaces in the gap, which only `space` replaces. The range ends at its place.
    pub replaces: Range<usize>,
    /// Nothing, spaces or marks.
    pub holds: String,
    /// The probability that it is right; for a mark, that there is a break. 1 for a correction.
    pub confidence: f32,
}

impl Corrections {
    /// Fails if one holds what `job` never puts in a gap.
    pub fn new(job: Job, places: BTreeMap<usize, String>) -> Result<Self> {
        const MOST_MARKS: usize = 6;
        let is_possible = |holds: &str| match job {
            Job::Segment | Job::Space => matches!(holds, "" | " "),
            Job::Punctuate => {
                holds.chars().count() <= MOST_MARKS
                    && holds.chars().all(|mark| Gap::default().take(mark))
            }
        };
        match places.iter().find(|(_, holds)| !is_possible(holds)) {
            Some((&place, _)) => Err(Error::Correction { place, job }),
            None => Ok(Self(places)),
        }
    }

    fn within(&self, places: Range<usize>, origin: usize) -> Vec<Correction<'_>> {
        let found = self.0.range(places);
        found.map(|(place, holds)| Correction { place: place - origin, holds }).collect()
    }
}

impl Correction<'_> {
    /// The gap of each correction that has one, and whether it is a boundary.
    pub(crate) fn boundaries(corrections: &[Self], units: &Units) -> Vec<(usize, bool)> {
        let settled = |own: &Self| Some((units.gap_after(own.place)?, !own.holds.is_empty()));
        corrections.iter().filter_map(settled).collect()
    }
}

impl Verdict {
    pub(crate) fn of_margin(replaces: Range<usize>, margin: f32) -> Self {
        let holds = if margin > 0.0 { " " } else { "" }.to_owned();
        Self { replaces, holds, confidence: certainty(margin) }
    }

    /// Whether a person should look at it.
    pub fn is_doubtful(&self) -> bool {
        self.confidence < DOUBTFUL
    }
}

impl Tool {
    /// `text` in stretches that can be reviewed alone: whole lines, or parts of a long one that end
    /// with a word or a sentence.
    pub fn passages<'a>(&self, mut text: &'a str) -> impl Iterator<Item = &'a str> {
        let boundaries = move |sample: &str| match self {
            Self::Segmenter(segmenter) => segmenter.boundaries(sample),
            Self::Spacer(spacer) => spacer.boundaries(sample),
            Self::Punctuator(punctuator) => punctuator.boundaries(sample),
        };
        std::iter::from_fn(move || {
            let mut length = match text.len() {
                0..=PASSAGE_BYTES => text.len(),
                _ => pieces::first_cut(text, PASSAGE_BYTES - 2, CONTEXT_BYTES, boundaries),
            };
            length +=
                usize::from(text[..length].ends_with('\r') && text[length..].starts_with('\n'));
            let passage;
            (passage, text) = text.split_at(length);
            (length > 0).then_some(passage)
        })
    }

    /// The verdicts on a text, in order, but for those that surely leave a gap empty. The network
    /// decides around the corrections. One at a place that is no gap is ignored.
    pub fn review(&self, text: &str, corrections: &Corrections) -> Vec<Verdict> {
        let (mut verdicts, mut origin, mut last) = (Vec::new(), 0, '\n');
        for passage in self.passages(text) {
            let end = origin + passage.chars().count();
            let is_glued = !last.is_whitespace() && !passage.starts_with(char::is_whitespace);
            if is_glued && self.job() != Job::Punctuate {
                verdicts.push(Verdict::of_margin(origin..origin, f32::INFINITY));
            }
            let ends_with = passage.chars().next_back().unwrap_or(last);
            // Where a line is cut, the place belongs to the sentence that ends there.
            let first = origin + usize::from(!last.is_whitespace());
            let own =
                corrections.within(first..end + usize::from(!ends_with.is_whitespace()), origin);
            let found = match self {
                Self::Segmenter(segmenter) => segmenter.review(passage, &own),
                Self::Spacer(spacer) => spacer.review(passage, &own),
                Self::Punctuator(punctuator) => punctuator.review(passage, &own),
            };
            let is_news = |verdict: &Verdict| {
                verdict.is_doubtful() || !verdict.holds.is_empty() || !verdict.replaces.is_empty()
            };
            verdicts.extend(found.into_iter().filter(is_news).map(|verdict| Verdict {
                replaces: origin + verdict.replaces.start..origin + verdict.replaces.end,
                ..verdict
            }));
            (origin, last) = (end, ends_with);
        }
        verdicts
    }
}
