//! Segmentation as a proofreader sees it.

use super::{Scratch, Segmenter};
use crate::proofread::{Correction, Verdict};
use crate::text::kind::Kind;

impl Segmenter {
    /// A verdict on each gap between two characters that are not whitespace.
    pub(crate) fn review(&self, passage: &str, corrections: &[Correction<'_>]) -> Vec<Verdict> {
        let mut scratch = Scratch::default();
        scratch.units.read(passage, self.model.alphabet());
        let kinds = scratch.units.kinds.clone();
        let is_open = |gap: usize| !kinds[gap - 1..=gap].contains(&Kind::Space);
        let mut settled = Correction::boundaries(corrections, &scratch.units);
        settled.retain(|&(gap, _)| is_open(gap));
        self.decide(passage, &settled, &mut scratch);
        let verdict = |gap: usize| {
            let place = scratch.units.offsets[gap].character as usize;
            Verdict::of_margin(place..place, scratch.margins[gap])
        };
        scratch.units.inner().filter(|&gap| is_open(gap)).map(verdict).collect()
    }
}
