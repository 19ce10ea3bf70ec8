//! Three ways from the tag scores of a line to its breaks.

use std::ops::Range;

use judou::TagSet;
use judou::internals::{Chain, IMPOSSIBLE, Scores};

#[derive(Clone, Copy)]
pub(super) enum Decoder {
    /// Each unit's likeliest tag, whatever its neighbours' are.
    Greedy,
    /// Keeps this many of the best paths at each unit, merging none.
    Beam(usize),
    /// The best path of all.
    Viterbi,
}

impl Decoder {
    /// Says for each unit of a line but the last whether a break follows it.
    pub(super) fn breaks(self, chain: &Chain, scores: &Scores, line: Range<usize>) -> Vec<bool> {
        let tags = match self {
            Self::Viterbi => {
                let mut margins = vec![0.0; line.end];
                chain.add_margins(scores, line.clone(), &mut margins);
                return margins[line.start + 1..].iter().map(|&margin| margin > 0.0).collect();
            }
            Self::Greedy => {
                let likeliest = |unit: usize| {
                    (0..chain.tags.count())
                        .max_by(|&a, &b| scores.class(a)[unit].total_cmp(&scores.class(b)[unit]))
                };
                line.clone().filter_map(likeliest).collect()
            }
            Self::Beam(width) => beam_search(chain, scores, line.clone(), width),
        };
        tags.into_iter().take(line.len() - 1).map(TagSet::ends).collect()
    }
}

#[derive(Clone, Copy)]
struct Path {
    score: f32,
    tag: usize,
    /// Its place in the beam of the unit before.
    parent: usize,
}

fn beam_search(chain: &Chain, scores: &Scores, line: Range<usize>, width: usize) -> Vec<usize> {
    let mut beams: Vec<Vec<Path>> = Vec::with_capacity(line.len());
    for unit in line.clone() {
        let mut paths = Vec::new();
        for tag in 0..chain.tags.count() {
            let is_stranded = unit + 1 == line.end && !TagSet::ends(tag);
            let emission = scores.class(tag)[unit] + if is_stranded { IMPOSSIBLE } else { 0.0 };
            match beams.last() {
                None => paths.extend(TagSet::starts(tag).then_some(Path {
                    score: emission,
                    tag,
                    parent: 0,
                })),
                Some(beam) => paths.extend(
                    (0..beam.len()).filter(|&parent| chain.tags.allows(beam[parent].tag, tag)).map(
                        |parent| Path {
                            score: beam[parent].score - beam[0].score
                                + chain.transitions[beam[parent].tag][tag]
                                + emission,
                            tag,
                            parent,
                        },
                    ),
                ),
            }
        }
        paths.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        paths.truncate(width);
        beams.push(paths);
    }
    let trace_back = |place: &mut usize, beam: &Vec<Path>| {
        Some(beam[std::mem::replace(place, beam[*place].parent)].tag)
    };
    let mut tags: Vec<usize> = beams.iter().rev().scan(0, trace_back).collect();
    tags.reverse();
    tags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::parameter::uniform;

    #[test]
    fn a_beam_that_holds_every_path_finds_viterbis() {
        let mut random = fastrand::Rng::with_seed(5);
        for tags in [TagSet::Bmes, TagSet::Six].repeat(50) {
            let (chain, length) =
                (Chain::new(tags, &uniform(&mut random, 36, 1.0)), random.usize(1..10));
            let mut scores = Scores::default();
            scores.reshape(tags.count(), length);
            (0..tags.count()).for_each(|tag| {
                scores.class_mut(tag).copy_from_slice(&uniform(&mut random, length, 3.0))
            });
            let breaks = |decoder: Decoder| decoder.breaks(&chain, &scores, 0..length);
            assert_eq!(breaks(Decoder::Beam(4096)), breaks(Decoder::Viterbi));
            assert_eq!(breaks(Decoder::Beam(1)).len(), length - 1);
        }
    }
}
