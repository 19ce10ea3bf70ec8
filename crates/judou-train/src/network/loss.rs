//! The loss over classes. A label that allows several classes asks only for their sum.

use std::ops::Range;

use judou::Job;
use judou::internals::Group;

use crate::corpus::Label;
use crate::data::Dataset;
use crate::data::tag_counts::log_shares;

/// The sets of classes of which a gap has one each, with their weights in the loss.
pub(super) fn groups(job: Job) -> Vec<(Range<usize>, f32)> {
    // How deep a gap lies in quotations is mostly a guess, whose noise would drown the marks.
    let weighted = |group: Group| (group.classes(), if group == Group::Depth { 0.1 } else { 1.0 });
    if job == Job::Punctuate {
        Group::ALL.map(weighted).to_vec()
    } else {
        vec![(0..job.classes(None), 1.0)]
    }
}

/// How common each class is, as the first biases of the output. From zero, the layers below would
/// saturate to stand in for them, and take thousands of steps to recover.
pub(super) fn log_priors(dataset: &Dataset, job: Job) -> Vec<f32> {
    const MOST_LABELS: usize = 100_000;
    let of_group = |(classes, _): (Range<usize>, f32)| {
        let mut counts = vec![0.5; classes.len()];
        for label in
            dataset.streams.iter().flat_map(|stream| stream.labels.iter().take(MOST_LABELS))
        {
            label.only_among(classes.clone()).into_iter().for_each(|class| counts[class] += 1.0);
        }
        log_shares(&counts)
    };
    groups(job).into_iter().flat_map(of_group).collect()
}

/// Returns the summed negative log likelihood, and replaces `scores` with its gradient.
/// Each of `groups` is a softmax of its own, with a weight.
pub(super) fn cross_entropy(
    scores: &mut [f32],
    labels: &[Label],
    groups: &[(Range<usize>, f32)],
) -> f64 {
    let classes = scores.len() / labels.len();
    let mut total = 0.0;
    for (scores, label) in scores.chunks_exact_mut(classes).zip(labels) {
        for (group, weight) in groups {
            let scores = &mut scores[group.clone()];
            total +=
                f64::from(weight * softmax_loss(scores, |class| label.allows(group.start + class)));
            scores.iter_mut().for_each(|gradient| *gradient *= weight);
        }
    }
    total
}

/// The gradient of the KL divergence of the probabilities of `scores` from those of `anchor`.
pub(super) fn divergence(
    scores: &[f32],
    anchor: &[f32],
    groups: &[(Range<usize>, f32)],
) -> Vec<f32> {
    let classes = groups.last().map_or(1, |(group, _)| group.end);
    let [mut gradient, mut anchor] = [scores.to_vec(), anchor.to_vec()];
    for (row, anchor) in gradient.chunks_exact_mut(classes).zip(anchor.chunks_exact_mut(classes)) {
        for (group, weight) in groups {
            let (row, anchor) = (&mut row[group.clone()], &mut anchor[group.clone()]);
            softmax(row);
            softmax(anchor);
            row.iter_mut().zip(anchor).for_each(|(own, anchor)| *own = weight * (*own - *anchor));
        }
    }
    gradient
}

/// Turns scores into probabilities.
#[inline]
fn softmax(scores: &mut [f32]) {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps subnormal numbers, which are slow, out of the backward pass.
    scores.iter_mut().for_each(|score| *score = (*score - best).clamp(-30.0, 0.0).exp());
    let share = scores.iter().sum::<f32>().recip();
    scores.iter_mut().for_each(|score| *score *= share);
}

/// The loss of one softmax, whose gradient replaces `scores`.
#[inline]
pub(crate) fn softmax_loss(scores: &mut [f32], allows: impl Fn(usize) -> bool) -> f32 {
    if (0..scores.len()).all(&allows) {
        scores.fill(0.0);
        return 0.0;
    }
    softmax(scores);
    let allowed: f32 =
        (0..scores.len()).filter(|&class| allows(class)).map(|class| scores[class]).sum();
    for (_, score) in scores.iter_mut().enumerate().filter(|&(class, _)| allows(class)) {
        *score -= *score / allowed;
    }
    -allowed.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_divergence_pulls_towards_the_anchor() {
        let [own, anchor] = [[1.0_f32, 3.0], [1.0, 1.0]].map(|odds| odds.map(f32::ln));
        let gradient = divergence(&own, &anchor, &[(0..2, 1.0)]);
        assert!((gradient[0] + 0.25).abs() < 1e-6 && (gradient[1] - 0.25).abs() < 1e-6);
    }

    #[test]
    fn known_partly_known_and_unknown_gaps() {
        let mut scores = [1.0_f32, 2.0, 5.0].map(f32::ln).repeat(3);
        let loss = cross_entropy(
            &mut scores,
            &[Label(0b010), Label(0b011), Label::UNKNOWN],
            &[(0..3, 1.0)],
        );
        assert!((loss - (4.0_f64 * 8.0 / 3.0).ln()).abs() < 1e-5);
        let expected =
            [0.125, 0.25 - 1.0, 0.625, 0.125 - 1.0 / 3.0, 0.25 - 2.0 / 3.0, 0.625, 0.0, 0.0, 0.0];
        assert!(
            scores.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-5),
            "{scores:?}"
        );
    }
}
