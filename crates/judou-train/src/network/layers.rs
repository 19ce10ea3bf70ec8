//! The dense part of a network, as a Burn module.

use burn::module::Param;
use burn::prelude::*;

use super::parameter::uniform;
use crate::data::batch::Batch;
use crate::fused;
use crate::fused::scan::Scan;
use crate::fused::window::Window;
use crate::kernel::Precision;
use crate::recipe::Shape;

pub(super) const DIRECTIONS: usize = 2;

#[derive(Module, Debug)]
pub(crate) struct Layers {
    pub(crate) recurrent: Vec<Recurrent>,
    pub(crate) hidden: Option<Dense>,
    pub(crate) output: Dense,
}

/// Each tensor holds the forward direction's rows, then the backward direction's.
#[derive(Module, Debug)]
pub(crate) struct Recurrent {
    pub(crate) input_weights: Param<Tensor<2>>,
    pub(crate) state_weights: Param<Tensor<2>>,
    pub(crate) biases: Param<Tensor<2>>,
}

#[derive(Module, Debug)]
pub(crate) struct Dense {
    pub(crate) weights: Param<Tensor<2>>,
    pub(crate) biases: Param<Tensor<2>>,
}

/// What a forward pass gives for each gap of [`Batch::scored`].
pub(crate) struct Activations {
    pub(crate) hidden: Option<Tensor<2>>,
    pub(crate) scores: Tensor<2>,
}

impl Layers {
    /// Burn's own initialisers draw from one generator for the whole process, which no seed can pin.
    pub(crate) fn new(
        shape: &Shape,
        mut width: usize,
        classes: usize,
        random: &mut fastrand::Rng,
        device: &Device,
    ) -> Self {
        let param = |values: Vec<f32>, columns: usize| {
            let rows = values.len() / columns;
            Param::from_data(TensorData::new(values, [rows, columns]), device)
        };
        let mut weights = |copies: usize, inputs: usize, outputs: usize| {
            param(
                uniform(random, copies * inputs * outputs, (inputs as f32).sqrt().recip()),
                outputs,
            )
        };
        let mut recurrent = Vec::new();
        for _ in 0..shape.layers {
            let (cells, gates) = (shape.cells, shape.cell.gates() * shape.cells);
            // A cell starts out inclined to keep its memory.
            let keeping_slot = if shape.cell == judou::Cell::Lstm { 1 } else { 2 };
            let biases: Vec<f32> =
                (0..gates).map(|column| f32::from(column / cells == keeping_slot) * 0.5).collect();
            recurrent.push(Recurrent {
                input_weights: weights(DIRECTIONS, width, gates),
                state_weights: weights(DIRECTIONS, cells, gates),
                biases: param(biases.repeat(DIRECTIONS), gates),
            });
            width = DIRECTIONS * cells;
        }
        let mut dense = |inputs: usize, outputs: usize| Dense {
            weights: weights(1, inputs, outputs),
            biases: param(vec![0.0; outputs], outputs),
        };
        let inputs = 2 * shape.family.reach() * width;
        let hidden = (shape.hidden > 0).then(|| dense(inputs, shape.hidden));
        Self {
            recurrent,
            output: dense(if hidden.is_some() { shape.hidden } else { inputs }, classes),
            hidden,
        }
    }

    /// In training, the shape's dropout applies to the output of each recurrent layer.
    pub(crate) fn forward(
        &self,
        shape: &Shape,
        precision: Precision,
        mut vectors: Tensor<2>,
        batch: &Batch,
    ) -> Activations {
        let mut random =
            batch.dropout_seed.filter(|_| shape.dropout > 0.0).map(fastrand::Rng::with_seed);
        for layer in &self.recurrent {
            let scan = Scan {
                cell: shape.cell,
                cells: shape.cells,
                lanes: batch.lanes,
                edges: batch.edges.clone(),
                precision,
            };
            vectors = fused::apply(
                scan,
                [vectors, layer.input_weights.val(), layer.state_weights.val(), layer.biases.val()],
            );
            if let Some(random) = &mut random {
                vectors = dropped_out(vectors, shape.dropout, random);
            }
        }
        let apply = |layer: &Dense, inputs: Tensor<2>, span: usize, rectifies: bool| {
            fused::apply(
                Window { span, lanes: batch.lanes, rectifies, precision },
                [inputs, layer.weights.val(), layer.biases.val()],
            )
        };
        let span = 2 * shape.family.reach();
        match &self.hidden {
            Some(layer) => {
                let hidden = apply(layer, vectors, span, true);
                Activations {
                    scores: apply(&self.output, hidden.clone(), 1, false),
                    hidden: Some(hidden),
                }
            }
            None => Activations { scores: apply(&self.output, vectors, span, false), hidden: None },
        }
    }
}

fn dropped_out(vectors: Tensor<2>, rate: f32, random: &mut fastrand::Rng) -> Tensor<2> {
    let mut draws = vec![0; vectors.dims().iter().product()];
    random.fill(&mut draws);
    let threshold = (rate * 256.0) as u8;
    let kept = 256.0 / (256.0 - f32::from(threshold));
    let mask: Vec<f32> =
        draws.iter().map(|&draw| if draw < threshold { 0.0 } else { kept }).collect();
    let mask = Tensor::from_data(TensorData::new(mask, vectors.dims()), &vectors.device());
    vectors * mask
}

/// A tensor's numbers, row by row.
pub(crate) fn values<const RANK: usize>(tensor: Tensor<RANK>) -> Vec<f32> {
    tensor.into_data().try_into_vec_as().unwrap_or_default()
}
