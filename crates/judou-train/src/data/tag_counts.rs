//! How often each tag follows another, and each symbol has a tag, in the training text.

use judou::internals::{Chain, lines};
use judou::{Job, TagSet};

use super::Dataset;
use super::batch::Batch;
use crate::network::chain_loss::tag_labels;

pub(crate) struct TagCounts {
    tags: TagSet,
    /// By the earlier tag, then the later.
    pairs: Vec<f32>,
    /// By the tag, then the symbol.
    symbols: Vec<Vec<f32>>,
}

impl TagCounts {
    /// Units whose tag is in doubt are not counted. Every count starts from one half.
    pub(crate) fn new(dataset: &Dataset, job: Job, tags: TagSet) -> Self {
        let count = tags.count();
        let mut counts = Self {
            tags,
            pairs: vec![0.5; count * count],
            symbols: vec![vec![0.5; dataset.alphabet.size()]; count],
        };
        for stream in &dataset.streams {
            for line in lines(&stream.symbols) {
                let mut batch = Batch::blank(0, line.len() + 2, 1);
                batch.edges[1..=line.len()].fill(false);
                batch.labels = stream.labels[line.start - 1..=line.end]
                    .iter()
                    .map(|label| label.for_tags(job))
                    .collect();
                let labels = tag_labels(tags, &batch, 1..line.len() + 1);
                let known = labels.iter().map(|label| label.only_among(0..count));
                let mut before = None;
                for (tag, &symbol) in known.zip(&stream.symbols[line]) {
                    tag.into_iter().for_each(|tag| counts.symbols[tag][usize::from(symbol)] += 1.0);
                    before.zip(tag).into_iter().for_each(|(before, tag): (usize, usize)| {
                        counts.pairs[before * count + tag] += 1.0
                    });
                    before = tag;
                }
            }
        }
        counts
    }

    /// `alpha` times the log probability of each transition, plus `beta` for each word or sentence.
    pub(crate) fn transitions(&self, alpha: f32, beta: f32) -> Vec<f32> {
        let rows = self.pairs.chunks_exact(self.tags.count()).enumerate();
        rows.flat_map(|(tag, row)| {
            log_shares(row)
                .into_iter()
                .map(move |share| alpha * share + beta * f32::from(TagSet::ends(tag)))
        })
        .collect()
    }

    pub(crate) fn chain(&self, alpha: f32, beta: f32) -> Chain {
        Chain::new(self.tags, &self.transitions(alpha, beta))
    }

    /// For each tag, the log probability of each symbol.
    pub(crate) fn emissions(&self) -> Vec<Vec<f32>> {
        self.symbols.iter().map(|counts| log_shares(counts)).collect()
    }
}

pub(crate) fn log_shares(counts: &[f32]) -> Vec<f32> {
    let total: f32 = counts.iter().sum();
    counts.iter().map(|count| (count / total).ln()).collect()
}
