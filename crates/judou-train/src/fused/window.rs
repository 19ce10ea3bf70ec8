//! A linear layer over neighbouring steps, with an optional ReLU.

use burn::prelude::*;
use burn::tensor::activation::relu;

use super::{Operation, linear};
use crate::kernel::{Factor, Precision, View, add_weight_gradient};
use crate::network::parameter::add_to;

/// Takes vectors (a row for each step and lane), weights (`span` blocks of rows) and a row of
/// biases. Gives a row for each lane and each step that has `span - 1` steps after it.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) span: usize,
    pub(crate) lanes: usize,
    pub(crate) rectifies: bool,
    pub(crate) precision: Precision,
}

impl Window {
    /// The vectors' width, the outputs and the rows of the result.
    fn sizes(&self, [vectors, weights, biases]: [&[f32]; 3]) -> (usize, usize, usize) {
        let width = weights.len() / biases.len() / self.span;
        (width, biases.len(), vectors.len() / width - (self.span - 1) * self.lanes)
    }
}

/// Rows at a time, so that they stay in cache from one offset to the next.
const BLOCK: usize = 96;

impl Operation<3> for Window {
    type Saved = ();

    fn compose(&self, [vectors, weights, biases]: [Tensor<2>; 3]) -> Tensor<2> {
        let rows = vectors.dims()[0] - (self.span - 1) * self.lanes;
        let windows =
            (0..self.span).map(|offset| vectors.clone().narrow(0, offset * self.lanes, rows));
        let sums = linear(Tensor::cat(windows.collect(), 1), weights, biases);
        if self.rectifies { relu(sums) } else { sums }
    }

    fn forward(&self, inputs @ [vectors, weights, biases]: [&[f32]; 3]) -> (Vec<f32>, usize, ()) {
        let (width, outputs, rows) = self.sizes(inputs);
        let factors: Vec<Factor<'_>> = weights
            .chunks(width * outputs)
            .map(|block| Factor::new(self.precision, View::new(block, outputs)))
            .collect();
        let mut result = biases.repeat(rows);
        for (sums, first) in result.chunks_mut(BLOCK * outputs).zip((0..).step_by(BLOCK)) {
            for (offset, factor) in factors.iter().enumerate() {
                factor.add_product(
                    View::new(vectors, width)
                        .rows(first + offset * self.lanes, sums.len() / outputs),
                    sums,
                    outputs,
                );
            }
            if self.rectifies {
                sums.iter_mut().for_each(|sum| *sum = sum.max(0.0));
            }
        }
        (result, outputs, ())
    }

    fn backward(
        &self,
        inputs @ [vectors, weights, _]: [&[f32]; 3],
        output: &[f32],
        (): (),
        gradient: &[f32],
    ) -> [Vec<f32>; 3] {
        let (width, outputs, rows) = self.sizes(inputs);
        let passed = gradient.iter().zip(output).map(|(&gradient, &output)| {
            if self.rectifies && output <= 0.0 { 0.0 } else { gradient }
        });
        let gradient: Vec<f32> = passed.collect();
        let [mut of_vectors, mut of_weights, mut of_biases] =
            inputs.map(|input| vec![0.0; input.len()]);
        gradient.chunks_exact(outputs).for_each(|row| add_to(&mut of_biases, row));
        for (offset, (block, of_block)) in
            weights.chunks(width * outputs).zip(of_weights.chunks_mut(width * outputs)).enumerate()
        {
            let (first, factor) = (
                offset * self.lanes,
                Factor::new(self.precision, View::new(block, outputs).transposed()),
            );
            for (gradient, sums) in gradient
                .chunks(BLOCK * outputs)
                .zip(of_vectors[first * width..].chunks_mut(BLOCK * width))
            {
                factor.add_product(View::new(gradient, outputs), sums, width);
            }
            add_weight_gradient(
                self.precision,
                View::new(vectors, width).rows(first, rows),
                View::new(&gradient, outputs),
                of_block,
            );
        }
        [of_vectors, of_weights, of_biases]
    }
}
