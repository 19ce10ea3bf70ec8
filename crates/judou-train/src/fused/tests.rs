//! Each fused operation against its composed form, and the scan against Burn's own modules.

use burn::module::Param;
use burn::nn::gru::GruConfig;
use burn::nn::{GateController, Linear, LstmConfig};
use burn::prelude::*;
use judou::Cell;

use super::overlap::Overlap;
use super::scaled_scan::ScaledScan;
use super::scan::Scan;
use super::window::Window;
use super::{Operation, apply};
use crate::kernel::Precision;
use crate::network::parameter::uniform;
use crate::network::values;

const LANES: usize = 7;
const STEPS: usize = 41;
const WIDTH: usize = 32;
const CELLS: usize = 16;

/// The output, then the gradient of each input, for seeded inputs and a seeded gradient.
fn differentiate<const N: usize>(
    device: &Device,
    shapes: [[usize; 2]; N],
    function: impl FnOnce([Tensor<2>; N]) -> Tensor<2>,
) -> Vec<Vec<f32>> {
    let mut random = fastrand::Rng::with_seed(6);
    let mut tensor = |shape: [usize; 2]| {
        Tensor::<2>::from_data(
            TensorData::new(uniform(&mut random, shape[0] * shape[1], 0.4), shape),
            device,
        )
    };
    let inputs = shapes.map(|shape| tensor(shape).require_grad());
    let output = function(inputs.clone());
    let gradients = (output.clone() * tensor(output.dims())).sum().backward();
    std::iter::once(output)
        .chain(inputs.iter().map(|input| input.grad(&gradients).unwrap()))
        .map(values)
        .collect()
}

fn cpu() -> Device {
    Device::flex().autodiff()
}

fn assert_close(found: &[Vec<f32>], expected: &[Vec<f32>], tolerance: f32) {
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found.len(), expected.len());
        let error: f32 = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
        let size: f32 = expected.iter().map(|value| value * value).sum();
        assert!(
            error.sqrt() < tolerance * size.sqrt(),
            "tensor {index} is off by {}",
            (error / size).sqrt()
        );
    }
}

fn scan(cell: Cell, precision: Precision, has_edges: bool) -> (Scan, [[usize; 2]; 4]) {
    let (edges, gates) = (
        (0..STEPS * LANES).map(|unit| has_edges && unit % 11 == 3).collect(),
        cell.gates() * CELLS,
    );
    (
        Scan { cell, cells: CELLS, lanes: LANES, edges, precision },
        [[STEPS * LANES, WIDTH], [2 * WIDTH, gates], [2 * CELLS, gates], [2, gates]],
    )
}

#[test]
fn the_overlap_equals_its_composed_form() {
    let (overlap, shapes) = (Overlap { lanes: LANES }, [[STEPS * LANES, 64]]);
    let expected = differentiate(&cpu(), shapes, |inputs| overlap.compose(inputs));
    assert_close(&differentiate(&cpu(), shapes, |inputs| apply(overlap, inputs)), &expected, 1e-5);
}

#[test]
fn the_window_equals_its_composed_form() {
    for (span, rectifies, precision, tolerance) in [
        (4, true, Precision::F32, 1e-5),
        (1, false, Precision::F32, 1e-5),
        (2, false, Precision::Half, 1e-2),
    ] {
        let (window, shapes) = (
            Window { span, lanes: LANES, rectifies, precision },
            [[STEPS * LANES, WIDTH], [span * WIDTH, 16], [1, 16]],
        );
        let expected = differentiate(&cpu(), shapes, |inputs| window.compose(inputs));
        assert_close(
            &differentiate(&cpu(), shapes, |inputs| apply(window, inputs)),
            &expected,
            tolerance,
        );
    }
}

