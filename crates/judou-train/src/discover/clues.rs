//! What speaks for a candidate and what against it, weighed into one score.

use judou::Model;
use judou::internals::Usage;
use serde::Serialize;

use super::runs::Tally;

/// The evidence on one candidate.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Clues {
    /// The share of its rarest token's occurrences that lie in it.
    pub cohesion: f32,
    /// From 0 to 1, on its less varied side: how seldom it has the same neighbour twice running.
    pub variety: f32,
    /// The model's mean log odds for the strongest cut inside it; 0 where it is whole.
    pub margin: f32,
}

/// The clues, and the probability of a word that they give. `tokens` is the length of the text.
///
/// The weights are those of a logistic regression on development text, rounded.
pub(super) fn weigh(
    tally: &Tally,
    word: &str,
    usage: Option<Usage>,
    model: &Model,
    tokens: usize,
) -> (Clues, f32) {
    let count = tally.count as f32;
    let share_of = |log_counts: f32| (count / (log_counts / count).exp()).min(1.0);
    let clues = Clues {
        cohesion: share_of(tally.rarest),
        variety: 1.0 - tally.repeats[0].max(tally.repeats[1]) as f32 / (count - 1.0).max(1.0),
        margin: tally.margins / count,
    };
    let starts: Vec<usize> = word.char_indices().map(|(start, _)| start).collect();
    let trimmed = [&word[starts[1]..], &word[..starts[starts.len() - 1]]];
    let extends_word = trimmed.into_iter().any(|part| model.usage(part) == Some(Usage::Whole));
    let of_lexicon = match usage {
        Some(Usage::Split) => 1.2,
        Some(Usage::Listed) => 0.5,
        Some(Usage::Whole) | None => 0.0,
    };
    let log_odds = -1.55 + 0.3 * clues.cohesion.ln()
        + 0.5 * share_of(tally.commonest).ln()
        + 0.4 * (clues.variety + 0.05).ln()
        - 0.4 * clues.margin
        // Tokens that are rare meet less by chance.
        - 0.33 * (count / tokens as f32).max(1e-5).ln()
        - 0.3 * (1.0 - tally.cut_apart as f32 / count)
        - 0.3 * f32::from(extends_word)
        - 1.2 * f32::from(starts.len() >= 4)
        + of_lexicon;
    (clues, 1.0 / (1.0 + (-log_odds).exp()))
}
