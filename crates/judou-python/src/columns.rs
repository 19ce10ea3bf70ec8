//! Many texts at once, as Arrow arrays.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::{LargeListBuilder, LargeStringBuilder};
use arrow_array::{Array, ArrayRef, LargeStringArray};
use judou::{Change, Segmenter, Tool};
use rayon::prelude::*;

use crate::threads::Stop;

/// The bytes that a tool gets through in about a millisecond.
pub(crate) fn bytes_per_millisecond(tool: &Tool) -> usize {
    match tool {
        Tool::Segmenter(_) => 32 << 10,
        Tool::Spacer(_) => 1 << 10,
        Tool::Punctuator(_) => 256,
    }
}

/// The results of all the rows, in order, in arrays of any lengths. There is at least one.
pub(crate) fn run(tool: &Tool, columns: &[LargeStringArray], stop: &Stop) -> Vec<ArrayRef> {
    let most = 32 * bytes_per_millisecond(tool) as i64;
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
    let words = LargeStringBuilder::with_capacity(joined.len() / 4, joined.len());
    let mut lists = LargeListBuilder::with_capacity(words, rows.len());
    let mut rows = rows.iter();
    let (mut open, mut end) = (None, 0);
    // Closes the rows that end before a byte.
    let mut move_to = |byte: usize, lists: &mut LargeListBuilder<_>| {
        while end <= byte {
            open.take().into_iter().for_each(|is_valid| lists.append(is_valid));
            let Some(row) = rows.next() else { return };
            (open, end) = (Some(row.is_some()), end + row.map_or(0, str::len) + 1);
        }
    };
    segmenter.for_each(joined, |token| {
        stop.check();
        move_to(token.bytes.start, &mut lists);
        lists.values().append_value(token.text);
    });
    move_to(usize::MAX, &mut lists);
    Arc::new(lists.finish())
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
