//! Losses over whole paths of tags: a CRF's, and a structured SVM's. Each is the score of all
//! paths less that of the paths that fit the labels, so unknown gaps need no special case.

use std::ops::Range;

use judou::TagSet;
use judou::internals::{Chain, GapClass, IMPOSSIBLE, MOST_TAGS};

use crate::corpus::Label;
use crate::data::batch::Batch;

type Row = [f32; MOST_TAGS];

/// How the scores of many paths become one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pooling {
    /// The log of the sum of their exponentials: a CRF.
    Sum,
    /// The largest, with each wrong tag adding one: a structured SVM.
    Max,
}

impl Pooling {
    /// Returns the pooled score, and turns `scores` into each one's share of it.
    fn share_out(self, scores: &mut [f32]) -> f32 {
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        for score in scores.iter_mut() {
            *score = match self {
                Self::Sum if *score > top - 30.0 => (*score - top).exp(),
                _ => f32::from(*score >= top),
            };
        }
        let total: f32 = scores.iter().sum();
        scores.iter_mut().for_each(|score| *score /= total);
        if self == Self::Sum { top + total.ln() } else { top }
    }
}

/// Whether a unit's tag agrees with the labels of the gaps on its two sides.
fn fits(batch: &Batch, unit: usize, tag: usize) -> bool {
    let agrees = |gap: usize, is_boundary: bool| match (
        batch.edges.get(gap),
        gap.checked_sub(batch.lanes),
    ) {
        (Some(&is_edge), Some(before)) if is_edge || batch.edges[before] => is_boundary,
        (Some(_), _) => {
            batch.labels[gap]
                .allows(if is_boundary { GapClass::Boundary } else { GapClass::Inside } as usize)
        }
        (None, _) => true,
    };
    agrees(unit, TagSet::starts(tag)) && agrees(unit + batch.lanes, TagSet::ends(tag))
}

/// For a softmax over tags: those that each unit has on some path that fits the labels.
pub(crate) fn tag_labels(tag_set: TagSet, batch: &Batch, scored: Range<usize>) -> Vec<Label> {
    let tags = || 0..tag_set.count();
    let set = |test: &dyn Fn(usize) -> bool| {
        Label(tags().filter(|&tag| test(tag)).map(|tag| 1 << tag).sum())
    };
    let mut labels: Vec<Label> =
        (0..batch.edges.len())
            .map(|unit| {
                if batch.edges[unit] { Label::UNKNOWN } else { set(&|tag| fits(batch, unit, tag)) }
            })
            .collect();
    let pairs = || {
        (batch.lanes..batch.edges.len())
            .map(|unit| (unit - batch.lanes, unit))
            .filter(|&(before, unit)| !batch.edges[before] && !batch.edges[unit])
    };
    for (before, unit) in pairs() {
        labels[unit].0 &= set(&|tag| {
            tags().any(|earlier| labels[before].allows(earlier) && tag_set.allows(earlier, tag))
        })
        .0;
    }
    for (unit, after) in pairs().rev() {
        labels[unit].0 &= set(&|tag| {
            tags().any(|later| labels[after].allows(later) && tag_set.allows(tag, later))
        })
        .0;
    }
    labels[scored].to_vec()
}

/// Returns the loss and the gradient of the transitions, and replaces `scores` with their gradient.
pub(super) fn loss(
    chain: &Chain,
    pooling: Pooling,
    batch: &Batch,
    scored: Range<usize>,
    scores: &mut [f32],
) -> (f64, Vec<f32>) {
    let count = chain.tags.count();
    let given = scores.to_vec();
    scores.fill(0.0);
    let (mut total, mut of_transitions) = (0.0, vec![0.0; count * count]);
    for lane in 0..batch.lanes {
        let units: Vec<usize> = (scored.start + lane..scored.end).step_by(batch.lanes).collect();
        for line in units.split(|&unit| batch.edges[unit]).filter(|line| !line.is_empty()) {
            let cost = if pooling == Pooling::Max { 1.0 } else { 0.0 };
            for (sign, for_misfit) in [(1.0, cost), (-1.0, IMPOSSIBLE)] {
                let emission = |unit: usize, tag: usize| match tag < count {
                    true => {
                        given[(unit - scored.start) * count + tag]
                            + if fits(batch, unit, tag) { 0.0 } else { for_misfit }
                    }
                    false => IMPOSSIBLE,
                };
                let emissions: Vec<Row> = line
                    .iter()
                    .map(|&unit| std::array::from_fn(|tag| emission(unit, tag)))
                    .collect();
                let pooled = pool_paths(chain, pooling, &emissions, |place, before, tag, share| {
                    scores[(line[place] - scored.start) * count + tag] += sign * share;
                    before
                        .into_iter()
                        .for_each(|before| of_transitions[before * count + tag] += sign * share);
                });
                total += f64::from(sign * pooled);
            }
        }
    }
    (total, of_transitions)
}

