//! Which of a word's parts are worth indexing.

use std::ops::Range;

/// Of a longer word, such as a link, only the parts are given. A snippet that ended among them, with
/// the word marked, would make tantivy panic.
const LONGEST_BYTES: usize = 48;
const HAN: Range<char> = '\u{4000}'..'\u{A000}';
const HAN_NUMERALS: [char; 16] = [
    '一', '二', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千', '万', '亿', '两', '零',
];

/// Of the words in `found`, each followed by its parts in the order of their starts, gives the
/// tokens.
#[inline]
pub(crate) fn choose(text: &str, found: &mut Vec<Range<usize>>, tokens: &mut Vec<Range<usize>>) {
    found.extend([(); 3].map(|()| usize::MAX..usize::MAX));
    let mut rest = &found[..];
    while let [word, left, right, next, ..] = rest {
        // Most words have no parts or, with a large dictionary, just their two characters. Which
        // of these comes is hard to foresee, so no branch tells them apart.
        let is_halved = (left.end == word.start + 3)
            & (right.start == left.end)
            & (right.end == word.start + 6)
            & (word.end == right.end)
            & (next.start >= word.end)
            & starts_with_plain_han(&text.as_bytes()[word.start..]);
        let (first, mut count) = (tokens.len(), 1 + 2 * usize::from(is_halved));
        if rest[count].start >= word.end {
            tokens.extend([word, left, right].map(Clone::clone));
            tokens.truncate(first + count);
        } else {
            count = rest.iter().take_while(|part| part.start < word.end).count();
            tokens.extend_from_slice(&rest[..count]);
            weigh(text, tokens, first);
        }
        rest = &rest[count..];
    }
}

/// From `first` on, `spans` has a word and its parts. Leaves its tokens.
#[inline(never)]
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
    if HAN.contains(&character) {
        HAN_NUMERALS.contains(&character)
    } else {
        character.is_numeric()
    }
}

/// Whether some UTF-8 starts with a Han character that is no numeral.
#[inline(always)]
fn starts_with_plain_han(bytes: &[u8]) -> bool {
    let Some(&[first, second, third]) = bytes.first_chunk() else { return false };
    let code = u16::from(first) << 12 | u16::from(second & 0x3F) << 6 | u16::from(third & 0x3F);
    let is_numeral = HAN_NUMERALS.iter().fold(false, |is, &own| is | (own as u16 == code));
    (first.wrapping_sub(0xE4) <= 0xE9 - 0xE4) & !is_numeral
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
