//! Which of a word's parts are worth indexing.

use std::ops::Range;

/// Of a longer word, such as a link, only the parts are given. A snippet that ended among them, with
/// the word marked, would make tantivy panic.
const LONGEST_BYTES: usize = 48;

/// Takes a word followed by its parts, in the order of their starts, and leaves the tokens.
#[inline]
pub(crate) fn choose(text: &str, group: &mut Vec<Range<usize>>) {
    if group.len() < 2 {
        return;
    }
    let word = group[0].clone();
    let has = |part: Range<usize>| group[1..].contains(&part);
    let firsts = group[1..].iter().take_while(|part| part.start == word.start);
    let seam = firsts.map(|part| part.end).find(|&end| has(end..word.end));
    let is_junk = |part: &Range<usize>| match part.end > word.end {
        true => part.len() > LONGEST_BYTES,
        false => {
            // 工作人员 is 工作 and 人员, so 作人 is not in it.
            let is_inner = word.start < part.start && part.end < word.end;
            is_inner && seam.is_some_and(|seam| part.start < seam && seam < part.end)
                || text[part.start..].starts_with(is_numeral)
                    && is_piece_of_number(
                        &text[word.start..part.start],
                        &text[part.clone()],
                        &text[part.end..word.end],
                    )
        }
    };
    group.retain(|part| *part == word || !is_junk(part));

    // A query may have cut off the last character. And tantivy's snippets take the last token of a
    // fragment to be the one that reaches furthest.
    let (last, parts) = (text.floor_char_boundary(word.end - 1), &group[1..]);
    let Some(final_part) = parts.last() else { return };
    let is_cut_off = final_part.end < word.end || parts.iter().any(|part| part.end == last);
    if is_cut_off && final_part.start < last {
        group.push(last..word.end);
    }
    if word.len() > LONGEST_BYTES {
        group.remove(0);
    }
}

/// 25 is not in 25.5%, 12月 or 20万, nor 二十 in 二十二. But 1997 is in 1997年.
fn is_piece_of_number(before: &str, part: &str, after: &str) -> bool {
    const YEAR_DIGITS: usize = 4;
    let goes_on = |character: char| is_numeral(character) || ".．·,∶／".contains(character);
    part.chars().all(is_numeral)
        && (before.ends_with(goes_on)
            || after.starts_with(goes_on)
            || after.chars().count() == 1 && part.chars().count() < YEAR_DIGITS)
}

#[inline]
fn is_numeral(character: char) -> bool {
    match character {
        '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' | '十' => true,
        '百' | '千' | '万' | '亿' | '两' | '零' => true,
        // The test below is slow.
        '\u{4E00}'..='\u{9FFF}' => false,
        _ => character.is_numeric(),
    }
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
