//! `judou punctuate`.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use judou::{Addition, Book, Layout, Punctuator, Quotes};

use super::{DictionaryOptions, suggest_encoding};
use crate::stream::{self, Batch, Job, Source, json};

#[derive(clap::Args)]
pub struct Options {
    /// An embedded model or a model file
    #[arg(long, value_name = "NAME|FILE", default_value = "lzh")]
    model: PathBuf,
    #[command(flatten)]
    dictionary: DictionaryOptions,
    /// Put 。 at every break, and no other mark
    #[arg(long)]
    breaks_only: bool,
    /// Quote with 「」 and 『』
    #[arg(long)]
    corner_quotes: bool,
    #[command(flatten)]
    threshold: Threshold,
    /// Read hard-wrapped text across its line ends
    #[arg(long, conflicts_with = "format")]
    wrapped: bool,
    /// The files' format [default: what a file's first line announces, or plain]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// In TEI, write each added mark as <pc resp="#judou" cert="...">
    #[arg(long, conflicts_with = "json")]
    label: bool,
    #[command(flatten)]
    stream: stream::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Plain,
    Kanripo,
    Tei,
}

/// The option that trades precision for recall.
#[derive(clap::Args)]
pub struct Threshold {
    /// Add a break where its probability reaches this: higher for precision, lower for recall
    #[arg(long, value_name = "P", value_parser = probability)]
    threshold: Option<f32>,
}

pub fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("expected a number from 0 to 1")
}

impl Threshold {
    #[cfg(feature = "train")]
    pub fn is_given(&self) -> bool {
        self.threshold.is_some()
    }

    pub fn apply(&self, punctuator: Punctuator) -> Punctuator {
        self.threshold.into_iter().fold(punctuator, Punctuator::threshold)
    }
}

impl Options {
    pub fn run(self) -> Result<()> {
        if self.stream.json {
            self.stream.keep_text()?;
        }
        let (model, entries) = self.stream.load(&self.model, &self.dictionary)?;
        let quotes = if self.corner_quotes { Quotes::Corner } else { Quotes::Curly };
        let punctuator = Punctuator::new(model)?
            .user_words(entries)?
            .breaks_only(self.breaks_only)
            .quotes(quotes);
        let job =
            Punctuate { punctuator: self.threshold.apply(punctuator), json: self.stream.json };
        self.stream.with_output(|output| {
            self.stream.sources()?.try_for_each(|source| self.punctuate_file(&job, source?, output))
        })
    }

    fn punctuate_file(
        &self,
        job: &Punctuate,
        source: Source,
        output: &mut (dyn Write + Send),
    ) -> Result<()> {
        let mut bytes = BufReader::new(source.bytes);
        let layout = match self.format {
            Some(Format::Plain) => None,
            Some(Format::Kanripo) => Some(Layout::Kanripo),
            Some(Format::Tei) => Some(Layout::Tei),
            None => Layout::of_file(bytes.fill_buf().context(source.name.clone())?)
                .or(self.wrapped.then_some(Layout::Wrapped)),
        };
        ensure!(
            !self.label || layout == Some(Layout::Tei),
            "{}: --label needs a TEI file",
            source.name
        );
        let Some(layout) = layout else {
            return self.stream.stream(
                job,
                std::iter::once(Ok(Source { bytes: Box::new(bytes), ..source })),
                output,
            );
        };
        let book = Book::read(source.name, bytes, layout, self.stream.encoding)
            .map_err(suggest_encoding("--encoding"))?;
        let additions = book.additions(&job.punctuator, self.stream.threads());
        let mut rendered = Vec::new();
        if !job.json {
            rendered = book.write(&additions, self.label)?;
        } else if !book.text().is_empty() {
            render_json(
                &Batch { text: book.text().to_owned(), ends_line: true, ..Batch::default() },
                &additions,
                &mut rendered,
            );
        }
        // The last line of a file must not run into the first of the next.
        if !source.is_last
            && layout == Layout::Wrapped
            && rendered.last().is_some_and(|&last| last != b'\n')
        {
            rendered.push(b'\n');
        }
        stream::write(output, &rendered)
    }
}

struct Punctuate {
    punctuator: Punctuator,
    json: bool,
}

impl Job for Punctuate {
    const BATCH_BYTES: usize = judou::PIECE_BYTES / 2;

    fn first_piece(&self, text: &str) -> usize {
        self.punctuator.first_piece(text)
    }

    fn render(&self, batch: &Batch, output: &mut Vec<u8>) {
        let additions = self.punctuator.additions(&batch.text);
        if self.json {
            render_json(batch, &additions, output);
        } else {
            output.extend_from_slice(judou::insert(&batch.text, &additions).as_bytes());
        }
    }
}

fn render_json(batch: &Batch, additions: &[Addition], output: &mut Vec<u8>) {
    let mut lines = json::Lines::new(batch, "marks", output);
    for addition in additions {
        let (mut item, start) = lines.item(addition.byte, addition.character);
        item.field("mark", addition.mark).field("start", start);
        item.field("break_confidence", json::rounded(addition.break_confidence))
            .field("mark_confidence", json::rounded(addition.mark_confidence));
    }
    lines.finish();
}