/// Pools the scores of all paths, then goes back through that computation, reporting the share of
/// the result that passes through each tag at each place from each tag before it.
fn pool_paths(
    chain: &Chain,
    pooling: Pooling,
    emissions: &[Row],
    mut report: impl FnMut(usize, Option<usize>, usize, f32),
) -> f32 {
    let count = chain.tags.count();
    let mut reached = emissions[0];
    let mut origins: Vec<[Row; MOST_TAGS]> = Vec::with_capacity(emissions.len());
    for emission in &emissions[1..] {
        let mut shares: [Row; MOST_TAGS] = std::array::from_fn(|tag| {
            std::array::from_fn(|before| reached[before] + chain.transitions[before][tag])
        });
        (0..count).for_each(|tag| {
            reached[tag] = emission[tag] + pooling.share_out(&mut shares[tag][..count])
        });
        origins.push(shares);
    }
    let pooled = pooling.share_out(&mut reached[..count]);
    let mut shares = reached;
    for (place, origins) in origins.iter().enumerate().rev() {
        let mut earlier = [0.0; MOST_TAGS];
        for tag in (0..count).filter(|&tag| shares[tag] > 1e-12) {
            for (before, earlier) in earlier[..count].iter_mut().enumerate() {
                let share = shares[tag] * origins[tag][before];
                *earlier += share;
                report(place + 1, Some(before), tag, share);
            }
        }
        shares = earlier;
    }
    (0..count).for_each(|tag| report(0, None, tag, shares[tag]));
    pooled
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::parameter::uniform;

    /// The loss of five units with one unknown gap, by listing every path.
    fn by_enumeration(tags: TagSet, pooling: Pooling, batch: &Batch, numbers: &[f32]) -> f64 {
        let count = tags.count();
        let (scores, transitions) = numbers.split_at(5 * count);
        let (mut all, mut fitting) = (Vec::new(), Vec::new());
        for code in 0..count.pow(5) {
            let path: Vec<usize> = (0..5).map(|place| code / count.pow(place) % count).collect();
            if path.windows(2).all(|pair| tags.allows(pair[0], pair[1])) {
                let steps = path.windows(2).map(|pair| transitions[pair[0] * count + pair[1]]);
                let score: f64 = (0..5)
                    .map(|unit| scores[unit * count + path[unit]])
                    .chain(steps)
                    .map(f64::from)
                    .sum();
                let wrong = (0..5).filter(|&unit| !fits(batch, unit, path[unit])).count();
                all.push(score + if pooling == Pooling::Max { wrong as f64 } else { 0.0 });
                fitting.extend((wrong == 0).then_some(score));
            }
        }
        let pool = |scores: Vec<f64>| match pooling {
            Pooling::Sum => scores.iter().map(|score| score.exp()).sum::<f64>().ln(),
            Pooling::Max => scores.into_iter().fold(f64::MIN, f64::max),
        };
        pool(all) - pool(fitting)
    }

    #[test]
    fn loss_and_gradients_equal_those_over_every_path() {
        let mut batch = Batch::blank(0, 5, 1);
        batch.edges.fill(false);
        batch.labels = vec![
            GapClass::Boundary.into(),
            GapClass::Inside.into(),
            Label::UNKNOWN,
            GapClass::Inside.into(),
            GapClass::Boundary.into(),
        ];
        for (tags, pooling) in [TagSet::Bmes, TagSet::Six]
            .into_iter()
            .flat_map(|tags| [(tags, Pooling::Sum), (tags, Pooling::Max)])
        {
            let numbers =
                uniform(&mut fastrand::Rng::with_seed(4), (5 + tags.count()) * tags.count(), 1.0);
            let (scores, transitions) = numbers.split_at(5 * tags.count());
            let mut gradients = scores.to_vec();
            let (found, of_transitions) =
                loss(&Chain::new(tags, transitions), pooling, &batch, 0..5, &mut gradients);
            let expected = by_enumeration(tags, pooling, &batch, &numbers);
            assert!((found - expected).abs() < 1e-4, "{found} for {expected}");
            for (index, gradient) in gradients.into_iter().chain(of_transitions).enumerate() {
                let mut moved = numbers.clone();
                moved[index] += 1e-3;
                let slope = (by_enumeration(tags, pooling, &batch, &moved) - expected) / 1e-3;
                assert!((f64::from(gradient) - slope).abs() < 2e-3, "{gradient} for {slope}");
            }
        }
    }
}
