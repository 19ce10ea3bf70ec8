//! `judou info`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use judou::{Kernel, Model};

use super::load_model;

#[derive(clap::Args)]
pub struct Options {
    /// An embedded model or a model file; without one, lists what this build has
    #[arg(value_name = "NAME|FILE")]
    model: Option<PathBuf>,
    /// Print the whole card as JSON
    #[arg(long, requires = "model")]
    json: bool,
    /// Print the recipe that made the model
    #[arg(long, requires = "model", conflicts_with = "json")]
    recipe: bool,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let text = match self.model.as_deref().map(load_model).transpose()? {
            Some(model) if self.json => serde_json::to_string(model.card())? + "\n",
            Some(model) if self.recipe => model.card().recipe.clone(),
            Some(model) => model.card().to_string(),
            None => {
                let models: Vec<&str> = Model::embedded_names().collect();
                let kernels: Vec<String> =
                    Kernel::available().map(|kernel| kernel.to_string()).collect();
                format!(
                    "embedded models: {}\nkernels, fastest first: {}\n",
                    models.join(", "),
                    kernels.join(", ")
                )
            }
        };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}
