//! A fully connected layer: an exact int8 product, then one float scale for each output.

use crate::Result;
use crate::kernel::{LANES, Matrix, Sums};
use crate::model::archive::{Archive, Tensor};

pub(super) struct Dense {
    pub(super) matrix: Matrix,
    /// Zero for the outputs that only fill up the last block.
    pub(super) scales: Vec<[f32; LANES]>,
    pub(super) outputs: usize,
}

/// A layer as its file has it: a row of values, a bias and a scale for each output.
pub(super) struct Weights {
    pub(super) values: Tensor<i8>,
    pub(super) biases: Tensor<i32>,
    pub(super) scales: Tensor<f32>,
}

impl Weights {
    pub(super) fn read(archive: &Archive, name: &str, inputs: usize) -> Result<Self> {
        let (values, [outputs, found_inputs]) =
            archive.tensor::<i8, 2>(&format!("{name}.weights"))?;
        let (biases, [bias_count]) = archive.tensor::<i32, 1>(&format!("{name}.biases"))?;
        let (scales, [scale_count]) = archive.tensor::<f32, 1>(&format!("{name}.scales"))?;
        let fits = found_inputs == inputs
            && inputs.is_multiple_of(LANES)
            && bias_count == outputs
            && scale_count == outputs;
        archive.require(fits, &format!("layer {name} has the wrong shape"))?;
        // Bounded scales keep every score finite.
        archive.require(
            scales.iter().all(|scale| scale.abs() < 1e20),
            &format!("layer {name} has a bad scale"),
        )?;
        Ok(Self { values, biases, scales })
    }
}

impl Dense {
    pub(super) fn read(archive: &Archive, name: &str, inputs: usize) -> Result<Self> {
        let weights = Weights::read(archive, name, inputs)?;
        let outputs = weights.biases.len();
        let mut scales = vec![[0.0; LANES]; outputs.div_ceil(LANES)];
        scales.as_flattened_mut()[..outputs].copy_from_slice(&weights.scales);
        Ok(Self { matrix: Matrix::new(&weights.values, &weights.biases), scales, outputs })
    }

    /// Scales rows of sums and applies a ReLU, giving the next layer's inputs.
    #[inline(always)]
    pub(super) fn rectify(&self, sums: &[Sums], outputs: &mut [i8]) {
        // In this form the compiler vectorises each block. In others it tries to do so across them.
        let blocks = outputs.as_chunks_mut::<LANES>().0.iter_mut().zip(sums);
        for ((outputs, sums), scales) in blocks.zip(self.scales.iter().cycle()) {
            let mut block = [0; LANES];
            for ((output, sum), scale) in block.iter_mut().zip(sums.0).zip(*scales) {
                *output = round_to_i8((sum as f32 * scale).clamp(0.0, 127.0));
            }
            *outputs = block;
        }
    }
}

/// Rounds a value that fits in a byte. Unlike `as`, this compiles to two vector instructions.
#[inline(always)]
pub(crate) fn round_to_i8(value: f32) -> i8 {
    /// At this magnitude a float's last bit is worth one.
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits() as i8
}
