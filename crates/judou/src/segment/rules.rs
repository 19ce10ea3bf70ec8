//! The gaps that segmentation settles by the form of the text, before the network is asked.

use std::ops::Range;

use crate::gaps::{CUT, JOIN};
use crate::scratch::blocks;
use crate::text::kind::Kind;
use crate::text::literals::Literals;
use crate::text::units::Units;

/// Sets each gap's margin to [`JOIN`], [`CUT`], or 0 where no rule applies. They fill whole blocks.
#[inline(always)]
pub(super) fn apply(text: &str, units: &Units, parts_units: bool, margins: &mut Vec<f32>) {
    margins.resize(units.padded(), 0.0);
    let inside = units.inner().start as i32 + 1..units.inner().end as i32;
    for (first, margins) in blocks(margins) {
        for (margin, gap) in margins.iter_mut().zip(first as i32..) {
            *margin = if (inside.start <= gap) & (gap < inside.end) { 0.0 } else { CUT };
        }
    }
    let (kinds, literals) = (&units.kinds[..units.inner().end], Literals { text, units });
    let (mut start, mut may_have_links) = (units.inner().start, false);
    while let Some(skipped) = first_not_plain(&units.kinds[start..], kinds.len() - start) {
        start += skipped;
        start = match kinds[start] {
            Kind::Letter | Kind::Digit => {
                may_have_links = true;
                let compound = literals.compound(start);
                part_from_signs(&literals, &compound, margins);
                join(compound.clone(), margins);
                if parts_units {
                    free_unit(kinds, compound.clone(), margins);
                }
                compound.end
            }
            Kind::Syllable => {
                let length =
                    kinds[start..].iter().take_while(|&&kind| kind == Kind::Syllable).count();
                isolate(start..start + length, margins)
            }
            _ => isolate(start..start + 1, margins),
        };
    }
    if may_have_links {
        literals.links(|link| _ = isolate(link, margins));
    }
}

/// Leaves the gap between a number and its unit to the network.
#[cold]
fn free_unit(kinds: &[Kind], mut compound: Range<usize>, margins: &mut [f32]) {
    let first_letter = compound.find(|&unit| kinds[unit] == Kind::Letter);
    if let Some(gap) = first_letter.filter(|&gap| kinds[gap - 1] == Kind::Digit) {
        margins[gap] = 0.0;
    }
}

/// The first of `count` units that is not plain. Most are, so this looks at eight at a time.
#[inline(always)]
fn first_not_plain(kinds: &[Kind], count: usize) -> Option<usize> {
    const _: () = assert!(Kind::Plain as u8 == 0);
    let eights = kinds.as_chunks::<8>().0.iter();
    let flags = eights.map(|eight| u64::from_le_bytes(eight.map(|kind| kind as u8)));
    let (number, flags) = flags.enumerate().find(|&(_, flags)| flags != 0)?;
    Some(8 * number + flags.trailing_zeros() as usize / 8).filter(|&first| first < count)
}

/// Punctuation is not part of a number or a Latin word, but for a few signs that the network judges.
#[inline(always)]
fn part_from_signs(literals: &Literals<'_>, compound: &Range<usize>, margins: &mut [f32]) {
    // The first test spares nearly every call the second, which is slow.
    let is_script = |sign: char| ('\u{3400}'..='\u{9FFF}').contains(&sign) || sign.is_alphabetic();
    let (before, after) = (literals.sign(compound.start - 1), literals.sign(compound.end));
    // -5, .5 and the second half of 3-5 or 1/2.
    let leads_in =
        matches!(before, '-' | '+' | '.' | '/' | '—') && literals.is_digit(compound.start);
    if !is_script(before) && !leads_in {
        margins[compound.start] = CUT;
    }
    let goes_on = matches!(after, '-' | '/' | '—') && literals.is_digit(compound.end + 1);
    if !is_script(after) && !goes_on && !matches!(after, '+' | '#' | '°' | '℃') {
        margins[compound.end] = CUT;
    }
}

/// Closes the gaps inside a span, and returns its end.
#[inline(always)]
fn join(span: Range<usize>, margins: &mut [f32]) -> usize {
    margins[span.start + 1..span.end].fill(JOIN);
    span.end
}

/// Makes a span one token, and returns its end.
#[inline(always)]
pub(super) fn isolate(span: Range<usize>, margins: &mut [f32]) -> usize {
    (margins[span.start], margins[span.end]) = (CUT, CUT);
    join(span, margins)
}
