//! Runs a float network behind the library's rules and decoders.

use judou::Kernel;
use judou::internals::{Evidence, Scorer, Scores, sequences};

use super::Network;
use crate::data::batch::Batch;

impl Scorer for Network {
    fn score(&self, _kernel: Kernel, evidence: Evidence<'_>, scores: &mut Scores) {
        const LANES: usize = 24;
        let (reach, layouts) = (self.shape.family.reach(), self.layouts());
        for group in sequences(evidence.symbols).chunks(LANES) {
            let mut batch =
                Batch::blank(layouts.len(), group[0].units.len() + 2 * reach, group.len());
            for (lane, sequence) in group.iter().enumerate() {
                batch.fill(
                    lane,
                    &layouts,
                    evidence,
                    sequence.units.start - reach..sequence.units.end + reach,
                    |_| true,
                );
                // The int8 network starts blank where a long line was cut, as it does at an edge.
                batch.edges[lane] = true;
                batch.edges[(sequence.units.len() + reach) * group.len() + lane] = true;
            }
            let found = super::values(self.infer(&batch).scores);
            let classes = found.len() / batch.scored(reach).len();
            for (lane, sequence) in group.iter().enumerate() {
                for gap in sequence.gaps.clone() {
                    let row = &found
                        [((gap - sequence.units.start) * group.len() + lane) * classes..]
                        [..classes];
                    row.iter()
                        .enumerate()
                        .for_each(|(class, &score)| scores.class_mut(class)[gap] = score);
                }
            }
        }
    }
}
