//! What every job does with user words that overlap, and with forbidden ones.

use std::cmp::Reverse;
use std::ops::Range;

use super::Match;
use crate::gaps::CUT;
use crate::text::kind::Kind;

/// Picks words that do not overlap: the longer of nested ones, and of crossing ones the one with
/// the least `objection`. What lay inside a loser gets its turn in the next round.
pub(crate) fn choose(
    mut candidates: Vec<&Match>,
    objection: impl Fn(&Match) -> f32,
) -> Vec<&Match> {
    let mut chosen = Vec::new();
    let mut taken = vec![false; candidates.iter().map(|found| found.units.end).max().unwrap_or(0)];
    candidates.sort_unstable_by_key(|found| (found.units.start, Reverse(found.units.end)));
    while !candidates.is_empty() {
        let mut reach = 0;
        let mut outermost = Vec::new();
        for &found in &candidates {
            if found.units.end > reach {
                reach = found.units.end;
                outermost.push((objection(found), found));
            }
        }
        outermost.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, found) in outermost {
            if !taken[found.units.clone()].contains(&true) {
                taken[found.units.clone()].fill(true);
                chosen.push(found);
            }
        }
        candidates.retain(|found| !taken[found.units.clone()].contains(&true));
    }
    chosen
}

/// The network's evidence against closing a gap with this margin: minus a log probability.
pub(crate) fn cost_of_joining(margin: f32) -> f32 {
    const STRONGEST: f32 = 12.0;
    margin.clamp(-STRONGEST, STRONGEST).exp().ln_1p()
}

/// Whether a gap lies between two letters or digits, where no user word may start or end.
pub(crate) fn is_inside_run(kinds: &[Kind], gap: usize) -> bool {
    kinds[gap - 1].is_alphanumeric() && kinds[gap].is_alphanumeric()
}

/// Opens the weakest gap of each forbidden word that would come out whole.
pub(crate) fn break_up_forbidden(matches: &[Match], kinds: &[Kind], margins: &mut [f32]) {
    let mut words: Vec<&Range<usize>> =
        matches.iter().filter(|found| found.is_forbidden).map(|found| &found.units).collect();
    // Longest first, since the parts of a forbidden word may be forbidden too.
    words.sort_by_key(|word| Reverse(word.len()));
    for word in words {
        let inside = word.start + 1..word.end;
        if margins[word.start] > 0.0
            && margins[word.end] > 0.0
            && margins[inside.clone()].iter().all(|&margin| margin <= 0.0)
        {
            let weakest = inside
                .filter(|&gap| !is_inside_run(kinds, gap))
                .max_by(|&a, &b| margins[a].total_cmp(&margins[b]));
            if let Some(gap) = weakest {
                margins[gap] = CUT;
            }
        }
    }
}
