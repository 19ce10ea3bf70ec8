//! `judou segment --merge`.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use judou::{PIECE_BYTES, Segmenter};
use judou_train::{Merger, Vectors};

use super::punctuate::probability;
use crate::stream::words::Words;
use crate::stream::{self, Batch, Job};

#[derive(clap::Args)]
#[group(id = "merging")]
pub struct Options {
    /// Join neighbouring words whose vectors in this file point the same way
    #[arg(long, value_name = "VECTORS", conflicts_with_all = ["json", "search"])]
    merge: Option<PathBuf>,
    /// The cosine above which two words are joined
    #[arg(long, value_name = "λ", requires = "merge", default_value_t = Merger::DEFAULT_THRESHOLD, value_parser = probability)]
    merge_threshold: f32,
    /// The input is already cut into words, so only merge them
    #[arg(long, requires = "merge", conflicts_with_all = ["model", "dict", "force", "split_names"])]
    segmented: bool,
}

impl Options {
    /// The job, if merging was asked for.
    pub fn job(&self, segmenter: &Segmenter, stream: &stream::Options) -> Result<Option<Merge>> {
        let Some(path) = &self.merge else { return Ok(None) };
        stream.keep([path])?;
        let merger = Merger::new(Vectors::read(path)?, self.merge_threshold);
        Ok(Some(Merge { merger, segmenter: (!self.segmented).then(|| segmenter.clone()) }))
    }
}

pub struct Merge {
    merger: Merger,
    /// None for text that is already cut.
    segmenter: Option<Segmenter>,
}

impl Merge {
    fn words(&self, piece: &str) -> Vec<Range<usize>> {
        let span = |word| piece.substr_range(word).expect("a word is part of its piece").into();
        match &self.segmenter {
            Some(segmenter) => {
                segmenter.segment(piece).into_iter().map(|token| token.bytes).collect()
            }
            None => piece.split_whitespace().map(span).collect(),
        }
    }
}

impl Job for Merge {
    fn first_piece(&self, text: &str) -> usize {
        if let Some(segmenter) = &self.segmenter {
            return segmenter.first_piece(text);
        }
        let most = text.floor_char_boundary(PIECE_BYTES);
        text[..most].rfind(char::is_whitespace).filter(|&space| space > 0).unwrap_or(most)
    }

    fn render(&self, batch: &Batch, output: &mut Vec<u8>) {
        // In raw text the writer's spaces part words. In segmented text only a line end does.
        let may_join = |between: &str| {
            between.is_empty() || self.segmenter.is_none() && !between.contains(['\r', '\n'])
        };
        let mut words = Words::new(batch, output);
        let mut start = 0;
        // Nothing joins across the pieces of a very long line, whether or not they came in one batch.
        for mut line in batch.text.split_inclusive('\n') {
            while !line.is_empty() {
                let length = if line.trim_end_matches('\n').len() > PIECE_BYTES + 1 {
                    self.first_piece(line)
                } else {
                    line.len()
                };
                let piece;
                (piece, line) = line.split_at(length);
                self.merger.for_each_run(piece, &self.words(piece), may_join, |run| {
                    let mut parts = run.iter().map(|part| start + part.start..start + part.end);
                    parts.next().into_iter().for_each(|first| words.push(first));
                    parts.for_each(|part| words.append(part));
                });
                start += length;
            }
        }
        words.finish();
    }
}
