//! `judou space`.

use std::path::PathBuf;

use anyhow::Result;
use judou::{Edit, Spacer};

use super::DictionaryOptions;
use crate::stream::{self, Batch, Job, json};

#[derive(clap::Args)]
pub struct Options {
    /// An embedded model or a model file
    #[arg(long, value_name = "NAME|FILE", default_value = "ko")]
    model: PathBuf,
    #[command(flatten)]
    dictionary: DictionaryOptions,
    /// Ignore the given spaces, but for those between letters or digits that are not Hangul
    #[arg(long)]
    reset: bool,
    /// Show the changes as a proofreader marks them: ∨ for a space to put in, ⌒ for one to take out
    #[arg(long, conflicts_with = "json")]
    diff: bool,
    #[command(flatten)]
    stream: stream::Options,
}

impl Options {
    pub fn run(self) -> Result<()> {
        if self.stream.json || self.diff {
            self.stream.keep_text()?;
        }
        let (model, entries) = self.stream.load(&self.model, &self.dictionary)?;
        let spacer = Spacer::new(model)?.user_words(entries)?.reset(self.reset);
        let signs = match (self.diff, self.stream.may_use_colour()) {
            (false, _) => [" ", ""],
            (true, false) => ["∨", "⌒"],
            (true, true) => ["\x1b[1;32m∨\x1b[0m", "\x1b[1;31m⌒\x1b[0m"],
        };
        self.stream.run(&Space { spacer, json: self.stream.json, signs })
    }
}

struct Space {
    spacer: Spacer,
    json: bool,
    /// What is written for a space that is put in, and for one that is taken out.
    signs: [&'static str; 2],
}

impl Job for Space {
    fn first_piece(&self, text: &str) -> usize {
        self.spacer.first_piece(text)
    }

    fn render(&self, batch: &Batch, output: &mut Vec<u8>) {
        if self.json {
            let mut lines = json::Lines::new(batch, "changes", output);
            self.spacer.for_each_change(&batch.text, !batch.ends_line, |change| {
                let (mut item, start) = lines.item(change.bytes.start, change.chars.start);
                item.field("edit", change.edit.name())
                    .field("start", start)
                    .field("end", start + change.chars.len());
                item.field("confidence", json::rounded(change.confidence));
            });
            return lines.finish();
        }
        let (text, mut copied) = (batch.text.as_bytes(), 0);
        self.spacer.for_each_change(&batch.text, !batch.ends_line, |change| {
            output.extend_from_slice(
                &text[std::mem::replace(&mut copied, change.bytes.end)..change.bytes.start],
            );
            output
                .extend_from_slice(self.signs[usize::from(change.edit == Edit::Delete)].as_bytes());
        });
        output.extend_from_slice(&text[copied..]);
    }
}
