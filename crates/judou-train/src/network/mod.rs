//! A network in float, as it is trained.

mod attention;
pub(crate) mod chain_loss;
mod dictionary;
mod export;
mod float_scorer;
mod import;
mod layers;
pub(crate) mod loss;
mod orthogonal;
pub(crate) mod parameter;
mod prune;
pub(crate) mod stored;
pub(crate) mod table;
mod transfer;

use std::sync::Arc;

use burn::prelude::*;
use burn::tensor::Gradients;
use judou::internals::Chain;
use judou::{Job, TagSet};
use rayon::prelude::*;

use self::chain_loss::Pooling;
use self::export::Steps;
use self::layers::{Activations, Initialiser, Layers};
pub(crate) use self::layers::{matrix, values};
use self::parameter::{Parameter, Update, add_scaled, add_to, squared_norm};
use self::table::{Table, embed};
use self::transfer::{Collector, GradientReader, Loader};
use crate::Result;
use crate::corpus::Label;
use crate::data::Dataset;
use crate::data::batch::{Batch, Layout};
use crate::data::tag_counts::TagCounts;
use crate::kernel::Precision;
use crate::recipe::{Loss, Optimiser, Recipe, Shape};

/// The weights stay on the host. Each thread works on a Burn module made from them, so the threads
/// share no autodiff graph, and one optimiser serves the sparse tables and the dense layers.
#[derive(Clone)]
pub(crate) struct Network {
    tables: Vec<Table>,
    /// In the order in which Burn visits the parameters of `template`, then any transitions.
    dense: Vec<Parameter>,
    template: Layers,
    shape: Shape,
    device: Device,
    least_steps: Steps,
    /// The network that training started from, if the loss has a term for straying from it.
    anchor: Option<Arc<Network>>,
}

/// What one thread found on its part of a step's runs.
pub(crate) struct Shard {
    batch: Batch,
    pub(crate) loss: f64,
    pub(crate) labelled: usize,
    vector_gradients: Vec<f32>,
    dense_gradients: Vec<Vec<f32>>,
}

impl Network {
    /// A network that is about to learn from `dataset`: a new one, or that of its starting model.
    pub(crate) fn new(recipe: &Recipe, dataset: &Dataset, device: Device) -> Result<Self> {
        let mut network = Self::random(recipe, dataset.alphabet.size(), device);
        if let Some(start) = &dataset.start {
            network.import(recipe, start)?;
            network.anchor = (recipe.training.divergence > 0.0).then(|| Arc::new(network.clone()));
            return Ok(network);
        }
        let Shape { tags, loss, alpha, beta, .. } = recipe.network;
        match (tags, loss, network.dense.last_mut()) {
            (None, _, Some(biases)) => biases.values = loss::log_priors(dataset, recipe.job),
            (Some(tags), Loss::Softmax, Some(transitions)) => {
                transitions.values =
                    TagCounts::new(dataset, recipe.job, tags).transitions(alpha, beta);
            }
            _ => {}
        }
        Ok(network)
    }

    fn random(recipe: &Recipe, alphabet_size: usize, device: Device) -> Self {
        let mut random = fastrand::Rng::with_seed(recipe.seed);
        let tables = Layout::all(recipe, alphabet_size)
            .into_iter()
            .map(|layout| Table::new(layout, recipe.network.family, &mut random))
            .collect();
        let initialiser = &mut Initialiser { random: &mut random, device: &device };
        let template = Layers::new(&recipe.network, recipe.width(), recipe.classes(), initialiser);
        let mut collector = Collector::default();
        template.visit(&mut collector);
        let mut dense = collector.parameters;
        let transitions =
            |tags: TagSet| Parameter::new("transitions", vec![0.0; tags.count().pow(2)]);
        dense.extend(recipe.network.tags.map(transitions));
        Self {
            tables,
            dense,
            template,
            shape: recipe.network.clone(),
            device: device.autodiff(),
            least_steps: Steps::FINEST,
            anchor: None,
        }
    }

    /// The network as it is used: with nothing dropped, each row counts only as much as it did on
    /// average. At full strength it would be trusted as if it had seen the text before.
    pub(crate) fn for_inference(&self, recipe: &Recipe) -> Self {
        let mut network = self.clone();
        for Table { layout, parameter, .. } in &mut network.tables {
            let kept = 1.0 - recipe.embedding[&layout.feature].dropout;
            parameter.values.iter_mut().for_each(|value| *value *= kept);
        }
        network
    }

    fn layouts(&self) -> Vec<Layout> {
        self.tables.iter().map(|table| table.layout).collect()
    }

    pub(crate) fn parameters(&mut self) -> impl Iterator<Item = &mut Parameter> {
        self.tables.iter_mut().map(|table| &mut table.parameter).chain(&mut self.dense)
    }

    /// Moves each weight this share of the way to that of `other`.
    pub(crate) fn approach(&mut self, other: &mut Self, share: f32) {
        for (own, other) in self.parameters().zip(other.parameters()) {
            own.values
                .iter_mut()
                .zip(&other.values)
                .for_each(|(own, other)| *own += share * (other - *own));
        }
    }

    pub(crate) fn device(&self) -> &Device {
        &self.device
    }

    /// The characters' table.
    pub(crate) fn characters(&mut self) -> &mut [f32] {
        &mut self.tables[0].parameter.values
    }

    /// The input weights, state weights and biases of the first recurrent layer.
    pub(crate) fn first_layer(&mut self) -> &mut [Parameter] {
        &mut self.dense[..3]
    }

    pub(crate) fn chain(&self) -> Option<Chain> {
        self.shape
            .tags
            .zip(self.dense.last())
            .map(|(tags, transitions)| Chain::new(tags, &transitions.values))
    }

