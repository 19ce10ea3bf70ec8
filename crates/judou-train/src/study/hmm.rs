//! The hidden Markov model: tags follow each other, and each gives out a character.

use judou::internals::{Evidence, Parts, Scorer, Scores};
use judou::{Card, Kernel, Model, TagSet};

use crate::Recipe;
use crate::data::Dataset;
use crate::data::tag_counts::TagCounts;

/// For each tag, the log probability of each symbol.
struct Emissions(Vec<Vec<f32>>);

impl Scorer for Emissions {
    fn score(&self, _kernel: Kernel, evidence: Evidence<'_>, scores: &mut Scores) {
        for (tag, emissions) in self.0.iter().enumerate() {
            scores
                .class_mut(tag)
                .iter_mut()
                .zip(evidence.symbols)
                .for_each(|(score, &symbol)| *score = emissions[usize::from(symbol)]);
        }
    }
}

pub(super) fn model(recipe: &Recipe, dataset: &Dataset) -> Model {
    let tags = recipe.network.tags.unwrap_or(TagSet::Bmes);
    let counts = TagCounts::new(dataset, recipe.job, tags);
    Model::from_parts(Parts {
        card: Card { tags: Some(tags), ..recipe.card() },
        alphabet: dataset.alphabet.clone(),
        lexicon: None,
        terms: Vec::new(),
        scorer: Box::new(Emissions(counts.emissions())),
        chain: Some(counts.chain(1.0, 0.0)),
    })
}
