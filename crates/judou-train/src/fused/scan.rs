//! A recurrent layer over every step, in one or both directions.

use burn::prelude::*;
use judou::internals::SLOTS;
use judou::{Cell, Kernel, for_constant_cell};

use super::{Operation, cells, linear};
use crate::kernel::{Factor, Precision, View, add_weight_gradient};
use crate::network::parameter::add_to;

/// Takes vectors (a row for each step and lane), input weights, state weights and biases; the last
/// three hold the forward direction's rows and then, if there is one, the backward direction's.
/// Gives the directions' outputs side by side. At an edge the output and the memory are zero.
#[derive(Clone)]
pub(crate) struct Scan {
    pub(crate) cell: Cell,
    pub(crate) cells: usize,
    pub(crate) lanes: usize,
    pub(crate) edges: Vec<bool>,
    pub(crate) precision: Precision,
}

/// What one direction keeps of each step and lane.
pub(crate) struct Trace {
    /// Activated. The backward pass overwrites them with their gradients.
    slots: Vec<f32>,
    /// As they were before the step.
    memories: Vec<f32>,
}

impl Scan {
    pub(super) fn steps(&self) -> usize {
        self.edges.len() / self.lanes
    }

    /// The step that a direction takes at a turn.
    pub(super) fn step_at(&self, side: usize, turn: usize) -> usize {
        if side == 0 { turn } else { self.steps() - 1 - turn }
    }

    /// The columns of each matrix of weights, and the first of the slots that the state adds to.
    fn gate_columns(&self) -> (usize, usize) {
        (self.cell.gates() * self.cells, (SLOTS - self.cell.gates()) * self.cells)
    }

    #[inline(always)]
    fn scan_forward(
        &self,
        side: usize,
        [vectors, input_weights, state_weights, biases]: [&[f32]; 4],
        outputs: &mut [f32],
    ) -> Trace {
        let (&Self { cells, lanes, precision, .. }, (gates, state_start)) =
            (self, self.gate_columns());
        let (row, stride) = (SLOTS * cells, outputs.len() / self.edges.len());
        let vectors = View::new(vectors, input_weights.len() / gates);
        let [input_weights, state_weights] = [input_weights, state_weights]
            .map(|weights| Factor::new(precision, View::new(weights, gates)));
        let mut trace = Trace {
            slots: Vec::with_capacity(self.edges.len() * row),
            memories: Vec::with_capacity(self.edges.len() * cells),
        };
        let (mut memories, mut states) = (vec![0.0; lanes * cells], vec![0.0; lanes * cells]);
        for turn in 0..self.steps() {
            let first = self.step_at(side, turn) * lanes;
            for _ in 0..lanes {
                trace.slots.extend_from_slice(biases);
                trace.slots.resize(trace.slots.len() + state_start, 0.0);
            }
            trace.memories.extend_from_slice(&memories);
            let slots = &mut trace.slots[turn * lanes * row..];
            input_weights.add_product(vectors.rows(first, lanes), slots, row);
            state_weights.add_product(View::new(&states, cells), &mut slots[state_start..], row);
            let rows = slots
                .chunks_exact_mut(row)
                .zip(memories.chunks_exact_mut(cells))
                .zip(states.chunks_exact_mut(cells));
            for (((slots, memories), state), unit) in rows.zip(first..) {
                if self.edges[unit] {
                    memories.fill(0.0);
                    state.fill(0.0);
                } else {
                    for_constant_cell!(self.cell, cell => cells::forward(cell, slots, memories, state));
                }
                outputs[unit * stride + side * cells..][..cells].copy_from_slice(state);
            }
        }
        trace
    }

