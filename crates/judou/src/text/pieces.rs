//! Long text is worked on in pieces, cut at places that depend on the text alone.
//!
//! Lines are independent, so a cut after a line end changes nothing. A line that is too long for
//! one piece is cut at a boundary that the job itself finds, looking at the text on both sides.

use unicode_segmentation::UnicodeSegmentation;

use super::kind::Kind;

/// The most bytes of one line that are worked on at once, and so the longest possible token.
pub const PIECE_BYTES: usize = 32 << 10;
/// How far the search for a cut looks to each side: further than any user word reaches.
pub(crate) const CONTEXT_BYTES: usize = 512;

/// The length of the first piece of `text`. `boundaries` gives the offsets of those in a sample.
#[inline(always)]
pub(crate) fn first_piece(text: &str, boundaries: impl FnOnce(&str) -> Vec<usize>) -> usize {
    if text.len() <= PIECE_BYTES {
        text.len()
    } else {
        first_cut(text, PIECE_BYTES, CONTEXT_BYTES, boundaries)
    }
}

/// The same for pieces of at most `bytes`, which `text` must exceed, and another `context`.
#[inline(never)]
pub(crate) fn first_cut(
    text: &str,
    bytes: usize,
    context: usize,
    boundaries: impl FnOnce(&str) -> Vec<usize>,
) -> usize {
    if let Some(line_end) = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..=bytes]) {
        return line_end + 1;
    }
    let head = &text[..text.floor_char_boundary(bytes)];
    let target = bytes - context;
    let sample_start = fresh_start(&head[..head.floor_char_boundary(target - context)]);
    let found = boundaries(&head[sample_start..]);
    let cuts = || found.iter().map(|offset| sample_start + offset).filter(|&cut| cut > 0);
    cuts()
        .rfind(|&cut| cut <= target)
        .or_else(|| cuts().next())
        .or_else(|| {
            head.grapheme_indices(true)
                .next_back()
                .map(|(start, _)| start)
                .filter(|&start| start > 0)
        })
        .unwrap_or(head.len())
}

/// The last place in `text` that is surely inside no grapheme, number or link.
fn fresh_start(text: &str) -> usize {
    let is_script = |character: char| {
        !character.is_ascii()
            && matches!(Kind::of_common(character), Some(Kind::Plain | Kind::Syllable))
    };
    let mut pairs = text.char_indices().rev().zip(text.chars().rev().skip(1));
    pairs
        .find(|&((_, after), before)| {
            before == ' ' && after.is_ascii() || is_script(before) && is_script(after)
        })
        .map_or(0, |((start, _), _)| start)
}
