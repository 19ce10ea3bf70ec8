//! The recurrent layer in Burn's own operations.

use burn::prelude::*;
use burn::tensor::activation::sigmoid;
use judou::Cell;
use judou::internals::HARD_SLOPE;

use super::scan::Scan;

impl Scan {
    pub(super) fn compose_direction(
        &self,
        side: usize,
        [vectors, input_weights, state_weights, biases]: [Tensor<2>; 4],
    ) -> Tensor<2> {
        let (&Self { cell, cells, lanes, .. }, device) = (self, vectors.device());
        let kept: Vec<f32> = self.edges.iter().map(|&is_edge| f32::from(!is_edge)).collect();
        let kept = Tensor::<2>::from_data(TensorData::new(kept, [self.edges.len(), 1]), &device);
        let gate = |sums: Tensor<2>| {
            if cell == Cell::HardGru {
                (sums * HARD_SLOPE + 0.5).clamp(0.0, 1.0)
            } else {
                sigmoid(sums)
            }
        };
        let (mut memory, mut state) =
            (Tensor::zeros([lanes, cells], &device), Tensor::zeros([lanes, cells], &device));
        let from_inputs = vectors.matmul(input_weights) + biases;
        let mut outputs = Vec::new();
        for step in (0..self.steps()).map(|turn| self.step_at(side, turn)) {
            let (from_input, from_state) = (
                from_inputs.clone().narrow(0, step * lanes, lanes),
                state.matmul(state_weights.clone()),
            );
            let part =
                |sums: &Tensor<2>, index: usize| sums.clone().narrow(1, index * cells, cells);
            (memory, state) = if cell == Cell::Lstm {
                let sums = from_input + from_state;
                let memory =
                    gate(part(&sums, 1)) * memory + gate(part(&sums, 0)) * part(&sums, 2).tanh();
                (memory.clone(), gate(part(&sums, 3)) * memory.tanh())
            } else {
                let [reset, update] =
                    [1, 2].map(|slot| gate(part(&from_input, slot) + part(&from_state, slot - 1)));
                let candidate = (part(&from_input, 0) + reset * part(&from_state, 2)).tanh();
                let memory = candidate.clone() + update * (memory - candidate);
                (memory.clone(), memory)
            };
            let kept = kept.clone().narrow(0, step * lanes, lanes);
            (memory, state) = (memory * kept.clone(), state * kept);
            outputs.push(state.clone());
        }
        if side == 1 {
            outputs.reverse();
        }
        Tensor::cat(outputs, 0)
    }
}
