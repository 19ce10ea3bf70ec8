//! Which of a word's parts are worth indexing.

use std::hint::select_unpredictable;
use std::ops::Range;

use judou::Segmenter;
use judou::internals::Inside;

/// Of a longer word, such as a link, only the parts are given. A snippet that ended among them, with
/// the word marked, would make tantivy panic.
const LONGEST_BYTES: usize = 48;
const HAN: Range<char> = '\u{4000}'..'\u{A000}';
const HAN_BYTES: usize = 3;
const HAN_NUMERALS: [char; 16] = [
    '一', '二', '三', '四', '五', '六', '七', '八', '九', '十', '百', '千', '万', '亿', '两', '零',
];

/// Appends the bytes of each word's tokens.
pub(crate) fn choose(segmenter: &Segmenter, text: &str, tokens: &mut Vec<Range<usize>>) {
    segmenter.for_each_with_parts(
        text,
        #[inline(always)]
        |word, inside| match inside {
            Inside::Halves { middle, has_left, has_right } => {
                let (left, right) = (word.start..middle, middle..word.end);
                let is_plain = (word.end == word.start + 2 * HAN_BYTES)
                    & is_plain_han(&text.as_bytes()[word.start..]);
                let parts = usize::from(has_left) + usize::from(has_left | has_right);
                // As two conditions this is compiled to two branches, and the first is hard to foresee.
                if parts > 2 * usize::from(is_plain) {
                    let parts = [has_left.then_some(left), has_right.then_some(right)];
                    return weigh(text, word, parts.into_iter().flatten(), tokens);
                }
                // What `weigh` would leave.
                let second = select_unpredictable(has_left, left, right.clone());
                let count = tokens.len() + 1 + parts;
                tokens.extend([word, second, right]);
                tokens.truncate(count);
            }
            Inside::Listed(parts) => weigh(text, word, parts.iter(), tokens),
        },
    );
}

/// Appends the tokens of a word with these parts.
#[inline(never)]
fn weigh(
    text: &str,
    word: Range<usize>,
    parts: impl Iterator<Item = Range<usize>>,
    tokens: &mut Vec<Range<usize>>,
) {
    let first = tokens.len();
    tokens.push(word.clone());
    tokens.extend(parts);
    if tokens.len() == first + 1 {
        return;
    }
    let may_have_numeral = !text.as_bytes()[word.clone()].chunks(HAN_BYTES).all(is_plain_han);
    let may_have_seam = word.len() > 3 * HAN_BYTES;
    let is_too_long = |part: &Range<usize>| part.len() > LONGEST_BYTES;
    if may_have_numeral || may_have_seam || tokens[first..].iter().any(is_too_long) {
        drop_junk(text, may_have_numeral, tokens, first);
    }

    // A query may have cut off the last character. And tantivy's snippets take the last token of a
    // fragment to be the one that reaches furthest.
    let (last, parts) = (text.floor_char_boundary(word.end - 1), &tokens[first + 1..]);
    let Some(final_part) = parts.last() else { return };
    if final_part.start < last
        && (final_part.end < word.end || parts.iter().any(|part| part.end == last))
    {
        tokens.push(last..word.end);
    }
    if word.len() > LONGEST_BYTES {
        tokens.remove(first);
    }
}

/// From `first` on, `spans` has a word and its parts.
fn drop_junk(text: &str, may_have_numeral: bool, spans: &mut Vec<Range<usize>>, first: usize) {
    let (word, parts) = (spans[first].clone(), &spans[first + 1..]);
    let firsts = parts.iter().take_while(|part| part.start == word.start);
    let seam = firsts.map(|part| part.end).find(|&end| parts.contains(&(end..word.end)));
    let is_junk = |part: &Range<usize>| match part.end > word.end {
        true => part.len() > LONGEST_BYTES,
        false => {
            // 工作人员 is 工作 and 人员, so 作人 is not in it.
            let is_inner = word.start < part.start && part.end < word.end;
            is_inner && seam.is_some_and(|seam| part.start < seam && seam < part.end)
                || may_have_numeral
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
fn is_plain_han(bytes: &[u8]) -> bool {
    /// A bit for each character of three bytes, by the first two.
    static IS_PLAIN: [u64; 1024] = {
        let (mut is_plain, mut row, mut index) = ([0; 1024], HAN.start as usize / 64, 0);
        while row < HAN.end as usize / 64 {
            (is_plain[row], row) = (u64::MAX, row + 1);
        }
        while index < HAN_NUMERALS.len() {
            let code = HAN_NUMERALS[index] as usize;
            is_plain[code / 64] &= !(1 << (code % 64));
            index += 1;
        }
        is_plain
    };
    let Some(&[first, second, third]) = bytes.first_chunk() else { return false };
    let row = usize::from(first % 16) * 64 + usize::from(second % 64);
    (first / 16 == 0xE) & (IS_PLAIN[row] >> (third % 64) & 1 != 0)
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
