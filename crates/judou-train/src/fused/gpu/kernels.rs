//! The scan's kernels. A workgroup takes four lanes of one direction through every step, with a
//! thread for each cell, and passes the state from step to step in shared memory.

use burn_cubecl::cubecl::{self, prelude::*};
use judou::internals::SLOTS;

use super::cells::{step_back, step_forward};

/// The lanes of a workgroup. Each weight that is fetched serves them all.
pub(super) const LANES: usize = 4;
/// What the forward pass keeps of a cell: its activated slots, then its memory before the step.
pub(super) const TRACED: usize = SLOTS + 1;

type OfLanes = Vector<f32, Const<LANES>>;

/// What a kernel is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) cells: usize,
    pub(super) gates: usize,
    pub(super) sides: usize,
    pub(super) is_lstm: bool,
    pub(super) is_hard: bool,
}

/// The unit of one of this workgroup's lanes at a turn. Lanes past the last repeat its work.
#[cube]
fn unit_at(kept: &Tensor<f32>, turn: usize, #[comptime] lane: usize) -> usize {
    let step = select(CUBE_POS_Y == 0, turn, kept.shape(0) - 1 - turn);
    step * kept.shape(1) + min(CUBE_POS_X as usize * LANES + lane, kept.shape(1) - 1)
}

/// `kept` has a row for each step, with 0 for a lane that is at an edge and 1 for the others.
/// `states` gets the state that each step read, direction by direction.
#[cube(launch)]
pub(super) fn forward(
    kept: &Tensor<f32>,
    from_inputs: &Tensor<f32>,
    weights: &Tensor<f32>,
    outputs: &mut Tensor<f32>,
    trace: &mut Tensor<f32>,
    states: &mut Tensor<f32>,
    #[comptime] shape: Shape,
) {
    let (cells, gates) = (comptime![shape.cells], comptime![shape.gates]);
    let (cell, side) = (UNIT_POS_X as usize, CUBE_POS_Y as usize);
    let units = kept.shape(0) * kept.shape(1);
    let mut shared = Shared::<[OfLanes]>::new_slice(cells);
    let mut state = OfLanes::new(0.0);
    let mut memory = OfLanes::new(0.0);
    for turn in 0..kept.shape(0) {
        shared[cell] = state;
        sync_cube();
        let mut sums = Array::<OfLanes>::new(SLOTS);
        #[unroll]
        for slot in 0..SLOTS {
            sums[slot] = OfLanes::new(0.0);
        }
        for block in 0..comptime![cells / 16] {
            #[unroll]
            for offset in 0..16usize {
                let other = block * 16 + offset;
                let first = (side * cells + other) * gates * cells + cell;
                #[unroll]
                for gate in 0..gates {
                    sums[comptime![SLOTS - gates + gate]] +=
                        shared[other] * OfLanes::new(weights[first + gate * cells]);
                }
            }
        }
        sync_cube();
        #[unroll]
        for lane in 0..LANES {
            let unit = unit_at(kept, turn, lane);
            let row = unit * shape.sides + side;
            let mut slots = Array::<f32>::new(SLOTS);
            #[unroll]
            for slot in 0..SLOTS {
                slots[slot] = sums[slot].extract(lane);
                if comptime![slot < gates] {
                    slots[slot] += from_inputs[(row * gates + slot) * cells + cell];
                }
            }
            let (after, output) = step_forward(&mut slots, memory.extract(lane), shape);
            #[unroll]
            for slot in 0..SLOTS {
                trace[(row * TRACED + slot) * cells + cell] = slots[slot];
            }
            trace[(row * TRACED + SLOTS) * cells + cell] = memory.extract(lane);
            states[(side * units + unit) * cells + cell] = state.extract(lane);
            memory.insert(lane, after * kept[unit]);
            state.insert(lane, output * kept[unit]);
            outputs[row * cells + cell] = state.extract(lane);
        }
    }
}

/// `weights` are transposed. `of_inputs` gets the gradients of the sums from the input, and
/// `of_states` those of the sums from the state, direction by direction.
#[cube(launch)]
pub(super) fn backward(
    kept: &Tensor<f32>,
    of_outputs: &Tensor<f32>,
    weights: &Tensor<f32>,
    trace: &Tensor<f32>,
    of_inputs: &mut Tensor<f32>,
    of_states: &mut Tensor<f32>,
    #[comptime] shape: Shape,
) {
    let (cells, gates) = (comptime![shape.cells], comptime![shape.gates]);
    let (cell, side) = (UNIT_POS_X as usize, CUBE_POS_Y as usize);
    let units = kept.shape(0) * kept.shape(1);
    let mut shared = Shared::<[OfLanes]>::new_slice(comptime![gates * cells]);
    let mut of_state = OfLanes::new(0.0);
    let mut of_memory = OfLanes::new(0.0);
    for undone in 0..kept.shape(0) {
        let mut of_sums = Array::<OfLanes>::new(gates);
        #[unroll]
        for lane in 0..LANES {
            let unit = unit_at(kept, kept.shape(0) - 1 - undone, lane);
            let row = unit * shape.sides + side;
            let mut slots = Array::<f32>::new(SLOTS);
            #[unroll]
            for slot in 0..SLOTS {
                slots[slot] = trace[(row * TRACED + slot) * cells + cell];
            }
            let of_earlier = step_back(
                &mut slots,
                trace[(row * TRACED + SLOTS) * cells + cell],
                (of_outputs[row * cells + cell] + of_state.extract(lane)) * kept[unit],
                of_memory.extract(lane) * kept[unit],
                shape,
            );
            of_memory.insert(lane, of_earlier);
            #[unroll]
            for gate in 0..gates {
                let of_sum = slots[comptime![SLOTS - gates + gate]];
                of_inputs[(row * gates + gate) * cells + cell] = slots[gate];
                of_states[((side * units + unit) * gates + gate) * cells + cell] = of_sum;
                let mut of_lanes = of_sums[gate];
                of_lanes.insert(lane, of_sum);
                of_sums[gate] = of_lanes;
            }
        }
        #[unroll]
        for gate in 0..gates {
            shared[gate * cells + cell] = of_sums[gate];
        }
        sync_cube();
        of_state = OfLanes::new(0.0);
        for block in 0..comptime![gates * cells / 16] {
            #[unroll]
            for offset in 0..16usize {
                let column = block * 16 + offset;
                let weight = weights[(side * gates * cells + column) * cells + cell];
                of_state += shared[column] * OfLanes::new(weight);
            }
        }
        sync_cube();
    }
}
