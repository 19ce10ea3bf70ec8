//! The dense part of a network, as a Burn module.

use burn::module::Param;
use burn::prelude::*;
use judou::{Cell, Family};

use super::attention::Attention;
use super::dictionary::{self, Hyper};
use super::parameter::uniform;
use crate::data::batch::Batch;
use crate::fused;
use crate::fused::overlap::Overlap;
use crate::fused::scan::Scan;
use crate::fused::window::Window;
use crate::kernel::Precision;
use crate::recipe::{Decoder, DictionaryNetwork, Shape};
use crate::run::device;

pub(super) const DIRECTIONS: usize = 2;

#[derive(Module, Debug)]
pub(crate) struct Layers {
    pub(crate) recurrent: Vec<Recurrent>,
    /// This and the next two are parts of research networks.
    dictionary: Option<Recurrent>,
    hyper: Option<Hyper>,
    attention: Option<Attention>,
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

/// Burn's own initialisers draw from one generator for the whole process, which no seed can pin.
pub(super) struct Initialiser<'a> {
    pub(super) random: &'a mut fastrand::Rng,
    pub(super) device: &'a Device,
}

impl Initialiser<'_> {
    fn param(&self, values: Vec<f32>, columns: usize) -> Param<Tensor<2>> {
        let rows = values.len() / columns;
        Param::from_data(TensorData::new(values, [rows, columns]), self.device)
    }

    /// Some matrices, one below the other.
    pub(super) fn weights(
        &mut self,
        copies: usize,
        inputs: usize,
        outputs: usize,
    ) -> Param<Tensor<2>> {
        let values =
            uniform(self.random, copies * inputs * outputs, (inputs as f32).sqrt().recip());
        self.param(values, outputs)
    }

    pub(super) fn dense(&mut self, inputs: usize, outputs: usize) -> Dense {
        Dense {
            weights: self.weights(1, inputs, outputs),
            biases: self.param(vec![0.0; outputs], outputs),
        }
    }

    pub(super) fn recurrent(
        &mut self,
        directions: usize,
        cell: Cell,
        inputs: usize,
        cells: usize,
    ) -> Recurrent {
        let gates = cell.gates() * cells;
        // A cell starts out inclined to keep its memory.
        let keeping_slot = if cell == Cell::Lstm { 1 } else { 2 };
        let biases: Vec<f32> =
            (0..gates).map(|column| f32::from(column / cells == keeping_slot) * 0.5).collect();
        Recurrent {
            input_weights: self.weights(directions, inputs, gates),
            state_weights: self.weights(directions, cells, gates),
            biases: self.param(biases.repeat(directions), gates),
        }
    }
}

/// What the layers of one forward pass share.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) batch: &'a Batch,
    pub(super) precision: Precision,
}

impl Pass<'_> {
    pub(super) fn scan(self, cell: Cell, cells: usize) -> Scan {
        let Self { batch, precision } = self;
        Scan { cell, cells, lanes: batch.lanes, edges: batch.edges.clone(), precision }
    }

    pub(super) fn recurrent(self, layer: &Recurrent, cell: Cell, vectors: Tensor<2>) -> Tensor<2> {
        let Recurrent { input_weights, state_weights, biases } = layer;
        let scan = self.scan(cell, biases.dims()[1] / cell.gates());
        fused::apply(scan, [vectors, input_weights.val(), state_weights.val(), biases.val()])
    }

    /// A layer over `span` neighbouring steps.
    pub(super) fn window(self, span: usize, rectifies: bool, inputs: [Tensor<2>; 3]) -> Tensor<2> {
        fused::apply(
            Window { span, lanes: self.batch.lanes, rectifies, precision: self.precision },
            inputs,
        )
    }

    pub(super) fn dense(
        self,
        layer: &Dense,
        inputs: Tensor<2>,
        span: usize,
        rectifies: bool,
    ) -> Tensor<2> {
        self.window(span, rectifies, [inputs, layer.weights.val(), layer.biases.val()])
    }
}

