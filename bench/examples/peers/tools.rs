//! judou and its peers behind one interface.

use std::path::PathBuf;

use anyhow::{Context, Result};
use jieba_rs::Jieba;
use judou::{Encoding, Entry, Job, Kernel, Model, TextReader};
use vaporetto::{Predictor, Sentence};

/// The options have the names that `judou` gives them.
#[derive(clap::Parser)]
pub struct Options {
    /// `jieba-rs`, `vaporetto`, one of judou's jobs, `calls`, `serve` or `train-vaporetto`
    pub name: String,
    pub path: Option<PathBuf>,
    #[arg(long)]
    dict: Option<PathBuf>,
    #[arg(long)]
    search: bool,
    /// The peers have no confidences, and do their usual work
    #[arg(long)]
    json: bool,
    #[arg(long)]
    kernel: Option<String>,
}

pub enum Tool {
    Judou(judou::Tool),
    Jieba { jieba: Jieba, search: bool },
    Vaporetto(&'static Predictor, Box<Sentence<'static, 'static>>),
}

impl Options {
    pub fn tool(&self) -> Result<Tool> {
        Ok(match &self.name[..] {
            "jieba-rs" => Tool::Jieba { jieba: self.jieba()?, search: self.search },
            "vaporetto" => {
                Tool::Vaporetto(Box::leak(Box::new(crate::vaporetto::load()?)), Box::default())
            }
            job => Tool::Judou(self.judou(job.parse()?)?),
        })
    }

    /// The file of user words, which is empty if none is named.
    pub fn dictionary(&self) -> Result<Vec<u8>> {
        Ok(self.dict.as_ref().map(std::fs::read).transpose()?.unwrap_or_default())
    }

    pub fn jieba(&self) -> Result<Jieba> {
        let mut jieba = Jieba::new();
        if self.dict.is_some() {
            jieba.load_dict(&mut &self.dictionary()?[..])?;
        }
        Ok(jieba)
    }

    fn judou(&self, job: Job) -> Result<judou::Tool> {
        let is_wanted =
            |kernel: &Kernel| self.kernel.as_ref().is_none_or(|name| *name == kernel.to_string());
        let kernel = Kernel::available().find(is_wanted).context("no such kernel")?;
        let mut tool = judou::Tool::new(Model::load(job.default_model())?.with_kernel(kernel))?;
        if let Some(path) = &self.dict {
            tool =
                tool.user_words(Entry::read_all(TextReader::open(path, Encoding::default())?)?)?;
        }
        Ok(match tool {
            judou::Tool::Segmenter(own) => {
                judou::Tool::Segmenter(own.search(self.search).confidence(self.json))
            }
            other => other,
        })
    }
}

impl Tool {
    /// Makes the tool's usual call, and passes on each word or else the new text.
    pub fn run(&mut self, text: &str, mut visit: impl FnMut(&str)) {
        match self {
            Self::Judou(judou::Tool::Segmenter(own)) => {
                own.segment(text).iter().for_each(|token| visit(token.text))
            }
            Self::Judou(judou::Tool::Spacer(own)) => visit(&own.space(text)),
            Self::Judou(judou::Tool::Punctuator(own)) => visit(&own.punctuate(text)),
            Self::Jieba { jieba, search } => {
                cut(jieba, text, *search).iter().for_each(|token| visit(token.word))
            }
            Self::Vaporetto(predictor, sentence) => {
                if sentence.update_raw(text.to_owned()).is_ok() {
                    predictor.predict(sentence);
                    sentence.iter_tokens().for_each(|token| visit(token.surface()));
                }
            }
        }
    }
}

pub fn cut<'a>(jieba: &Jieba, text: &'a str, search: bool) -> Vec<jieba_rs::Token<'a>> {
    if search { jieba.cut_for_search(text, true) } else { jieba.cut(text, true) }
}
