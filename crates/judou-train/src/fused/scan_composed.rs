//! The recurrent layer in Burn's own operations.

use burn::prelude::*;
use burn::tensor::activation::sigmoid;
use judou::Cell;
use judou::internals::HARD_SLOPE;

use super::scan::Scan;
use crate::network::matrix;

impl Scan {
    /// A column with 0 for each unit that is an edge, and 1 for the others.
    pub(super) fn kept(&self, device: &Device) -> Tensor<2> {
        matrix(self.edges.iter().map(|&is_edge| f32::from(!is_edge)).collect(), 1, device)
    }

    /// One direction, given each unit's sums from its input. `scales` multiply those from the state.
    pub(super) fn compose_direction(
        &self,
        side: usize,
        from_inputs: Tensor<2>,
        state_weights: Tensor<2>,
        scales: Option<Tensor<2>>,
    ) -> Tensor<2> {
        let (&Self { cell, cells, lanes, .. }, device) = (self, from_inputs.device());
        let kept = self.kept(&device);
        let [mut memory, mut state] = [(); 2].map(|()| Tensor::zeros([lanes, cells], &device));
        let mut outputs = Vec::new();
        for step in (0..self.steps()).map(|turn| self.step_at(side, turn)) {
            let at_step = |units: &Tensor<2>| units.clone().narrow(0, step * lanes, lanes);
            let from_state = scales
                .iter()
                .fold(state.matmul(state_weights.clone()), |sums, scales| sums * at_step(scales));
            (memory, state) = step_cells(cell, at_step(&from_inputs), from_state, memory);
            (memory, state) = (memory * at_step(&kept), state * at_step(&kept));
            outputs.push(state.clone());
        }
        if side == 1 {
            outputs.reverse();
        }
        Tensor::cat(outputs, 0)
    }
}

/// The memory and the output after one step.
pub(crate) fn step_cells(
    cell: Cell,
    from_input: Tensor<2>,
    from_state: Tensor<2>,
    memory: Tensor<2>,
) -> (Tensor<2>, Tensor<2>) {
    let cells = memory.dims()[1];
    let part = |sums: &Tensor<2>, index: usize| sums.clone().narrow(1, index * cells, cells);
    let gate = |sums: Tensor<2>| {
        if cell == Cell::HardGru {
            (sums * HARD_SLOPE + 0.5).clamp(0.0, 1.0)
        } else {
            sigmoid(sums)
        }
    };
    if cell == Cell::Lstm {
        let sums = from_input + from_state;
        let memory = gate(part(&sums, 1)) * memory + gate(part(&sums, 0)) * part(&sums, 2).tanh();
        return (memory.clone(), gate(part(&sums, 3)) * memory.tanh());
    }
    let [reset, update] =
        [1, 2].map(|slot| gate(part(&from_input, slot) + part(&from_state, slot - 1)));
    let candidate = (part(&from_input, 0) + reset * part(&from_state, 2)).tanh();
    let memory = candidate.clone() + update * (memory - candidate);
    (memory.clone(), memory)
}