impl Layers {
    pub(super) fn new(
        shape: &Shape,
        mut width: usize,
        classes: usize,
        new: &mut Initialiser<'_>,
    ) -> Self {
        width *= if shape.windowed { dictionary::WINDOWED } else { 1 };
        let mut recurrent = Vec::new();
        for layer in 1..=shape.layers {
            let cells = shape.last_cells.filter(|_| layer == shape.layers).unwrap_or(shape.cells);
            recurrent.push(new.recurrent(DIRECTIONS, shape.cell, width, cells));
            width = DIRECTIONS * cells;
        }
        let dictionary = shape
            .reads_word_bits()
            .then(|| new.recurrent(DIRECTIONS, Cell::Lstm, dictionary::BITS, dictionary::CELLS));
        let hyper =
            (shape.dictionary == DictionaryNetwork::Hyper).then(|| Hyper::new(shape.cells, new));
        if shape.dictionary == DictionaryNetwork::SideBySide {
            width += DIRECTIONS * dictionary::CELLS;
        }
        let attention =
            shape.decoder.map(|decoder| Attention::new(decoder, width, shape.cells, classes, new));
        let inputs =
            if attention.is_some() { shape.cells } else { 2 * shape.family.reach() * width };
        let has_weights = shape.hidden > 0 && shape.family != Family::Lookup;
        let hidden = has_weights.then(|| new.dense(inputs, shape.hidden));
        let output = new.dense(if shape.hidden > 0 { shape.hidden } else { inputs }, classes);
        Self { recurrent, dictionary, hyper, attention, hidden, output }
    }

    /// In training, the shape's dropout applies to the output of each recurrent layer.
    pub(crate) fn forward(
        &self,
        shape: &Shape,
        precision: Precision,
        mut vectors: Tensor<2>,
        batch: &Batch,
    ) -> Activations {
        let pass = Pass { batch, precision };
        let mut random =
            batch.dropout_seed.filter(|_| shape.dropout > 0.0).map(fastrand::Rng::with_seed);
        if shape.windowed {
            vectors = dictionary::windowed(vectors, batch);
        }
        let read_bits =
            |layer| pass.recurrent(layer, Cell::Lstm, dictionary::bits(batch, &vectors.device()));
        let mut of_bits = self.dictionary.as_ref().map(read_bits);
        for layer in &self.recurrent {
            vectors = match (of_bits.take(), &self.hyper) {
                (Some(of_bits), Some(hyper)) => hyper.forward(pass, layer, vectors, of_bits),
                (Some(of_bits), None) => {
                    Tensor::cat(vec![pass.recurrent(layer, shape.cell, vectors), of_bits], 1)
                }
                (None, _) => pass.recurrent(layer, shape.cell, vectors),
            };
            if let Some(random) = &mut random {
                vectors = dropped_out(vectors, shape.dropout, random);
            }
        }
        if let Some((attention, tags)) = self.attention.as_ref().zip(shape.tags) {
            let reads_own = shape.decoder == Some(Decoder::AttentionAndOwnState);
            let scores = attention.decode(pass, tags, reads_own, vectors, &self.output);
            return Activations { scores, hidden: None };
        }
        let span = 2 * shape.family.reach();
        let hidden = match &self.hidden {
            Some(layer) => pass.dense(layer, vectors, span, true),
            None if shape.family == Family::Lookup => {
                fused::apply(Overlap { lanes: batch.lanes }, [vectors])
            }
            None => {
                let scores = pass.dense(&self.output, vectors, span, false);
                return Activations { scores, hidden: None };
            }
        };
        let scores = pass.dense(&self.output, hidden.clone(), 1, false);
        Activations { scores, hidden: Some(hidden) }
    }
}

/// Numbers from the host, as a matrix.
pub(crate) fn matrix(values: Vec<f32>, columns: usize, device: &Device) -> Tensor<2> {
    let rows = values.len() / columns;
    Tensor::from_data(TensorData::new(values, [rows, columns]), device)
}

fn dropped_out(vectors: Tensor<2>, rate: f32, random: &mut fastrand::Rng) -> Tensor<2> {
    let mut draws = vec![0; vectors.dims().iter().product()];
    random.fill(&mut draws);
    let threshold = (rate * 256.0) as u8;
    let kept = 256.0 / (256.0 - f32::from(threshold));
    let mask: Vec<f32> =
        draws.iter().map(|&draw| if draw < threshold { 0.0 } else { kept }).collect();
    let mask = matrix(mask, vectors.dims()[1], &vectors.device());
    vectors * mask
}

/// A tensor's numbers, row by row.
pub(crate) fn values<const RANK: usize>(tensor: Tensor<RANK>) -> Vec<f32> {
    let data = tensor.try_into_data().unwrap_or_else(|cause| device::fail(cause));
    data.try_into_vec_as().unwrap_or_default()
}
