//! The arithmetic of one recurrent cell, shared by inference and training.
//!
//! A cell has four slots. The input adds to the first [`Cell::gates`] of them and the state to the
//! last, which gives a GRU's candidate its two separate terms and lets one loop serve every cell.

use serde::{Deserialize, Serialize};

/// The slots of a cell.
pub const SLOTS: usize = 4;
/// The slope of the hard sigmoid.
pub const HARD_SLOPE: f32 = 0.2;

/// The kind of cell in a recurrent network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cell {
    /// Slots: input gate, forget gate, candidate, output gate.
    #[default]
    Lstm,
    /// Slots: the candidate's input term, reset gate, update gate, the candidate's state term.
    Gru,
    /// A GRU with a hard sigmoid in its gates.
    HardGru,
}

/// What one cell gives at one step.
pub struct Stepped {
    /// The slots after their activations.
    pub slots: [f32; SLOTS],
    /// What the cell keeps for its next step.
    pub memory: f32,
    /// What the next layer, and every cell's next step, see of it. It lies within ±1.
    pub output: f32,
}

impl Cell {
    /// The slots that the input, and those that the state, add to.
    #[inline(always)]
    pub fn gates(self) -> usize {
        if self == Self::Lstm { SLOTS } else { SLOTS - 1 }
    }

    /// Takes one step from the sums in the slots.
    #[inline(always)]
    pub fn step(self, [first, second, third, fourth]: [f32; SLOTS], memory: f32) -> Stepped {
        let slots = [
            self.activate(0, first),
            self.activate(1, second),
            self.activate(2, third),
            self.activate(3, fourth),
        ];
        self.combine(slots, memory)
    }

    /// The first half of a step: what a slot's sum becomes on its own.
    #[inline(always)]
    pub(super) fn activate(self, slot: usize, sum: f32) -> f32 {
        match (self, slot) {
            (Self::Lstm, 2) => tanh(sum),
            (Self::Lstm, _) | (Self::Gru, 1 | 2) => sigmoid(sum),
            (Self::HardGru, 1 | 2) => hard_sigmoid(sum),
            _ => sum,
        }
    }

    /// The second half, from the activated slots.
    #[inline(always)]
    pub(super) fn combine(self, slots: [f32; SLOTS], memory: f32) -> Stepped {
        if self == Self::Lstm {
            let [input, forget, candidate, output] = slots;
            let memory = forget * memory + input * candidate;
            return Stepped { slots, memory, output: output * tanh(memory) };
        }
        let [from_input, reset, update, from_state] = slots;
        let candidate = tanh(from_input + reset * from_state);
        let memory = candidate + update * (memory - candidate);
        Stepped { slots: [candidate, reset, update, from_state], memory, output: memory }
    }
}

/// A Padé approximant, within 0.0014 of the true value. Being plain arithmetic, it vectorises and
/// gives the same bits on every processor.
#[inline(always)]
pub fn tanh(value: f32) -> f32 {
    flattened_tanh(value, 1.0)
}

/// The logistic function, by the same approximant.
#[inline(always)]
pub fn sigmoid(value: f32) -> f32 {
    flattened_tanh(value, 2.0) + 0.5
}

/// `tanh(value / by) / by`. A constant `by` goes into the coefficients, and costs nothing.
#[inline(always)]
fn flattened_tanh(value: f32, by: f32) -> f32 {
    /// Just short of where the approximant reaches 1.
    const LIMIT: f32 = 3.64;
    let (value, unit) = (value.clamp(-LIMIT * by, LIMIT * by), by * by);
    let (square, last) = (value * value, 945.0 * unit * unit);
    value * (105.0 * unit + square).mul_add(square, last)
        / square.mul_add(15.0 * unit, 420.0 * unit * unit).mul_add(square, last * unit)
}

#[inline(always)]
fn hard_sigmoid(value: f32) -> f32 {
    (0.5 + HARD_SLOPE * value).clamp(0.0, 1.0)
}

/// Runs `$body` with `$cell` bound to a constant, so that its loops are compiled for each cell.
#[doc(hidden)]
#[macro_export]
macro_rules! for_constant_cell {
    ($value:expr, $cell:ident => $body:expr) => {{
        use $crate::Cell;
        match $value {
            Cell::Lstm => {
                let $cell = Cell::Lstm;
                $body
            }
            Cell::Gru => {
                let $cell = Cell::Gru;
                $body
            }
            Cell::HardGru => {
                let $cell = Cell::HardGru;
                $body
            }
        }
    }};
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_is_close_and_bounded() {
        for value in (-2000..2000).map(|step| step as f32 / 100.0) {
            assert!(
                (super::tanh(value) - value.tanh()).abs() < 0.0014
                    && super::tanh(value).abs() < 1.0,
                "{value}"
            );
            assert_eq!(super::sigmoid(value), super::tanh(0.5 * value) * 0.5 + 0.5);
        }
    }
}
