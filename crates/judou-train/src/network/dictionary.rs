//! The parts of Zhang, Liu and Fu's network: a window of characters, and a second LSTM that reads
//! the lexicon's bits and, as a HyperLSTM, rescales the gates of the first.

use burn::module::Param;
use burn::prelude::*;
use judou::Cell;

use super::layers::{DIRECTIONS, Dense, Initialiser, Pass, Recurrent, matrix};
use crate::data::batch::Batch;
use crate::fused;
use crate::fused::scaled_scan::ScaledScan;

/// The vectors in a windowed input: five characters, and the means of their four pairs.
pub(super) const WINDOWED: usize = 9;
pub(super) const BITS: usize = 8;
/// The cells of the LSTM that reads the bits.
pub(super) const CELLS: usize = 128;
/// The size of the projection behind each scale and shift.
const PROJECTION: usize = 16;
/// For each of the four gates: the scale of its input term, that of its state term, and its shift.
const TERMS: usize = 3 * 4;

/// Joins each unit's vector with those around it. Nothing is seen across an edge.
pub(super) fn windowed(vectors: Tensor<2>, batch: &Batch) -> Tensor<2> {
    let ([units, width], lanes, device) = (vectors.dims(), batch.lanes, vectors.device());
    let blank = Tensor::zeros([2 * lanes, width], &device);
    let padded = Tensor::cat(vec![blank.clone(), vectors, blank], 0);
    let neighbour = |place: usize| {
        let shifted = padded.clone().narrow(0, place * lanes, units);
        let between = match place {
            0 => -(lanes as isize),
            4 => lanes as isize,
            _ => return shifted,
        };
        let is_seen =
            |unit: usize| batch.edges.get(unit.wrapping_add_signed(between)) == Some(&false);
        shifted * matrix((0..units).map(|unit| f32::from(is_seen(unit))).collect(), 1, &device)
    };
    let window: Vec<Tensor<2>> = (0..5).map(neighbour).collect();
    let means: Vec<Tensor<2>> =
        window.windows(2).map(|pair| (pair[0].clone() + pair[1].clone()) * 0.5).collect();
    Tensor::cat([window, means].concat(), 1)
}

pub(super) fn bits(batch: &Batch, device: &Device) -> Tensor<2> {
    let of_unit = |&bits: &u8| (0..BITS).map(move |bit| f32::from(bits >> bit & 1));
    matrix(batch.word_bits.iter().flat_map(of_unit).collect(), BITS, device)
}

#[derive(Module, Debug)]
pub(super) struct Hyper {
    /// For each direction, from the second LSTM's state to all the projections.
    projections: Vec<Dense>,
    /// For each direction and term, from its projection to the cells.
    spreads: Param<Tensor<2>>,
}

impl Hyper {
    pub(super) fn new(cells: usize, new: &mut Initialiser<'_>) -> Self {
        Self {
            projections: (0..DIRECTIONS).map(|_| new.dense(CELLS, TERMS * PROJECTION)).collect(),
            spreads: new.weights(DIRECTIONS * TERMS, PROJECTION, cells),
        }
    }

    /// Runs the `main` LSTM over `vectors`, steered by the second one's states.
    pub(super) fn forward(
        &self,
        pass: Pass<'_>,
        main: &Recurrent,
        vectors: Tensor<2>,
        of_bits: Tensor<2>,
    ) -> Tensor<2> {
        let (cells, device) = (self.spreads.dims()[1], vectors.device());
        let direction = |(side, projection): (usize, &Dense)| {
            let own = |both: &Param<Tensor<2>>| {
                let rows = both.dims()[0] / DIRECTIONS;
                both.val().narrow(0, side * rows, rows)
            };
            let linear = |inputs: Tensor<2>, weights: Tensor<2>| {
                let no_biases = Tensor::zeros([1, weights.dims()[1]], &device);
                pass.window(1, false, [inputs, weights, no_biases])
            };
            let projected =
                pass.dense(projection, of_bits.clone().narrow(1, side * CELLS, CELLS), 1, false);
            // Each gate has its own projection, so a kind of term is one block-diagonal product.
            let is_in_block =
                |index: usize| index / (4 * cells) / PROJECTION == index % (4 * cells) / cells;
            let blocks = (0..4 * PROJECTION * 4 * cells).map(|index| f32::from(is_in_block(index)));
            let blocks = matrix(blocks.collect(), 4 * cells, &device);
            let [input_scales, state_scales, shifts] = [0, 1, 2].map(|kind| {
                let (first, length) = (kind * 4 * PROJECTION, 4 * PROJECTION);
                let spread =
                    own(&self.spreads).narrow(0, first, length).repeat_dim(1, 4) * blocks.clone();
                linear(projected.clone().narrow(1, first, length), spread)
            });
            let from_inputs = linear(vectors.clone(), own(&main.input_weights))
                * (input_scales + 1.0)
                + shifts
                + own(&main.biases);
            let scan = ScaledScan { scan: pass.scan(Cell::Lstm, cells), side };
            fused::apply(scan, [from_inputs, state_scales + 1.0, own(&main.state_weights)])
        };
        Tensor::cat(self.projections.iter().enumerate().map(direction).collect(), 1)
    }
}
