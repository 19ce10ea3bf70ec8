//! The steps of training, without any of the bookkeeping around them.

use rayon::prelude::*;

use crate::data::Dataset;
use crate::data::batch::{Batch, Layout};
use crate::data::sampler::Sampler;
use crate::network::{Network, Shard};
use crate::recipe::{Schedule, Training};
use crate::{Error, Event, Point, Recipe, Result};

pub(crate) struct Stepper<'a> {
    recipe: &'a Recipe,
    dataset: &'a Dataset,
    layouts: Vec<Layout>,
    sampler: Sampler<'a>,
    pub(crate) steps: usize,
}

impl<'a> Stepper<'a> {
    pub(crate) fn new(recipe: &'a Recipe, dataset: &'a Dataset) -> Self {
        let sampler = Sampler::new(recipe, &dataset.streams);
        let steps = (recipe.training.epochs * sampler.runs_per_epoch() as f64
            / recipe.training.runs as f64)
            .ceil()
            .max(1.0) as usize;
        Self {
            recipe,
            dataset,
            layouts: Layout::all(recipe, dataset.alphabet.size()),
            sampler,
            steps,
        }
    }

    /// Training text that sets the int8 scales.
    pub(crate) fn sample(&mut self) -> Batch {
        const GAPS: usize = 16_384;
        let mut undropped = self.recipe.clone();
        undropped.embedding.values_mut().for_each(|table| table.dropout = 0.0);
        let batch = Batch::sample(
            &undropped,
            self.dataset,
            &self.layouts,
            &self.sampler.draws(0..GAPS / undropped.training.run_length),
        );
        Batch { dropout_seed: None, ..batch }
    }

    /// Takes the step with this number, from 1. Returns its summed loss and its labelled gaps.
    pub(crate) fn step(
        &mut self,
        network: &mut Network,
        step: usize,
        shards: usize,
        history: &[Point],
    ) -> Result<(f64, usize)> {
        let runs = self.recipe.training.runs;
        let draws = self.sampler.draws((step - 1) * runs..step * runs);
        let differentiate = |draws| {
            network.differentiate(
                self.recipe,
                Batch::sample(self.recipe, self.dataset, &self.layouts, draws),
            )
        };
        let mut shards: Vec<Shard> =
            draws.par_chunks(runs.div_ceil(shards)).map(differentiate).collect();
        network.update(self.recipe, step, self.pace(step, history), &mut shards);
        let loss: f64 = shards.iter().map(|shard| shard.loss).sum();
        let gaps = shards.iter().map(|shard| shard.labelled).sum();
        if loss.is_finite() { Ok((loss, gaps)) } else { Err(Error::Diverged { step }) }
    }

    /// What is reported when training starts, or goes on, after `step`.
    pub(crate) fn started(&self, step: usize) -> Event<'static> {
        let Training { runs, run_length, .. } = self.recipe.training;
        Event::Started { step, steps: self.steps, gaps_per_step: runs * run_length }
    }

    pub(crate) fn is_evaluated(&self, step: usize) -> bool {
        step.is_multiple_of(self.steps.div_ceil(self.recipe.training.evaluations))
            || step == self.steps
    }

    /// The figures of an evaluation, from a summed loss and its labelled gaps.
    pub(crate) fn point(&self, step: usize, (loss, gaps): (f64, usize), score: f64) -> Point {
        let epoch = self.recipe.training.epochs * step as f64 / self.steps as f64;
        Point { step, epoch, loss: loss / gaps.max(1) as f64, score }
    }

    /// The share of the recipe's learning rates that applies at a step.
    fn pace(&self, step: usize, history: &[Point]) -> f32 {
        const AFTER_NO_GAIN: f32 = 0.7;
        let is_no_gain = |&index: &usize| {
            history[..index].iter().any(|earlier| earlier.score >= history[index].score)
        };
        let pace = match self.recipe.training.schedule {
            _ if self.recipe.training.epochs == 0.0 => 0.0,
            Schedule::Linear => (self.steps + 1 - step) as f32 / self.steps as f32,
            Schedule::Plateau => {
                AFTER_NO_GAIN.powi((0..history.len()).filter(is_no_gain).count() as i32)
            }
        };
        let warm_up = (self.steps / 50).clamp(1, 200);
        pace.min(step as f32 / warm_up as f32)
    }
}
