//! Turns the network in training into a model, and scores that on the development sets.

use std::collections::BTreeMap;

use judou::internals::{ArchiveWriter, Parts, write_terms};
use judou::{Card, Model};
use rayon::prelude::*;

use crate::corpus::Corpus;
use crate::data::batch::Batch;
use crate::data::{Dataset, DevSet};
use crate::network::{Network, stored};
use crate::{Recipe, Result, eval};

pub(crate) struct Snapshot<'a> {
    pub(crate) recipe: &'a Recipe,
    pub(crate) dataset: &'a Dataset,
    pub(crate) sample: Batch,
}

impl Snapshot<'_> {
    /// The tensors of the model's file, and the model that they load as.
    pub(crate) fn take(&self, network: &Network) -> Result<(ArchiveWriter, Model)> {
        let mut writer = ArchiveWriter::default();
        self.dataset.alphabet.write(&mut writer);
        self.dataset.lexicon.iter().for_each(|lexicon| lexicon.write(&mut writer));
        write_terms(&self.dataset.terms, &mut writer);
        network.for_inference(self.recipe).export(&self.sample, &mut writer);
        let bytes = writer.clone().finish(&self.recipe.card())?;
        Ok((writer, stored::model_of(&bytes)?))
    }

    /// The model's file, and the score of that very file.
    pub(crate) fn export(&self, network: &Network) -> Result<(Vec<u8>, f64)> {
        let (writer, model) = self.take(network)?;
        let (scores, mean) = self.scores(&model)?;
        Ok((writer.finish(&Card { scores, ..self.recipe.card() })?, mean))
    }

    pub(crate) fn float_score(&self, network: &Network) -> Result<f64> {
        let network = network.for_inference(self.recipe);
        let Dataset { alphabet, lexicon, terms, .. } = self.dataset;
        let model = Model::from_parts(Parts {
            card: self.recipe.card(),
            alphabet: alphabet.clone(),
            lexicon: lexicon.clone(),
            terms: terms.clone(),
            chain: network.chain(),
            scorer: Box::new(network),
        });
        Ok(self.scores(&model)?.1)
    }

    /// The score on each development set, and their weighted mean.
    fn scores(&self, model: &Model) -> Result<(BTreeMap<String, f64>, f64)> {
        let sets = &self.dataset.dev;
        let score = |set: &DevSet| {
            let split_names = set.source.split_names;
            let found = eval::output(model, split_names, &set.corpus.bare_text())?;
            eval::f1(
                self.recipe.job,
                &set.corpus,
                split_names,
                &Corpus::of_output(&found, self.recipe.job),
            )
        };
        let scores: Vec<f64> = sets.par_iter().map(score).collect::<Result<_>>()?;
        let total: f64 =
            sets.iter().zip(&scores).map(|(set, score)| set.source.weight * score).sum();
        let mean = total / sets.iter().map(|set| set.source.weight).sum::<f64>();
        Ok((sets.iter().map(|set| set.name.clone()).zip(scores).collect(), mean))
    }
}
