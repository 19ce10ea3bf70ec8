//! The training in an adaptation. It is short, so it has no checkpoints.

use judou::internals::{Archive, ArchiveWriter, GapClass};
use judou::{Entry, Job};

use super::held_out::HeldOut;
use super::settings::Teaching;
use crate::corpus::{Corpus, Label, marked};
use crate::data::Dataset;
use crate::network::Network;
use crate::run::snapshot::Snapshot;
use crate::run::stepper::Stepper;
use crate::{Device, Event, Recipe, Result};

/// Training stops after this many evaluations below the best.
const PATIENCE: usize = 5;
/// Beside labelled text, a model's own labels may be this much of what it sees.
const SELF_LABELLED_SHARE: f64 = 0.2;
/// The weights that are scored and kept are a running mean, which is as calm halfway as at the end.
/// It is updated this often in a run, by this share.
const AVERAGING: (usize, f32) = (100, 0.1);
/// A fixed number, so that the same input gives the same model on any number of cores.
const SHARDS: usize = 2;

/// Returns the best weights, unless there is no text or none beat the score beside `held_out`.
pub(super) fn fit(
    recipe: &Recipe,
    start: Archive,
    terms: Vec<Entry>,
    teaching: Teaching,
    held_out: Option<(&HeldOut, f64)>,
    mut report: impl FnMut(Event<'_>),
) -> Result<Option<ArchiveWriter>> {
    let train = weighted(teaching, recipe.job);
    if train.is_empty() {
        return Ok(None);
    }
    let mut dataset = Dataset { terms, ..Dataset::extending(start, recipe, train)? };
    if recipe.job == Job::Segment && recipe.network.tags.is_none() {
        // A user's corpus does not mark the gap inside a name, so the model keeps its own opinion.
        let labels = dataset.streams.iter_mut().flat_map(|stream| &mut stream.labels);
        labels
            .filter(|label| **label == GapClass::Inside.into())
            .for_each(|label| label.0 |= Label::from(GapClass::Name).0);
    }
    let mut network = Network::new(recipe, &dataset, Device::Cpu.open()?)?;
    let mut stepper = Stepper::new(recipe, &dataset);
    let (steps, snapshot) =
        (stepper.steps, Snapshot { recipe, dataset: &dataset, sample: stepper.sample() });
    report(stepper.started(0));

    let mut mean = network.clone();
    let (mut best, mut best_score, mut worse) = (None, None, 0);
    for step in 1..=steps {
        let loss = stepper.step(&mut network, step, SHARDS, &[])?;
        report(Event::Stepped);
        if step.is_multiple_of(steps.div_ceil(AVERAGING.0)) {
            mean.approach(&mut network, AVERAGING.1);
        }
        let Some((held_out, untrained)) = held_out.filter(|_| stepper.is_evaluated(step)) else {
            continue;
        };
        let (tensors, model) = snapshot.take(&mean)?;
        let score = held_out.score(&model)?;
        let is_best = held_out.is_gain(untrained, score) && Some(score) >= best_score;
        report(Event::Evaluated { point: stepper.point(step, loss, score), is_best });
        worse += usize::from(score < best_score.unwrap_or(untrained));
        if is_best {
            (best, best_score, worse) = (Some(tensors), Some(score), 0);
        }
        if worse >= PATIENCE {
            break;
        }
    }
    match held_out {
        Some(_) => Ok(best),
        None => Ok(Some(snapshot.take(&mean)?.0)),
    }
}

fn weighted(Teaching { mut labelled, self_labelled }: Teaching, job: Job) -> Vec<(Corpus, f64)> {
    if let Some(corpus) = labelled
        .as_mut()
        .filter(|corpus| job == Job::Punctuate && corpus.lines.iter().all(|line| line.is_whole()))
    {
        marked::forget_unmarked(&mut corpus.lines);
    }
    let size =
        |corpus: &Corpus| corpus.lines.iter().map(|line| line.labels.len()).sum::<usize>() as f64;
    let weight = labelled
        .as_ref()
        .zip(self_labelled.as_ref())
        .map_or(1.0, |(labelled, own)| SELF_LABELLED_SHARE * (size(labelled) / size(own)).min(1.0));
    labelled
        .map(|corpus| (corpus, 1.0))
        .into_iter()
        .chain(self_labelled.map(|corpus| (corpus, weight)))
        .collect()
}
