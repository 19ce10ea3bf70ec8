//! The hidden layer of a `lookup` network: the parts of four neighbouring vectors, summed and rectified.

use burn::prelude::*;
use burn::tensor::activation::relu;
use judou::internals::{PART, PART_SOURCES};

use super::Operation;
use crate::network::parameter::add_to;

const PARTS: usize = PART_SOURCES.len();

/// Takes a vector for each step and lane. Gives a row for each that has three steps after it.
#[derive(Clone, Copy)]
pub(crate) struct Overlap {
    pub(crate) lanes: usize,
}

impl Overlap {
    /// Where the numbers of each part start, for the first row of the result.
    fn starts(self) -> impl Iterator<Item = usize> {
        let sources = PART_SOURCES.into_iter().enumerate();
        sources.map(move |(part, step)| (step * self.lanes * PARTS + part) * PART)
    }

    /// The rows before they are rectified.
    pub(crate) fn sums(self, vectors: &[f32]) -> Vec<f32> {
        let mut sums = vec![0.0; vectors.len() / PARTS - (PARTS - 1) * self.lanes * PART];
        for start in self.starts() {
            let parts = vectors[start..].chunks(PARTS * PART);
            sums.as_chunks_mut::<PART>()
                .0
                .iter_mut()
                .zip(parts)
                .for_each(|(sums, part)| add_to(sums, part));
        }
        sums
    }
}

impl Operation<1> for Overlap {
    type Saved = ();

    fn compose(&self, [vectors]: [Tensor<2>; 1]) -> Tensor<2> {
        let rows = vectors.dims()[0] - (PARTS - 1) * self.lanes;
        let [first, second, third, fourth] = std::array::from_fn(|part| {
            let steps = vectors.clone().narrow(0, PART_SOURCES[part] * self.lanes, rows);
            steps.narrow(1, part * PART, PART)
        });
        relu(first + second + third + fourth)
    }

    fn forward(&self, [vectors]: [&[f32]; 1]) -> (Vec<f32>, usize, ()) {
        (self.sums(vectors).into_iter().map(|sum| sum.max(0.0)).collect(), PART, ())
    }

    fn backward(
        &self,
        [vectors]: [&[f32]; 1],
        output: &[f32],
        (): (),
        gradient: &[f32],
    ) -> [Vec<f32>; 1] {
        let passed = |(&gradient, &output): (&f32, &f32)| if output > 0.0 { gradient } else { 0.0 };
        let gradient: Vec<f32> = gradient.iter().zip(output).map(passed).collect();
        let mut of_vectors = vec![0.0; vectors.len()];
        for start in self.starts() {
            let parts = of_vectors[start..].chunks_mut(PARTS * PART);
            for (part, gradient) in parts.zip(gradient.as_chunks::<PART>().0) {
                part[..PART].copy_from_slice(gradient);
            }
        }
        [of_vectors]
    }
}
