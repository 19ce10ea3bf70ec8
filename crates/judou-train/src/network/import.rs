//! From a model file back to float weights, so that training can go on from a model as it is shipped.

use judou::Family;
use judou::internals::{Archive, Feature, STATE_SCALE, UNKNOWN};

use super::Network;
use super::export::Steps;
use super::table::Table;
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
        if stored_tables.count() != self.tables.len()
            || (card.family, card.cell, card.tags) != (own.family, own.cell, own.tags)
        {
            return Err(mismatch());
        }
        for Table { layout, parameter, .. } in &mut self.tables {
            let (mut values, [rows, width]) = if is_float {
                archive
                    .tensor::<f32, 2>(&parameter.name)
                    .map(|(values, shape)| (values.to_vec(), shape))?
            } else {
                let (values, shape) = archive.tensor::<i8, 2>(&parameter.name)?;
                (values.iter().map(|&value| f32::from(value) * STEPS.vectors).collect(), shape)
            };
            let grows = matches!(layout.feature, Feature::Character | Feature::Written);
            if width != layout.width || rows > layout.rows || rows < layout.rows && !grows {
                return Err(mismatch());
            }
            let unknown = usize::from(UNKNOWN) * width;
            (rows..layout.rows).for_each(|_| values.extend_from_within(unknown..unknown + width));
            let kept = 1.0 - recipe.embedding[&layout.feature].dropout;
            parameter.values = values.into_iter().map(|value| value / kept).collect();
        }
        let dense = if is_float { self.float_layers(archive)? } else { int8_layers(archive)? };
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
