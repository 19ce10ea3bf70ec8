//! Research models in files: their float weights, beside the recipe that gives them their shape.

use std::path::Path;

use burn::prelude::Device;
use judou::internals::{Alphabet, Archive, ArchiveWriter, Lexicon, Parts, read_terms};
use judou::{Card, Family, Model};

use super::Network;
use super::table::Table;
use crate::data::batch::Layout;
use crate::recipe::Shape;
use crate::{Recipe, Result};

/// As [`Model::load`], but research models load too.
pub fn load_model(name_or_path: impl AsRef<Path>) -> Result<Model> {
    read_model(&Model::archive(name_or_path.as_ref())?)
}

/// As [`Model::from_bytes`], but research models load too.
pub fn model_of(bytes: &[u8]) -> Result<Model> {
    read_model(&Archive::from_bytes("model".to_owned(), bytes)?)
}

pub(crate) fn read_model(archive: &Archive) -> Result<Model> {
    let card: Card = archive.card()?;
    if card.family != Family::Research {
        return Ok(Model::read(archive)?);
    }
    let (recipe, alphabet) = (Recipe::of_model(archive, &[])?, Alphabet::read(archive)?);
    archive.require(recipe.job == card.job, "the recipe is for another job")?;
    archive.require(
        least_weights(&recipe, alphabet.size()) <= archive.bytes().len() / size_of::<f32>(),
        "the recipe is for a larger network",
    )?;
    let mut network = Network::random(&recipe, alphabet.size(), Device::flex());
    network.import(&recipe, archive)?;
    Ok(Model::from_parts(Parts {
        card,
        alphabet,
        lexicon: recipe.has_lexicon().then(|| Lexicon::read(archive)).transpose()?,
        chain: network.chain(),
        terms: read_terms(archive)?,
        scorer: Box::new(network.for_inference(&recipe)),
    }))
}

/// No more than a recipe's network has. A small file must not make us allocate a huge one.
fn least_weights(recipe: &Recipe, alphabet_size: usize) -> usize {
    let Shape { layers, cells, hidden, .. } = recipe.network;
    let tables =
        Layout::all(recipe, alphabet_size).into_iter().map(|table| table.rows * table.width);
    tables.sum::<usize>() + cells * (layers * cells + recipe.width() + hidden)
}

impl Network {
    pub(super) fn export_floats(&self, writer: &mut ArchiveWriter) {
        for Table { layout, parameter, .. } in &self.tables {
            writer.add(&parameter.name, &[layout.rows, layout.width], &parameter.values);
        }
        for parameter in &self.dense {
            writer.add(&parameter.name, &[parameter.values.len()], &parameter.values);
        }
    }
}
