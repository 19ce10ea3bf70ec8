//! `judou segment`.

use std::path::PathBuf;

use anyhow::Result;
use judou::Segmenter;

use super::DictionaryOptions;
use crate::stream::words::Words;
use crate::stream::{self, Batch, Job, json};

#[derive(clap::Args)]
pub struct Options {
    /// An embedded model or a model file
    #[arg(long, value_name = "NAME|FILE", default_value = "zh")]
    model: PathBuf,
    #[command(flatten)]
    dictionary: DictionaryOptions,
    /// Make the user words hard rules
    #[arg(long)]
    force: bool,
    /// Cut between surname and given name
    #[arg(long)]
    split_names: bool,
    /// Follow each word with the shorter words inside it
    #[arg(long)]
    search: bool,
    #[cfg(feature = "train")]
    #[command(flatten)]
    merge: super::merge::Options,
    #[command(flatten)]
    stream: stream::Options,
}

impl Options {
    pub fn run(self) -> Result<()> {
        if self.search {
            self.stream.keep_text()?;
        }
        let (model, entries) = self.stream.load(&self.model, &self.dictionary)?;
        let segmenter = Segmenter::new(model)?
            .user_words(entries)?
            .force(self.force)
            .split_names(self.split_names)
            .search(self.search)
            .confidence(self.stream.json);
        #[cfg(feature = "train")]
        if let Some(job) = self.merge.job(&segmenter, &self.stream)? {
            return self.stream.run(&job);
        }
        self.stream.run(&Segment { segmenter, json: self.stream.json, search: self.search })
    }
}

struct Segment {
    segmenter: Segmenter,
    json: bool,
    search: bool,
}

impl Job for Segment {
    const BATCH_BYTES: usize = 8 * judou::PIECE_BYTES;

    fn first_piece(&self, text: &str) -> usize {
        self.segmenter.first_piece(text)
    }

    fn render(&self, batch: &Batch, output: &mut Vec<u8>) {
        if self.json { self.render_json(batch, output) } else { self.render_words(batch, output) }
    }
}

impl Segment {
    fn render_words(&self, batch: &Batch, output: &mut Vec<u8>) {
        let mut words = Words::new(batch, output);
        self.segmenter.for_each(
            &batch.text,
            #[inline(always)]
            |token| words.push(token.bytes),
        );
        words.finish();
    }

    fn render_json(&self, batch: &Batch, output: &mut Vec<u8>) {
        let mut lines = json::Lines::new(batch, "tokens", output);
        let (mut position, mut word_start) = (None, 0);
        self.segmenter.for_each(&batch.text, |token| {
            let (mut item, start) = lines.item(token.bytes.start, token.chars.start);
            if position.replace(token.position) != Some(token.position) {
                word_start = start;
            }
            item.field("text", token.text)
                .field("start", start)
                .field("end", start + token.chars.len());
            if self.search {
                item.field("word_start", word_start);
            }
            item.field("confidence", json::rounded(token.confidence.unwrap_or_default()));
        });
        lines.finish();
    }
}
