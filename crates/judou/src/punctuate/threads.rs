//! One long text on several threads.

use std::ops::Range;

use super::{Addition, Punctuator};

impl Punctuator {
    /// As [`additions`](Self::additions), but with no character offsets.
    pub(crate) fn additions_in_parallel(&self, text: &str, threads: usize) -> Vec<Addition> {
        let next = |piece: &Range<usize>| {
            (piece.end < text.len())
                .then(|| piece.end..piece.end + self.first_piece(&text[piece.end..]))
        };
        let pieces: Vec<Range<usize>> = std::iter::successors(Some(0..0), next).skip(1).collect();
        let work = |pieces: &[Range<usize>]| {
            let shifted = |piece: &Range<usize>| {
                let start = piece.start;
                self.additions(&text[piece.clone()]).into_iter().map(move |addition| Addition {
                    byte: start + addition.byte,
                    character: 0,
                    ..addition
                })
            };
            pieces.iter().flat_map(shifted).collect::<Vec<Addition>>()
        };
        std::thread::scope(|scope| {
            let shares = pieces.chunks(pieces.len().div_ceil(threads.max(1)).max(1));
            let workers: Vec<_> = shares.map(|share| scope.spawn(move || work(share))).collect();
            workers
                .into_iter()
                .flat_map(|worker| {
                    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
    }
}
