//! What every job does with user words that overlap, and with forbidden ones.

use std::cmp::Reverse;
use std::ops::Range;

use crate::gaps::CUT;
use crate::text::kind::Kind;

/// Picks words that do not overlap: the longer of nested ones, and of crossing ones the one with
/// the least `objection`. What lay inside a loser gets its turn in the next round.
pub(crate) fn choose(
    mut candidates: Vec<Range<usize>>,
    objection: impl Fn(&Range<usize>) -> f32,
) -> Vec<Range<usize>> {
    let (mut chosen, mut outermost) = (Vec::new(), Vec::new());
    let mut taken = vec![false; candidates.iter().map(|word| word.end).max().unwrap_or(0)];
    candidates.sort_unstable_by_key(|word| (word.start, Reverse(word.end)));
    while !candidates.is_empty() {
        let mut reach = 0;
        for word in &candidates {
            if word.end > reach {
                reach = word.end;
                outermost.push((objection(word), word.clone()));
            }
        }
        outermost.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, word) in outermost.drain(..) {
            if !taken[word.clone()].contains(&true) {
                taken[word.clone()].fill(true);
                chosen.push(word);
            }
        }
        candidates.retain(|word| !taken[word.clone()].contains(&true));
    }
    chosen
}

/// The network's evidence against closing a gap with this margin: minus a log probability.
pub(crate) fn cost_of_joining(margin: f32) -> f32 {
    const STRONGEST: f32 = 12.0;
    margin.clamp(-STRONGEST, STRONGEST).exp().ln_1p()
}

/// Whether a gap lies between two letters or digits, where no user word may start or end.
#[inline(always)]
pub(crate) fn is_inside_run(kinds: &[Kind], gap: usize) -> bool {
    kinds[gap - 1].is_alphanumeric() & kinds[gap].is_alphanumeric()
}

/// Opens the weakest gap of each forbidden word that would come out whole.
pub(crate) fn break_up_forbidden(words: &[Range<usize>], kinds: &[Kind], margins: &mut [f32]) {
    let mut words = words.to_vec();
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
