//! From a model file back to float weights, so that training can go on from a model as it is shipped.

use judou::Family;
use judou::internals::{Archive, Feature, PART, PART_SOURCES, STATE_SCALE, UNKNOWN};

use super::Network;
use super::export::Steps;
use super::parameter::{add_scaled, add_to};
use super::prune::narrow_last_layer;
use super::table::Table;
use crate::data::batch::Layout;
use crate::{Error, Recipe, Result};

/// A file does not say what its int8 steps were worth, since any scale gives the same network.
/// These give the sizes that training would. Export keeps them, so an untouched row stays as it was.
const STEPS: Steps = Steps { vectors: 1.0 / 32.0, hidden: 1.0 / 16.0 };

impl Network {
    /// Takes the weights of a model of the recipe's shape. New characters start out as the unknown one.
    pub(super) fn import(&mut self, recipe: &Recipe, archive: &Archive) -> Result<()> {
        let is_float = self.shape.family == Family::Research;
        let mismatch = || Error::unusable(archive.name(), "its network is not that of the recipe");
        let stored_tables =
            Feature::ALL.iter().filter(|feature| archive.has(feature.tensor_name()));
        let card: judou::Card = archive.card()?;
        let own = recipe.card();
        let is_unrolled = (card.family, own.family) == (Family::Window, Family::Lookup);
        if stored_tables.count() != self.tables.len()
            || (card.cell, card.tags) != (own.cell, own.tags)
            || card.family != own.family && !is_unrolled
        {
            return Err(mismatch());
        }
        let mut dense = if is_float { self.float_layers(archive)? } else { int8_layers(archive)? };
        narrow_last_layer(&mut dense, &self.shape, recipe.classes());
        let hidden = match &mut dense[..] {
            _ if !is_unrolled => None,
            [_, biases, _, _] if biases.len() == PART => Some([dense.remove(0), dense.remove(0)]),
            _ => return Err(mismatch()),
        };
        for Table { layout, parameter, .. } in &mut self.tables {
            let (mut values, [rows, mut width]) = if is_float {
                archive
                    .tensor::<f32, 2>(&parameter.name)
                    .map(|(values, shape)| (values.to_vec(), shape))?
            } else {
                let (values, shape) = archive.tensor::<i8, 2>(&parameter.name)?;
                (values.iter().map(|&value| f32::from(value) * STEPS.vectors).collect(), shape)
            };
            if let Some(hidden) = &hidden {
                (values, width) = (unrolled(&values, width, hidden, layout), layout.width);
            }
            if width != layout.width || rows > layout.rows {
                return Err(mismatch());
            }
            match layout.feature {
                Feature::Character | Feature::Written => {
                    let unknown = usize::from(UNKNOWN) * width..(usize::from(UNKNOWN) + 1) * width;
                    (rows..layout.rows).for_each(|_| values.extend_from_within(unknown.clone()));
                }
                // A row is a hash's leading bits, so with more bits it splits into neighbours.
                Feature::Bigram | Feature::Trigram if layout.rows.is_multiple_of(rows) => {
                    let copies = |row| std::iter::repeat_n(row, layout.rows / rows).flatten();
                    values = values.chunks_exact(width).flat_map(copies).copied().collect();
                }
                _ if rows < layout.rows => return Err(mismatch()),
                _ => {}
            }
            let kept = 1.0 - recipe.embedding[&layout.feature].dropout;
            parameter.values = values.into_iter().map(|value| value / kept).collect();
        }
        if !dense.iter().map(Vec::len).eq(self.dense.iter().map(|parameter| parameter.values.len()))
        {
            return Err(mismatch());
        }
        self.dense.iter_mut().zip(dense).for_each(|(parameter, values)| parameter.values = values);
        self.least_steps = STEPS;
        let is_finite = self
            .parameters()
            .all(|parameter| parameter.values.iter().all(|value| value.is_finite()));
        Ok(archive.require(is_finite, "a weight is not a number")?)
    }

    fn float_layers(&self, archive: &Archive) -> Result<Vec<Vec<f32>>> {
        let stored = self.dense.iter().filter(|parameter| archive.has(&parameter.name));
        stored.map(|parameter| Ok(archive.tensor::<f32, 1>(&parameter.name)?.0.to_vec())).collect()
    }
}

/// A table of a `window` network, multiplied out with the hidden layer into that of a `lookup` one.
/// Trained this way round, a rare character learns about all four gaps from each of them.
fn unrolled(
    table: &[f32],
    width: usize,
    [weights, biases]: &[Vec<f32>; 2],
    layout: &Layout,
) -> Vec<f32> {
    let sources = PART_SOURCES.iter().take(layout.width / PART);
    let blocks = sources.map(|source| &weights[source * weights.len() / PART_SOURCES.len()..]);
    let mut unrolled = Vec::new();
    for row in table.chunks_exact(width) {
        for (number, block) in blocks.clone().enumerate() {
            let mut part = [0.0; PART];
            if (layout.feature, number) == (Feature::WordsStarting, 0) {
                add_to(&mut part, biases);
            }
            row.iter()
                .zip(block.chunks(PART))
                .for_each(|(&value, weights)| add_scaled(&mut part, value, weights));
            unrolled.extend(part);
        }
    }
    unrolled
}

/// The values of the dense parameters, in their order. The library has checked the shapes.
fn int8_layers(archive: &Archive) -> Result<Vec<Vec<f32>>> {
    let (mut dense, mut step) = (Vec::new(), STEPS.vectors);
    let layers = (0..).map(|number| format!("recurrent.{number}"));
    for layer in layers.take_while(|layer| archive.has(&format!("{layer}.forward.input.weights"))) {
        let [mut input_weights, mut state_weights, mut biases] = [const { Vec::new() }; 3];
        for direction in ["forward", "backward"] {
            let [weights, own_biases] =
                read_dense(archive, &format!("{layer}.{direction}.input"), step, 1.0)?;
            input_weights.extend(weights);
            biases.extend(own_biases);
            let [weights, _] = read_dense(
                archive,
                &format!("{layer}.{direction}.state"),
                STATE_SCALE.recip(),
                1.0,
            )?;
            state_weights.extend(weights);
        }
        dense.extend([input_weights, state_weights, biases]);
        step = STATE_SCALE.recip();
    }
    if archive.has("hidden.weights") {
        dense.extend(read_dense(archive, "hidden", step, STEPS.hidden)?);
        step = STEPS.hidden;
    }
    dense.extend(read_dense(archive, "output", step, 1.0)?);
    if archive.has("transitions") {
        dense.push(archive.tensor::<f32, 2>("transitions")?.0.to_vec());
    }
    Ok(dense)
}

/// A layer's weights, with a row for each input, and its biases.
fn read_dense(
    archive: &Archive,
    name: &str,
    input_step: f32,
    output_step: f32,
) -> Result<[Vec<f32>; 2]> {
    let (weights, [outputs, inputs]) = archive.tensor::<i8, 2>(&format!("{name}.weights"))?;
    let (biases, [_]) = archive.tensor::<i32, 1>(&format!("{name}.biases"))?;
    let (scales, [_]) = archive.tensor::<f32, 1>(&format!("{name}.scales"))?;
    let weight = |index: usize| {
        let (input, output) = (index / outputs, index % outputs);
        f32::from(weights[output * inputs + input]) * scales[output] * output_step / input_step
    };
    let biases =
        biases.iter().zip(&*scales).map(|(&bias, scale)| bias as f32 * scale * output_step);
    Ok([(0..weights.len()).map(weight).collect(), biases.collect()])
}
