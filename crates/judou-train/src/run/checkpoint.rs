//! The state of a run: enough to go on as if it had never stopped.

use std::path::Path;

use judou::internals::{Archive, ArchiveWriter};
use serde::{Deserialize, Serialize};

use crate::network::Network;
use crate::network::parameter::Parameter;
use crate::{Error, Result, files};

/// The figures at one evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The steps taken.
    pub step: usize,
    /// The same in epochs.
    pub epoch: f64,
    /// The mean training loss of a gap since the evaluation before.
    pub loss: f64,
    /// The weighted mean F1 on the development sets.
    pub score: f64,
}

/// A checkpoint's card.
#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub(super) format: u64,
    pub(super) recipe: String,
    pub(super) data_fingerprint: u32,
    /// Sums depend on how a step is shared out, so a resumed run keeps the first one's sharing.
    pub(super) shards: usize,
    pub(super) step: usize,
    /// The summed loss and the labelled gaps since the last evaluation.
    pub(super) loss: (f64, usize),
    pub(super) history: Vec<Point>,
}

fn tensors(parameter: &mut Parameter) -> [(String, &mut Vec<f32>); 3] {
    let Parameter { name, values, moments: [means, squares], .. } = parameter;
    [(name.clone(), values), (format!("{name}.mean"), means), (format!("{name}.square"), squares)]
}

impl State {
    pub(super) fn save(&self, network: &mut Network, path: &Path) -> Result<()> {
        let mut writer = ArchiveWriter::default();
        for (name, values) in network.parameters().flat_map(tensors) {
            writer.add(&name, &[values.len()], values);
        }
        files::save(path, &writer.finish(self)?)
    }

    /// Takes on the saved state and weights, if they are of the same recipe and data.
    pub(super) fn resume(&mut self, network: &mut Network, path: &Path) -> Result<()> {
        let archive = Archive::open(path)?;
        let saved: Self = archive.card()?;
        let settings = |recipe: &str| recipe.parse::<toml::Table>().ok();
        if settings(&saved.recipe) != settings(&self.recipe)
            || saved.data_fingerprint != self.data_fingerprint
        {
            return Err(Error::OtherRun { name: path.display().to_string() });
        }
        archive.require(saved.shards > 0, "no shards")?;
        for (name, values) in network.parameters().flat_map(tensors) {
            let (saved_values, [count]) = archive.tensor::<f32, 1>(&name)?;
            archive.require(count == values.len(), "a tensor does not fit the recipe")?;
            values.copy_from_slice(&saved_values);
        }
        *self = saved;
        Ok(())
    }
}
