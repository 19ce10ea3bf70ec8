//! Runs a job over files or standard input: one line out for each line in, on all cores.

mod input;
pub mod json;
mod ordered;
pub mod words;

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use judou::{Encoding, Entry, Kernel, Model};

use self::input::Input;
pub use self::input::{Batch, Source};
use crate::commands::{DictionaryOptions, load_model};
use crate::output;

/// What the stream needs of a job.
pub trait Job: Sync {
    /// About how much text a thread takes at a time.
    const BATCH_BYTES: usize = 2 * judou::PIECE_BYTES;

    /// The length of the part of a very long line that can be worked on alone.
    fn first_piece(&self, text: &str) -> usize;
    /// Appends a batch's output.
    fn render(&self, batch: &Batch, output: &mut Vec<u8>);
}

/// The options that all the jobs share.
#[derive(clap::Args)]
#[group(id = "stream")]
pub struct Options {
    /// The files to read; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Write a JSON object for each line, with offsets in characters and confidences
    #[arg(long)]
    pub json: bool,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The input's encoding, if it has no byte order mark; the output is UTF-8
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    pub encoding: Encoding,
    /// Write to this file, whole or not at all; it may be an input if the result holds its text
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The vector instructions to use, as `judou info` lists them [default: the fastest]
    #[arg(long, value_name = "NAME", value_parser = kernel_named)]
    kernel: Option<Kernel>,
}

/// Writes at once, since whoever reads may be waiting for this line before sending the next.
pub fn write(output: &mut dyn Write, bytes: &[u8]) -> Result<()> {
    output.write_all(bytes).and_then(|()| output.flush()).context("cannot write the output")
}

fn kernel_named(name: &str) -> Result<Kernel, &'static str> {
    Kernel::available()
        .find(|kernel| kernel.to_string() == name)
        .ok_or("`judou info` lists the kernels that run here")
}

impl Options {
    /// The model and the user words, neither of which the output may replace.
    pub fn load(
        &self,
        model: &PathBuf,
        dictionary: &DictionaryOptions,
    ) -> Result<(Model, Vec<Entry>)> {
        self.keep(dictionary.dict.iter().chain([model]))?;
        Ok((
            load_model(model)?.with_kernel(self.kernel.unwrap_or_else(Kernel::best)),
            dictionary.load()?,
        ))
    }

    /// Fails if the output would replace one of these files.
    pub fn keep<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        output::keep_inputs(self.output.as_deref(), inputs)
    }

    /// For a result that does not hold the text: fails if it would replace the text.
    pub fn keep_text(&self) -> Result<()> {
        self.keep(&self.files)
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    pub fn may_use_colour(&self) -> bool {
        self.writes_to_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    fn writes_to_terminal(&self) -> bool {
        self.output.is_none() && io::stdout().is_terminal()
    }

    /// Runs a job over all the files.
    pub fn run(&self, job: &impl Job) -> Result<()> {
        self.with_output(|output| self.stream(job, self.sources()?, output))
    }

    pub fn stream(
        &self,
        job: &impl Job,
        sources: impl Iterator<Item = judou::Result<Source>> + Send,
        output: &mut (dyn Write + Send),
    ) -> Result<()> {
        ordered::run(
            job,
            Input::new(sources, self.encoding),
            output,
            self.threads(),
            self.json.then(json::Seams::default),
        )
    }

    /// Opens each file when its turn comes.
    pub fn sources(&self) -> Result<impl Iterator<Item = judou::Result<Source>> + Send> {
        let progress = self.progress()?;
        Ok(self.files.iter().zip(1..).map(move |(path, number)| {
            let (name, bytes): (String, Box<dyn Read + Send>) = match path.to_str() {
                Some("-") => ("standard input".to_owned(), Box::new(io::stdin())),
                _ => (
                    path.display().to_string(),
                    Box::new(File::open(path).map_err(judou::Error::io(path.display()))?),
                ),
            };
            Ok(Source {
                name,
                bytes: Box::new(progress.wrap_read(bytes)),
                is_last: number == self.files.len(),
            })
        }))
    }

    /// Lends `work` the output. A file takes its place only if `work` succeeds.
    pub fn with_output(
        &self,
        work: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<()> {
        output::lend(self.output.as_deref(), work)
    }

    /// A bar for long files, unless it would mix with the output on the terminal.
    fn progress(&self) -> Result<ProgressBar> {
        const LONG_BYTES: u64 = 4 << 20;
        let bytes: u64 = self
            .files
            .iter()
            .filter_map(|path| fs::metadata(path).ok())
            .map(|metadata| metadata.len())
            .sum();
        if bytes < LONG_BYTES || self.writes_to_terminal() {
            return Ok(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?;
        Ok(ProgressBar::new(bytes).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}
