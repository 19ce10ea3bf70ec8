//! One step of one cell, in the language of kernels, which cannot call the CPU's functions.

use burn_cubecl::cubecl::{self, prelude::*};
use judou::internals::HARD_SLOPE;

use super::kernels::Shape;

/// Some drivers give NaN for a large sum.
#[cube]
fn squash(sum: f32) -> f32 {
    clamp(sum, -15.0, 15.0).tanh()
}

#[cube]
fn gate(sum: f32, #[comptime] shape: Shape) -> f32 {
    if comptime![shape.is_hard] {
        clamp(0.5 + HARD_SLOPE * sum, 0.0, 1.0)
    } else {
        0.5 + 0.5 * squash(0.5 * sum)
    }
}

#[cube]
fn slope(gate: f32, #[comptime] shape: Shape) -> f32 {
    if comptime![shape.is_hard] {
        select(gate > 0.0 && gate < 1.0, HARD_SLOPE, 0.0)
    } else {
        gate * (1.0 - gate)
    }
}

/// Activates the sums in `slots`, and returns the memory and the output after the step.
#[cube]
pub(super) fn step_forward(
    slots: &mut Array<f32>,
    before: f32,
    #[comptime] shape: Shape,
) -> (f32, f32) {
    slots[1] = gate(slots[1], shape);
    if comptime![shape.is_lstm] {
        slots[0] = gate(slots[0], shape);
        slots[2] = squash(slots[2]);
        slots[3] = gate(slots[3], shape);
        let memory = slots[1] * before + slots[0] * slots[2];
        (memory, slots[3] * squash(memory))
    } else {
        slots[2] = gate(slots[2], shape);
        slots[0] = squash(slots[0] + slots[1] * slots[3]);
        let memory = slots[0] + slots[2] * (before - slots[0]);
        (memory, memory)
    }
}

/// Turns the activated `slots` into the gradients of their sums, and returns that of the memory
/// before the step.
#[cube]
pub(super) fn step_back(
    slots: &mut Array<f32>,
    before: f32,
    of_output: f32,
    of_after: f32,
    #[comptime] shape: Shape,
) -> f32 {
    if comptime![shape.is_lstm] {
        let (input, forget, candidate, output) = (slots[0], slots[1], slots[2], slots[3]);
        let squashed = squash(forget * before + input * candidate);
        let of_memory = of_after + of_output * output * (1.0 - squashed * squashed);
        slots[0] = of_memory * candidate * slope(input, shape);
        slots[1] = of_memory * before * slope(forget, shape);
        slots[2] = of_memory * input * (1.0 - candidate * candidate);
        slots[3] = of_output * squashed * slope(output, shape);
        of_memory * forget
    } else {
        let (candidate, reset, update, state_term) = (slots[0], slots[1], slots[2], slots[3]);
        let of_memory = of_after + of_output;
        let of_candidate = of_memory * (1.0 - update) * (1.0 - candidate * candidate);
        slots[0] = of_candidate;
        slots[1] = of_candidate * state_term * slope(reset, shape);
        slots[2] = of_memory * (before - candidate) * slope(update, shape);
        slots[3] = of_candidate * reset;
        of_memory * update
    }
}
