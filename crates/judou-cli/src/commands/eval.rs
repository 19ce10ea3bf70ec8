//! `judou eval`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use judou::{Encoding, Job, Model, Punctuator, Segmenter, Spacer, Tool};
use judou_train::corpus::{Corpus, Format, Reading};
use judou_train::eval::Scores;
use judou_train::eval::marks::MarkScores;
use judou_train::eval::words::Scoring;

use super::punctuate::Threshold;
use super::{DictionaryOptions, load_model, print, suggest_corpus_encoding};

#[derive(clap::Args)]
pub struct Options {
    /// The gold corpus, plain or compressed
    gold: PathBuf,
    /// Another tool's output for the same text, to score in place of a model; `-` is standard input
    #[arg(conflicts_with_all = ["model", "dict", "force", "split_names", "threshold", "plot"])]
    predicted: Option<PathBuf>,
    /// segment, space or punctuate [default: the model's job, or segment]
    #[arg(long, value_name = "NAME")]
    job: Option<Job>,
    /// An embedded model or a model file [default: the job's]
    #[arg(long, value_name = "NAME|FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    dictionary: DictionaryOptions,
    /// Make the user words hard rules
    #[arg(long)]
    force: bool,
    /// Have the model cut between surname and given name
    #[arg(long)]
    split_names: bool,
    #[command(flatten)]
    threshold: Threshold,
    /// Save the reliability plot of the breaks' confidences, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// The words of the training text, one a line, for OOV and IV recall
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Take a word of three characters as right whole or split, if its longer part is in this list
    #[arg(long, value_name = "FILE")]
    lenient: Option<PathBuf>,
    /// The gold's format: plain, tagged, bmes, conllu or jsonl [default: by its extension, or plain]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// The encoding of the gold and the word lists, if they have no byte order mark
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
    /// The same for the other tool's output
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    predicted_encoding: Encoding,
    /// How many of the commonest errors to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    errors: usize,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let inputs = self.dictionary.dict.iter().chain(&self.model).chain([&self.gold]);
        crate::output::keep_inputs(self.plot.as_deref(), inputs)?;
        let model = self.model.as_deref().map(load_model).transpose()?;
        let job = self.job.or(model.as_ref().map(|model| model.card().job)).unwrap_or(Job::Segment);
        let applies = |is_given: bool, option: &str, jobs: &[Job]| {
            ensure!(!is_given || jobs.contains(&job), "{option} does not apply to `{job}`");
            Ok(())
        };
        let entries = self.dictionary.load()?;
        applies(self.force || self.split_names, "--force or --split-names", &[Job::Segment])?;
        applies(
            self.words.is_some() || self.lenient.is_some(),
            "--words or --lenient",
            &[Job::Segment, Job::Space],
        )?;
        applies(
            self.plot.is_some() || self.threshold.is_given(),
            "--plot or --threshold",
            &[Job::Punctuate],
        )?;

        let reading = Reading { format: self.format, encoding: self.encoding, ..Reading::new(job) };
        let gold =
            Corpus::read(&self.gold, reading).map_err(suggest_corpus_encoding("--encoding"))?;
        let read = |path: &PathBuf| {
            let words = judou_train::read_words(path, self.encoding);
            words.map(HashSet::from_iter).map_err(suggest_corpus_encoding("--encoding"))
        };
        let (known, lenient) = (
            self.words.as_ref().map(read).transpose()?,
            self.lenient.as_ref().map(read).transpose()?,
        );
        let scoring =
            Scoring { split_names: true, known: known.as_ref(), lenient: lenient.as_ref() };
        let mut scores = if let Some(path) = &self.predicted {
            let (format, encoding) = (Some(Format::Plain), self.predicted_encoding);
            let found = Corpus::read(path, Reading { format, encoding, ..reading });
            let found = found.map_err(suggest_corpus_encoding("--predicted-encoding"))?;
            Scores::of_output(job, &gold, &found, scoring)?
        } else {
            let model = model.map_or_else(|| Model::load(job.default_model()), Ok)?;
            Scores::of_tool(&self.tool(job, model)?.user_words(entries)?, &gold, scoring)?
        };
        match (&mut scores, &self.plot) {
            (Scores::Words(scores), _) => scores.errors.truncate(self.errors),
            (Scores::Marks(MarkScores { calibration: Some(calibration), .. }), Some(path)) => {
                calibration.plot(path, "Reliability")?;
            }
            _ => {}
        }
        print(&scores, self.json)
    }

    fn tool(&self, job: Job, model: Model) -> Result<Tool> {
        Ok(match job {
            Job::Segment => Tool::Segmenter(
                Segmenter::new(model)?.force(self.force).split_names(self.split_names),
            ),
            Job::Space => Tool::Spacer(Spacer::new(model)?),
            Job::Punctuate => Tool::Punctuator(self.threshold.apply(Punctuator::new(model)?)),
        })
    }
}