#[test]
fn the_scan_equals_its_composed_form_across_edges() {
    for cell in [Cell::Lstm, Cell::Gru, Cell::HardGru] {
        for (precision, tolerance) in [(Precision::F32, 1e-3), (Precision::Half, 2e-2)] {
            let (scan, shapes) = scan(cell, precision, true);
            let expected = differentiate(&cpu(), shapes, |inputs| scan.compose(inputs));
            assert_close(
                &differentiate(&cpu(), shapes, |inputs| apply(scan, inputs)),
                &expected,
                tolerance,
            );
        }
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_scan_on_a_gpu_equals_that_on_the_cpu() {
    let gpu = crate::Device::Gpu(None).open().unwrap().autodiff();
    for cell in [Cell::Lstm, Cell::Gru, Cell::HardGru] {
        let (scan, shapes) = scan(cell, Precision::F32, true);
        let [found, expected] = [&gpu, &cpu()]
            .map(|device| differentiate(device, shapes, |inputs| apply(scan.clone(), inputs)));
        assert_close(&found, &expected, 1e-3);
    }
}

#[test]
fn the_scaled_scan_equals_its_composed_form() {
    for side in [0, 1] {
        let scan = ScaledScan { scan: scan(Cell::Lstm, Precision::F32, true).0, side };
        let shapes = [[STEPS * LANES, 4 * CELLS], [STEPS * LANES, 4 * CELLS], [CELLS, 4 * CELLS]];
        let expected = differentiate(&cpu(), shapes, |inputs| scan.compose(inputs));
        assert_close(&differentiate(&cpu(), shapes, |inputs| apply(scan, inputs)), &expected, 1e-3);
    }
}

/// One direction through Burn's `Lstm` or `Gru`, whose gates are views of our weights.
fn stock_direction(
    cell: Cell,
    side: usize,
    [vectors, input_weights, state_weights, biases]: [Tensor<2>; 4],
) -> Tensor<2> {
    let part = |all: &Tensor<2>, rows: usize, gate: usize| {
        all.clone().narrow(0, side * rows, rows).narrow(1, gate * CELLS, CELLS)
    };
    let gate = |input: usize, state: usize| GateController {
        input_transform: Linear {
            weight: Param::initialized(Default::default(), part(&input_weights, WIDTH, input)),
            bias: Some(Param::initialized(
                Default::default(),
                part(&biases, 1, input).reshape([CELLS]),
            )),
        },
        hidden_transform: Linear {
            weight: Param::initialized(Default::default(), part(&state_weights, CELLS, state)),
            bias: None,
        },
    };
    let in_order = |steps: Tensor<3>| if side == 0 { steps } else { steps.flip([1]) };
    let sequences = in_order(vectors.reshape([STEPS, LANES, WIDTH]).swap_dims(0, 1));
    let outputs = if cell == Cell::Lstm {
        let mut lstm = LstmConfig::new(WIDTH, CELLS, true).init(&cpu());
        (lstm.input_gate, lstm.forget_gate, lstm.cell_gate, lstm.output_gate) =
            (gate(0, 0), Some(gate(1, 1)), gate(2, 2), gate(3, 3));
        lstm.forward(sequences, None).0
    } else {
        let mut gru = GruConfig::new(WIDTH, CELLS, true).with_reset_after(true).init(&cpu());
        (gru.new_gate, gru.reset_gate, gru.update_gate) = (gate(0, 2), gate(1, 0), gate(2, 1));
        gru.forward(sequences, None)
    };
    in_order(outputs).swap_dims(0, 1).reshape([STEPS * LANES, CELLS])
}

#[test]
fn the_scan_equals_burns_own_modules() {
    for cell in [Cell::Lstm, Cell::Gru] {
        let (scan, shapes) = scan(cell, Precision::F32, false);
        let expected = differentiate(&cpu(), shapes, |inputs| {
            Tensor::cat([0, 1].map(|side| stock_direction(cell, side, inputs.clone())).to_vec(), 1)
        });
        assert_close(&differentiate(&cpu(), shapes, |inputs| apply(scan, inputs)), &expected, 1e-3);
    }
}
