//! A training run, written down in TOML. `docs/training.md` describes every key.

mod check;

use std::collections::BTreeMap;
use std::path::Path;

use judou::internals::{Archive, FORMAT_VERSION, Feature, WORD_LENGTHS};
use judou::{Card, Cell, Credit, Encoding, Family, Job, TagSet};
use serde::Deserialize;

use crate::corpus::books::Selection;
use crate::corpus::{Format, Reading};
use crate::files::read_text;
use crate::kernel::Precision;
use crate::{Error, Result};

/// Everything that decides a model, but for the data itself.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The model's name.
    pub name: String,
    #[serde(default)]
    pub(crate) description: String,
    pub(crate) job: Job,
    #[serde(default)]
    pub(crate) seed: u64,
    pub(crate) from: Option<String>,
    #[serde(default)]
    pub(crate) parts_units: bool,
    #[serde(default)]
    pub(crate) fold: Fold,
    #[serde(default)]
    pub(crate) lexicon: LexiconSources,
    pub(crate) embedding: BTreeMap<Feature, Table>,
    pub(crate) network: Shape,
    #[serde(default)]
    pub(crate) training: Training,
    #[serde(default)]
    pub(crate) augment: Augment,
    pub(crate) pretraining: Option<Pretraining>,
    pub(crate) train: Vec<Source>,
    pub(crate) dev: Vec<Source>,
    #[serde(default)]
    pub(crate) credit: Vec<Credit>,
    /// The TOML that this was read from, overrides included.
    #[serde(skip)]
    pub(crate) text: String,
    /// What the card gets in its place, if it has a path that the user did not write.
    #[serde(skip)]
    pub(crate) text_for_card: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fold {
    pub(crate) width: bool,
    pub(crate) case: bool,
    pub(crate) digits: bool,
    pub(crate) max_characters: Option<usize>,
    pub(crate) variants_file: Option<String>,
    pub(crate) variants: BTreeMap<char, char>,
    pub(crate) min_count: usize,
}

