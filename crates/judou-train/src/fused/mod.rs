//! Whole layers as single operations in Burn's autodiff graph.
//!
//! Built from Burn's own operations, a layer spends most of its time on the CPU allocating and
//! copying. Each layer here has that plain form too: GPUs run it, and tests compare the two.

mod cells;
#[cfg(feature = "gpu")]
mod gpu;
pub(crate) mod overlap;
pub(crate) mod scaled_scan;
pub(crate) mod scan;
pub(crate) mod scan_composed;
#[cfg(test)]
mod tests;
pub(crate) mod window;

use std::fmt;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Flex, TensorMetadata};
use burn::prelude::*;

/// A function from `N` matrices to one.
pub(crate) trait Operation<const N: usize>: Send + 'static {
    /// What the backward pass needs beside the inputs and the output.
    type Saved: Send + 'static;

    /// The function in Burn's operations.
    fn compose(&self, inputs: [Tensor<2>; N]) -> Tensor<2>;
    /// The output's values and its number of columns.
    fn forward(&self, inputs: [&[f32]; N]) -> (Vec<f32>, usize, Self::Saved);
    /// The gradient of each input, given that of the output.
    fn backward(
        &self,
        inputs: [&[f32]; N],
        output: &[f32],
        saved: Self::Saved,
        gradient: &[f32],
    ) -> [Vec<f32>; N];
}

/// Runs an operation: fused on the CPU's autodiff device, and composed on any other.
pub(crate) fn apply<const N: usize>(
    operation: impl Operation<N>,
    inputs: [Tensor<2>; N],
) -> Tensor<2> {
    let on_cpu =
        inputs.iter().filter_map(|input| input.clone().try_into_primitive::<Autodiff<Flex>>().ok());
    let Ok(tracked) = <[_; N]>::try_from(on_cpu.collect::<Vec<_>>()) else {
        return operation.compose(inputs);
    };
    let nodes = tracked.each_ref().map(|input| input.node());
    let inputs = tracked.map(|input| input.into_primitive().to_contiguous());
    let (values, columns, saved) = operation.forward(inputs.each_ref().map(numbers));
    let rows = values.len() / columns;
    let output = FloatTensor::<Flex>::from_data(TensorData::new(values, [rows, columns]));
    let node = Node { operation, inputs, output: output.clone(), saved };
    Tensor::from_primitive::<Autodiff<Flex>>(
        match node.prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish((), output),
            OpsKind::UnTracked(step) => step.finish(output),
        },
    )
}

/// A linear layer in Burn's operations.
fn linear(vectors: Tensor<2>, weights: Tensor<2>, biases: Tensor<2>) -> Tensor<2> {
    let [rows, width] = vectors.dims();
    let parts = parts_of(rows);
    let products = vectors.reshape([parts, rows / parts, width]).matmul(weights.unsqueeze());
    (products + biases.unsqueeze()).flatten(0, 1)
}

/// Into how many equal parts a product's rows are cut. Whole, they would make the gradient of the
/// weights a few long sums, which leave most of a GPU idle.
fn parts_of(rows: usize) -> usize {
    const LEAST_ROWS: usize = 512;
    (1..=rows / LEAST_ROWS).rfind(|&parts| rows.is_multiple_of(parts)).unwrap_or(1)
}

fn numbers(contiguous: &FloatTensor<Flex>) -> &[f32] {
    contiguous.as_slice().unwrap_or_default()
}

/// Holds its state itself, since Burn would want to be able to clone it.
struct Node<O: Operation<N>, const N: usize> {
    operation: O,
    inputs: [FloatTensor<Flex>; N],
    output: FloatTensor<Flex>,
    saved: O::Saved,
}

impl<O: Operation<N>, const N: usize> fmt::Debug for Node<O, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(std::any::type_name::<O>())
    }
}

impl<O: Operation<N>, const N: usize> Backward<Flex, N> for Node<O, N> {
    type State = ();

    fn backward(
        self,
        step: Ops<(), N>,
        gradients: &mut Gradients,
        _checkpointer: &mut Checkpointer,
    ) {
        let gradient = gradients.consume::<Flex>(&step.node).to_contiguous();
        let found = self.operation.backward(
            self.inputs.each_ref().map(numbers),
            numbers(&self.output),
            self.saved,
            numbers(&gradient),
        );
        for ((parent, values), input) in step.parents.into_iter().zip(found).zip(&self.inputs) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(
                    parent.id,
                    FloatTensor::<Flex>::from_data(TensorData::new(values, input.shape())),
                );
            }
        }
    }
}
