//! `judou adapt` and `judou distill`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use judou::Encoding;
use judou_train::adapt::Adaptation;
use judou_train::corpus::Format;

use super::train::with_bar;
use super::{DictionaryOptions, load_model, print, suggest_corpus_encoding};
use crate::{output, stream};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("material").args(["dict", "corpus", "raw"]).required(true).multiple(true))]
pub struct Options {
    /// The embedded model or the model file to start from
    #[arg(long, value_name = "NAME|FILE")]
    from: PathBuf,
    #[command(flatten)]
    dictionary: DictionaryOptions,
    /// Labelled text, wholly or partly annotated; may be repeated
    #[arg(long, value_name = "FILE")]
    corpus: Vec<PathBuf>,
    /// The corpus's format: plain, tagged, bmes, conllu or jsonl [default: by its extension, or plain]
    #[arg(long, value_name = "NAME", requires = "corpus")]
    format: Option<Format>,
    /// Chinese text without labels, whose new words are found and learnt; may be repeated
    #[arg(long, value_name = "FILE")]
    raw: Vec<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let terms = self.dictionary.load()?;
        if let ([], [], [], [first, ..]) =
            (&terms[..], &self.corpus[..], &self.raw[..], &self.dictionary.dict[..])
        {
            bail!("{}: the dictionary has no words", first.display());
        }
        let Self { from, corpus: corpora, format, raw, .. } = self;
        self.shared.run(Adaptation { from, terms, corpora, format, raw, ..Adaptation::default() })
    }
}

#[derive(clap::Args)]
pub struct Distill {
    /// The teacher: an embedded model or a model file, research models included
    #[arg(long, value_name = "NAME|FILE")]
    from: PathBuf,
    /// The text that the teacher labels; may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    raw: Vec<PathBuf>,
    /// The model that learns [default: the embedded one for the teacher's job]
    #[arg(long, value_name = "NAME|FILE")]
    student: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Distill {
    pub fn run(self) -> Result<()> {
        let student = match self.student {
            Some(student) => student,
            None => load_model(&self.from)?.card().job.default_model().into(),
        };
        self.shared.run(Adaptation {
            from: student,
            teacher: Some(self.from),
            raw: self.raw,
            ..Adaptation::default()
        })
    }
}

#[derive(clap::Args)]
struct Shared {
    /// The new model's file, written whole or not at all
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The text's encoding, if it has no byte order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
    /// Override a setting of the training, as in `--set training.epochs=3`; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Shared {
    fn run(self, adaptation: Adaptation) -> Result<()> {
        let Self { output: path, encoding, set: overrides, json } = self;
        ensure!(
            path.as_os_str() != "-",
            "--output must be a file, since the report goes to standard output"
        );
        judou_train::check_model_path(&path)?;
        let adaptation = Adaptation { encoding, overrides, ..adaptation };
        let outcome = with_bar(|report| adaptation.run(report))?;
        let (model, report) = outcome.map_err(suggest_corpus_encoding("--encoding"))?;
        output::lend(Some(&path), |file| stream::write(file, &model))?;
        print(&report, json)
    }
}
