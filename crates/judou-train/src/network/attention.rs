//! An LSTM decoder with additive attention, which gives out one tag a step.

use burn::module::Param;
use burn::prelude::*;
use burn::tensor::activation::softmax;
use judou::internals::IMPOSSIBLE;
use judou::{Cell, TagSet};

use super::chain_loss::tag_labels;
use super::layers::{Dense, Initialiser, Pass, Recurrent, matrix, values};
use crate::data::batch::Batch;
use crate::fused::scan_composed::step_cells;
use crate::recipe::Decoder;

#[derive(Module, Debug)]
pub(super) struct Attention {
    /// A unit's weight is `importance` times the tanh of its key plus the query.
    keys: Dense,
    query: Param<Tensor<2>>,
    importance: Param<Tensor<2>>,
    decoder: Recurrent,
}

impl Attention {
    pub(super) fn new(
        decoder: Decoder,
        width: usize,
        cells: usize,
        tags: usize,
        new: &mut Initialiser<'_>,
    ) -> Self {
        let own = if decoder == Decoder::AttentionAndOwnState { width } else { 0 };
        Self {
            keys: new.dense(width, cells),
            query: new.weights(1, cells, cells),
            importance: new.weights(1, cells, 1),
            decoder: new.recurrent(1, Cell::Lstm, tags + width + own, cells),
        }
    }

    /// The scores of the tags of each unit but the first. In training the decoder is told the right
    /// tag before each, and otherwise the best that it gave out of those that may stand there.
    pub(super) fn decode(
        &self,
        pass: Pass<'_>,
        tags: TagSet,
        reads_own: bool,
        encoded: Tensor<2>,
        output: &Dense,
    ) -> Tensor<2> {
        let (&Batch { steps, lanes, ref edges, .. }, device) = (pass.batch, encoded.device());
        let (cells, count) = (self.query.dims()[0], tags.count());
        let by_lane = |units: Tensor<2>| {
            let width = units.dims()[1];
            units
                .reshape([steps, lanes, width])
                .swap_dims(0, 1)
                .reshape([lanes * steps, width])
                .reshape([lanes, steps, width])
        };
        let (keys, states) =
            (by_lane(pass.dense(&self.keys, encoded.clone(), 1, false)), by_lane(encoded.clone()));
        let gold = pass.batch.dropout_seed.map(|_| tag_labels(tags, pass.batch, 0..steps * lanes));
        let lines = line_numbers(pass.batch);

        let [mut memory, mut state] = [(); 2].map(|()| Tensor::zeros([lanes, cells], &device));
        let mut previous: Vec<Option<usize>> = vec![None; lanes];
        let mut all_scores = Vec::new();
        for step in 0..steps {
            let units = step * lanes..(step + 1) * lanes;
            let query = state.clone().matmul(self.query.val()).reshape([lanes, 1, cells]);
            let energies = (keys.clone() + query)
                .tanh()
                .reshape([lanes * steps, cells])
                .matmul(self.importance.val());
            let in_own_line = units.clone().flat_map(|unit| {
                let lines = &lines;
                (unit % lanes..)
                    .step_by(lanes)
                    .take(steps)
                    .map(move |other| if lines[other] == lines[unit] { 0.0 } else { IMPOSSIBLE })
            });
            let weights = softmax(
                energies.reshape([lanes, steps]) + matrix(in_own_line.collect(), steps, &device),
                1,
            );
            let context = weights.reshape([lanes, 1, steps]).matmul(states.clone()).flatten(1, 2);

            let one_hot = previous
                .iter()
                .flat_map(|&before| (0..count).map(move |tag| f32::from(before == Some(tag))));
            let mut inputs = vec![matrix(one_hot.collect(), count, &device), context];
            inputs.extend(reads_own.then(|| encoded.clone().narrow(0, units.start, lanes)));
            let Recurrent { input_weights, state_weights, biases } = &self.decoder;
            let from_input = Tensor::cat(inputs, 1).matmul(input_weights.val()) + biases.val();
            (memory, state) =
                step_cells(Cell::Lstm, from_input, state.matmul(state_weights.val()), memory);
            let kept = matrix(
                edges[units.clone()].iter().map(|&is_edge| f32::from(!is_edge)).collect(),
                1,
                &device,
            );
            (memory, state) = (memory * kept.clone(), state * kept);

            let scores = state.clone().matmul(output.weights.val()) + output.biases.val();
            let found = values(scores.clone());
            for ((before, unit), found) in previous.iter_mut().zip(units).zip(found.chunks(count)) {
                let may_stand = |&tag: &usize| {
                    before.map_or(TagSet::starts(tag), |before| tags.allows(before, tag))
                };
                *before = match &gold {
                    _ if edges[unit] => None,
                    Some(gold) => gold[unit].only_among(0..count),
                    None => {
                        (0..count).filter(may_stand).max_by(|&a, &b| found[a].total_cmp(&found[b]))
                    }
                };
            }
            all_scores.push(scores);
        }
        Tensor::cat(all_scores.split_off(1), 0)
    }
}

/// For each unit, a number that it shares with the units of its lane that are in the same line.
fn line_numbers(batch: &Batch) -> Vec<usize> {
    let mut numbers = vec![0; batch.edges.len()];
    for unit in batch.lanes..numbers.len() {
        let before = unit - batch.lanes;
        numbers[unit] = numbers[before] + usize::from(batch.edges[unit] || batch.edges[before]);
    }
    numbers
}
