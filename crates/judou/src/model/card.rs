//! What a model says about itself.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::marks::Group;
use crate::{Cell, TagSet};

/// What a model was trained to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    /// Chinese word segmentation.
    Segment,
    /// Korean word spacing.
    Space,
    /// Classical Chinese punctuation.
    Punctuate,
}

impl Job {
    /// The name of the embedded model that does the job unless another is asked for.
    pub fn default_model(self) -> &'static str {
        match self {
            Self::Segment => "zh",
            Self::Space => "ko",
            Self::Punctuate => "lzh",
        }
    }

    /// Roughly how many bytes of text one core gets through in a millisecond.
    #[doc(hidden)]
    pub fn bytes_per_millisecond(self) -> usize {
        match self {
            Self::Segment => 32 << 10,
            Self::Space => 1 << 10,
            Self::Punctuate => 256,
        }
    }

    /// The number of scores that a network gives each gap.
    #[doc(hidden)]
    pub fn classes(self, tags: Option<TagSet>) -> usize {
        match (tags, self) {
            (Some(tags), _) => tags.count(),
            (None, Self::Segment) => 3,
            (None, Self::Space) => 2,
            (None, Self::Punctuate) => Group::Depth.classes().end,
        }
    }
}

impl std::str::FromStr for Job {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::IntoDeserializer::into_deserializer(name))
    }
}

impl fmt::Display for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The kind of network in a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    /// As `Window`, but the tables' rows are added straight into the hidden layer.
    Lookup,
    /// One hidden layer over the two units on each side of a gap.
    Window,
    /// Stacked bidirectional LSTM or GRU layers.
    Recurrent,
    /// A published design that stays in float, and that only `judou-train` runs.
    Research,
}

impl Family {
    /// The units on each side of a gap whose vectors the top of the network sees.
    #[doc(hidden)]
    pub fn reach(self) -> usize {
        match self {
            Self::Lookup | Self::Window => 2,
            Self::Recurrent | Self::Research => 1,
        }
    }

    /// Whether the network reads whole lines.
    #[doc(hidden)]
    pub fn is_recurrent(self) -> bool {
        matches!(self, Self::Recurrent | Self::Research)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// Data that a model learnt from, or holds tables of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credit {
    /// What the data is, and who made it.
    pub data: String,
    /// Its terms, as its source states them.
    pub terms: String,
}

/// A model's description, stored in its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The version of the file's layout.
    pub format: u64,
    /// A short name.
    pub name: String,
    /// What the model is for.
    pub description: String,
    /// The job that it does.
    pub job: Job,
    /// The kind of network.
    pub family: Family,
    /// The cell of a recurrent network.
    pub cell: Option<Cell>,
    /// The tags that the network scores, if it does not score gaps.
    pub tags: Option<TagSet>,
    /// Whether the network may part a number from the letters after it, as in 5 mg.
    #[serde(default)]
    pub parts_units: bool,
    /// The data behind it.
    pub credits: Vec<Credit>,
    /// F1 on each development set when it was trained: of words, or of breaks for `punctuate`.
    pub scores: BTreeMap<String, f64>,
    /// The recipe that made it, in TOML.
    pub recipe: String,
}

/// The card as Markdown, without the recipe.
impl fmt::Display for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "# {}\n", self.name)?;
        if !self.description.is_empty() {
            writeln!(formatter, "{}\n", self.description.trim())?;
        }
        writeln!(
            formatter,
            "- Job: `{}`\n- Network: `{}`\n- Format version: {}",
            self.job, self.family, self.format
        )?;
        if !self.credits.is_empty() {
            writeln!(formatter, "\n## Data and its terms\n")?;
        }
        for Credit { data, terms } in &self.credits {
            writeln!(formatter, "- {data}\n  Terms: {terms}")?;
        }
        if self.scores.is_empty() {
            return Ok(());
        }
        writeln!(
            formatter,
            "\n## {} F1 on the development sets\n",
            if self.job == Job::Punctuate { "Break" } else { "Word" }
        )?;
        self.scores.iter().try_for_each(|(set, score)| writeln!(formatter, "- {set}: {score:.2}"))
    }
}