    /// Returns the gradients of the weights and biases, and adds to those of the vectors.
    #[inline(always)]
    fn scan_backward(
        &self,
        side: usize,
        [vectors, input_weights, state_weights, _]: [&[f32]; 4],
        [outputs, of_outputs]: [&[f32]; 2],
        mut trace: Trace,
        of_vectors: &mut [f32],
    ) -> [Vec<f32>; 3] {
        let (&Self { cells, lanes, precision, .. }, (gates, state_start)) =
            (self, self.gate_columns());
        let (row, stride, width) =
            (SLOTS * cells, outputs.len() / self.edges.len(), input_weights.len() / gates);
        let [to_vectors, to_states] = [input_weights, state_weights]
            .map(|weights| Factor::new(precision, View::new(weights, gates).transposed()));
        let [mut of_input_weights, mut of_state_weights, mut of_biases] =
            [width, cells, 1].map(|rows| vec![0.0; rows * gates]);
        let (mut of_memories, mut of_states) = (vec![0.0; lanes * cells], vec![0.0; lanes * cells]);
        // The weights' gradients are taken a few turns at a time, while those are still in cache.
        let turns_at_once = (256 / lanes).max(1);
        let (mut read_vectors, mut read_states) =
            (vec![0.0; turns_at_once * lanes * width], vec![0.0; turns_at_once * lanes * cells]);
        for turn in (0..self.steps()).rev() {
            let (first, kept) = (self.step_at(side, turn) * lanes, turn % turns_at_once * lanes);
            let slots = &mut trace.slots[turn * lanes * row..][..lanes * row];
            let rows = slots
                .chunks_exact_mut(row)
                .zip(of_memories.chunks_exact_mut(cells))
                .zip(of_states.chunks_exact_mut(cells));
            for (lane, ((slots, of_memories), of_state)) in rows.enumerate() {
                if self.edges[first + lane] {
                    slots.fill(0.0);
                    of_memories.fill(0.0);
                    of_state.fill(0.0);
                } else {
                    add_to(
                        of_state,
                        &of_outputs[(first + lane) * stride + side * cells..][..cells],
                    );
                    for_constant_cell!(self.cell, cell => cells::backward(cell, slots, &trace.memories[(turn * lanes + lane) * cells..][..cells], of_memories, of_state));
                    add_to(&mut of_biases, slots);
                }
                let state = &mut read_states[(kept + lane) * cells..][..cells];
                match turn.checked_sub(1) {
                    Some(before) => state.copy_from_slice(
                        &outputs
                            [(self.step_at(side, before) * lanes + lane) * stride + side * cells..]
                            [..cells],
                    ),
                    None => state.fill(0.0),
                }
            }
            read_vectors[kept * width..][..lanes * width]
                .copy_from_slice(&vectors[first * width..][..lanes * width]);
            let of_slots = View::new(slots, row);
            to_vectors.add_product(
                of_slots.columns(0, gates),
                &mut of_vectors[first * width..],
                width,
            );
            to_states.add_product(of_slots.columns(state_start, gates), &mut of_states, cells);
            if kept == 0 {
                let count = turns_at_once.min(self.steps() - turn) * lanes;
                let of_slots = View::new(&trace.slots, row).rows(turn * lanes, count);
                add_weight_gradient(
                    precision,
                    View::new(&read_vectors, width).rows(0, count),
                    of_slots.columns(0, gates),
                    &mut of_input_weights,
                );
                add_weight_gradient(
                    precision,
                    View::new(&read_states, cells).rows(0, count),
                    of_slots.columns(state_start, gates),
                    &mut of_state_weights,
                );
            }
        }
        [of_input_weights, of_state_weights, of_biases]
    }

    /// The inputs of each direction.
    fn directions<'a>(
        &self,
        [vectors, input_weights, state_weights, biases]: [&'a [f32]; 4],
    ) -> impl ExactSizeIterator<Item = [&'a [f32]; 4]> + use<'a> {
        let count = biases.len() / self.gate_columns().0;
        let share = move |values: &'a [f32], side: usize| {
            &values[side * values.len() / count..][..values.len() / count]
        };
        (0..count).map(move |side| {
            [vectors, share(input_weights, side), share(state_weights, side), share(biases, side)]
        })
    }
}

impl Operation<4> for Scan {
    type Saved = Vec<Trace>;

    fn compose(
        &self,
        [vectors, input_weights, state_weights, biases]: [Tensor<2>; 4],
    ) -> Tensor<2> {
        let count = biases.dims()[0];
        let side_by_side = |stacked: Tensor<2>| Tensor::cat(stacked.chunk(count, 0), 1);
        let from_inputs = linear(vectors, side_by_side(input_weights), side_by_side(biases));
        #[cfg(feature = "gpu")]
        if let Some(outputs) = super::gpu::scan(self, [&from_inputs, &state_weights]) {
            return outputs;
        }
        let sides = from_inputs.chunk(count, 1).into_iter().zip(state_weights.chunk(count, 0));
        let direction = |(side, (from_inputs, state_weights))| {
            self.compose_direction(side, from_inputs, state_weights, None)
        };
        Tensor::cat(sides.enumerate().map(direction).collect(), 1)
    }

    fn forward(&self, inputs: [&[f32]; 4]) -> (Vec<f32>, usize, Vec<Trace>) {
        let columns = self.directions(inputs).len() * self.cells;
        let mut outputs = vec![0.0; self.edges.len() * columns];
        let scan = |(side, inputs)| {
            Kernel::best().vectorize(
                #[inline(always)]
                || self.scan_forward(side, inputs, &mut outputs),
            )
        };
        let traces = self.directions(inputs).enumerate().map(scan).collect();
        (outputs, columns, traces)
    }

    fn backward(
        &self,
        inputs: [&[f32]; 4],
        outputs: &[f32],
        traces: Vec<Trace>,
        of_outputs: &[f32],
    ) -> [Vec<f32>; 4] {
        let mut gradients = [vec![0.0; inputs[0].len()], Vec::new(), Vec::new(), Vec::new()];
        for (side, (inputs, trace)) in self.directions(inputs).zip(traces).enumerate() {
            let found = Kernel::best().vectorize(
                #[inline(always)]
                || {
                    self.scan_backward(
                        side,
                        inputs,
                        [outputs, of_outputs],
                        trace,
                        &mut gradients[0],
                    )
                },
            );
            gradients[1..].iter_mut().zip(found).for_each(|(all, found)| all.extend(found));
        }
        gradients
    }
}
