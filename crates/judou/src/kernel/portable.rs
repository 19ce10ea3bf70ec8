//! The step in plain Rust.

use super::tiles::{DEPTH, Dot, LANES, Step, Sums};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Dot for Portable {
    const TILE: usize = 1;
    type Sums = Sums;
    type Inputs = [i8; DEPTH];

    #[inline(always)]
    fn load(self, sums: &Sums) -> Sums {
        *sums
    }

    #[inline(always)]
    fn spread(self, inputs: [i8; DEPTH]) -> [i8; DEPTH] {
        inputs
    }

    #[inline(always)]
    fn add(self, mut sums: Sums, inputs: [i8; DEPTH], weights: &Step) -> Sums {
        for (sum, weights) in sums.0.iter_mut().zip(&weights.0) {
            let products = weights
                .iter()
                .zip(inputs)
                .map(|(&weight, input)| i32::from(weight) * i32::from(input));
            *sum = sum.wrapping_add(products.sum());
        }
        sums
    }

    #[inline(always)]
    fn store(self, sums: Sums) -> Sums {
        sums
    }
}

#[inline(always)]
pub(super) fn dot_rows(rows: &[[i8; LANES]; LANES], weights: &[i8; LANES]) -> [i16; LANES] {
    rows.map(|row| {
        let products =
            row.iter().zip(weights).map(|(&input, &weight)| i16::from(input) * i16::from(weight));
        products.fold(0, i16::wrapping_add)
    })
}
