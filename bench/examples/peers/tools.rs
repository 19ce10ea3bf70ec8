//! The three segmenters behind one interface.

use std::fs::File;
use std::io::{BufRead, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail};
use judou_bench::Corpora;
use vaporetto::{Predictor, Sentence, SolverType, Trainer};

pub enum Tool {
    Judou(judou::Segmenter),
    Jieba(jieba_rs::Jieba),
    Vaporetto(Box<Predictor>),
}

impl Tool {
    pub fn load(name: &str, vaporetto_model: &Path) -> Result<Self> {
        Ok(match name {
            "judou" => Self::Judou(judou::Segmenter::new(judou::Model::load("zh")?)?),
            "jieba-rs" => Self::Jieba(jieba_rs::Jieba::new()),
            "vaporetto" => Self::Vaporetto(Box::new(Predictor::new(
                vaporetto::Model::read(File::open(vaporetto_model)?)?,
                false,
            )?)),
            _ => bail!("unknown tool {name}"),
        })
    }

    /// Gets the words of each line by the tool's usual call, and passes on each; `None` ends a line.
    pub fn for_each_word<Line: AsRef<str>>(
        &self,
        lines: impl Iterator<Item = Line>,
        mut visit: impl FnMut(Option<&str>),
    ) {
        let mut sentence = Sentence::default();
        for line in lines {
            let line = line.as_ref();
            match self {
                Self::Judou(segmenter) => {
                    segmenter.segment(line).iter().for_each(|token| visit(Some(token.text)))
                }
                Self::Jieba(jieba) => {
                    jieba.cut(line, true).iter().for_each(|token| visit(Some(token.word)))
                }
                Self::Vaporetto(predictor) => {
                    if sentence.update_raw(line.to_owned()).is_ok() {
                        predictor.predict(&mut sentence);
                        sentence.iter_tokens().for_each(|token| visit(Some(token.surface())));
                    }
                }
            }
            visit(None);
        }
    }

    /// The job of `judou segment`: standard input to standard output, one space between words.
    pub fn filter(&self) -> Result<()> {
        let mut output = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
        let mut outcome = Ok(());
        let mut separator = "";
        let input = std::io::BufReader::with_capacity(1 << 16, std::io::stdin().lock());
        self.for_each_word(input.lines().map_while(Result::ok), |word| {
            let parts = match word {
                Some(word) if word.starts_with(char::is_whitespace) => return,
                Some(word) => [std::mem::replace(&mut separator, " "), word],
                None => [std::mem::take(&mut separator).trim(), "\n"],
            };
            if outcome.is_ok() {
                outcome = parts.iter().try_for_each(|part| output.write_all(part.as_bytes()));
            }
        });
        Ok(outcome.and_then(|()| output.flush())?)
    }
}

/// vaporetto has no Chinese model. This trains one on the PKU text and jieba's words, with its
/// command's default windows and solver.
pub fn train_vaporetto(corpora: &Corpora, model: &Path) -> Result<()> {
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
