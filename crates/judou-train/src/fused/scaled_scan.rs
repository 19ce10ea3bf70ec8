//! One direction of an LSTM whose sums from the state are rescaled at each step, as in a HyperLSTM.

use burn::prelude::*;
use judou::internals::SLOTS;
use judou::{Cell, Kernel};

use super::scan::Scan;
use super::{Operation, cells};
use crate::kernel::{Factor, View, add_weight_gradient};
use crate::network::parameter::add_to;

/// Takes each unit's sums from its input, the scales of those from the state, and the state weights.
#[derive(Clone)]
pub(crate) struct ScaledScan {
    pub(crate) scan: Scan,
    pub(crate) side: usize,
}

/// What is kept of each unit.
pub(crate) struct Trace {
    slots: Vec<f32>,
    /// Before they were scaled.
    from_states: Vec<f32>,
    /// These two are as they were before the step.
    memories: Vec<f32>,
    states: Vec<f32>,
}

impl ScaledScan {
    /// The first unit of each step, in the order of this direction.
    fn firsts(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.scan.steps()).map(|turn| self.scan.step_at(self.side, turn) * self.scan.lanes)
    }
}

impl Operation<3> for ScaledScan {
    type Saved = Trace;

    fn compose(&self, [from_inputs, scales, weights]: [Tensor<2>; 3]) -> Tensor<2> {
        self.scan.compose_direction(self.side, from_inputs, weights, Some(scales))
    }

    fn forward(&self, [from_inputs, scales, weights]: [&[f32]; 3]) -> (Vec<f32>, usize, Trace) {
        let Scan { cells, lanes, precision, ref edges, .. } = self.scan;
        let (row, weights) =
            (SLOTS * cells, Factor::new(precision, View::new(weights, SLOTS * cells)));
        let [mut outputs, memories, states] = [(); 3].map(|()| vec![0.0; edges.len() * cells]);
        let mut trace = Trace {
            slots: from_inputs.to_vec(),
            from_states: vec![0.0; scales.len()],
            memories,
            states,
        };
        let [mut memories, mut states] = [(); 2].map(|()| vec![0.0; lanes * cells]);
        Kernel::best().vectorize(
            #[inline(always)]
            || {
                for first in self.firsts() {
                    trace.memories[first * cells..][..lanes * cells].copy_from_slice(&memories);
                    trace.states[first * cells..][..lanes * cells].copy_from_slice(&states);
                    weights.add_product(
                        View::new(&states, cells),
                        &mut trace.from_states[first * row..],
                        row,
                    );
                    let rows = memories.chunks_exact_mut(cells).zip(states.chunks_exact_mut(cells));
                    for ((memories, state), unit) in rows.zip(first..) {
                        let slots = &mut trace.slots[unit * row..][..row];
                        let terms =
                            trace.from_states[unit * row..].iter().zip(&scales[unit * row..]);
                        slots
                            .iter_mut()
                            .zip(terms)
                            .for_each(|(slot, (sum, scale))| *slot += sum * scale);
                        cells::forward(Cell::Lstm, slots, memories, state);
                        if edges[unit] {
                            memories.fill(0.0);
                            state.fill(0.0);
                        }
                    }
                    outputs[first * cells..][..lanes * cells].copy_from_slice(&states);
                }
            },
        );
        (outputs, cells, trace)
    }

    fn backward(
        &self,
        [_, scales, weights]: [&[f32]; 3],
        _: &[f32],
        trace: Trace,
        of_outputs: &[f32],
    ) -> [Vec<f32>; 3] {
        let Scan { cells, lanes, precision, ref edges, .. } = self.scan;
        let row = SLOTS * cells;
        let to_states = Factor::new(precision, View::new(weights, row).transposed());
        // Each of these three turns into a gradient where it lies.
        let (mut of_slots, mut of_scales, mut of_sums) =
            (trace.slots, trace.from_states, scales.to_vec());
        let [mut of_memories, mut of_states] = [(); 2].map(|()| vec![0.0; lanes * cells]);
        Kernel::best().vectorize(
            #[inline(always)]
            || {
                for first in self.firsts().rev() {
                    add_to(&mut of_states, &of_outputs[first * cells..]);
                    let rows =
                        of_memories.chunks_exact_mut(cells).zip(of_states.chunks_exact_mut(cells));
                    for ((of_memories, of_state), unit) in rows.zip(first..) {
                        if edges[unit] {
                            of_memories.fill(0.0);
                            of_state.fill(0.0);
                        }
                        let (slots, before) = (
                            &mut of_slots[unit * row..][..row],
                            &trace.memories[unit * cells..][..cells],
                        );
                        cells::backward(Cell::Lstm, slots, before, of_memories, of_state);
                        for factors in [&mut of_scales, &mut of_sums] {
                            factors[unit * row..]
                                .iter_mut()
                                .zip(&*slots)
                                .for_each(|(factor, slot)| *factor *= slot);
                        }
                    }
                    to_states.add_product(
                        View::new(&of_sums, row).rows(first, lanes),
                        &mut of_states,
                        cells,
                    );
                }
            },
        );
        let mut of_weights = vec![0.0; weights.len()];
        add_weight_gradient(
            precision,
            View::new(&trace.states, cells),
            View::new(&of_sums, row),
            &mut of_weights,
        );
        [of_slots, of_scales, of_weights]
    }
}
