//! Which of a word's parts are worth indexing.

use std::ops::Range;

/// Of a longer word, such as a link, only the parts are given. A snippet that ended among them, with
/// the word marked, would make tantivy panic.
const LONGEST_BYTES: usize = 48;
const HAN_NUMERALS: [char; 16] = [
    '一', '二', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千', '万', '亿', '两', '零',
];

/// From `first` on, `spans` has a word and its parts, in the order of their starts. Leaves its tokens.
#[inline(always)]
pub(crate) fn choose(text: &str, spans: &mut Vec<Range<usize>>, first: usize) {
    match &spans[first..] {
        [] | [_] => {}
        // With a large dictionary most words come with their two characters.
        [word, left, right]
            if (word.len(), left.len(), right.len(), right.end) == (6, 3, 3, word.end)
                && text[word.start..].starts_with(is_plain_han) => {}
        _ => weigh(text, spans, first),
    }
}

fn weigh(text: &str, spans: &mut Vec<Range<usize>>, first: usize) {
    let (word, group) = (spans[first].clone(), &spans[first..]);
    let has = |part: Range<usize>| group[1..].contains(&part);
    let firsts = group[1..].iter().take_while(|part| part.start == word.start);
    let seam = firsts.map(|part| part.end).find(|&end| has(end..word.end));
    let has_numeral = text[word.clone()].chars().any(is_numeral);
    let is_junk = |part: &Range<usize>| match part.end > word.end {
        true => part.len() > LONGEST_BYTES,
        false => {
            // 工作人员 is 工作 and 人员, so 作人 is not in it.
            let is_inner = word.start < part.start && part.end < word.end;
            is_inner && seam.is_some_and(|seam| part.start < seam && seam < part.end)
                || has_numeral
                    && is_piece_of_number(
                        &text[word.start..part.start],
                        &text[part.clone()],
                        &text[part.end..word.end],
                    )
        }
    };
    let mut kept = first + 1;
    for index in first + 1..spans.len() {
        spans[kept] = spans[index].clone();
        kept += usize::from(!is_junk(&spans[kept]));
    }
    spans.truncate(kept);

    // A query may have cut off the last character. And tantivy's snippets take the last token of a
    // fragment to be the one that reaches furthest.
    let (last, parts) = (text.floor_char_boundary(word.end - 1), &spans[first + 1..]);
    let Some(final_part) = parts.last() else { return };
    let is_cut_off = final_part.end < word.end || parts.iter().any(|part| part.end == last);
    if is_cut_off && final_part.start < last {
        spans.push(last..word.end);
    }
    if word.len() > LONGEST_BYTES {
        spans.remove(first);
    }
}

/// 25 is not in 25.5%, 12月 or 20万, nor 二十 in 二十二. But 1997 is in 1997年.
fn is_piece_of_number(before: &str, part: &str, after: &str) -> bool {
    const YEAR_DIGITS: usize = 4;
    let goes_on = |character: char| {
        is_numeral(character) || ['.', '．', '·', ',', '∶', '／'].contains(&character)
    };
    part.chars().all(is_numeral)
        && (before.ends_with(goes_on)
            || after.starts_with(goes_on)
            || after.chars().count() == 1 && part.chars().count() < YEAR_DIGITS)
}

#[inline(always)]
fn is_numeral(character: char) -> bool {
    // The last test is slow.
    !is_plain_han(character) && (HAN_NUMERALS.contains(&character) || character.is_numeric())
}

#[inline(always)]
fn is_plain_han(character: char) -> bool {
    ('\u{4E00}'..='\u{9FFF}').contains(&character) & !HAN_NUMERALS.contains(&character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_are_parts() {
        for (before, part, after, is_piece) in [
            ("", "25", ".5%", true),
            ("", "12", "月", true),
            ("", "二十", "二日", true),
            ("", "1997", "年", false),
            ("KX-", "200", "", false),
        ] {
            assert_eq!(is_piece_of_number(before, part, after), is_piece, "{part}");
        }
    }
}
