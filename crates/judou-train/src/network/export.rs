//! From float to int8. Scales come from the values that a sample of training text gives.

use burn::module::Module;
use judou::Family;
use judou::internals::{ArchiveWriter, LIGHT, PART, STATE_SCALE, burden};

use super::Network;
use super::layers::{Dense, Recurrent, values};
use super::table::embed;
use crate::data::batch::Batch;
use crate::fused::overlap::Overlap;

const LARGEST: f32 = i8::MAX as f32;

/// What one int8 step is worth in a unit's vector, and in the hidden layer's output.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub(super) vectors: f32,
    pub(super) hidden: f32,
}

impl Steps {
    pub(super) const FINEST: Self = Self { vectors: 1e-3 / LARGEST, hidden: 1e-3 / LARGEST };
}

impl Network {
    /// Adds the network to a model file: in int8, unless it is a research network.
    pub(crate) fn export(&self, sample: &Batch, writer: &mut ArchiveWriter) {
        if self.shape.family == Family::Research {
            return self.export_floats(writer);
        }
        let layers = self.layers().no_grad();
        let (mut vectors, mut width) = (embed(&self.tables, sample), self.tables[0].layout.width);
        if self.shape.family == Family::Lookup {
            // The parts are added to each other, so they and their sums share their steps.
            vectors.extend(Overlap { lanes: sample.lanes }.sums(&vectors));
            width = PART;
        }
        let mut steps = steps_for(&vectors, width, self.least_steps.vectors);
        for table in &self.tables {
            let rows = table.parameter.values.chunks_exact(table.layout.width);
            let rounded: Vec<i8> = rows
                .flat_map(|row| row.iter().zip(steps.iter().cycle()))
                .map(|(value, step)| round(value / step))
                .collect();
            writer.add(&table.parameter.name, &[table.layout.rows, table.layout.width], &rounded);
        }
        for (number, layer) in layers.recurrent.iter().enumerate() {
            write_recurrent(&format!("recurrent.{number}"), layer, &steps, writer);
            steps = vec![STATE_SCALE.recip()];
        }
        self.chain().iter().for_each(|chain| chain.write(writer));
        let activations = self.infer(sample);
        if let Some((layer, hidden)) = layers.hidden.as_ref().zip(activations.hidden) {
            let hidden_steps =
                steps_for(&values(hidden.clone()), hidden.dims()[1], self.least_steps.hidden);
            write_linear("hidden", layer, &steps, &hidden_steps, writer);
            steps = hidden_steps;
        }
        write_linear("output", &layers.output, &steps, &[1.0], writer);
    }
}

/// For each column, what one int8 step is worth if the sample's largest value is to fit.
fn steps_for(sample: &[f32], columns: usize, least: f32) -> Vec<f32> {
    let mut largest = vec![least * LARGEST; columns];
    for row in sample.chunks_exact(columns) {
        largest
            .iter_mut()
            .zip(row)
            .for_each(|(largest, value)| *largest = largest.max(value.abs()));
    }
    largest.into_iter().map(|largest| largest / LARGEST).collect()
}

fn round(value: f32) -> i8 {
    value.round().clamp(-LARGEST, LARGEST) as i8
}

fn write_linear(
    name: &str,
    layer: &Dense,
    input_steps: &[f32],
    output_steps: &[f32],
    writer: &mut ArchiveWriter,
) {
    write_dense(
        name,
        &values(layer.weights.val().transpose()),
        &values(layer.biases.val()),
        input_steps,
        output_steps,
        writer,
    );
}

fn write_recurrent(name: &str, layer: &Recurrent, input_steps: &[f32], writer: &mut ArchiveWriter) {
    for (side, direction) in ["forward", "backward"].into_iter().enumerate() {
        let [input_weights, state_weights, biases] =
            [&layer.input_weights, &layer.state_weights, &layer.biases].map(|both| {
                let rows = both.val().dims()[0] / 2;
                values(both.val().narrow(0, side * rows, rows).transpose())
            });
        write_dense(
            &format!("{name}.{direction}.input"),
            &input_weights,
            &biases,
            input_steps,
            &[1.0],
            writer,
        );
        write_dense(
            &format!("{name}.{direction}.state"),
            &state_weights,
            &vec![0.0; biases.len()],
            &[STATE_SCALE.recip()],
            &[1.0],
            writer,
        );
    }
}

/// Writes a layer with a row of `weights` for each bias. Both lists of steps repeat as needed.
fn write_dense(
    name: &str,
    weights: &[f32],
    biases: &[f32],
    input_steps: &[f32],
    output_steps: &[f32],
    writer: &mut ArchiveWriter,
) {
    let inputs = weights.len() / biases.len();
    let (mut rounded, mut rounded_biases, mut scales) = (Vec::new(), Vec::new(), Vec::new());
    for ((row, bias), output_step) in
        weights.chunks_exact(inputs).zip(biases).zip(output_steps.iter().cycle())
    {
        let row: Vec<f32> = row
            .iter()
            .zip(input_steps.iter().cycle())
            .map(|(weight, step)| weight * step)
            .collect();
        // Light weights run twice as fast on AVX2. Rounding may add half a step to each of eight.
        // The bias has a say, so that it fits in its 32 bits when the weights are tiny.
        let step = burden(row.iter().copied()).max(1e-9).max(bias.abs() * 1e-6) / (LIGHT - 4.0);
        rounded.extend(row.iter().map(|weight| round(weight / step)));
        rounded_biases.push((bias / step).round() as i32);
        scales.push(step / output_step);
    }
    writer.add(&format!("{name}.weights"), &[biases.len(), inputs], &rounded);
    writer.add(&format!("{name}.biases"), &[biases.len()], &rounded_biases);
    writer.add(&format!("{name}.scales"), &[biases.len()], &scales);
}
