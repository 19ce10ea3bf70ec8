//! Spacing as a proofreader sees it.

use super::bare::Bare;
use super::{Scratch, Spacer};
use crate::proofread::{Correction, Verdict};

impl Spacer {
    /// A verdict on each gap whose whitespace is not layout.
    pub(crate) fn review(&self, passage: &str, corrections: &[Correction<'_>]) -> Vec<Verdict> {
        let mut scratch = Scratch::default();
        self.decide(passage, corrections, &mut scratch);
        let Bare { units, spaces, margins, fixed, .. } = &scratch.bare;
        let verdict = |gap: usize| {
            let (end, given) = (units.offsets[gap].character as usize, spaces[gap] as usize);
            let mut verdict = Verdict::of_margin(end - given..end, margins[gap]);
            if !self.reset {
                verdict.holds = verdict.holds.repeat(given.max(1));
            }
            verdict
        };
        units.inner().filter(|&gap| !fixed[gap]).map(verdict).collect()
    }
}
