//! What every job does with user words that overlap, and with forbidden ones.

use std::cmp::Reverse;
use std::ops::Range;

use crate::gaps::CUT;
use crate::scratch::grown;
use crate::text::kind::Kind;

/// Words that may overlap, and working memory to choose among them.
#[derive(Default)]
pub(crate) struct Choice {
    pub(crate) candidates: Vec<Range<usize>>,
    outermost: Vec<(f32, Range<usize>)>,
    is_taken: Vec<bool>,
    chosen: Vec<Range<usize>>,
}

impl Choice {
    pub(crate) fn among(candidates: Vec<Range<usize>>) -> Self {
        Self { candidates, ..Self::default() }
    }

    /// Uses up the candidates, and picks words that do not overlap: the longer of nested ones, and
    /// of crossing ones the one with the least `objection`. What lay inside a loser gets its turn
    /// in the next round.
    #[inline]
    pub(crate) fn choose(&mut self, objection: impl Fn(&Range<usize>) -> f32) -> &[Range<usize>] {
        self.chosen.clear();
        if !self.candidates.is_empty() {
            self.choose_some(objection);
        }
        &self.chosen
    }

    fn choose_some(&mut self, objection: impl Fn(&Range<usize>) -> f32) {
        let Self { candidates, outermost, is_taken, chosen } = self;
        let is_taken = grown(is_taken, candidates.iter().map(|word| word.end).fold(0, usize::max));
        is_taken.fill(false);
        // They mostly come in this order.
        candidates.sort_unstable_by_key(|word| (word.start, word.end));
        // A word that is taken lies inside no candidate, so one that it overlaps has an end in it.
        let is_free = |word: &Range<usize>, is_taken: &[bool]| {
            !(is_taken[word.start] | is_taken[word.end - 1])
        };
        while !candidates.is_empty() {
            let mut reach = 0;
            for longest in candidates.chunk_by(|a, b| a.start == b.start).filter_map(<[_]>::last) {
                if longest.end > reach {
                    reach = longest.end;
                    outermost.push((objection(longest), longest.clone()));
                }
            }
            for chain in outermost.chunk_by_mut(|a, b| b.1.start < a.1.end) {
                chain.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            for (_, word) in outermost.drain(..) {
                if is_free(&word, is_taken) {
                    is_taken[word.clone()].fill(true);
                    chosen.push(word);
                }
            }
            candidates.retain(|word| is_free(word, is_taken));
        }
    }
}

/// The network's evidence against closing a gap with this margin: minus a log probability.
pub(crate) fn cost_of_joining(margin: f32) -> f32 {
    const STRONGEST: f32 = 12.0;
    (1.0 + margin.clamp(-STRONGEST, STRONGEST).exp()).ln()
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
