//! Recipes. An input is TOML, a zero byte, and a byte for each setting to override.
//! A recipe that passes its checks must train without a panic, so small ones take a step or two.

use std::collections::BTreeSet;
use std::sync::Mutex;

use judou::Tool;
use judou_train::{Device, Recipe, Run};
use toml::Value;

use crate::jobs::check;
use crate::{STORED, file_of, pick, split_at_first, stored};

const SETTINGS: &str = r#"job = "segment"|job = "space"|job = "punctuate"|parts_units = true
    |from = "model.safetensors"|network.family = "window"|network.family = "recurrent"
    |network.family = "research"|network.cell = "lstm"|network.cell = "gru"|network.cell = "hard_gru"
    |network.layers = 0|network.layers = 2|network.cells = 32|network.last_cells = 16|network.hidden = 0
    |network.hidden = 32|network.tags = "six"|network.tags = "bmes"|network.loss = "svm"|network.loss = "crf"
    |network.loss = "softmax"|network.dropout = 0.999|network.windowed = true|network.alpha = 100
    |network.dictionary = "hyper"|network.dictionary = "side_by_side"|network.decoder = "attention"
    |network.decoder = "attention_and_own_state"|embedding.given.width = 16|embedding.written.width = 16
    |embedding.trigram = { width = 16, bits = 1, dropout = 0.999 }|embedding.words_ending.width = 16
    |embedding.character.width = 48|embedding.character.dropout = 0.999|fold.max_characters = 0
    |fold.min_count = 64|fold.variants = { "我" = " " }|lexicon.min_count = 0|lexicon.longest_term = 0
    |lexicon.terms = ["input.txt"]|lexicon.files = ["output.txt"]|augment.give = 0.99
    |augment.flawless = 0.99|augment.cut_lines = 0.99|augment.join_lines = 0.99|training.runs = 1
    |training.run_length = 8|training.optimiser = "muon"|training.optimiser = "rmsprop"
    |training.schedule = "plateau"|training.precision = "f32"|training.learning_rate = 10|training.l2 = 10
    |training.divergence = 10|training.clip = inf|training.evaluations = 64
    |pretraining = { method = "cbow", epochs = 1 }|pretraining = { method = "kwse", epochs = 0 }
    |pretraining = { method = "language_model", epochs = 1 }
    |pretraining = { method = "language_model", epochs = nan }
    |pretraining = { method = "vectors", file = "input.txt" }
    |train = [{ files = "../../zh.txt", sample = 0.001, weight = 1e-300 }]"#;

/// Training is slow, and most changes to a text leave its settings as they were.
static TRAINED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let recipe =
        |folder: &str| std::fs::read(stored(folder).join("recipe.toml")).expect("a recipe");
    STORED
        .iter()
        .zip(40..)
        .map(|(folder, setting)| [recipe(folder), vec![0, setting]].concat())
        .collect()
}

pub(crate) fn run(input: &[u8]) {
    let (text, choices) = split_at_first(input, 0);
    let (file, settings) = (file_of(text, ".toml"), SETTINGS.split('|').collect::<Vec<_>>());
    _ = Recipe::read(file.path(), &[]);
    let chosen: BTreeSet<&str> =
        choices.iter().take(6).map(|&byte| *pick(&settings, byte)).collect();
    let overrides: Vec<String> =
        chosen.into_iter().chain(["training.epochs = 1"]).map(str::to_owned).collect();
    let (Ok(recipe), Ok(table)) = (Recipe::read(file.path(), &overrides), toml::from_slice(text))
    else {
        return;
    };
    let is_new = || TRAINED.lock().expect("no panic").insert(format!("{table} {overrides:?}"));
    if !is_modest(&table) || !is_new() {
        return;
    }
    let output = tempfile::tempdir().expect("a temporary folder");
    let run = Run {
        data: stored(STORED[0]),
        output: output.path().into(),
        restart: true,
        device: Device::Cpu,
    };
    if let Ok(outcome) = run.train(&recipe, |_| {}) {
        let model = judou_train::load_model(outcome.model).expect("a trained model loads");
        check(&Tool::new(model).expect("a tool"), "我们喜欢音乐 나는간다");
    }
}

/// Whether a recipe is quick, and reads nothing but the stored texts.
fn is_modest(value: &Value) -> bool {
    match value {
        Value::Table(table) => table.iter().all(|(key, value)| {
            is_modest(value) && (key != "bits" || value.as_integer() < Some(12))
        }),
        Value::Array(values) => values.iter().all(is_modest),
        Value::Integer(number) => *number <= 64,
        Value::Float(number) => *number <= 64.0,
        Value::String(text) => !text.trim_start_matches("../").contains(['/', '*']),
        _ => true,
    }
}
