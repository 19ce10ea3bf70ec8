//! Which text each step sees. It follows from the seed and the step, so resuming needs no state.

use std::ops::Range;

use fastrand::Rng;

use super::Stream;
use crate::recipe::Recipe;

/// Where a run starts, and the seed of all that is random about it.
#[derive(Clone, Copy)]
pub(crate) struct Draw {
    pub(super) stream: u32,
    pub(super) start: u32,
    pub(super) seed: u64,
}

/// Goes over every stream `weight` times an epoch, in shuffled runs.
pub(crate) struct Sampler<'a> {
    recipe: &'a Recipe,
    streams: &'a [Stream],
    epoch: usize,
    draws: Vec<Draw>,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(recipe: &'a Recipe, streams: &'a [Stream]) -> Self {
        let mut sampler = Self { recipe, streams, epoch: 0, draws: Vec::new() };
        sampler.shuffle(0);
        sampler
    }

    pub(crate) fn runs_per_epoch(&self) -> usize {
        self.draws.len()
    }

    /// The runs with these numbers, counted from the start of training.
    pub(crate) fn draws(&mut self, numbers: Range<usize>) -> Vec<Draw> {
        let draw = |number: usize| {
            if number / self.runs_per_epoch() != self.epoch {
                self.shuffle(number / self.runs_per_epoch());
            }
            self.draws[number % self.runs_per_epoch()]
        };
        numbers.map(draw).collect()
    }

    fn shuffle(&mut self, epoch: usize) {
        let mut random =
            Rng::with_seed(Rng::with_seed(self.recipe.seed).u64(..) ^ epoch as u64).fork();
        self.epoch = epoch;
        self.draws.clear();
        for (stream, number) in self.streams.iter().zip(0..) {
            let length = stream.symbols.len();
            let count = (length as f64 * stream.weight / self.recipe.training.run_length as f64)
                .ceil() as usize;
            let shift = random.usize(..length);
            let start = |run: usize| ((shift + run * length / count) % length) as u32;
            self.draws.extend((0..count).map(|run| Draw {
                stream: number,
                start: start(run),
                seed: random.u64(..),
            }));
        }
        random.shuffle(&mut self.draws);
    }
}
