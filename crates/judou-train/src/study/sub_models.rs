//! A model for each era or genre, and a naive Bayes classifier that picks one for each paragraph.

use std::collections::BTreeMap;
use std::path::Path;

use judou::Model;

use super::search::Search;
use super::table::Table;
use crate::corpus::{Corpus, Line, books};
use crate::data::tag_counts::log_shares;
use crate::data::{Dataset, sources};
use crate::network::Network;
use crate::recipe::Schedule;
use crate::run::snapshot::Snapshot;
use crate::run::stepper::Stepper;
use crate::{Error, Recipe, Result};

/// Adds a row for each column. Each sub-model is `network` after one more epoch on its own books,
/// so a first row gives one more epoch on all of them, to show what the epoch alone is worth.
pub(super) fn compare(
    columns: &[String],
    recipe: &Recipe,
    folder: &Path,
    (dataset, network): (&Dataset, &Network),
    search: &Search,
    test: &Corpus,
    table: &mut Table,
) -> Result<()> {
    if columns.is_empty() {
        return Ok(());
    }
    let mut recipe = recipe.clone();
    (recipe.training.epochs, recipe.training.schedule) = (1.0, Schedule::Linear);
    let corpora = sources::read(&recipe.train, recipe.job, true, folder)?;
    for column in std::iter::once(None).chain(columns.iter().map(Some)) {
        let mut groups = BTreeMap::<String, Vec<Line>>::new();
        for (corpus, source) in &corpora {
            let index = source
                .index
                .as_ref()
                .ok_or_else(|| Error::unusable(&source.files, "`sub_models` needs an `index`"))?;
            for book in books::read(&folder.join(index))?
                .iter()
                .filter(|book| book.file == Path::new(&corpus.name))
            {
                let value = column
                    .map(|column| {
                        book.columns.get(column).ok_or_else(|| {
                            Error::unusable(index, format!("there is no `{column}`"))
                        })
                    })
                    .transpose()?;
                groups
                    .entry(value.cloned().unwrap_or_default())
                    .or_default()
                    .extend_from_slice(&corpus.lines[book.among(&corpus.lines)]);
            }
        }
        let mut experts = Vec::new();
        for (name, lines) in groups.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            experts.push(Expert::new(&recipe, dataset, network.clone(), Corpus { name, lines })?);
        }
        let pick = |line: &Line| {
            let fits =
                experts.iter().map(|expert| (expert.log_probability(line, dataset), &expert.model));
            fits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&experts[0].model, |(_, model)| model)
        };
        let name = column.map_or("one more epoch on all the books".to_owned(), |column| {
            format!("one more epoch in {} sub-models by {column}", experts.len())
        });
        table.add_breaks(name, &search.score(test, pick)?);
    }
    Ok(())
}

struct Expert {
    model: Model,
    log_prior: f32,
    /// The log probability of each symbol in its books.
    symbols: Vec<f32>,
}

impl Expert {
    fn new(recipe: &Recipe, all: &Dataset, mut network: Network, books: Corpus) -> Result<Self> {
        let log_prior = (books.lines.len() as f32).ln();
        let dataset = Dataset {
            lexicon: all.lexicon.clone(),
            ..Dataset::new(all.alphabet.clone(), vec![(books, 1.0)])
        };
        let mut counts = vec![0.5; all.alphabet.size()];
        dataset.streams[0].symbols.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1.0);
        let mut stepper = Stepper::new(recipe, &dataset);
        network
            .parameters()
            .flat_map(|parameter| &mut parameter.moments)
            .for_each(|moments| moments.fill(0.0));
        for step in 1..=stepper.steps {
            stepper.step(&mut network, step, rayon::current_num_threads(), &[])?;
        }
        let (_, model) =
            Snapshot { recipe, sample: stepper.sample(), dataset: &dataset }.take(&network)?;
        Ok(Self { model, log_prior, symbols: log_shares(&counts) })
    }

    fn log_probability(&self, line: &Line, dataset: &Dataset) -> f32 {
        self.log_prior
            + line
                .text
                .chars()
                .map(dataset.alphabet.lookup())
                .map(|symbol| self.symbols[usize::from(symbol)])
                .sum::<f32>()
    }
}
