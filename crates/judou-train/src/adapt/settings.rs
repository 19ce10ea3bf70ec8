//! The recipe of an adaptation: that of the starting model, with settings for a little text.

use std::path::{Path, PathBuf};

use judou::internals::{Archive, Feature};
use judou::{Card, Family};
use toml::Value;

use super::Adaptation;
use crate::corpus::Corpus;
use crate::{Recipe, Result};

/// Fewer steps leave the optimiser no time, however small the corpus is.
const FEWEST_STEPS: f64 = 120.0;
const GAPS_PER_STEP: f64 = 1024.0;
/// A network that sees only corrections would learn that it is always wrong, so it is held near its start.
const PARTIAL_DIVERGENCE: f32 = 0.05;

/// The text that a model learns from.
pub(super) struct Teaching {
    /// By people, or by a teacher.
    pub(super) labelled: Option<Corpus>,
    /// By the model itself, with its terms.
    pub(super) self_labelled: Option<Corpus>,
}

pub(super) fn recipe(
    adaptation: &Adaptation,
    start: &Archive,
    teaching: &Teaching,
) -> Result<Recipe> {
    let (card, original): (Card, _) = (start.card()?, Recipe::of_model(start, &[])?);
    let (epochs, run_length, learning_rate, table_rate) = match card.family {
        Family::Window => (10.0, 32, 0.003, 0.02),
        Family::Recurrent | Family::Research => (4.0, 64, 0.0005, 0.01),
    };
    let (main, epochs) = match &teaching.labelled {
        Some(_) if adaptation.teacher.is_some() => (&teaching.labelled, 3.0),
        Some(_) => (&teaching.labelled, epochs),
        None => (&teaching.self_labelled, 2.0),
    };
    let lines = || main.iter().flat_map(|corpus| &corpus.lines);
    let gaps = lines().map(|line| line.labels.len()).sum::<usize>().max(1) as f64;
    let epochs = f64::max(epochs, (FEWEST_STEPS * GAPS_PER_STEP / gaps).min(3.0 * epochs));
    let divergence = if lines().all(|line| line.is_whole()) { 0.0 } else { PARTIAL_DIVERGENCE };
    let runs = GAPS_PER_STEP as usize / run_length;

    let mut overrides = description(adaptation, &card, &original);
    overrides.push(format!(
        "training = {{ epochs = {epochs:.1}, runs = {runs}, run_length = {run_length}, optimiser = 'adamw', \
         schedule = 'linear', learning_rate = {learning_rate}, weight_decay = 0, divergence = {divergence}, evaluations = 10 }}"
    ));
    for feature in original.embedding.keys().copied().map(Feature::tensor_name) {
        overrides.push(format!("{feature}.learning_rate = {table_rate}"));
    }
    // Pairs of characters are where a domain's words are learnt.
    if card.family == Family::Window && original.embedding.contains_key(&Feature::Bigram) {
        // A model learns from its own labels only what it must work out with its evidence hidden.
        let (of_pairs, of_characters) =
            if teaching.labelled.is_some() { (0.2, 0.0) } else { (0.7, 0.1) };
        overrides
            .push(format!("embedding.bigram = {{ learning_rate = 0.06, dropout = {of_pairs} }}"));
        overrides.push(format!("embedding.character.dropout = {of_characters}"));
    }
    Recipe::of_model(start, &[&overrides[..], &adaptation.overrides].concat())
}

/// The keys that say what the new model is. They name the user's files, but not where those lie.
fn description(adaptation: &Adaptation, card: &Card, original: &Recipe) -> Vec<String> {
    let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let names =
        |paths: &[PathBuf]| paths.iter().map(|path| name_of(path)).collect::<Vec<_>>().join(", ");
    let teacher = adaptation.teacher.as_ref().map_or(card.name.clone(), |teacher| name_of(teacher));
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
