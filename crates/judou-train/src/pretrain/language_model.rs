//! A forward language model over punctuated text, whose embeddings and recurrent weights become
//! the characters' table and the forward direction of a network's first layer.

use burn::prelude::*;
use judou::Family;
use judou::internals::{EDGE, Feature, Group, MARKS, Symbol};

use crate::data::Dataset;
use crate::data::batch::{Batch, Layout};
use crate::fused::scan::Scan;
use crate::fused::window::Window;
use crate::network::loss::softmax_loss;
use crate::network::parameter::{Parameter, Update, uniform};
use crate::network::table::{Table, embed};
use crate::network::{Network, backward_from, matrix, values};
use crate::recipe::Recipe;

/// The marks and the commonest characters are told apart. All the others are one class.
const CLASSES: usize = 1024;
const LANES: usize = 24;
const STEPS: usize = 48;

pub(super) fn pretrain(recipe: &Recipe, dataset: &Dataset, epochs: f64, network: &mut Network) {
    let (text, mut random) = (punctuated(dataset), fastrand::Rng::with_seed(recipe.seed));
    let (shape, width, precision, device) =
        (&recipe.network, recipe.width(), recipe.training.precision, network.device().clone());
    let rows = MARKS.len() + dataset.alphabet.size();
    let mut table = [Table::new(
        Layout { feature: Feature::Character, rows, width },
        Family::Recurrent,
        &mut random,
    )];
    let forward_half = |both: &mut Parameter| {
        Parameter::new(&both.name, both.values[..both.values.len() / 2].to_vec())
    };
    let mut dense: Vec<Parameter> = network.first_layer().iter_mut().map(forward_half).collect();
    dense.push(Parameter::new(
        "weights",
        uniform(&mut random, shape.cells * CLASSES, (shape.cells as f32).sqrt().recip()),
    ));
    dense.push(Parameter::new("biases", vec![0.0; CLASSES]));

    let steps = (epochs * text.len() as f64 / (LANES * STEPS) as f64).ceil() as usize;
    for step in 1..=steps {
        let starts: Vec<usize> = (0..LANES).map(|_| random.usize(..text.len())).collect();
        let at = |unit: usize| text[(starts[unit % LANES] + unit / LANES) % text.len()];
        let mut batch = Batch::blank(1, STEPS, LANES);
        batch.rows[0] = (0..STEPS * LANES).map(at).collect();
        batch.edges = batch.rows[0].iter().map(|&row| row == row_of(EDGE)).collect();

        let leaf = |values, columns| matrix(values, columns, &device).require_grad();
        let vectors = leaf(embed(&table, &batch), width);
        let columns =
            |index: usize| if index < 3 { shape.cell.gates() * shape.cells } else { CLASSES };
        let leaves: [Tensor<2>; 5] =
            std::array::from_fn(|index| leaf(dense[index].values.clone(), columns(index)));
        let [input_weights, state_weights, biases, output_weights, output_biases] = leaves.clone();
        let scan = Scan {
            cell: shape.cell,
            cells: shape.cells,
            lanes: LANES,
            edges: batch.edges.clone(),
            precision,
        };
        let states =
            crate::fused::apply(scan, [vectors.clone(), input_weights, state_weights, biases]);
        let scores = crate::fused::apply(
            Window { span: 1, lanes: LANES, rectifies: false, precision },
            [states, output_weights, output_biases],
        );
        let mut gradients = backward_from(scores, |scores| {
            for (unit, scores) in scores.as_chunks_mut::<CLASSES>().0.iter_mut().enumerate() {
                let next = (at(unit + LANES) as usize).min(CLASSES - 1);
                softmax_loss(scores, |class| class == next);
            }
        });

        let pace = 1.0 - (step - 1) as f32 / steps as f32;
        let update = |rate: f32| Update {
            step,
            has_momentum: true,
            learning_rate: rate * pace,
            weight_decay: 0.0,
            gradient_scale: ((LANES * STEPS) as f32).recip(),
        };
        let mut gradient_of =
            |leaf: &Tensor<2>| leaf.grad_remove(&mut gradients).map(values).unwrap_or_default();
        table[0].update(
            update(0.01),
            batch.rows[0].iter().copied().zip(gradient_of(&vectors).chunks_exact(width)),
        );
        dense.iter_mut().zip(&leaves).for_each(|(parameter, leaf)| {
            parameter.update(update(0.003), [(0, &gradient_of(leaf)[..])])
        });
    }
    network.characters().copy_from_slice(&table[0].parameter.values[MARKS.len() * width..]);
    for (both, forward) in network.first_layer().iter_mut().zip(dense) {
        both.values[..forward.values.len()].copy_from_slice(&forward.values);
    }
}

/// The marks have the first rows of the language model's table.
fn row_of(symbol: Symbol) -> u32 {
    MARKS.len() as u32 + u32::from(symbol)
}

/// The training text as rows of the table, with its marks put back.
fn punctuated(dataset: &Dataset) -> Vec<u32> {
    let units = dataset.streams.iter().flat_map(|stream| stream.symbols.iter().zip(&stream.labels));
    let mark = |label: &crate::corpus::Label| {
        Group::Mark.classes().find(|&class| label.allows(class))?.checked_sub(1)
    };
    units
        .flat_map(|(&symbol, label)| {
            mark(label).map(|index| index as u32).into_iter().chain([row_of(symbol)])
        })
        .collect()
}
