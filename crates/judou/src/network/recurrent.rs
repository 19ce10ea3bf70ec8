//! One bidirectional layer in int8, over many sequences in lockstep.

use bytemuck::must_cast_slice;

use super::cell::{Cell, SLOTS};
use super::dense::{Dense, round_to_i8};
use super::sequences::Sequence;
use crate::kernel::{Kernel, LANES, Rows, Sums};
use crate::model::archive::Archive;
use crate::scratch::grown;
use crate::{Result, for_constant_cell};

/// What an output of 1 becomes in int8.
pub const STATE_SCALE: f32 = 127.0;

/// The rows of one product: enough to share each load of a weight, few enough to stay in cache.
pub(super) const GROUP: usize = 24;

/// The vectors of a group of sequences, one lane after the other. Each lane has room for the
/// longest sequence, between two blank vectors that stand for the edges.
#[derive(Default)]
pub(super) struct Lanes {
    values: Vec<i8>,
    width: usize,
    stride: usize,
}

impl Lanes {
    pub(super) fn reshape(&mut self, group: &[Sequence], width: usize) {
        (self.width, self.stride) = (width, (group[0].units.len() + 2) * width);
        let values = grown(&mut self.values, group.len() * self.stride);
        for (lane, sequence) in values.chunks_exact_mut(self.stride).zip(group) {
            lane[..width].fill(0);
            lane[(sequence.units.len() + 1) * width..][..width].fill(0);
        }
    }

    /// The vectors of a lane from a place on. Place 0 is the edge, and 1 the first unit.
    #[inline(always)]
    pub(super) fn from(&mut self, lane: usize, place: usize) -> &mut [i8] {
        &mut self.values[lane * self.stride + place * self.width..]
    }
}

struct Direction {
    input: Dense,
    state: Dense,
}

pub(super) struct Layer {
    cell: Cell,
    cells: usize,
    directions: [Direction; 2],
}

#[derive(Default)]
pub(super) struct Scratch {
    input_sums: Vec<Sums>,
    state_sums: Vec<Sums>,
    slots: Vec<f32>,
    memories: Vec<f32>,
    states: Vec<i8>,
}

impl Layer {
    /// Reads the layers of a model, which may have none.
    pub(super) fn read_all(archive: &Archive, cell: Cell, mut inputs: usize) -> Result<Vec<Self>> {
        let mut layers = Vec::new();
        while archive.has(&format!("recurrent.{}.forward.input.weights", layers.len())) {
            let direction = |direction: &str| {
                let name = format!("recurrent.{}.{direction}", layers.len());
                let input = Dense::read(archive, &format!("{name}.input"), inputs)?;
                let state =
                    Dense::read(archive, &format!("{name}.state"), input.outputs / cell.gates())?;
                Ok::<_, crate::Error>(Direction { input, state })
            };
            let directions = [direction("forward")?, direction("backward")?];
            let cells = directions[0].input.outputs / cell.gates();
            let mut outputs = directions
                .iter()
                .flat_map(|direction| [direction.input.outputs, direction.state.outputs]);
            archive.require(
                outputs.all(|outputs| outputs == cells * cell.gates()),
                "a recurrent layer has the wrong shape",
            )?;
            layers.push(Self { cell, cells, directions });
            inputs = 2 * cells;
        }
        Ok(layers)
    }

    pub(super) fn width(&self) -> usize {
        2 * self.cells
    }

