//! Punctuated text, and what a book's habits leave unknown about it.

use judou::internals::{Gap, Group, MARKS, is_break};

use super::{Label, Line};

/// A line of text with its marks. Whitespace is not part of it.
pub(crate) fn parse(source: &str) -> Line {
    let mut gaps = vec![Gap::default()];
    let (mut text, mut marks) = (String::new(), Vec::new());
    for character in source.chars().filter(|character| !character.is_whitespace()) {
        if gaps.last_mut().is_some_and(|gap| gap.take(character)) {
            marks.push((gaps.len() - 1, character));
        } else {
            text.push(character);
            gaps.push(Gap::default());
        }
    }
    let depths = gaps.iter().scan(0_u8, |depth, gap| {
        *depth = depth.checked_sub(gap.closed)?.saturating_add(gap.opened);
        Some(*depth)
    });
    let depths: Vec<u8> = depths.collect();
    // A quotation that goes on over several paragraphs leaves their depths in doubt.
    let is_balanced = depths.len() == gaps.len() && depths.last() == Some(&0);
    let mut labels: Vec<Label> = gaps.into_iter().map(Label::from).collect();
    for (label, depth) in labels.iter_mut().zip(depths).filter(|_| is_balanced) {
        *label = label.with_only(Group::Depth, depth.into());
    }
    Line { text, labels, marks, spaces: source.split_whitespace().skip(1).count(), number: 0 }
}

/// Makes unknown what a book's editor did not mark at all, so that its absence teaches nothing.
pub(crate) fn forget_unmarked(book: &mut [Line]) {
    let count = |test: &dyn Fn(Label) -> bool| {
        book.iter().flat_map(|line| &line.labels).filter(|&&label| test(label)).count()
    };
    let marks = |mark: char| count(&|label| label.mark() == Some(mark));
    let has_any = |group: Group| count(&|label| label.only(group).is_some_and(|class| class > 0));
    let (gaps, quotations) = (count(&|_| true), has_any(Group::Opened));
    let stops_only = 20 * marks('，') < marks('。');
    // Speech that is brought in by a colon should have been quoted.
    let lacks_quotes = quotations == 0 || 5 * quotations < marks('：');
    let lacks_titles = 2000 * has_any(Group::Title) < gaps;

    let breaks = (1..)
        .zip(MARKS)
        .filter(|&(_, mark)| is_break(mark))
        .fold(0, |bits, (class, _)| bits | 1 << class);
    for label in book.iter_mut().flat_map(|line| &mut line.labels) {
        if stops_only && label.mark() == Some('。') {
            label.0 |= breaks;
        }
        for (is_lacking, groups) in [
            (lacks_quotes, &[Group::Closed, Group::Opened, Group::Depth][..]),
            (lacks_titles, &[Group::Title]),
        ] {
            groups.iter().filter(|_| is_lacking).for_each(|&group| *label = label.with_any(group));
        }
    }
}
