//! The recipe of an adaptation: that of the starting model, with settings for a little text.

use std::path::{Path, PathBuf};

use judou::internals::{Archive, Feature};
use judou::{Card, Family, Job};
use toml::Value;

use super::Adaptation;
use crate::corpus::{Corpus, Label};
use crate::{Recipe, Result};

/// Fewer steps leave the optimiser no time, however small the corpus is.
const FEWEST_STEPS: f64 = 120.0;
/// With less text than this, fast dense layers forget more than they learn.
const FEW_GAPS: usize = 30_000;
const LOOKUP_BIGRAM_BITS: u32 = 18;
const GAPS_PER_STEP: f64 = 1024.0;

/// The text that a model learns from.
pub(super) struct Teaching {
    /// By people, or by a teacher.
    pub(super) labelled: Option<Corpus>,
    /// By the model itself, with its terms.
    pub(super) self_labelled: Option<Corpus>,
}

/// What differs from one kind of adaptation to another.
#[derive(Clone, Copy)]
struct Settings {
    epochs: f64,
    divergence: f32,
    /// The learning rates of the dense layers, and of the rows that all text shares.
    dense: f32,
    shared: f32,
    /// Those of the rows of characters, and of n-grams, where a domain's words are learnt.
    characters: f32,
    grams: f32,
    /// In place of the model's own dropouts, of characters and of n-grams.
    dropouts: Option<[f32; 2]>,
}

impl Settings {
    const WINDOW: Self = Self {
        epochs: 10.0,
        divergence: 0.02,
        dense: 0.008,
        shared: 0.002,
        characters: 0.015,
        grams: 0.04,
        dropouts: Some([0.0, 0.3]),
    };
    const RECURRENT: Self = Self {
        epochs: 4.0,
        divergence: 0.0,
        dense: 0.0005,
        shared: 0.002,
        characters: 0.01,
        grams: 0.03,
        dropouts: None,
    };

    fn new(family: Family, teaching: &Teaching, has_teacher: bool) -> Self {
        let usual = if family.is_recurrent() { Self::RECURRENT } else { Self::WINDOW };
        let cautious = Self { dense: usual.dense.min(0.001), ..usual };
        let Some(labelled) = &teaching.labelled else {
            // From its own labels a model learns only what it must work out with its evidence hidden.
            return Self { epochs: 4.0, dropouts: Some([0.05, 0.4]), ..cautious };
        };
        let labels = || labelled.lines.iter().flat_map(|line| &line.labels);
        let inner_gaps = labels().count().saturating_sub(2 * labelled.lines.len());
        if 2 * labels().filter(|&&label| label != Label::UNKNOWN).count() < inner_gaps {
            // From corrections alone, whatever all text shares would learn that the model is always wrong.
            return Self {
                epochs: 10.0,
                divergence: 0.05,
                dense: 0.0,
                shared: 0.0,
                characters: 0.003,
                grams: 0.06,
                ..usual
            };
        }
        let usual = if inner_gaps < FEW_GAPS { cautious } else { usual };
        if has_teacher { Self { epochs: 3.0, divergence: 0.0, ..usual } } else { usual }
    }
}

pub(super) fn recipe(
    adaptation: &Adaptation,
    start: &Archive,
    teaching: &Teaching,
) -> Result<Recipe> {
    let (card, original): (Card, _) = (start.card()?, Recipe::of_model(start, &[])?);
    let settings = Settings::new(card.family, teaching, adaptation.teacher.is_some());
    let Settings { epochs, divergence, dense, .. } = settings;
    let lines = teaching
        .labelled
        .iter()
        .chain(&teaching.self_labelled)
        .take(1)
        .flat_map(|corpus| &corpus.lines);
    let gaps = lines.map(|line| line.labels.len()).sum::<usize>().max(1) as f64;
    let epochs = f64::max(epochs, (FEWEST_STEPS * GAPS_PER_STEP / gaps).min(10.0 * epochs));
    let run_length = if card.family.is_recurrent() { 64 } else { 32 };
    let runs = GAPS_PER_STEP as usize / run_length;

    let mut overrides = description(adaptation, &card, &original);
    overrides.push(format!(
        "training = {{ epochs = {epochs:.1}, runs = {runs}, run_length = {run_length}, optimiser = 'adamw', \
         schedule = 'linear', learning_rate = {dense}, weight_decay = 0, divergence = {divergence}, evaluations = 10 }}"
    ));
    if card.job == Job::Segment && teaching.labelled.as_ref().is_some_and(parts_units) {
        overrides.push("parts_units = true".to_owned());
    }
    if card.family == Family::Lookup {
        // The shipped table is kept small for speed, and a domain's bigrams need rows of their own.
        let bits = start.rows(Feature::Bigram.tensor_name()).ilog2().max(LOOKUP_BIGRAM_BITS);
        overrides.push(format!("embedding.bigram.bits = {bits}"));
    }
    for feature in original.embedding.keys() {
        let (rate, dropout) = match feature {
            Feature::Character | Feature::Written => {
                (settings.characters, settings.dropouts.map(|both| both[0]))
            }
            Feature::Bigram | Feature::Trigram => {
                (settings.grams, settings.dropouts.map(|both| both[1]))
            }
            Feature::WordsStarting | Feature::WordsEnding | Feature::Given => {
                (settings.shared, None)
            }
        };
        let table = feature.tensor_name();
        overrides.push(format!("{table}.learning_rate = {rate}"));
        overrides.extend(dropout.map(|dropout| format!("{table}.dropout = {dropout}")));
    }
    Recipe::of_model(start, &[&overrides[..], &adaptation.overrides].concat())
}

/// Whether a corpus mostly parts a number from the letters after it, which the rules never do.
fn parts_units(corpus: &Corpus) -> bool {
    const FEWEST: usize = 5;
    let (mut parted, mut joined) = (0, 0);
    for line in &corpus.lines {
        let gaps = line.text.chars().zip(line.text.chars().skip(1)).zip(line.labels.iter().skip(1));
        for (_, label) in gaps.filter(|((digit, unit), _)| digit.is_numeric() && is_cased(*unit)) {
            parted += usize::from(label.is_boundary(true) == Some(true));
            joined += usize::from(label.is_boundary(true) == Some(false));
        }
    }
    parted >= FEWEST.max(joined)
}

fn is_cased(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

/// The keys that say what the new model is. They name the user's files, but not where those lie.
fn description(adaptation: &Adaptation, card: &Card, original: &Recipe) -> Vec<String> {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let names =
        |paths: &[PathBuf]| paths.iter().map(|path| name_of(path)).collect::<Vec<_>>().join(", ");
    let teacher = name_of(adaptation.labeller());
    let material = [
        (!adaptation.terms.is_empty()).then(|| format!("{} terms", adaptation.terms.len())),
        (!adaptation.corpora.is_empty()).then(|| names(&adaptation.corpora)),
        (!adaptation.raw.is_empty())
            .then(|| format!("{}, model-labelled by {teacher}", names(&adaptation.raw))),
    ];
    let material = material.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let files = Value::from(names(&[&adaptation.corpora[..], &adaptation.raw].concat()));
    vec![
        format!(
            "name = {}",
            Value::from(format!("{}-adapted", original.name.trim_end_matches("-adapted")))
        ),
        format!(
            "description = {}",
            Value::from(format!("{}\n\nAdapted with {material}.", card.description.trim()).trim())
        ),
        format!("from = {}", Value::from(name_of(&adaptation.from))),
        format!("train = [{{ files = {files} }}]\ndev = [{{ files = {files} }}]"),
    ]
}
