//! A comparison of models on one test, written down in TOML: how a paper's table is reproduced.

mod decoders;
mod hmm;
mod search;
mod sub_models;
mod table;

use std::path::{Path, PathBuf};

use judou::{Job, Model, Tool};
use serde::Deserialize;

use self::search::Search;
use self::table::Table;
use crate::corpus::Corpus;
use crate::data::tag_counts::TagCounts;
use crate::data::{Dataset, sources};
use crate::eval::Scores;
use crate::eval::words::Scoring;
use crate::recipe::{Loss, Source};
use crate::{Error, Event, Recipe, Result, Run, files, load_model};

/// The rows of a table, and the test that fills it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Study {
    /// A short name.
    pub name: String,
    job: Job,
    test: Vec<Source>,
    row: Vec<Row>,
    #[serde(skip)]
    path: PathBuf,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    /// From the study's folder.
    recipe: String,
    /// Files of overrides, from the study's folder. `set` comes after them.
    #[serde(default)]
    with: Vec<String>,
    #[serde(default)]
    set: Vec<String>,
    /// The earlier row whose model this one starts from.
    from: Option<String>,
    /// In place of the study's.
    test: Option<Vec<Source>>,
    /// Counts a hidden Markov model from the recipe's data, in place of training its network.
    #[serde(default)]
    hmm: bool,
    /// Adds a row for each way of decoding, and plots the sweeps of their settings.
    #[serde(default)]
    decoders: bool,
    /// Adds a row for each of these columns of the books' index, with a model for each value.
    #[serde(default)]
    sub_models: Vec<String>,
}

impl Study {
    /// Reads a study.
    pub fn read(path: &Path) -> Result<Self> {
        let study: Self = toml::from_str(&files::read_text(path)?)
            .map_err(|error| Error::unusable(path.display(), error))?;
        if !crate::recipe::is_name(&study.name) || study.test.is_empty() {
            return Err(Error::unusable(
                path.display(),
                "it needs a `name` of letters, digits, - and _, and a `[[test]]`",
            ));
        }
        Ok(Self { path: path.to_owned(), ..study })
    }

    /// Trains each row in a folder of its own under `run.output`, resuming what is there, and
    /// returns the table in Markdown. The table and any plots are saved in that folder too.
    pub fn run(&self, run: &Run, mut report: impl FnMut(Event<'_>)) -> Result<String> {
        let recipes: Vec<Recipe> =
            self.row.iter().map(|row| self.recipe_of(row, run)).collect::<Result<_>>()?;
        std::fs::create_dir_all(&run.output).map_err(judou::Error::io(run.output.display()))?;
        let mut table = Table::default();
        for (number, (row, recipe)) in (1..).zip(self.row.iter().zip(&recipes)) {
            report(Event::Row(&row.name));
            let tests =
                sources::read(row.test.as_ref().unwrap_or(&self.test), self.job, false, &run.data)?;
            let test = Corpus::joined("the test text", tests.iter().map(|(corpus, _)| corpus));
            let dataset = Dataset::load(recipe, &run.data)?;
            if row.hmm {
                score(&mut table, &row.name, hmm::model(recipe, &dataset), &test)?;
                continue;
            }
            let own_run = Run { output: run.output.join(number.to_string()), ..run.clone() };
            let (outcome, network) = own_run.train_on(recipe, &dataset, &mut report)?;
            let model = load_model(outcome.model)?;
            let Some(tags) = recipe.network.tags.filter(|_| is_searched(recipe)) else {
                score(&mut table, &row.name, model, &test)?;
                continue;
            };
            let dev =
                Corpus::joined("the development text", dataset.dev.iter().map(|set| &set.corpus));
            let search = Search::tune(TagCounts::new(&dataset, self.job, tags), &model, &dev)?;
            if row.decoders {
                search.compare_decoders(
                    &row.name,
                    &model,
                    [&dev, &test],
                    &run.output.join("sweeps.svg"),
                    &mut table,
                )?;
            } else {
                table.add_breaks(
                    format!("{} ({search})", row.name),
                    &search.score(&test, |_| &model)?,
                );
            }
            sub_models::compare(
                &row.sub_models,
                recipe,
                &run.data,
                (&dataset, &network),
                &search,
                &test,
                &mut table,
            )?;
        }
        let markdown = table.to_string();
        files::save(&run.output.join("table.md"), markdown.as_bytes())?;
        Ok(markdown)
    }

    fn recipe_of(&self, row: &Row, run: &Run) -> Result<Recipe> {
        let refuse = |reason: &str| {
            Err(Error::unusable(self.path.display(), format!("row {:?}: {reason}", row.name)))
        };
        let read = |file| files::read_text(&self.path.with_file_name(file));
        let mut overrides: Vec<String> = row.with.iter().map(read).collect::<Result<_>>()?;
        overrides.extend_from_slice(&row.set);
        let starting_from = |model: Option<&Path>| {
            let from = model.map(|model| toml::Value::from(model.to_string_lossy().as_ref()));
            let overrides =
                overrides.iter().cloned().chain(from.map(|from| format!("from = {from}")));
            Recipe::read(&self.path.with_file_name(&row.recipe), &overrides.collect::<Vec<_>>())
        };
        let recipe = match &row.from {
            None => starting_from(None)?,
            Some(from) => {
                let mut earlier = self.row.iter().take_while(|other| !std::ptr::eq(*other, row));
                let Some(index) = earlier.position(|other| other.name == *from && !other.hmm)
                else {
                    return refuse("`from` names no earlier row with a network");
                };
                let model = Path::new(&(index + 1).to_string()).join("model.safetensors");
                let text_for_card = Some(starting_from(Some(&model))?.text);
                let model = run.output.join(model);
                let model =
                    std::path::absolute(&model).map_err(judou::Error::io(model.display()))?;
                Recipe { text_for_card, ..starting_from(Some(&model))? }
            }
        };
        if recipe.job != self.job {
            refuse("its recipe is for another job")
        } else if (row.decoders || !row.sub_models.is_empty()) && !is_searched(&recipe) {
            refuse("`decoders` and `sub_models` need `punctuate` with tags and the softmax loss")
        } else {
            Ok(recipe)
        }
    }
}

/// Whether a recipe's breaks come from a search whose settings are tuned after training.
fn is_searched(recipe: &Recipe) -> bool {
    recipe.job == Job::Punctuate
        && recipe.network.tags.is_some()
        && recipe.network.loss == Loss::Softmax
}

fn score(table: &mut Table, name: &str, model: Model, test: &Corpus) -> Result<()> {
    match Scores::of_tool(&Tool::new(model)?, test, Scoring::default())? {
        Scores::Words(scores) => table.add_words(name, scores),
        Scores::Marks(scores) => table.add_breaks(name.to_owned(), &scores),
    }
    Ok(())
}
