//! Plain text that is hard-wrapped at a fixed width.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::prose::Prose;

/// A paragraph ends at a blank line, after a short line, and before a newly indented one.
pub(super) fn read(source: &str) -> Prose {
    let width = |line: &str| line.trim_end().chars().count();
    let is_short = short_line_test(lines(source).map(|(_, line)| width(line)));
    let (mut all, mut paragraph) = (Prose::default(), Prose::default());
    let mut last_indent = 0;
    for (start, line) in lines(source) {
        let indent = line.chars().take_while(|character| character.is_whitespace()).count();
        if indent > std::mem::replace(&mut last_indent, indent) {
            paragraph.end_paragraph(&mut all);
        }
        paragraph.push(line, start);
        if width(line) == 0 || is_short(width(line)) {
            paragraph.end_paragraph(&mut all);
        }
    }
    paragraph.end_paragraph(&mut all);
    all
}

/// Each line without its LF, CR LF or CR, and the byte at which it starts.
pub(super) fn lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = source.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    lines.filter_map(|line| Some((source.substr_range(line)?.start, line)))
}

/// Tells the lines that stop short of the page's width. If no width stands out, none does.
pub(super) fn short_line_test(widths: impl Iterator<Item = usize>) -> impl Fn(usize) -> bool {
    let mut counts = BTreeMap::<usize, usize>::new();
    widths.filter(|&width| width > 0).for_each(|width| *counts.entry(width).or_default() += 1);
    let lines: usize = counts.values().sum();
    let commonest = counts.into_iter().min_by_key(|&(width, count)| Reverse((count, width)));
    let full = commonest
        .filter(|&(_, count)| count >= 3 && 4 * count >= lines)
        .map_or(0, |(width, _)| width);
    // Hanging punctuation and uneven notes make a full line a little shorter.
    move |width| width > 0 && 10 * width < 9 * full
}