    fn layers(&self) -> Layers {
        self.template
            .clone()
            .map(&mut Loader { parameters: self.dense.iter(), device: &self.device })
    }

    fn vectors(&self, batch: &Batch) -> Tensor<2> {
        matrix(embed(&self.tables, batch), self.tables[0].layout.width, &self.device)
    }

    fn infer(&self, batch: &Batch) -> Activations {
        self.layers().no_grad().forward(&self.shape, Precision::F32, self.vectors(batch), batch)
    }

    /// Returns the loss and any gradient of the transitions, and replaces `scores` with theirs.
    fn loss(&self, job: Job, batch: &Batch, scores: &mut [f32]) -> (f64, Option<Vec<f32>>) {
        let scored = batch.scored(self.shape.family.reach());
        let classes = 0..scores.len() / scored.len();
        let Some(chain) = self.chain() else {
            return (loss::cross_entropy(scores, &batch.labels[scored], &loss::groups(job)), None);
        };
        let pooling = match self.shape.loss {
            Loss::Crf => Pooling::Sum,
            Loss::Svm => Pooling::Max,
            Loss::Softmax => {
                return (
                    loss::cross_entropy(
                        scores,
                        &chain_loss::tag_labels(chain.tags, batch, scored),
                        &[(classes, 1.0)],
                    ),
                    None,
                );
            }
        };
        let (loss, of_transitions) = chain_loss::loss(&chain, pooling, batch, scored, scores);
        (loss, Some(of_transitions))
    }

    /// The loss of a batch and its gradients, summed over the gaps.
    pub(crate) fn differentiate(&self, recipe: &Recipe, batch: Batch) -> Shard {
        let layers = self.layers();
        let vectors = self.vectors(&batch).require_grad();
        let scores =
            layers.forward(&self.shape, recipe.training.precision, vectors.clone(), &batch).scores;

        let (mut loss, mut of_transitions) = (0.0, None);
        let mut gradients = backward_from(scores, |scores| {
            let pull = self.anchor.as_ref().map(|anchor| {
                let groups = match self.shape.tags {
                    Some(tags) => vec![(0..tags.count(), 1.0)],
                    None => loss::groups(recipe.job),
                };
                loss::divergence(scores, &values(anchor.infer(&batch).scores), &groups)
            });
            (loss, of_transitions) = self.loss(recipe.job, &batch, scores);
            pull.iter().for_each(|pull| add_scaled(scores, recipe.training.divergence, pull));
        });

        let vector_gradients = vectors.grad_remove(&mut gradients).map(values).unwrap_or_default();
        let mut reader = GradientReader { gradients, found: Vec::new() };
        layers.visit(&mut reader);
        reader.found.extend(of_transitions);
        let labelled = batch.labels[batch.scored(self.shape.family.reach())]
            .iter()
            .filter(|&&label| label != Label::UNKNOWN)
            .count();
        Shard { batch, loss, labelled, vector_gradients, dense_gradients: reader.found }
    }

    /// Takes one step. `pace` is the share of the recipe's learning rates that applies.
    pub(crate) fn update(&mut self, recipe: &Recipe, step: usize, pace: f32, shards: &mut [Shard]) {
        let mut sums = std::mem::take(&mut shards[0].dense_gradients);
        for shard in &shards[1..] {
            sums.iter_mut()
                .zip(&shard.dense_gradients)
                .for_each(|(sums, gradients)| add_to(sums, gradients));
        }
        let gaps = (recipe.training.runs * recipe.training.run_length) as f32;
        if recipe.training.l2 > 0.0 {
            for (sums, parameter) in sums.iter_mut().zip(&self.dense) {
                add_scaled(
                    sums,
                    recipe.training.l2 * recipe.training.runs as f32,
                    &parameter.values,
                );
            }
        }
        let norm = sums.iter().map(|sums| squared_norm(sums)).sum::<f32>().sqrt() / gaps;
        let gradient_scale = (recipe.training.clip / norm).min(1.0) / gaps;
        let update = |rate: f32, weight_decay: f32| Update {
            step,
            has_momentum: recipe.training.optimiser != Optimiser::Rmsprop,
            learning_rate: rate * pace,
            weight_decay,
            gradient_scale,
        };

        let (shards, width) = (&*shards, recipe.width());
        let update_table = |(index, table): (usize, &mut Table)| {
            let uses = shards.iter().flat_map(|shard| {
                shard.batch.rows[index]
                    .iter()
                    .copied()
                    .zip(shard.vector_gradients.chunks_exact(width))
            });
            table.update(update(recipe.embedding[&table.layout.feature].learning_rate, 0.0), uses);
        };
        let update_dense = |(parameter, sums): (&mut Parameter, &Vec<f32>)| {
            let update = update(recipe.training.learning_rate, recipe.training.weight_decay);
            match parameter.matrix.filter(|_| recipe.training.optimiser == Optimiser::Muon) {
                Some(shape) => {
                    parameter.update_matrices(update, shape, sums, recipe.training.precision)
                }
                None => parameter.update(update, [(0, &sums[..])]),
            }
        };
        rayon::join(
            || self.tables.par_iter_mut().enumerate().for_each(update_table),
            || self.dense.par_iter_mut().zip(&sums).with_max_len(1).for_each(update_dense),
        );
    }
}

/// Runs the backward pass from `scores`, which `to_gradient` replaces with their gradient. They are
/// few, so every loss is taken on the host, whatever the device.
pub(crate) fn backward_from(scores: Tensor<2>, to_gradient: impl FnOnce(&mut [f32])) -> Gradients {
    let mut gradient = values(scores.clone());
    to_gradient(&mut gradient);
    let gradient = matrix(gradient, scores.dims()[1], &scores.device());
    (scores * gradient).sum().backward()
}