impl Default for Fold {
    fn default() -> Self {
        Self {
            width: true,
            case: true,
            digits: true,
            max_characters: None,
            variants_file: None,
            variants: BTreeMap::new(),
            min_count: 2,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LexiconSources {
    pub(crate) files: Vec<String>,
    pub(crate) min_frequency: u64,
    pub(crate) terms: Vec<String>,
    pub(crate) longest_term: usize,
    pub(crate) min_count: usize,
    pub(crate) dropout: f32,
}

impl Default for LexiconSources {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            min_frequency: 0,
            terms: Vec::new(),
            longest_term: *WORD_LENGTHS.end(),
            min_count: 3,
            dropout: 0.1,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Table {
    pub(crate) width: usize,
    pub(crate) bits: u32,
    pub(crate) dropout: f32,
    pub(crate) learning_rate: f32,
}

impl Default for Table {
    fn default() -> Self {
        Self { width: 32, bits: 16, dropout: 0.0, learning_rate: 0.01 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shape {
    pub(crate) family: Family,
    pub(crate) hidden: usize,
    #[serde(default)]
    pub(crate) cell: Cell,
    #[serde(default)]
    pub(crate) layers: usize,
    #[serde(default)]
    pub(crate) cells: usize,
    pub(crate) last_cells: Option<usize>,
    #[serde(default)]
    pub(crate) dropout: f32,
    pub(crate) tags: Option<TagSet>,
    #[serde(default)]
    pub(crate) loss: Loss,
    #[serde(default)]
    pub(crate) alpha: f32,
    #[serde(default)]
    pub(crate) beta: f32,
    #[serde(default)]
    pub(crate) windowed: bool,
    #[serde(default)]
    pub(crate) dictionary: DictionaryNetwork,
    pub(crate) decoder: Option<Decoder>,
}

impl Shape {
    pub(crate) fn reads_word_bits(&self) -> bool {
        self.dictionary != DictionaryNetwork::None
    }
}

/// How a second LSTM, which reads the lexicon's bits, joins the main one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DictionaryNetwork {
    #[default]
    None,
    SideBySide,
    Hyper,
}

/// What an attention decoder reads beside the previous tag and its context vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decoder {
    Attention,
    AttentionAndOwnState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Optimiser {
    #[default]
    Adamw,
    Muon,
    Rmsprop,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Schedule {
    #[default]
    Linear,
    Plateau,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Pretraining {
    Vectors {
        file: String,
    },
    Cbow {
        epochs: usize,
        #[serde(default)]
        files: Vec<String>,
    },
    Kwse {
        epochs: usize,
    },
    LanguageModel {
        epochs: f64,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Loss {
    #[default]
    Softmax,
    Crf,
    Svm,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Augment {
    pub(crate) cut_lines: f32,
    pub(crate) join_lines: f32,
    pub(crate) give: f32,
    pub(crate) flawless: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Training {
    pub(crate) epochs: f64,
    pub(crate) runs: usize,
    pub(crate) run_length: usize,
    pub(crate) learning_rate: f32,
    pub(crate) weight_decay: f32,
    pub(crate) l2: f32,
    pub(crate) divergence: f32,
    pub(crate) clip: f32,
    pub(crate) optimiser: Optimiser,
    pub(crate) schedule: Schedule,
    pub(crate) precision: Precision,
    pub(crate) evaluations: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            epochs: 8.0,
            runs: 128,
            run_length: 32,
            learning_rate: 0.005,
            weight_decay: 0.0,
            l2: 0.0,
            divergence: 0.0,
            clip: 5.0,
            optimiser: Optimiser::default(),
            schedule: Schedule::default(),
            precision: Precision::default(),
            evaluations: 10,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub(crate) files: String,
    format: Option<Format>,
    encoding: Option<String>,
    #[serde(default)]
    marks_names: bool,
    #[serde(default)]
    pub(crate) split_names: bool,
    #[serde(default = "one")]
    pub(crate) weight: f64,
    #[serde(default = "one")]
    pub(crate) sample: f64,
    pub(crate) index: Option<String>,
    #[serde(default)]
    pub(crate) only: Selection,
    #[serde(default)]
    pub(crate) except: Selection,
}

fn one() -> f64 {
    1.0
}

impl Source {
    pub(crate) fn reading(&self, job: Job) -> Result<Reading> {
        let encoding =
            self.encoding.as_deref().map_or_else(|| Ok(Encoding::default()), str::parse)?;
        Ok(Reading { job, format: self.format, encoding, marks_names: self.marks_names })
    }
}

impl Recipe {
    /// Reads a recipe. Each of `overrides` is a line of TOML, such as `training.epochs = 3`.
    pub fn read(path: &Path, overrides: &[String]) -> Result<Self> {
        Self::parse(read_text(path)?, overrides)
            .map_err(|reason| Error::unusable(path.display(), reason))
    }

    /// The recipe that made a model, with overrides.
    pub(crate) fn of_model(archive: &Archive, overrides: &[String]) -> Result<Self> {
        Self::parse(archive.card::<Card>()?.recipe, overrides).map_err(|reason| {
            Error::unusable(archive.name(), format!("its recipe is unusable: {reason}"))
        })
    }

    fn parse(mut text: String, overrides: &[String]) -> Result<Self, Box<dyn std::error::Error>> {
        if !overrides.is_empty() {
            let mut table: toml::Table = text.parse()?;
            for line in overrides {
                merge(&mut table, line.parse()?);
            }
            text = table.to_string();
        }
        let recipe: Self = toml::from_str(&text)?;
        recipe.check()?;
        Ok(Self { text, ..recipe })
    }

    /// The card of the recipe's model, still without scores.
    pub(crate) fn card(&self) -> Card {
        let recipe = self.clone();
        Card {
            format: FORMAT_VERSION,
            name: recipe.name,
            description: recipe.description,
            job: recipe.job,
            family: recipe.network.family,
            cell: (recipe.network.layers > 0).then_some(recipe.network.cell),
            tags: recipe.network.tags,
            parts_units: recipe.parts_units,
            credits: recipe.credit,
            scores: BTreeMap::new(),
            recipe: recipe.text_for_card.unwrap_or(recipe.text),
        }
    }

    /// The length of a unit's vector.
    pub(crate) fn width(&self) -> usize {
        self.embedding.get(&Feature::Character).map_or(0, |table| table.width)
    }

    pub(crate) fn classes(&self) -> usize {
        self.job.classes(self.network.tags)
    }

    pub(crate) fn has_lexicon(&self) -> bool {
        self.network.reads_word_bits()
            || [Feature::WordsStarting, Feature::WordsEnding]
                .iter()
                .any(|feature| self.embedding.contains_key(feature))
    }
}

/// Whether a name is safe as that of a folder.
pub(crate) fn is_name(name: &str) -> bool {
    !name.is_empty()
        && name.chars().all(|character| character.is_alphanumeric() || "-_".contains(character))
}

fn merge(table: &mut toml::Table, changes: toml::Table) {
    for (key, change) in changes {
        match (table.get_mut(&key), change) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(changes)) => merge(inner, changes),
            (_, change) => _ = table.insert(key, change),
        }
    }
}
