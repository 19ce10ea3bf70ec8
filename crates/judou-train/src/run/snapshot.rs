//! Turns the network in training into a model, and scores that on the development sets.

use std::collections::BTreeMap;

use judou::internals::{ArchiveWriter, Parts};
use judou::{Card, Job, Model, Punctuator, Segmenter, Spacer};
use rayon::prelude::*;

use crate::data::batch::Batch;
use crate::data::{Dataset, DevSet};
use crate::eval::{marks, words};
use crate::network::Network;
use crate::{Recipe, Result};

pub(crate) struct Snapshot<'a> {
    pub(crate) recipe: &'a Recipe,
    pub(crate) dataset: &'a Dataset,
    pub(crate) sample: Batch,
}

impl Snapshot<'_> {
    /// The model's file, and the score of that very file.
    pub(crate) fn export(&self, network: &Network) -> Result<(Vec<u8>, f64)> {
        let mut writer = ArchiveWriter::default();
        self.dataset.alphabet.write(&mut writer);
        self.dataset.lexicon.iter().for_each(|lexicon| lexicon.write(&mut writer));
        network.for_inference(self.recipe).export(&self.sample, &mut writer);
        let (scores, mean) =
            self.scores(&Model::from_bytes(&writer.clone().finish(&self.recipe.card())?)?)?;
        Ok((writer.finish(&Card { scores, ..self.recipe.card() })?, mean))
    }

    pub(crate) fn float_score(&self, network: &Network) -> Result<f64> {
        let network = network.for_inference(self.recipe);
        let Dataset { alphabet, lexicon, .. } = self.dataset;
        Ok(self
            .scores(&Model::from_parts(Parts {
                card: self.recipe.card(),
                alphabet: alphabet.clone(),
                lexicon: lexicon.clone(),
                chain: network.chain(),
                scorer: Box::new(network),
            }))?
            .1)
    }

    /// The score on each development set, and their weighted mean.
    fn scores(&self, model: &Model) -> Result<(BTreeMap<String, f64>, f64)> {
        let sets = &self.dataset.dev;
        let score = |set: &DevSet| {
            let found = match self.recipe.job {
                Job::Segment => words::segment_all(
                    &Segmenter::new(model.clone())?.split_names(set.source.split_names),
                    &set.corpus,
                ),
                Job::Space => words::space_all(&Spacer::new(model.clone())?, &set.corpus),
                Job::Punctuate => {
                    return Ok(
                        marks::score_model(&set.corpus, &Punctuator::new(model.clone())?)?.break_f1
                    );
                }
            };
            Ok(words::score(&set.corpus, set.source.split_names, &found, None)?.f1)
        };
        let scores: Vec<f64> = sets.par_iter().map(score).collect::<Result<_>>()?;
        let total: f64 =
            sets.iter().zip(&scores).map(|(set, score)| set.source.weight * score).sum();
        let mean = total / sets.iter().map(|set| set.source.weight).sum::<f64>();
        Ok((sets.iter().map(|set| set.name.clone()).zip(scores).collect(), mean))
    }
}