    /// Reads `inputs` in both directions. The sequences of `group` come longest first.
    #[inline(always)]
    pub(super) fn scan(
        &self,
        kernel: Kernel,
        group: &[Sequence],
        inputs: &mut Lanes,
        outputs: &mut Lanes,
        scratch: &mut Scratch,
    ) {
        outputs.reshape(group, self.width());
        let (steps, cells) = (group[0].units.len(), self.cells);
        let row = cells / LANES * self.cell.gates();
        // A lone sequence has no others to make up the rows, so it takes the inputs of several steps.
        let (ahead, stride) =
            if group.len() == 1 { (GROUP, inputs.width) } else { (1, inputs.stride) };
        for (side, direction) in self.directions.iter().enumerate() {
            let memories = grown(&mut scratch.memories, group.len() * cells);
            let states = grown(&mut scratch.states, group.len() * cells);
            memories.fill(0.0);
            states.fill(0);
            for turn in 0..steps {
                let step = if side == 0 { turn } else { steps - 1 - turn };
                let active = group.partition_point(|sequence| sequence.units.len() > step);
                let first = step - step % ahead;
                let rows = active * ahead.min(steps - first);
                let input_sums = grown(&mut scratch.input_sums, rows * row);
                if turn == 0 || (step + side).is_multiple_of(ahead) {
                    let values = inputs.from(0, first + 1);
                    kernel.multiply(&direction.input.matrix, Rows { values, stride }, input_sums);
                }
                let input_sums = &input_sums[(step - first) * row..];
                let state_sums = grown(&mut scratch.state_sums, active * row);
                kernel.multiply(
                    &direction.state.matrix,
                    Rows { values: states, stride: cells },
                    state_sums,
                );
                let slots = grown(&mut scratch.slots, SLOTS * active * cells);
                for_constant_cell!(self.cell, cell => {
                    direction.activate(cell, [input_sums, state_sums], slots);
                    step_cells(cell, slots, &mut memories[..active * cells], states);
                });
                for (lane, state) in states.chunks_exact(cells).take(active).enumerate() {
                    let output = &mut outputs.from(lane, step + 1)[side * cells..][..cells];
                    output.copy_from_slice(state);
                }
            }
        }
    }
}

impl Direction {
    /// Fills the cells' slots from the sums of the lanes' inputs and states. With one short loop over
    /// all the lanes for each slot, the divisions of many cells overlap.
    #[inline(always)]
    fn activate(&self, cell: Cell, sums: [&[Sums]; 2], slots: &mut [f32]) {
        self.activate_slot::<0>(cell, sums, slots);
        self.activate_slot::<1>(cell, sums, slots);
        self.activate_slot::<2>(cell, sums, slots);
        self.activate_slot::<3>(cell, sums, slots);
    }

    #[inline(always)]
    fn activate_slot<const SLOT: usize>(
        &self,
        cell: Cell,
        [input_sums, state_sums]: [&[Sums]; 2],
        slots: &mut [f32],
    ) {
        // In loops over blocks, LLVM 23 vectorises across them with gathers, which is far slower.
        let [input_sums, state_sums]: [&[i32]; 2] = [input_sums, state_sums].map(must_cast_slice);
        let [input_scales, state_scales] =
            [&self.input, &self.state].map(|dense| dense.scales.as_flattened());
        let (row, length) = (input_scales.len(), slots.len() / SLOTS);
        let (cells, slot) = (row / cell.gates(), &mut slots[SLOT * length..][..length]);
        let input_gate = (SLOT < cell.gates()).then_some(SLOT);
        let state_gate = (SLOT + cell.gates()).checked_sub(SLOTS);
        let [input, state] = [input_gate, state_gate].map(|gate| gate.unwrap_or(0) * cells);
        for (lane, slot) in slot.chunks_mut(cells).enumerate() {
            let from_input = input_sums[lane * row + input..].iter().zip(&input_scales[input..]);
            let from_state = state_sums[lane * row + state..].iter().zip(&state_scales[state..]);
            for ((value, input), state) in slot.iter_mut().zip(from_input).zip(from_state) {
                let scaled = |(&sum, scale): (&i32, &f32)| sum as f32 * scale;
                *value = match (input_gate, state_gate) {
                    (_, None) => scaled(input),
                    (None, _) => scaled(state),
                    _ => scaled(input) + scaled(state),
                };
            }
        }
        for value in slot {
            *value = cell.activate(SLOT, *value);
        }
    }
}

#[inline(always)]
fn step_cells(cell: Cell, slots: &[f32], memories: &mut [f32], state: &mut [i8]) {
    let cells = memories.len();
    let slot = |slot: usize| &slots[slot * cells..][..cells];
    let (first, second, third, fourth, state) =
        (slot(0), slot(1), slot(2), slot(3), &mut state[..cells]);
    for index in 0..cells {
        let stepped = cell
            .combine([first[index], second[index], third[index], fourth[index]], memories[index]);
        memories[index] = stepped.memory;
        state[index] = round_to_i8(stepped.output * STATE_SCALE);
    }
}
