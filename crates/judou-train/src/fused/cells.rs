//! One step of the cells of one lane, forwards and backwards, 16 cells at a time.

use judou::Cell;
use judou::internals::{HARD_SLOPE, SLOTS, tanh};

const LANES: usize = 16;
type Block = [f32; LANES];

/// Activates the sums in `slots`, updates `memories` and writes the outputs to `state`.
#[inline(always)]
pub(super) fn forward(cell: Cell, slots: &mut [f32], memories: &mut [f32], state: &mut [f32]) {
    let blocks =
        memories.as_chunks_mut::<LANES>().0.iter_mut().zip(state.as_chunks_mut::<LANES>().0);
    for (block, (memories, state)) in blocks.enumerate() {
        let (mut next_memories, mut outputs) = (*memories, [0.0; LANES]);
        map_slots(
            slots,
            block,
            #[inline(always)]
            |index, sums| {
                let stepped = cell.step(sums, next_memories[index]);
                (next_memories[index], outputs[index]) = (stepped.memory, stepped.output);
                stepped.slots
            },
        );
        (*memories, *state) = (next_memories, outputs);
    }
}

/// Turns the activated `slots` into the gradients of their sums, and the gradients of the memories
/// after the step into those before it. The gradients of the outputs are used up and cleared.
#[inline(always)]
pub(super) fn backward(
    cell: Cell,
    slots: &mut [f32],
    before: &[f32],
    of_memories: &mut [f32],
    of_outputs: &mut [f32],
) {
    let blocks = of_memories
        .as_chunks_mut::<LANES>()
        .0
        .iter_mut()
        .zip(of_outputs.as_chunks_mut::<LANES>().0);
    for (block, ((of_memories, of_outputs), &before)) in
        blocks.zip(before.as_chunks::<LANES>().0).enumerate()
    {
        let (mut of_earlier, of_outputs) = (*of_memories, std::mem::take(of_outputs));
        map_slots(
            slots,
            block,
            #[inline(always)]
            |index, slots| {
                let of_slots;
                (of_slots, of_earlier[index]) =
                    step_back(cell, slots, before[index], of_outputs[index], of_earlier[index]);
                of_slots
            },
        );
        *of_memories = of_earlier;
    }
}

/// Replaces the slots of each cell of a block. Working on copies lets the compiler vectorise.
#[inline(always)]
fn map_slots(
    slots: &mut [f32],
    block: usize,
    mut map: impl FnMut(usize, [f32; SLOTS]) -> [f32; SLOTS],
) {
    let slots = slots.as_chunks_mut::<LANES>().0;
    let [first, second, third, fourth] =
        [0, 1, 2, 3].map(|slot| slot * slots.len() / SLOTS + block);
    let [mut a, mut b, mut c, mut d]: [Block; SLOTS] =
        [slots[first], slots[second], slots[third], slots[fourth]];
    for index in 0..LANES {
        [a[index], b[index], c[index], d[index]] =
            map(index, [a[index], b[index], c[index], d[index]]);
    }
    [slots[first], slots[second], slots[third], slots[fourth]] = [a, b, c, d];
}

/// The gradients of the sums in the slots and of the memory before the step, given the activated
/// `slots`, that memory, and the gradients of the step's output and of the memory after it.
#[inline(always)]
fn step_back(
    cell: Cell,
    slots: [f32; SLOTS],
    before: f32,
    of_output: f32,
    of_memory: f32,
) -> ([f32; SLOTS], f32) {
    let slope = |gate: f32| match cell {
        Cell::HardGru if gate > 0.0 && gate < 1.0 => HARD_SLOPE,
        Cell::HardGru => 0.0,
        _ => gate * (1.0 - gate),
    };
    if cell == Cell::Lstm {
        let [input, forget, candidate, output] = slots;
        let squashed = tanh(forget * before + input * candidate);
        let of_memory = of_memory + of_output * output * (1.0 - squashed * squashed);
        let of_slots = [
            of_memory * candidate * slope(input),
            of_memory * before * slope(forget),
            of_memory * input * (1.0 - candidate * candidate),
            of_output * squashed * slope(output),
        ];
        return (of_slots, of_memory * forget);
    }
    let [candidate, reset, update, state_term] = slots;
    let of_memory = of_memory + of_output;
    let of_candidate = of_memory * (1.0 - update) * (1.0 - candidate * candidate);
    let of_slots = [
        of_candidate,
        of_candidate * state_term * slope(reset),
        of_memory * (before - candidate) * slope(update),
        of_candidate * reset,
    ];
    (of_slots, of_memory * update)
}
