//! Counts the runs of tokens that could be a word. Runs that spell the same are one candidate,
//! however they were cut.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::text::Text;

const MOST_TOKENS: usize = 4;
const MOST_CHARACTERS: u8 = 6;
/// From this margin on the model is taken to be sure of a cut.
const SURE: f32 = 12.0;
/// Only the commonest are judged, which bounds the memory.
const MOST_CANDIDATES: usize = 4_000_000;
const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// What is seen of one candidate. The floats are sums over its occurrences.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) first: Range<usize>,
    pub(super) count: u32,
    pub(super) cut_apart: u32,
    /// Of the strongest cut inside it.
    pub(super) margins: f32,
    /// The logarithms of the counts of its rarest token and of its commonest.
    pub(super) rarest: f32,
    pub(super) commonest: f32,
    /// On each side: the last neighbour, and how often one was the same as the one before.
    neighbours: [char; 2],
    pub(super) repeats: [u32; 2],
}

/// What is needed of each different token.
#[derive(Clone, Copy)]
struct Piece {
    /// A run's hash is that of its start times the `shift` of its last token, plus that token's.
    hash: u64,
    shift: u64,
    /// Past [`MOST_CHARACTERS`] if it cannot be part of a word.
    length: u8,
    /// Its last character and its first, where those are Han.
    ends: [Option<char>; 2],
}

impl Piece {
    fn new(word: &str) -> Self {
        let is_han = |character: char| matches!(character, '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}');
        let length =
            if word.chars().all(is_han) { word.chars().count().min(100) as u8 } else { 100 };
        Self {
            hash: word.chars().fold(0, |hash: u64, character| {
                hash.wrapping_add(character.into()).wrapping_mul(MULTIPLIER)
            }),
            shift: MULTIPLIER.wrapping_pow(length.into()),
            length,
            ends: [word.chars().next_back(), word.chars().next()]
                .map(|end| end.filter(|&end| is_han(end))),
        }
    }
}

/// The candidates that occur `min_count` times.
pub(super) fn tally(text: &Text, min_count: u8) -> Vec<Tally> {
    let (numbers, counts) = (&text.tokens.numbers, &text.tokens.counts);
    let pieces: Vec<Piece> = text.tokens.words.iter().map(|word| Piece::new(word)).collect();
    // Most runs occur once. A first pass of bare counters keeps those from taking any more room.
    let mut counters =
        vec![0_u8; (6 * numbers.len() / usize::from(min_count)).max(2).next_power_of_two()];
    let unused_bits = u64::BITS - counters.len().ilog2();
    let counter = |hash: u64| (hash >> unused_bits) as usize;
    for_each_run(numbers, &pieces, |hash, _| {
        counters[counter(hash)] = counters[counter(hash)].saturating_add(1)
    });
    let mut exact = FxHashMap::<u64, u8>::default();
    for_each_run(numbers, &pieces, |hash, _| {
        if counters[counter(hash)] >= min_count {
            let count = exact.entry(hash).or_default();
            *count = count.saturating_add(1);
        }
    });
    drop(counters);
    let mut frequent: Vec<(u8, u64)> = exact
        .into_iter()
        .filter(|&(_, count)| count >= min_count)
        .map(|(hash, count)| (count, hash))
        .collect();
    frequent.sort_unstable_by(|a, b| b.cmp(a));
    frequent.truncate(MOST_CANDIDATES);
    let places: FxHashMap<u64, u32> = frequent.iter().map(|&(_, hash)| hash).zip(0..).collect();

    let mut tallies: Vec<Tally> = frequent.iter().map(|_| Tally::default()).collect();
    for_each_run(numbers, &pieces, |hash, run| {
        let Some(&place) = places.get(&hash) else { return };
        let tally = &mut tallies[place as usize];
        if tally.count == 0 {
            tally.first = run.clone();
        }
        tally.count += 1;
        tally.cut_apart += u32::from(run.len() > 1);
        tally.margins +=
            (run.start + 1..run.end).map(|place| text.margin(place)).fold(0.0, f32::max).min(SURE);
        let token_counts = || numbers[run.clone()].iter().map(|&number| counts[number as usize]);
        tally.rarest += (token_counts().min().unwrap_or(1) as f32).ln();
        tally.commonest += (token_counts().max().unwrap_or(1) as f32).ln();
        for (side, place) in [run.start - 1, run.end].into_iter().enumerate() {
            let neighbour = pieces[numbers[place] as usize].ends[side];
            tally.repeats[side] += u32::from(neighbour == Some(tally.neighbours[side]));
            tally.neighbours[side] = neighbour.unwrap_or_default();
        }
    });
    tallies
}

fn for_each_run(numbers: &[u32], pieces: &[Piece], mut visit: impl FnMut(u64, Range<usize>)) {
    for start in 0..numbers.len() {
        let (mut hash, mut length) = (0_u64, 0);
        for (&number, end) in numbers[start..].iter().take(MOST_TOKENS).zip(start + 1..) {
            let piece = &pieces[number as usize];
            (hash, length) =
                (hash.wrapping_mul(piece.shift).wrapping_add(piece.hash), length + piece.length);
            if length > MOST_CHARACTERS {
                break;
            }
            if length > 1 {
                visit(hash, start..end);
            }
        }
    }
}
