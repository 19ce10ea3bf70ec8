//! Many texts at once, as Arrow arrays.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::{Array, ArrayRef, LargeListArray, LargeStringArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{DataType, Field};
use judou::{Change, Segmenter, Tool};
use rayon::prelude::*;

use crate::threads::Stop;

/// The results of all the rows, in order, in arrays of any lengths. There is at least one.
pub(crate) fn run(tool: &Tool, columns: &[LargeStringArray], stop: &Stop) -> Vec<ArrayRef> {
    // One thread needs no shares, and a single array spares its caller a copy.
    let milliseconds = if rayon::current_num_threads() == 1 { 500 } else { 32 };
    let most = milliseconds * tool.job().bytes_per_millisecond() as i64;
    let mut shares = Vec::new();
    for column in columns {
        let (offsets, mut first) = (column.value_offsets(), 0);
        while first < column.len() {
            let count =
                offsets[first + 1..].partition_point(|&end| end - offsets[first] < most).max(1);
            shares.push(column.slice(first, count));
            first += count;
        }
    }
    if shares.is_empty() {
        shares.push(LargeStringArray::new_null(0));
    }
    shares.par_iter().map(|share| run_share(tool, share, stop)).collect()
}

/// Lines do not affect each other, so the rows are worked on as one text, which is faster.
pub(crate) fn run_share(tool: &Tool, rows: &LargeStringArray, stop: &Stop) -> ArrayRef {
    let joined: String = rows.iter().flat_map(|row| [row.unwrap_or_default(), "\n"]).collect();
    if let Tool::Segmenter(segmenter) = tool {
        return word_lists(segmenter, rows, &joined, stop);
    }
    let done = rewrite(tool, &joined, stop);
    let mut lines = done.split('\n');
    let mut result = LargeStringBuilder::with_capacity(rows.len(), done.len());
    for row in rows {
        let own: Vec<&str> =
            lines.by_ref().take(row.unwrap_or_default().split('\n').count()).collect();
        result.append_option(row.map(|_| own.join("\n")));
    }
    Arc::new(result.finish())
}

fn word_lists(
    segmenter: &Segmenter,
    rows: &LargeStringArray,
    joined: &str,
    stop: &Stop,
) -> ArrayRef {
    // Words mostly touch, so a whole run of them is copied at once.
    let (mut text, mut run) = (Vec::with_capacity(joined.len()), 0..0);
    let (mut word_ends, mut row_ends) = (Vec::with_capacity(joined.len() / 4), vec![0]);
    word_ends.push(0);
    let mut lengths = rows.iter().map(|row| row.map_or(0, str::len) + 1);
    let mut row_end = lengths.next().unwrap_or(usize::MAX);
    segmenter.for_each(
        joined,
        #[inline(always)]
        |token| {
            if token.bytes.start != run.end {
                stop.check();
                text.extend_from_slice(&joined.as_bytes()[run.clone()]);
                run.start = token.bytes.start;
                while row_end <= run.start {
                    row_ends.push(word_ends.len() as i64 - 1);
                    row_end = lengths.next().map_or(usize::MAX, |length| row_end + length);
                }
            }
            run.end = token.bytes.end;
            word_ends.push((text.len() + run.len()) as i64);
        },
    );
    text.extend_from_slice(&joined.as_bytes()[run]);
    row_ends.resize(rows.len() + 1, word_ends.len() as i64 - 1);
    let words = LargeStringArray::new(OffsetBuffer::new(word_ends.into()), text.into(), None);
    let item = Field::new_list_field(DataType::LargeUtf8, true);
    let row_ends = OffsetBuffer::new(row_ends.into());
    Arc::new(LargeListArray::new(item.into(), row_ends, Arc::new(words), rows.nulls().cloned()))
}

/// A text with its spaces mended or its marks added. `segment` leaves it as it is.
pub(crate) fn rewrite(tool: &Tool, text: &str, stop: &Stop) -> String {
    match tool {
        Tool::Segmenter(_) => text.to_owned(),
        Tool::Spacer(spacer) => Change::apply(text, &changes(spacer, text, stop)),
        Tool::Punctuator(punctuator) => judou::insert(text, &additions(punctuator, text, stop)),
    }
}

pub(crate) fn changes(spacer: &judou::Spacer, text: &str, stop: &Stop) -> Vec<Change> {
    let mut changes = Vec::new();
    spacer.for_each_change(text, false, |change| {
        stop.check();
        changes.push(change);
    });
    changes
}

pub(crate) fn additions(
    punctuator: &judou::Punctuator,
    text: &str,
    stop: &Stop,
) -> Vec<judou::Addition> {
    let mut additions = Vec::new();
    punctuator.for_each_addition(text, |addition| {
        stop.check();
        additions.push(addition);
    });
    additions
}

/// The bytes of each word.
#[inline]
pub(crate) fn words(segmenter: &Segmenter, text: &str, stop: &Stop) -> Vec<Range<usize>> {
    let mut words = Vec::with_capacity(text.len() / 4 + 4);
    segmenter.for_each(text, |token| {
        stop.check();
        words.push(token.bytes);
    });
    words
}
