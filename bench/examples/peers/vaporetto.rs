//! vaporetto has no Chinese model, so one is trained and kept beside this program.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;
use judou_bench::Corpora;
use vaporetto::{Model, Predictor, Sentence, SolverType, Trainer};

fn model_path() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("vaporetto.model"))
}

pub fn load() -> Result<Predictor> {
    Ok(Predictor::new(Model::read(File::open(model_path()?)?)?, false)?)
}

/// On the PKU text and jieba's words, with its command's default windows and solver.
pub fn train_once(corpora: &Corpora) -> Result<()> {
    let model = model_path()?;
    if model.exists() {
        return Ok(());
    }
    // The training text has full-width digits, and nearly all other text has ASCII ones.
    let narrowed = |character: char| match character {
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => {
            char::from((u32::from(character) - 0xFEE0) as u8)
        }
        '\t' => ' ',
        other => other,
    };
    let text: String = corpora.read("pku/train")?.chars().map(narrowed).collect();
    let sentences: Vec<_> =
        text.lines().filter_map(|line| Sentence::from_tokenized(line).ok()).collect();
    let mut words: Vec<String> = corpora
        .read("lexicon/jieba")?
        .lines()
        .filter_map(|line| line.split(' ').next())
        .map(Into::into)
        .collect();
    words.sort();
    words.dedup();
    let mut trainer = Trainer::new(3, 3, 3, 3, words, 4, &[])?;
    sentences.iter().for_each(|sentence| trainer.add_example(sentence));
    Ok(trainer.train(0.01, 1.0, SolverType::L1RegularizedL2LossSVC)?.write(File::create(model)?)?)
}
